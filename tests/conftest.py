"""Every test gets its own home, no keyring, no SSH agent and a model address on which nothing listens."""

import compileall
import gc
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.forked import LIBRARIES, Run, forking
from tests.scripted_model import ScriptedModel

pytest_plugins = ["tests.chat"]

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
PALAPA = str(Path(sys.executable).with_name("palapa"))
ENVIRONMENT = dict(os.environ)


def pytest_configure(config):
    # A shell starts a background job with Ctrl+C ignored, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(50_000)  # as the command does
    if not hasattr(config, "workerinput"):
        # Under PYTHONDONTWRITEBYTECODE, each of the hundreds of commands that the tests start would compile the source.
        for package in ("palapa_tui", "agent", "netops", "memory"):
            compileall.compile_dir(ROOT / package, quiet=2)


def pytest_collection_modifyitems(items):
    # Real routers mostly wait. At the end of the run, they would do so beside idle cores.
    items.sort(key=lambda item: item.path.parent.name != "frr")
    gc.freeze()  # or each whole collection walks every module and every test


@pytest.fixture
def closed_port():
    """A loopback port that this test holds without listening, so that connections are refused."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, closed_port):
    """PALAPA_HOME for this test."""
    user = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(("PALAPA_", "XDG_", "DBUS_", "SSH_")) and not name.startswith("PALAPA_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("PALAPA_HOME", str(user / ".palapa"))
    monkeypatch.setenv("PALAPA_BASE_URL", f"http://127.0.0.1:{closed_port}/v1")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.chdir(user)
    (user / ".palapa").mkdir()
    return user / ".palapa"


@pytest.fixture(autouse=True)
def no_spare_core(monkeypatch):
    """The other workers have them. A sweep's child process would compile every pattern again, for each test."""
    monkeypatch.setattr("netops.collector.has_spare_core", lambda: False)


@pytest.fixture
def model(home, monkeypatch):
    """A scripted model server, which the environment points at."""
    with ScriptedModel() as server:
        monkeypatch.setenv("PALAPA_BASE_URL", server.url)
        monkeypatch.setenv("PALAPA_MODEL", "scripted")
        yield server


@pytest.fixture
def set_zone():
    """Gives a function that sets this process's time zone until the test ends."""
    with pytest.MonkeyPatch.context() as patch:

        def set_zone(zone):
            patch.setenv("TZ", zone)
            time.tzset()

        yield set_zone
    time.tzset()


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the clone."""
    if not SHARED.is_dir():
        pytest.skip("../shared, which holds the real captures, is absent")
    return SHARED


@pytest.fixture(scope="session")
def fork():
    """Only libraries are loaded beforehand, so a run imports Palapa's own modules just as the command does."""
    with forking(*LIBRARIES) as launch:
        yield launch


def read_at_start_up(env):
    names = (name for name in env if name.startswith(("PYTHON", "LANG", "LC_")) and name != "PYTHON_KEYRING_BACKEND")
    return {name: env[name] for name in names}


@pytest.fixture
def palapa(fork):
    """Runs the command, and fails the test on a traceback. It is a fork, unless it needs an interpreter of its own."""

    def run(*args, input="", env=None, timeout=120):
        args, env = list(map(str, args)), {**os.environ, **(env or {})}
        if not input and read_at_start_up(env) == read_at_start_up(ENVIRONMENT):
            done = Run(lambda descriptors: fork(descriptors, args, env)).finish(timeout)
            return subprocess.CompletedProcess(args, done.status, done.out, done.err)
        options = {"capture_output": True, "text": True, "start_new_session": True}
        done = subprocess.run([PALAPA, *args], input=input, env=env, timeout=timeout, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
