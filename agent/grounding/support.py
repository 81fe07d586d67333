"""Whether a text or a table bears a figure out: as it stands there, or as it can be worked out from the rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import combinations, permutations

from agent.grounding.figures import Figure, figures, noun_in, state_in, version_parts
from agent.grounding.mentions import words
from netops.results import Row
from netops.rows import cell_text
from netops.views.readable import DURATIONS

_COLUMN_UNITS = {
    "|".join(DURATIONS): ("s", 1),
    r".*bps|traffic": ("bit/s", 1),
    r"speed": ("bit/s", 1e6),
    r".*dbm|signal": ("dB", 1),
    r".*watts.*": ("W", 1),
    r"temperature": ("C", 1),
    r"cpu|memory|load|in_use|.*percent.*": ("%", 1),
}
_NAMING = re.compile(
    r"(?:.*_)?(?:vlan|id|as|asn|area|port|interface|index|number|name|serial|model|version|description|unit|member)"
)
_STATE_COLUMNS = ("state", "status", "link_status", "link")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?(?:[+-]\d\d:\d\d)?")
_DOTTED = re.compile(r"(?<![\d.])\d+\.\d[\w.()-]*")
_FEW_ROWS = 8  # among more, some pair of figures gives nearly any number
_MOST_CONDITIONS = 6
_MOST_OPERANDS = 24


def states(said: Figure, held: Figure) -> bool:
    """Whether `held` is what was `said`."""
    if said.kind == "version" or not any(map(said.fits, held.values)):
        return False
    if said.kind == "count":
        return (held.kind in ("count", "number") and _alike(said, held)) or (held.kind, held.unit) == ("measure", "")
    if said.kind == "measure":
        return (
            held.unit == said.unit
            or not (held.kind == "name" or held.unit or (said.unit and held.noun))
            or (not said.unit and held.unit in ("bit/s", "B"))
        )
    return True


def follows(said: Figure, operands: Sequence[Figure]) -> bool:
    """Whether it is a percentage, a sum or a difference of two of them."""
    usable = [each for each in operands if each.values and each.kind != "name"][:_MOST_OPERANDS]
    for one, other in permutations(usable, 2):
        if one.unit != other.unit:
            continue
        a, b = one.values[0], other.values[0]
        if said.unit == "%" and b > 0 and (said.fits(100 * a / b) or said.fits(100 - 100 * a / b)):
            return True
        same = one.unit == said.unit and all(_alike(replace(said, up=None), each) for each in (one, other))
        if same and a and b and (said.fits(a - b) or said.fits(a + b)):
            return True
    return said.unit == "%" and any(each.unit == "%" and said.fits(100 - each.values[0]) for each in usable)


class Passage:
    """Prose, or a device's output. What `is_asked` comes from the user, whose numbers may be put to any use."""

    def __init__(self, text: str, is_asked: bool = False) -> None:
        self._text, self._is_asked = text, is_asked

    def bears_out(self, said: Figure, sentence: str) -> bool:
        if said.kind == "name":
            return said.text in self._digits
        if said.kind in ("version", "number"):
            parts = version_parts(said.text)
            if (said.kind == "version" or len(parts) > 1) and any(
                each[: len(parts)] == parts for each in self._versions
            ):
                return True
        if self._is_asked and said.kind != "version":
            said = replace(said, noun="", up=None)
        if any(states(said, held) for held in self.figures):
            return True
        if said.unit == "s":
            return any(map(said.fits, self._ages))
        lines = self._text.splitlines()
        named = [line for line in lines if len(lines) <= _FEW_ROWS or _shares_a_name(line, sentence)]
        return any(follows(said, list(figures(line))) for line in named[:_FEW_ROWS])

    @cached_property
    def figures(self) -> set[Figure]:
        return {replace(each, at=0) for line in set(self._text.splitlines()) for each in figures(line)}

    @cached_property
    def _digits(self) -> set[str]:
        return set(re.findall(r"\d+", self._text))

    @cached_property
    def _versions(self) -> list[list[str]]:
        dotted = (each for each in set(_DOTTED.findall(self._text)) if not re.fullmatch(r"(?:\d+\.){3}\d+\.?", each))
        return [*map(version_parts, dotted), *(version_parts(f.text) for f in self.figures if f.kind == "version")]

    @cached_property
    def _ages(self) -> list[float]:
        ages, now = [], datetime.now().astimezone()
        for written in set(_TIME.findall(self._text)):
            with suppress(ValueError):
                ages.append(abs((now - datetime.fromisoformat(written).astimezone()).total_seconds()))
        return ages


