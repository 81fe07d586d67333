"""The demo's day, as the store and the commands tell it."""

import json
import time
from datetime import datetime

import pytest

from netops.history.times import iso_time
from netops.job import Job
from netops.lab.campus import build_campus
from netops.lab.render import simulate
from netops.operations import OPERATIONS
from palapa_tui.demo import Demo, passing
from palapa_tui.demo.day import Day, Replay, inject_all
from palapa_tui.demo.stored import day_end, lasting_day_end
from palapa_tui.runtime import Runtime


def test_a_question_about_the_past_gets_the_day_and_keeps_snapshots(palapa, home):
    with Runtime(demo=True) as runtime:
        history = runtime.history
        kept, _ = history.add_record("snapshot", "before", "{}", {})
        cleared = json.loads(palapa("--demo", "findings", "--since", "28h", "--format", "json").stdout)
        day = Day(day_end(history))
        assert history.records("snapshot") == [kept]

        def ask(name, **arguments):
            return OPERATIONS[name].run(runtime, OPERATIONS[name].with_defaults(arguments), Job()).rows

        ended = {row["check"]: datetime.fromisoformat(row["cleared_at"]) for row in cleared if row["cleared_at"]}
        assert ended.keys() == {"uplink-down", "saturation"}
        assert ended["uplink-down"].timestamp() == pytest.approx(day.outage.until, abs=60)
        standing = {row["check"] for row in ask("findings")}
        assert standing == {"errors", "lag-member-down", "ospf-mismatch", "power-supply"}

        (moved,) = history.events(kinds=["move"])
        assert (moved.device, moved.time) == (day.move.device, pytest.approx(day.move.time, abs=60))
        assert [event.by for event in history.events(devices=[day.config_edit.device], kinds=["config"])] == ["admin"]
        for when, port in ((day.move.time - 600, day.move.old_port), (day.move.time + 600, day.move.new_port)):
            assert ask("find", target=day.move.ip, at=iso_time(when))[0]["interface"] == port

        (_, device, port), since, until = day.full_uplink
        (sent,) = history.series(device, port, "tx_bps")
        assert {point.value > 9e8 for point in sent.points if since < point.time <= until} == {True}
        assert max(point.value for point in sent.points if not since < point.time <= until) < 5e8
        (cpu,) = history.series("library-sw-2", metric="cpu")
        assert not [point for point in cpu.points if day.outage.since < point.time <= day.outage.until]
        by_hour = {time.localtime(point.time).tm_hour: point.value for point in cpu.points}
        assert by_hour[14] > by_hour[4]

        runtime.give_demo_a_past()
        assert lasting_day_end(history) == day.end == day_end(history)
        history.clock = lambda: day.end + 7200
        assert lasting_day_end(history) is None


def test_what_was_stored_today_is_not_replaced(home):
    with Runtime(demo=True) as runtime:
        runtime.history.add_record("config", "core-1", "text", {})
        runtime.give_demo_a_past()
        assert day_end(runtime.history) is None


@pytest.mark.parametrize("hour", [0, 2.5, 9, 15, 16.8])
def test_the_day_fits_at_any_hour_and_ends_as_the_usual_campus(hour):
    end = time.mktime((2031, 3, 4, 0, 0, 0, 0, 0, -1)) + hour * 3600
    day, usual = Day(end), build_campus(clock=lambda: end)
    times = [day.move.time, day.config_edit.time, *day.outage[1:], *day.full_uplink[1:]]
    assert day.start < min(times) and max(times) < end
    (replay := Replay(day)).to_the_end()
    inject_all(usual, None)

    def cabled(campus):
        ports = (port for node in campus.nodes.values() for port in node.ports)
        return [(port.up, port.vlan, port.description, [host.mac for host in port.hosts]) for port in ports]

    assert cabled(replay.campus) == cabled(usual)


@pytest.mark.parametrize(("chosen", "expected"), [(None, [True, False, True, False]), ("none", [True] * 4)])
def test_a_link_comes_and_goes_unless_the_faults_are_chosen(tmp_path, chosen, expected):
    campus, now, states = build_campus(), 0, []
    port = next(each for each in campus.nodes[passing.PASSING.device].ports if each.name == passing.PASSING.port)
    fault = passing.Passing(Demo(campus, None, tmp_path), Day(time.time(), chosen), lambda: now)
    for now in (1, *(passing.FIRST_AFTER + each for each in (1, passing.LASTS, passing.EVERY))):  # noqa: B007
        fault.tick()
        states.append(port.up)
        assert all(device.reachable for device in simulate(campus))
    assert states == expected
