"""The contract between a tool and the dispatcher."""

import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from agent.errors import ToolError
from agent.events import Emit
from agent.providers import ToolSchema
from agent.safety.approval import Permission
from netops.report import Report


@dataclass(frozen=True, slots=True)
class ToolParameter:
    """Always a string: small models get nested and typed arguments wrong. A plain name needs no description."""

    name: str
    description: str
    required: bool = True
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    caller: str
    emit: Emit  # for the event loop's thread only
    approved: bool  # the person was asked, and agreed
    require: Callable[[Permission], Awaitable[None]]  # for a step that could not be foreseen; raises DeniedError
    session: str = ""  # the id of the stored session


class Tool(ABC):
    """`run` raises ToolError for a mistake that the model can correct, and ends its work when it is cancelled."""

    name: str
    description: str
    group: str = ""  # another name by which a preset can choose it
    parameters: tuple[ToolParameter, ...] = ()
    masked: bool = False  # True where the tool masks its own report
    reads_the_site: bool = True  # False where a result cannot hold text from a device or a file, or the tool tells

    @abstractmethod
    async def run(self, arguments: Mapping[str, Any], call: Call) -> Report: ...

    async def permission(self, arguments: Mapping[str, Any]) -> Permission:
        return Permission()

    async def aclose(self) -> None:  # noqa: B027
        """Release what the tool holds, when its conversation ends."""

    @cached_property  # which a subclass can assign, so an added tool may use the name for something else
    def listed(self) -> tuple[ToolParameter, ...]:
        """The parameters that `schema` tells the model of."""
        told = self.schema()["parameters"].get("properties", ())
        return tuple(each for each in self.parameters if each.name in told)

    def schema(self) -> ToolSchema:
        properties = {
            each.name: {"type": "string"}
            | ({"description": each.description} if each.description else {})
            | ({"enum": list(each.choices)} if each.choices else {})
            for each in self.parameters
        }
        required = [each.name for each in self.parameters if each.required]
        return {
            "name": self.name,
            "description": self.description,
            "parameters": {"type": "object", "properties": properties, "required": required},
        }

    def validate(self, written: Mapping[str, Any]) -> dict[str, Any]:
        """The model's arguments as `run` takes them. An empty one counts as left out."""
        known = {each.name: each for each in self.parameters}
        arguments = {name: _as_text(value) for name, value in written.items() if value not in (None, "", [])}
        faults = [f"{name!r} is not an argument" for name in arguments if name not in known]
        for name, each in known.items():
            if name not in arguments:
                faults += [f"{name!r} is missing"] if each.required else []
            elif each.choices:
                arguments[name] = arguments[name].strip().lower()
                if arguments[name] not in each.choices:
                    faults.append(f"{name!r} must be one of {', '.join(each.choices)} (if none fits, use another tool)")
        if faults:
            example = json.dumps({name: f"<{each.description or name}>" for name, each in known.items()})
            raise ToolError(f"{'; '.join(faults)}. Call {self.name} again with {example}.")
        return arguments


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_as_text, value))
    return value if isinstance(value, str) else json.dumps(value)
