"""Picking one of some things: type to narrow them, and Enter takes the first."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from palapa_tui.dashboard.widgets.dialogs import Box
from palapa_tui.dashboard.widgets.form import FieldDialog
from palapa_tui.dashboard.widgets.text import plain

_WIDEST_ALIGNED = 17
_MOST_LINES = 14


class Choices(Widget):
    """It makes only the lines that show. Textual's OptionList measures every option, at each letter typed."""

    def __init__(self, height: int, chosen: Callable[[], object]) -> None:
        super().__init__()
        self.styles.height = height
        self.count = self.cursor = self._top = 0
        self._line: Callable[[int], Content] = lambda place: Content()
        self._chosen = chosen

    def show(self, count: int, line: Callable[[int], Content]) -> None:
        self.count, self._line, self.cursor, self._top = count, line, 0, 0
        self.refresh()

    def move(self, step: int) -> None:
        if self.count:
            self.cursor = (self.cursor + step) % self.count if abs(step) == 1 else self.cursor + step
            self.cursor = max(0, min(self.cursor, self.count - 1))
            self.refresh()

    def render(self) -> Content:
        if not self.count:
            return plain(" Nothing matches. Type fewer letters.", "$text-muted")
        width, height = self.size
        room = height if self.count <= height else max(1, height - 1)
        self._top = min(self.cursor, max(self._top, self.cursor - room + 1))
        lit = "reverse" if self.app.no_color else "on $primary 35%"
        lines = []
        for place in range(self._top, min(self.count, self._top + room)):
            line = (" " + self._line(place)).truncate(width, ellipsis=True, pad=place == self.cursor)
            lines.append(line.stylize(lit) if place == self.cursor else line)
        if more := max(0, self.count - self._top - room):
            lines.append(plain(f" ↓ {more:,} more", "$text-muted"))
        return Content("\n").join(lines)

    def on_click(self, event: events.Click) -> None:
        if self._top + event.y < self.count and (event.y < self.size.height - 1 or self.count <= self.size.height):
            self.cursor = self._top + event.y
            self._chosen()

    def on_mouse_scroll_down(self) -> None:
        self.move(3)

    def on_mouse_scroll_up(self) -> None:
        self.move(-3)


class NarrowedList(FieldDialog):
    """A subclass fills `choices` as `first_field` changes, and answers in `choose`."""

    DEFAULT_CSS = "NarrowedList Choices { text-wrap: nowrap; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "move(1)", "Next choice", id="chooser.next"),
        Binding("up,shift+tab", "move(-1)", "Previous choice", id="chooser.previous"),
        Binding("pagedown", "move(10)", "Ten choices on", id="chooser.page_down"),
        Binding("pageup", "move(-10)", "Ten choices back", id="chooser.page_up"),
    ]

    def __init__(self, title: str, placeholder: str, lines: int) -> None:
        super().__init__()
        self._heading = title
        self.first_field = Input(placeholder=placeholder, compact=True)
        self.choices = Choices(lines, self.choose)

    def compose(self) -> ComposeResult:
        with Box(self._heading, "↑↓ move · Enter choose · Esc cancel"):
            yield self.first_field
            yield self.choices

    def action_move(self, step: int) -> None:
        self.choices.move(step)

    def choose(self) -> None:
        raise NotImplementedError


class Chooser(NarrowedList):
    """`choices` are names with what each stands for. The answer is a name."""

    def __init__(self, title: str, choices: Mapping[str, str]) -> None:
        super().__init__(title, "Type to narrow the list", min(_MOST_LINES, len(choices)))
        self._about = choices
        self._width = min(_WIDEST_ALIGNED, max(map(cell_len, choices)))
        self.on_input_changed()

    def on_input_changed(self) -> None:
        typed = self.first_field.value.casefold().strip()
        texts = {name: f"{name} {about}".casefold() for name, about in self._about.items()}
        fitting = [name for name, text in texts.items() if all(word in text for word in typed.split())]
        self._shown = sorted(fitting, key=lambda name: (not texts[name].startswith(typed), typed not in name))
        self.choices.show(len(self._shown), self._line)

    def _line(self, place: int) -> Content:
        name = self._shown[place]
        return plain(f"{name:{self._width}}  ", "bold") + plain(self._about[name], "$foreground 60%")

    def on_input_submitted(self) -> None:
        self.choose()

    def choose(self) -> None:
        if self._shown:
            self.action_answer(self._shown[self.choices.cursor])
