"""The operations behind one answer, with what they could not read and how old the rest is."""

from collections.abc import Collection
from typing import Any

from agent.tools.catalogue import NETWORK_TOOLS
from netops.errors import InputError, NetopsError
from netops.history import HistoryStore
from netops.job import Job
from netops.operations import OPERATIONS, Workspace
from netops.report import Report
from netops.results import Row


class Source:
    """`offered` names the agent's tools: what the config takes from a model is not used for it either."""

    def __init__(self, workspace: Workspace, job: Job, offered: Collection[str]) -> None:
        self.workspace = workspace
        self.problems: list[str] = []
        self.as_of: float | None = None
        self.at = ""  # the past time of which tables are wanted
        self._job, self._offered = job, offered
        self._tables: dict[tuple[str, str], list[Row]] = {}

    def run(self, operation: str, essential: bool = True, **arguments: Any) -> Report:
        """The failures of what is not `essential` cost the answer only a detail, and are not kept."""
        self._require(operation)
        chosen = OPERATIONS[operation]
        report = chosen.run(self.workspace, chosen.with_defaults(arguments), self._job)
        if self._job.cancellation.cancelled:
            raise NetopsError("Cancelled.")
        if essential:
            self.problems += [each for each in report.problems if each not in self.problems]
            self.as_of = min(filter(None, (self.as_of, report.as_of)), default=None)
        return report

    def table(self, view: str, devices: str, essential: bool = True) -> list[Row]:
        if (view, devices) not in self._tables:
            report = self.run("show", essential, view=view, devices=devices, at=self.at)
            self._tables[view, devices] = list(report.rows)
        return self._tables[view, devices]

    @property
    def unread(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.problems for name in getattr(each, "devices", ())))

    def history(self) -> HistoryStore:
        self._require("trend")
        return self.workspace.history

    def _require(self, operation: str) -> None:
        tool = NETWORK_TOOLS.get(operation, NETWORK_TOOLS["show"]).name
        if tool not in self._offered:
            raise InputError(f"That needs the tool {tool}, which the config has turned off.")
