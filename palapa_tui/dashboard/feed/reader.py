"""Reading the store again and again, and each time only the parts that may have changed."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from memory.network.glance import Change, Glance
from netops.checks.lifecycle.listing import rows_of
from netops.history.heartbeat import last_heartbeat
from palapa_tui.dashboard.feed.state import GRAVITY, NetworkState, gravest_of_each_device
from palapa_tui.runtime import explained

if TYPE_CHECKING:
    from memory.network.busiest import BusiestLinks
    from netops.history import HistoryStore

_CHANGES_SECONDS = 7 * 86_400
_MOST_CHANGES = 1000
_TOGETHER, _REPEATED = 120, 3600  # seconds between two changes of one group
_MOST_LINKS = 24
_REST = 30  # a part rests this many times as long as it took to read


class StoreReader:
    """For one thread. `wanted` says whether a device's links are of interest."""

    def __init__(self, glance: Glance, wanted: Callable[[str], bool], clock: Callable[[], float] = time.time) -> None:
        self.state = NetworkState()
        self._glance, self._wanted, self._clock = glance, wanted, clock
        self._links: BusiestLinks | None = None
        self._version: object = None
        self._read_at: dict[str, object] = {}  # the version of the store at which each part was last read
        self._due: dict[str, float] = {}

    def read(self, at_once: bool = False) -> NetworkState:
        """All but the links. A finding is never late, and the rest waits for its turn unless `at_once`."""
        now = self._clock()
        try:
            self._version = self._glance.version()
            if self._version is None:
                self._read_at.clear()
                self.state = NetworkState(now, self.state.revision + bool(self.state.problems), links=())
                return self.state
            parts = self._findings(now)
            parts |= self._in_turn("devices", at_once or bool(parts), lambda: self._devices(now))
            beat = last_heartbeat(cast("HistoryStore", self._glance), now)
            self.state = replace(self.state, now=now, watcher=beat, error="", error_since=0, **parts)
        except Exception as error:  # were the reading to end, the screen would stay as green as it last was
            self._fail(error, now)
        return self.state

    def read_links(self, at_once: bool = False) -> NetworkState:
        from memory.network.busiest import BusiestLinks

        links = self._links = self._links or BusiestLinks(self._glance, _MOST_LINKS, self._wanted)
        now, fresh_since = self.state.now, self.state.fresh_since

        def read() -> dict[str, Any] | None:
            if (found := links.read(now, fresh_since)) is not None:
                return {"links": found}
            self.state = replace(self.state, links=self.state.links or None)  # it is too early to say there are none
            return None

        if self._version is not None and not self.state.error:
            try:
                parts = self._in_turn("links", at_once, read)
                self.state = replace(self.state, **parts)
            except Exception as error:
                self._fail(error, now)
        return self.state

    def close(self) -> None:
        self._glance.close()

    def _fail(self, error: Exception, now: float) -> None:
        self._glance.close()
        self._read_at.clear()
        since = self.state.error_since or now
        self.state = replace(self.state, now=now, error=explained(error), error_since=since, watcher=None)

    def _in_turn(self, part: str, at_once: bool, read: Callable[[], dict[str, Any] | None]) -> dict[str, Any]:
        """`read` gives None if it has more to do, and then goes on at the next call."""
        began = time.monotonic()
        if not at_once and (self._read_at.get(part) == self._version or began < self._due.get(part, 0)):
            return {}
        cpu, found = time.thread_time(), read()
        if found is None:
            self._read_at[part], self._due[part] = None, 0
            return {}
        self._read_at[part], self._due[part] = self._version, began + min(10, _REST * (time.thread_time() - cpu))
        return {name: value for name, value in found.items() if value != getattr(self.state, name)}

    def _findings(self, now: float) -> dict[str, Any]:
        version = self._glance.findings_version(now)
        if version == self._read_at.get("findings"):
            return {}
        lives = self._glance.ledger.lives(now)
        problems, opened = rows_of(lives), {life.id: life.opened_at for life in lives.by_number.values()}
        problems.sort(key=lambda row: (row["state"] != "open", GRAVITY.index(row["severity"]), -opened[row["id"]]))
        gone = [int(name[1:]) for name in self.state.opened.keys() - opened.keys()]
        mended = frozenset(f"f{number}" for number in self._glance.mended(gone))
        self._read_at["findings"] = version
        return {
            "revision": self.state.revision + 1, "problems": problems, "opened": opened, "mended": mended,
            "worst": gravest_of_each_device(problems), "silences": lives.silences,
        }  # fmt: skip

    def _devices(self, now: float) -> dict[str, Any]:
        glance = self._glance
        changes = folded(glance.changes(now - _CHANGES_SECONDS, _MOST_CHANGES))
        first = 0 if changes else glance.first_read()
        since = first if first > now - _CHANGES_SECONDS else 0
        return {"answers": glance.answers(), "checked": glance.checked(), "changes": changes, "changes_since": since}


def folded(changes: Iterable[Change]) -> list[list[Change]]:
    """A port that flaps is one line, and so are the devices of a building that go together. All newest first."""
    groups: list[list[Change]] = []
    known: dict[tuple[str, ...], list[Change]] = {}
    for change in changes:
        repeated = change.kind, change.device, change.subject
        together = change.kind, change.message.partition(":")[0] if change.kind != "cleared" else change.message
        keys = {repeated: _REPEATED, together: _TOGETHER}
        near = (
            known[key] for key, within in keys.items() if key in known and known[key][-1].time - change.time <= within
        )
        if (group := next(near, None)) is None:
            groups.append(group := [])
            known[together] = group
        group.append(change)
        known[repeated] = group
    return groups
