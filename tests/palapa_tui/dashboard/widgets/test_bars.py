import asyncio
import json

from textual.events import Key

from netops.operations import OPERATIONS
from palapa_tui.dashboard.navigation import TITLES
from palapa_tui.dashboard.themes import switch_theme
from tests.scripted_model import says


async def test_a_hosts_port_and_the_worst_finding_are_a_few_keys_away(dashboard, model):
    model.script(says("It is the fibre."))
    async with dashboard(demo=True) as user:
        await user.press("ctrl+f", "enter")
        await user.sees("This is needed")
        for key in [*(Key(each, each) for each in "10.1.1.10"), Key("enter", "\r")]:
            user.app.post_message(key)  # faster than the field takes them
        await user.sees("library-sw-1", "is on", without=["Target"])
        await user.press("f7", "r")
        await user.until(lambda: user.app.backend.findings)
        await user.sees("Evidence:", " · f", without=["Checking"])
        await user.press("g")
        await user.press("x")
        await user.sees("It is the fibre.", "Skills")
        worst = user.app.backend.feed.state.problems[0]
        assert worst["message"] in model.requests[0]["messages"][-1]["content"]


async def test_the_palette_has_everything_and_slash_commands_last(dashboard):
    async with dashboard(demo=True, size=(120, 40)) as user:
        await user.until(lambda: user.app.backend.commands)
        titles = [each.title for each in user.app.get_system_commands(user.app.screen)]
        views = [f"Show {view}" for view in OPERATIONS["show"].parameters[0].choices]
        assert {*(TITLES[name] for name in OPERATIONS), *views, "Findings", "Topology", "Sessions"} <= set(titles)
        assert len(titles) == len(set(titles))
        await user.press("ctrl+p")
        await user.type("path")
        await user.sees("Trace a path", "/path", without=["What is wrong: acknowledge"])
        assert user.screen.index("Trace a path") < user.screen.index("/path")
        await user.press("escape", "ctrl+p")
        await user.type("view with")
        await user.sees("Show a view", without=["Trace a path"])
        await user.press("enter")
        await user.sees("What to show")
        await user.type("fax")
        await user.press("enter")
        await user.sees("Unknown view 'fax'")
        await user.press("backspace", "c")
        await asyncio.sleep(0.1)
        await user.press("right", "tab")
        await user.type("core-1")
        await user.press("enter")
        await user.sees("core-1", "1 row", without=["What to show"])


async def test_a_background_read_is_guarded_and_audited_and_leaves_no_other_mark(dashboard):
    async with dashboard(demo=True) as user:
        backend, seen = user.app.backend, []
        backend.observers.append(seen.append)
        facts = await backend.read("show", {"view": "facts", "devices": "core-1"})
        refused = await backend.read("run", {"devices": "core-1", "command": ["/system reboot"]})
        assert facts.rows[0]["device"] == "core-1" and refused.rows[0]["status"] == "refused"
        assert (await backend.read("show", {"view": "facts", "devices": "nobody"})).problems
        assert {row["caller"] for row in backend.runtime.audit.latest(50)} == {"dashboard/background"}
        runtime = backend.runtime
    assert not seen and not runtime.archive.latest(5)


async def test_the_theme_is_remembered(dashboard, home):
    (home / "theme").write_text("no such theme")
    async with dashboard() as user:
        assert user.app.theme == "palapa-dark"
        switch_theme(user.app)
        await user.until(lambda: "light" in (home / "theme").read_text())
    async with dashboard() as user:
        assert user.app.theme == "palapa-light"


async def test_a_small_terminal(dashboard):
    async with dashboard(size=(50, 12)) as user:
        await user.sees("50x12", "80x24", without=["Chat"])
        await user.pilot.resize_terminal(70, 20)
        await user.sees("Chat", without=["too small", "Skills"])
        await user.press("shift+tab", "shift+tab")
        await user.sees("Skills", without=["Chat ─"])
        await user.pilot.resize_terminal(80, 23)
        await user.sees("Chat ─", "Devices ─", "Trace ─", "Skills ─")


async def test_a_sweep_in_the_background_reaches_every_device(dashboard, home, closed_port, monkeypatch):
    monkeypatch.setenv("LAB", "unused")
    defaults = {
        "platform": "cisco_ios",
        "host": "127.0.0.1",
        "port": closed_port,
        "username": "u",
        "password_env": "LAB",
    }
    devices = [{"name": f"sw-{number}"} for number in range(30)]
    (home / "inventory.yaml").write_text(json.dumps({"defaults": defaults, "devices": devices}))
    async with dashboard() as user:
        await user.press("x")
        report = await user.app.backend.read("run", {"devices": "all", "command": ["show version"]})
        assert [row["status"] for row in report.rows] == ["unreachable"] * 30
