"""The rows of views, with the spans in which they held."""

import json
import math
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from memory.network.bulk import read_many
from memory.network.read_spans import Latest
from memory.network.tables import STILL, Table, digest, digest_of_repr, quoted
from netops.history.store import Held, R
from netops.views.reading import Reading

Values = tuple[Any, ...]

# A host name fits with or without its domain. `/` follows `.`, so the range holds every name below one.
SAME_NAME = """(hostname = :hostname COLLATE NOCASE
    OR (hostname > :hostname || '.' COLLATE NOCASE AND hostname < :hostname || '/' COLLATE NOCASE)
    OR hostname = substr(:hostname, 1, instr(:hostname, '.') - 1) COLLATE NOCASE)"""


def coverage_of(table: Table[Any], reading: Reading[Any]) -> str:
    return f"{table.shape} {digest(reading.gap.reason)}" if reading.gap else table.shape


def store(
    connection: sqlite3.Connection, table: Table[R], latest: Latest, reading: Reading[R], with_before: bool
) -> tuple[list[R], list[R]] | None:
    """Bring a device's rows up to date. If they changed, return those that held before, and those that are new."""
    stable, coverage = list(map(table.stable_of, reading.rows)), coverage_of(table, reading)
    volatile = list(map(table.volatile_of, reading.rows)) if table.volatile else [()] * len(stable)
    texts = list(map(repr, stable))  # the dearest step, so it serves both the whole and each row
    digests = digest_of_repr(f"({coverage!r}, [{', '.join(texts)}])"), digest(volatile) if table.volatile else None
    device, change = latest.device, None
    went_back = latest.rows_at is not None and reading.time < latest.rows_at
    if digests[0] != latest.stable or went_back:
        names = _names(texts)
        shown = set(names)
        held = dict(read_many(connection, "_digest, _unseen", f"{current_of(table)} AND device = ?", [device]))
        missed = held.keys() - shown
        before = _held_rows(connection, table, device, missed) if missed and (with_before or reading.gap) else {}
        unseen = set()
        if reading.gap:
            # It shows only that a row was replaced, unless it lacks just what the last one lacked, which saw that row.
            keys, alike = set(map(table.key_of, reading.rows)), coverage == latest.coverage
            unseen = {
                name
                for name in missed & before.keys()
                if table.key_of(before[name]) not in keys and (held[name] or not alike)
            }
        _close(connection, table, device, missed - unseen, max(reading.time, latest.rows_at or 0))
        if went_back:  # the clock did: what held keeps its span, and begins another
            _close(connection, table, device, held.keys() & shown, latest.rows_at or 0)
        _set(connection, table, ["_unseen"], [(device, name, 1) for name in unseen])
        staying = set() if went_back else {name for name, was_unseen in held.items() if not was_unseen}
        found = list(zip(names, stable, volatile, strict=True))
        _open(connection, table, reading.time, [row for row in found if row[0] not in staying])
        _update(connection, table, device, [(name, moving) for name, _, moving in found if name in staying])
        opened = [row for name, row in zip(names, reading.rows, strict=True) if name not in held]
        if opened or missed:
            before |= {name: row for name, row in zip(names, reading.rows, strict=True) if name in held}
            change = [before[name] for name in held if name in before and name not in unseen], opened
    elif digests[1] != latest.volatile:
        _update(connection, table, device, zip(_names(texts), volatile, strict=True))
    latest.stable, latest.volatile = digests
    latest.coverage = coverage
    return change


def _open(
    connection: sqlite3.Connection, table: Table[Any], time: float, rows: Iterable[tuple[int, Values, Values]]
) -> None:
    updates = "".join(f', "{name}" = excluded."{name}"' for name in table.volatile)
    table.write(
        connection,
        f"""INSERT INTO {table.rows} (_digest, _since, _until, {quoted(table.columns)})
        VALUES {{}} ON CONFLICT (device, _digest)
        DO UPDATE SET _since = coalesce(_since, excluded._since), _until = {STILL}, _unseen = 0{updates}""",
        [(name, time, STILL, *stable, *volatile) for name, stable, volatile in rows],
    )


def _update(connection: sqlite3.Connection, table: Table[Any], device: str, rows: Iterable[tuple[int, Values]]) -> None:
    if table.volatile:
        _set(connection, table, table.volatile, [(device, name, *volatile) for name, volatile in rows])


def _set(connection: sqlite3.Connection, table: Table[Any], columns: Sequence[str], rows: list[Values]) -> None:
    """Each of `rows` is a device, a digest and the values of `columns`."""
    values = ", ".join(f'"{name}" = column{place}' for place, name in enumerate(columns, 3))
    where = "device = column1 AND _digest = column2"
    table.write(connection, f"UPDATE {table.rows} SET {values} FROM (VALUES {{}}) WHERE {where}", rows)


def _names(texts: Sequence[str]) -> list[int]:
    """A digest for each row. Rows that are alike are told apart by their order."""
    names: dict[int, None] = {}
    repeats: dict[int, int] = {}
    for name in map(digest_of_repr, texts):
        if name in names:
            repeats[name] = repeats.get(name, 0) + 1
            name = digest((name, repeats[name]))
        names[name] = None
    return list(names)


