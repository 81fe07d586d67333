"""The main screen: where the panes are, and which of them has the keys."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.geometry import Size
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.pane import Pane
from palapa_tui.dashboard.widgets.text import Note, plain

_ALL_PANES = 80, 20  # tmux's status line and a split take rows from an 80x24 terminal
_ONE_PANE = 60, 14
_TALL = 30
_LOWER = 4  # rows of Trace and Skills while they make way
_LEAST_OVERVIEW = {True: 3, False: 7}  # rows, by whether the terminal is short


class Panes(Container):
    """The overview has the room that the chat does not need. `chat_needs` gives that, up to a number of rows."""

    def __init__(
        self, overview: Pane, chat: Pane, devices: Pane, *lower: Pane, chat_needs: Callable[[int], tuple[int, bool]]
    ) -> None:
        """`chat_needs` also says whether a conversation has begun."""
        super().__init__(overview, devices, chat, *lower, id="panes")
        self.all = chat, devices, *lower, overview  # in the order of Tab
        self._overview, self._lower, self._chat_needs = overview, lower, chat_needs
        self._selected = chat
        self._rows, self._height = "", 0
        self._zoomed = self._cramped = self._short = self._lower_in_use = False

    def on_mount(self) -> None:
        self.cramp(*self.app.size)  # or the first paint would be laid out twice
        self.app.theme_changed_signal.subscribe(self, lambda theme: self._outline())
        for pane in self.all:
            pane.border_title = plain(f"{key_hint(self.app, f'app.{pane.id}')} ", "not bold dim") + pane.BORDER_TITLE

    def follow(self, focused: Widget) -> None:
        if focused.has_focus and (pane := next((each for each in self.all if each in focused.ancestors), None)):
            self._select(pane)

    def go(self, name: str) -> None:
        pane = self.get_child_by_id(name, Pane)
        self._select(pane)
        pane.enter()
        self.screen.refresh_bindings()  # or the key bar would follow a frame later

    def step(self, step: int) -> None:
        self.go(str(self.all[(self.all.index(self._selected) + step) % len(self.all)].id))

    def zoom(self) -> None:
        self._zoomed = not self._zoomed
        self.fit()

    def make_room_below(self) -> None:
        """Trace and Skills keep it until the overview is chosen."""
        self._lower_in_use = True
        self.fit()

    def cramp(self, width: int, height: int) -> None:
        """On a small terminal the panes take turns, and on a short one the lower two make way."""
        self._cramped, self._short = width < _ALL_PANES[0] or height < _ALL_PANES[1], height < _TALL
        self._height = height - 2  # without the two bars
        self.fit()

    def fit(self) -> None:
        zoomed = self._zoomed or self._cramped
        if self.has_class("zoomed") != zoomed:
            self.set_class(zoomed, "zoomed", update=False)
            self.app.stylesheet.update_nodes([self, *self.all])
        if self._height > 0 and (rows := "1fr" if zoomed else self._shares()) != self._rows:
            self.styles.grid_rows = self._rows = rows

    def _shares(self) -> str:
        """A conversation grows in two steps, since each step lays the screen out again."""
        height, below = self._height, self._selected in self._lower
        needed, talking = self._chat_needs(height)
        self._lower_in_use = below or (self._lower_in_use and self._selected is not self._overview)
        if self._short:
            lower = height * 2 // 5 if below else _LOWER
        else:
            lower = height // 4 if talking or self._lower_in_use else _LOWER
        half, most = (height - lower) // 2, height - lower - _LEAST_OVERVIEW[self._short]
        chat = half if talking and needed <= half else most if talking else min(needed, most)
        if self._selected is self._overview:
            chat = min(chat, _LOWER if self._short else half // 2)
        return f"1fr {chat} {lower}"

    def _select(self, chosen: Pane) -> None:
        """Only the borders change. A rule of the stylesheet would have all that two panes hold drawn again."""
        if not chosen.has_class("selected"):
            left, self._selected = self._selected, chosen
            left.set_class(False, "selected", update=False)
            chosen.set_class(True, "selected", update=False)
            left.styles.border = None
            self._outline()
            self.fit()
            if self.has_class("zoomed"):
                self.app.stylesheet.update_nodes({left, chosen})

    def _outline(self) -> None:
        self._selected.styles.border = "double" if self.app.no_color else "round", self.app.current_theme.primary


class MainScreen(Screen[None]):
    AUTO_FOCUS = "Prompt"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "step(1)", "Next pane", show=False, id="app.next_pane"),
        Binding("shift+tab", "step(-1)", "Previous pane", show=False, id="app.previous_pane"),
    ]
    # As Textual declares it, each change of focus draws the whole screen again.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def action_step(self, step: int) -> None:
        self.query_one(Panes).step(step)

    def _screen_resized(self, size: Size) -> None:
        """Textual would lay it out again behind each dialog that opens."""
        if self.is_active or size != self.outer_size:
            super()._screen_resized(size)

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        for panes in self.query(Panes):
            panes.cramp(width, height)
            message = (
                f"This terminal is {width}x{height}, which is too small. Make it 80x24 or more. "
                f"{key_hint(self.app, 'app.quit')} quits."
            )
            self.query_one("#too-small", Note).say(message if width < _ONE_PANE[0] or height < _ONE_PANE[1] else "")
