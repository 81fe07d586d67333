"""A device's ports as a map of symbols, and their rates from successive readings of the counters."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from netops import identifiers
from netops.rows import cell_text
from netops.views.normalize import natural_key
from netops.views.rates import elapsed, rate
from netops.views.schemas import Counters, Interface
from palapa_tui.dashboard.widgets.column_widths import to_width

ERRORS, FAULTY = "errors", "faulty"
SYMBOLS = {"up": "●", ERRORS: "▲", FAULTY: "▲", "err-disabled": "✗", "down": "○", "disabled": "⊘"}
MUTED = "$foreground 60%"
STYLES = {"up": "$text-success", ERRORS: "$text-warning", FAULTY: "$text-warning", "err-disabled": "$text-error"}
_FAULTS = (ERRORS, FAULTY, "err-disabled")
_BARS = "▁▂▃▄▅▆▇"  # a full block would run into the line above
_KEPT = 120
_LONGEST_LABEL = 20
_NUMBERED = re.compile(r"(.*\D)(\d{1,4})")


@dataclass(frozen=True, slots=True)
class Rates:
    """Between two readings. None where the device has no such counter, or where that was reset."""

    bits_in: float | None
    bits_out: float | None
    errors: float | None  # a minute


class Traffic:
    def __init__(self) -> None:
        self.latest: dict[str, Counters] = {}
        self.rates: dict[str, deque[Rates]] = defaultdict(lambda: deque(maxlen=_KEPT))

    def add(self, reading: Iterable[Counters]) -> None:
        for now in reading:
            before, self.latest[now.interface] = self.latest.get(now.interface), now
            if before and elapsed(before, now) > 0:
                bits = rate(before, now, "rx_bytes", 8), rate(before, now, "tx_bytes", 8)
                self.rates[now.interface].append(Rates(*bits, rate(before, now, "errors", 60)))

    def has_errors(self, port: str) -> bool:
        """Whether they have grown while the page was open. Old ones say nothing of now."""
        return any(each.errors for each in self.rates.get(port, ()))


def sparkline(values: Sequence[float | None], top: float | None = None) -> str:
    """Scaled from zero to `top`, or else to the peak. Only zero is the lowest bar, and a gap is a dot."""
    peak = max(filter(None, [*values, top]), default=1)
    return "".join("·" if value is None else _BARS[ceil(value / peak * (len(_BARS) - 1))] for value in values)


class PortMap(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"port-map--{name}" for name in ("cursor", "muted", *STYLES)}
    DEFAULT_CSS = """
    PortMap { height: 1fr; overflow: hidden auto; background: $background; }
    PortMap > .port-map--up { color: $text-success; }
    PortMap > .port-map--errors, PortMap > .port-map--faulty { color: $text-warning; text-style: bold; }
    PortMap > .port-map--err-disabled { color: $text-error; text-style: bold; }
    PortMap > .port-map--muted { color: $foreground 55%; }
    PortMap > .port-map--cursor { text-style: bold reverse; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("l,right", "step(1)", "Next port", show=False, id="ports.next"),
        Binding("h,left", "step(-1)", "Previous port", show=False, id="ports.previous"),
        Binding("j,down", "line(1)", "Down", show=False, id="ports.down"),
        Binding("k,up", "line(-1)", "Up", show=False, id="ports.up"),
        Binding("g,home", "jump(0)", "First port", show=False, id="ports.first"),
        Binding("G,end", "jump(-1)", "Last port", show=False, id="ports.last"),
        Binding("enter", "open", "Port", tooltip="Its charts, hosts, config and log", id="ports.open"),
        Binding("f", "faulty", "Next faulty port", id="ports.faulty"),
    ]

    class Moved(Message):
        """The cursor is on another port."""

    @dataclass
    class Chosen(Message):
        port: str

    def __init__(self, traffic: Traffic) -> None:
        super().__init__()
        self.ports: list[Interface] = []
        self.faulty: set[str] = set()  # the ports that a finding names
        self.stale = False
        self._traffic = traffic
        self._cursor = 0
        self._groups: list[tuple[str, list[str]]] = []  # a title, and a label for each of its ports
        self._lines: list[tuple[str, list[tuple[int, int, str]]]] = []  # a title; each port's index, column and label

    @property
    def current(self) -> Interface | None:
        return self.ports[self._cursor] if self.ports else None

    def state_of(self, port: Interface) -> str:
        if port.state == "up" and self._traffic.has_errors(port.interface):
            return ERRORS
        return FAULTY if port.interface in self.faulty and port.state != "err-disabled" else port.state

    def show(self, ports: Iterable[Interface], at: str = "") -> None:
        """Ports whose names differ only in the last number share a title.

        The cursor goes `at` a port, or else keeps its own. At first it is on the first that is faulty, or else up.
        """
        at = at or (self.current.interface if self.current else "")
        series: dict[tuple[bool, str], list[Interface]] = defaultdict(list)
        for port in sorted(ports, key=lambda port: (port.kind != "ethernet", natural_key(port.interface))):
            numbered = _NUMBERED.fullmatch(short_name(port.interface))
            series[port.kind != "ethernet", numbered[1] if numbered else ""].append(port)
        for logical, stem in [key for key, members in series.items() if len(members) == 1 and key[1]]:
            series[logical, ""] += series.pop((logical, stem))
        order = sorted(series, key=lambda key: (key[0], not key[1]))
        self.ports = [port for key in order for port in series[key]]
        self._groups = [
            (
                stem or ("logical" if logical else "ports"),
                [short_name(port.interface)[len(stem) :] for port in series[logical, stem]],
            )
            for logical, stem in order
        ]
        fits = [(port.interface != at, self.state_of(port) not in _FAULTS, port.state != "up") for port in self.ports]
        self._cursor = fits.index(min(fits)) if fits else 0
        self.on_resize()

    def on_resize(self) -> None:
        indent = min(_LONGEST_LABEL, max((cell_len(title) for title, _ in self._groups), default=0)) + 2
        self._lines, first = [], 0
        for title, labels in self._groups:
            width = min(_LONGEST_LABEL, max(2, *map(cell_len, labels)))
            across = max(1, (self.size.width - indent) // (width + 3))
            if width == 2:
                across = next((even for even in (24, 12, 8) if even <= across), across)  # rows of equal length
            for start in range(0, len(labels), across):
                cells = [
                    (first + start + place, indent + place * (width + 3), to_width(label, width))
                    for place, label in enumerate(labels[start : start + across])
                ]
                self._lines.append((to_width("" if start else title, indent - 2) + "  ", cells))
            first += len(labels)
        self.virtual_size = Size(0, len(self._lines))
        self._move_to(self._cursor)

    def render_line(self, y: int) -> Strip:
        base, number = self.rich_style, self.scroll_offset.y + y
        title, cells = self._lines[number] if number < len(self._lines) else ("", [])
        line = [Segment(title, base)]
        for index, _, label in cells:
            state, here = self.state_of(self.ports[index]), index == self._cursor
            style = self.get_component_rich_style(
                f"port-map--{state if state in STYLES and not self.stale else 'muted'}"
            )
            style += self.get_component_rich_style("port-map--cursor", partial=True) if here else None
            line += [Segment(SYMBOLS[state] + label, style), Segment("  ", base)]
        return Strip(line).crop_extend(0, self.size.width, base)

    def action_step(self, step: int) -> None:
        self._move_to(self._cursor + step)

    def action_jump(self, index: int) -> None:
        self._move_to(index % max(1, len(self.ports)))

    def action_line(self, step: int) -> None:
        number, column = self._place()
        self._point(number + step, column)

    def action_open(self) -> None:
        if self.current:
            self.post_message(self.Chosen(self.current.interface))

    def action_faulty(self) -> None:
        faulty = [at for at, port in enumerate(self.ports) if self.state_of(port) in _FAULTS]
        if faulty:
            self._move_to(next((at for at in faulty if at > self._cursor), faulty[0]))
        else:
            self.notify("No port has a finding, is err-disabled or has gained errors since this page was opened.")

    def on_click(self, event: events.Click) -> None:
        self._point(self.scroll_offset.y + event.y, event.x)
        if event.chain == 2:
            self.action_open()

    def _point(self, number: int, column: int) -> None:
        if 0 <= number < len(self._lines):
            cells = self._lines[number][1]
            self._move_to(next((index for index, start, _ in reversed(cells) if start <= column), cells[0][0]))

    def _place(self) -> tuple[int, int]:
        lines = enumerate(self._lines)
        return next(((y, x) for y, (_, cells) in lines for index, x, _ in cells if index == self._cursor), (0, 0))

    def _move_to(self, index: int) -> None:
        self._cursor = max(0, min(index, len(self.ports) - 1))
        self.scroll_to_region(Region(0, self._place()[0], 1, 1), animate=False, immediate=True, force=True)
        self.post_message(self.Moved())
        self.refresh()


def short_name(interface: str) -> str:
    name = cell_text(interface)
    return identifiers.short_name(name) if name[:1].isupper() else name
