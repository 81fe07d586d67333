"""An app that spares itself the work that would hold up a key."""

from typing import Any

from textual import events
from textual._styles_cache import StylesCache
from textual.app import App
from textual.css.styles import StylesBase
from textual.dom import DOMNode
from textual.geometry import Size
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets._toast import ToastRack

from palapa_tui.dashboard.widgets.stylesheet import CachingStylesheet


class LeanApp(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self.stylesheet = CachingStylesheet(variables=self.get_css_variables())

    def _register_child(self, parent: DOMNode, child: Widget, before: int | None, after: int | None) -> None:
        child.set_reactive(Widget.auto_links, False)  # no text here is a link, and each style would be searched for one
        if type(child).render is Widget.render and type(child).render_line is Widget.render_line:
            child._styles_cache = _FrameCache()
        super()._register_child(parent, child, before, after)

    def _refresh_notifications(self) -> None:
        if self._notifications and self.screen_stack and not self.screen.query(ToastRack):
            self.screen.mount(ToastRack(id="textual-toastrack"))
        super()._refresh_notifications()

    @property
    def _background_screens(self) -> list[Screen[Any]]:
        """Nothing shows behind an opaque screen. Textual would lay out the one below, and redraw this one for it."""
        covered = self._screen_stack and self.screen.styles.background.a == 1
        return [] if covered else super()._background_screens

    async def _replace_screen(self, screen: Screen[Any]) -> Screen[Any]:
        """The screen below has been drawn as it resumed. Textual would draw it twice more, and lay it out."""
        screen.post_message(events.ScreenSuspend())
        self.capture_mouse(None)
        await self._prune(screen)
        return screen


class _FrameCache(StylesCache):
    """For a container, whose lines are all alike between its first and its last."""

    def render_line(self, styles: StylesBase, y: int, size: Size, *rest: Any) -> Strip:
        if 1 < y < size.height - 1 and y - 1 in self._cache:
            return self._cache[y - 1]
        return super().render_line(styles, y, size, *rest)
