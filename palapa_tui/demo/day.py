"""What has happened on the demo's campus since yesterday. It ends as the campus that every `--demo` command reads."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from netops.lab.campus import Campus, build_campus
from netops.lab.campus.faults import Injected, clear, inject
from netops.lab.campus.faults.edit import Edit
from netops.lab.campus.model import Port

_VARIABLE = "PALAPA_DEMO_FAULTS"
_MINUTE, _HOUR = 60, 3600
_LENGTH = 27 * _HOUR  # so that what took hours fits in, whatever the time of day
_SETTLED = 15 * _MINUTE  # what is over has been over for this long
_LAST_LOOK = 30  # seconds before the end, which leaves the time to read
_ADMIN = "192.0.2.10"


class Fault(NamedTuple):
    """One of the lab's faults, and where it is."""

    name: str
    device: str
    port: str = ""

    def inject(self, campus: Campus, **options: float) -> Injected:
        return inject(campus, self.name, self.device, port=self.port, **options)


class Episode(NamedTuple):
    fault: Fault
    since: float
    until: float | None = None  # None while it stands


class Move(NamedTuple):
    host: str  # its gateway's leases have no names, so only its address finds it
    ip: str
    device: str
    old_port: str
    new_port: str
    time: float


class ConfigEdit(NamedTuple):
    """The port that the host has left is put back in the default VLAN, and loses its description."""

    device: str
    port: str
    by: str
    time: float


# With these, every device still answers and every host can be found. Each has stood for so many seconds.
STANDING = {
    Fault("errors", "library-dist-1", "TenGigabitEthernet1/0/3"): 10 * _MINUTE,
    Fault("lag-member-down", "science-sw-1", "1/3/2"): 5 * _HOUR + 12 * _MINUTE,
    Fault("ospf-not-full", "dorm-dist-1", "sfp-sfpplus1"): 95 * _MINUTE,
    Fault("power-supply", "core-1"): 19 * _HOUR + 40 * _MINUTE,
    Fault("odd-ntp", "science-dist-1"): 9 * 24 * _HOUR,
}


def chosen_faults() -> str | None:
    """The faults that the user has asked for in place of the usual ones."""
    return os.environ.get(_VARIABLE)


def inject_all(campus: Campus, chosen: str | None) -> list[Injected]:
    if chosen is None:
        return [fault.inject(campus) for fault in STANDING]
    words = (word.partition(":") for word in chosen.lower().replace(",", " ").split() if word != "none")
    return [inject(campus, name, device or None) for name, _, device in words]


@dataclass(frozen=True)
class Day:
    """The facts of the day that ends at `end`. Times are Unix seconds, and times of day are local.

    `chosen` faults, as in `PALAPA_DEMO_FAULTS`, take the place of the standing ones, and began ten minutes ago.
    """

    end: float
    chosen: str | None = None

    @property
    def start(self) -> float:
        return self.end - _LENGTH

    @property
    def outage(self) -> Episode:
        """The only link to library-sw-2 was cut in the night."""
        until = self._last(2, 47)
        return Episode(Fault("uplink-down", "library-dist-1", "TenGigabitEthernet1/0/5"), until - 37 * _MINUTE, until)

    @property
    def full_uplink(self) -> Episode:
        """The uplink of science-sw-2 was 97% full at nine."""
        until = self._last(9, 20)
        return Episode(Fault("saturation", "science-sw-1", "1/1/48"), until - 35 * _MINUTE, until)

    @property
    def config_edit(self) -> ConfigEdit:
        return ConfigEdit("library-sw-1", "GigabitEthernet1/0/20", "admin", self._last(16, 40))

    @property
    def move(self) -> Move:
        edit = self.config_edit
        return Move(
            "library-pc-1", "10.1.0.10", edit.device, edit.port, "GigabitEthernet1/0/2", edit.time - 140 * _MINUTE
        )

    @property
    def standing(self) -> list[Episode]:
        return [Episode(fault, self.end - age) for fault, age in STANDING.items() if self.chosen is None]

    def _last(self, hour: int, minute: int) -> float:
        latest = datetime.fromtimestamp(self.end - _SETTLED).astimezone().replace(tzinfo=None)
        wall = latest.replace(hour=hour, minute=minute, second=0, microsecond=0)
        return (wall - timedelta(days=wall > latest)).timestamp()


