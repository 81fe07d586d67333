"""The table of devices. As it narrows, words give way to symbols, so that no column that matters is lost."""

from collections.abc import Callable, Iterable, Sequence
from textwrap import wrap

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from netops.platform_registry import platform_facts
from netops.results import Row
from netops.rows import cell_text
from palapa_tui.dashboard.devices.rows import COLUMNS
from palapa_tui.dashboard.widgets.column_widths import to_width
from palapa_tui.dashboard.widgets.grid import Grid
from palapa_tui.dashboard.widgets.severity import COLOURS, SYMBOLS, TONES

# By the symbol of a state or a finding.
STYLES = {"●": COLOURS["ok"], "○": ""} | {symbol: COLOURS[name] for name, symbol in SYMBOLS.items()}
_GRID_TONES = {"●": TONES["ok"], "○": "muted"} | {symbol: TONES[name] for name, symbol in SYMBOLS.items()}
_SHORT_HEADINGS = {"state": "UP", "platform": "OS", "finding": "FAULT"}
_WIDEST = 32
_GUTTER = 2


class DeviceList(Grid):
    def __init__(self, sentence: Callable[[str], str]) -> None:
        """`sentence` gives a device's finding in full, for a table that has the room."""
        super().__init__(whole_columns=True)
        self.remark = ""  # shown while there are no rows
        self.is_stale: Callable[[str, str], bool] = lambda name, column: False
        self._sentence = sentence
        self._needs = {column: len(column) for column in COLUMNS} | {"short": 2}
        self._plans: dict[int, tuple[dict[str, int], set[str], int]] = {}

    def measure(self, rows: Iterable[Row], columns: Iterable[str] = COLUMNS) -> None:
        """Size the columns by all devices, so that they keep still while a filter is typed."""
        listed = list(rows)
        for column in columns:
            texts = {row[column] or "" for row in listed}
            self._needs[column] = min(_WIDEST, max(map(cell_len, {column, *texts})))
            if column == "platform":
                self._needs["short"] = max(map(len, {"OS", *map(_short, texts)}))
        self._plans.clear()
        self.refresh()

    def render_line(self, y: int) -> Strip:
        base, index, width = self._style(""), self._offset.y + y - 1, self._width
        if not self.rows:
            lines = wrap(cell_text(self.remark), max(1, width - 2))
            return Strip([Segment(f" {''.join(lines[y : y + 1])}", base)]).crop_extend(0, width, base)
        if index >= len(self.rows):
            return Strip.blank(width, base)
        room = width - self.scrollbar_size_vertical
        widths, abbreviated, gap = self._plans.get(room) or self._plans.setdefault(room, self._plan(room - _GUTTER - 1))
        if y == 0:
            base += self._style("header")
            texts, gutter, lit = {column: self._title(column, abbreviated) for column in widths}, "  ", True
        else:
            row = self.rows[index]
            marked, lit = self.is_marked(row), index == self.cursor and self.has_focus
            if lit or marked:
                base += self._style("cursor" if lit else "marked")
            gutter = ("▌" if lit else " ") + ("*" if marked else " ")
            texts = {column: self._cell(row, column, column in abbreviated, size) for column, size in widths.items()}
        tones = {} if lit else self._tones(self.rows[index])
        line = [Segment(gutter, base)]
        for column, text in texts.items():
            tone = tones.get(column)
            line.append(Segment(to_width(text, widths[column]) + " " * gap, base + self._style(tone) if tone else base))
        return Strip(Segment.simplify(Segment.adjust_line_length(line, width, base)), width)

    def _tones(self, row: Row) -> dict[str, str | None]:
        """A device that answers and has a fault is not green. Its name has the fault's colour."""
        tones = {
            column: "muted" if self.is_stale(row["name"], column) else _GRID_TONES.get(row[column][:1])
            for column in ("state", "finding")
        }
        if row["finding"] and tones["state"] == "good":
            tones["state"] = None
        fault = tones["state"] if row["state"][0] == "✗" else tones["finding"]
        return tones | {"name": None if self.is_marked(row) or fault == "muted" else fault}

    def _widen(self, rows: Sequence[Row]) -> None:
        """`measure` sizes the columns. The screen is laid out again only when the scrollbar comes or goes."""
        size = Size(0, len(self.rows) + 1)
        if self.show_vertical_scrollbar != (size.height > self.size.height):
            self.virtual_size = size
        elif size != self.virtual_size:
            self.set_reactive(Widget.virtual_size, size)
            if self.show_vertical_scrollbar:
                self.vertical_scrollbar.window_virtual_size = size.height

    def _title(self, column: str, abbreviated: set[str]) -> str:
        title = _SHORT_HEADINGS[column] if column in abbreviated else column.upper()
        if self.order and self.order[0] == column:
            arrow = "↑↓"[self.order[1]]
            return title[:-1] + arrow if column in abbreviated else title[: max(1, self._needs[column] - 1)] + arrow
        return title

    def _cell(self, row: Row, column: str, abbreviated: bool, width: int) -> str:
        if column == "finding" and width > _WIDEST:
            return self._sentence(row["name"])
        text = cell_text(row[column])
        return text if not abbreviated else _short(text) if column == "platform" else text[:1]

    def _plan(self, room: int) -> tuple[dict[str, int], set[str], int]:
        """The width of each column that is shown, those that are in brief, and the gap between them.

        Only a name is ever cut. Another column that does not fit is left to the lines below the list.
        """
        needs, abbreviated = self._needs, set(_SHORT_HEADINGS)
        widths = {"name": needs["name"]} | {column: len(_SHORT_HEADINGS[column]) for column in ("state", "finding")}
        gap = 1

        def spare() -> int:
            return room - sum(widths.values()) - gap * (len(widths) - 1)

        widths["name"] = max(min(6, widths["name"]), widths["name"] + min(0, spare()))
        for column, size in (("platform", needs["short"]), ("site", needs["site"])):
            if size + gap <= spare():
                widths[column] = size
        for step in ("state", "finding", "gap", "platform", "role", "host"):
            if step == "gap":
                gap += spare() >= len(widths) - 1
            elif needs[step] - widths.get(step, -gap) <= spare():
                widths[step] = needs[step]
                abbreviated.discard(step)
            elif step in ("platform", "role"):
                break
        if "finding" not in abbreviated:
            widths["finding"] += max(0, spare())
        return {column: widths[column] for column in COLUMNS if column in widths}, abbreviated, gap


def _short(platform: str) -> str:
    return platform_facts("label").get(platform) or platform.rpartition("_")[2]
