"""A stored session as a Markdown incident report: findings first, then the conversation, and the evidence last."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from agent.messages import json_object
from memory.db.models import StoredMessage
from memory.sessions.archive import SessionInfo
from netops.rows import cell_text
from netops.text import strip_controls
from palapa_tui.tables import plain_table

_JUDGING = ("check", "findings")  # only these calls' lines are findings, so that no device can print one
_FINDING = re.compile(r"^(?:f\d+ (\w+) )?((?:CRITICAL|WARNING|UNKNOWN) (\[[\w-]+\] .*?): .*)$", re.MULTILINE)


def incident_report(info: SessionInfo, messages: Sequence[StoredMessage]) -> str:
    """`messages` include the evidence. Nothing that a device, a model or a user wrote can act as markup or HTML."""
    ended = messages[-1].created_at if messages else info.started_at
    facts = {
        "Session": _code(info.id),
        "Started": _time(info.started_at),
        "Last message": _time(ended),
        "From": _code(info.source),
        "Model": _code(info.model) if info.model else "",
        "Tool calls": str(info.tool_calls),
    }
    blocks = ["# Incident report", "\n".join(f"- {name}: {value}" for name, value in facts.items() if value)]
    timeline = _Timeline()
    conversation = list(timeline.blocks(messages))
    if timeline.findings:
        blocks += ["## Findings", "Each as it was last seen.", _fenced("\n".join(timeline.findings.values()))]
    if len(timeline.answers) > 1:
        blocks += ["## Last answer", _prose(timeline.answers[-1])]
    if info.summary:
        blocks += ["## Summary", _prose(info.summary)]
    blocks += conversation
    if timeline.evidence:
        blocks += ["## Appendix: evidence", *(block for call in timeline.evidence for block in call)]
    return strip_controls("\n\n".join(blocks)) + "\n"


class _Timeline:
    """As it gives the conversation, it sets aside what goes before and after that."""

    def __init__(self) -> None:
        self.findings: dict[str, str] = {}  # by check and place
        self.answers: list[str] = []
        self.evidence: list[list[str]] = []  # each call's blocks
        self._requested: dict[str | None, dict[str, Any]] = {}  # the model's calls that are not yet shown
        self._shown: set[str | None] = set()
        self._held: list[StoredMessage] = []  # a slash command's evidence is stored before the command
        self._command = ""

    def blocks(self, messages: Sequence[StoredMessage]) -> Iterator[str]:
        for message in messages:
            if message.role not in ("evidence", "command", "output"):
                yield from self._release()
            yield from self._message(message)
        yield from self._release()
        yield from self._unfinished()

    def _message(self, message: StoredMessage) -> Iterator[str]:
        calls = json.loads(message.tool_calls or "[]")
        match message.role:
            case "user":
                yield from self._unfinished()
                yield from (f"## Question, {_time(message.created_at)}", _prose(message.content))
            case "assistant":
                yield from self._unfinished()
                if message.content.strip():
                    yield f"### {'Remark' if calls else 'Answer'}, {_time(message.created_at)}"
                    yield _prose(message.content)
                    self.answers += [] if calls else [message.content]
                self._requested, self._shown = {call["id"]: call for call in calls}, set()
            case "evidence" if self._requested.pop(message.tool_call_id, None) or calls[0].get("parent"):
                self._shown.add(message.tool_call_id)
                yield from self._call(calls[0], message)
            case "evidence":
                self._held.append(message)
            case "tool" if message.tool_call_id not in self._shown:
                yield from self._call(self._requested.pop(message.tool_call_id, {}), message)
            case "command":
                self._command = message.content
                yield from (f"## Command, {_time(message.created_at)}", _fenced(message.content))
            case "output" if self._held:
                yield from self._release()
            case "output":
                name, _, arguments = self._command.removeprefix("/").partition(" ")
                yield from self._call({"name": name, "arguments": arguments}, message)
            case "notice":
                yield from ("### Warning", _prose(message.content))

    def _release(self) -> Iterator[str]:
        held, self._held = self._held, []
        for message in held:
            yield from self._call(json.loads(message.tool_calls or "[{}]")[0], message)

    def _unfinished(self) -> Iterator[str]:
        requested, self._requested = self._requested, {}
        for call in requested.values():
            yield self._set_aside(f"Call {_code(call['name'])}", *_arguments(call), "No result was stored.")

    def _call(self, call: dict[str, Any], result: StoredMessage) -> Iterator[str]:
        ending = f": {call['state']} in {call['duration']:.2f} s" if "state" in call else ""
        heading = f"Call {_code(call['name'])}" if call.get("name") else "Result"
        blocks = list(_arguments(call))
        if sent := call.get("sent"):
            rows = [row | {"time": time.strftime("%H:%M:%S", time.localtime(row["time"]))} for row in sent]
            more = f"\n({len(sent)} of {call['commands']} were kept)" if call["commands"] > len(sent) else ""
            blocks += ["Device commands:", _fenced(plain_table(rows, ("time", "device", "command", "status")) + more)]
        if call.get("name") in _JUDGING:
            for state, line, about in _FINDING.findall(result.content):
                life = f", {state}" if state not in ("", "open") else ""
                self.findings[about] = f"{line} ({_time(result.created_at)}{life})"
        heading = f"{heading}, {_time(result.created_at)}{ending}"
        yield self._set_aside(heading, *blocks, "Evidence:", _fenced(result.content))

    def _set_aside(self, heading: str, *blocks: str) -> str:
        """Returns the line that stands for the call in the conversation."""
        number = len(self.evidence) + 1
        self.evidence.append([f"### {number}. {heading}", *blocks])
        return f"- {heading} (evidence {number})"


def _arguments(call: dict[str, Any]) -> Iterator[str]:
    """As they were meant, without JSON's escapes, so that a command can be copied."""
    written = call.get("arguments") or ""
    if (values := json_object(written)) is not None:
        pairs = (
            (name, item) for name, value in values.items() for item in (value if isinstance(value, list) else [value])
        )
        written = "\n".join(f"{name}: {item}" for name, item in pairs)
    if written:
        yield _fenced(written)


def _time(moment: datetime) -> str:
    return moment.astimezone().isoformat(" ", "seconds")


def _ticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _fenced(text: str) -> str:
    text = strip_controls(text).strip("\n")  # first, or a control character could hide the length of a run
    return f"{_ticks(text, 3)}text\n{text}\n{_ticks(text, 3)}"


def _code(text: str) -> str:
    text = cell_text(text)
    return f"{_ticks(text, 1)} {text} {_ticks(text, 1)}" if "`" in text else f"`{text}`"


def _prose(text: str) -> str:
    """A quotation ends whatever was left open in it. What could be HTML, a link or an image is fenced."""
    text = strip_controls(text).strip()
    return _fenced(text) if "<" in text or "[" in text else "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
