"""What becomes of a reading: rows, series, log lines, a config version, and the events that it shows."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from memory.network import events, logs, moves, rows, series
from memory.network.bulk import read_many
from memory.network.read_spans import Latest, latest_of
from memory.network.records import Records
from memory.network.tables import Table, table_of
from memory.settings import HistorySettings
from netops.history import metrics
from netops.history.configs import CutOffError, edits_in, kept_config
from netops.history.events import is_told, restart_events, view_events
from netops.history.store import Event, R, is_stored
from netops.history.unmarked import unmarked
from netops.views.reading import Failure, Reading
from netops.views.record import Record
from netops.views.schemas import BgpPeer, Config, Counters, Facts, Interface, Log, Mac, Neighbor

_LAST = (Counters, Mac, Config)  # they are judged by a device's interfaces, neighbours and log
_ANSWERS = "answers again"
_MOST_EDITS = 200
_CLOCK_SLACK = 5  # seconds
_OUT_OF_REACH = ("unreachable", "auth_failed", "host_key_changed", "ssh_incompatible")


class Saving:
    """One transaction."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        settings: HistorySettings,
        now: float,
        config_key: bytes | None,
        platforms: Mapping[str, str],
    ) -> None:
        self._connection, self._settings, self._now = connection, settings, now
        self._config_key, self._platforms = config_key, platforms
        self._made: set[type[Record]] = set()
        self._events: list[Event] = []
        self._whole: dict[tuple[type[Record], str], list[Any]] = {}  # the rows just stored, which need no reading back

    def save(self, readings: Iterable[tuple[str, type[Record], Reading[Any]]]) -> list[Event]:
        for device, schema, reading in sorted(readings, key=lambda each: each[1] in _LAST):
            if reading.stored or not is_stored(schema):
                continue
            if schema is not Config or (self._config_key and device in self._platforms):
                self._save(device, schema, reading)
        return self._events

    def _save(self, device: str, schema: type[Record], reading: Reading[Any]) -> None:
        time = reading.time
        latest = latest_of(self._connection, schema.view, device)
        if latest is None:
            latest = Latest(device, schema.view, time, time, kept_from=time)
        elif time < latest.until <= self._now + _CLOCK_SLACK:
            return  # a quicker reader has stored a later one
        latest.kept_from = min(latest.kept_from, time) if time < latest.until else latest.kept_from
        if schema is Config and reading.rows:
            reading = self._config(device, reading)
        self._reachability(latest, reading)
        if reading.failure is None or reading.failure.partial:
            if schema is Log:
                self._events += logs.store(self._connection, latest, unmarked(reading))
            elif schema is not Config:
                self._rows(schema, latest, unmarked(reading))
            latest.rows_at = time
        latest.note(self._connection, reading)

    def _rows(self, schema: type[Record], latest: Latest, reading: Reading[Any]) -> None:
        table: Table[Any] = table_of(schema)
        connection, device, view = self._connection, latest.device, schema.view
        last, time, coverage = latest.rows_at, reading.time, latest.coverage or ""
        if schema not in self._made:
            table.make(connection)
            self._made.add(schema)
        found, brief = [], set()
        if schema is Counters:
            earlier = self._current(Counters, device) if last is not None else []
            values = metrics.traffic(earlier, reading.rows, self._speeds(device) if earlier else {})
            series.add(connection, device, view, time, last, values)
        elif schema is BgpPeer:
            values = metrics.prefixes(
                reading.rows, lambda: series.values_at(connection, device, view, last or time, time)
            )
            series.add(connection, device, view, time, last, values)
        elif view in metrics.NAMES:
            series.add(connection, device, view, time, last, metrics.gauges(view, reading.rows))
        elif schema is Facts and last is not None:
            found += restart_events(self._current(Facts, device), reading.rows, last, time)
        if change := rows.store(connection, table, latest, reading, with_before=is_told(view)):
            before, opened = change
            if schema is Mac:
                brief.update(moved := list(moves.moves(connection, device, reading.rows, opened, time, self._edges)))
                found += moved
            elif last is not None and is_told(view):
                found += view_events(device, view, before, reading.rows, coverage == latest.coverage, last, time)
            if schema is Interface and found:
                edges = moves.edge_ports(reading.rows, self._current(Neighbor, device))
                brief = {event for event in found if event.kind == "link" and event.subject in edges}
        if found:
            events.add(connection, found, brief)
            self._events += found
        self._whole.pop((schema, device), None)
        if not reading.gap:
            self._whole[schema, device] = reading.rows

    def _current(self, schema: type[R], device: str) -> list[R]:
        known = self._whole.get((schema, device))
        return moves.current(self._connection, schema, device) if known is None else known

    def _edges(self, device: str) -> set[str]:
        return moves.edge_ports(self._current(Interface, device), self._current(Neighbor, device))

    def _speeds(self, device: str) -> dict[str, int]:
        table = table_of(Interface)
        if not table.present(self._connection):
            return {}
        source = f"{rows.current_of(table)} AND device = ? AND kind = 'ethernet' AND speed"
        return dict(read_many(self._connection, "interface, speed", source, [device]))

    def _config(self, device: str, reading: Reading[Config]) -> Reading[Config]:
        log = logs.lines_at(self._connection, device, None, self._now, buffer_only=True)
        try:
            config = kept_config(self._platforms[device], reading.rows[0].text, self._config_key or b"", log)
        except CutOffError as error:
            return Reading(failure=Failure("incomplete", str(error)), time=reading.time)
        records = Records(self._connection, self._settings, reading.time)
        versions = records.records(Config.view, device)
        if versions and reading.time < versions[-1].confirmed_at.timestamp() <= self._now:
            return reading  # a quicker reader has stored a later one
        # `backup` also asks for a device's list of edits. What it knew of must not count as new the next time.
        edits = dict.fromkeys((*config.edits, *(edits_in(versions[-1].about) if versions else ())))
        replace(config, edits=tuple(edits)[:_MOST_EDITS]).keep(records, device)
        self._events += records.events
        return reading

    def _reachability(self, latest: Latest, reading: Reading[Any]) -> None:
        """Told once for a device, whichever of its views is the first to show it."""
        failure = reading.failure if reading.failure and not reading.failure.partial else None
        lost = failure is not None and failure.status in _OUT_OF_REACH
        if not latest.reads or lost == (latest.status in _OUT_OF_REACH) or (failure and not lost):
            return
        told = self._connection.execute(
            """SELECT message FROM changes WHERE device = ? AND kind = 'reachability'
            ORDER BY time DESC, number DESC LIMIT 1""",
            (latest.device,),
        ).fetchone()
        if bool(told and told[0] != _ANSWERS) == lost:
            return
        message = f"{failure.status}: {failure.reason}" if failure else _ANSWERS
        event = Event(reading.time, latest.device, "reachability", "device", message, latest.view, latest.until)
        events.add(self._connection, [event])
        self._events.append(event)
