"""The fullest links of the network. Only a device whose counters or ports have changed is looked at again."""

import heapq
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from time import monotonic

from memory.network import series
from memory.network.glance import ROUNDING, Glance, in_one_step
from memory.network.rows import current_of
from memory.network.tables import table_of
from netops.history.store import Point
from netops.identifiers import same_interface
from netops.views.schemas import Counters, Interface, Neighbor

_BUSY = 0.7  # of a link's speed
_TREND_SECONDS = 86_400
_TURN_SECONDS = 1
_RATES = ("rx_bps", "tx_bps")
# Time, load, name, speed and the two rates. The garbage collector, which stops every thread, skips plain tuples.
_Port = tuple[float, float, str, float, float, float]


@dataclass(frozen=True, slots=True)
class LinkLoad:
    device: str
    port: str
    speed: float  # in bit/s, as the rates are
    received: float
    sent: float
    time: float
    far_device: str = ""
    far_port: str = ""
    trend: Sequence[Point] = ()  # of the last day, in whichever direction was the fuller

    @property
    def share(self) -> float:
        return max(self.received, self.sent) / self.speed

    def leads_to(self, other: "LinkLoad") -> bool:
        """A neighbour announces itself with its domain, and its port in its own spelling."""
        far, name = (each.partition(".")[0].casefold() for each in (self.far_device, other.device))
        return far == name and same_interface(other.port, self.far_port)


class BusiestLinks:
    """`wanted` says whether a device is of interest."""

    def __init__(self, glance: Glance, most: int, wanted: Callable[[str], bool]) -> None:
        self._glance, self._most, self._wanted = glance, most, wanted
        self._loads: dict[str, tuple[object, list[_Port]]] = {}
        self._detailed: dict[LinkLoad, LinkLoad] = {}

    def read(self, now: float, fresh_since: float) -> list[LinkLoad] | None:
        """Each link once. One that was full in the last day counts as busy, and stale readings come last.

        None if it has used up its time, and needs another call.
        """
        deadline = monotonic() + _TURN_SECONDS
        read = {device: state for device, state in self._glance.ports_read().items() if self._wanted(device)}
        were_full = self._glance.saturated(now - _TREND_SECONDS, self._most // 2)

        def rank(load: LinkLoad) -> tuple[bool, float]:
            return load.time >= fresh_since, max(load.share, _BUSY if (load.device, load.port) in were_full else 0)

        with self._glance.reading() as connection:
            self._loads = {device: kept for device, kept in self._loads.items() if kept[0] == read.get(device)}
            for device, state in read.items():
                if device not in self._loads:
                    self._loads[device] = state, _ports(connection, device, state[0])[: self._most]
                    if monotonic() > deadline:
                        return None
            # The fullest ports are all on the devices whose own fullest port is among them.
            ranked = ((own[0][0] >= fresh_since, own[0][1], name) for name, (_, own) in self._loads.items() if own)
            ports = {name: self._loads[name][1] for *_, name in heapq.nlargest(2 * self._most, ranked)}
            ports |= {name: _ports(connection, name, read[name][0]) for name, _ in were_full if name in read}
            loads = (
                LinkLoad(name, port, speed, received, sent, time)
                for name, own in ports.items()
                for time, _, port, speed, received, sent in own
            )
            known, self._detailed = self._detailed, {}
            links: list[LinkLoad] = []
            for load in heapq.nlargest(2 * self._most, loads, rank):
                if len(links) < self._most and not any(each.leads_to(load) for each in links):
                    link = self._detailed[load] = known.get(load) or _detailed(connection, load)
                    links += [] if any(map(link.leads_to, links)) else [link]
        return links


def _ports(connection: sqlite3.Connection, device: str, time: float) -> list[_Port]:
    """Those that carry traffic, the fullest first."""
    rates = series.values_at(connection, device, Counters.view, time - ROUNDING, time + ROUNDING)
    ports = in_one_step(
        connection,
        2,
        f"""SELECT interface, speed * 1e6 FROM {current_of(table_of(Interface))} AND device = ?
        AND kind = 'ethernet' AND state = 'up' AND speed""",
        device,
    )
    loads = (
        (time, max(received, sent) / speed, port, speed, received, sent)
        for port, speed in ports
        for received, sent in [(rates.get((port, "rx_bps"), 0), rates.get((port, "tx_bps"), 0))]
        if received or sent
    )
    return sorted(loads, reverse=True)


def _detailed(connection: sqlite3.Connection, load: LinkLoad) -> LinkLoad:
    far, table = None, table_of(Neighbor)
    if table.present(connection):
        far = connection.execute(
            f"""SELECT neighbor, coalesce(neighbor_interface, '') FROM {current_of(table)} AND device = ?
            AND interface = ? AND neighbor != '' ORDER BY neighbor_interface IS NULL""",
            (load.device, load.port),
        ).fetchall()
    fuller: dict[float, Point] = {}
    since, until = load.time - _TREND_SECONDS, load.time + ROUNDING
    for metric in _RATES:
        for each in series.between(connection, load.device, load.port, metric, since, until):
            for point in each.points:
                if point.time not in fuller or point.peak > fuller[point.time].peak:
                    fuller[point.time] = point
    far_device, far_port = far[0] if far else ("", "")
    return replace(load, far_device=far_device, far_port=far_port, trend=sorted(fuller.values()))
