"""Pacing the reading of routes. A route that moves does so on every router, and all their tables are then due."""

import math
import threading

ROUTES_A_SECOND = 4000  # about a third of a core
_SECONDS = 15  # of that, which may be read at once
_RESERVED = 0.5  # of those, for routers that have seen a port or a peer change


class RouteAllowance:
    """For all the devices of one watcher. Any thread may call `take`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._paid_until = -math.inf

    def take(self, routes: int, now: float, urgent: bool) -> bool:
        """Whether a table of that size may be read now. One that exceeds the whole allowance gets its turn too."""
        with self._lock:
            if self._paid_until - now > _SECONDS * (1 if urgent else 1 - _RESERVED):
                return False
            self._paid_until = max(self._paid_until, now) + routes / ROUTES_A_SECOND
            return True
