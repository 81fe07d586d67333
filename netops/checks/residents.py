"""What lives on each switch port, from neighbours, PoE and descriptions, and which of those are missing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from netops.checks.index import NetworkIndex
from netops.checks.segments import SPARE
from netops.questions.powered import (
    AP,
    CAMERA,
    LINK_LOST,
    POWERED,
    is_powering,
    kind_heard,
    kind_in,
    kind_of_model,
    names,
)
from netops.views.schemas import Counters, Interface, Log, Mac, Neighbor, Poe
from netops.views.schemas.stack import Stack

KEPT = "endpoints"  # in the baseline
_DAY = 86_400
_LONG_AWAY = 3600  # seconds
_HABIT = 3  # long absences within `remember_days`, from which a device is not always on
_STARTING = 300  # seconds in which a device that has link may not have announced itself yet
_SAME_WATTS = 2
_POWER_REMOVED = re.compile(r"PD removed|PD disconnect", re.I)
_CAME = re.compile(r"link[ _]up|(?:changed state to|state) up", re.I)
_UNIT = re.compile(r"(\d+)/\d+/\d+")


class Resident(NamedTuple):
    kind: str
    name: str | None = None
    mac: str | None = None  # of one that announces itself
    watts: float | None = None
    description: str | None = None  # of its port
    left: float | None = None  # when it was last seen; 0 if that is not known, and None while it is there
    returns: Sequence[float] = ()  # from long absences


@dataclass(frozen=True, slots=True)
class Absence:
    device: str
    interface: str
    resident: Resident
    port: Interface | None  # None if it has gone with its stack member
    power: Poe | None
    lines: Sequence[Log]

    @property
    def has_own_cause(self) -> bool:
        tripped = self.power is not None and self.power.state in ("fault", "denied")
        return tripped or (self.port is not None and self.port.state == "err-disabled")


def unit_of(interface: str) -> int | None:
    """The stack member that a port is on."""
    found = _UNIT.search(interface)
    return int(found[1]) if found else None


def remembered(index: NetworkIndex, device: str) -> dict[str, Resident]:
    stored: dict[str, Any] = index.baseline.recall(device, KEPT) or {}
    return {interface: Resident(*values) for interface, values in stored.items()}


def absences(index: NetworkIndex) -> list[Absence]:
    """It also leaves each port's resident in the baseline, for the next run."""
    switches = [_Switch(index, name) for name in index.devices if index.rows(Interface, name)]
    found = [each for switch in switches for each in switch.absences()]
    live = [(each.name, each.mac) for switch in switches for each in switch.present() if found and each.mac]
    moved = {(each.device, each.interface) for each in found if _is_among(each.resident, live)}
    for switch in switches:
        kept = {name: [*each[:-1], list(each.returns)] for name, each in switch.residents.items()}
        if kept or switch.earlier or index.has_read(switch.name, "logs", "poe", "counters"):
            index.baseline.keep(switch.name, KEPT, {k: v for k, v in kept.items() if (switch.name, k) not in moved})
    return [each for each in found if (each.device, each.interface) not in moved]


def _is_among(resident: Resident, live: Sequence[tuple[str | None, str | None]]) -> bool:
    if resident.mac:
        return any(mac == resident.mac for _, mac in live)
    return any(name and names(resident.description, name) for name, _ in live)


