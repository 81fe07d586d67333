"""What retention or the size cap has taken of a time that is asked about. It must not pass for a quiet time."""

import math
from collections.abc import Collection, Iterable

from netops.history.store import HistoryStore, Kept, kept_as
from netops.history.times import clock_time
from netops.report import Problem

_WHAT: dict[Kept, str] = {"rows": "History", "logs": "The log", "hosts": "The history of hosts and edge ports"}


class Dropped(Problem):
    """Its own type, for an answer that passes over a report's other problems."""


def dropped_since(history: HistoryStore, devices: Collection[str] | None, since: float, *kinds: Kept) -> list[Dropped]:
    """A sentence for each of the `kinds` that lacks more than those before it."""
    told = []
    for kind in kinds:
        if found := history.dropped(kind, devices, since):
            since = max(found.values())
            told.append(dropped_before(since, kind))
    return told


def kinds_of(views: Iterable[str]) -> list[Kept]:
    found = set(map(kept_as, views))
    return [kind for kind in _WHAT if kind in found]


def dropped_before(time: float, kind: Kept = "rows") -> Dropped:
    when = clock_time(math.ceil(time))  # so that it can be given back as --since
    return Dropped(f"{_WHAT[kind]} before {when} was dropped, for its age or for the size cap (history.max_mb).")
