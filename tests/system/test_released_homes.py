"""A home as each release wrote it, stored by scripts/store_home.py, opens with all that it held."""

import hashlib
import json
import re
import sqlite3
import tarfile
import threading
from collections import Counter
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from netops.lab.campus.faults import inject
from netops.lab.render import simulate
from netops.lab.server import Lab
from scripts.store_home import FOLDER, PASSWORD_VARIABLE, Taped, serve_in, small_campus
from tests.scripted_model import says


@pytest.fixture(params=sorted(FOLDER.iterdir()), ids=lambda path: path.name.removesuffix(".tar.xz"))
def printed(request, home, monkeypatch):
    """Unpacks the home, and gives what the release printed of it."""
    monkeypatch.setenv("TZ", "UTC")
    with tarfile.open(request.param) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    said = json.loads(files.pop("printed.json"))
    for name, content in files.items():
        (path := home / name.removeprefix("home/")).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o600)
    return said


@pytest.fixture
def replies(printed):
    """What each device last told the release, but for the time. A test that changes a device takes them out."""
    return {
        device: {command: reply for command, reply in given.items() if "clock" not in command}
        for device, given in printed["replies"].items()
    }


@pytest.fixture
def campus(replies, home, monkeypatch):
    """The campus as the release last saw it. Today's lab answers only the commands that the release did not send."""
    campus = small_campus()
    inject(campus, "power-supply")
    inject(campus, "telnet")
    with Lab([Taped(each, replies[each.name]) for each in simulate(campus)]) as lab:
        serve_in(home, lab, campus)
        monkeypatch.setenv(PASSWORD_VARIABLE, lab.password)
        yield campus


def rows(done):
    return json.loads(done.stdout)


def test_it_lists_all_that_the_release_listed(campus, printed, palapa, home):
    for command, before in printed["listings"].items():
        now = json.loads(palapa(*command.split(), "--format", "json").stdout.replace(str(home), "~"))
        if command.startswith("audit"):  # the listings after it read devices, which added entries
            now = now[: len(before)]
        assert before and len(now) == len(before), command
        assert [{name: row[name] for name in old} for row, old in zip(now, before, strict=True)] == before, command
    # The report has since moved its calls to an appendix, and numbered them.
    report = re.sub(r"(?m)^### \d+\. ", "### ", palapa("sessions", "export", "last").stdout)
    assert not Counter(printed["export"].strip().split("\n\n")) - Counter(report.strip().split("\n\n"))
    assert palapa("audit", "verify").returncode == 0
    assert "ether5 on core-2 flaps by design" in palapa("lessons", "list", "--format", "json").stdout


def test_a_session_goes_on_with_its_calls_and_the_notes(printed, palapa, model):
    model.script(says("Still raining."))
    assert "Still raining." in palapa("--resume", "last", "--once", "And now?").stdout
    told = [each["content"] for each in printed["listings"]["sessions show last"] if each["role"] == "tool"]
    assert len(told) == 3 and model.results(0) == told
    prompt = model.requests[0]["messages"][0]["content"]
    assert "The radio to the farm drops in rain." in prompt and "Works nights." in prompt


def test_nothing_has_changed_since_its_snapshot_and_backups(campus, palapa):
    assert rows(palapa("diff", "worn", "--format", "json")) == []
    assert {row["status"] for row in rows(palapa("backup", "--format", "json"))} == {"unchanged"}


def test_a_host_that_has_gone_is_found_where_it_was_seen(campus, replies, printed, palapa):
    host = printed["host"]
    for each in replies.values():
        each.clear()
    for port in campus.nodes[host["device"]].ports:
        port.hosts = ()
    said = palapa("find", host["ip"]).stdout
    assert "last seen" in said.lower() and host["device"] in said and host["interface"] in said


def test_the_far_end_of_a_dead_link_is_known_from_its_baseline(campus, replies, palapa):
    for each in replies.values():
        each.clear()
    cut = inject(campus, "uplink-down")
    for port in (port for node in campus.nodes.values() for port in node.ports):
        port.description = ""
    ends = []
    for flags in ((), ("--relearn",)):
        found = rows(palapa("check", *flags, "--format", "json"))
        ends.append([{row["device"], row["far_device"]} for row in found if row["check"] == "uplink-down"])
    assert ends[0] == [{cut.device, cut.far_device}] != ends[1]


def test_what_was_told_is_not_told_again_and_the_outbox_is_delivered(campus, printed, palapa, home):
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        target = f"json://127.0.0.1:{server.server_port}/"
        # A target is stored by its URL's digest, and the release's port may be taken here.
        old, new = (hashlib.sha256(url.encode()).hexdigest()[:16] for url in (printed["target"], target))
        database = next(filter(Path.exists, (home / "network.db", home / "sessions.db")))  # 0.1.0 had only the second
        with closing(sqlite3.connect(database)) as connection, connection:
            renamed = "UPDATE named_state SET name = replace(name, :old, :new), value = replace(value, :old, :new)"
            connection.execute(renamed, {"old": old, "new": new})
        done = palapa("check", "--changes-only", "--notify", target)
        server.shutdown()
    assert (done.stdout, done.returncode) == ("", 1)
    (message,) = received
    assert "power-supply" in message["message"]
