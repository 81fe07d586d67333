"""The command palette: every screen, operation, view, device and port by its name."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, cast

from textual import work
from textual.app import SystemCommand
from textual.content import Content
from textual.worker import Worker

from netops.inventory import Device
from netops.operations import OPERATIONS
from netops.rows import cell_text
from palapa_tui.dashboard.navigation import TITLES, Navigation
from palapa_tui.dashboard.themes import switch_theme
from palapa_tui.dashboard.widgets.chooser import NarrowedList
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.messages import (
    Draft,
    OpenDevice,
    OpenDiscovery,
    OpenOperation,
    OpenPort,
    SilenceDevices,
)
from palapa_tui.dashboard.widgets.text import dotted, plain
from palapa_tui.runtime import USER_ERRORS, Runtime

_MOST_LINES = 20
_TITLE_WIDTH = 28
_MOST_PLACES = 8
_PLACES_SCORE = 11.5  # under an entry whose title fits, and above one whose help does


def entries(app: Navigation) -> Iterator[SystemCommand]:
    """Palapa's own entries, the most used first, and then the slash commands."""

    def at_home(action: Callable[[], Any]) -> Callable[[], None]:
        def run() -> None:
            app.go_home()
            app.call_later(action)

        return run

    def bound(title: str, name: str, does: str, action: Callable[[], Any]) -> SystemCommand:
        return SystemCommand(title, f"{key_hint(app, f'app.{name}')}  {does}", action)

    yield bound(TITLES["find"], "find", "Its switch port, by MAC, IP address or name", app.action_find)
    yield bound("Findings", "findings", "What is wrong: acknowledge, silence or accept it", app.action_findings)
    yield bound("Timeline", "timeline", "What happened overnight, and any table as it was", app.action_timeline)
    yield bound(TITLES["path"], "path", "Why one host cannot reach another", app.action_path)
    yield bound("Topology", "topology", "How the devices are cabled, with faulty links", app.action_topology)
    yield bound("Sessions", "sessions", "Search earlier conversations, and resume one", app.action_sessions)
    for name in sorted(OPERATIONS.keys() - {"find", "path"}, key=[*TITLES, *OPERATIONS].index):
        yield SystemCommand(
            TITLES.get(name, name), _first_sentence(OPERATIONS[name].summary), partial(app.action_operation, name)
        )
    for pane in app.panes.all:
        yield from (each._replace(callback=at_home(each.callback)) for each in pane.commands())
    for site in sorted({device.site for device in app.devices.board.inventory if device.site}):
        silence = partial(app.post_message, SilenceDevices(f"site={site}"))
        yield SystemCommand(f"Silence site {site}", "For maintenance", silence, discover=False)
    for view in OPERATIONS["show"].parameters[0].choices:
        yield SystemCommand(
            f"Show {view}", "On all devices", partial(app.on_open_operation, OpenOperation("show", {"view": view}))
        )
    for pane in app.panes.all:
        yield bound(f"Go to {pane.BORDER_TITLE}", str(pane.id), "", partial(app.action_go, str(pane.id)))
    yield bound("Zoom", "zoom", "Give the focused pane the whole screen, or give it back", at_home(app.action_zoom))
    yield SystemCommand(
        "Discover the network",
        "Build the inventory from one device's neighbours",
        partial(app.on_open_discovery, OpenDiscovery()),
    )
    yield SystemCommand("Set up a model", "Find the model server and choose a model", app.action_setup)
    yield SystemCommand("Light or dark", "Switch between Palapa's two themes", partial(switch_theme, app))
    yield SystemCommand("Theme", "Choose among all themes", app.action_change_theme)
    yield bound("Keys", "keys", "List the keys that work here", app.action_keys)
    yield SystemCommand("Key ids", "Every key's id, to remap it in the config", app.action_key_ids)
    yield bound("Quit", "quit", "", app.exit)
    for name, summary in app.backend.commands.items():
        yield SystemCommand(name, _first_sentence(summary), partial(app.post_message, Draft(f"{name} ")))


def _first_sentence(summary: str) -> str:
    """Its first sentence. The rest is for the command line, such as exit statuses."""
    return summary.partition(". ")[0].removesuffix(".")


