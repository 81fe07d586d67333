"""Opening sessions, the main agent's and those of its children, and filing them away."""

from collections.abc import Sequence
from contextlib import suppress

from agent.errors import ModelError
from agent.events import Emit, Notice
from agent.learning.skill_tools import LoadSkill
from agent.loop.delegation import MAX_CHILD_ITERATIONS, with_delegation
from agent.loop.dispatch import Dispatcher
from agent.loop.prompt import child_prompt, system_prompt
from agent.loop.session import Session
from agent.loop.transcript import Transcript
from agent.messages import Message
from agent.question.follow_ups import in_conversation
from agent.question.known import named, stored
from agent.question.names import Names
from agent.question.question import Question
from agent.safety.approval import Approver
from agent.safety.outbound import Outbound
from agent.safety.permissions import Permissions
from agent.settings import ModelSettings
from agent.tools import Tool
from agent.tools.results import ReadResult, Results
from netops.errors import StoreError
from palapa_tui.conversation.recall import Recall
from palapa_tui.runtime import Runtime


class Sessions:
    """What one conversation's agents share. The methods block while they load the database and the model's SDK."""

    def __init__(self, runtime: Runtime, approve: Approver, source: str) -> None:
        self.transcript = Transcript(lambda: runtime.store, source)
        self.recall = Recall(runtime, lambda: self.transcript.id)
        self.model = runtime.config.model
        self.question = Question("")  # that of the turn
        self._runtime = runtime
        self._source = source
        self._results = Results()
        tools = runtime.config.tools
        self.outbound = Outbound(tools.allowed_hosts, lambda: runtime.inventory)
        self._permissions = Permissions(approve, tools.bash.confirmation_timeout_seconds, self.outbound)

    def dispatcher(self, agent: str = "", child: Transcript | None = None) -> Dispatcher:
        caller = f"{self._source}/{agent}" if agent else self._source
        return Dispatcher(
            self._permissions, self._runtime.audit, self._results, caller, lambda: (child or self.transcript).id
        )

    def main_tools(self, available: Sequence[Tool]) -> list[Tool]:
        config = self._runtime.config
        return self._with_reader(with_delegation(available, config.delegation, self._open_child))

    def prompt(self, tools: Sequence[Tool]) -> str:
        devices = list(self._runtime.inventory) if any(tool.group == "network" for tool in tools) else None
        return system_prompt(devices, self.recall.notes, can_check=any(tool.name == "check" for tool in tools))

    def open_main(self, settings: ModelSettings, available: Sequence[Tool]) -> Session:
        with self._runtime.database.writing():  # a model does not start where nothing that it does can be recorded
            pass
        self.model, self.transcript.model = settings, settings.name
        prompt, tools = self.prompt(available), self.main_tools(available)
        return _session(settings, prompt, tools, self.dispatcher(), self.transcript, self.recall)

    def hear(self, text: str, history: Sequence[Message]) -> tuple[Question, str]:
        """The turn's question taken apart, and what is known of its subjects."""
        self.question = in_conversation(text, history, Names(self._runtime.inventory))
        if from_the_store := stored(self.question, self._runtime):
            self.outbound.holds_site_text = True
        return self.question, f"{named(self.question, self._runtime)}\n{from_the_store}".strip()

    def own_names(self, tools: Sequence[Tool]) -> list[str]:
        """What a question may name to ask for something that the user has added."""
        config = self._runtime.config
        added = (tool.name for tool in tools if not type(tool).__module__.startswith("agent.") or "mcp" in tool.group)
        agents = (name for key, preset in config.delegation.agents.items() for name in (key, preset.alias) if name)
        skills = (skill.name for skill in self._runtime.skills.load()[0] if "-" in skill.name)
        return [*config.mcp_servers, *added, *agents, *skills]

    def file_away(self, failures: Sequence[str]) -> None:
        """Only quick writes: what needs the model is left as pending work."""
        with suppress(StoreError):  # told when the transcript could not be saved
            self._runtime.archive.close(self.transcript.id)
            self._runtime.pending.add(self.transcript.id)
            self._runtime.lessons.note_failures(self.transcript.id, failures)

    def _open_child(self, name: str, tools: Sequence[Tool]) -> Session:
        preset = self._runtime.config.delegation.agents[name]
        settings = self.model.overridden_by(preset.model)
        settings = settings.model_copy(update={"max_iterations": min(settings.max_iterations, MAX_CHILD_ITERATIONS)})
        prompt = child_prompt(self.prompt(tools), preset.alias or name, preset.description)
        transcript = Transcript(
            lambda: self._runtime.store, f"{self._source}/{name}", settings.name, self.transcript.id
        )
        recall = Recall(self._runtime, lambda: transcript.id, delegated=True)
        own = LoadSkill(self._runtime.skills, recall.loaded_skills, delegated=True)
        tools = self._with_reader([own if tool.name == own.name else tool for tool in tools])
        return _session(settings, prompt, tools, self.dispatcher(name, transcript), transcript, recall)

    def _with_reader(self, tools: Sequence[Tool]) -> list[Tool]:
        disabled = set(self._runtime.config.tools.disabled)
        offered = [*tools, ReadResult(self._results)] if tools else []
        return [tool for tool in offered if not {tool.name, tool.group} & disabled]


def _session(
    settings: ModelSettings,
    prompt: str,
    tools: Sequence[Tool],
    dispatcher: Dispatcher,
    transcript: Transcript,
    recall: Recall,
) -> Session:
    from agent.providers.openai_compatible import OpenAICompatible

    recall.offers_skills = any(tool.name == LoadSkill.name for tool in tools)
    return Session(OpenAICompatible(settings), settings, prompt, tools, dispatcher, transcript, recall)


async def named_model(settings: ModelSettings, emit: Emit) -> ModelSettings:
    """`settings` with a model's name. Where none is configured, a server's only fitting model will do."""
    if settings.name:
        return settings
    from agent.providers.servers import list_models

    names = [model.name for model in await list_models(settings) if model.tools is not False]
    if len(names) != 1:
        choice = f"has {', '.join(names)}" if names else "has no model that can call tools; `ollama pull` fetches one"
        raise ModelError(
            f"No model is chosen. The server at {settings.shown_url} {choice}. "
            "Choose one in the dashboard, or set model.name or PALAPA_MODEL."
        )
    emit(Notice(f"No model is configured; using {names[0]}, the only one on the server that fits."))
    return settings.overridden_by(names[0])
