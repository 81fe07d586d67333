"""A text to read, set in a thread and drawn a line at a time, so that its length holds up no key."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.console import Console
from rich.style import Style
from rich.text import Text
from textual import work
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from netops.text import strip_controls

_STYLES = ("heading", "code", "fence", "muted", "strong", "error", "good", "warning")


@dataclass(frozen=True, slots=True)
class Passage:
    """`style` is one of the preview's own, or `markdown`."""

    text: str = ""
    style: str = ""


class Preview(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"preview--{name}" for name in _STYLES}
    DEFAULT_CSS = """
    Preview { overflow: hidden auto; padding: 0 1; background: $background; }
    Preview > .preview--heading { color: $text-primary; text-style: bold; }
    Preview > .preview--code { color: $text-accent; }
    Preview > .preview--fence { background: $panel; }
    Preview > .preview--muted { color: $foreground 60%; }
    Preview > .preview--strong { text-style: bold; }
    Preview > .preview--error { color: $text-error; }
    Preview > .preview--good { color: $text-success; }
    Preview > .preview--warning { color: $text-warning; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", "Scroll down", show=False, id="preview.down"),
        Binding("k", "scroll_up", "Scroll up", show=False, id="preview.up"),
    ]

    def __init__(self, passages: Sequence[Passage] = ()) -> None:
        super().__init__()
        self._passages = passages
        self._strips: list[Strip] = []

    def show(self, passages: Sequence[Passage]) -> None:
        if passages != self._passages:
            self._passages = passages
            self._set(from_the_top=True)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._set))

    def on_resize(self) -> None:
        self._set()

    def render_line(self, y: int) -> Strip:
        index, base = self.scroll_offset.y + y, self.visual_style.rich_style
        if index >= len(self._strips):
            return Strip.blank(self.size.width, base)
        return self._strips[index].apply_style(base).crop_extend(0, self.size.width, base)

    @work(exclusive=True)
    async def _set(self, from_the_top: bool = False) -> None:
        if (width := self.size.width - 2) < 1:  # room for the scrollbar, whether or not it will be needed
            return
        styles = {name: self.get_component_rich_style(f"preview--{name}") for name in _STYLES}
        self._strips = await asyncio.to_thread(_strips, self._passages, width, styles)
        self.virtual_size = Size(width, len(self._strips))
        if from_the_top:
            self.scroll_home(animate=False, immediate=True)
        self.refresh()


def _strips(passages: Sequence[Passage], width: int, styles: Mapping[str, Style]) -> list[Strip]:
    console = Console(width=width)
    lines = (line for passage in passages for line in _lines(passage, console, styles))
    return [Strip(Text.assemble(line).render(console)) for line in lines]


def _lines(passage: Passage, console: Console, styles: Mapping[str, Style]) -> Iterator[Text]:
    from palapa_tui.dashboard.widgets.markdown import Typesetter

    text = strip_controls(passage.text).expandtabs(4)
    if passage.style != "markdown":
        yield from Text(text, styles.get(passage.style, "")).wrap(console, console.width)
        return
    source, under_heading = text.split("\n"), True
    for start, lines in Typesetter(console, styles).blocks(text, console.width):
        yield from lines if under_heading else (Text(), *lines)
        under_heading = source[start].startswith("#")
