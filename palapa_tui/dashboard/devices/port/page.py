"""One port on one screen. It paints from the store, and then asks the device for what is missing or old."""

import asyncio
import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from netops.errors import InputError
from netops.history.configs import key_if_possible
from netops.history.store import NOT_STORED
from netops.history.surveys import StoreSurvey
from netops.inventory import Device
from netops.job import Job
from netops.questions.identity import Directory
from netops.rows import cell_text
from netops.views.record import Record
from netops.views.schemas import Config, Counters, Interface
from netops.wording import span
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.devices.page_parts import NO_LOGIN, port_lines
from palapa_tui.dashboard.devices.port.charts import PortCharts
from palapa_tui.dashboard.devices.port.facts import VIEWS, PortFacts, port_facts
from palapa_tui.dashboard.devices.port_map import short_name
from palapa_tui.dashboard.feed.state import with_effects
from palapa_tui.dashboard.widgets.bars import KeyBar, StatusBar
from palapa_tui.dashboard.widgets.column_widths import NARROW
from palapa_tui.dashboard.widgets.messages import OpenDevice, OpenPort
from palapa_tui.dashboard.widgets.overlay import Overlay
from palapa_tui.dashboard.widgets.severity import headline
from palapa_tui.dashboard.widgets.text import plain, toast
from palapa_tui.runtime import USER_ERRORS

_ROUND_SECONDS = 10
# The age in seconds from which a view is read again. A watcher's own readings are mostly younger.
_EACH_ROUND: dict[type[Record], float] = {Interface: 45, Counters: 45}
_AT_FIRST = dict.fromkeys(VIEWS, 600.0) | {Config: math.inf} | _EACH_ROUND
_MOST_FINDINGS = 2


