"""The chat and the trace, fed a chosen stream of events."""

import asyncio
from collections import defaultdict

import pytest
from rich.console import Console
from rich.style import Style

from agent.events import Delta, Done, Error, Reasoning, ToolCall, ToolProgress, ToolStart
from agent.mcp.servers import McpServers
from netops.report import Report
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.chat.entries import ChatEntry, EntryLines

HOSTILE = "[/ip address] [OK] <HUAWEI> 東京"
ARGUMENTS = '{"command": "[/ip]"}'


class Script:
    """Stands in for the conversation. A stream with no `Done` hangs, as a silent device would."""

    quit_requested, verbose, context_used, mcp = False, False, 0.25, McpServers({})

    def __init__(self):
        self.commands = {"clear": "Start [over]"}
        self.events, self.closed = [], 0

    async def send(self, text):
        try:
            for event in self.events:
                yield event
            if Done() not in self.events:
                await asyncio.Event().wait()
        finally:
            self.closed += 1

    async def warm_up(self):
        pass

    async def aclose(self):
        pass


@pytest.fixture
def script(monkeypatch):
    script = Script()
    monkeypatch.setattr(Backend, "_build", lambda backend: script)
    return script


async def test_an_answer_with_its_reasoning_and_call(dashboard, script):
    answer = f"**Down:** {HOSTILE} [a](http://b)\n\n|port|state|\n|-|-|\n|e1|`down`|\n"
    script.events = [
        Reasoning("let me think"),
        ToolStart("1", "run_command", ARGUMENTS),
        ToolCall("1", "run_command", ARGUMENTS, 1.5, "ok", "one [row]", Report.of_rows([{"port": "ether7"}])),
        *map(Delta, answer),
        Delta("\n\x1b]0;title\x07end"),
        Error(f"No {HOSTILE}"),
        Done(),
    ]
    async with dashboard(size=(160, 45)) as user:
        await user.say("why [b]")
        await user.sees("why [b]", f"Down: {HOSTILE} [a](http://b)", "e1    down", f"No {HOSTILE}", without=["title"])
        await user.sees("Reasoning, 3 words", "✓ 1.5s run_command [/ip]", "ctx 25%", without=["let me think"])
        await user.press("ctrl+r")
        await user.sees("let me think")
        await user.press("f4", "enter")
        await user.sees("command: [/ip]", "What the model saw", "one [row]", "ether7")
        await user.press("escape", "f2", "ctrl+o")
        await user.sees("ether7", "Export")
        await user.press("escape", "slash", "c")
        await user.sees("/clear", "Start [over]")
        script.events = [Done()]
        await user.press("tab", "enter")
        await user.sees(without=["why [b]", "/clear"])


async def test_escape_cancels_and_quitting_closes_the_stream(dashboard, script):
    script.events = [
        Delta("So far"),
        ToolStart("1", "run_command", ARGUMENTS),
        ToolProgress("1", "sw", "timeout", 1, 9),
    ]
    async with dashboard() as user:
        await user.say("go")
        await user.sees("So far", "running 1/9", "✗ sw timeout")
        await user.press("x", "enter")
        await user.sees("still running")
        assert user.app.chat.prompt.text == "x"
        await user.press("escape")
        await user.until(lambda: script.closed == 1)
        user.app.clear_notifications()
        await user.sees("Cancelled.", "■ cancelled")
        await user.press("enter")
        await user.sees("running 1/9")
        await user.press("ctrl+q")
    assert script.closed == 2


