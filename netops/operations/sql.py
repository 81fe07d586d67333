"""One SELECT over what is stored."""

from netops.job import Job
from netops.operations.operation import Arguments, Operation, Parameter, Workspace
from netops.report import Problem, Report, Section
from netops.wording import count, some


def _sql(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.history.heartbeat import watcher_notice
    from netops.history.query.select import select

    query = arguments["query"] if isinstance(arguments["query"], str) else " ".join(arguments["query"])
    result = select(workspace.history, query, lambda: job.cancellation.cancelled)
    ages, problems = _freshness(workspace, result.tables)
    if result.cut:
        problems.append(f"The answer is cut after {count(len(result.rows), 'row')}. Narrow it with WHERE or LIMIT.")
    summary = " ".join(filter(None, (f"{count(len(result.rows), 'row')}.", *ages, watcher_notice(workspace.history))))
    sections = [Section(rows=result.rows, columns=result.columns)] if result.rows else []
    return Report(summary, sections, problems, 1 if problems else 0, result.rows, header=result.columns)


def _freshness(workspace: Workspace, tables: set[str]) -> tuple[list[str], list[str]]:
    """How old each table is, and the devices that it lacks."""
    from netops.history.dropped import dropped_since, kinds_of
    from netops.history.freshness import HOW_TO_STORE, READ, age_of
    from netops.history.metrics import NAMES
    from netops.views.reader import lacks_view
    from netops.views.schemas import SCHEMAS

    history, ages, problems = workspace.history, list[str](), list[str]()
    names, now = [device.name for device in workspace.inventory], history.clock()
    last = history.last_read()
    for table in sorted({name.removesuffix("_history") for name in tables} - {"readings"}):
        views = list(NAMES) if table == "series" else list(SCHEMAS) if table == "events" else [table]
        spans = [each for (_, view), each in last.items() if view in views]
        times = history.ledger.checked() if table == "findings" else {}
        for each in spans:
            times[each.device] = max(each.until, times.get(each.device, 0))
        able = [
            device.name
            for device in workspace.inventory
            if not all(view in SCHEMAS and lacks_view(device.platform, SCHEMAS[view]) for view in views)
        ]
        if names and not (times or able):
            ages.append(f"Palapa has no {table} view for these devices.")
            continue
        if not times:
            problems.append(
                f"Nothing is stored for {table}. {'Run `palapa check`.' if table == 'findings' else HOW_TO_STORE}"
            )
            continue
        good = [time for name, time in times.items() if name in names] or list(times.values())
        ages.append(f"{table}: {age_of(good, now)}.")
        if never := [name for name in able if name not in times]:
            problems.append(Problem(f"{some(never)}: not_stored: {table} has not been read yet.", never))
        own = [each for each in spans if each.view == table and each.device in names]
        if failed := [each.device for each in own if each.status not in READ]:
            why = f"the last reading of {table} failed, so its rows are older or missing. See as_of."
            problems.append(Problem(f"{some(failed)}: {why}", failed))
        if partial := [each.device for each in own if each.status == "partial"]:
            ages.append(f"It was read in part on {some(partial)}.")
        if gone := [each.device for each in spans if each.view == table and each.device not in names]:
            ages.append(f"It also has {some(gone)}, no longer in the inventory.")
    past = (name.removesuffix("_history") for name in tables if name == "logs" or name not in SCHEMAS)
    return [*ages, *dropped_since(history, None, 0, *kinds_of(past))], problems


SQL = Operation(
    name="sql",
    summary="Run one SELECT over the stored views, findings and series.",
    parameters=(Parameter("query", "In SQLite's SQL. Each view is a table of its current rows.", kind="texts"),),
    run=_sql,
)
