"""Making each reading as soon as its replies are in, while a large sweep still waits for other devices."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from netops.cores import share_one_core
from netops.results import CommandResult
from netops.views.reader import Pending
from netops.views.reading import Reading

K = TypeVar("K")
Replies = dict[str, CommandResult]
_BATCH_ROWS = 5000  # handed on at once: fewer cost more transactions, and more hold up the next round


class ReadAhead(Generic[K]):
    """It only saves time. What it has not read, or failed at, the survey reads itself after the sweep.

    `interpret` and `keep` are called in a thread of its own. `keep` gets batches of readings while no reply waits.
    """

    def __init__(
        self,
        interpret: Callable[[K, Replies], Reading[Any]],
        keep: Callable[[Sequence[tuple[K, Reading[Any]]]], None],
    ) -> None:
        self._interpret, self._keep = interpret, keep
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread: threading.Thread | None = None
        self._closed = False
        self._replies: dict[str, Replies] = {}
        self._planned: Mapping[str, Collection[str]] = {}
        self._waiting: dict[tuple[str, str], list[K]] = defaultdict(list)
        self._outcomes: dict[K, Reading[Any] | Pending] = {}
        self._unkept: deque[tuple[K, Reading[Any]]] = deque()
        self._unkept_rows = 0

    def expect(self, planned: Mapping[str, Collection[str]], replies: Mapping[str, Replies]) -> None:
        """Begin a round, with each device's commands and its earlier replies."""
        self._planned, self._replies = planned, {device: dict(replies[device]) for device in planned}
        self._waiting.clear()
        if not self._thread:
            self._thread = threading.Thread(target=self._work, name="netops-read-ahead", daemon=True)
            self._thread.start()

    def read_after(self, request: K, device: str, commands: Sequence[str]) -> None:
        self._waiting[device, commands[-1]].append(request)

    def answered(self, device: str, command: str, result: CommandResult) -> None:
        self._tasks.put(lambda: self._take(device, command, result))

    def finish_round(self, replies: Mapping[str, Replies]) -> dict[K, Reading[Any] | Pending]:
        """What came of each request. `replies` are those that the sweep returned, which alone count."""
        self._tasks.put((caught_up := threading.Event()).set)
        caught_up.wait()
        outcomes, self._outcomes = self._outcomes, {}
        same = (replies[name].get(key) is each for name, ours in self._replies.items() for key, each in ours.items())
        return outcomes if all(same) else {}

    def close(self) -> None:
        self._closed = True
        if self._thread:
            self._tasks.put(None)
            self._thread.join()

    def _work(self) -> None:
        share_one_core()
        while (task := self._tasks.get()) and not self._closed:
            with suppress(Exception):  # the survey meets it again, and reports it
                task()
                while self._unkept_rows >= _BATCH_ROWS and self._tasks.empty():
                    self._keep_batch()

    def _take(self, device: str, command: str, result: CommandResult) -> None:
        planned, replies = self._planned[device], self._replies[device]
        replies[command] = result
        for request in self._waiting.pop((device, command), ()):
            try:
                reading = self._outcomes[request] = self._interpret(request, replies)
            except Pending as pending:
                if coming := [each for each in pending.args if each in planned]:
                    self.read_after(request, device, coming)
                else:
                    self._outcomes[request] = Pending(*pending.args)  # without the frames of its traceback
            else:
                self._unkept.append((request, reading))
                self._unkept_rows += _weight(reading)

    def _keep_batch(self) -> None:
        batch, left = [], self._unkept_rows - _BATCH_ROWS
        while self._unkept_rows > left:
            batch.append(self._unkept.popleft())
            self._unkept_rows -= _weight(batch[-1][1])
        self._keep(batch)


def _weight(reading: Reading[Any]) -> int:
    return len(reading.rows) + 10  # a reading costs as much to keep as some rows do
