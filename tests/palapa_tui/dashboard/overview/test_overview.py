import time

import pytest

from palapa_tui.dashboard.widgets.messages import OpenFindings, OpenPort, OpenTimeline, SilenceDevices
from tests.palapa_tui.dashboard.overview.stored import Stored

SITES = {f"{site}-{number}": site for site in ("annex", "mill", "quay") for number in range(1, 13)}


@pytest.fixture
def stored(home, closed_port):
    return Stored(home, SITES, closed_port)


def colours_of(user, text):
    strips = user.app.screen._compositor.render_strips()
    return {segment.style.color for strip in strips for segment in strip if text in segment.text}


async def test_what_cron_stored_leads_and_each_line_opens_its_subject(dashboard, stored, home, monkeypatch):
    now = time.time()
    (home / "last_look").write_text(str(now - 3600))
    stored.ports(SITES, now - 900)
    stored.ports(["mill-2"], now - 800, "down")
    stored.ports(SITES, now - 40)
    stored.traffic("annex-3", now - 30, 940)
    stored.find(now - 7300, "errors", "warning", "mill-5", "[/x] counts errors", "Gi1/0/1")
    stored.lose(["quay-12"], now - 20)
    stored.find(now - 600, "unreachable", "critical", "quay-12", "does not answer")
    stored.check(now - 10)
    async with dashboard() as user:
        assert "quay-12 does not answer" in user.screen  # in the first paint
        await user.sees("✗ 1 down", "✗ 10m• quay-12", "▲  2h  mill-5", "1 new, ", " 94% ", "not watching", "Skills")
        assert [row["name"] for row in user.app.devices.grid.rows[:3]] == ["quay-12", "mill-5", "annex-1"]

        asked, pane = [], user.app.overview
        post = pane.post_message
        kinds = OpenFindings | OpenPort | OpenTimeline | SilenceDevices
        monkeypatch.setattr(pane, "post_message", lambda m: asked.append(m) if isinstance(m, kinds) else post(m))
        await user.press("f12", "1", "j", "enter", "2", "s", "3", "enter", "4", "enter", "m")
        await user.sees("✗ 10m  quay-12", without=["1 new"])
        finding, silence, timeline, port = asked
        assert (finding.finding, silence.devices, timeline.at) == ("f1", "site=quay", pytest.approx(now - 20, abs=0.01))
        assert (port.device, port.port) == ("annex-3", "Gi1/0/1")

        await user.press("w")
        await user.sees("1/12 down", "12 ok", without=["Skills"])
    assert float((home / "last_look").read_text()) > now


async def test_a_fault_comes_and_goes_with_no_key_and_old_data_is_grey(dashboard, stored, monkeypatch):
    now = time.time()
    stored.ports(SITES, now - 3 * 3600)
    stored.check(now - 3 * 3600)
    async with dashboard(size=(160, 45)) as user:
        bells = []
        monkeypatch.setattr(user.app, "bell", lambda: bells.append(1))
        await user.sees("None at the last check, 3h ago", "as of 3h ago", "○ 3h ago", "○ 3h old", without=["● up", "✓"])
        grey = colours_of(user, "○ 3h ago")

        stored.ports(SITES, now - 5)
        stored.check(now - 5)
        stored.beat(now)
        await user.sees("✓ Nothing is wrong", "● watching", "● up", without=["3h"])
        assert grey.isdisjoint(colours_of(user, "● up"))

        stored.lose(["quay-11", "quay-12"], now - 2)
        cause = stored.find(time.time(), "uplink-down", "critical", "quay-1", "is down", "Gi1/0/1")
        await user.sees("✗ quay-1 Gi1/0/1: is down", "✗ 2 down")
        await user.until(lambda: 0 < user.screen.find("quay-12") < user.screen.find("annex-1 "))

        stored.change(cause, cleared_at=now)
        stored.beat(now, behind=200)
        await user.sees("✓ Cleared: quay-1 Gi1/0/1", "watcher 3m behind")
        assert bells == [1]


async def test_it_gives_way_to_a_conversation_and_says_how_to_begin(dashboard, stored, home):
    (home / "network.db").write_text("not a database, " * 100)
    async with dashboard() as user:
        await user.sees("The store cannot be read", "It is damaged", "no store")
        (home / "network.db").unlink()
        await user.sees("Nothing is known of the network yet", "F3 P")
        overview, chat = user.app.overview, user.app.chat
        roomy = overview.size.height
        await user.say("/help")
        await user.until(lambda: overview.size.height == 1 and not chat.busy)
        await user.press("f12")
        await user.until(lambda: overview.size.height >= roomy)
        await user.press("escape")
        await user.say("/clear")
        await user.until(lambda: overview.size.height > chat.size.height)


async def test_a_login_that_fails_by_hand_ends_the_all_clear(dashboard, stored):
    stored.ports(SITES, time.time() - 5)
    stored.check(time.time() - 5)
    async with dashboard(size=(160, 45)) as user:
        await user.sees("✓ Nothing is wrong", "● up", "No change was seen since", without=["last week"])
        await user.press("f3", "t")
        await user.sees("Logged in to 0 of 1")
        await user.press("escape")
        await user.sees("✗ 1 down", "✗ No answer from 1 device", without=["Nothing is wrong"])


async def test_a_list_that_is_left_alone_goes_back_to_its_faults(dashboard, stored):
    stored.ports(SITES, time.time() - 5)
    stored.check(time.time() - 5)
    async with dashboard() as user:
        await user.sees("annex-1 ")
        await user.press("f3", "G")
        await user.sees("quay-12")
        grid = user.app.devices.grid
        for check in ("cpu", "fan"):
            stored.find(time.time(), check, "warning", "mill-3", "is hot")
        await user.until(lambda: grid.rows[0]["name"] == "mill-3")
        assert grid.current["name"] == "quay-12"  # while keys are being pressed
        user.app.backend.last_key -= 60
        stored.beat(time.time())
        await user.until(lambda: grid.current["name"] == "mill-3" and not grid.scroll_offset.y)
        await user.press("enter")
        await user.sees("is hot", "Also: ")
