"""The network's past, in network.db. `netops.history.store.HistoryStore` says what each method means.

A reading lands in several places, all in one transaction (`saving`):

- `read_spans`: that the view was read, or why not. For an unchanged view this is all that is written.
- `rows`, in the `tables` that are made from the view's schema: each row with the spans in which it held.
- `series`, in `blocks`: the numbers that move.
- `logs`: the lines that are new. `records`: the config, if it differs.
- `events` and `moves`: what it shows to have changed.

`loading` makes a reading of them again, and `retention` drops the old. Like the audit record, it does without SQLModel.
"""

from __future__ import annotations

import json
import math
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime
from typing import Any

from memory.network import events, read_spans, retention, rows, series
from memory.network.database import NetworkDatabase
from memory.network.devices import known_devices, note_devices
from memory.network.ledger import StoredLedger
from memory.network.loading import Loading
from memory.network.records import Records
from memory.network.tables import table_of
from memory.settings import HistorySettings
from netops.history.store import Event, Held, Kept, KnownDevice, Listed, R, ReadSpan, Series, StoredVersion
from netops.views.reading import Reading
from netops.views.record import Record

_SIGHTING = ("mac", "ip", "hostname", "device", "interface", "vlan")
_TIDY_SECONDS = 0.03  # of each write, and as much again for every `_TIDY_READINGS` that it holds
_TIDY_READINGS = 500


