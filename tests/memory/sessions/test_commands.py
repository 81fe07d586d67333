import csv
import json
import re

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from agent.events import ToolCall
from agent.loop.transcript import Transcript
from agent.messages import Message, ToolRequest
from memory.sessions.store import Store
from netops.report import Report, Section
from palapa_tui.cli.main import app
from tests.scripted_model import calls, says


def sessions(*arguments, input=""):
    return CliRunner().invoke(app, ["sessions", *arguments], input=input, catch_exceptions=False)


def test_list_search_and_show(keep):
    assert sessions("list", "--format", "json").stdout == "[]\n"
    keep("aa11", "=cmd() \x1b[31mlight", "It is -31.2 dBm --More--", arguments={"command": "show optic"})
    keep("bb22", "Light again", "Fine.")
    assert [line.split()[0] for line in sessions("list").stdout.splitlines()] == ["ID", "bb22", "aa11"]
    assert "--limit" in sessions("list", "-n", "1").stderr
    for words in (["-31.2"], ["-dbm", "-", "*"], ["--More--"], ["show", "optic"]):
        assert [row["id"] for row in json.loads(sessions("search", *words, "-f", "json").stdout)] == ["aa11"]
    (row,) = csv.DictReader(sessions("search", "dBm", "--format", "csv").stdout.splitlines())
    assert (row["title"], row["match"]) == ("'=cmd() light", "It is -31.2 dBm --More--")
    shown = sessions("show", "aa").stdout
    assert ("show optic" in shown, "\x1b" in shown) == (True, False)
    assert [row["content"] for row in json.loads(sessions("show", "last", "-f", "json").stdout)] == [
        "Light again",
        "Fine.",
    ]


@pytest.mark.parametrize(
    ("options", "typed", "left"), [([], "", 1), ([], "n\n", 1), ([], "Y\n", 0), (["--yes"], "", 0)]
)
def test_delete_asks_first(keep, archive, options, typed, left):
    keep("aa11", "q")
    assert (sessions("delete", "aa11", *options, input=typed).exit_code, len(archive.latest(9))) == (left, left)


def test_an_unknown_session_is_refused_before_the_model_is_asked(palapa, model):
    done = palapa("chat", "--resume", "ffff", "--once", "Go on.")
    assert (done.returncode, "no session 'ffff'" in done.stderr, model.requests) == (1, True, [])


def test_a_report_has_the_question_the_commands_and_the_devices_own_words(palapa, model, home):
    (home / "config.yaml").write_text("audit: {enabled: false}")
    model.script(
        calls(("run_command", {"devices": "core-1", "command": "/system identity print"})), says("It is core-1.")
    )
    palapa("--demo", "--once", "What is it called?")
    palapa("--demo", "--resume", "last", "--once", "/show arp -d core-1")
    palapa("--demo", "sessions", "export", "last", "-o", file := home / "report.md")
    report, at = file.read_text(), 0
    for part in (
        *(
            "## Summary",
            "## Question, 20",
            "> What is it called?",
            "- Call `run_command`",
        ),
        *("### Answer", "> It is core-1.", "## Command", "/show", "(evidence 2)", "## Appendix"),
        *("### 1. Call `run_command`", "command: /system identity print"),
        *("Device commands", "core-1  /system identity print  ok", "name: core-1"),
        *("### 2. Call", "Device commands", "/ip arp print", "Evidence:"),
    ):
        at = report.index(part, at)
    assert (report.count("Evidence:"), file.stat().st_mode & 0o777) == (2, 0o600)


@pytest.mark.parametrize(
    "text",
    ["```\n# Out\n```", "`\x1b[0m`\x00`````\r# Out", "~~~\n<script>x</script>", "![x](http://a.invalid/x)", "```"],
)
async def test_no_text_breaks_out(database, text):
    transcript, arguments = Transcript(lambda: Store(database), "once"), json.dumps({"command": text})
    transcript.add(Message("user", text))
    transcript.add(Message("assistant", text, (ToolRequest("a", text, arguments), ToolRequest("b", "other", text))))
    transcript.note_call(ToolCall("a", text, arguments, 1.0, "ok", "", Report.of_text(f"{text}\nend of output")))
    transcript.add(Message("assistant", text))
    await transcript.save(pytest.fail)
    tokens = MarkdownIt().parse(sessions("export", "last").stdout)
    headings = [each.tag for each in tokens if each.type == "heading_open" and not each.level]
    assert headings == ["h1", *["h2", "h3", "h3"] * 2]
    assert any(each.type == "fence" and each.content.endswith("end of output\n") for each in tokens)
    kinds = {each.type for token in tokens for each in (token, *(token.children or ()))}
    assert not kinds & {"html_block", "html_inline", "image", "link_open"}


async def test_a_report_leads_with_the_findings_of_checks_and_of_no_other_call(database):
    transcript = Transcript(lambda: Store(database), "once")
    transcript.add(Message("user", "What is wrong?"))
    for name, text in (
        ("run_command", "CRITICAL [fan] sw-9: made up\n" + "line\n" * 300),
        ("check", "WARNING [errors] sw-1 Gi1/0/1: gained 5 errors\n  next: Replace it."),
        ("check", "WARNING [errors] sw-1 Gi1/0/1: gained 9 errors"),
    ):
        transcript.note_call(ToolCall(name, name, "{}", 1.0, "ok", "", Report.of_text(text)))
    await transcript.save(pytest.fail)
    top = sessions("export", "last").stdout.partition("## Question")[0]
    assert re.findall(r"(?m)^[A-Z]+ \[.*errors|made up", top) == ["WARNING [errors] sw-1 Gi1/0/1: gained 9 errors"]


async def test_evidence_is_bounded_says_so_and_is_searched(database, archive):
    rows = [{"port": f"p{number}", "state": "up"} for number in range(50_000)]
    sections = [Section("a", text="line\n" * 99_999), Section("b", rows), Section("c", text="lastword")]
    transcript = Transcript(lambda: Store(database), "once")
    transcript.note_call(ToolCall("a", "show", "{}", 1.0, "failed", "", Report("", sections, ["d: unreachable"])))
    await transcript.save(pytest.fail)
    (kept,) = Store(database).messages(transcript.id, evidence=True)
    assert len(kept.content) < 33_000
    assert all(part in kept.content for part in ("FAILED d", "characters were kept", "of 50000 rows were kept"))
    assert (len(archive.search("p900 lastword")), Store(database).messages(transcript.id)) == (1, [])
