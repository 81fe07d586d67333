"""No regular expression can take exponential time. benchmarks/growth.py measures how the rest grow."""

import re

import pytest

from tests.fuzz.ambiguity import Automaton
from tests.fuzz.patterns import distinct, in_code, in_dialects, in_templates

EXPLOSIVE = [r"(a+)+$", r"(\S+\s*)*x", r"(a|aa)+b", r"(?:\d|\w)*!|(?:1|\d.?)*!", r"(?i)(ab|AB)*c", r"(.*,){1,40}x"]
EXPLOSIVE += [r"(?=(\w+ ?)+:)", r"(\s*\d+\s*,?)+$", r"(?:x(?:a?|b?))*y", r"(?:(a+)+b)++"]
SAFE = [r"(\S+\s+)*x", r"(\S++\s*+)*x", r"(?:[^\\]|\\.)*", r"\d+(\.\d+)*", r".*a.*b", r"(?:\w+(?: |$))+", r"(?:\d\d)+"]
SAFE += [r"(?:a|aa)++b"]


@pytest.mark.parametrize("text", EXPLOSIVE + SAFE)
def test_the_check_tells_them_apart(text):
    assert Automaton(re.compile(text)).explodes() == (text in EXPLOSIVE)


@pytest.mark.parametrize(("source", "at_least"), [(in_code, 300), (in_dialects, 100), (in_templates, 600)])
def test_no_pattern_explodes(source, at_least):
    patterns = distinct(source())
    assert len(patterns) >= at_least
    assert [f"{where}: {each.pattern}" for each, where in patterns.items() if Automaton(each).explodes()] == []
