"""Slash commands about the conversation itself. They are never tools."""

import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from agent.loop.budget import ContextBudget
from netops.errors import InputError
from netops.operations import OPERATIONS
from netops.report import Report, Section
from palapa_tui.conversation.state import ConversationState

_Handler = Callable[[ConversationState, str], Awaitable[Report]]
_AUDIT_SHOWN = 50
_LISTED = 20


@dataclass(frozen=True, slots=True)
class Command:
    summary: str
    run: _Handler


COMMANDS: dict[str, Command] = {}


def _command(summary: str) -> Callable[[_Handler], _Handler]:
    def register(run: _Handler) -> _Handler:
        COMMANDS[run.__name__.removeprefix("_")] = Command(summary, run)
        return run

    return register


@_command("Show the session, the model, tokens and calls.")
async def _status(conversation: ConversationState, argument: str) -> Report:
    session = conversation.session
    chosen = conversation.runtime.config.model
    model = session.settings if session and not chosen.name else chosen
    facts = {
        "session": conversation.sessions.transcript.id,
        "model": f"{model.name or 'none chosen'} at {model.shown_url}",
        "tokens": f"{session.usage.prompt_tokens:,} in, {session.usage.completion_tokens:,} out" if session else "0",
        "context": f"{conversation.context_used:.0%} used",
        "tool calls": conversation.calls,
    }
    return Report.of_rows([{"item": item, "value": value} for item, value in facts.items()])


@_command("List the server's models, or switch to one until exit: /model NAME.")
async def _model(conversation: ConversationState, name: str) -> Report:
    from agent.providers.servers import check_model, list_models, spellings

    runtime = conversation.runtime
    current = runtime.config.model
    if not name:
        models = await list_models(current)
        names = spellings(current.name or (conversation.session.settings.name if conversation.session else None))
        return Report.of_rows([{"model": m.name, "tools": m.tools, "in_use": m.name in names} for m in models])
    await check_model(current.overridden_by(name))
    runtime.config = runtime.config.model_copy(update={"model": current.overridden_by(name)})
    return Report(summary=f"Using {name} until exit.")


@_command("List the model's tools, and why any is unavailable.")
async def _tools(conversation: ConversationState, argument: str) -> Report:
    toolbox = await conversation.toolbox()
    states = dict.fromkeys((tool.name for tool in toolbox.tools), "only for a delegated agent")
    states |= {tool.name: "on" for tool in conversation.sessions.main_tools(toolbox.tools)}
    missing = toolbox.unavailable | {f"mcp_{name}": failure for name, failure in conversation.mcp.failures.items()}
    pairs = [*states.items(), *((name, f"unavailable: {reason}") for name, reason in missing.items())]
    return Report.of_rows([{"tool": name, "state": state} for name, state in pairs])


@_command("List the skills, and which of them the model has been given.")
async def _skills(conversation: ConversationState, argument: str) -> Report:
    skills, problems = await asyncio.to_thread(lambda: conversation.runtime.skills.load())
    recall = conversation.sessions.recall
    given = dict.fromkeys(recall.listed_skills, "listed") | dict.fromkeys(recall.loaded_skills, "loaded")
    rows = [{"skill": each.name, "given": given.get(each.name, ""), "description": each.description} for each in skills]
    advice = "" if rows else ". `palapa skills install-defaults` adds the starter skills."
    return Report.of_rows(rows, "\n".join([f"{len(rows)} skills{advice}", *problems]))


@_command("Show the notes, skills, lessons and past sessions that the model has now.")
async def _memory(conversation: ConversationState, argument: str) -> Report:
    recall = conversation.sessions.recall
    notes, sizes = await asyncio.to_thread(lambda: (recall.notes, conversation.runtime.notes.sizes()))
    sections = [Section("Notes", sizes), Section("In the prompt since this session began", text=notes or "(no notes)")]
    return Report(sections=[*sections, *([Section("Recalled", recall.rows())] if recall.rows() else [])], rows=sizes)


@_command("Keep a one-line rule, to be recalled when it is relevant: /learn TEXT.")
async def _learn(conversation: ConversationState, text: str) -> Report:
    if not text:
        raise InputError("Give the rule, as in `/learn ether5 on core-2 flaps by design`.")
    lesson = await asyncio.to_thread(lambda: conversation.runtime.lessons.add(text))
    return Report(summary=f"Lesson {lesson.id} is kept: {lesson.text}")


