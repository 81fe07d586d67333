"""Times as people give and read them. One without a zone is local."""

import re
from datetime import UTC, datetime, timedelta

from netops.errors import InputError
from netops.history.times_of_day import time_of_day

HOW_WRITTEN = "A time is written as 2h, 3d, yesterday, 14:30, Mon 9am or 2026-01-31T14:30."
_UNITS = {
    1: "s sec secs second seconds",
    60: "m min mins minute minutes",
    3600: "h hr hrs hour hours",
    86_400: "d day days",
    604_800: "w week weeks",
    2_592_000: "month months",
}
_LONGEST = 64
_SPAN = re.compile(r"(\d{1,6}(?:\.\d+)?|an? )? ?([a-z]+) ?")
_FILLER = re.compile(r"^(?:(?:since|in|the|last|past) )*-?| ago$")
_ROUNDING = 0.001  # seconds


def parse_time(text: str, now: datetime) -> datetime | None:
    """The time that `2h`, `3 days ago`, `Thu 09:00`, `9pm yesterday` or an ISO time stands for, or None.

    Raises InputError for one that could mean two times.
    """
    words = _FILLER.sub("", " ".join(typed := text.lower().split()))
    if words in ("now", "just now"):
        return now
    if not words or len(words) > _LONGEST:
        return None
    try:
        if (seconds := _seconds(words.replace(",", ""))) is not None:
            return now - timedelta(seconds=seconds)
        if when := time_of_day(words, now, "last" in typed):
            return when
        return datetime.fromisoformat(words.upper()).astimezone()
    except (ValueError, OverflowError):
        return None


def parse_span(text: str) -> float | None:
    """The seconds in `2h`, `90 minutes` or `1h30m`, or None."""
    words = " ".join(text.lower().split())
    return _seconds(words) if 0 < len(words) <= _LONGEST else None


def past_time(text: str, now: float) -> float:
    """The Unix time that a person means. Raises InputError unless it has come."""
    if (when := parse_time(text, moment := datetime.fromtimestamp(now, UTC))) is moment:
        return now
    if when is None:
        raise InputError(f"{text[:80]!r} is not a time. {HOW_WRITTEN}")
    if when.timestamp() > now + _ROUNDING:
        raise InputError(f"{local(when)} is in the future. It is now {clock_time(now)}.")
    return min(max(0, when.timestamp()), now)


def time_until(text: str, now: float) -> float:
    """As `past_time`, to the end of a whole second: a time that Palapa printed must include what it was the time of."""
    time = past_time(text, now)
    return min(now, time + 1 - _ROUNDING) if time == int(time) else time


def time_range(since: str, until: str, now: float) -> tuple[float, float]:
    """It ends now unless `until` is given."""
    start, end = past_time(since, now), time_until(until or "now", now)
    if start > end:
        raise InputError(f"It would start at {clock_time(start)}, after its end at {clock_time(end)}. Mend --since.")
    return start, end


def _seconds(words: str) -> float | None:
    total, position = 0.0, 0
    while position < len(words):
        span = _SPAN.match(words, position)
        unit = span and next((seconds for seconds, names in _UNITS.items() if span[2] in names.split()), None)
        if not span or not unit or (not span[1] and len(span[2]) < len("day")):
            return None
        total += unit * (float(span[1]) if span[1] and span[1][0].isdigit() else 1)
        position = span.end()
    return total


def local(when: datetime) -> str:
    return f"{when.astimezone():%Y-%m-%d %H:%M:%S %Z}"


def iso(when: datetime) -> str:
    return when.astimezone().isoformat(timespec="seconds")


def clock_time(seconds: float) -> str:
    return local(datetime.fromtimestamp(seconds, UTC))


def iso_time(seconds: float) -> str:
    return iso(datetime.fromtimestamp(seconds, UTC))
