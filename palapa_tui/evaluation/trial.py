"""Putting cases to the model, as `--once` would, and to the echo script. They share a lab, but never a home folder."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agent.events import Delta, Error, Evidence, Output, ToolCall, ToolProgress, ToolStart
from agent.loop.session import Usage
from agent.safety.approval import Permission, deny_unattended
from agent.settings import DelegationSettings, ModelSettings
from agent.tools import Call, Tool
from agent.tools.excerpt import excerpt, named_cells
from netops.checks.settings import CheckSettings
from netops.credentials import Login
from netops.errors import InputError
from netops.report import Report
from netops.settings import NetworkSettings
from palapa_tui.conversation.conversation import Conversation, Events
from palapa_tui.evaluation.scenarios import Case
from palapa_tui.evaluation.scoring import Answer, Verdict, judge
from palapa_tui.evaluation.setups import Setup
from palapa_tui.runtime import Runtime

MAX_STEPS = 8
_HARMLESS = ("network", "memory", "skill_manage")  # groups and names of tools that reach only the lab and its home


@dataclass(slots=True)
class Outcome:
    scenario: str
    kind: str
    question: str
    verdict: Verdict
    echo: Verdict  # the echo script's, on the same question
    earlier: list[str] = field(default_factory=list)
    answer: str = ""
    rows: str = ""
    miss: str = ""  # why it is not right
    warning: str = ""
    error: str = ""
    calls: list[dict[str, str]] = field(default_factory=list)
    unverified: list[str] = field(default_factory=list)
    read_devices: bool = False
    tokens: int = 0
    largest_request: int = 0
    seconds: float = 0


@dataclass(slots=True)
class _Turn:
    answer: Answer = field(default_factory=Answer)
    calls: list[dict[str, str]] = field(default_factory=list)
    unverified: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0


class _Withheld(Tool):
    """Offered, so that the model faces the usual choice, but never run: the lab's addresses may exist elsewhere."""

    def __init__(self, tool: Tool) -> None:
        self.name, self.description, self.parameters = tool.name, tool.description, tool.parameters

    async def permission(self, arguments: Mapping[str, Any]) -> Permission:
        return Permission("never", self.name, "it is not available here")

    async def run(self, arguments: Mapping[str, Any], call: Call) -> Report:
        raise AssertionError("the dispatcher runs nothing that is never permitted")


@dataclass(slots=True)
class Bench:
    """A campus that is being served. `host` serves it. Each conversation starts with a copy of its home."""

    setup: Setup
    host: Runtime
    _echoed: _Turn | None = None

    async def try_echo(self, case: Case) -> Outcome:
        return _outcome(case, await self._echo(), await self._echo())

    async def try_model(self, case: Case, model: ModelSettings, bare: bool, timeout: float) -> Outcome:
        """With `bare`, the model has `run_command` alone, and no skills."""
        echo = await self._echo()
        async with self._conversation(model) as conversation:
            toolbox = await conversation.toolbox()
            toolbox.tools = [
                tool if {tool.name, tool.group} & {*_HARMLESS} else _Withheld(tool)
                for tool in toolbox.tools
                if tool.name == "run_command" or not bare
            ]
            for question in (*case.earlier, case.question):
                turn, started = _Turn(), time.monotonic()
                try:
                    await asyncio.wait_for(_listen(conversation.ask(question), turn), timeout)
                except TimeoutError:
                    turn.answer.error = f"No answer within {timeout:g} s."
                turn.seconds = time.monotonic() - started
                if turn.answer.error:
                    break
            turn.usage = conversation.session.usage if conversation.session else Usage()
        return _outcome(case, turn, echo)

    async def _echo(self) -> _Turn:
        """The baseline never reads the question. It calls `check` and repeats the result, so once is enough."""
        if self._echoed is None:
            async with self._conversation(self.host.config.model) as conversation:
                started = time.monotonic()
                events = [event async for event in conversation.operate("check", {})]
                seconds = time.monotonic() - started
            call = next((event for event in events if isinstance(event, ToolCall)), None)
            if call is None or not call.report.rows:
                raise InputError("`check` found nothing on a simulated campus that has faults. Run `palapa doctor`.")
            answer = Answer(excerpt(call.report, with_advice=False), read_devices=True)
            self._echoed = _Turn(answer, [_traced(call)], seconds=seconds)
        return self._echoed

    @asynccontextmanager
    async def _conversation(self, model: ModelSettings) -> AsyncIterator[Conversation]:
        served = self.host.served_demo
        with _runtime(self.setup, self.host.config_file, model) as runtime:
            shutil.copytree(self.host.config.home, runtime.config.home, dirs_exist_ok=True)
            runtime.demo_folder = served.folder
            runtime.credentials.hold("lab", Login(served.lab.username, served.lab.password, served.lab.password))
            await asyncio.to_thread(lambda: runtime.network)
            async with aclosing(Conversation(runtime, deny_unattended, "eval")) as conversation:
                yield conversation


