"""The store's latest numbers, for Prometheus. No device is asked, and what is old is left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from prometheus_client import generate_latest
from prometheus_client.core import Metric

from netops.checks.lifecycle.listing import rows_of
from netops.history import HistoryStore
from netops.history.heartbeat import last_heartbeat
from netops.history.store import ReadSpan
from netops.results import SILENT
from netops.views.schemas import BgpPeer, Counters, Dhcp, Health, Interface, Optic, Poe

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
# Limit: Samples from views in one scrape. Further devices give only their state and age.
MAX_SAMPLES = 500_000
FRESH_SECONDS = 900
_FRESH_INTERVALS = 60  # while a watcher keeps up: its views take turns, and it reads one at once when a sign moves
_LONGEST_LABEL = 200
_CHUNK = 50  # devices whose rows are in memory at once
_HEAD_LINES = 2  # of a metric: HELP and TYPE
_WITH_ROWS = ("ok", "partial")
_SEVERITIES = ("critical", "warning", "unknown")
_STATES = ("open", "acknowledged", "silenced")
_SENSORS = {"%": "percent", "C": "celsius", "rpm": "rpm", "W": "watts", "V": "volts", "s": "seconds"}
_DIRECTIONS = ("rx", "tx")

DESCRIPTIONS = {
    "findings": "Findings that stand, without their effects.",
    "check_age_seconds": "Time since the device was last checked.",
    "watcher_running": "1 while a watcher runs.",
    "watcher_behind_seconds": "How far the watcher is behind. 0 while it keeps up.",
    "devices": "Devices in this scrape.",
    "devices_left_out": "Devices whose views did not fit in this scrape.",
    "device_up": "1 if the device answered when it was last asked.",
    "data_age_seconds": "Time since any view of the device was last read.",
    "view_age_seconds": "Time since the view was last read.",
    "port_up": "1 with a link, 0 without. A port that is shut down has no sample.",
    "port_speed_bits_per_second": "The speed of the link.",
    **{f"port_{each}_total": f"The port's own count of {each}." for each in ("bytes", "errors", "drops")},
    "health_ok": "1 if the device calls the part or the setting good.",
    **{f"health_{unit}": f"A reading in {unit}." for unit in _SENSORS.values()},
    "optic_dbm": "The light at a transceiver.",
    "poe_watts": "What a port draws.",
    "poe_used_watts": "What a unit gives in all.",
    "poe_budget_watts": "What a unit can give.",
    "pool_used_addresses": "Leases of a DHCP pool.",
    "pool_size_addresses": "Addresses of a DHCP pool.",
    "bgp_up": "1 for an established session. A peer that is shut down has no sample.",
    "bgp_prefixes": "Prefixes received from a peer.",
}


class _Sample(NamedTuple):
    name: str
    value: float | None  # None gives no sample
    labels: Mapping[str, object]


class _Scrape:
    """Devices may repeat a name, and Prometheus takes a series once, so the first counts."""

    def __init__(self) -> None:
        self.size = 0
        self._series: dict[str, dict[tuple[str, ...], tuple[dict[str, str], float]]] = defaultdict(dict)
        self._texts: dict[str, list[bytes]] = defaultdict(list)  # a metric's samples must stand together

    def add(self, samples: Iterable[_Sample], **shared: str) -> None:
        for name, value, labels in samples:
            if value is not None:
                texts = shared | {
                    key: "" if each is None else str(each)[:_LONGEST_LABEL] for key, each in labels.items()
                }
                self._series[name].setdefault(tuple(texts.values()), (texts, value))
                self.size += 1

    def render(self) -> None:
        """Turn what was added into text, which takes a tenth of the room. No series may be added again after this."""
        for name, series in self._series.items():
            kind = "counter" if name.endswith("_total") else "gauge"
            metric = Metric(f"palapa_{name.removesuffix('_total')}", DESCRIPTIONS[name], kind)
            for labels, value in series.values():
                metric.add_sample(f"palapa_{name}", labels, value)
            text = generate_latest(_Collector(metric))
            self._texts[name].append(text.split(b"\n", _HEAD_LINES)[-1] if self._texts[name] else text)
        self._series.clear()

    def text(self) -> bytes:
        self.render()
        return b"".join(text for texts in self._texts.values() for text in texts)


class _Collector(NamedTuple):
    metric: Metric

    def collect(self) -> list[Metric]:
        return [self.metric]


def exposition(history: HistoryStore, devices: Sequence[str], whole: bool = True) -> bytes:
    """`whole` says that `devices` are all of the home's, so that a finding counts whichever device it names."""
    scrape, now = _Scrape(), history.clock()
    beat = last_heartbeat(history, now)
    running = beat if beat and beat.running else None
    longest = max(FRESH_SECONDS, _FRESH_INTERVALS * running.interval if running and not running.behind else 0)
    scrape.add([_Sample("watcher_running", bool(running), {}), _Sample("devices", len(devices), {})])
    scrape.add([_Sample("watcher_behind_seconds", running.behind if running else None, {})])
    scrape.add(_findings(history, devices, whole, now, longest))
    spans = defaultdict(list)
    for span in history.last_read().values():
        spans[span.device].append(span)
    fresh = {}
    for device in devices:
        recent = [span for span in spans[device] if abs(now - span.until) <= longest]
        up, read = _is_up(recent), _last_read(history, device, spans[device])
        shown = (span for span in spans[device] if span.status in _WITH_ROWS and span.view in _VIEWS)
        ages = (_Sample("view_age_seconds", _age(now, span.until), {"view": span.view}) for span in shown)
        scrape.add(
            [_Sample("device_up", up, {}), _Sample("data_age_seconds", _age(now, read), {}), *ages], device=device
        )
        fresh[device] = {span.view for span in recent if up and span.status in _WITH_ROWS}
    scrape.add([_Sample("devices_left_out", _add_views(scrape, history, fresh), {})])
    return scrape.text()


