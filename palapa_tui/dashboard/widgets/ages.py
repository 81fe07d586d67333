"""Times in the few characters that a column has for them."""

import time as clock
from datetime import UTC, datetime

from palapa_tui.dashboard.feed.state import FRESH_SECONDS

_UNITS = (("d", 86_400, 2), ("h", 3600, 1), ("m", 60, 1))  # each with its seconds, and from how many it is used
_HALF_DAY, _WEEK = 12 * 3600, 6 * 86_400


def age(seconds: float) -> str:
    """Such as 40s, 45m, 5h or 12d."""
    unit, size = next(((unit, size) for unit, size, least in _UNITS if seconds >= least * size), ("s", 1))
    return f"{max(0, seconds) // size:.0f}{unit}"


def is_old(read_at: float) -> bool:
    """For a result that stays on the screen, and that no watcher renews."""
    return clock.time() - read_at > FRESH_SECONDS


def moment(time: float, now: float) -> str:
    """The time of day, with as much of the date as it takes to tell which day."""
    then, today = (datetime.fromtimestamp(each, UTC).astimezone() for each in (time, now))
    apart = abs(now - time)
    if apart < _HALF_DAY or then.date() == today.date():
        return f"{then:%H:%M}"
    return f"{then:%a %H:%M}" if apart < _WEEK else f"{then:%d %b}"
