"""One section of a result as rows for a grid: prepared, sorted and filtered, all in slices."""

import heapq
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from netops.report import Section
from netops.results import Row
from netops.views.record import Record
from netops.views.terms import view_term
from netops.views.where import Matcher, Test, matcher
from palapa_tui.dashboard.widgets.grid import TEXT, sort_key
from palapa_tui.dashboard.widgets.slices import Work, batches, collected

Order = tuple[str, bool] | None  # the column, and whether it descends
_LINE = re.compile(r"^.*$", re.MULTILINE)
_RUN = 1000  # rows that are sorted in one go


@dataclass(frozen=True, slots=True)
class RowChange:
    """How a row differs from an earlier reading. `unknown`: its device did not answer this time."""

    kind: Literal["new", "changed", "gone", "unknown"]
    at: float
    was: Row = field(default_factory=dict)  # the earlier value of each cell that changed


@dataclass(eq=False, slots=True)
class SectionRows:
    section: Section
    rows: Sequence[Row] = ()
    known: Sequence[str] = ()  # every column, shown or not
    changes: dict[int, RowChange] = field(default_factory=dict)  # by the id of a row
    successors: dict[int, Row] = field(default_factory=dict)  # by the id of a row of the reading before
    counts: dict[str, int] = field(default_factory=dict)  # how many changes there are of each kind
    blanks: str = ""  # a remark on the rows that the last filter judged by a blank value
    _sorted: tuple[Order, Sequence[Row]] | None = None

    @property
    def columns(self) -> Sequence[str]:
        return self.known if TEXT in self.known else self.section.columns or self.known

    def is_present(self, row: Row) -> bool:
        """Whether the latest reading has the row."""
        return not (change := self.changes.get(id(row))) or change.kind in ("new", "changed")

    def select(
        self, expression: str, order: Order, schema: type[Record] | None = None, enough: int = 0
    ) -> Work[Sequence[Row]]:
        """Raises InputError for a filter that makes no sense. With a view's `schema`, any spelling matches."""
        test = self._test(expression, schema) if expression.strip() else None
        if not self._sorted or self._sorted[0] != order:
            self._sorted = order, (yield from _sorted(self.rows, *order)) if order else self.rows
        rows = (yield from collected(self._sorted[1], test, enough)) if test else self._sorted[1]
        self.blanks = test.remark if isinstance(test, Matcher) else ""
        return rows

    def _test(self, expression: str, schema: type[Record] | None) -> Test:
        if TEXT in self.known:
            wanted = expression.casefold()
            return lambda row: wanted in row[TEXT].casefold()
        if schema and set(schema.columns()) <= set(self.known):
            return matcher(expression, self.known, partial(view_term, schema))
        return matcher(expression, self.known)


def rows_of(section: Section, raw: bool) -> Work[SectionRows]:
    if section.rows is None or raw:
        text = section.text or section.device_text
        lines = _LINE.finditer(text, 0, len(text) - text.endswith("\n")) if text else ()
        return SectionRows(section, (yield from collected({TEXT: line[0].expandtabs()} for line in lines)), [TEXT])
    known: Row = {}
    for batch in batches(section.rows):
        for row in batch:
            known.update(row)
        yield
    return SectionRows(section, section.rows, list(known))


def places(rows: Sequence[Row]) -> Work[dict[int, int]]:
    """Each row's position, by its id."""
    found: dict[int, int] = {}
    for batch in batches(enumerate(map(id, rows))):
        found.update((identity, at) for at, identity in batch)
        yield
    return found


def _sorted(rows: Sequence[Row], column: str, descending: bool) -> Work[list[Row]]:
    """Short runs are sorted and then merged, since one sort of them all cannot be paused."""
    filled = yield from collected(rows, lambda row: row.get(column) not in (None, ""))
    keys = yield from collected(sort_key(row[column]) for row in filled)
    runs = []
    for run in batches(range(len(filled)), _RUN):
        runs.append(sorted(run, key=keys.__getitem__, reverse=descending))
        yield
    merged = yield from collected(filled[at] for at in heapq.merge(*runs, key=keys.__getitem__, reverse=descending))
    while keys:  # freeing them all at once is a pause too
        del keys[-_RUN:]
        yield
    return merged + (yield from collected(rows, lambda row: row.get(column) in (None, "")))
