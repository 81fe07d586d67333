"""What the store knew at one moment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from memory.network.glance import Answer, Change
from netops.history.heartbeat import Heartbeat
from netops.history.ledger import Silence
from netops.results import Row

if TYPE_CHECKING:
    from memory.network.busiest import LinkLoad

GRAVITY = ("critical", "unknown", "warning", "ok")
HEALTHS = ("down", "critical", "unknown", "warning", "stale", "ok")  # of a device, the worst first
FRESH_SECONDS = 360  # so that a check from cron every five minutes keeps up
_FRESH_INTERVALS = 20  # while nothing moves, a watcher stores and checks only as its views take their turns


@dataclass(frozen=True, slots=True)
class Site:
    name: str  # empty for the devices that have none
    devices: Sequence[str]
    counts: Counter[str]  # of its devices, by their health
    stale_since: float | None  # the oldest check of a device that is stale
    seen: float  # when any of its devices was last read or checked
    silenced_until: float  # 0 unless all its devices are

    @property
    def health(self) -> str:
        return next(each for each in HEALTHS if self.counts[each])

    @property
    def selector(self) -> str:
        name = f'"{self.name}"' if "," in self.name else self.name
        return f"site={name}" if name else ",".join(self.devices)


@dataclass(frozen=True, slots=True)
class NetworkState:
    now: float = 0  # 0 until the store has been read
    revision: int = 0  # it rises whenever a finding, a note or a silence has changed
    problems: Sequence[Row] = ()  # the rows of `findings`: the open first, then by severity, then the newest
    opened: Mapping[str, float] = field(default_factory=dict)  # when each last appeared, by its id
    worst: Mapping[str, Row] = field(default_factory=dict)  # each device's gravest, at either end of a link
    mended: frozenset[str] = frozenset()  # the ids of those that have cleared since the revision before
    silences: Mapping[str, Silence] = field(default_factory=dict)
    checked: Mapping[str, float] = field(default_factory=dict)
    answers: Mapping[str, Answer] = field(default_factory=dict)
    listed: int = 0  # devices in the inventory
    health: Mapping[str, str] = field(default_factory=dict)  # of each of them
    counts: Counter[str] = field(default_factory=Counter)  # of them, by their health
    sites: Sequence[Site] = ()  # the worst first
    changes: Sequence[Sequence[Change]] = ()  # in groups that tell of one thing, the newest first
    changes_since: float = 0  # the first reading, if there is no change and that is under a week old
    links: Sequence[LinkLoad] | None = None  # None until they have been worked out
    watcher: Heartbeat | None = None
    error: str = ""  # why the store cannot be read
    error_since: float = 0

    @property
    def fresh_since(self) -> float:
        """What was read before this is stale. So is all that a store said before it could no longer be read."""
        beat = self.watcher
        vouches = beat and beat.running and beat.behind <= beat.interval and beat.devices >= self.listed
        seconds = max(FRESH_SECONDS, _FRESH_INTERVALS * beat.interval if beat and vouches else 0)
        return max(self.now - seconds, self.error_since)

    def is_stale(self, time: float | None) -> bool:
        return time is None or time < self.fresh_since

    def is_like(self, other: NetworkState) -> bool:
        """Whether they differ only in their time."""
        return replace(self, now=other.now) == other


def with_effects(problems: Iterable[Row]) -> list[Row]:
    return [row for cause in problems for row in (cause, *cause.get("effects", ()))]


def gravest_of_each_device(problems: Iterable[Row]) -> dict[str, Row]:
    """Among equals, one that nobody has in hand wins, and then a device's own."""
    ends = [(name, row) for end in ("device", "far_device") for row in with_effects(problems) if (name := row.get(end))]
    ends.sort(key=lambda each: (GRAVITY.index(each[1]["severity"]), each[1]["state"] != "open"))
    return dict(reversed(ends))
