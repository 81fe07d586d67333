"""What has happened, the newest first, and any table as it was at one of those moments."""

import asyncio
import time
from collections import Counter
from datetime import datetime
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.content import Content

from netops.history.timeline import Entry, coverage, entries
from netops.history.times import HOW_WRITTEN, clock_time, iso_time, past_time
from netops.results import Row
from netops.rows import cell_text
from netops.wording import count, some
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.widgets.column_widths import NARROW, short_ports
from palapa_tui.dashboard.widgets.dialogs import InputDialog
from palapa_tui.dashboard.widgets.list_screen import ListScreen
from palapa_tui.dashboard.widgets.messages import OpenDevice, OpenFindings, OpenOperation, OpenPort
from palapa_tui.dashboard.widgets.severity import DIFF_COLOURS
from palapa_tui.dashboard.widgets.text import dotted, plain
from palapa_tui.dashboard.widgets.view_chooser import view_chooser
from palapa_tui.runtime import USER_ERRORS

_SPANS = {"Hour": 3600, "Day": 86_400, "Week": 7 * 86_400}
_FOLLOW_SECONDS = 3
_REST = 20  # times as long as a reading of the store took
_CAUSE_SECONDS = 120  # between an event and its finding, at most
_MOST_DETAILS = 300  # lines
_GOOD = ("cleared", "closed", "up", "answers")
_BAD = ("opened", "worse", "returned", "down", "err-disabled", "gone", "restarted")


