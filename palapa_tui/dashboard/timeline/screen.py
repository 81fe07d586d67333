"""What has happened, the newest first, and any table as it was at one of those moments."""

import asyncio
import time
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.content import Content

from netops.history.dropped import dropped_since
from netops.history.timeline import Entry, coverage, entries
from netops.history.times import clock_time, iso_time
from netops.results import Row
from netops.rows import cell_text
from netops.wording import count, some
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.timeline.folding import CAUSE_SECONDS, folds
from palapa_tui.dashboard.timeline.rows import FOLDED, matching, rows_of, short_time, tone_of
from palapa_tui.dashboard.widgets.asking_time import SPANS, ask_time
from palapa_tui.dashboard.widgets.column_widths import NARROW
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.list_screen import ListScreen
from palapa_tui.dashboard.widgets.messages import OpenDevice, OpenFindings, OpenOperation, OpenPort
from palapa_tui.dashboard.widgets.severity import DIFF_COLOURS
from palapa_tui.dashboard.widgets.text import dotted, plain
from palapa_tui.dashboard.widgets.view_chooser import view_chooser
from palapa_tui.runtime import USER_ERRORS

_FOLLOW_SECONDS = 3
_REST = 20  # times as long as a reading of the store took
_MOST_DETAILS = 300  # lines
_DRAWN_SECONDS = 0.05
_READING = "Reading the store…", ""


