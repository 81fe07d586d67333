"""What the front ends talk to: questions go to the model, slash commands to code."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from agent.errors import ModelError
from agent.events import Emit, Error, Event, Evidence, Notice, Output, ToolCall
from agent.grounding.mentions import DeviceNames
from agent.guide.guide import Guide
from agent.guide.speaker import PREFIX
from agent.loop.claims import Claims
from agent.loop.gate import Gate
from agent.loop.session import Session
from agent.loop.stream import stream_events
from agent.loop.turn import run_turn
from agent.messages import Message, new_call_id
from agent.question.names import Names
from agent.tools.excerpt import excerpt
from agent.tools.operations import OperationTool
from netops.errors import InputError, NetopsError
from netops.masking import mask
from netops.operations import OPERATIONS, Operation
from palapa_tui.conversation import slash
from palapa_tui.conversation.commands import COMMANDS
from palapa_tui.conversation.sessions import named_model
from palapa_tui.conversation.state import ConversationState
from palapa_tui.runtime import exit_status, explained

if TYPE_CHECKING:
    from memory.skill_format.skill import Skill

# Limit: Question or slash command (characters). A question must also fit the model's context.
MAX_INPUT_CHARACTERS = 200_000

Events = AsyncGenerator[Event, None]


class Conversation(ConversationState):
    """Each way to ask gives a stream of events."""

    @property
    def commands(self) -> dict[str, str]:
        """What may follow a slash, skills included, and what each does."""
        own = {name: each.summary for name, each in (OPERATIONS | COMMANDS).items()}
        skills = (each for each in self.runtime.skills.load()[0] if each.name not in own and not each.delegation_only)
        return own | {skill.name: skill.description for skill in skills}

    def send(self, text: str) -> Events:
        """A question, or a slash command."""
        return self._stream(lambda emit: self._answer(_checked(text), emit), slash.operation_in(text))

    def ask(self, question: str, earlier: Sequence[Message] = (), context: str = "", instruction: str = "") -> Events:
        """A question, whatever it starts with. `earlier` are messages that a client has kept itself.

        `context` and `instruction` go with the question. Only the first may hold text from a device or a file.
        """
        if context or any(message.role != "user" for message in earlier):
            self.sessions.outbound.holds_site_text = True
        told = "\n".join(filter(None, (context, instruction)))
        return self._stream(lambda emit: self._turn(_checked(question), emit, earlier, told), None)

    def operate(self, name: str, arguments: Mapping[str, Any]) -> Events:
        """An operation, with no model. It may run beside a turn."""
        return self._stream(lambda emit: self._operate(OPERATIONS[name], arguments, emit), OPERATIONS[name])

    def _stream(self, work: Callable[[Emit], Awaitable[int]], operation: Operation | None) -> Events:
        async def run(emit: Emit) -> int:
            def noted(event: Event) -> None:
                self._note(event)
                emit(event)

            try:
                return await work(noted)
            except Exception as error:  # every front end counts on the stream ending with Done
                noted(Error(explained(error)))
                return exit_status(error, operation)

        return stream_events(run)

    def _note(self, event: Event) -> None:
        now = time.strftime("%H:%M:%S")
        if isinstance(event, ToolCall):
            self.calls += 1
            self.sessions.transcript.note_call(event)
            self.failures += ({"time": now, "where": event.name, "what": each} for each in event.report.problems)
        elif isinstance(event, Error):
            self.failures.append({"time": now, "where": "turn", "what": event.message})

    async def _answer(self, text: str, emit: Emit) -> int:
        name, rest = slash.parts(text)
        if name is None:
            return await self._turn(text, emit)
        if name in OPERATIONS:
            return await self._operate(OPERATIONS[name], slash.parse_arguments(OPERATIONS[name], rest), emit)
        if name not in COMMANDS:
            skill = await asyncio.to_thread(self._skill, name)
            await self._current_session(emit)  # or, with no model, the steps would go with a later question
            self.sessions.recall.choose(skill)
            return await self._turn(f"Use the skill {skill.name}. {rest.strip()}".strip(), emit)
        emit(Output(await COMMANDS[name].run(self, rest.strip())))
        return 0

    def _skill(self, name: str) -> "Skill":
        skill = next((each for each in self.runtime.skills.load()[0] if each.name.lower() == name), None)
        if skill is None:
            hint = "".join(f" Did you mean /{near}?" for near in get_close_matches(name, self.commands, n=1))
            raise InputError(
                f"There is no command /{name}.{hint} /help lists them; a device command goes after /run DEVICES."
            )
        if skill.delegation_only:
            raise InputError(f"The skill {name} is only for a delegated agent (metadata.palapa.delegation_only).")
        return skill

    async def _turn(self, question: str, emit: Emit, earlier: Sequence[Message] = (), context: str = "") -> int:
        session = await self._current_session(emit)
        while self._held:
            emit(self._held.pop(0))
        texts = [context, *(message.content for message in earlier)]
        if any(texts):
            context, *contents = await asyncio.to_thread(lambda: [mask(None, text) for text in texts])
            for message, content in zip(earlier, contents, strict=True):
                session.remember(replace(message, content=content))
        asked = [message.content for message in earlier if message.role == "user"]
        await asyncio.to_thread(self.sessions.outbound.note_question, "\n".join([*asked, question]))
        guide, known = await self._prepare(session, question, guided=not context)
        inventory = self.runtime.inventory
        # A screen that sends a device's rows along has done the reading.
        shown_rows = await asyncio.to_thread(DeviceNames(device.name for device in inventory).known, context)
        context = f"{context}\n{known}".strip()
        await asyncio.to_thread(self._ledger.begin, "\n".join([question, context, *asked]))
        claims = Claims(self.sessions.question, await asyncio.to_thread(Names, inventory))

        def told() -> str:
            recalled = (row["text"] for row in self.sessions.recall.rows() if not row["kind"].startswith("skill"))
            return "\n".join([self.sessions.recall.notes, *recalled, context, *(each.content for each in earlier)])

        gate = None if shown_rows else Gate(claims, self._ledger, told)

        def watch(event: Event) -> None:
            self._ledger.observe(event)
            emit(event)

        try:
            with self.runtime.pending.answering(self.sessions.transcript.id):
                status = await run_turn(session, question, watch, context, guide, gate)
        except ModelError:
            await self._weigh(claims, emit)
            raise
        await self._weigh(claims, emit)
        return status

    async def _prepare(self, session: Session, text: str, guided: bool) -> tuple[Guide | None, str]:
        """The guide that a small model needs, and what is known of the question's subjects."""
        if not any(tool.group == "network" for tool in session.tools):
            return None, ""
        small, sessions = await session.is_small(), self.sessions
        question, known = await asyncio.to_thread(sessions.hear, mask(None, text), session.history)
        if self.runtime.demo and (question.when or question.has("past", "event", "change", "when")):
            await asyncio.to_thread(self.runtime.give_demo_a_past)
        if not (small and guided) or sessions.recall.has_chosen:
            return None, known
        own_names = await asyncio.to_thread(sessions.own_names, session.tools)
        return Guide(
            question, self.runtime, session.tools, session.ask_narrowly, own_names, sessions.recall.notes
        ), known

    async def warm_up(self) -> None:
        """Have the server read the prompt's fixed part, so that it is done when the question comes."""
        with suppress(ModelError, NetopsError):
            if self.runtime.config.model.name:
                session = await self._current_session(self._held.append)
                await session.warm_up(PREFIX)

    async def _weigh(self, claims: Claims, emit: Emit) -> None:
        ledger, devices = self._ledger, list(self.runtime.inventory)
        factual = await asyncio.to_thread(claims.factual, ledger.written, bool(ledger.readings or ledger.asides))
        evidence = await asyncio.to_thread(
            ledger.weigh, ledger.written, [each.name for each in devices], factual, devices
        )
        if evidence != Evidence():
            emit(evidence)
        if evidence.message:
            data = {"unverified": [mask(None, value) for value in evidence.unverified]}
            self.sessions.transcript.note("notice", mask(None, evidence.message), data)
            await self.sessions.transcript.save(emit)

    async def _operate(self, operation: Operation, arguments: Mapping[str, Any], emit: Emit) -> int:
        dispatcher, transcript = await asyncio.to_thread(self.sessions.dispatcher), self.sessions.transcript
        call = await dispatcher.invoke(new_call_id(), OperationTool(operation, self.runtime), arguments, emit)
        emit(Output(call.report))
        self._ledger.keep(call)
        transcript.note("command", f"/{operation.name} {call.arguments}")
        transcript.note(
            "output", await asyncio.to_thread(excerpt, call.report, with_advice=False), tool_call_id=call.id
        )
        await transcript.save(emit)
        return operation.status_of(call.report)

    async def _current_session(self, emit: Emit) -> Session:
        """The session, reopened with its history if another model has been chosen since."""
        async with self._opening:
            return await self._open_session(emit)

    async def _open_session(self, emit: Emit) -> Session:
        earlier, chosen = self.session, self.runtime.config.model
        if earlier and earlier.settings == chosen.overridden_by(chosen.name or earlier.settings.name):
            return earlier
        settings, toolbox = await named_model(chosen, emit), await self.toolbox()
        self.session = await asyncio.to_thread(self.sessions.open_main, settings, toolbox.tools)
        if earlier:
            self.session.history, self.session.usage = earlier.history, earlier.usage
            await earlier.provider.aclose()
        else:
            self.session.history = self._resumed
            for problem in await asyncio.to_thread(self.sessions.recall.problems):
                emit(Notice(problem))
            for name, failure in self.mcp.failures.items():
                emit(Notice(f"The MCP server {name} is left out: {failure}."))
        return self.session


def _checked(text: str) -> str:
    if len(text) > MAX_INPUT_CHARACTERS:
        raise InputError(f"That is {len(text):,} characters; the limit is {MAX_INPUT_CHARACTERS:,}.")
    if not text.strip():
        raise InputError("There is nothing to answer. Give a question, or a command such as /help.")
    return text.strip().encode(errors="replace").decode()  # a terminal in another encoding sends stray bytes