class Palette(NarrowedList):
    """Textual's own takes three frames to list anything, sorts by the alphabet, and reads help as markup."""

    DEFAULT_CSS = "Palette > Box { width: 100; margin-top: 1; }"

    def __init__(self, app: Navigation) -> None:
        super().__init__(
            "Palette",
            "An action, a view, a device, or a device and a port",
            max(3, min(_MOST_LINES, app.size.height - 8)),
        )
        self.styles.align_vertical = "top"
        self._entries = list(app.get_system_commands(app.screen))
        self._searching: Worker[None] | None = None
        self._list([entry for entry in self._entries if entry.discover], [])

    def on_input_changed(self) -> None:
        self._searching = self._search(self.first_field.value.casefold().split())

    async def on_input_submitted(self) -> None:
        if self._searching:  # or Enter would take the first entry of the search before
            await self._searching.wait()
        self.choose()

    def choose(self) -> None:
        if self._shown:
            self.action_answer()
            self.app.call_later(self._shown[self.choices.cursor].callback)

    def _list(self, entries: list[SystemCommand], words: list[str]) -> None:
        self._shown = entries
        self.choices.show(len(entries), lambda place: _line(entries[place], words))

    @work(exclusive=True)
    async def _search(self, words: list[str]) -> None:
        if not words:
            self._list([entry for entry in self._entries if entry.discover], [])
            return
        scored: list[tuple[float, SystemCommand]] = [
            ((0 if entry.title.startswith("/") else 10) + fit - place / len(self._entries), entry)
            for place, entry in enumerate(self._entries)
            if (fit := _fit(entry, words))
        ]
        scored += [(_PLACES_SCORE - place / 100, entry) for place, entry in enumerate(await self._places(words))]
        self._list([entry for _, entry in sorted(scored, key=lambda each: -each[0])], words)

    async def _places(self, words: list[str]) -> list[SystemCommand]:
        """Devices by the start of their name or, after a device's whole name, its ports."""
        app = cast(Navigation, self.app)
        inventory = app.devices.board.inventory
        if words[1:] and (device := inventory.get(words[0])):
            ports = await asyncio.to_thread(_ports, app.backend.runtime, device, words[1:])
            return [
                SystemCommand(f"{device.name} {port}", about, partial(app.post_message, OpenPort(device.name, port)))
                for port, about in ports[:_MOST_PLACES]
            ]
        names = (each.name for each in inventory if len(words) == 1 and each.name.casefold().startswith(words[0]))
        return [
            SystemCommand(
                name, "Its page. Type a port after it for that one's", partial(app.post_message, OpenDevice(name))
            )
            for name in sorted(names, key=len)[:_MOST_PLACES]
        ]


def _ports(runtime: Runtime, device: Device, words: list[str]) -> list[tuple[str, str]]:
    """The stored ports that fit, by their name in any spelling, their description or their neighbour."""
    from netops.identifiers import same_interface
    from netops.views.schemas import Interface, Neighbor

    try:
        survey = runtime.survey([device], stored=True, last_known=True)
        ports, neighbors = survey.rows(Interface, device.name), survey.rows(Neighbor, device.name)
    except USER_ERRORS:
        ports, neighbors = [], []
    typed, peers = " ".join(words), {each.interface: f"to {each.neighbor}" for each in neighbors if each.neighbor}
    about = {each.interface: dotted(each.description, peers.get(each.interface)) for each in ports}
    named = [name for name in about if same_interface(name, typed)]
    others = [name for name, text in about.items() if all(word in f"{name} {text}".casefold() for word in words)]
    return [(name, about[name]) for name in dict.fromkeys(named + others)] if ports else [(typed, "Read this port")]


def _fit(entry: SystemCommand, words: list[str]) -> int:
    title = entry.title.casefold()
    if title.split() == words:
        return 4
    if not all(word in title for word in words):
        return int(all(word in f"{title} {entry.help.casefold()}" for word in words) and words[0][0] != "/")
    return 3 if all(any(part.startswith(word) for part in title.split()) for word in words) else 2


def _line(entry: SystemCommand, words: list[str] | None = None) -> Content:
    title = plain(cell_text(entry.title).ljust(_TITLE_WIDTH), "bold")
    for word in words or ():
        if (start := title.plain.casefold().find(word)) >= 0:
            title = title.stylize("underline", start, start + len(word))
    return title + plain(f" {cell_text(entry.help)}", "not bold dim")
