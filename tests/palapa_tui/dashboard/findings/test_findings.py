"""The findings and the topology."""

import asyncio

import pytest
from rich.cells import cell_len

from agent.events import Output, ToolProgress
from netops.checks.finding import Excerpt, Finding, Outcome
from netops.inventory import Device
from netops.questions.links import Link
from netops.questions.topology import link_row
from netops.report import Report
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.devices.page import DeviceScreen
from palapa_tui.dashboard.topology.cabling import Cabling
from palapa_tui.dashboard.topology.drawing import align, folded_at_first, lines_of, rows_of
from palapa_tui.dashboard.widgets.slices import in_slices
from tests.scripted_model import says

HOSTILE = "[/ip] \x1b[31m<HUAWEI> 東京"
SHOWN = "[/ip] <HUAWEI> 東京"
QUICK = "checks: {second_reading_seconds: 0}\n"


@pytest.fixture
def answers(monkeypatch):
    """The report of each operation, by its name. Until there is one, the operation is under way."""
    reports = {}

    async def operate(backend, name, arguments, emit):
        emit(ToolProgress("1", "sw-2", "timeout", 1, 3))
        while name not in reports:
            await asyncio.sleep(0.05)
        emit(Output(reports[name]))

    monkeypatch.setattr(Backend, "operate", operate)
    return reports


def link(near, far, port="p1", far_port="up", **more):
    return link_row(Link(device=near, interface=port, far_device=far, far_interface=far_port, **more))


async def test_a_dead_link_from_the_findings_to_the_topology(dashboard, model, monkeypatch):
    monkeypatch.setenv("PALAPA_DEMO_FAULTS", "power-supply uplink-down")
    model.script(says("It is the fibre."))
    async with dashboard(demo=True, config=QUICK) as user:
        await user.press("f7", "r", "e")
        await user.sees("Explain the uplink-down finding", "It is the fibre.")
        asked = model.requests[0]["messages"][-1]["content"]
        assert "device data" in asked and "| library-dist-1> show interfaces" in asked
        await user.press("f8")
        await user.sees("2 faults", "✗ library-sw-2", "Te1/0/5 ┄✗┄", "↺ core-2", "▲ dorm-dist-1")
        await user.press("f")
        await user.sees("faults only", "library-dist-1", "library-sw-2", without=["dorm-sw-1"])
        await user.press("G", "o")
        await user.sees("line protocol is down")
        await user.press("escape", "f", "slash")
        await user.type("isp")
        await user.sees("not in the inventory", "203.0.113.1", without=["library"])
        await user.press("escape", "g", "j", "space")
        await user.sees("core-1 ▸ 9 ✗", without=["library-sw-2"])
        await user.press("n")
        await user.sees("library-sw-2")
        await user.press("k", "enter")
        await user.until(lambda: isinstance(user.app.screen, DeviceScreen))


async def test_findings_with_their_consequences_evidence_and_gaps(dashboard, answers, home):
    effect = Finding("unreachable", "critical", "sw-2", "", "does not answer", (Excerpt("sw-2", "ssh", ("no route",)),))
    cause = Finding(
        "uplink-down", "critical", "sw-1", "[b]", HOSTILE, (Excerpt("sw-1", "show", (HOSTILE,)),), effects=(effect,)
    )
    fan, passed = (
        Finding("fan", "warning", "sw-3", "", "stopped"),
        Outcome("cpu", "ok", "", "", "nothing found on 2", passed=2),
    )
    (home / "inventory.yaml").write_text("devices: [{name: sw, host: 127.0.0.1, platform: cisco_ios}]")
    async with dashboard() as user:
        await user.press("f7", "r")
        await user.sees("Checking… ███░░░░░░░ 1/3 · ✗ 1 device")
        answers["check"] = Report(problems=[f"No {HOSTILE}"])
        await user.sees(f"The check did not run. No {SHOWN} Press r")
        answers["check"] = Report("CRITICAL", rows=[each.as_dict() for each in (cause, fan, passed)])
        await user.press("r")
        await user.sees("▌ ✗ ▸1", "▲ 1 warning", f"sw-1 [b]: {SHOWN}", without=["no route", "└ ✗"])
        await user.press("space")
        await user.sees("└ ✗")
        await user.press("enter")
        await user.sees("no route")
        await user.press("escape", "j")
        await user.sees("Caused by ✗ sw-1")
        await user.press("slash")
        await user.type("sw-2")
        await user.sees("└ ✗", "does not answer", without=["sw-3"])
        await user.press("enter", "escape", "G")
        await user.sees("Not checked", "sw-2: did not answer")
        answers["check"] = Report("OK", rows=[passed.as_dict()])
        await user.press("r")
        await user.sees("Nothing wrong was found by 1 check", "Press H", "No device gave what", "Nothing found on 2")


async def test_the_findings_show_while_a_check_runs_and_the_cursor_keeps_its_own(dashboard, answers, home):
    (home / "inventory.yaml").write_text("devices: [{name: sw, host: 127.0.0.1, platform: cisco_ios}]")
    fan, memory, cpu = (
        Finding(name, "warning", "sw", "", f"bad {name}").as_dict() for name in ("fan", "memory", "cpu")
    )
    answers |= {"check": Report("WARNING", rows=[fan, memory]), "topology": Report("1 device")}
    async with dashboard() as user:
        await user.press("f7", "r")
        await user.sees("2 warnings", "read-only")
        del answers["check"]
        await user.press("r")
        await user.sees("Checking", "bad memory")
        await user.press("j")
        answers["check"] = Report("WARNING", rows=[cpu, fan, memory])
        await user.sees("3 warnings", "Evidence: memory", without=["Checking"])
        del answers["check"]
        await user.press("f8")
        await user.sees("ago. Looking for faults", "▲ cpu, fan, memory")


