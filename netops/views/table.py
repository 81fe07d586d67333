"""A view as people ask for it: filtered, sorted and narrowed, with a word on every device that gave no rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from netops.errors import InputError
from netops.report import Problem, Report, Section
from netops.results import Row
from netops.views.normalize import natural_key
from netops.views.readable import readable
from netops.views.reading import View
from netops.views.record import Record
from netops.views.schemas import Log, Poe
from netops.views.terms import is_numeric, view_term
from netops.views.where import Test, column_named, matcher
from netops.wording import count, some

# Limit: Text behind a view (characters). Past it, the dashboard shows only the rows.
_MOST_TEXT = 1_000_000  # characters of output that a table keeps beside its rows


class Table:
    """Checks its arguments when it is made, so that a slip costs no logins."""

    def __init__(
        self,
        schema: type[Record],
        where: str = "",
        sort: str = "",
        columns: str = "",
        count_by: str = "",
        sums: str = "",
        top: str = "",
    ) -> None:
        self._schema, self._where = schema, where.strip()
        known = schema.columns()
        self._filtered: list[str] = []
        self._matches = matcher(where, known, self._meaning)
        self._counted = list(dict.fromkeys(column_named(word, known) for word in _words(count_by)))
        self._summed = list(dict.fromkeys(column_named(word, known) for word in _words(sums)))
        if texts := [column for column in self._summed if not is_numeric(schema, column) or column in self._counted]:
            raise InputError(
                f"{texts[0]} cannot be summed. Give a column of numbers, and none that rows are counted by."
            )
        if top.strip() and not re.fullmatch(r"[1-9]\d{0,8}", top.strip()):
            raise InputError(f"The top rows are given by their number, such as 5, and not as {top[:80]!r}.")
        self._top = int(top) if top.strip() else None
        self._totals = [*self._counted, "count", *self._summed] if self._counted or self._summed else []
        sortable = self._totals or known
        self._order = [(column_named(word.lstrip("-+"), sortable), word.startswith("-")) for word in _words(sort)]
        chosen = known if columns.strip().lower() == "all" else [column_named(word, known) for word in _words(columns)]
        self._chosen = list(dict.fromkeys(chosen if "device" in chosen or not chosen else ("device", *chosen)))

    def report(self, view: View[Any]) -> Report:
        matching = self._rows(view)
        every = self._sorted(self._counts(matching) if self._totals else matching)
        rows = every[: self._top]
        shown = self._totals or self._chosen or self._compact(rows)
        return Report(
            summary="\n".join(filter(None, (self._summary(view, matching), self._cut(every)))),
            sections=[Section(rows=readable(rows), columns=shown, device_text=_device_text(view))] if rows else [],
            problems=_problems(view),
            status=_status(view),
            rows=[{column: row[column] for column in shown} for row in rows] if self._chosen else rows,
            header=self._totals or self._chosen or self._schema.columns(),
        )

    def status_report(self, view: View[Any]) -> Report:
        """One row for each device: `ok`, `empty`, `not_applicable`, `partial` or `failed`."""
        counts = Counter(row["device"] for row in self._rows(view))
        outcomes: dict[str, tuple[str, str | None]] = {
            **{name: ("ok" if rows else "empty", None) for name, rows in view.by_device.items()},
            **{name: ("not_applicable", reason) for name, reason in view.not_applicable.items()},
            **{
                name: ("partial" if failure.partial else "failed", f"{failure.status}: {failure.reason}")
                for name, failure in view.failures.items()
            },
        }
        rows = [
            {"device": name, "status": status, "rows": counts[name] if name in view.by_device else None, "reason": why}
            for name, (status, why) in sorted(outcomes.items(), key=lambda outcome: natural_key(outcome[0]))
        ]
        return Report(sections=[Section(rows=rows)], status=_status(view), rows=rows)

    def _meaning(self, column: str | None, sign: str, text: str) -> Test | None:
        self._filtered += [column] if column else []
        return view_term(self._schema, column, sign, text)

    def _rows(self, view: View[Any]) -> list[Row]:
        rows = [record.as_dict() for record in view.rows]
        if self._where:
            rows = list(filter(self._matches, rows))
        order = ("device", *self._schema.key)
        if self._schema is Log:  # newest first, and as one story across devices
            rows.reverse()
            order = ("age",)
        return sorted(rows, key=partial(_key, order))

    def _counts(self, rows: Sequence[Row]) -> list[Row]:
        """The largest first. A sum of no values is blank, and not zero."""
        if self._summed and self._schema is Poe:  # a unit's row is itself the sum of its ports
            rows = [row for row in rows if row["interface"]] or rows
        members: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
        for row in rows:
            members[tuple(row[column] for column in self._counted)].append(row)
        groups = []
        for values, own in members.items():
            given = {column: [row[column] for row in own if row[column] is not None] for column in self._summed}
            sums = {column: round(sum(numbers), 3) if numbers else None for column, numbers in given.items()}
            groups.append(dict(zip(self._counted, values, strict=True), count=len(own), **sums))
        size = self._summed[0] if self._summed else "count"
        return sorted(groups, key=lambda row: (-(row[size] or 0), _key(self._counted, row)))

    def _cut(self, rows: Sequence[Row]) -> str:
        """The first row is not the only highest where the rest tie with it."""
        if self._top is None or len(rows) <= self._top:
            return ""
        by = [column for column, _ in self._order] or self._summed[:1] or (["count"] if self._counted else [])
        tied = sum(_key(by, row) == _key(by, rows[self._top - 1]) for row in rows[self._top :]) if by else 0
        return f"The top {self._top} of {len(rows):,}" + (f"; {tied:,} more tie with the last." if tied else ".")

    def _sorted(self, rows: list[Row]) -> list[Row]:
        for column, descending in reversed(self._order):
            rows.sort(key=partial(_key, (column,)), reverse=descending)
            rows.sort(key=partial(_is_blank, column))
        return rows

    def _compact(self, rows: Sequence[Row]) -> list[str]:
        """The view's usual columns and those that were asked about, less those that say nothing here."""
        wanted = ("device", *self._schema.compact, *self._filtered, *(column for column, _ in self._order))
        return [column for column in dict.fromkeys(wanted) if not all(_is_blank(column, row) for row in rows)]

    def _summary(self, view: View[Any], rows: Sequence[Row]) -> str:
        lines = []
        if view.by_device:
            source = (
                f"{count(len(view.rows), 'row')} of {self._schema.view} from {count(len(view.by_device), 'device')}"
            )
            line = f"{len(rows) or 'None'} of {source} match `{self._where}`" if self._where else source
            states = Counter(row["state"] for row in rows if row.get("state"))
            counts = ", ".join(f"{number} {state}" for state, number in states.most_common())
            lines.append(f"{line} ({counts})." if counts else f"{line}.")
        if self._matches.remark:
            lines.append(self._matches.remark)
        if view.failures:
            lines.append(f"Incomplete: {count(len(view.failures), 'device')} could not be read in full.")
        if empty := [name for name, found in view.by_device.items() if not found and name not in view.failures]:
            lines.append(f"Empty on {some(empty)}.")
        lacking: dict[str, list[str]] = defaultdict(list)
        for name, reason in view.not_applicable.items():
            lacking[reason].append(name)
        lines += [f"Not applicable on {some(names)}: {reason}" for reason, names in lacking.items()]
        return "\n".join(lines)


