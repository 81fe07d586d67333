"""What a check has found, and what that rests on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Literal

from netops.history.preceding.antecedent import Antecedent
from netops.masking import without_fingerprints
from netops.mending.remedy import Mend, Remedy, in_one_line
from netops.results import Row
from netops.views.running import Statement

Severity = Literal["ok", "warning", "critical", "unknown"]
Port = tuple[str, str]  # a device and one of its interfaces

STATUS: dict[Severity, int] = {"ok": 0, "warning": 1, "critical": 2, "unknown": 3}
RANK: tuple[Severity, ...] = ("ok", "warning", "unknown", "critical")


@dataclass(frozen=True, slots=True)
class Excerpt:
    device: str
    command: str
    lines: tuple[str, ...]


def quote_config(*statements: Statement | None) -> tuple[Excerpt, ...]:
    """Lines of running configs, each under the heads of its sections."""
    paths: dict[tuple[str, str], dict[tuple[str, ...], None]] = {}
    for each in filter(None, statements):
        steps = (each.path[: depth + 1] for depth in range(len(each.path)))
        paths.setdefault((each.device, each.command), {}).update(dict.fromkeys(steps))
    return tuple(
        Excerpt(*origin, tuple(" " * (len(path) - 1) + path[-1] for path in found)) for origin, found in paths.items()
    )


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """`subject` is a port, a peer, a pool, a sensor or an address; it is empty for the device as a whole."""

    check: str
    severity: Severity
    device: str
    subject: str
    message: str
    evidence: tuple[Excerpt, ...] = ()
    far_device: str | None = None  # the other end of the link or session
    far_subject: str | None = None
    port: str | None = None  # the interface that it is about, or runs over
    next_step: str = ""  # where a rule gives none, the run puts in the check's usual one
    effects: tuple[Finding, ...] = ()
    parts: tuple[str, ...] = ()  # the neighbours, sensors, VLANs or views that it is about: one more makes it worse
    lost: bool = False  # of `unreadable`: this could be read before
    remedies: tuple[Remedy, ...] = ()
    mend: tuple[Mend, ...] = ()  # the lines for the remedies, which the run puts in
    changed: tuple[Antecedent, ...] = ()  # what happened just before and bears on it, which the run puts in too
    id: str = ""  # of its life, with its state and note
    state: str = ""
    note: str = ""

    @property
    def place(self) -> str:
        return f"{self.device} {self.subject}".strip()

    def with_effects(self) -> Iterator[Finding]:
        yield self
        yield from self.effects

    def without_fingerprints(self) -> Finding:
        """They serve one run's comparisons, and mean nothing to a reader."""
        evidence = (replace(each, lines=tuple(map(without_fingerprints, each.lines))) for each in self.evidence)
        return replace(self, message=without_fingerprints(self.message), evidence=tuple(evidence))

    def as_dict(self) -> Row:
        return {
            "check": self.check,
            "severity": self.severity,
            "device": self.device,
            "subject": self.subject,
            "message": self.message,
            "evidence": [asdict(each) for each in self.evidence],
            "next_step": self.advice,
            "mend": [asdict(each) for each in self.mend if self.advice],
            "changed": [each.as_dict() for each in self.changed],
            "far_device": self.far_device,
            "far_subject": self.far_subject,
            "effects": [effect.as_dict() for effect in self.effects],
        }

    @property
    def advice(self) -> str:
        return "" if self.severity == "ok" else f"{self.next_step} {in_one_line(self.mend)}".strip()


@dataclass(frozen=True, slots=True, eq=False)
class Outcome(Finding):
    """How a check fared on the devices where it found nothing."""

    passed: int = 0
    not_applicable: int = 0
    not_checked: tuple[str, ...] = ()  # the devices
    reason: str = ""  # why the first of them was not

    def as_dict(self) -> Row:
        counts = {"passed": self.passed, "not_applicable": self.not_applicable}
        return Finding.as_dict(self) | counts | {"not_checked": list(self.not_checked), "reason": self.reason}


def highest_severity(findings: Iterable[Finding]) -> Severity:
    """Critical outranks unknown, which outranks warning."""
    return max((each.severity for top in findings for each in top.with_effects()), key=RANK.index, default="ok")
