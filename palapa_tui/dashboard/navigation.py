"""Going from screen to screen. Each is imported when it is first opened, so that the first paint waits for none."""

from typing import Any

from textual import work
from textual.app import App
from textual.command import CommandPalette

from agent.errors import ModelError
from netops.operations import OPERATIONS
from netops.report import Report
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.chat.model_setup import ModelSetup, find_models
from palapa_tui.dashboard.chat.pane import ChatPane
from palapa_tui.dashboard.devices.pane import DevicesPane
from palapa_tui.dashboard.keys import key_rows
from palapa_tui.dashboard.layout import Panes
from palapa_tui.dashboard.trace.pane import TracePane
from palapa_tui.dashboard.widgets.bars import KeyList
from palapa_tui.dashboard.widgets.dialogs import Dialog
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.messages import (
    Ask,
    Draft,
    OpenCall,
    OpenDevice,
    OpenDiscovery,
    OpenFindings,
    OpenOperation,
    OpenPath,
    OpenPort,
    OpenReport,
    OpenTimeline,
    SilenceDevices,
)
from palapa_tui.dashboard.widgets.text import toast

TITLES = {
    "find": "Find a host",
    "path": "Trace a path",
    "check": "Check with options",
    "findings": "List stored findings",
    "ack": "Acknowledge a finding",
    "silence": "Silence devices",
    "timeline": "List events with options",
    "trend": "Chart a port or a reading",
    "sql": "Query the store with SQL",
    "snapshot": "Snapshot with options",
    "diff": "Compare with options",
    "backup": "Back up with options",
    "grep": "Search the configs",
    "drift": "Find settings that differ",
    "report": "Write a report",
    "run": "Run a command by selector",
    "show": "Show a view with options",
    "topology": "Topology as text",
    "devices": "List the inventory",
    "record": "Record the devices",
}
_LEAVING = ("go", "find", "findings", "timeline", "path", "topology", "sessions", "command_palette")


