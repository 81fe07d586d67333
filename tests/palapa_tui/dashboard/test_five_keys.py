"""A new user's questions, each put from the first screen, on the demo's day."""

from contextlib import asynccontextmanager
from datetime import datetime

from palapa_tui.demo.day import Day
from palapa_tui.demo.stored import day_end


@asynccontextmanager
async def in_five_keys(user):
    """Yields a function that takes keys, and in a list, text to type."""
    pressed = []

    async def give(*steps):
        for step in steps:
            if isinstance(step, list):
                await user.type(*step)
            else:
                pressed.append(step)
                await user.press(step)

    user.app.action_go("chat")
    await user.sees("F2 Chat")
    yield give
    assert 0 < len(pressed) <= 5, pressed


async def test_each_question_takes_at_most_five_keys(dashboard):
    async with dashboard(demo=True, size=(120, 40)) as user:
        runtime = user.app.backend.runtime
        runtime.give_demo_a_past()
        nine = datetime.fromtimestamp(Day(day_end(runtime.history)).full_uplink.since).astimezone()
        await user.sees("psu2")

        async with in_five_keys(user) as give:  # what happened overnight
            await give("ctrl+l")
            await user.sees("KIND")
            await give("3")  # at some hours the night began over a day ago
            await user.sees("02:10:", "[uplink-down]", "02:47:", "cleared", "running config", without=["routes: "])
            assert " log " not in user.screen
        await user.press("L")
        await user.sees(" log ", without=["L shows"])
        await user.press("slash")
        await user.type("library-dist-1 link up) -finding")
        await user.sees("1 of ", "down (was up)")
        await user.press("enter")
        for key, state in (("enter", "down"), ("b", "up")):
            await user.press(key)
            await user.sees("library-dist-1 as it was at")
            await user.press("enter")
            await user.sees("TenGigabitEthernet1/0/5 ", "from the store")
            (row,) = [row for row in user.app.focused.rows if row["interface"] == "TenGigabitEthernet1/0/5"]
            assert row["state"] == state
            await user.press("escape")

        async with in_five_keys(user) as give:  # whether the uplink was full at nine
            await give("ctrl+p", ["science-sw-2 uplink"])
            await user.sees("science-sw-2 GigabitEthernet1/0/48")
            await give("enter")
            await user.sees("1 Gbit/s ┤", "peak")
            await give("t", [f"{nine:%Y-%m-%d} 09:00"], "enter")
            await user.sees("09:00  970 Mbit/s (97%)")
        await user.sees("Neighbour  science-sw-1", "Hosts (", "interface GigabitEthernet1/0/48", "Optic  none")

        async with in_five_keys(user) as give:  # silencing a site
            await give("ctrl+p", ["silence science"])
            await user.sees("Silence site science")
            await give("enter")
            await user.sees("site=science")
            await give(["2h"], "enter")
            await user.sees("Silenced 3 devices for 2 hours")

        await user.press("f7")
        await user.sees("1 silenced", "▸", without=["route-moved"])
        await user.press("a")
        await user.sees("1 acknowledged")
        await user.press("slash")
        await user.type("psu2")
        await user.press("enter", "A")
        await user.type("on order")
        await user.press("enter")
        await user.sees("Accepted.")
        await user.press("c")
        await user.sees("accepted", "on order")
        assert [rule.check for rule in runtime.check_settings.accepted] == ["power-supply"]
        await user.press("escape")
        await user.sees("uplink-down", "cleared")
        assert user.app.backend.network.open_connections <= 1  # the port's page alone may have asked a device

        runtime.served_demo.inject("vlan-missing", "library-sw-1")
        async with in_five_keys(user) as give:  # why a host cannot reach a server
            await give("ctrl+n", ["10.2.1.10"], "enter", ["10.1.2.10"], "enter")
            await user.sees("There: ✗ broken", "● science-sw-1", "✗ library-dist-1", "VLAN 30", "(not reached)")
