"""A port's traffic and errors over an hour, a day or a week, with a cursor that reads them off."""

import asyncio
import math
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import ClassVar, NamedTuple

from textual import events, work
from textual.binding import Binding, BindingType
from textual.content import Content, Span
from textual.widget import Widget

from netops.history import HistoryStore
from netops.history.chart import GAP, Plot, amount, plot
from netops.history.store import Point
from netops.views.schemas import Interface
from palapa_tui.dashboard.widgets.asking_time import SPANS, ask_time
from palapa_tui.dashboard.widgets.text import plain
from palapa_tui.runtime import USER_ERRORS

_TRAFFIC = {"rx_bps": ("In", "$text-primary"), "tx_bps": ("Out", "$text-primary")}
_FAULTS = {"errors": ("Errors", "$text-warning"), "drops": ("Drops", "$text-warning")}
_FULL = 0.9  # of the link's speed
_SMALL, _TALLEST = 2, 16  # lines
_MUTED = "$foreground 60%"


class Drawn(NamedTuple):
    since: float
    until: float
    speed: float | None  # bits a second
    plots: Mapping[str, Plot]
    faults: str  # a sentence on the errors and drops that have no chart


def drawn(history: HistoryStore, device: str, port: str, since: float, until: float, width: int, height: int) -> Drawn:
    """In and out share one scale: the link's speed or, where that is not known, their highest value."""
    points: dict[str, Sequence[Point]] = {
        each.metric: each.points for each in history.series(device, port, None, since, until)
    }
    held = history.held(Interface, since, until, device=device, interface=port)
    speed = max((each.row.speed * 1e6 for each in held if each.row.speed), default=None)
    top = max(filter(None, [speed, *(each.peak for name in _TRAFFIC for each in points.get(name, ()))]), default=None)
    peaks = {name: max(each.peak for each in points[name]) for name in _FAULTS if name in points}
    spare = height - 3 - len(_TRAFFIC) * (2 * _SMALL + 1)
    charted = [name for name, peak in peaks.items() if peak][: max(0, spare // (_SMALL + 1))]
    tall = (height - 3 - len(charted) * (_SMALL + 1)) // len(_TRAFFIC) - 1
    tall = max(_SMALL, min(_TALLEST, tall - tall % 2))
    plots = {name: plot(points.get(name, ()), "bit/s", since, until, width, tall, top) for name in _TRAFFIC}
    plots |= {name: plot(points[name], "/min", since, until, width, _SMALL) for name in charted}
    rest = [
        f"{name} up to {amount(peak, '/min')}" if peak else f"no {name}"
        for name, peak in peaks.items()
        if name not in charted
    ]
    return Drawn(since, until, speed, plots, ", ".join(rest))


class PortCharts(Widget, can_focus=True):
    """The chart ends now, unless the cursor has been taken further back than it reaches."""

    DEFAULT_CSS = "PortCharts { text-wrap: nowrap; text-overflow: clip; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(at), f"span('{name}')", name, tooltip=f"Chart one {name.lower()}", id=f"charts.{name.lower()}")
          for at, name in enumerate(SPANS, 1)),
        Binding("t", "go", "Go to time", tooltip="Read off the hour around a time", id="charts.go"),
        Binding("left,h", "step(-1)", "Earlier", show=False, id="charts.earlier"),
        Binding("right,l", "step(1)", "Later", show=False, id="charts.later"),
        Binding("end,G", "now", "Back to now", show=False, id="charts.now"),
    ]  # fmt: skip

    def __init__(self, history: Callable[[], HistoryStore], device: str) -> None:
        super().__init__(classes="outlined")
        self._history, self._device, self._port = history, device, ""
        self._span = "Day"
        self._end: float | None = None
        self._moment: float | None = None  # the cursor's
        self._drawn: Drawn | None = None
        self._trouble = ""

    def show(self, port: str) -> None:
        self._port = port
        self._load()

    def on_resize(self) -> None:
        self._load()

    def action_span(self, name: str) -> None:
        self._span = name
        self._centre()

    def action_now(self) -> None:
        self._moment = None
        self._centre()

    @work(exclusive=True, group="go")
    async def action_go(self) -> None:
        if moment := await ask_time(self.app, "Go to a time"):
            self._moment = moment
            self.action_span("Hour")

    def action_step(self, step: int) -> None:
        if self._drawn:
            self._point(self._cursor(self._drawn, last=True) + step)

    def on_click(self, event: events.Click) -> None:
        if self._drawn and (offset := event.get_content_offset(self)):
            self._point(max(0, offset.x - self._drawn.plots["rx_bps"].left))

    def render(self) -> Content:
        if self._trouble or not (shown := self._drawn):
            return plain(self._trouble, "$text-error") if self._trouble else plain(" Reading the store…", _MUTED)
        lines = []
        for name, each in shown.plots.items():
            cursor = None if self._moment is None else min(self._cursor(shown), len(each.bars) - 1)
            lines.append(self._heading(shown, name, cursor))
            lines += [self._bars(shown, name, line, cursor) for line in each.lines[:-2]]
        axis, times = (first := shown.plots["rx_bps"]).lines[-2:]
        lines += [plain(f"{0:>{first.left - 2}}{axis[first.left - 2 :]}", _MUTED), plain(times, _MUTED)]
        gaps = f"{GAP} is no reading" if None in shown.plots["rx_bps"].bars else ""
        scale = "" if shown.speed else "the link's speed is not known"
        remarks = "; ".join(
            filter(
                None, ("each bar is a peak", "← → read one" if self._moment is None else "", gaps, scale, shown.faults)
            )
        )
        return Content("\n").join([*lines, plain(f" {remarks[:1].upper()}{remarks[1:]}.", _MUTED)])

    def _heading(self, shown: Drawn, name: str, cursor: int | None) -> Content:
        (title, colour), bars = (_TRAFFIC | _FAULTS)[name], shown.plots[name].bars
        read = [(bar, column) for column, bar in enumerate(bars) if bar is not None]
        head = plain(f" {title:7}", f"bold {colour}")
        if not read:
            return head + plain("nothing is stored of this time", _MUTED)
        peak, column = max(read, key=lambda each: each[0])
        said = plain(f"peak {self._value(shown, name, peak)} near {self._clock(self._time(shown, column))}", _MUTED)
        if cursor is None:
            return head + said
        here = f"{self._clock(self._moment or 0)}  {self._value(shown, name, bars[cursor])}"
        whole = head + plain(here, "bold") + "   " + said
        return whole if whole.cell_length <= self.size.width else head + plain(here, "bold")

    def _value(self, shown: Drawn, name: str, value: float | None) -> str:
        if value is None:
            return "not read"
        share = f" ({value / shown.speed:.0%})" if shown.speed and name in _TRAFFIC else ""
        return amount(value, "bit/s" if name in _TRAFFIC else "/min") + share

    def _bars(self, shown: Drawn, name: str, line: str, cursor: int | None) -> Content:
        left, bars = shown.plots[name].left, shown.plots[name].bars
        content = Content(line.ljust(left + len(bars))).stylize((_TRAFFIC | _FAULTS)[name][1], left)
        full = _FULL * shown.speed if shown.speed and name in _TRAFFIC else math.inf
        styles = ("$foreground 25%" if bar is None else "$text-error" if bar >= full else "" for bar in bars)
        spans = [Span(0, left, _MUTED)]
        for style, run in groupby(enumerate(styles, left), key=lambda each: each[1]):
            columns = [column for column, _ in run]
            spans += [Span(columns[0], columns[-1] + 1, style)] if style else []
        if cursor is not None:
            spans.append(Span(left + cursor, left + cursor + 1, "$foreground on $foreground 20%"))
        return content.add_spans(spans)

    def _clock(self, at: float) -> str:
        return f"{datetime.fromtimestamp(at).astimezone():%a %H:%M}"

    def _cursor(self, shown: Drawn, last: bool = False) -> int:
        """With `last`, one that is not set is just past the last bar."""
        columns = len(shown.plots["rx_bps"].bars)
        if self._moment is None and last:
            return columns
        return max(
            0, min(columns - 1, int(((self._moment or 0) - shown.since) / (shown.until - shown.since) * columns))
        )

    def _time(self, shown: Drawn, column: int) -> float:
        return shown.since + (column + 0.5) / len(shown.plots["rx_bps"].bars) * (shown.until - shown.since)

    def _point(self, column: int) -> None:
        if shown := self._drawn:
            self._moment = min(self._time(shown, column), time.time())
            if shown.since <= self._moment <= shown.until:
                self.refresh()
            else:
                self._centre()

    def _centre(self) -> None:
        end = self._moment and self._moment + SPANS[self._span] / 2
        self._end = end if end and end < time.time() else None
        self._load()

    @work(exclusive=True, group="load")
    async def _load(self) -> None:
        tabs = (
            plain(f" {at} {name} ", "bold reverse" if name == self._span else "not bold")
            for at, name in enumerate(SPANS, 1)
        )
        self.border_title = Content(" ").join(tabs)
        until, (width, height) = self._end or time.time(), self.size
        if self._port and width:
            where = self._device, self._port, until - SPANS[self._span], until, width - 1, height
            try:
                self._drawn, self._trouble = await asyncio.to_thread(lambda: drawn(self._history(), *where)), ""
            except USER_ERRORS as error:
                self._trouble = f"✗ {error}"
            self.border_subtitle = (
                f"to {datetime.fromtimestamp(until).astimezone():%b %d %H:%M}" if self._end else "to now"
            )
            self.refresh()
