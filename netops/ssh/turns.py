"""Waiting for a device's SSH session while another Palapa of this home has it."""

import time
from collections.abc import Callable
from functools import partial

from netops.job import Cancellation
from netops.results import LoginFault
from netops.ssh.failure import SshError, cancelled
from netops.ssh.route import Route
from netops.ssh.scheduler import Visit
from netops.ssh.shell import Shell
from netops.ssh.slots import DIALLING, HOLDING, POLL_SECONDS, WAITING, Slots
from netops.ssh.wire import Wire

_PAUSES = (0.1, 0.3, 1.0)  # seconds before each further try: a device takes a moment to free a session
_COURTESY = 0.5  # seconds that go to a process that was waiting first


class Turn:
    """Getting one device's command line. It is unreachable only if it refuses while no other Palapa is logged in."""

    def __init__(self, slots: Slots, route: Route, visit: Visit, cancellation: Cancellation, seconds: float) -> None:
        self._slots = slots
        self._route = route
        self._visit = visit
        self._cancellation = cancellation
        self._seconds = seconds
        self._others = partial(slots.others, route.known_as)
        self._reached: Callable[[], bool] = lambda: False
        self._connection = object()
        self._rivals: set[str] = set()  # the processes seen to want the device since the last pause began
        self._holders: set[str] = set()  # those of them seen logged in

    def wire(self) -> Wire:
        """One of which the other processes know, until it ends."""
        self._connection = object()
        self._slots.note(self._connection, DIALLING, self._route.known_as)
        self._look()
        wire = Wire(partial(self._slots.release, self._connection))
        self._reached = lambda: wire.reached
        return wire

    def take(self, log_in: Callable[[], Shell]) -> Shell:
        deadline = time.monotonic() + self._seconds
        if self._others(WAITING):
            self._pause(_COURTESY)
        # A process that has hung up by the time of the refusal may still have caused it.
        pauses = list(_PAUSES[:1]) if self._slots.shared else None
        contested = False
        try:
            while True:
                self._reached = lambda: False
                try:
                    shell = log_in()
                except SshError as error:
                    if error.status != "unreachable" or error.login_fault or not self._reached():
                        raise
                    self._slots.refresh()
                    self._look()
                    late = time.monotonic() >= deadline
                    if self._holders and late:
                        raise self._busy(self._holders) from None
                    if self._others(HOLDING, DIALLING):
                        self._wait(deadline)
                        if not contested:
                            pauses, contested = list(_PAUSES), True
                    if self._rival_had_a_turn() and not late:
                        pauses = list(_PAUSES)
                    elif pauses is None and self._slots.shared:
                        pauses = list(_PAUSES[:1])
                    if not pauses:
                        raise
                    self._pause(pauses.pop(0))
                else:
                    self._slots.note(self._connection, HOLDING, self._route.known_as)
                    if not shell.transport.is_active():  # its end may have been told before that
                        self._slots.release(self._connection)
                    return shell
        finally:
            self._slots.release(self)

    def _look(self) -> None:
        self._rivals |= self._others(DIALLING, HOLDING, WAITING)
        self._holders |= self._others(HOLDING)

    def _rival_had_a_turn(self) -> bool:
        """Since this was last asked. One that has gone counts, as a whole session can fit between two looks."""
        present = self._others(DIALLING, HOLDING, WAITING)
        had = bool(self._holders or self._rivals - present)
        self._rivals, self._holders = present, set()
        return had

    def _wait(self, deadline: float) -> None:
        """Until one of the others lets go."""
        self._slots.note(self, WAITING, self._route.known_as)
        ahead = self._others(HOLDING, DIALLING)
        with self._visit.dialling(0):
            while ahead <= self._others(HOLDING, DIALLING) and time.monotonic() < deadline:
                self._sleep(POLL_SECONDS)
                self._slots.refresh(unless_within=POLL_SECONDS)
                self._look()

    def _pause(self, seconds: float) -> None:
        with self._visit.dialling(0):
            self._sleep(seconds)

    def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)
        if self._cancellation.cancelled:
            raise cancelled()

    def _busy(self, holders: set[str]) -> SshError:
        process = min(holders).partition("-")[0]
        return SshError(
            "skipped",
            f"Not read: {self._route.device.name} has no SSH session free. Another Palapa (process {process}) is "
            f"logged in to it, and did not finish in {self._seconds:g} s. Try again, or allow more sessions on it.",
            login_fault=LoginFault("no free session"),
        )
