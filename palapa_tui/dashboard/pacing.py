"""Keeping keys quick during a sweep.

The screen shares the interpreter lock with the SSH threads, and queues behind them each time it lets go of the lock.
So it lets go seldom, and the queue is kept short.
"""

import asyncio
import selectors
import threading
import time

from netops.job import Cancellation

_POLL_SECONDS = 0.01
_NAP_SECONDS = 0.001
_LATE_SECONDS = 0.001
_CALM_NAPS = 2
_TYPING_SECONDS = 0.5
_GAP_WHILE_TYPING_SECONDS = 0.03
_MOST_WAIT_SECONDS = 0.05  # so that a sweep goes on, however busy the machine is


def event_loop() -> asyncio.AbstractEventLoop:
    return asyncio.SelectorEventLoop(_Selector())


class Pacer:
    """Has a sweep turn to its next device only when the lock is free, and less often while keys are being pressed."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._touched = float("-inf")

    def touch(self) -> None:
        self._touched = time.monotonic()

    def wait_for_turn(self, cancellation: Cancellation) -> None:
        with self._turn:
            if time.monotonic() - self._touched < _TYPING_SECONDS and not cancellation.cancelled:
                time.sleep(_GAP_WHILE_TYPING_SECONDS)
            _wait_for_calm(cancellation)


class _Selector(selectors.DefaultSelector):
    """A key takes dozens of rounds of the loop, and asyncio would poll in each, which lets go of the lock."""

    _polled = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout == 0 and time.monotonic() - self._polled < _POLL_SECONDS:
            return []
        ready = super().select(timeout)
        self._polled = time.monotonic()
        return ready


def _wait_for_calm(cancellation: Cancellation) -> None:
    """A nap that ends late has had to queue for the lock."""
    calm, until = 0, time.monotonic() + _MOST_WAIT_SECONDS
    while calm < _CALM_NAPS and not cancellation.cancelled and (began := time.monotonic()) < until:
        time.sleep(_NAP_SECONDS)
        calm = calm + 1 if time.monotonic() - began < _NAP_SECONDS + _LATE_SECONDS else 0
