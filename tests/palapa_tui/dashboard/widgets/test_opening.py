"""What makes screens quick must not change what they show."""

import asyncio

from textual.css.stylesheet import Stylesheet

from agent.events import Output, ToolCall, ToolProgress, ToolStart
from netops.report import Report
from palapa_tui.dashboard.calls.call import TracedCall
from palapa_tui.dashboard.widgets.column_widths import without_asides

INVENTORY = "devices: [{name: sw-1, host: 192.0.2.1, platform: cisco_ios}]"


async def test_cached_styles_are_textuals_own_and_a_screen_is_drawn_once(dashboard, home):
    (home / "inventory.yaml").write_text(INVENTORY)
    async with dashboard() as user:
        app, frames = user.app, []
        await user.sees("sw-1")
        app._display = lambda screen, update: frames.append((screen, type(update).__name__))
        for theme, key in (("palapa-dark", "ctrl+f"), ("palapa-dark", "ctrl+f"), ("palapa-light", "f7")):
            app.theme = theme
            await user.pilot.pause()
            await user.press(key)
            await user.until(lambda: len(app.screen_stack) == 2 and (app.screen, "LayoutUpdate") in frames)
            await user.press("tab")
            await user.pilot.pause()
            assert key != "f7" or frames.count((app.screen, "LayoutUpdate")) == 1  # a dialog follows what is behind it
            nodes = app.screen.walk_children(with_self=True)

            def rules(nodes=nodes):
                parts = ((node, name) for node in nodes for name in sorted(node._get_component_classes()))
                styles = [*(node.styles for node in nodes), *(node._component_styles[name] for node, name in parts)]
                return [each.base.get_rules() for each in styles]

            cached, plain = rules(), Stylesheet(variables=app.get_css_variables())
            plain.source = app.stylesheet.source
            plain.parse()
            plain.update_nodes(nodes)
            assert cached == rules()
            await user.press("escape")


async def test_a_check_outlasts_its_screen_until_it_is_stopped(dashboard, home):
    (home / "inventory.yaml").write_text(INVENTORY)
    async with dashboard() as user:
        backend, started, finish = user.app.backend, [], asyncio.Event()

        async def operate(name, arguments, emit):
            started.append(name)
            emit(ToolProgress("1", "sw-1", "ok", 1, 2))
            await finish.wait()
            emit(Output(Report("All is well.")))

        backend.operate = operate
        await user.sees("sw-1")
        for _ in range(2):
            await user.press("f7", "r")
            await user.sees("Checking…", "1/2", "Esc leaves it running")
            await user.press("escape")
            await user.sees("Skills")
        assert started == ["check"]
        finish.set()
        await user.sees("The check has ended. All is well.")
        finish.clear()
        await user.press("f7", "r")
        await user.sees("Checking…")
        await user.press("ctrl+x")
        await user.sees("It was stopped.")
        assert not backend.checks


def test_a_call_that_reached_most_devices_has_not_failed():
    end = ToolCall("1", "snapshot", "{}", 1, "failed", "", Report(problems=["sw-2: unreachable"]))
    call = TracedCall(ToolStart("1", "snapshot", "{}"), end, devices={"sw-1": "ok", "sw-2": "unreachable"}, failed=1)
    assert call.outcome == "1 of 2"
    call.devices["sw-1"], call.failed = "timeout", 2
    assert call.outcome == "failed"
    compared = ToolCall("2", "diff", "{}", 1, "failed", "", Report("No changes.", problems=["sw-2: not in it"]))
    assert TracedCall(ToolStart("2", "diff", "{}"), compared, devices={"sw-1": "ok"}).outcome == "partial"


def test_a_message_loses_its_brackets_before_its_end():
    message = "neighbour 192.0.2.7 (hall-dist-2) is stuck (for 3 hours)"
    assert [without_asides(message, width) for width in (56, 50, 30)] == [
        message,
        "neighbour 192.0.2.7 is stuck (for 3 hours)",
        "neighbour 192.0.2.7 is stuck",
    ]


async def test_a_timeline_that_is_opened_again_gains_what_happened_meanwhile(dashboard, home):
    (home / "inventory.yaml").write_text(INVENTORY)
    async with dashboard(size=(160, 45)) as user:
        await user.sees("sw-1")
        for note, events in (("painting", "1 event"), ("cabling", "2 events")):
            await user.say(f"/silence sw-1 --for 1h --note {note}")
            await user.sees("Silenced")
            await user.until(lambda: not user.app.chat.busy)
            await user.press("ctrl+l")
            await user.sees("newest first", "painting", note, events)
            await user.press("escape")
