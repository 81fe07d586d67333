"""A signal during a shell command, an MCP call and a device command leaves no process or connection behind."""

import json
import os
import pty
import signal
import socket
import sys
import termios
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

from netops.lab.quirks import Quirks
from tests.agent.helpers import processes_with
from tests.scripted_model import calls
from tests.system.faults.support import eventually, stored

# A ProxyCommand that, unlike `ssh -W`, does not end with its input. Its child does not end on SIGTERM either.
RELAY = """
import os, select, signal, socket, sys, time
if not os.fork():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(100)
    sys.exit()
device = socket.create_connection(sys.argv[1:])
ends = {0: device.fileno(), device.fileno(): 1}
while data := os.read(ready := select.select(ends, [], [])[0][0], 1 << 16):
    os.write(ends[ready], data)
time.sleep(100)
"""
CALLS = {"bash": ("bash", {"command": "touch bash-called; sleep 100"}), "mcp": ("mcp_slow_wait", {})}


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def mark(home, lab, monkeypatch):
    """The variable that every process of this test carries. The switches stall, behind a ProxyCommand."""
    lab.quirks = dict.fromkeys(lab.records, Quirks(stalls="show clock"))
    (home.parent / "relay").write_text(RELAY)
    (home.parent / ".ssh").mkdir()
    (home.parent / ".ssh" / "config").write_text(
        f"Host *\n  ProxyCommand {sys.executable} -S {home.parent}/relay %h %p\n"
    )
    monkeypatch.setenv("MARK", value := uuid4().hex)
    yield f"MARK={value}"
    for pid in processes_with(f"MARK={value}"):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def once(start, stack):
    return start("--once", "Wait.")


def serve(start, stack):
    run = start("serve", "--port", "0")
    greeting = run.stderr.readline()
    assert greeting.startswith("Serving on http://127.0.0.1:"), greeting
    address = urlsplit(greeting.split()[-1])
    body = json.dumps({"messages": [{"role": "user", "content": "Wait."}]})
    head = f"POST /chat HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Type: application/json\r\n"
    client = stack.enter_context(socket.create_connection((address.hostname, address.port)))
    client.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    return run


def dashboard(start, stack):
    keyboard, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (30, 100))
    modes, screen = termios.tcgetattr(terminal), bytearray()
    run = start(stdin=terminal, stdout=terminal, stderr=terminal)

    def watch():
        with suppress(OSError):
            while shown := os.read(keyboard, 1 << 16):
                screen.extend(shown)
        os.close(keyboard)

    def restored():
        left = termios.tcgetattr(terminal)
        os.close(terminal)
        watcher.join(10)
        assert left == modes
        assert b"Traceback" not in screen
        assert screen.rindex(b"\x1b[?1049l") > screen.rindex(b"\x1b[?1049h")  # the shell's own screen is back

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    stack.callback(restored)
    eventually(lambda: b"sw-2" in screen)
    os.write(keyboard, b"Wait.")
    eventually(lambda: b"Wait." in screen)
    os.write(keyboard, b"\r")
    return run


def assert_all_ended(run, number, lab, mark):
    eventually(lambda: all("show clock" in lab.received(name) for name in lab.records))
    os.kill(run.pid, number)
    run.finish(20)
    eventually(lambda: not processes_with(mark) and not lab.open_connections, 10)


@pytest.mark.parametrize(
    ("front", "tool", "number"),
    [
        (once, "bash", signal.SIGINT),
        (once, "mcp", signal.SIGTERM),
        (serve, "bash", signal.SIGTERM),
        (serve, "mcp", signal.SIGINT),
        (dashboard, "bash", signal.SIGTERM),
        (dashboard, "mcp", signal.SIGINT),
    ],
)
def test_during_a_turn(start, stack, model, home, lab, mark, tool, front, number):
    script = str(Path(__file__).with_name("stalling_mcp.py"))
    server = {"command": sys.executable, "args": ["-S", script], "env": {"MARK": os.environ["MARK"]}}
    config = {"mcp_servers": {"slow": server}, "tools": {"bash": {"allow_patterns": ["touch"]}}}
    (home / "config.yaml").write_text(json.dumps(config))
    (home / "watching").write_text("off")  # or the dashboard's question about it takes the keys
    model.script(calls(("run_command", {"devices": "all", "command": "show clock"}), CALLS[tool]))
    run = front(start, stack)
    eventually(Path(f"{tool}-called").exists)
    assert_all_ended(run, number, lab, mark)
    assert run.status == (0 if front is dashboard and number == signal.SIGINT else 128 + number)
    assert all(line.startswith(("> ", "< ", "  ")) for line in run.err.splitlines()), run.err
    messages = stored(home, "SELECT role, content FROM chat_messages WHERE role != 'evidence' ORDER BY id")
    assert [role for role, _ in messages] == ["user", "assistant", "tool", "tool", "assistant"], messages
    assert messages[-1][1] == "(This reply was interrupted.)"
    audited = stored(home, "SELECT action, count(*) FROM audit_log GROUP BY action")
    assert audited == [("device_command", 2), ("tool_call", 2)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_during_run(start, home, lab, mark, number):
    run = start("run", "-d", "all", "show clock")
    assert_all_ended(run, number, lab, mark)
    assert (run.status, run.out) == (128 + number, "")
    assert stored(home, "SELECT target FROM audit_log ORDER BY target") == [("sw-1",), ("sw-2",)]
