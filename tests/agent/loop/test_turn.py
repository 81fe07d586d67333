import asyncio
import json
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from agent.loop.prompt import NOT_EMPTY
from agent.safety.approval import Approval
from agent.tools.advice import call_now
from netops.operations import OPERATIONS
from netops.report import Report
from tests.scripted_model import DROP, STALL, Refusal, calls, chunk, fragment, says

ECHO = ("bash", {"command": "echo hello"})


async def agree(request):
    return Approval("once")


def stored(home, query):
    with closing(sqlite3.connect(home / "sessions.db")) as database:
        return database.execute(query).fetchall()


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.02)


async def test_a_turn_reads_a_device_and_streams_the_answer(start, model):
    model.script(calls(("run_command", {"devices": "core-1", "command": "/system identity print"})), says("It ", "is."))
    events = await start(demo=True).ask()
    kinds = ["tool_start", "tool_progress", "tool_call", "delta", "delta", "evidence", "done"]
    assert [event.type for event in events] == kinds
    assert events.of("evidence")[0].calls == (events.of("tool_call")[0].id,)
    assert "name=core-1" in model.results()[0]
    assert events.status == 0


async def test_the_inventory_points_to_the_live_facts_of_the_same_devices(start, model):
    model.script(calls(("list_devices", {"devices": "core-1"})), says("Done."))
    await start(demo=True).ask()
    assert "No device was read" in model.results()[0]
    assert call_now("show", view="facts", devices="core-1") in model.results()[0]


async def test_a_view_may_be_asked_for_by_the_vendors_word(start, model):
    model.script(calls(("show", {"view": "Version", "devices": "core-1"})), says("Done."))
    (call,) = (await start(demo=True).ask()).of("tool_call")
    assert call.state == "ok" and "serial" in model.results()[0]


async def test_the_prompt_and_tools_stay_the_same_and_history_only_grows(start, model):
    model.script(calls(ECHO), says("One."), says("Two."))
    chat = start()
    await chat.ask()
    await chat.ask("Again?")
    for before, after in zip(model.requests, model.requests[1:], strict=False):
        assert after["tools"] == before["tools"]
        assert after["messages"][: len(before["messages"])] == before["messages"]
    assert model.requests[0]["temperature"] == 0.2


async def test_the_first_request_stays_small_with_2000_devices(start, model, home):
    lines = [f"- {{name: switch-{n}, host: 192.0.2.1, platform: ios, site: building-{n}}}" for n in range(2000)]
    (home / "inventory.yaml").write_text("\n".join(["devices:", *lines]))
    model.script(says("Hello."))
    await start().ask()
    assert "2000 devices" in model.requests[0]["messages"][0]["content"]
    assert len(json.dumps(model.requests[0])) < 8000


async def test_the_last_call_after_max_iterations_has_no_tools(start, model):
    model.script(calls(ECHO), calls(("bash", {"command": "pwd"})), says("So far: hello."))
    events = await start("model: {max_iterations: 2}").ask()
    assert ["tools" in request for request in model.requests] == [True, True, False]
    assert events.text() == "So far: hello."
    assert "max_iterations" in events.text("notice")


async def test_a_model_that_repeats_itself_is_stopped(start, model):
    model.script(*[calls(ECHO)] * 3, says("Hello."))
    events = await start().ask()
    assert [call.state for call in events.of("tool_call")] == ["ok", "ok", "invalid"]
    assert "tools" not in model.requests[-1]


@pytest.mark.parametrize(
    ("request_", "advice"),
    [
        (("bash", '{"command": '), "not a valid JSON object"),
        (("bash", "[1]"), "not a valid JSON object"),
        (("bash", ""), "'command' is missing"),
        (("bash", {"cmd": "ls"}), "'cmd' is not an argument"),
        (("run_comand", {}), "Did you mean run_command?"),
        (("run_command", {"devices": "sw-2", "command": "show version"}), "sw-1"),
        (("run_command", {"devices": "sw-1", "command": ["show version", "show clock"]}), "one call for each"),
        (("read_result", {"handle": "r9"}), "no result 'r9'"),
    ],
)
async def test_bad_arguments_go_back_to_the_model(start, model, home, request_, advice):
    (home / "inventory.yaml").write_text("devices: [{name: sw-1, host: 127.0.0.1, platform: ios}]")
    model.script(calls(request_), calls(ECHO), says("Done."))
    events = await start().ask()
    assert advice in model.results()[0]
    assert (events.text(), events.status) == ("Done.", 0)


