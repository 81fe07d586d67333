"""How long a port has been without a link, by the device's word and by what Palapa has seen."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from netops.history import HistoryStore
from netops.history.freshness import READ
from netops.history.store import Held, ReadSpan
from netops.views.schemas import Interface
from netops.wording import span

_STARTING = 1800  # seconds after a start, in which ports get their first state
_LONGEST_GAP = 8 * 86_400  # between two readings that count as one run, so that a weekly job builds history
_WATCHED = 3600  # a longer gap is named


class Idle(NamedTuple):
    seconds: int | None  # at least this long
    basis: str
    is_bound: bool = True  # it may have been idle for longer


class IdleTimes:
    """For the ports of one device, as read at `now`."""

    def __init__(self, history: HistoryStore, device: str, uptime: int | None, now: float) -> None:
        self._uptime, self._now = uptime, now
        self._held: dict[str, list[Held[Interface]]] = defaultdict(list)
        for each in history.held(Interface, until=now, device=device):
            self._held[each.row.interface].append(each)
        self._spans = [each for each in history.read_spans(Interface.view, [device], until=now) if each.status in READ]

    def of(self, port: Interface) -> Idle:
        said = port.last_change
        if said is not None and self._uptime is not None and said < self._uptime - _STARTING:
            return Idle(said, "the device", is_bound=False)
        since, was_seen_up = self._down_since(port.interface)
        start, gap = _unbroken_run(self._spans, since, self._now - (said or 0))
        if (seen := int(self._now - start)) > (said or 0) + _STARTING:
            basis = f"history, with gaps of up to {span(gap)}" if gap > _WATCHED else "history"
            return Idle(seen, basis, is_bound=not (was_seen_up and start == since))
        if said is None:
            return Idle(None, "not known")
        return Idle(said, "the device" if self._uptime is None else "the device's uptime")

    def _down_since(self, interface: str) -> tuple[float, bool]:
        """The first of the readings in which it was never up, and whether it was up before."""
        since = self._now
        for each in reversed(self._held[interface]):
            if each.row.state in ("up", "err-disabled"):
                return since, True
            since = each.since
        return since, False


def _unbroken_run(spans: Sequence[ReadSpan], since: float, until: float) -> tuple[float, float]:
    """How far back from `until` the device was read often enough, to `since` at most, and the longest gap in that."""
    start, longest = until, 0.0
    for each in reversed(spans):
        if each.since >= start:
            continue
        if start <= since or (gap := max(start - each.until, each.step)) > _LONGEST_GAP:
            break
        start, longest = max(since, each.since), max(longest, gap)
    return start, longest
