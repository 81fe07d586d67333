"""A series as a bar chart in text. A plotting library would draw a line across a gap."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from netops.history.freshness import Gap
from netops.history.store import Point

GAP = "·"
WORST_IS_LOW = ("dBm", "prefixes")  # units. The highest value of a bar's time would hide a short outage.
_BARS = " ▁▂▃▄▅▆▇█"
_EIGHTHS = len(_BARS) - 1
_LONGEST_STEP = 3900  # seconds between two readings that can still be one run, as of an hourly job
_SLACK = 2.5  # a step of this many times those around it is a gap
_AROUND = 5
_TICKS = (10, 30, 60, 300, 600, 1800, 3600, 7200, 10_800, 21_600, 43_200, *(86_400 * n for n in (1, 2, 7, 30, 90, 365)))
_DAY = 86_400


def amount(value: float, unit: str) -> str:
    if unit == "bit/s":
        size, prefix = next(((n, p) for n, p in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if value >= n * 0.9995), (1, ""))
        return f"{value / size:.3g} {prefix}{unit}"
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{number}{'' if unit in ('%', '/min') else ' '}{unit}"


def stretches(points: Sequence[Point], since: float, until: float) -> Iterator[tuple[float, float, Point]]:
    """The time that each point speaks for: a reading, that since the one before, unless a gap lies between."""
    steps = [later.time - earlier.time for earlier, later in pairwise(points)]
    for place, point in enumerate(points):
        if point.seconds:
            yield point.time, point.time + point.seconds, point
            continue
        around = steps[max(0, place - 1 - _AROUND) : max(0, place - 1)] + steps[place : place + _AROUND]
        longest = min(_LONGEST_STEP, _SLACK * median_high(around or steps or [0]))
        before = points[place - 1].time if place else since
        start = before if point.time - before <= longest else point.time
        start = max(start, point.unknown_until or start)
        due = place == len(steps) and until - point.time <= longest  # the next reading is not yet late
        yield start, until if due else point.time, point


def gaps_in(points: Sequence[Point], since: float, until: float) -> list[Gap]:
    found, reached = [], since
    for start, end, _ in (*stretches(points, since, until), (until, until, None)):
        if start - reached > (until - since) / 1000:
            found.append(Gap(reached, start))
        reached = max(reached, end)
    return found


class Plot(NamedTuple):
    lines: list[str]  # the last two are the axis of time
    left: int  # the column at which the bars start
    bars: list[float | None]  # None where nothing was read


def chart(
    points: Sequence[Point], unit: str, since: float, until: float, width: int, height: int, top: float | None = None
) -> str:
    return "\n".join(plot(points, unit, since, until, width, height, top).lines)


def plot(
    points: Sequence[Point], unit: str, since: float, until: float, width: int, height: int, top: float | None = None
) -> Plot:
    """A bar is the highest value of its time, or for light and prefixes, the lowest. `top` is the full scale."""
    values = [point.low if unit in WORST_IS_LOW else point.peak for point in points]
    bottom = min(0, 2 * math.floor(min(values) / 2 - 0.5)) if min(values, default=0) < 0 else 0
    top = max([top, *values]) if top else _round_up(max(values, default=0))
    labels = {line: amount(bottom + (top - bottom) * line / height, unit) for line in (height, height // 2, 0)}
    margin = max(11, *map(len, labels.values()))
    columns = max(10, width - margin - 2)
    bars: list[float | None] = [None] * columns
    scale, pick = columns / max(until - since, 1e-3), min if unit in WORST_IS_LOW else max
    for (start, end, _), value in zip(stretches(points, since, until), values, strict=True):
        first = min(columns - 1, max(0, math.floor((start - since) * scale)))
        for column in range(first, min(columns, max(first + 1, math.ceil((end - since) * scale)))):
            bars[column] = value if (old := bars[column]) is None else pick(old, value)
    # Even zero has a sliver, so that it can be told from a gap.
    eighths = [
        None if bar is None else max(1, round((bar - bottom) / (top - bottom) * height * _EIGHTHS)) for bar in bars
    ]
    lines = []
    for line in range(height, 0, -1):
        below = (line - 1) * _EIGHTHS
        cells = "".join(GAP if bar is None else _BARS[min(_EIGHTHS, max(0, bar - below))] for bar in eighths)
        lines.append(f"{labels.get(line, ''):>{margin}} {'┤' if line in labels else '│'}{cells}".rstrip())
    axis, times = _time_axis(since, until, columns)
    return Plot([*lines, f"{labels[0]:>{margin}} └{axis}", f"{'':{margin + 2}}{times}".rstrip()], margin + 2, bars)


def _round_up(value: float) -> float:
    if value <= 0:
        return 1 if value == 0 else 0
    power = 10 ** math.floor(math.log10(value))
    return next(float(step * power) for step in (1, 2, 4, 6, 8, 10) if step * power >= value)


def _time_axis(since: float, until: float, columns: int) -> tuple[str, str]:
    """Ticks at round local times, each with its label to the right."""
    seconds = max(until - since, 1e-3)
    step = next((each for each in _TICKS if each / seconds * columns >= 11), _TICKS[-1])
    offset = datetime.fromtimestamp(until).astimezone().utcoffset()
    shift = offset.total_seconds() if offset else 0
    axis, labels = ["─"] * columns, ""
    ticks = range(math.ceil((since + shift) / step), math.floor((until + shift) / step) + 1)
    for time in [tick * step - shift for tick in ticks]:
        # To the nearest day, as the clocks may have changed since then.
        when = datetime.fromtimestamp(time + (_DAY / 2 if step >= _DAY else 0)).astimezone()
        midnight = step >= _DAY or (step >= 60 and not when.hour and not when.minute)
        label = f"{when:%b %d}" if midnight else f"{when:%H:%M}" if step >= 60 else f"{when:%H:%M:%S}"
        if (column := int((time - since) / seconds * columns)) + len(label) <= columns:
            axis[column], labels = "┬", f"{labels:{column}}{label}"
    return "".join(axis), labels or f"{datetime.fromtimestamp(since).astimezone():%H:%M:%S}"
