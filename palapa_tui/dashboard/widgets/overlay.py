"""The base of every screen that opens above the panes."""

import asyncio
import time
from functools import lru_cache
from typing import TypeVar

from rich.segment import Segment
from rich.style import Style
from textual import events, on
from textual.color import Color
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widget import Widget
from textual.worker import Worker

_Result = TypeVar("_Result")
_LONGEST_OPENING = 0.1  # seconds, after which it is drawn as it is
_ROWS_SECONDS = 0.04
_LOOK_SECONDS = 0.001
_CALM_TURNS = 3  # of the event loop without a message


class Overlay(ModalScreen[_Result]):
    """It is first drawn once its widgets have been told their sizes. Textual would draw it three or four times."""

    # As Textual declares it, each change of focus draws the whole screen again.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    is_opening = True
    rows_coming = False  # from the store. It waits a moment for them, and is then drawn once and not twice.
    _opener: Worker[None] | None = None
    _backdrop: list[Strip] | None = None

    @on(events.ScreenResume)
    def _open(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # its widgets were styled as they were mounted, a moment ago
        self._opener = self._opener or self.app.run_worker(self._draw_when_settled, group="opening")

    async def drawn(self) -> None:
        """For work that would hold up the first frame."""
        while self.is_opening:
            await asyncio.sleep(_LOOK_SECONDS)

    async def _draw_when_settled(self) -> None:
        calm, began = 0, time.monotonic()
        while self.rows_coming and time.monotonic() < began + _ROWS_SECONDS:
            await asyncio.sleep(_LOOK_SECONDS)
        deadline = began + _LONGEST_OPENING
        while calm < _CALM_TURNS and time.monotonic() < deadline and self.is_running:
            await asyncio.sleep(0)
            calm = 0 if any(node.message_queue_size for node in self.walk_children(with_self=True)) else calm + 1
            if calm == _CALM_TURNS and self._layout_required:
                calm = 0
                self._on_timer_update()
        self.is_opening = False
        if self.is_running and self.is_active:
            self.refresh_bindings()
            self._draw_first()

    def _draw_first(self) -> None:
        """A dialog's box comes first. The terminal has what is behind it, which is dimmed in the next frame."""
        boxes = [child.region for child in self.displayed_children] if self.styles.background.a < 1 else []
        self._backdrop = []
        self._compositor._dirty_regions = set(boxes or [self.outer_size.region])
        self._compositor_refresh()
        self._repaint_required, self._backdrop = False, None
        if boxes:
            self.refresh()

    def refresh_bindings(self) -> None:
        if not self.is_opening:
            super().refresh_bindings()

    def _extend_compose(self, widgets: list[Widget]) -> None:
        """Each widget costs a millisecond or two. Nothing has a tooltip, and the first toast brings its rack."""

    def _compositor_refresh(self) -> None:
        if not self.is_opening:
            super()._compositor_refresh()

    def _screen_resized(self, size: Size) -> None:
        """A new screen is told its size after its first layout, and Textual would lay it out again."""
        if size != self.outer_size:
            super()._screen_resized(size)

    def render_lines(self, crop: Region) -> list[Strip]:
        """What shows behind its widgets. Textual would send the screen below through Rich, and dim each cell anew."""
        shade, stack = self.styles.background, self.app.screen_stack
        if shade.a == 1 or self._backdrop == [] or self not in stack[1:]:
            return [Strip.blank(crop.width, self.rich_style)] * crop.height
        if self._dirty_regions or self._backdrop is None:
            self._dirty_regions.clear()
            below = stack[stack.index(self) - 1]._compositor.render_strips()
            self._backdrop = [
                Strip([Segment(text, _dimmed(style, shade)) for text, style, _ in line], line.cell_length)
                for line in below
            ]
        lines = [*self._backdrop, *[Strip.blank(0)] * crop.bottom][crop.y : crop.bottom]
        return [line.crop_extend(crop.x, crop.right, self.rich_style) for line in lines]


@lru_cache(maxsize=4096)
def _dimmed(style: Style | None, shade: Color) -> Style:
    style = style.clear_meta_and_links() if style else Style()
    colours = (
        (Color.from_rich_color(each) + shade).rich_color if each else None for each in (style.color, style.bgcolor)
    )
    return style + Style.from_color(*colours)
