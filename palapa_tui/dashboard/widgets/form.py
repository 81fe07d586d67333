"""A dialog of labelled fields. Enter submits it from any of them, and an error stands under the field that has it."""

import asyncio
from collections.abc import Callable
from typing import ClassVar

from rich.segment import Segment
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Input

from netops.inventory.entry import EntryError
from netops.text import strip_controls
from palapa_tui.dashboard.widgets.dialogs import Box, Dialog
from palapa_tui.dashboard.widgets.text import Note
from palapa_tui.runtime import USER_ERRORS

Values = dict[str, str]


class FieldDialog(Dialog[str]):
    """It opens with the focus in `first_field`."""

    first_field: Input

    def on_mount(self) -> None:
        self.set_focus(self.first_field)


class Field(Input):
    """It draws its label in its own left padding. Each widget delays a form's first frame."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"field--label"}
    label = ""

    def render_lines(self, crop: Region) -> list[Strip]:
        width, style = self.styles.padding.left - 1, self.get_component_rich_style("field--label")
        label = Strip([Segment(self.label, style)]).adjust_cell_length(width, style)
        lines = super().render_lines(Region(0, crop.y, self.region.width, crop.height))
        return [(label + line.crop(width)).crop(crop.x, crop.right) for line in lines]


class Form(FieldDialog):
    """A subclass adds its fields and gives `save`. The answer is what `save` returns."""

    DEFAULT_CSS = """
    Form #fields { height: auto; }
    Form Field { background: $surface; }
    Form Field:focus { background: $panel; }
    Form Field > .field--label { color: $foreground 60%; background: $surface; }
    Form Field:focus > .field--label { color: $text-primary; text-style: bold; }
    Form #remark { color: $text-muted; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "Next field", id="form.next"),
        Binding("up", "app.focus_previous", "Previous field", id="form.previous"),
    ]

    def __init__(self, title: str, keys: str) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        self.remark = Note(id="remark")
        self._box = Box(title, keys)
        self._error, self._faulty = Note(), ""
        self._rows = VerticalScroll(id="fields", can_focus=False)
        self._busy = False

    def add(self, key: str, label: str, hint: str = "", value: str = "", secret: bool = False) -> None:
        self.fields[key] = Field(value, hint, password=secret, compact=True, select_on_focus=False, name=key)
        self.first_field = next(iter(self.fields.values()))
        self.fields[key].label = label

    def save(self, values: Values) -> str:
        """Runs in a thread. An EntryError names the field that is wrong."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        indent = max(len(field.label) for field in self.fields.values()) + 3
        with self._box:
            with self._rows:
                for row in (*self.fields.values(), self._error):
                    row.styles.padding = 0, 1, 0, indent
                    yield row
            yield self.remark

    def on_input_changed(self, event: Input.Changed) -> None:
        if not event.input.password:
            event.input.value = strip_controls(event.input.value)  # a paste can bring them, and a field prints them
        if not self._busy and event.input.name == self._faulty:
            self._error.say("")

    def on_input_submitted(self) -> None:
        self.submit()

    def submit(self) -> None:
        self.attempt(self.save, "Saving…", self.action_answer)

    def attempt(self, step: Callable[[Values], str], doing: str, then: Callable[[str], None]) -> None:
        """Run `step` on what is typed. If it fails, the form stays as it is, with the error."""
        if not self._busy:
            self._busy = True
            self._attempt(step, doing, then)

    def complain(self, key: str, message: str) -> None:
        for name, field in self.fields.items():
            message = message.replace(f"`{name}`", field.label)
        if key in self.fields:
            self._faulty = key
            self._rows.move_child(self._error, after=self.fields[key])
            self._error.say(f"✗ {message}", "$text-error")
            self.set_focus(self.fields[key])
            self.call_after_refresh(self._error.scroll_visible, animate=False)
        else:
            self.remark.say(f"✗ {message}", "$text-error")

    @work(group="form")
    async def _attempt(self, step: Callable[[Values], str], doing: str, then: Callable[[str], None]) -> None:
        values = {key: field.value if field.password else field.value.strip() for key, field in self.fields.items()}
        self._error.say("")
        keys, self._box.border_subtitle = self._box.border_subtitle, doing
        try:
            outcome = await asyncio.to_thread(step, values)
        except USER_ERRORS as error:
            self.complain(error.key if isinstance(error, EntryError) else "", str(error))
        else:
            then(outcome)
        finally:
            self._busy, self._box.border_subtitle = False, keys
