"""Rows as text."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from netops.text import strip_controls

_AMOUNT = re.compile(r"[-+]?\d[\d,]*(?:\.\d+)? ?(?:[%kMGCW]|dBm|/min|[kMG]?bit/s)?|-?(?:\d+[wdhms])+")


def is_amount(text: str) -> bool:
    """A number, a rate or a duration. A column of nothing else is aligned right."""
    return bool(_AMOUNT.fullmatch(text))


def columns_of(rows: Iterable[Mapping[str, Any]]) -> list[str]:
    """Every key of `rows`, in order of first appearance."""
    return list(dict.fromkeys(key for row in rows for key in row))


def cell_text(value: Any) -> str:
    """One value on one line, without control characters."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    if isinstance(value, Mapping):
        return " ".join(f"{cell_text(key)}={cell_text(item)}" for key, item in value.items())
    text = str(value)
    return text if text.isprintable() else strip_controls(text).replace("\n", " ").replace("\t", " ")
