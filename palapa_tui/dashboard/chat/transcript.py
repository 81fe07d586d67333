"""What has been said. Only the entries in view are laid out, so the length of a chat costs a key nothing."""

import time
from collections.abc import Callable
from typing import Any, ClassVar

from rich.style import Style
from rich.text import Text
from textual.containers import VerticalScroll
from textual.geometry import Offset, Region
from textual.selection import Selection
from textual.strip import Strip

from netops.text import strip_controls
from palapa_tui.dashboard.chat.entries import ChatEntry, EntryLines, Kind
from palapa_tui.dashboard.widgets.key_names import key_hint

WINDOW = 24  # entries that keep their lines once they are out of view
_KEPT = 2000
_BATCH_SECONDS = 0.05
_WHEEL_LINES = 3
_PARTS = "user heading code fence muted unverified reasoning call notice warning error evidence more"
_Place = tuple[int, int]  # an entry's index, and one of its lines


class ChatLog(VerticalScroll, can_focus=False):
    """It scrolls from the entry at its top, so no key needs its whole height.

    `scroll_y`, `max_scroll_y` and `scroll_to` count from the first line, and so lay out all the entries that they pass.
    """

    ALLOW_SELECT = True
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"transcript--{part}" for part in _PARTS.split()}

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[ChatEntry] = []
        self.changed: Callable[[], object] = lambda: None  # called when it may need more lines, or fewer
        self._top: _Place | None = None  # None follows the end
        self._sheets: dict[ChatEntry, EntryLines] = {}
        self._palette: dict[str, Style] = {}
        self._view: list[Text] = []
        self._base = Style()
        self._unfolded = False
        self._growing = False
        self._layout_seconds = 0.0

    @property
    def is_container(self) -> bool:
        return False

    @property
    def is_scrollable(self) -> bool:
        """Or Textual would read `scroll_y` at each layout."""
        return False

    @property
    def scroll_offset(self) -> Offset:
        """The lines that it draws are already those in view."""
        return Offset()

    @property
    def scroll_y(self) -> float:
        return self._lines_above(self._top or self._end())

    @scroll_y.setter
    def scroll_y(self, y: float) -> None:
        self._go(self._moved((0, 0), round(y)))

    @property
    def max_scroll_y(self) -> int:
        return self._lines_above(self._end())

    @property
    def is_vertical_scroll_end(self) -> bool:
        return self._top is None

    def on_mount(self) -> None:
        self._lay_out_anew()

    def add(self, kind: Kind, text: str) -> None:
        self.entries.append(ChatEntry(kind, strip_controls(text)))
        if len(self.entries) > _KEPT:
            del self.entries[0]
            self._top = self._top and max((0, 0), (self._top[0] - 1, self._top[1]))
        if kind == "user":
            self._top = None
        self.refresh()
        self.changed()

    def lines_needed(self, most: int) -> int:
        """Up to `most`. The welcome makes way for whatever follows it."""
        lines = 0
        for index in reversed(range(len(self.entries) if self.size.width else 0)):
            if lines >= most or (lines and self.entries[index].kind == "welcome"):
                break
            lines += len(self._lines(index))
        return min(most, max(1, lines))

    def extend(self, kind: Kind, text: str) -> None:
        """Add a streamed piece to the last entry, if that is of the same kind. Pieces are drawn in batches."""
        if self.entries and self.entries[-1].kind == kind:
            self.entries[-1].text += strip_controls(text)
            if not self._growing:
                self._growing = True
                self.set_timer(max(_BATCH_SECONDS, 5 * self._layout_seconds), self._draw_growth)
        elif text.strip():
            self.add(kind, text)

    def mark_unverified(self, values: tuple[str, ...]) -> None:
        """Mark `values` in all that was answered since the last question."""
        for entry in self.entries[self._last_question() :]:
            if entry.kind == "answer":
                entry.unverified = values
                self._sheets.pop(entry, None)
        self.refresh()

    def show_from_question(self) -> None:
        """A report leads with what matters most, so a long one is shown from its top."""
        self._go((self._last_question(), 0))

    def clear(self) -> None:
        self.entries.clear()
        self._top = None
        self._lay_out_anew()

    def toggle_reasoning(self) -> None:
        self._unfolded = not self._unfolded
        self._lay_out_anew()

    def page(self, step: int) -> None:
        self._scroll_lines(step * max(1, self.size.height - 2))

    def scroll_to(self, x: float | None = None, y: float | None = None, **options: Any) -> None:
        if y is not None:
            self.scroll_y = y
        if on_complete := options.get("on_complete"):
            self.call_after_refresh(on_complete)

    def scroll_home(self, *_: Any, **__: Any) -> None:
        self._go((0, 0))

    def scroll_end(self, *_: Any, **__: Any) -> None:
        self._go(self._end())

    def scroll_up(self, *_: Any, **__: Any) -> None:
        self._scroll_lines(-1)

    def scroll_down(self, *_: Any, **__: Any) -> None:
        self._scroll_lines(1)

    def scroll_page_up(self, *_: Any, **__: Any) -> None:
        self.page(-1)

    def scroll_page_down(self, *_: Any, **__: Any) -> None:
        self.page(1)

    def on_resize(self) -> None:
        if self._top:
            self._go(self._top)  # with more room, the end may have come into view
        self.changed()

    def on_mouse_scroll_up(self) -> None:
        self._scroll_lines(-_WHEEL_LINES)

    def on_mouse_scroll_down(self) -> None:
        self._scroll_lines(_WHEEL_LINES)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._palette = {}
        self._sheets.clear()

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract("\n".join(line.plain.rstrip() for line in self._view)), "\n"

    def render_lines(self, crop: Region) -> list[Strip]:
        began, height = time.monotonic(), self.size.height
        index, skipped = self._top or self._end()
        view: list[Text] = []
        first = index
        while index < len(self.entries) and len(view) <= height:
            view += self._lines(index)[skipped : skipped + height + 1]
            index, skipped = index + 1, 0
        if len(view) > height > 1:
            more = f" ▼ more below ({key_hint(self.app, 'chat.page_down')}) "
            view[height - 1] = Text.assemble(" " * (self.size.width - len(more)), (more, self._styles()["more"]))
        self._view, self._base = view[:height], self.rich_style
        for entry in list(self._sheets)[: -(WINDOW + index - first)]:
            del self._sheets[entry]
        self._layout_seconds = time.monotonic() - began
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._view[y] if y < len(self._view) else Text()
        if self.text_selection and (span := self.text_selection.get_span(y)):
            line = line.copy()
            line.stylize(Style(reverse=True), span[0], None if span[1] < 0 else span[1])
        segments = Text.assemble(line).render(self.app.console)  # `render` alone leaves out the line's own style
        strip = Strip(segments).apply_style(self._base)
        return strip.crop_extend(0, self.size.width, self._base).apply_offsets(0, y)

    def _draw_growth(self) -> None:
        self._growing = False
        self.refresh()
        self.changed()

    def _lay_out_anew(self) -> None:
        self._sheets.clear()
        self.refresh()
        self.changed()

    def _last_question(self) -> int:
        return next((at for at in reversed(range(len(self.entries))) if self.entries[at].kind == "user"), 0)

    def _styles(self) -> dict[str, Style]:
        if not self._palette:
            for part in _PARTS.split():
                whole = self.get_component_rich_style(f"transcript--{part}")
                own = self.get_component_rich_style(f"transcript--{part}", partial=True)
                # Translucent colours are blended only in the whole style.
                self._palette[part] = own + Style(
                    color=own.color and whole.color, bgcolor=own.bgcolor and whole.bgcolor
                )
        return self._palette

    def _lines(self, index: int) -> list[Text]:
        """An entry's lines, with the gap that follows it."""
        entry, width = self.entries[index], max(10, self.size.width)
        sheet = self._sheets.pop(entry, None)
        if sheet is None or sheet.width != width:
            folded = "" if self._unfolded else key_hint(self.app, "chat.reasoning")
            sheet = EntryLines(entry, width, self.app.console, self._styles(), folded)
        self._sheets[entry] = sheet
        if not (self._growing and sheet.lines):
            sheet.catch_up()
        following = self.entries[index + 1].kind if index + 1 < len(self.entries) else None
        close = following is None or (entry.kind, following) in (("call", "call"), ("warning", "evidence"))
        return sheet.lines if close else [*sheet.lines, Text()]

    def _lines_above(self, place: _Place) -> int:
        return sum(len(self._lines(index)) for index in range(place[0])) + place[1]

    def _end(self) -> _Place:
        """The top of the last page."""
        return self._moved((len(self.entries), 0), -self.size.height)

    def _moved(self, place: _Place, lines: int) -> _Place:
        index, line = place[0], place[1] + lines
        while line < 0 < index:
            index -= 1
            line += len(self._lines(index))
        while index < len(self.entries) - 1 and line >= (length := len(self._lines(index))):
            index, line = index + 1, line - length
        return index, max(0, line)

    def _scroll_lines(self, lines: int) -> None:
        self._go(self._moved(self._top or self._end(), lines))

    def _go(self, place: _Place) -> None:
        self._top = place if place < self._end() else None
        self.refresh()
