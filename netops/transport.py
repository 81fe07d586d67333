"""What lies under the door. A transport only fetches text: `Network` guards, masks, parses and audits."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from netops.inventory import Device
from netops.job import Cancellation, Job
from netops.results import LoginFault, Status

CANCELLED = "Cancelled before the device had answered."


@dataclass(frozen=True, eq=False, slots=True)
class Request:
    """A command that the guard has allowed. An empty one stands for the login alone."""

    device: Device
    command: str


@dataclass(frozen=True, slots=True)
class Reply:
    """Neither `text` nor `error` is masked yet. After a failure, `text` is the output that had come by then."""

    text: str = field(default="", repr=False)
    status: Status = "ok"
    error: str = field(default="", repr=False)
    login_fault: LoginFault | None = None
    duration: float = 0.0
    received: float = field(default_factory=time.time)
    timed: bool = True  # False where `received` is only a guess
    can_enable: bool = False  # the session is below enable mode
    conceal: Callable[[str], str] = str  # hides the login's own secrets
    secrets: tuple[tuple[str, str], ...] = ()  # as a CommandResult's, for text that was masked before

    @classmethod
    def of_fault(cls, error: Exception) -> "Reply":
        message = f"Palapa failed on this device ({type(error).__name__}: {error}). Report it."
        return cls(status="device_error", error=message)


@dataclass(frozen=True, slots=True)
class Sweep:
    """The requests of one call, device by device. One that gets no reply counts as cancelled."""

    requests: Sequence[Sequence[Request]]
    deliver: Callable[[Request, Reply], None]  # any thread may call it
    job: Job
    stop: Cancellation
    by_hand: bool = False  # a person's test of the logins
    # Further requests for a device that has answered all of its own. It may block, and a transport need not call it.
    follow_up: Callable[[Device], Sequence[Request]] = lambda _: ()


class Transport(Protocol):
    @property
    def open_connections(self) -> int: ...

    def fetch(self, sweep: Sweep) -> None:
        """Deliver a reply to each request, and return when all are delivered or the sweep is stopped."""

    def close(self) -> None: ...
