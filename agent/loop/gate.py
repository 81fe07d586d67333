"""Keeping a model's text back for as long as it may be a claim about the network that rests on no reading."""

from collections.abc import Callable
from functools import cached_property

from agent.grounding.ledger import Ledger
from agent.guide.wording import Wording
from agent.loop.claims import Claims

READ_FIRST = "(You have read nothing that bears your answer out. Call a tool now, or say that you could not find out.)"
_WITHHELD = "I could not find out: no reading bears the model's answer out, so it is not shown."


class Gate:
    """For one turn. `told` gives what the model knows without a call: memory, stored facts, a client's messages."""

    def __init__(self, claims: Claims, ledger: Ledger, told: Callable[[], str]) -> None:
        self._told = told
        self._claims, self._ledger = claims, ledger
        self._text, self._shown = "", 0

    @property
    def withheld(self) -> str:
        """What is said in place of such a claim."""
        return Wording(self._claims.question)(_WITHHELD)

    def admit(self, piece: str) -> str:
        """What may be shown now that `piece` has come."""
        start, self._text = len(self._text), self._text + piece
        holding = self._shown < start or self._claims.needs_reading
        if not self._is_open and (holding or self._claims.names_a_part(self._text, start)):
            return ""
        shown, self._shown = self._shown, len(self._text)
        return self._text[shown:]

    def close(self) -> str | None:
        """At the end of a reply: the rest of it, or None if that must not be shown."""
        text, rest = self._text, self._text[self._shown :]
        self._text, self._shown = "", 0
        if not rest or self._is_open:
            return rest
        return None if self._claims.unfounded(text, "\n".join([self._told(), *self._ledger.asides])) else rest

    @property
    def _is_open(self) -> bool:
        return self._ledger.has_read or self._was_read

    @cached_property
    def _was_read(self) -> bool:
        return self._claims.is_covered(self._ledger.readings)
