import json
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.conftest import PALAPA
from tests.scripted_model import DROP, STALL, calls, chunk, says

QUESTION = {"messages": [{"role": "user", "content": "Hello?"}]}


@pytest.fixture
def serve(model, home):
    with ExitStack() as stack:

        def start(config=""):
            (home / "config.yaml").write_text(config)
            process = stack.enter_context(
                subprocess.Popen([PALAPA, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True)
            )
            stack.callback(
                lambda: (process.terminate(), process.stderr.read() == "" or pytest.fail("it wrote to stderr"))
            )
            return stack.enter_context(httpx.Client(base_url=process.stderr.readline().split()[-1], timeout=60))

        yield start


def events_of(response):
    return [json.loads(line.removeprefix("data: ")) for line in response.text.splitlines() if line]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def stored(home, query):
    with closing(sqlite3.connect(home / "sessions.db")) as database:
        return database.execute(query).fetchall()


def test_chat(serve, model, home):
    client = serve()
    (keep := home.parent / "keep").touch()
    model.script(calls(("bash", {"command": "rm keep"})), says("Not ", "done."), [chunk(content="The"), DROP])
    earlier = [{"role": "user", "content": "First?"}, {"role": "assistant", "content": "One."}]
    response = client.post("/chat", json={"messages": earlier + QUESTION["messages"]})
    assert response.headers["content-type"].startswith("text/event-stream")
    events = events_of(response)
    assert [event["type"] for event in events] == ["tool_start", "tool_call", "delta", "delta", "notice", "done"]
    assert (events[1]["state"], keep.exists()) == ("denied", True)
    assert model.requests[0]["messages"][1:3] == earlier

    error, _ = events_of(client.post("/chat", json=QUESTION))[-2:]
    assert "broke off" in error["message"]
    assert len(model.requests[-1]["messages"]) == 2
    assert stored(home, "SELECT source FROM chat_sessions") == [("api",), ("api",)]


def test_an_answer_in_palapas_own_words_comes_as_a_delta(serve):
    order = {"messages": [{"role": "user", "content": "Reboot the core switch"}]}
    events = events_of(serve("model: {help: guided}").post("/chat", json=order))
    assert [event["type"] for event in events] == ["delta", "output", "notice", "done"]
    assert events[0]["content"].startswith("I cannot make changes")


def test_turns_are_capped_and_a_disconnect_cancels_one(serve, model, home):
    client = serve("api: {max_turns: 1}")
    model.script([chunk(content="The"), STALL], says("Next."))
    with client.stream("POST", "/chat", json=QUESTION) as response:
        lines = response.iter_lines()
        assert "The" in next(lines)
        assert client.post("/chat", json=QUESTION).status_code == 429
    eventually(lambda: client.post("/chat", json=QUESTION).status_code == 200)
    assert stored(home, "SELECT count(*) FROM chat_messages WHERE content LIKE '%interrupted%'") == [(1,)]


def test_lists_and_health(serve, model, home):
    (home / "inventory.yaml").write_text("devices: [{name: a, host: 192.0.2.1, platform: ios, password_env: PW}]")
    (home / "skills" / "crc").mkdir(parents=True)
    (home / "skills" / "crc" / "SKILL.md").write_text("---\ndescription: CRC errors.\n---\n")
    client = serve()
    assert [(each["name"], each["platform"]) for each in client.get("/devices").json()] == [("a", "cisco_ios")]
    assert client.get("/skills").json() == [{"name": "crc", "description": "CRC errors.", "tags": []}]
    assert client.get("/health").json()["status"] == "ok"
    model.models.clear()
    (home / "inventory.yaml").write_text("devices: [")
    health = client.get("/health").json()
    assert (health["status"], "ollama pull" in health["model_state"], "inventory.yaml" in health["config_state"]) == (
        "degraded",
        True,
        True,
    )
    assert "inventory.yaml" in client.get("/devices").json()["detail"]


def test_refusals(serve, model):
    client = serve("api: {token: s3cret}")
    token = {"Authorization": "Bearer s3cret"}
    for headers, body, status in [
        ({}, QUESTION, 401),
        ({"Authorization": "Bearer s3cre"}, QUESTION, 401),
        (token | {"Host": "elsewhere.example"}, QUESTION, 403),
        (token | {"Host": "localhost.elsewhere.example"}, QUESTION, 403),
        (token | {"Origin": "https://elsewhere.example"}, QUESTION, 403),
        (token | {"Origin": "null"}, QUESTION, 403),
        (token, {"messages": []}, 422),
        (token, {"messages": [{"role": "assistant", "content": "x"}]}, 422),
        (token, {"messages": [{"role": "user", "content": "x" * 1_000_001}]}, 413),
    ]:
        assert client.post("/chat", json=body, headers=headers).status_code == status, headers
    assert client.post("/chat", content=b"\xff{", headers=token).status_code == 422
    assert client.get("/skills", headers=token).status_code == 200
    assert model.requests == []


def test_serving_beyond_loopback_needs_a_token(palapa):
    done = palapa("serve", "--host", "0.0.0.0", "--port", "0", timeout=30)
    assert (done.returncode, "api.token" in done.stderr) == (2, True)


def test_it_runs_a_routine_that_comes_due(serve, model, palapa, home):
    model.script(says("NO_UPDATE"))
    palapa("routine", "add", "soon", "Any news?", "--at", (datetime.now(UTC) + timedelta(days=1)).isoformat())
    serve()
    with closing(sqlite3.connect(home / "sessions.db")) as database, database:
        database.execute("UPDATE routines SET next_run = '2020-01-01 00:00:00.000000'")
    eventually(lambda: stored(home, "SELECT next_run, last_status FROM routines") == [(None, 0)])
    assert len(model.requests) == 1
