"""When each of a device's views is due to be read."""

import zlib
from collections.abc import Iterable

from netops.views.record import Record

Schema = type[Record]

# Intervals from one turn to the next. They stretch on a device whose signs leave few commands over.
INTERVALS = {
    **dict.fromkeys(("macs", "arp", "counters", "health"), 10),
    **dict.fromkeys(("routes", "bgp", "ospf", "neighbors", "stp", "dhcp", "poe", "optics", "logs", "capacity"), 20),
    **dict.fromkeys(("interfaces", "lags", "gateways"), 30),
    **dict.fromkeys(("facts", "addresses", "vlans", "filters"), 60),
    "bgp-sent": 120,
}
OTHER_INTERVALS = 30  # for a view that is not named here, unless it lists hosts
_HURRIED = 3  # it counts as this many periods old, so a view that has waited still longer goes first


def lists_hosts(schema: Schema) -> bool:
    return schema.view in ("macs", "arp", "dhcp") or (schema.view not in INTERVALS and "mac" in schema.columns())


def _intervals(schema: Schema) -> int:
    return INTERVALS.get(schema.view, INTERVALS["macs"] if lists_hosts(schema) else OTHER_INTERVALS)


class Turns:
    def __init__(self, device: str, schemas: Iterable[Schema], interval: float) -> None:
        self.periods = {schema: _intervals(schema) * interval for schema in schemas}
        self.stretch = dict.fromkeys(self.periods, 0.0)  # a longer period, for a view that is costly to read
        self._device = device
        self._read_at: dict[Schema, float] = {}
        self._hurried: set[Schema] = set()

    def taken(self, schema: Schema, now: float) -> None:
        """After the first reading, each device waits its own part of the period, so that turns do not fall together."""
        early = 0 if schema in self._read_at else phase(f"{self._device} {schema.view}")
        self._read_at[schema] = now - early * self.periods[schema]
        self._hurried.discard(schema)

    def resume(self, schema: Schema, read_at: float) -> None:
        self._read_at[schema] = read_at

    def hurry(self, schemas: Iterable[Schema]) -> None:
        """They take the next turns, at no cost in commands. Any thread may call this."""
        self._hurried.update(schemas)

    def due(self, now: float, slower: float = 1) -> list[Schema]:
        """The most overdue first, also among the hurried: a flapping port hurries the same ones again and again."""
        ages = {}
        for schema, read_at in self._read_at.items():
            waited, stretch = now - read_at, self.stretch[schema]
            age = waited / max(self.periods[schema] * slower, stretch)
            hurried = schema in self._hurried and waited >= stretch and slower == 1
            ages[schema] = (max(age, _HURRIED) if hurried else age, age)
        return sorted((schema for schema in ages if ages[schema][0] >= 1), key=ages.__getitem__, reverse=True)


def phase(name: str) -> float:
    """From 0 to 1, and always the same for a name."""
    return zlib.crc32(name.encode(errors="replace")) / 2**32
