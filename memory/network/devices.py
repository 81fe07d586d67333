"""What the inventory said of each device that was read, for questions about it after it has left."""

import json
import sqlite3
from collections.abc import Iterable, Mapping

from memory.network.bulk import write_many
from netops.history.store import KnownDevice, Listed

_KEPT = ("name", "host", "platform", "site", "role", "tags")  # and nothing of its login
_PREFIX = "device:"


def note_devices(connection: sqlite3.Connection, devices: Iterable[Listed], read_at: Mapping[str, float]) -> None:
    rows = [
        (_PREFIX + each.name, time, json.dumps({key: getattr(each, key) for key in _KEPT} | {"since": int(time)}))
        for each in devices
        if (time := read_at.get(each.name))
    ]
    write_many(
        connection,
        """INSERT INTO named_state VALUES {} ON CONFLICT (name) DO UPDATE SET
        updated_at = max(updated_at, excluded.updated_at),
        value = json_set(excluded.value, '$.since', json_extract(value, '$.since'))""",
        rows,
    )


def known_devices(connection: sqlite3.Connection) -> list[KnownDevice]:
    found = []
    for until, value in connection.execute(f"SELECT updated_at, value FROM named_state WHERE name GLOB '{_PREFIX}*'"):
        kept = json.loads(value)
        since = kept.pop("since")
        found.append(KnownDevice(kept | {"tags": tuple(kept["tags"])}, since, until))
    return found
