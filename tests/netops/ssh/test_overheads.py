"""What makes a large sweep cheap must change nothing else."""

import os
import subprocess
import sys
import time

import pytest

from netops.job import Job
from netops.lab.quirks import Quirks
from netops.ssh import client, shell
from tests.netops.ssh.scripted import OUTPUT, Scripted


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux places threads.")
def test_only_the_threads_of_a_large_sweep_keep_to_one_core(serve, monkeypatch):
    lab, network = serve([Scripted("a"), Scripted("b")])
    allowed, seen = os.sched_getaffinity(0), []

    job = Job(progress=lambda _: seen.append(os.sched_getaffinity(0)), routine=True)  # so it is called in the visit
    network.run(lab.devices, ["show version"], job)
    assert seen == [allowed] * 2
    monkeypatch.setattr(client, "CROWD", 1)
    network.run(lab.devices, ["show version"], job)
    assert seen[2] == seen[3] <= allowed
    assert len(seen[2]) == 1
    assert os.sched_getaffinity(0) == allowed


def test_a_prompt_is_not_held_back_with_the_log_line_behind_it(serve, monkeypatch):
    monkeypatch.setattr(shell, "_QUIET", 30)
    lab, network = serve([Scripted("a")], {"a": Quirks(log_lines=True)})
    started = time.monotonic()
    assert [each.text for each in network.run(lab.devices, ["show version"] * 2)] == [OUTPUT] * 2
    assert time.monotonic() - started < 30


def test_match_exec_still_works_though_invoke_is_imported_late(tmp_path):
    script = """
import sys
from netops.ssh.libraries import load_paramiko
load_paramiko()
import paramiko
assert "invoke" not in sys.modules
config = paramiko.SSHConfig.from_text("Match exec false\\n Port 1\\nMatch exec true\\n Port 2")
assert config.lookup("sw")["port"] == "2"
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path, stdin=subprocess.DEVNULL)