@asynccontextmanager
async def serve(setup: Setup, config_file: Path | None) -> AsyncIterator[Bench]:
    with _runtime(setup, config_file, ModelSettings()) as host:
        await asyncio.to_thread(lambda: host.served_demo)
        if setup.day:
            await asyncio.to_thread(host.store_demo_day, setup.day)
        yield Bench(setup, host)


@contextmanager
def _runtime(setup: Setup, config_file: Path | None, model: ModelSettings) -> Iterator[Runtime]:
    """The user's accepted findings, servers and agents would make one score differ from another's."""
    with TemporaryDirectory(prefix="palapa-eval-") as home, Runtime(True, config_file, setup.campus) as runtime:
        isolated = {
            "home": Path(home),
            "model": model.model_copy(update={"max_iterations": min(model.max_iterations, MAX_STEPS)}),
            "network": NetworkSettings(),
            "checks": CheckSettings(),
            "mcp_servers": {},
            "delegation": DelegationSettings(),
        }
        runtime.config = runtime.config.model_copy(update=isolated)
        yield runtime


async def _listen(events: Events, turn: _Turn) -> None:
    """The answer is what code outputs, and what the model writes after its last call."""
    answer, outputs, written = turn.answer, "", ""
    async with aclosing(events):
        async for event in events:
            match event:
                case Delta(content):
                    written += content
                case Output(report):
                    texts = [report.summary, *(each.text for each in report.sections if each.rows is None)]
                    outputs += "".join(f"{text}\n" for text in texts if text)
                    answer.rows += _shown_rows(report)
                case ToolStart():
                    written = ""
                case ToolProgress(status="ok"):
                    answer.read_devices = True
                case ToolCall(report=report):
                    turn.calls.append(_traced(event))
                    answer.read_devices |= event.state == "ok" and bool(report.sent or report.as_of)
                case Evidence():
                    turn.unverified, answer.warning = list(event.unverified), event.message
                case Error(message):
                    answer.error = message
            answer.text = f"{outputs}{written}".strip()


def _shown_rows(report: Report) -> str:
    rows = (
        {column: row.get(column) for column in section.columns or row}
        for section in report.sections
        for row in section.rows or ()
    )
    return "".join(f"{named_cells(row)}\n" for row in rows)


def _traced(call: ToolCall) -> dict[str, str]:
    return {key: getattr(call, key) for key in ("name", "arguments", "state", "result")}


def _outcome(case: Case, turn: _Turn, echo: _Turn) -> Outcome:
    answer, usage = turn.answer, turn.usage
    verdict, miss = judge(case, answer)
    return Outcome(
        case.scenario.name,
        case.scenario.kind,
        case.question,
        verdict,
        echo=judge(case, echo.answer)[0],
        earlier=list(case.earlier),
        answer=answer.text,
        rows=answer.rows,
        miss=miss,
        warning=answer.warning,
        error=answer.error,
        calls=turn.calls,
        unverified=turn.unverified,
        read_devices=answer.read_devices,
        tokens=usage.prompt_tokens + usage.completion_tokens,
        largest_request=usage.largest_request,
        seconds=round(turn.seconds, 1),
    )
