"""The app, which only composes the panes and passes messages between them."""

import asyncio
import os
import time
import traceback
from collections.abc import Iterable
from typing import Any, ClassVar

from rich.text import Text
from textual import events, work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from netops.errors import InputError
from netops.text import strip_controls
from palapa_tui.dashboard import palette
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.chat.pane import ChatPane
from palapa_tui.dashboard.chat.questions import Asker
from palapa_tui.dashboard.devices.pane import DevicesPane
from palapa_tui.dashboard.import_order import import_packages_first
from palapa_tui.dashboard.keys import read_keymap
from palapa_tui.dashboard.layout import MainScreen, Panes
from palapa_tui.dashboard.navigation import Navigation
from palapa_tui.dashboard.overview.pane import OverviewPane
from palapa_tui.dashboard.skills.pane import SkillsPane
from palapa_tui.dashboard.themes import remember_theme, restore_theme
from palapa_tui.dashboard.trace.pane import TracePane
from palapa_tui.dashboard.type_ahead import TypeAhead
from palapa_tui.dashboard.warming import COLLECT_SECONDS, collect_garbage, favour_keys, load_screens
from palapa_tui.dashboard.widgets.bars import KeyBar, StatusBar
from palapa_tui.dashboard.widgets.lean_app import LeanApp
from palapa_tui.dashboard.widgets.text import Note
from palapa_tui.runtime import Runtime


