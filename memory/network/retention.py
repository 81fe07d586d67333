"""Dropping what is too old, or past the size cap, a little with each write."""

import json
import sqlite3
import time
from collections.abc import Collection
from dataclasses import astuple, dataclass

from memory.network import rows, series
from memory.settings import HistorySettings
from netops.history.store import BRIEF_VIEWS, Kept, kept_as

_DAY = 86_400
_ROUND_EVERY = 6 * 3600
_ALWAYS_KEPT = 3600  # seconds of history that the size cap leaves
_CUT = 0.1  # the share of the history's time that goes with each round over the cap
_PAGES_AT_ONCE = 500
_STATE_DAYS = 400  # a yearly job still finds what it left
_MOST_SIGHTINGS = 500_000
_DROPPABLE = """(kind = 'snapshot' AND name = '' OR kind = 'config' AND id < (
    SELECT max(id) FROM history_records newer WHERE newer.kind = 'config' AND newer.name = history_records.name))"""
_VIEWS_OF = {"rows": f"NOT IN {(*BRIEF_VIEWS, 'logs')}", "hosts": f"IN {BRIEF_VIEWS}", "logs": "= 'logs'"}
# What is not kept by device and view. Each may use the times of `_cutoffs`.
_WHOLE = (
    f"DELETE FROM history_records WHERE confirmed_at < :records AND {_DROPPABLE}",
    "DELETE FROM host_sightings WHERE seen_at < :hosts",
    f"""DELETE FROM host_sightings WHERE (SELECT count(*) FROM host_sightings) > {_MOST_SIGHTINGS} AND (mac, ip) IN (
        SELECT mac, ip FROM host_sightings ORDER BY seen_at DESC LIMIT -1 OFFSET {_MOST_SIGHTINGS})""",
    "DELETE FROM host_ports WHERE seen_at < :rows",
    "DELETE FROM finding_lives WHERE cleared_at < :rows",
    "DELETE FROM finding_events WHERE time < :rows",
    "DELETE FROM named_state WHERE updated_at < :state",
)


@dataclass(slots=True)
class Progress:
    """A round goes through every device's views, over as many writes as it takes."""

    clock: float  # at the last write
    # Ages count from here. It follows the clock by a day at most for each write, so that a jump erases nothing.
    horizon: float
    floor: float = 0  # what is older goes in this round, for the size cap
    began: float = 0  # the last round
    view: str | None = None  # the last one done, or None between rounds
    device: str | None = None


def tidy(connection: sqlite3.Connection, settings: HistorySettings, now: float, seconds: float) -> None:
    """Go on with the round for about that many seconds."""
    deadline = time.monotonic() + seconds
    stored = connection.execute("SELECT * FROM retention").fetchone()
    progress = Progress(*stored) if stored else Progress(now, now, began=now)
    # After a pause it catches up at twice the clock's speed.
    step = max(-_DAY, min(2 * (now - progress.clock), _DAY))
    progress.horizon = sorted((progress.horizon, now, progress.horizon + step))[1]
    progress.clock, horizon = now, min(now, progress.horizon)
    if progress.view is None:
        progress.floor = _floor(connection, settings, horizon)
        if progress.floor or abs(now - progress.began) >= _ROUND_EVERY:
            progress.began, progress.view, progress.device = now, "", ""
            for statement in _WHOLE:
                connection.execute(statement, _cutoffs(settings, horizon, progress.floor))
    while progress.view is not None:
        progress.view, progress.device = connection.execute(
            "SELECT view, device FROM latest WHERE (view, device) > (?, ?) ORDER BY view, device LIMIT 1",
            (progress.view, progress.device),
        ).fetchone() or (None, None)
        if progress.view and progress.device:
            _tidy_view(connection, progress.view, progress.device, settings, horizon, progress.floor)
        if time.monotonic() > deadline:
            break
    if _bytes(connection, "page_count") > settings.max_mb * 2**20:
        for _ in range(min(_PAGES_AT_ONCE, connection.execute("PRAGMA freelist_count").fetchone()[0])):
            connection.execute("PRAGMA incremental_vacuum(1)")
    connection.execute("REPLACE INTO retention (rowid, clock, horizon, floor, began, view, device) "
                       "VALUES (1, ?, ?, ?, ?, ?, ?)", astuple(progress))  # fmt: skip