async def test_a_topology_that_is_hostile_unchecked_or_unread(dashboard, answers, home):
    (home / "inventory.yaml").write_text("devices: [{name: sw, host: 127.0.0.1, platform: cisco_ios}]")
    answers["topology"] = Report("1 device", rows=[link("sw", None, "[b]", neighbor=HOSTILE)])
    answers["check"] = Report(problems=["The store is locked."])
    async with dashboard() as user:
        await user.press("f8")
        await user.sees(f"○ {SHOWN}", "[b] ─── up", "Faults are not marked. The store is locked.", "not checked")
        await user.press("f")
        await user.sees(without=["No faults"])
        await user.press("f", "j", "enter")
        await user.sees("palapa topology --missing")
        answers["topology"] = Report(problems=["It broke."])
        await user.press("escape", "r")
        await user.sees("The cabling could not be read. It broke.")


@pytest.mark.parametrize("size", [(80, 24), (160, 40)])
async def test_what_devices_write_stays_plain_text_within_the_frame(dashboard, answers, home, size):
    text = "[red]x[/]\x1b[2J\x1b]8;;http://a\x07\x9b1m\u202e\r[@click=app.quit]y " + "東🔥" * 60
    (home / "inventory.yaml").write_text("devices: [{name: sw, host: 127.0.0.1, platform: cisco_ios}]")
    finding = Finding("fan", "warning", "sw", "p1", text, (Excerpt("sw", "show", (text,)),))
    heard = [link("sw", None, "p1", text, neighbor=text, description=text)]
    answers |= {"check": Report("WARNING", rows=[finding.as_dict()]), "topology": Report("1 device", rows=heard)}
    async with dashboard(size=size) as user:
        for keys, shown in [
            (["f7", "r"], "Evidence: fan"),
            (["enter"], "sw> show"),
            (["escape", "f8"], "▲ fan"),
            (["n"], "╭─ [red]x[/]"),
            (["o"], "sw> show"),
            (["escape", "enter"], "↑↓ scroll"),
        ]:
            await user.press(*keys)
            await user.sees(shown, "[red]x[/]")
            lines = user.screen.split("\n")
            assert all(line.isprintable() for line in lines) and "http" not in user.screen
            assert {cell_len(line) for line in lines} == {size[0]}


async def drawn(names, links, findings=(), room=60, **more):
    devices = [Device(name, "192.0.2.1", "cisco_ios", role="core" if name == "core" else None) for name in names]
    lines = lines_of(Cabling(devices, devices, links, [each.as_dict() for each in findings], **more))
    rows = await in_slices(rows_of(lines, folded_at_first(lines, room), (), False))
    return ["|".join((row["device"], row["link"], row["state"])) for row in rows]


async def test_a_device_hangs_from_a_working_link_and_keeps_its_dead_one():
    down = Finding("uplink-down", "critical", "core", "p2", "", far_device="b", far_subject="up")
    lost = Finding("uplink-down", "warning", "a", "wan", "")
    assert await drawn(["a", "b", "core"], [link("core", "a"), link("a", "b", far_port="x")], [down, lost]) == [
        "● core||",
        "└ ● a|p1 ─── up|",
        "  ├ ● b|p1 ─── x|",
        "  │ └ ↺ core|up ┄✗┄ p2|✗ uplink-down",
        "  └ ○ (far end unknown)|wan ┄✗┄ ?|▲ uplink-down",
    ]


async def test_devices_that_are_cut_off_stay_where_they_were_last_seen():
    down = Finding("uplink-down", "critical", "core", "p1", "", far_device="a", far_subject="up")
    remembered = [(("a", "up"), "core", "p1"), (("a", "p2"), "b", "up"), (("b", "up"), "a", "p2")]
    assert await drawn(
        ["core", "a", "b"], [], [down], failed=dict.fromkeys("ab", "timeout"), remembered=remembered
    ) == [
        "● core||",
        "└ ? a|p1 ┄✗┄ up|✗ uplink-down, silent: timeout",
        "  └ ? b|p2 ┄┄┄ up|? silent: timeout, as last seen",
    ]


async def test_two_thousand_devices_open_on_their_faults():
    links = [link("core", f"d{at}", f"p{at}") for at in range(40)]
    links += [link(f"d{at % 40}", f"s{at}", f"p{at}") for at in range(1959)]
    rows = await drawn(
        ["core", *(each["far_device"] for each in links)], links, [Finding("fan", "warning", "s7", "", "")]
    )
    assert len(rows) == 1 + 40 + 49 and "├ ● d0 ▸ 49|p0 ─── up|" in rows and "│ ├ ▲ s7|p7 ─── up|▲ fan" in rows


async def test_cables_line_up_after_wide_port_names():
    devices = [Device(name, "192.0.2.1", "cisco_ios") for name in ("core", "a", "b")]
    lines = lines_of(Cabling(devices, devices, [link("core", "a", "上行"), link("core", "b", "p1")]))
    rows = await in_slices(rows_of(lines, (), (), False))
    align(rows)
    assert [row["link"] for row in rows[1:]] == ["上行 ─── up", "  p1 ─── up"]


async def test_a_long_chain_stays_narrow():
    names = ["core", *(f"s{at}" for at in range(1500))]
    rows = await drawn(names, list(map(link, names, names[1:])), room=2000)
    assert len(rows) == 1501 and max(map(len, rows)) < 40
