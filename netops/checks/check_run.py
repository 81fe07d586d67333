"""What came of one run of the checks."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from netops.checks.coverage import Coverage
from netops.checks.definition import Check
from netops.checks.finding import Finding
from netops.checks.index import NetworkIndex
from netops.checks.settings import Accepted
from netops.history.ledger import Lives
from netops.masking import without_fingerprints


@dataclass(frozen=True)
class CheckRun:
    coverage: Coverage
    checks: Mapping[str, Check]  # those that ran
    findings: Sequence[Finding]  # the causes, each with its effects
    accepted: Sequence[tuple[Finding, Accepted]]
    problems: Sequence[str]  # what could not be recalled or stored
    clock: Callable[[], float]
    interval: float | None = None  # the watcher's, whose readings are of mixed age
    lives: Lives = field(default_factory=Lives)  # as this run left them
    stored: bool = True  # whether the lives are

    @property
    def index(self) -> NetworkIndex:
        return self.coverage.index

    @property
    def found(self) -> list[Finding]:
        """Causes, effects and accepted findings."""
        return [each for top in self.findings for each in top.with_effects()] + [each for each, _ in self.accepted]

    @cached_property
    def obstacles(self) -> dict[tuple[str, str], str]:
        """For each check and device where the absence of a finding shows nothing, the reason."""
        doubt = "A second reading of its counters failed."
        return {
            (check.name, device): without_fingerprints(reason)
            for device in self.index.devices
            for check in self.checks.values()
            if (reason := self.coverage.obstacle(check, device) or (self.is_in_doubt(check, device) and doubt))
        }

    def is_in_doubt(self, check: Check, device: str, port: str | None = None) -> bool:
        return check.second_reading and any(port in (None, subject) for subject in self._unconfirmed.get(device, ()))

    @cached_property
    def _unconfirmed(self) -> dict[str, list[str]]:
        ports = defaultdict(list)
        for each in self.found:
            if each.check == "unreadable" and each.subject and not each.lost:
                ports[each.device].append(each.subject)
        return ports
