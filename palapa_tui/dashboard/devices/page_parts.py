"""The parts of a device's page that are read from the device: its ports and its neighbours."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from netops.history.store import NOT_STORED
from netops.rows import cell_text
from netops.views import View
from netops.views.normalize import natural_key
from netops.views.readable import readable
from netops.views.schemas import Counters, Health, Interface, Neighbor
from netops.wording import count, span
from palapa_tui.dashboard.devices.port_map import (
    MUTED,
    STYLES,
    SYMBOLS,
    PortMap,
    Traffic,
    short_name,
    sparkline,
)
from palapa_tui.dashboard.widgets.grid import Grid
from palapa_tui.dashboard.widgets.text import Note, plain, progress_bar

ASKING = "Asking the device…"
NO_LOGIN = {"auth_failed", "skipped", "host_key_changed", "ssh_incompatible"}
_HIGH_LOAD = 80  # percent
_BESIDE_SPARKLINE = 38
_RECENT_SECONDS = 7 * 86_400  # why a device restarted is told for this long


def trouble(view: View[Any], name: str, what: str) -> tuple[str, str]:
    """What to say of a reading that gave no rows, or not all of them, and in which style."""
    if failure := view.failures.get(name):
        if failure.status == NOT_STORED:
            return ASKING, ""
        if failure.partial:
            return f"▲ Some {what} may be missing. {failure.reason}", "$text-warning"
        if failure.status == "not_understood":
            return f"? The output was not understood. {failure.reason} Press r to run a command.", "$text-warning"
        lead = "The device refused" if failure.status in ("device_error", "refused") else "The device did not answer"
        return f"✗ {lead}. {failure.reason} Press R to ask again.", "$text-error"
    if name in view.not_applicable:
        return view.not_applicable[name], ""
    return "" if view.by_device.get(name) else f"The device lists no {what}.", ""


class PortsPart(Vertical):
    DEFAULT_CSS = """
    PortsPart > PortMap { margin: 0 1; }
    PortsPart > #port { height: 6; padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.traffic = Traffic()
        self.map = PortMap(self.traffic)
        self.neighbors: Sequence[Neighbor] = ()
        self._note = Note(ASKING)
        self._details = Static(id="port")
        self._details.display = False
        self._counters_trouble = "", ""

    def compose(self) -> ComposeResult:
        yield self._note
        yield self.map
        yield self._details

    def show_ports(self, view: View[Interface], name: str, at: str = "", stale: bool = False) -> None:
        """A `stale` map is grey, so that old states never pass for present ones."""
        self._note.say(*trouble(view, name, "ports"))
        self.map.stale = stale
        self.map.show(view.rows, at)
        self._details.display = bool(view.rows)

    def show_counters(self, view: View[Counters], name: str) -> None:
        self._counters_trouble = trouble(view, name, "counters")
        self.traffic.add(view.rows)
        self.map.refresh()
        self.on_port_map_moved()

    def on_port_map_moved(self) -> None:
        states = Counter(map(self.map.state_of, self.map.ports))
        legend = [
            plain(f"{symbol} {states[state]} {state}", MUTED if self.map.stale else STYLES.get(state, MUTED))
            for state, symbol in SYMBOLS.items()
            if states[state]
        ]
        self.border_subtitle = Content("  ").join(legend)
        if port := self.map.current:
            self._details.update(Content("\n").join([*self._about(port), *self._charts(port)]), layout=False)

    def _about(self, port: Interface) -> list[Content]:
        far = next((each for each in self.neighbors if each.interface == port.interface), None)
        peer = far and f"to {far.neighbor or far.mac} {short_name(far.neighbor_interface or '')}"
        state, link = port_lines(port, self.map.stale, self.map.state_of(port))
        return [
            plain(cell_text(port.interface), "bold") + "  " + state,
            link,
            plain(_listed(*self._totals(port), peer)),
        ]

    def _totals(self, port: Interface) -> list[str]:
        if not (row := self.traffic.latest.get(port.interface)):
            return []
        totals = {"error": row.errors, "drop": row.tx_drops, "flap": row.flaps}
        return [count(number, noun) for noun, number in totals.items() if number is not None]

    def _charts(self, port: Interface) -> list[Content]:
        room = max(8, self.size.width - _BESIDE_SPARKLINE - 2)
        rates = list(self.traffic.rates.get(port.interface, ()))[-room:]
        if self._counters_trouble[0] and not (rates and self._counters_trouble[0].startswith("▲")):
            return [plain("No traffic figures:", MUTED), plain(*self._counters_trouble)]
        if not rates:
            absent = self.traffic.latest and port.interface not in self.traffic.latest
            return [plain("The device has no counters for it." if absent else "Measuring the traffic…", MUTED)]
        lines, speed = [], port.speed and port.speed * 1e6
        for label, values, top, shown, style in (
            ("in", [each.bits_in for each in rates], speed, _bits, "$text-primary"),
            ("out", [each.bits_out for each in rates], speed, _bits, "$text-accent"),
            ("errors", [each.errors for each in rates], None, "{:,.0f}/min".format, "$text-warning"),
        ):
            peak = max(filter(None, values), default=0)
            line = plain(f"{label:7}", MUTED) + f"{'unknown' if values[-1] is None else shown(values[-1]):>12} "
            line += plain("┈" * (room - len(values)), "$foreground 25%")  # the time still to be filled
            line += plain(sparkline(values, top), style if peak else MUTED)
            most = f" max {peak / top:.0%} of link" if top else f" max {shown(peak)}"
            lines.append(line + plain(most if peak else "", MUTED))
        return lines


