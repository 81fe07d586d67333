"""What happens in a turn. Every front end consumes this one stream, which always ends with `Done`."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import ClassVar, Literal

from netops.report import Report
from netops.rows import cell_text

CallState = Literal["ok", "failed", "denied", "invalid", "cancelled"]


@dataclass(frozen=True, slots=True)
class _Event:
    type: ClassVar[str]

    def as_json(self) -> str:
        """One line."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        if report := values.pop("report", None):
            values |= {"rows": list(report.rows), "problems": list(report.problems)}
        return json.dumps({"type": self.type, **values}, default=cell_text)


@dataclass(frozen=True, slots=True)
class Delta(_Event):
    """The next piece of the answer."""

    type = "delta"
    content: str


@dataclass(frozen=True, slots=True)
class Reasoning(_Event):
    """The next piece of the model's thinking."""

    type = "reasoning"
    content: str


@dataclass(frozen=True, slots=True)
class ToolStart(_Event):
    type = "tool_start"
    id: str
    name: str
    arguments: str  # JSON, masked
    parent: str | None = None  # the call that this one runs inside


@dataclass(frozen=True, slots=True)
class ToolProgress(_Event):
    """One more device has answered, or failed to."""

    type = "tool_progress"
    id: str
    device: str
    status: str
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class ToolCall(_Event):
    """A call has ended. `result` is what the model is told, if it made the call; `report` is all of it."""

    type = "tool_call"
    id: str
    name: str
    arguments: str
    duration: float
    state: CallState
    result: str
    report: Report = field(default_factory=Report)
    parent: str | None = None


@dataclass(frozen=True, slots=True)
class Output(_Event):
    """An answer that comes from code, not from a model: a slash command's, or the guide's."""

    type = "output"
    report: Report


@dataclass(frozen=True, slots=True)
class Evidence(_Event):
    """What code found when it compared the answer just given with the results."""

    type = "evidence"
    calls: tuple[str, ...] = ()  # the ids of the calls that the answer rests on
    unverified: tuple[str, ...] = ()  # addresses, names, figures and commands that nothing bears out
    unanswered: tuple[str, ...] = ()  # devices that gave no answer in this turn

    @property
    def message(self) -> str:
        """The warnings, if any, for people."""
        parts = {"Unverified (in no result and no question)": self.unverified, "Did not answer": self.unanswered}
        return "\n".join(f"{label}: {', '.join(values)}" for label, values in parts.items() if values)


@dataclass(frozen=True, slots=True)
class Notice(_Event):
    type = "notice"
    message: str


@dataclass(frozen=True, slots=True)
class Error(_Event):
    """The turn cannot go on. The message names the cause and the fix."""

    type = "error"
    message: str


@dataclass(frozen=True, slots=True)
class Done(_Event):
    type = "done"
    status: int = 0  # the exit status


Event = Delta | Reasoning | ToolStart | ToolProgress | ToolCall | Output | Evidence | Notice | Error | Done
Emit = Callable[[Event], None]
