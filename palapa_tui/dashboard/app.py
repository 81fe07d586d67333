"""The app, which only composes the panes and passes messages between them."""

import gc
import traceback
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual import events, work
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.markup import escape
from textual.screen import Screen
from textual.theme import Theme

from agent.errors import ModelError
from netops.rows import cell_text
from netops.text import strip_controls
from palapa_tui.dashboard.asking import Asker
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.chat import ChatPane
from palapa_tui.dashboard.devices import DevicesPane
from palapa_tui.dashboard.dialogs import Reader
from palapa_tui.dashboard.frame import KeyBar, StatusBar, key_list
from palapa_tui.dashboard.pane import Ask, Draft, Pane
from palapa_tui.dashboard.setup import Setup, find_models
from palapa_tui.dashboard.skills import SkillsPane
from palapa_tui.dashboard.trace import TracePane
from palapa_tui.runtime import Runtime

_THEMES = (
    Theme("palapa-dark", "#3fb8af", accent="#e9b44c", background="#12171c", surface="#1a2129", panel="#242e39",
          foreground="#dde3e8", success="#6cc07a", warning="#e9b44c", error="#ef6461"),
    Theme("palapa-light", "#0b7a75", accent="#a8620a", background="#fbf9f4", surface="#f0ece2", panel="#e2ddcf",
          foreground="#22292f", success="#22803a", warning="#a8620a", error="#c0302d", dark=False),
)  # fmt: skip
_WELCOME = "Ask about the network, or type / for commands. Tab goes to Devices, where r runs a command. ? lists keys."
_WITHOUT_MODEL = "Everything but free-form chat works. To choose a model, press Ctrl+P and pick “Set up a model”."


