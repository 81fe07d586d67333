"""What has changed between two points in the network's history."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from netops.errors import InputError, StoreError
from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.report import Report
from netops.wording import some

if TYPE_CHECKING:
    from netops.history import HistoryStore
    from netops.history.changes import Change
    from netops.history.points import Point


def _diff(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.history.comparison import compare
    from netops.history.departed import platforms_of
    from netops.history.dropped import dropped_since, kinds_of
    from netops.history.heartbeat import watcher_notice
    from netops.history.points import NOW, resolve, snapshot_point
    from netops.history.snapshots import CONFIG, parts_of
    from netops.history.wording import changes_report, full_tables
    from netops.operations.diff_devices import diff_devices, two_devices

    if devices := two_devices(workspace, arguments):
        return diff_devices(workspace, *devices, job)
    store, since, selection = workspace.history, arguments["since"].strip(), arguments["devices"].strip() or "all"
    parts = _parts(arguments["only"])
    if arguments["backups"] and since:
        raise InputError("--backups shows each config's last change. For those since a point, use --only config.")
    if not since and (arguments["backups"] or not store.records("snapshot")):
        return _last_config_changes(workspace, selection, job)
    wanted = None if selection == "all" else [device.name for device in workspace.inventory.select(selection)]
    platforms = platforms_of(store, workspace.inventory)
    before = (
        resolve(store, since, wanted, platforms, parts)
        if since
        else snapshot_point(store, store.records("snapshot")[-1])
    )
    after = resolve(store, arguments["until"].strip() or NOW, wanted, platforms, parts, first=False)
    if before.kind == "now":
        raise InputError("The first point must be in the past: a snapshot, a config version or a time.")
    if after.kind == "time" and after.time < before.time:
        raise InputError(f"{after.label} is before {before.label}. Give the earlier point first.")
    versions = [point for point in (before, after) if point.kind == "config"]
    if len({point.selection for point in versions}) > 1:
        raise InputError(f"Cannot compare {before.label} with {after.label}: they are of different devices.")
    if versions:
        parts, wanted = [CONFIG], [versions[0].selection]
    names = wanted or list(before.snapshot | after.snapshot)
    if after.kind in ("now", "time") and not wanted and before.selection == "all":
        present = [device.name for device in workspace.inventory.select("all")]
        names = present if (before.kind, after.kind) == ("time", "now") else list(dict.fromkeys(present + names))
    if after.kind == "now":
        after = _read(workspace, after, names, parts, job, with_log=before.kind == "time" and not arguments["only"])
    if names and not any(parts_of(platforms.get(name), parts) for name in names):
        return Report(f"Palapa has no {' or '.join(parts)} view for {some(names)}, so there is nothing to compare.")
    times = [point.time.timestamp() for point in (before, after) if point.kind == "time"]
    dropped = dropped_since(store, names or None, times[0], *kinds_of(parts)) if times else []
    if not (before.snapshot or after.snapshot):
        why = " ".join(dropped) or "Run `palapa watch`, or take a snapshot with `palapa snapshot`."
        raise InputError(f"Nothing is stored to compare. {why}")
    span = f"since {before.label}" if after.kind == "now" else f"between {before.label} and {after.label}"
    snapshots = [{name: point.snapshot[name] for name in names if name in point.snapshot} for point in (before, after)]
    caveats = before.caveat, after.caveat, full_tables(*snapshots) if "routes" in parts else ""
    changes = compare(store, before, after, names, parts, platforms)
    _back_up(store, after)
    notes = (*dropped, _passing(store, before, after, names, changes), watcher_notice(store)) if times else ()
    caveat = " ".join(dict.fromkeys(filter(None, (*caveats, *notes))))
    return changes_report(changes, span, len(names), caveat, hosts=bool(arguments["only"]))


def _passing(
    store: "HistoryStore", before: "Point", after: "Point", names: Sequence[str], changes: Sequence["Change"]
) -> str:
    """A sentence on the links and sessions that are alike at both ends, and were not in between."""
    differing = {(change.device, change.subject) for change in changes}
    events = store.events(before.time.timestamp(), after.time.timestamp(), names, ["link", "session"])
    times = Counter((event.device, event.subject) for event in events)
    passing = [" ".join(place) for place, number in times.items() if number > 1 and place not in differing]
    return f"Changed and changed back: {some(passing, 3)}. See `palapa timeline`." if passing else ""


def _last_config_changes(workspace: Workspace, selection: str, job: Job) -> Report:
    from netops.history.comparison import last_config_changes
    from netops.history.points import NOW, resolve
    from netops.history.snapshots import CONFIG
    from netops.history.wording import changes_report

    store = workspace.history
    if not store.records(CONFIG):
        raise InputError(
            "Nothing is stored to compare with. Take a snapshot with `palapa snapshot`, "
            "or give a time such as 2h to see what the devices have logged."
        )
    names = [device.name for device in workspace.inventory.select(selection)]
    now = _read(workspace, resolve(store, NOW, names, {}), names, [CONFIG], job)
    changes = last_config_changes(store, now, names)
    _back_up(store, now)
    return changes_report(changes, "in the history of config backups", len(names))


def _read(
    workspace: Workspace, now: "Point", names: Sequence[str], parts: Sequence[str], job: Job, with_log: bool = False
) -> "Point":
    from netops.operations.take_snapshot import take_snapshot

    wanted = set(names)
    devices = [device for device in workspace.inventory.select("all") if device.name in wanted]
    return replace(now, snapshot=take_snapshot(workspace, devices, job, parts, with_log))


def _back_up(store: "HistoryStore", point: "Point") -> None:
    """The configs that were just read. It comes after the comparison, which looks at the versions before them."""
    try:
        for name, found in point.snapshot.items() if point.kind == "now" else ():
            if found.config:
                found.config.keep(store, name)
    except StoreError as error:
        store.warn(f"What was read could not be stored. {error}")


def _parts(only: str) -> Sequence[str]:
    from netops.history.snapshots import PARTS

    asked = only.lower().replace(",", " ").split()
    if unknown := [part for part in asked if part not in PARTS]:
        raise InputError(f"There is no part {unknown[0]!r} to compare. Choose from {', '.join(PARTS)}.")
    return [part for part in PARTS if part in asked] or PARTS


DIFF = Operation(
    name="diff",
    summary="Show what has changed since a time, a snapshot or a backup, or how two devices differ.",
    parameters=(
        Parameter(
            "since",
            "Before: a snapshot, a config version, or a time such as 2h or yesterday. By default the latest snapshot.",
            default="",
        ),
        Parameter("until", "After: the same, by default now. Or give a device as each of the two.", default=""),
        Parameter("devices", DEVICES_HELP, flags=("--devices", "-d"), default="all"),
        Parameter("only", "Compare only these parts, such as config,routes.", flags=("--only",), default=""),
        Parameter("backups", "Show the last change of each config.", flags=("--backups",), kind="switch"),
    ),
    run=_diff,
)
