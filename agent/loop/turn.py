"""One turn: the model replies and calls tools until it has an answer."""

import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Protocol

from agent.errors import ModelError
from agent.events import Delta, Emit, Event, Notice, ToolCall
from agent.loop.gate import READ_FIRST, Gate
from agent.loop.prompt import NOT_EMPTY, SUM_UP
from agent.loop.session import Session
from agent.loop.transcript import INTERRUPTED
from agent.messages import Message, ToolRequest, json_object, new_call_id
from agent.providers import Reply
from agent.tools import Tool
from netops.masking import mask

_REPEATS = 2  # the same call may be made twice, as when counters are compared
_RECALLED_SHARE = 0.1  # of the room for history
_CANCELLED = "Cancelled by the user."


class Guide(Protocol):
    """Takes a small model through a turn: code makes the calls, and the model one narrow decision at a time."""

    async def __call__(self, call: Callable[[Tool, Mapping[str, str]], Awaitable[ToolCall]], emit: Emit) -> str | None:
        """The answer, which it has given. None leaves the turn to the model and all its tools."""


async def run_turn(
    session: Session, question: str, emit: Emit, context: str = "", guide: Guide | None = None, gate: Gate | None = None
) -> int:
    """Answer `question`, and return the exit status. However it ends, the history stays one that a server accepts."""
    return await _Turn(session, emit, gate).run(question, context, guide)


