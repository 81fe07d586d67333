"""The overview's list of problems: each cause, with its age."""

from functools import partial
from textwrap import wrap

from rich.cells import cell_len

from netops.results import Row
from netops.rows import cell_text
from netops.wording import count
from palapa_tui.dashboard.feed.state import NetworkState
from palapa_tui.dashboard.overview.canvas import Entry, Line, fit, length, remark, shortened, stacked
from palapa_tui.dashboard.widgets.ages import age
from palapa_tui.dashboard.widgets.column_widths import short_ports, to_width
from palapa_tui.dashboard.widgets.messages import OpenFindings
from palapa_tui.dashboard.widgets.severity import SYMBOLS, TONES, place_of

_COLUMNS_FROM = 70  # the width at which places line up in a column
_LEAST_TEXT = 8
_BRIEF_STATES = {"acknowledged": "acked", "silenced": "silent"}
_MOST_LINES = 3  # of one problem


def problems(state: NetworkState, seen: float, width: int, height: int) -> list[Entry]:
    """One line each, and where lines are left over, the gravest get as many as their messages take."""
    rows = state.problems[:height]
    if not rows:
        return [_none(state, width)]
    places = [short_ports(place_of(row)) or row["check"] for row in rows]
    column = min(max(map(cell_len, places)), width // 3) if width >= _COLUMNS_FROM else 0
    grave = [row for row in rows if row["severity"] == "critical" and row["state"] == "open"]
    spare = height - len(rows)
    entries: list[Entry] = []
    for row, place in zip(rows, places, strict=True):
        if (room := height - sum(len(each.lines) for each in entries)) < 1:
            break
        # A critical one takes its second line from the lesser ones at the end.
        borrows = column and row in grave and room > len(grave) - len(entries)
        most = max(1 + spare, 2 if borrows else 1)
        lines = _lines(state, row, to_width(place, column) if column else place, seen, width, most)
        spare -= len(lines) - 1
        opens = partial(OpenFindings, finding=row["id"])
        entries.append(Entry(lines, width, ("problems", row["id"]), opens, row["device"] or "all"))
    return stacked(entries)


def _none(state: NetworkState, width: int) -> Entry:
    if down := state.counts["down"]:
        return remark(f"✗ No answer from {count(down, 'device')}", width, "bad")
    if unread := state.counts["unknown"]:
        return remark(f"? {count(unread, 'device')} could not be read", width, "warning")
    if not state.checked:
        return remark("○ Not checked yet", width)
    if state.is_stale(latest := max(state.checked.values())):
        return remark(f"○ None at the last check, {age(state.now - latest)} ago", width)
    if (unseen := state.counts.total() - state.counts["ok"]) or not state.counts:
        return remark("○ None found" + (f", but {unseen:,} not checked lately" if unseen else ""), width)
    return remark("✓ Nothing is wrong", width, "good")


def _lags(state: NetworkState, checked: float) -> bool:
    """Whether the date of the whole overview would be wrong for it."""
    return age(state.now - checked) != age(state.now - max(state.checked.values()))


def _lines(state: NetworkState, row: Row, place: str, seen: float, width: int, most: int) -> list[Line]:
    opened, checked, wide = state.opened[row["id"]], state.checked.get(row["device"]), width >= _COLUMNS_FROM
    stale, in_hand = state.is_stale(checked), row["state"] != "open"
    tone, new = "muted" if in_hand else TONES[row["severity"]], opened > seen and not in_hand
    body = "muted" if stale or in_hand else ""
    head: Line = [
        (SYMBOLS[row["severity"]], f"{tone} bold"),
        (f" {age(state.now - opened):>3}", "accent bold" if new else "muted"),
        ("•" if new else " ", "accent"),
        (f" {place}", f"{body or tone} bold"),
        ("  " if wide else " ", ""),
    ]
    tags = (
        f"+{len(row['effects']):,}" if row["effects"] else "",
        f"back {row['returns']}x" if row["returns"] and wide else "",
        (row["state"] if wide else _BRIEF_STATES[row["state"]]) if in_hand else "",
        f"as of {age(state.now - checked)} ago" if stale and checked and wide and _lags(state, checked) else "",
    )
    tail: Line = [(f" {tag}", "muted") for tag in tags if tag]
    message, indent = short_ports(cell_text(row["message"])), length(head) if wide else 2
    first = width - length(head) - length(tail)
    if cell_len(message) <= first:
        return [fit([*head, (message, body)], width, tail)]
    if (
        most == 1 or first < _LEAST_TEXT
    ):  # a cut message may not yet have said what is wrong, which the check's name does
        name, style = head[-2]
        head[-2] = shortened(name, max(_LEAST_TEXT, cell_len(name) + first - len(row["check"]))), style
        return [fit([*head, (row["check"], body), (f": {message}" if wide else "", "muted")], width, tail)]
    top, *rest = wrap(
        message, width - indent, initial_indent=" " * (width - indent - first), max_lines=min(most, _MOST_LINES),
        placeholder="…", break_on_hyphens=False, break_long_words=False,
    )  # fmt: skip
    return [
        fit([*head, (top.lstrip(), body)], width, tail),
        *(fit([(" " * indent + text, body)], width) for text in rest),
    ]
