"""Keeping keys quick during a sweep.

The screen shares the interpreter lock with the SSH threads, and queues behind them each time it lets go of the lock.
So it lets go seldom, and the queue is kept short.
"""

from __future__ import annotations

import asyncio
import selectors
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from netops.job import Cancellation

if TYPE_CHECKING:
    from netops.network import Network

_POLL_SECONDS = 0.01
_NAP_SECONDS = 0.001
_LATE_SECONDS = 0.001
_CALM_NAPS = 2
_MOST_WAIT_SECONDS = 0.05  # so that a sweep goes on, however busy the machine is


def event_loop() -> asyncio.AbstractEventLoop:
    return asyncio.SelectorEventLoop(_Selector())


def pace(network: Network) -> None:
    """From now on, a sweep turns to its next device only when the lock is free. Waiting for devices costs nothing."""
    network._scheduler = cast(Any, _PacedScheduler(network._scheduler))


class _Selector(selectors.DefaultSelector):
    """A key takes dozens of rounds of the loop, and asyncio would poll in each, which lets go of the lock."""

    _polled = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout == 0 and time.monotonic() - self._polled < _POLL_SECONDS:
            return []
        ready = super().select(timeout)
        self._polled = time.monotonic()
        return ready


class _PacedScheduler:
    def __init__(self, scheduler: Any) -> None:
        self._paced = scheduler
        self._turn = threading.Lock()

    def run(self, work: Sequence[tuple[Hashable, Callable[[Any], None]]], cancellation: Cancellation) -> None:
        def visit_in_turn(piece: Callable[[Any], None], visit: Any) -> None:
            with self._turn:
                _wait_for_calm(cancellation)
            if not cancellation.cancelled:
                piece(visit)

        paced = [(jump, partial(visit_in_turn, piece)) for jump, piece in work]
        self._paced.run(paced if len(work) > 1 else work, cancellation)


def _wait_for_calm(cancellation: Cancellation) -> None:
    """A nap that ends late has had to queue for the lock."""
    calm, until = 0, time.monotonic() + _MOST_WAIT_SECONDS
    while calm < _CALM_NAPS and not cancellation.cancelled and (began := time.monotonic()) < until:
        time.sleep(_NAP_SECONDS)
        calm = calm + 1 if time.monotonic() - began < _NAP_SECONDS + _LATE_SECONDS else 0