def _held_rows(connection: sqlite3.Connection, table: Table[R], device: str, names: set[int]) -> dict[int, R]:
    query = f"""SELECT {quoted(table.stable)}, _digest FROM {table.rows}
        WHERE device = ? AND _digest IN (SELECT value FROM json_each(?))"""
    found = {}
    for row in connection.execute(query, (device, json.dumps(list(names)))):
        with suppress(TypeError, ValueError):  # another release stored it, in another form
            found[row[-1]] = table.record(row, volatile=False)
    return found


def current_of(table: Table[Any]) -> str:
    return f"{table.rows} WHERE _until = {STILL}"


def _close(connection: sqlite3.Connection, table: Table[Any], device: str, names: set[int], time: float) -> None:
    if not names:
        return
    chosen = {"device": device, "names": json.dumps(list(names)), "until": _ticks(time)}
    where = "WHERE device = :device AND _digest IN (SELECT value FROM json_each(:names))"
    connection.execute(
        f"""REPLACE INTO {table.spans} SELECT _id, :until, :until - CAST(_since * 1000 AS INTEGER) FROM {table.rows}
        {where} AND _since * 1000 < :until""",
        chosen,
    )
    last = f"SELECT coalesce(max(until), 0) FROM {table.spans} WHERE id = _id"
    connection.execute(f"UPDATE {table.rows} SET _since = NULL, _until = ({last}), _unseen = 0 {where}", chosen)


def _ticks(time: float) -> int:
    return math.floor(time * 1000)


def last_rows(
    connection: sqlite3.Connection, table: Table[R], present: set[str], device: str, with_unseen: bool = False
) -> list[R]:
    query = f"SELECT {table.selection(present)}, _unseen FROM {current_of(table)} AND device = ? ORDER BY {table.order}"
    found = connection.execute(query, (device,)) if present else ()
    return [table.record(row, not row[-1]) for row in found if with_unseen or not row[-1]]


def rows_at(
    connection: sqlite3.Connection, table: Table[R], present: set[str], device: str, at: float
) -> list[tuple[R, float, bool]]:
    """Each row with the start of its span, and whether it has held ever since, and so has its volatile values."""
    query = f"""SELECT * FROM (
            SELECT {table.selection(present)}, _since <= :at AND NOT _unseen, CASE WHEN _since <= :at THEN _since ELSE (
                SELECT (until - length) / 1000.0 FROM {table.spans} WHERE id = _id AND until > :ticks
                ORDER BY until LIMIT 1
            ) END AS _began FROM {table.rows} WHERE device = :device AND _until > :ticks
            ORDER BY {table.order} LIMIT -1
        ) WHERE _began <= :at"""
    found = connection.execute(query, {"device": device, "at": at, "ticks": _ticks(at)}) if present else ()
    return [(table.record(row, bool(row[-2])), row[-1], bool(row[-2])) for row in found]


def last_loss(connection: sqlite3.Connection, table: Table[Any], device: str, since: float, at: float) -> float:
    """When a reading last found a row gone, from `since` to `at`; or else `since`."""
    query = f"""SELECT max(until) / 1000.0 FROM {table.rows} CROSS JOIN {table.spans} ON id = _id
        WHERE device = ?1 AND _until >= ?2 AND until BETWEEN ?2 AND ?3"""
    return max(since, connection.execute(query, (device, _ticks(since), _ticks(at))).fetchone()[0] or since)


def held(
    connection: sqlite3.Connection,
    table: Table[R],
    since: float,
    until: float,
    current: bool,
    equal: Mapping[str, Any],
) -> list[Held[R]]:
    if unknown := equal.keys() - table.columns:
        raise TypeError(f"{table.schema.view} has no column {min(unknown)}")
    if not (present := table.present(connection)) or equal.keys() - present:
        return []
    terms = " AND ".join(SAME_NAME if name == "hostname" else f'"{name}" = :{name}' for name in equal) or "1"
    values = {**equal, "_from": since, "_to": until, "_view": table.schema.view}
    last = f"SELECT rows_at FROM latest WHERE view = :_view AND device = {table.rows}.device"
    query = f"""SELECT {table.selection(present)}, _since, ({last}), _unseen FROM {table.rows}
        WHERE {terms} AND +_since <= :_to"""
    found = [Held(table.record(row, not row[-1]), row[-3], row[-2], True) for row in connection.execute(query, values)]
    if not current:
        query = f"""SELECT {table.selection(present)}, _id, _began, _ended FROM {table.rows}
            CROSS JOIN {table.in_seconds} ON _row = _id
            WHERE {terms} AND +_until > :_from * 1000 AND _ticks > :_from * 1000 AND _began <= :_to"""
        records: dict[int, R] = {}
        for row in connection.execute(query, values):
            if row[-3] not in records:
                records[row[-3]] = table.record(row, volatile=False)
            found.append(Held(records[row[-3]], row[-2], row[-1], False))
    return sorted(found, key=lambda each: each.since)


def drop_before(connection: sqlite3.Connection, view: str, device: str, time: float, current_too: bool) -> None:
    """By the view's name, so that one which a later release no longer has is dropped too."""
    rows, spans = f'"{view}_rows"', f'"{view}_spans"'
    if connection.execute(f"PRAGMA table_info({spans})").fetchall():
        own = f"SELECT _id FROM {rows} WHERE device = ?"
        connection.execute(f"DELETE FROM {spans} WHERE id IN ({own}) AND until <= ?", (device, _ticks(time)))
        connection.execute(
            f"""DELETE FROM {rows} WHERE device = ? AND (_since IS NULL OR ?)
            AND NOT EXISTS (SELECT 1 FROM {spans} WHERE id = _id)""",
            (device, current_too),
        )
