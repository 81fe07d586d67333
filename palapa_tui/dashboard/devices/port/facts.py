"""All that is known of one port, from a survey, and how it reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from textual.content import Content

from netops.history import HistoryStore
from netops.history.store import NOT_STORED
from netops.identifiers import same_interface
from netops.questions.identity import match_port
from netops.rows import cell_text
from netops.views import Reading, Survey
from netops.views.readable import readable
from netops.views.record import Record
from netops.views.running import Statement, parse_config
from netops.views.schemas import Arp, Config, Counters, Dhcp, Interface, Log, Mac, Neighbor, Optic, Poe
from netops.wording import count, span
from palapa_tui.dashboard.widgets.column_widths import short_ports
from palapa_tui.dashboard.widgets.text import dotted, plain

VIEWS: tuple[type[Record], ...] = (Interface, Counters, Neighbor, Mac, Poe, Optic, Log, Config)
_FEW_HOSTS, _MOST_HOSTS = 8, 48
_MOST_LINES = 30
_DATED_FROM = 120  # seconds, from which a part tells its age
_WORD = re.compile(r"[\w./:-]*\w")
_PROSE = ("description", "port-name", "remark", "comment")
_MUTED = "$text-muted"


@dataclass(frozen=True, slots=True)
class PortFacts:
    name: str  # as the device spells it
    port: Interface | None
    ports: Reading[Interface]
    neighbor: Neighbor | None
    text: Content


def port_facts(survey: Survey, history: HistoryStore, device: str, typed: str, now: float) -> PortFacts:
    ports = survey.reading(Interface, device)
    name = match_port(typed, [each.interface for each in ports.rows]) or typed
    port = next((each for each in ports.rows if each.interface == name), None)
    names = [name, *([port.lag] if port and port.lag else [])]

    def own(schema: type[Any], of: Sequence[str] = (name,)) -> list[Any]:
        return [row for row in survey.rows(schema, device) if row.interface in of]

    macs, configs = own(Mac, names), survey.rows(Config, device)
    logged = [line for line in survey.rows(Log, device) if any(mentions(line.message, each) for each in names)]
    config = config_lines(parse_config(device, configs[0].text), name) if configs else []
    parts: list[tuple[str, type[Record], Sequence[str], str]] = [
        ("Neighbour", Neighbor, list(dict.fromkeys(map(_neighbor, own(Neighbor)))), "none is heard"),
        ("PoE", Poe, list(map(_poe, own(Poe))), "none"),
        ("Optic", Optic, list(map(_optic, own(Optic))), "none"),
        ("Counters", Counters, list(map(_counters, own(Counters))), "none"),
        (f"Hosts ({len(macs):,})" if macs else "Hosts", Mac, list(_hosts(history, macs)), "none is learnt"),
        ("Config", Config, _cut(config), "no line names it"),
        ("Log, newest first", Log, _cut([_logged(line) for line in reversed(logged)]), "no line names it"),
    ]
    if len(macs) > _FEW_HOSTS:  # those behind a trunk would push the config and the log out of sight
        parts.sort(key=lambda part: part[1] is Mac)
    blocks = [_part(title, survey.reading(schema, device), lines, none, now) for title, schema, lines, none in parts]
    return PortFacts(name, port, ports, next(iter(own(Neighbor)), None), Content("\n").join(blocks))


def mentions(text: str, port: str) -> bool:
    words = _WORD.findall(text)
    if " " in port:
        return bool(re.search(rf"(?<![\w-]){re.escape(port)}(?![\w/-])", text))
    return any(word == port or (word[-1].isdigit() and same_interface(port, word)) for word in words)


def config_lines(config: Statement, port: str) -> list[str]:
    """Each statement that names the port, under the heads of its sections and with all that stands in it."""
    paths: dict[tuple[str, ...], None] = {}
    for statement in config.walk():
        if _names(statement, port):
            paths |= dict.fromkeys(statement.path[:depth] for depth in range(1, len(statement.path)))
            paths |= dict.fromkeys(each.path for each in (statement, *statement.walk()))
    return [" " * (len(path) - 1) + path[-1] for path in paths]


def _names(statement: Statement, port: str) -> bool:
    first, *rest = statement.words
    if first == "interface" and same_interface(port, " ".join(rest)):
        return True
    if first in _PROSE or port.isdigit():
        return False
    values = (each for key, value in statement.values.items() if key not in _PROSE for each in value.split(","))
    words = () if "=" in statement.text else (word.rstrip(";") for word in statement.words)
    return port in values or any(word == port or word == f"{port}.0" for word in words)


def _part(title: str, reading: Reading[Any], lines: Sequence[str], none: str, now: float) -> Content:
    """One that was not read never says "none"."""
    head, failure = plain(f"{title}  ", "bold $text-primary"), reading.failure
    if reading.not_applicable is not None:
        return head + plain(none, _MUTED)
    if failure and not failure.partial:
        why = "not read yet" if failure.status == NOT_STORED else f"not read: {cell_text(failure.reason)}"
        return head + plain(why, "$text-warning")
    age = f"read {span(now - reading.time)} ago" if now - reading.time > _DATED_FROM else ""
    doubt = "may be incomplete or old" if failure else ""
    if remark := dotted("" if lines else none, age, doubt):
        head += plain(remark, "$text-warning" if doubt else _MUTED)
    elif len(lines) == 1 and len(title) + len(lines[0]) < 60:
        return head + plain(cell_text(lines[0]))
    return Content("\n").join([head, *(plain(f" {cell_text(line)}") for line in lines)])


def _cut(lines: Sequence[str]) -> list[str]:
    more = [f"and {count(len(lines) - _MOST_LINES, 'more line')}"] if len(lines) > _MOST_LINES else []
    return [*lines[:_MOST_LINES], *more]


def _neighbor(row: Neighbor) -> str:
    return " ".join(
        filter(None, (row.neighbor or row.mac, short_ports(row.neighbor_interface or ""), row.ip and f"({row.ip})"))
    )


def _poe(row: Poe) -> str:
    watts = "" if row.watts is None else f"{row.watts:g} W" + (f" of {row.max_watts:g}" if row.max_watts else "")
    return dotted(row.state, watts, cell_text(row.powered), cell_text(row.reason))


def _optic(row: Optic) -> str:
    levels = (("in", row.rx_dbm), ("out", row.tx_dbm), ("warns below", row.rx_low_warning))
    light = [f"{word} {value:g} dBm" for word, value in levels if value is not None]
    return dotted("" if row.lane is None else f"lane {row.lane}", *light, row.state, row.model)


def _counters(row: Counters) -> str:
    totals = {"error": row.errors, "drop": row.tx_drops, "flap": row.flaps}
    return dotted(*(count(number, noun) for noun, number in totals.items() if number is not None)) or "no error counts"


def _hosts(history: HistoryStore, macs: Sequence[Mac]) -> Iterator[str]:
    """The addresses and names are those that any router or DHCP server has stored."""
    for row in macs[:_MOST_HOSTS]:
        leases = [each.row for each in history.held(Dhcp, current=True, mac=row.mac)]
        addresses = [each.row.ip for each in history.held(Arp, current=True, mac=row.mac)]
        address = min(filter(None, [*addresses, *(each.ip for each in leases)]), key=len, default="")
        name = next((each.hostname for each in leases if each.hostname), "")
        yield "  ".join(filter(None, (row.mac, f"VLAN {row.vlan}" if row.vlan else "", address, name)))
    if macs[_MOST_HOSTS:]:
        yield f"and {len(macs) - _MOST_HOSTS:,} more"


def _logged(line: Log) -> str:
    (row,) = readable([{"age": line.age}])
    when = line.time if line.age is None else f"{row['age']!s} ago"
    return f"{when or ''}  {line.message}".strip()
