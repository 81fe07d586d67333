"""The status bar, and the keys in brief and in full."""

from collections import Counter
from typing import Any

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from netops.wording import count
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.feed.state import NetworkState
from palapa_tui.dashboard.widgets.ages import age
from palapa_tui.dashboard.widgets.column_widths import NARROW
from palapa_tui.dashboard.widgets.dialogs import Box, TextDialog
from palapa_tui.dashboard.widgets.grid import Grid
from palapa_tui.dashboard.widgets.key_names import keys_of, spelled
from palapa_tui.dashboard.widgets.severity import COLOURS, SYMBOLS
from palapa_tui.dashboard.widgets.text import plain

_NEARLY_FULL = 0.8
_PINNED = ("dismiss", "keys", "command_palette")  # the ways out and the ways to the other keys


class StatusBar(Static):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend

    def on_mount(self) -> None:
        self.set_interval(0.5, self._draw)
        self._backend.feed.observers.append(self._draw)

    def on_unmount(self) -> None:
        self._backend.feed.observers.remove(self._draw)

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        backend, roomy = self._backend, self.size.width >= NARROW
        used = backend.conversation.context_used if backend.conversation else 0
        connections = backend.network.open_connections if backend.network else 0
        left = [plain(" Palapa ", "bold reverse $primary")]
        if backend.runtime.demo:
            left.append(plain("DEMO: simulated devices" if roomy else "DEMO: simulated", "bold $text-warning"))
        if recording := backend.runtime.recording:
            label = "PASTED OUTPUTS, saved" if recording.pasted else "RECORDING of"
            left.append(plain(f"{label} {recording.when}", "bold $text-warning"))
        left.append(read_only := plain("read-only", "$text-success"))
        left += _counts(backend.feed.state, roomy)
        right = [
            *([] if backend.runtime.recording or not backend.feed.sites else [_watching(backend, roomy)]),
            plain(f"{connections} ssh"),
            plain(f"ctx {used:.0%}", "bold $text-warning" if used >= _NEARLY_FULL else ""),
        ]
        right.append(plain(" ".join((backend.runtime.config.model.name or "no model").split())))
        # What the network does matters more than these.
        for side, spare in [*((right, each) for each in right[-3:]), (left, read_only)] if right[:-3] else ():
            if plain("  ").join(left).cell_length + plain(" · ").join(right).cell_length + 3 > self.size.width:
                side.remove(spare)
        content = _spread(plain("  ").join(left), plain(" · ", "dim").join(right) + " ", self.size.width)
        if content != self.content:
            self.update(content, layout=False)


def _counts(state: NetworkState, roomy: bool) -> list[Content]:
    """The devices that are down or stale, and the problems that nobody has in hand."""
    severities = Counter(row["severity"] for row in state.problems if row["state"] == "open")
    old = state.is_stale(max(state.checked.values(), default=None))
    counts = [(f"✗ {state.counts['down']:,} down", "critical")] if state.counts["down"] else []
    counts += (
        (f"{symbol} {_worded(severities[name], name) if roomy else severities[name]}", name)
        for name, symbol in SYMBOLS.items()
        if severities[name]
    )
    parts = [plain(text, "dim" if old else f"bold {COLOURS[name]}") for text, name in counts]
    if old and state.checked:
        parts.append(plain(f"○ {age(state.now - max(state.checked.values()))} old", "dim"))
    elif state.counts["stale"] and state.checked:
        parts.append(plain(f"○ {state.counts['stale']:,} stale", "dim"))
    return parts


def _worded(number: int, severity: str) -> str:
    return count(number, severity) if severity == "warning" else f"{number:,} {severity}"


def _watching(backend: Backend, roomy: bool) -> Content:
    state = backend.feed.state
    if state.error:
        return plain("✗ no store", "bold $text-error")
    if not (beat := state.watcher) or not beat.running:
        return plain("○ starting to watch" if backend.supervisor.on else "○ not watching", "dim")
    if beat.behind:
        return plain(f"▲ {'watcher ' if roomy else ''}{age(beat.behind)} behind", "bold $text-warning")
    part = f" {beat.devices:,} of {total:,}" if beat.devices < (total := state.counts.total()) else ""
    return plain(f"● watching{part}{f' every {beat.interval:g} s' if roomy else ''}", "$text-success")


