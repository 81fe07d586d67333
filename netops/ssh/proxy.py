"""A ProxyCommand's processes.

They stay in Palapa's process group, since one in the background is stopped when it asks on the terminal. So there is no
group to kill, and no parent to follow once a wrapper has ended: they are known by the streams that they inherit.
"""

import atexit
import os
import signal
import socket
import subprocess
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

_GRACE = 0.3  # seconds in which one that is asking for a password turns the terminal's echo back on
_running: set["Proxy"] = set()


class Proxy:
    """`stderr` must have a name: the number of a nameless file is soon given to another's."""

    def __init__(self, command: str, stream: socket.socket, stderr: IO[bytes] | None) -> None:
        given = (_target("self", each.fileno()) for each in (stream, stderr) if each)
        self._streams = set(filter(None, given))
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", f"exec {command}"], stdin=stream.fileno(), stdout=stream.fileno(), stderr=stderr
        )
        _running.add(self)
        _end_at_exit()

    def end(self) -> None:
        if self in _running:
            _end([self])


@cache
def _end_at_exit() -> None:
    """The exit does not wait for the threads that close connections."""
    atexit.register(lambda: _end(list(_running)))


def _end(proxies: Collection[Proxy]) -> None:
    streams = {stream for proxy in proxies for stream in proxy._streams}
    for number in (signal.SIGTERM, signal.SIGKILL):
        deadline, told = time.monotonic() + _GRACE, set[int]()
        while left := {*(each._process.pid for each in proxies if each._process.poll() is None), *_holders(streams)}:
            for pid in sorted(left - told):
                with suppress(OSError):
                    os.kill(pid, number)
            told |= left
            if time.monotonic() > deadline:
                break
            time.sleep(0.02)
        else:
            break
    _running.difference_update(proxies)


def _holders(streams: set[str]) -> Iterator[int]:
    """What has left the session or all three streams, as ssh's ControlPersist master has, serves others too."""
    session = os.getsid(0)
    for pid in (path.name for path in Path("/proc").glob("[0-9]*")):
        with suppress(OSError):
            is_ours = int(pid) != os.getpid() and os.getsid(int(pid)) == session
            if is_ours and any(_target(pid, number) in streams for number in range(3)):
                yield int(pid)


def _target(pid: str, descriptor: int) -> str | None:
    try:
        return str(Path(f"/proc/{pid}/fd/{descriptor}").readlink()).removesuffix(" (deleted)")
    except OSError:  # also where there is no /proc
        return None
