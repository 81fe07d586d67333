import pytest

from palapa_tui.dashboard.chat.transcript import WINDOW


@pytest.mark.parametrize("no_color", [False, True])
async def test_frame(dashboard, monkeypatch, no_color):
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    async with dashboard() as user:
        await user.sees("Chat", "Trace", "Devices", "Skills", "No devices yet", "read-only", "No model answers")
        await user.press("h", "i")
        assert user.app.chat.prompt.text == "hi"
        await user.press("tab", "question_mark")
        await user.sees("Faults only", "r Run")
        await user.press("escape", "z")
        await user.sees("Devices", without=["Trace"])
        await user.press("f4")
        await user.sees("Trace", without=["No devices yet"])
        await user.press("z", "ctrl+p")
        await user.type("light or")
        await user.sees("two themes", without=["Zoom"])
        await user.press("enter")
        await user.until(lambda: not user.app.current_theme.dark)


async def test_a_broken_inventory_is_named_and_can_be_read_again(dashboard, home, closed_port):
    (home / "inventory.yaml").write_text("devices: [")
    async with dashboard(size=(160, 45)) as user:
        await user.sees("Press R here")
        (home / "inventory.yaml").write_text(
            f"defaults: {{platform: cisco_ios, host: 127.0.0.1, port: {closed_port}}}\n"
            "devices: [{name: core-1, site: north}, {name: core-2, site: south}, {name: edge-1, site: south}]"
        )
        await user.press("tab", "R")
        await user.sees("3 devices")
        await user.press("slash")
        await user.type("site=south")
        await user.sees("2 of 3", without=["core-1"])
        await user.press("enter", "asterisk", "a")
        await user.sees("2 marked", "@core-2 @edge-1")
        await user.press("at", "e", "tab")
        await user.sees("@core-2 @edge-1 @edge-1")


async def test_run_on_marked_devices(dashboard):
    async with dashboard(demo=True, config=None, size=(120, 36)) as user:
        await user.sees("simulated", "○ -")
        await user.press("tab", "slash")
        await user.type("platform=cisco_ios")
        await user.press("enter", "space", "space", "r")
        await user.type("reload")
        await user.sees("✗ refused on cisco_ios")
        await user.press("ctrl+u")
        await user.type("show vers")
        await user.press("tab")
        await user.sees("show version", "✓ allowed")
        await user.press("enter")
        await user.sees("DEVICE", "2 rows")
        await user.press("escape")
        await user.sees("● up", "2 rows")
        await user.press("r", "up")
        await user.sees("✓ allowed")
        await user.press("escape", "f4", "enter")
        await user.sees("command: show version", "2 rows")


async def test_skills(dashboard, home):
    (home / "skills/find-loop").mkdir(parents=True)
    (home / "skills/find-loop/SKILL.md").write_text("---\nname: find-loop\ndescription: Loops\n---\nRun [/ip] first")
    async with dashboard() as user:
        await user.sees("find-loop")
        await user.press("f5", "enter")
        await user.sees("Run [/ip] first")


async def test_a_paste_never_submits_and_history_recalls(dashboard):
    async with dashboard() as user:
        await user.type("one\r\ntwo\x1b[31m\r")
        await user.press("x", "ctrl+j", "y")
        assert user.app.chat.prompt.text == "one\ntwo\nx\ny"
        assert not [entry for entry in user.app.chat.transcript.entries if entry.kind == "user"]
        await user.press("enter", "up")
        assert user.app.chat.prompt.text == "one\ntwo\nx\ny"


async def test_a_long_chat_keeps_a_window_of_widgets(dashboard):
    async with dashboard(size=(80, 60)) as user:
        await user.sees("No model answers")
        transcript = user.app.chat.transcript
        for number in range(100):
            transcript.add("user", f"line {number}.")
        await user.sees("line 99.")
        await user.press(*["pageup"] * 16)
        await user.sees("line 0.")
        assert len(transcript.children) <= WINDOW
        await user.press(*["pagedown"] * 16)
        await user.sees("line 99.")


async def test_a_call_of_several_rounds_lists_each_device_once(dashboard):
    async with dashboard(demo=True, size=(120, 60)) as user:
        await user.say("/find 10.1.1.10")
        await user.sees("is on", "find_host 10.1.1.10 → 1 row")
        await user.press("f4", "f6", "space")
        await user.sees("✓ core-1", without=["device_error"])
        assert user.screen.count("✓ library-sw-1") == 1


async def test_a_long_report_is_shown_from_its_top(dashboard):
    async with dashboard(demo=True) as user:
        await user.say("/help")
        await user.sees("/help", "/run ", without=["/quit "])
        await user.say("/errors")
        await user.sees("Nothing has failed")
