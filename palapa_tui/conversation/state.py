"""What a conversation holds from its start to its end, which slash commands read and change."""

import asyncio
from collections import deque
from typing import TYPE_CHECKING

from agent.events import Event
from agent.grounding.ledger import Ledger
from agent.loop.budget import ContextBudget
from agent.loop.session import Session
from agent.loop.transcript import history_of
from agent.mcp.servers import McpServers
from agent.messages import Message
from agent.safety.approval import Approver
from palapa_tui.conversation.sessions import Sessions
from palapa_tui.conversation.toolbox import Toolbox
from palapa_tui.runtime import Runtime

if TYPE_CHECKING:
    from memory.db.models import StoredMessage

_FAILURES_KEPT = 500


class ConversationState:
    """Nothing here blocks the event loop.

    `source` names the front end in the store and the audit record. MCP servers that are passed in stay the caller's
    to close.
    """

    _toolbox: Toolbox | None
    _resumed: list[Message]

    def __init__(
        self, runtime: Runtime, approve: Approver, source: str = "dashboard", mcp: McpServers | None = None
    ) -> None:
        self.runtime = runtime
        self.quit_requested = False
        self.verbose = False
        self.mcp = mcp or runtime.mcp_servers()
        self._owns_mcp = mcp is None
        self._approve = approve
        self._source = source
        self._opening = asyncio.Lock()
        self._held: list[Event] = []  # told while nobody had asked anything
        self._begin()

    @property
    def loaded_skills(self) -> set[str]:
        return self.sessions.recall.loaded_skills

    @property
    def context_used(self) -> float:
        if self.session:
            return self.session.budget.share(self.session.history)
        return ContextBudget(self.runtime.config.model.context_length, 0).share(self._resumed)

    async def toolbox(self) -> Toolbox:
        """Built once, since the tools are part of the prompt. It waits for the MCP servers."""
        if self._toolbox is None:
            self._toolbox = await asyncio.to_thread(Toolbox, self.runtime, await self.mcp.tools(), self.sessions)
        return self._toolbox

    async def clear(self) -> None:
        await self._end()
        self._begin()

    async def resume(self, session_id: str) -> "list[StoredMessage]":
        """Go on with a stored session, named by the start of its id or as `last`, and return its messages."""
        found = await asyncio.to_thread(lambda: self.runtime.archive.find(session_id))
        await self.clear()
        stored = await asyncio.to_thread(lambda: self.runtime.store.messages(found.id))
        self.sessions.transcript.id, self.sessions.recall.recalls_sessions = found.id, False
        self._resumed = history_of(stored)
        self.sessions.outbound.holds_site_text = True
        await asyncio.to_thread(self._ledger.resume, self._resumed)
        return stored

    async def aclose(self) -> None:
        await self._end()
        if self._owns_mcp:
            await self.mcp.aclose()

    def _begin(self) -> None:
        self.sessions = Sessions(self.runtime, self._approve, self._source)
        self.session: Session | None = None
        self.calls = 0
        self.failures: deque[dict[str, str]] = deque(maxlen=_FAILURES_KEPT)
        self._toolbox = None
        self._ledger = Ledger()
        self._resumed = []

    async def _end(self) -> None:
        await self.sessions.transcript.save(lambda notice: None)  # whatever kept it from being saved has been told
        if self.session or self.calls:
            failures = [each["what"] for each in self.failures if each["where"] != "turn"]
            await asyncio.shield(asyncio.to_thread(self.sessions.file_away, failures))
        if self._toolbox:
            await self._toolbox.aclose()
        if self.session:
            await self.session.provider.aclose()
