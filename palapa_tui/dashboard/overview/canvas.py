"""Lines of toned text, and the entries among them that the cursor can stand on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len
from textual.message import Message

from netops.rows import cell_text
from palapa_tui.dashboard.widgets.column_widths import to_width

Span = tuple[str, str]  # text, and its tones
Line = list[Span]


@dataclass(frozen=True, slots=True)
class Entry:
    lines: Sequence[Line]
    width: int
    key: tuple[str, ...] = ()  # its section, and what it is of. The cursor passes over an entry without one.
    opens: Callable[[], Message] | None = None
    devices: str = "all"  # a selector of what it is about
    x: int = 0
    y: int = 0

    def moved(self, right: int, down: int) -> "Entry":
        return replace(self, x=self.x + right, y=self.y + down)


def stacked(entries: Sequence[Entry], top: int = 0) -> list[Entry]:
    placed = []
    for entry in entries:
        placed.append(entry.moved(0, top))
        top += len(entry.lines)
    return placed


def remark(text: str, width: int, tone: str = "muted") -> Entry:
    return Entry([fit([(text, tone)], width)], width)


def shortened(text: str, width: int) -> str:
    return to_width(text, min(max(1, width), cell_len(text)))


def length(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def fit(line: Line, width: int, right: Line | None = None) -> Line:
    """Exactly that wide, with `right` at its right edge. Whatever a device wrote is made harmless here."""
    right = [(cell_text(text), tone) for text, tone in right or ()]
    right = right if length(right) < width else []
    room, fitted = width - length(right), []
    for text, tone in line:
        text = cell_text(text)
        if cell_len(text) > room > 0:
            text = to_width(text, room)
        if room > 0:
            fitted.append((text, tone))
            room -= cell_len(text)
    return [*fitted, (" " * room, ""), *right]
