"""Whatever stays on a screen turns grey and tells its age."""

import time

import pytest

from agent.events import ToolCall, ToolStart
from netops.report import Report
from netops.views.reading import Reading
from netops.views.schemas import Neighbor
from palapa_tui.dashboard.widgets import ages
from palapa_tui.dashboard.widgets.messages import OpenReport
from tests.palapa_tui.dashboard.overview.stored import Stored
from tests.palapa_tui.dashboard.overview.test_overview import colours_of

SITES = {"sw-1": "mill", "sw-2": "mill"}


@pytest.fixture
def stored(home, closed_port):
    stored, now = Stored(home, SITES, closed_port), time.time()
    stored.ports(SITES, now - 9)
    stored.cable("sw-1", "sw-2", now - 9)
    stored.history.save([("sw-2", Neighbor, Reading([], time=now - 9))])
    stored.check(now - 9)
    return stored


def is_green(user, text):
    (colour,) = colours_of(user, text)
    red, green, blue = colour.get_truecolor()
    return green > red + 30 and green > blue + 30


async def test_a_call_and_its_table_lose_their_green(dashboard, stored, monkeypatch):
    report = Report.of_rows([{"peer": "a", "state": "x"}, {"peer": "b", "state": "established"}])
    async with dashboard(size=(120, 30)) as user:

        async def after(seconds):
            monkeypatch.setattr(ages, "FRESH_SECONDS", seconds)
            user.app.backend.feed.follow(SITES)
            await user.pilot.pause()

        await user.sees("2 devices")
        for event in (ToolStart("1", "show", "{}"), ToolCall("1", "show", "{}", 0.4, "ok", "2 rows", report)):
            for observer in user.app.backend.observers:
                observer(event)
        await user.sees("✓ 0.4s show")
        (call,) = user.app.trace._branches
        user.app.post_message(OpenReport(report))
        await user.sees("established", without=[" ago"])
        assert is_green(user, "established")

        call.ended -= 3600
        await after(-1)
        await user.sees("s ago")
        assert not is_green(user, "established")
        await user.press("escape")
        await user.sees(f"✓ {call.short_when} show")
        await after(360)
        user.app.post_message(OpenReport(report))
        await user.sees("established", "read 1h ago")
        assert not is_green(user, "established")


async def test_the_topology_comes_from_the_store_and_follows_it(dashboard, stored):
    async with dashboard() as user:
        await user.sees("2 devices", "Nothing is wrong")
        await user.press("f8")
        await user.sees("Gi1/0/1 ─── Gi1/0/1", "0 faults")
        stored.find(time.time(), "fan", "warning", "sw-2", "has stopped")
        stored.check(time.time())
        await user.sees("▲ fan", "1 fault")
        assert set(user.app.devices.board.statuses.values()) == {"ok"}  # had they been asked, none would have answered


async def test_no_findings_is_no_comfort_beside_a_device_that_has_stopped_answering(dashboard, stored):
    async with dashboard() as user:
        await user.sees("2 devices")
        await user.press("f7")
        await user.sees("No finding stands.")
        assert is_green(user, "No finding stands.")
        stored.lose(["sw-2"], time.time())
        await user.sees("Not lately answered: sw-2.")
        assert not is_green(user, "No finding stands.")
