"""An SQLite file: opening it, bringing it up to date, and explaining its failures.

This layer does without SQLModel, whose import takes longer than a small `palapa run`.
"""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from memory.db.migrations import MIGRATIONS
from netops.errors import StoreError

ALWAYS_CHECKED_BYTES = 8 * 2**20  # reading more than this at each start would show
_BUSY_SECONDS = 30
_CANNOT_WRITE = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_FULL")


class Database:
    """With `lazily`, the file is opened at its first use, and each use tries again until that has worked.

    This is sessions.db. A subclass gives another file its schema.
    """

    migrations = MIGRATIONS
    own_table = "audit_log"  # which every version has
    always_checked_bytes = ALWAYS_CHECKED_BYTES

    def __init__(self, path: Path, lazily: bool = False) -> None:
        self.path = path
        self._opening = threading.Lock()
        self._writer = threading.Lock()
        self._schema = 0
        self._idle: list[sqlite3.Connection] | None = None
        if not lazily:
            self.open()

    def open(self) -> Self:
        """Make the file, or check it and bring it up to date."""
        with self._opening, self.explained():
            if self._schema < len(self.migrations):
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self.path.exists():
                    # SQLite gives its side files the mode of this one.
                    os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
                self._schema = self._inspect()
                self._make_private()
            if self._schema < len(self.migrations):
                self._migrate()
                self._schema = len(self.migrations)
        return self

    def connect(self) -> sqlite3.Connection:
        """A connection that takes the write lock at its first write, waiting for other processes.

        On a full or read-only disk it can only read.
        """
        return self._readable("rw")

    @contextmanager
    def reading(self, schema: int | None = None) -> Iterator[sqlite3.Connection]:
        """`schema` is the oldest that will do, where the file cannot be brought up to date."""
        try:
            self.open()
        except StoreError:
            if self._schema < (schema or len(self.migrations)):
                raise
        with self.explained(), self._borrowed(self.connect) as connection:
            yield connection

    @contextmanager
    def writing(self, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction that holds the write lock from its start, so that what it reads stays true.

        One that is not `durable` does not wait for the disk. A power cut may then undo it, though never a part of it.
        """
        with (
            self.open().explained(),
            self._in_turn(),
            self._borrowed(lambda: self._connect("mode=rw")) as connection,
            connection,
        ):
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        """SQLite has no queue: a writer tries ten times a second, and may miss each gap between another's writes."""
        if not self._writer.acquire(timeout=_BUSY_SECONDS):
            raise _error("database is locked", "SQLITE_BUSY")
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Use connections again. Each new one reads the schema, and the last to close writes the whole log back."""
        if self._idle is not None:
            yield
            return
        idle: list[sqlite3.Connection] = []
        self._idle = idle
        try:
            yield
        finally:
            self._idle = None
            while idle:
                idle.pop().close()

    @contextmanager
    def _borrowed(self, connect: Callable[[], sqlite3.Connection]) -> Iterator[sqlite3.Connection]:
        try:
            connection = (self._idle or []).pop()
        except IndexError:
            connection = connect()
        with ExitStack() as cleanup:
            cleanup.callback(connection.close)
            yield connection
            # One that was opened only to read, as on a full disk, would never see another's writes.
            if (idle := self._idle) is not None and not isinstance(connection, _Frozen):
                connection.rollback()
                cleanup.pop_all()
                idle.append(connection)

    def check(self) -> None:
        """Read every page. A start does that only for a small file."""
        with self.reading(schema=1) as connection:
            _check_pages(connection)

    def scrub(self) -> None:
        """Rewrite the file and empty its log, so that neither holds what has been deleted."""
        with self.reading() as connection:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise sqlite3.OperationalError("another program is still reading it")

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a failure of SQLite or the disk into a StoreError."""
        try:
            yield
        except Exception as error:
            cause = getattr(error, "orig", error)  # SQLAlchemy wraps SQLite's error
            if not isinstance(cause, sqlite3.Error | OSError):
                raise
            if (name := getattr(cause, "sqlite_errorname", "")).startswith("SQLITE_BUSY"):
                fix = "Another program is writing to it. Try again, or end that program."
            elif name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                self._schema = 0
                with suppress(OSError):
                    if self.path.stat().st_size > self.always_checked_bytes:
                        self._beside(".damaged").touch(0o600)  # so that later starts look for it, and write nothing
                fix = (
                    "It is damaged, and was left as it is. Restore it from a backup, or move it aside to start afresh."
                )
            else:
                fix = "Check the disk's free space and the file's permissions, or set memory.db_path."
            raise StoreError(f"Cannot use the database {self.path}: {cause}. {fix}") from None

    def _connect(self, options: str, locking: str = "NORMAL") -> sqlite3.Connection:
        uri = f"{self.path.absolute().as_uri()}?{options}"
        kind = _Frozen if "immutable" in options or "unix-none" in options else sqlite3.Connection
        connection = sqlite3.connect(
            uri, _BUSY_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False, factory=kind, uri=True
        )
        try:
            connection.execute(f"PRAGMA locking_mode = {locking}")
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA user_version")  # the first read makes the side files
        except BaseException:
            connection.close()
            raise
        return connection

    def _readable(self, mode: str) -> sqlite3.Connection:
        try:
            return self._connect(f"mode={mode}")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(_CANNOT_WRITE):
                raise
        # Even a reader needs side files in WAL mode. Where they cannot be made nobody writes, so no lock is needed.
        if (log := self._beside("-wal")).exists() and log.stat().st_size:
            return self._connect("mode=ro&vfs=unix-none", locking="EXCLUSIVE")  # which indexes the log in memory
        return self._connect("immutable=1")

    def _inspect(self) -> int:
        """The schema's version, once the file is known to be usable. Nothing is written before that."""
        # A connection that may write folds a log that was left behind into the file as it closes.
        with closing(self._readable("ro" if self._beside("-wal").exists() else "rw")) as connection:
            connection.execute("BEGIN")
            version = self._version(connection)
            own = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (self.own_table,)).fetchone()
            if version and not own:
                raise _damage("Palapa's tables are missing")
            if (mark := self._beside(".damaged")).exists() or self.path.stat().st_size <= self.always_checked_bytes:
                _check_pages(connection)
                with suppress(OSError):
                    mark.unlink()
            else:
                _check_ends(connection)
        return version

    def _beside(self, suffix: str) -> Path:
        return Path(f"{self.path.resolve()}{suffix}")

    def _make_private(self) -> None:
        for file in map(self._beside, ("", "-wal", "-shm")):
            with suppress(OSError):  # it is missing, or on a read-only disk
                if file.stat().st_mode & 0o077:
                    file.chmod(0o600)

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version < 0:
            raise _damage(f"its schema is {version}")
        if version > len(self.migrations):
            raise StoreError(
                f"The database {self.path} was written by a newer Palapa (schema {version}; this one knows "
                f"{len(self.migrations)}), and was left as it is. Upgrade Palapa, or set memory.db_path to another "
                "file."
            )
        return version

    def _migrate(self) -> None:
        from filelock import FileLock

        # SQLite does not wait for its turn to switch to WAL, so processes that start together queue here.
        with (
            FileLock(f"{self.path}.lock", timeout=_BUSY_SECONDS, mode=0o600),
            closing(self._connect("mode=rw")) as connection,
        ):
            self._before_tables(connection)
            connection.execute("PRAGMA journal_mode = WAL")
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                version = self._version(connection)
                for statements in self.migrations[version:]:
                    for statement in statements:
                        connection.execute(statement)
                if not version:
                    self._fill(connection)
                connection.execute(f"PRAGMA user_version = {len(self.migrations)}")

    def _before_tables(self, connection: sqlite3.Connection) -> None:
        """For settings that only an empty file takes."""

    def _fill(self, connection: sqlite3.Connection) -> None:
        """For a new file's first rows, which come with its tables or not at all."""


class _Frozen(sqlite3.Connection):
    """It takes no locks, and cannot write."""


def _check_pages(connection: sqlite3.Connection) -> None:
    if (damage := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise _damage(" ".join(damage.split()))


def _check_ends(connection: sqlite3.Connection) -> None:
    """Go from each table's root to its first and its last rows, which takes as long for any size of file."""
    tables = "SELECT name, sql LIKE '%WITHOUT ROWID%' FROM sqlite_master WHERE type = 'table' AND rootpage"
    for name, keyed in connection.execute(tables).fetchall():
        for order in ("",) if keyed else ("ORDER BY rowid", "ORDER BY rowid DESC"):
            table = name.replace('"', '""')
            connection.execute(f'SELECT 1 FROM "{table}" NOT INDEXED {order} LIMIT 100').fetchall()


def _damage(what: str) -> sqlite3.DatabaseError:
    return _error(what, "SQLITE_CORRUPT")


def _error(what: str, name: str) -> sqlite3.DatabaseError:
    error = sqlite3.DatabaseError(what)
    error.sqlite_errorname = name
    return error