class TimelineScreen(ListScreen):
    """It starts with the last day, or at `since`. The cursor goes to the event nearest `at`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "table(False)", "As it was", tooltip="A table as it was then", id="timeline.then"),
        Binding("b", "table(True)", "Before", tooltip="A table as it was just before", id="timeline.before"),
        *(Binding(str(at), f"span({seconds})", name, tooltip=f"The last {name.lower()}", id=f"timeline.{name.lower()}")
          for at, (name, seconds) in enumerate(_SPANS.items(), 1)),
        Binding("t", "since", "Since", tooltip="Since a time that you type", id="timeline.since"),
        Binding("v", "everywhere", "All devices", tooltip="A table of all devices at a time", id="timeline.table"),
        Binding("d", "open", "Open", tooltip="Open its finding, port or device", id="timeline.open"),
        Binding("L", "logs", "Log lines", tooltip="Hide the log lines, or show them", id="timeline.logs"),
    ]  # fmt: skip

    def __init__(
        self, backend: Backend, devices: str = "all", since: float | None = None, at: float | None = None
    ) -> None:
        super().__init__(backend, devices, "core-1  config  link down  -log  or any word")
        self.grid.tone = lambda row, column: row["tone"] if column in row["toned"] else None
        self.grid.chosen = lambda: self.action_table(False)
        self._since = since or min(time.time() - _SPANS["Day"], (at or time.time()) - _SPANS["Hour"])
        self._at = at
        self._rows: list[Row] = []
        self._remark = "Reading the store…", ""
        self._with_logs = True

    def on_mount(self) -> None:
        self.listing.styles.height = "2fr"
        self.fill()
        self._keep_reading()

    def on_resize(self) -> None:
        self.fill()

    def action_span(self, seconds: float) -> None:
        self._since = time.time() - seconds
        self._keep_reading()

    @work(exclusive=True, group="ask")
    async def action_since(self) -> None:
        if since := await self._ask_time("Show what happened since", ""):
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
        if at := await self._ask_time("Show a table as it was at", here):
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
        grid, rows = self.grid, self._rows if self._with_logs else [row for row in self._rows if row["kind"] != "log"]
        for word in self.words:
            if word.startswith("-") and word[1:]:
                rows = [row for row in rows if word[1:] not in row["words"]]
            else:
                rows = [row for row in rows if word in row["words"]]
        cursor = 0
        if self._at and rows:
            wanted, self._at = self._at, None
            cursor = min(range(len(rows)), key=lambda at: abs(rows[at]["entry"].time - wanted))
        elif grid.current and grid.cursor:  # at the top it stays with the newest
            cursor = next((at for at, row in enumerate(rows) if row["entry"] == grid.current["entry"]), 0)
        about = ("event",) if self.app.size.width < NARROW else ("subject", "message")
        grid.widest = 28
        grid.show(rows, ("time", "device", "kind", *about) if rows else (), cursor)
        scope = "" if self.devices == "all" else f" of {self.devices[:60]}"
        self.listing.border_title = plain(f"Timeline{scope} since {_short(self._since)[:-3]}, newest first")
        kinds = [f"{number:,} {kind}" for kind, number in Counter(row["kind"] for row in rows).most_common(4)]
        shown = count(len(self._rows), "event")
        self.listing.border_subtitle = dotted(
            shown if len(rows) == len(self._rows) else f"{len(rows):,} of {shown}", *kinds
        )
        self.note.say(*(self._remark if rows or not self._rows else ("Nothing matches. Escape clears the filter.",)))

    def details_of(self, row: Row) -> tuple[str, Content]:
        entry: Entry = row["entry"]
        lines = [
            plain(cell_text(f"{entry.device} {entry.subject}").strip() + ": ", "bold") + plain(cell_text(entry.message))
        ]
        if (event := entry.event) and entry.kind != "log" and entry.time == event.time > event.earliest + 1:
            lines.append(plain(f"It happened after the reading of {_short(event.earliest)}.", "$text-muted"))
        lines += [plain(f"· {cell_text(each)}", "$text-muted") for each in entry.also[:_MOST_DETAILS]]
        diff = entry.diff.splitlines()
        lines += [plain(line, DIFF_COLOURS.get(line[:1], "")) for line in diff[:_MOST_DETAILS]]
        if diff[_MOST_DETAILS:]:
            lines.append(plain("The device's page has the whole change.", "$text-muted"))
        return f"{entry.kind.capitalize()} at {clock_time(entry.time)}", Content("\n").join(lines)

    async def _ask_time(self, title: str, typed: str | None) -> float | None:
        prompt = HOW_WRITTEN
        while typed := await self.app.push_screen_wait(InputDialog(title, prompt, typed or "")):
            try:
                return past_time(typed, time.time())
            except USER_ERRORS as error:
                prompt = f"✗ {error}"
        return None

    async def _show_table(self, devices: str, at: float, first: str) -> None:
        if view := await self.app.push_screen_wait(view_chooser(f"{devices[:40]} as it was at {_short(at)}", first)):
            self.app.post_message(OpenOperation("show", {"view": view, "devices": devices, "at": iso_time(at)}))

    def _reading_before(self, entry: Entry) -> float:
        """A finding comes a little after what it was made of, so this goes back past the device's last event."""
        near = (row["entry"] for row in self._rows if 0 <= entry.time - row["entry"].time <= _CAUSE_SECONDS)
        events = [each.event for each in near if each.device == entry.device and each.event and each.kind != "log"]
        return min((each.earliest for each in events), default=entry.time - 1)

    @work(exclusive=True, group="read")
    async def _keep_reading(self) -> None:
        while True:
            began = time.monotonic()
            try:
                rows, self._remark = await asyncio.to_thread(self._read, self._since, self._rows)
            except USER_ERRORS as error:
                rows, self._remark = self._rows, (f"✗ {error}", "$text-error")
            self._rows = rows
            self.fill()
            await asyncio.sleep(max(_FOLLOW_SECONDS, _REST * (time.monotonic() - began)))
            while not self.is_current:
                await asyncio.sleep(0.2)

    def _read(self, since: float, shown: list[Row]) -> tuple[list[Row], tuple[str, str]]:
        """A row that is shown already is used again, so that its details keep their place."""
        runtime, now = self.backend.runtime, time.time()
        names = [device.name for device in runtime.inventory.select(self.devices)]
        with runtime.history.kept_open():
            found, cut = entries(runtime.history, since, now, names)
            unread, gaps = coverage(runtime.history, names, since, now)
        known = {(row["entry"].time, row["words"]): row for row in shown}
        rows = [known.pop((each.time, _words(each)), None) or _row(each) for each in reversed(found)]
        if len(unread) == len(names):
            doubts = ["No device was read in that time. The timeline grows while Palapa watches."]
        else:
            doubts = [f"Not read in that time: {some(unread, 3)}."] if unread else []
            doubts += gaps[1:3]  # the first only tells their age
            doubts += [f"Some events before {_short(cut)} are left out."] if cut else []
            doubts = doubts if rows else ["No event was seen.", *doubts]
        return rows, (" ".join(doubts), "$text-warning")


def _short(at: float) -> str:
    return f"{datetime.fromtimestamp(at).astimezone():%a %H:%M:%S}"


def _words(entry: Entry) -> str:
    return f"{entry.device} {entry.kind} {entry.subject} {short_ports(entry.subject)} {entry.message}".casefold()


def _row(entry: Entry) -> Row:
    first = entry.message.partition(" ")[0].rstrip(":")
    tone = "good" if first in _GOOD else "bad" if first in _BAD else "warning" if entry.kind == "config" else None
    tone = tone or ("bad" if entry.kind == "reachability" else None)
    logged = entry.kind == "log"
    return {
        "time": _short(entry.time),
        "device": entry.device,
        "kind": entry.kind,
        "subject": short_ports(entry.subject),
        "message": entry.message,
        "event": short_ports(entry.message if logged else f"{entry.subject} {entry.message}".strip()),
        "tone": "muted" if logged else tone,
        "toned": ("time", "device", "kind", "subject", "message", "event") if logged else ("kind", "message", "event"),
        "words": _words(entry),
        "entry": entry,
    }
