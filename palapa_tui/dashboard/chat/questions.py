"""Putting the agent's and the SSH threads' questions to the person, one at a time."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from textual.app import App

from agent.safety.approval import Approval, ApprovalRequest
from palapa_tui.dashboard.widgets.dialogs import Confirmation, Dialog, InputDialog, SharedPasswordDialog

_Answer = TypeVar("_Answer")


class Asker:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._turn = asyncio.Lock()
        self._closed = threading.Event()

    async def approve(self, request: ApprovalRequest) -> Approval:
        return await self._ask(Confirmation(request)) or Approval("deny")

    def password(self, prompt: str) -> str | None:
        """Blocks the calling thread. None if the person cancels or quits."""
        return self._wait_for(lambda: InputDialog("Password", prompt.strip(), password=True))

    def shared_password(self, prompt: str, offer: str) -> tuple[str, bool] | None:
        return self._wait_for(lambda: SharedPasswordDialog(prompt.strip(), offer))

    def _wait_for(self, dialog: Callable[[], Dialog[_Answer]]) -> _Answer | None:
        answer: Future[_Answer | None] = Future()

        async def ask() -> None:
            answer.set_result(await self._ask(dialog()))

        def start() -> None:
            self._app.run_worker(ask())

        self._app.call_later(start)
        while not self._closed.is_set():
            try:
                return answer.result(timeout=0.1)
            except TimeoutError:
                continue
        return None

    def close(self) -> None:
        self._closed.set()

    async def _ask(self, dialog: Dialog[_Answer]) -> _Answer | None:
        async with self._turn:
            answers: asyncio.Queue[_Answer | None] = asyncio.Queue()

            def show() -> None:
                self._app.push_screen(dialog, answers.put_nowait)

            # Both go through the app's queue, so a withdrawal never overtakes the showing.
            self._app.call_later(show)
            try:
                return await answers.get()
            finally:
                self._app.call_later(dialog.withdraw)
