import os
import subprocess
import sys
import time
from contextlib import closing

import pytest
from rich.cells import cell_len

from memory.network.glance import Glance
from netops.checks.lifecycle.handling import close_accepted
from netops.history.heartbeat import Heartbeat
from netops.history.ledger import Silence
from netops.inventory import load_inventory
from palapa_tui.dashboard.feed.health import with_health
from palapa_tui.dashboard.feed.reader import StoreReader
from palapa_tui.dashboard.overview.alerts import Alerts
from palapa_tui.dashboard.overview.arrangement import arrange
from palapa_tui.dashboard.overview.last_look import LastLook
from tests.palapa_tui.dashboard.overview.stored import Stored

SITES = {"a-1": "Mill, east", "a-2": "Mill, east", "b-1": "東京 港", "b-2": "東京 港", "c-1": ""}
NOW = time.time()


@pytest.fixture
def stored(home):
    stored = Stored(home, SITES)
    stored.ports(SITES, NOW - 4000)
    with stored.history.kept_open():
        yield stored


@pytest.fixture
def read(stored):
    def read():
        reader.read(at_once=True)
        return with_health(reader.read_links(at_once=True), SITES)

    with closing(StoreReader(Glance(stored.history.database), SITES.__contains__, lambda: NOW)) as reader:
        yield read


def lines_of(state, width=94, height=30):
    return ["".join(text for text, _ in line) for each in arrange(state, 0, width, height, "P") for line in each.lines]


def test_only_a_device_that_was_lately_read_and_checked_is_ok(stored, read):
    stored.ports(["a-1", "a-2"], NOW - 500)
    stored.ports(["b-1"], NOW - 5)  # never checked
    stored.check(NOW - 500, ["a-1", "a-2"])
    stored.check(NOW - 5, ["b-2"])  # whose last stored reading is old
    assert read().counts == {"stale": 5}
    stored.beat(NOW)  # a watcher that keeps up stores less often than it looks
    assert read().counts == {"ok": 2, "stale": 3}
    assert not any("Nothing is wrong" in line for line in lines_of(read()))
    for mishap in ({"behind": 400}, {"running": False}):
        stored.beat(NOW, **mishap)
        assert read().counts == {"stale": 5}


def test_a_watcher_of_some_devices_keeps_no_others_green(stored, read):
    stored.ports(SITES, NOW - 500)
    stored.check(NOW - 500)
    Heartbeat(os.getpid(), 2, 30, NOW).save(stored.history)
    assert read().counts == {"stale": 5}


def test_a_site_that_was_down_long_ago_is_grey_and_dated(stored, read):
    stored.lose(["c-1"], NOW - 3700)
    site = next(each for each in arrange(read(), 0, 94, 30, "P") if each.key == ("sites", ""))
    assert "down 1h ago" in "".join(text for text, _ in site.lines[0])
    assert not any("bad" in tones for _, tones in site.lines[0])


def test_a_store_that_cannot_be_understood_is_told_of_until_it_is_mended(stored, read):
    stored.ports(SITES, NOW - 5)
    stored.check(NOW - 5)
    assert read().counts == {"ok": 5}
    stored.history.update_state("watcher", lambda _: {"pid": "?"})
    assert "TypeError" in read().error and any("TypeError" in line for line in lines_of(read()))
    assert read().counts == {"stale": 5} and not any("Nothing is wrong" in line for line in lines_of(read()))
    stored.beat(NOW)
    assert not read().error and read().watcher.running and read().counts == {"ok": 5}


def test_a_sites_selector_chooses_its_devices(home, read):
    inventory = load_inventory(home / "inventory.yaml")
    for site in read().sites:
        assert [device.name for device in inventory.select(site.selector)] == site.devices


def test_links_go_by_their_share_of_the_speed_and_each_is_listed_once(stored, read):
    stored.ports(["b-1"], NOW - 3000, speed=100)
    stored.cable("a-1", "A-2.example.net", NOW - 3000)
    stored.traffic("b-2", NOW - 3030, 999)
    stored.traffic("a-1", NOW - 900, 990)
    for name, megabits in (("a-1", 400), ("a-2", 390), ("b-1", 94)):
        stored.traffic(name, NOW - 10, megabits)
    assert [(link.device, link.share) for link in read().links] == [("b-1", 0.94), ("a-1", 0.4), ("b-2", 0.999)]
    full, eased, stale = (line for line in lines_of(read()) if "peak" in line)
    assert "94M/100M" in full and full.count("■") > 2 * eased.count("■")
    assert "peak  99%" in eased and "▇▃▃" in eased
    assert " 50m " in stale
    stored.lose(["b-1"], NOW - 5)
    stored.ports(["b-1"], NOW - 2, "down")
    assert [link.device for link in read().links] == ["a-1", "b-2"]
    stored.traffic("c-1", NOW - 10, 5)
    stored.change(stored.find(NOW - 9000, "saturation", "warning", "c-1", "is full", "Gi1/0/1"), cleared_at=NOW - 8000)
    assert [link.device for link in read().links] == ["c-1", "a-1", "b-2"]


