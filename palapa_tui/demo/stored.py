"""Which day the demo's store holds."""

from contextlib import suppress

from netops.errors import StoreError
from netops.history.heartbeat import last_heartbeat
from netops.history.store import HistoryStore

STATE = "demo-day"
_LONGEST_GAP = 3600  # seconds


def day_end(history: HistoryStore) -> float | None:
    end: float | None = history.read_state(STATE)
    return end


def lasting_day_end(history: HistoryStore) -> float | None:
    """None if the store has no day, or if it has gone unwatched for long."""
    with suppress(StoreError):
        if end := day_end(history):
            last = max(end, beat.time if (beat := last_heartbeat(history)) else 0)
            return end if 0 <= history.clock() - last < _LONGEST_GAP else None
    return None


def is_idle(history: HistoryStore, since: float) -> bool:
    """Whether nothing has been read, backed up or silenced since then."""
    read = any(span.until >= since for span in history.last_read().values())
    backed_up = any(each.confirmed_at.timestamp() >= since for each in history.records("config"))
    beat = last_heartbeat(history)
    return not (read or backed_up or history.ledger.events(since) or (beat and beat.running))
