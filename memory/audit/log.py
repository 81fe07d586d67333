"""The audit record: every tool call and device command, each entry chained to the one before by a hash."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from typing import Any

from memory.audit import chain, expiry
from memory.audit.blocks import Entry, time_text
from memory.db.database import Database
from memory.db.migrations import AUDIT_TABLES
from netops.errors import StoreError

_BATCH = 500  # entries that a crash in mid-sweep can lose
_MOST_PENDING = 20_000  # entries that wait in memory while the record cannot be written


class AuditLog:
    """Callers mask what they record. Entries that cannot be written are reported to `warn` and tried again."""

    def __init__(self, database: Database, warn: Callable[[str], None], enabled: bool = True) -> None:
        self.enabled = enabled
        self._database = database
        self._warn = warn
        self._pending: list[tuple[str, Entry]] = []
        self._writing = threading.Lock()
        self._unpacked = False
        self._lost = 0  # entries that there was no room to keep
        self._expired = 0  # the entry that `expire` has reached
        self.behind = False

    def kept_open(self) -> AbstractContextManager[None]:
        return self._database.kept_open()

    def record(
        self,
        *,
        caller: str,
        action: str,
        target: str,
        detail: str,
        verdict: str,
        outcome: str,
        duration: float,
        ended: float | None = None,
        session: str = "",
    ) -> None:
        """`ended` is a Unix time, by default now. Deleting the `session` erases the `detail`."""
        if not self.enabled:
            return
        # Both ends are cut to the millisecond, so that one command's start is exactly the end of the one before.
        milliseconds = int(ended * 1000) - int(ended * 1000 - duration * 1000) if ended else round(duration * 1000)
        when = time_text(datetime.fromtimestamp(ended or time.time(), UTC))
        texts = when, caller, action, target, detail, verdict, outcome
        entry = Entry._make((*(text.encode(errors="replace").decode() for text in texts), milliseconds))
        self._pending.append((session, entry))
        if len(self._pending) % _BATCH == 0:
            self.flush(more_to_come=True)

    def switch(self, enabled: bool) -> None:
        """Turn recording on or off. The switch itself is recorded, so that a gap has its reason."""
        self.enabled, state = True, "on" if enabled else "off"
        self.record(caller="user", action="audit", target="", detail=state, verdict="allow", outcome="ok", duration=0)
        self.enabled = enabled
        self.flush()

    def flush(self, more_to_come: bool = False) -> None:
        with self._writing:
            if not (entries := self._pending[:]) and not self._unpacked:
                return
            try:
                with self._database.writing() as connection:
                    erasable = [chain.erasable(connection, *each) for each in entries]
                    chain.append_entries(connection, [*self._loss(), *erasable], more_to_come)
            except StoreError as error:
                if not self.behind:
                    self._warn(f"The audit record is behind: what is sent now may not be stored. {error}")
                self.behind = True
                if len(entries) > _MOST_PENDING:  # the watcher's go first
                    kept = [each for each in entries if not expiry.is_routine(each[1])][-_MOST_PENDING:]
                    self._pending[: len(entries)] = kept
                    self._lost += len(entries) - len(kept)
            else:
                self.behind, self._unpacked, self._lost = False, more_to_come, 0
                del self._pending[: len(entries)]

    def _loss(self) -> list[Entry]:
        """So that a gap has its reason."""
        said = f"{self._lost} entries were lost while the record could not be written"
        now = time_text(datetime.now(UTC))
        return [Entry(now, "user", "audit", "", said, "allow", "error", 0)] if self._lost else []

    def expire(self, megabytes: float) -> None:
        """Drop some of the watcher's commands that lie before the record's newest `megabytes`. Call it often."""
        self._expired = expiry.expire(self._database, megabytes * 2**20, self._expired)

    def last_expired(self) -> int:
        """The number of the newest entry that has expired, or 0."""
        with self._reading() as connection:
            return connection.execute("SELECT max(last) FROM audit_blocks WHERE NOT length(entries)").fetchone()[0] or 0

    def latest(self, limit: int) -> list[dict[str, Any]]:
        """The last `limit` entries, oldest first."""
        with self._reading() as connection:
            return [{"id": number, **entry._asdict()} for number, entry in chain.latest(connection, limit)]

    def verify(self, noted: str = "") -> tuple[int, str]:
        """The number of entries and the last hash. A StoreError names the first entry that was changed or removed.

        `noted` is a last hash from earlier, which must still be in the chain.
        """
        count, last, found = 0, "", not noted
        with self._reading() as connection:
            for last in chain.hashes(connection):
                count, found = count + 1, found or last == noted
        if not found:
            raise StoreError(
                "No entry has that hash. It is mistyped, or was that of a watcher's command which has expired, "
                "or the record up to it was rewritten. "
                "Deleting a session that an earlier release stored also changes that release's later hashes."
            )
        return count, last

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with self._database.reading(schema=2) as connection:
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute("BEGIN")
            if connection.execute("PRAGMA user_version").fetchone()[0] == 2:  # on a disk that takes no upgrade
                for table in AUDIT_TABLES:
                    connection.execute(table.replace("TABLE", "TEMP TABLE", 1))
            yield connection
