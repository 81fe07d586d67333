"""The file that holds a note."""

import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from memory.errors import StoreError

MAX_BYTES = 2**20
BACKUPS = 5
_LOCK_SECONDS = 30


def read_note(path: Path) -> str:
    """Its text with plain line ends, however an editor saved it. A missing file is empty."""
    return "\n".join(_as_saved(path).splitlines()).strip()


def change_note(path: Path, change: Callable[[str], str], backup: bool = False) -> None:
    """Writers take turns, a crash leaves the old text or the new, and a symbolic link stays one."""
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS, mode=0o600):
            old = read_note(target)
            if (new := change(old)) == old:
                return
            content = f"{new}\n".replace("\n", "\r\n" if "\r\n" in _as_saved(target) else "\n").encode()
            if len(content) > MAX_BYTES:
                raise _too_large(path)
            if backup:
                _keep(path, target.read_bytes())
            _put(target, content)
    except Timeout:
        raise StoreError(f"Another program is still changing {path}. Try again when it has finished.") from None
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror}. The file is unchanged.") from None


def backup_of(path: Path, age: int = 1) -> Path:
    return path.with_name(f"{path.name}.bak" + f".{age}" * (age > 1))


def _as_saved(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise StoreError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None
    if len(content) > MAX_BYTES:
        raise _too_large(path)
    from charset_normalizer import from_bytes

    encodings = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
    text = from_bytes(content, cp_isolation=encodings, threshold=100, preemptive_behaviour=False).best()
    if text is None or "\0" in str(text):
        raise StoreError(f"{path} is not a text file. Save it as UTF-8 text.")
    return str(text)


def _too_large(path: Path) -> StoreError:
    return StoreError(f"{path} is past the limit of {MAX_BYTES // 2**20} MB for a note. Shorten it.")


def _keep(path: Path, content: bytes) -> None:
    for age in range(BACKUPS - 1, 0, -1):
        if backup_of(path, age).exists():
            backup_of(path, age).replace(backup_of(path, age + 1))
    _put(backup_of(path), content)


def _put(target: Path, content: bytes) -> None:
    draft = target.with_name(f".{target.name}.new")  # one name will do under the lock, and a crash leaves no litter
    draft.unlink(missing_ok=True)
    try:
        with os.fdopen(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
