"""One conversation with a model: its fixed prompt and tools, its history, and what it has cost."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from agent.errors import ContextOverflowError, ModelError, ToolsUnsupportedError
from agent.events import Delta, Emit, Notice, Reasoning
from agent.loop.budget import ContextBudget
from agent.loop.compaction import HARD, SOFT, compact, shrink_results
from agent.loop.dispatch import Dispatcher
from agent.loop.transcript import Transcript
from agent.messages import Message, ToolRequest
from agent.providers import Narrow, Provider, Reply
from agent.settings import ModelSettings
from agent.tools import Tool
from agent.tools.excerpt import MAX_CHARACTERS, MIN_CHARACTERS

_AFTER_COMPACTION = 0.35  # of the history's room: so little that the server's cached prefix then lasts some turns
_FULL = 0.95  # of the context: the rest is the least that a reply needs
_MOST_CALLS = 16
_SMALL = 12e9  # parameters


@dataclass(slots=True)
class Usage:
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    largest_request: int = 0  # in tokens; estimated if the server gives no count

    def add(self, reply: Reply, size: int) -> None:
        self.requests += 1
        self.prompt_tokens += reply.prompt_tokens
        self.completion_tokens += reply.completion_tokens
        self.largest_request = max(self.largest_request, size)


class Recall(Protocol):
    """What memory adds to a message, for the model alone. Both methods block, and often give nothing."""

    @property
    def gave_site_text(self) -> bool: ...

    def for_question(self, question: str, room: int) -> str: ...

    def for_result(self, result: str) -> str: ...


@dataclass(eq=False)
class Session:
    provider: Provider
    settings: ModelSettings
    system_prompt: str
    tools: Sequence[Tool]
    dispatcher: Dispatcher
    transcript: Transcript
    recall: Recall

    def __post_init__(self) -> None:
        self.history: list[Message] = []
        self.usage = Usage()
        self._size: float | None = None
        self._schemas = [tool.schema() for tool in self.tools]
        fixed = len(self.system_prompt) + len(json.dumps(self._schemas))
        self.budget = ContextBudget(self.settings.context_length, fixed)

    async def is_small(self) -> bool:
        """A model of unknown size is taken to be capable."""
        if self.settings.help != "auto":
            return self.settings.help == "guided"
        return (await self._parameters() or _SMALL) < _SMALL

    async def warm_up(self, guided: Sequence[Message]) -> None:
        """`guided` is what a small model's requests start with. A server that tells no size may charge for it."""
        small = await self.is_small()
        if await self._parameters() and (small or not self.history):  # else the server has read more than that
            start, schemas = (guided, ()) if small else ([Message("system", self.system_prompt)], self._schemas)
            narrow = Narrow(1, thinks=not small)
            await self.provider.reply([*start, Message("user", "Hi")], schemas, lambda _: None, narrow)

    async def _parameters(self) -> float | None:
        self._size = self._size or await self.provider.parameters()
        return self._size

    def remember(self, message: Message) -> None:
        self.history.append(message)
        self.transcript.add(message)

    async def ask(self, emit: Emit, closing: str = "") -> Reply:
        """The model's next reply. With `closing`, it gets that instruction and no tools."""
        if self.recall.gave_site_text:
            self.dispatcher.outbound.holds_site_text = True
        await self._fit(emit)
        try:
            reply = await self._request(emit, closing)
        except ToolsUnsupportedError:
            if not self._schemas:
                raise
            self._schemas = []
            emit(
                Notice(
                    f"{self.settings.name} cannot call tools, so it cannot read devices: this is plain chat. "
                    "Slash commands such as /run still work. Choose a model that supports tools."
                )
            )
            reply = await self._request(emit, closing)
        except ContextOverflowError:
            self.budget.length = max(1024, self.budget.tokens(self.history))
            self.forget_thinking()
            if not self.compact(hard=True):
                self.history = shrink_results(self.history, self.budget.room(SOFT))
            reply = await self._request(emit, closing)
        self.usage.add(reply, reply.prompt_tokens or self.budget.tokens(self.history))
        self.budget.calibrate(self.history, reply.prompt_tokens)
        return reply

    async def ask_narrowly(
        self, messages: Sequence[Message], emit: Callable[[Delta | Reasoning], None], narrow: Narrow
    ) -> Reply:
        """With no tools, and without the history."""
        reply = await self.provider.reply(messages, (), emit, narrow)
        self.usage.add(reply, reply.prompt_tokens)
        return reply

    def admit(self, requests: Sequence[ToolRequest]) -> int:
        """How many of one reply's calls the context has room for. Their results share that room."""
        question = next(message for message in reversed(self.history) if message.role == "user")
        room, admitted = self.budget.room(HARD) - question.size, 0
        for request in requests[:_MOST_CALLS]:
            size = len(request.name) + len(request.arguments)
            if admitted and room - size < (admitted + 1) * MIN_CHARACTERS:
                break
            room, admitted = room - size, admitted + 1
        self.dispatcher.result_limit = max(MIN_CHARACTERS, min(MAX_CHARACTERS, room // max(admitted, 2)))
        return admitted

    def compact(self, hard: bool, share: float = _AFTER_COMPACTION) -> bool:
        """Whether anything was shortened. The transcript keeps every message whole."""
        before, self.history = self.history, compact(self.history, round(self.budget.room(1) * share), hard)
        return self.history != before

    def forget_thinking(self) -> None:
        self.history = [replace(message, thinking="") for message in self.history]

    async def _fit(self, emit: Emit) -> None:
        await self.transcript.save(emit)
        if warning := await self.budget.confirm(self.provider):
            emit(Notice(warning))
        if self.budget.share(self.history) > HARD:  # the model can think again, but a lost result stays lost
            self.forget_thinking()
        share = self.budget.share(self.history)
        if share > SOFT and self.compact(hard=share > HARD):
            emit(Notice(f"The conversation filled {share:.0%} of the context, so older messages were shortened."))
        if self.budget.share(self.history) > _FULL:
            self.history = shrink_results(self.history, self.budget.room(HARD))
        if self.budget.share(self.history) > 1:
            # Ollama would drop the start of the prompt, question included, without a word.
            raise ModelError(
                f"This request needs about {self.budget.tokens(self.history):,} tokens, and the model's context is "
                f"{self.budget.length:,}. Ask for less, or raise it on the server and in model.context_length."
            )

    async def _request(self, emit: Emit, closing: str) -> Reply:
        messages = [Message("system", self.system_prompt), *self.history]
        if self.tools and not self._schemas:
            messages[0] = replace(
                messages[0], context="No tools are available. Say so if you are asked about a device."
            )
        if closing:
            messages.append(Message("user", closing))
        return await self.provider.reply(messages, () if closing else self._schemas, emit)
