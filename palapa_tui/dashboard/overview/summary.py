"""The top of the overview: the counts, how old they are, and what is new."""

from collections import Counter

from textual.renderables.digits import DIGITS, DIGITS3X3_BOLD

from netops.wording import count
from palapa_tui.dashboard.feed.state import NetworkState
from palapa_tui.dashboard.overview.canvas import Entry, Line, fit, length
from palapa_tui.dashboard.widgets.ages import age, moment
from palapa_tui.dashboard.widgets.messages import OpenTimeline

_WORDY_FROM = 70  # columns


def freshness(state: NetworkState) -> str:
    if not state.checked:
        return "never checked" if state.answers else ""
    latest = max(state.checked.values())
    return f"{'stale: ' if state.is_stale(latest) else ''}checked {age(state.now - latest)} ago"


def tiles(state: NetworkState, width: int) -> Entry:
    """Figures that can be read across a room."""
    counts, total = state.counts, state.counts.total()
    severities = Counter(row["severity"] for row in state.problems if row["state"] == "open")
    in_hand, unknown = len(state.problems) - severities.total(), severities["unknown"]
    figures = [
        (counts["down"] if total else None, "down", f"of {total:,}" if total else "", "bad"),
        (severities["critical"], "critical", f"+{unknown:,} unknown" if unknown else "", "bad"),
        (severities["warning"], "warning", f"+{in_hand:,} in hand" if in_hand else "", "warning"),
        (counts["ok"] if total else None, "ok", f"{counts['stale']:,} stale" if counts["stale"] else "devices", "good"),
    ]  # fmt: skip
    stale, cell = state.is_stale(max(state.checked.values(), default=None)), width // len(figures)
    lines: list[Line] = [[], [], []]
    for number, title, below, tone in figures:
        tone = "faint" if not number else "muted" if stale else tone
        places = [3 * DIGITS.index(digit) for digit in ("-" if number is None else str(number))]
        beside = ("", ""), (title.upper(), f"{tone if number else 'muted'} bold"), (below, "muted")
        for row, line in enumerate(lines):
            digits = "".join(DIGITS3X3_BOLD[place + row].ljust(3) for place in places)
            line += fit([(f" {digits} ", tone), beside[row]], cell)
    return Entry(lines, cell * len(figures))


def notice(state: NetworkState, width: int, watch_keys: str) -> Entry | None:
    """Why what is shown may be out of date."""
    beat, latest = state.watcher, max(state.checked.values(), default=None)
    if state.error:
        text = f"✗ {state.error}"
    elif beat and beat.running:
        late = f"The watcher is {age(beat.behind)} behind. " if beat.behind else ""
        text = f"▲ {late}{beat.trouble}" if late or beat.trouble else ""
    elif state.is_stale(latest):
        when = f"Last checked {age(state.now - latest)} ago" if latest else "Never checked"
        advice = f" {watch_keys} watches{' the network' if width >= _WORDY_FROM else ''}." if watch_keys else ""
        text = f"○ {when}.{advice}"
    else:
        text = ""
    return Entry([fit([(text, "bad" if state.error else "warning")], width)], width) if text else None


def news(state: NetworkState, seen: float, width: int) -> Entry | None:
    opened = sum(state.opened[row["id"]] > seen for row in state.problems)
    kinds = Counter(group[0].kind == "cleared" for group in state.changes if group[0].time > seen)
    parts = [
        (count(opened, "new problem") if width >= _WORDY_FROM else f"{opened:,} new") if opened else "",
        f"{kinds[True]:,} cleared" if kinds[True] else "",
        count(kinds[False], "change") if kinds[False] else "",
    ]
    if not any(parts):
        return None
    when, told = moment(seen, state.now), (", ".join(filter(None, parts)), "bold")
    line = [(f"• Since you last looked ({when}): ", "accent"), told]
    line = line if length(line) <= width else [(f"• Since {when}: ", "accent"), told]
    line = line if length(line) <= width else [("• ", "accent"), told]
    return Entry([fit(line, width)], width, ("news",), lambda: OpenTimeline(since=seen))
