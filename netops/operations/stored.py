"""`--stored` and `--at`: a question that is put to the store in place of the devices."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from netops.errors import InputError, NetopsError
from netops.operations.operation import Arguments, Parameter, Workspace
from netops.report import Report
from netops.wording import some

if TYPE_CHECKING:
    from netops.history import HistoryStore
    from netops.history.recall import Recall
    from netops.history.surveys import StoreSurvey
    from netops.job import Job
    from netops.results import Row

TIME_HELP = "such as 2h, yesterday, 14:30 or 2026-01-31T14:30"
WHEN = (
    Parameter("stored", "Answer from what was last read, and ask no device.", flags=("--stored",), kind="switch"),
    Parameter("at", f"Answer as it was at that time, {TIME_HELP}.", flags=("--at",), default=""),
)
_UNEVEN = 300  # seconds between the oldest and the newest row, from which a table shows each row's time


def answer(
    workspace: Workspace,
    selection: str,
    arguments: Arguments,
    job: Job,
    ask: Callable[[StoreSurvey, HistoryStore], Report],
) -> Report:
    """What `ask` makes of the network as it is, or as the store has it if the arguments of `WHEN` say so."""
    from netops.history.departed import inventory_at
    from netops.history.freshness import nothing_stored
    from netops.history.heartbeat import watcher_notice
    from netops.history.recall import Recall
    from netops.history.surveys import survey_of
    from netops.history.times import time_until
    from netops.questions.whereabouts import Whereabouts

    history = workspace.history
    at = time_until(arguments["at"], history.clock()) if arguments["at"] else None
    inventory = workspace.inventory if at is None else inventory_at(history, workspace.inventory, at)
    devices = inventory.select(selection)
    recall = Recall(history, devices, inventory, at, job) if arguments["stored"] or at is not None else None
    if recall is None:
        began, survey = time.time(), survey_of(workspace, devices, job, max_age=job.max_age)
        report = ask(survey, cast("HistoryStore", Whereabouts(history, survey)))
        if job.max_age and (oldest := survey.as_of()) and oldest < began - 1:
            return replace(report, as_of=oldest)
        return report
    with history.kept_open():
        try:
            report = ask(recall, cast("HistoryStore", Whereabouts(history, recall)))
        except InputError:
            raise
        except NetopsError as error:
            if job.cancellation.cancelled:
                raise
            report = Report(problems=[str(error), *recall.problems()], status=1)
        if recall.is_blank and not report.rows:
            lines = nothing_stored(history, recall.views, recall.chosen, at), watcher_notice(history)
            return Report(problems=list(filter(None, lines)), status=1)
        left = [name for name in recall.times() if not workspace.inventory.get(name)]
        notices = f"No longer in the inventory: {some(left)}." if left else "", watcher_notice(history)
        return _dated(report, recall, " ".join(filter(None, notices)))


def _dated(report: Report, recall: Recall, notice: str) -> Report:
    from netops.history.times import iso_time

    times, oldest = recall.times(), recall.as_of()
    stamps = {device: iso_time(time) for device, time in times.items()}
    overall = None if oldest is None else iso_time(oldest)

    def stamped(row: Row) -> Row:
        return row | {"as_of": stamps.get(row["device"]) if row.get("device") else overall}

    sections = list(report.sections)
    uneven = times and max(times.values()) - min(times.values()) > _UNEVEN
    if sections and (rows := sections[0].rows) and (uneven or recall.outdated):
        columns = sections[0].columns and [*sections[0].columns, "as_of"]
        sections[0] = replace(sections[0], rows=list(map(stamped, rows)), columns=columns)
    age, outdated = " ".join(filter(None, (recall.age(), notice))), recall.outdated_problems()
    piped = not report.summary and sections and sections[0].rows is None  # a drawing stays alone on stdout
    return replace(
        report,
        summary="" if piped else f"{age}\n{report.summary}".strip(),
        sections=sections,
        problems=[*([age] if piped else []), *outdated, *report.problems],
        status=report.status or int(bool(outdated)),
        rows=list(map(stamped, report.rows)),
        header=report.header and [*report.header, "as_of"],
        as_of=oldest,
    )
