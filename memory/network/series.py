"""Numbers over time. A reading is one block. Blocks are joined as they age, then rolled up by the hour and the day."""

import math
import sqlite3
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from memory.network.blocks import Block
from netops.history.metrics import METRICS, NAMES, Name
from netops.history.store import Point, Series

_HOUR, _DAY = 3600, 86_400
_HEAVIEST = 900  # seconds that one reading may stand for in a mean
_SLACK = 3  # a step of this many times the usual one is a gap


class Tier(NamedTuple):
    step: int  # seconds that a point covers; 0 for readings as they came
    window: int  # seconds that a block covers
    age: int  # at which data enters it


TIERS = (Tier(0, 0, 0), Tier(0, 2 * _HOUR, 0), Tier(_HOUR, _DAY, 3 * _DAY), Tier(_DAY, 8 * _DAY, 35 * _DAY))


def add(
    connection: sqlite3.Connection,
    device: str,
    view: str,
    time: float,
    last: float | None,
    values: Mapping[Name, float],
) -> None:
    """`last` is the time of the reading before."""
    if last is not None and last // TIERS[1].window != time // TIERS[1].window:
        _promote(connection, device, view, 1, time)
    if values and time != last:
        weight = max(1, min(round(time - (last or time)), _HEAVIEST))
        insert(connection, device, view, 0, Block(list(values), [time], [weight], [array("f", values.values())]))


def insert(connection: sqlite3.Connection, device: str, view: str, tier: int, block: Block) -> None:
    span = block.times[0], block.times[-1] + TIERS[tier].step
    body = block.pack(6 if tier else 1)
    connection.execute("INSERT INTO series_blocks VALUES (?, ?, ?, ?, ?, ?)", (device, view, tier, *span, body))


def age(connection: sqlite3.Connection, device: str, view: str, now: float, oldest: float) -> None:
    if view in NAMES:
        connection.execute(
            "DELETE FROM series_blocks WHERE device = ? AND view = ? AND tier IN (0, 1, 2, 3) AND until < ?",
            (device, view, oldest),
        )
        for tier in range(1, len(TIERS)):
            _promote(connection, device, view, tier, now)


def _promote(connection: sqlite3.Connection, device: str, view: str, tier: int, now: float) -> None:
    """Move into a tier each of its windows that is over, and old enough."""
    step, window, age = TIERS[tier]
    where = "FROM series_blocks WHERE device = ? AND view = ? AND tier = ? AND since < ?"
    values = device, view, tier - 1, (now - age) // window * window
    found = connection.execute(f"SELECT since, body {where} ORDER BY since", values).fetchall()
    for _, group in groupby(found, lambda row: row[0] // window):
        block = Block.joined([Block.unpack(body) for _, body in group])
        insert(connection, device, view, tier, block.rolled_up(step) if step else block)
    if found:
        connection.execute(f"DELETE {where}", values)


def points(tier: int, block: Block, row: int) -> Iterator[Point]:
    for time, value, low, peak in zip(block.times, *block.of(row), strict=True):
        if not math.isnan(value):
            mean = _plain(value)
            yield Point(
                time, mean, mean if low == value else _plain(low), mean if peak == value else _plain(peak),
                TIERS[tier].step,
            )  # fmt: skip


def _plain(value: float) -> float:
    """Without the digits that a 32-bit float makes up."""
    return value if value.is_integer() and abs(value) < 2**24 else float(f"{value:.6g}")


def between(
    connection: sqlite3.Connection, device: str, subject: str | None, metric: str | None, since: float, until: float
) -> list[Series]:
    chosen: list[Series] = []
    for view in dict.fromkeys(each.view for name, each in METRICS.items() if metric in (None, name)):
        own = "FROM series_blocks WHERE device = ? AND view = ? AND tier IN (0, 1, 2, 3) AND until >= ?"
        last = connection.execute(f"SELECT max(until) {own} AND until < ?", (device, view, since - _HOUR, since))
        times = [last.fetchone()[0] or -math.inf]
        blocks = connection.execute(f"SELECT tier, body {own} AND since <= ?", (device, view, since, until))
        found: dict[Name, list[Point]] = defaultdict(list)
        for tier, body in blocks:
            block = Block.unpack(body)
            times += block.times
            for row, name in enumerate(block.names):
                if subject in (None, name[0]) and metric in (None, name[1]):
                    found[name] += (
                        point
                        for point in points(tier, block, row)
                        if point.time <= until and (point.time >= since or point.time + point.seconds > since)
                    )
        times.sort()
        chosen += (
            Series(device, *name, METRICS[name[1]].unit, _marked(sorted(each), times, since, view != "counters"))
            for name, each in found.items()
            if each
        )
    return chosen


def _marked(own: list[Point], times: list[float], since: float, is_gauge: bool) -> list[Point]:
    """Mark the points that do not follow on from one before. `times` are those of all the view's readings.

    A rate may be lacking only because two readings came close together.
    """
    first, place = own[0], bisect_left(times, own[0].time)
    usual = times[place + 1] - first.time if place + 1 < len(times) else 0
    if first.time > since > -math.inf and since - times[place - 1] > _SLACK * usual:
        own[0] = first._replace(unknown_until=first.time)
    if is_gauge and bisect_left(times, own[-1].time) - bisect_left(times, min(since, first.time)) >= len(own):
        for place, point in enumerate(own):
            before = times[bisect_left(times, point.time) - 1]
            if before > (own[place - 1].time if place else since):
                own[place] = point._replace(unknown_until=before)
    return own


def values_at(connection: sqlite3.Connection, device: str, view: str, since: float, at: float) -> dict[Name, float]:
    """Those of the last reading from `since` to `at`, or of the hour or the day that it has become part of."""
    found = connection.execute(
        """SELECT tier, body FROM series_blocks WHERE rowid = (
            SELECT rowid FROM series_blocks WHERE device = ? AND view = ? AND tier IN (0, 1, 2, 3)
            AND until >= ? AND since <= ? ORDER BY since DESC LIMIT 1
        )""",
        (device, view, since, at),
    ).fetchone()
    if not found:
        return {}
    block = Block.unpack(found[1])
    column = max(place for place, time in enumerate(block.times) if time <= at)
    if block.times[column] + TIERS[found[0]].step < since:
        return {}
    values = block.layers[0][column :: len(block.times)]
    return {name: _plain(value) for name, value in zip(block.names, values, strict=True) if not math.isnan(value)}
