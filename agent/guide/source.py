"""The operations behind one answer, with what they could not read and how old the rest is."""

from collections.abc import Collection, Iterator
from typing import Any

from agent.tools.catalogue import NETWORK_TOOLS
from netops.errors import InputError, NetopsError
from netops.history import HistoryStore
from netops.job import Job
from netops.operations import OPERATIONS, Workspace
from netops.platform_registry import PLATFORMS, platform_title
from netops.report import Problem, Report
from netops.results import Row

_FEW_PLATFORMS = 2


class Source:
    """`offered` names the agent's tools: what the config takes from a model is not used for it either."""

    def __init__(self, workspace: Workspace, job: Job, offered: Collection[str]) -> None:
        self.workspace = workspace
        self.problems: list[str] = []
        self.as_of: float | None = None
        self.at = ""  # the past time of which tables are wanted
        self._job, self._offered = job, offered
        self._tables: dict[tuple[str, str], Report] = {}

    def run(self, operation: str, essential: bool = True, **arguments: Any) -> Report:
        """The failures of what is not `essential` cost the answer only a detail, and are not kept."""
        self._require(operation)
        chosen = OPERATIONS[operation]
        report = chosen.run(self.workspace, chosen.with_defaults(arguments), self._job)
        if self._job.cancellation.cancelled:
            raise NetopsError("Cancelled.")
        if essential:
            self._rest_on(report)
        return report

    def table(self, view: str, devices: str, essential: bool = True) -> list[Row]:
        if (view, devices) not in self._tables:
            self._tables[view, devices] = self.run("show", False, view=view, devices=devices, at=self.at)
        if essential:
            self._rest_on(self._tables[view, devices])
            self.problems += [each for each in self._unsupported(view, devices) if each not in self.problems]
        return list(self._tables[view, devices].rows)

    def _rest_on(self, report: Report) -> None:
        self.problems += [each for each in report.problems if each not in self.problems]
        self.as_of = min(filter(None, (self.as_of, report.as_of)), default=None)

    def _unsupported(self, view: str, devices: str) -> Iterator[Problem]:
        """A view that one or two platforms have is of a feature that the others lack."""
        from netops.views.reader import readers_of
        from netops.views.schemas import SCHEMAS

        chosen = self.workspace.inventory.select(devices)
        lacking = sorted(
            each for each in {device.platform for device in chosen} if SCHEMAS[view] not in readers_of(each)
        )
        if lacking and sum(SCHEMAS[view] in readers_of(each) for each in PLATFORMS) > _FEW_PLATFORMS:
            for platform in lacking:
                names = (device.name for device in chosen if device.platform == platform)
                yield Problem(f"Palapa has no {view} view for {platform_title(platform)}.", names)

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
