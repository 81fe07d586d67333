"""The entries of `/log print`."""

import re

from netops.parsing.result import NotUnderstood
from netops.parsing.routeros._records import unwrap
from netops.results import Row

# Version 6 drops the year for this year and the date for today; version 7 went over to ISO dates.
ENTRY = re.compile(
    r" {0,16}((?:(?:\d{4}-)?\d\d-\d\d |[A-Za-z]{3}/\d\d(?:/\d{4})? )?\d\d:\d\d:\d\d(?:\.\d++)?)"
    r" ++([a-z][\w,-]*+)(?: ++(.*))?$"
)


def read_log(lines: list[str]) -> list[Row]:
    entries: list[tuple[str, str, list[str]]] = []
    for line in filter(None, lines):
        if entry := ENTRY.match(line):
            entries.append((entry[1], entry[2], [entry[3] or ""]))
        elif entries and line.startswith(" "):
            entries[-1][2].append(line.strip())
        else:
            raise NotUnderstood
    return [{"time": time, "topics": topics, "message": unwrap(message)} for time, topics, message in entries]
