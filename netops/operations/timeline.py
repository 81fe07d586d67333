"""What has happened, from the store."""

from collections import Counter
from typing import TYPE_CHECKING

from netops.errors import InputError
from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.operations.stored import TIME_HELP
from netops.report import Problem, Report, Section
from netops.wording import count, some

if TYPE_CHECKING:
    from netops.history.timeline import Entry
    from netops.results import Row

_KINDS = ("finding", "link", "session", "restart", "config", "move", "change", "reachability", "log")
_MOST_LINES = 12  # of a config change, in its row
_MOST_DIFFS = 5


def _timeline(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.history.dropped import dropped_since
    from netops.history.freshness import nothing_stored
    from netops.history.heartbeat import watcher_notice
    from netops.history.timeline import SIGNS, coverage, entries
    from netops.history.times import clock_time, time_range

    history, kinds = workspace.history, arguments["kind"].lower().replace(",", " ").split()
    if unknown := [kind for kind in kinds if kind not in _KINDS]:
        raise InputError(f"There is no kind {unknown[0]!r}. Choose from {', '.join(_KINDS)}.")
    since, until = time_range(arguments["since"] or "24h", arguments["until"], history.clock())
    names = [device.name for device in workspace.inventory.select(arguments["devices"])]
    with history.kept_open():
        found, cut = entries(history, since, until, names)
        unread, lacking = coverage(history, names, since, until)
        notice = watcher_notice(history)
        dropped = dropped_since(history, names, since, "rows", "logs", "hosts")
        problems: list[str] = [*dropped]
        if unread:
            problems.append(Problem(f"{some(unread)}: no links or log were read in that time.", unread))
        if not found and dropped and not lacking:
            return Report(problems=[*problems, *filter(None, [notice])], status=1)
        if not found and len(unread) == len(names):
            lines = f"No device was read after {clock_time(since)}." if not arguments["until"] else ""
            why = nothing_stored(history, SIGNS, names, until if arguments["until"] else None)
            return Report(problems=[" ".join(filter(None, (lines, why, notice)))], status=1)
    found = [each for each in found if not kinds or each.kind in kinds]
    counts = ", ".join(f"{number:,} {kind}" for kind, number in Counter(each.kind for each in found).most_common())
    told = f"{count(len(found), 'event')} ({counts})" if found else f"No event {'is stored' if dropped else 'was seen'}"
    summary = [f"{told} from {clock_time(since)} to {clock_time(until)}.", *lacking, notice]
    if cut:
        problems.append(Problem(f"Some events before {clock_time(cut)} are left out. Narrow -d, --since or --until."))
    table = [_row(each, brief=True) | {"time": clock_time(each.time)[:19]} for each in found]
    diffs = [
        Section(f"{each.device} at {clock_time(each.time)}: config {each.message}", text=each.diff)
        for each in found
        if each.diff
    ]
    sections = [Section(rows=table), *diffs[-_MOST_DIFFS:]] if table else []
    return Report(
        "\n".join(filter(None, summary)),
        sections,
        problems,
        int(bool(problems)),
        list(map(_row, found)),
        header=("time", "device", "kind", "subject", "message"),
    )


def _row(entry: "Entry", brief: bool = False) -> "Row":
    from netops.history.times import iso_time

    lines = [
        f"in {line.partition(' @@ ')[2]}" if line.startswith("@@") else line
        for line in entry.diff.splitlines()
        if line[:1] in ("+", "-") or (line.startswith("@@") and " @@ " in line)
    ]
    changed = " | ".join(lines[:_MOST_LINES]) + (" | ..." if len(lines) > _MOST_LINES else "")
    message = "; ".join(filter(None, (entry.message, changed, *(() if brief else entry.also))))
    return {
        "time": iso_time(entry.time), "device": entry.device, "kind": entry.kind, "subject": entry.subject,
        "message": message,
    }  # fmt: skip


TIMELINE = Operation(
    name="timeline",
    summary="List what has happened: findings, links, sessions, restarts, config changes, host moves and log lines.",
    parameters=(
        Parameter("since", f"From this time, {TIME_HELP}.", flags=("--since",), default="24h"),
        Parameter("until", "Up to this time. By default now.", flags=("--until",), default=""),
        Parameter("devices", DEVICES_HELP, flags=("--devices", "-d"), default="all"),
        Parameter("kind", f"Only these kinds, with commas: {', '.join(_KINDS)}.", flags=("--kind",), default=""),
    ),
    run=_timeline,
)
