"""Running a TextFSM template, and noting what it did with each line.

TextFSM reads the template. Its own runner keeps its state in the template, so threads cannot share one, and it does
not tell which lines it passed over, which is how a partial table is recognised.
"""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial
from itertools import count
from types import MappingProxyType
from typing import Any

import textfsm

from netops.parsing.result import NotUnderstood
from netops.results import Row

# Limit: Time for a line (seconds). In your templates and ntc-templates, where a rule repeats a group or the line has a
# wide gap. The output is kept as text.
MAX_MATCH_SECONDS = 1
_REPEATED_GROUP = re.compile(r"\)[*+{]")  # without one, a pattern cannot take exponential time
_WIDE_GAP = re.compile(r"\s{24}")  # a rule with many optional columns tries every way to share it out
_SHAPES_REMEMBERED = 512
_NONSENSE = ("Zq7 ~x 7#k", "  Zq7 ~x 7#k")
_NOT_LITERAL = re.compile(r"\$\{?\w+\}?|\\.|\[[^]]*\]")
_WORD = re.compile(r"[a-z]{2,}")
_MANY_RULES = 8  # in a state, from which it pays to know which of them a line's shape rules out
_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"000000000")
# Digits in a pattern that stand for no particular one: in a group's name, a count, or the range of them all.
_NO_DIGIT = re.compile(r"\(\?P<\w+>|(?<!\\)\{[\d,]+\}|0-9(?=[^\[\]]*\])")
_NO_FENCES: Mapping[int, "Fence"] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class _Rule:
    pattern: re.Pattern[str]
    values: tuple[tuple[int, str], ...]
    line_action: str
    record_action: str
    next_state: str
    recognises: bool
    may_explode: bool
    bit: int
    words: list[str]
    plain: tuple[tuple[int, str], ...]  # of its values, those that are only kept for the row
    special: tuple[tuple[int, str], ...]  # the others


# A rule that fits a line, with the line's plain values. Those that are None take an earlier value away.
_Step = tuple[_Rule, re.Match[str], dict[str, str], list[str]]
_Tests = list[tuple[Callable[[str], Any], _Rule]]


class _Rules:
    """One state's rules, each with the function that tries it on a line."""

    def __init__(self, rules: list[_Rule], checked: bool) -> None:
        self._all: _Tests = [(rule.pattern.match, rule) for rule in rules]
        self._fitting = lru_cache(_SHAPES_REMEMBERED)(self._may_fit)
        self._blind = {rule.bit for rule in rules if _is_blind_to_digits(rule.pattern.pattern)}
        self.worth_trying: Callable[[str], _Tests] = (
            self._in_time if not checked else self._by_shape if len(rules) >= _MANY_RULES else lambda _: self._all
        )

    def _in_time(self, line: str) -> _Tests:
        wide = _WIDE_GAP.search(line)
        return [
            (partial(_match_in_time, rule.pattern) if wide or rule.may_explode else fits, rule)
            for fits, rule in self._all
        ]

    def _by_shape(self, line: str) -> _Tests:
        """Counters differ from port to port, but most rules fit a line whichever digits it has."""
        return self._fitting(line.encode().translate(_DIGITS_ALIKE)) if line.isascii() else self._all

    def _may_fit(self, shape: bytes) -> _Tests:
        line, tests = shape.decode(), []
        for test in self._all:
            fits, rule = test
            if rule.bit not in self._blind:
                tests.append(test)
            elif fits(line):
                tests.append(test)
                if rule.line_action != "Continue":
                    break
        return tests


def _is_blind_to_digits(pattern: str) -> bool:
    return not re.search(r"\d|\(\?P=", _NO_DIGIT.sub("", pattern))


@dataclass(frozen=True, slots=True, eq=False)
class LineKind:
    """What a template does with all the lines that fit the same rules."""

    known: bool  # it gives values, or fits a rule that does not fit just anything
    refused: bool  # by an `Error` rule
    absorbed: bool  # it joins a row by a rule that fits anything
    own: frozenset[str]  # the columns that it gives to one row
    shared: frozenset[str]  # those that it gives to the rows below it, or above
    single: bool  # a second such line in a record would overwrite a value
    names: bool  # it says which record this is
    ends: bool  # it closes a record, its own or the one before
    completes: bool  # it closes its own
    next_state: str
    words: frozenset[str]  # those that its rules spell out
    first_word: str

    @property
    def is_section(self) -> bool:
        return bool(self.shared and not self.own)


@dataclass(frozen=True, slots=True)
class Fence:
    """What to do at a line that was not understood, so that what follows it joins no other record."""

    closes: bool = False  # it may have begun a record, whose details are then dropped
    stale: frozenset[str] = frozenset()  # shared columns that it may have changed: rows that need them are dropped
    next_state: str = ""


@dataclass(slots=True)
class Reading:
    """Lines are given by their index."""

    rows: list[Row] = field(default_factory=list)
    kinds: list[LineKind] = field(default_factory=list)  # of each line, up to where the template stopped
    record_lines: list[int] = field(default_factory=list)  # for each row, the line that named it, or else its first
    lost: list[int] = field(default_factory=list)  # these began a record that never became a row
    nameless: list[range] = field(default_factory=list)  # the lines of each record that no line named


