"""Many rows in one statement.

SQLite lets go of the GIL for each row that it is given or gives. Beside busy threads, getting it back takes a thousand
times as long as the row, and a writer holds the file's lock all that time.
"""

import json
import sqlite3
from collections.abc import Sequence
from itertools import chain
from math import nan
from typing import Any

_ROWS = 64  # in a statement: each size is compiled, and kept


def write_many(connection: sqlite3.Connection, statement: str, rows: Sequence[Sequence[Any]]) -> None:
    """`{}` in the statement stands for what follows VALUES."""
    for start in range(0, len(rows), _ROWS):
        part = rows[start : start + _ROWS]
        marks = ", ".join([f"({', '.join('?' * len(part[0]))})"] * len(part))
        # sqlite3 looks for an adapter for each None, which takes longer than the rest. SQLite stores NaN as NULL.
        values = [nan if value is None else value for value in chain.from_iterable(part)]
        connection.execute(statement.replace("{}", marks), values)


def read_many(connection: sqlite3.Connection, columns: str, source: str, values: Sequence[Any] = ()) -> list[Any]:
    """As `SELECT columns FROM source`, for texts and whole numbers. A float would lose its last digits."""
    query = f"SELECT json_group_array(json_array({columns})) FROM {source}"
    found: list[Any] = json.loads(connection.execute(query, values).fetchone()[0])
    return found
