import json

import pytest

from agent.loop.claims import Claims
from agent.question.question import take_apart
from tests.agent.grounding.test_figures import NAMES
from tests.scripted_model import STALL, calls, chunk, says

POOL, FULL = "How full is the dorm wifi DHCP pool?", "The dorm DHCP pool is full."
STORED = "hub-1: Mikrotik RouterOS, site plant.\n5m ago, hub-1 was a CCR2004 with version 7.15.3."


@pytest.mark.parametrize(
    ("question", "answer", "is_claim"),
    [
        ("How full is the barn pool?", "The barn DHCP pool is full, so clients cannot join.", True),
        ("How full is the barn pool?", "I could not read it, but it is probably full.", True),
        ("Seberapa penuh pool DHCP di barn?", "Pool DHCP sudah penuh.", True),
        ("How many free ports has mill-sw-1?", "14", True),
        ("Is hub-1 up?", "Yes.", True),
        ("Is anything wrong?", "Everything is fine.", True),
        ("Which switch has the most MAC addresses?", "It is mill-sw-1.", True),
        ("Which NTP server does hub-1 use?", "It uses pool.example.org.", True),
        ("Any news?", "mill-sw-1 is down.", True),
        ("Which version does hub-1 run?", "It runs RouterOS 7.19.", True),
        ("Which version does hub-1 run?", "It runs RouterOS 7.15.3, as of 5 minutes ago.", False),
        ("How full is the barn pool?", "I could not find out whether the pool is full.", False),
        ("Seberapa penuh pool DHCP di barn?", "Saya tidak dapat mengetahui apakah pool itu penuh.", False),
        ("Which NTP server does hub-1 use?", "Run `show ntp server` on hub-1.", False),
        ("Shut Gi1/0/4 on mill-sw-1", "I cannot make changes. This shuts down Gi1/0/4 on mill-sw-1.", False),
        ("Why does a port go err-disabled?", "The port is disabled after 5 flaps in 10 seconds.", False),
        ("Which switches are in the mill?", "There is 1 switch: mill-sw-1, at 192.0.2.2.", False),
        ("Hello", "Hello! Ask me whether hub-1 is up.", False),
    ],
)
def test_only_a_clear_claim_about_this_network_needs_a_reading(question, answer, is_claim):
    assert Claims(take_apart(question, NAMES), NAMES).unfounded(answer, STORED) is is_claim


async def test_a_claim_goes_back_once_and_then_stands_on_a_reading_or_is_withheld(start, model):
    chat = start(demo=True)
    model.script(calls(("list_devices", {})), says(*FULL), says(*FULL))
    events = await chat.ask(POOL)
    assert events.text().startswith("I could not find out") and "is full" not in events.text()
    assert "Call a tool now" in json.dumps(model.requests[-1]) and len(model.requests) == 3
    stored = chat.runtime.store.messages(chat.conversation.sessions.transcript.id)
    assert stored[-1].content == events.text() and "is full" not in str(stored)

    facts = calls(("show", {"view": "facts", "devices": "core-1"}))
    model.script(
        says("core-1 is down."), [chunk(content="core-1 is down."), *facts], says("It runs ", "RouterOS 7.99.")
    )
    events = await chat.ask("Which version does core-1 run?")
    assert [each.content for each in events.of("delta")] == ["It runs ", "RouterOS 7.99."]
    assert events.of("evidence")[0].unverified == ("7.99",)

    model.script(says("core-1 ", "is up."), *[says("Pool itu penuh.")] * 2)
    assert len((await chat.ask("Is core-1 up?")).of("delta")) == 2
    assert (await chat.ask("Apakah pool DHCP di asrama sudah penuh?")).text().startswith("Saya tidak dapat")


@pytest.mark.parametrize(("said", "kept"), [("Let me look", True), (FULL, False)])
async def test_a_reply_that_breaks_off_keeps_what_is_no_claim(start, model, said, kept):
    chat = start("model: {timeout: 0.3}", demo=True)
    model.script([chunk(content=said), STALL])
    assert ((await chat.ask(POOL)).text() == said) is kept
    assert (said in chat.conversation.session.history[-1].content) is kept


async def test_a_small_models_chat_is_withheld_too(start, model):
    model.script(says("Hello! ", "core-1 is down."))
    said = (await start("model: {help: guided}", demo=True).ask("Hello")).text()
    assert "I could not find out" in said and "core-1" not in said


def test_once_prints_no_such_claim(palapa, model):
    model.script(says(FULL), says(FULL))
    done = palapa("--demo", "--once", POOL)
    assert done.stdout.startswith("I could not find out") and "is full" not in done.stdout + done.stderr
