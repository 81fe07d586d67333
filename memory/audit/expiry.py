"""Dropping the watcher's oldest commands from the audit record, which they would otherwise fill without end.

A run of them becomes a block with no entries, which keeps the run's last hash. An entry vouches for those blocks.
"""

import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby

from memory.audit.blocks import Entry, pack, time_text, unpack
from memory.audit.chain import EXPIRY, Gap, append_entries, joint, link
from memory.db.database import Database

_SHORTEST_RUN = 64  # entries: fewer take less room than the block that would stand for them
_BLOCKS_AT_ONCE = 16
_SLACK = 1.01  # so that one entry vouches for many blocks

_Block = tuple[int, int, str, bytes]  # as in `audit_blocks`: last, first, hash, entries


def is_routine(entry: Entry) -> bool:
    return entry.caller == "watch" and entry.action in ("device_command", "device_login")


def expire(database: Database, kept_bytes: float, after: int) -> int:
    """Thin out some blocks that lie after that entry and before the newest `kept_bytes`. Gives the entry reached."""
    blocks: list[_Block] = []
    gaps: list[Gap] = []
    with database.reading() as connection:
        connection.execute("BEGIN")
        for first, last in _due(connection, kept_bytes, after):
            after = last
            for block, gap in _split(connection, first, last):
                blocks.append(block)
                gaps += [gap] if gap else []
    if gaps:
        now, span = time_text(datetime.now(UTC)), f"{gaps[0].first}-{gaps[-1].last}"
        with database.writing() as connection:
            connection.executemany("REPLACE INTO audit_blocks VALUES (?, ?, ?, ?)", blocks)
            append_entries(connection, [Entry(now, "watch", EXPIRY, span, link("", gaps), "allow", "ok", 0)])
    return after


def _due(connection: sqlite3.Connection, kept_bytes: float, after: int) -> list[tuple[int, int]]:
    """They come after the last gap. The newest 16 blocks are left alone, since a writer may be joining them."""
    found = connection.execute(
        """SELECT first, last, bytes FROM (
            SELECT *, sum(size) OVER newer AS bytes, count(*) OVER newer AS place, min(size) OVER newer AS least
            FROM (SELECT first, last, length(entries) AS size FROM audit_blocks WHERE last > ?)
            WINDOW newer AS (ORDER BY last DESC)
        ) WHERE bytes > ? AND place > 16 AND least ORDER BY last LIMIT ?""",
        (after, kept_bytes, _BLOCKS_AT_ONCE),
    ).fetchall()
    return [row[:2] for row in found] if found and found[0][2] > _SLACK * kept_bytes else []


def _split(connection: sqlite3.Connection, first: int, last: int) -> Iterator[tuple[_Block, Gap | None]]:
    """What takes a block's place. One that was tampered with stays as it is, for `verify` to find."""
    stored, body = connection.execute("SELECT hash, entries FROM audit_blocks WHERE last = ?", (last,)).fetchone()
    try:
        entries = unpack(body)
    except ValueError:
        return
    runs = [(routine, list(run)) for routine, run in groupby(entries, is_routine)]
    parts = [
        (dropped, [entry for _, run in group for entry in run])
        for dropped, group in groupby(runs, lambda each: each[0] and len(each[1]) >= _SHORTEST_RUN)
    ]
    if len(entries) != last - first + 1 or not any(dropped for dropped, _ in parts):
        return
    found, previous = [], _hash_before(connection, first)
    for dropped, part in parts:
        before, end = previous, first + len(part) - 1
        for entry in part:
            previous = link(previous, entry)
        gap = Gap(first, end, before, previous) if dropped else None
        found.append(((end, first, previous, b"" if gap else pack(part)), gap))
        first = end + 1
    if previous == stored:
        yield from found


def _hash_before(connection: sqlite3.Connection, number: int) -> str:
    start, _, digest = joint(connection)
    query = "SELECT hash FROM audit_blocks WHERE last = ?1 UNION ALL SELECT hash FROM audit_log WHERE id = ?1"
    return digest if number == start else str(next(connection.execute(query, (number - 1,)), ("",))[0])
