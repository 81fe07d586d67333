"""A view's two tables, made from its schema, so that a new view or column needs no migration.

`VIEW_rows` has each distinct row of a device once, however often it comes and goes. `_since` is set while it holds.
`_until` is then STILL, and else the end of its last span, so that a question skips rows that were gone by its time.
`VIEW_spans` has the earlier spans of each row, in milliseconds.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from hashlib import blake2b
from operator import attrgetter
from typing import Any, Generic

from memory.network.bulk import read_many, write_many
from netops.history.store import R

STILL = 2**62
_MOVING = {"bgp": ("prefixes",)}  # compared by `diff`, and yet different in most readings
_INDEXED = ("mac", "ip", "hostname")
_TYPES = {"tuple": "TEXT", "Literal": "TEXT", "str": "TEXT", "bool": "INTEGER", "int": "INTEGER", "float": "REAL"}
_LARGEST = 2**63 - 1


def digest(value: object) -> int:
    return digest_of_repr(repr(value))


def digest_of_repr(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def quoted(columns: Iterable[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _getter(columns: Sequence[str]) -> Callable[[Any], tuple[Any, ...]]:
    return attrgetter(*columns) if len(columns) > 1 else lambda row: tuple(getattr(row, name) for name in columns)


class Table(Generic[R]):
    def __init__(self, schema: type[R]) -> None:
        self.schema, self.rows, self.spans = schema, f'"{schema.view}_rows"', f'"{schema.view}_spans"'
        self.in_seconds = f"""(SELECT id AS _row, until AS _ticks, (until - length) / 1000.0 AS _began,
            until / 1000.0 AS _ended FROM {self.spans})"""
        self.stable = tuple(name for name in schema.stable_columns() if name not in _MOVING.get(schema.view, ()))
        self.volatile = tuple(name for name in schema.columns() if name not in self.stable)
        self.columns = (*self.stable, *self.volatile)
        self.stable_of, self.volatile_of, self.key_of = map(_getter, (self.stable, self.volatile, schema.key))
        self.shape = f"{digest(self.stable) & 0xFFFFFFFF:08x}"
        self.kinds = {
            each.name: next((kind for kind in _TYPES if kind in str(each.type)), "") for each in fields(schema)
        }
        # Rows come back as they were first seen, which would put a rule that was inserted at the end of its list.
        self.order = quoted(schema.key) if schema.key and self.kinds[schema.key[-1]] == "int" else "_id"
        self._lists = [place for place, name in enumerate(self.columns) if self.kinds[name] == "tuple"]
        self._flags = [place for place, name in enumerate(self.columns) if self.kinds[name] == "bool"]

    def present(self, connection: sqlite3.Connection) -> set[str]:
        """The columns that the file has: none, if the view was never stored."""
        found = read_many(connection, "name", "pragma_table_info(?, 'main')", [f"{self.schema.view}_rows"])
        return {name for (name,) in found}

    def selection(self, present: set[str]) -> str:
        return ", ".join(f'"{name}"' if name in present else f'NULL AS "{name}"' for name in self.columns)

    def make(self, connection: sqlite3.Connection) -> None:
        """Make the tables, or add the columns that they lack."""
        view, present = self.schema.view, self.present(connection)
        missing = {
            name: f'"{name}" {_TYPES.get(self.kinds[name], "")}{" COLLATE NOCASE" if name == "hostname" else ""}'
            for name in self.columns
            if name not in present
        }
        if present:
            for column in missing.values():
                connection.execute(f"ALTER TABLE {self.rows} ADD COLUMN {column}")
        else:
            # `_unseen` marks a row that a partial reading left open without showing it.
            own = "_id INTEGER PRIMARY KEY, _digest INTEGER, _since REAL, _until INTEGER, _unseen INTEGER DEFAULT 0"
            connection.execute(f"CREATE TABLE {self.rows} ({own}, {', '.join(missing.values())})")
            connection.execute(f'CREATE UNIQUE INDEX "{view}_digest" ON {self.rows} (device, _digest)')
            connection.execute(f'CREATE INDEX "{view}_until" ON {self.rows} (device, _until)')
            connection.execute(
                f"CREATE TABLE {self.spans} (id INTEGER, until INTEGER, length INTEGER, PRIMARY KEY (id, until)) "
                "WITHOUT ROWID"
            )
        for name in missing.keys() & _INDEXED:
            connection.execute(f'CREATE INDEX "{view}_{name}" ON {self.rows} ("{name}") WHERE "{name}" IS NOT NULL')

    def write(self, connection: sqlite3.Connection, statement: str, rows: list[tuple[Any, ...]]) -> None:
        """As `write_many`. `statement` may be run twice for a row."""
        try:
            write_many(connection, statement, list(map(_with_json, rows)) if self._lists else rows)
        except OverflowError:
            write_many(connection, statement, list(map(_storable, rows)))

    def record(self, values: Sequence[Any], volatile: bool = True) -> R:
        """Of the values of `columns`."""
        found = dict(zip(self.columns if volatile else self.stable, values, strict=False))
        for place in self._lists:
            if (text := found.pop(self.columns[place], None)) is not None:
                found[self.columns[place]] = tuple(json.loads(text))
        for place in self._flags:
            if found.get(self.columns[place]) is not None:
                found[self.columns[place]] = bool(values[place])
        return self.schema(**found)


_TABLES: dict[type, Table[Any]] = {}


def table_of(schema: type[R]) -> Table[R]:
    if schema not in _TABLES:
        _TABLES[schema] = Table(schema)
    return _TABLES[schema]


def _with_json(values: Sequence[Any]) -> list[Any]:
    """SQLite has no lists."""
    return [(json.dumps(value) if value else "[]") if type(value) is tuple else value for value in values]


def _storable(values: Sequence[Any]) -> list[Any]:
    """SQLite's integers are one bit short of a 64-bit counter."""
    return [float(each) if isinstance(each, int) and abs(each) > _LARGEST else each for each in _with_json(values)]
