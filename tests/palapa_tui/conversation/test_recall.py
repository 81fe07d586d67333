"""What the model is given from memory, and what a conversation leaves there."""

import json

from tests.agent.helpers import offered, use
from tests.scripted_model import calls, says


def asked(model, request=-1):
    return model.requests[request]["messages"][-1]["content"]


def save(chat, name, description, **options):
    chat.runtime.skills.save(name, description, f"Steps of {name}.", **options)


async def test_notes_are_in_the_prompt_and_a_write_waits_for_the_next_session(start, model, home):
    (home / "SOUL.md").write_text("Answer in Indonesian.")
    chat = start()
    await use(chat, model, "memory", action="add", text="The gym is fed by microwave.")
    model.script(says("A."), says("B."))
    await chat.ask()
    await chat.ask("/clear")
    await chat.ask()
    before, after = (request["messages"][0]["content"] for request in model.requests[-2:])
    assert "Indonesian" in before
    assert ("microwave" in before, "microwave" in after) == (False, True)


async def test_only_relevant_skills_are_listed_and_a_body_comes_on_demand(start, model):
    chat = start()
    save(chat, "locate-mac", "Find the port of a MAC address.")
    save(chat, "bgp-down", "A BGP peer is down.")
    save(chat, "mac-audit", "Audit MAC addresses.", delegation_only=True)
    model.script(calls(("load_skill", {"name": "locate-mac"})), says("Done."))
    await chat.ask("Where is the MAC aa:bb:cc:00:11:22?")
    first = json.dumps(model.requests[0])
    assert [word in first for word in ("locate-mac", "bgp-down", "mac-audit", "Steps of")] == [True, *[False] * 3]
    assert "Steps of locate-mac." in model.results()[0]
    rows = (await chat.ask("/skills")).of("output")[0].report.rows
    assert {row["skill"]: row["given"] for row in rows} == {"bgp-down": "", "locate-mac": "loaded", "mac-audit": ""}


async def test_a_skill_is_a_slash_command_unless_it_is_for_delegation(start, model):
    chat = start()
    save(chat, "morning", "The morning's round.")
    save(chat, "deep", "A long audit.", delegation_only=True)
    model.script(says("Done."))
    assert (await chat.ask("/Morning only the gym")).status == 0
    assert "only the gym" in asked(model)
    assert "Steps of morning." in asked(model)
    assert "delegated agent" in (await chat.ask("/deep")).text("error")
    assert "Did you mean /morning?" in (await chat.ask("/mornin")).text("error")


async def test_a_child_gets_the_skills_that_are_kept_for_delegation(start, model):
    chat = start("delegation: {agents: {scout: {tools: [skill_manage]}}}")
    save(chat, "mac-audit", "Audit MAC addresses.", delegation_only=True)
    task = calls(("delegate_task", {"agent": "scout", "goal": "Audit the MAC addresses"}))
    model.script(task, calls(("load_skill", {"name": "mac-audit"})), says("Fine."), says("Done."))
    await chat.ask()
    assert "mac-audit" in asked(model, 1)
    assert "Steps of mac-audit." in model.results(2)[0]


async def test_scripts_are_offered_only_when_enabled(start, model):
    model.script(says("A."), says("B."))
    await start().ask()
    await start("network: {scripts_enabled: true}").ask()
    assert ["run_skill_script" in offered(request) for request in model.requests] == [False, True]


async def test_a_lesson_comes_with_a_question_or_a_result_about_its_port(start, model):
    chat = start()
    await chat.ask("/learn ether5 on core-2 flaps by design")
    model.script(says("A."), says("B."))
    await chat.ask("What time is it?")
    await chat.ask("Why does ether5 on core-2 flap?")
    assert ["by design" in asked(model, at) for at in (0, 1)] == [False, True]
    await use(chat, model, "bash", command="echo core-2 ether50")
    assert "by design" not in asked(model)
    await use(chat, model, "bash", command="echo core-2 ether5")
    assert "by design" in asked(model)
    assert "by design" in str((await chat.ask("/memory")).of("output")[0].report.sections)


async def test_a_past_session_is_recalled_with_its_date_at_the_first_question_only(start, model):
    chat = start()
    model.script(calls(("bash", {"command": "echo optic"})), says("The stadium uplink has a dirty optic."))
    await chat.ask("Why is the stadium uplink slow?")
    await chat.ask("/clear")
    model.script(says("A."), says("B."))
    await chat.ask("The stadium uplink is slow again")
    await chat.ask("The stadium uplink is slow still")
    assert "dirty optic" in asked(model, -2)
    assert f"{chat.runtime.archive.find('last').started_at.astimezone():%Y-%m-%d}" in asked(model, -2)
    assert "dirty optic" not in asked(model)


async def test_a_resumed_session_takes_no_refused_name_for_a_device(start, model):
    chat = start(demo=True)
    await use(chat, model, "show", view="facts", devices="core-9")
    await chat.ask("/resume last")
    model.script(says("core-9 is up."))
    assert (await chat.ask("And now?")).of("evidence")[0].unverified == ("core-9",)


async def test_a_commands_stored_output_has_no_advice_to_a_model(start):
    chat = start(demo=True)
    (call,) = (await chat.ask("/devices")).of("tool_call")
    stored = chat.runtime.store.messages(chat.conversation.sessions.transcript.id)
    (output,) = [each.content for each in stored if each.role == "output"]
    assert call.report.advice and call.report.advice not in output
    assert "core-1" in output


async def test_a_resumed_session_goes_on_with_its_history_and_its_evidence(start, model, tmp_path):
    chat = start()
    (tmp_path / "address").write_text("10.7.7.7")
    await use(chat, model, "bash", command=f"cat {tmp_path / 'address'}")
    stored = chat.conversation.sessions.transcript.id
    await chat.ask("/clear")
    await chat.ask(f"/resume {stored[:6]}")
    model.script(says("10.7.7.7, not 10.7.7.8."))
    events = await chat.ask("Which address?")
    assert model.results() == ["10.7.7.7"]
    assert events.of("evidence")[0].unverified == ("10.7.7.8",)
    assert [each.id for each in chat.runtime.archive.latest(9)] == [stored]


async def test_closing_summarises_and_leaves_the_models_work_for_later(start, model):
    chat = start()
    await use(chat, model, "bash", command="echo hello")
    await chat.conversation.aclose()
    session = chat.runtime.archive.find("last")
    assert "Done." in session.summary
    assert [work.session_id for work in chat.runtime.pending.backlog()] == [session.id]
    assert len(model.requests) == 2
