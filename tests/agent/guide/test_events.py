from datetime import UTC, datetime, timedelta

from agent.guide.events import chosen, folded, wanted_by
from agent.guide.tables.topics import topics_of
from agent.question.names import Names
from agent.question.question import take_apart

START = datetime(2031, 3, 12, 2, tzinfo=UTC)
CUT = "critical [uplink-down] link to sw-2 is down: either sw-2 has lost power, or the link has failed"
NIGHT = [
    dict(zip(("time", "device", "kind", "subject", "message"), (START + timedelta(seconds=at), *rest), strict=True))
    for at, *rest in [
        (0, "sw-1", "link", "ether1", "down (was up)"),
        (20, "sw-1", "finding", "ether1", f"opened: f1 {CUT}"),
        (20, "sw-2", "finding", "", "opened: f2 critical [unreachable] does not answer"),
        (20, "sw-2", "finding", "ether9", "opened: f3 warning [route-moved] traffic has moved"),
        (600, "sw-1", "finding", "ether1", f"cleared: f1 {CUT}"),
        (600, "sw-2", "finding", "ether9", "cleared: f3 warning [route-moved] traffic has moved"),
        (900, "sw-20", "finding", "psu1", "opened: f4 warning [power-supply] has failed"),
        (950, "sw-1", "config", "running config", "changed by admin: +1 -0 lines"),
    ]
]


def told(text):
    question = take_apart(text, Names([]))
    return folded(chosen(NIGHT, wanted_by(question, next(iter(topics_of(question)), None)), question))


def test_each_thing_that_happened_is_told_once_with_its_end():
    assert [(row["device"], row["subject"], row.get("end")) for row in told("What happened?")] == [
        ("sw-1", "ether1", START + timedelta(seconds=600)),
        ("sw-2", "", None),
        ("sw-20", "psu1", None),
        ("sw-1", "running config", None),
    ]


def test_a_topic_chooses_findings_by_their_check_and_not_by_their_words():
    assert [row["subject"] for row in told("When did the PSU fail?")] == ["psu1"]
    assert [row["kind"] for row in told("Who changed the config?")] == ["config"]
