"""The watcher that a dashboard starts. It ends when its standard input does, so it cannot outlive the dashboard.

Each line of its input is JSON: first the plan, and then the logins, whenever they change. So no password is in its
arguments, its environment or a file. It prints one line: the reason, if it ends of itself.
"""

import gc
import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from netops.credentials import Login
from palapa_tui.runtime import Runtime, explained
from palapa_tui.watching.running import note_signals, watching

_NICENESS = 10  # keys come first
_LAST_WORDS = 15  # seconds in which it may end in good order


def main() -> None:
    gc.set_threshold(50_000)
    try:
        if plan := _next_message():
            _watch(plan)
    except Exception as error:
        with suppress(OSError):
            print(" ".join(explained(error).split()), flush=True)
        sys.exit(1)


def _watch(plan: dict[str, Any]) -> None:
    config_file = Path(plan["config_file"]) if plan["config_file"] else None
    with Runtime(plan["demo"], config_file) as runtime:
        runtime.warn = lambda _: None  # the dashboard has the same warnings, and the heartbeat carries the watcher's
        if plan["day"]:
            from palapa_tui.demo.day import Day

            runtime.store_demo_day(Day(*plan["day"]))
        if not (message := _next_message()):
            return
        runtime.demo_folder = Path(message["demo_folder"]) if message["demo_folder"] else None

        def take(message: dict[str, Any]) -> None:
            runtime.credentials.hold_only({name: Login(*parts) for name, parts in message["logins"].items()})

        take(message)
        _give_way()
        received = note_signals()
        with watching(runtime, "all", plan["interval"], say=lambda _: None) as watcher:
            orphaned = threading.Event()
            threading.Thread(
                target=_listen, args=(take, watcher.retry_logins, orphaned), name="watch-parent", daemon=True
            ).start()
            watcher.run(until=lambda: orphaned.is_set() or bool(received))


def _give_way() -> None:
    """Linux may share the CPU by sessions first, and this process has a session of its own."""
    os.nice(_NICENESS)
    with suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(_NICENESS))


def _listen(take: Callable[[dict[str, Any]], None], retry: Callable[[], None], orphaned: threading.Event) -> None:
    try:
        while message := _next_message():
            take(message)
            retry()
    finally:
        signal.alarm(_LAST_WORDS)  # the kernel ends it: among hundreds of threads, this one may wait minutes to run
        orphaned.set()


def _next_message() -> dict[str, Any] | None:
    line = _input().readline()
    return json.loads(line) if line.endswith(b"\n") else None


@cache
def _input() -> BinaryIO:
    """Not `sys.stdin`, which Python cannot close at exit while a thread is reading it."""
    return open(0, "rb", closefd=False)


if __name__ == "__main__":
    main()