@dataclass
class Replay:
    """A campus that goes through a day. `now` is its clock, and `faults` are those in force."""

    day: Day
    faults: list[Injected] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.now = self.day.end
        self.campus = build_campus(clock=lambda: self.now)
        self._episodes: dict[Fault, Injected] = {}

    def moments(self) -> Iterator[set[str]]:
        """Stops whenever something has happened, with the devices that show it. The first and last stop name all."""
        day = self.day
        self.now = day.start
        self._before_move()
        episodes = [day.outage, day.full_uplink, *day.standing]
        for episode in episodes:
            if episode.since < day.start:
                self._begin(episode.fault)
        yield set(self.campus.nodes)
        steps: list[tuple[float, Callable[[], set[str]]]] = [
            (day.move.time, self._move),
            (day.config_edit.time, self._edit),
        ]
        for fault, since, until in episodes:
            steps += [(since, partial(self._begin, fault))] if since >= day.start else []
            steps += [(until, partial(self._mend, fault))] if until else []
        for at, step in sorted(steps, key=lambda each: each[0]):
            self.now = max(self.now, at)
            devices = step()
            self.campus.refresh()
            yield devices
        self.now = day.end - _LAST_LOOK
        self.faults += [] if day.chosen is None else inject_all(self.campus, day.chosen)
        yield set(self.campus.nodes)

    def to_the_end(self) -> None:
        """From then on the campus goes by the real clock."""
        deque(self.moments(), maxlen=0)
        self.campus.clock = time.time

    def _port(self, device: str, name: str) -> Port:
        return next(port for port in self.campus.nodes[device].ports if port.name == name)

    def _move_ports(self) -> tuple[Port, Port]:
        move = self.day.move
        return self._port(move.device, move.old_port), self._port(move.device, move.new_port)

    def _before_move(self) -> None:
        old, new = self._move_ports()
        old.vlan, old.description = new.vlan, "Room 120"
        self._replug(new, old)

    def _move(self) -> set[str]:
        old, new = self._move_ports()
        self._replug(old, new)
        edit = Edit(self.campus, age=0)
        for port, event in ((old, "link-down"), (new, "link-up")):
            port.changed = self.now
            edit.log(port.node, event, port)
        return {old.node.name}

    def _replug(self, source: Port, target: Port) -> None:
        target.hosts, source.hosts = source.hosts, ()
        for host in target.hosts:
            host.port = target

    def _edit(self) -> set[str]:
        port, _ = self._move_ports()
        port.vlan, port.description = 1, ""
        port.node.configured = port.node.saved = self.now
        Edit(self.campus, age=0).log(port.node, "config", ip=_ADMIN)
        return {port.node.name}

    def _begin(self, fault: Fault) -> set[str]:
        self._episodes[fault] = injected = fault.inject(self.campus, age=0)
        self.faults.append(injected)
        routers = {name for name, node in self.campus.nodes.items() if node.is_router}
        return _ends(injected) | (routers if fault.name.startswith("ospf") else set())

    def _mend(self, fault: Fault) -> set[str]:
        injected = self._episodes[fault]
        logs = {node: node.events for node in self.campus.nodes.values()}
        down = [port for node in logs for port in node.ports if not port.up]
        self.faults.remove(injected)
        clear(self.campus, injected)
        for node, events in logs.items():  # a log does not forget what has been mended
            node.events = events
        edit = Edit(self.campus, age=0)
        for port in down:
            if port.up:
                port.changed = self.now
                edit.log(port.node, "link-up", port)
        return _ends(injected)


def _ends(fault: Injected) -> set[str]:
    return set(filter(None, (fault.device, fault.far_device)))
