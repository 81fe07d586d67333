"""What the findings and the topology share: a list with a filter, and the details of its current row."""

import time
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Static

from netops.results import Row
from netops.wording import span
from palapa_tui.dashboard.backend import Backend, TimedReport
from palapa_tui.dashboard.widgets.bars import KeyBar, StatusBar
from palapa_tui.dashboard.widgets.grid import Grid
from palapa_tui.dashboard.widgets.outlined import Outlined
from palapa_tui.dashboard.widgets.overlay import Overlay
from palapa_tui.dashboard.widgets.pane import FilterBar
from palapa_tui.dashboard.widgets.progress import operate
from palapa_tui.dashboard.widgets.text import Note

_DETAILS_SECONDS = 0.04  # new details lay the screen out, so they wait until the cursor's own move is drawn


class ListScreen(Overlay[None]):
    DEFAULT_CSS = """
    ListScreen #boxes, ListScreen #list, ListScreen #details { height: 1fr; }
    ListScreen #list > Note { padding: 0 1; color: $text-muted; }
    ListScreen #details { padding: 0 0 0 1; }
    ListScreen #details > Static { padding: 0 1 0 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "filter", "Filter", id="list.filter"),
        Binding("tab", "app.focus_next", "To the details, or back", show=False, id="list.details"),
        Binding("ctrl+x", "stop", "Stop the check", show=False, id="list.stop"),
        Binding("escape", "clear", "Clear filter", id="list.clear"),
        Binding("escape,q", "dismiss", "Close", id="list.close"),
        Binding("question_mark,f1", "app.keys", "Keys", id="list.keys"),
    ]

    def __init__(self, backend: Backend, devices: str, placeholder: str) -> None:
        super().__init__()
        self.backend, self.devices = backend, devices
        self.grid = Grid()
        self.grid.moved = self._moved
        self.note = Note()
        self.bar = FilterBar(self.grid, placeholder)
        self.listing = Outlined(self.note, self.grid, id="list", classes="outlined lit")
        self._text = Static()
        self.details = VerticalScroll(self._text, id="details", classes="outlined")
        self.details.display = False
        self._detailed: Row | None = None
        self._waiting: Timer | None = None

    @property
    def words(self) -> list[str]:
        """Those of the filter, which must all be found."""
        return self.bar.value.casefold().split()

    def compose(self) -> ComposeResult:
        yield StatusBar(self.backend)
        yield Container(self.listing, self.details, id="boxes")
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self.grid)

    def last(self, name: str) -> TimedReport | None:
        """What an earlier screen has read, to show while the devices are asked again."""
        return self.backend.readings.get(name) if self.devices == "all" else None

    async def read(self, name: str, arguments: dict[str, Any], doing: str, shown_at: float = 0) -> TimedReport:
        """`shown_at` is the time of what the screen shows meanwhile."""
        if shown_at:
            doing = f"From {span(max(1, round(time.time() - shown_at)))} ago. {doing}"
        report, failed = await operate(self.backend, name, {"devices": self.devices} | arguments, self.note, doing)
        reading = TimedReport(report, failed, time.time())
        if report.summary and self.devices == "all" and not arguments.get("hardening"):
            self.backend.readings[name] = reading
        return reading

    def fill(self) -> None:
        """Put the rows that pass the filter into the grid."""
        raise NotImplementedError

    def details_of(self, row: Row) -> tuple[str, Content]:
        """A title and a text."""
        raise NotImplementedError

    def on_input_changed(self) -> None:
        self.fill()

    def action_stop(self) -> None:
        self.backend.stop_checks()

    def action_filter(self) -> None:
        self.bar.begin()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "clear" or bool(self.bar.value)

    def action_clear(self) -> None:
        self.bar.action_drop()
        self.refresh_bindings()

    def _moved(self) -> None:
        if self._waiting:
            self._waiting.stop()
        if self.is_opening:
            self._show_details()
        else:
            self._waiting = self.set_timer(_DETAILS_SECONDS, self._show_details)

    def _show_details(self) -> None:
        if (row := self.grid.current) is not self._detailed:
            self._detailed = row
            title, text = self.details_of(row) if row else ("", Content())
            self.details.display, self.details.border_title = True, Content(title)
            if text != self._text.content:  # fresh rows must not scroll what is being read
                self.details.scroll_home(animate=False)
                self._text.update(text)