class Table:
    """With `nouns`, its rows are only those things."""

    def __init__(self, rows: Sequence[Row], nouns: Sequence[str] = ()) -> None:
        self._rows, self._nouns = rows, nouns

    @classmethod
    def of_lines(cls, text: str) -> "Table":
        """A device's output, for counting its lines. A heading has no digit."""
        lines = (line for line in text.splitlines() if re.search(r"\d", line))
        return cls([{"state": {True: "up", False: "down", None: ""}[state_in(line)]} for line in lines])

    def bears_out(self, said: Figure, sentence: str) -> bool:
        if self._nouns and said.noun not in self._nouns:
            return False
        if said.kind in ("name", "version"):
            return self._cells.bears_out(said, sentence)
        chosen = list(self._selections(sentence))
        if said.kind != "measure" or said.unit == "%":
            for rows in chosen:
                scale = 100 / (self._size(rows) or 1) if said.unit else 1
                if any(said.fits(count * scale) for count in self._counts(said, rows, sentence)):
                    return True
        if any(states(said, held) for held in self._held) or (said.unit == "s" and self._cells.bears_out(said, "")):
            return True
        if said.kind == "number" and self._cells.bears_out(replace(said, kind="version"), sentence):
            return True
        few = {at for rows in chosen if len(rows) <= _FEW_ROWS for at in rows}
        return any(follows(said, list(self._quantities(self._rows[at]))) for at in few) or any(
            states(said, total) for rows in chosen for total in self._totals(rows)
        )

    @cached_property
    def _index(self) -> dict[str, dict[str, set[int]]]:
        """For each column, the rows that have each value."""
        index: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for at, row in enumerate(self._rows):
            for column, value in row.items():
                if text := cell_text(value):
                    index[column][text.casefold()].add(at)
        return dict(index)

    @cached_property
    def _cells(self) -> Passage:
        return Passage("\n".join({cell_text(value) for row in self._rows for value in row.values()}))

    @cached_property
    def _held(self) -> set[Figure]:
        # A number that stands alone in a description or a name counts nothing.
        prose = Passage("\n".join({cell for row in self._rows for cell in row.values() if isinstance(cell, str)}))
        worded = (replace(each, kind="name") if each.kind == "number" else each for each in prose.figures)
        return {*worded, *(each for row in self._rows for each in self._quantities(row))}

    def _quantities(self, row: Row) -> Iterator[Figure]:
        for column, value in row.items():
            if held := _quantity(column, value):
                yield replace(held, up=_state_of(row)) if column == "count" else held
            elif isinstance(value, list | tuple) and value:
                yield Figure("count", "", (len(value),), noun=noun_in(column))
            elif isinstance(value, str) and column == "message":
                yield from figures(value)

    def _selections(self, sentence: str) -> Iterator[set[int]]:
        """All rows, and those with any of the values that the sentence names."""
        named, everything = words(sentence) | set(sentence.casefold().split()), set(range(len(self._rows)))
        conditions = []
        for column, values in self._index.items():
            found = [values[word] for word in sorted(named & values.keys())]
            if found and column != "count" and (_NAMING.fullmatch(column) or not _quantity(column, next(iter(values)))):
                conditions += [*found, set().union(*found)] if found[1:] else found
            elif column in ("platform", "device", "version"):  # "Mikrotik", "the dorm switches", "RouterOS 7"
                parts = (rows for value, rows in values.items() if named & set(re.split("[_.-]", value)[:1]))
                conditions += filter(None, [set().union(*parts)])
        yield everything
        yield from conditions
        for size in (2, 3):
            yield from (everything.intersection(*each) for each in combinations(conditions[:_MOST_CONDITIONS], size))

    def _size(self, rows: Iterable[int]) -> float:
        weights = (self._rows[at].get("count", 1) for at in rows)
        return sum(each if isinstance(each, int) else 1 for each in weights)

    def _counts(self, said: Figure, rows: set[int], sentence: str) -> Iterator[float]:
        """A count of free ports is not borne out by the number of all ports, nor of those that are up."""
        up = state_in(sentence) if said.unit else said.up
        column = next((each for each in _STATE_COLUMNS if each in self._index), None)
        if up is not None and column:
            fitting = [at for value, at in self._index[column].items() if bool(state_in(value)) == up]
            yield from (self._size(rows & each) for each in fitting)
            rows = rows & set().union(*fitting)
        elif said.unit:
            return
        yield self._size(rows)
        for column, values in self._index.items():
            if said.noun and noun_in(column.replace("_", " ")) == said.noun:
                yield sum(not rows.isdisjoint(each) for each in values.values())
            elif noun_in(column.replace("_", " ")) == "error" and noun_in(sentence.rpartition(said.text)[2][12:]):
                yield len(rows - values.get("0", set()))

    def _totals(self, rows: set[int]) -> Iterator[Figure]:
        """Each column's sum and mean, and the difference where there are two rows."""
        for column in self._index.keys() - {"count"}:
            held = [each for at in rows if (each := _quantity(column, self._rows[at].get(column)))]
            if len(held) > 1:
                values = [each.values[0] for each in held]
                gap = [max(values) - min(values)] if len(values) == 2 else []
                mean = [sum(values) / len(values)] if held[0].unit else []
                yield replace(held[0], values=(sum(values), *mean, *gap))


def _quantity(column: str, value: object) -> Figure | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    if isinstance(value, str) and not re.fullmatch(r"-?\d{1,20}(?:\.\d+)?", value):
        return None
    if _NAMING.fullmatch(column):
        return Figure("name", "", (float(value),))
    for pattern, (unit, size) in _COLUMN_UNITS.items():
        if re.fullmatch(pattern, column):
            return Figure("measure", "", (float(value) * size, float(value)), unit)
    title = column.replace("_", " ")
    return Figure("count", "", (float(value),), noun=noun_in(title), up=state_in(title))


def _state_of(row: Row) -> bool | None:
    return next((state_in(cell_text(row[column])) for column in _STATE_COLUMNS if column in row), None)


def _alike(said: Figure, held: Figure) -> bool:
    opposed = None not in (said.up, held.up) and said.up != held.up
    return not opposed and (said.noun == held.noun or not (said.noun and held.noun))


def _shares_a_name(line: str, sentence: str) -> bool:
    return any(len(word) > 3 and not word.isalpha() and word in sentence for word in line.split())