class PortScreen(Overlay[None]):
    DEFAULT_CSS = """
    PortScreen { background: $background; }
    PortScreen #about { height: auto; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    PortScreen #parts { height: 1fr; layout: horizontal; }
    PortScreen PortCharts { width: 3fr; height: 1fr; }
    PortScreen #known { width: 2fr; height: 1fr; padding: 0 0 0 1; }
    PortScreen #parts.narrow > #known, PortScreen #parts.narrow.turned > PortCharts { display: none; }
    PortScreen #parts.narrow.turned > #known { display: block; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "turn", "Details", tooltip="To its hosts, config and log, or the charts", id="port.turn"),
        Binding("n", "far_end", "Far end", tooltip="The port at the other end of the link", id="port.far_end"),
        Binding("d", "device", "Device", id="port.device"),
        Binding("R", "reload", "Read the device again", show=False, id="port.reload"),
        Binding("escape,q", "dismiss", "Close", id="port.close"),
        Binding("question_mark,f1", "app.keys", "Keys", id="port.keys"),
    ]

    def __init__(self, backend: Backend, device: str, port: str) -> None:
        super().__init__()
        self._backend, self._runtime, self._device_name, self._port = backend, backend.runtime, device, port
        self._about = Static(plain("Reading the store…\n", "$text-muted"), id="about", classes="outlined")
        self._charts = PortCharts(lambda: backend.runtime.history, device)
        self._text = Static()
        self._known = VerticalScroll(self._text, id="known", classes="outlined")
        self._parts = Container(self._charts, self._known, id="parts")
        self._facts: PortFacts | None = None

    def compose(self) -> ComposeResult:
        self._parts.set_class(self.app.size.width < NARROW, "narrow", update=False)
        yield StatusBar(self._backend)
        yield self._about
        yield self._parts
        yield KeyBar()

    def on_mount(self) -> None:
        self._about.border_title = plain(cell_text(f"{self._device_name} {self._port}"))
        self._known.border_title = "On this port"
        self.set_focus(self._charts)
        self._keep_reading()

    def on_resize(self, event: events.Resize) -> None:
        self._parts.set_class(event.size.width < NARROW, "narrow")

    def action_turn(self) -> None:
        self._parts.set_class(turned := self.focused is self._charts, "turned")
        self.set_focus(self._known if turned else self._charts)

    def action_device(self) -> None:
        self.app.post_message(OpenDevice(self._device_name, self._port))

    def action_far_end(self) -> None:
        far = self._facts and self._facts.neighbor
        if far and far.neighbor_interface and (name := Directory(self._runtime.inventory).identify(far)):
            self.app.post_message(OpenPort(name, far.neighbor_interface))
        else:
            toast(self.app, "No device of the inventory is heard on this port.")

    def action_reload(self) -> None:
        self._keep_reading(everything=True)

    @work(exclusive=True, group="reading")
    async def _keep_reading(self, everything: bool = False) -> None:
        job = Job(caller="dashboard")
        try:
            if not (device := await asyncio.to_thread(lambda: self._runtime.inventory.get(self._device_name))):
                raise InputError(f"The inventory has no {self._device_name}.")
            self._show(await asyncio.to_thread(self._read, device, None))
            ages = dict.fromkeys(VIEWS, 0.0) if everything else _AT_FIRST
            while True:
                survey = await asyncio.to_thread(self._ask, device, job, ages)
                self._show(await asyncio.to_thread(self._read, device, survey))
                failure = survey.reading(Interface, device.name).failure
                locked = bool(failure and failure.status in NO_LOGIN)  # a login tried again could lock the account
                ages = {} if locked else _EACH_ROUND
                job = replace(job, may_prompt=False)
                await asyncio.sleep(_ROUND_SECONDS)
                while not self.is_current:
                    await asyncio.sleep(0.2)
        except USER_ERRORS as error:
            self._about.border_subtitle = ""
            self._about.update(Content("\n").join([*self._heading(), plain(f"✗ {error}", "$text-error")]))
        finally:
            job.cancellation.cancel()

    def _ask(self, device: Device, job: Job, ages: Mapping[type[Record], float]) -> StoreSurvey:
        """Read the views that the store lacks, or has for longer than their `ages`."""
        stored, now = self._runtime.survey([device], stored=True), time.time()
        readings = {schema: stored.reading(schema, device.name) for schema in ages}
        due = [
            schema
            for schema, each in readings.items()
            if now - each.time >= ages[schema] or (each.failure and each.failure.status == NOT_STORED)
        ]
        job = replace(job, fingerprint_key=key_if_possible(self._runtime.state_dir))  # so that a config is kept
        survey = self._runtime.survey(
            [device], job, stored=True, last_known=True, refresh={(device.name, schema) for schema in due}
        )
        survey.load(*VIEWS)
        return survey

    def _read(self, device: Device, asked: StoreSurvey | None) -> PortFacts:
        """The store also has the last good rows of a reading that has just failed."""
        history = self._runtime.history
        survey = asked if asked and asked.store_error else self._runtime.survey([device], stored=True, last_known=True)
        with history.kept_open():
            return port_facts(survey, history, device.name, self._port, time.time())

    def _show(self, facts: PortFacts) -> None:
        self._facts, self._port = facts, facts.name
        self._about.border_title = plain(cell_text(f"{self._device_name} {facts.name}"))
        self._about.border_subtitle = f"read {span(max(0, time.time() - facts.ports.time))} ago" if facts.port else ""
        for widget, content in ((self._about, Content("\n").join(self._heading())), (self._text, facts.text)):
            if not (isinstance(widget.content, Content) and content.is_same(widget.content)):
                widget.update(content)
        self._charts.show(facts.name)

    def _heading(self) -> list[Content]:
        if not (facts := self._facts):
            return []
        state, failure, here = self._backend.feed.state, facts.ports.failure, (self._device_name, facts.name)
        lines = []
        if facts.port:
            lines += port_lines(facts.port, stale=bool(failure) or state.is_stale(facts.ports.time))
            if far := facts.neighbor:
                lines[0] += plain(
                    cell_text(f"  → {far.neighbor or far.mac} {short_name(far.neighbor_interface or '')}")
                )
        if failure:
            asking = failure.status == NOT_STORED
            lines.append(
                plain(
                    "Asking the device…" if asking else f"✗ {cell_text(failure.reason)}",
                    "" if asking else "$text-error",
                )
            )
        elif not facts.port:
            lines.append(plain(cell_text(f"{self._device_name} has no port {facts.name}."), "$text-warning"))
        found = [
            each
            for each in with_effects(state.problems)
            if here in ((each["device"], each["subject"]), (each["far_device"], each["far_subject"]))
        ]
        return [*lines, *map(headline, found[:_MOST_FINDINGS])]
