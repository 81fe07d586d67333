"""The page that one call opens to."""

import asyncio
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static

from netops.report import Report, Section
from netops.rows import cell_text
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.calls.call import TracedCall, arguments_of
from palapa_tui.dashboard.calls.operation_call import OperationCall
from palapa_tui.dashboard.calls.sent_commands import COLUMNS, sent_by
from palapa_tui.dashboard.results.screens import ResultsScreen
from palapa_tui.dashboard.results.table import ResultTable
from palapa_tui.dashboard.widgets.bars import KeyBar, StatusBar
from palapa_tui.dashboard.widgets.column_widths import NARROW
from palapa_tui.dashboard.widgets.text import dotted, plain
from palapa_tui.runtime import USER_ERRORS

_LONGEST = 20_000  # characters of the arguments, or of what the model saw


class CallScreen(ResultsScreen):
    """The arguments, the commands sent, and what the model saw beside the full result."""

    DEFAULT_CSS = """
    CallScreen #sent { display: none; max-height: 36%; }
    CallScreen.narrow #seen { width: 45%; }
    CallScreen.narrow #seen:focus { width: 75%; }
    CallScreen #sent.filled { display: block; }
    CallScreen.zoomed #sent.other, CallScreen.zoomed .other { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "app.focus_next", "Next box", show=False, id="call.next"),
        Binding("z", "zoom", "Zoom", id="call.zoom"),
    ]

    def __init__(self, backend: Backend, call: TracedCall, device: str = "") -> None:
        """The page lists the call's commands, or those of one `device`, and follows it to its end."""
        # A stored result has lost its types, so a fresh reading would differ from it in every figure.
        super().__init__(
            backend, source=None if call.stored else OperationCall.of_call(call.start.name, call.start.arguments)
        )
        self._call, self._device = call, device
        self._arguments = VerticalScroll(id="arguments", classes="outlined")
        self._sent = ResultTable(backend, id="sent")
        self._seen_text = Static()
        self._seen = VerticalScroll(self._seen_text, id="seen", classes="outlined")
        self._lower = Horizontal(self._seen, self.results)
        self._sent_height = 0

    def compose(self) -> ComposeResult:
        lines = [
            f"{name}: {value if isinstance(value, str) else cell_text(value)}"
            for name, value in arguments_of(self._call.start.arguments).items()
        ]
        self.set_class(narrow := self.app.size.width < NARROW, "narrow")
        yield StatusBar(self._backend)
        with self._arguments:
            yield Static(plain(_cut((" · " if narrow else "\n").join(lines)) or "No arguments."))
        yield self._sent
        yield self._lower
        yield KeyBar()

    def on_mount(self) -> None:
        self._seen.border_title, self.results.border_title = "What the model saw", "Full result"
        self._seen.display = False
        self._fill()

    def action_zoom(self) -> None:
        """Give the focused box the whole screen, or give it back."""
        zoomed = not self.has_class("zoomed")
        self.set_class(zoomed, "zoomed")
        for box in (self._arguments, self._sent, self._lower, self._seen, self.results):
            box.set_class(not box.has_focus_within, "other")
        for box in (self._arguments, self._sent):
            box.styles.max_height = "100%" if zoomed else None
        self._sent.styles.height = "1fr" if zoomed else self._sent_height
        self._seen.styles.width = "1fr" if zoomed else None
        self._seen.display = bool(self._call.end and self._call.end.result) and (not zoomed or self._seen.has_focus)

    @work(group="fill")
    async def _fill(self) -> None:
        if not self._call.end:
            self._entitle("running")
            self.results.remark.say("The call is still running. Its result will show here.")
            await self._list_commands()
        while not (end := self._call.end):
            await asyncio.sleep(0.2)
        report, state = end.report, f"{self._call.outcome} · {end.duration:.2f}s"
        if self._call.stored:
            state = dotted(f"stored {self._call.when}", state if self._call.has_outcome else "")
        if not (report.sections or report.problems or report.summary):
            report = Report.of_text(end.result) if end.result else Report(summary=f"No result: {end.state}.")
        self._entitle(state)
        self._seen_text.update(plain(_cut(end.result)))
        self._seen.display = bool(end.result)
        self.results.read_at = self._call.read_at
        self.results.show(report)
        self._entitle(state, await self._list_commands(), "" if end.result else "not shown to the model")

    def _entitle(self, *parts: str) -> None:
        self._arguments.border_title = plain(dotted(cell_text(self._call.start.name), *parts))

    async def _list_commands(self) -> str:
        """Returns the verdict on the call as a whole."""
        try:
            sent = await asyncio.to_thread(sent_by, self._backend.runtime, self._call, self._device)
        except USER_ERRORS as error:
            report, verdict = Report(problems=[f"The commands cannot be listed. {error}"]), ""
        else:
            title = "Commands, and the guard's verdict"
            columns = [each for each in COLUMNS if each != "ms" or not self.has_class("narrow")]
            report = Report(sent.remark, [Section(title, sent.rows, columns=columns)] if sent.rows else [])
            verdict = sent.verdict
        if report.sections or report.summary or report.problems:
            rows = sum(len(section.rows or ()) for section in report.sections)
            self._sent.styles.height = self._sent_height = rows + (4 if report.summary else 3)
            self._sent.add_class("filled")
            self._sent.show(report)
        return verdict


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}\n… and {len(text) - _LONGEST:,} more characters"
