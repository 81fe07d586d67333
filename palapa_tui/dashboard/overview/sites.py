"""The overview's sites, each with a bar of its devices."""

from functools import partial

from rich.cells import cell_len

from palapa_tui.dashboard.feed.state import HEALTHS, NetworkState, Site
from palapa_tui.dashboard.overview.canvas import Entry, Line, fit, remark
from palapa_tui.dashboard.widgets.ages import age, moment
from palapa_tui.dashboard.widgets.column_widths import to_width
from palapa_tui.dashboard.widgets.messages import OpenFindings
from palapa_tui.dashboard.widgets.severity import SYMBOLS, TONES

_SYMBOLS = SYMBOLS | {"down": "✗", "stale": "○"}
_TONES = TONES | {"down": "bad", "stale": "muted"}
_BAR, _WORDS, _GAP, _LONGEST_NAME = 7, 16, 2, 16
_NO_SITE = "no site"


def sites(state: NetworkState, seen: float, width: int, height: int) -> list[Entry]:
    """The worst first. Where they do not all fit with their bars, each is a symbol and a name."""
    if not state.sites:
        return [remark("The inventory has not been read yet", width)]
    names = min(_LONGEST_NAME, max(cell_len(site.name or _NO_SITE) for site in state.sites))
    across = max(1, (width + _GAP) // (names + _BAR + _WORDS + 4 + _GAP))
    if len(state.sites) > across * height:
        return _in_brief(state, width, height)
    cell, entries = (width + _GAP) // across - _GAP, []
    for place, site in enumerate(state.sites):
        old = state.is_stale(site.seen)
        tone = "muted" if old else _TONES[site.health]
        line = [
            (f"{_SYMBOLS[site.health]} ", f"{tone} bold"),
            (to_width(site.name or _NO_SITE, names) + " ", "muted" if tone == "muted" else "bold"),
            *_bar(site, max(_BAR, min(3 * _BAR, cell - names - _WORDS - 4)), old),
            (f" {_words(site, state.now, old)}", "muted" if site.health == "ok" or site.silenced_until else tone),
        ]
        entries.append(_entry(site, line, cell).moved(place % across * (cell + _GAP), place // across))
    return entries


def _in_brief(state: NetworkState, width: int, height: int) -> list[Entry]:
    entries, x, y = [], 0, 0
    for site in state.sites:
        name = site.name or _NO_SITE
        size = min(cell_len(name), _LONGEST_NAME) + 2
        x, y = (0, y + 1) if x + size > width else (x, y)
        if y == height:
            break
        tone = "muted" if state.is_stale(site.seen) else _TONES[site.health]
        line = [(f"{_SYMBOLS[site.health]} ", f"{tone} bold"), (name, "" if site.health == "ok" else tone)]
        entries.append(_entry(site, line, size).moved(x, y))
        x += size + _GAP
    return entries


def _entry(site: Site, line: Line, width: int) -> Entry:
    return Entry([fit(line, width)], width, ("sites", site.name), partial(OpenFindings, site.selector), site.selector)


def _bar(site: Site, width: int, old: bool) -> Line:
    """In proportion, though one device among hundreds still gets a cell."""
    cells = {name: max(1, width * site.counts[name] // len(site.devices)) for name in HEALTHS if site.counts[name]}
    cells[max(cells, key=cells.__getitem__)] += width - sum(cells.values())
    return [
        (("□" if name == "stale" else "■") * size, "muted" if old else _TONES[name]) for name, size in cells.items()
    ]


def _words(site: Site, now: float, old: bool) -> str:
    total, health = len(site.devices), site.health
    if site.silenced_until:
        return f"silent to {moment(site.silenced_until, now)}"
    if health == "ok":
        return f"{total:,} ok"
    if health == "stale" and site.counts[health] == total:
        return f"as of {age(now - site.stale_since)} ago" if site.stale_since else "not checked"
    if old and site.seen:
        return f"{health} {age(now - site.seen)} ago"
    return f"{site.counts[health]:,}/{total:,} {health}"
