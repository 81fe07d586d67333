"""Sharing a device's few SSH sessions among the Palapa processes of one home.

Each process that has connections keeps a file of the devices that it dials, holds or waits for. The file counts only
while its process has it locked, so nothing outlives `kill -9`. On a disk that takes no file, nothing is shared.
"""

import fcntl
import hashlib
import os
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

Use = Literal[b"D", b"H", b"W"]
DIALLING: Use = b"D"
HOLDING: Use = b"H"
WAITING: Use = b"W"
POLL_SECONDS = 0.1
_SUFFIX = ".connections"
_RECORD = 16  # bytes: the use, and a digest of the device's address


class Slots:
    """`on_wanted` is called, from a thread of its own, for as long as another process waits for some device."""

    def __init__(self, folder: Path, on_wanted: Callable[[], None]) -> None:
        self._folder = folder
        self._on_wanted = on_wanted
        self._lock = threading.RLock()
        self._name = f"{os.getpid()}-{secrets.token_hex(4)}{_SUFFIX}"
        self._file: int | None = None
        self._watcher: threading.Thread | None = None
        self._places: dict[object, int] = {}
        self._free: list[int] = []
        self._others: dict[bytes, set[str]] = {}
        self._refreshed = 0.0

    def note(self, owner: object, use: Use, address: str) -> None:
        """Tell the others what `owner` does, until it is released."""
        with self._lock, suppress(OSError):
            file = self._file = self._open() if self._file is None else self._file
            if owner not in self._places:
                self._places[owner] = self._free.pop() if self._free else len(self._places)
            os.pwrite(file, _record(use, address), self._places[owner] * _RECORD)

    def release(self, owner: object) -> None:
        with self._lock, suppress(OSError):
            if (place := self._places.pop(owner, None)) is not None and self._file is not None:
                self._free.append(place)
                os.pwrite(self._file, bytes(_RECORD), place * _RECORD)

    def others(self, address: str, *uses: Use) -> set[str]:
        """The other processes that did so at the last `refresh`. A name starts with the process id and a dash."""
        known = self._others
        return {name for use in uses for name in known.get(_record(use, address), ())} if known else set()

    @property
    def shared(self) -> bool:
        """Whether another process had any connection at the last `refresh`."""
        return bool(self._others)

    def refresh(self, unless_within: float = 0) -> None:
        others = defaultdict(set)
        with self._lock:
            if time.monotonic() < self._refreshed + unless_within:
                return
            with suppress(OSError):
                for name in os.listdir(self._folder):  # noqa: PTH208 - ten times a second, and `glob` is slow
                    theirs = name.endswith(_SUFFIX) and name != self._name
                    records = _read_if_live(self._folder / name) if theirs else b""
                    for at in range(0, len(records), _RECORD):
                        others[records[at : at + _RECORD]].add(name)
            self._others, self._refreshed = dict(others), time.monotonic()

    def close(self) -> None:
        with self._lock:
            file, self._file, self._places, self._free = self._file, None, {}, []
            self._watcher = None
            if file is not None:
                with suppress(OSError):
                    (self._folder / self._name).unlink()
                os.close(file)

    def _open(self) -> int:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._folder / f"{self._name}.new"  # until it is locked, it would be taken for a dead process's
        file = os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600)
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
            draft.rename(self._folder / self._name)
        except OSError:
            os.close(file)
            raise
        self.refresh()
        self._watcher = threading.Thread(target=self._watch, name="netops-slots", daemon=True)
        self._watcher.start()
        return file

    def _watch(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            with self._lock:
                if self._watcher is not threading.current_thread():
                    return
                if not self._places:
                    self.close()
                    return
                self.refresh()
            if any(record.startswith(WAITING) for record in self._others):
                self._on_wanted()


def _record(use: Use, address: str) -> bytes:
    return use + hashlib.sha256(address.encode(errors="replace")).digest()[: _RECORD - 1]


def _read_if_live(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return file.read()
        path.unlink()
    return b""
