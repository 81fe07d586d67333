"""What came of reading one view: from one device, and from several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from time import time as now
from typing import Generic

from netops.results import CommandResult
from netops.views.reader import FullTable, Limited, R, Unreadable

_MOST_REASONS = 6


@dataclass(frozen=True, slots=True)
class Failure:
    status: str  # that of a CommandResult, `not_understood` or `full_table`
    reason: str
    partial: bool = False  # some rows were read, and others, or some of their fields, may be missing
    lasting: bool = False  # a limit of the account or of Palapa, as opposed to something that went wrong
    confined_to: frozenset[str] = frozenset()  # the only kinds of row that are missing, where that is known
    full_table: bool = False  # a full Internet table's BGP routes were left out
    only_full_table: bool = False  # and nothing else is missing

    @classmethod
    def of(cls, gaps: Sequence[Unreadable], *, partial: bool = False) -> "Failure":
        faults = [gap for gap in gaps if not isinstance(gap, Limited)]
        faults.sort(key=lambda gap: gap.status == "not_recorded")  # what went wrong comes before what was never asked
        reasons = list(dict.fromkeys(map(str, gaps)))
        if len(reasons) > _MOST_REASONS:
            reasons[_MOST_REASONS:] = [f"And {len(reasons) - _MOST_REASONS:,} more."]
        kinds = frozenset(gap.row_kind for gap in gaps)
        confined_to, full = kinds if all(kinds) else frozenset(), [isinstance(gap, FullTable) for gap in gaps]
        return cls(
            (faults or gaps)[0].status, " ".join(reasons), partial, not faults, confined_to, any(full), all(full)
        )


@dataclass(frozen=True, slots=True)
class Reading(Generic[R]):
    """One view of one device. With no rows, failure or `not_applicable`, it has the feature and nothing in it."""

    rows: list[R] = field(default_factory=list)
    failure: Failure | None = None
    not_applicable: str | None = None  # the reason
    evidence: Sequence[CommandResult] = field(default_factory=list, repr=False)  # what the rows or the failure rest on
    time: float = field(default_factory=now)  # Unix time of its oldest reply
    stored: bool = False  # it comes from the store, and has no evidence

    @property
    def whole(self) -> bool:
        """Whether a row that it lacks is one that the device lacks."""
        return self.failure is None and self.not_applicable is None

    @property
    def full_table(self) -> bool:
        return self.failure is not None and self.failure.full_table

    @property
    def gap(self) -> Failure | None:
        """The failure, unless all that is missing is a full table's BGP routes, which can be asked for one by one."""
        return None if self.failure and self.failure.only_full_table else self.failure


@dataclass(frozen=True)
class View(Generic[R]):
    """Each device is in `by_device`, `failures` or `not_applicable`. One that was read in part is in the first two."""

    readings: Mapping[str, Reading[R]]

    @cached_property
    def by_device(self) -> dict[str, list[R]]:
        return {
            name: each.rows
            for name, each in self.readings.items()
            if each.whole or (each.failure and each.failure.partial)
        }

    @cached_property
    def rows(self) -> list[R]:
        return [row for each in self.readings.values() for row in each.rows]

    @cached_property
    def failures(self) -> dict[str, Failure]:
        return {name: each.failure for name, each in self.readings.items() if each.failure}

    @cached_property
    def not_applicable(self) -> dict[str, str]:
        return {name: each.not_applicable for name, each in self.readings.items() if each.not_applicable is not None}

    def evidence(self, device: str) -> Sequence[CommandResult]:
        return self.readings[device].evidence if device in self.readings else []
