"""Noticing that a reply goes round in a circle. On a CPU it would take a day to reach the limit of its length."""

import time

PATIENCE = 60  # seconds from a reply's first text; one that ends by itself before then may repeat what it likes
_ROUNDS = 4
_SHORTEST_RUN = 1000  # characters, so that a table's rule or a few equal rows are no loop
_LONGEST_ROUND = 2000
_PROBE = 200


class LoopWatch:
    def __init__(self) -> None:
        self._tail = ""
        self._began: float | None = None

    def loops_with(self, text: str) -> bool:
        """Whether the reply, with `text` added, ends in one passage written word for word again and again."""
        tail = self._tail = (self._tail + text)[-_ROUNDS * _LONGEST_ROUND :]
        self._began = self._began or time.monotonic()
        if time.monotonic() - self._began < PATIENCE or (earlier := tail.rfind(tail[-_PROBE:], 0, -1)) < 0:
            return False
        period = len(tail) - _PROBE - earlier
        length = max(_ROUNDS * period, _SHORTEST_RUN)
        run = tail[-length:]
        return len(run) == length and run[period:] == run[:-period]
