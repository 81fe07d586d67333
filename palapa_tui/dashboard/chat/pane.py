"""The conversation."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.worker import Worker

from netops.errors import InputError
from netops.wording import count
from palapa_tui.conversation import slash
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.calls.call import TracedCall
from palapa_tui.dashboard.chat.idle_learning import IdleLearner
from palapa_tui.dashboard.chat.narration import Narrator
from palapa_tui.dashboard.chat.prompt import Prompt
from palapa_tui.dashboard.chat.transcript import ChatLog
from palapa_tui.dashboard.widgets.dialogs import ChoiceDialog
from palapa_tui.dashboard.widgets.input_history import save_input, saved_inputs
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.messages import OpenDiscovery, OpenReport
from palapa_tui.dashboard.widgets.pane import Pane
from palapa_tui.dashboard.widgets.text import plain, toast
from palapa_tui.runtime import USER_ERRORS

_FRAME, _COMPOSING = 3, 11  # rows


class ChatPane(Pane):
    BORDER_TITLE = "Chat"
    # With priority, or the input would keep any of its editing keys that one of these is remapped to.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Cancel", tooltip="Cancel the turn", priority=True, id="chat.cancel"),
        Binding("ctrl+o", "open", "Result", tooltip="Open the latest result", priority=True, id="chat.open"),
        Binding(
            "ctrl+t", "evidence", "Evidence", tooltip="Open the calls that the last answer rests on", priority=True,
            id="chat.evidence",
        ),
        Binding("ctrl+r", "reasoning", "Unfold or fold reasoning", show=False, priority=True, id="chat.reasoning"),
    ]  # fmt: skip

    class TurnEnded(Message):
        pass

    class Grown(Message):
        """It may need more rows, or fewer."""

    @dataclass
    class CallChosen(Message):
        call_id: str

    @dataclass
    class Resumed(Message):
        calls: list[TracedCall]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.transcript = ChatLog()
        self.transcript.changed = lambda: self.post_message(self.Grown())
        self.prompt = Prompt(lambda: backend.commands, self._send_typed, self.transcript.page)
        self.learner = IdleLearner(backend.runtime, lambda: self.busy, self.tell)
        self._narrator = Narrator(self.transcript)
        self._inputs = backend.runtime.state_dir / "input_history"
        self._turn: Worker[None] | None = None
        self._warming: Worker[None] | None = None
        self._began = 0.0
        self._composing = False

    @property
    def busy(self) -> bool:
        return self._turn is not None and not self._turn.is_finished

    def compose(self) -> ComposeResult:
        yield self.transcript
        yield self.prompt.menu
        yield self.prompt

    def on_mount(self) -> None:
        self.set_interval(0.5, self._tick)
        self.prompt.inputs.restore(saved_inputs(self._inputs))

    def on_prompt_question_begun(self) -> None:
        if not self.busy and (self._warming is None or self._warming.is_finished):
            self._warming = self.run_worker(self.backend.expect_question)

    def on_unmount(self) -> None:
        self.learner.stop()

    def on_text_area_changed(self) -> None:
        if self._composing != (composing := self._is_composing()):
            self._composing = composing
            self.post_message(self.Grown())

    def rows_needed(self, most: int) -> tuple[int, bool]:
        """With its border and its input; and whether it holds more than notices."""
        talking = any(entry.kind in ("user", "answer") for entry in self.transcript.entries)
        rows = self.transcript.lines_needed(most) + _FRAME
        return max(rows, _COMPOSING) if self._composing else rows, talking

    def _is_composing(self) -> bool:
        """Once the input has needed room for completions or more lines, it keeps it until it is empty."""
        prompt = self.prompt
        return bool(prompt.text) and (self._composing or prompt.menu.display or prompt.wrapped_document.height > 1)

    def commands(self) -> Iterable[SystemCommand]:
        yield SystemCommand("New conversation", "Store this one and start afresh", partial(self.send, "/clear"))
        if answer := next((each.text for each in reversed(self.transcript.entries) if each.kind == "answer"), ""):
            yield SystemCommand("Copy the last answer", "To the clipboard", partial(self.app.copy_to_clipboard, answer))

    def tell(self, notice: str) -> None:
        """Safe to call from any thread."""
        self.call_later(self.transcript.add, "notice", notice)

    def draft(self, text: str) -> None:
        self.prompt.insert(text)

    def send(self, text: str, context: str = "") -> bool:
        """False if a turn is still running. The model also gets `context`, which is not shown."""
        if self.busy:
            toast(self.app, f"A turn is still running. {key_hint(self.app, 'chat.cancel')} in the chat cancels it.")
            return False
        name, rest = (None, "") if context else slash.parts(text)
        if name == "resume" and not rest.strip():
            self.call_later(self.app.run_action, "sessions")
        elif name == "discover":
            seed, *within = re.sub("--within=?", " ", rest).split() or [""]
            self.app.post_message(OpenDiscovery(seed, ",".join(within)))
        elif name == "resume":
            self._begin(partial(self._resume, rest.strip()))
        else:
            if name == "clear":
                self._narrator.clear()
            else:
                self.transcript.add("user", text)
            self._begin(partial(self._converse, text, context))
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "cancel" and self.prompt.menu.display:
            return False
        possible = {"cancel": self.busy, "open": self._narrator.latest, "evidence": self._narrator.evidence}
        return True if possible.get(action, True) else None

    def action_cancel(self) -> None:
        if self._turn and not self._turn.is_cancelled:
            self._turn.cancel()
            self._show_state()

    def action_open(self) -> None:
        if self._narrator.latest:
            self.app.post_message(OpenReport(self._narrator.latest))

    def action_evidence(self) -> None:
        calls = self._narrator.evidence

        def open_call(index: int | None) -> None:
            if index is not None:
                self.post_message(self.CallChosen(list(calls)[index]))

        if len(calls) == 1:
            open_call(0)
        else:
            self.app.push_screen(ChoiceDialog("The answer rests on", list(calls.values())), open_call)

    def action_reasoning(self) -> None:
        self.transcript.toggle_reasoning()

    def _send_typed(self, text: str) -> bool:
        if taken := self.send(text):
            self._save(text)
        return taken

    @work(thread=True, group="history")
    def _save(self, text: str) -> None:
        try:
            save_input(self._inputs, text)
        except (InputError, OSError) as error:
            self.log.warning(error)  # a full disk is told of by the store, which matters more

    def _begin(self, turn: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await turn()
            except asyncio.CancelledError:
                self.tell("Cancelled.")
                raise
            finally:
                self._turn = None
                self.learner.touch()
                self.call_later(self._show_state)
                self.post_message(self.TurnEnded())

        self.learner.stop()
        self._began = time.monotonic()
        self._turn = self.run_worker(run)
        self._show_state()

    async def _converse(self, text: str, context: str) -> None:
        verbose = bool(self.backend.conversation and self.backend.conversation.verbose)
        await self.backend.send(text, partial(self._narrator.follow, verbose=verbose), context)

    async def _resume(self, session_id: str) -> None:
        calls: list[TracedCall] = []
        rests_on: tuple[str, ...] = ()
        try:
            stored = await self.backend.resume(session_id)
            try:
                calls, rests_on = await self.backend.stored_calls()
            finally:  # the conversation has changed by now, so the screen must follow even without the calls
                self._narrator.replay(stored, calls, rests_on)
                notice = f"Resumed, with {count(len(stored), 'message')}. The results above are old."
                self.transcript.add("notice", notice)
                self.post_message(self.Resumed(calls))
        except USER_ERRORS as error:
            self.transcript.add("error", f"✗ {error}")

    def _tick(self) -> None:
        self.learner.tick()
        self._show_state()

    def _show_state(self) -> None:
        state = "learning from earlier sessions" if self.learner.running else ""
        if self._turn and self._turn.is_cancelled:
            state = "cancelling"
        elif self.busy:
            state = f"working {time.monotonic() - self._began:.0f}s · {key_hint(self.app, 'chat.cancel')} cancels"
        if state != (self.border_subtitle or ""):
            self.border_subtitle = plain(state)
            self.refresh_bindings()
