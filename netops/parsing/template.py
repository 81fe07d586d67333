"""Running a TextFSM template, and noting what it did with each line.

TextFSM reads the template. Its own runner keeps its state in the template, so threads cannot share one, and it does
not tell which lines it passed over, which is how a partial table is recognised.
"""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, NamedTuple

import textfsm

from netops.parsing.result import NotUnderstood
from netops.results import Row

MAX_MATCH_SECONDS = 1
_REPEATED_GROUP = re.compile(r"\)[*+{]")  # without one, a pattern cannot take exponential time
_WIDE_GAP = re.compile(r"\s{24}")  # a rule with many optional columns tries every way to share it out
_LINES_REMEMBERED = 2048
_NONSENSE = ("Zq7 ~x 7#k", "  Zq7 ~x 7#k")


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    values: tuple[tuple[int, str], ...]
    line_action: str
    record_action: str
    next_state: str
    recognises: bool
    may_explode: bool


@dataclass(slots=True)
class Reading:
    """`record_lines` gave a row or named one. `passed_over` lines fit no rule, or only one that fits anything.

    `lost` lines began a record that never became a row. `absorbed` lines joined a row by a rule that fits anything.
    """

    rows: list[Row] = field(default_factory=list)
    record_lines: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    absorbed: list[str] = field(default_factory=list)


class Template:
    """A compiled template, which any number of threads may read with.

    Unless it is `checked` for patterns that blow up, as Palapa's own are, a match that might gets a time limit.
    """

    def __init__(self, source: str, checked: bool = False) -> None:
        machine = textfsm.TextFSM(io.StringIO(source))
        self._checked = checked
        options = {value.name.lower(): value.OptionNames() for value in machine.values}
        self.columns = list(options)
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
        names = {value.name for value in machine.values}
        self._states = {
            state: [_rule(rule, names, checked) for rule in rules] for state, rules in machine.states.items()
        }
        # Most lines of a per-port listing recur on every port of every switch.
        self._matches = lru_cache(_LINES_REMEMBERED)(self._match)

    def _match(self, state: str, line: str) -> list[tuple[_Rule, re.Match[str]]]:
        """The rules that apply to `line`, up to the one that ends it."""
        found = []
        wide = not self._checked and _WIDE_GAP.search(line)
        for rule in self._states[state]:
            if match := _match_in_time(rule.pattern, line) if wide or rule.may_explode else rule.pattern.match(line):
                found.append((rule, match))
                if rule.line_action != "Continue":
                    break
        return found

    def read(self, lines: Sequence[str]) -> Reading:
        reading = Reading()
        record = _Record(self, reading)
        state = "Start"
        for line in lines:
            taken = recognised = False
            for (_, values, line_action, record_action, next_state, recognises, _), match in self._matches(state, line):
                if line_action == "Error":
                    if line.strip():
                        raise NotUnderstood.at(line)
                    break
                if values:
                    record.assign(values, match, line)
                    taken = True
                    if not recognises and line_action != "Continue":
                        reading.absorbed.append(line)
                if record_action:
                    record.act(record_action)
                if line_action != "Continue":
                    state, recognised = next_state or state, recognises
                    break
            if not (taken or recognised) and line.strip():
                reading.passed_over.append(line)
            if state in ("End", "EOF"):
                break
        if state != "End" and "EOF" not in self._states:
            record.act("Record")
        return reading


def _rule(rule: Any, names: set[str], checked: bool) -> _Rule:
    pattern = re.compile(rule.regex)
    values = tuple((group, name.lower()) for name, group in pattern.groupindex.items() if name in names)
    recognises = not any(map(pattern.match, _NONSENSE))
    may_explode = not checked and bool(_REPEATED_GROUP.search(rule.regex))
    return _Rule(pattern, values, rule.line_op, rule.record_op, rule.new_state, recognises, may_explode)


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
        self._named_by = ""
        self._values: Row = {}
        self._blank = dict.fromkeys(template.columns, "")

    def assign(self, values: tuple[tuple[int, str], ...], match: re.Match[str], line: str) -> None:
        template = self._template
        for group, name in values:
            value = match[group]
            if name in template.lists:
                if value is not None:
                    parts = template.nested[name].match(value) if name in template.nested else None
                    self._values.setdefault(name, []).append(parts.groupdict() if parts else value)
            elif value is None:
                self._values.pop(name, None)
            else:
                value = value.rstrip()
                if name == template.identity and value:
                    if self._values.get(name, value) not in (value, ""):
                        self._reading.lost.append(self._named_by)
                    self._named_by = line
                self._values[name] = value
                if value and name in template.fillup:
                    self._fill_up(name, value)

    def act(self, action: str) -> None:
        template, values = self._template, self._values
        if action == "NoRecord":
            return
        if action == "Record" and values and all(map(values.get, template.required)):
            row = self._blank | values
            for name in template.lists:
                row[name] = list(row[name])
            self._rows.append(row)
            self._reading.record_lines.append(self._named_by)
        elif action == "Record" and self._named_by:
            self._reading.lost.append(self._named_by)
        self._named_by = ""
        self._values = {name: values[name] for name in template.filldown if name in values and action != "Clearall"}

    def _fill_up(self, name: str, value: str) -> None:
        for row in reversed(self._rows):
            if row[name]:
                break
            row[name] = value
