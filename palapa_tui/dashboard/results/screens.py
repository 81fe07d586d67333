"""The screens around the table: they run an operation, and watch its result."""

import asyncio
import time
from typing import Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netops.report import Report
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.calls.operation_call import OperationCall
from palapa_tui.dashboard.results.table import ResultTable
from palapa_tui.dashboard.results.watching import INTERVALS, objection_to_watching, read_again
from palapa_tui.dashboard.widgets.bars import KeyBar, StatusBar
from palapa_tui.dashboard.widgets.input_history import InputHistory
from palapa_tui.dashboard.widgets.overlay import Overlay
from palapa_tui.dashboard.widgets.progress import operate
from palapa_tui.dashboard.widgets.run_dialog import RunDialog
from palapa_tui.dashboard.widgets.text import dotted, plain, toast
from palapa_tui.runtime import USER_ERRORS


class ResultsScreen(Overlay[None]):
    """With the `source` that gave it, a report can be read again and watched."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "watch", "Watch", id="results.watch"),
        Binding("plus,equals_sign", "interval(1)", "Watch less often", show=False, id="results.slower"),
        Binding("minus", "interval(-1)", "Watch more often", show=False, id="results.faster"),
        Binding("r", "again", "Run again, and mark what changed", show=False, id="results.again"),
        Binding("escape,q", "dismiss", "Close", id="results.close"),
        Binding("question_mark,f1", "app.keys", "Keys", id="results.keys"),
    ]

    def __init__(
        self,
        backend: Backend,
        report: Report | None = None,
        source: OperationCall | None = None,
        read_at: float | None = None,
    ) -> None:
        super().__init__()
        self._backend, self.results = backend, ResultTable(backend, report)
        self.results.add_class("lit")  # or its first frame would be drawn twice
        self.results.source, self.results.read_at = source, read_at
        self._interval = 5
        self._watching = self._reading = False
        self._read_at = ""

    def compose(self) -> ComposeResult:
        yield StatusBar(self._backend)
        yield self.results
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self.results.grid)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("watch", "again", "interval"):
            return bool((source := self.results.source) and source.repeatable)
        return True

    def action_watch(self) -> None:
        self._watching = not self._watching
        self._tell_state()
        if self._watching and (source := self.results.source):
            self._watch(source)
        else:
            self.workers.cancel_group(self, "watch")

    def action_interval(self, step: int) -> None:
        self._interval = INTERVALS[max(0, min(INTERVALS.index(self._interval) + step, len(INTERVALS) - 1))]
        if self._watching:
            self._tell_state()
        else:
            toast(self.app, f"w will watch every {self._interval} s.")

    def action_again(self) -> None:
        if (source := self.results.source) and not self._reading:
            self._operate(source.name, source.unapproved)

    @work(group="operate")
    async def _operate(self, name: str, arguments: dict[str, Any]) -> None:
        self._reading = True
        try:
            report, failed = await operate(self._backend, name, arguments, self.results.remark)
        finally:
            self._reading = False
        self._show(report, set(failed))

    @work(exclusive=True, group="watch")
    async def _watch(self, source: OperationCall) -> None:
        """It ends with the screen, and rests while another screen covers this one."""
        while True:
            while self._reading or not self.is_current:
                await asyncio.sleep(0.1)
            if objection := await objection_to_watching(self._backend, source):
                self._watching = False
                self._tell_state()
                toast(self.app, objection, "warning")
                return
            self._reading = True
            try:
                self._show(*await read_again(self._backend, source))
            finally:
                self._reading = False
            await self.results.settled.wait()
            ended = time.monotonic()
            while time.monotonic() - ended < self._interval:  # which a key may change meanwhile
                await asyncio.sleep(0.1)

    def _show(self, report: Report, silent: set[str]) -> None:
        self._read_at = (
            "from the store" if self.results.source and self.results.source.is_past else time.strftime("%H:%M:%S")
        )
        self.results.read_at = time.time()
        self.results.show_changes(report, silent if report.problems else ())
        self._tell_state()

    def _tell_state(self) -> None:
        self.results.tell_state(dotted(f"● every {self._interval}s (+/-)" if self._watching else "", self._read_at))


class OperationScreen(ResultsScreen):
    """Runs an operation and shows its result. Closing the screen cancels the operation."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("E", "edit", "Edit", tooltip="Edit the command, and run it", id="results.edit"),
    ]

    def __init__(self, backend: Backend, name: str, arguments: dict[str, Any]) -> None:
        super().__init__(backend, source=OperationCall(name, arguments))

    def on_mount(self) -> None:
        if source := self.results.source:
            self.results.border_title = plain(source.title)
            self._operate(source.name, dict(source.arguments))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "edit":
            source = self.results.source
            return bool(source and source.name == "run" and len(source.arguments.get("command", ())) == 1)
        return super().check_action(action, parameters)

    @work(exclusive=True, group="edit")
    async def action_edit(self) -> None:
        if not (source := self.results.source):
            return
        runtime = self._backend.runtime
        try:
            dialog = RunDialog(runtime, runtime.inventory.select(source.arguments["devices"]), InputHistory())
        except USER_ERRORS as error:
            toast(self.app, str(error), "error")
            return
        dialog.first_field.value = source.arguments["command"][0]
        if command := await self.app.push_screen_wait(dialog):
            self.workers.cancel_group(self, "operate")
            if self._watching:
                self.action_watch()
            self.results.source = source = OperationCall("run", source.unapproved | {"command": [command]})
            self.results.clear()
            self._operate(source.name, source.unapproved)
