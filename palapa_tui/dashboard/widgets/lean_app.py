"""An app that spares itself the work that would hold up a key."""

from functools import partial
from typing import Any

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.widget import Widget
from textual.widgets._toast import ToastRack

from palapa_tui.dashboard.widgets.painting import LeanCompositor, LeanStylesCache
from palapa_tui.dashboard.widgets.stylesheet import CachingStylesheet


class LeanApp(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self.stylesheet = CachingStylesheet(variables=self.get_css_variables())

    def _register_child(self, parent: DOMNode, child: Widget, before: int | None, after: int | None) -> None:
        child.set_reactive(Widget.auto_links, False)  # no text here is a link, and each style would be searched for one
        is_container = type(child).render is Widget.render and type(child).render_line is Widget.render_line
        child._styles_cache = LeanStylesCache(has_content=not is_container)
        if not isinstance(child, ScrollView):
            # Each new size would lay the screen out once more. A scrollbar that comes or goes still does.
            vars(child)["_size_updated"] = partial(child._size_updated, layout=False)
        if isinstance(child, Screen):
            child._compositor = LeanCompositor()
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
