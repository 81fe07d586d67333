"""Mikrotik RouterOS 6 and 7: finds the menu and the verb in a command line, and applies its arguments."""

import re
from collections.abc import Iterable, Iterator

from netops.lab.render.device import View
from netops.lab.render.routeros import firewall, igp, interfaces, routing, shapes, subscribers, system, wifi
from netops.lab.render.routeros.arguments import (
    ARGUMENT,
    RejectedError,
    Token,
    complete,
    condition,
    read_arguments,
    value_of,
)
from netops.lab.render.routeros.export import export
from netops.lab.render.routeros.shapes import Item, Menu

# Of the arguments that RouterOS has, those that the lab can act on.
_PRINT = "count-only detail terse where without-paging"
_MONITOR = "once without-paging duration= interval="
_PING = "without-paging do-not-fragment address= count= dscp= interface= interval= size= src-address= ttl="
_EXPORT = "compact hide-sensitive terse verbose"
_PROFILE = "without-paging cpu= duration= freeze-frame-interval="
_FIND = re.compile(r"\[ *find(?P<where> where)?(?P<terms>(?: .*)?)\]$")


def respond(view: View, line: str) -> str:
    try:
        return "\n".join(_run(view, line))
    except RejectedError as error:
        return str(error)


def _run(view: View, line: str) -> Iterable[str]:
    menus = system.menus(view) | interfaces.menus(view) | igp.menus(view) | routing.menus(view) | firewall.MENUS
    menus |= wifi.menus(view) | subscribers.MENUS
    path = ""
    for token in re.finditer(r"[^\s/]+", line):
        if shapes.is_v6(view) and path and line[token.start() - 1] == "/":
            raise RejectedError("expected command name", token)
        menu = menus.get(path.strip())
        monitor = "monitor-traffic" if path == "interface " else "monitor"
        verbs = ["export", "ping"] if not path else ["export", "print", *([monitor] if menu and menu.monitor else [])]
        if path == "tool ":
            verbs = ["export", "profile"]
        children = [name.removeprefix(path).split()[0] for name in (*menus, "tool") if name.startswith(path)]
        word = complete(token[0], children + verbs)
        if word is None or (word == "print" and menu is None):
            raise RejectedError(f"bad command name {token[0]}", token)
        if word not in verbs:
            path += f"{word} "
            continue
        arguments, v6 = list(ARGUMENT.finditer(line, token.end())), shapes.is_v6(view)
        if word == "export":
            given = read_arguments(arguments, _EXPORT)
            return export(view, path.strip(), terse="terse" in given, secrets=v6 and "hide-sensitive" not in given)
        if word == "profile":
            read_arguments(arguments, _PROFILE)
            return system.profile(view)
        if menu is None:
            given = read_arguments(arguments, f"{_PING} {'routing-table=' if v6 else 'vrf='}", "address")
            return routing.ping(view, {name: value_of(one) for name, one in given.items()})
        if word == "print":
            return _print(view, menu, line, read_arguments(arguments, _print_arguments(path.strip(), menu, v6=v6)))
        unnamed = "numbers" if word == "monitor" else "interface"
        return _monitor(view, menu, read_arguments(arguments, f"{_MONITOR} {unnamed}=", unnamed).get(unnamed))
    return []


def _print_arguments(path: str, menu: Menu, *, v6: bool) -> str:
    if menu.sheet:
        return "without-paging"
    having = {
        "brief": bool(menu.columns) or path == "log",
        "stats stats-detail": bool(menu.stats),
        "status": path == "routing bgp peer",
        "peer=": v6 and path == "routing bgp advertisements",
        "proplist=": not v6,
    }
    return " ".join([_PRINT, *(names for names, has in having.items() if has)])


def _print(view: View, menu: Menu, line: str, given: dict[str, Token]) -> Iterable[str]:
    if menu.sheet:
        return shapes.sheet(menu.sheet(view))
    options = set(given)
    holds = condition(line, given["where"].end() if "where" in given else len(line), len(line))
    v6, stats = shapes.is_v6(view), options & {"stats", "stats-detail"}
    source = menu.stats if stats else menu.items
    every = list(_numbered(source(view) if source else (), menu, v6=v6))
    items = [pair for pair in every if holds(_values(pair[1], menu))] if "where" in given else every
    columns = ("name rx-byte tx-byte rx-packet tx-packet" if stats else menu.columns).split()
    if "proplist" in given:
        columns = value_of(given["proplist"]).split(",")
        if every and not set(columns) <= {key for _, item in every for key in _values(item, menu)}:
            return ["input does not match any value of value-name"]
        items = [(at, item._replace(fields={key: item.fields.get(key) for key in columns})) for at, item in items]
    if "count-only" in options:
        return [str(len(items))]
    if menu.items is system.log and "proplist" not in given:
        return system.log_lines([item for _, item in items], detail=bool(options & {"detail", "terse"}))
    if options & {"detail", "terse", "stats-detail", "status"} or not menu.columns or (stats and menu.stats_as_pairs):
        return shapes.pairs(items, menu.legend, v6=v6, terse="terse" in options)
    if menu.stats is interfaces.ethernet_stats and stats:
        return shapes.sheet(*(item.fields for _, item in items))
    return shapes.table(items, columns, menu.legend, v6=v6)


def _numbered(items: Iterable[Item], menu: Menu, *, v6: bool) -> Iterator[tuple[int, Item]]:
    """Version 7 gives no number to a dynamic route. Static routes come first, so theirs start at 0."""
    routes = not v6 and "dst-address" in menu.columns
    return ((-1 if routes and "D" in item.flags else number, item) for number, item in enumerate(items))


def _values(item: Item, menu: Menu) -> dict[str, str]:
    flags = {name: shapes.yes(flag in item.flags) for flag, name in re.findall(r"(\S) - ([\w-]+)", menu.legend)}
    fields = {key: "" if value is None else str(value) for key, value in item.fields.items()}
    return flags | fields | {"comment": item.comment}


def _monitor(view: View, menu: Menu, wanted: Token | None) -> Iterable[str]:
    if not (menu.items and menu.monitor):
        return []
    items = [_values(item, menu) for item in menu.items(view)]
    names = [item.get("name") or item.get("interface") or str(number) for number, item in enumerate(items)]
    numbers = {str(number): name for number, name in enumerate(names)}
    chosen = [numbers.get(name, name.strip('"')) for name in value_of(wanted).split(",")]
    if wanted and (query := _FIND.search(wanted.string, wanted.start(), wanted.end())):
        # Without `where`, these are arguments, so the menu must have them.
        for term in () if query["where"] else ARGUMENT.finditer(query.string, *query.span("terms")):
            if (key := re.match(r"[\w.-]+(?==)", term[0])) and items and key[0] not in items[0]:
                raise RejectedError(f"bad parameter {key[0]}", term)
        holds = condition(query.string, *query.span("terms"))
        chosen = [name for name, item in zip(names, items, strict=True) if holds(item)]
    if not set(chosen) <= set(names):
        return ["no such item"]
    ports = {port.name: port for port in view.node.interfaces}
    return shapes.sheet(*(menu.monitor(view, ports.get(name)) for name in chosen))
