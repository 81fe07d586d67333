"""When each device is visited, when a lost poll becomes an outage, and when the checks should see it.

A fault waits at most an interval for the next visit. Within one more, a lost poll is tried again, and the far ends are
visited, so that the checks see the whole of an outage at once. Times are seconds by a steady clock.

At the start every device gets a login and its signs, which is quick. Then they are read in full, a few at a time.

While threads queue for the CPU, visits wait here. Hundreds of them under way would each take memory, and slow the rest.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from netops.checks.index import NetworkIndex
from netops.views.schemas import BgpPeer, OspfNeighbor, Route
from netops.watch.allowance import ROUTES_A_SECOND
from netops.watch.device import SLOWER, Outcome, WatchedDevice
from netops.watch.turns import phase

_RETRY = 0.5  # intervals from a lost poll to the second try
_TOLD_BY = 1.8  # intervals from the last quiet visit to the checks, at most
_PAUSE = 0.1  # intervals between two visits, at least
_MOST_INTERVALS = 10  # between two visits to a slow device, or to one that refuses the login
_MOST_VISITS = 500  # at once: enough for 2,000 devices that have all gone silent, and each takes a thread
_ROUTES_A_SECOND = ROUTES_A_SECOND * 3 // 4  # that are asked for because another router has moved, so that all get read
_MOST_STARTED = 25  # in one tick, so that a backlog does not start all at once
_FEW_VISITS = 24  # at once while the CPU is crowded, without those that wait for their device
_MOST_FLAT_OUT = 64  # at once, however long they have taken: more cannot end sooner
_FIRST_LOGINS = 32  # at once, for the signs alone
_FIRST_READINGS = 12  # at once, of every view
_SPARINGLY = 6  # those two are divided by this while the CPU is crowded, or other visits wait
_WAITING_SECONDS = 3  # after which a visit is waiting for its device, and no longer counts among those
_MOST_FIRST_VISITS = 64  # with those that wait: each takes a megabyte


@dataclass(eq=False)
class Slot:
    watched: WatchedDevice
    due: float  # its next regular visit
    extra: float = math.inf  # a visit besides, for its signs alone
    started: float = -math.inf
    heard: float = -math.inf  # the start of the last visit that it answered
    visiting: bool = False
    queued: bool = True  # it waits for its first reading in full
    first: bool = False  # its present visit is its first, or its first in full
    regular: bool = True  # what its present visit is
    routes: bool = False  # its next visit reads its routes
    called: bool = False  # the checks wait for its next visit
    suspect: bool = False  # it has lost one poll
    intervals: int = 1  # between its visits

    @property
    def name(self) -> str:
        return self.watched.replies.device.name


class Schedule:
    """It does nothing itself, and is for one thread."""

    def __init__(self, interval: float) -> None:
        self.slots: dict[str, Slot] = {}
        self.deadline = math.inf  # for the checks to see what has happened
        self.far_ends: dict[str, dict[str, str]] = {}  # the device behind each port and peer of a device
        self._interval = interval
        self._calm_until = -math.inf
        self._rerouted = False  # since the routers were last hurried
        self._routes_rest_until = -math.inf

    def add(self, watched: WatchedDevice, now: float) -> None:
        self.slots[watched.replies.device.name] = Slot(watched, now, called=True)

    @property
    def suspects(self) -> list[str]:
        return [name for name, slot in self.slots.items() if slot.suspect]

    @property
    def settled(self) -> bool:
        """Whether all that bears on what has happened has been read."""
        return not any(slot.suspect or slot.called for slot in self.slots.values())

    @property
    def slow(self) -> list[str]:
        return [name for name, slot in self.slots.items() if slot.intervals > 1 and not slot.watched.down]

    @property
    def queued(self) -> int:
        return sum(slot.queued for slot in self.slots.values())

    def owing_routes(self, now: float) -> int:
        """How many routers have waited for over an interval to have their routes read."""
        answering = (slot.watched for slot in self.slots.values() if not slot.watched.down)
        return sum(now - each.routes_owed_since > self._interval for each in answering)

    def behind(self, now: float) -> float:
        """By how much the most overdue of the visits and the checks is late, or 0 if that is within an interval."""
        dues = (slot.due for slot in self.slots.values() if not (slot.watched.down or slot.suspect))
        late = now - min(self.deadline, min(dues, default=now))
        return late if late > self._interval else 0

    def start(
        self, now: float, newcomers: bool = True, crowded: bool = False, flat_out: bool = False
    ) -> list[tuple[Slot, Callable[[], Outcome]]]:
        """The visits to make now, with first visits only if there is room for `newcomers`.

        `crowded` says that threads queue for the CPU, and `flat_out` that this process takes all that it can use.
        """
        slots = self.slots.values()
        if self._rerouted and now >= self._routes_rest_until:
            self._hurry_routes(now)
        ages = [now - slot.started for slot in slots if slot.visiting]
        due = [slot for slot in slots if (slot.due <= now or slot.extra <= now) and slot.started > -math.inf]
        due = sorted((slot for slot in due if not slot.visiting), key=lambda slot: min(slot.due, slot.extra))
        most = _MOST_FLAT_OUT if flat_out else _MOST_VISITS
        room = min(_MOST_STARTED, _room(ages, _FEW_VISITS if crowded else most, most))
        first = self._first_visits(now, crowded or len(due) > room) if newcomers else []
        visits: list[tuple[Slot, Callable[[], Outcome]]] = []
        for slot in dict.fromkeys([*due[:room], *first]):
            slot.visiting, slot.regular, slot.started, slot.extra = True, slot.due <= now, now, math.inf
            also, slot.first, slot.routes = [Route] if slot.routes else [], slot in first, False
            visits.append((slot, partial(slot.watched.visit, slot.regular, also, slot.queued)))
        return visits

    def _hurry_routes(self, now: float) -> None:
        """Then they rest, or one flapping link would have a large network's tables read without end."""
        routers = [slot.watched for slot in self.slots.values() if slot.watched.has_sessions]
        for router in routers:
            router.turns.hurry([Route])
        routes = sum(len(reading.rows) for router in routers if (reading := router.readings.get(Route)))
        self._rerouted, self._routes_rest_until = False, now + routes / _ROUTES_A_SECOND

    def _first_visits(self, now: float, sparingly: bool) -> list[Slot]:
        """Those that are to be read in full leave the queue."""
        if not (queue := [slot for slot in self.slots.values() if slot.queued and not (slot.visiting or slot.suspect)]):
            return []
        ages = [now - slot.started for slot in self.slots.values() if slot.visiting and slot.first]
        logins, readings = (
            _room(ages, at_once // _SPARINGLY if sparingly else at_once, _MOST_FIRST_VISITS)
            for at_once in (_FIRST_LOGINS, _FIRST_READINGS)
        )
        if len(queue) > readings and (unmet := [slot for slot in queue if slot.started == -math.inf]):
            return unmet[:logins]
        for slot in (chosen := queue[:readings]):
            slot.queued = False
        return chosen

    def retry_logins(self, now: float) -> None:
        for slot in self.slots.values():
            if slot.watched.down or slot.suspect:
                slot.due, slot.intervals = min(slot.due, now), 1

    def finish(self, slot: Slot, outcome: Outcome, now: float) -> bool:
        """Plan what follows from a visit. True if its lost poll makes an outage."""
        outage = bool(outcome.lost) and (slot.watched.down or (slot.suspect and slot.started >= self._calm_until))
        slot.queued &= not (outage or outcome.moved)
        slot.visiting, slot.called = False, slot.queued or slot.extra < math.inf
        if (outage and not slot.watched.down) or outcome.moved:
            last_quiet = max(slot.heard, slot.started - (1 + _RETRY) * self._interval)
            self.expect_checks(last_quiet if slot.heard > -math.inf and not slot.first else now)
        if outcome.lost and not outage:
            if not slot.suspect:
                self._call(self.far_ends.get(slot.name, {}).values(), now)
            slot.suspect, slot.due, slot.extra = True, max(now, slot.started + _RETRY * self._interval), math.inf
            return False
        if outcome.lost:
            refused = outcome.lost.status in ("auth_failed", "host_key_changed", "ssh_incompatible")
            slot.intervals = min(_MOST_INTERVALS, 2 * slot.intervals) if refused else 1
        else:
            slot.heard = slot.started
            slot.intervals = min(_MOST_INTERVALS, 1 + int(SLOWER * outcome.sign_seconds / max(self._interval, 5)))
        slot.suspect = False
        if slot.regular:  # a visit that was missed is not made up for
            slot.due = self._on_beat(slot, max(now, slot.started + (slot.intervals - 0.5) * self._interval))
        far_ends = self.far_ends.get(slot.name, {})
        self._call((far_ends[end] for end in outcome.ends if end in far_ends), now, routes=True)
        if outcome.default_changed:
            self._call(self._yet_to_follow(slot.watched.has_default, far_ends.values()), now, routes=True)
        self._rerouted |= outcome.rerouted
        return outage

    def _yet_to_follow(self, has_default: bool, neighbours: Iterable[str]) -> list[str]:
        """The routers among them that were last read with a default route where it has gone, or the reverse."""
        slots = filter(None, map(self.slots.get, set(neighbours)))
        return [slot.name for slot in slots if slot.watched.has_sessions and slot.watched.has_default != has_default]

    def expect_checks(self, last_quiet: float) -> None:
        self.deadline = min(self.deadline, last_quiet + _TOLD_BY * self._interval)

    def wake(self, now: float) -> None:
        """After this machine has slept, every session is dead, and its own network may be some time in coming."""
        self._calm_until = now + 2 * self._interval
        for slot in self.slots.values():
            slot.due = self._on_beat(slot, now)
        self.deadline = max(self.deadline, now)

    def _on_beat(self, slot: Slot, after: float) -> float:
        """Each device has its own moment in the interval."""
        return after + (phase(slot.name) * self._interval - after) % self._interval

    def _call(self, names: Iterable[str], now: float, routes: bool = False) -> None:
        for slot in filter(None, map(self.slots.get, set(names))):
            if not (slot.suspect or slot.watched.down or slot.intervals > 1):
                slot.extra, slot.called = min(slot.extra, max(now, slot.started + _PAUSE * self._interval)), True
                slot.routes |= routes and slot.watched.has_sessions


def _room(ages: Sequence[float], at_work: int, in_all: int) -> int:
    """For more visits, beside those of these ages."""
    return max(0, min(at_work - sum(age < _WAITING_SECONDS for age in ages), in_all - len(ages)))


def far_ends_of(index: NetworkIndex) -> dict[str, dict[str, str]]:
    ends: dict[str, dict[str, str]] = defaultdict(dict)
    for (device, port), (far, _) in index.known_ends.items():
        ends[device][port] = far
    peers: list[BgpPeer | OspfNeighbor] = [*index.rows(BgpPeer), *index.rows(OspfNeighbor)]
    for peer in peers:
        if peer.ip and (owner := index.owner(peer.ip)):
            ends[peer.device][peer.ip] = owner
    return dict(ends)