class Dashboard(App[None]):
    TITLE = "Palapa"
    CSS_PATH = "dashboard.tcss"
    AUTO_FOCUS = "*"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "go('chat')", "Go to Chat", show=False),
        Binding("f3", "go('devices')", "Go to Devices", show=False),
        Binding("f4", "go('trace')", "Go to Trace", show=False),
        Binding("f5", "go('skills')", "Go to Skills", show=False),
        Binding("f6", "zoom", "Zoom", show=False),
        Binding("f1,question_mark", "keys", "Keys"),
        Binding("ctrl+p", "command_palette", "Palette", priority=True),
        Binding("ctrl+q", "quit", "Quit", priority=True),
    ]

    def __init__(self, runtime: Runtime, resume: str | None = None) -> None:
        """`resume` is a stored session to go on with: its id, the start of it, or `last`."""
        super().__init__()
        self._resumed = resume
        self.animation_level = "none"
        self.asker = Asker(self)
        self.backend = Backend(runtime, self.asker.approve)
        runtime.ask_password = self.asker.password
        runtime.warn = self._warn
        for theme in _THEMES:
            self.register_theme(theme)
        self.theme = _THEMES[0].name

    def compose(self) -> ComposeResult:
        self.chat, self.devices = ChatPane(self.backend), DevicesPane(self.backend)
        self.trace, self.skills = TracePane(self.backend), SkillsPane(self.backend)
        self._panes = Container(self.chat, self.devices, self.trace, self.skills, id="panes")
        yield StatusBar(self.backend)
        yield self._panes
        yield KeyBar()

    def on_mount(self) -> None:
        runtime = self.backend.runtime
        self.chat.enter()
        self.chat.transcript.add("notice", _WELCOME)
        for warning in runtime.config.warnings:
            self._warn(warning)
        self.call_after_refresh(self._load)
        if runtime.config.source is None and not runtime.config.model.name and not runtime.demo:
            self.action_setup()
        else:
            self.call_after_refresh(self._check_model)

    async def on_unmount(self) -> None:
        self.asker.close()
        await self.backend.aclose()

    def on_devices_pane_loaded(self, message: DevicesPane.Loaded) -> None:
        self.chat.prompt.devices = message.names

    def on_chat_pane_turn_ended(self) -> None:
        if self.backend.conversation and self.backend.conversation.quit_requested:
            self.exit()
        else:
            self.skills.action_reload()

    def on_draft(self, message: Draft) -> None:
        self._back_to_chat()
        self.chat.draft(message.text)

    def on_ask(self, message: Ask) -> None:
        self._back_to_chat()
        self.chat.send(message.text, message.context)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if pane := next((node for node in event.widget.ancestors if isinstance(node, Pane)), None):
            self._select(pane)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return len(self.screen_stack) == 1 if action in ("go", "zoom", "command_palette") else True

    def action_go(self, name: str) -> None:
        pane = self._panes.get_child_by_id(name, Pane)
        self._select(pane)
        pane.enter()

    def action_zoom(self) -> None:
        self._panes.set_class(not self._panes.has_class("zoomed"), "zoomed", update=False)
        self.stylesheet.update_nodes([self._panes, *self._panes.children])

    def action_keys(self) -> None:
        self.push_screen(Reader("Keys", key_list(self.screen)))

    def action_setup(self) -> None:
        def done(saved: str | None) -> None:
            if saved:
                self.chat.transcript.add("notice", saved)
            else:
                self._check_model()

        self.push_screen(Setup(self.backend.runtime), done)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("Set up a model", "Find the model server and choose a model", self.action_setup)
        yield SystemCommand("Run a command", "On the marked devices, or the current one", self.devices.action_run)
        for pane in self._panes.query_children(Pane):
            yield SystemCommand(f"Go to {pane.BORDER_TITLE}", "", partial(self.action_go, str(pane.id)))
            yield from pane.commands()
        yield SystemCommand("Zoom", "Give the focused pane the whole screen, or give it back", self.action_zoom)
        yield SystemCommand("Light or dark", "Switch between Palapa's two themes", self._switch_theme)
        yield SystemCommand("Theme", "Choose among all themes", self.action_change_theme)
        yield SystemCommand("Keys", "List the focused pane's keys", self.action_keys)
        yield SystemCommand("Quit", "", self.exit)
        for name, summary in self.backend.commands.items():
            yield SystemCommand(name, escape(cell_text(summary)), partial(self.post_message, Draft(f"{name} ")))

    def _back_to_chat(self) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.action_go("chat")

    def _switch_theme(self) -> None:
        self.theme = _THEMES[self.current_theme.dark].name

    def _select(self, chosen: Pane) -> None:
        """Restyles the panes alone. `:focus-within`, or a plain change of class, would restyle the whole chat."""
        panes = self._panes.query_children(Pane)
        for pane in panes:
            pane.set_class(pane is chosen, "selected", update=False)
        self.stylesheet.update_nodes(panes)

    def _load(self) -> None:
        self.devices.load()
        self.skills.action_reload()
        self._warm_up()
        if self._resumed:
            self.chat.send(f"/resume {self._resumed}")

    @work
    async def _warm_up(self) -> None:
        await self.backend.warm_up()
        gc.freeze()  # or each full collection walks every imported module, and holds up a key

    def _warn(self, message: str) -> None:
        """Safe to call from any thread."""
        self.call_later(lambda: self.chat.transcript.add("notice", f"! {message}"))

    @work(exclusive=True, group="model")
    async def _check_model(self) -> None:
        settings = self.backend.runtime.config.model
        try:
            await find_models(settings)
        except ModelError as error:
            self.chat.transcript.add("notice", f"{error} {_WITHOUT_MODEL}")
        else:
            if not settings.name:
                self.chat.transcript.add("notice", f"No model is chosen yet. {_WITHOUT_MODEL}")

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, and one of them can be a password."""
        self.panic(Text(f"{strip_controls(traceback.format_exc())}\nPalapa stopped on a fault of its own."))


def run_dashboard(runtime: Runtime, resume: str | None = None) -> None:
    warn, dashboard = runtime.warn, Dashboard(runtime, resume)
    try:
        dashboard.run()
    finally:
        dashboard.asker.close()
        runtime.warn = warn
    if dashboard.return_code:
        raise SystemExit(dashboard.return_code)
