"""The `--where` filter: terms that must all hold."""

import operator
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from netops.errors import InputError
from netops.results import Row
from netops.rows import cell_text
from netops.wording import count, some

# Limit: `--where` filter (characters).
MAX_FILTER = 2000
Test = Callable[[Row], bool]
# Given a column (None for a bare word), `=`, `~` or an order sign, and a value: a test, or None for the usual one.
Meaning = Callable[[str | None, str, str], Test | None]
_TERM = re.compile(r"([A-Za-z_][\w.-]*)(!=|!~|>=|<=|==|=|>|<|~)(.*)", re.DOTALL)
_SPACED_OPERATOR = re.compile(r"(?<=\w)\s+(!=|!~|>=|<=|==|=|>|<|~)\s+")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
ORDER = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}
_TRUTH = {"true": "yes", "false": "no"}


class _Term(NamedTuple):
    holds: Test
    column: str | None = None  # the one that must have a value for the term to be judged


class Matcher:
    """A test for rows. It counts those whose fate a blank value decided, since a blank may be anything."""

    def __init__(self, terms: Sequence[_Term]) -> None:
        self._terms = terms
        self._blanks: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)

    def __call__(self, row: Row) -> bool:
        blank, matches = None, True
        for holds, column in self._terms:
            if column and row.get(column) in (None, ""):
                if matches:
                    blank, matches = column, holds(row)
            elif not holds(row):
                return False
        if blank:
            self._blanks[blank, matches][cell_text(row.get("device"))] += 1
        return matches

    @property
    def remark(self) -> str:
        """On the rows that it has tested, or empty if no blank mattered."""
        return " ".join(
            f"{'Included' if matches else 'Left out'}: {count(devices.total(), 'row')} with no {column}"
            + (f", on {some(names, 3)}." if (names := list(filter(None, devices))) else ".")
            for (column, matches), devices in self._blanks.items()
        )


def matcher(expression: str, columns: Sequence[str], meaning: Meaning = lambda *_: None) -> Matcher:
    """A test for rows, from terms such as `vlan=10`, `state!=up`, `crc>0`, `name~core` or a bare word."""
    if len(expression) > MAX_FILTER:
        raise InputError(f"The filter passes the limit of {MAX_FILTER:,} characters. Use fewer terms.")
    try:
        terms = shlex.split(_SPACED_OPERATOR.sub(r"\1", expression))
    except ValueError:
        raise InputError(f"The filter {expression!r} has a quote that is not closed.") from None
    terms = [term for term in terms if term.lower() != "and" or len(terms) == 1]
    return Matcher([_Term(_test(term, columns, meaning), _compared(term, columns)) for term in terms])


def _compared(term: str, columns: Sequence[str]) -> str | None:
    """`vlan=` asks for the blanks themselves."""
    parts = _TERM.fullmatch(term)
    return column_named(parts[1], columns) if parts and parts[3] else None


def _test(term: str, columns: Sequence[str], meaning: Meaning) -> Test:
    parts = _TERM.fullmatch(term)
    if not parts:
        word = term.casefold()
        spelled = meaning(None, "~", term) or (lambda row: False)
        return lambda row: any(word in cell_text(value).casefold() for value in row.values()) or spelled(row)
    column, sign, wanted = column_named(parts[1], columns), parts[2], parts[3].casefold()
    negated = sign.startswith("!")
    if own := meaning(column, sign if sign in ORDER else sign[-1], parts[3]):
        return lambda row: own(row) != negated
    if sign in ORDER:
        if not _NUMBER.fullmatch(wanted):
            raise InputError(f"In the filter term {term!r}, {sign} needs a number.")
        limit, compare = float(wanted), ORDER[sign]
        return lambda row: (found := _number(row.get(column))) is not None and compare(found, limit)
    if sign.endswith("~"):
        return lambda row: (wanted in cell_text(row.get(column)).casefold()) != negated
    return lambda row: _equals(row.get(column), wanted) != negated


def column_named(name: str, columns: Sequence[str]) -> str:
    """The column that a person means, whatever the letter case."""
    known = {column.casefold().replace("-", "_"): column for column in columns}
    key = name.casefold().replace("-", "_")
    if key in known or not known:
        return known.get(key, name)
    hint = "".join(f" Did you mean {near}?" for near in get_close_matches(key, known, n=1))
    raise InputError(f"There is no column {name!r}.{hint} The columns are {', '.join(columns)}.")


def _number(value: Any) -> float | None:
    """The number that a cell starts with, so that `52C` and `-7.1dBm` compare."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    found = _NUMBER.match(cell_text(value))
    return float(found[0]) if found else None


def _equals(value: Any, wanted: str) -> bool:
    if isinstance(value, list | tuple) and any(_equals(item, wanted) for item in value):
        return True
    if isinstance(value, bool):
        wanted = _TRUTH.get(wanted, wanted)
    elif isinstance(value, int | float) and _NUMBER.fullmatch(wanted):
        return value == float(wanted)
    return cell_text(value).casefold() == wanted
