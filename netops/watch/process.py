"""What a process needs that runs for months with a thread for each device."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue

_MOST_IDLE = 32  # threads
_M_ARENA_MAX = -8
_RESTARTED = "_PALAPA_RESTARTED"  # glibc hides its own variable from a Python that has capabilities


class Workers:
    """Threads that are used again. Work never waits for one, and none holds up the exit as a pool's would."""

    def __init__(self) -> None:
        self._waiting: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._lock = threading.Lock()
        self._idle = 0

    def start(self, work: Callable[[], None]) -> None:
        with self._lock:
            has_idle, self._idle = self._idle > 0, max(0, self._idle - 1)
        self._waiting.put(work)
        if not has_idle:
            threading.Thread(target=self._serve, name="netops-watch", daemon=True).start()

    def _serve(self) -> None:
        while True:
            self._waiting.get()()
            with self._lock:
                if self._idle >= _MOST_IDLE:
                    return
                self._idle += 1


def without_thread_caches() -> dict[str, str]:
    """The environment for a watcher. Else glibc keeps freed blocks for each thread: 60 kB a device, and growing."""
    tunables = filter(None, ["glibc.malloc.tcache_count=0", os.environ.get("GLIBC_TUNABLES")])
    return {**os.environ, "GLIBC_TUNABLES": ":".join(tunables)}


def restart_without_thread_caches() -> None:
    """glibc reads that setting only as a program starts. The process keeps its ID and its name."""
    is_script = sys.orig_argv[-len(sys.argv) :] == sys.argv and os.sep in sys.argv[0]
    if not os.environ.pop(_RESTARTED, None) and is_script and sys.platform == "linux":
        with suppress(OSError):
            os.execve(sys.argv[0], sys.argv, without_thread_caches() | {_RESTARTED: "1"})


def share_one_heap() -> None:
    """glibc gives threads eight heaps a core, and each keeps the most that it ever held. With the GIL, one will do."""
    with suppress(AttributeError):  # another C library
        _c_library().mallopt(_M_ARENA_MAX, 1)


def give_back_memory() -> None:
    """Return the heap's free pages to the system."""
    with suppress(AttributeError):
        _c_library().malloc_trim(0)


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)
