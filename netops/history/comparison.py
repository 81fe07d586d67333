"""Everything that differs between two points, and everything that could not be compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from netops.history.changes import Change, config_change, restart, table_changes
from netops.history.configs import KeptConfig, logged_edit
from netops.history.points import Point, versions_by_device
from netops.history.snapshots import CONFIG, PARTS, DeviceSnapshot, load_config, parts_of
from netops.history.store import HistoryStore, StoredVersion
from netops.history.times import clock_time, local
from netops.results import Row

_MOST_LOGGED = 10  # lines from one device
_ALWAYS_READ = ("connected", "static", "ospf", "eigrp", "isis", "rip")
_GRAVE = ("emergency", "alert", "critical", "error", "warning")
_TRANSITION = re.compile(r"(?i)\b(?:up|down|full)\b")


def compare(
    store: HistoryStore,
    before: Point,
    after: Point,
    names: Sequence[str],
    parts: Sequence[str],
    platforms: Mapping[str, str],
) -> list[Change]:
    versions = versions_by_device(store)
    since, until = before.time.timestamp(), after.time.timestamp()
    # Both ends would be the same reading, which always shows no change.
    unread = {name for name, time in after.newest.items() if time < since}
    unread -= {each.device for part in parts if unread for each in store.read_spans(part, unread, since, until)}
    # A past uptime is not kept, but the restart that it showed is.
    events = store.events(since, until, names, ["restart"]) if after.kind == "time" and "facts" in parts else []
    restarts = {event.device: event.time for event in events}
    changes: list[Change] = []
    logged: list[tuple[float, Change]] = []
    for name in names:
        if not (own := parts_of(platforms.get(name), parts)):
            continue
        old, new = before.snapshot.get(name), after.snapshot.get(name)
        if old and name in unread:
            reason = f"It was not read in that time, but last at {clock_time(after.newest[name])}."
            changes.append(Change(name, "all", "device", "unknown", after=reason))
            continue
        changes += _gaps(name, before, after, own)
        if name in restarts:
            changes.append(Change(name, "facts", "device", "restarted", after=f"at {clock_time(restarts[name])}"))
        elif new and before.kind == "time":
            changes += restart(name, before.time.timestamp(), None, new)
        elif old and new:
            changes += restart(name, old.read_at, old.uptime, new)
        if new and before.kind == "time":
            logged += _logged(name, new, new.read_at - before.time.timestamp())
        if not (old and new):
            continue
        for part in parts:
            if part in old.tables and part in new.tables:
                tables = old.tables[part], new.tables[part]
                if part == "routes" and old.full_table != new.full_table:
                    tables = _always_read(tables[0]), _always_read(tables[1])
                changes += table_changes(name, part, *tables)
        if CONFIG in parts and old.config and new.config:
            between = [load_config(store, each) for each in versions[name] if before.time < each.saved_at < after.time]
            changes += filter(None, [config_change(name, old.config, new.config, between)])
            if old.config.key_id != new.config.key_id:
                changes.append(_other_key(name))
            changes += _uncompared(name, old.config, new.config)
    changes += (change for _, change in sorted(logged, key=lambda each: -each[0]))
    return sorted(changes, key=lambda change: PARTS.index(change.view) if change.view in PARTS else len(PARTS))


def _always_read(routes: Sequence[Row]) -> list[Row]:
    """The routes that are read on either side of the limit for a full table."""
    return [row for row in routes if row["protocol"] in _ALWAYS_READ or row["prefix"].endswith("/0")]


def last_config_changes(store: HistoryStore, now: Point, names: Sequence[str]) -> list[Change]:
    """For each device, how its config came to be what it is now."""
    versions = versions_by_device(store)
    changes: list[Change] = []
    for name in names:
        snapshot = now.snapshot[name]
        if not snapshot.config or not versions[name]:
            reason = snapshot.failures.get(CONFIG, "It has no backup. Make one with `palapa backup`.")
            changes.append(Change(name, "all", "device", "unknown", after=reason))
            continue
        config, stored = snapshot.config, None
        for record in reversed(versions[name]):
            earlier = load_config(store, record)
            if record is versions[name][-1] and set(config.missing) - set(earlier.missing):
                changes += _uncompared(name, earlier, config)
            if change := config_change(name, earlier, config):
                changes.append(replace(change, before=f"version {record.id}", after=_window(change, record, stored)))
                break
            if earlier.key_id != config.key_id:
                changes.append(_other_key(name))
            # A version that lacks a menu would hide what changed in it.
            if set(earlier.missing) <= set(config.missing):
                config, stored = earlier, record
    return changes


def _window(change: Change, earlier: StoredVersion, later: StoredVersion | None) -> str:
    until = local(later.saved_at) if later else "now"
    return f"{change.after}, found between {local(earlier.confirmed_at)} and {until}"


def _other_key(name: str) -> Change:
    return Change(name, CONFIG, "secrets", "unknown", after="fingerprint.key was replaced between the two readings.")


def _uncompared(name: str, before: KeptConfig, after: KeptConfig) -> Iterator[Change]:
    """A menu that neither export has is a lasting gap, which `backup` names."""
    if menus := sorted(set(before.missing) ^ set(after.missing)):
        yield Change(name, CONFIG, ", ".join(menus), "unknown", after="The device failed to export this at one end.")


def _gaps(name: str, before: Point, after: Point, parts: Sequence[str]) -> Iterator[Change]:
    """One `unknown` for each reason why parts of a device are missing at either end."""
    missing: dict[str, list[str]] = defaultdict(list)
    for part in parts:
        for point in (after, before):
            snapshot = point.snapshot.get(name)
            if not (snapshot and snapshot.has(part)):
                missing[_why(point, snapshot, part)].append(part)
                break
    old, new = before.snapshot.get(name), after.snapshot.get(name)
    if missing and not (old and old.answered and new and new.answered):
        silent = bool(old and old.answered and new and new.failures)
        yield Change(name, "all", "device", "unknown", "answered" if silent else None, next(iter(missing)))
        return
    for reason, lost in missing.items():
        yield Change(name, ", ".join(lost), "device", "unknown", after=reason)


def _why(point: Point, snapshot: DeviceSnapshot | None, part: str) -> str:
    if snapshot and part in snapshot.failures:
        return snapshot.failures[part] if point.kind == "now" else f"in {point.label}: {snapshot.failures[part]}"
    if point.kind == "time":
        return "Nothing is stored of it for that time. `palapa watch` and `palapa snapshot` store it."
    return "It is no longer in the inventory." if point.kind == "now" else f"It is not in {point.label}."


def _logged(name: str, snapshot: DeviceSnapshot, seconds: float) -> Iterator[tuple[float, Change]]:
    """What the device's own log says of the time, which also covers what has changed and changed back.

    Each line comes with its time on this machine's clock, since the devices' own clocks cannot be compared.
    """
    recent = [
        (line, logged_edit(snapshot.platform, line) if snapshot.platform else None)
        for line in snapshot.log
        if line.age is not None and line.age <= seconds
    ]
    notable = [
        (line, edit) for line, edit in recent if edit or line.severity in _GRAVE or _TRANSITION.search(line.message)
    ]
    for line, edit in reversed(notable[-_MOST_LOGGED:]):
        by = edit.by if edit else None
        change = Change(name, "logs", line.topic or "", "logged", after=line.message, by=by, at=line.time)
        yield snapshot.read_at - (line.age or 0), change
    if (more := len(notable) - _MOST_LOGGED) > 0:
        rest = Change(name, "logs", "", "logged", after=f"{more} earlier lines: palapa show logs -d {name}")
        yield snapshot.read_at - (notable[more - 1][0].age or 0), rest
