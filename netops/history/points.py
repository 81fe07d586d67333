"""The two ends of a comparison: a snapshot, a config version, or what was known at a time."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from netops.errors import InputError
from netops.history.snapshots import CONFIG, PARTS, DeviceSnapshot, Snapshot, load_config, load_snapshot
from netops.history.store import HistoryStore, StoredVersion
from netops.history.tables_at import Known, tables_at
from netops.history.times import HOW_WRITTEN, clock_time, local, parse_time
from netops.wording import span

NOW = "now"


@dataclass(frozen=True, slots=True)
class Point:
    kind: Literal["snapshot", "config", "time", "now"]
    label: str
    time: datetime
    snapshot: Snapshot = field(default_factory=dict)
    selection: str = "all"  # the devices that it was meant to hold
    caveat: str = ""
    newest: Mapping[str, float] = field(default_factory=dict)  # for a time, when each device was last read


def snapshot_label(record: StoredVersion) -> str:
    return f"snapshot {record.name or record.id} ({local(record.saved_at)})"


def find_snapshot(store: HistoryStore, wanted: str) -> StoredVersion | None:
    """The newest of that name, or else the one with that number."""
    records = store.records("snapshot")[::-1]
    named = (record for record in records if record.name and record.name.casefold() == wanted.casefold())
    return next(named, None) or _numbered(records, wanted)


def find_version(store: HistoryStore, wanted: str) -> StoredVersion | None:
    return _numbered(store.records(CONFIG), wanted)


def versions_by_device(store: HistoryStore) -> dict[str, list[StoredVersion]]:
    versions: dict[str, list[StoredVersion]] = defaultdict(list)
    for record in store.records(CONFIG):
        versions[record.name].append(record)
    return versions


def snapshot_point(store: HistoryStore, record: StoredVersion) -> Point:
    snapshot = load_snapshot(store, record)
    return Point("snapshot", snapshot_label(record), record.saved_at, snapshot, record.about["selection"])


def version_snapshot(store: HistoryStore, record: StoredVersion) -> DeviceSnapshot:
    return DeviceSnapshot("", record.saved_at.timestamp(), config=load_config(store, record))


def resolve(
    store: HistoryStore,
    text: str,
    wanted: Collection[str] | None,
    platforms: Mapping[str, str],
    parts: Sequence[str] = PARTS,
    first: bool = True,
) -> Point:
    """`wanted` names the devices that matter; None is all. The point `now` is left for the caller to read.

    A time is `first` unless it is the later of the two points.
    """
    now = datetime.fromtimestamp(store.clock(), UTC)
    if text.lower() == NOW:
        return Point("now", NOW, now)
    if record := find_snapshot(store, text):
        return snapshot_point(store, record)
    if record := find_version(store, text):
        label = f"version {record.id} of {record.name} ({local(record.saved_at)})"
        return Point("config", label, record.saved_at, {record.name: version_snapshot(store, record)}, record.name)
    if (when := parse_time(text, now)) is None:
        names = list(dict.fromkeys(record.name or str(record.id) for record in store.records("snapshot")[::-1]))
        known = f"The latest snapshots are {', '.join(names[:5])}." if names else "There is no snapshot."
        raise InputError(f"{text[:80]!r} is no snapshot, config version or time. {known} {HOW_WRITTEN}")
    if when > now:
        raise InputError(f"{local(when)} is in the future. It is now {local(now)}.")
    return _known_at(store, when, wanted, platforms, parts, first)


def _numbered(records: Sequence[StoredVersion], wanted: str) -> StoredVersion | None:
    return next((record for record in records if str(record.id) == wanted.removeprefix("#")), None)


def _known_at(
    store: HistoryStore,
    when: datetime,
    wanted: Collection[str] | None,
    platforms: Mapping[str, str],
    parts: Sequence[str],
    first: bool,
) -> Point:
    """For each part of each device, the last record by `when`. The `first` point falls back on the next after it."""
    at = when.timestamp()
    found = tables_at(store, at, wanted, parts, first, platforms)

    def distance(time: float) -> tuple[bool, float]:
        return time > at, abs(time - at)

    def nearest_first(records: Sequence[StoredVersion]) -> list[StoredVersion]:
        usable = [record for record in records if first or record.saved_at <= when]
        return sorted(usable, key=lambda record: distance(record.saved_at.timestamp()))

    # Snapshots reach back to before the store's rows do: to earlier releases, and past the retention.
    for record in nearest_first(store.records("snapshot")):
        time = record.saved_at.timestamp()
        names = [
            name
            for name in record.about["read"]
            if (not wanted or name in wanted)
            and (name not in found or distance(time) < min(map(distance, found[name].times)))
        ]
        stored = load_snapshot(store, record) if names else {}
        found |= {name: Known(replace(stored[name], config=None), [time]) for name in names}
    newest = {name: max(each.times) for name, each in found.items()}
    for name, versions in versions_by_device(store).items():
        if CONFIG in parts and (not wanted or name in wanted) and (usable := nearest_first(versions)):
            version, record = version_snapshot(store, usable[0]), usable[0]
            time = (record.saved_at if record.saved_at > when else min(record.confirmed_at, when)).timestamp()
            snapshot, times = found.get(name) or Known(version, [])
            found[name] = Known(replace(snapshot, config=version.config), [*times, time])
            newest.setdefault(name, time)
    times = [time for each in found.values() for time in each.times]
    caveats = []
    if times and min(times) < at:
        caveats.append(f"The records used go back to {clock_time(min(times))}, so a change may be that old.")
        caveats = caveats if first else [f"The later readings are up to {span(at - min(times))} before that time."]
    if times and max(times) > at:
        caveats.append(f"Records start as late as {clock_time(max(times))}: earlier changes are missing.")
    snapshots = {name: each.snapshot for name, each in found.items()}
    return Point("time", local(when), when, snapshots, caveat=" ".join(caveats), newest=newest)
