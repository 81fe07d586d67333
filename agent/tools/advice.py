"""What a model is told beside a report. A small one gives up unless it is told what to try next."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from netops.errors import StoreError
from netops.report import Report
from netops.rows import cell_text
from netops.wording import some

if TYPE_CHECKING:
    from netops.operations import Arguments, Workspace

_FEW = ("dhcp", "bgp", "ospf", "gateways", "lags", "filters")  # views that only some devices have
_FIGURES = re.compile(r"^(?:peak|low|mean) .*", re.MULTILINE)
_READING = re.compile(r"\b(?:sh|show|dis|display|print|export|monitor|ping|traceroute)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class AdvisedReport(Report):
    advice: str = ""
    digest: str = ""  # told in place of the summary and the sections, where they would mislead a small model


def advised(report: Report, advice: str, digest: str = "") -> AdvisedReport:
    own = {each.name: getattr(report, each.name) for each in fields(Report)}
    return AdvisedReport(**own, advice=advice, digest=digest)


def call_now(tool: str, **arguments: str) -> str:
    """A small model copies a call that is spelled out, and hands a mere hint on to the user."""
    return f"make this call now: {json.dumps({'name': tool, 'arguments': arguments})}"


def after_devices(report: Report, workspace: Workspace, arguments: Arguments) -> Report:
    live = call_now("show", view="facts", devices=arguments["devices"])
    advice = f"No device was read. If the user asked for a hardware model, version, serial or uptime, {live}"
    return advised(report, advice if report.sections else "")


def after_run(report: Report, workspace: Workspace, arguments: Arguments) -> Report:
    from netops.platform_registry import platform_title

    wrong = next((row for row in report.rows if row["status"] in ("refused", "device_error")), None)
    if wrong is None or (device := workspace.inventory.get(wrong["device"])) is None:
        return report
    title = platform_title(device.platform)
    suggestion = workspace.network.verdict(device, wrong["command"]).suggestion or ""
    if wrong["status"] == "refused" and not _READING.search(wrong["command"]):
        advice = (
            "Only reads are allowed. If the user asked for a change, call nothing more: say that you cannot make it, "
            f"and give the {title} commands for them to run. Otherwise use the tool show."
        )
    elif _topics(suggestion) & _topics(wrong["command"]):  # it would make an answer up from an unrelated read
        call = call_now("run_command", devices=device.name, command=suggestion)
        advice = f"Unless the user asked for a change, do not answer yet, but {call}"
    else:
        advice = f"{device.name} runs {title}. Try once more, or say that you could not find out."
    return advised(report, advice)


def _topics(command: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[a-z]{3,}", command.lower())} - {"show", "disp", "prin", "syst"}


def after_show(report: Report, workspace: Workspace, arguments: Arguments) -> Report:
    """A pool or a peer is often asked of the switch in front of the router that has it."""
    from netops.views.schemas import SCHEMAS

    if report.rows or report.problems or arguments["devices"] == "all":
        return report
    asked = {device.name for device in workspace.inventory.select(arguments["devices"])}
    with suppress(StoreError):
        held = workspace.history.held(SCHEMAS[arguments["view"]], current=True) if arguments["view"] in _FEW else ()
        if others := dict.fromkeys(each.row.device for each in held if each.row.device not in asked):
            return advised(report, f"When last read, {some(others)} had such rows. Ask there before you say none.")
    return advised(report, "Another device may have it. Ask all before you say that the network has none.")


def after_trend(report: Report, workspace: Workspace, arguments: Arguments) -> Report:
    """A model cannot read a chart, so it gets the figures under each."""
    charts = (each for each in report.sections if each.rows is None)
    figures = [f"{each.title}: {', '.join(_FIGURES.findall(each.text))}" for each in charts]
    tables = [cell_text(row) for each in report.sections for row in each.rows or ()]
    return advised(report, "", "\n".join([report.summary, *figures, *tables]) if report.sections else "")
