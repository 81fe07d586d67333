"""Whole turns, with a server that reports a model's size."""

import time

import pytest

from agent.guide.speaker import PREFIX, is_faithful
from agent.guide.wording import Statement
from agent.question.names import Names
from agent.question.question import take_apart
from tests.scripted_model import Refusal, calls, says

VERSION = "What version does core-1 run?"


@pytest.fixture
def small(model):
    model.cards["scripted"] = {"meta": {"n_params": 3_000_000_000}}
    return model


@pytest.fixture
def at_noon(set_zone):
    """A zone in which it is noon. From 02:00 until the demo's outage is over, the last 02:00 is a night without one."""
    set_zone(f"LAB{time.gmtime().tm_hour - 12:+}")


def by_code(events):
    return "".join(event.report.summary for event in events.of("output"))


async def test_a_small_model_words_what_code_has_read_or_is_passed_over(start, small):
    chat = start(demo=True)
    version = chat.runtime.served_demo.campus.nodes["core-1"].hardware.version
    small.script(says(f"core-1 runs {version}."), says("core-2 runs 9.9."), says('{"choice": "non-network"}'))
    events = await chat.ask(VERSION)
    assert [event.name for event in events.of("tool_call")] == ["look_up"]
    assert (events.text(), by_code(events)) == (f"core-1 runs {version}.", "")
    assert not any(event.message for event in events.of("evidence"))
    assert chat.conversation.session.usage.prompt_tokens == 10

    events = await chat.ask("and core-2?")
    assert (events.text(), by_code(events)) == ("", f"core-2: version {version}.")
    assert "own words" in events.text("notice")

    events = await chat.ask("Is the kettle near core-1?")
    assert by_code(events).startswith("I could not find out")
    assert "cpu" in small.requests[-1]["response_format"]["json_schema"]["schema"]["properties"]["choice"]["enum"]

    small.script(says('{"choice": "order"}'))
    assert by_code(await chat.ask("Obliterate the VLANs of core-1")).startswith("I cannot make changes")
    said = by_code(await chat.ask("My aunt is curious. How many gold ports has core-1?"))
    assert said.endswith('I did not understand "gold".')
    assert not any("tools" in request for request in small.requests)
    starts = {str(request["messages"][: len(PREFIX)]) for request in small.requests}
    assert len(starts) == 1

    small.script(calls(("bash", {"command": "echo hi"})), says("It printed hi."))
    events = await chat.ask("Use the shell to echo hi")
    assert ([event.name for event in events.of("tool_call")], events.text()) == (["bash"], "It printed hi.")


async def test_what_the_notes_may_hold_is_left_to_the_model(start, small):
    chat = start()
    chat.runtime.notes.add("memory", "The warranty ends in May.")
    small.script(says("In May."))
    assert (await chat.ask("When does the warranty end?")).text() == "In May."
    assert by_code(await chat.ask("What is the price of a switch?")).startswith("I could not find out")


async def test_an_all_clear_shows_the_parts_asked_about_and_an_outage_its_end(at_noon, start, small):
    chat = start(demo=True)
    outage = by_code(await chat.ask("What happened in the library at 02:00?"))
    assert "02:10 until 02:47 (37 minutes) library-sw-2" in outage
    said = by_code(await chat.ask("Anything wrong with BGP on edge-1?"))
    assert said.startswith("No problem was found on edge-1.")
    assert "established" in said
    assert "(was description=Room 120 vlan=10)" in by_code(await chat.ask("No network on library-sw-1 Gi1/0/20"))
    assert not small.requests


@pytest.mark.parametrize(
    ("parameters", "config", "guided"),
    [(None, "", False), (27e9, "", False), (3e9, "model: {help: full}", False), (None, "model: {help: guided}", True)],
)
async def test_the_help_fits_the_size_unless_it_is_set(start, model, parameters, config, guided):
    model.cards["scripted"] = {"meta": {"n_params": parameters and int(parameters)}}
    model.script(says("Hello."))
    assert (await start(config).ask("Hello")).text() == "Hello."
    assert ("tools" not in model.requests[0]) == guided


async def test_a_server_without_constrained_output_is_asked_without(start, small):
    small.script(Refusal(400, "response_format is not supported"), says("Topic: non-network"))
    assert by_code(await start().ask("Does the kettle boil?")).startswith("I could not find out")
    assert ["response_format" in request for request in small.requests] == [True, False]


async def test_the_fixed_part_is_read_ahead_only_by_a_server_that_tells_a_size(start, model):
    await start().conversation.warm_up()
    assert model.requests == []
    model.cards["scripted"] = {"meta": {"n_params": 27_000_000_000}}
    model.script(says("H"), says("Hello."))
    chat = start()
    await chat.conversation.warm_up()
    await chat.ask("Hello")
    ahead, asked = model.requests
    assert (ahead["max_tokens"], ahead["messages"][0], ahead["tools"]) == (1, asked["messages"][0], asked["tools"])


async def test_a_capable_model_is_told_the_subjects_and_what_is_unrelated(start, model):
    chat = start(demo=True)
    model.script(calls(("check", {})), says("Done."))
    await chat.ask("Why is the library slow? It was fine at 09:30.")
    assert "site=library: library-dist-1" in model.requests[0]["messages"][-1]["content"]
    assert "T09:30" in model.requests[0]["messages"][-1]["content"]
    concerning, unrelated = model.results()[0].split("Unrelated to the subject")
    assert "1. library-dist-1 port TenGigabitEthernet1/0/3 (errors" in concerning
    assert "psu2" in unrelated
    assert "word for word" not in model.results()[0]


@pytest.mark.parametrize(
    ("said", "faithful"),
    [
        ("The wifi pool uses 16 of 245.", True),
        ("No, the wifi pool uses 16 of 245.", True),
        ("Yes, the wifi pool uses 16 of 245.", False),
        ("The wifi pool is full, with 16 of 245.", False),
        ("The wifi pool uses 160 of 245.", False),
        ("The wifi pool uses 16 of 245, and 230 are left.", False),
        ("The wifi pool uses 16.", False),
        ("The size of the pool is r1 wifi: used 16, size 245.", False),
        ("Pool wifi memakai 16 dari 245.", False),
    ],
)
def test_a_wording_must_say_no_more_and_no_less(said, faithful):
    question = take_apart("Is the wifi pool full?", Names([]))
    assert is_faithful(said, question, Statement("No. r1 wifi: used 16, size 245.", ["16", "245"])) == faithful
