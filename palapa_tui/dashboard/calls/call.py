"""What the trace remembers of each call, within a fixed budget."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agent.events import ToolCall, ToolProgress, ToolStart
from agent.messages import json_object
from netops.report import Report, Section
from netops.results import Row
from netops.rows import cell_text

KEPT = 200  # calls, those of child agents included
BUDGET = 50_000_000  # bytes of whole results, roughly; the latest is kept whatever it weighs
_BYTES_A_CELL = 80
_START_ROWS = 100  # what is left of a result that no longer fits
_START_CHARACTERS = 10_000
_START_SECTIONS = 5


@dataclass(eq=False, slots=True)
class TracedCall:
    start: ToolStart
    end: ToolCall | None = None
    began: float = field(default_factory=time.time)
    ended: float | None = None
    progress: ToolProgress | None = None
    devices: dict[str, str] = field(default_factory=dict)  # each with `ok` or its first failure
    failed: int = 0
    in_company: bool = False  # another call was under way at the same time
    rows: int = 0  # of the whole result
    weight: int = 0
    stored: bool = False  # it was read back from a resumed session
    has_outcome: bool = True  # False where only what the model saw was stored
    commands_lost: int = 0  # sent, but not stored

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.began))

    @property
    def short_when(self) -> str:
        """The time of a call of today, the day of one of this year, and else its date."""
        then, now = time.localtime(self.began), time.localtime()
        return time.strftime("%H:%M" if then[:3] == now[:3] else "%b %d" if then[0] == now[0] else "%Y-%m-%d", then)

    @property
    def read_at(self) -> float:
        return self.ended or self.began

    @property
    def outcome(self) -> str:
        """The state of its end, unless it gave an answer in part. Then it is how many devices answered, if known."""
        if self.end and self.end.state == "failed" and 0 < self.failed < len(self.devices):
            return f"{len(self.devices) - self.failed:,} of {len(self.devices):,}"
        if self.end and self.end.state == "failed" and not self.failed and self.end.report.summary:
            return "partial"
        return self.end.state if self.end else "running"

    def finish(self, end: ToolCall) -> None:
        report = end.report
        self.end, self.ended = end, time.time()
        self.rows = sum(len(section.rows or ()) for section in report.sections)
        self.weight = _weight(report.rows) + _weight(report.sent)
        for section in report.sections:
            self.weight += len(section.text) + len(section.device_text) + _weight(section.rows or ())

    def shorten(self) -> None:
        """Keep only the start of the result."""
        if not self.end:
            return
        report = self.end.report
        sections = [_start_of(section) for section in report.sections[:_START_SECTIONS]]
        summary = report.summary[:_START_CHARACTERS]
        if sections != [replace(section, device_text="") for section in report.sections]:
            summary = f"Only the start of this result is still kept. Run it again for all of it.\n{summary}".strip()
        self.end = replace(self.end, report=Report(summary, sections, report.problems[:_START_ROWS], report.status))
        self.weight = 0


def arguments_of(text: str) -> dict[str, Any]:
    if (values := json_object(text)) is None:
        return {"arguments": text}
    return {name: value for name, value in values.items() if value is not False and value not in (None, "")}


def describe_call(name: str, arguments: str) -> str:
    given = arguments_of(arguments)
    if name == "check":  # `all` only lists the checks that passed too, and reads as a second selector
        given.pop("all", None)
    values = (f"--{key}" if value is True else cell_text(value) for key, value in given.items())
    return cell_text(f"{name} {' · '.join(values)}"[:200]).strip()


def _start_of(section: Section) -> Section:
    rows = section.rows if section.rows is None else section.rows[:_START_ROWS]
    return replace(section, rows=rows, text=section.text[:_START_CHARACTERS], device_text="")


def _weight(rows: Sequence[Row]) -> int:
    return len(rows) * len(rows[0]) * _BYTES_A_CELL if rows else 0
