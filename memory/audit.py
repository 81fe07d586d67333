"""The audit record: every tool call and device command, each entry chained to the one before by a hash."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from memory.database import Database
from memory.errors import StoreError

_FIELDS = ("time", "caller", "action", "target", "detail", "verdict", "outcome", "duration_ms")
_COLUMNS = ", ".join(_FIELDS)
_BATCH = 500  # entries that a crash in mid-sweep can lose


class AuditLog:
    """Callers mask what they record. Entries that cannot be written are reported to `warn` and tried again."""

    def __init__(self, database: Database, warn: Callable[[str], None], enabled: bool = True) -> None:
        self.enabled = enabled
        self._database = database
        self._warn = warn
        self._pending: list[tuple[str | int, ...]] = []
        self._writing = threading.Lock()

    def record(
        self, *, caller: str, action: str, target: str, detail: str, verdict: str, outcome: str, duration: float
    ) -> None:
        if not self.enabled:
            return
        texts = (datetime.now(UTC).isoformat(timespec="milliseconds"), caller, action, target, detail, verdict, outcome)
        self._pending.append((*(text.encode(errors="replace").decode() for text in texts), round(duration * 1000)))
        if len(self._pending) % _BATCH == 0:
            self.flush()

    def switch(self, enabled: bool) -> None:
        """Turn recording on or off. The switch itself is recorded, so that a gap has its reason."""
        self.enabled, state = True, "on" if enabled else "off"
        self.record(caller="user", action="audit", target="", detail=state, verdict="allow", outcome="ok", duration=0)
        self.enabled = enabled
        self.flush()

    def flush(self) -> None:
        with self._writing:
            if not (entries := self._pending[:]):
                return
            try:
                with self._database.writing() as connection:
                    append_entries(connection, entries)
            except StoreError as error:
                self._warn(f"The audit record is behind. {error}")
            else:
                del self._pending[: len(entries)]

    def latest(self, limit: int) -> list[dict[str, Any]]:
        """The last `limit` entries, oldest first."""
        with self._database.reading() as connection:
            found = connection.execute(f"SELECT id, {_COLUMNS} FROM audit_log ORDER BY id DESC LIMIT ?", (limit,))
            return [dict(zip(("id", *_FIELDS), entry, strict=True)) for entry in found][::-1]

    def verify(self) -> tuple[int, str]:
        """The number of entries and the last hash. A StoreError names the first entry that was changed or removed."""
        count, previous = 0, ""
        with self._database.reading() as connection:
            connection.execute("BEGIN")
            for number, stored, *entry in connection.execute(f"SELECT id, hash, {_COLUMNS} FROM audit_log ORDER BY id"):
                count += 1
                if number != count:
                    raise StoreError(f"The audit record is broken: entry {count} was removed.")
                if stored != (previous := _link(previous, entry)):
                    raise StoreError(f"The audit record is broken: entry {number} was changed.")
            issued = connection.execute("SELECT seq FROM sqlite_sequence WHERE name = 'audit_log'").fetchone()
        if issued and issued[0] != count:
            raise StoreError(f"The audit record is broken: the entries after {count} were removed.")
        return count, previous


def append_entries(connection: sqlite3.Connection, entries: Sequence[Sequence[str | int]]) -> None:
    """`connection` holds the write lock, so that the chain cannot fork."""
    (link,) = next(connection.execute("SELECT hash FROM audit_log ORDER BY id DESC LIMIT 1"), ("",))
    connection.executemany(
        f"INSERT INTO audit_log ({_COLUMNS}, hash) VALUES ({'?, ' * len(_FIELDS)}?)",
        [(*entry, link := _link(link, entry)) for entry in entries],
    )


def _link(previous: str, entry: Sequence[str | int]) -> str:
    return hashlib.sha256(json.dumps([previous, *entry], default=repr).encode()).hexdigest()