class TimelineScreen(ListScreen):
    """It starts with the last day, or at `since`. The cursor goes to the event nearest `at`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "table(False)", "As it was", tooltip="A table as it was then", id="timeline.then"),
        Binding("b", "table(True)", "Before", tooltip="A table as it was just before", id="timeline.before"),
        *(Binding(str(at), f"span({seconds})", name, tooltip=f"The last {name.lower()}", id=f"timeline.{name.lower()}")
          for at, (name, seconds) in enumerate(SPANS.items(), 1)),
        Binding("t", "since", "Since", tooltip="Since a time that you type", id="timeline.since"),
        Binding("v", "everywhere", "Table at", tooltip="A table of all devices at a time", id="timeline.table"),
        Binding("d", "open", "Open", tooltip="Open its finding, port or device", id="timeline.open"),
        Binding("L", "logs", "All", tooltip="Show the folded events and log lines too, or not", id="timeline.logs"),
    ]  # fmt: skip

    def __init__(
        self, backend: Backend, devices: str = "all", since: float | None = None, at: float | None = None
    ) -> None:
        super().__init__(backend, devices, "core-1  config  link down  -log  or any word")
        self.grid.tone, self.grid.widest = tone_of, 24
        self.grid.chosen = lambda: self.action_table(False)
        self._since = since or min(time.time() - SPANS["Day"], (at or time.time()) - SPANS["Hour"])
        self._at = at
        self._usual_since = self._since if devices == "all" and not (since or at) else None
        self._rows, self._folds = backend.timeline if self._usual_since else ([], {})
        self._remark = _READING
        self._with_logs, self.rows_coming = False, not self._rows

    def on_mount(self) -> None:
        self.listing.styles.height = "3fr"
        self.fill()
        self._keep_reading()

    def on_resize(self) -> None:
        if not self.is_opening:
            self.fill()

    def action_span(self, seconds: float) -> None:
        self._since = time.time() - seconds
        self._keep_reading()

    @work(exclusive=True, group="ask")
    async def action_since(self) -> None:
        if since := await ask_time(self.app, "Show what happened since"):
            self._since = since
            self._keep_reading()

    def action_logs(self) -> None:
        self._with_logs = not self._with_logs
        self.fill()

    @work(exclusive=True, group="ask")
    async def action_table(self, before: bool) -> None:
        """A log line may date an event more exactly, but only the reading after it shows it."""
        if row := self.grid.current:
            entry: Entry = row["entry"]
            event = entry.event if entry.kind != "log" else None
            at = (event.earliest if before else event.time) if event else entry.time
            if before and not event:
                at = self._reading_before(entry)
            await self._show_table(entry.device, at, event.view if event else "interfaces")

    @work(exclusive=True, group="ask")
    async def action_everywhere(self) -> None:
        here = clock_time(self.grid.current["entry"].time)[:19] if self.grid.current else ""
        if at := await ask_time(self.app, "Show a table as it was at", here):
            await self._show_table(self.devices, at, "")

    def action_open(self) -> None:
        if row := self.grid.current:
            entry: Entry = row["entry"]
            if entry.finding:
                self.app.post_message(OpenFindings(finding=entry.finding))
            elif entry.event and entry.event.view == "interfaces" and entry.kind != "reachability":
                self.app.post_message(OpenPort(entry.device, entry.subject))
            else:
                self.app.post_message(OpenDevice(entry.device))

    def fill(self) -> None:
        grid, rows, hidden = self.grid, matching(self._rows, self.words), 0
        under = set() if self._with_logs or self.words else {id(row) for own in self._folds.values() for row in own}
        if not (self._with_logs or self.words):
            # A chatty log would push the night off the screen.
            events = [row for row in rows if row["kind"] != "log" and id(row) not in under] or rows
            rows, hidden = events, len(rows) - len(events)
        cursor = 0
        if self._at and rows:
            wanted, self._at = self._at, None
            cursor = min(range(len(rows)), key=lambda at: abs(rows[at]["entry"].time - wanted))
        elif grid.current and grid.cursor:  # at the top it stays with the newest
            cursor = next((at for at, row in enumerate(rows) if row is grid.current), 0)
        folded = (FOLDED,) if under else ()
        narrow = self.app.size.width < NARROW
        when, *what = ("when", "device", "event") if narrow else ("time", "device", "kind", "subject", "message")
        columns = (when, *folded, *what)
        grid.show(rows, columns if rows else (), cursor)
        scope = "" if self.devices == "all" else f" of {self.devices[:60]}"
        since = time.strftime("%a %d %b %H:%M", time.localtime(self._since))
        self.listing.border_title = plain(f"Timeline{scope} since {since}, newest first")
        shown = count(len(self._rows) - hidden, "event")
        self.listing.border_subtitle = dotted(
            f"{len(rows):,} of {shown}" if self.words else shown,
            f"{key_hint(self.app, 'timeline.logs')} shows {hidden:,} more" if hidden else "",
        )
        self._say_remark()

    def details_of(self, row: Row) -> tuple[str, Content]:
        entry: Entry = row["entry"]
        lines = [
            plain(cell_text(f"{entry.device} {entry.subject}").strip() + ": ", "bold") + plain(cell_text(entry.message))
        ]
        if (event := entry.event) and entry.kind != "log" and entry.time == event.time > event.earliest + 1:
            lines.append(plain(f"It happened after the reading of {short_time(event.earliest)}.", "$text-muted"))
        lines += [plain(f"· {cell_text(each)}", "$text-muted") for each in entry.also[:_MOST_DETAILS]]
        lines += [
            plain(cell_text(f"· {each['device']} {each['event']}"), "$text-muted")
            for each in self._folds.get(id(row), ())[:_MOST_DETAILS]
        ]
        diff = entry.diff.splitlines()
        lines += [plain(line, DIFF_COLOURS.get(line[:1], "")) for line in diff[:_MOST_DETAILS]]
        if diff[_MOST_DETAILS:]:
            lines.append(plain("The device's page has the whole change.", "$text-muted"))
        return f"{entry.kind.capitalize()} at {clock_time(entry.time)}", Content("\n").join(lines)

    async def _show_table(self, devices: str, at: float, first: str) -> None:
        if view := await self.app.push_screen_wait(
            view_chooser(f"{devices[:40]} as it was at {short_time(at)}", first)
        ):
            self.app.post_message(OpenOperation("show", {"view": view, "devices": devices, "at": iso_time(at)}))

    def _reading_before(self, entry: Entry) -> float:
        """A finding comes a little after what it was made of, so this goes back past the device's last event."""
        near = (row["entry"] for row in self._rows if 0 <= entry.time - row["entry"].time <= CAUSE_SECONDS)
        events = [each.event for each in near if each.device == entry.device and each.event and each.kind != "log"]
        return min((each.earliest for each in events), default=entry.time - 1)

    @work(exclusive=True, group="read")
    async def _keep_reading(self) -> None:
        if not self.rows_coming:
            await self.drawn()
        while True:
            began, since = time.monotonic(), self._since
            try:
                self._rows, self._folds, cut = await asyncio.to_thread(self._read, since, self._rows)
                if since == self._usual_since:
                    self.backend.timeline = self._rows, self._folds
                self._detailed = None  # more may have been folded under it
                if self._rows and self._remark == _READING:  # the gaps take far longer to work out than the events
                    self._remark = "", ""
                self.fill()
                self.rows_coming = False
                await self.drawn()
                await asyncio.sleep(_DRAWN_SECONDS)
                self._remark = await asyncio.to_thread(self._doubts, since, cut), "$text-warning"
            except USER_ERRORS as error:
                self._remark = f"✗ {error}", "$text-error"
            self._say_remark()
            await asyncio.sleep(max(_FOLLOW_SECONDS, _REST * (time.monotonic() - began)))
            while not self.is_current:
                await asyncio.sleep(0.2)

    def _say_remark(self) -> None:
        matches = self.grid.rows or not self._rows
        self.note.say(*(self._remark if matches else ("Nothing matches. Escape clears the filter.",)))

    def _names(self) -> list[str]:
        return [device.name for device in self.backend.runtime.inventory.select(self.devices)]

    def _read(self, since: float, shown: list[Row]) -> tuple[list[Row], dict[int, list[Row]], float | None]:
        """The rows, those folded under each, and the time before which some were left out."""
        history, now = self.backend.runtime.history, time.time()
        with history.kept_open():
            found, cut = entries(history, since, now, self._names())
            lives = history.ledger.lives(now, since)
        rows = rows_of(found, shown)
        under = folds(rows, lives)
        for row in rows:
            row[FOLDED] = len(under.get(id(row), ())) or None
        return rows, under, cut

    def _doubts(self, since: float, cut: float | None) -> str:
        history, names = self.backend.runtime.history, self._names()
        with history.kept_open():
            unread, gaps = coverage(history, names, since, time.time())
            dropped = dropped_since(history, names, since, "rows", "logs", "hosts")
        if len(unread) == len(names) and not dropped:
            return "No device was read in that time. The timeline grows while Palapa watches."
        doubts = [*dropped] if self._rows or dropped else ["No event was seen."]
        doubts += [f"Not read in that time: {some(unread, 3)}."] if unread else []
        doubts += gaps[1:3]  # the first only tells their age
        doubts += [f"Some events before {short_time(cut)} are left out."] if cut else []
        return " ".join(doubts)