class Template:
    """A compiled template, which any number of threads may read with.

    Unless it is `checked` for patterns that blow up, as Palapa's own are, a match that might gets a time limit.
    """

    lines_remembered = 2048  # in each state of the templates that are yet to be compiled; each takes a kilobyte

    def __init__(self, source: str, checked: bool = False) -> None:
        machine = textfsm.TextFSM(io.StringIO(source))
        self._checked = checked
        options = {value.name.lower(): value.OptionNames() for value in machine.values}
        self.columns = list(options)
        self.vocabulary = words_in(source)
        self.keys, self.required, self.lists, self.filldown, self.fillup = (
            [name for name in options if option in options[name]]
            for option in ("Key", "Required", "List", "Filldown", "Fillup")
        )
        self.nested = {
            value.name.lower(): value.compiled_regex
            for value in machine.values
            if value.name.lower() in self.lists and value.compiled_regex.groupindex
        }
        own = [name for name in self.columns if name not in self.filldown + self.fillup + self.lists]
        self.identity = next((name for name in own if name in self.required + self.keys), own[0] if own else None)
        self.plain = frozenset(own) - {self.identity}
        self.blank = dict.fromkeys(self.columns, "")
        self.shared = frozenset(self.filldown + self.fillup)
        names = {value.name for value in machine.values}
        bits = (1 << number for number in count())
        self._states = {
            state: [_rule(rule, names, self.plain, checked, next(bits)) for rule in rules]
            for state, rules in machine.states.items()
        }
        self._kind = cache(self._kind_of)
        # Most lines of a per-port listing recur on every port of every switch.
        self._matches: dict[str, Callable[[str], tuple[list[_Step], LineKind]]] = {
            state: lru_cache(self.lines_remembered)(partial(self._match, _Rules(rules, checked).worth_trying))
            for state, rules in self._states.items()
        }

    @cached_property
    def value_kinds(self) -> list[LineKind]:
        """A kind for each rule that gives values."""
        return [self._kind(rule.bit) for rules in self._states.values() for rule in rules if rule.values]

    def kinds_of(self, line: str) -> list[LineKind]:
        """What `line` would be in each state that knows it."""
        return [kind for match in self._matches.values() if (kind := match(line)[1]).known and not kind.absorbed]

    def _match(self, worth_trying: Callable[[str], _Tests], line: str) -> tuple[list[_Step], LineKind]:
        """The rules that apply to `line`, up to the one that ends it."""
        steps = []
        bits = 0
        for fits, rule in worth_trying(line):
            if match := fits(line):
                bits |= rule.bit
                if rule.line_action == "Error":
                    break
                if rule.values or rule.record_action:
                    given, absent = {}, []
                    for group, name in rule.plain:
                        if (value := match[group]) is None:
                            absent.append(name)
                        else:
                            given[name] = value.rstrip()
                    steps.append((rule, match, given, absent))
                if rule.line_action != "Continue":
                    break
        return steps, self._kind(bits)

    def _kind_of(self, bits: int) -> LineKind:
        rules = [rule for rules in self._states.values() for rule in rules if rule.bit & bits]
        last = rules[-1] if rules and rules[-1].line_action != "Continue" else None
        refused = bool(last and last.line_action == "Error")
        columns = frozenset(name for rule in rules for _, name in rule.values)
        own = columns.difference(self.filldown, self.fillup)
        clears = any(rule.record_action == "Clearall" for rule in rules)
        return LineKind(
            known=not refused and bool(columns or (last and last.recognises)),
            refused=refused,
            absorbed=bool(last and last.values and not last.recognises),
            own=own,
            shared=(columns - own).union(self.filldown if clears else ()),
            single=bool(own.difference(self.lists)),
            names=self.identity in columns,
            ends=any(rule.record_action in ("Record", "Clear", "Clearall") for rule in rules),
            completes=bool(last and last.record_action == "Record" and columns),
            next_state=last.next_state if last and not refused else "",
            words=frozenset().union(*(rule.words for rule in rules if rule.line_action != "Error")),
            first_word=next((rule.words[0] for rule in rules if rule.words and rule.values), ""),
        )

    def read(self, lines: Sequence[str], fences: Mapping[int, Fence] = _NO_FENCES) -> Reading:
        reading = Reading()
        record = _Record(self, reading)
        state, note = "Start", reading.kinds.append
        matches = self._matches[state]
        for index, line in enumerate(lines):
            if fences and (fence := fences.get(index)):
                note(self._kind(0))
                record.stop_at(fence, index)
                matches = self._matches[state := fence.next_state or state]
                continue
            steps, kind = matches(line)
            note(kind)
            for rule, match, given, absent in steps:
                if rule.special or record.stale:
                    record.assign(rule, match, index)
                if given:
                    record.values.update(given)
                    if record.first < 0:
                        record.first = index
                for name in absent:
                    record.values.pop(name, None)
                if rule.record_action:
                    record.act(rule.record_action, index)
            if kind.next_state:
                if (state := kind.next_state) in ("End", "EOF"):
                    break
                matches = self._matches[state]
        if state != "End" and "EOF" not in self._states:
            record.act("Record", len(reading.kinds))
        return reading


