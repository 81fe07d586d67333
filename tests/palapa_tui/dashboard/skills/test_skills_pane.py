from pathlib import Path

import pytest

from tests.scripted_model import says

HOSTILE = "[/ip address] [OK] <HUAWEI> 核心"
SOUND = "---\nname: {name}\ndescription: {about}\nmetadata: {{palapa: {{{flags}}}}}\n---\n{body}\n"


def put(folder, name, about="Find loops", body="Run check.", flags=""):
    path = folder / name / "SKILL.md"
    path.parent.mkdir(parents=True)
    path.write_text(SOUND.format(name=name, about=about, body=body, flags=flags))
    return path


async def test_one_key_installs_the_starters_which_are_searched_and_used(dashboard, model):
    async with dashboard() as user:
        await user.sees("No skills yet")
        await user.press("f5", "s")
        await user.sees("bgp-session", without=["No skills yet"])
        await user.press("slash")
        await user.type("zzzz")
        await user.sees("Nothing matches")
        await user.press("ctrl+u")
        await user.type("dirty fibre")
        await user.sees("weak-optics", without=["bgp-session"])
        await user.press("enter", "enter")
        await user.sees("Procedure", 'devices="<device>"', "u use")
        model.script(says("Try a new patch lead."))
        await user.press("u")
        await user.until(lambda: user.app.chat.prompt.text == "/weak-optics ")
        await user.say("on core-1")
        await user.sees("Try a new patch lead.", "● weak-optics")


async def test_marks_hostile_text_and_deleting_only_what_is_chosen(dashboard, home):
    near = Path.cwd() / "work"
    near.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(near)
        local = put(
            near / ".palapa/skills", "loops", f"On {HOSTILE}", f"\x1b]0;title\x07\x1b[31m{HOSTILE} `<port>` [a](b)"
        )
        put(home / "skills", "mine", flags="auto_extracted: true, delegation_only: true")
        broken = put(home / "skills", "loops")
        broken.write_text("no front matter")
        async with dashboard(size=(160, 45)) as user:
            await user.sees("✗ loops")  # what is broken shows even while the pane is low
            await user.press("f5")
            await user.sees("✗ loops", "loops ⌂", "mine ✦ →", f"On {HOSTILE}")
            await user.press("z")
            await user.sees("It needs front matter", "Broken")
            await user.press("j")
            await user.sees(f"{HOSTILE} <port> [a](b)", "from the working folder", without=["\x1b", "title"])
            await user.press("j", "u")
            await user.sees("mine is only for delegated agents")
            await user.press("g", "d")
            await user.sees("Delete loops?")
            await user.press("enter")
            await user.sees("✗ loops", without=["Delete loops?"])
            assert broken.exists()
            await user.press("d")
            await user.sees("Delete loops?")
            await user.press("y")
            await user.sees("loops ⌂", without=["✗ loops"])
    assert local.exists()
    assert not broken.parent.exists()


async def test_the_editor_loses_nothing(dashboard, home):
    path = put(home / "skills", "loops", flags="auto_extracted: true")
    before = path.read_text()
    async with dashboard() as user:
        await user.sees("loops ✦")
        await user.press("f5", "e", "e")
        await user.sees("Edit loops")
        area = user.app.screen.query_one("TextArea")
        assert area.cursor_location[0] > before.splitlines().index("---", 1)
        await user.press("ctrl+end")
        await user.until(lambda: area.cursor_at_end_of_text)
        area.text = before  # the repeated key may have been typed into it
        await user.press("ctrl+home", "delete", "ctrl+s")
        await user.sees("Not saved: it needs front matter", "● not saved")
        await user.press("minus", "down", "end", "2", "ctrl+s")
        await user.sees("`name` must stay loops")
        await user.press("backspace", "pagedown")
        await user.type(f"\x1b[31m{HOSTILE}\r\nlast")
        await user.press("f9", "escape")
        await user.sees("Discard your changes?")
        await user.press("escape")
        await user.sees(HOSTILE, without=["Discard", "\x1b"])
        assert path.read_text() == before
        path.write_text(f"{before}By someone else.\n")
        await user.press("ctrl+o")
        await user.sees("the file has changed")
        assert "someone else" in path.read_text()
        await user.press("ctrl+o")
        await user.sees("It is yours now", without=["Edit loops", "✦"])
        assert len(user.app.screen_stack) == 1
    assert path.read_text() == f"{before.replace('true', 'false')}{HOSTILE}\nlast\n"


async def test_a_new_skill_outlives_quitting_and_a_discarded_edit_does_not(dashboard, home):
    put(home / "skills", "taken")

    async def begin(user, name):
        await user.press("f5", "n")
        await user.sees("New skill")
        await user.type(name)
        await user.press("enter")

    async with dashboard() as user:
        await begin(user, "Taken")
        await user.sees("There is a skill named taken")
        await user.press("escape")
        await begin(user, "Wifi down")
        await user.sees("Edit wifi-down")
        await user.press("ctrl+s")
        await user.sees("Not saved")
        await user.type("No wifi: what to do")
        await user.press("ctrl+q")
    assert not (home / "skills/wifi-down").exists()
    async with dashboard() as user:
        await begin(user, "wifi-down")
        await user.sees("left unsaved", "description: No wifi: what to do")
        await user.press("ctrl+s")
        await user.sees("2 skills")
        saved = (home / "skills/wifi-down/SKILL.md").read_text()
        await user.press("e")
        await user.sees("Edit wifi-down", without=["left unsaved"])
        await user.press("q", "escape")
        await user.sees("Discard your changes?")
        await user.press("y")
        await user.sees("Skills", without=["Edit wifi-down"])
    assert (home / "skills/wifi-down/SKILL.md").read_text() == saved
    assert not list((home / "unsaved").iterdir())


async def test_drafts_and_lessons_are_reviewed(dashboard, home):
    for name in ("good", "poor"):
        put(home / "skills/.drafts", name, flags="auto_extracted: true")
    async with dashboard(size=(160, 45)) as user:
        lessons = user.app.backend.runtime.lessons
        for session in "ab":
            lessons.note_failures(session, [f"ether5 flaps {HOSTILE}", "core-1 is slow"])
        await user.press("f5")
        await user.sees("4 to review", "? lesson 1", "✎ good ✦")
        await user.press("enter")
        await user.sees("Seen in 2 sessions", f"ether5 flaps {HOSTILE}", "a accept", without=["u use"])
        await user.press("a")
        await user.sees("Accept lesson 1")
        assert user.app.focused.name == "reason"
        await user.press("space", "enter")
        await user.sees("needs a reason")
        assert not lessons.all("accepted")
        await user.type("A [test] port")
        await user.press("up", "end")
        await user.type(" by design")
        await user.press("enter")
        await user.sees("lesson 2", without=["? lesson 1"])
        await user.press("x")
        await user.sees("Reject lesson 2?")
        await user.press("y")
        await user.sees("good", without=["lesson 2"])
        await user.press("a")
        await user.sees("good ✦", without=["✎ good"])
        await user.press("g", "x")
        await user.sees("Reject poor?")
        await user.press("y")
        await user.sees("1 skill", without=["to review", "poor"])
        assert [(each.text, each.state, each.reason) for each in lessons.all()] == [
            (f"ether5 flaps {HOSTILE} by design", "accepted", "A [test] port"),
            ("core-1 is slow", "rejected", ""),
        ]
    assert [path.parent.name for path in (home / "skills").rglob("SKILL.md")] == ["good"]
