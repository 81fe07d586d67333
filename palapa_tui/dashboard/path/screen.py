"""The way between two hosts and the way back, side by side, under the verdict."""

import time
from typing import Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content

from netops.report import Report
from netops.rows import cell_text
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.path.drawing import lines_of, outcome
from palapa_tui.dashboard.widgets.ages import is_old, moment
from palapa_tui.dashboard.widgets.bars import KeyBar, StatusBar
from palapa_tui.dashboard.widgets.grid import TEXT, Grid
from palapa_tui.dashboard.widgets.messages import OpenDevice, OpenPort, OpenReport
from palapa_tui.dashboard.widgets.overlay import Overlay
from palapa_tui.dashboard.widgets.progress import operate
from palapa_tui.dashboard.widgets.text import Note, plain

_COLOURS = {"good": "$text-success", "bad": "$text-error", "warning": "$text-warning", None: ""}
_AROUND_LINES = 6  # columns of a box that its border, gutter and scroll bar take
_BELOW_BREAK = 5  # lines
_MOST_PROBLEMS = 10


class PathScreen(Overlay[None]):
    """`arguments` are those of `path`. Without a `report`, it runs that."""

    DEFAULT_CSS = """
    PathScreen { background: $background; }
    PathScreen #verdict { height: auto; max-height: 34%; padding: 0 1; }
    PathScreen #ways { height: 1fr; }
    PathScreen #ways > Grid { width: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Open the port or the device", id="path.open"),
        Binding("tab", "app.focus_next", "Other way", tooltip="To the other way, or the verdict", id="path.next"),
        Binding("r", "again", "Again", tooltip="Trace it again", id="path.again"),
        Binding("t", "table", "Table", tooltip="The hops as a table", id="path.table"),
        Binding("escape,q", "dismiss", "Close", id="path.close"),
        Binding("question_mark,f1", "app.keys", "Keys", id="path.keys"),
    ]

    def __init__(
        self, backend: Backend, arguments: dict[str, Any], report: Report | None = None, traced_at: float | None = None
    ) -> None:
        super().__init__()
        self._backend, self._arguments, self._report = backend, arguments, report
        self._ends = [cell_text(arguments.get(end))[:60] for end in ("source", "destination")]
        self._note = Note()
        self._verdict = VerticalScroll(self._note, id="verdict", classes="outlined")
        self._ways = {"forward": Grid(), "return": Grid()}
        self._traced_at = traced_at
        self._live = self._tracing = False

    def compose(self) -> ComposeResult:
        yield StatusBar(self._backend)
        yield self._verdict
        yield Horizontal(*(grid.add_class("outlined") for grid in self._ways.values()), id="ways")
        yield KeyBar()

    def on_mount(self) -> None:
        self._verdict.border_title = plain("Path from {} to {}".format(*self._ends))
        for grid in self._ways.values():
            grid.tone, grid.chosen = lambda row, column: row["tone"], self.action_open
        self.set_focus(self._ways["forward"])
        self._backend.feed.observers.append(self._follow_age)
        if self._report:
            self._show(self._report)
        else:
            self.action_again()

    def on_unmount(self) -> None:
        self._backend.feed.observers.remove(self._follow_age)

    def on_resize(self) -> None:
        if self._report:
            self._draw(self._report)

    def action_again(self) -> None:
        if not self._tracing:
            self._tracing = True
            self._trace()

    def action_table(self) -> None:
        if self._report:
            self.app.post_message(OpenReport(self._report, as_table=True))

    def action_open(self) -> None:
        if isinstance(self.focused, Grid) and (row := self.focused.current) and row["device"]:
            self.app.post_message(OpenPort(row["device"], row["port"]) if row["port"] else OpenDevice(row["device"]))

    @work(group="trace")
    async def _trace(self) -> None:
        self._report, _ = await operate(self._backend, "path", self._arguments, self._note, "Tracing")
        self._tracing, self._traced_at = False, time.time()
        self._show(self._report)

    def _follow_age(self) -> None:
        if self._live and self._report and not self._tracing and is_old(self._traced_at or 0):
            self._show(self._report)

    def _show(self, report: Report) -> None:
        traced_at = self._traced_at or 0
        self._live = not (self._arguments.get("stored") or self._arguments.get("at") or is_old(traced_at))
        self._verdict.border_subtitle = f"traced {moment(traced_at, time.time())}" if traced_at else ""
        said = [cell_text(line) for line in report.summary.splitlines()]
        verdict = next(
            (line for line in said if line.startswith("The path")), ""
        )  # a stored answer starts with its age
        rest = [line for line in said if line != verdict]
        if report.rows:  # the chains of devices are drawn below
            verdict = f"{verdict.partition(': ')[0]}."
            rest = [line for line in rest if not line.startswith("The way back: ")]
        _, tone = outcome(report.rows, bool(report.status)) if report.rows else ("", "warning")
        lines = [plain(verdict, f"bold {self._colour(tone)}"), *map(plain, rest)] if verdict else list(map(plain, rest))
        lines += [plain(f"✗ {cell_text(each)}", "$text-error") for each in report.problems[:_MOST_PROBLEMS]]
        self._note.update(Content("\n").join(lines))
        self._draw(report)

    def _colour(self, tone: str | None) -> str:
        """Only a path that has just been traced is green."""
        return _COLOURS[None if tone == "good" and not self._live else tone]

    def _draw(self, report: Report) -> None:
        width, broken = self.app.size.width // 2 - _AROUND_LINES, []
        doubted = bool(report.problems or (report.status and outcome(report.rows, False)[1] == "good"))
        for (direction, grid), ends in zip(self._ways.items(), (self._ends, self._ends[::-1]), strict=True):
            hops = [row for row in report.rows if row["direction"] == direction]
            lines = lines_of(hops, ends[0], ends[1], width) if hops else []
            if report.rows and not hops:
                lines = [{TEXT: "Only once the far end is reached.", "tone": "muted", "device": "", "breaks": False}]
            words, tone = outcome(hops, doubted) if hops else ("not traced", None)
            grid.border_title = plain("There: " if direction == "forward" else "Back: ") + plain(
                words, self._colour(tone)
            )
            first = next((at for at, line in enumerate(lines) if line["breaks"]), None)
            grid.show(lines, [TEXT])
            self.call_after_refresh(_bring_into_view, grid, first)
            broken += [] if first is None else [grid]
        self.set_focus(next(iter(broken), self._ways["forward"]))


def _bring_into_view(grid: Grid, first: int | None) -> None:
    """The cursor goes under the break, which so keeps its colour, to the lines that say why."""
    if first is not None:
        grid.action_jump(min(first + _BELOW_BREAK, len(grid.rows) - 1))
        grid.action_jump(first + 1)
