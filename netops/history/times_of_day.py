"""A day, a time on the clock and a zone, in words: `Thu 09:00`, `9:30 pm yesterday`, `Dec 31 02:30 WIB`."""

import re
import time
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from datetime import time as on_clock

from netops.errors import InputError

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_CLOCK = re.compile(
    r"(?<![\d:+-])(?:\b(?P<word>noon|midday|midnight)\b|(?P<hour>\d\d?)(?=:| ?[ap]\.?m\b)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d))?)?(?: ?(?P<half>[ap])\.?m\b\.?)?)(?![\d:.])"
)
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(\d\d?):?(\d\d)?")
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?:(?P<year>\d{4})-)?(?P<month>\d\d)-(?P<day>\d\d)",
        r"(?P<month>[a-z]+) (?P<day>\d\d?)(?: (?P<year>\d{4}))?",
        r"(?P<day>\d\d?) (?P<month>[a-z]+)(?: (?P<year>\d{4}))?",
    )
]
_FILLER = ("at", "on", "last")
_EVENING = 18  # the hour at which "last night" starts
_NIGHT_ENDS = 6
_LEAP_YEARS_APART = 8


def time_of_day(words: str, now: datetime, not_today: bool) -> datetime | None:
    """Where the words leave the day open, it is the last that fits. `not_today` is as in `last monday`.

    Raises InputError if they could mean two times, and ValueError if the calendar has none such.
    """
    if re.match(r"\d\d?[/.]\d\d?[/.]\d{2,4}\b|\d\d?/\d\d?\b", words):
        raise InputError(f"In {words!r}, the day or the month may come first. Write a date as 2026-01-31 or Jan 31.")
    clock = _CLOCK.search(words := re.sub(r"(?<=\d)t(?=\d\d:)|,", " ", words))
    parts = (words[: clock.start()], words[clock.end() :]) if clock else (words, "")
    before, after = ([word for word in part.split() if word not in _FILLER] for part in parts)
    if not (clock or before):
        return None
    # A zone comes straight after the clock, or last.
    readings = [(before + after, "")]
    readings += [(before + after[1:], after[0]), (before + after[:-1], after[-1])] if after else []
    for day, name in readings:
        if name and not (_OFFSET.fullmatch(name) or re.fullmatch(r"z|[a-z]{3,5}", name)):
            continue
        zone = _fixed_zone(name)
        # Without a zone, a day back is the same hour on the wall even across a change of the clocks.
        if when := _on_the_wall(day, clock, now.astimezone(zone).replace(tzinfo=None), not_today):
            return when.replace(tzinfo=zone) if zone else _local(when, name)
    return None


def _on_the_wall(words: list[str], clock: re.Match[str] | None, now: datetime, not_today: bool) -> datetime | None:
    named, today = " ".join(words), now.date()
    at = _hour_of(clock) if clock else on_clock(_EVENING if named == "night" else 0)
    yesterday, weekday = today - timedelta(days=1), _number_in(_WEEKDAYS, words[0]) if words else None
    if clock and clock["word"] == "midnight" and (named == "yesterday" or weekday):
        raise InputError("That midnight may be the start of the day or its end. Write 00:00 or 23:59.")
    if named in ("today", "this morning", "yesterday"):
        return datetime.combine(yesterday if named == "yesterday" else today, at)
    if named == "night":
        if clock and not (clock["half"] or (clock["hour"] or "0")[0] == "0") and _NIGHT_ENDS <= at.hour <= 12:
            raise InputError(f"Last night, {clock[0]} may be the evening or the morning. Add am or pm.")
        days = [today, yesterday] if at.hour < 12 else [yesterday]
    elif not words:
        days = [today, yesterday]
    elif weekday and len(words) == 1:
        days = [day for back in range(not_today, 8) if (day := today - timedelta(days=back)).isoweekday() == weekday]
    elif not (days := _dates(" ".join(words[1:] if weekday else words), today)):
        return None
    times = [datetime.combine(day, at) for day in days]
    when = next((each for each in times if each <= now), times[0])
    if weekday and when.isoweekday() != weekday:
        raise InputError(f"{when:%Y-%m-%d} is a {when:%A}, and no {_WEEKDAYS[weekday - 1].title()}.")
    return when


def _hour_of(clock: re.Match[str]) -> on_clock:
    if clock["word"]:
        return on_clock(0 if clock["word"] == "midnight" else 12)
    hour = int(clock["hour"])
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    return on_clock(hour, int(clock["minute"] or 0), int(clock["second"] or 0))


def _number_in(names: tuple[str, ...], word: str) -> int | None:
    return next((number for number, name in enumerate(names, 1) if len(word) >= 3 and name.startswith(word)), None)


def _dates(words: str, today: date) -> list[date]:
    """Newest first."""
    found = next(filter(None, (pattern.fullmatch(words) for pattern in _DATES)), None)
    if not found or not (
        month := int(found["month"]) if found["month"].isdigit() else _number_in(_MONTHS, found["month"])
    ):
        return []
    dates = []
    for year in [int(found["year"])] if found["year"] else range(today.year, today.year - _LEAP_YEARS_APART - 1, -1):
        with suppress(ValueError):
            dates.append(date(year, month, int(found["day"])))
    return dates


def _fixed_zone(name: str) -> tzinfo | None:
    if offset := _OFFSET.fullmatch(name):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    return UTC if name in ("z", "utc", "gmt") else None


def _local(when: datetime, name: str) -> datetime:
    """The name tells apart the two hours that look alike when the clocks go back."""
    for each in (when.astimezone(), when.replace(fold=1).astimezone()):
        if name in ("", (each.tzname() or "").lower()):
            return each
    for own, west in zip(time.tzname, (time.timezone, time.altzone), strict=True):
        if name == own.lower():
            return when.replace(tzinfo=timezone(timedelta(seconds=-west)))
    raise InputError(
        f"{name.upper()} is not this machine's time zone, {when.astimezone():%Z}, and such a name may stand for "
        "several. Give UTC or an offset, such as +07:00."
    )
