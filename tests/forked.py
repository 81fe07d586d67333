"""Starting `palapa` through tests/forking.py."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

LIBRARIES = (
    "anyio._backends._asyncio", "asyncssh", "charset_normalizer", "httpcore", "httpcore2", "httpx", "keyring",
    "netmiko", "openai", "openai.resources.chat", "pydantic", "regex", "rich.console", "rich.table", "ruamel.yaml",
    "sqlalchemy.dialects.sqlite", "sqlmodel", "textfsm", "typer", "yaml",
)  # fmt: skip


class Run:
    """A started `palapa`. After `finish` it has `status`, `out` and `err`."""

    def __init__(self, launch, stdin=None, stdout=None, stderr=None):
        (out, out_end), (err, err_end) = os.pipe(), os.pipe()
        with Path(os.devnull).open() as nothing:
            self.pid, self._wait = launch([stdin or nothing.fileno(), stdout or out_end, stderr or err_end])
        os.close(out_end)
        os.close(err_end)
        self._stdout, self.stderr, self.status = os.fdopen(out), os.fdopen(err), None

    def finish(self, seconds=60):
        with ThreadPoolExecutor() as readers, self._stdout, self.stderr:
            try:
                self.out, self.err = readers.map(lambda pipe: pipe.read(), (self._stdout, self.stderr), timeout=seconds)
            except TimeoutError:
                os.killpg(self.pid, signal.SIGKILL)
                raise
            finally:
                self.status = self._wait()
        assert "Traceback" not in self.err, self.err
        return self

    @property
    def rows(self):
        return json.loads(self.out)


@contextmanager
def forking(*modules):
    """Gives a function that starts a run, and returns its process id and what waits for its exit status."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    # -B: under a limit on the size of files, Python would leave half a .pyc behind.
    command = [sys.executable, "-BP", Path(__file__).with_name("forking.py"), str(theirs.fileno()), *modules]
    # Python notes at start-up whether its streams can seek, and those of a run cannot.
    pipes, turn = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE), threading.Lock()
    with subprocess.Popen(command, pass_fds=[theirs.fileno()], **pipes) as process, ours:
        theirs.close()

        def ask(body, descriptors=()):
            with turn:
                socket.send_fds(ours, [json.dumps(body).encode()], descriptors)
                answer = ours.recv(64)
            assert answer, process.stderr.read().decode()
            return int(answer)

        def launch(descriptors, arguments, env, **faults):
            pid = ask({"arguments": arguments, "env": env, "folder": str(Path.cwd()), **faults}, descriptors)
            return pid, lambda: ask(pid)

        yield launch
