"""Lines that differ only in their digits share what is known of the rules, unless a rule tells digits apart."""

import pytest

from netops.parsing.template import Template

FILLER = "".join(f"  ^{word} is off\n" for word in ["a", "b", "c", "d", "e", "f", "g", "h"])


@pytest.mark.parametrize(
    "picky", [r"speed 100 ", r"speed [1-4]\d{2} ", r"speed \x31\d\d ", r"speed \d(?P<a>\d)(?P=a) ", r"speed \d{2}0 "]
)
def test_a_rule_that_names_a_digit_is_tried_on_every_line(picky):
    rules = f"  ^{picky}${{FAST}} -> Record\n{FILLER}  ^speed [0-9]{{3}} ${{OTHER}} -> Record\n"
    template = Template(f"Value FAST (\\w+)\nValue OTHER (\\w+)\n\nStart\n{rules}", checked=True)
    rows = template.read(["speed 987 x", "speed 100 x", "speed 987 x", "speed 9876 x"]).rows
    assert [(row["fast"], row["other"]) for row in rows] == [("", "x"), ("x", ""), ("", "x")]
