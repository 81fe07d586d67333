"""Reading and writing the files that users also edit: notes and skills."""

import os
from pathlib import Path

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]


def text_of(content: bytes) -> str | None:
    """None if it is not text."""
    from charset_normalizer import from_bytes

    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False).best()
    return None if text is None or "\0" in str(text) else str(text)


def write(path: Path, content: bytes, mode: int = 0o600) -> None:
    """A reader or a crash sees the old file or the new one. Writers of one file must take turns."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")  # always the same name, so that crashes leave no heap of them
    draft.unlink(missing_ok=True)
    try:
        with os.fdopen(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
