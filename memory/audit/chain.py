"""The audit record's hash chain, and the tables that hold it.

Each entry's hash covers the entry and the hash before it. The newest entries are rows of `audit_log`. The others are
packed into `audit_blocks`, which keeps only a block's last hash, since the rest can be computed again.

Text that a session may take with it is in `audit_texts`, and its entry holds a salted digest. Entries from before that
table stay rows, and hold their text themselves. The chain goes on from them through `audit_joint`, a salted digest of
their last hash, so that erasing one of them changes no later hash and leaves nothing to test a guess against.
"""

import hashlib
import heapq
import json
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from memory.audit.blocks import Entry, pack, unpack
from netops.errors import StoreError

COLUMNS = ", ".join(Entry._fields)
ERASED = "(erased)"
ERASURE = "erase"  # an action: its target is the session, and its detail the joint before and after, if that changed
EXPIRY = "expire"  # an action: its target is a range of entries, and its detail a digest of the gaps made there
_REFERENCE = "\x01"  # starts a detail that is a session's id and a digest
_MOST_ROWS = 64
_ROWS_AT_ONCE = 100
_JSON = json.JSONEncoder(default=repr).encode
_MOST_PACKED = 16_384  # entries in a block


class Gap(NamedTuple):
    """Entries that have expired, with the hashes of the one before them and of their last."""

    first: int
    last: int
    before: str
    after: str


def link(previous: str, entry: Sequence[Any]) -> str:
    return hashlib.sha256(_JSON([previous, *entry]).encode()).hexdigest()


def salted(text: str, salt: str | None = None) -> tuple[str, str]:
    """The salt, which is new unless given, and the digest."""
    salt = secrets.token_hex(16) if salt is None else salt
    return salt, link(salt, [text])


def joint(connection: sqlite3.Connection) -> tuple[int, str, str]:
    """The first entry after the joint, and the joint's salt and digest. Before there is one, no entry is after it."""
    return next(connection.execute("SELECT first, salt, digest FROM audit_joint"), (2**62, "", ""))


def erasable(connection: sqlite3.Connection, session: str, entry: Entry) -> Entry:
    """The entry with its detail kept apart, where it belongs to a session."""
    if not session and not entry.detail.startswith(_REFERENCE):
        return entry
    kept = session, entry.detail
    if found := connection.execute("SELECT digest FROM audit_texts WHERE session = ? AND text = ?", kept).fetchone():
        (digest,) = found
    else:
        salt, digest = salted(entry.detail)
        connection.execute("INSERT INTO audit_texts VALUES (?, ?, ?, ?)", (digest, salt, *kept))
    return entry._replace(detail=f"{_REFERENCE}{digest}{session}")


