"""The installed command in a real pseudo-terminal, seen as its user sees it: keys go in and frames come out."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from benchmarks.measure import PALAPA, require

_CONTROL = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")
_FRAME_END = b"\x1b[?2026l"
_ASKS_FOR_FRAMES, _HAS_FRAMES = b"\x1b[?2026$p", b"\x1b[?2026;2$y"


class Terminal:
    """It offers synchronised output, so that the end of each frame is known."""

    def __init__(
        self, arguments: Sequence[str], env: Mapping[str, str], size: tuple[int, int] = (160, 45), palapa: str = PALAPA
    ) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        env = {name: value for name, value in env.items() if name not in ("COLUMNS", "LINES", "NO_COLOR")}
        env |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
        self._output = b""
        self.started = self.last_read = time.perf_counter()
        self._process = subprocess.Popen(
            [palapa, *arguments], stdin=slave, stdout=slave, stderr=slave, env=env, cwd=env["HOME"]
        )
        os.close(slave)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    @property
    def text(self) -> str:
        """What was drawn since the last key."""
        return _CONTROL.sub(b"", self._output).decode(errors="replace")

    @property
    def resident_mb(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._process.pid)])) * 1024 / 1e6

    @property
    def cpu_seconds(self) -> float:
        """Of the thread that draws. Load on the machine moves it less than it moves the clock. Linux only."""
        return int(Path(f"/proc/{self._process.pid}/schedstat").read_text().split()[0]) / 1e9

    def press(self, keys: str, expected: str, patience: float = 10) -> float:
        """The seconds until a frame that matches the pattern `expected` is whole."""
        self.rest(0)
        self._output, began = b"", time.perf_counter()
        os.write(self._master, keys.encode())
        self.wait_for(expected, patience)
        return self.last_read - began

    def wait_for(self, expected: str, patience: float = 60, whole_frame: bool = True) -> None:
        deadline = time.monotonic() + patience
        while True:
            drawn = self._output.rpartition(_FRAME_END)[0] if whole_frame else self._output
            if re.search(expected, _CONTROL.sub(b"", drawn).decode(errors="replace")):
                return
            in_time = self._read(deadline - time.monotonic()) and time.monotonic() < deadline
            require(in_time, f"The screen did not show {expected!r}, but: {self.text[-3000:]}")

    def rest(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._read(deadline - time.monotonic()):
            pass

    def _read(self, seconds: float) -> bool:
        if not select.select([self._master], [], [], max(0.0, seconds))[0]:
            return False
        try:
            chunk = os.read(self._master, 1 << 16)
        except OSError:
            raise SystemExit(f"The dashboard has ended: {self.text[-3000:]}") from None
        self.last_read = time.perf_counter()
        if _ASKS_FOR_FRAMES in chunk:
            os.write(self._master, _HAS_FRAMES)
        self._output += chunk
        return True
