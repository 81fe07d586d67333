"""A port's or a reading's history, from the store."""

import shutil

from netops.errors import InputError
from netops.job import Job
from netops.operations.operation import Arguments, Operation, Parameter, Workspace
from netops.operations.stored import TIME_HELP
from netops.report import Report
from netops.wording import some

_CHAT_WIDTH = 64  # a pane is narrower than its terminal
_WIDEST = 240
_HEADER = ("time", "device", "subject", "metric", "value")


def _trend(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.history import trend
    from netops.history.dropped import dropped_before
    from netops.history.freshness import HOW_TO_STORE, age_of
    from netops.history.heartbeat import watcher_notice
    from netops.history.metrics import METRICS
    from netops.history.times import clock_time, iso_time, time_range
    from netops.views.reader import lacks_view
    from netops.views.schemas import SCHEMAS

    history, subject = workspace.history, arguments["subject"].strip()
    names = [device.name for device in workspace.inventory.select(arguments["device"])]
    if len(names) != 1:
        raise InputError(f"A trend is of one device, and that is {some(names) or 'none'}.")
    now, metrics = history.clock(), trend.metrics_named(arguments["metric"]) if arguments["metric"] else ()
    since, until = time_range(arguments["since"] or "24h", arguments["until"], now)
    about = f"{names[0]} {subject}".strip()
    with history.kept_open():
        found, notice = trend.chosen_series(history, names[0], subject, metrics, since, until), watcher_notice(history)
        views = sorted({METRICS[metric].view for metric in metrics or trend.WORDS.get(subject.lower(), ())})
        platform = workspace.inventory.select(arguments["device"])[0].platform
        if not found and views and all(lacks_view(platform, SCHEMAS[view]) for view in views):
            return Report(f"Palapa has no {views[0]} view for {names[0]}, so there is no such trend.", header=_HEADER)
        # A block of readings goes whole, so a series may reach further back than the rest.
        cut = history.dropped("rows", names, since).get(names[0], since)
        kept_from = max(since, min([cut, *(each.points[0].time for each in found)]))
        dropped = [dropped_before(kept_from)] if kept_from > since else []
        if not found:
            lack = f"Nothing is stored of {about} from {clock_time(since)} to {clock_time(until)}."
            return Report(problems=[lack, *dropped] if dropped else [f"{lack} {notice or HOW_TO_STORE}"], status=1)
        if not arguments["since"]:
            since = max(since, min(each.points[0].time for each in found))
        width = min(shutil.get_terminal_size().columns, _WIDEST) if job.caller == "cli" else _CHAT_WIDTH
        sections = trend.sections(history, found, since, until, width, bool(subject))
    last = max(min(until, each.points[-1].time + each.points[-1].seconds) for each in found)
    means = any(each.points[0].seconds for each in found)
    summary = (
        f"{about} from {clock_time(since)} to {clock_time(until)}.",
        f"Last {age_of([last], now)}.",
        trend.lacking(found, max(since, kept_from), until),
        "Older values are means of an hour or a day, and their bars show the extreme." if means else "",
        notice,
    )
    points = sorted(((point, each) for each in found for point in each.points), key=lambda pair: pair[0].time)
    stamps = {time: iso_time(time) for time in {point.time for point, _ in points}}
    rows = [
        {
            "time": stamps[point.time],
            "device": each.device,
            "subject": each.subject,
            "metric": each.metric,
            "value": point.value,
        }
        for point, each in points
    ]
    return Report("\n".join(filter(None, summary)), sections, dropped, int(bool(dropped)), rows=rows, header=_HEADER)


TREND = Operation(
    name="trend",
    summary="Chart the history of a port, or of a reading such as cpu.",
    parameters=(
        Parameter("device", "One device."),
        Parameter(
            "subject", "A port, a sensor, a pool, a BGP peer, or a metric such as cpu. By default all.", default=""
        ),
        Parameter(
            "since", f"From this time, {TIME_HELP}. By default the last 24 hours.", flags=("--since",), default=""
        ),
        Parameter("until", "Up to this time. By default now.", flags=("--until",), default=""),
        Parameter("metric", "Only this metric, such as rx_bps, errors or rx_dbm.", flags=("--metric",), default=""),
    ),
    run=_trend,
)