def dropped(
    connection: sqlite3.Connection, kind: Kept, devices: Collection[str] | None, since: float
) -> dict[str, float]:
    """`kept_from` is a view's first reading until something is dropped. After that, a span begins before it.

    The floor counts at once, as a round takes the findings of every device before it comes to their views.
    """
    floor = connection.execute("SELECT coalesce(max(floor), 0) FROM retention").fetchone()[0]
    chosen = "" if devices is None else "AND +device IN (SELECT value FROM json_each(:names))"
    found = connection.execute(
        f"""SELECT device, max(cut) FROM (
            SELECT view, device, since, max(kept_from, :floor) AS cut FROM latest WHERE view {_VIEWS_OF[kind]}
        ) own WHERE cut > :since {chosen} AND (since < cut OR EXISTS (
            SELECT 1 FROM read_spans WHERE view = own.view AND device = own.device AND since < cut
        )) GROUP BY device""",
        {"floor": floor, "since": since, "names": json.dumps(list(devices or ()))},
    )
    return dict(found)


def _cutoffs(settings: HistorySettings, horizon: float, floor: float) -> dict[str, float]:
    """The day more is for the one that a jump of the clock can take."""
    days = {
        "records": settings.days,
        "rows": settings.state_days,
        "hosts": settings.host_days,
        "logs": settings.log_days,
    }
    cutoffs = {name: max(floor, horizon - (count + 1) * _DAY) for name, count in days.items()}
    return cutoffs | {"state": horizon - _STATE_DAYS * _DAY}


def _bytes(connection: sqlite3.Connection, pages: str) -> int:
    return int(
        connection.execute(f"PRAGMA {pages}").fetchone()[0] * connection.execute("PRAGMA page_size").fetchone()[0]
    )


def _floor(connection: sqlite3.Connection, settings: HistorySettings, horizon: float) -> float:
    """The time before which all must go to come nearer the cap, or 0 if nothing must or can."""
    if _bytes(connection, "page_count") - _bytes(connection, "freelist_count") <= settings.max_mb * 2**20:
        return 0
    oldest = connection.execute(
        f"""SELECT min(time) FROM (SELECT min(kept_from) AS time FROM latest
        UNION ALL SELECT min(confirmed_at) FROM history_records WHERE {_DROPPABLE})"""
    ).fetchone()[0]
    if oldest is None or oldest >= horizon - 2 * _ALWAYS_KEPT:
        return 0
    return float(oldest + max(_CUT * (horizon - oldest), _ALWAYS_KEPT))


def _tidy_view(
    connection: sqlite3.Connection, view: str, device: str, settings: HistorySettings, now: float, floor: float
) -> None:
    cutoffs = _cutoffs(settings, now, floor)
    kind = kept_as(view)
    values = cutoffs | {"view": view, "device": device, "oldest": cutoffs[kind]}
    series.age(connection, device, view, now, cutoffs["rows"])
    own = "view = :view AND device = :device"
    cut = connection.execute(f"UPDATE latest SET kept_from = :oldest WHERE {own} AND kept_from < :oldest", values)
    if cut.rowcount:
        # Such as of a device that has left the inventory. The size cap alone never takes a last reading.
        by_age = values | {"oldest": _cutoffs(settings, now, 0)[kind]}
        forgotten = bool(connection.execute(f"DELETE FROM latest WHERE {own} AND until < :oldest", by_age).rowcount)
        rows.drop_before(connection, view, device, cutoffs[kind], forgotten)
        # The last span before that time stays, since it says how old the rows of the time after it are.
        last = ":oldest" if forgotten else f"SELECT max(since) FROM read_spans WHERE {own} AND since <= :oldest"
        connection.execute(f"DELETE FROM read_spans WHERE {own} AND since < ({last})", values)
        connection.execute("DELETE FROM changes WHERE device = :device AND time < :rows", values)
        if view == "logs":
            connection.execute("DELETE FROM log_lines WHERE device = :device AND time < :oldest", values)
    if view == "interfaces":
        connection.execute("DELETE FROM changes WHERE device = :device AND time < :hosts AND brief", values)