class Dashboard(Navigation, LeanApp):
    TITLE = "Palapa"
    CSS_PATH = "dashboard.tcss"
    AUTO_FOCUS = "*"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+f", "find", "Find", tooltip="Find a host's port", priority=True, id="app.find"),
        Binding("f7", "findings", "Findings", tooltip="Findings: what is wrong", priority=True, id="app.findings"),
        Binding("ctrl+l", "timeline", "Timeline", tooltip="Timeline: what happened", priority=True, id="app.timeline"),
        Binding("ctrl+n", "path", "Path", tooltip="Path between two hosts", show=False, priority=True, id="app.path"),
        Binding("f8", "topology", "Topology", tooltip="Topology: the cabling", priority=True, id="app.topology"),
        Binding("f9", "sessions", "Sessions", tooltip="Search and resume sessions", priority=True, id="app.sessions"),
        Binding("f12", "go('overview')", "Go to Overview", show=False, priority=True, id="app.overview"),
        Binding("f2", "go('chat')", "Go to Chat", show=False, priority=True, id="app.chat"),
        Binding("f3", "go('devices')", "Go to Devices", show=False, priority=True, id="app.devices"),
        Binding("f4", "go('trace')", "Go to Trace", show=False, priority=True, id="app.trace"),
        Binding("f5", "go('skills')", "Go to Skills", show=False, priority=True, id="app.skills"),
        Binding("f6", "zoom", "Zoom", show=False, priority=True, id="app.zoom"),
        Binding("question_mark,f1", "keys", "Keys", id="app.keys"),
        Binding("ctrl+p", "command_palette", "Palette", tooltip="Search all actions", priority=True, id="app.palette"),
        Binding("ctrl+q", "quit", "Quit", priority=True, id="app.quit"),
    ]

    def __init__(self, runtime: Runtime, resume: str | None = None) -> None:
        """`resume` is a stored session to go on with: its id, the start of it, or `last`."""
        super().__init__()
        self.animation_level = "none"
        self.asker = Asker(self)
        self.backend = Backend(runtime, self.asker.approve)
        self.backend.feed.start()
        self._resumed = resume
        self._collecting: asyncio.TimerHandle | None = None
        self._type_ahead = TypeAhead(self, self._deliver)
        self._theme_file = runtime.state_dir / "theme"
        self._remapped, self._key_warnings = read_keymap(runtime.config.keys)
        runtime.ask_password, runtime.ask_shared_password = self.asker.password, self.asker.shared_password
        runtime.warn = self._warn
        restore_theme(self, self._theme_file)
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for: str | None = self.theme
        self.backend.watch_demo()

    def get_default_screen(self) -> Screen[None]:
        return MainScreen(id="_default")

    def compose(self) -> ComposeResult:
        self.set_keymap(self._remapped)
        self.backend.feed.attach()
        self.chat, self.devices = ChatPane(self.backend), DevicesPane(self.backend)
        self.trace, self.skills = TracePane(self.backend), SkillsPane(self.backend)
        self.overview = OverviewPane(self.backend)
        self.panes = Panes(
            self.overview, self.chat, self.devices, self.trace, self.skills, chat_needs=self.chat.rows_needed
        )
        yield StatusBar(self.backend)
        yield self.panes
        yield KeyBar()
        yield Note(id="too-small")

    def on_mount(self) -> None:
        runtime = self.backend.runtime
        self.panes.go("chat")
        self.chat.transcript.add("welcome", "Ask about the network.")
        for warning in (*runtime.config.warnings, *self._key_warnings):
            self._warn(warning)
        self.watch(self, "theme", lambda name: remember_theme(name, self._theme_file), init=False)
        self.call_after_refresh(self._load)
        if runtime.config.source is None and not runtime.config.model.name and not runtime.stands_in:
            self.action_setup()
        else:
            self.call_after_refresh(self._check_model)

    async def on_unmount(self) -> None:
        self._type_ahead.close()
        self.asker.close()
        await self.backend.aclose()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            await self._type_ahead.take(event)
        elif self.screen_stack or not isinstance(event, events.Key):
            await super().on_event(event)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.panes.follow(event.widget)

    def on_devices_pane_loaded(self, message: DevicesPane.Loaded) -> None:
        self.chat.prompt.devices = message.names
        self.backend.feed.follow({device.name: device.site or "" for device in self.devices.board.inventory})

    def on_chat_pane_grown(self) -> None:
        self.panes.fit()

    def on_chat_pane_turn_ended(self) -> None:
        if self.backend.conversation and self.backend.conversation.quit_requested:
            self.exit()
        else:
            self.skills.action_reload()

    def on_chat_pane_resumed(self, message: ChatPane.Resumed) -> None:
        self.trace.restore(message.calls)
        self.panes.make_room_below()

    def refresh_css(self, animate: bool = True) -> None:
        """Restoring the theme asks for this, which would parse and apply every style twice before the first paint."""
        styled_for, self._styled_for = self._styled_for, None
        if styled_for != self.theme:
            super().refresh_css(animate)

    def post_display_hook(self) -> None:
        self._collect_soon()

    def _collect_soon(self) -> None:
        if self._collecting:
            self._collecting.cancel()
        loop = asyncio.get_running_loop()
        self._collecting = loop.call_later(COLLECT_SECONDS, lambda: collect_garbage(self.backend.last_key))

    def action_command_palette(self) -> None:
        self.push_screen(palette.Palette(self))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        return palette.entries(self)

    async def _deliver(self, event: events.Event) -> None:
        if self.screen_stack:  # or it was typed ahead of a quit
            self.chat.learner.touch()
            self.overview.last_look.touch(time.time())
            self.backend.last_key = time.monotonic()
            await super().on_event(event)

    def _load(self) -> None:
        self.devices.load()
        self.skills.action_reload()
        self._warm_up()
        self.set_interval(1, self._collect_soon)
        if self._resumed:
            self.chat.send(f"/resume {self._resumed}")

    @work
    async def _warm_up(self) -> None:
        await self.backend.warm_up()
        await load_screens(self)

    def _warn(self, message: str) -> None:
        """Safe to call from any thread."""
        self.call_later(lambda: self.chat.transcript.add("warning", f"! {message}"))

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, and one of them can be a password."""
        from netops.masking import mask

        self.panic(Text(f"{mask(None, strip_controls(traceback.format_exc()))}\nPalapa stopped on a fault of its own."))


def run_dashboard(runtime: Runtime, resume: str | None = None) -> None:
    if os.environ.get("TERM") == "dumb":
        raise InputError(
            'The dashboard needs a terminal that can move the cursor, and TERM is dumb. Use --once "TEXT".'
        )
    import_packages_first()
    warn, dashboard = runtime.warn, Dashboard(runtime, resume)
    try:
        favour_keys()
        asyncio.run(dashboard.run_async())
    finally:
        dashboard.asker.close()
        runtime.warn = warn
    if dashboard.return_code:
        raise SystemExit(dashboard.return_code)
