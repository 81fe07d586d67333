"""The whole network at a glance, cheap enough to read again and again. It imports no schema, to be quick at a start."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from memory.network.database import NetworkDatabase
from memory.network.ledger import StoredLedger

ROUNDING = 0.001  # seconds
_TELLING = "('config', 'restart', 'link', 'session', 'reachability')"
_ANSWERED = "('ok', 'partial')"
SILENT = ("unreachable", "timeout", "auth_failed", "host_key_changed", "ssh_incompatible")
_MENDED = "note NOT IN ('accepted', 'no longer in the inventory') AND note NOT LIKE 'accepted: %'"
# A few ranges of the key, where DISTINCT would walk every view of every device.
_DEVICES = "SELECT device FROM latest WHERE view IN ('interfaces', 'facts', 'config') UNION SELECT device FROM checked"


class Answer(NamedTuple):
    """How a device last answered: `ok`, or the status of a failure to reach it."""

    status: str
    time: float
    reason: str = ""


class Change(NamedTuple):
    time: float
    device: str
    kind: str  # an event's, or `cleared` for a finding
    subject: str
    message: str


def in_one_step(connection: sqlite3.Connection, columns: int, query: str, *values: object) -> list[Any]:
    """The rows in no order, with times to within `ROUNDING`.

    Python lets other threads run at each row that it fetches. Beside a busy one, each row would then take 5 ms.
    """
    names = ", ".join(f"c{column}" for column in range(columns))
    whole = f"WITH found({names}) AS ({query}) SELECT json_group_array(json_array({names})) FROM found"
    return list(json.loads(connection.execute(whole, values).fetchall()[0][0]))


class Glance:
    """For one thread. Any method may raise StoreError."""

    def __init__(self, database: NetworkDatabase) -> None:
        self.database = database
        self.ledger = StoredLedger(database)
        self._connection: sqlite3.Connection | None = None
        self._file = 0

    def version(self) -> tuple[int, int] | None:
        """It differs once anyone has written. None while there is no store, which this does not make."""
        try:
            file = self.database.path.stat().st_ino
        except OSError:
            self.close()
            return None
        if file != self._file:  # it was restored, or moved aside and begun afresh
            self.close()
            self._file = file
        return file, self._rows("PRAGMA data_version")[0][0]

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def findings_version(self, now: float) -> tuple[Any, ...]:
        """It differs once a finding, a note or a silence does."""
        (found,) = self._rows(
            """SELECT (SELECT max(rowid) FROM finding_events), (SELECT count(*) FROM silences WHERE until > ?),
            count(*), total(last_seen), total(acknowledged) FROM finding_lives WHERE cleared_at IS NULL""",
            now,
        )
        return tuple(found)

    def read_state(self, name: str) -> Any:
        found = self._rows("SELECT value FROM named_state WHERE name = ?", name)
        return json.loads(found[0][0]) if found else None

    def checked(self) -> dict[str, float]:
        return dict(self._many(2, "SELECT device, at FROM checked"))

    def answers(self) -> dict[str, Answer]:
        """By the newest reading that says anything of it. One slow view among answers is not the device's silence."""
        found = self._many(
            5,
            f"""SELECT device, status, until, reason, max(until - 300 * (status = 'timeout')) FROM latest
            WHERE status IN {_ANSWERED} OR status IN {SILENT} GROUP BY device""",
        )
        return {
            device: Answer("ok", time) if status in ("ok", "partial") else Answer(status, time, reason or "")
            for device, status, time, reason, _ in found
        }

    def changes(self, since: float, most: int) -> list[Change]:
        """Newest first. Hosts' own ports come and go all day, and are left out."""
        found = self._many(
            5,
            f"""SELECT time, device, kind, subject, message FROM changes
            WHERE device IN ({_DEVICES}) AND time > ?1 AND NOT brief AND kind IN {_TELLING}
            UNION ALL SELECT cleared_at, device, 'cleared', subject, message FROM finding_lives AS life
            WHERE cleared_at > ?1 AND {_MENDED}
            AND NOT EXISTS (SELECT 1 FROM finding_lives WHERE number = life.cause)
            ORDER BY 1 DESC LIMIT ?2""",
            since,
            most,
        )
        return sorted(map(Change._make, found), reverse=True)

    def first_read(self) -> float:
        """The time from which readings are kept, or 0."""
        return float(self._rows("SELECT min(kept_from) FROM latest WHERE view = 'interfaces'")[0][0] or 0)

    def mended(self, numbers: Collection[int]) -> set[int]:
        """Those of these findings that a check has shown to be gone, as against accepted or forgotten."""
        found = self._rows(
            f"""SELECT number FROM finding_lives WHERE number IN (SELECT value FROM json_each(?))
            AND cleared_at IS NOT NULL AND {_MENDED}""",
            json.dumps(list(numbers)),
        )
        return {number for (number,) in found}

    def saturated(self, since: float, most: int) -> list[tuple[str, str]]:
        """The ports that a check has found full since then, the latest first."""
        return self._rows(
            """SELECT device, subject FROM finding_lives WHERE "check" = 'saturation'
            AND (cleared_at IS NULL OR cleared_at > ?) GROUP BY 1, 2 ORDER BY max(last_seen) DESC LIMIT ?""",
            since,
            most,
        )

    def ports_read(self) -> dict[str, tuple[float, int]]:
        """For each device that gives both, when its counters were last read, and a digest of its interfaces."""
        found = self._many(
            3,
            f"""SELECT device, counters.rows_at, ports.stable FROM latest AS counters JOIN latest AS ports
            USING (device) WHERE counters.view = 'counters' AND ports.view = 'interfaces'
            AND counters.status IN {_ANSWERED} AND ports.status IN {_ANSWERED}""",
        )
        return {device: (time, digest) for device, time, digest in found}

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self.database.explained():
            self._connection = self._connection or self.database.open().connect()
            yield self._connection

    def _many(self, columns: int, query: str, *values: object) -> list[Any]:
        with self.reading() as connection:
            return in_one_step(connection, columns, query, *values)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self.reading() as connection:
            return connection.execute(query, values).fetchall()