class _Turn:
    def __init__(self, session: Session, emit: Emit, gate: Gate | None) -> None:
        self._session = session
        self._gate = gate
        self._sent_back = False
        self._emit = emit
        self._streamed: list[str] = []  # what has been shown of the reply under way
        self._made: Counter[str] = Counter()
        self._calls: list[ToolCall] = []

    async def run(self, question: str, context: str, guide: Guide | None) -> int:
        now = f"(Now: {datetime.now().astimezone():%a %Y-%m-%d %H:%M %Z})"
        question, room = mask(None, question), round(self._session.budget.room(1) * _RECALLED_SHARE)
        recalled = await asyncio.to_thread(self._session.recall.for_question, question, room)
        self._session.remember(Message("user", question, context=f"{context}\n{now}".strip(), lead=recalled))
        try:
            if guide and (answer := await guide(self._call_for_guide, self._relay)) is not None:
                self._session.remember(Message("assistant", answer if self._release() else self._withhold()))
            else:
                await self._converse()
        except BaseException:
            self._release()
            self._session.remember(Message("assistant", f"{''.join(self._streamed)}\n{INTERRUPTED}".strip()))
            raise
        finally:
            self._session.forget_thinking()  # templates leave out that of earlier turns
            await self._session.transcript.save(self._emit)
        # A malformed call that the model went on to correct is no failure of the turn.
        failed = any(call.state in ("failed", "denied") for call in self._calls)
        return int(failed or (bool(self._calls) and all(call.state == "invalid" for call in self._calls)))

    async def _converse(self) -> None:
        limit = self._session.settings.max_iterations
        stop = f"Reached the limit of {limit} steps (model.max_iterations)"
        for _ in range(limit):
            reply = await self._ask()
            if not (reply.content or reply.tool_calls or reply.cut_off):  # as when a server drops a misspelt call
                self._add_context(NOT_EMPTY)
                reply = await self._ask()
            if not reply.tool_calls:
                return self._conclude(reply)
            requests = reply.tool_calls[: self._session.admit(reply.tool_calls)]
            self._session.remember(Message("assistant", reply.content, requests, thinking=reply.thinking))
            progressed = await self._call_tools(requests, self._session.tools)
            await self._recall_for(len(requests))
            if len(requests) < len(reply.tool_calls):
                self._tell_of_unrun(len(reply.tool_calls), len(requests))
            if not progressed:
                stop = "The model keeps repeating the same call"
                break
        self._emit(Notice(f"{stop}, so the model now sums up what it has."))
        return self._conclude(await self._ask(SUM_UP))

    async def _ask(self, closing: str = "") -> Reply:
        """A claim that rests on no reading goes back once. Before a call, it is only left out."""
        reply = await self._session.ask(self._relay, closing)
        stands = self._release()
        self._streamed.clear()
        if stands or reply.tool_calls:
            return reply if stands else replace(reply, content="")
        if self._sent_back or closing:
            return replace(reply, content=self._withhold())
        self._sent_back = True
        self._add_context(READ_FIRST)
        return await self._ask()

    def _relay(self, event: Event) -> None:
        if isinstance(event, Delta):
            self._show(self._gate.admit(event.content) if self._gate else event.content)
        else:
            self._emit(event)

    def _show(self, text: str) -> None:
        if text:
            self._streamed.append(text)
            self._emit(Delta(text))

    def _release(self) -> bool:
        """Show what was kept back of a reply. False if it is a claim that rests on no reading."""
        rest = self._gate.close() if self._gate else ""
        if rest is None and self._streamed:
            self._show("...\n\n")
        self._show(rest or "")
        return rest is not None

    def _withhold(self) -> str:
        text = self._gate.withheld if self._gate else ""
        self._emit(Delta(text))
        return text

    async def _call_for_guide(self, tool: Tool, arguments: Mapping[str, str]) -> ToolCall:
        request = ToolRequest(new_call_id(), tool.name, json.dumps(arguments))
        self._session.remember(Message("assistant", "", (request,)))
        await self._call_tools([request], [tool])
        return self._calls[-1]

    def _tell_of_unrun(self, made: int, run: int) -> None:
        self._emit(Notice(f"The model made {made} calls at once; only {run} were run."))
        told = f"(Only the first {run} of your {made} calls were run. Make the others now, or say that they were not.)"
        self._add_context(told)

    async def _recall_for(self, results: int) -> None:
        text = "\n".join(message.content for message in self._session.history[-results:])
        self._add_context(await asyncio.to_thread(self._session.recall.for_result, text))

    def _add_context(self, text: str) -> None:
        last = self._session.history[-1]
        self._session.history[-1] = replace(last, context=f"{last.context}\n{text}".strip())

    def _conclude(self, reply: Reply) -> None:
        if not reply.content:
            if reply.tool_calls:
                raise ModelError("The model went on calling tools and gave no answer. Ask a narrower question.")
            cause = "ran out of room before it answered" if reply.cut_off else "gave an empty answer"
            raise ModelError(
                f"The model {cause}. Ask again; if it thinks at length, set model.reasoning_effort to none."
            )
        self._session.remember(Message("assistant", reply.content))
        if self._calls and not any(call.report.summary or call.report.sections for call in self._calls):
            # This is when a small model is most apt to make values up.
            self._emit(Notice("None of this turn's calls returned anything, so the answer rests on no new reading."))
        if reply.cut_off:
            self._emit(Notice("The answer was cut off at the server's length limit."))

    async def _call_tools(self, requests: Sequence[ToolRequest], tools: Sequence[Tool]) -> bool:
        """Give every request a result, even when cancelled. False if the model has nothing new to ask."""
        objections = {request.id: self._objection(request) for request in requests}
        unanswered = dict.fromkeys(objections)

        async def answer(request: ToolRequest) -> None:
            call = await self._session.dispatcher.answer(request, tools, self._emit, objections[request.id])
            self._calls.append(call)
            del unanswered[request.id]
            self._session.remember(Message("tool", call.result, tool_call_id=request.id))
            await self._session.transcript.save(self._emit)

        first = len(self._session.history)
        try:
            await self._session.transcript.save(self._emit)
            async with asyncio.TaskGroup() as group:
                for request in requests:
                    group.create_task(answer(request))
        finally:
            for call_id in unanswered:
                self._session.remember(Message("tool", _CANCELLED, tool_call_id=call_id))
            # Chat templates drop the ids, so a model pairs results with calls by their order.
            results = {message.tool_call_id: message for message in self._session.history[first:]}
            self._session.history[first:] = [results[request.id] for request in requests]
        return not all(objections.values())

    def _objection(self, request: ToolRequest) -> str:
        key = json.dumps([request.name, json_object(request.arguments) or request.arguments], sort_keys=True)
        self._made[key] += 1
        return "You already made this exact call. Use its result." if self._made[key] > _REPEATS else ""