def test_links_that_take_long_are_read_over_several_turns(stored, read, monkeypatch):
    monkeypatch.setattr("memory.network.busiest._TURN_SECONDS", -1)
    for name in ("a-1", "b-1"):
        stored.traffic(name, NOW - 10, 400)
    assert [read().links, read().links, len(read().links)] == [None, None, 2]


def test_a_flapping_port_and_a_dead_building_are_one_change_each(stored, read):
    for step, state in enumerate(["down", "up"] * 3):
        stored.ports(["c-1"], NOW - 3000 + 200 * step, state)
    stored.lose(["a-1"], NOW - 90)
    stored.lose(["a-2"], NOW - 60)
    building, port = (" ".join(line.split()) for line in lines_of(read()) if line[0] in "↑↓")
    assert building.endswith("a-2 +1 unreachable") and port.endswith("c-1 Gi1/0/1 link up (was down) 6 times")


def test_a_dead_building_rings_once_and_what_is_in_hand_is_not_told(stored, read):
    stored.find(NOW - 900, "fan", "critical", "c-1", "has stopped")
    alerts = Alerts()

    def told():
        return alerts.follow(read(), SITES)

    assert told() is None
    first = stored.find(NOW, "unreachable", "critical", "a-2", "does not answer")
    assert told() == ("✗ a-2: does not answer", "error", True)
    cause = stored.find(NOW, "uplink-down", "critical", "a-1", "is down")
    stored.change(first, cause=cause)
    assert told() == ("✗ a-1: is down, with 1 effect", "error", False)
    stored.find(NOW, "bgp-down", "critical", "a-1", "is idle", cause=cause)
    assert told() is None

    stored.history.ledger.set_silences([Silence("b-1", "b-1", NOW, NOW + 600)], [])
    stored.find(NOW, "unreachable", "critical", "b-1", "does not answer")
    close_accepted(stored.history.ledger, "f1", "on order", NOW)
    assert told() is None and not any(group[0].kind == "cleared" for group in read().changes)
    stored.find(NOW, "errors", "warning", "b-2", "counts errors")
    stored.change(cause, cleared_at=NOW)
    assert told() == ("▲ b-2: counts errors\n✓ Cleared: a-1: is down, with 2 effects", "warning", False)
    stored.history.ledger.set_silences([Silence("b-1", "b-1", NOW, NOW)], [])
    assert told() == ("✗ b-1: does not answer", "error", True)


def test_at_any_size_nothing_overflows_and_the_gravest_problem_shows(stored, read):
    stored.traffic("a-1", NOW - 10, 400)
    stored.lose(["b-2"], NOW - 5)
    for number in range(40):
        stored.find(
            NOW - number, "errors", "warning", "a-1", "東京 \x1b[2J\n counts errors " * number, f"ether{number}"
        )
    stored.find(NOW - 9000, "unreachable", "critical", "b-2", "does not answer")
    state = read()
    for width, height in ((w, h) for w in (26, 44, 76, 92, 156) for h in (1, 2, 5, 6, 7, 12, 24, 26, 41)):
        entries = arrange(state, 0, width, height, "P")
        cells = [
            (each.x + x, each.y + y) for each in entries for y in range(len(each.lines)) for x in range(each.width)
        ]
        assert len(cells) == len(set(cells)) and all(x < width and y < height for x, y in cells), (width, height)
        for each in entries:
            texts = ["".join(text for text, _ in line) for line in each.lines]
            assert all(cell_len(text) == each.width and "\x1b" not in text and "\n" not in text for text in texts)
        assert next(each.key for each in entries if each.key[:1] == ("problems",))[1] == "f41"


def test_the_first_paint_waits_for_no_schema_rule_or_ssh():
    script = "import sys, palapa_tui.dashboard.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "palapa_tui.dashboard.feed.reader" in loaded
    assert not {"netops.views", "netops.checks.finding", "paramiko", "sqlmodel"} & set(loaded)


def test_a_screen_that_is_left_on_has_not_been_looked_at(home):
    path = home / "last_look"
    path.write_text("soon")
    look = LastLook(path, 1000)
    look.touch(1100)
    assert (look.seen(1200), look.seen(40_000)) == (1000, 1100)
    look.touch(40_000)  # in the morning, the night's news stays
    assert look.seen(40_100) == 1100
    look.save()
    assert LastLook(path, 40_200).seen(40_200) == 40_000
