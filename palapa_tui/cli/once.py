"""`--once`: one turn with nobody to ask. The answer goes to stdout and the trace to stderr."""

import signal
import sys
from contextlib import aclosing

from agent.events import Delta, Done, Error, Event, Evidence, Notice, Output, ToolCall, ToolStart
from agent.safety.approval import deny_unattended
from agent.tools.catalogue import BY_TOOL_NAME
from netops.rows import cell_text
from netops.text import strip_controls
from palapa_tui.cli.output import note, say, write
from palapa_tui.conversation.conversation import Conversation
from palapa_tui.conversation.first_rows import first_rows
from palapa_tui.conversation.json_events import json_lines
from palapa_tui.runtime import Runtime
from palapa_tui.tables import plain_report

_OK, _WARNING, _CRITICAL, _UNKNOWN = range(4)


async def run_once(runtime: Runtime, text: str, as_json: bool, fail_on: str | None, resume: str | None = None) -> int:
    show = print_event if as_json else _Transcriber().show
    checking = {name: each for name, each in BY_TOOL_NAME.items() if each.monitoring}
    verdicts: list[int] = []
    status = 0
    conversation = Conversation(runtime, deny_unattended, source="once")
    async with aclosing(conversation), aclosing(conversation.send(text)) as events:
        if resume:
            await conversation.resume(resume)
        async for event in events:
            if isinstance(event, ToolCall) and event.name in checking and event.state != "invalid":
                verdicts.append(checking[event.name].status_of(event.report))
            elif isinstance(event, Error):
                verdicts.append(_UNKNOWN)
            elif isinstance(event, Done):
                if fail_on and not verdicts:
                    show(Notice("No check ran, so the status for --fail-on is unknown."))
                status = _monitoring_status(verdicts, fail_on) if fail_on else event.status
                event = Done(status)
            if show(event) is False and not text.lstrip().startswith("/") and not isinstance(event, Done):
                return 128 + signal.SIGPIPE  # nobody reads on, so the model is spared the rest
    return status


def _monitoring_status(verdicts: list[int], fail_on: str) -> int:
    status = max(verdicts, key=(_OK, _WARNING, _UNKNOWN, _CRITICAL).index, default=_UNKNOWN)
    return _OK if status == _WARNING and fail_on == "critical" else status


def print_event(event: Event) -> bool:
    """As JSON. Returns whether it was read."""
    if isinstance(event, Error | Evidence) and event.message:
        note(event.message)
    return write("".join(f"{line}\n" for line in json_lines(event)))


class _Transcriber:
    """A terminal gets the answer as it streams. A pipe gets only the final answer, not remarks made before a call."""

    def __init__(self) -> None:
        self._live = sys.stdout.isatty()
        self._text: list[str] = []

    def show(self, event: Event) -> None:
        match event:
            case Delta(content):
                self._text.append(content)
                if self._live:
                    print(strip_controls(content), end="", flush=True)
            case ToolStart():
                self._end_text(final=False)
                note(f"> {cell_text(event.name)} {event.arguments}")
            case ToolCall():
                note(f"< {cell_text(event.name)}: {event.state} in {event.duration:.2f} s")
                for line in first_rows(event).splitlines():
                    note(f"  {line}")
                for problem in event.report.problems:
                    note(f"  {problem}")
            case Output(report) if text := plain_report(report):
                say(text)
            case Notice() | Error() | Evidence() if event.message:
                self._end_text(final=True)
                note(event.message)
            case Done():
                self._end_text(final=True)

    def _end_text(self, final: bool) -> None:
        text, self._text = "".join(self._text).rstrip(), []
        if text and self._live:
            print()
        elif text:
            (say if final else note)(text)
