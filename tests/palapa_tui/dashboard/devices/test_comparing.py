"""What `d` compares, and how the comparison opens."""

from agent.events import Output
from netops.history.changes import Change
from netops.history.wording import changes_report
from palapa_tui.dashboard.backend import Backend


async def test_d_takes_all_devices_and_the_latest_snapshot_of_them(dashboard, home, monkeypatch):
    asked, changes = [], [
        Change("a", "config", "running config", "changed", after="+1 -1 lines", diff="@@ 1 @@\n-mtu 1500\n+mtu 900"),
        Change("b", "all", "device", "unknown", "answered", "timeout: no answer"),
    ]  # fmt: skip

    async def operate(backend, name, arguments, emit):
        asked.append(arguments)
        emit(Output(changes_report(changes, "since snapshot 2", 2)))

    monkeypatch.setattr(Backend, "operate", operate)
    devices = ", ".join(f"{{name: {name}, host: 127.0.0.1, platform: cisco_ios}}" for name in "ab")
    (home / "inventory.yaml").write_text(f"devices: [{devices}]")
    async with dashboard() as user:
        history = user.app.backend.runtime.history
        _, while_b_was_down, _ = (
            history.add_record("snapshot", "", "{}", {"selection": "", "read": read, "incomplete": down})[0]
            for read, down in ((["a", "b"], []), (["a"], ["b"]), (["a"], []))
        )
        await user.sees("2 devices")
        await user.press("f3", "d")
        await user.sees("Summary", "✗ not compared: timeout", "+1 -1 lines", without=["mtu"])
        assert asked == [{"devices": "all", "since": f"#{while_b_was_down.id}"}]
        await user.press("j", "enter")
        await user.sees("-mtu 1500", "+mtu 900")
        segments = (segment for strip in user.app.screen._compositor.render_strips() for segment in strip)
        removed, added = (each.style.color.triplet for each in segments if "mtu" in each.text)
        assert removed.red > removed.green and added.green > added.red