class NeighborsPart(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "follow", "Follow", id="neighbors.follow")]

    @dataclass
    class Followed(Message):
        neighbor: Neighbor

    def __init__(self) -> None:
        super().__init__()
        self._note = Note(ASKING)
        self._grid = Grid(whole_columns=True)
        self._grid.chosen = self.action_follow
        self._neighbors: Sequence[Neighbor] = ()

    def compose(self) -> ComposeResult:
        yield self._note
        yield self._grid

    def show(self, view: View[Neighbor], name: str) -> None:
        self._note.say(*trouble(view, name, "neighbours"))
        heard: dict[tuple[str, str | None], list[Neighbor]] = defaultdict(list)  # two protocols may tell of one
        for each in sorted(view.rows, key=lambda each: natural_key(each.interface)):
            heard[each.interface, each.neighbor or each.mac].append(each)
        self._neighbors = [max(group, key=lambda each: bool(each.ip)) for group in heard.values()]
        rows = [
            {"port": short_name(port), "neighbour": who, "its port": short_name(best.neighbor_interface or "")}
            | {"ip": best.ip, "model": next((each.model for each in group if each.model), None)}
            | {"protocol": [each.protocol for each in group if each.protocol]}
            for ((port, who), group), best in zip(heard.items(), self._neighbors, strict=True)
        ]
        self._grid.show(rows, list(rows[0]) if rows else (), self._grid.cursor)
        self.border_subtitle = count(len(rows), "neighbour") if rows else ""

    def action_follow(self) -> None:
        if self._neighbors:
            self.post_message(self.Followed(self._neighbors[self._grid.cursor]))


def port_lines(port: Interface, stale: bool, state: str = "") -> list[Content]:
    """Its state, and what it carries. `state` is as the port map has it, if that knows more than the port."""
    state = state or port.state
    since = None if port.last_change is None else f"for {span(port.last_change)}"
    link = port.speed and f"{_bits(port.speed * 1e6, 'g')} {port.duplex or ''}".strip()
    carried = f"VLANs {port.vlans}" if port.vlans else port.vlan and f"VLAN {port.vlan}"
    return [
        plain(f"{SYMBOLS[state]} {port.state}", MUTED if stale else STYLES.get(state, MUTED))
        + plain(f"  {_listed(since, port.reason, port.description)}"),
        plain(
            _listed(link, port.mode, carried, port.lag and f"in {short_name(port.lag)}", port.mtu and f"MTU {port.mtu}")
        ),
    ]


def load_line(rows: Sequence[Health], stale: bool) -> Content:
    """CPU and memory as bars. Of several processors or units, the busiest counts."""
    parts = []
    for kind, label in (("cpu", "CPU"), ("memory", "memory")):
        if known := [row.value for row in rows if row.kind == kind and row.value is not None and row.unit == "%"]:
            style = MUTED if stale else "$text-warning" if max(known) >= _HIGH_LOAD else "$text-primary"
            parts.append(
                plain(f"{label} ") + plain(progress_bar(round(max(known)), 100, 10), style) + f" {max(known):.0f}%"
            )
        else:
            parts.append(plain(f"{label} not known", MUTED))
    return Content("   ").join(parts)


def facts_line(row: dict[str, Any]) -> str:
    (row,) = readable([row])
    uptime = row["uptime"] is not None and f"up {row['uptime']!s}"
    reason = uptime and row["uptime"] < _RECENT_SECONDS and row["reboot_reason"]
    model = " ".join(filter(None, (row["vendor"], row["model"])))
    serial = row["serial"] and f"serial {row['serial']}"
    return _listed(model, row["version"], uptime, reason and f"restarted: {reason}", serial)


def _listed(*parts: object) -> str:
    return " · ".join(cell_text(part).strip() for part in parts if part)


def _bits(rate: float, form: str = ".1f") -> str:
    size, unit = next(((size, unit) for size, unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if rate >= size), (1, ""))
    return f"{rate / size:{form if unit else '.0f'}} {unit}bit/s"
