"""Who is asking the devices, what they may ask, and how they follow or stop the work."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from netops.results import CommandResult, Row

_PROCESS_KEY = os.urandom(32)


class Cancellation:
    """A stop signal for blocking work. Threads cannot be interrupted, so the work registers how to unblock itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callbacks: list[Callable[[], None]] = []
        self.cancelled = False

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            callbacks = list(self._callbacks)
        for callback in callbacks:
            callback()

    @contextmanager
    def on_cancel(self, callback: Callable[[], None]) -> Iterator[None]:
        """Call `callback` if the work is cancelled before or during the block."""
        with self._lock:
            self._callbacks.append(callback)
            already = self.cancelled
        try:
            if already:
                callback()
            yield
        finally:
            with self._lock:
                self._callbacks.remove(callback)


@dataclass(frozen=True, slots=True)
class Progress:
    """One more device has finished; `status` is `ok` or its first failure."""

    device: str
    status: str
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Job:
    caller: str = "user"
    allow_heavy: bool = False  # the user has agreed to the commands whose verdict is `ask`
    progress: Callable[[Progress], None] | None = None  # called from worker threads
    cancellation: Cancellation = field(default_factory=Cancellation)
    fingerprint_key: bytes | None = field(default=None, repr=False)  # each mask then ends in a keyed fingerprint
    sent: list[Row] | None = field(default=None, repr=False, compare=False)  # gains a row as each command ends
    comparison_key: bytes = field(default=_PROCESS_KEY, repr=False, kw_only=True)  # of a result's `secrets`
    routine: bool = field(default=False, kw_only=True)  # nobody waits for it, so any other job goes ahead
    # Seconds of silence after which a device that has been answering counts as gone, if the settings allow as many.
    patience: float | None = field(default=None, kw_only=True)
    # Given a command and a hash of its reply, the result that the same reply made before. It saves masking and parsing.
    recall: Callable[[str, int], CommandResult | None] | None = field(default=None, repr=False, kw_only=True)
    # Given a device's name, a command as it was asked and its result, from worker threads. A cancel ends the calls.
    answered: Callable[[str, str, CommandResult], None] | None = field(default=None, repr=False, kw_only=True)
    # Given a device's name once it has had all its commands, further ones for the same visit. It may block.
    # Their results follow the others. Where they cannot be sent so, it is not called.
    follow_up: Callable[[str], Sequence[str]] | None = field(default=None, repr=False, kw_only=True)
    session: str = field(default="", kw_only=True)  # deleting it erases these commands' text from the audit record
    again: bool = field(default=False, kw_only=True)  # a second reading, which a recording keeps apart from the first
    # Gains each device whose output was not understood, with the commands that no view sends.
    not_understood: dict[str, list[str]] = field(default_factory=dict, repr=False, compare=False, kw_only=True)
    max_age: float | None = field(default=None, kw_only=True)  # stored rows that are no older may answer a question
    may_prompt: bool = True  # False with nobody watching: a login that lacks a password then fails unasked
