"""PALAPA_TEST_COMMAND names an installed command to start in place of a fork, wherever no fault is injected."""

import json
import os
import signal
import subprocess

import pytest

from netops.lab.server import Lab
from tests.forked import LIBRARIES, Run, forking
from tests.netops.ssh.scripted import Scripted

LOADED = (
    "palapa_tui.cli.main", "palapa_tui.runtime", "palapa_tui.cli.once", "palapa_tui.dashboard.app",
    "palapa_tui.conversation.recall", "palapa_tui.service.server", "agent.providers.openai_compatible",
    "agent.learning.memory_tool", "agent.learning.skill_tools", "agent.web.browser", "agent.web.search",
    "memory.palapa_agent.sessions", "memory.sessions.store", "netops.network", "netops.ssh.connector", "mcp",
)  # fmt: skip
CONFIG = "Building configuration...\n\nhostname sw-1\n" + "".join(f"vlan {n}\n" for n in range(1, 60)) + "end"


@pytest.fixture(scope="session")
def forker():
    with forking(*LIBRARIES, *LOADED) as launch:
        yield launch


@pytest.fixture
def start(forker):
    """Starts `palapa`. `die_at` kills it at that step of its writing; past `file_size` no file can grow."""
    runs = []

    def start(*arguments, stdin=None, stdout=None, stderr=None, **faults):
        arguments = list(map(str, arguments))

        def launch(descriptors):
            if (command := os.environ.get("PALAPA_TEST_COMMAND")) and not faults:
                streams = dict(zip(("stdin", "stdout", "stderr"), descriptors, strict=True))
                process = subprocess.Popen([command, *arguments], start_new_session=True, **streams)
                return process.pid, process.wait
            return forker(descriptors, arguments, dict(os.environ), **faults)

        runs.append(Run(launch, stdin, stdout, stderr))
        return runs[-1]

    yield start
    for run in runs:
        if run.status is None:
            os.killpg(run.pid, signal.SIGKILL)
            run.finish()


@pytest.fixture
def run(start):
    return lambda *arguments, **options: start(*arguments, **options).finish()


@pytest.fixture
def switches():
    return [Scripted("sw-1", output=CONFIG), Scripted("sw-2", output=CONFIG)]


@pytest.fixture
def lab(home, switches, monkeypatch):
    """The switches, served and in the inventory."""
    with Lab(switches) as lab:
        defaults = {"host": "127.0.0.1", "platform": "cisco_ios", "username": lab.username, "password_env": "PW"}
        devices = "".join(f"  - {{name: {device.name}, port: {device.port}}}\n" for device in lab.devices)
        (home / "inventory.yaml").write_text(f"defaults: {json.dumps(defaults)}\ndevices:\n{devices}")
        monkeypatch.setenv("PW", lab.password)
        yield lab
