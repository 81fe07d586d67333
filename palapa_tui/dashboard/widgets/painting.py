"""Painting a frame with less work. It is half of what a key costs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import textual.screen
import textual.strip
from rich.segment import Segment
from textual._compositor import Compositor
from textual._styles_cache import StylesCache
from textual.color import Color
from textual.css.styles import StylesBase
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region, Size, Spacing
from textual.strip import Strip

# Each line has seven caches, which are most of the cost of making, freeing and collecting it. They never hold much.
vars(textual.strip)["FIFOCache"] = lambda _size: {}
# A frame that follows another waits up to two of these, which at Textual's 60 a second is most of what a key may take.
vars(textual.screen)["UPDATE_PERIOD"] = 1 / 200


def without_ansi(filters: Sequence[LineFilter]) -> list[LineFilter]:
    """For a widget that draws only in the theme's colours, and dims nothing. That filter would copy each line."""
    return [each for each in filters if not isinstance(each, ANSIToTruecolor)]


class LeanCompositor(Compositor):
    """It asks a widget only for lines that show and have changed. Textual asks for every line of all that is near."""

    def _render_chops(self, crop: Region, is_rendered_line: Callable[[int], bool]) -> Sequence[Mapping[int, Strip]]:
        cuts = self.cuts
        chops: list[dict[int, Strip | None]] = [dict.fromkeys(each[:-1]) for each in cuts]
        for widget, (region, clip) in self.visible_widgets.items():  # from the front
            shown = region.intersection(clip)
            if not (wanted := shown.intersection(crop)):
                continue
            (left, right), (first, last) = shown.column_span, wanted.column_span
            lines = [
                y
                for y in filter(is_rendered_line, wanted.line_range)
                if any(
                    strip is None and start < last and end > first
                    for (start, strip), end in zip(chops[y].items(), cuts[y][1:], strict=True)
                )
            ]
            if not lines:
                continue
            top, height = lines[0], lines[-1] - lines[0] + 1
            strips = widget.render_lines(Region(left - region.x, top - region.y, shown.width, height))
            for y in lines:
                own, line = [cut for cut in cuts[y] if left <= cut <= right], chops[y]
                for cut, strip in zip(own, strips[y - top].divide([cut - left for cut in own[1:]]), strict=False):
                    if line[cut] is None:
                        line[cut] = strip
        return cast("Sequence[Mapping[int, Strip]]", chops)


class LeanStylesCache(StylesCache):
    """The border and the padding beside the content are worked out for one line, and serve them all."""

    def __init__(self, has_content: bool) -> None:
        super().__init__()
        self._has_content = has_content
        self._edges: tuple[list[Segment], list[Segment]] | None = None
        self._content_lines = range(0)

    def render_widget(self, widget: Any, crop: Region) -> list[Strip]:
        styles, self._edges = widget.styles, None
        is_plain = not (styles.tint.a or styles.has_rule("hatch") or any(styles.outline.spacing))
        self._content_lines = range(0)
        if is_plain and styles.text_opacity == widget.opacity == 1:
            self._content_lines = range(top := styles.gutter.top, top + widget.size.height)
        return super().render_widget(widget, crop)

    def render_line(
        self,
        styles: StylesBase,
        y: int,
        size: Size,
        content_size: Size,
        padding: Spacing,
        base_background: Color,
        background: Color,
        render_content_line: Callable[[int], Strip],
        *rest: Any,
    ) -> Strip:
        frame = styles, y, size, content_size, padding, base_background, background
        if y not in (lines := self._content_lines):
            return super().render_line(*frame, render_content_line, *rest)
        if not self._has_content and y - 1 in lines and y - 1 in self._cache and y - 1 not in self._dirty_lines:
            return self._cache[y - 1]
        if self._edges is None:
            mark = Segment("")
            around = list(super().render_line(*frame, lambda _: Strip([mark], content_size.width), *rest))
            self._edges = around[: around.index(mark)], around[around.index(mark) + 1 :]
        inner, (left, right) = self.get_inner_outer(base_background, background)[0], self._edges
        content = render_content_line(y - lines.start).adjust_cell_length(content_size.width, inner.rich_style)
        return Strip([*left, *content, *right], size.width) if left or right else content
