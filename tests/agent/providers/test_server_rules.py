"""What Mistral's templates, Ollama and vLLM ask of a client. The scripted model refuses what Mistral would."""

import json
import sqlite3
from contextlib import closing

import pytest

from agent.loop.prompt import SUM_UP
from agent.messages import Message, ToolRequest
from agent.providers.servers import served_context_length
from agent.providers.wire import wire_messages
from agent.settings import ModelSettings
from tests.scripted_model import Refusal, calls, chunk, fault_in, fragment, says

LIST = ("list_devices", {})


def thought(request, field="reasoning"):
    return [message[field] for message in request["messages"] if field in message]


@pytest.mark.parametrize(
    "reply",
    [
        [fragment(0, None, "list_devices", "{}"), fragment(1, None, "list_devices", "{}"), chunk("tool_calls")],
        [fragment(0, "x", "list_devices", "{}"), fragment(1, "x", "no such.tool", "{}"), chunk("tool_calls")],
        says('<tool_call>{"name": "list_devices"}</tool_call><tool_call>broken</tool_call>'),
    ],
    ids=["no ids", "one id twice", "as text"],
)
async def test_calls_go_back_with_ids_and_names_that_mistral_takes(start, model, reply):
    model.script(reply, says("Done."))
    assert (await start(demo=True).ask()).text() == "Done."
    assert len(model.results()) == 2


def test_stored_ids_are_replaced_in_pairs_and_the_prefix_stays():
    history = []
    for turn, ids in enumerate([("call_0", "call_0"), ("call_0", "Ab3dEf9h1"), ("Ab3dEf9h1", "call_5f3a9c01")]):
        requests = tuple(ToolRequest(each, "show", json.dumps({"n": f"{turn}{at}"})) for at, each in enumerate(ids))
        history += [Message("user", "Why?"), Message("assistant", "", requests)]
        history += [Message("tool", each.arguments, tool_call_id=each.id) for each in requests]
        history += [Message("assistant", "So.")]
    sent = wire_messages(history, None, True)
    asked = {call["id"]: call["function"]["arguments"] for each in sent for call in each.get("tool_calls", ())}
    assert (fault_in(sent), len(asked)) == (None, 6)
    assert {each["tool_call_id"]: each["content"] for each in sent if each["role"] == "tool"} == asked
    assert wire_messages(history[:10], None, True) == sent[:10]


def test_a_clients_history_is_made_to_alternate_and_loses_no_text():
    roles = ["system", "assistant", "user", "user", "assistant", "assistant", "user"]
    sent = wire_messages([Message(role, str(at)) for at, role in enumerate(roles)], None, True)
    assert fault_in(sent) is None
    assert [each["content"] for each in sent[2:]] == ["1", "2\n\n3", "4\n\n5", "6"]


async def test_the_request_to_sum_up_follows_an_answer(start, model):
    model.script(calls(LIST), says("So far."))
    assert (await start("model: {max_iterations: 1}", demo=True).ask()).text() == "So far."
    *_, result, between, closing = model.requests[-1]["messages"]
    assert (result["role"], between["role"], closing["content"]) == ("tool", "assistant", SUM_UP)


@pytest.mark.parametrize(
    "refusal",
    [
        Refusal(400, "Assistant message must have either content or tool_calls, but not both."),
        Refusal(500, "Assistant message cannot have both content and tool calls."),
    ],
)
async def test_a_remark_beside_calls_is_left_out_for_a_server_that_refuses_it(start, model, refusal):
    model.script([chunk(content="Looking."), *calls(LIST)], refusal, says("Done."))
    assert (await start(demo=True).ask()).status == 0
    assert [request["messages"][2]["content"] for request in model.requests[1:]] == ["Looking.", ""]


@pytest.mark.parametrize(("field", "other"), [("reasoning", "reasoning_content"), ("reasoning_content", "reasoning")])
async def test_thinking_goes_back_in_the_servers_own_field_until_the_turn_ends(start, model, home, field, other):
    steps = [[chunk(**{field: "Hm, "}), chunk(**{field: word}), *calls(LIST)] for word in ("okapi.", "tapir.")]
    model.script(*steps, says("Done."), says("Again."))
    chat = start()
    await chat.ask()
    await chat.ask()
    _, second, third, _ = model.requests
    assert [thought(each, field) for each in model.requests] == [[], ["Hm, okapi."], ["Hm, okapi.", "Hm, tapir."], []]
    assert (thought(third, other), third["messages"][:4]) == ([], second["messages"])
    with closing(sqlite3.connect(home / "sessions.db")) as database:
        assert "okapi" not in str(database.execute("SELECT * FROM chat_messages").fetchall())


async def test_a_bare_call_before_a_stray_tag_is_a_call(start, model):
    bare = json.dumps({"name": LIST[0], "arguments": LIST[1]})
    model.script(says(bare, "\n</think>\n"), says("Done."))
    events = await start().ask()
    assert ([event.name for event in events.of("tool_call")], events.text()) == ([LIST[0]], "Done.")


async def test_thinking_in_tags_is_not_sent_back(start, model):
    model.script([chunk(content="<think>Okapi.</think>"), *calls(LIST)], says("Done."))
    await start().ask()
    assert "Okapi" not in json.dumps(model.requests[1])


@pytest.mark.parametrize("status", [400, 422])
async def test_a_server_that_refuses_thinking_is_sent_no_more(start, model, status):
    step = [chunk(reasoning="Hm."), *calls(LIST)]
    model.script(step, Refusal(status, "Extra inputs are not permitted"), step, says("Done."))
    assert (await start().ask()).text() == "Done."
    assert [thought(each) for each in model.requests] == [[], ["Hm."], [], []]


async def test_long_thinking_gives_way_before_any_result(start, model):
    thinking = " ".join(map(str, range(6000)))
    model.script([chunk(reasoning=thinking), *calls(LIST)], says("Done."), calls(LIST), says("Done."))
    for _ in range(2):
        assert (await start("model: {context_length: 8192}", demo=True).ask()).status == 0
    assert (thought(model.requests[1]), model.results(1)) == ([], model.results(3))


@pytest.mark.parametrize(("name", "length"), [("base", 4096), ("tuned", 4096), ("large", 65536), ("silent", None)])
async def test_vllm_gives_its_context_in_the_list_of_models(model, name, length):
    model.cards = {
        "large": {"max_model_len": 65536, "parent": None},
        "base": {"max_model_len": 4096, "parent": None},
        "tuned": {"max_model_len": None, "parent": "base"},
    }
    model.models = {each: [] for each in (*model.cards, "silent")}
    assert await served_context_length(ModelSettings(base_url=model.url, name=name)) == length