class Navigation(App[None]):
    backend: Backend
    panes: Panes
    chat: ChatPane
    devices: DevicesPane
    trace: TracePane

    def on_open_device(self, message: OpenDevice) -> None:
        from palapa_tui.dashboard.devices.page import DeviceScreen

        self.push_screen(DeviceScreen(self.backend, message.name, message.port))

    def on_open_discovery(self, message: OpenDiscovery) -> None:
        self.run_worker(self._discover(message.seed, message.within), group="discovery")

    async def _discover(self, seed: str, within: str) -> None:
        from palapa_tui.dashboard.discovery.dialogs import discover

        report = await discover(self, self.backend.runtime, seed, within)
        self.devices.load()
        if report:
            self.go_home()
            self.on_open_report(OpenReport(report))

    def on_open_findings(self, message: OpenFindings) -> None:
        from palapa_tui.dashboard.findings.screen import FindingsScreen

        self.push_screen(FindingsScreen(self.backend, message.devices, message.finding, message.check))

    def on_open_port(self, message: OpenPort) -> None:
        from palapa_tui.dashboard.devices.port.page import PortScreen

        self.push_screen(PortScreen(self.backend, message.device, message.port))

    def on_open_timeline(self, message: OpenTimeline) -> None:
        from palapa_tui.dashboard.timeline.screen import TimelineScreen

        self.push_screen(TimelineScreen(self.backend, message.devices, message.since, message.at))

    def on_open_path(self, message: OpenPath) -> None:
        if message.source and message.destination:
            self.on_open_operation(
                OpenOperation("path", {"source": message.source, "destination": message.destination})
            )
        else:
            self.action_operation("path")

    def on_silence_devices(self, message: SilenceDevices) -> None:
        from palapa_tui.dashboard.findings.forms import SilenceForm

        def done(outcome: str | None) -> None:
            self.backend.feed.poke()
            if outcome:
                toast(self, outcome)

        self.push_screen(SilenceForm(self.backend.runtime, message.devices), done)

    def on_open_operation(self, message: OpenOperation) -> None:
        from palapa_tui.dashboard.path.screen import PathScreen
        from palapa_tui.dashboard.results.screens import OperationScreen

        if message.name == "path":
            self.push_screen(PathScreen(self.backend, message.arguments))
        else:
            self.push_screen(OperationScreen(self.backend, message.name, message.arguments))

    def on_open_report(self, message: OpenReport) -> None:
        from palapa_tui.dashboard.path.screen import PathScreen
        from palapa_tui.dashboard.results.screens import ResultsScreen

        report, (source, read_at) = message.report, self.trace.source_of(message.report)
        if source and source.name == "path" and report.rows and not message.as_table:
            self.push_screen(PathScreen(self.backend, source.unapproved, report, read_at))
        else:
            self.push_screen(ResultsScreen(self.backend, report, source, read_at))

    def on_open_call(self, message: OpenCall) -> None:
        from palapa_tui.dashboard.results.call_page import CallScreen

        self.push_screen(CallScreen(self.backend, message.call, message.device))

    def on_chat_pane_call_chosen(self, message: ChatPane.CallChosen) -> None:
        self.trace.open_call(message.call_id)

    def on_draft(self, message: Draft) -> None:
        self.action_go("chat")
        self.chat.draft(message.text)

    def on_ask(self, message: Ask) -> None:
        self.action_go("chat")
        self.chat.send(message.text, message.context)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _LEAVING:  # a question is answered, or closed, first
            return not any(isinstance(screen, Dialog | CommandPalette) for screen in self.screen_stack)
        return len(self.screen_stack) == 1 if action == "zoom" else True

    def push_screen(self, *arguments: Any, **options: Any) -> Any:
        """A toast is about the screen that it was shown on."""
        self.clear_notifications()
        return super().push_screen(*arguments, **options)

    def go_home(self) -> None:
        """Close every screen above the panes."""
        while len(self.screen_stack) > 1:
            self.screen.dismiss()

    def action_go(self, name: str) -> None:
        self.go_home()
        self.panes.go(name)

    def action_zoom(self) -> None:
        self.panes.zoom()

    def action_operation(self, name: str) -> None:
        from palapa_tui.dashboard.results.operation_form import OperationForm

        def run(arguments: dict[str, Any] | None) -> None:
            if arguments is not None:
                self.on_open_operation(OpenOperation(name, arguments))

        self.push_screen(OperationForm(OPERATIONS[name], TITLES.get(name, name), self.chat.prompt.devices), run)

    def action_find(self) -> None:
        if self._has_devices():
            self.action_operation("find")

    def action_findings(self) -> None:
        if self._has_devices():
            self.go_home()
            self.on_open_findings(OpenFindings("all"))

    def action_timeline(self) -> None:
        if self._has_devices():
            self.go_home()
            self.on_open_timeline(OpenTimeline())

    def action_path(self) -> None:
        if self._has_devices():
            self.on_open_path(OpenPath())

    def action_topology(self) -> None:
        from palapa_tui.dashboard.topology.screen import TopologyScreen

        if self._has_devices():
            self.go_home()
            self.push_screen(TopologyScreen(self.backend))

    def action_sessions(self) -> None:
        from palapa_tui.dashboard.sessions.picker import SessionPicker

        def resume(session_id: str | None) -> None:
            if session_id:
                self.post_message(Ask(f"/resume {session_id}"))

        self.go_home()
        self.push_screen(SessionPicker(self.backend), resume)

    def action_keys(self) -> None:
        self.push_screen(KeyList(self.screen))

    def action_key_ids(self) -> None:
        self.on_open_report(OpenReport(Report.of_rows(key_rows(self._keymap), "Remap one in the config, under keys.")))

    def action_setup(self) -> None:
        def done(saved: str | None) -> None:
            if saved:
                self.chat.tell(saved)
            else:
                self._check_model(in_full=True)

        self.push_screen(ModelSetup(self.backend.runtime), done)

    def _has_devices(self) -> bool:
        """If there are none, go to where one is added."""
        if self.devices.is_empty:
            self.action_go("devices")
            toast(self, f"That needs a device. {key_hint(self, 'devices.add')} adds one.", "warning")
        return not self.devices.is_empty

    @work(exclusive=True, group="model")
    async def _check_model(self, in_full: bool = False) -> None:
        """At a start it is brief, since the overview needs the room. A question then gets the whole error."""
        settings = self.backend.runtime.config.model
        try:
            await find_models(settings)
            fault = "" if settings.name else "No model is chosen yet."
        except ModelError as error:
            fault = str(error) if in_full else "No model answers."
        if fault:
            key = key_hint(self, "app.palette")
            self.chat.tell(f"{fault} All but free-form chat works. {key} can set up a model.")