class History:
    """Safe to use from several threads and processes. Callers mask what they store."""

    def __init__(
        self,
        database: NetworkDatabase,
        settings: HistorySettings,
        clock: Callable[[], float] = time.time,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.database = database
        self.clock = clock
        self.ledger = StoredLedger(database)
        self._settings = settings
        self._warn = warn
        self._warned = ""

    def warn(self, message: str) -> None:
        if message != self._warned:
            self._warned = message
            self._warn(message)

    def kept_open(self) -> AbstractContextManager[None]:
        return self.database.kept_open()

    def save(
        self,
        readings: Iterable[tuple[str, type[Record], Reading[Any]]],
        config_key: bytes | None = None,
        platforms: Mapping[str, str] | None = None,
        devices: Iterable[Listed] = (),
    ) -> list[Event]:
        from memory.network.saving import Saving

        readings = list(readings)
        with self._writing(len(readings), durable=False) as connection:
            note_devices(connection, devices, {name: reading.time for name, _, reading in readings})
            return Saving(connection, self._settings, self.clock(), config_key, platforms or {}).save(readings)

    def readings(
        self,
        schema: type[R],
        devices: Iterable[str],
        at: float | None = None,
        *,
        last_known: bool = False,
        aged: bool = False,
    ) -> dict[str, Reading[R]]:
        with self._reading() as connection:
            return Loading(connection, schema, self.clock(), at, last_known, aged).readings(devices)

    def known_devices(self) -> list[KnownDevice]:
        with self._reading() as connection:
            return known_devices(connection)

    def last_read(self, views: Collection[str] | None = None) -> dict[tuple[str, str], ReadSpan]:
        with self._reading() as connection:
            return read_spans.newest_spans(connection, views)

    def read_spans(
        self, view: str, devices: Collection[str] | None = None, since: float | None = None, until: float | None = None
    ) -> list[ReadSpan]:
        with self._reading() as connection:
            return read_spans.spans(connection, view, devices, *_bounds(since, until))

    def dropped(self, kind: Kept, devices: Collection[str] | None, since: float) -> dict[str, float]:
        with self._reading() as connection:
            return retention.dropped(connection, kind, devices, since)

    def held(
        self,
        schema: type[R],
        since: float | None = None,
        until: float | None = None,
        *,
        current: bool = False,
        **equal: Any,
    ) -> list[Held[R]]:
        with self._reading() as connection:
            return rows.held(connection, table_of(schema), *_bounds(since, until), current, equal)

    def events(
        self,
        since: float | None = None,
        until: float | None = None,
        devices: Collection[str] | None = None,
        kinds: Collection[str] | None = None,
        limit: int | None = None,
    ) -> list[Event]:
        with self._reading() as connection:
            return events.between(connection, *_bounds(since, until), devices, kinds, limit)

    def series(
        self,
        device: str,
        subject: str | None = None,
        metric: str | None = None,
        since: float | None = None,
        until: float | None = None,
    ) -> list[Series]:
        with self._reading() as connection:
            return series.between(connection, device, subject, metric, *_bounds(since, until))

    @contextmanager
    def sql(self) -> Iterator[sqlite3.Connection]:
        from memory.network.sql import add_views

        with self.database.open().explained(), closing(self.database.connect()) as connection:
            connection.execute("PRAGMA temp_store = MEMORY")  # the disk may be full
            add_views(connection)
            yield connection

    def record_sightings(self, sightings: Iterable[Mapping[str, Any]]) -> None:
        now = self.clock()
        seen = [
            (s["mac"], s.get("ip") or "", s.get("hostname") or None, s["device"], s["interface"], s.get("vlan"), now)
            for s in sightings
        ]
        with self._writing() as connection:
            connection.executemany(
                """INSERT INTO host_sightings VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (mac, ip) DO UPDATE SET
                hostname = coalesce(excluded.hostname, hostname), device = excluded.device,
                interface = excluded.interface, vlan = excluded.vlan, seen_at = excluded.seen_at""",
                seen,
            )

    def last_sighting(
        self, *, mac: str | None = None, ip: str | None = None, hostname: str | None = None
    ) -> dict[str, Any] | None:
        # Only `mac` has an index: a look-up is rare and one scan is quick, while every sweep would pay for more.
        terms = [term for term, given in (("mac = :mac", mac), ("ip = :ip", ip), (rows.SAME_NAME, hostname)) if given]
        if not terms:
            return None
        with self.database.reading_carried() as connection:
            found = connection.execute(
                f"""SELECT {", ".join(_SIGHTING)}, seen_at FROM host_sightings WHERE {" AND ".join(terms)}
                ORDER BY seen_at DESC, ip = '', instr(ip, ':') LIMIT 1""",
                {"mac": mac, "ip": ip, "hostname": hostname},
            ).fetchone()
        if not found:
            return None
        *values, seen_at = found
        sighting = dict(zip(_SIGHTING, values, strict=True))
        return sighting | {"ip": sighting["ip"] or None, "seen_at": datetime.fromtimestamp(seen_at, UTC)}

    def read_state(self, name: str) -> Any:
        with self.database.reading_carried() as connection:
            found = connection.execute("SELECT value FROM named_state WHERE name = ?", (name,)).fetchone()
        return json.loads(found[0]) if found else None

    def update_state(self, name: str, change: Callable[[Any], Any]) -> Any:
        with self.database.writing() as connection:
            found = connection.execute("SELECT value FROM named_state WHERE name = ?", (name,)).fetchone()
            stored = found[0] if found else "null"
            new = json.dumps(change(json.loads(stored)))
            connection.execute("INSERT OR REPLACE INTO named_state VALUES (?, ?, ?)", (name, self.clock(), new))
        return json.loads(stored)  # afresh, as `change` may have altered what it was given

    def add_record(
        self, kind: str, name: str, body: str, about: Mapping[str, Any], digest: str | None = None
    ) -> tuple[StoredVersion, bool]:
        with self._writing() as connection:
            return Records(connection, self._settings, self.clock()).add_record(kind, name, body, about, digest)

    def records(self, kind: str, name: str | None = None) -> list[StoredVersion]:
        with self.database.reading_carried() as connection:
            return Records(connection, self._settings, self.clock()).records(kind, name)

    def body(self, record_id: int) -> str:
        with self.database.reading_carried() as connection:
            return Records(connection, self._settings, self.clock()).body(record_id)

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """What is read within it is of one moment, whoever writes meanwhile."""
        with self.database.reading() as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def _writing(self, readings: int = 0, durable: bool = True) -> Iterator[sqlite3.Connection]:
        with self.database.writing(durable) as connection:
            yield connection
            retention.tidy(connection, self._settings, self.clock(), _TIDY_SECONDS * (1 + readings / _TIDY_READINGS))


def _bounds(since: float | None, until: float | None) -> tuple[float, float]:
    return -math.inf if since is None else since, math.inf if until is None else until