def append_entries(connection: sqlite3.Connection, entries: Sequence[Entry], more_to_come: bool = False) -> None:
    """`connection` holds the write lock, so that the chain cannot fork. A sweep is packed once, at its end."""
    number = _issued(connection) + 1
    (previous,) = next(connection.execute("SELECT hash FROM audit_log ORDER BY id DESC LIMIT 1"), ("",))
    if joint(connection)[0] > number:
        salt, previous = salted(previous)
        connection.execute("INSERT INTO audit_joint VALUES (?, ?, ?)", (number, salt, previous))
    for start in range(0, len(entries), _ROWS_AT_ONCE):  # `executemany` would wait for the GIL after each row
        rows = [(*entry, previous := link(previous, entry)) for entry in entries[start : start + _ROWS_AT_ONCE]]
        places = ", ".join([f"({'?, ' * len(Entry._fields)}?)"] * len(rows))
        connection.execute(f"INSERT INTO audit_log ({COLUMNS}, hash) VALUES {places}", [*chain.from_iterable(rows)])
    with suppress(ValueError, TypeError):  # what was tampered with stays as it is, for `verify` to find
        _pack_rows(connection, _MOST_PACKED // 2 if more_to_come else _MOST_ROWS)


def latest(connection: sqlite3.Connection, limit: int) -> list[tuple[int, Entry]]:
    """Oldest first, with the texts filled in."""
    first = joint(connection)[0]
    found = _entries(connection, max(_issued(connection) - limit, 0))
    return [(n, e._replace(detail=_text(connection, n, e.detail) or ERASED) if _refers(e) and n >= first else e)
            for n, e, _ in found if isinstance(e, Entry)][-limit:]  # fmt: skip


def hashes(connection: sqlite3.Connection) -> Iterator[str]:
    """Each entry's hash. A StoreError names the first entry that was changed or removed."""
    first, salt, digest = joint(connection)
    count, vouched, previous = 0, 0, ""
    actual = expected = digest
    missing: dict[str, int] = {}  # by session, the first entry whose text is gone with no erasure on record so far
    gaps: list[Gap] = []  # that no entry has vouched for so far
    for number, entry, stored in _entries(connection, 0):
        if (entry.first if isinstance(entry, Gap) else number) != (count := count + 1):
            raise _broken(f"entry {count} was removed")
        if count == first:
            actual, previous = salted(previous, salt)[1], digest
        if isinstance(entry, Gap):
            gaps.append(entry._replace(before=previous))
            count, vouched, previous = number, number, entry.after
            continue
        previous = link(previous, entry)
        if stored is not None:
            if stored != previous:
                raise _changed(vouched + 1, number)
            vouched = number
        if number >= first and entry.action == ERASURE:
            missing.pop(entry.target, None)
            before, _, after = entry.detail.partition(" ")
            expected = after if before == expected else expected
        elif number >= first and entry.action == EXPIRY:
            gaps = _unvouched(gaps, entry)
        elif number >= first and _refers(entry) and _text(connection, number, entry.detail) is None:
            missing.setdefault(entry.detail[65:], number)
        yield previous
    if _issued(connection) != count or (digest and count < first):
        raise _broken(f"the entries after {count} were removed")
    if gaps:
        raise _broken(f"entries {gaps[0].first} to {gaps[0].last} were removed, or one just before them was changed")
    if actual != expected:
        raise _changed(1, first - 1)
    if missing:
        raise _broken(f"the text of entry {min(missing.values())} was removed")


def _unvouched(gaps: list[Gap], expiry: Entry) -> list[Gap]:
    """Gaps are made oldest first."""
    ends = (place for place, gap in enumerate(gaps, 1) if str(expiry.target).endswith(f"-{gap.last}"))
    made = next(ends, 0)
    return gaps[made:] if link("", gaps[:made]) == expiry.detail else gaps


def _entries(connection: sqlite3.Connection, after: int) -> Iterator[tuple[int, Entry | Gap, str | None]]:
    """Each with its number and, where that is stored, its hash. A gap has the number of its last entry."""

    def packed() -> Iterator[tuple[int, Entry | Gap, str | None]]:
        query = "SELECT first, last, hash, entries FROM audit_blocks WHERE last > ? ORDER BY last"
        for first, last, stored, block in connection.execute(query, (after,)):
            if block == b"":
                yield last, Gap(first, last, "", stored), stored
                continue
            try:
                numbered = list(zip(range(first, last + 1), unpack(block), strict=True))
            except (ValueError, TypeError):
                raise _changed(first, last) from None
            yield from ((n, entry, stored if n == last else None) for n, entry in numbered if n > after)

    rows = connection.execute(f"SELECT id, hash, {COLUMNS} FROM audit_log WHERE id > ? ORDER BY id", (after,))
    return heapq.merge(((row[0], Entry._make(row[2:]), row[1]) for row in rows), packed(), key=lambda each: each[0])


def _pack_rows(connection: sqlite3.Connection, most_rows: int) -> None:
    """Pack all rows but the last, which the next writer links to. Blocks of like size are joined, as they pack better.

    A hash is dropped only once it has been found right, or where the block's last hash still covers the entries.
    """
    start, _, previous = joint(connection)
    blocks = connection.execute("SELECT first, last, hash FROM audit_blocks ORDER BY last DESC LIMIT 16").fetchall()
    if blocks:
        start, previous = blocks[0][1] + 1, blocks[0][2]
    if _issued(connection) - start < most_rows:
        return
    rows = connection.execute(f"SELECT id, hash, {COLUMNS} FROM audit_log WHERE id >= ? ORDER BY id", (start,))
    entries: list[Entry] = []
    first, last = start, start - 1
    for number, stored, *fields in rows.fetchall()[:-1][:_MOST_PACKED]:
        if number == last + 1 and stored == link(previous, fields):
            entries.append(Entry._make(fields))
        else:  # a broken link stays a row, and so do those before it
            entries, first = [], number + 1
        last, previous = number, stored
    if not entries:
        return
    for earlier, end, _ in blocks:
        if end + 1 != first or (size := first - earlier) > 2 * len(entries) or size + len(entries) > _MOST_PACKED:
            break
        try:
            block = unpack(connection.execute("SELECT entries FROM audit_blocks WHERE last = ?", (end,)).fetchone()[0])
        except ValueError:
            break
        entries, first = block + entries, earlier
    packed = pack(entries)
    connection.execute("DELETE FROM audit_blocks WHERE last >= ?", (first,))
    connection.execute("DELETE FROM audit_log WHERE id BETWEEN ? AND ?", (first, last))
    connection.execute("INSERT INTO audit_blocks VALUES (?, ?, ?, ?)", (last, first, previous, packed))


def _issued(connection: sqlite3.Connection) -> int:
    return int(next(connection.execute("SELECT seq FROM sqlite_sequence WHERE name = 'audit_log'"), (0,))[0])


def _refers(entry: Entry) -> bool:
    return str(entry.detail).startswith(_REFERENCE)


def _text(connection: sqlite3.Connection, number: int, reference: str) -> str | None:
    digest, session = reference[1:65], reference[65:]
    query = "SELECT text, salt FROM audit_texts WHERE digest = ? AND session = ?"
    if not (found := connection.execute(query, (digest, session)).fetchone()):
        return None
    if salted(*found)[1] != digest:
        raise _changed(number, number)
    return str(found[0])


def _changed(first: int, last: int) -> StoreError:
    return _broken(f"entry {last} was changed" if first == last else f"one of entries {first} to {last} was changed")


def _broken(how: str) -> StoreError:
    return StoreError(f"The audit record is broken: {how}.")
