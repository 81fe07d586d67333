"""Drawing the overview's entries, with a cursor among them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from palapa_tui.dashboard.overview.canvas import Entry
from palapa_tui.dashboard.widgets.painting import without_ansi

_TONES = ("good", "bad", "warning", "muted", "faint", "accent", "heading", "cursor")


class Board(Widget, can_focus=True):
    """`arrange` gives the entries for a width and a height. It is called only when the board is about to be drawn."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"board--{tone}" for tone in _TONES}
    DEFAULT_CSS = """
    Board { height: 1fr; background: $background; }
    Board > .board--good { color: $text-success; }
    Board > .board--bad { color: $text-error; }
    Board > .board--warning { color: $text-warning; }
    Board > .board--muted { color: $foreground 62%; }
    Board > .board--faint { color: $foreground 28%; }
    Board > .board--accent { color: $text-accent; }
    Board > .board--heading { color: $text-primary; }
    Board > .board--cursor { background: $primary 25%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(0, 1)", "Down", show=False, id="overview.down"),
        Binding("k,up", "move(0, -1)", "Up", show=False, id="overview.up"),
        Binding("h,left", "move(-1, 0)", "Left", show=False, id="overview.left"),
        Binding("l,right", "move(1, 0)", "Right", show=False, id="overview.right"),
    ]

    def __init__(self, arrange: Callable[[int, int], Sequence[Entry]], chosen: Callable[[], None]) -> None:
        """`chosen` is called on a double click."""
        super().__init__()
        self._arrange, self._chosen = arrange, chosen
        self._entries: Sequence[Entry] = ()
        self._arranged_for: tuple[int, int] | None = None
        self._key: tuple[str, ...] = ()
        self._styles: dict[str, Style] = {}
        self._rows: dict[int, list[Entry]] = {}  # on each line that is being drawn
        self._lit: Entry | None = None

    @property
    def entries(self) -> Sequence[Entry]:
        if (size := (self.size.width - 2, self.size.height)) != self._arranged_for and min(size) > 0:
            self._entries, self._arranged_for = self._arrange(*size), size
        return self._entries

    @property
    def current(self) -> Entry | None:
        """If the cursor's entry has gone, the first of its section, or else of all."""
        stops = [each for each in self.entries if each.key]
        return max(stops, key=lambda each: (each.key == self._key, each.key[:1] == self._key[:1]), default=None)

    def outdate(self) -> None:
        """Only the lines that differ are drawn again, and none while the board is out of sight."""
        if self.is_on_screen and self.screen.is_current:
            before, self._arranged_for = self._looks(), None
            self._draw_again((y, len(lines)) for _, y, _, lines in before ^ self._looks())
        else:
            self._arranged_for = None
            self.refresh()

    def go_to(self, section: str) -> None:
        self._stand_on(next((each for each in self.entries if each.key[:1] == (section,)), None))

    def action_move(self, right: int, down: int) -> None:
        """To the nearest entry that way. Up and down keep to a column where they can."""
        if here := self.current:

            def distance(entry: Entry) -> tuple[int, int, int]:
                apart = entry.x >= here.x + here.width or here.x >= entry.x + entry.width
                return apart and not right, abs(entry.y - here.y), abs(entry.x - here.x)

            ahead = (e for e in self.entries if e.key and (e.x - here.x) * right + (e.y - here.y) * down > 0)
            self._stand_on(min(ahead, key=distance, default=None))

    def on_click(self, event: events.Click) -> None:
        for entry in self.entries:
            if entry.key and 0 <= event.x - 1 - entry.x < entry.width and 0 <= event.y - entry.y < len(entry.lines):
                self._stand_on(entry)
                if event.chain == 2:
                    self._chosen()

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No style depends on the focus, and Textual would work out those of every tone again."""
        self._stand_on(self.current)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles = {}

    def get_line_filters(self) -> Sequence[LineFilter]:
        return without_ansi(super().get_line_filters())

    def render_lines(self, crop: Region) -> list[Strip]:
        self._rows, self._lit = defaultdict(list), self.current if self.has_focus else None
        for entry in sorted(self.entries, key=lambda each: each.x):
            for y in range(entry.y, entry.y + len(entry.lines)):
                self._rows[y].append(entry)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        base, segments, x = self._style(""), [], 0
        for entry in self._rows.get(y, ()):
            lit = " cursor" if entry is self._lit else ""
            segments += [Segment(" " * (entry.x - x), base), Segment("▌" if lit else " ", self._style(f"heading{lit}"))]
            segments += (Segment(text, self._style(tones + lit)) for text, tones in entry.lines[y - entry.y] if text)
            x = entry.x + entry.width + 1
        return Strip(Segment.simplify(Segment.adjust_line_length(segments, width := self.size.width, base)), width)

    def _looks(self) -> set[tuple[int, int, bool, tuple[object, ...]]]:
        current = self.current
        return {(each.x, each.y, each is current, tuple(map(tuple, each.lines))) for each in self.entries}

    def _stand_on(self, entry: Entry | None) -> None:
        if entry:
            left, self._key = self.current, entry.key
            self._draw_again((each.y, len(each.lines)) for each in (left, entry) if each)

    def _draw_again(self, stretches: Iterable[tuple[int, int]]) -> None:
        if regions := [Region(0, y, self.size.width, height) for y, height in stretches]:
            self.refresh(*regions)

    def _style(self, tones: str) -> Style:
        if tones not in self._styles:
            style = self.rich_style
            for tone in tones.split():
                if tone == "bold":
                    style += Style(bold=True)
                else:
                    own = self.get_component_rich_style(f"board--{tone}")
                    style += Style(bgcolor=own.bgcolor) if tone == "cursor" else Style(color=own.color)
            self._styles[tones] = style
        return self._styles[tones]
