"""The inventory, with each device's state and worst finding, and the keys that act on devices."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from textwrap import wrap
from typing import ClassVar

from textual import work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Static

from netops.errors import InputError
from netops.inventory import Device
from netops.wording import count
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.devices.actions import Actions
from palapa_tui.dashboard.devices.rows import COLUMNS, NO_PASSWORD, DeviceRows
from palapa_tui.dashboard.devices.table import STYLES, DeviceList
from palapa_tui.dashboard.devices.watching import Watching
from palapa_tui.dashboard.widgets.column_widths import short_ports
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.messages import OpenDiscovery
from palapa_tui.dashboard.widgets.pane import FilterBar, Pane
from palapa_tui.dashboard.widgets.text import Note, dotted, plain, toast
from palapa_tui.runtime import USER_ERRORS

_NO_FAULTS = "No device has failed to answer or has a finding. Press f to see them all; c then checks them."
_CURRENT_ONLY = ("open", "edit", "fault")
_CATCH_UP_SECONDS = 0.2  # a sweep reports thousands of states, and one redraw serves all of them
_TALL = 15
_AWAY_SECONDS = 10  # without a key, after which the list goes back to its faults
_ON_MARKS = "On the marked devices, or the current one"
_PALETTE = {
    "open": ("Open the device's page", "Facts, ports, neighbours, log and config history"),
    "view": ("Open a view", _ON_MARKS),
    "check": ("Check devices", _ON_MARKS),
    "backup": ("Back up the chosen devices", _ON_MARKS),
    "snapshot": ("Snapshot the chosen devices", _ON_MARKS),
    "compare": ("Compare the chosen devices", "The marked devices, or else all, with their last snapshot"),
    "ask": ("Ask about devices", "Put the marked devices, or the current one, into a question"),
    "add": ("Add a device", "To the inventory"),
    "edit": ("Edit the device", "Its address, platform, site and login"),
    "test": ("Test logins", _ON_MARKS),
    "password": ("Set a password", _ON_MARKS),
    "remove": ("Remove devices", "From the inventory, once you have confirmed it"),
    "fault": ("Inject or clear a fault", "In the simulated campus"),
}


class DevicesPane(Pane):
    BORDER_TITLE = "Devices"
    DEFAULT_CSS = """
    DevicesPane > #about { height: 2; padding: 0 1; color: $text-muted; background: $surface; text-wrap: nowrap; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "run", "Run", tooltip="Run a command", id="devices.run"),
        Binding("v", "act('view')", "View", tooltip="View ports, ARP, routes and more", id="devices.view"),
        Binding("slash", "filter", "Filter", tooltip="Filter by selector or word", id="devices.filter"),
        Binding("B", "act('snapshot')", "Snapshot", tooltip="Snapshot, before a change", id="devices.snapshot"),
        Binding("d", "act('compare')", "Compare", tooltip="Compare with the last snapshot", id="devices.compare"),
        Binding("exclamation_mark", "act('fault')", "Break", tooltip="Inject or clear a fault", id="devices.fault"),
        Binding("n", "act('add')", "Add", tooltip="Add a device", id="devices.add"),
        Binding("enter", "act('open')", "Open", tooltip="Open the device's page", id="devices.open"),
        Binding("c", "act('check')", "Check", tooltip="Check for faults", id="devices.check"),
        Binding("space", "mark", "Mark", tooltip="Mark, to act on several", id="devices.mark"),
        Binding("a", "ask", "Ask", tooltip="Put into a question", id="devices.ask"),
        Binding("asterisk", "mark_all", "Mark all shown, or none", show=False, id="devices.mark_all"),
        Binding("s", "sort", "Sort", tooltip="Sort by the next column", show=False, id="devices.sort"),
        Binding("S", "reverse", "Reverse the order", show=False, id="devices.reverse"),
        Binding("f", "faults", "Faults only", show=False, id="devices.faults"),
        Binding("b", "act('backup')", "Back up the config", show=False, id="devices.backup"),
        Binding("e", "act('edit')", "Edit the device", show=False, id="devices.edit"),
        Binding("t", "act('test')", "Test the login", show=False, id="devices.test"),
        Binding("p", "act('password')", "Set the password", show=False, id="devices.password"),
        Binding("x,delete", "act('remove')", "Remove from the inventory", show=False, id="devices.remove"),
        Binding("P", "poll", "Watch the network, or stop", show=False, id="devices.poll"),
        Binding("D", "discover", "Discover the network", show=False, id="devices.discover"),
        Binding("R", "reload", "Read the inventory again", show=False, id="devices.reload"),
        Binding("escape", "back", "Clear filter, then marks, then leave", show=False, id="devices.back"),
    ]

    @dataclass
    class Loaded(Message):
        names: list[str]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.board = DeviceRows({}, self._catch_up_soon, backend.feed.hear)
        self.actions = Actions(self, backend, self.board, lambda name: self.load(show=name))
        self.grid = DeviceList(self.board.finding_of)
        self.grid.is_marked = lambda row: row["name"] in self._marks
        self.grid.chosen = partial(self.action_act, "open")
        self.grid.is_stale = lambda name, column: (name, column) in self.board.stale
        self.grid.moved = self._tell_of_current
        self._watching = Watching(self, backend, self.board, self._count)
        self._bar = FilterBar(self.grid, "core-*  site=north  or any word")
        self._note = Note("Starting the simulated campus…" if backend.runtime.demo else "Reading the inventory…")
        self._about = Static(id="about")
        self._marks: set[str] = set()
        self._faults_only = False
        self._behind = False
        self._loaded = False
        self._visited = False  # until then the cursor keeps to the top, where the worst device is
        self._faulty: set[str] = set()  # when the list was last at its top
        backend.state_observers.append(self.board.note)
        backend.feed.observers.append(self._catch_up_soon)

    def compose(self) -> ComposeResult:
        yield self._note
        yield self.grid
        yield self._about
        yield self._bar

    def on_mount(self) -> None:
        self._watching.attach()

    @property
    def is_empty(self) -> bool:
        """False until the inventory has been read."""
        return self._loaded and not self.board.rows

    def commands(self) -> Iterable[SystemCommand]:
        for action, (title, summary) in _PALETTE.items():
            if self.check_action("act", (action,)):
                keys = " ".join(key_hint(self.app, each) for each in ("app.devices", f"devices.{action}"))
                yield SystemCommand(title, f"{keys}  {summary}", partial(self.action_act, action))
        if everything := list(self.board.inventory):
            for action, title in (("snapshot", "Snapshot all devices"), ("compare", "Compare all devices")):
                yield SystemCommand(title, "Before and after a change", partial(self.actions.start, action, everything))
        title = "Stop watching" if self.backend.supervisor.on else "Watch the network"
        yield SystemCommand(title, f"Poll each device every {self.backend.supervisor.interval:g} s", self.action_poll)

    @work(exclusive=True)
    async def load(self, again: bool = False, show: str = "") -> None:
        """`show` names the device to put the cursor on."""
        runtime = self.backend.runtime
        try:
            inventory = await asyncio.to_thread(runtime.reload_inventory if again else lambda: runtime.inventory)
        except USER_ERRORS as error:
            self._note.say(f"✗ {error}\nPress R here to read it again.", "$text-error")
            return
        if self._loaded and inventory is self.board.inventory and not (show or again):  # a form was only closed
            return
        self.board.follow(self.backend.feed.state)
        self.board.fill(inventory)
        self.grid.measure(self.board.rows.values())
        self._marks &= self.board.rows.keys()
        if show:
            self._visited = True
            self._faults_only = False
            self._bar.value, self._bar.display = "", False
        self._watching.begin()
        self._loaded = True
        go, add = key_hint(self.app, "app.devices"), key_hint(self.app, "devices.add")
        discover = key_hint(self.app, "devices.discover")
        advice = f"Press {go}, then {discover} to discover them or {add} to add one."
        advice += "\n\nTo read a list:\npalapa devices import FILE"
        self._note.say(f"No devices yet. {advice}" if self.is_empty else "")
        self._about.display = bool(self.board.rows)
        self._arrange(show, stay=True)
        self.refresh_bindings()
        self.post_message(self.Loaded(list(self.board.rows)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "act" and parameters == ("add",):
            return True
        if action == "act" and parameters == ("fault",) and not self.backend.runtime.demo:
            return False
        return bool(self.board.rows) or action != "act"

    def action_act(self, action: str) -> None:
        names = {self.grid.current["name"]} if self.grid.current else set()
        if action == "compare":  # "no changes" on one row would pass for the whole network's
            names = set(self.board.rows)
        names = names if action in _CURRENT_ONLY else self._marks or names
        devices: list[Device] = [device for device in self.board.inventory if device.name in names]
        if devices or action == "add":
            self.actions.start(action, devices)
        else:
            toast(self.app, "No device is chosen. In Devices, n adds one and Escape clears the filter.", "warning")

    def action_run(self) -> None:
        self.action_act("run")

    def action_ask(self) -> None:
        self.action_act("ask")

    def action_poll(self) -> None:
        self._watching.toggle()
        self._count()

    def action_discover(self) -> None:
        self.post_message(OpenDiscovery())

    def action_reload(self) -> None:
        self.load(again=True)

    def action_filter(self) -> None:
        self._bar.begin()

    def on_input_changed(self) -> None:
        self._arrange()

    def action_sort(self) -> None:
        self.grid.cycle_order()
        self._arrange()

    def action_reverse(self) -> None:
        self.grid.reverse_order()
        self._arrange()

    def action_faults(self) -> None:
        self._faults_only = not self._faults_only
        self._arrange()

    def action_mark(self) -> None:
        if row := self.grid.current:
            self._marks ^= {row["name"]}
            self.grid.action_move(1)
            self._count()

    def action_mark_all(self) -> None:
        shown = {row["name"] for row in self.grid.rows}
        self._marks = set() if shown <= self._marks else self._marks | shown
        self._count()

    async def action_back(self) -> None:
        if self._bar.value:
            self._bar.action_drop()
        elif self._marks:
            self._marks.clear()
            self._count()
        else:
            await self.app.run_action("go('chat')")

    def enter(self) -> None:
        super().enter()
        self._visited = True
        self.grid.action_move(0)

    def on_descendant_focus(self) -> None:
        self._visited = True
        self._tell_of_current()

    def on_descendant_blur(self) -> None:
        self._tell_of_current()

    def on_resize(self) -> None:
        self._tell_of_current()

    def _catch_up_soon(self) -> None:
        if not self._behind:
            self._behind = True
            self.call_later(self.set_timer, _CATCH_UP_SECONDS, self._catch_up)  # a timer needs the app's context

    def _catch_up(self) -> None:
        self._behind = False
        self.board.follow(self.backend.feed.state)
        if self.board.catch_up():
            self.grid.measure(self.board.rows.values(), ("state", "finding"))
            self._arrange(stay=True)
            if not self.has_focus_within:  # the faults are at the top
                self.grid.scroll_to(y=0, animate=False, immediate=True)
        if not self.grid.scroll_offset.y:
            self._faulty = self.board.faulty
        elif self._is_left_alone and self._faulty != self.board.faulty and self.board.faulty:
            self.grid.show(self.grid.rows, COLUMNS, 0)

    @property
    def _is_left_alone(self) -> bool:
        is_away = time.monotonic() > self.backend.last_key + _AWAY_SECONDS
        return is_away and self.screen.is_active and not self.grid.order

    def _arrange(self, show: str = "", stay: bool = False) -> None:
        """The cursor keeps to its device. If that has gone, it goes to the top, or with `stay` keeps its place."""
        typed = self._bar.value.strip()
        why_none = "No device matches the filter. Escape clears it." if typed else _NO_FAULTS
        try:
            rows = self.board.select(typed, self._faults_only, self.grid.order)
        except InputError as error:
            rows, why_none = [], str(error)
        show = show or ((self.grid.current or {}).get("name", "") if self._visited else "")
        cursor = next((at for at, row in enumerate(rows) if row["name"] == show), self.grid.cursor if stay else 0)
        # Neither the columns nor the note change with a filter, so that no key lays the screen out again.
        self.grid.remark = why_none if self.board.rows else ""
        self.grid.show(rows, COLUMNS, cursor)
        self._count()

    def _describe(self, name: str) -> tuple[list[str], str]:
        """What is wrong, or else what the columns may have had no room for; and the style for it."""
        row, finding = self.board.rows[name], self.board.finding_of(name)
        if row["state"] == NO_PASSWORD:
            return [f"{NO_PASSWORD}: {key_hint(self.app, 'devices.password')} gives it one."], ""
        if not row["state"].startswith("●") and (error := self.board.errors.get(name)):
            old = self.board.dated(name, "state")
            return [f"{row['state']}: {old}{error}"], "" if old else STYLES[row["state"][0]]
        if finding:
            old = self.board.dated(name, "finding")
            return [f"{row['finding']} · {old}{finding[2:]}"], "" if old else STYLES[finding[0]]
        state = row["state"] if self.board.statuses.get(name) else "○ not asked yet"
        state = f"○ last answered {state[2:]}" if state.endswith(" ago") else state
        lines = (state, row["host"]), (row["site"], row["role"], row["platform"])
        return [dotted(*line) for line in lines], ""

    def _tell_of_current(self) -> None:
        """Without the focus no cursor shows, and it tells of the first."""
        row = self.grid.current if self.has_focus_within else next(iter(self.grid.rows), None)
        texts, style = self._describe(row["name"]) if row else ([], "")
        width, height = max(8, self.size.width - 2), 3 if self.size.height >= _TALL else 2
        lines: list[str] = []
        for later, text in zip(reversed(range(len(texts))), texts, strict=True):
            wrapped = wrap(short_ports(text), width, max_lines=height - len(lines) - later, placeholder="…")
            lines += (line.removesuffix(" ·").removesuffix(" ·…") for line in wrapped)
        if (content := plain("\n".join(lines), style)) != self._about.content:
            self._about.update(content, layout=False)
        self._about.styles.height = height

    def _count(self) -> None:
        shown, total = len(self.grid.rows), len(self.board.rows)
        subtitle = dotted(
            count(total, "device") if shown == total else f"{shown:,} of {total:,}",
            "faults only" if self._faults_only else "",
            f"{len(self._marks):,} marked" if self._marks else "",
            f"by {self.grid.order[0]}" if self.grid.order else "",
            "watching" if self.backend.supervisor.on else "",
        )
        if subtitle != self.border_subtitle:
            self.border_subtitle = subtitle
        self.grid.refresh()