A, B = '{"command": "echo a"}', '{"command": "echo b"}'


def as_text(arguments):
    return f'{{"name": "bash", "arguments": {arguments}}}'


@pytest.mark.parametrize(
    "reply",
    [
        [fragment(0, "x", "bash"), *(fragment(0, arguments=c) for c in A), fragment(1, "y", "bash", B), chunk("stop")],
        [fragment(0, "x", "bash", A), fragment(0, "y", "bash", B), chunk("tool_calls")],
        [fragment(0, None, "bash", A), fragment(0, None, "bash", B), chunk("tool_calls")],
        [
            fragment(0, "x", "bash"),
            fragment(1, "y", "bash"),
            fragment(1, arguments=B),
            fragment(0, arguments=A),
            chunk("stop"),
        ],
        says(*f"<tool_call>\n{as_text(A)}\n</tool_call>\n<tool_call>{as_text(B)}"),
        says(*f"<tools>\n{as_text(A)}\n{as_text(B)}\n</tools>\n\nBoth are down."),
        says(*f"```json\n{as_text(A)}\n```\n\n```\n{as_text(B)}\n```"),
    ],
    ids=["fragments", "same index", "no ids", "interleaved", "as text", "in another tag", "in fences"],
)
async def test_calls_are_put_together_however_they_arrive(start, model, reply):
    model.script(reply, says("Done."))
    events = await start().ask()
    assert model.results() == ["a", "b"]
    assert events.text() == "Done."


@pytest.mark.parametrize(
    ("reply", "thinking", "answer"),
    [
        ([chunk(reasoning="Hm."), *says("Up.")], "Hm.", "Up."),
        ([chunk(reasoning_content="Hm."), *says("Up.")], "Hm.", "Up."),
        (says(*"<think>Hm.</think>\n\nUp."), "Hm.", "Up."),
        ([*says(*"Up.</think></think>Up.")[:-2], STALL], "", "Up."),
        (says(*"<HUAWEI> 1 < 2 <t"), "", "<HUAWEI> 1 < 2 <t"),
        (says(*'{"name": "core-1"}'), "", '{"name": "core-1"}'),
        (says(*f"As in\n{as_text(A)}\nabove."), "", f"As in\n{as_text(A)}\nabove."),
        (says(*"Run:\n```\nshutdown\n```\n"), "", "Run:\n```\nshutdown\n```\n"),
    ],
)
async def test_thinking_is_kept_apart_from_the_answer(start, model, reply, thinking, answer):
    model.script(reply)
    events = await start().ask()
    assert (events.text("reasoning"), events.text()) == (thinking, answer)


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([[chunk(content="The port"), DROP]], "broke off"),
        ([Refusal(401, "no")], "PALAPA_API_KEY"),
        ([Refusal(500, "out of memory")] * 3, "out of memory"),
        ([says(), says()], "empty answer"),
        ([[STALL]], "model.timeout"),
    ],
)
async def test_a_failing_model_ends_the_turn_and_the_next_one_works(start, model, replies, message):
    model.script(*replies, says("Back."))
    chat = start("model: {timeout: 2}" if message == "model.timeout" else "")
    events = await chat.ask()
    assert message in events.text("error")
    assert events.status == 3
    assert (await chat.ask()).text() == "Back."


async def test_an_empty_reply_is_asked_for_once_more(start, model):
    model.script(says(), says("Here."))
    events = await start().ask()
    assert (events.text(), events.status) == ("Here.", 0)
    assert NOT_EMPTY in model.requests[1]["messages"][-1]["content"]


async def test_the_bare_word_of_a_slash_check_is_traced_as_its_devices(start):
    events = await start(demo=True).ask("/check core-1")
    assert json.loads(events.of("tool_call")[0].arguments) == {"devices": "core-1"}


async def test_a_passing_failure_is_retried_without_running_a_tool_twice(start, model):
    model.script(calls(ECHO), Refusal(503, "busy"), says("Done."))
    events = await start().ask()
    assert (len(events.of("tool_call")), events.text()) == (1, "Done.")


async def test_a_model_without_tools_falls_back_to_plain_chat(start, model):
    model.script(Refusal(400, "scripted does not support tools"), says("Hello."))
    events = await start().ask()
    assert "plain chat" in events.text("notice")
    assert "tools" not in model.requests[-1]


