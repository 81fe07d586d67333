"""A table that draws only the lines on screen, so that its length costs nothing."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.geometry import Offset, Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from netops.results import Row
from netops.rows import cell_text, is_amount
from palapa_tui.dashboard.widgets.column_widths import fitted, shortened, to_width, without_asides
from palapa_tui.dashboard.widgets.painting import without_ansi

TEXT = ""  # the only column of a grid that shows lines of text
_WIDEST = 60
_MEASURED = 50
_MESSAGES = ("message", "problem")
_GUIDES = "│├└ "
_DIGITS = re.compile(r"\d+")
_MAC = re.compile(r"[\da-f]{2}(?::[\da-f]{2}){5}|[\da-f]{4}(?:\.[\da-f]{4}){2}")
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?(?![\d.:/-])")


def sort_key(value: Any) -> tuple[float, str]:
    """Numbers by value, and ports and addresses by their parts (1/1/2 before 1/1/10)."""
    if isinstance(value, int | float):  # its text may be in other units, such as 3d4h
        return value, ""
    text = cell_text(value).casefold()
    if _MAC.fullmatch(text):  # its digits are not decimal
        return float("inf"), text
    number = _NUMBER.match(text)
    return float(number[0]) if number else float("inf"), _DIGITS.sub(lambda run: run[0].zfill(20), text)


def sorted_rows(rows: Sequence[Row], column: str, descending: bool) -> list[Row]:
    """In the order of `sort_key`, with empty cells last."""
    filled = [row for row in rows if row.get(column) not in (None, "")]
    filled.sort(key=lambda row: sort_key(row[column]), reverse=descending)
    return filled + [row for row in rows if row.get(column) in (None, "")]


class Grid(ScrollView, can_focus=True):
    """`tone` styles a cell: good, bad, warning, muted, changed, new or gone. `sign` gives a row's gutter symbol."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"grid--{name}"
        for name in ("header", "cursor", "cell", "marked", "good", "bad", "warning", "muted", "changed", "new", "gone")
    }
    DEFAULT_CSS = """
    Grid > .grid--cell { background: $primary; color: $background; text-style: bold; }
    Grid:nocolor > .grid--cell { background: $background; color: $foreground; text-style: bold reverse; }
    Grid > .grid--warning { color: $text-warning; }
    Grid:nocolor > .grid--bad { text-style: bold; }
    Grid > .grid--muted { color: $foreground 60%; }
    Grid > .grid--changed { color: $text-warning; text-style: bold underline; }
    Grid > .grid--new { color: $text-success; text-style: bold; }
    Grid > .grid--gone { color: $text-error; text-style: strike; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)", "Down", show=False, id="grid.down"),
        Binding("k,up", "move(-1)", "Up", show=False, id="grid.up"),
        Binding("pagedown", "page(1)", "Page down", show=False, id="grid.page_down"),
        Binding("pageup", "page(-1)", "Page up", show=False, id="grid.page_up"),
        Binding("g,home", "jump(0)", "First row", show=False, id="grid.first"),
        Binding("G,end", "jump(-1)", "Last row", show=False, id="grid.last"),
        Binding("h,left", "pan(-1)", "Left", show=False, id="grid.left"),
        Binding("l,right", "pan(1)", "Right", show=False, id="grid.right"),
    ]

    def __init__(self, whole_columns: bool = False, cell_cursor: bool = False, fit: bool = False) -> None:
        """`whole_columns` leaves out a column that the right edge would cut, unless it is one of the first two.

        With `fit`, a table that is too wide shortens its cells, and then cuts its widest columns.
        """
        super().__init__()
        self.whole_columns = whole_columns
        self.rows: Sequence[Row] = ()
        self.columns: Sequence[str] = ()
        self.styles.scrollbar_size_horizontal = 0  # a line's last cell tells that there is more
        self.cell_cursor = cell_cursor
        self.widest = _WIDEST  # of any column but the last
        self.cursor = 0
        self.column_cursor = 0
        self.order: tuple[str, bool] | None = None  # the column, and whether it descends
        self.is_marked: Callable[[Row], bool] = lambda row: False
        self.tone: Callable[[Row, str], str | None] = lambda row, column: None
        self.sign: Callable[[Row], str] = lambda row: ""
        self.moved: Callable[[], None] = lambda: None  # called once the cursor, or what is under it, may have changed
        self.chosen: Callable[[], object] = lambda: None  # called on a double click
        self._fits, self._tight = fit, False
        self._wanted: list[int] = []  # the widths before any is cut to fit
        self._widths: list[int] = []
        self._amounts: dict[str, bool] = {}  # whether a column has shown nothing but numbers
        self._styles: dict[str, Style] = {}
        self._width, self._line_room, self._offset = 0, 1, Offset()  # of the lines being drawn; each is slow to look up

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def current_column(self) -> str:
        return self.columns[self.column_cursor] if self.columns else TEXT

    @property
    def cut_columns(self) -> list[str]:
        """Those that were narrowed to fit."""
        return [name for name, has, wants in zip(self.columns, self._widths, self._wanted, strict=True) if has < wants]

    @property
    def _has_cells(self) -> bool:
        return self.cell_cursor and bool(self._header_lines)

    @property
    def _room(self) -> int:
        return max(1, self.scrollable_content_region.width - 3)

    @property
    def _header_lines(self) -> int:
        return 0 if TEXT in self.columns or not self.columns else 1

    def show(self, rows: Sequence[Row], columns: Sequence[str], cursor: int = 0, steady: bool = False) -> None:
        """`steady` lets no column narrow, so that fresh rows of the same table do not make it jump."""
        earlier = dict(zip(self.columns, self._wanted, strict=True)) if steady else {}
        self.column_cursor = list(columns).index(self.current_column) if self.current_column in columns else 0
        self.rows, self.columns = rows, columns
        self._wanted = [earlier.get(column, 0) for column in columns]
        self._tight &= steady
        self._amounts = self._amounts if steady else {}
        self._widen(rows[:_MEASURED])
        self._move_to(cursor)

    def cycle_order(self) -> None:
        """Step to the next column to sort by; after the last comes the original order."""
        following = list(self.columns).index(self.order[0]) + 1 if self.order else 0
        self.order = (self.columns[following], False) if following < len(self.columns) else None

    def reverse_order(self) -> None:
        if self.columns:
            self.order = (self.order[0], not self.order[1]) if self.order else (self.columns[0], True)

    def action_move(self, step: int) -> None:
        self._move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self._move_to(self.cursor + step * max(1, self.size.height - 2))

    def action_jump(self, index: int) -> None:
        self._move_to(index % max(1, len(self.rows)))

    def action_pan(self, step: int) -> None:
        if self._has_cells:
            self._move_across(self.column_cursor + step)
        else:
            self.scroll_relative(x=step * max(1, self.size.width // 3), animate=False)

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No style depends on the focus, and Textual would work out those of every tone again."""
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if self._has_cells:
            ends = accumulate(width + 2 for width in self._widths)
            self._move_across(sum(end <= self.scroll_offset.x + event.x - 2 for end in ends))
        if event.y >= self._header_lines:
            self._move_to(self.scroll_offset.y + event.y - self._header_lines)
            if event.chain == 2:
                self.chosen()

    def on_resize(self) -> None:
        self._widen(())
        self._move_to(self.cursor)

    def render_lines(self, crop: Region) -> list[Strip]:
        before, top = (self._widths, dict(self._amounts)), self.scroll_offset.y
        self._widen(self.rows[top : top + self.size.height])
        if (self._widths, self._amounts) != before:
            self.refresh()
        self._width, self._line_room, self._offset = self.size.width, self._room, self.scroll_offset
        return super().render_lines(crop)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles = {}

    def get_line_filters(self) -> Sequence[LineFilter]:
        return without_ansi(super().get_line_filters())

    def render_line(self, y: int) -> Strip:
        base, (left, top) = self._style(""), self._offset
        index = top + y - self._header_lines
        if y < self._header_lines:
            base += self._style("header")
            gutter, cells = "  ", [(self._heading(column), base) for column in self.columns]
        elif index < len(self.rows):
            row, lit = self.rows[index], index == self.cursor and self.has_focus
            marked = self.is_marked(row)
            if lit or marked:
                base += self._style("cursor" if lit else "marked")
            gutter = ("▌" if lit else " ") + ("*" if marked else self.sign(row) or " ")
            cells = [(self._text(row, each), self._cell_style(row, each, base, lit)) for each in self.columns]
        else:
            return Strip.blank(self._width, base)
        room, widths = self._line_room, self._widths
        ends = list(accumulate(width + 2 for width in widths))
        if not left:
            cells = [
                (without_asides(text, min(width, room - start)) if column in _MESSAGES else text, style)
                for (text, style), column, width, start in zip(cells, self.columns, widths, [0, *ends], strict=False)
            ]
        cut = sum(end - 2 <= left + room for end in ends)  # the first column that does not fit
        beyond = zip(cells[cut:], [0, *ends][cut:], strict=False)
        # The heading tells of further columns, and a row only of a cell that the edge runs through.
        last = ends[-1] if y < self._header_lines else left + room
        runs_on = (text and start < last and start + cell_len(text) > left + room for (text, _), start in beyond)
        edge = "…" if any(runs_on) else " "
        if self.whole_columns:
            cells, edge = cells[: max(2, cut)], edge if y < self._header_lines else " "
        line: list[Segment] = []
        for (text, style), width, column in zip(cells[: max(2, cut + 1)], widths, self.columns, strict=False):
            if self._amounts.get(column) and (padding := max(0, width - cell_len(text))):
                line.append(Segment(" " * padding, base))
                width -= padding
            # An underline or a strike is kept off the padding.
            shown = to_width(text, min(width, left + room + 1))
            if not line and self._header_lines and (guides := len(shown) - len(shown.lstrip(_GUIDES))):
                line.append(Segment(shown[:guides], base + self._style("muted")))
                shown = shown[guides:]
            kept = (shown.rstrip() or shown) if style.underline or style.strike else shown
            line += [Segment(kept, style), Segment(" " * (len(shown) - len(kept) + 2), base)]
        within = (
            Strip(line).crop_extend(left, left + room, base) if left else Segment.adjust_line_length(line, room, base)
        )
        return Strip(Segment.simplify([Segment(gutter, base), *within, Segment(edge, base)]), room + 3)

    def _text(self, row: Row, column: str) -> str:
        return shortened(row, column) if self._tight else cell_text(row.get(column))

    def _cell_style(self, row: Row, column: str, base: Style, lit: bool) -> Style:
        tone = self.tone(row, column)
        style = base + self._style(tone) if tone else base
        if not lit:
            return style
        here = self._style("cell") if self._has_cells and column == self.current_column else None
        return base + here + Style(underline=style.underline, strike=style.strike)

    def _style(self, name: str) -> Style:
        if name not in self._styles:
            whole = name in ("cursor", "cell", "muted")  # their colours are blends
            style = self.get_component_rich_style(f"grid--{name}", partial=not whole) if name else self.rich_style
            self._styles[name] = Style(color=style.color) if name == "muted" else style
        return self._styles[name]

    def _heading(self, column: str) -> str:
        arrow = "↑↓"[self.order[1]] if self.order and self.order[0] == column else ""
        return cell_text(column).upper() + arrow

    def _widen(self, rows: Sequence[Row]) -> None:
        widths = []
        for column, width in zip(self.columns, self._wanted, strict=True):
            texts = [text for row in rows if (text := self._text(row, column))]
            if texts and column != TEXT and self._amounts.get(column, True):
                self._amounts[column] = all(map(is_amount, texts))
            longest = max(map(cell_len, texts), default=0)
            width = max(width, cell_len(self._heading(column)))
            widths.append(max(width, longest if column == self.columns[-1] else min(longest, self.widest)))
        self._wanted = widths
        if self._fits and self._header_lines and self.size.width and sum(widths) + 2 * len(widths) - 2 > self._room:
            if not self._tight:
                self._tight, self._wanted = True, [0] * len(widths)
                self._widen([*self.rows[:_MEASURED], *rows])
                return
            widths = fitted(self.columns, widths, self._room)
        self._widths = widths
        self.virtual_size = Size(sum(widths) + 2 * len(widths) + 1, len(self.rows) + self._header_lines)

    def _move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.rows) - 1))
        room = max(1, self.scrollable_content_region.height - self._header_lines)
        top = min(self.cursor, max(self.scroll_offset.y, self.cursor - room + 1), max(0, len(self.rows) - room))
        self.scroll_to(y=top, animate=False, force=True, immediate=True)
        self.refresh()
        self.moved()

    def _move_across(self, index: int) -> None:
        self.column_cursor = max(0, min(index, len(self.columns) - 1))
        start = sum(width + 2 for width in self._widths[: self.column_cursor])
        left = min(start, max(self.scroll_offset.x, start + self._widths[self.column_cursor] - self._room))
        self.scroll_to(x=left, animate=False, force=True, immediate=True)
        self.refresh()
        self.moved()
