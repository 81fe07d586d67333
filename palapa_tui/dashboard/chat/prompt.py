"""The chat input: several lines, history, and completion of /commands, skills and @devices."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widgets import Static, TextArea

from netops.rows import cell_text
from netops.text import strip_controls
from palapa_tui.dashboard.widgets.input_history import InputHistory
from palapa_tui.dashboard.widgets.key_names import keys_of
from palapa_tui.dashboard.widgets.text import plain

_OFFERED = 6


class Prompt(TextArea):
    """`menu` lists the completions; the owner places it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Send", id="chat.send"),
        Binding("ctrl+j,shift+enter", "newline", "New line", show=False, id="chat.new_line"),
        Binding("up", "step(-1)", "Earlier input", show=False, id="chat.earlier"),
        Binding("down", "step(1)", "Later input", show=False, id="chat.later"),
        Binding(
            "tab", "complete", "Complete", tooltip="Complete a /command, a skill or an @device", id="chat.complete"
        ),
        Binding("escape", "close_menu", "Close the completions", show=False, id="chat.close_menu"),
        Binding("pageup", "page(-1)", "Scroll the chat up", show=False, id="chat.page_up"),
        Binding("pagedown", "page(1)", "Scroll the chat down", show=False, id="chat.page_down"),
    ]

    class QuestionBegun(Message):
        pass

    def __init__(
        self, commands: Callable[[], Mapping[str, str]], send: Callable[[str], bool], page: Callable[[int], None]
    ) -> None:
        """`send` says whether it took the text."""
        super().__init__(
            placeholder="Ask, or type / for commands, @ for devices", compact=True, highlight_cursor_line=False
        )
        self.cursor_blink = False
        self.devices: list[str] = []
        self.menu = Static(id="completions")
        self.menu.display = False
        self._commands, self._send, self.action_page = commands, send, page
        self.inputs = InputHistory()
        self._offers: list[tuple[str, str]] = []
        self._choice = 0
        self._is_asking = False
        self._recalled: str | None = None

    async def on_key(self, event: events.Key) -> None:
        # Handled here and not by their bindings, so that they keep their place among fast keystrokes.
        if event.key in keys_of(self.app, "chat.send"):
            self.action_submit()
        elif event.key in keys_of(self.app, "chat.new_line"):
            self.action_newline()
        elif event.is_printable and not self.text and event.key in keys_of(self.app, "app.keys"):
            await self.app.run_action("keys")
        else:
            return
        event.stop()
        event.prevent_default()

    def watch_has_focus(self, _has_focus: bool) -> None:
        """Only the cursor shows the focus, so Textual's restyling of the widget and all its parts is left out."""

    def on_paste(self, event: events.Paste) -> None:
        event.text = strip_controls(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        event.stop()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._offers) if action in ("complete", "close_menu") else True

    def on_text_area_changed(self, event: Message) -> None:
        word, self._choice = self._word(), 0
        was_asking, self._is_asking = self._is_asking, self.text[:1] not in ("", "/")
        if self._is_asking and not was_asking:
            self.post_message(self.QuestionBegun())
        if self.text == self._recalled:
            offers = {}
        elif word.startswith("@"):
            offers = {f"@{name}": "" for name in self.devices}
        else:
            offers = dict(self._commands()) if word.startswith("/") and word == self.text else {}
        typed = word[1:].casefold()
        fitting = [offer for offer in offers.items() if typed in offer[0].casefold()]
        self._offers = sorted(fitting, key=lambda offer: (offer[0][1:] != typed, offer[0].casefold().find(typed) > 1))
        self._draw_menu()

    def action_submit(self) -> None:
        if self._choice:
            self.action_complete()
        elif (text := self.text.strip()) and self._send(text):
            self.inputs.add(text)
            self.load_text("")

    def action_newline(self) -> None:
        self.insert("\n")

    def action_complete(self) -> None:
        row, column = self.cursor_location
        self.replace(f"{self._offers[self._choice][0]} ", (row, column - len(self._word())), (row, column))
        self.action_close_menu()

    def action_close_menu(self) -> None:
        self._offers, self._choice = [], 0
        self._draw_menu()

    def action_step(self, step: int) -> None:
        at_edge = self.navigator.is_first_wrapped_line if step < 0 else self.navigator.is_last_wrapped_line
        if self._offers:
            self._choice = (self._choice + step) % len(self._offers)
            self._draw_menu()
        elif at_edge(self.cursor_location):
            self._recalled = self.inputs.step(-step, self.text)
            self.load_text(self._recalled)
            self.move_cursor(self.document.end)
        elif step < 0:
            self.action_cursor_up()
        else:
            self.action_cursor_down()

    def _word(self) -> str:
        row, column = self.cursor_location
        return self.document[row][:column].rpartition(" ")[2]

    def _draw_menu(self) -> None:
        if self.menu.display != bool(self._offers):
            self.menu.display = bool(self._offers)
            self.refresh_bindings()
        if self._offers:
            first = max(0, self._choice - _OFFERED + 1)
            shown = self._offers[first : first + _OFFERED]
            width = max(len(name) for name, _ in shown)
            lines = (
                plain(f" {name:{width}} ", "reverse" if at == self._choice else "")
                + plain(f" {cell_text(summary)}", "dim")
                for at, (name, summary) in enumerate(shown, first)
            )
            self.menu.update(Content("\n").join(lines))
