"""The overview's busiest links. Bars and trends are scaled to each link's speed."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len

from palapa_tui.dashboard.feed.state import NetworkState
from palapa_tui.dashboard.overview.canvas import Entry, Line, fit, remark, stacked
from palapa_tui.dashboard.widgets.ages import age, moment
from palapa_tui.dashboard.widgets.column_widths import short_ports, to_width
from palapa_tui.dashboard.widgets.messages import OpenPort

if TYPE_CHECKING:
    from memory.network.busiest import LinkLoad

_BUSY, _FULL = 0.7, 0.9
_LEVELS = "▁▂▃▄▅▆▇"  # a full block would run into the line above
_WINDOWS = (3600, 6 * 3600, 86_400)
_RATE, _PEAK, _SHARE = 10, 20, 6  # columns
_RATE_FROM, _PEAK_FROM = 56, 88  # widths
_LONGEST_BAR, _LONGEST_TREND = 20, 48
_LONGEST_STEP = 1800  # seconds between two readings, past which the time between them was not watched


def trend_seconds(state: NetworkState) -> int:
    """The shortest window that holds all that is known, so that a new watcher's trend is not one column."""
    first = min((link.trend[0].time for link in state.links or () if link.trend), default=state.now)
    return next((window for window in _WINDOWS if state.now - first <= window), _WINDOWS[-1])


def links(state: NetworkState, seen: float, width: int, height: int) -> list[Entry]:
    if not (shown := (state.links or ())[:height]):
        return [remark("Reading…" if state.links is None else "No traffic is stored yet", width)]
    rate, peak = _RATE if width >= _RATE_FROM else 0, _PEAK if width >= _PEAK_FROM else 0
    room = width - rate - peak - _SHARE - 1
    names = [_name(link, room // 2) for link in shown]
    column = min(max(cell_len("".join(name)) for name in names), room * 3 // 5)
    bar = min(_LONGEST_BAR, (room - column) * 2 // 5)
    trend, window, entries = min(_LONGEST_TREND, room - column - bar), trend_seconds(state), []
    for link, (near, far) in zip(shown, names, strict=True):
        stale = state.is_stale(link.time)
        shares = _shares(link, state.now - window, state.now, trend)
        share = f"{age(state.now - link.time):>4}" if stale else f"{min(link.share, 1):4.0%}"
        line: Line = [
            *fit([(near, "bold"), (far, "muted")], column),
            (" ", ""),
            *_bar(link.share, bar),
            (f" {share} ", f"{_tone(link.share)} bold"),
            (to_width(f"{_bits(max(link.received, link.sent)):>4}/{_bits(link.speed)}", rate) if rate else "", "muted"),
            *(
                (" ", "") if each is None else (_LEVELS[min(len(_LEVELS) - 1, int(each * len(_LEVELS)))], _tone(each))
                for each in shares
            ),
            *(_peak(link, state.now - window, state.now) if peak else ()),
        ]
        line = [(text, "muted") for text, _ in line] if stale else line
        opens = partial(OpenPort, link.device, link.port)
        entries.append(Entry([fit(line, width)], width, ("links", link.device, link.port), opens, link.device))
    return stacked(entries)


def _name(link: LinkLoad, room: int) -> tuple[str, str]:
    near, far = f"{link.device} {short_ports(link.port)}", f" → {link.far_device.partition('.')[0]}"
    return near, far if link.far_device and cell_len(near + far) <= room else ""


def _tone(share: float) -> str:
    return "bad" if share >= _FULL else "warning" if share >= _BUSY else "heading"


def _bar(share: float, width: int) -> Line:
    filled = min(width, max(1, round(share * width)))
    return [("■" * filled, _tone(share)), ("·" * (width - filled), "faint")]


def _bits(rate: float) -> str:
    size, prefix = next(((n, p) for n, p in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if rate >= n * 0.9995), (1, ""))
    return f"{rate / size:{'.2g' if rate < size * 9.95 else '.0f'}}{prefix}"


def _shares(link: LinkLoad, since: float, until: float, columns: int) -> list[float | None]:
    """The peak of each column's time. A reading speaks for the time since the one before."""
    shares: list[float | None] = [None] * columns
    scale, before = columns / (until - since), float("-inf")
    for point in link.trend:
        start, before = before if point.time - before <= _LONGEST_STEP else point.time, point.time
        last = min(columns - 1, int((point.time + point.seconds - since) * scale // 1))
        for column in range(max(0, min(last, int((start - since) * scale))), last + 1):
            shares[column] = max(shares[column] or 0, point.peak / link.speed)
    return shares


def _peak(link: LinkLoad, since: float, now: float) -> Line:
    if not (top := max((point for point in link.trend if point.time >= since), key=lambda p: p.peak, default=None)):
        return []
    share = min(1, top.peak / link.speed)
    return [(" peak", "muted"), (f"{share:5.0%}", _tone(share) if share >= _BUSY else "muted"),
            (f" {moment(top.time, now)}", "muted")]  # fmt: skip
