"""Log lines, kept once each: a device's buffer is lined up with the one that was read before."""

import re
import sqlite3
import zlib
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from memory.network.bulk import write_many
from memory.network.read_spans import Latest
from memory.network.tables import digest
from netops.history.store import Event
from netops.views.reading import Reading
from netops.views.schemas import Log

_CLOCK = re.compile(r"\d\d:\d\d:\d\d\S*")  # RouterOS adds the date to a stamp once the day is over
_DRIFT = 90  # seconds by which two readings may disagree on a line's time: uptimes are in whole minutes
_MOST_REMEMBERED = 20_000  # lines of a buffer that is only ever read in part
_STORED_LINES = 1000  # that a stored reading gives, unless the buffer is longer


def store(connection: sqlite3.Connection, latest: Latest, reading: Reading[Log]) -> list[Event]:
    if not (lines := reading.rows):
        return []
    stored = connection.execute("SELECT lines, digests, times FROM log_buffers WHERE device = ?", (latest.device,))
    count, *blobs = stored.fetchone() or (0, b"", b"")
    old, old_times = array("q", blobs[0]), array("d", blobs[1])
    whole = zlib.crc32("\n".join([f"{line.time} {line.message}" for line in lines]).encode()) + (len(lines) << 32)
    same = whole == latest.stable and len(old) == len(lines)
    new = old if same else array("q", map(_identity, lines))
    matches = dict(enumerate(range(len(old)))) if same else _line_up(old, new)
    if _written_again(matches, old_times, lines, reading.time, latest.rows_at or 0):
        matches = {}
    elif same:
        return []
    latest.stable = whole
    times = array("d", (reading.time - line.age if line.age else 0 for line in lines))
    fresh = [place for place in range(len(lines)) if place not in matches]
    if reading.failure:  # the lines that it missed may be there next time
        new = (old + array("q", (new[place] for place in fresh)))[-_MOST_REMEMBERED:]
        times = (old_times + array("d", (times[place] for place in fresh)))[-_MOST_REMEMBERED:]
    connection.execute(
        "REPLACE INTO log_buffers VALUES (?, ?, ?, ?)",
        (latest.device, count + len(fresh), new.tobytes(), times.tobytes()),
    )
    rows = []
    for number, place in enumerate(fresh, count):
        line = lines[place]
        time = reading.time if line.age is None else int(reading.time - line.age)  # whole seconds take half the room
        earliest = (latest.rows_at or 0) if line.age is None else None
        rows.append((latest.device, time, number, earliest, line.time, line.severity, line.topic, line.message))
    write_many(connection, "INSERT INTO log_lines VALUES {}", rows)
    return [
        Event(time, device, "log", topic or "", message, Log.view, time if earliest is None else earliest, None, stamp)
        for device, time, _, earliest, stamp, _, topic, message in rows
    ]


def _identity(line: Log) -> int:
    clock = _CLOCK.search(line.time or "")
    return digest((clock[0] if clock else line.time, line.topic, line.message))


def _line_up(old: Sequence[int], new: Sequence[int]) -> dict[int, int]:
    """For each line of `new` that was there before, its place in `old`."""
    places = defaultdict(list)
    for place, line in enumerate(old):
        places[line].append(place)
    for start in places[new[0]]:  # a ring loses its oldest lines, and gains new ones at the end
        kept = len(old) - start
        if kept <= len(new) and new[kept - 1] == old[-1] and new[:kept] == old[start:]:
            return {place: start + place for place in range(kept)}
    # Several buffers in one output, or lines that one reading missed.
    matches: dict[int, int] = {}
    for place, line in enumerate(new):
        if candidates := places[line]:
            following = bisect_left(candidates, matches.get(place - 1, -1) + 1)
            matches[place] = candidates.pop(min(following, len(candidates) - 1))
    return matches


def _written_again(
    matches: dict[int, int], old_times: Sequence[float], lines: Sequence[Log], now: float, last_read: float
) -> bool:
    """Whether the lines only look the same, as those of each start do where the stamps count from the start."""
    timed = ((now - age, old_times[old]) for new, old in matches.items() if (age := lines[new].age) and old_times[old])
    verdicts = (time > last_read - _DRIFT and time > earlier + _DRIFT for time, earlier in timed)
    return next(verdicts, False) and all(verdicts)


def lines_at(connection: sqlite3.Connection, device: str, at: float | None, now: float, buffer_only: bool) -> list[Log]:
    """The newest lines by that time, in the order in which they were logged."""
    size = connection.execute("SELECT length(digests) / 8 FROM log_buffers WHERE device = ?", (device,)).fetchone()
    most = max(size[0] if size else 0, 0 if buffer_only else _STORED_LINES)
    found = connection.execute(
        """SELECT number, time, earliest, stamp, severity, topic, message FROM log_lines
        WHERE device = ? AND time <= ? ORDER BY time DESC, number DESC LIMIT ?""",
        (device, float("inf") if at is None else at, most),
    )
    return [
        Log(
            device=device,
            time=stamp,
            age=max(0, int((now if at is None else at) - time)) if earliest is None else None,
            severity=severity,
            topic=topic,
            message=message,
        )
        for _, time, earliest, stamp, severity, topic, message in sorted(found)
    ]
