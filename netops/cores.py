"""Using the machine's cores well from one interpreter."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

_PROCESSOR = 36  # in /proc/self/stat, counted from the field after the program's name


def has_spare_core() -> bool:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1) > 1


def share_one_core() -> None:
    """For the threads of a large sweep, and those that they start. It does nothing outside Linux.

    Only one of them can hold the GIL. Woken on another core, or ahead of the holder, a thread only goes back to sleep.
    """
    with suppress(AttributeError, OSError):
        if os.sched_getscheduler(0) == os.SCHED_OTHER:
            os.sched_setaffinity(0, {_own_core()})
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def leave_that_core(pid: int) -> None:
    """For a child that works beside those threads. Woken by them, it would else be put on their core."""
    with suppress(AttributeError, OSError):
        os.sched_setaffinity(pid, os.sched_getaffinity(pid) - {_own_core()})


@cache
def _own_core() -> int:
    """Where the kernel has put this process, and so away from other busy ones."""
    return int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[_PROCESSOR])