async def test_cancelling_in_mid_stream_keeps_what_was_said(start, model, home):
    model.script([chunk(content="The port"), STALL], says("Next."))
    chat = start()
    events = chat.conversation.send("Which?")
    assert (await anext(events)).content == "The port"
    await events.aclose()
    assert stored(home, "SELECT content FROM chat_messages")[1][0].startswith("The port")
    assert (await chat.ask()).text() == "Next."


async def test_cancelling_a_call_ends_its_processes_and_gives_every_call_a_result(start, model, home):
    marker = home.parent / "pid"
    model.script(calls(("bash", {"command": f"sleep 99 & echo $! > {marker}; wait"}), ECHO), says("Next."))
    chat = start(approve=agree)
    turn = asyncio.create_task(chat.ask())
    await until(lambda: marker.exists() and marker.read_text())
    turn.cancel()
    await asyncio.wait([turn])
    state = Path(f"/proc/{marker.read_text().strip()}/cmdline")
    await until(lambda: not state.exists() or not state.read_bytes())
    assert (await chat.ask()).text() == "Next."
    assert model.results() == ["Cancelled by the user."] * 2
    assert stored(home, "SELECT verdict, outcome FROM audit_log") == [("approved", "cancelled")]


async def test_messages_and_calls_are_stored_masked(start, model, home):
    (home.parent / "saved.cfg").write_text("snmp-server community Hidd3n-one RO\n")
    requests = [("bash", {"command": "cat saved.cfg"}), ("bash", {"command": "sshpass -p Hidd3n-two true"})]
    model.script(calls(*requests), says("Done."))
    events = await start().ask("Is `enable secret Hidd3n-three` weak?")
    assert [
        role for (role,) in stored(home, "SELECT role FROM chat_messages WHERE role != 'evidence' ORDER BY id")
    ] == [
        "user",
        "assistant",
        "tool",
        "tool",
        "assistant",
    ]
    assert stored(home, "SELECT verdict, outcome FROM audit_log") == [("allow", "ok"), ("denied", "denied")]
    kept = stored(home, "SELECT * FROM chat_messages") + stored(home, "SELECT * FROM audit_log")
    assert "Hidd3n" not in f"{kept} {events} {model.results()} {model.requests[0]}"


async def test_a_long_result_is_cut_and_the_rest_can_be_read(start, model):
    model.script(
        calls(("bash", {"command": "seq 5000"})),
        calls(
            ("read_result", {"handle": "r1", "where": "text>4998"}), ("read_result", {"handle": "r1", "offset": 4999})
        ),
        says("Done."),
    )
    events = await start().ask()
    first, filtered, paged = model.results()
    assert len(first) <= 4000
    assert "of 5000 lines" in first
    assert '"r1"' in first
    assert filtered.startswith("2 of 5000 rows match.")
    assert paged.endswith("text=5000")
    assert events.of("tool_call")[0].report.sections[0].text.endswith("5000\n")


async def test_the_conversation_is_kept_within_the_servers_context(start, model, home):
    model.context_length = 4096
    chat = start()
    notices = ""
    for turn in range(6):
        model.script(
            *(calls(("bash", {"command": f"seq {turn} {9000 + step}"})) for step in range(4)), says(f"A{turn}.")
        )
        events = await chat.ask(f"Question {turn}?")
        notices += events.text("notice")
        assert events.text() == f"A{turn}."
        assert f"Question {turn}?" in json.dumps(model.requests[-1])
    assert max(len(json.dumps(request["messages"])) for request in model.requests) < 4096 * 3
    assert notices.count("OLLAMA_CONTEXT_LENGTH=") == 1
    assert stored(home, "SELECT count(*) FROM chat_messages WHERE role != 'evidence'") == [(60,)]


async def test_a_question_larger_than_the_context_is_refused_unsent(start, model):
    model.script(says("Fine."))
    chat = start("model: {context_length: 4096}")
    assert "context" in (await chat.ask("word " * 9000)).text("error")
    assert model.requests == []
    assert (await chat.ask()).text() == "Fine."


