"""What keeps the watcher from reading a device is told, and does not outlast its cause."""

import pytest

from netops.lab.campus.faults import inject
from netops.views.schemas import Config
from netops.watch import device as visiting
from tests.netops.watch.bench import INTERVAL, Bench

SWITCH = "library-sw-1"


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.mark.parametrize("answered_for", [0, INTERVAL])
def test_a_login_that_is_withheld_is_a_finding(bench, answered_for):
    bench.run(answered_for)
    undo = bench.fail(SWITCH, "skipped")
    assert bench.run(3 * INTERVAL, bench.findings)
    assert [each["device"] for each in bench.findings()] == [SWITCH]
    undo()
    assert bench.run(3 * INTERVAL, lambda: not bench.findings())


def test_an_error_that_passes_costs_no_sign_and_no_view(bench):
    bench.run(INTERVAL)
    undo = bench.replace(SWITCH, change=lambda command, reply: "% Error in authentication.")
    bench.run(2 * INTERVAL)
    undo()
    bench.run(INTERVAL)
    assert {"show logging", "show interfaces description"} <= set(bench.commands(SWITCH))
    readings = lambda: bench.watcher._schedule.slots[SWITCH].watched.readings.values()  # noqa: E731
    assert bench.run(40 * INTERVAL, lambda: not any(each.failure for each in readings()))


def test_an_edit_that_a_wrapped_log_has_lost_is_backed_up_long_before_the_day_is_over(bench, monkeypatch):
    monkeypatch.setattr(visiting, "_UNSURE_INTERVALS", 4)
    bench.run(INTERVAL)
    inject(bench.campus, "unsaved-config", SWITCH)
    later = "".join(f"\nJan  2 03:04:{second:02}.000: %SYS-6-NOTE: line {second}" for second in range(40))

    def wrapped(command, reply):
        return f"{reply.partition('bytes):')[0]}bytes):\n{later}" if command == "show logging" else reply

    bench.replace(SWITCH, change=wrapped)
    assert bench.run(8 * INTERVAL, lambda: len(bench.history.records("config", SWITCH)) == 2)


def test_a_config_that_did_not_come_is_asked_for_again(bench):
    bench.run(INTERVAL)
    router = next(each.name for each in bench.inventory if each.platform == "mikrotik_routeros")
    watched, undo = bench.watcher._schedule.slots[router].watched, bench.fail(router, "timeout", "/export")
    inject(bench.campus, "reboot", router)
    assert bench.run(4 * INTERVAL, lambda: watched.readings[Config].failure)
    undo()
    assert bench.run(40 * INTERVAL, lambda: not watched.readings[Config].failure)


def test_a_visit_that_breaks_is_in_the_heartbeat_while_it_lasts(bench, monkeypatch):
    bench.run(INTERVAL)
    bench.watcher._explain = str
    with monkeypatch.context() as patched:
        patched.setattr(bench.watcher._schedule.slots[SWITCH].watched, "_read_signs", lambda anew: 1 / 0)
        bench.run(2 * INTERVAL)
        assert f"from reading {SWITCH}" in bench.notice()
    bench.run(2 * INTERVAL)
    assert not bench.notice()