def _age(now: float, then: float | None) -> int | None:
    return None if then is None else max(0, round(now - then))


def _findings(
    history: HistoryStore, devices: Sequence[str], whole: bool, now: float, longest: float
) -> Iterator[_Sample]:
    """A count of 0 says that a check found nothing, so it takes a recent one."""
    lives, names = history.ledger.lives(now), set(devices)
    counts = Counter((row["severity"], row["state"]) for row in rows_of(lives) if whole or row["device"] in names)
    checked = {name: lives.checked[name] for name in devices if name in lives.checked}
    if any(now - time <= longest for time in checked.values()):
        counts.update({(severity, state): 0 for severity in _SEVERITIES for state in _STATES})
    for (severity, state), number in counts.items():
        yield _Sample("findings", number, {"severity": severity, "state": state})
    for name, time in checked.items():
        yield _Sample("check_age_seconds", _age(now, time), {"device": name})


def _is_up(spans: Sequence[ReadSpan]) -> bool | None:
    """None if it was not asked. One that answers some commands and times out on another is slow, and up."""
    asked = [span for span in spans if span.status not in ("not_applicable", "skipped", "refused")]
    answered = [span.until for span in asked if span.status not in SILENT]
    silent = [span.until for span in asked if span.status in SILENT and not (span.status == "timeout" and answered)]
    return bool(answered) and max(answered) > max(silent, default=0) if asked else None


def _last_read(history: HistoryStore, device: str, spans: Sequence[ReadSpan]) -> float | None:
    if not (times := [span.until for span in spans if span.status in _WITH_ROWS]) and spans:
        reading = history.readings(Interface, [device], last_known=True)[device]
        return reading.time if reading.rows else None
    return max(times, default=None)


def _add_views(scrape: _Scrape, history: HistoryStore, fresh: Mapping[str, set[str]]) -> int:
    """Each device whole, until the scrape is full. It gives the number of those that are left."""
    names, limit = [name for name, views in fresh.items() if not views.isdisjoint(_VIEWS)], scrape.size + MAX_SAMPLES
    for start in range(0, len(names), _CHUNK):
        scrape.render()
        chunk = names[start : start + _CHUNK]
        readings = {
            view: history.readings(schema, [name for name in chunk if view in fresh[name]])
            for view, (schema, _) in _VIEWS.items()
        }
        for done, name in enumerate(chunk, start):
            if scrape.size >= limit:
                return len(names) - done
            rows = {view: found[name].rows for view, found in readings.items() if name in found}
            idle = {row.interface for row in rows.get(Interface.view, ()) if row.state != "up"}
            rows[Counters.view] = [row for row in rows.get(Counters.view, ()) if row.interface not in idle]
            for view, own in rows.items():
                scrape.add((sample for row in own for sample in _VIEWS[view][1](row)), device=name)
    return 0


def _port(row: Interface) -> Iterator[_Sample]:
    port = {"interface": row.interface}
    yield _Sample("port_up", None if row.state == "disabled" else row.state == "up", port)
    yield _Sample("port_speed_bits_per_second", row.speed * 1e6 if row.speed and row.state == "up" else None, port)


def _counters(row: Counters) -> Iterator[_Sample]:
    for direction in _DIRECTIONS:
        labels = {"interface": row.interface, "direction": direction}
        for counter in ("bytes", "errors", "drops"):
            yield _Sample(f"port_{counter}_total", getattr(row, f"{direction}_{counter}"), labels)


def _health(row: Health) -> Iterator[_Sample]:
    labels = {"kind": row.kind, "name": row.name}
    yield _Sample("health_ok", None if row.state in (None, "absent") else row.state == "ok", labels)
    if row.unit:
        yield _Sample(f"health_{_SENSORS[row.unit]}", row.value, labels)


def _optic(row: Optic) -> Iterator[_Sample]:
    for direction in _DIRECTIONS:
        labels = {"interface": row.interface, "lane": row.lane, "direction": direction}
        yield _Sample("optic_dbm", getattr(row, f"{direction}_dbm"), labels)


def _poe(row: Poe) -> Iterator[_Sample]:
    if row.interface:
        yield _Sample("poe_watts", row.watts if row.watts or row.state == "on" else None, {"interface": row.interface})
    else:
        yield _Sample("poe_used_watts", row.watts, {"unit": row.unit})
        yield _Sample("poe_budget_watts", row.max_watts, {"unit": row.unit})


def _pool(row: Dhcp) -> Iterator[_Sample]:
    if row.kind == "pool":
        yield _Sample("pool_used_addresses", row.used, {"pool": row.pool})
        yield _Sample("pool_size_addresses", row.size, {"pool": row.pool})


def _peer(row: BgpPeer) -> Iterator[_Sample]:
    labels = {"vrf": row.vrf, "peer": row.ip, "family": row.family}
    yield _Sample("bgp_up", None if row.state == "disabled" else row.state == "established", labels)
    yield _Sample("bgp_prefixes", row.prefixes, labels)


_SAMPLERS: dict[Any, Any] = {
    Interface: _port,
    Counters: _counters,
    Health: _health,
    Optic: _optic,
    Poe: _poe,
    Dhcp: _pool,
    BgpPeer: _peer,
}
_VIEWS = {schema.view: (schema, samples) for schema, samples in _SAMPLERS.items()}
