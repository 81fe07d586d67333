"""Visiting many devices at once, within the limits on logins, jump hosts and open files."""

import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

from netops.job import Cancellation

JUMP_LOGINS = 10
_GRACE = 0.3  # seconds that cancelled visits get to report what they had
CROWD = 20  # visits
_CROWD_SWITCH_SECONDS = 0.015


@contextmanager
def _fewer_switches() -> Iterator[None]:
    """Each thread that waits for the GIL wakes once a switch interval, which costs a large sweep a sixth of its CPU."""
    original = sys.getswitchinterval()
    if original >= _CROWD_SWITCH_SECONDS * 0.9:  # another sweep has raised it, and puts it back
        yield
        return
    sys.setswitchinterval(_CROWD_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(original)


@dataclass(eq=False, slots=True)
class _Batch:
    queues: dict[Hashable, deque["Visit"]]
    patience: float
    unfinished: int
    routine: bool
    wake: threading.Event = field(default_factory=threading.Event)
    error: BaseException | None = None


def _share(places: int, batch: _Batch) -> int:
    return max(1, places * 4 // 5) if batch.routine else places


class Visit:
    """One device's turn."""

    def __init__(self, scheduler: "Scheduler", batch: _Batch, jump: Hashable, work: Callable[["Visit"], None]) -> None:
        self._scheduler = scheduler
        self._batch = batch
        self._jump = jump
        self._work = work
        self._placed = False
        self._placed_again: threading.Event | None = None

    @contextmanager
    def dialling(self, usual_seconds: float) -> Iterator[None]:
        """A device that is slow to answer gives up its place meanwhile, so that dead ones all time out together."""
        scheduler = self._scheduler
        with scheduler._lock:
            scheduler._dialling[self] = time.monotonic() + usual_seconds + self._batch.patience
        try:
            yield
        finally:
            with scheduler._lock:
                scheduler._dialling.pop(self, None)
        if not self._placed:
            self._placed_again = threading.Event()
            with scheduler._lock:
                scheduler._returning.append(self)
            scheduler._start(scheduler._admit())
            self._placed_again.wait()


class Scheduler:
    """The limits hold across all the threads that call `run`."""

    def __init__(self, places: int, most_sockets: int, connect_timeout: float) -> None:
        self._places = places
        self.most_sockets = most_sockets
        self._connect_timeout = connect_timeout
        self._lock = threading.Lock()
        self._batches: list[_Batch] = []
        self._running = 0
        self._placed = 0
        self._placed_behind: Counter[Hashable] = Counter()
        self._dialling: dict[Visit, float] = {}
        self._returning: list[Visit] = []

    def run(
        self,
        work: Sequence[tuple[Hashable, Callable[[Visit], None]]],
        cancellation: Cancellation,
        routine: bool = False,
    ) -> None:
        """Do each piece of work, which comes with its jump host or None. It returns when all is done or cancelled.

        `routine` work waits for all other work, and leaves some places free for it.
        """
        # Even if every device is dead, getting them all dialled adds only a tenth to the one timeout.
        places = min(self._places, JUMP_LOGINS) if any(jump for jump, _ in work) else self._places
        patience = min(0.25, max(0.01, 0.1 * self._connect_timeout * places / max(len(work), 1)))
        batch = _Batch({}, patience, len(work), routine)
        for jump, piece in work:
            batch.queues.setdefault(jump, deque()).append(Visit(self, batch, jump, piece))
        with self._lock:
            self._batches.insert(len(self._batches) if routine else 0, batch)  # the latest question goes first
        try:
            with cancellation.on_cancel(batch.wake.set), _fewer_switches() if len(work) > CROWD else nullcontext():
                if routine and len(work) == 1 and not cancellation.cancelled:
                    self._serve_here(batch)
                while batch.unfinished and not cancellation.cancelled:
                    self._start(self._admit())
                    batch.wake.wait(patience / 2)
        except BaseException:
            cancellation.cancel()
            raise
        finally:
            with self._lock:
                self._batches.remove(batch)
                batch.unfinished -= sum(map(len, batch.queues.values()))
                batch.wake.clear()
            if batch.unfinished:
                batch.wake.wait(_GRACE)
        if batch.error:
            raise batch.error

    def _serve_here(self, batch: _Batch) -> None:
        """The watcher's many visits save a thread each. Nobody waits for one, so a cancel may take its time."""
        admitted = self._admit()
        self._start([visit for visit in admitted if visit._batch is not batch])
        for visit in admitted:
            if visit._batch is batch:
                self._visit(visit)
                self._start(self._admit())

    def _admit(self) -> list[Visit]:
        """Fill the free places: first with devices that have answered at last, then with new visits."""
        with self._lock:
            now = time.monotonic()
            for visit in [visit for visit, until in self._dialling.items() if until <= now]:
                del self._dialling[visit]
                self._place(visit, False)
            for visit in list(self._returning):
                if visit._placed_again and self._has_room(visit._jump, visit._batch):
                    self._returning.remove(visit)
                    self._place(visit, True)
                    visit._placed_again.set()
            admitted = []
            for batch in self._batches:
                if self._placed >= _share(self._places, batch):  # so there is no room for any later batch either
                    break
                for jump, queue in batch.queues.items():
                    while queue and self._running < _share(self.most_sockets, batch) and self._has_room(jump, batch):
                        admitted.append(queue.popleft())
                        self._place(admitted[-1], True)
                        self._running += 1
            return admitted

    def _has_room(self, jump: Hashable, batch: _Batch) -> bool:
        behind = 0 if jump is None else self._placed_behind[jump]
        return self._placed < _share(self._places, batch) and behind < _share(JUMP_LOGINS, batch)

    def _place(self, visit: Visit, placed: bool) -> None:
        change = placed - visit._placed
        visit._placed = placed
        self._placed += change
        self._placed_behind[visit._jump] += change

    def _start(self, visits: Sequence[Visit]) -> None:
        for visit in visits:
            # Daemons, because nothing can wake a thread that is resolving a name, and it must not hold up the exit.
            threading.Thread(target=self._serve, args=(visit,), name="netops-visit", daemon=True).start()

    def _serve(self, visit: Visit) -> None:
        while True:
            self._visit(visit)
            if not (admitted := self._admit()):
                return
            visit = admitted.pop()
            self._start(admitted)

    def _visit(self, visit: Visit) -> None:
        batch = visit._batch
        try:
            visit._work(visit)
        except BaseException as error:
            batch.error = error
        with self._lock:
            self._place(visit, False)
            self._running -= 1
            batch.unfinished -= 1
            if not batch.unfinished:
                batch.wake.set()
