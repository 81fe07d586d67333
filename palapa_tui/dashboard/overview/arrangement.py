"""Sharing out the overview's room. Only what fits is drawn, and the problems are served first."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from palapa_tui.dashboard.feed.state import NetworkState
from palapa_tui.dashboard.overview import summary
from palapa_tui.dashboard.overview.canvas import Entry, fit, length, stacked
from palapa_tui.dashboard.overview.changes import changes
from palapa_tui.dashboard.overview.links import links, trend_seconds
from palapa_tui.dashboard.overview.problems import problems
from palapa_tui.dashboard.overview.sites import sites

_TWO_COLUMNS, _GUTTER = 130, 3
_TILES_FROM = 72, 24
_AIRY_FROM = 26  # lines, from which a blank one parts the sections
_ONLY_PROBLEMS = 6  # lines, below which there is no room for headings


class Section(NamedTuple):
    title: str
    draw: Callable[[NetworkState, float, int, int], list[Entry]]
    total: Callable[[NetworkState], int]
    weight: int = 1
    is_list: bool = False  # of one line each, the first few of many


SECTIONS = {
    "problems": Section("Problems", problems, lambda state: len(state.problems), 3),
    "sites": Section("Sites", sites, lambda state: len(state.sites)),
    "changes": Section("Changed lately", changes, lambda state: len(state.changes), is_list=True),
    "links": Section("Busiest links", links, lambda state: len(state.links or ()), is_list=True),
}


def arrange(state: NetworkState, seen: float, width: int, height: int, watch_keys: str) -> list[Entry]:
    """`seen` is when the user last looked."""
    notice = summary.notice(state, width, watch_keys)
    if height < _ONLY_PROBLEMS:
        top = [notice] if notice and height > 1 else []
        return [*top, *(each.moved(0, len(top)) for each in problems(state, seen, width, height - len(top)))]
    tiles = summary.tiles(state, width) if width >= _TILES_FROM[0] and height >= _TILES_FROM[1] else None
    top = stacked([each for each in (tiles, notice, summary.news(state, seen, width)) if each])
    gap = int(height >= _AIRY_FROM)
    y = sum(len(each.lines) for each in top) + (gap if top else 0)
    columns = [(0, width, list(SECTIONS))]
    if width >= _TWO_COLUMNS:
        left = (width - _GUTTER) // 2
        columns = [(0, left, ["problems", "changes"]), (left + _GUTTER, width - left - _GUTTER, ["sites", "links"])]
    for x, room, names in columns:
        top += (each.moved(x, y) for each in _column(state, seen, names, room, height - y, gap))
    return top


def _column(state: NetworkState, seen: float, names: Sequence[str], width: int, height: int, gap: int) -> list[Entry]:
    # The others give way until the first has two lines of its own.
    names = names[: max(1, (height - 1 + gap) // (2 + gap))]
    spare = height - len(names) * (2 + gap) + gap
    drawn = {name: SECTIONS[name].draw(state, seen, width, 1 + spare) for name in names if not SECTIONS[name].is_list}
    wanted = {name: _height(drawn[name]) if name in drawn else SECTIONS[name].total(state) for name in names}
    given = dict.fromkeys(names, 1)
    for _ in range(spare):
        if needy := [name for name in names if given[name] < wanted[name]]:
            given[min(needy, key=lambda name: given[name] / SECTIONS[name].weight)] += 1
    entries, y, unused = [], 0, 0
    for name in names:
        room = given[name] + unused
        own = drawn[name] if name in drawn and room >= wanted[name] else SECTIONS[name].draw(state, seen, width, room)
        unused = room - _height(own)
        entries += [_heading(state, name, len(own), width).moved(0, y), *(each.moved(0, y + 1) for each in own)]
        y += 1 + _height(own) + gap
    return entries


def _height(entries: Sequence[Entry]) -> int:
    return max(each.y + len(each.lines) for each in entries)


def _heading(state: NetworkState, name: str, shown: int, width: int) -> Entry:
    section = SECTIONS[name]
    aside = f"{shown:,} of {total:,}" if (total := section.total(state)) > shown and not section.is_list else ""
    aside = f"trend: {trend_seconds(state) // 3600} h" if name == "links" and state.links else aside
    left = [("¹²³⁴"[list(SECTIONS).index(name)], "accent"), (f"{section.title} ", "heading bold")]
    right = [(f" {aside}", "muted")] if aside else []
    return Entry([fit([*left, ("─" * (width - length(left) - length(right)), "faint")], width, right)], width)
