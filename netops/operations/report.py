"""Documents to pass on: the handover, free ports and the inventory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from netops.errors import InputError
from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.operations.stored import TIME_HELP
from netops.report import Report

if TYPE_CHECKING:
    from netops.inventory import Device

_ONLY_FOR = {"since": "handover", "idle": "ports"}
_JUST_READ = 300  # seconds


def _report(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.history.surveys import survey_of

    kind = arguments["kind"]
    for option, own in _ONLY_FOR.items():
        if arguments[option] and kind != own:
            raise InputError(f"--{option} goes only with `report {own}`.")
    devices = workspace.inventory.select(arguments["devices"])
    with workspace.history.kept_open():
        if kind == "handover":
            report = _handover(workspace, devices, arguments, job)
        elif kind == "ports":
            from netops.reports.ports import ports_report

            least = _least_idle(arguments["idle"])
            report = ports_report(
                survey_of(workspace, devices, job, stored=arguments["stored"]), workspace.history, least
            )
        else:
            from netops.reports.inventory import inventory_report

            report = inventory_report(survey_of(workspace, devices, job, stored=arguments["stored"]))
    return _saved(report, arguments["output"]) if arguments["output"] else report


def _handover(workspace: Workspace, devices: Sequence[Device], arguments: Arguments, job: Job) -> Report:
    from netops.checks.run import run_checks
    from netops.history.configs import key_if_possible
    from netops.history.surveys import survey_of
    from netops.history.times import past_time
    from netops.reports.handover import handover_report
    from netops.views.schemas import Config, Facts, Log

    history, key = workspace.history, key_if_possible(workspace.state_dir)
    since, problems = past_time(arguments["since"] or "24h", history.clock()), list[str]()
    if not arguments["stored"]:
        network, settings = workspace.network, workspace.check_settings
        run = run_checks(
            network, devices, list(workspace.inventory), history, settings, job, clock=network.clock, config_key=key
        )
        problems += run.problems
    # Reading a config backs it up, which is what tells of a change.
    job = replace(job, fingerprint_key=key)
    survey = survey_of(workspace, devices, job, stored=arguments["stored"], max_age=_JUST_READ)
    survey.load(Facts, Log, Config)
    report = handover_report(survey, history, since, [*problems, *survey.problems()])
    failures = (failure for views in survey.unread().values() for failure in views.values())
    return replace(report, status=int(bool(problems) or not all(failure.lasting for failure in failures)))


def _least_idle(typed: str) -> float | None:
    from netops.history.times import parse_span

    if typed and not parse_span(typed):
        raise InputError(f"{typed[:64]!r} is not a span of time. Try --idle 90d.")
    return parse_span(typed)


def _saved(report: Report, path: str) -> Report:
    try:
        Path(path).expanduser().write_text(f"{report.markdown}\n", encoding="utf-8")
    except OSError as error:
        return replace(report, problems=[*report.problems, f"Cannot write {path}: {error.strerror}."], status=1)
    return replace(report, summary=f"Wrote {path}. {report.summary}", sections=(), markdown="")


REPORT = Operation(
    name="report",
    summary="Write the shift's handover, the free and idle ports, or the hardware inventory, as Markdown.",
    parameters=(
        Parameter("kind", "Which report.", choices=("handover", "ports", "inventory")),
        Parameter("devices", DEVICES_HELP, flags=("--devices", "-d"), default="all"),
        Parameter("since", f"For handover: from this time, {TIME_HELP}. By default 24h.", ("--since",), default=""),
        Parameter("idle", "For ports: only those idle for at least this long, such as 90d.", ("--idle",), default=""),
        Parameter("stored", "Write it from what was last read, and ask no device.", ("--stored",), kind="switch"),
        Parameter("output", "Save the Markdown in this file.", ("--output", "-o"), default=""),
    ),
    run=_report,
)
