"""Making each reading as soon as its replies are in, while a large sweep still waits for other devices."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from netops.cores import share_one_core
from netops.results import CommandResult
from netops.views.reader import Pending
from netops.views.reading import Reading

K = TypeVar("K")
Replies = dict[str, CommandResult]
_BATCH_ROWS = 2000  # handed on at once: fewer cost more transactions, and more keep the visits waiting
_MOST_UNKEPT = 50_000  # rows, while visits wait for other tasks. What is left at the end is one transaction.
_FOLLOW_UP_SECONDS = 10  # after which a visit ends, and leaves the rest to the next round


@dataclass(slots=True)
class _Device(Generic[K]):
    replies: Replies
    coming: set[str]  # the commands that are under way
    # Each request with its reading, or with what it lacks that is not under way. None while it waits for a reply.
    outcomes: dict[K, Reading[Any] | Pending | None] = field(default_factory=dict)
    waiting: dict[str, list[K]] = field(default_factory=lambda: defaultdict(list))
    visit: SimpleQueue[Sequence[str]] = field(default_factory=SimpleQueue)  # takes its further commands
    visit_waits: bool = False
    followed: list[str] = field(default_factory=list)  # those that the visit took
    foreseen: bool = False


class ReadAhead(Generic[K]):
    """It only saves time. What it has not read, or failed at, the survey reads itself after the sweep.

    The three functions are called in a thread of its own. `keep` gets the readings in batches.
    `foresee` gets one device's readings, and gives what else to read from it, or None if they do not tell yet.
    """

    def __init__(
        self,
        interpret: Callable[[K, Replies], Reading[Any]],
        keep: Callable[[Sequence[tuple[K, Reading[Any]]]], None],
        foresee: Callable[[str, Mapping[K, Reading[Any]]], Iterable[K] | None],
    ) -> None:
        self._interpret, self._keep, self._foresee = interpret, keep, foresee
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread: threading.Thread | None = None
        self._closed = False
        self._devices: dict[str, _Device[K]] = {}
        self._unkept: deque[tuple[K, Reading[Any]]] = deque()
        self._unkept_rows = 0

    def expect(self, planned: Mapping[str, Iterable[str]], replies: Mapping[str, Replies]) -> None:
        """Begin a round, with each device's commands and its earlier replies."""
        self._devices = {name: _Device(dict(replies[name]), set(commands)) for name, commands in planned.items()}
        if not self._thread:
            self._thread = threading.Thread(target=self._work, name="netops-read-ahead", daemon=True)
            self._thread.start()

    def read_after(self, request: K, name: str, commands: Sequence[str]) -> None:
        self._devices[name].outcomes[request] = None
        self._devices[name].waiting[commands[-1]].append(request)

    def answered(self, name: str, command: str, result: CommandResult) -> None:
        self._tasks.put(lambda: self._take(name, command, result))

    def follow_up(self, name: str) -> Sequence[str]:
        """For a device's visit. It waits until the replies are read, and gives the commands that readers now lack."""
        device = self._devices[name]

        def ask() -> None:
            device.visit_waits = True
            self._answer_visit(name)

        self._tasks.put(ask)
        with suppress(Empty):
            commands = device.visit.get(timeout=_FOLLOW_UP_SECONDS)
            device.followed += commands
            return commands
        return ()

    def followed(self, name: str) -> Sequence[str]:
        """All that `follow_up` gave in this round."""
        return self._devices[name].followed

    def dismiss_visits(self) -> None:
        """Any thread may call it."""
        for device in self._devices.values():
            device.visit.put(())

    def finish_round(self, replies: Mapping[str, Replies]) -> dict[K, Reading[Any] | Pending | None]:
        """What came of each request. `replies` are those that the sweep returned, which alone count."""
        self._tasks.put((caught_up := threading.Event()).set)
        caught_up.wait()
        devices = self._devices
        if not all(replies[name].get(key) is each for name in devices for key, each in devices[name].replies.items()):
            return {}
        return {request: each for device in devices.values() for request, each in device.outcomes.items()}

    def close(self) -> None:
        self._closed = True
        self.dismiss_visits()
        if self._thread:
            self._tasks.put(None)
            self._thread.join()

    def _work(self) -> None:
        share_one_core()
        while (task := self._tasks.get()) and not self._closed:
            with suppress(Exception):  # the survey meets it again, and reports it
                task()
                while self._unkept_rows >= (_BATCH_ROWS if self._tasks.empty() else _MOST_UNKEPT):
                    self._keep_batch()

    def _take(self, name: str, command: str, result: CommandResult) -> None:
        device = self._devices[name]
        device.replies[command] = result
        device.coming.discard(command)
        for request in device.waiting.pop(command, ()):
            self._read(name, request)
        self._answer_visit(name)

    def _read(self, name: str, request: K) -> None:
        device = self._devices[name]
        try:
            reading = device.outcomes[request] = self._interpret(request, device.replies)
        except Pending as pending:
            if coming := [each for each in pending.args if each in device.coming]:
                self.read_after(request, name, coming)
            else:
                device.outcomes[request] = Pending(*pending.args)  # without the frames of its traceback
        except Exception:  # the survey meets it again, and reports it
            device.outcomes[request] = None
        else:
            self._unkept.append((request, reading))
            self._unkept_rows += _weight(reading)

    def _answer_visit(self, name: str) -> None:
        device = self._devices[name]
        if device.coming or not device.visit_waits:
            return
        commands: dict[str, None] = {}
        try:
            self._read_foreseen(name)
            for request, outcome in device.outcomes.items():
                if isinstance(outcome, Pending):
                    commands.update(dict.fromkeys(outcome.args))
                    self.read_after(request, name, outcome.args)
        finally:
            device.coming, device.visit_waits = set(commands), False
            device.visit.put(list(commands))

    def _read_foreseen(self, name: str) -> None:
        device = self._devices[name]
        readings = {request: each for request, each in device.outcomes.items() if isinstance(each, Reading)}
        if not device.foreseen and (further := self._foresee(name, readings)) is not None:
            device.foreseen = True
            for request in further:
                if request not in device.outcomes:
                    self._read(name, request)

    def _keep_batch(self) -> None:
        batch, left = [], self._unkept_rows - _BATCH_ROWS
        while self._unkept_rows > left:
            batch.append(self._unkept.popleft())
            self._unkept_rows -= _weight(batch[-1][1])
        self._keep(batch)


def _weight(reading: Reading[Any]) -> int:
    return len(reading.rows) + 10  # a reading costs as much to keep as some rows do
