"""Rows as text that is safe for a terminal or a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from netops.report import Report
from netops.rows import cell_text, columns_of, is_amount

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


def csv_cell(value: Any) -> str:
    """A spreadsheet runs a cell that starts like a formula, so such a cell gets a leading apostrophe."""
    text = cell_text(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text


def plain_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> str:
    """Aligned columns, one line a row and nothing cut, so that the output suits grep as well as the eye."""
    columns = columns or columns_of(rows)
    lines = [[cell_text(column).upper() for column in columns]]
    lines += [[cell_text(row.get(column)) for column in columns] for row in rows]
    widths = [max(map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    right = [any(cells) and all(map(is_amount, filter(None, cells))) for _, *cells in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(_padded, line, widths, right)).rstrip() for line in lines)


def _padded(cell: str, width: int, right: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return padding + cell if right else cell + padding


def plain_report(report: Report) -> str:
    """The answer as a person reads it, without its problems, which go to another stream."""
    if report.markdown:
        return report.markdown
    blocks = [report.summary] if report.summary else []
    for section in report.sections:
        body = section.text.rstrip() if section.rows is None else plain_table(section.rows, section.columns)
        if section.rows is not None and not section.rows:
            body = "(no rows)" if section.title or not report.summary else ""
        blocks.append(f"== {section.title} ==\n{body}" if section.title else body)
    return "\n\n".join(filter(None, blocks))
