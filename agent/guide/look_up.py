"""A plan's reading, as the one call that the trace, the audit record and the stored session show."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from agent.guide.plan import Plan, on_topic, plan_for
from agent.guide.source import Source
from agent.guide.wording import Statement, Wording
from agent.tools import Call, Tool
from agent.tools.operations import as_job, fresh_for
from agent.tools.subjects import with_subjects
from netops.history.dropped import Dropped
from netops.job import Job
from netops.operations import Workspace
from netops.report import Report, Section
from netops.views.readable import readable

_OF_NAMES = ("host", "history", "subscribers", "addresses", "errors", "traffic", "poe-ports", "leases", "logs")


class LookUp(Tool):
    name = "look_up"
    description = "Read what a question is about, and work its answer out."
    group = "network"
    masked = True

    def __init__(self, plan: Plan, workspace: Workspace, offered: Collection[str]) -> None:
        self.statement: Statement | None = None
        self._plan, self._workspace, self._offered = plan, workspace, offered

    @property
    def arguments(self) -> dict[str, str]:
        """How the question was understood."""
        question = self._plan.question
        subjects = [*question.hosts, *question.ports, *(f"VLAN {each}" for each in question.vlans), *question.networks]
        parts = {
            "topic": self._plan.topic,
            "devices": question.selector if question.devices or question.groups else "",
            "of": ", ".join(subjects),
            "time": Wording(question).during(question.when) if question.when else "",
        }
        return {name: value for name, value in parts.items() if value}

    def validate(self, written: Mapping[str, Any]) -> dict[str, Any]:
        return dict(written)

    async def run(self, arguments: Mapping[str, Any], call: Call) -> Report:
        return await as_job(self.work_out, call, call.session)

    def work_out(self, job: Job) -> Report:
        question, say = self._plan.question, Wording(self._plan.question)
        source = Source(self._workspace, replace(job, max_age=fresh_for(self._workspace)), self._offered)
        if question.when and question.when.is_moment and self._plan.topic in ("host", "path"):
            source.at = question.when.since.isoformat(timespec="seconds")
        plan = self._plan
        if (
            plan.topic in _OF_NAMES
            and (found := with_subjects(question, partial(source.table, essential=False))) != question
        ):
            question, plan = found, again if (again := plan_for(found)).answer else on_topic(found, None)
        told = plan.answer(question, source) if plan.answer else Statement("")
        remarks = []
        if source.problems and not told.rows:
            told = Statement(say("I could not find out: {reason}", reason=source.problems[0]))
        elif source.unread:
            remarks.append(say("Not read, and so left out: {devices}.", devices=say.some(source.unread)))
        remarks += dict.fromkeys(
            each for each in source.problems if isinstance(each, Dropped) and each not in told.text
        )
        if source.as_of and not source.at:
            age = say.value("age", self._workspace.history.clock() - source.as_of)
            remarks.append(say("Read {age} ago.", age=age))
        self.statement = told = replace(told, remarks=" ".join(remarks))
        columns = [each for each in told.columns if any(row.get(each) not in (None, "", ()) for row in told.rows)]
        rows = [{column: row.get(column) for column in columns} for row in told.rows] if columns else told.rows
        sections = [Section(rows=readable(rows))] if rows else []
        return Report(
            f"{told.text}\n{told.remarks}".strip(), sections, source.problems, int(bool(source.problems)), rows
        )
