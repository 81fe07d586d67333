"""Mikrotik RouterOS 6 and 7: finds the menu and the verb in a command line, and applies its arguments."""

import re
from collections.abc import Iterable, Iterator

from netops.lab.render.device import View
from netops.lab.render.formats import user_pattern
from netops.lab.render.routeros import interfaces, routing, shapes, system
from netops.lab.render.routeros.export import export
from netops.lab.render.routeros.shapes import Item, Menu

_OPTIONS = ("brief", "count-only", "detail", "stats", "stats-detail", "status", "terse", "where", "without-paging")
_TERM = re.compile(r'(!?)([\w.-]+)(?:(!=|=|~)"?(.*?)"?)?')
_Token = re.Match[str]


class _RejectedError(Exception):
    def __init__(self, message: str, token: _Token) -> None:
        super().__init__(f"{message} (line 1 column {token.start() + 1})")


def respond(view: View, line: str) -> str:
    try:
        return "\n".join(_run(view, line))
    except _RejectedError as error:
        return str(error)


def _complete(typed: str, words: Iterable[str]) -> str | None:
    """A word wins over the longer ones that it starts: `ad` is `address`, and `route` is not `router-id`."""
    matches = sorted({word for word in words if word.startswith(typed)})
    return matches[0] if matches and all(word.startswith(matches[0]) for word in matches) else None


def _run(view: View, line: str) -> Iterable[str]:
    menus = system.menus(view) | interfaces.menus(view) | routing.menus(view)
    path = ""
    for token in re.finditer(r"[^\s/]+", line):
        if shapes.is_v6(view) and path and line[token.start() - 1] == "/":
            raise _RejectedError("expected command name", token)
        menu = menus.get(path.strip())
        monitor = "monitor-traffic" if path == "interface " else "monitor"
        verbs = ["export", "ping"] if not path else ["export", "print", *([monitor] if menu and menu.monitor else [])]
        if path == "tool ":
            verbs = ["export", "profile"]
        children = [name.removeprefix(path).split()[0] for name in (*menus, "tool") if name.startswith(path)]
        word = _complete(token[0], children + verbs)
        if word is None or (word == "print" and menu is None):
            raise _RejectedError(f"bad command name {token[0]}", token)
        if word not in verbs:
            path += f"{word} "
            continue
        arguments = list(re.compile(r'(?:"[^"]*"|\[[^\]\[]*\]|\S)+').finditer(line, token.end()))
        if word == "export":
            return export(view, path.strip(), terse=any("terse".startswith(one[0]) for one in arguments))
        if word == "profile":
            return system.profile(view)
        if menu is None:
            return routing.ping(view, [argument[0] for argument in arguments])
        return _print(view, menu, arguments) if word == "print" else _monitor(view, menu, arguments)
    return []


def _print(view: View, menu: Menu, arguments: list[_Token]) -> Iterable[str]:
    options, terms = set[str](), []
    for token in arguments:
        option = _complete(token[0], _OPTIONS)
        if "where" in options and token[0] not in _OPTIONS:
            terms.append(token)
        elif option and (menu.stats or not option.startswith("stats")):
            options.add(option)
        else:
            raise _RejectedError("expected end of command", token)
    if menu.sheet:
        return shapes.sheet(menu.sheet(view))
    v6, stats = shapes.is_v6(view), options & {"stats", "stats-detail"}
    source = menu.stats if stats else menu.items
    items = [pair for pair in _numbered(source(view) if source else (), menu, v6=v6) if _matches(pair[1], menu, terms)]
    if "count-only" in options:
        return [str(len(items))]
    if menu.items is system.log:
        return system.log_lines([item for _, item in items], detail=bool(options & {"detail", "terse"}))
    if options & {"detail", "terse", "stats-detail", "status"} or not menu.columns:
        return shapes.pairs(items, menu.legend, v6=v6, terse="terse" in options)
    if menu.stats is interfaces.ethernet_stats and stats:
        return shapes.sheet(*(item.fields for _, item in items))
    columns = "name rx-byte tx-byte rx-packet tx-packet" if stats else menu.columns
    return shapes.table(items, columns.split(), menu.legend, v6=v6)


def _numbered(items: Iterable[Item], menu: Menu, *, v6: bool) -> Iterator[tuple[int, Item]]:
    """Version 7 gives no number to a dynamic route. Static routes come first, so theirs start at 0."""
    routes = not v6 and "dst-address" in menu.columns
    return ((-1 if routes and "D" in item.flags else number, item) for number, item in enumerate(items))


def _matches(item: Item, menu: Menu, terms: list[_Token]) -> bool:
    alternatives = [True]
    for token in terms:
        if token[0] in ("or", "||"):
            alternatives.append(True)
        elif token[0] not in ("and", "&&"):
            alternatives[-1] &= _holds(item, menu, token)
    return any(alternatives)


def _holds(item: Item, menu: Menu, token: _Token) -> bool:
    if not (term := _TERM.fullmatch(token[0])):
        raise _RejectedError("syntax error", token)
    negated, key, operator, wanted = term.groups()
    flags = {name: shapes.yes(flag in item.flags) for flag, name in re.findall(r"(\S) - ([\w-]+)", menu.legend)}
    value = str({**flags, **item.fields, "comment": item.comment}.get(key, ""))
    if operator != "~":
        return (value == (wanted if operator else "yes")) ^ (operator == "!=") ^ bool(negated)
    if not (pattern := user_pattern(wanted)):
        raise _RejectedError("syntax error", token)
    return bool(pattern.search(value)) ^ bool(negated)


def _monitor(view: View, menu: Menu, arguments: list[_Token]) -> Iterable[str]:
    if not (menu.items and menu.monitor):
        return []
    names = [str(item.fields.get("name") or item.fields["interface"]) for item in menu.items(view)]
    typed = next((one[0].removeprefix("numbers=") for one in arguments if one[0] not in ("once", *_OPTIONS)), "")
    numbers = {str(number): name for number, name in enumerate(names)}
    chosen = [numbers.get(name, name.strip('"')) for name in typed.split(",")]
    if query := re.fullmatch(r"\[ *find(?: where)?( .*)?\]", typed):
        terms = list(re.finditer(r'(?:"[^"]*"|\S)+', query[1] or ""))
        chosen = [name for name, item in zip(names, menu.items(view), strict=True) if _matches(item, menu, terms)]
    if not set(chosen) <= set(names):
        return ["no such item"]
    ports = {port.name: port for port in view.node.interfaces}
    return shapes.sheet(*(menu.monitor(view, ports.get(name)) for name in chosen))
