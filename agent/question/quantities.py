"""The times and the limits that a question names, in English or Indonesian."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

_NUMBER_WORDS = {
    word: number
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "satu dua tiga empat lima enam tujuh delapan sembilan sepuluh sebelas",
    )
    for number, word in enumerate(words.split(), 1)
}
_SECONDS = {
    word: seconds
    for seconds, words in {
        60: "minute min menit",
        3600: "hour hr h jam",
        86_400: "day d hari",
        604_800: "week minggu pekan",
        2_592_000: "month bulan",
        31_536_000: "year tahun",
    }.items()
    for word in words.split()
}
_WEEKDAYS = {
    name: day
    for names in ("monday tuesday wednesday thursday friday saturday sunday", "senin selasa rabu kamis jumat sabtu")
    for day, name in enumerate(names.split())
}
_N = rf"(?:\d{{1,6}}(?:\.\d+)?|{'|'.join(_NUMBER_WORDS)})"
_UNIT = rf"(?:{'|'.join(_SECONDS)})"
_SPAN = rf"(?:(?P<number>{_N}|an?|few|beberapa) ?|se)?(?P<unit>{_UNIT})s?"
_LAST = re.compile(rf"\b(?:last|past|previous|this|within) (?:the last |couple of )?{_SPAN}\b")
_TERAKHIR = re.compile(rf"\b{_SPAN} (?:terakhir|belakangan)\b|\b(?:minggu|pekan|bulan) (?:ini|lalu)\b")
_AGO = re.compile(rf"\b{_SPAN} (?:ago|(?:yang )?lalu)\b")
_HOUR = rf"(?:\d\d?(?:[:.]\d\d)?|{'|'.join(_NUMBER_WORDS)})"
_HALF = r"(?: ?(?:[ap]\.?m\b\.?|o'clock))"
_CLOCK = re.compile(
    rf"\b(?:(?:at|around|about|jam|pukul|since|after) (?:about |around )?{_HOUR}{_HALF}?(?:-?an)?"
    rf"|\d\d?:\d\d{_HALF}?|{_HOUR}{_HALF})"
    r"(?![\w/:-]|\.\d| ?(?:%|[kmg]b))|\b(?:noon|midnight|tengah malam)\b"
)
_BETWEEN = re.compile(
    rf"\b(?:between|from|antara|dari) (?:jam |pukul )?({_HOUR}{_HALF}?) (?:and|to|until|dan|sampai) (?:jam |pukul )?"
    rf"({_HOUR}{_HALF}?)(?![\w/:-]|\.\d)"
)
_MONTHS = {
    name: month
    for names in (
        "january february march april may june july august september october november december",
        "januari februari maret april mei juni juli agustus september oktober november desember",
    )
    for month, name in enumerate(names.split(), 1)
}
_MONTH = "|".join(_MONTHS)
_DAY_OF_MONTH = re.compile(rf"\b(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?({_MONTH})|({_MONTH}) (\d\d?)(?:st|nd|rd|th)?)\b")
_WHOLE_MONTH = re.compile(rf"\b(?:last|in|during|bulan) ({_MONTH})(?: lalu)?\b")
_IN_OTHER_WORDS = {
    r"half(?: an)?[ -]hour|setengah jam": "30 minutes",
    r"(?:on )?this (?:day|time) last (week|month|year)": r"1 \1 ago",
    r"\bsubuh(?: tadi)?": "dini hari",
    r"\bnoon (to|until) ": r"from 12:00 \1 ",
}
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d(?:t(?=\d)|\b)")
_WEEKDAY = re.compile(rf"\b(?:last )?({'|'.join(_WEEKDAYS)})\b")
# Each with its start and its end, in hours from today's midnight.
_PERIODS = {
    r"last night|overnight|(?:in|during|of) the night|night-?time|while i (?:slept|was asleep)|tonight": (-6, 8),
    r"tadi malam|semalam(?:an)?": (-6, 8),
    r"(?:in )?the (?:small|early) hours|dini hari(?: tadi)?": (0, 6),
    r"yesterday morning|kemarin pagi": (-24, -12),
    r"yesterday afternoon|kemarin (?:siang|sore)": (-12, -6),
    r"yesterday evening|last evening|kemarin malam": (-6, 0),
    r"yesterday|kemarin": (-24, 0),
    r"this morning|in the morning|tadi pagi|pagi (?:ini|tadi)": (0, 12),
    r"this afternoon|tadi (?:siang|sore)|(?:siang|sore) (?:ini|tadi)": (12, 18),
    r"this evening|malam ini": (18, 24),
    r"today|hari ini": (0, 24),
}
_LATELY = re.compile(r"(?<!most )\b(?:recently|lately|akhir-akhir ini|baru-baru ini|belakangan ini)\b")
_LATE_IN_THE_DAY = re.compile(r"\b(?:p\.?m|evening|afternoon|malam|sore|night|semalam)\b|\dpm")
_SINCE = re.compile(r"\b(?:since|after|sejak|setelah)\b")
_ABOVE = (
    "(?:more|better|stronger|greater|higher|longer|hotter) than|over|above|exceeds?|exceeding"
    "|lebih dari|di atas|melebihi|>"
)
_BELOW = (
    "(?:less|fewer|lower|shorter|slower|weaker) than|worse than(?= -)|falls? short of|under|below"
    "|kurang dari|di bawah|<"
)
_LIMIT = re.compile(
    rf"(?:(?P<above>{_ABOVE})|(?P<least>at least|minimal|for(?= {_N} {_UNIT})|selama)|(?P<below>{_BELOW})) ?"
    rf"(?P<number>-?{_N}|an?(?= {_UNIT}))(?![\d./:]) ?"
    rf"(?:(?P<time>{_UNIT})s?\b(?! terakhir)(?: ago)?|(?P<rate>[kmg])(?:b[\w/]*)?\b|%|(?P<measured>[cw]\b|dbm)"
    rf"|(?!\w| {_UNIT}))"
)
_SPEED = re.compile(r"(?<![\w.-])(\d{1,4}(?:\.\d)?) ?(?:([mg])(?:bps|bits?(?:/s)?|b/s|b|be|ig|eg)?)(?![\w-])")
_FRACTIONS = {"half": 50, "a third": 33, "a quarter": 25, "two thirds": 67, "three quarters": 75, "setengah": 50}
_MEASURED = {"c": "temperature", "w": "watts", "dbm": "dbm"}  # a unit may be all that names the topic
_SCALE = {"k": 1e3, "m": 1e6, "g": 1e9}


class When(NamedTuple):
    since: datetime
    until: datetime

    @property
    def is_moment(self) -> bool:
        return self.since == self.until


class Limit(NamedTuple):
    sign: str  # >, >=, < or =
    value: float  # in seconds or bit/s, where it has such a unit
    unit: str  # "s", "bit/s", "%" or empty
    text: str


def number_of(word: str) -> float | None:
    with suppress(ValueError):
        return _NUMBER_WORDS.get(word) or (float(word) if word[-1:].isdigit() else None)
    return None


def take_limit(text: str) -> tuple[Limit | None, str]:
    """Such as "more than 90 days" or "10G", and the text without it."""
    text = re.sub(
        rf"\b(than|over|under|above|below|dari) ({'|'.join(_FRACTIONS)})\b(?! an? |-| duplex| jam)", _as_percent, text
    )
    text = re.sub(r"(?<![\w.-])(\d+%?)(?:\+| or more)(?!\w)", r"at least \1", text)
    if found := _LIMIT.search(text):
        sign = ">" if found["above"] else ">=" if found["least"] else "<"
        scale = _SECONDS.get(found["time"]) or _SCALE.get(found["rate"], 1)
        unit = "s" if found["time"] else "bit/s" if found["rate"] else "%" if "%" in found[0] else ""
        number = number_of(found["number"])
        limit = Limit(sign, (1 if number is None else number) * scale, unit, found[0].strip())
        topic = "" if "signal" in text or "sinyal" in text else _MEASURED.get(found["measured"], "")
        return limit, f"{_without(text, found)} {topic}"
    if found := _SPEED.search(text):
        return Limit("=", float(found[1]) * _SCALE[found[2]], "bit/s", found[0]), _without(text, found)
    return None, text


def _as_percent(found: re.Match[str]) -> str:
    return f"{found[1]} {_FRACTIONS[found[2]]}%"


def take_time(text: str, now: datetime) -> tuple[When | None, str]:
    """The moment or the period that lower-case `text` names, and the text without it. `now` is naive and local."""
    for pattern, usual in _IN_OTHER_WORDS.items():
        text = re.sub(pattern, usual, text)
    try:
        when, rest = _time_in(text, now)
    except (ValueError, OverflowError):  # no such day or hour
        return None, text
    if when is None:
        return None, text
    since = min(when.since, now)
    return When(since, now if _SINCE.search(text) else min(when.until, now)), rest


def _time_in(text: str, now: datetime) -> tuple[When | None, str]:
    if found := _LAST.search(text) or _TERAKHIR.search(text):
        return When(now - _span(found), now), _without(text, found)
    if found := _AGO.search(text):
        return When(now - _span(found), now - _span(found)), _without(text, found)
    late = bool(_LATE_IN_THE_DAY.search(text))
    period, text = _period_in(text, now)
    if found := _BETWEEN.search(text):
        start = _moment(found[1], late, period, now)
        end = _moment(found[2], late, When(start, start + timedelta(days=1)), now)
        return When(start, end if end > start else end + timedelta(hours=12)), _without(text, found)
    if found := _CLOCK.search(text):
        moment = _moment(found[0], late, period, now)
        if (before := text[: found.start()]).endswith("before "):
            return When(moment - timedelta(days=1), moment), f"{before.removesuffix('before ')} {text[found.end() :]}"
        return When(moment, moment), _without(text, found)
    return period, text


def _period_in(text: str, now: datetime) -> tuple[When | None, str]:
    midnight, day = now.replace(hour=0, minute=0, second=0, microsecond=0), timedelta(days=1)
    if found := _DATE.search(text):
        start = datetime.fromisoformat(found[0][:10])
        return When(start, start + day), _without(text, found)
    if found := _DAY_OF_MONTH.search(text):
        start = _last(midnight, _MONTHS[found[2] or found[3]], int(found[1] or found[4]))
        return When(start, start + day), _without(text, found)
    if found := _WHOLE_MONTH.search(text):
        start = _last(midnight, _MONTHS[found[1]], 1)
        return When(start, (start + 31 * day).replace(day=1)), _without(text, found)
    for pattern, hours in _PERIODS.items():
        if found := re.search(rf"\b(?:{pattern})\b", text):
            start, end = (midnight + timedelta(hours=each) for each in hours)
            return When(start, end) if start <= now else When(start - day, end - day), _without(text, found)
    if found := _WEEKDAY.search(text):
        start = midnight - (now.weekday() - _WEEKDAYS[found[1]]) % 7 * day
        return When(start, start + day), _without(text, found)
    if found := _LATELY.search(text):
        return When(now - day, now), _without(text, found)
    return None, text


def _last(today: datetime, month: int, day: int) -> datetime:
    return today.replace(year=today.year - ((month, day) > (today.month, today.day)), month=month, day=day)


def _moment(written: str, late: bool, period: When | None, now: datetime) -> datetime:
    """That hour in the period, or else the last time that the clock showed it."""
    found = re.search(rf"(\d\d?|\b(?:{'|'.join(_NUMBER_WORDS)})\b)(?:[:.](\d\d))?", written)
    hour, minute = (int(number_of(found[1]) or 0), int(found[2] or 0)) if found else (12 * ("noon" in written), 0)
    if re.search(r"(?<![a-z])a\.?m", written):
        hour %= 12
    elif late and hour < 12 and ("p" in written[-4:] or not (period and period.since.hour == 18 and hour < 6)):
        hour += 12
    moment = (period.since if period else now).replace(hour=hour, minute=minute, second=0, microsecond=0)
    if period and moment < period.since:
        moment += timedelta(days=1)
    return moment - timedelta(days=1) if moment > now else moment


def _span(found: re.Match[str]) -> timedelta:
    written = found["number"] or ""
    number = number_of(written) or (3 if written in ("few", "beberapa") or "couple" in found[0] else 1)
    return timedelta(seconds=number * _SECONDS[found["unit"] or found[0].split()[0]])


def _without(text: str, found: re.Match[str]) -> str:
    return f"{text[: found.start()]} {text[found.end() :]}"
