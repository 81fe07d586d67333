"""Runs the `palapa` entry point in forks of one process that has done the imports, which are most of a run's cost.

The arguments are a socket's descriptor, and the modules to import. A request is JSON on that socket. One that comes
with three descriptors starts a run, and is answered with its process id. One without is a process id, and is answered
with its exit status.
"""

import gc
import json
import os
import resource
import signal
import socket
import sqlite3
import sys
import time
from contextlib import suppress
from importlib import import_module
from itertools import count

CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.truncate")


def die_at_write(number):
    """SIGKILL this process at its `number`th step of writing to its home: a change to a file, or a statement."""
    steps, home, connect = count(1), os.environ["PALAPA_HOME"], sqlite3.connect

    def step(first=lambda: None):
        if next(steps) == number:
            with suppress(OSError):
                first()
            os.kill(os.getpid(), signal.SIGKILL)

    def audited(event, arguments):
        if event == "open" and str(arguments[0]).startswith(home) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            step(lambda: os.open(arguments[0], arguments[2], 0o600))  # opened, so perhaps emptied, and not yet written
        elif event in CHANGES and str(arguments[0]).startswith(home):
            step()

    def traced(statement):
        if statement.split()[0].upper() in ("INSERT", "UPDATE", "DELETE", "REPLACE", "ALTER", "DROP", "COMMIT"):
            step()

    def connect_traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(traced)
        return connection

    sys.addaudithook(audited)
    sqlite3.connect = connect_traced


def choose_model(name):
    """The one write to the config, which only the dashboard's set-up makes."""
    from palapa_tui.runtime import USER_ERRORS, Runtime

    try:
        Runtime().choose_model(os.environ["PALAPA_BASE_URL"], name)
    except USER_ERRORS as error:
        return str(error)
    return 0


def run(descriptors, arguments, env, folder, die_at=None, file_size=None, choose=None):
    os.setsid()
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    os.chdir(folder)
    sys.argv = ["palapa", *arguments]
    from palapa_tui.cli.main import main

    if file_size is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))
    if die_at:
        die_at_write(die_at)
    sys.exit(choose_model(choose) if choose else main())


if __name__ == "__main__":
    for name in sys.argv[2:]:
        import_module(name)
    gc.freeze()
    channel = socket.socket(fileno=int(sys.argv[1]))
    while (request := socket.recv_fds(channel, 1 << 18, 3))[0]:
        body, descriptors = json.loads(request[0]), request[1]
        if not descriptors:
            answer = os.waitstatus_to_exitcode(os.waitpid(body, 0)[1])
        elif not (answer := os.fork()):
            channel.close()
            run(descriptors, **body)
        for descriptor in descriptors:
            os.close(descriptor)
        channel.send(str(answer).encode())
