"""Reading the part of a result that did not fit in the model's view."""

import asyncio
import re
from collections import Counter, OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from agent.errors import ToolError
from agent.tools import Call, Tool, ToolParameter
from agent.tools.excerpt import LONGEST_CELL, NOTES, named_cells
from netops.report import Report, Section
from netops.results import Row
from netops.rows import cell_text, columns_of
from netops.views.where import column_named, matcher

KEPT = 40
_LONGEST_ROW = 1500
_LOOKED_AHEAD = 20  # rows
_WORD = re.compile(r"[\w.-]+")
_PIECE = re.compile(rf".{{1,{LONGEST_CELL - 1}}}(?:\s|$)|.{{{LONGEST_CELL}}}")  # textwrap is quadratic in a long word


class Results:
    """The latest reports of a conversation, by handle."""

    def __init__(self) -> None:
        self._reports: OrderedDict[str, Report] = OrderedDict()
        self._numbers = count(1)

    def keep(self, report: Report) -> str:
        handle = f"r{next(self._numbers)}"
        self._reports[handle] = report
        if len(self._reports) > KEPT:
            self._reports.popitem(last=False)
        return handle

    def get(self, handle: str) -> Report:
        handle = handle.strip(" \"'").lower()
        if handle.endswith(NOTES):
            report = self.get(handle.removesuffix(NOTES))
            return Report.of_text("\n".join([report.summary, *(f"FAILED {problem}" for problem in report.problems)]))
        if handle not in self._reports:
            kept = ", ".join(self._reports) or "none"
            raise ToolError(f"There is no result {handle!r} (kept: {kept}). Make the original call again.")
        self._reports.move_to_end(handle)
        return self._reports[handle]


class ReadResult(Tool):
    name = "read_result"
    description = "Filter, count or page a result that was cut short."
    parameters = (
        ToolParameter("handle", "such as r1"),
        ToolParameter("where", "col=value, col!=value, col>n or a word", required=False),
        ToolParameter("count_by", "", required=False),
        ToolParameter("offset", "", required=False),
    )
    masked = True
    reads_the_site = False

    def __init__(self, results: Results) -> None:
        self._results = results

    async def run(self, arguments: Mapping[str, Any], call: Call) -> Report:
        offset = arguments.get("offset", "0").strip()
        if not offset.isdecimal() or len(offset) > 9:
            raise ToolError("'offset' must be a whole number.")
        report = self._results.get(arguments["handle"])
        return await asyncio.to_thread(
            _read, report, arguments.get("where", ""), arguments.get("count_by"), int(offset)
        )


def _read(report: Report, where: str, count_by: str | None, offset: int) -> Report:
    everything = _as_rows(report)
    columns = columns_of(everything)
    matches = matcher(where, columns)
    rows = list(filter(matches, everything))
    summary, remark = f"{len(rows)} of {len(everything)} rows match.", matches.remark
    for column in _columns_in(where, count_by, columns):
        having = {str(row.get("from")) for row in everything if column in row}  # in one table, absent means empty
        if len(report.sections) > 1 and (lacking := sum(str(row.get("from")) not in having for row in everything)):
            remark = ""  # it would tell of the same rows
            summary += f" {lacking} rows have no column {column}: look at those another way."
    summary = " ".join(filter(None, (summary, remark, f"Skipping {offset}." if offset else "")))
    if count_by:
        column = column_named(count_by.strip(), columns)
        counts = Counter(cell_text(row.get(column)) for row in rows)
        rows = [{column: value, "count" if column == "rows" else "rows": n} for value, n in counts.most_common()]
    if report.problems:
        summary += f" The original call also had {len(report.problems)} failures, so rows may be missing."
    rows = rows[offset:]
    if any(map(_is_long, rows[:_LOOKED_AHEAD])):  # a table would cut them again
        return Report(summary, [Section(text="\n".join(map(named_cells, rows)))], rows=rows)
    return Report.of_rows(rows, summary)


def _columns_in(where: str, count_by: str | None, columns: Sequence[str]) -> list[str]:
    """Those that the request names. Vendors name their columns differently, so some rows can lack one."""
    words = {word.casefold().replace("-", "_") for word in _WORD.findall(f"{where} {count_by or ''}")}
    return [column for column in columns if column.casefold().replace("-", "_") in words]


def _is_long(row: Row) -> bool:
    return len(named_cells(row)) > _LONGEST_ROW or any(len(cell_text(value)) > LONGEST_CELL for value in row.values())


def _as_rows(report: Report) -> list[Row]:
    """One table of all the sections. A line of text is a row, and a very long one several."""
    rows: list[Row] = []
    for section in report.sections:
        source = {"from": section.title} if len(report.sections) > 1 else {}
        if source and len(section.devices) == 1:
            source["device"] = section.devices[0]  # as in the tables that several devices share
        if section.rows is not None:
            rows += (source | row for row in section.rows)
        else:
            rows += (source | {"text": piece} for piece in _pieces(section.text))
    if report.sections:
        return rows
    return [{"text": piece} for text in (report.summary, *report.problems) for piece in _pieces(text)]


def _pieces(text: str) -> Iterator[str]:
    for line in text.splitlines():
        pieces = _PIECE.findall(line) if len(line) > LONGEST_CELL else [line]
        yield from (piece for piece in pieces if piece.strip())
