"""`check` as a tool: about the subject of the question, with the findings that are not on its way set apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from agent.question.names import Names
from agent.question.question import Question, take_apart
from agent.tools import ToolParameter
from agent.tools.advice import AdvisedReport
from agent.tools.operations import OperationTool
from agent.tools.subjects import named_ports, with_subjects
from netops.errors import StoreError
from netops.job import Job
from netops.operations import OPERATIONS, Workspace
from netops.report import Report
from netops.results import Row
from netops.rows import cell_text
from netops.wording import count, some

if TYPE_CHECKING:
    from netops.checks.check_run import CheckRun
    from netops.checks.concerning import Subject, Way
    from netops.checks.finding import Finding
    from netops.history import HistoryStore

_WHOLE = 100  # devices, up to which all are checked whatever the subject: a cause may lie far from its symptom
_BACKBONE = ("edge", "border", "core")
_BETWEEN = ("between", "antara")
_OF_THE_BOX = ("lamp", "trouble", "psu", "fan", "temperature", "clock", "restart")


@dataclass(frozen=True, slots=True)
class Diagnosis(AdvisedReport):
    question: Question = field(default_factory=lambda: Question(""))  # with the subjects that the devices gave
    ports: Sequence[Row] = ()  # those that it names
    since: Mapping[str, datetime] = field(default_factory=dict)  # when each finding was first seen, by its id
    related: Sequence[Finding] = ()
    suspects: Sequence[Finding] = ()  # where nothing is on the way, and it breaks
    unrelated: Sequence[Finding] = ()
    way: Way | None = None  # None where there is no subject
    not_checked: str = ""


class Diagnose(OperationTool):
    """`asked` gives the question of the turn, which is the subject unless the model names another."""

    def __init__(self, workspace: Workspace, asked: Callable[[], Question], unlisted: Collection[str] = ()) -> None:
        super().__init__(OPERATIONS["check"], workspace, unlisted)
        about = ToolParameter("about", "a host, site or device, or two hosts", required=False)
        self.parameters = (about, *self.parameters)
        self._asked = asked

    def validate(self, written: Mapping[str, Any]) -> dict[str, Any]:
        """A model may borrow another tool's arguments, and a check can do without any."""
        return super().validate({name: value for name, value in written.items() if name in ("about", "devices")})

    def _values(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return super()._values(arguments) | {"about": arguments.get("about")}

    def _carry_out(self, values: Mapping[str, Any], job: Job) -> Report:
        from netops.checks.concerning import concerning, way_of
        from netops.checks.render import not_checked
        from netops.history.surveys import survey_of

        workspace, way = self._workspace, None
        inventory, history = workspace.inventory, workspace.history
        question = take_apart(values["about"], Names(inventory)) if values["about"] else self._asked()
        show = OPERATIONS["show"]

        def read(view: str, devices: str) -> list[Row]:
            return list(show.run(workspace, show.with_defaults({"view": view, "devices": devices}), job).rows)

        question = with_subjects(question, read)
        ports = named_ports(question, read)
        question = replace(question, ports=[row["interface"] for row in ports] or question.ports)
        if any(each.site in question.groups.get("site", ()) for each in inventory if each.name in question.devices):
            question = replace(question, groups={})  # the site only says where the device is
        subject = subject_of(question, workspace)
        if subject and values["devices"] == "all" and len(inventory) > _WHOLE:
            way = way_of(survey_of(workspace, list(inventory), job), history, subject)
            values = {**values, "devices": _around(workspace, subject, way)}
        report = self._operation.run(workspace, values, job)
        if (run := report.basis) is None:
            return report
        related = list(run.findings)
        suspects: list[Finding] = []
        if subject:
            whole = len(run.index.devices) == len(inventory)
            survey = run.index.survey if whole else survey_of(workspace, list(inventory), job)
            way = way or way_of(survey, history, subject)
            strangers = way.hosts and not any(each.rows for each in way.hosts)
            wider = replace(question, hosts=(), ends=())
            if strangers and (place := subject_of(wider, workspace)) and place.devices:
                question, subject, way = wider, place, replace(way_of(survey, history, place), hosts=way.hosts)
            related, suspects = concerning(run, subject, way)
        unrelated = [each for each in run.findings if each not in (*related, *suspects)]
        unchecked = len(inventory) - len(run.index.devices)
        return Diagnosis(
            **{each.name: getattr(report, each.name) for each in fields(Report)},
            advice=f"{count(unchecked, 'other device')} went unchecked." if unchecked else "",
            digest=as_digest(run, way, [*related, *suspects] if subject else None),
            question=question, ports=ports, since=_first_seen(history), way=way,
            not_checked=not_checked(run, {*way.devices, *subject.devices} if way and subject else ()),
            related=related, suspects=suspects, unrelated=unrelated,
        )  # fmt: skip


def subject_of(question: Question, workspace: Workspace) -> Subject | None:
    from netops.checks.concerning import Subject

    goal = question.first("internet", "printer") or ""
    if question.hosts:
        return Subject(ends=in_order(question), goal=goal)  # type: ignore[arg-type]
    hurts = question.has("symptom", "why", "reach") and not question.has(*_OF_THE_BOX)
    if not (question.devices or question.groups):
        return Subject(goal="internet", traffic=True) if goal == "internet" else None
    devices = [device.name for device in workspace.inventory if question.chooses(device)]
    if question.devices:
        devices += [device.name for device in workspace.inventory if device.site in question.groups.get("site", ())]
    # Two devices' traffic may have gone round a fault between them, which then is on no path.
    ends = in_order(question) if len(question.ends) > 1 and question.has("reach", "path", "symptom") else []
    between = question.has("port") and any(term.word in _BETWEEN for term in question.terms)
    linked, shared = len(devices) == 2 and bool(ends or between), "site" in question.groups
    return Subject(ends, devices, question.ports, goal, shared, hurts, linked)  # type: ignore[arg-type]


def _first_seen(history: HistoryStore) -> dict[str, datetime]:
    from netops.checks.lifecycle.listing import finding_rows

    with suppress(StoreError):
        return {row["id"]: datetime.fromisoformat(row["first_seen"]) for row in finding_rows(history, history.clock())}
    return {}


def in_order(question: Question) -> list[str]:
    """The goal comes last, also in "B from A". A device that is named beside one host only says where that is."""
    ends = list(question.ends if question.has("reach", "path") or len(question.hosts) != 1 else question.hosts)
    words = [term.word for term in question.terms]
    sources = [word for before, word in pairwise(words) if before in ("from", "dari")]
    return sorted(ends, key=lambda end: end not in sources)


def _around(workspace: Workspace, subject: Subject, way: Way) -> str:
    """The way's devices with their sites, and where it breaks, the backbone."""
    named = {*way.devices, *subject.devices}
    sites = {device.site for device in workspace.inventory if device.name in named and device.site}
    roles = _BACKBONE if way.failed else ()
    near = (each for each in workspace.inventory if each.name in named or each.site in sites or each.role in roles)
    return ",".join(f'"{device.name}"' for device in near) or "all"


def as_digest(run: CheckRun, way: Way | None = None, related: Sequence[Finding] | None = None) -> str:
    """A model drops a port that is not called one, and reading the evidence would cost it many seconds."""
    from netops.checks.finding import highest_severity
    from netops.checks.render import headline, not_checked

    lines = [f"{highest_severity(run.findings).upper()} - {headline(run)}."]
    if way:
        reports = (*way.hosts, *(way.paths if way.meant or way.failed else ()))
        lines += [*(line for report in reports for line in report.summary.splitlines()[:3]), *way.untraced]
        lines.append("These concern the subject:" if related else "No finding is on the subject's way.")
    for number, finding in enumerate(run.findings if related is None else related, 1):
        lines += _told(number, finding)
    if others := [each for each in run.findings if related is not None and each not in related]:
        lines.append("Unrelated to the subject, so not its cause:")
        lines += [f"- {each.place} ({each.check}): {each.message}." for each in others]
    return "\n".join([*map(cell_text, lines), *not_checked(run).splitlines()[:3]])


def _told(number: int, finding: Finding) -> Iterator[str]:
    place = f"{finding.device} port {finding.subject}" if finding.subject == finding.port else finding.place
    yield f"{number}. {place} ({finding.check}, {finding.severity}): {finding.message}."
    yield from (f"   Changed just before: {change.message}." for change in finding.changed)
    struck: dict[str, list[str]] = defaultdict(list)
    for effect in finding.effects:
        struck[effect.check].append(effect.place)
    yield from (f"   Effect: {check} on {some(places)}." for check, places in struck.items())
    yield f"   For the user to do: {finding.advice}"
