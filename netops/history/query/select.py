"""A person's own SELECT on the store, within limits."""

import math
import re
import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from netops.errors import InputError, NetopsError
from netops.history.query.times import TIMES, no_text, whole_seconds, with_seconds
from netops.history.store import HistoryStore
from netops.history.times import iso_time, past_time
from netops.results import Row

# Limit: Time of an `sql` query (seconds).
MOST_SECONDS = 10
# Limit: Rows of an `sql` query. Past it, the first ones are given, with status 1.
MOST_ROWS = 100_000
# Limit: Text in the answer to an `sql` query (characters).
_MOST_TEXT = 50_000_000
# Limit: Memory of an `sql` query (bytes).
_MOST_MEMORY = 256 * 2**20
_STEPS = 1000  # of SQLite's machine, between two looks at the clock
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_UNSAFE = ("load_extension", "fts3_tokenizer")
_SELECT = re.compile(r"(?is)(?:\s|--[^\n]*|/\*.*?\*/)*+(?:select|with)\b")
# A text, a comment, or a name in double quotes with the comparison that may follow it.
_QUOTED = re.compile(r"""(?is)'[^']*'|--[^\n]*|/\*.*?(?:\*/|$)|"([^"]*)"(?=(\s*(?:[=<>]|!=|(?:like|in|is)\b))?)""")
_ONLY_SELECT = "Give one SELECT, or WITH ... SELECT. Nothing can be written, attached or loaded, and no pragma run."


@dataclass
class Result:
    rows: list[Row] = field(default_factory=list)
    columns: Sequence[str] = ()
    tables: set[str] = field(default_factory=set)  # those that it read
    cut: bool = False  # there were more rows


def select(history: HistoryStore, query: str, cancelled: Callable[[], bool]) -> Result:
    """Raises InputError for a query that is wrong, and NetopsError for one that is too much."""
    if not _SELECT.match(query):
        raise InputError(_ONLY_SELECT)
    result, deadline = Result(), time.monotonic() + MOST_SECONDS
    with history.sql() as connection:
        tables = _tables(connection)

        def authorize(action: int, first: str | None, second: str | None, _: str | None, view: str | None) -> int:
            result.tables.update(name.lower() for name in (first, view) if name and name.lower() in tables)
            unsafe = action == sqlite3.SQLITE_FUNCTION and second in _UNSAFE
            return sqlite3.SQLITE_OK if action in _READING and not unsafe else sqlite3.SQLITE_DENY

        # SQLite has this limit only for the whole process, whose other connections need a few megabytes.
        connection.execute(f"PRAGMA hard_heap_limit = {_MOST_MEMORY}")
        now, refusals = history.clock(), list[InputError]()
        for name, function in (
            ("time_of", lambda text: past_time(str(text), now)),
            ("whole_seconds", whole_seconds),
            ("no_text", no_text),
        ):
            connection.create_function(name, 1, _noting(function, refusals), deterministic=True)
        connection.set_progress_handler(lambda: cancelled() or time.monotonic() > deadline, _STEPS)
        connection.set_authorizer(authorize)
        try:
            _fetch(connection.execute(_QUOTED.sub(_strict, with_seconds(query, now))), result)
        except MemoryError:
            raise NetopsError(f"The query needs more than {_MOST_MEMORY >> 20} MB. Narrow it with WHERE.") from None
        except (sqlite3.Error, ValueError) as error:
            raise refusals[0] if refusals else _explained(error, query, tables, cancelled()) from None
    return result


def _noting(function: Callable[[Any], Any], refusals: list[InputError]) -> Callable[[Any], Any]:
    """SQLite says only that a function failed, and not why."""

    def call(value: Any) -> Any:
        try:
            return function(value)
        except InputError as error:
            refusals.append(error)
            raise

    return call


def _strict(quoted: re.Match[str]) -> str:
    """SQLite takes an unknown name in double quotes for a text, so a misspelt column would just match no row."""
    return f"`{quoted[1]}`" if quoted[2] and quoted[1].isidentifier() else quoted[0]


def _tables(connection: sqlite3.Connection) -> dict[str, list[str]]:
    views = "SELECT name FROM sqlite_temp_master WHERE type = 'view' UNION SELECT 'findings'"
    names = [name for (name,) in connection.execute(views)]
    return {name: [row[1] for row in connection.execute(f'PRAGMA table_info("{name}")')] for name in names}


def _fetch(cursor: sqlite3.Cursor, result: Result) -> None:
    columns: list[str] = []
    for name, *_ in cursor.description:
        spellings = (name, *(f"{name}_{number}" for number in range(2, len(columns) + 2)))
        columns.append(next(each for each in spellings if each not in columns))
    timed = [each[0].lower() in TIMES for each in cursor.description]
    result.columns, size = columns, 0
    for values in cursor:
        size += sum(len(value) if isinstance(value, str | bytes) else 8 for value in values)
        if len(result.rows) == MOST_ROWS or size > _MOST_TEXT:
            result.cut = True
            return
        result.rows.append(dict(zip(columns, map(_plain, values, timed), strict=True)))


def _plain(value: Any, is_time: bool) -> Any:
    """As JSON can hold it."""
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return iso_time(value) if is_time and isinstance(value, int | float) and 1e8 < value < 1e10 else value


def _explained(error: Exception, query: str, tables: dict[str, list[str]], cancelled: bool) -> NetopsError:
    said = str(error)
    kind, _, name = said.partition(": ")
    word = name.rpartition(".")[2].lower()
    if said == "interrupted":
        hint = "Narrow it with WHERE; in series and logs, name a device."
        return NetopsError("Cancelled." if cancelled else f"The query was stopped after {MOST_SECONDS} seconds. {hint}")
    if "authoriz" in said or "one statement" in said or "cannot modify" in said or "may not be modified" in said:
        return InputError(_ONLY_SELECT)
    if bare := next((each for each in tables if "-" in each and re.search(rf"(?i)\s{each}\b", query)), None):
        return InputError(f'A name with a hyphen needs double quotes: "{bare}".')
    if kind == "no such table":
        listed = ", ".join(each for each in tables if not each.endswith("_history"))
        past = "Each view's past rows are in VIEW_history."
        return InputError(f"There is no table {name}.{_meant(word, list(tables))} The tables are {listed}. {past}")
    if kind == "no such column":
        named = [each for each in dict.fromkeys(re.findall(r"[\w-]+", query.lower())) if each in tables]
        listed = "".join(f" {each} has {', '.join(tables[each])}." for each in named)
        meant = _meant(word, [column for each in named for column in tables[each]])
        return InputError(f"There is no column {name}.{meant}{listed}")
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
    wrong = code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_TOOBIG)
    return InputError(f"The query is not right: {said}.") if wrong else NetopsError(f"The store failed: {said}.")


def _meant(word: str, names: Sequence[str]) -> str:
    return "".join(f" Did you mean {name}?" for name in get_close_matches(word, names, 1) if name != word)
