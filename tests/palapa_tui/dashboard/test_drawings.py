"""Paths, findings and numbers as they are laid out."""

from dataclasses import asdict

from netops.checks.finding import Finding
from netops.history.preceding.antecedent import Antecedent
from netops.mending.remedy import Mend
from netops.questions.paths.hops import Hop
from palapa_tui.dashboard.path.drawing import lines_of, outcome
from palapa_tui.dashboard.widgets.severity import account
from palapa_tui.tables import plain_table


def test_a_path_marks_the_one_branch_that_breaks():
    hops = [
        (1, Hop(device="gw", action="route", in_interface="v7", interface="p1", next_device="a", prefix="0.0.0.0/0")),
        (1, Hop(device="gw", action="route", in_interface="v7", interface="p2", next_device="b", prefix="0.0.0.0/0")),
        (2, Hop(device="a", action="route", interface="lan", status="reached")),
        (2, Hop(device="b", action="route", status="broken", note="has no route")),
    ]
    rows = [{"hop": place, **asdict(hop)} for place, hop in hops]
    lines = lines_of(rows, "pc", "server", 40)
    assert [line[""] for line in lines] == [
        *("○ pc", "│ → v7", "● gw  0.0.0.0/0", "│ p1 → a", "│ p2 → b"),
        *("├● a", "│ lan", "├✗ b", "┆ has no route", "○ server"),
    ]
    assert [line["device"] for line in lines if line["breaks"]] == ["b"]
    assert outcome(rows, False) == ("✗ in part broken", "bad")
    assert outcome(rows[:3], False)[1] == "good" and outcome(rows[:3], True)[1] is None


def test_a_finding_shows_what_changed_and_each_mending_line_once():
    edit = Antecedent("config", "sw", 0, 0, "the port was shut", "kim", ("+interface p1 > shutdown",))
    mend = Mend("sw", ("interface p1", " no shutdown"))
    finding = Finding("uplink-down", "critical", "sw", "p1", "down", next_step="Ask.", mend=(mend,), changed=(edit,))
    _, changed, *rest = account(finding.as_dict()).plain.splitlines()
    assert changed.startswith("Changed just before: sw") and changed.endswith("by kim:")
    assert rest == [
        *("  +interface p1 > shutdown", "Next: Ask.", "To mend it, review and type on sw:"),
        *("  interface p1", "   no shutdown"),
    ]


def test_numbers_align_right_and_ports_and_addresses_do_not():
    rows = [
        {"port": "1/1/2", "rate": "9.4M", "n": 7, "ip": "10.0.0.1"},
        {"port": "1/1/12", "rate": "977.0M", "n": 1200},
    ]
    assert plain_table(rows).splitlines() == [
        "PORT      RATE     N  IP",
        "1/1/2     9.4M     7  10.0.0.1",
        "1/1/12  977.0M  1200",
    ]
