"""When the user last looked. A screen that is only left on has not been looked at, so it goes by the keys."""

import math
from contextlib import suppress
from pathlib import Path

from netops.errors import InputError
from netops.files.text import read_text, replace_file

_AWAY = 900  # seconds without a key, after which the user has left


class LastLook:
    def __init__(self, path: Path, now: float) -> None:
        self._path, self._key = path, now
        with suppress(InputError, ValueError):
            self._key = stored if math.isfinite(stored := float(read_text(path))) and 0 < stored < now else now
        self._seen = self._key
        self._saved = self._key if path.exists() else 0

    @property
    def is_saved(self) -> bool:
        return self._saved == self._key

    def seen(self, now: float) -> float:
        """What is newer than this is news. It stays so while the user works, until `catch_up`."""
        return self._key if now - self._key > _AWAY else self._seen

    def touch(self, now: float) -> None:
        self._seen, self._key = self.seen(now), now

    def catch_up(self, now: float) -> None:
        self._seen = self._key = now

    def save(self) -> None:
        self._saved = self._key
        with suppress(OSError):  # the same news is then told again
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self._path, f"{self._saved}\n".encode())
