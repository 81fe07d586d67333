"""The network at a glance, from the store: what is wrong, where, what changed, and which links are full."""

import time
from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import ClassVar

from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType

from netops.rows import cell_text
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.overview.alerts import Alerts
from palapa_tui.dashboard.overview.arrangement import SECTIONS, arrange
from palapa_tui.dashboard.overview.board import Board
from palapa_tui.dashboard.overview.canvas import Entry, fit
from palapa_tui.dashboard.overview.last_look import LastLook
from palapa_tui.dashboard.overview.summary import freshness
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.messages import OpenTimeline, SilenceDevices
from palapa_tui.dashboard.widgets.pane import Pane
from palapa_tui.dashboard.widgets.text import plain, toast

_SAVE_SECONDS = 60
_ALERT_SECONDS = {"error": 30, "warning": 15, "information": 10}
_CARD_WIDTH = 60
_WATCH = "app.devices devices.poll"
_WITHOUT_DEVICES = {
    "app.devices devices.discover": "discover the network from one address",
    "app.devices devices.add": "add your first device",
}
_WITHOUT_READINGS = {
    _WATCH: "watch the network",
    "app.devices devices.mark_all devices.check": "check every device once",
    "app.find": "find a host's port",
    "app.devices devices.run": "run a command on a device",
    "app.palette": "search all that Palapa does",
}


class OverviewPane(Pane):
    BORDER_TITLE = "Overview"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Open the finding, site, change or port", id="overview.open"),
        Binding("t", "timeline", "History", tooltip="Timeline of the site or device", id="overview.timeline"),
        Binding("s", "silence", "Silence", tooltip="Silence the site or device", id="overview.silence"),
        Binding("m", "catch_up", "Seen", tooltip="Mark what is new as seen", id="overview.seen"),
        Binding("w", "app.zoom", "Wall", tooltip="Fill the screen, as a wall display", id="overview.wall"),
        *(
            Binding(str(number), f"section('{name}')", section.title, show=False, id=f"overview.{name}")
            for number, (name, section) in enumerate(SECTIONS.items(), 1)
        ),
    ]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.board = Board(self._arrange, self.action_open)
        self.last_look = LastLook(backend.runtime.state_dir / "last_look", time.time())
        self._alerts = Alerts()

    def compose(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        self.backend.feed.observers.append(self._follow)
        self.set_interval(_SAVE_SECONDS, self._save)
        self._follow()

    def on_unmount(self) -> None:
        self.backend.feed.observers.remove(self._follow)
        if not self.last_look.is_saved:
            self.last_look.save()

    def commands(self) -> Iterable[SystemCommand]:
        keys = self._keys("app.overview overview.wall")
        yield SystemCommand("Wall display", f"{keys}  The overview on the whole screen", self._fill_the_screen)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.backend.feed.sites != {} or action not in ("open", "timeline", "silence", "catch_up", "section")

    def action_open(self) -> None:
        if (entry := self.board.current) and entry.opens:
            self.post_message(entry.opens())

    def action_timeline(self) -> None:
        self.post_message(OpenTimeline(self._chosen_devices()))

    def action_silence(self) -> None:
        if (devices := self._chosen_devices()) == "all":
            toast(self.app, f"Choose a site or a device first. {self._keys('overview.sites')} goes to the sites.")
        else:
            self.post_message(SilenceDevices(devices))

    def action_catch_up(self) -> None:
        self.last_look.catch_up(time.time())
        self.board.outdate()

    def action_section(self, name: str) -> None:
        self.board.go_to(name)

    async def _fill_the_screen(self) -> None:
        await self.app.run_action("go('overview')")
        if not self.parent or not self.parent.has_class("zoomed"):
            await self.app.run_action("zoom")

    def _chosen_devices(self) -> str:
        return entry.devices if (entry := self.board.current) else "all"

    def _save(self) -> None:
        if not self.last_look.is_saved:
            self.run_worker(self.last_look.save, thread=True)

    def _follow(self) -> None:
        feed = self.backend.feed
        if (subtitle := freshness(feed.state)) != (self.border_subtitle or ""):
            self.border_subtitle = plain(subtitle)
        self.board.outdate()
        if alert := self._alerts.follow(feed.state, feed.sites or {}):
            toast(self.app, alert.text, alert.severity, _ALERT_SECONDS[alert.severity])
            if alert.bell:
                self.app.bell()

    def _arrange(self, width: int, height: int) -> Sequence[Entry]:
        state, sites = self.backend.feed.state, self.backend.feed.sites
        starting = self.backend.supervisor.on or (self.backend.runtime.demo and sites is None)
        if sites == {}:
            more = "palapa --demo shows a simulated campus."
            return self._card("No devices yet", more, _WITHOUT_DEVICES, width, height)
        if state.checked or state.answers or state.problems:
            keys = "" if starting or self.backend.runtime.recording else self._keys(_WATCH)
            return arrange(state, self.last_look.seen(state.now), width, height, keys)
        if state.error:
            return self._card("The store cannot be read", state.error, {}, width, height)
        if not state.now or starting or (state.watcher and state.watcher.running):
            return self._card("Reading the network…", "Each device shows here as it answers.", {}, width, height)
        more = "Problems, sites, changes and the busiest links show here once the devices are read."
        return self._card("Nothing is known of the network yet", more, _WITHOUT_READINGS, width, height)

    def _card(self, title: str, text: str, hints: dict[str, str], width: int, height: int) -> list[Entry]:
        size, keys = min(width, _CARD_WIDTH), {self._keys(ids): does for ids, does in hints.items()}
        column = max(map(len, keys), default=0) + 2
        lines = [
            [(f"○ {title}", "bold")],
            *([(line, "muted")] for line in wrap(cell_text(text), size)),
            *([[]] if hints else []),
            *([(key.ljust(column), "accent bold"), (does, "")] for key, does in keys.items()),
        ][:height]
        return [Entry([fit(line, size) for line in lines], size, x=(width - size) // 2, y=(height - len(lines)) // 2)]

    def _keys(self, ids: str) -> str:
        return " ".join(key_hint(self.app, each) for each in ids.split())
