"""One device on one screen. Its readings are audited like any other, and stay out of the trace and the session."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from netops.errors import InputError, StoreError
from netops.inventory import Device
from netops.job import Job
from netops.questions.identity import Directory, match_port
from netops.report import Report, Section
from netops.results import Row
from netops.rows import cell_text
from netops.views import Failure, Reading, View
from netops.views.readable import readable
from netops.views.schemas import Counters, Facts, Health, Interface, Log, Neighbor
from netops.wording import some, span
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.devices.configs import ConfigsPart
from palapa_tui.dashboard.devices.page_parts import (
    ASKING,
    NO_LOGIN,
    NeighborsPart,
    PortsPart,
    facts_line,
    load_line,
    trouble,
)
from palapa_tui.dashboard.devices.pane import DevicesPane
from palapa_tui.dashboard.devices.port_map import PortMap
from palapa_tui.dashboard.devices.table import STYLES
from palapa_tui.dashboard.feed.state import with_effects
from palapa_tui.dashboard.results.table import ResultTable
from palapa_tui.dashboard.widgets.bars import KeyBar, StatusBar
from palapa_tui.dashboard.widgets.column_widths import short_ports
from palapa_tui.dashboard.widgets.messages import OpenPort
from palapa_tui.dashboard.widgets.overlay import Overlay
from palapa_tui.dashboard.widgets.text import plain
from palapa_tui.runtime import USER_ERRORS

SAMPLE_SECONDS = 5.0
_REST = 5  # times as long as a reading took, so that a slow device is left mostly alone
_TITLES = ("Ports", "Neighbours", "Log", "Config")
_LOG_TITLE = "3 Log, newest first"
_ROOM_FOR_ALL = 140, 36
_VIEWS = (Facts, Interface, Neighbor, Counters, Log, Health)
_LOAD_SECONDS = 60  # between two readings of CPU and memory, which take several commands


class DeviceScreen(Overlay[None]):
    """`port` is the one to start on, in any spelling."""

    DEFAULT_CSS = """
    DeviceScreen #facts { height: auto; max-height: 8; padding: 0 1; }
    DeviceScreen #tabs { height: 1; border: round $primary; border-bottom: none; }
    DeviceScreen #tabs:nocolor { border: double $primary; border-bottom: none; }
    DeviceScreen #parts { height: 1fr; }
    DeviceScreen #parts > * { display: none; }
    DeviceScreen #parts > * > Note { padding: 0 1; color: $text-muted; }
    DeviceScreen.roomy #tabs { display: none; }
    DeviceScreen.roomy #parts { layout: grid; grid-size: 2 2; grid-rows: 1fr; grid-columns: 1fr; }
    DeviceScreen #parts > .chosen, DeviceScreen.roomy #parts > * { display: block; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Close", id="device.close"),
        Binding("tab", "turn(1)", "Next part", show=False, id="device.next"),
        Binding("shift+tab", "turn(-1)", "Previous part", show=False, id="device.previous"),
        *(Binding(str(at + 1), f"part({at})", name, show=False, id=f"device.{name.lower()}")
          for at, name in enumerate(_TITLES)),
        Binding("r", "act('run')", "Run", id="device.run"),
        Binding("v", "act('view')", "View", id="device.view"),
        Binding("c", "act('check')", "Check", id="device.check"),
        Binding("b", "back_up", "Back up", id="device.backup"),
        Binding("a", "act('ask')", "Ask", show=False, id="device.ask"),
        Binding("R", "reload", "Read the device again", show=False, id="device.reload"),
        Binding("z", "zoom", "Zoom", show=False, id="device.zoom"),
        Binding("question_mark,f1", "app.keys", "Keys", id="device.keys"),
    ]  # fmt: skip

    def __init__(self, backend: Backend, name: str, port: str = "") -> None:
        super().__init__()
        self._backend = backend
        self._runtime, self._device_name, self._first_port = backend.runtime, name, port
        self._facts, self._tabs = Static(id="facts", classes="outlined"), Static(id="tabs")
        self._ports, self._neighbors, self._log_table = PortsPart(), NeighborsPart(), ResultTable(backend)
        self._configs = ConfigsPart(backend.runtime, name)
        self._parts: list[Widget] = [self._ports, self._neighbors, self._log_table, self._configs]
        self._facts_text = plain(ASKING, "$foreground 60%")
        self._kept: dict[type[Any], Reading[Any]] = {}  # the latest of each view that the page has shown
        self._load_asked = 0.0
        self._chosen = 0
        self._zoomed = False
        self._box = Container(self._ports, self._neighbors, id="parts")
        self._all_mounted = asyncio.Event()
        for number, (part, title) in enumerate(zip(self._parts, _TITLES, strict=True), 1):
            part.add_class("outlined", update=False).border_title = f"{number} {title}"
        self._ports.add_class("chosen", update=False)
        self._arrange(update=False)

    def compose(self) -> ComposeResult:
        yield StatusBar(self._backend)
        yield self._facts
        yield self._tabs
        yield self._box
        yield KeyBar()

    def on_mount(self) -> None:
        self._pane = self.app.screen_stack[0].query_one(DevicesPane)
        self._facts.border_title = plain(cell_text(self._device_name))
        self._log_table.remark.say(ASKING)
        self._choose(0)
        self.set_focus(self._ports.map)
        self._draw_facts()
        self._mount_the_rest()
        self._keep_reading()

    def on_resize(self) -> None:
        self._arrange()

    @work(group="mounting")
    async def _mount_the_rest(self) -> None:
        """They have most of the page's widgets, so the first frame does not wait for them."""
        await self.drawn()
        await self._box.mount(self._log_table, self._configs)
        self._all_mounted.set()
        self._configs.load()

    def _arrange(self, update: bool = True) -> None:
        roomy = all(has >= needs for has, needs in zip(self.app.size, _ROOM_FOR_ALL, strict=True))
        self.set_class(roomy and not self._zoomed, "roomy", update=update)
        self.set_class(not self.has_class("roomy"), "tabbed", update=update)

    def on_screen_resume(self) -> None:
        self._draw_facts()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if (focused := self.focused) and (part := next((p for p in self._parts if p in focused.ancestors), None)):
            self._choose(self._parts.index(part))

    async def action_part(self, index: int) -> None:
        await self._all_mounted.wait()
        self._choose(index)
        self.set_focus(next(child for child in self._parts[index].query(Widget) if child.can_focus))

    async def action_turn(self, step: int) -> None:
        await self.action_part((self._chosen + step) % len(self._parts))

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self.on_resize()

    def action_act(self, action: str) -> None:
        if device := self._device:
            self._pane.actions.start(action, [device])

    @work(group="backup")
    async def action_back_up(self) -> None:
        if device := self._device:
            await self._pane.actions.backup([device])
            self._configs.load()

    async def action_reload(self) -> None:
        await self._all_mounted.wait()
        self._configs.load()
        self._keep_reading()

    def on_port_map_chosen(self, message: PortMap.Chosen) -> None:
        self.app.post_message(OpenPort(self._device_name, message.port))

    def on_neighbors_part_followed(self, message: NeighborsPart.Followed) -> None:
        far, inventory = message.neighbor, self._pane.board.inventory
        if device := inventory.get(Directory(inventory).identify(far) or ""):
            self._pane.actions.start("open", [device], port=far.neighbor_interface or "")
        else:
            self._pane.actions.start("add", [], name=cell_text(far.neighbor), host=cell_text(far.ip))

    @property
    def _device(self) -> Device | None:
        return self._pane.board.inventory.get(self._device_name)

    def _choose(self, index: int) -> None:
        self._chosen, tabs = index, []
        for at, (part, title) in enumerate(zip(self._parts, _TITLES, strict=True)):
            if part.has_class("chosen") != (at == index):
                part.set_class(at == index, "chosen", update=False)
                self.app.stylesheet.apply(part)  # and not all that it holds
            tabs.append(plain(f" {at + 1} {title} ", "bold reverse $primary" if at == index else "$foreground 60%"))
        self._tabs.border_title = Content(" ").join(tabs)

    @work(exclusive=True, group="reading")
    async def _keep_reading(self) -> None:
        """The store paints first. One survey then reads each part, so a dead device is waited for only once."""
        job, runtime = Job(caller="dashboard"), self._runtime
        await self.drawn()
        try:
            # The overview can open this page before the Devices pane has its inventory.
            if not (device := await asyncio.to_thread(lambda: runtime.inventory.get(self._device_name))):
                raise InputError(f"The inventory has no {self._device_name}. In Devices, n adds it.")
            stored = await asyncio.to_thread(self._stored, device)
            await self._all_mounted.wait()
            for schema, reading in stored.items():
                self._show(schema, reading)
            survey, statuses = await asyncio.to_thread(runtime.survey, [device], job), []
            for schema in _VIEWS:
                if schema is not Health or self._is_load_old():
                    statuses.append(self._show(schema, await asyncio.to_thread(survey.reading, schema, device.name)))
            rest, unattended = SAMPLE_SECONDS / 2, replace(job, may_prompt=False)
            while NO_LOGIN.isdisjoint(statuses):  # trying a login again and again could lock the account
                await asyncio.sleep(rest)
                if self.is_active:
                    began, survey = time.monotonic(), runtime.survey([device], unattended)
                    schemas = (Interface, Counters, *([Health] if self._is_load_old() else []))
                    await asyncio.to_thread(survey.load, *schemas)
                    statuses = [self._show(each, survey.reading(each, device.name)) for each in schemas]
                    rest = max(SAMPLE_SECONDS, _REST * (time.monotonic() - began))
        except USER_ERRORS as error:
            await self._all_mounted.wait()
            for schema in _VIEWS:
                self._show(schema, Reading(failure=Failure("failed", str(error))))
        finally:
            job.cancellation.cancel()

    def _stored(self, device: Device) -> dict[type[Any], Reading[Any]]:
        """Counters are left out: a rate since an old reading would pass for a present one."""
        with suppress(StoreError), self._runtime.history.kept_open():
            survey = self._runtime.survey([device], stored=True, last_known=True)
            readings = {schema: survey.reading(schema, device.name) for schema in _VIEWS if schema is not Counters}
            return {schema: each for schema, each in readings.items() if each.rows and schema not in self._kept}
        return {}

    def _is_load_old(self) -> bool:
        return time.time() - self._load_asked > _LOAD_SECONDS

    def _show(self, schema: type[Any], reading: Reading[Any]) -> str:
        """Returns the status of the reading. If it has failed, the last rows stay, beside the failure."""
        name, failure = self._device_name, reading.failure
        if failure and not reading.rows and schema is not Counters and schema in self._kept:
            shown = replace(self._kept[schema], failure=failure, stored=True)
        else:
            shown = self._kept[schema] = replace(reading, failure=None) if reading.stored else reading
        view = View({name: shown})
        if schema is Facts:
            line = facts_line(view.rows[0].as_dict()) if view.rows else ""
            self._facts_text = plain(line) if line else plain(*trouble(view, name, "facts"))
        elif schema is Interface:
            names = [each.interface for each in view.rows]
            start, self._first_port = match_port(self._first_port, names), "" if names else self._first_port
            self._ports.map.faulty = {port for each in self._subjects() if (port := match_port(each, names))}
            stale = shown.stored and bool(failure or self._backend.feed.state.is_stale(shown.time))
            self._ports.show_ports(view, name, start or "", stale)
            self._facts.border_subtitle = (
                f"read {span(max(0, time.time() - shown.time))} ago" if names and shown.stored else ""
            )
        elif schema is Counters:
            self._ports.show_counters(view, name)
        elif schema is Neighbor:
            self._neighbors.show(view, name)
            self._ports.neighbors = view.rows
        elif schema is Health:
            self._load_asked = reading.time
        else:
            self._show_log(view, name)
        status = failure.status if failure and failure.status != "not_understood" else "ok"
        if reading.evidence:
            self._pane.board.note(name, status, failure.reason if failure else None)
        self._draw_facts()
        return status

    def _subjects(self) -> set[str]:
        """What the findings name on this device, at either end of a link."""
        found, ends = (
            with_effects(self._backend.feed.state.problems),
            (("device", "subject"), ("far_device", "far_subject")),
        )
        return {each[port] for each in found for end, port in ends if each.get(end) == self._device_name and each[port]}

    def _show_log(self, view: View[Log], name: str) -> None:
        rows, (remark, _) = [each.as_dict() for each in reversed(view.rows)], trouble(view, name, "log lines")
        when = "age" if all(row["age"] is not None for row in rows) else "time"  # an age leaves the message more room
        columns = list(dict.fromkeys((when, "severity", "message", "topic", "time")))
        sections = [Section(_LOG_TITLE, readable(rows), columns=columns)]
        self._log_table.show(Report(remark, sections if rows else []))
        self._log_table.border_title = _LOG_TITLE

    def _other_findings(self, shown: Row) -> list[str]:
        """Of each other fault, the first finding that is on this device."""
        name, others = self._device_name, []
        for cause in self._backend.feed.state.problems:
            own = [each for each in with_effects([cause]) if name in (each["device"], each.get("far_device"))]
            if own and all(each["id"] != shown["id"] for each in own):
                subject = own[0]["subject" if own[0]["device"] == name else "far_subject"]
                others.append(cell_text(short_ports(f"{own[0]['check']} {subject or ''}".strip())))
        return others

    def _draw_facts(self) -> None:
        board, lines = self._pane.board, [self._facts_text]
        if row := board.rows.get(self._device_name):
            about = " · ".join(cell_text(row[key]) for key in ("platform", "host", "site", "role") if row[key])
            lines.insert(0, plain(row["state"], STYLES[row["state"][0]]) + plain(f" · {about}"))
        if (health := self._kept.get(Health)) and health.rows:
            age = time.time() - health.time
            dated = plain(f"   {span(age)} ago" if age > 2 * _LOAD_SECONDS else "", "$text-muted")
            lines.append(load_line(health.rows, self._backend.feed.state.is_stale(health.time)) + dated)
        if finding := board.finding_of(self._device_name):
            old = board.dated(self._device_name, "finding")
            lines.append(plain(old + finding, "$text-muted" if old else STYLES[finding[0]]))
            if others := self._other_findings(board.findings[self._device_name]):
                lines.append(plain(f"Also: {some(others, 3)}", "$text-muted" if old else "$text-warning"))
        if (content := Content("\n").join(lines)) != self._facts.content:
            self._facts.update(content)
