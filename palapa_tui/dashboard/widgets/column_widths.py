"""How a table that is too wide gives way, so that its last columns stay in view."""

import re
from collections.abc import Sequence
from itertools import takewhile

from rich.cells import cell_len, set_cell_size

from netops.identifiers import short_name
from netops.results import Row
from netops.rows import cell_text

NARROW = 110  # columns of the terminal
_LONG_PORT = re.compile(r"\b[A-Z][a-z][A-Za-z]{0,20}(?:Ethernet|GigE)\d")
_FAR_END = re.compile(r"^(?:(?:port|link) \([^()]*\)|member of \S+ to \S+ \S+) ")
_ASIDE = re.compile(r" \([^()]*\)")
_PROSE = ("message", "description", "reason")  # these run on past the edge, and what follows them matters little
_PROSE_AT_LEAST = 12
_WHOLE = ("device", "command")
_SHORT = 18  # a MAC or an IPv4 prefix is never cut
_AT_LEAST = 15
_CHANGE_AT_LEAST = 9
_OPPOSITE = {"before": "after", "after": "before"}
_OF_A_CHANGE = ("subject", "before", "after")


def to_width(text: str, width: int) -> str:
    """Padded to that many cells, or cut to them with an ellipsis."""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def without_asides(message: str, width: int) -> str:
    """A message says what is wrong at its end. So what it has in brackets goes first, until the rest fits."""
    while cell_len(message) > width and (shorter := _ASIDE.sub("", message, count=1)) != message:
        message = shorter
    return message


def short_ports(text: str) -> str:
    """Gi1/0/3 for GigabitEthernet1/0/3, wherever it stands in `text`."""
    return _LONG_PORT.sub(lambda port: short_name(port[0]), text)


def to_the_point(message: str) -> str:
    """A finding's message without the far end that it starts with, so that a cut leaves what is wrong."""
    return short_ports(_FAR_END.sub("", message))


def shortened(row: Row, column: str) -> str:
    """A cell where room is short. Before and after start where they differ, or both would be cut to the same words."""
    text = cell_text(row.get(column))
    if column in _OPPOSITE:
        words, others = text.split(), cell_text(row.get(_OPPOSITE[column])).split()
        pairs = zip(words[:-1], others[:-1], strict=False)
        if alike := len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))):
            text = "…" + " ".join(words[alike:])
    return text if column == "command" else short_ports(text)


def fitted(columns: Sequence[str], widths: Sequence[int], room: int) -> list[int]:
    """The widest columns are cut alike, by as little as makes the table fit. If nothing does, to a quarter of it."""
    end = next((at for at, column in enumerate(columns) if column in _PROSE), len(columns))
    spare = room - 2 * (end - 1) - sum(min(width, _PROSE_AT_LEAST) + 2 for width in widths[end : end + 1])
    floors = [_floor(column, width) for column, width in zip(columns[:end], widths, strict=False)]

    def capped(cap: int) -> list[int]:
        return [min(width, max(cap, floor)) for width, floor in zip(widths, floors, strict=False)]

    if sum(widths[:end]) <= spare:
        return list(widths)
    cap = next((cap for cap in range(room, 0, -1) if sum(capped(cap)) <= spare), room // 4)
    return [*capped(cap), *widths[end:]]


def _floor(column: str, width: int) -> int:
    if column in _OF_A_CHANGE:
        return _CHANGE_AT_LEAST
    return width if column in _WHOLE or width <= _SHORT else max(_AT_LEAST, len(column) + 1)
