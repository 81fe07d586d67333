"""Asking the home's watcher. Whatever it does not answer, for any reason, is left for the caller to send itself."""

import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from netops.collector import Step
from netops.credentials import Credentials
from netops.inventory import Inventory
from netops.job import Cancellation, Job
from netops.results import CommandResult
from netops.settings import NetworkSettings
from netops.watch.relay import messages
from netops.watch.relay.lock import Holder, holder

SILENCE_SECONDS = 8.0  # without a heartbeat, after which the watcher counts as hung
_SHUNNED_SECONDS = 60  # for which a hung watcher is not asked again
_BROKEN = (OSError, EOFError, ValueError, LookupError, TypeError)


def status(home: Path, timeout: float = SILENCE_SECONDS) -> dict[str, Any] | None:
    """None if no watcher runs. Else its `pid`, whether it is `answering` and, if so, what it says of itself."""
    if not (running := holder(home)):
        return None
    with suppress(*_BROKEN), _connected(running, timeout) as (peer, _):
        peer.sendall(messages.packed("status", messages.LONGEST_REQUEST))
        return {**messages.receive(peer, messages.LONGEST_ANSWER), "pid": running.pid, "answering": True}
    return {"pid": running.pid, "answering": False}


class RelayClient:
    """`audit_file` gives where this process would record commands, or None with the record switched off."""

    def __init__(
        self,
        home: Path,
        settings: NetworkSettings,
        credentials: Credentials,
        audit_file: Callable[[], Path | None],
        warn: Callable[[str], None],
    ) -> None:
        self._home = home
        self._settings = settings
        self._credentials = credentials
        self._audit_file = audit_file
        self._warn = warn
        self._shunned: dict[Holder, float] = {}

    def ask(
        self,
        work: Sequence[Sequence[Step]],
        inventory: Inventory,
        job: Job,
        stop: Cancellation,
        adopt: Callable[[Step, CommandResult], None],
    ) -> None:
        running = holder(self._home)
        if running and running.socket and time.monotonic() >= self._shunned.get(running, 0):
            for step, result in self._answers(running, work, inventory, job, stop):
                adopt(step, result)

    def _answers(
        self, running: Holder, work: Sequence[Sequence[Step]], inventory: Inventory, job: Job, stop: Cancellation
    ) -> Iterator[tuple[Step, CommandResult]]:
        settings = self._settings
        # A watcher whose heart beats may still be stuck. No reply takes longer, even behind another.
        longest_wait = 2 * (settings.connect_timeout + 3 * settings.login_timeout + settings.read_timeout)
        try:
            with _connected(running, SILENCE_SECONDS, stop) as (peer, theirs):
                ours = messages.terms_of(settings, self._audit_file())
                if theirs["release"] != ours["release"]:
                    self._shun(running, float("inf"), "is of another release")
                if theirs != ours:
                    return
                peer.sendall(messages.packed(self._question(work, inventory, job), messages.LONGEST_REQUEST))
                with stop.on_cancel(lambda: _shut(peer, socket.SHUT_WR)):
                    answered = time.monotonic()
                    while time.monotonic() < answered + longest_wait:
                        if answer := _next(peer, stop):
                            device, command, data, below_enable = answer
                            step, result = work[device][command], messages.result_from_json(data)
                            if not (below_enable and result.rejection and self._credentials.lookup(step.device).enable):
                                yield step, result
                            answered = time.monotonic()
                raise TimeoutError
        except TimeoutError:
            if not stop.cancelled:
                self._shun(running, _SHUNNED_SECONDS, "does not answer")
        except _BROKEN:
            return

    def _question(self, work: Sequence[Sequence[Step]], inventory: Inventory, job: Job) -> dict[str, Any]:
        plan = [
            messages.Asked(
                (device := steps[0].device).name,
                messages.route_digest(device, inventory),
                self._credentials.named_user(device),
                [step.typed or None for step in steps],
            )
            for steps in work
        ]
        keys = (job.fingerprint_key or b"").hex(), job.comparison_key.hex()
        return asdict(messages.Question(plan, job.caller, job.session, job.allow_heavy, job.routine, *keys))

    def _shun(self, running: Holder, seconds: float, fault: str) -> None:
        if running not in self._shunned:
            self._warn(f"The watcher (process {running.pid}) {fault}, so this Palapa logs in by itself. Restart it.")
        self._shunned[running] = time.monotonic() + seconds


@contextmanager
def _connected(
    running: Holder, timeout: float, stop: Cancellation | None = None
) -> Iterator[tuple[socket.socket, Any]]:
    """A connection, and the watcher's terms."""
    with socket.socket(socket.AF_UNIX) as peer:
        peer.settimeout(timeout)
        peer.connect(running.socket or "")
        if not messages.is_own(peer):
            raise PermissionError
        with (stop or Cancellation()).on_cancel(lambda: _shut(peer, socket.SHUT_RDWR)):
            terms = messages.receive(peer, messages.LONGEST_REQUEST)
        yield peer, terms


def _next(peer: socket.socket, stop: Cancellation) -> Any:
    """An answer, or None for a heartbeat. After a cancel, the watcher has a moment to tell what it had."""
    began = time.monotonic()
    peer.settimeout(messages.HEARTBEAT_SECONDS)
    while True:
        try:
            peer.recv(1, socket.MSG_PEEK)
        except TimeoutError:
            if time.monotonic() - began >= (2 * messages.HEARTBEAT_SECONDS if stop.cancelled else SILENCE_SECONDS):
                raise
        else:
            peer.settimeout(SILENCE_SECONDS)
            return messages.receive(peer, messages.LONGEST_ANSWER)


def _shut(peer: socket.socket, how: int) -> None:
    with suppress(OSError):
        peer.shutdown(how)
