"""What the turn loop needs from a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from agent.events import Delta, Reasoning
from agent.messages import Message, ToolRequest

ToolSchema = dict[str, Any]  # name, description, parameters


@dataclass(frozen=True, slots=True)
class Reply:
    content: str
    tool_calls: tuple[ToolRequest, ...] = ()
    cut_off: bool = False  # the server stopped it at its length limit
    prompt_tokens: int = 0
    completion_tokens: int = 0
    thinking: str = ""  # only what the server would take back


@dataclass(frozen=True, slots=True)
class Narrow:
    """A request for a short reply, with no thinking. A server that cannot do that is asked without."""

    tokens: int
    schema: dict[str, Any] | None = None  # that the reply must fit
    thinks: bool = False  # as in the model's other requests, since thinking changes how a prompt starts


class Provider(Protocol):
    async def reply(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSchema],
        emit: Callable[[Delta | Reasoning], None],
        narrow: Narrow | None = None,
    ) -> Reply:
        """Stream one reply through `emit`, and return it whole. A failure is a ModelError."""

    async def parameters(self) -> float | None:
        """The model's size, if the server tells."""

    async def context_length(self) -> int | None:
        """The context, in tokens, that the server really gives the model, if it tells."""

    async def aclose(self) -> None: ...
