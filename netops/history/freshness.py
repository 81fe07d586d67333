"""How old stored data is, and the times in which nothing was read."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from netops.history.dropped import dropped_since, kinds_of
from netops.history.store import HistoryStore, ReadSpan
from netops.history.times import clock_time
from netops.wording import some, span

READ = ("ok", "partial", "not_applicable")  # the statuses of a span in which the device answered
HOW_TO_STORE = "Whatever Palapa reads is stored, and `palapa watch` reads all the time."
_NO_GAP = 120  # seconds
_SLACK = 3  # a step of this many times the usual one is a gap
_MOST_GAPS = 4


class Gap(NamedTuple):
    since: float
    until: float


def age_of(times: Collection[float], moment: float, before: str = "ago") -> str:
    """As in `read 2 minutes ago (TIME)`."""
    oldest, newest = (span(max(0, moment - each)) for each in (min(times), max(times)))
    if oldest == newest:
        return f"read {oldest} {before} ({clock_time(min(times))})"
    return f"read {newest} to {oldest} {before} (the oldest at {clock_time(min(times))})"


def nothing_stored(history: HistoryStore, views: Collection[str], devices: Collection[str], at: float | None) -> str:
    """Why there is no answer, and from when there would be one."""
    if at is not None and (dropped := dropped_since(history, devices, at, *kinds_of(views))):
        return " ".join((f"Nothing is stored for {clock_time(at)}.", *dropped))
    spans = (each for view in views for each in history.read_spans(view, devices, since=at) if each.status in READ)
    if at is not None and (first := min((each.since for each in spans), default=at)) > at:
        return f"Nothing is stored for {clock_time(at)}. The first reading after that is of {clock_time(first)}."
    when = "" if at is None else f" for {clock_time(at)}"
    return f"Nothing is stored{when} that could answer this. {HOW_TO_STORE}"


def last_reading_before(spans: Sequence[ReadSpan], time: float) -> float:
    """Of one device's spans, oldest first. Within a span it is the earliest that the reading can have been."""
    last = next((each for each in reversed(spans) if each.since < time and each.status in READ), None)
    return 0 if last is None else last.until if last.until < time else max(last.since, time - last.step)


def gaps(spans: Iterable[ReadSpan], since: float, until: float) -> list[Gap]:
    """The parts of that time in which none of one device's spans had an answer."""
    found, reached, step = [], since, 0.0
    for each in sorted((each for each in spans if each.status in READ), key=lambda each: each.since):
        if each.since - reached > max(_NO_GAP, _SLACK * min(filter(None, (step, each.step)), default=0)):
            found.append(Gap(reached, each.since))
        if each.until >= reached:
            reached, step = each.until, each.step
    return [*found, Gap(reached, until)] if until - reached > max(_NO_GAP, _SLACK * step) else found


def gap_lines(by_device: dict[str, list[Gap]]) -> list[str]:
    """The longest gaps, each with all the devices that share it, give or take their turns in a round of readings."""
    shared: dict[Gap, list[str]] = defaultdict(list)
    longest = sorted(((gap, name) for name, found in by_device.items() for gap in found), key=_minus_length)
    more = 0
    for gap, name in longest:
        alike = (each for each in shared if max(abs(a - b) for a, b in zip(each, gap, strict=True)) <= _NO_GAP)
        if (known := next(alike, None)) or len(shared) < _MOST_GAPS:
            shared[known or gap].append(name)
        else:
            more += 1
    lines = [
        f"Not read from {clock_time(gap.since)} to {clock_time(gap.until)}: "
        f"{'every device' if len(names) == len(by_device) > 1 else some(names)}."
        for gap, names in sorted(shared.items())
    ]
    return [*lines, f"Shorter gaps, counted for each device: {more:,}."] if more else lines


def _minus_length(entry: tuple[Gap, str]) -> float:
    return entry[0].since - entry[0].until
