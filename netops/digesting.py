"""Masking and parsing a reply: here or, for a large sweep, in a child process that has a core to itself."""

import gc
import marshal
import os
import pickle
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

from netops.cores import leave_that_core, share_one_core
from netops.masking import fingerprinted, mask_and_compare
from netops.parsing import Parsed, parse
from netops.text import strip_controls

# The child finds this very code. The pickles pass only between the two, through a socket pair of their own.
_CHILD = "import sys; sys.path[:] = sys.argv[1:]; from netops.digesting import serve; serve()"
_YOUNG_OBJECTS = 400_000
_BATCH_SECONDS = 0.02  # Replies travel in batches, since waking a thread costs more than reading a short reply.
_IDLE_SECONDS = 3.0  # for which a child is kept, so that it serves all the rounds of one question
_FIELDS = attrgetter(*Parsed.__match_args__)  # plain values, which marshal takes more quickly than pickle
_LENGTH = 8  # bytes before each message
_SHORT_REPLY = 20_000  # characters. Many devices give the same short reply, such as an empty table or a rejection.


class Raw(NamedTuple):
    platform: str
    command: str
    text: str
    fingerprint_key: bytes | None
    comparison_key: bytes
    templates_dir: Path | None


class Digested(NamedTuple):
    text: str
    secrets: tuple[tuple[str, str], ...]
    parsed: Parsed | None


def digest(raw: Raw, conceal: Callable[[str], str] = str) -> Digested:
    text, secrets = strip_controls(raw.text), tuple[tuple[str, str], ...]()
    if raw.fingerprint_key:
        text = fingerprinted(raw.platform, text, raw.fingerprint_key, raw.command)
    else:
        text, secrets = mask_and_compare(raw.platform, text, raw.comparison_key, raw.command)
    text = conceal(text)
    return Digested(text, secrets, parse(raw.platform, raw.command, text, raw.templates_dir) if raw.command else None)


class Digester:
    """Each `done` is called once, in order: with None where the child failed, so that the caller does it itself.

    Making one raises OSError if no process can be started.
    """

    def __init__(self) -> None:
        self._link, theirs = socket.socketpair()
        python = [sys.executable, "-I", "-S", *(["-B"] if sys.dont_write_bytecode else [])]
        with theirs:
            try:
                self._child = subprocess.Popen(
                    [*python, "-c", _CHILD, *_search_path()],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,  # Ctrl+C is the parent's to act on, and the child ends with its socket
                )
            except OSError:
                self._link.close()
                raise
        leave_that_core(self._child.pid)
        self.open = True
        self._unsent: SimpleQueue[Raw | None] = SimpleQueue()
        self._waiting: deque[tuple[Raw, Callable[[Digested | None], None]]] = deque()
        self._changed = threading.Condition(threading.Lock())
        self._sender = threading.Thread(target=self._send, name="netops-digest", daemon=True)
        self._sender.start()
        threading.Thread(target=self._receive, name="netops-digest", daemon=True).start()

    def submit(self, raw: Raw, done: Callable[[Digested | None], None]) -> None:
        with self._changed:
            if self.open:
                self._waiting.append((raw, done))
                return self._unsent.put(raw)
        return done(None)

    def prepare(self, empty_replies: Iterable[Raw]) -> None:
        """Have the child compile their templates, while it would only wait for the logins."""
        for raw in empty_replies:
            self.submit(raw, lambda _: None)

    def drain(self) -> None:
        """Wait for all that was submitted."""
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting)

    def abort(self) -> None:
        """Any thread may call it."""
        self.open = False
        self._child.kill()
        self._unsent.put(None)
        self._child.wait()

    def _send(self) -> None:
        share_one_core()
        with suppress(OSError):
            while first := self._unsent.get():
                batch = [first, *(self._unsent.get() for _ in range(self._unsent.qsize()))]
                if None in batch:
                    return
                _write(self._link, batch)
                time.sleep(_BATCH_SECONDS)

    def _receive(self) -> None:
        share_one_core()
        with suppress(Exception):
            while True:
                for answer in _read(self._link):
                    self._finish(marshal.loads(answer))
        with self._changed:
            self.open = False
        self.abort()
        while self._waiting:
            with suppress(Exception):  # or the sweep would wait for ever
                self._finish(None)
        self._sender.join()
        self._link.close()

    def _finish(self, answer: tuple[Any, ...] | None) -> None:
        raw, done = self._waiting[0]
        try:
            done(_digested(raw, *answer) if answer else None)
        finally:
            with self._changed:
                self._waiting.popleft()
                if not self._waiting:
                    self._changed.notify_all()


class Digesters:
    """Lends each sweep a child of its own, and keeps the last for a moment: it has its templates compiled."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: tuple[Digester, threading.Timer] | None = None

    def take(self, may_start: bool) -> Digester | None:
        if (kept := self._swap(None)) and kept.open:
            return kept
        with suppress(OSError):
            return Digester() if may_start else None
        return None

    def give_back(self, digester: Digester) -> None:
        timer = threading.Timer(_IDLE_SECONDS, self.close)
        timer.daemon = True
        if other := self._swap((digester, timer)):
            other.abort()
        timer.start()

    def close(self) -> None:
        if kept := self._swap(None):
            kept.abort()

    def _swap(self, new: tuple[Digester, threading.Timer] | None) -> Digester | None:
        with self._lock:
            old, self._idle = self._idle, new
        if old:
            old[1].cancel()
        return old[0] if old else None


def _write(link: socket.socket, message: object) -> None:
    data = pickle.dumps(message)
    link.sendall(len(data).to_bytes(_LENGTH) + data)


def _read(link: socket.socket) -> Any:
    return pickle.loads(_exactly(link, int.from_bytes(_exactly(link, _LENGTH))))


def _exactly(link: socket.socket, size: int) -> bytes:
    """Nearly always in one call, since each further one would wait for the GIL."""
    data = b""
    while len(data) < size:
        if not (more := link.recv(size - len(data), socket.MSG_WAITALL)):
            raise EOFError
        data += more
    return data


def _search_path() -> list[str]:
    return [str(Path(__file__).parents[1]), *filter(None, sys.path)]


def _answer(raw: Raw) -> bytes:
    try:
        text, secrets, parsed = digest(raw)
        return marshal.dumps((None if text == raw.text else text, secrets, _FIELDS(parsed) if parsed else None))
    except Exception:  # the parent meets it again, and reports it
        return marshal.dumps(None)


def _digested(raw: Raw, text: str | None, secrets: Any, parsed: tuple[Any, ...] | None) -> Digested:
    return Digested(raw.text if text is None else text, secrets, Parsed(*parsed) if parsed else None)


def serve() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    link, remembered = socket.socket(fileno=0), lru_cache(256)(_answer)
    answers: SimpleQueue[bytes] = SimpleQueue()

    def send() -> None:  # in a thread, so that a busy parent does not hold up the work
        try:
            while True:
                _write(link, [answers.get(), *(answers.get() for _ in range(answers.qsize()))])
        finally:
            os._exit(0)

    sys.setswitchinterval(_BATCH_SECONDS)
    threading.Thread(target=send, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            for raw in _read(link):
                if not raw.comparison_key:  # a new sweep is prepared, and the user may have edited a template
                    remembered.cache_clear()
                answers.put(remembered(raw) if len(raw.text) < _SHORT_REPLY else _answer(raw))
    os._exit(0)
