"""Searching the stored configs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.report import Report, Section
from netops.results import Row
from netops.wording import count, some

if TYPE_CHECKING:
    from netops.inventory import Device

_OLD = 86_400  # seconds, from which a backup's age comes with advice


def _grep(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.history.freshness import age_of
    from netops.questions.config_search import ConfigSearch

    search = ConfigSearch(arguments["pattern"], fixed=arguments["fixed"])
    devices, store = workspace.inventory.select(arguments["devices"]), workspace.history
    known = set() if arguments["fresh"] else {record.name for record in store.records("config")}
    problems = _back_up(workspace, [device for device in devices if device.name not in known], job)
    newest = {record.name: record for record in store.records("config")}
    records = [newest[device.name] for device in devices if device.name in newest]
    if not records:
        return Report(problems=["No config could be searched.", *problems], status=1)
    rows: list[Row] = []
    with store.kept_open():
        for record in records:
            lines = search.lines(store.body(record.id))
            rows += ({"device": record.name, "section": section, "line": line} for section, line in lines)
    having = {row["device"] for row in rows}
    without = [record.name for record in records if record.name not in having]
    times, now = [record.confirmed_at.timestamp() for record in records], store.clock()
    found = f"{count(len(rows), 'line')} in {len(having)} of" if rows else "No line matches in"
    summary = f"{found} {count(len(records), 'config')}, {age_of(times, now)}."
    summary += " --fresh reads them again." if now - min(times) > _OLD else ""
    summary += f" No match on {some(without)}." if rows and without else ""
    if len(records) < len(devices):
        summary += f" Incomplete: {count(len(devices) - len(records), 'device')} could not be searched."
    if lacking := [f"{each.name} ({', '.join(menus)})" for each in records if (menus := each.about.get("missing"))]:
        summary += f" Not searched, since they could not be exported: {some(lacking, 5)}."
    if arguments["without"]:
        rows = [{"device": name, "section": None, "line": None} for name in without]
    sections = [Section(rows=rows, columns=["device"] if arguments["without"] else ())] if rows else []
    return Report(summary, sections, problems, int(bool(problems)), rows, header=("device", "section", "line"))


def _back_up(workspace: Workspace, devices: Sequence["Device"], job: Job) -> list[str]:
    """Returns what went wrong."""
    if not devices:
        return []
    from netops.history.snapshots import CONFIG
    from netops.history.wording import failures_of
    from netops.operations.take_snapshot import take_snapshot

    snapshot = take_snapshot(workspace, devices, job, [CONFIG])
    for name, found in snapshot.items():
        if found.config:
            found.config.keep(workspace.history, name)
    return failures_of(snapshot)


GREP = Operation(
    name="grep",
    summary="Search the stored configs. A device that has none is backed up first.",
    parameters=(
        Parameter("pattern", "A regular expression, in any letter case."),
        Parameter("devices", DEVICES_HELP, flags=("--devices", "-d"), default="all"),
        Parameter("fixed", "Take the pattern as plain text.", flags=("--fixed", "-F"), kind="switch"),
        Parameter("without", "List the devices that have no such line.", flags=("--without", "-L"), kind="switch"),
        Parameter("fresh", "Back up every config first.", flags=("--fresh",), kind="switch"),
    ),
    run=_grep,
)
