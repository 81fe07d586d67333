"""Small screens that ask or show one thing."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Button, Checkbox, Input, OptionList, Static

from agent.safety.approval import Approval, ApprovalRequest
from palapa_tui.dashboard.widgets.overlay import Overlay
from palapa_tui.dashboard.widgets.text import Note, plain, spelled_out

_Answer = TypeVar("_Answer")
_QUIET_SECONDS = 0.5


class Box(Vertical):
    def __init__(self, title: str, keys: str) -> None:
        super().__init__()
        self.border_title, self.border_subtitle = plain(title), plain(keys)


class Tick(Checkbox, inherit_bindings=False):
    """Textual's own box tells on from off by colour alone, and keeps Enter from its form."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "toggle_button", "Switch on or off", id="tick.switch")]

    def __init__(self, label: str | Content = "", value: bool = False) -> None:
        super().__init__(label, value, compact=True)

    def render(self) -> Content:
        box = plain("[✓]" if self.value else "[ ]", "bold reverse" if self.has_focus else "")
        return box + " " + self.label if self.label else box


class Dialog(Overlay[_Answer | None]):
    """Escape answers None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "answer", "Close", id="dialog.close")]
    _answered = False
    _withdrawn = False

    def action_answer(self, answer: _Answer | None = None) -> None:
        if not self._answered:
            self._answered = True
            self.dismiss(answer)

    def withdraw(self) -> None:
        """Close unanswered: now, or as soon as the screens above it have gone."""
        self._withdrawn = True
        if self.is_attached and self.app.is_running and self.is_active:
            self.action_answer()

    def on_screen_resume(self) -> None:
        if self._withdrawn:
            self.withdraw()


class TextDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,enter,question_mark", "answer", "Close", id="dialog.done")]

    def __init__(self, title: str, content: Content) -> None:
        super().__init__()
        self._heading, self._body = title, content

    def compose(self) -> ComposeResult:
        with Box(self._heading, "↑↓ scroll · Esc close"), VerticalScroll():
            yield Static(self._body)


class InputDialog(Dialog[str]):
    def __init__(self, title: str, prompt: str, value: str = "", password: bool = False) -> None:
        super().__init__()
        self._heading, self._prompt = title, prompt
        self._field = Input(value, password=password, compact=True)

    def compose(self) -> ComposeResult:
        with Box(self._heading, "Enter confirm · Esc cancel"):
            yield Note(self._prompt)
            yield self._field

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_answer(event.value)


class SharedPasswordDialog(Dialog[tuple[str, bool]]):
    """Answers with the password, and whether the offer to use it for more devices was taken."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "Confirm", id="password.confirm")]

    def __init__(self, prompt: str, offer: str) -> None:
        super().__init__()
        self._prompt, self._field, self._offer = prompt, Input(password=True, compact=True), Tick(plain(offer), True)

    def compose(self) -> ComposeResult:
        with Box("Password", "Enter confirm · Tab, Space untick · Esc skip all"):
            yield Note(self._prompt)
            yield self._field
            yield self._offer

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        self.action_answer((self._field.value, self._offer.value))


class ChoiceDialog(Dialog[int]):
    """Answers with the index of the option that was chosen."""

    def __init__(self, title: str, options: Sequence[str]) -> None:
        super().__init__()
        self._heading, self._options = title, options

    def compose(self) -> ComposeResult:
        with Box(self._heading, "Enter open · Esc close"):
            yield OptionList(*map(plain, self._options), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(event.option_index)


class Confirmation(Dialog[Approval]):
    """The buttons that allow stay off until the keyboard has been still, so keys typed ahead cannot reach them."""

    AUTO_FOCUS = "#deny"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous", "Previous choice", id="confirm.previous"),
        Binding("right", "app.focus_next", "Next choice", id="confirm.next"),
        Binding("down,pagedown", "page(1)", "Scroll down", id="confirm.down"),
        Binding("up,pageup", "page(-1)", "Scroll up", id="confirm.up"),
    ]

    def __init__(self, request: ApprovalRequest) -> None:
        super().__init__()
        self._request = request
        self._subject = VerticalScroll(Static(spelled_out(request.subject)), id="subject", can_focus=False)
        self._more = Note()
        self._why = Input(placeholder="Or deny with a reason, which the model is told", compact=True)
        self._allowing = [
            Button("Allow once", id="once", compact=True, disabled=True),
            Button("Allow this session", id="session", compact=True, disabled=True),
        ]

    def compose(self) -> ComposeResult:
        keys = f"Tab choose · Esc deny · denied after {self._request.timeout:g} s"
        with Box(f"Allow {self._request.tool} to run this?", keys):
            yield self._subject
            yield self._more
            yield Note(self._request.reason)
            yield Horizontal(Button("Deny", id="deny", compact=True), *self._allowing)
            yield self._why

    def on_mount(self) -> None:
        self._arming = self.set_timer(_QUIET_SECONDS, self._arm)
        self.watch(self._subject, "show_vertical_scrollbar", self._tell_of_more)

    def on_key(self, event: events.Key) -> None:
        if self._allowing[0].disabled:
            self._arming.stop()
            self._arming = self.set_timer(_QUIET_SECONDS, self._arm)

    def action_page(self, step: int) -> None:
        self._subject.scroll_relative(y=step * max(1, self._subject.size.height - 1), animate=False)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button in self._allowing:
            self.action_answer(Approval("once" if event.button.id == "once" else "session"))
        else:
            self.on_input_submitted()

    def on_input_submitted(self) -> None:
        self.action_answer(Approval("deny", self._why.value.strip()))

    def _tell_of_more(self, overflows: bool) -> None:
        more = "▼ The command is longer than this box. Read all of it with ↓ and ↑."
        self._more.say(more if overflows else "", "bold")

    def _arm(self) -> None:
        for button in self._allowing:
            button.disabled = False
