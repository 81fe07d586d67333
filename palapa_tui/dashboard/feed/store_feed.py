"""The one reader of the store behind the home screen. It runs in a thread, so that no key waits for it."""

import asyncio
import contextvars
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import replace

from memory.db.database import Database
from memory.network.database import NetworkDatabase
from memory.network.glance import SILENT, Answer, Glance
from palapa_tui.dashboard.feed.health import with_health
from palapa_tui.dashboard.feed.reader import StoreReader
from palapa_tui.dashboard.feed.state import NetworkState
from palapa_tui.runtime import Runtime

_POLL_SECONDS = 0.5
_AGE_SECONDS = 5  # with nothing new, observers are still called this often, since what they show grows older
_FIRST_PAINT_SECONDS = 0.5


class StoreFeed:
    """`state` follows the store, whichever process writes it. `observers` are then called, in the app's thread."""

    def __init__(self, runtime: Runtime) -> None:
        self.state = NetworkState()
        self.sites: Mapping[str, str] | None = None  # of each device, once the inventory has been read
        self.observers: list[Callable[[], None]] = []
        # Not `runtime.history`, whose imports the first paint would wait for.
        self._database = NetworkDatabase.beside(Database(runtime.memory_settings.db_path, lazily=True))
        self._newest = self.state
        self._unheard: dict[str, Answer] = {}
        self._offered: tuple[NetworkState, object] = self.state, None
        self._deliver: Callable[[NetworkState], object] = lambda state: None
        self._poked, self._has_read, self._closed = threading.Event(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="store-feed", daemon=True)

    def start(self) -> None:
        """Call it early, so that the store is read while the app is being built."""
        self._thread.start()

    def attach(self) -> None:
        """Call it in the app, before the first paint. That waits a moment for the first reading, and no longer."""
        loop, context = asyncio.get_running_loop(), contextvars.copy_context()
        self._deliver = lambda state: loop.call_soon_threadsafe(self._publish, state, context=context)
        self._has_read.wait(_FIRST_PAINT_SECONDS)
        self.state = self._newest

    def follow(self, sites: Mapping[str, str]) -> None:
        """Name the inventory's devices. The busiest links, which take the longest, are worked out only then."""
        self.sites = sites
        self._publish(self.state)
        self.poke()

    def hear(self, device: str, status: str, reason: str) -> None:
        """A login test or a raw command stores nothing, and a device that fails one is still not well."""
        if status in SILENT:
            self._unheard[device] = Answer(status, time.time(), reason)
        else:
            self._unheard.pop(device, None)

    def poke(self) -> None:
        """Read now, since something has just been stored."""
        self._poked.set()

    def close(self) -> None:
        self._closed.set()
        self._poked.set()
        if self._thread.is_alive():
            self._thread.join(_POLL_SECONDS)

    def _publish(self, state: NetworkState) -> None:
        if not self._closed.is_set():
            self.state = state
            for observer in tuple(self.observers):
                observer()

    def _wanted(self, device: str) -> bool:
        return device in (self.sites or ())

    def _run(self) -> None:
        sites = None
        with closing(StoreReader(Glance(self._database), self._wanted)) as reader:
            while not self._closed.is_set():
                poked = self._poked.is_set()
                self._poked.clear()
                self._offer(reader.read(poked))
                self._has_read.set()
                known, sites = sites, self.sites
                if sites:
                    self._offer(reader.read_links(at_once=sites is not known))
                self._poked.wait(_POLL_SECONDS)

    def _offer(self, state: NetworkState) -> None:
        (last, known), sites, state = self._offered, self.sites, self._with_unheard(state)
        if sites is not known or not 0 <= state.now - last.now < _AGE_SECONDS or not state.is_like(last):
            self._offered, self._newest = (state, sites), with_health(state, sites or {})
            with suppress(RuntimeError):  # the app's loop has closed
                self._deliver(self._newest)

    def _with_unheard(self, state: NetworkState) -> NetworkState:
        later = {
            name: heard
            for name, heard in self._unheard.copy().items()
            if not (stored := state.answers.get(name)) or (stored.time < heard.time and stored.status != heard.status)
        }
        return replace(state, answers={**state.answers, **later}) if later else state
