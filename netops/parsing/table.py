"""From what a template read to a table that can be vouched for."""

import re
from collections.abc import Sequence

from netops.parsing.dialect import Recipe
from netops.parsing.missed import missed_record
from netops.parsing.result import NotUnderstood
from netops.parsing.template import Reading, Template
from netops.results import Row

# Templates are written for lines of a screen's width, and some of their patterns are slow on much longer ones,
# above all on long runs of digits or spaces.
MAX_LINE = 1024
_SHORT_LINE = 100
_LONG_NUMBER = re.compile(r"\d{64}")
_LONG_GAP = re.compile(r"(\s{100})\s+")


def read_table(template: Template, recipe: Recipe, lines: Sequence[str], also: Sequence[Template] = ()) -> list[Row]:
    """All the rows in `lines`. Raises NotUnderstood if some may be missing."""
    if not recipe.verbatim:
        lines = _bounded(lines)
    if recipe.ignore:
        ignored = re.compile(recipe.ignore).match
        lines = [line for line in lines if not ignored(line)]
    reading = template.read(lines)
    for column, pattern in recipe.otherwise.items():
        for row in reading.rows:
            row[column] = row[column] or next((found[1] for line in lines if (found := re.match(pattern, line))), "")
    _check_complete(reading, recipe, lines)
    if recipe.one_row_per:
        records = sum(1 for _ in filter(re.compile(recipe.one_row_per).match, lines))
        if records > len(reading.rows):
            raise NotUnderstood(f"Only {len(reading.rows)} of the output's {records} records were understood.")
    rows = _join(reading.rows, recipe.join) if recipe.join else reading.rows
    for other in also:
        add_columns(rows, template.keys, other, lines)
    if recipe.constants:
        rows = [row | recipe.constants for row in rows]
    for column in recipe.unwrap:
        for row in rows:
            row[column] = "".join(row[column])
    for column, separator in recipe.split.items():
        for row in rows:
            pieces = row[column] if isinstance(row[column], list) else [row[column]]
            row[column] = [item for piece in pieces for item in re.split(separator, piece or "") if item]
    return rows


def _bounded(lines: Sequence[str]) -> list[str]:
    return [line if len(line) <= _SHORT_LINE else _shortened(line) for line in lines]


def _shortened(line: str) -> str:
    if len(line) > MAX_LINE:
        raise NotUnderstood(f"The output has a line of more than {MAX_LINE} characters.")
    if _LONG_NUMBER.search(line):
        raise NotUnderstood.at(line)
    return _LONG_GAP.sub(r"\1", line)


def _check_complete(reading: Reading, recipe: Recipe, lines: Sequence[str]) -> None:
    if reading.lost:
        raise NotUnderstood.at(reading.lost[0])
    skipped = [line for line in reading.passed_over if not (recipe.headings and re.match(recipe.headings, line))]
    if not reading.rows and skipped:
        raise NotUnderstood.at(skipped[0])
    declared = (line for line in skipped if recipe.record and re.match(recipe.record, line))
    if missed := next(declared, None) or missed_record(lines, reading.record_lines, skipped, reading.absorbed):
        raise NotUnderstood.at(missed)
    if recipe.never_empty and not reading.rows:
        raise NotUnderstood("The output holds none of what this command always prints.")
    for column in recipe.needs:
        if not all(row[column] for row in reading.rows):
            raise NotUnderstood(f"The output does not give the {column}.")


def _join(rows: list[Row], keys: list[str]) -> list[Row]:
    """One row for each key, where the output describes the same things in several tables."""
    joined: dict[tuple[str, ...], Row] = {}
    for row in rows:
        first = joined.setdefault(tuple(row[key] for key in keys), row)
        first.update({column: value for column, value in row.items() if value and not first[column]})
    return list(joined.values())


def add_columns(rows: list[Row], keys: list[str], other: Template, lines: Sequence[str]) -> None:
    """Give each row the columns that `other` reads for the same `keys`."""
    extras = {tuple(row.get(key) for key in keys): row for row in reversed(other.read(_bounded(lines)).rows)}
    for row in rows:
        extra = extras.get(tuple(row[key] for key in keys), {})
        row.update({column: extra.get(column, "") for column in other.columns if column not in row})