@_command("List the latest sessions, or search them: /sessions TEXT.")
async def _sessions(conversation: ConversationState, text: str) -> Report:
    archive = await asyncio.to_thread(lambda: conversation.runtime.archive)
    found = await asyncio.to_thread(lambda: archive.search(text, _LISTED) if text else archive.latest(_LISTED))
    rows = [
        {"id": each.id, "started": f"{each.started_at.astimezone():%Y-%m-%d %H:%M}", "about": each.match or each.title}
        for each in found
    ]
    return Report.of_rows(rows, "/resume ID goes on with one." if rows else "No session was found.")


@_command("Go on with a stored session: /resume ID, or /resume last.")
async def _resume(conversation: ConversationState, session_id: str) -> Report:
    if not session_id:
        raise InputError("Give a session's id, or `last`. /sessions lists them.")
    messages = await conversation.resume(session_id)
    return Report(summary=f"Session {conversation.sessions.transcript.id} goes on, after {len(messages)} messages.")


@_command("Show what fills the model's context.")
async def _context(conversation: ConversationState, argument: str) -> Report:
    session, available = conversation.session, (await conversation.toolbox()).tools
    prompt = session.system_prompt if session else conversation.sessions.prompt(available)
    schemas = [tool.schema() for tool in conversation.sessions.main_tools(available)]
    sizes = Counter({"system prompt": len(prompt), "tools": len(json.dumps(schemas))})
    budget = (
        session.budget if session else ContextBudget(conversation.runtime.config.model.context_length, sizes.total())
    )
    history = session.history if session else []
    for message in history:
        sizes[f"{message.role} messages"] += message.size
    summary = f"About {budget.tokens(history):,} of {budget.length:,} tokens ({budget.share(history):.0%})."
    return Report.of_rows([{"part": part, "characters": size} for part, size in sizes.items()], summary)


@_command("Shorten the conversation for the model now. The stored copy stays whole.")
async def _compact(conversation: ConversationState, argument: str) -> Report:
    before = conversation.context_used
    if not (conversation.session and conversation.session.compact(hard=True, share=0)):
        return Report(summary="There is nothing to shorten.")
    return Report(summary=f"The context was {before:.0%} full, and is now {conversation.context_used:.0%}.")


@_command("Store this conversation and start afresh.")
async def _clear(conversation: ConversationState, argument: str) -> Report:
    await conversation.clear()
    return Report(summary="A new conversation has begun.")


@_command("Show calls in the chat raw, or in brief.")
async def _verbose(conversation: ConversationState, argument: str) -> Report:
    conversation.verbose = _switch(argument) if argument else not conversation.verbose
    return Report(summary=f"Calls are shown {'raw' if conversation.verbose else 'in brief'}.")


@_command("Show the audit record, or switch it until exit: /audit on|off.")
async def _audit(conversation: ConversationState, argument: str) -> Report:
    audit = await asyncio.to_thread(lambda: conversation.runtime.audit)
    if argument:
        await asyncio.to_thread(audit.switch, _switch(argument))
    rows = [] if argument else await asyncio.to_thread(audit.latest, _AUDIT_SHOWN)
    return Report.of_rows(rows[::-1], f"The audit record is {'on' if audit.enabled else 'off'}.")


@_command("Show this session's failures.")
async def _errors(conversation: ConversationState, argument: str) -> Report:
    return Report.of_rows([*conversation.failures][::-1], "" if conversation.failures else "Nothing has failed.")


@_command("Build the inventory from one device: /discover SEED --within NETWORKS.")
async def _discover(conversation: ConversationState, argument: str) -> Report:
    raise InputError("Each wave must be confirmed, so run `palapa discover`, or type /discover in the dashboard.")


@_command("List the commands.")
async def _help(conversation: ConversationState, argument: str) -> Report:
    lines = [f"/{name:<9} {each.summary}" for name, each in (OPERATIONS | COMMANDS).items()]
    return Report.of_text("\n".join([*lines, "/SKILL     Follow a skill, as in /SKILL on core-1. /skills lists them."]))


@_command("Leave Palapa.")
async def _quit(conversation: ConversationState, argument: str) -> Report:
    conversation.quit_requested = True
    return Report()


def _switch(argument: str) -> bool:
    if argument.lower() not in ("on", "off"):
        raise InputError(f"Give on or off, not {argument!r}.")
    return argument.lower() == "on"
