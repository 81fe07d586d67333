"""The conversation."""

import asyncio
import time
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.worker import Worker

from agent.events import Delta, Error, Event, Notice, Output, Reasoning, ToolCall, ToolStart
from netops.report import Report
from netops.wording import count
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.pane import Pane
from palapa_tui.dashboard.prompt import Prompt
from palapa_tui.dashboard.results import ResultsScreen
from palapa_tui.dashboard.text import toast
from palapa_tui.dashboard.trace import describe_call
from palapa_tui.dashboard.transcript import Transcript
from palapa_tui.tables import plain_table

_PREVIEW_ROWS = 15
_PREVIEW_LINES = 40
_PREVIEW_SECTIONS = 4


class ChatPane(Pane):
    BORDER_TITLE = "Chat"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Cancel"),
        Binding("ctrl+o", "open", "Open result"),
        Binding("ctrl+r", "reasoning", "Unfold or fold reasoning", show=False),
    ]

    class TurnEnded(Message):
        pass

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.transcript = Transcript()
        self.prompt = Prompt(lambda: backend.commands, self.send, self.transcript.page)
        self._turn: Worker[None] | None = None
        self._began = 0.0
        self._latest: Report | None = None

    @property
    def busy(self) -> bool:
        return self._turn is not None and not self._turn.is_finished

    @property
    def _verbose(self) -> bool:
        return bool(self.backend.conversation and self.backend.conversation.verbose)

    def compose(self) -> ComposeResult:
        yield self.transcript
        yield self.prompt.menu
        yield self.prompt

    def on_mount(self) -> None:
        self.set_interval(0.5, self._show_state)

    def draft(self, text: str) -> None:
        self.prompt.insert(text)

    def send(self, text: str, context: str = "") -> bool:
        if self.busy:
            toast(self.app, "A turn is still running. Escape cancels it.")
            return False
        if text.casefold() == "/clear":
            self.transcript.clear()
            self._latest = None
        else:
            self.transcript.add("user", text)
        self._began = time.monotonic()
        self._turn = self.run_worker(self._converse(text, context))
        self._show_state()
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"cancel": self.busy, "open": self._latest is not None}.get(action, True)

    def action_cancel(self) -> None:
        if self._turn and not self._turn.is_cancelled:
            self._turn.cancel()

    def action_open(self) -> None:
        self.app.push_screen(ResultsScreen(self._latest))

    def action_reasoning(self) -> None:
        self.transcript.toggle_reasoning()

    async def _converse(self, text: str, context: str) -> None:
        try:
            await self.backend.send(text, self._follow, context)
        except asyncio.CancelledError:
            self.call_later(self.transcript.add, "notice", "Cancelled.")
            raise
        finally:
            self._turn = None
            self.call_later(self._show_state)
            self.post_message(self.TurnEnded())

    def _follow(self, event: Event) -> None:
        match event:
            case Delta():
                self.transcript.extend("answer", event.content)
            case Reasoning():
                self.transcript.extend("reasoning", event.content)
            case ToolStart(parent=None) if self.transcript.entries and not self._is_command():
                raw = f"{event.name} {event.arguments}"
                self.transcript.add("call", f"→ {raw if self._verbose else describe_call(event.name, event.arguments)}")
            case ToolCall():
                self._latest = event.report if event.report.sections else self._latest
                if event.result and self._verbose:
                    self.transcript.add("output", event.result)
                elif event.result and event.state != "invalid" and not event.parent:  # whatever the model makes of it
                    self._show_problems(event.report)
            case Output():
                self._show_report(event.report)
                self.transcript.show_from_question()
            case Notice():
                self.transcript.add("notice", event.message)
            case Error():
                self.transcript.add("error", f"✗ {event.message}")

    def _is_command(self) -> bool:
        """A slash command names its call itself."""
        last = self.transcript.entries[-1]
        return last.kind == "user" and last.text.startswith("/")

    def _show_report(self, report: Report) -> None:
        if report.summary:
            self.transcript.add("notice", report.summary)
        for section in report.sections[:_PREVIEW_SECTIONS]:
            if section.rows is None:
                lines = section.text.splitlines()
                body, size, limit, unit = "\n".join(lines[:_PREVIEW_LINES]), len(lines), _PREVIEW_LINES, "line"
            else:
                body = plain_table(section.rows[:_PREVIEW_ROWS], section.columns) if section.rows else "No rows."
                size, limit, unit = len(section.rows), _PREVIEW_ROWS, "row"
            more = f"… {count(size, unit)} in all (Ctrl+O)" if size > limit else ""
            text = "\n".join(filter(None, [section.title, body, more]))
            self.transcript.add("output" if section.rows or section.title else "notice", text)
        if len(report.sections) > _PREVIEW_SECTIONS:
            self.transcript.add("notice", f"… {count(len(report.sections), 'result')} in all (Ctrl+O)")
        self._show_problems(report)
        if report.sections:
            self._latest = report

    def _show_problems(self, report: Report) -> None:
        lines = [f"✗ {problem}" for problem in report.problems[:_PREVIEW_ROWS]]
        if len(report.problems) > _PREVIEW_ROWS:
            lines.append(f"… {count(len(report.problems), 'failure')} in all (open the call in Trace)")
        if lines:
            self.transcript.add("error", "\n".join(lines))

    def _show_state(self) -> None:
        state = f"working {time.monotonic() - self._began:.0f}s · Esc cancels" if self.busy else ""
        if state != (self.border_subtitle or ""):
            self.border_subtitle = state
            self.refresh_bindings()