class KeyBar(Widget):
    """The main keys. Textual's Footer mounts a widget for each, and so lays the screen out on every change of focus."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._outdate, immediate=True)

    def _outdate(self, screen: Screen[Any]) -> None:
        """One key may tell of new bindings three times, and they are worked out once, for its frame."""
        if screen.is_active:  # or it is drawn again when its screen comes back
            self.refresh()

    def render(self) -> Content:
        shown: dict[str, Binding] = {}
        for _, binding, enabled, _ in _in_order(self.screen):
            if binding.show and enabled:
                shown.setdefault(binding.description, binding)
        left, right, others = Content(), Content(), []
        for binding in shown.values():
            key = spelled(binding.key).replace("Ctrl+", "^")
            hint = plain(f" {key}", "bold $text-accent") + plain(f" {binding.description} ")
            if binding.action.removeprefix("app.") in _PINNED or binding.key == "escape":
                right += hint
            else:
                others.append(hint)
        for hint in others:
            if left.cell_length + hint.cell_length + right.cell_length > self.size.width:
                break
            left += hint
        return _spread(left, right, self.size.width, gap=0)


class KeyList(TextDialog):
    """The keys of `screen`. With the room, those of this place stand beside the others."""

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__("Keys", key_list(screen))

    def compose(self) -> ComposeResult:
        columns = [self._body]
        if wide := self.app.size.width >= NARROW:
            here, *others = self._body.split("\n\n")
            columns = [here, Content("\n\n").join(others)]
        with Box(self._heading, "↑↓ scroll · Esc close").set_class(wide, "wide"), VerticalScroll():
            yield Horizontal(*map(Static, columns))


def key_list(screen: Screen[Any]) -> Content:
    """The keys of this place, from the bindings themselves. Textual's own editing and scrolling keys are left out."""
    app = screen.app
    groups: dict[str, dict[str, list[str]]] = {"Here": {}, "In any table": {}, "Everywhere": {}}
    active = [(node, each.key, each) for node, each, _, _ in _in_order(screen) if each.id]
    for each in Binding.make_bindings(app.BINDINGS):  # these reach through a screen that hides the app's other keys
        if each.priority and each.id and app.check_action(each.action.partition("(")[0], ()):
            active += [(app, key, each) for key in keys_of(app, each.id)]
    for node, key, binding in active:
        everywhere = node is app or str(binding.id).startswith(("app.", "pane."))
        group = groups["Everywhere" if everywhere else "In any table" if isinstance(node, Grid) else "Here"]
        names = group.setdefault(binding.tooltip or binding.description, [])
        names += [spelled(key)] if spelled(key) not in names else []
    lines = []
    for title, group in groups.items():
        lines += [plain(""), plain(title, "bold $text-primary")] if group else []
        named = {does: " ".join(keys) for does, keys in group.items()}
        width = max(map(len, named.values()), default=0)
        lines += (plain(f"{keys:>{width}}  ", "bold $text-accent") + plain(does) for does, keys in named.items())
    return Content("\n").join(lines[1:])


def _in_order(screen: Screen[Any]) -> list[ActiveBinding]:
    """The nearest first and then as declared. Textual moves a key up to the place of any binding that it hides."""
    chain = [*(screen.focused or screen).ancestors_with_self]
    places = {node: _places(type(node)) for node in chain}
    return sorted(
        screen.active_bindings.values(),
        key=lambda each: (chain.index(each.node), places[each.node].get(each.binding.id, 0)),
    )


def _places(kind: type[DOMNode]) -> dict[str | None, int]:
    declared = (each for base in kind.__mro__ for each in vars(base).get("BINDINGS", ()) if isinstance(each, Binding))
    return {each.id: place for place, each in enumerate(declared)}


def _spread(left: Content, right: Content, width: int, gap: int = 2) -> Content:
    return left + " " * max(gap, width - left.cell_length - right.cell_length) + right
