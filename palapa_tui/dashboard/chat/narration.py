"""Events, and the messages of a stored session, as entries of the chat."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from agent.events import Delta, Error, Event, Evidence, Notice, Output, Reasoning, ToolCall, ToolStart
from netops.report import Report
from netops.wording import count
from palapa_tui.conversation.slash import operation_in
from palapa_tui.dashboard.calls.call import KEPT, TracedCall, describe_call
from palapa_tui.dashboard.calls.stored import as_typed, last_answer
from palapa_tui.dashboard.chat.transcript import ChatLog
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.tables import plain_table

if TYPE_CHECKING:
    from memory.db.models import StoredMessage

_PREVIEW_ROWS = 15
_PREVIEW_LINES = 40
_PREVIEW_SECTIONS = 4
_PREVIEW_WIDTH = 2000
_CALLS_NAMED = 4


class Narrator:
    """`latest` is the last report that has something to open, and `evidence` the calls behind the last answer."""

    def __init__(self, transcript: ChatLog) -> None:
        self.latest: Report | None = None
        self.evidence: dict[str, str] = {}  # each call's id and description
        self._transcript = transcript
        self._calls: dict[str, str] = {}

    def clear(self) -> None:
        self._transcript.clear()
        self.latest, self.evidence = None, {}

    def follow(self, event: Event, verbose: bool) -> None:
        transcript = self._transcript
        match event:
            case Delta():
                transcript.extend("answer", event.content)
            case Reasoning():
                transcript.extend("reasoning", event.content)
            case ToolStart(parent=None) if transcript.entries and not self._is_command():
                raw = f"{event.name} {event.arguments}"
                transcript.add("call", f"→ {raw if verbose else describe_call(event.name, event.arguments)}")
            case ToolCall():
                self._calls = dict(list(self._calls.items())[-KEPT:])
                self._calls[event.id] = describe_call(event.name, event.arguments)
                self.latest = event.report if event.report.sections else self.latest
                if event.result and verbose:
                    transcript.add("output", event.result)
                elif event.result and event.state != "invalid" and not event.parent:  # whatever the model makes of it
                    from palapa_tui.conversation.first_rows import first_rows  # the first paint would wait for it

                    if rows := first_rows(event):
                        transcript.add("output", rows)
                    self._show_problems(event.report)
            case Output():
                self._show_report(event.report)
                transcript.show_from_question()
            case Evidence():
                self._show_evidence(event)
            case Notice():
                transcript.add("notice", event.message)
            case Error():
                transcript.add("error", f"✗ {event.message}")

    def replay(
        self, stored: Sequence[StoredMessage], calls: Sequence[TracedCall] = (), rests_on: Sequence[str] = ()
    ) -> None:
        """`rests_on` holds the ids of those `calls` that are behind the last answer."""
        self.clear()
        self._calls = {call.start.id: describe_call(call.start.name, call.start.arguments) for call in calls}
        end = 0 if (answered := last_answer(stored)) is None else answered + 1
        while end < len(stored) and stored[end].role == "notice":
            end += 1
        reports = {call.end.id: call.end.report for call in calls if call.end}
        self._retell(stored[:end], reports)
        self._show_evidence(Evidence(tuple(rests_on)))
        self._retell(stored[end:], reports)

    def _retell(self, stored: Sequence[StoredMessage], reports: dict[str, Report]) -> None:
        for message in stored:
            if message.role == "user":
                self._transcript.add("user", message.content)
            elif message.role == "command":
                self._transcript.add("user", as_typed(message.content))
            elif message.role == "output":
                if message.tool_call_id and (report := reports.get(message.tool_call_id)):
                    self._show_report(report)
                else:
                    self._transcript.add("text", message.content)
            elif message.role == "notice":
                if message.data:
                    self._transcript.mark_unverified(tuple(json.loads(message.data)["unverified"]))
                self._transcript.add("warning", "\n".join(f"! {line}" for line in message.content.splitlines()))
            elif message.role == "assistant":
                if message.content.strip():
                    self._transcript.add("answer", message.content)
                for call in json.loads(message.tool_calls or "[]"):
                    self._transcript.add("call", f"→ {describe_call(call['name'], call['arguments'])}")

    def _is_command(self) -> bool:
        """A slash command names its call itself."""
        last = self._transcript.entries[-1]
        return last.kind == "user" and operation_in(last.text) is not None

    def _show_evidence(self, evidence: Evidence) -> None:
        self.evidence = {call: self._calls.get(call, "an earlier call") for call in evidence.calls}
        if evidence.unverified:
            self._transcript.mark_unverified(evidence.unverified)
        if evidence.message:
            self._transcript.add("warning", "\n".join(f"! {line}" for line in evidence.message.splitlines()))
        if names := [name[:60] for name in self.evidence.values()]:
            more = f" and {len(names) - _CALLS_NAMED} more" if len(names) > _CALLS_NAMED else ""
            key = key_hint(self._transcript.app, "chat.evidence")
            self._transcript.add("evidence", f"Rests on {'; '.join(names[:_CALLS_NAMED])}{more} ({key})")

    def _show_report(self, report: Report) -> None:
        add, key = self._transcript.add, key_hint(self._transcript.app, "chat.open")
        if report.summary:
            add("text", report.summary)
        for section in report.sections[:_PREVIEW_SECTIONS]:
            if section.rows is None:
                lines = section.text.splitlines()
                body = "\n".join(line[:_PREVIEW_WIDTH] for line in lines[:_PREVIEW_LINES])
                size, limit, unit = len(lines), _PREVIEW_LINES, "line"
            else:
                body = plain_table(section.rows[:_PREVIEW_ROWS], section.columns) if section.rows else "No rows."
                size, limit, unit = len(section.rows), _PREVIEW_ROWS, "row"
            more = f"… {count(size, unit)} in all ({key})" if size > limit else ""
            text = "\n".join(filter(None, [section.title, body, more]))
            add("output" if section.rows or section.title else "text", text)
        if len(report.sections) > _PREVIEW_SECTIONS:
            add("notice", f"… {count(len(report.sections), 'result')} in all ({key})")
        self._show_problems(report)
        if report.sections:
            self.latest = report

    def _show_problems(self, report: Report) -> None:
        lines = [f"✗ {problem}" for problem in report.problems[:_PREVIEW_ROWS]]
        if len(report.problems) > _PREVIEW_ROWS:
            lines.append(f"… {count(len(report.problems), 'failure')} in all (open the call in Trace)")
        if lines:
            self._transcript.add("error", "\n".join(lines))
