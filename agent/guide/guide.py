"""One turn of a small model: code chooses and makes the call, and the model chooses only where code cannot."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from agent.events import Delta, Emit, Notice, Output, ToolCall
from agent.guide import speaker
from agent.guide.faults import diagnosed, findings_meant
from agent.guide.look_up import LookUp
from agent.guide.orders import refused
from agent.guide.past import what_happened
from agent.guide.plan import COMMAND, Plan, closer_look, on_topic, plan_for
from agent.guide.tables.topics import TOPICS
from agent.guide.wording import NOT_TOLD, Statement, Wording
from agent.question.question import Question
from agent.tools import Tool
from agent.tools.diagnosis import Diagnose, Diagnosis
from netops.operations import Workspace
from netops.report import Report

Caller = Callable[[Tool, Mapping[str, str]], Awaitable[ToolCall]]
_LONGEST_REWORDED = 170  # characters: a CPU would take longer to copy more than a person takes to read it
_BY_CODE = "That answer is in Palapa's own words, not the model's."


@dataclass(frozen=True)
class Guide:
    question: Question
    workspace: Workspace
    tools: Sequence[Tool]
    ask: speaker.Ask
    own_names: Sequence[str] = ()  # of what the user has added: skills, agents, and tools of MCP servers and plugins
    notes: str = ""

    async def __call__(self, call: Caller, emit: Emit) -> str | None:
        if any(name.casefold() in self.question.text.casefold() for name in self.own_names):
            return None
        plan, say = plan_for(self.question), Wording(self.question)
        if (plan.kind == "unknown" or not plan.sure) and self._is_in_notes:
            return None
        for typed, meant in self.question.corrected.items():
            emit(Notice(say("There is no {typed}, so this is about {meant}.", typed=typed, meant=meant)))
        return await self._follow(plan if plan.sure else await self._as_the_model_sees_it(plan), call, emit)

    @property
    def _is_in_notes(self) -> bool:
        """What no device tells, the user may have written down."""
        terms = self.question.terms
        foreign = (term.word for term in terms if not term.concepts or term.concepts & {"unknowable", "off-network"})
        return any(re.search(rf"(?i)\b{re.escape(word)}", self.notes) for word in foreign if len(word) > 2)

    async def _follow(self, plan: Plan, call: Caller, emit: Emit) -> str | None:
        question, say, tools = plan.question, Wording(plan.question), {tool.name: tool for tool in self.tools}
        needed = {"look-up": "show", "fault": "check", "command": "run_command"}.get(plan.kind)
        if plan.kind == "other" or (needed and needed not in tools):
            return None
        match plan.kind:
            case "look-up":
                tool = LookUp(plan, self.workspace, list(tools))
                ended = await call(tool, tool.arguments)
                read = tool.statement or Statement(_failure(ended, say))
                if read.unread and not (plan.by_model or question.is_request or plan.topic == "history"):
                    kind = await speaker.choose_kind(self.ask, question)  # it may not be a question at all
                    if kind in ("complaint", "order"):
                        return await self._follow(Plan("change" if kind == "order" else "fault", question), call, emit)
                return await self._tell(replace(read, unread=_worth_a_warning(read.unread, plan)), question, emit)
            case "fault":
                return _by_code(await self._diagnose(plan, call), emit)
            case "command" if command := COMMAND.fullmatch(question.text):
                ended = await call(tools["run_command"], {"devices": question.selector, "command": command[1]})
                emit(Output(ended.report))
                return ended.report.summary or say("The output is above.")
            case "general":
                return await speaker.chat(self.ask, question, emit)
            case "change":
                return _by_code(refused(question, self.workspace.inventory), emit)
            case "secret":
                return _by_code(
                    say("I cannot tell you that: Palapa masks passwords and keys, and never shows them."), emit
                )
            case "what-if":
                text = say("I could not find out: Palapa reads how things are, and does not try failures out.")
                return _by_code(text, emit)
            case "no-such-device":
                return _by_code(" ".join(_lacking(name, alike, say) for name, alike in question.unknown.items()), emit)
        return _by_code(say(NOT_TOLD), emit)

    async def _diagnose(self, plan: Plan, call: Caller) -> str:
        ended = await call(Diagnose(self.workspace, lambda: plan.question), {})
        if not isinstance(diagnosis := ended.report, Diagnosis):
            return _failure(ended, Wording(plan.question))
        told = diagnosed(diagnosis, plan.checks)
        if findings_meant(diagnosis, plan.checks) or not (closer := closer_look(diagnosis.question)):
            return told
        tool = LookUp(closer, self.workspace, [each.name for each in self.tools])
        ended = await call(tool, tool.arguments)
        return f"{told}\n{ended.report.summary}" if ended.report.rows or ended.report.problems else told

    async def _as_the_model_sees_it(self, plan: Plan) -> Plan:
        question = plan.question
        chosen = await speaker.choose_topic(self.ask, question, self.own_names)
        if chosen in TOPICS:
            return replace(on_topic(question, TOPICS[chosen]), by_model=True)
        if chosen == "history":
            return Plan("look-up", question, chosen, partial(what_happened, None), by_model=True)
        if (
            chosen in ("non-network", "other")
            and question.has_subject
            and not (question.is_request or "?" in question.text)
        ):
            return Plan("fault", question)  # nobody tells of a place for no reason
        if chosen == "non-network" or (chosen == "general" and question.has_subject):  # theory is not of this network
            return Plan("unknown", question)
        return Plan(chosen or "other", question)  # type: ignore[arg-type]

    async def _tell(self, told: Statement, question: Question, emit: Emit) -> str:
        say = Wording(question)
        short = told.keys and len(told.text) <= _LONGEST_REWORDED and not told.unread
        if short and (said := await speaker.reworded(self.ask, question, told)):
            emit(Delta(answer := f"{said} {told.remarks}".strip()))
            return answer
        if told.unread:
            caution = say(
                "This may not be what you asked: I did not understand {words}.",
                words=", ".join(f'"{each}"' for each in told.unread[:5]),
            )
            told = replace(told, remarks=f"{told.remarks} {caution}".strip())
        return _by_code(f"{told.text}\n{told.remarks}".strip(), emit)


def _worth_a_warning(unread: Sequence[str], plan: Plan) -> list[str]:
    """Any word of the clause that asks may change its meaning. Those of a story beside it do not."""
    clauses = [replace(plan.question, text="", terms=terms) for terms in plan.question.clauses]
    told = [clause for clause in clauses if not clause.is_request]
    story = told if len(told) < len(clauses) or plan.topic == "history" else []
    return [word for word in unread if not any(word in clause.unread_words for clause in story)]


def _by_code(text: str, emit: Emit) -> str:
    emit(Output(Report(summary=text)))
    emit(Notice(_BY_CODE))
    return text


def _failure(call: ToolCall, say: Wording) -> str:
    return say("I could not find out: {reason}", reason=" ".join(call.report.problems))


def _lacking(name: str, alike: Sequence[str], say: Wording) -> str:
    if not alike:  # a maker
        return say("There is no {name} device in the inventory.", name=name.title())
    template = "I could not find out: there is no {name} in the inventory. Did you mean {names}?"
    return say(template, name=name, names=say.some(alike))
