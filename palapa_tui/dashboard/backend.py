"""The panes' one way to the conversation and the devices. Whatever is slow to import or build is made in a thread."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

from agent.events import Emit, Error, Event, ToolCall, ToolProgress, ToolStart
from agent.safety.approval import Approver
from netops.operations import OPERATIONS
from netops.report import Report
from netops.results import Row
from palapa_tui.dashboard.calls.call import KEPT, TracedCall
from palapa_tui.dashboard.calls.run import Run
from palapa_tui.dashboard.feed.store_feed import StoreFeed
from palapa_tui.runtime import USER_ERRORS, Runtime
from palapa_tui.watching.supervisor import Supervisor

if TYPE_CHECKING:
    from memory.db.models import StoredMessage
    from netops.network import Network
    from palapa_tui.conversation.conversation import Conversation


class TimedReport(NamedTuple):
    report: Report
    failed: dict[str, str]  # how each device failed that did
    at: float


class Backend:
    """`conversation` and `network` are None until built.

    `observers` see the events of every turn and operation, but not those of `read`. `feed` follows the store.
    `state_observers` are told how each device has answered, `read` included. `readings` holds the last check and the
    last topology of all devices that a screen has shown, by the operation's name. `timeline` holds the rows of the last
    day as they were last shown, and those folded under each.
    """

    def __init__(self, runtime: Runtime, approve: Approver) -> None:
        self.runtime = runtime
        self.feed = StoreFeed(runtime)
        self.observers: list[Emit] = []
        self.readings: dict[str, TimedReport] = {}
        self.timeline: tuple[list[Row], dict[int, list[Row]]] = [], {}
        self.checks: list[Run] = []  # that screens have started, and that are still running
        self.state_observers: list[Callable[[str, str], None]] = []
        self.conversation: Conversation | None = None
        self.network: Network | None = None
        self.supervisor = Supervisor(runtime)
        self.last_key = float("-inf")  # by the monotonic clock
        self._approve = approve
        self._building = asyncio.Lock()

    @property
    def findings(self) -> Mapping[str, Row]:
        """Each device's worst."""
        return self.feed.state.worst

    @property
    def commands(self) -> dict[str, str]:
        """Slash commands, each with its slash, and what they do."""
        known = self.conversation.commands if self.conversation else {}
        return {f"/{name.removeprefix('/')}": summary for name, summary in known.items()}

    def watch_demo(self) -> None:
        """The demo is always watched. Call it before anything needs its campus."""
        if self.runtime.demo and self.supervisor.can_watch:
            self.runtime.demo_is_watched = True
            self.supervisor.switch(True)

    async def warm_up(self) -> None:
        """Build ahead of the first question. A failure is reported by whatever first needs the part."""
        with suppress(*USER_ERRORS):
            (await self._open()).mcp.connect()

    async def expect_question(self) -> None:
        with suppress(*USER_ERRORS):
            await (await self._open()).warm_up()

    async def send(self, text: str, emit: Emit, context: str = "") -> None:
        """With `context`, which only the model sees, `text` is a question whatever it starts with."""
        await self._relay(lambda each: each.ask(text, context=context) if context else each.send(text), emit)

    async def operate(self, name: str, arguments: dict[str, Any], emit: Emit) -> None:
        await self._relay(lambda conversation: conversation.operate(name, arguments), emit)

    def stop_checks(self) -> None:
        for run in self.checks:
            run.task.cancel()

    async def read(self, name: str, arguments: dict[str, Any], emit: Emit | None = None) -> Report:
        """Run an operation in the background: guarded and audited, but kept from the trace, the chat and the session.

        A failure comes back in the report's `problems`. `emit` is told of the progress.
        """

        def follow(event: Event) -> None:
            self._note(event)
            if emit:
                emit(event)

        try:
            dispatcher = await asyncio.to_thread((await self._open()).sessions.dispatcher, "background")
        except USER_ERRORS as error:
            return Report(problems=[str(error)], status=1)
        from agent.tools.operations import OperationTool

        tool, call_id = OperationTool(OPERATIONS[name], self.runtime), f"read_{uuid4().hex[:8]}"
        return (await dispatcher.invoke(call_id, tool, arguments, follow)).report

    async def resume(self, session_id: str) -> list[StoredMessage]:
        return await (await self._open()).resume(session_id)

    async def stored_calls(self) -> tuple[list[TracedCall], tuple[str, ...]]:
        """The latest calls of the session that is open, and the ids of those that its last answer rests on."""
        from palapa_tui.dashboard.calls.stored_calls import rests_on, stored_calls

        def read(session_id: str) -> tuple[list[TracedCall], tuple[str, ...]]:
            messages, devices = self.runtime.store.messages(session_id, evidence=True), []
            with suppress(*USER_ERRORS):  # the Devices pane tells of a broken inventory
                devices = [device.name for device in self.runtime.inventory]
            calls = stored_calls(messages, KEPT)
            return calls, rests_on(messages, calls, devices)

        return await asyncio.to_thread(read, (await self._open()).sessions.transcript.id)

    async def aclose(self) -> None:
        self.stop_checks()
        self.feed.close()
        await asyncio.to_thread(self.supervisor.close)
        if self.conversation:
            await self.conversation.aclose()

    async def _open(self) -> Conversation:
        async with self._building:
            if self.conversation is None:
                self.conversation = await asyncio.to_thread(self._build)
            if self.network is None:  # tried each time, since the inventory may have been mended
                with suppress(*USER_ERRORS):
                    self.network = await asyncio.to_thread(lambda: self.runtime.network)
            return self.conversation

    def _build(self) -> Conversation:
        from palapa_tui.conversation.conversation import Conversation

        return Conversation(self.runtime, self._approve)

    def _note(self, event: Event) -> None:
        if isinstance(event, ToolProgress):
            for tell in self.state_observers:
                tell(event.device, event.status)
        elif isinstance(event, ToolCall):
            self.feed.poke()

    async def _relay(self, start: Callable[[Conversation], AsyncIterator[Event]], emit: Emit) -> None:
        running: dict[str, tuple[ToolStart, float]] = {}

        def publish(event: Event) -> None:
            self._note(event)
            for observer in (*self.observers, emit):
                observer(event)

        try:
            async with aclosing(start(await self._open())) as events:  # type: ignore[type-var, unused-ignore]
                async for event in events:
                    if isinstance(event, ToolStart):
                        running[event.id] = event, time.monotonic()
                    elif isinstance(event, ToolCall):
                        running.pop(event.id, None)
                    publish(event)
        except USER_ERRORS as error:
            publish(Error(str(error)))
        finally:
            for call, began in running.values():
                took = time.monotonic() - began
                publish(ToolCall(call.id, call.name, call.arguments, took, "cancelled", "", parent=call.parent))
