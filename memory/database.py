"""The one SQLite file: opening it, bringing it up to date, and explaining its failures.

This layer does without SQLModel, whose import takes longer than a small `palapa run`.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from memory.errors import StoreError
from memory.migrations import MIGRATIONS
from memory.seal import Seal, SealedConnection

_BUSY_SECONDS = 30


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._seal = Seal(path)
        with self.explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                # SQLite gives its side files the mode of this one.
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            version = self._inspect()
            self._make_private()
            if version < len(MIGRATIONS):
                with closing(self.connect()) as connection:
                    self._migrate(connection)

    def connect(self) -> sqlite3.Connection:
        """A connection that takes the write lock at its first write, waiting for other processes."""
        connection = sqlite3.connect(
            self.path, _BUSY_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False, factory=SealedConnection
        )
        connection.seal = self._seal
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self.explained(), closing(self.connect()) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction that holds the write lock from its start, so that what it reads stays true."""
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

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
            if getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                fix = (
                    "It is damaged, and was left as it is. Restore it from a backup, or move it aside to start afresh."
                )
            else:
                fix = "Check the disk's free space and the file's permissions, or set memory.db_path."
            raise StoreError(f"Cannot use the database {self.path}: {cause}. {fix}") from None

    def _inspect(self) -> int:
        """The schema's version, once the file is known to be usable. Nothing is written before that."""
        # A connection that may write folds a log that was left behind into the file as it closes.
        mode = "ro" if self._beside("-wal").exists() else "rw"
        uri = f"{self.path.absolute().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(uri, _BUSY_SECONDS, uri=True)) as connection:
            connection.execute("BEGIN")
            version = self._version(connection)
            if version and not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'audit_log'").fetchone():
                raise _damage("Palapa's tables are missing")
            if version < len(MIGRATIONS) or not self._seal.holds():
                if (damage := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise _damage(" ".join(damage.split()))
                self._seal.renew()
        return version

    def _beside(self, suffix: str) -> Path:
        return Path(f"{self.path.resolve()}{suffix}")

    def _make_private(self) -> None:
        for file in map(self._beside, ("", "-wal", "-shm")):
            with suppress(FileNotFoundError):
                if file.stat().st_mode & 0o077:
                    file.chmod(0o600)

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version < 0:
            raise _damage(f"its schema is {version}")
        if version > len(MIGRATIONS):
            raise StoreError(
                f"The database {self.path} was written by a newer Palapa (schema {version}; this one knows "
                f"{len(MIGRATIONS)}), and was left as it is. Upgrade Palapa, or set memory.db_path to another file."
            )
        return version

    def _migrate(self, connection: sqlite3.Connection) -> None:
        # SQLite does not wait for its turn to switch to WAL, so processes that start together queue here.
        with FileLock(f"{self.path}.lock", timeout=_BUSY_SECONDS, mode=0o600):
            connection.execute("PRAGMA journal_mode = WAL")
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for statements in MIGRATIONS[self._version(connection) :]:
                    for statement in statements:
                        connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _damage(what: str) -> sqlite3.DatabaseError:
    error = sqlite3.DatabaseError(what)
    error.sqlite_errorname = "SQLITE_CORRUPT"
    return error
