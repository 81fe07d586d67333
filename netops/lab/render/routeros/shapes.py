"""The shapes in which RouterOS prints: a table, `key=value` items, and a `key: value` sheet."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from netops.lab.campus import Port
from netops.lab.render.device import View
from netops.lab.render.formats import split_time

_WIDTH = 511  # the terminal width that Netmiko asks for at login
_QUOTED = {
    "name", "default-name", "type", "identity", "platform", "version", "board", "software-id", "interface-name",
    "system-description", "host-name", "client-id", "active-client-id", "message", "state",
}  # fmt: skip
_RIGHT_ALIGNED = re.compile(r"mtu$|distance|vlan-ids?|vid|priority|cost|^[rt]x-|^port$")
_LISTS = ("current-tagged", "current-untagged")

Fields = Mapping[str, object]


class Item(NamedTuple):
    """A field that is None is not printed."""

    flags: str
    fields: Fields
    comment: str = ""


@dataclass(frozen=True)
class Menu:
    """`legend` is version 7's: flags that share a column are joined by commas, and columns by semicolons.

    Without `columns` a plain print gives `key=value` items. `sheet` stands in for `items` where there is one record.
    """

    items: Callable[[View], Iterable[Item]] | None = None
    columns: str = ""
    legend: str = ""
    stats: Callable[[View], Iterable[Item]] | None = None
    sheet: Callable[[View], Fields] | None = None
    monitor: Callable[[View, Port | None], Fields] | None = None
    stats_as_pairs: bool = False


def is_v6(view: View) -> bool:
    return view.node.hardware.routeros_6


def mac_text(mac: str) -> str:
    return bytes.fromhex(mac).hex(":").upper()


def yes(value: object) -> str:
    return "yes" if value else "no"


def span(seconds: int) -> str:
    days, *rest = split_time(seconds)
    return "".join(f"{n}{unit}" for n, unit in zip((*divmod(days, 7), *rest), "wdhms", strict=True) if n) or "0s"


def stamp(view: View, moment: float) -> str:
    local = view.local(moment)
    return f"{local:%b/%d/%Y %H:%M:%S}".lower() if is_v6(view) else f"{local:%Y-%m-%d %H:%M:%S}"


def sheet(*records: Fields) -> Iterator[str]:
    """Several records stand side by side, as `monitor` gives them. Counters stand flush right."""
    keys = list(dict.fromkeys(key for record in records for key, value in record.items() if value is not None))
    cells = [["" if record.get(key) is None else str(record[key]) for key in keys] for record in records]
    widths, margin = [max(map(len, column), default=0) for column in cells], max(map(len, keys), default=0) + 2
    pad = str.rjust if {"rx-bytes", "rx-bits-per-second"} & set(keys) else str.ljust
    for key, *row in zip(keys, *cells, strict=True):
        yield f"{key:>{margin}}: {' '.join(map(pad, row, widths))}".rstrip()


def _flag_groups(legend: str) -> list[list[str]]:
    return [group.split(", ") for group in legend.split("; ") if group]


def _heads(items: list[tuple[int, Item]], groups: list[list[str]], least: int) -> list[str]:
    """Each item's number and flags, all of one width."""
    width = max(least, len(str(items[-1][0]))) if items else least
    columns = {
        flags: "".join(next((flag[0] for flag in group if flag[0] in flags), " ") for group in groups)
        for flags in {item.flags for _, item in items}
    }
    return [
        f"{number if number >= 0 else '':>{width}} {columns[item.flags]}{' ' if groups else ''}"
        for number, item in items
    ]


def pairs(items: list[tuple[int, Item]], legend: str, *, v6: bool, terse: bool) -> Iterator[str]:
    if legend and not terse:
        yield f"Flags: {legend.replace(';', ',') if v6 else legend} "
    heads = _heads(items, _flag_groups(legend), 1 if terse and not v6 else 2)
    for head, (_, item) in zip(heads, items, strict=True):
        fields = [(key, value) for key, value in item.fields.items() if value is not None]
        if terse:
            comment = f"comment={item.comment} " if item.comment else ""
            yield head + comment + " ".join(f"{key}={value}" for key, value in fields)
            continue
        line = head
        if item.comment:
            yield f"{head};;; {item.comment}"
            line = " " * len(head)
        previous = ""
        for key, value in fields:
            # Dotted keys come in groups, each on a line of its own, and only the first spells out the group.
            group = key.rpartition(".")[0]
            key, regrouped, previous = key.removeprefix(previous), group != previous, group
            word = f'{key}="{value}" ' if key in _QUOTED or value == "" else f"{key}={value} "
            if (regrouped or len(line) + len(word) > _WIDTH) and len(line) > len(head):
                yield line
                line = " " * len(head)
            line += word
        yield f"{line}\n"


def table(items: list[tuple[int, Item]], columns: list[str], legend: str, *, v6: bool) -> Iterator[str]:
    """Version 7 leaves out the flags and columns that no row uses."""
    groups = _flag_groups(legend)
    if not v6:
        if not items:
            return
        used = {letter for _, item in items for letter in item.flags}
        groups = [kept for group in groups if (kept := [flag for flag in group if flag[0] in used])]
        columns = [key for key in columns if any(item.fields.get(key) not in (None, "") for _, item in items)]
    if groups:
        shouted = "; ".join(", ".join(flag[0] + flag[1:].upper() for flag in group) for group in groups)
        yield f"Flags: {legend.replace(';', ',')} " if v6 else f"Flags: {shouted}"
    if not v6:
        yield f"Columns: {', '.join(columns).upper()}"
    rows = [[_cell(key, item.fields.get(key)) for key in columns] for _, item in items]
    widths = [max([len(key), *(len(part) for row in rows for part in row[at])]) for at, key in enumerate(columns)]
    gap = " " if v6 else "  "
    layout = gap.join(
        f"{{:{'>' if _RIGHT_ALIGNED.search(key) else '<'}{width}}}" for key, width in zip(columns, widths, strict=True)
    )
    heads = _heads(items, groups, 2 if v6 else 1)
    if not v6 and not groups:
        heads = [f"{head} " for head in heads]
    margin = len(heads[0]) if heads else 4 + len(groups)
    mark = "" if items and all(number < 0 for number, _ in items) else " #" if v6 or len(items) > 10 else "#"
    yield mark.ljust(margin) + layout.format(*(key.upper() for key in columns))
    for head, row, (_, item) in zip(heads, rows, items, strict=True):
        if item.comment:
            yield f"{head if v6 else ''};;; {item.comment}"
            head = " " * margin if v6 else head
        for depth in range(max(map(len, row), default=1)):
            yield head + layout.format(*(cell[depth] if depth < len(cell) else "" for cell in row))
            head = " " * margin


def _cell(key: str, value: object) -> list[str]:
    text = "" if value is None else str(value)
    return text.split(",") if key in _LISTS else [text]
