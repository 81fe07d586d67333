"""A time whose history was dropped does not pass for a quiet one."""

import time
from types import SimpleNamespace

import pytest

from memory.network import retention
from netops.history.times import clock_time
from netops.lab.campus import build_campus
from netops.views import Reading
from netops.views.schemas import Arp, Health, Interface, Log, Mac
from palapa_tui.dashboard.timeline.screen import TimelineScreen
from tests.agent.guide.campus import Asker

HOUR = 3600
HOST = {"mac": "02:00:00:00:00:02", "interface": "e1"}
DROPPED = "was dropped, for its age or for the size cap"


@pytest.fixture
def day(bare):
    """A link is down for the second of twelve hours."""
    for hour in range(12):
        bare.now += HOUR
        for device in ("sw", "other"):
            port = {"interface": "e1", "state": "down" if hour == 1 else "up", "kind": "ethernet"}
            cpu = {"kind": "cpu", "name": "cpu", "value": hour}
            for schema, *rows in ((Interface, port), (Health, cpu), (Mac, HOST), (Arp,), (Log,)):
                bare.write(schema, *rows, after=0, device=device)
    return bare


def drop(home, monkeypatch, hours):
    with monkeypatch.context() as patch:
        patch.setattr(retention, "_floor", lambda *_: home.now - hours * HOUR)
        patch.setattr("memory.network.history._TIDY_SECONDS", 60)
        home.write(Log, after=0)
    home.write(Log, after=0)


def said(report):
    return " ".join((report.summary, *report.problems))


def test_every_answer_about_a_dropped_time_says_so(day, monkeypatch):
    questions = [
        ("timeline", {"since": "11h", "until": "9h"}),
        ("timeline", {"since": "11h"}),
        ("findings", {"since": "11h"}),
        ("trend", {"device": "sw", "since": "11h"}),
        ("trend", {"device": "sw", "since": "11h", "until": "10h"}),
        ("show", {"view": "interfaces", "at": "10h"}),
        ("diff", {"since": "10h", "until": "1h"}),
        ("report", {"kind": "handover", "stored": True}),
        ("find", {"target": HOST["mac"], "stored": True}),
        ("sql", {"query": ["SELECT * FROM events"]}),
    ]

    def ask():
        return [day.ask(name, **arguments) for name, arguments in questions]

    assert not any(DROPPED in said(report) for report in ask())
    assert DROPPED not in said(day.ask("timeline", since="3d"))  # before the first reading, nothing was there to drop
    drop(day, monkeypatch, 4)
    reports = ask()
    assert [each for each, report in zip(questions, reports, strict=True) if DROPPED not in said(report)] == []
    assert [report.status for report in reports[:7]] == [1] * 7
    assert not any("was seen" in said(report) or "Not read from" in said(report) for report in reports)
    kept_from = clock_time(day.now - 4 * HOUR)
    assert reports[0].problems == [f"History before {kept_from} {DROPPED} (history.max_mb)."]
    assert day.ask("timeline", since=kept_from[:19]).status == 0


def test_a_log_that_is_dropped_before_the_rest_is_named(day):
    day.history._settings = day.history._settings.model_copy(update={"log_days": 1})
    for _ in range(2):
        day.write(Log, after=24 * HOUR)
    day.write(Log, after=0)
    report = day.ask("timeline", since="60h", devices="sw")
    assert len(report.rows) == 2 and [each.partition(" before")[0] for each in report.problems] == ["The log"]


def test_the_chat_and_the_dashboard_say_so_too(tmp_path, monkeypatch):
    asker = Asker(build_campus(6, hosts=2), tmp_path)
    name, now = next(iter(asker.inventory)).name, time.time()
    for hour in range(12, -1, -1):
        port = Interface(device=name, interface="e1", state="down" if hour in (1, 10) else "up", kind="ethernet")
        cpu = Health(device=name, kind="cpu", name="cpu", value=5)
        if not hour:
            monkeypatch.setattr(retention, "_floor", lambda *_: now - 4 * HOUR)
        asker.history.save([(name, type(row), Reading([row], time=now - hour * HOUR)) for row in (port, cpu)])
    for question in ("What happened on {} in the last 11 hours?", "What was the CPU of {} in the last 11 hours?"):
        assert asker.ask(question.format(name)).count(DROPPED) == 1
    screen = SimpleNamespace(backend=SimpleNamespace(runtime=asker), _names=lambda: [name], _rows=[])
    note = TimelineScreen._doubts(screen, now - 11 * HOUR, None)
    assert DROPPED in note and "was seen" not in note
