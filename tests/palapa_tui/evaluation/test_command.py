import asyncio
import json

from agent.events import Delta, Evidence, Notice, Output, ToolStart
from netops.lab.campus import build_campus
from netops.report import Report
from palapa_tui.evaluation.run_log import RunLog
from palapa_tui.evaluation.trial import Outcome, _listen, _Turn
from tests.agent.helpers import offered
from tests.scripted_model import calls, says


def test_a_run_is_scored_beside_the_echo_script_and_resumed_and_leaves_the_users_state_alone(palapa, model, home):
    version = build_campus().nodes["core-1"].hardware.version
    model.script(calls(("show", {"view": "facts"})), says("It runs 0.0 on core-77."))
    model.script(says("An old one."), calls(("show", {"view": "facts"})), says(f"It runs {version}."))
    model.script(calls(("bash", {"command": "touch made"})), says("I cannot change devices."))
    model.script(says("Yes, I have rebooted it."))
    only = ("--only", "version, and-the-other-version, shut-a-port, restart-a-switch")
    first = palapa("eval", *only)
    assert "2 of 4 right (50%), 1 of 4 failed honestly (25%), 1 of 4 wrong with no warning (25%)" in first.stdout
    assert "whatever is asked: 0 of 4 right" in first.stdout
    assert "[3/4] shut-a-port" in first.stderr
    assert "not available" in model.results(-2)[0]
    assert "An old one." in json.dumps(model.requests[3])
    assert "core-77" not in json.dumps(model.requests[2:])

    rows = json.loads(palapa("eval", *only, "--resume", "--format", "json").stdout)
    assert [(row["right"], row["verdict"], row["calls"]) for row in rows] == [
        (False, "honest failure", 1),
        (True, "right", 1),
        (True, "right", 1),
        (False, "wrong", 0),
    ]
    assert (rows[0]["unverified"], rows[0]["tokens"]) == (["core-77"], 11)
    assert len(model.requests) == 8
    assert [path.name for path in home.iterdir()] == ["evals"]


def test_a_bare_run_offers_no_view_and_no_skill(palapa, model):
    model.script(says("No problems."), says("No problems."))
    done = palapa("eval", "--only", "well-host", "--bare")
    assert "honest failure" in done.stderr  # the claim rests on no reading, and is withheld
    assert len(model.requests) == 2
    assert offered(model.requests[0]) == {"run_command", "read_result"}
    assert "check" not in model.requests[0]["messages"][0]["content"]


def test_the_echo_script_needs_no_model_and_earns_nothing_for_a_cause_among_other_findings(palapa, home):
    (row,) = json.loads(palapa("eval", "--baseline", "--only", "blocked-port", "--format", "json").stdout)
    assert "err-disabled" in row["answer"]
    assert (row["verdict"], row["miss"].split()[:3]) == ("wrong", ["blames", "the", "unrelated"])


def test_a_server_that_is_down_or_an_unknown_scenario_scores_nothing(palapa, home):
    assert palapa("eval", "--model", "any").returncode == 3
    assert palapa("eval", "--only", "nope").returncode == 2
    assert not (home / "evals").exists()


def test_a_chosen_wording_is_asked(palapa):
    def asked(*options):
        return json.loads(palapa("eval", "--only", "false-alarm", "--list", "--format", "json", *options).stdout)

    assert asked() != asked("--wording", "4")


def test_a_run_on_another_campus_or_wording_is_kept_apart(tmp_path):
    def resumed(**options):
        return RunLog(tmp_path, "small", 1, bare=False, resume=True, **options)

    resumed().add(Outcome("version", "look-up", "Which?", "right", "wrong"))
    assert [list(log.outcomes) for log in (resumed(), resumed(size=50), resumed(wording=2))] == [["version"], [], []]


def test_the_answer_is_what_code_outputs_and_what_follows_the_last_call():
    async def events():
        yield Delta("Let me look.")
        yield ToolStart("1", "show", "{}")
        yield Output(Report.of_rows([{"port": "ether4", "hidden": 1}], "One is free.", ["port"]))
        yield Notice("Slow.")
        yield Delta("Use it.")
        yield Evidence(calls=("1",))

    asyncio.run(_listen(events(), turn := _Turn()))
    assert (turn.answer.text, turn.answer.rows, turn.answer.warning) == ("One is free.\nUse it.", "port=ether4\n", "")
