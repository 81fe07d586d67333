import time

import pytest

from netops.inventory import Device, Inventory
from palapa_tui.dashboard.devices.rows import DeviceRows
from palapa_tui.demo import serve_demo
from tests.netops.ssh.scripted import Scripted
from tests.palapa_tui.dashboard.overview.stored import store_finding

FINDING = {"check": "errors", "severity": "warning", "device": "b-2", "subject": "1/1/2", "message": "[/x] <HUAWEI>"}


@pytest.mark.parametrize(
    ("typed", "faults_only", "order", "names"),
    [
        ("", False, ("name", False), ["a-1", "b-2", "b-10"]),
        ("", False, ("state", False), ["b-10", "b-2", "a-1"]),
        ("", False, ("finding", False), ["b-2", "b-10", "a-1"]),
        ("", True, None, ["b-10", "b-2"]),
        ("B- NORTH", False, None, ["b-10", "b-2"]),
        ("unreach", False, None, ["b-10"]),
        ("errors", False, None, ["b-2"]),
        ("poe", False, None, ["a-1"]),
        ("site=north", False, None, ["b-10"]),
        ("site=nor", False, None, ["b-10", "b-2"]),
        ("a-1,b-1", False, None, ["b-10", "a-1"]),
        ("platform=icx b-*", True, None, ["b-2"]),
    ],
)
def test_filter_and_order(typed, faults_only, order, names):
    board = DeviceRows({"b-2": FINDING}, lambda: None, lambda *heard: None)
    devices = [
        Device("b-10", "h1", "cisco_ios", site="north"),
        Device("b-2", "h2", "ruckus_fastiron", site="northwest"),
        Device("a-1", "h3", "cisco_ios", tags=("poe",)),
    ]
    board.fill(Inventory(devices))
    for name, status in (("b-10", "unreachable"), ("b-10", "skipped"), ("a-1", "ok")):
        board.note(name, status)
    assert [row["name"] for row in board.select(typed, faults_only, order)] == names


async def test_a_narrow_pane_shows_state_platform_site_and_finding(dashboard, home, closed_port):
    (home / "inventory.yaml").write_text(
        f"defaults: {{host: 127.0.0.1, port: {closed_port}}}\ndevices:\n"
        "- {name: '[b]核心', platform: routeros, site: '<HQ>'}\n- {name: b-2, platform: icx, site: west}\n"
        "- {name: fine, platform: ios}"
    )
    async with dashboard() as user:
        await user.sees("[b]核心", "ros", "<HQ>", "not asked yet")
        await user.press("tab", "t")
        await user.sees("Logged in to 0 of 1", "unreachable")
        store_finding(user.app.backend.runtime.history, time.time(), **FINDING)
        await user.press("escape", "f")
        await user.sees("2 of 3", without=["fine"])
        await user.press("j")
        await user.sees("▲ errors · 1/1/2: [/x]", "<HUAWEI>")
        first, second = (next(line for line in user.screen.split("\n") if word in line) for word in ("核心", "b-2"))
        assert first.split("核心")[1].split()[:3] == ["✗", "ros", "<HQ>"]
        assert second.split("b-2")[1].replace("│", " ").split()[:4] == ["○", "icx", "west", "▲"]
        await user.press("slash", "q", "q")
        await user.sees("No device matches")


async def test_before_and_after_a_fault_takes_five_keys(dashboard):
    async with dashboard(demo=True, size=(160, 45)) as user:
        await user.sees("core-1")
        await user.press("tab", "B", "exclamation_mark")
        await user.sees("Break edge-1")
        await user.press("enter")
        await user.sees("Injected")
        await user.press("d")
        await user.sees("since snapshot", "BEFORE", "AFTER")
        await user.press("escape", "exclamation_mark")
        await user.sees("Break ")
        await user.type("clear")
        await user.press("enter")
        await user.sees("Cleared")
        await user.press("d")
        await user.sees("Nothing that could be compared has changed", "It is not in snapshot", without=["BEFORE"])

        await user.press("escape", "j", "space", "d")
        await user.sees("No snapshot holds")
        await user.press("space", "v")
        await user.sees("View of ")
        await user.type("uptime")
        await user.press("enter")
        await user.sees("SERIAL", "2 rows")
        await user.press("escape", "b")
        await user.sees("Backed up 2 of 2")
        await user.press("c")
        await user.sees("Findings: core-1,core-2", "power-supply")
        assert "Inject or clear a fault" in [each.title for each in user.app.devices.commands()]


def test_the_first_fault_offered_leaves_each_device_reachable():
    with serve_demo() as demo:
        for device in demo.lab.devices:
            first = next(iter(demo.faults_for(device.name)))
            fault = demo.inject(first, device.name)
            assert demo.campus.routing.reachable(demo.campus.nodes[device.name])
            assert first not in demo.faults_for(device.name)
            demo.clear(fault)
        assert demo.faults_for("added-later") == {}


async def test_commands_are_recalled_after_a_restart_and_hold_no_secret(dashboard, serve, home):
    serve([Scripted("sw-1")])
    async with dashboard() as user:
        await user.sees("sw-1")
        await user.press("tab")
        for command in ("show running-config | include snmp-server community Hush4711", "Tr0ub4dor", "show clock"):
            await user.press("r")
            await user.sees("Run on sw-1")
            await user.type(command)
            await user.press("enter")
            await user.sees("Close", without=["Run on"])
            await user.press("escape")
        await user.until(lambda: "show clock" in (home / "device-commands").read_text())
        assert "Inject or clear a fault" not in [each.title for each in user.app.devices.commands()]
    stored = (home / "device-commands").read_text()
    assert "running-config" in stored and "Hush4711" not in stored and "Tr0ub4dor" not in stored
    async with dashboard() as user:
        await user.sees("sw-1")
        await user.press("tab", "r")
        await user.sees("Run on sw-1")
        await user.press("up")
        await user.sees("show clock", "✓ allowed")
