"""From what a template read to a table that can be vouched for."""

import re
from collections.abc import Sequence
from contextlib import suppress

from netops.parsing.columns import is_titles, unknown_columns
from netops.parsing.dialect import Recipe
from netops.parsing.missed import find_fences, lost_indent
from netops.parsing.outline import Outline
from netops.parsing.result import NotUnderstood, Parsed
from netops.parsing.template import Fence, Reading, Template
from netops.results import Row

# Templates are written for lines of a screen's width, and some of their patterns are slow on much longer ones,
# above all on long runs of digits or spaces.
# Limit: Line for a template (characters). The line is named, and the table is partial. Logs and configurations have no
# such limit.
MAX_LINE = 1024
_SHORT_LINE = 100
_SAMPLE = 100  # lines on which a column is tried
_LONG_LINE_START = 60
_LONG_NUMBER = re.compile(r"\d{64}")
_LONG_GAP = re.compile(r"(\s{100})\s+")


def read_table(template: Template, recipe: Recipe, lines: Sequence[str], also: Sequence[Template] = ()) -> Parsed:
    """The rows in `lines`, and the lines that may have been rows too. Raises NotUnderstood if there is no table."""
    if recipe.rewrite:
        text = "\n".join(lines)
        for pattern, replacement in recipe.rewrite.items():
            text = re.sub(pattern, replacement, text)
        lines = text.split("\n")
    if recipe.ignore:
        ignored = re.compile(recipe.ignore).match
        lines = [line for line in lines if len(line) > MAX_LINE or not ignored(line)]
    try:
        parsed = _table(template, recipe, lines, also)
    except NotUnderstood:
        if whole := _without_new_column(template, recipe, lines, also):
            return whole
        raise
    # One odd row shows no new column. Most of the rows do, or the titles.
    misfits = len(parsed.missed) > len(parsed.rows or ()) or any(map(is_titles, parsed.missed[:1]))
    return (misfits and _without_new_column(template, recipe, lines, also)) or parsed


def _without_new_column(
    template: Template, recipe: Recipe, lines: Sequence[str], also: Sequence[Template]
) -> Parsed | None:
    """The table, if there is just one unknown column without which it is understood."""

    def whole(lines: Sequence[str]) -> Parsed | None:
        with suppress(NotUnderstood):
            if (parsed := _table(template, recipe, lines, also)).kind == "rows":
                return parsed
        return None

    sample = _bounded(lines[:_SAMPLE])[0]
    fitting = [column for column in unknown_columns(sample, template.vocabulary) if whole(column.cut(sample))]
    return whole(fitting[0].cut(lines)) if len(fitting) == 1 else None


def _table(template: Template, recipe: Recipe, lines: Sequence[str], also: Sequence[Template]) -> Parsed:
    reading, missed = _read(template, recipe, lines)
    for column, pattern in recipe.otherwise.items():
        for row in reading.rows:
            found = (re.match(pattern, line) for line in lines)
            row[column] = row[column] or next((each[1] for each in found if each), "")
    _check_complete(reading.rows, missed, recipe, lines)
    rows = _join(reading.rows, recipe.join) if recipe.join else reading.rows
    for other in also:
        try:
            add_columns(rows, template.keys, other, lines)
        except NotUnderstood:
            if not missed:
                raise
    if recipe.constants:
        rows = [row | recipe.constants for row in rows]
    for column in recipe.unwrap:
        for row in rows:
            row[column] = "".join(row[column])
    for column, separator in recipe.split.items():
        for row in rows:
            pieces = row[column] if isinstance(row[column], list) else [row[column]]
            row[column] = [item for piece in pieces for item in re.split(separator, piece or "") if item]
    return Parsed.of(rows, missed)


def _read(template: Template, recipe: Recipe, printed: Sequence[str]) -> tuple[Reading, list[str]]:
    """If some lines were not understood, reads again so that no value passes from one side of them to the other."""
    lines, unreadable = (printed, []) if recipe.verbatim else _bounded(printed)
    reading = template.read(lines, dict.fromkeys(unreadable, Fence()))
    outline = Outline(template, recipe, lines, reading)
    if flattened := set(() if recipe.verbatim else lost_indent(outline)):
        lines = [f"  {line}" if index in flattened else line for index, line in enumerate(lines)]
        reading = template.read(lines, dict.fromkeys(unreadable, Fence()))
        outline = Outline(template, recipe, lines, reading)
    if not reading.rows and (unread := unreadable or reading.lost or outline.passed_over):
        if unreadable:
            raise NotUnderstood(f"The output has a line of over {MAX_LINE} characters, or a number of over 64 digits.")
        raise NotUnderstood.at(lines[next((index for index in unread if reading.kinds[index].refused), unread[0])])
    if fences := find_fences(outline, unreadable, len(flattened) > len(reading.rows)):
        reading = template.read(lines, fences)
    missed = [printed[index][:MAX_LINE] for index in sorted({*fences, *reading.lost})]
    # A loose rule fits some lines of any text.
    if len(fences) > len(reading.rows) and not any(kind.known and kind.words for kind in set(reading.kinds)):
        raise NotUnderstood.at(missed[0])
    return reading, missed


def _bounded(lines: Sequence[str]) -> tuple[list[str], list[int]]:
    """The lines with their longest gaps shortened, and which of them no template may be given."""
    bounded, unreadable = list(lines), []
    for index, line in enumerate(lines) if max(map(len, lines), default=0) > _SHORT_LINE else ():
        if len(line) > _SHORT_LINE:
            if len(line) > MAX_LINE or _LONG_NUMBER.search(line):
                unreadable.append(index)
                line = line[:_LONG_LINE_START]
            bounded[index] = _LONG_GAP.sub(r"\1", line)
    return bounded, unreadable


def _check_complete(rows: list[Row], missed: list[str], recipe: Recipe, lines: Sequence[str]) -> None:
    if missed and not rows:
        raise NotUnderstood.at(missed[0])
    if recipe.one_row_per:
        records = sum(1 for _ in filter(re.compile(recipe.one_row_per).match, lines))
        if records > len(rows) + len(missed):
            raise NotUnderstood(f"Only {len(rows)} of the output's {records} records were understood.")
    if recipe.never_empty and not rows:
        raise NotUnderstood("The output holds none of what this command always prints.")
    for column in recipe.needs:
        if not all(row[column] for row in rows):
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
    reading = other.read(_bounded(lines)[0])
    for line, kind in zip(lines, reading.kinds, strict=False):
        if kind.refused and line.strip():
            raise NotUnderstood.at(line)
    extras = {tuple(row.get(key) for key in keys): row for row in reversed(reading.rows)}
    for row in rows:
        extra = extras.get(tuple(row[key] for key in keys), {})
        row.update({column: extra.get(column, "") for column in other.columns if column not in row})
