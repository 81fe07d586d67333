"""The overview's list of what changed lately."""

import re
from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len

from memory.network.glance import Change
from palapa_tui.dashboard.feed.state import NetworkState
from palapa_tui.dashboard.overview.canvas import Entry, fit, length, remark, shortened, stacked
from palapa_tui.dashboard.widgets.ages import age, moment
from palapa_tui.dashboard.widgets.column_widths import short_ports, to_width, without_asides
from palapa_tui.dashboard.widgets.messages import OpenTimeline

_DAY = 86_400
_COLUMNS_FROM = 60
_LEAST_WORDS = 14  # columns for what happened, however long the name of its place
_WELL, _LOST = {"up", "established", "full"}, {"down", "gone", "idle", "active", "disabled"}
_MARKS = {"cleared": ("✓", "good"), "config": ("±", "accent"), "restart": ("↻", "warning")}


def changes(state: NetworkState, seen: float, width: int, height: int) -> list[Entry]:
    if not (groups := state.changes[:height]):
        when = f"since {moment(state.changes_since, state.now)}" if state.changes_since else "in the last week"
        return [remark(f"No change was seen {when}", width)]
    times = [moment(group[0].time, state.now) for group in groups]
    places = [_place(group) for group in groups]
    column = min(max(map(cell_len, places)), width // 3) if width >= _COLUMNS_FROM else 0
    entries, stamp = [], max(map(len, times))
    for group, time, place in zip(groups, times, places, strict=True):
        last, new = group[0], group[0].time > seen
        symbol, tone = _mark(last)
        words = short_ports(_words(last))
        room = width - stamp - min(_LEAST_WORDS, len(words.partition(" (")[0])) - 5
        head = [
            (f"{symbol} ", tone),
            (time.rjust(stamp), "accent bold" if new else "muted"),
            ("•" if new else " ", "accent"),
            (f" {to_width(place, column)}  " if column else f" {shortened(place, room)} ", "bold"),
        ]
        own = [each for each in group if (each.device, each.subject) == (last.device, last.subject)]
        aside = f" {len(own):,} times" if len(own) > 1 else ""
        aside = f" after {age(last.time - own[1].time)}" if len(own) == 2 and symbol == "↑" else aside
        opens = partial(OpenTimeline, since=min(state.now - _DAY, group[-1].time - 1), at=last.time)
        key = "changes", last.device, last.kind, last.subject, str(group[-1].time)
        right = [(aside, "muted")] if column else []
        line = [*head, (without_asides(words, width - length([*head, *right])), "")]
        entries.append(Entry([fit(line, width, right)], width, key, opens, last.device))
    return stacked(entries)


def _place(group: Sequence[Change]) -> str:
    last, others = group[0], len({(each.device, each.subject) for each in group}) - 1
    subject = "" if last.kind in ("config", "restart", "reachability") else short_ports(last.subject)
    if last.kind == "session":  # of all that names it, its port or its peer will do
        subject = next((word for word in subject.split() if re.search(r"\d", word)), subject)
    return f"{last.device} {subject}".strip() + (f" +{others:,}" if others else "")


def _words(change: Change) -> str:
    if change.kind == "reachability":
        return change.message.partition(":")[0].replace("_", " ")
    lead = {"cleared": "cleared: ", "config": "config ", "link": "link ", "session": "session "}.get(change.kind, "")
    return (change.message if change.message.startswith(lead) else lead + change.message).replace("state=", "")


def _mark(change: Change) -> tuple[str, str]:
    if change.kind in _MARKS:
        return _MARKS[change.kind]
    words = set(re.findall(r"\w+", change.message.partition(" (was")[0].casefold()))
    if change.message == "answers again" or (words & _WELL and not words & _LOST):
        return "↑", "good"
    return ("↓", "bad") if change.kind == "reachability" or words & _LOST else ("↕", "warning")
