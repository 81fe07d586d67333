"""The numbers of a reading that are kept as series."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from netops.views.rates import elapsed, rate
from netops.views.schemas import DEFAULT_VRF, Counters

Name = tuple[str, str]  # a subject and a metric

_SHORTEST = 5  # seconds: devices update their counters in steps, so over less their own average is better
_LONGEST = 3900  # a mean over more than an hourly job's time says nothing of the moment
_OVER_SPEED = 1.2e6  # bits a second for each Mbit/s of the link: more was never sent
_WORKING = {"bgp": "established", "poe": "on"}
_SENSORS = {"cpu": "%", "memory": "%", "temperature": "C"}


class Metric(NamedTuple):
    view: str
    column: str | None  # where a row has the value
    unit: str


METRICS = {
    "rx_bps": Metric("counters", "rx_bps", "bit/s"),
    "tx_bps": Metric("counters", "tx_bps", "bit/s"),
    "errors": Metric("counters", None, "/min"),
    "drops": Metric("counters", None, "/min"),
    "rx_dbm": Metric("optics", "rx_dbm", "dBm"),
    "tx_dbm": Metric("optics", "tx_dbm", "dBm"),
    "watts": Metric("poe", "watts", "W"),
    **{kind: Metric("health", "value", unit) for kind, unit in _SENSORS.items()},
    "pool_used": Metric("dhcp", "used", "addresses"),
    "prefixes": Metric("bgp", "prefixes", "prefixes"),
}


def _words(*words: object) -> str:
    return " ".join(str(word) for word in words if word)


# The series in which each view's row has a value.
NAMES: dict[str, Callable[[Any], Iterable[Name]]] = {
    "counters": lambda row: [(row.interface, "rx_bps"), (row.interface, "tx_bps")],
    "optics": lambda row: [
        (_words(row.interface, row.lane is not None and f"lane {row.lane}"), metric) for metric in ("rx_dbm", "tx_dbm")
    ],
    "poe": lambda row: [(row.interface or _words("budget", row.unit), "watts")],
    "health": lambda row: [(row.name, row.kind)] if row.kind in _SENSORS else [],
    "dhcp": lambda row: [(row.pool or "pool", "pool_used")] if row.kind == "pool" else [],
    "bgp": lambda row: [
        (_words(row.vrf != DEFAULT_VRF and row.vrf, row.ip, row.family != "ipv4 unicast" and row.family), "prefixes")
    ],
}


def gauges(view: str, rows: Sequence[Any]) -> dict[Name, float]:
    """A session that is down and a port that gives no power print no number, and yet were read: theirs is 0."""
    found = {}
    for row in rows:
        for name in NAMES[view](row):
            value = getattr(row, METRICS[name[1]].column or "")
            if value is not None or (view in _WORKING and row.state not in (None, _WORKING[view])):
                found[name] = value or 0
    return found


def prefixes(rows: Sequence[Any], earlier: Callable[[], Iterable[Name]]) -> dict[Name, float]:
    """A session that is down may no longer name its families. They are then those of the `earlier` reading."""
    found = gauges("bgp", rows)
    down = list(gauges("bgp", [row for row in rows if row.family is None and row.state != _WORKING["bgp"]]))
    before = list(earlier()) if down else []
    for peer in down:
        if families := [name for name in before if f"{name[0]} ".startswith(f"{peer[0]} ")]:
            del found[peer]
            found = dict.fromkeys(families, 0.0) | found
    return found


def traffic(before: Sequence[Counters], after: Sequence[Counters], speeds: Mapping[str, int]) -> dict[Name, float]:
    """Rates since the reading before. Without a usable one, traffic is the device's own average."""
    earlier = {row.interface: row for row in before}
    return {
        (row.interface, metric): value
        for row in after
        for metric, value in _rates(earlier.get(row.interface), row, speeds.get(row.interface))
        if value is not None
    }


def _rates(old: Counters | None, new: Counters, speed: int | None) -> Iterator[tuple[str, float | None]]:
    if old is None or not (1 if new.rx_bps is None else _SHORTEST) <= elapsed(old, new) <= _LONGEST:
        yield from (("rx_bps", new.rx_bps), ("tx_bps", new.tx_bps))
        return
    received, sent = rate(old, new, "rx_bytes", 8), rate(old, new, "tx_bytes", 8)
    if speed and max(received or 0, sent or 0) > speed * _OVER_SPEED:  # the reading before was no true one
        yield from _rates(None, new, speed)
        return
    yield "rx_bps", new.rx_bps if received is None else round(received)
    yield "tx_bps", new.tx_bps if sent is None else round(sent)
    yield "errors", rate(old, new, "errors", 60)
    drops = [each for counter in ("rx_drops", "tx_drops") if (each := rate(old, new, counter, 60)) is not None]
    yield "drops", sum(drops) if drops else None