def _rule(rule: Any, names: set[str], plain: frozenset[str], checked: bool, bit: int) -> _Rule:
    pattern = re.compile(rule.regex)
    values = tuple((group, name.lower()) for name, group in pattern.groupindex.items() if name in names)
    recognises = not any(map(pattern.match, _NONSENSE))
    may_explode = not checked and bool(_REPEATED_GROUP.search(rule.regex))
    words = _WORD.findall(_NOT_LITERAL.sub(" ", rule.match).lower())
    actions = rule.line_op, rule.record_op, rule.new_state
    kept, special = (tuple(each for each in values if (each[1] in plain) == wanted) for wanted in (True, False))
    return _Rule(pattern, values, *actions, recognises, may_explode, bit, words, kept, special)


def words_in(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


@cache
def _stoppable(pattern: str) -> Any:
    import regex  # Python's own module cannot be stopped, and no other thread runs while it matches

    return regex.compile(pattern)


def _match_in_time(pattern: re.Pattern[str], line: str) -> Any:
    try:
        # The limit is on the process's CPU time, so other threads must not run meanwhile.
        return _stoppable(pattern.pattern).match(line, concurrent=False, timeout=MAX_MATCH_SECONDS)
    except TimeoutError:
        raise NotUnderstood(f"The template took more than {MAX_MATCH_SECONDS} s on one line of the output.") from None


class _Record:
    """The row being built."""

    def __init__(self, template: Template, reading: Reading) -> None:
        self._template = template
        self._reading = reading
        self._rows = reading.rows
        self.values: Row = {}
        self._opened_at = 0  # where the record before it ended
        self.first = self._named_at = -1
        self._orphaned = False  # its heading was not understood
        self.stale: set[str] = set()
        self._filled = 0  # rows above this one belong to a `Fillup` line that was not understood

    def assign(self, rule: _Rule, match: re.Match[str], index: int) -> None:
        """Take the values that are not plain."""
        template = self._template
        if self.stale:
            self.stale.difference_update(name for _, name in rule.values)
        for group, name in rule.special:
            value = match[group]
            if value is None:
                if name not in template.lists:
                    self.values.pop(name, None)
                continue
            if self.first < 0 and name not in template.shared:
                self.first = index
            if name in template.lists:
                parts = template.nested[name].match(value) if name in template.nested else None
                self.values.setdefault(name, []).append(parts.groupdict() if parts else value)
                continue
            value = value.rstrip()
            if name == template.identity and value:
                if self._orphaned or self.values.get(name, value) not in (value, ""):
                    self._start_over(index)
                    return self.assign(rule, match, index)
                self._named_at = index
            self.values[name] = value
            if value and name in template.fillup:
                self._fill_up(name, value)
        return None

    def _start_over(self, index: int) -> None:
        """A record begins before the last has ended. It inherits none of that one's values."""
        if self._named_at >= 0:
            self._reading.lost.append(self._named_at)
        self.act("Clear", index)

    def stop_at(self, fence: Fence, index: int) -> None:
        if fence.closes:
            if self.first >= 0:
                self.act("Record", index)
            self._orphaned = True
        self.stale |= fence.stale.intersection(self._template.filldown)
        if fence.stale.intersection(self._template.fillup):
            self._filled = len(self._rows)

    def act(self, action: str, index: int) -> None:
        template, values, reading = self._template, self.values, self._reading
        if action == "NoRecord":
            return
        if action == "Record" and values:
            named = self._named_at >= 0
            line = self._named_at if named else self.first
            complete = all(map(values.get, template.required))
            # A row that stands on one line needs no heading.
            if complete and not self.stale and (not self._orphaned or self.first == index):
                row = template.blank | values
                for name in template.lists:
                    row[name] = list(row[name])
                self._rows.append(row)
                reading.record_lines.append(line)
            elif named or (line >= 0 and (self.stale if complete else self._lacks_name())):
                reading.lost.append(line)
            if not named and self.first >= 0:
                reading.nameless.append(range(self._opened_at, min(index + 1, len(reading.kinds))))
        self.first = self._named_at = -1
        self._opened_at, self._orphaned = index, False
        self.values = {}
        if action == "Clearall":
            self.stale.clear()
        else:
            for name in template.filldown:
                if name in values:
                    self.values[name] = values[name]

    def _lacks_name(self) -> bool:
        """Whether details were read for no record, with no line named for it yet."""
        return not self._orphaned and self._template.identity in self._template.required

    def _fill_up(self, name: str, value: str) -> None:
        for index in reversed(range(self._filled, len(self._rows))):
            if self._rows[index][name]:
                break
            self._rows[index][name] = value
