"""The store's rows at a time, in the form of a snapshot."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from netops.history.freshness import READ
from netops.history.snapshots import CONFIG, DeviceSnapshot, device_snapshot, schema_of
from netops.history.store import NOT_STORED, HistoryStore
from netops.inventory import Device
from netops.views import Reading, Survey
from netops.views.schemas import Log
from netops.views.survey import Request


class Known(NamedTuple):
    snapshot: DeviceSnapshot
    times: list[float]  # of the records that it is made of


class _Readings(Survey):
    def __init__(self, device: Device, readings: dict[str, Reading[Any]]) -> None:
        super().__init__(None, [device])  # type: ignore[arg-type]
        self._given = readings

    def read(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reading[Any]]]:
        return ((request, self._given[request.schema.view]) for request in requests)


def tables_at(
    store: HistoryStore,
    at: float,
    wanted: Collection[str] | None,
    parts: Sequence[str],
    first: bool,
    platforms: Mapping[str, str],
) -> dict[str, Known]:
    """Of each device's views, the last reading by that time.

    For the `first` point of a comparison it is the last that did not fail, or else the first that came later.
    """
    names = sorted({device for device, _ in store.last_read()} if wanted is None else wanted)
    readings: dict[str, dict[str, Reading[Any]]] = defaultdict(dict)
    with store.kept_open():
        for part in (part for part in parts if part != CONFIG):
            for name, reading in store.readings(schema_of(part), names, at, aged=True).items():
                if first and _failed(reading):
                    reading = _nearest(store, part, name, at) or reading
                if not (reading.failure and reading.failure.status == NOT_STORED):
                    readings[name][part] = reading
        logs = {} if first or len(parts) < 2 else store.readings(Log, readings, at)
    found = {}
    for name, own in readings.items():
        device = Device(name, "", platforms.get(name, ""))
        snapshot = device_snapshot(_Readings(device, own), device, list(own), at)
        snapshot = replace(snapshot, log=logs[name].rows if logs else ())
        times = [reading.time for reading in own.values() if reading.not_applicable is None]
        found[name] = Known(snapshot, times or [reading.time for reading in own.values()])
    return found


def _failed(reading: Reading[Any]) -> bool:
    return bool(reading.failure and not reading.failure.partial)


def _nearest(store: HistoryStore, part: str, name: str, at: float) -> Reading[Any] | None:
    spans = [each for each in store.read_spans(part, [name]) if each.status in READ]
    times = [each.until for each in spans if each.until <= at][-1:] + [each.since for each in spans if each.since > at]
    return store.readings(schema_of(part), [name], times[0])[name] if times else None
