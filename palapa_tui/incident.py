"""A stored session as a Markdown incident report."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from agent.messages import json_object
from memory.archive import SessionInfo
from memory.database import Database
from memory.models import StoredMessage
from netops.rows import cell_text
from netops.text import strip_controls
from palapa_tui.tables import plain_table

_STORING = timedelta(seconds=60)  # the longest from a call's end to its result being noted
_MOST_COMMANDS = 200


@dataclass(frozen=True, slots=True)
class _Entry:
    """Of the audit record."""

    time: datetime
    caller: str
    action: str
    target: str
    detail: str
    outcome: str
    duration: timedelta


def incident_report(info: SessionInfo, messages: Sequence[StoredMessage], database: Database) -> str:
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
    if info.summary:
        blocks += ["## Summary", _prose(info.summary)]
    blocks += _Timeline(_audit_entries(database, messages)).blocks(messages)
    return strip_controls("\n\n".join(blocks)) + "\n"


class _Timeline:
    def __init__(self, entries: Sequence[_Entry]) -> None:
        self._entries = entries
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
            yield from (f"### Call {_code(call['name'])}", *_arguments(call), "No result was stored.")

    def _call(self, call: dict[str, Any], result: StoredMessage) -> Iterator[str]:
        ending = f": {call['state']} in {call['duration']:.2f} s" if "state" in call else ""
        heading = f"Call {_code(call['name'])}" if call.get("name") else "Result"
        yield f"### {heading}, {_time(result.created_at)}{ending}"
        yield from _arguments(call)
        if sent := self._sent(call.get("arguments"), result.created_at):
            rows = [
                {
                    "time": f"{e.time.astimezone():%H:%M:%S}",
                    "device": e.target,
                    "command": e.detail,
                    "status": e.outcome,
                }
                for e in sent[:_MOST_COMMANDS]
            ]
            more = f"\n({len(sent) - len(rows)} more are in `palapa audit list`)" * (len(sent) > len(rows))
            yield from ("Device commands in the audit record while it ran:", _fenced(plain_table(rows) + more))
        yield from ("Evidence:", _fenced(result.content))

    def _sent(self, arguments: str | None, noted: datetime) -> list[_Entry]:
        """The audit record does not name a command's call, so they are paired by their caller and their times."""
        for call in reversed(self._entries):
            if call.action == "tool_call" and call.detail == arguments and noted - _STORING <= call.time <= noted:
                began = call.time - call.duration - timedelta(milliseconds=2)  # both were rounded
                commands = (e for e in self._entries if e.action == "device_command" and e.caller == call.caller)
                return [entry for entry in commands if began <= entry.time <= call.time]
        return []


def _audit_entries(database: Database, messages: Sequence[StoredMessage]) -> list[_Entry]:
    if not messages:
        return []
    # A slash command is noted when it has ended, which a sweep may take long to do.
    span = (messages[0].created_at - timedelta(hours=1), messages[-1].created_at + _STORING)
    query = """SELECT time, caller, action, target, detail, outcome, duration_ms FROM audit_log
        WHERE time BETWEEN ? AND ? ORDER BY time"""
    with database.reading() as connection:
        rows = connection.execute(query, [moment.isoformat() for moment in span]).fetchall()
    return [
        _Entry(datetime.fromisoformat(time), caller, action, target, detail, outcome, timedelta(milliseconds=took))
        for time, caller, action, target, detail, outcome, took in rows
    ]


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
