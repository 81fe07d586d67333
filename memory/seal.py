"""Knowing that a large database is still sound, without reading all of it at each start."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

ALWAYS_CHECKED_BYTES = 8 * 2**20  # reading more than this at each start would show
_LASTS_SECONDS = 86_400  # a failing disk changes no timestamp


class Seal:
    """How the file looked when it was last known to be sound. A seal that is lost or torn only costs a check."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._path = database.with_name(f"{database.name}.checked")

    def holds(self) -> bool:
        with suppress(OSError):
            return bool(mark := self._mark()) and self._path.read_bytes() == mark
        return False

    def renew(self) -> None:
        with suppress(OSError):
            if mark := self._mark():
                with open(self._path, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                    file.write(mark)

    def _mark(self) -> bytes:
        status = self._database.stat()
        if status.st_size <= ALWAYS_CHECKED_BYTES:
            return b""
        return f"{status.st_ino} {status.st_size} {status.st_ctime_ns} {time.time() // _LASTS_SECONDS}".encode()


class SealedConnection(sqlite3.Connection):
    """Closing folds the log into the file. That change is Palapa's own, so the seal is carried over it."""

    seal: Seal

    def close(self) -> None:
        sound = self.seal.holds()
        super().close()
        if sound and not self.seal.holds():
            self.seal.renew()
