"""What earlier runs saw: links and neighbours that may vanish, counters that may grow, and what could be read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from netops.checks.finding import Port
from netops.views.record import Record
from netops.views.schemas import Counters, Route, Stp

if TYPE_CHECKING:
    from netops.history import HistoryStore
    from netops.views import Survey

SHORTEST_COMPARISON = 60  # seconds between two readings of counters; over less, a stray error makes a high rate
COUNTED = ("read_at", "rx_bytes", "tx_bytes", "rx_errors", "tx_errors", "crc_errors", "late_collisions", "flaps")
COUNTING: dict[str, type[Record]] = {"counters": Counters, "stp": Stp}


class Baseline:
    """Stored for each device and kind as `{key: [when it was seen, *values]}`.

    The time is None for what the device's last check saw, so that a quiet network changes nothing that is stored.
    What was last seen before `since` is forgotten, unless a finding stands on its absence, as `missed` lists.
    """

    def __init__(
        self, stored: Mapping[str, Any] | None = None, since: float = 0, watched: Survey | None = None
    ) -> None:
        self.stored = stored or {}
        self.history: HistoryStore | None = None  # for what others have read; None when all is learnt afresh
        self._since = since
        self._watched = watched
        self._counts: dict[tuple[str, str], Mapping[str, list[Any]]] = {}
        self.kept: dict[str, dict[str, Any]] = defaultdict(dict)  # what rules want the next run to recall

    @classmethod
    def load(cls, history: HistoryStore, since: float, watched: Survey | None = None) -> Baseline:
        """`watched` is the watcher's survey, whose readings may be those that are stored, or older."""
        baseline = cls(history.ledger.baselines(), since, watched)
        baseline.history = history
        return baseline

    @property
    def is_watched(self) -> bool:
        """Whether the run is the watcher's, whose readings are of mixed age."""
        return self._watched is not None

    def recall(self, device: str, kind: str) -> Any:
        """The JSON value that a rule kept in an earlier run, or None. `at` is when the device was last checked."""
        return self.stored.get(device, {}).get(kind)

    def keep(self, device: str, kind: str, value: Any) -> None:
        self.kept[device][kind] = value

    def is_latest(self, device: str, view: str, read_at: float, now: float) -> bool:
        """The watcher may hold a reading from before another run's, which would seem to undo what that one saw."""
        last = self.recall(device, f"{view} read") or 0
        if self._watched and read_at < last <= now:
            return False
        self.keep(device, f"{view} read", read_at)
        return True

    def latest(self, device: str, kind: str) -> Any:
        return self.kept.get(device, {}).get(kind, self.recall(device, kind))

    def links(self) -> Iterator[tuple[Port, str, str | None]]:
        """Each port that has led to another network device, with that device's name and port."""
        for device in self.stored:
            for interface, (_, far, far_port) in self._of(device, "links").items():
                yield (device, interface), far, far_port

    def ospf(self, device: str) -> dict[str, tuple[str | None, str | None]]:
        """The interface and address of each neighbour that has been full, by its router ID and interface."""
        return {key: (interface, ip) for key, (_, interface, ip) in self._of(device, "ospf").items()}

    def default_seen(self, device: str) -> float | None:
        return next((seen for (seen,) in self._of(device, "default").values()), None)

    def counters(self, device: str, interface: str) -> Counters | None:
        kept = self._counted(device, "counters").get(interface)
        if not kept or kept[0] < self._since:
            return None
        return Counters(device=device, interface=interface, **dict(zip(COUNTED, kept, strict=True)))

    def topology_changes(self, device: str, instance: str) -> tuple[float, int] | None:
        kept = self._counted(device, "stp").get(instance)
        return (kept[0], kept[1]) if kept and kept[0] >= self._since else None

    def readable(self, device: str, view: str) -> Sequence[str]:
        parts: Sequence[str] = self.stored.get(device, {}).get("readable", {}).get(view, ())
        return parts

    def missed(self, device: str, kind: str) -> Sequence[str]:
        keys: Sequence[str] = self.stored.get(device, {}).get("missed", {}).get(kind, ())
        return keys

    def _counted(self, device: str, kind: str) -> Mapping[str, list[Any]]:
        """The watcher keeps two readings, so that the one in hand always has an earlier one to be compared with."""
        if (known := self._counts.get((device, kind))) is not None:
            return known
        kept, key = self.stored.get(device, {}), (device, kind)
        if self._watched and kind in kept.get("read", {}):
            gap = self._watched.reading(COUNTING[kind], device).time - kept["read"][kind]
            if gap <= 0 or (gap < SHORTEST_COMPARISON and kept.get(f"earlier {kind}")):
                kind = f"earlier {kind}"
        return self._counts.setdefault(key, kept.get(kind, {}))

    def _of(self, device: str, kind: str) -> dict[str, list[Any]]:
        stored, missed = self.stored.get(device, {}), self.missed(device, kind)
        entries = {key: [seen or stored["at"], *values] for key, (seen, *values) in stored.get(kind, {}).items()}
        return {key: kept for key, kept in entries.items() if kept[0] >= self._since or key in missed}


def ospf_key(router_id: str, interface: str | None, ip: str | None) -> str:
    return f"{router_id} {interface or ip}"


def is_default(route: Route) -> bool:
    return route.prefix == "0.0.0.0/0" and route.vrf == "default"
