"""What the four panes and the tables share."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input

from palapa_tui.dashboard.backend import Backend


class Pane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("z", "app.zoom", "Zoom", show=False, id="pane.zoom"),
        Binding("i,escape", "app.go('chat')", "Back to the chat", show=False, id="pane.leave"),
    ]

    def __init__(self, backend: Backend) -> None:
        super().__init__(id=self.BORDER_TITLE.lower())
        self.backend = backend

    def enter(self) -> None:
        self.screen.set_focus(
            next(child for child in self.query(Widget) if child.can_focus and child.display), scroll_visible=False
        )

    def commands(self) -> Iterable[SystemCommand]:
        """The pane's entries in the palette."""
        return ()


class FilterBar(Input):
    """Shown only while it is being typed in or holds a filter. Enter keeps the filter and Escape drops it.

    It need not be composed: it then joins its target when it is first used, and costs nothing until then.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "drop", "Clear filter", id="filter.clear")]

    def __init__(self, target: Widget, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, compact=True, select_on_focus=False)
        self._filtered = target
        self.display = False

    def begin(self) -> None:
        self.display = True
        if not self.is_attached and isinstance(holder := self._filtered.parent, Widget):
            holder.mount(self)
        self.screen.set_focus(self)

    def action_drop(self) -> None:
        self.value = ""
        self._leave()

    async def action_submit(self) -> None:
        self._leave()

    def _leave(self) -> None:
        self.screen.set_focus(self._filtered)
        self.display = bool(self.value)
