"""Times in a person's SELECT. They are numbers, and to SQLite any number is less than any text, without an error."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from netops.errors import InputError
from netops.history.query.syntax import (
    Node,
    columns_named,
    first_term,
    is_one_value,
    is_text,
    name_of,
    nested,
    terms,
    terms_after,
)
from netops.history.times import HOW_WRITTEN, parse_time
from netops.views.readable import DURATIONS

TIMES = ("time", "as_of", "since", "until", "earliest", "read_at", "first_seen", "last_seen", "cleared_at")
_COMPARING = ("<", ">", "<=", ">=", "=", "==", "!=", "<>", "in", "is", "between", "and", "like", "glob")
_ORDERING = ("<", ">", "<=", ">=", "between", "and")
_CALENDAR = ("date", "time", "datetime", "strftime", "julianday", "unixepoch")
_EPOCH = ("'unixepoch'", "'auto'")
_CUTTING = ("substr", "substring", "instr")
_PASSING = ("avg", "nullif", "round", "cast", "abs", "lag", "lead", "first_value", "last_value", "nth_value")
_CHOOSING = ("max", "min", "coalesce", "ifnull", "iif")  # these give any of their arguments, and those above the first
_SECONDS = "Times are Unix seconds."
_COMPARE_SO = f"{_SECONDS} Compare one with time_of('2h'), or with a time in quotes, such as '2026-01-31 14:30'."


def whole_seconds(value: object) -> int | None:
    """As a time is printed, so that the printed one finds its row."""
    if isinstance(value, str | bytes):
        raise InputError("A column with the name of a time holds text. Give it another name with AS.")
    return int(value) if isinstance(value, int | float) else None


def no_text(value: object) -> object:
    """For what a time is compared with, where only running the query tells what that is."""
    if isinstance(value, str | bytes):
        raise InputError(f"{value[:80]!r} is text, and is compared with a number. {_COMPARE_SO}")
    return value


def with_seconds(query: str, now: float) -> str:
    """The query with a number for each time in quotes that a time is compared with.

    It calls `whole_seconds` and `no_text`. Raises InputError where a time is taken for text in any other way.
    """
    rewriter = _Rewriter(query, now)
    nodes = nested(query)
    for _ in range(2):  # an alias may be used before the place that gives it
        rewriter.edits.clear()
        rewriter.visit(nodes)
    for start, end, text in sorted(rewriter.edits, key=lambda edit: edit[:2], reverse=True):
        query = query[:start] + text + query[end:]
    return query


class _Rewriter:
    def __init__(self, query: str, now: float) -> None:
        self.edits: list[tuple[int, int, str]] = []
        self._query, self._now = query, datetime.fromtimestamp(now, UTC)
        self._names = dict.fromkeys(TIMES, 1) | dict.fromkeys(DURATIONS, 2)  # each with its `_count_times`

    def visit(self, nodes: Sequence[Node]) -> None:
        for term in terms(nodes):
            for place, node in enumerate(term):
                self.visit(node.inner)
                if node.word == "case" and node.inner and node.inner[0].word != "when":
                    self._compare(first_term(node.inner), [("=", each) for each in terms_after(["when"], node.inner)])
                elif place and node.inner:
                    self._call(term[place - 1].word, node.inner)
            words = [node.word for node in term]
            if signs := [place for place, word in enumerate(words) if word in _COMPARING]:
                ends = [*signs[1:], words.index("as") if "as" in words else len(term)]
                self._compare(term[: signs[0]], [(words[a], term[a + 1 : b]) for a, b in zip(signs, ends, strict=True)])
            elif len(term) > 1 and name_of(term[-1]).isidentifier() and re.fullmatch(r"\w+|\(", words[-2]):
                self._alias(term[-1], term[:-1])
            for name, column in columns_named(term):
                self._alias(name, column)

    def _alias(self, name: Node, operand: Sequence[Node]) -> None:
        if self._is_time(operand) and not name.inner and name_of(name) not in TIMES:
            self._names[name_of(name)] = self._count_times(operand)

    def _call(self, function: str, inner: Sequence[Node]) -> None:
        takes_text = function in (*_CALENDAR, *_CUTTING) and not any(node.word in _EPOCH for node in inner)
        if takes_text and any(map(self._is_time, terms(inner))):
            mend = "Write a time as datetime(time, 'unixepoch', 'localtime')."
            raise InputError(f"{_SECONDS} {function}() takes text. {mend}")

    def _count_times(self, operand: Sequence[Node]) -> int:
        """One for a moment. More make a length of time, and so does one that is multiplied or divided."""
        found = 0
        for place, node in enumerate(operand):
            before = operand[place - 1].word if place else ""
            following = operand[place + 1].word if place + 1 < len(operand) else ""
            if node.word == "case":
                found += max(map(self._count_times, terms_after(["then", "else"], node.inner)), default=0)
            elif node.word != "(":
                found += self._names.get(name_of(node), 0) if before != "as" and following not in ("(", ".") else 0
            elif before in ("time_of", "unixepoch"):
                found += 1
            elif before in _CHOOSING:
                results = list(terms(node.inner))[before == "iif" :]
                found += max(map(self._count_times, results), default=0)
            elif before in _PASSING or not before.isidentifier():
                found += self._count_times(first_term(node.inner))
        return found * 2 if any(node.word in ("*", "/", "%") for node in operand) else found

    def _is_time(self, operand: Sequence[Node]) -> bool:
        """Or a number that is made of one."""
        return bool(self._count_times(operand)) and not any(node.word in (*_COMPARING, "||") for node in operand)

    def _compare(self, left: Sequence[Node], others: Sequence[tuple[str, Sequence[Node]]]) -> None:
        rounded: set[tuple[int, int]] = set()
        for sign, right in others:
            if sign == "in" and right and right[0].word != "(":  # a table's name
                continue
            listed = sign == "in" and right and right[0].inner and right[0].inner[0].word not in ("select", "with")
            for each in terms(right[0].inner) if listed else [right]:
                for time, other in ((left, each), (each, left)):
                    if other and self._is_time(time) and self._made_number(time, sign, other):
                        rounded.add((time[0].start, time[-1].end))
        for start, end in rounded:
            self.edits += [(start, start, " whole_seconds("), (end, end, ")")]

    def _made_number(self, time: Sequence[Node], sign: str, other: Sequence[Node]) -> bool:
        """Whether `other` was a time in quotes."""
        if sign in ("like", "glob"):
            raise InputError(
                f"{_SECONDS} {sign.upper()} takes text. Give a range, as in time BETWEEN '02:00' AND '03:00'."
            )
        while other[0].word == "(" and (first := first_term(other[0].inner)) and len(other) == 1:
            other = first
        head, inner = other[0], other[1].inner if len(other) > 1 else ()
        if head.word == "strftime" and inner and inner[0].word == "'%s'":
            self.edits += [(head.start, head.start, " (0 + "), (other[1].end, other[1].end, ")")]
        elif (inner and head.word in _CALENDAR and head.word != "unixepoch") or head.word.startswith("current_"):
            raise InputError(f"{head.word} does not give a time as it is stored. {_COMPARE_SO}")
        elif is_text(head):
            if other[1:]:
                raise InputError(f"A time in quotes cannot be reckoned with. {_COMPARE_SO}")
            if self._count_times(time) > 1:
                raise InputError(f"{head.word[:80]} is text, and is compared with a number of seconds. Give a number.")
            self.edits.append(
                (head.start, head.end, f" {self._seconds(self._query[head.start + 1 : head.end - 1], sign)} ")
            )
            return True
        elif is_one_value(other) and sign != "is" and not self._is_time(other):
            self.edits += [(head.start, head.start, " no_text("), (other[-1].end, other[-1].end, ")")]
        return False

    def _seconds(self, text: str, sign: str) -> int:
        if re.fullmatch(r"\d{9,10}", text):
            return int(text)
        if (when := parse_time(text, self._now)) is None:
            raise InputError(f"{text[:80]!r} is compared with a time, and is none. {HOW_WRITTEN}")
        if sign not in _ORDERING and not re.search(r"\d:\d\d:\d\d", text):
            raise InputError(f"Only one second equals {text!r}. Give a range, with BETWEEN or with >= and <.")
        return int(when.timestamp())
