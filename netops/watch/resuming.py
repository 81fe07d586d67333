"""What the watcher before this one had read, so that a restart need not read it all again."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from netops.errors import StoreError
from netops.history import HistoryStore
from netops.history.heartbeat import last_heartbeat
from netops.views import Reading
from netops.views.schemas import BgpPeer, Config, Interface, Log, OspfNeighbor
from netops.watch.turns import Schema

COMPARED = (Log, Interface, BgpPeer, OspfNeighbor)  # read again, to tell whether anything has happened meanwhile
_PERIODS = 2  # a view that is older than this many is read at once


class LastWatch:
    """Make it before the first heartbeat is saved. Any thread may call `take`."""

    def __init__(self, history: HistoryStore, now: float) -> None:
        self._history, self._stopped = history, now
        self._times: dict[str, dict[str, float]] = defaultdict(dict)
        with suppress(StoreError):
            if (beat := last_heartbeat(history, now)) and beat.time <= now:
                # The store has no evidence, and a finding quotes it.
                lives = history.ledger.lives(now).by_number.values()
                troubled = {life.row[end] for life in lives for end in ("device", "far_device")}
                self._stopped = beat.time
                for (device, view), span in history.last_read().items():
                    if device not in troubled and span.status in ("ok", "not_applicable"):
                        self._times[device][view] = span.until

    def take(
        self, device: str, periods: Mapping[Schema, float], judged: Collection[Schema], now: float
    ) -> dict[Schema, Reading[Any]]:
        """The readings that are young enough to go on from, once. Only the `judged` and the `COMPARED` have rows.

        The `COMPARED` are as that watcher left them, since others may have stored a change and not what it led to.
        """
        times = self._times.pop(device, {})
        young = [each for each in periods if 0 <= now - times.get(each.view, 0) <= _PERIODS * periods[each]]
        found: dict[Schema, Reading[Any]] = {}
        with suppress(StoreError):
            for schema in periods if young else ():
                if schema in COMPARED:
                    found[schema] = self._history.readings(schema, [device], self._stopped)[device]
                elif schema in young and schema not in judged:
                    found[schema] = Reading(time=times[schema.view], stored=True)
                elif schema in young and schema is not Config:
                    found[schema] = self._history.readings(schema, [device])[device]
            if all(each in found and not found[each].failure for each in COMPARED):
                return {schema: reading for schema, reading in found.items() if not reading.failure}
        return {}