class _Switch:
    def __init__(self, index: NetworkIndex, name: str) -> None:
        self.name, self.earlier = name, remembered(index, name)
        self.residents: dict[str, Resident] = {}
        self._index = index
        self._power = {row.interface: row for row in index.rows(Poe, name)}
        self._heard = {row.interface: row for row in index.rows(Neighbor, name) if kind_heard(row)}
        self._oldest = index.started - index.settings.remember_days * _DAY

    def present(self) -> Iterator[Resident]:
        return (each for each in self.residents.values() if each.left is None)

    def absences(self) -> Iterator[Absence]:
        index = self._index
        ports = {row.interface: row for row in index.rows(Interface, self.name) if row.kind == "ethernet"}
        for name in ports | self.earlier:
            port, old = ports.get(name), self.earlier.get(name)
            if port and (port.state == "disabled" or (self.name, name) in index.known_ends):
                continue
            resident = self._on_live(port, old) if port and port.state == "up" else self._on_dead(name, port, old)
            if not resident:
                continue
            self.residents[name] = resident
            if resident.left is not None and len(resident.returns) < _HABIT:
                lines = [line for line in self._lines.get(name, ()) if LINK_LOST.search(line.message)][-2:]
                # The watcher may have read the power before the link went.
                is_stale = index.survey.reading(Poe, self.name).time < resident.left
                yield Absence(self.name, name, resident, port, None if is_stale else self._power.get(name), lines)

    def _on_live(self, port: Interface, old: Resident | None) -> Resident | None:
        heard, power = self._heard.get(port.interface), self._power.get(port.interface)
        powered, labelled = is_powering(power), kind_in(port.description)
        if old and old.mac and not heard and (powered or not old.watts or not power):
            if self._is_silent(port):
                return old._replace(left=old.left or self._last_check)
            if powered and old.description == port.description:
                return old._replace(left=None)
        if heard:
            resident = Resident(kind_heard(heard) or POWERED, heard.neighbor or port.description, heard.mac)
        elif power and powered:
            resident = Resident(kind_of_model(power.powered) or labelled or POWERED, port.description)
        elif labelled in (AP, CAMERA):
            resident = Resident(labelled, port.description)
        else:
            return None if self._index.has_read(self.name, "poe", "neighbors") else old and old._replace(left=None)
        watts = power.watts if power and powered else None
        if old and old.watts and watts and abs(old.watts - watts) < _SAME_WATTS:
            watts = old.watts
        returns = [each for each in old.returns if each > self._oldest] if old else []
        if old and old.left and self._index.started - old.left > _LONG_AWAY:
            returns.append(self._index.started)
        return resident._replace(watts=watts, description=port.description, returns=returns)

    def _is_silent(self, port: Interface) -> bool:
        """For one that used to announce itself: it may only have stopped that."""
        index = self._index
        if (port.last_change or _STARTING) < _STARTING or not index.has_read(self.name, "neighbors"):
            return False
        if any(_CAME.search(each.message) and (each.age or 0) < _STARTING for each in self._lines[port.interface]):
            return False
        learnt = {row.interface for row in index.detail(Mac, [self.name])}
        return index.survey.reading(Mac, self.name).whole and learnt.isdisjoint((port.interface, port.lag or ""))

    def _on_dead(self, name: str, port: Interface | None, old: Resident | None) -> Resident | None:
        if not port:
            members = (row for row in self._index.survey.so_far(Stack) if row.device == self.name)
            lost = {row.unit for row in members if row.state in ("missing", "provisioned")}
            if not old or unit_of(name) not in lost:
                return old if self._index.failure(self.name, "interfaces") else None
        elif not old or old.description != port.description:
            return self._inferred(port) if self._is_news(port) else None
        age = self._age(port) if port else None
        left = self._last_check if age is None else max(self._last_check, self._index.started - age)
        return old._replace(left=round(left) if old.left is None else old.left)

    def _is_news(self, port: Interface) -> bool:
        """What an earlier run has seen down and let go, such as a phone that moved, is not brought up again."""
        if self._index.baseline.recall(self.name, KEPT) is None or is_powering(self._power.get(port.interface)):
            return True
        age = self._age(port) if kind_in(port.description) in (AP, CAMERA) else None
        return age is not None and self._index.started - age > self._last_check

    def _inferred(self, port: Interface) -> Resident | None:
        """With no earlier run to go by: the port must say what was on it, and show that it was in use lately."""
        power, lines = self._power.get(port.interface), self._lines.get(port.interface, ())
        labelled, powered = kind_in(port.description), is_powering(power)
        drew = any(_POWER_REMOVED.search(line.message) for line in lines)
        if not (labelled in (AP, CAMERA) or powered or drew) or SPARE.search(port.description or ""):
            return None
        kind = kind_of_model(power.powered if power else None) or labelled or POWERED
        if self._index.segments.described((self.name, port.interface)):
            return None
        # Some network cards pass for a powered device while their computer sleeps or wakes.
        came = [line.age for line in lines if _CAME.search(line.message)]
        if kind not in (AP, CAMERA) and any(age is None or age < _DAY for age in came):
            return None
        counters = (row for row in self._index.rows(Counters, self.name) if row.interface == port.interface)
        received = next((row.rx_bytes for row in counters), None)
        dropped = any(LINK_LOST.search(line.message) for line in lines)
        if not (dropped or received or (powered and kind != POWERED) or (received is None and port.last_change)):
            return None
        age = self._age(port)
        if age is not None and self._index.started - age < self._oldest and not (powered and kind != POWERED):
            return None
        left = 0 if age is None or not (dropped or received) else round(self._index.started - age)
        return Resident(kind, port.description, description=port.description, left=left)

    def _age(self, port: Interface) -> int | None:
        logged = [line.age for line in self._lines.get(port.interface, ()) if LINK_LOST.search(line.message)]
        return next((age for age in (*logged[-1:], port.last_change) if age is not None), None)

    @property
    def _last_check(self) -> float:
        return float(round(self._index.baseline.recall(self.name, "at") or 0))

    @cached_property
    def _lines(self) -> dict[str, list[Log]]:
        """What the log says of each port's link and power."""
        found = defaultdict(list)
        for line in self._index.rows(Log, self.name):
            if LINK_LOST.search(line.message) or _CAME.search(line.message):
                for name in self._index.ports_in(line)[:1]:
                    found[name].append(line)
        return found
