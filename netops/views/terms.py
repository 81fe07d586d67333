"""What a `--where` term means on a view, whose columns have types: any spelling of a value matches it."""

import re
from collections.abc import Callable
from ipaddress import ip_address, ip_network
from typing import Any, Literal, get_args, get_origin, get_type_hints

from netops import identifiers
from netops.errors import InputError
from netops.results import Row
from netops.views import normalize
from netops.views.readable import DURATIONS
from netops.views.record import Record
from netops.views.where import ORDER, Test

_Matches = Callable[[Any], bool]
_MACS = ("mac", "root")
_ADDRESSES = ("ip", "next_hop")
_INTERFACES = (
    *("interface", "neighbor_interface", "port", "lag", "parent"),
    *("root_port", "last_change_port", "tagged", "untagged"),
)
_MAC_PART = re.compile(r"[\da-f]{2}(?:[.:-]?[\da-f]{2}){1,5}", re.IGNORECASE)
_WITH_UNIT = re.compile(r"[\d.]+[a-z][\w./]*", re.IGNORECASE)


def view_term(schema: type[Record], column: str | None, sign: str, text: str) -> Test | None:
    """The `meaning` for `netops.views.where.matcher`."""
    if column is None:
        # Nothing but an interface's name has to be whole; parts of names already match as text.
        typed = [each for each in schema.columns() if each in (*_MACS, *_ADDRESSES, *_INTERFACES)]
        tests = [test for each in typed if (test := view_term(schema, each, "~" if each in _MACS else "=", text))]
        return lambda row: any(test(row) for test in tests)
    if not text:
        return None
    if sign == "=":
        _check_vocabulary(schema, column, text)
    if not (matches := _quantity(column, sign, text) or _spelling(column, sign, text)):
        return None

    def holds(row: Row) -> bool:
        value = row[column]
        return any(map(matches, value)) if isinstance(value, tuple) else value is not None and matches(value)

    return holds


def vocabulary(schema: type[Record], column: str) -> tuple[str, ...]:
    """The values that a column can hold, or none if it is free."""
    hint = get_type_hints(schema)[column]
    return next((get_args(each) for each in (hint, *get_args(hint)) if get_origin(each) is Literal), ())


def is_numeric(schema: type[Record], column: str) -> bool:
    hint = get_type_hints(schema)[column]
    return get_origin(hint) is not tuple and not {int, float}.isdisjoint((hint, *get_args(hint)))


def _check_vocabulary(schema: type[Record], column: str, text: str) -> None:
    """A word that no row can hold would read as "there are none"."""
    words = vocabulary(schema, column)
    if words and text.casefold() not in map(str.casefold, words):
        raise InputError(f"In {schema.view}, {column} is never {text!r}. It is one of {', '.join(words)}.")


def _quantity(column: str, sign: str, text: str) -> _Matches | None:
    """`speed=1G`, `rx_bps>500M` and `uptime<2d`."""
    if sign == "~" or not _WITH_UNIT.fullmatch(text):
        return None
    limit = normalize.duration(text) if column in DURATIONS else normalize.speed(text) if column == "speed" else None
    if column.endswith("_bps") and (unit := text.lower().lstrip("0123456789.")[0]) in "kmg":
        limit = int((normalize.number(text) or 0) * 1000 ** " kmg".index(unit))
    if limit is None:
        return None
    return lambda value: bool(ORDER[sign](value, limit) if sign in ORDER else value == limit)


def _spelling(column: str, sign: str, text: str) -> _Matches | None:
    if column in _MACS and sign == "=":
        if not (mac := identifiers.mac(text)):
            raise InputError(f"{text!r} is not a whole MAC address. For a part of one, write {column}~{text}.")
        return lambda value: bool(value == mac)
    if column in _MACS and sign == "~" and (identifiers.mac(text) or _MAC_PART.fullmatch(text)):
        digits = re.sub(r"[.:-]", "", identifiers.mac(text) or text.lower())
        part = ":".join(digits[start : start + 2] for start in range(0, len(digits), 2))
        return lambda value: part in value
    if column in _INTERFACES and sign == "~":
        full, typed = identifiers.interface_key(text), text.casefold()
        return lambda value: typed in value.casefold() or identifiers.interface_key(value).startswith(full)
    if sign != "=":
        return None
    if column in _INTERFACES:
        return lambda value: identifiers.same_interface(value, text)
    if column == "vlans" and text.isdecimal():
        return lambda value: int(text) in normalize.vlan_set(value)
    return _address(column, text) if column in (*_ADDRESSES, "prefix") else None


def _address(column: str, text: str) -> _Matches | None:
    """An address is also matched by its subnet, and a route by an address that it covers."""
    if not (wanted := identifiers.prefix(text)):
        return None
    network = ip_network(wanted)
    if column != "prefix":
        return lambda value: identifiers.ip(value) is not None and ip_address(value) in network
    if "/" in text:
        return lambda value: bool(value == wanted)
    return lambda value: identifiers.prefix(value) is not None and network.network_address in ip_network(value)