@pytest.mark.parametrize(
    ("answer", "values", "shown"),
    [
        ("10.0.0.1, not 10.0.0.12", ["10.0.0.1"], "10.0.0.1(?), not 10.0.0.12"),
        ("Via 10.0.0.1/24.", ["10.0.0.1"], "Via 10.0.0.1(?)/24."),
        ("`SW-1` and sw-1-a and x-sw-1", ["sw-1"], "SW-1(?) and sw-1-a and x-sw-1"),
        ("14 at 02:14:07, not 14,000 or 14.5", ["14"], "14(?) at 02:14:07, not 14,000 or 14.5"),
        ("Run `show ntp server`.", ["show ntp server"], "Run show ntp server(?)."),
        ("1/1 and 1/1/2", ["1/1"], "1/1(?) and 1/1/2"),
        ("```\nping 10.0.0.1\n```", ["10.0.0.1"], "ping 10.0.0.1(?)"),
        ("|ip|\n|-|\n|10.0.0.1|", ["10.0.0.1"], "10.0.0.1(?)"),
    ],
)
def test_only_whole_unverified_values_are_marked(answer, values, shown):
    sheet = EntryLines(ChatEntry("answer", answer, tuple(values)), 60, Console(), defaultdict(Style))
    sheet.catch_up()
    assert sheet.lines[-1].plain.strip() == shown


def test_an_answer_looks_the_same_streamed_or_whole():
    answer = (
        "# A\n\nb\nc\n\n1. d\n\n2. e\n   - f\n\n```\ng\n\nh\n```\n\n> i\n\n|j|k|\n|-|-|\n|l|m|\n\nn\n---\n\n    o\n"
    )
    whole, streamed = (
        EntryLines(ChatEntry("answer", text), 30, Console(), defaultdict(Style)) for text in (answer, "")
    )
    whole.catch_up()
    for character in answer:
        streamed.entry.text += character
        streamed.catch_up()
    assert [line.plain for line in streamed.lines] == [line.plain for line in whole.lines]
    assert [each for line in whole.lines for each in line.plain if each.isalpha()] == list("Abcdefghijklmno")


async def test_the_transcript_scrolls_as_a_container_does_and_a_huge_history_is_not_read(dashboard, home):
    (home / "input_history").write_text('"old"\n' * 2_000_000)
    async with dashboard() as user:
        transcript = user.app.chat.transcript
        for number in range(100):
            transcript.add("notice", f"line {number}.")
        transcript.scroll_home(animate=False)
        await user.sees("Ask about the network", without=["line 99."])
        transcript.scroll_end(animate=False)
        await user.sees("line 99.")
        assert user.app.chat.prompt.inputs.step(1, "") == ""


async def test_the_transcript_scrolls_to_a_line_and_follows_the_end_only_from_there(dashboard):
    async with dashboard() as user:
        transcript = user.app.chat.transcript
        await user.sees("Ask about the network")
        transcript.clear()
        transcript.scroll_to(y=5)
        assert transcript.scroll_y == transcript.max_scroll_y == 0
        for number in range(100):
            transcript.add("notice", f"line {number}.")  # two lines each, with the gap
        assert transcript.scroll_y == transcript.max_scroll_y == 199 - transcript.size.height
        done = asyncio.Event()
        transcript.scroll_to(y=80, animate=False, on_complete=done.set)
        await user.until(done.is_set)
        transcript.add("notice", "line 100.")
        await user.sees("line 40.", without=["line 39.", "line 100."])
        transcript.scroll_relative(y=-3, animate=False)
        assert transcript.scroll_y == 77 and not transcript.is_vertical_scroll_end
        transcript.scroll_to(y=-9)
        assert transcript.scroll_y == 0
        transcript.scroll_to(y=10_000)
        transcript.add("notice", "line 101.")
        await user.sees("line 101.")
        assert transcript.is_vertical_scroll_end


async def test_keys_and_a_resize_lay_out_only_what_is_in_view(dashboard, monkeypatch):
    laid_out, catch_up = set(), EntryLines.catch_up
    monkeypatch.setattr(EntryLines, "catch_up", lambda sheet: (laid_out.add(sheet.entry), catch_up(sheet)))
    async with dashboard() as user:
        for number in range(500):
            user.app.chat.transcript.add("notice", f"line {number}.")
        await user.press("pageup", "a", "f3", "f2")
        await user.pilot.resize_terminal(100, 30)
        await user.pilot.click(user.app.chat.transcript)
        await user.sees("more below")
        assert 0 < len(laid_out) < 50
