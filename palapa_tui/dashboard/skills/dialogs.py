"""The dialogs of the Skills pane: the preview, a new skill's name, and the reason for a lesson."""

from collections.abc import Container
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memory.notes.lessons import LONGEST_LESSON, Lesson
from memory.skill_format.folder import folder_named
from memory.skill_format.skill import slug
from netops.inventory.entry import EntryError
from netops.text import strip_controls
from palapa_tui.dashboard.skills.items import ITEM_BINDINGS, SkillItem
from palapa_tui.dashboard.widgets.dialogs import Box, Dialog
from palapa_tui.dashboard.widgets.form import Form, Values
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.preview import Preview
from palapa_tui.runtime import Runtime

_FITS_THE_FIELD = 60


class ItemPreview(Dialog[str]):
    """Answers with the action that was asked for."""

    CSS = """
    ItemPreview Box { width: 104; padding: 0; }
    ItemPreview Preview { height: auto; max-height: 100%; margin: 0; background: $surface; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *ITEM_BINDINGS,
        Binding("q,enter", "answer", "Close", id="preview.close"),
    ]

    def __init__(self, item: SkillItem, loaded: Container[str]) -> None:
        super().__init__()
        self._item, self._loaded = item, loaded

    def compose(self) -> ComposeResult:
        keys = [
            f"{key_hint(self.app, str(each.id))} {action}"
            for each in ITEM_BINDINGS
            if self._item.allows(action := each.description.lower())
        ]
        with Box(self._item.name, " · ".join([*keys, "Esc close"])):
            yield Preview(self._item.passages(self._loaded))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "do" or self._item.allows(str(parameters[0]))

    def action_do(self, action: str) -> None:
        self.action_answer(action)


class NameForm(Form):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__("New skill", "Enter write it · Esc cancel")
        self._runtime = runtime
        self.add("name", "Name", "such as guest-wifi-down")

    def save(self, values: Values) -> str:
        library = self._runtime.skills
        if not (name := slug(values["name"])):
            raise EntryError("name", "Use letters, digits and hyphens.")
        if any(folder_named(name, folder) for folder in (library.folder, library.local) if folder):
            raise EntryError("name", f"There is a skill named {name}. Edit that, or choose another name.")
        return name


class LessonForm(Form):
    CSS = """
    LessonForm Box { width: 104; }
    """

    def __init__(self, runtime: Runtime, lesson: Lesson) -> None:
        super().__init__(f"Accept lesson {lesson.id}", "↑↓ field · Enter accept · Esc cancel")
        self._runtime, self._lesson = runtime, lesson
        self.add("text", "Lesson", "A rule, on one line", strip_controls(lesson.text))
        self.add("reason", "Reason", "Why this holds, for whoever reads it later")
        self.first_field = self.fields["reason"]
        whole = f"{lesson.text}\n\n" if cell_len(lesson.text) > _FITS_THE_FIELD else ""
        self.remark.say(f"{whole}You may reword it. From now on it goes to the model with each related question.")

    def on_mount(self) -> None:
        self.fields["text"].cursor_position = 0

    def save(self, values: Values) -> str:
        for key, missing in (("text", "The lesson is empty."), ("reason", "Accepting a lesson needs a reason.")):
            if not values[key]:
                raise EntryError(key, missing)
            if len(values[key]) > LONGEST_LESSON:
                raise EntryError(key, f"Shorten it to {LONGEST_LESSON} characters from {len(values[key]):,}.")
        self._runtime.lessons.accept(self._lesson.id, values["reason"], values["text"])
        return f"Accepted lesson {self._lesson.id}."