def _status(view: View[Any]) -> int:
    """An account that may not read one kind of row has not failed to read the view."""
    return int(any(not (each.partial and each.lasting and each.confined_to) for each in view.failures.values()))


def _problems(view: View[Any]) -> list[str]:
    struck: dict[str, list[str]] = defaultdict(list)
    for name, failure in view.failures.items():
        struck[f"{'read in part: ' if failure.partial else ''}{failure.status}: {failure.reason}"].append(name)
    problems: list[str] = []
    for what, names in struck.items():
        failed = (each for each in view.evidence(names[0]) if what == f"{each.status}: `{each.command}`: {each.error}")
        problems.append(Problem(f"{some(names)}: {what}", names, next(failed, None)))
    return problems


def _words(text: str) -> list[str]:
    return re.findall(r"[^,\s]+", text)


def _key(columns: Sequence[str], row: Row) -> list[tuple[Any, ...]]:
    return [natural_key(row[column]) for column in columns]


def _is_blank(column: str, row: Row) -> bool:
    return row[column] in (None, "", ())


def _device_text(view: View[Any]) -> str:
    results = [result for device in view.by_device for result in view.evidence(device)]
    if sum(len(result.text) for result in results) > _MOST_TEXT:
        return ""
    return "\n\n".join(f"{result.device}> {result.command}\n{result.text.rstrip()}" for result in results)
