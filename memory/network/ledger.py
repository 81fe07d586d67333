"""The lives of findings, silences and the checks' baselines, in `network.db`."""

import json
import sqlite3
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import astuple, fields
from typing import Any

from memory.db.database import Database
from memory.network.bulk import write_many
from netops.history.ledger import FindingEvent, Life, Lives, Silence

_COLUMNS = ("number", "key", "first_seen", "last_seen", "cleared_at", "cause", "acknowledged", "note")
_OF_ROW = ("check", "severity", "device", "subject", "message", "far_device", "far_subject")
_DETAIL = [each.name for each in fields(Life) if each.name not in _COLUMNS]


class StoredLedger:
    """See `netops.history.ledger.Ledger`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def lives(self, now: float, since: float | None = None) -> Lives:
        with self._database.reading() as connection:
            return _lives(connection, now, since)

    def update_lives(self, now: float, since: float | None, change: Callable[[Lives], None]) -> Lives:
        with self._database.writing() as connection:
            # What clears during a silence is told at its end, so it is needed until then.
            (quiet,) = connection.execute("SELECT min(since) FROM silences WHERE until > ?", (now,)).fetchone()
            lives = _lives(connection, now, min(filter(None, (since, quiet)), default=None))
            before = dict(lives.by_number)
            change(lives)
            _put_lives(connection, [life for life in lives.by_number.values() if life is not before.get(life.number)])
            _log(connection, lives.events)
        return lives

    def events(
        self, since: float, until: float | None = None, devices: Collection[str] | None = None
    ) -> list[FindingEvent]:
        query = "SELECT * FROM finding_events WHERE time BETWEEN ? AND coalesce(?, 9e99) ORDER BY time, rowid"
        names = None if devices is None else set(devices)
        with self._database.reading() as connection:
            events = (FindingEvent(*row) for row in connection.execute(query, (since, until)))
            return [each for each in events if names is None or not names.isdisjoint((each.device, each.far_device))]

    def set_silences(self, silences: Sequence[Silence], events: Sequence[FindingEvent]) -> None:
        with self._database.writing() as connection:
            connection.executemany("INSERT OR REPLACE INTO silences VALUES (?, ?, ?, ?, ?)", map(astuple, silences))
            _log(connection, events)

    def checked(self) -> dict[str, float]:
        with self._database.reading() as connection:
            return _checked(connection)

    def baselines(self) -> dict[str, dict[str, Any]]:
        with self._database.reading() as connection:
            found = connection.execute(
                """SELECT device, at, '{' || group_concat(json_quote(kind) || ':' || value) || '}'
                FROM checked JOIN baselines USING (device) GROUP BY device"""
            )
            return {device: json.loads(kinds) | {"at": at} for device, at, kinds in found}

    def update_baselines(self, changes: Mapping[str, Mapping[str, Any]], started: float, now: float) -> None:
        with self._database.writing() as connection:
            checked = _checked(connection)
            current = {name: kinds for name, kinds in changes.items() if not started < checked.get(name, 0) <= now}
            _put_baselines(connection, current, started)

    def forget_devices(self, devices: Collection[str]) -> None:
        with self._database.writing() as connection:
            for table in ("baselines", "checked", "silences"):
                connection.executemany(f"DELETE FROM {table} WHERE device = ?", ((device,) for device in devices))


def carry_over(connection: sqlite3.Connection) -> None:
    """Earlier releases kept the baseline as one value, and of findings only what each reader had been told."""
    lives = Lives()
    states = "SELECT value, updated_at FROM named_state WHERE name LIKE 'check-told%' ORDER BY updated_at"
    told = [(json.loads(value).get("told") or {}, at) for value, at in connection.execute(states)]
    judged = {device: (at, each) for each, _ in told for device, at in each.get("judged", {}).items()}
    for each, updated_at in told:
        # Of a device, the reader that was told last knows best.
        found = each.get("findings", {})
        found = {key: kept for key, kept in found.items() if judged.get(kept["device"], (0, each))[1] is each}
        numbers = {key: number for number, key in enumerate(found, lives.last_number + 1)}
        for key, kept in found.items():
            at, parts = judged.get(kept["device"], (updated_at,))[0], kept.get("parts", [])
            row = {name: kept[name] for name in _OF_ROW} | {"evidence": [], "next_step": "", "mend": [], "effects": []}
            life = Life(
                numbers[key], key, row, at, at, at, cause=None if kept["cause"] == key else numbers.get(kept["cause"]),
                scope=[name for name in (kept["device"], kept["far_device"]) if name], parts=parts,
                worst=kept["severity"], worst_parts=parts, worst_at=at,
            )  # fmt: skip
            lives.put(life)
    _put_lives(connection, list(lives.by_number.values()))
    for (value,) in connection.execute(
        "DELETE FROM named_state WHERE name = 'check-baseline' RETURNING value"
    ).fetchall():
        for device, kinds in json.loads(value).items():
            _put_baselines(connection, {device: kinds}, kinds.pop("at"))


def _put_baselines(connection: sqlite3.Connection, changes: Mapping[str, Mapping[str, Any]], at: float) -> None:
    write_many(connection, "REPLACE INTO checked VALUES {}", [(device, at) for device in changes])
    encode = json.JSONEncoder(separators=(",", ":")).encode
    rows = [(device, kind, encode(value)) for device, kinds in changes.items() for kind, value in kinds.items()]
    write_many(connection, "REPLACE INTO baselines VALUES {}", rows)


def _put_lives(connection: sqlite3.Connection, lives: Sequence[Life]) -> None:
    rows = [
        (
            *(getattr(life, name) for name in _COLUMNS),
            *(life.row[name] for name in _OF_ROW),
            "\t".join(["", *life.scope, ""]),
            json.dumps({name: getattr(life, name) for name in _DETAIL}),
        )
        for life in lives
    ]
    write_many(connection, "REPLACE INTO finding_lives VALUES {}", rows)


def _lives(connection: sqlite3.Connection, now: float, since: float | None) -> Lives:
    select = f"SELECT detail, {', '.join(_COLUMNS)} FROM finding_lives"
    query = f"{select} WHERE cleared_at IS NULL UNION ALL {select} WHERE cleared_at >= ?"
    found = (
        Life(**dict(zip(_COLUMNS, values, strict=True)), **json.loads(detail))
        for detail, *values in connection.execute(query, (since,))
    )
    by_number = {life.number: life for life in sorted(found, key=lambda life: life.number)}
    silences = {row[0]: Silence(*row) for row in connection.execute("SELECT * FROM silences WHERE until > ?", (now,))}
    last = connection.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'finding_lives'").fetchone()[0]
    return Lives(by_number, silences, _checked(connection), last or 0)


def _checked(connection: sqlite3.Connection) -> dict[str, float]:
    return dict(connection.execute("SELECT device, at FROM checked"))


def _log(connection: sqlite3.Connection, events: Sequence[FindingEvent]) -> None:
    write_many(connection, "INSERT INTO finding_events VALUES {}", list(map(astuple, events)))
