"""Seeing to it that the home is watched while a dashboard is open."""

from __future__ import annotations

import json
import math
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from typing import TYPE_CHECKING

from netops.errors import InputError
from netops.files.text import read_text, replace_file
from netops.watch.process import without_thread_caches
from netops.watch.relay.lock import holder
from palapa_tui.runtime import Runtime, explained
from palapa_tui.watching import DEFAULT_INTERVAL

if TYPE_CHECKING:
    from palapa_tui.demo.passing import Passing

_DEMO_INTERVAL = 5
_TICK = 0.5  # seconds
_GRACE = 60  # seconds in which a watcher that is not ours may come back, as a service does that is being restarted
_BETWEEN_STARTS = 30  # seconds, for a watcher that keeps ending
_ENDING = 3  # seconds that a dashboard waits for its watcher to end


class Supervisor:
    """While `on`, it runs a watcher as a child process, unless the home has another. It works in a thread.

    `choice` is what the user once answered, or None. `changed` is called from that thread. `problem` is then why the
    watcher has stopped, until it is told. One that had begun to watch is started again.
    """

    def __init__(self, runtime: Runtime) -> None:
        self.interval = runtime.config.network.poll_interval or (_DEMO_INTERVAL if runtime.demo else DEFAULT_INTERVAL)
        self.on = False
        self.changed: Callable[[], object] = lambda: None
        self.problem = ""
        self._runtime = runtime
        self._choice_file = runtime.state_dir / "watching"
        self._child: _Child | None = None
        self._passing: Passing | None = None
        self._start_at = -math.inf
        self._woken, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="watch-supervisor", daemon=True)

    @property
    def can_watch(self) -> bool:
        return self._runtime.config.network.enabled and not self._runtime.recording

    @property
    def choice(self) -> bool | None:
        with suppress(InputError):
            return {"on": True, "off": False}.get(read_text(self._choice_file).strip())
        return None

    @property
    def is_running(self) -> bool:
        """Whether its own watcher runs, or is starting."""
        return self._child is not None

    @property
    def other(self) -> int | None:
        """The process id of a watcher that it has not started."""
        return running.pid if not self._child and (running := holder(self._runtime.state_dir)) else None

    def remember(self, on: bool) -> None:
        with suppress(OSError):  # the choice then lasts until exit
            self._choice_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self._choice_file, b"on\n" if on else b"off\n")

    def switch(self, on: bool) -> None:
        self.on, self._start_at = on, -math.inf
        if not self._thread.ident:
            self._thread.start()
        self._woken.set()

    def close(self) -> None:
        self._closed = True
        self._woken.set()
        if self._thread.ident:
            self._thread.join(_ENDING + 1)

    def _run(self) -> None:
        while not self._closed:
            self._woken.clear()
            try:
                self._tick()
            except Exception as error:
                self.on = False
                self._stop()
                self._tell(f"Watching has stopped. {explained(error)}")
            self._woken.wait(_TICK)
        self._stop()

    def _tick(self) -> None:
        if not self.on:
            self._stop()
        elif not self._child:
            if holder(self._runtime.state_dir):
                self._start_at = time.monotonic() + _GRACE
            elif time.monotonic() > self._start_at:
                self._start()
        elif (reason := self._child.why_ended()) is None:
            self._tend(self._child)
        else:
            has_watched = self._child.has_watched
            self._stop()
            if not holder(self._runtime.state_dir):  # or another was only quicker
                self.on = self.on and has_watched
                self._tell(f"The watcher has stopped. {reason}")

    def _tell(self, problem: str) -> None:
        self.problem = problem
        self.changed()

    def _start(self) -> None:
        runtime, day = self._runtime, self._runtime.demo_day
        self._child = child = _Child()
        self._start_at = time.monotonic() + _BETWEEN_STARTS
        config_file = str(runtime.config_file) if runtime.config_file else None
        plan = {"config_file": config_file, "demo": runtime.demo, "interval": self.interval}
        child.send(plan | {"day": astuple(day) if day else None})
        self.changed()
        self._tend(child)

    def _tend(self, child: _Child) -> None:
        runtime = self._runtime
        if (revision := runtime.credentials.revision) != child.logins:
            child.logins = revision
            logins = {name: astuple(login) for name, login in runtime.credentials.in_memory().items()}
            child.send({"logins": logins, "demo_folder": str(runtime.served_demo.folder) if runtime.demo else None})
        child.has_watched = child.has_watched or bool(holder(runtime.state_dir))
        if runtime.demo_day and child.has_watched:
            from palapa_tui.demo.passing import Passing

            self._passing = self._passing or Passing(runtime.served_demo, runtime.demo_day)
            self._passing.tick()

    def _stop(self) -> None:
        if child := self._child:
            child.end(at_once=not holder(self._runtime.state_dir))
            self._child = None
            self.changed()


class _Child:
    """`child.py` tells what it is sent."""

    def __init__(self) -> None:
        self.logins = -1  # the revision that it has
        self.has_watched = False
        # In a session of its own it has no terminal, to write over or to be stopped from. -P keeps ./ off its path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "palapa_tui.watching.child"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True,
            env=without_thread_caches(),
        )  # fmt: skip

    def send(self, message: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has ended, as the next tick finds
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def why_ended(self) -> str | None:
        assert self._process.stdout
        if self._process.poll() is None:
            return None
        return self._process.stdout.readline().decode(errors="replace").strip() or "Its process was ended."

    def end(self, at_once: bool) -> None:
        """`at_once` is for one that is still starting, and so has nothing to store."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            self._process.stdin.close()
        if at_once:
            self._process.terminate()
        with suppress(subprocess.TimeoutExpired):  # it then ends by itself, a little after the dashboard
            self._process.wait(_ENDING)
        self._process.stdout.close()