async def test_another_services_key_is_not_sent(start, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-elsewhere")
    model.script(says("Hello."))
    await start().ask()
    assert "sk-elsewhere" not in str(model.headers[0])


@pytest.mark.parametrize(("context", "all_run"), [(4096, False), (8192, True)])
async def test_many_calls_at_once_share_a_small_context(start, model, home, context, all_run):
    lines = [f"- {{name: switch-{n}, host: 192.0.2.1, platform: ios}}" for n in range(300)]
    (home / "inventory.yaml").write_text("\n".join(["devices:", *lines]))
    model.script(calls(*(("list_devices", {"devices": f"all,switch-{n}"}) for n in range(12))), says("Done."))
    events = await start(f"model: {{context_length: {context}}}").ask()
    assert events.text() == "Done."
    assert all("switch-0" in result and "read_result" in result for result in model.results())
    assert (len(model.results()) == 12) == all_run
    assert ("of your 12 calls" in model.results()[-1]) != all_run


async def test_a_follow_up_in_a_small_context_still_sees_the_last_answer(start, model):
    answer = "The ports are fine. " * 20 + "Only Gi1/0/7 is down."
    model.script(calls(("bash", {"command": "seq 9000"})), says(answer), says("Yes."))
    chat = start("model: {context_length: 4096}")
    await chat.ask()
    await chat.ask("Since when?")
    assert model.requests[-1]["messages"][-2]["content"] == answer
    assert 'handle "r1"' in model.results()[0]


@pytest.mark.parametrize("value", ["NaN", "1e999", "[" * 700 + "]" * 700], ids=["nan", "infinity", "deep"])
async def test_arguments_that_a_server_would_refuse_stay_out_of_the_history(start, model, value):
    model.script(calls(("bash", f'{{"command": {value}}}')), says("Done."))
    assert (await start().ask()).text() == "Done."
    assert model.requests[-1]["messages"][-2]["tool_calls"][0]["function"]["arguments"] == "{}"


async def test_stray_bytes_in_a_question_do_no_harm(start, model):
    model.script(says("Hello."))
    assert (await start().ask("caf\udce9?")).text() == "Hello."


async def test_a_local_server_is_not_reached_through_a_proxy(start, model, monkeypatch, closed_port):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed_port}")
    model.context_length = 8192
    model.script(says("Hello."))
    events = await start().ask()
    assert (events.text(), "8,192" in events.text("notice")) == ("Hello.", True)


async def test_a_context_length_that_is_no_number_is_ignored(start, model):
    model.context_length = "large"
    model.script(says("Hello."))
    assert (await start().ask()).text() == "Hello."


async def test_a_key_that_the_server_echoes_is_not_shown(start, model, monkeypatch):
    monkeypatch.setenv("PALAPA_API_KEY", "Hidd3n-key")
    model.script(Refusal(400, "no quota left for Hidd3n-key"))
    error = (await start().ask()).text("error")
    assert ("no quota" in error, "Hidd3n" in error) == (True, False)


async def test_an_unforeseen_fault_still_ends_the_stream(start, monkeypatch):
    monkeypatch.setattr("palapa_tui.conversation.slash.parse_arguments", lambda *_: {}["Hidd3n"])
    events = await start().ask("/check")
    assert (events.status, "KeyError" in events.text("error"), "Hidd3n" in events.text("error")) == (3, True, False)


async def test_slow_operations_hold_nothing_else_up(start, monkeypatch):
    crowd = threading.Barrier(40)  # more than the event loop's own pool ever has
    slow = replace(OPERATIONS["devices"], run=lambda *_: Report(summary=str(crowd.wait(20))))
    monkeypatch.setitem(OPERATIONS, "devices", slow)
    chat = start()
    answers = await asyncio.gather(*(chat.ask("/devices") for _ in range(crowd.parties)))
    assert {events.status for events in answers} == {0}


@pytest.mark.parametrize(("command", "spelled_out"), [("show ip route", True), ("show banana", False)])
async def test_only_a_related_read_is_spelled_out_after_a_refusal(start, model, home, command, spelled_out):
    (home / "inventory.yaml").write_text("devices: [{name: r1, host: 127.0.0.1, platform: routeros}]")
    model.script(calls(("run_command", {"devices": "r1", "command": command})), says("Done."))
    await start().ask()
    assert ('"name": "run_command"' in model.results()[0]) is spelled_out


@pytest.mark.parametrize(("request_", "warned"), [(("show", {"view": "ntp"}), True), (ECHO, False)])
async def test_an_answer_whose_calls_all_failed_gets_a_warning(start, model, request_, warned):
    model.script(calls(request_), says("It is 192.0.2.1."))
    assert ("no new reading" in (await start().ask()).text("notice")) is warned
