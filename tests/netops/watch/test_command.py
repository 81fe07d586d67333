"""`palapa watch` as a process, against the lab over SSH."""

import gc
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from netops.lab.campus import build_campus
from netops.lab.campus.faults import inject
from netops.lab.server import Lab
from netops.parsing.template import Template
from palapa_tui.runtime import Runtime
from palapa_tui.watching.running import watching

PALAPA = str(Path(sys.executable).with_name("palapa"))
GUIDE = Path(__file__).parents[3] / "docs" / "watching.md"


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.1)


@pytest.fixture
def lab(home, monkeypatch):
    campus = build_campus(4)
    with Lab.of_campus(campus) as lab:
        lab.campus = campus
        monkeypatch.setenv("LAB_PASSWORD", lab.password)
        keys = ("name", "host", "port", "platform", "username")
        devices = [{key: getattr(each, key) for key in keys} | {"password_env": "LAB_PASSWORD"} for each in lab.devices]
        (home / "inventory.yaml").write_text(json.dumps({"devices": devices}))
        # No time-out of the settings ends within the test.
        (home / "config.yaml").write_text(
            "network: {connect_timeout: 600, read_timeout: 600}\nchecks: {second_reading_seconds: 0}"
        )
        yield lab


@pytest.fixture
def watch(tmp_path):
    """Starts a watcher. Its `output()` is all that it has printed."""
    started = []

    def watch():
        path = tmp_path / f"output-{len(started)}"
        with path.open("w") as file:
            started.append(subprocess.Popen([PALAPA, "watch", "--interval", "1"], stdout=file, stderr=file))
        started[-1].output = path.read_text
        return started[-1]

    yield watch
    for each in started:
        each.kill()
        each.wait()


def test_from_its_start_to_its_end(lab, home, watch, palapa, monkeypatch):
    def status():
        done = palapa("watch", "--status", "--format", "json")
        return json.loads(done.stdout)[0], done.stderr

    inject(lab.campus, "bgp-down")
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.perturb=0")
    watcher = watch()
    eventually(lambda: "[bgp-down]" in watcher.output())
    row = status()[0]
    assert list(row) == ["running", "pid", "devices", "interval", "behind"]
    assert list(row.values())[:4] == [True, watcher.pid, 4, 1]
    if sys.platform == "linux":
        process = Path(f"/proc/{watcher.pid}")
        assert (process / "comm").read_text() == "palapa\n"
        # glibc may cut the list at its colons as it reads it.
        assert re.search(rb"tcache_count=0.glibc.malloc.perturb=0", (process / "environ").read_bytes())
    assert palapa("watch").returncode == 2
    assert [len(each.passwords) for each in lab.records.values()] == [1] * 4

    lab.drop_connections()
    eventually(lambda: all(len(each.passwords) > 1 for each in lab.records.values()))
    inventory = (home / "inventory.yaml").read_text()
    (home / "inventory.yaml").write_text("devices: [")
    eventually(lambda: "last good inventory" in watcher.output())
    (home / "inventory.yaml").write_text(inventory)
    assert "[unreachable]" not in watcher.output()

    lab.black_hole(last := lab.devices[-1].name)
    eventually(lambda: f"[unreachable] {last}" in watcher.output())
    watcher.kill()
    watcher.wait()
    row, remark = status()
    assert not row["running"]
    assert "The watcher stopped" in remark

    again = watch()
    eventually(lambda: "Watching 4 devices" in again.output())
    os.kill(again.pid, signal.SIGTERM)
    assert again.wait(30) == 143
    assert "Traceback" not in watcher.output() + again.output()


def test_it_keeps_the_audit_record_within_its_setting(lab, home, monkeypatch):
    (home / "config.yaml").write_text("audit: {watch_mb: 7}")
    monkeypatch.setattr(gc, "set_threshold", lambda *_: None)
    monkeypatch.setattr("netops.watch.watcher.share_one_heap", lambda: None)
    monkeypatch.setattr(Template, "lines_remembered", Template.lines_remembered)
    monkeypatch.setattr("netops.watch.schedule.Schedule.start", lambda *_: [])
    sizes, deadline = [], time.monotonic() + 90
    with Runtime() as runtime:
        monkeypatch.setattr(runtime.audit, "expire", sizes.append)
        with watching(runtime, "all", 0.1, print) as watcher:
            watcher.run(until=lambda: len(sizes) > 1 or time.monotonic() > deadline)
    assert sizes[:2] == [7, 7]


@pytest.mark.parametrize("interval", ["0", "nan"])
def test_an_interval_that_is_none_is_refused(palapa, interval):
    done = palapa("watch", "--interval", interval)
    assert (done.returncode, done.stderr) == (2, "--interval takes seconds, from 1 to 86,400.\n")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is absent")
def test_systemd_accepts_the_unit_in_the_guide(tmp_path):
    (unit,) = re.findall(r"```ini\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    path = tmp_path / "palapa-watch.service"
    path.write_text(unit.replace("/usr/local/bin/palapa", PALAPA))
    done = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert path.name not in done.stderr  # an unknown key is only a warning
