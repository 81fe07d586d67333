"""An operation with its arguments, so that a result can be asked for again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agent.messages import json_object
from agent.tools.catalogue import BY_TOOL_NAME
from netops.rows import cell_text

if TYPE_CHECKING:
    from netops.views.record import Record

_REPEATABLE = ("show", "run", "find", "path", "topology", "devices")  # the others store, write or notify


@dataclass(frozen=True, slots=True)
class OperationCall:
    """The operation that gave a result."""

    name: str
    arguments: Mapping[str, Any]

    @classmethod
    def of_call(cls, tool: str, arguments: str) -> OperationCall | None:
        operation = BY_TOOL_NAME.get(tool)
        if operation is None or (given := json_object(arguments)) is None:
            return None
        values: dict[str, Any] = {}
        for each in operation.parameters:
            if (value := given.get(each.name)) in (None, ""):
                continue
            listed = [str(item) for item in value] if isinstance(value, list) else [str(value)]
            values[each.name] = {"texts": listed, "text": ",".join(listed), "switch": value is True}[each.kind]
        return cls(operation.name, values)

    @property
    def repeatable(self) -> bool:
        return self.name in _REPEATABLE and not self.arguments.get("at")

    @property
    def is_past(self) -> bool:
        """Whether it asks the store, and no device."""
        return bool(self.arguments.get("at") or self.arguments.get("stored"))

    @property
    def title(self) -> str:
        return " ".join([self.name, *(cell_text(each) for each in self.arguments.values() if isinstance(each, str))])

    @property
    def unapproved(self) -> dict[str, Any]:
        """The arguments without a leave for heavy reads, which was given for one run."""
        return {name: value for name, value in self.arguments.items() if name != "allow_heavy"}

    @property
    def schema(self) -> type[Record] | None:
        if self.name != "show":
            return None
        from netops.views.schemas import SCHEMAS

        return SCHEMAS.get(str(self.arguments.get("view")).strip().lower())
