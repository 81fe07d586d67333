"""The stored findings, the worst first, and what a person can say of each."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.content import Content

from netops.checks.lifecycle.handling import acknowledge
from netops.checks.lifecycle.listing import finding_rows, knowledge
from netops.results import Row
from netops.rows import cell_text
from netops.wording import count, some, span
from palapa_tui.dashboard.backend import Backend, TimedReport
from palapa_tui.dashboard.findings.coverage import coverage, passed
from palapa_tui.dashboard.findings.forms import AcceptForm
from palapa_tui.dashboard.findings.rows import MARK, concerning, counted, key_of, places, rows_of
from palapa_tui.dashboard.widgets import exporting
from palapa_tui.dashboard.widgets.ages import age, is_old
from palapa_tui.dashboard.widgets.column_widths import NARROW
from palapa_tui.dashboard.widgets.dialogs import TextDialog
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.list_screen import ListScreen
from palapa_tui.dashboard.widgets.messages import OpenDevice, OpenTimeline, SilenceDevices
from palapa_tui.dashboard.widgets.severity import TONES, account, question_about
from palapa_tui.dashboard.widgets.text import dotted, plain, toast
from palapa_tui.runtime import USER_ERRORS

_GRADES = ("severity", MARK)
_CLEARED_SECONDS = 7 * 86_400
_FEED_SECONDS = 2
_BEFORE_SECONDS = 3600  # of the timeline, ahead of a finding


class FindingsScreen(ListScreen):
    """`finding` is the id of the one to start on. With `check`, the devices are read at once."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "acknowledge", "Ack", tooltip="Acknowledge: someone has it in hand", id="findings.acknowledge"),
        Binding("s", "silence(False)", "Silence", tooltip="Silence its device for a time", id="findings.silence"),
        Binding("A", "accept", "Accept", tooltip="Accept it, with a reason", id="findings.accept"),
        Binding("e,x", "explain", "Explain", id="findings.explain"),
        Binding("r", "check", "Check", tooltip="Read the devices and check them now", id="findings.check"),
        Binding("space", "fold", "Effects", tooltip="Show its effects, or fold them", id="findings.fold"),
        Binding("S", "silence(True)", "Silence site", tooltip="Silence its whole site", id="findings.silence_site"),
        Binding("c", "cleared", "Cleared", tooltip="List last week's cleared ones too, or not", id="findings.cleared"),
        Binding("enter", "open", "Evidence", id="findings.open"),
        Binding("d", "device", "Device", id="findings.device"),
        Binding("t", "timeline", "Timeline", tooltip="What happened around it", id="findings.timeline"),
        Binding("H", "hardening", "Check with or without hardening", show=False, id="findings.hardening"),
        Binding("m", "copy(True)", "Copy the lines that mend it", show=False, id="findings.copy_mend"),
        Binding("y", "copy(False)", "Copy the finding and its evidence", show=False, id="findings.copy"),
    ]

    def __init__(self, backend: Backend, devices: str = "all", finding: str = "", check: bool = False) -> None:
        super().__init__(backend, devices, "critical  core-1  ospf  silenced  or any word")
        self.grid.tone, self.grid.chosen = self._tone, self.action_open
        self._feed, self._wanted, self._check_at_once = backend.feed, finding, check
        self._names: set[str] = set()
        self._unfolded: set[str] = set()
        self._cleared: Sequence[Row] | None = None
        self._unstored: Sequence[Row] | None = None  # what a check found and could not store, as on a full disk
        self._last_check: TimedReport | None = None
        self._revision = self._feed.state.revision
        self._hardening = self._checking = self._explain_when_done = self._stale = False
        self._problems = ""

    def on_mount(self) -> None:
        self._feed.observers.append(self._follow)
        self._names = set(self._feed.sites or ()) if self.devices == "all" else set()
        self.fill()
        if self._wanted or not self._names:
            self._select()
        if self._check_at_once or any(run.arguments.get("devices") == self.devices for run in self.backend.checks):
            self.action_check()

    def on_unmount(self) -> None:
        self._feed.observers.remove(self._follow)

    def on_resize(self) -> None:
        if not self.is_opening:
            self.fill()

    def on_screen_resume(self) -> None:
        if not self.is_opening:
            self.fill()

    def action_check(self) -> None:
        if not self._checking:
            self._checking = True
            self._check()

    def action_hardening(self) -> None:
        if not self._checking:
            self._hardening = not self._hardening
            self.action_check()

    def action_fold(self) -> None:
        if (row := self.grid.current) and row["finding"]:
            self._wanted = key_of(row["cause"] or row["finding"])
            self._unfolded ^= {self._wanted}
            self.fill()

    def action_cleared(self) -> None:
        if self._cleared is None:
            self._read_cleared()
        else:
            self.workers.cancel_group(self, "cleared")
            self._cleared = None
            self.fill()

    def action_open(self) -> None:
        if row := self.grid.current:
            self.app.push_screen(TextDialog(*self.details_of(row, whole=True)))

    def action_explain(self) -> None:
        row = self.grid.current
        if self._checking and not self.grid.cursor and (self._stale or not (row and row["finding"])):
            self._explain_when_done = True
            toast(self.app, "The worst finding will be explained when the check ends.")
        elif row and row["finding"]:
            self.post_message(question_about(row["finding"], row["cause"]))
        else:
            toast(self.app, "There is no finding here to explain.")

    def action_device(self) -> None:
        if finding := self._current:
            self.app.post_message(OpenDevice(finding["device"], finding["subject"]))

    def action_timeline(self) -> None:
        if finding := self._current:
            opened = self._feed.state.opened.get(key_of(finding))
            ends = ",".join(f'"{finding[end]}"' for end in ("device", "far_device") if self._is_listed(finding[end]))
            since = opened - _BEFORE_SECONDS if opened else time.time() - _CLEARED_SECONDS
            self.app.post_message(OpenTimeline(ends or "all", since, opened))

    def action_silence(self, whole_site: bool) -> None:
        device = self.backend.runtime.inventory.get(self._current["device"]) if self._current else None
        if device and whole_site and not device.site:
            toast(self.app, f"{device.name} has no site in the inventory.", "warning")
        else:
            self.app.post_message(
                SilenceDevices((f"site={device.site}" if whole_site else device.name) if device else "")
            )

    def action_acknowledge(self) -> None:
        if finding := self._standing():
            self._acknowledge(finding["id"])

    def action_accept(self) -> None:
        def done(outcome: str | None) -> None:
            self._feed.poke()
            if outcome:
                toast(self.app, outcome)

        if finding := self._standing():
            self.app.push_screen(AcceptForm(self.backend.runtime, finding), done)

    @work(group="copy")
    async def action_copy(self, mend: bool) -> None:
        if not mend and (row := self.grid.current):
            await exporting.copy(self.app, self.details_of(row, whole=True)[1].plain, "the finding")
        elif mends := (self._current or {}).get("mend"):
            # The lines of two devices must never be pasted into one.
            lines = "\n".join(map(cell_text, mends[0]["lines"]))
            await exporting.copy(self.app, lines, f"the lines for {mends[0]['device']}")
        else:
            toast(self.app, "Palapa knows no lines that mend this.")

    def fill(self) -> None:
        state, grid, findings = self._feed.state, self.grid, self._findings()
        self._unfolded |= {
            key_of(top) for top in findings if self._wanted and self._wanted in map(key_of, top["effects"])
        }
        rows = [*rows_of(findings, self._unfolded, self.words)]
        rows += [self._the_rest(self._last_check, findings)] if self._last_check and not self.words else []
        held = self._wanted or (grid.current and grid.current["key"])
        cursor = next((at for at, row in enumerate(rows) if row["key"] == held), None)
        if cursor is not None:
            self._wanted = ""
        states = ("state",) if any(row["state"] for row in rows) else ()
        grade, *about = (
            (MARK, "problem") if self.app.size.width < NARROW else ("severity", "check", "subject", "message")
        )
        columns = (grade, "age", *states, "device", *about) if findings else ("severity", "message")
        checked = [at for name, at in state.checked.items() if self.devices == "all" or name in self._names]
        latest = max([*checked, self._last_check.at] if self._last_check else checked, default=None)
        self._stale = state.is_stale(latest)
        grid.show(rows, columns if rows else (), min(grid.cursor, len(rows)) if cursor is None else cursor)
        title = "Findings" if self.devices == "all" else f"Findings: {self.devices[:60]}"
        self.listing.border_title = plain(title if self._cleared is None else f"{title}, and a week's cleared ones")
        when = f"checked {span(max(0, time.time() - latest))} ago" if latest else ""
        self.listing.border_subtitle = dotted(*counted(findings), when)
        if not self._checking:
            self.note.say(*self._remark(bool(findings), bool(rows)))
        most = max(8, self.app.size.height // 2 - 1)
        self.listing.styles.height = min(len(rows) + 4, most) + 2 * self.note.display if rows else "1fr"

    def details_of(self, row: Row, whole: bool = False) -> tuple[str, Content]:
        if finding := row["finding"]:
            return dotted(f"Evidence: {finding['check']}", finding.get("id")), account(finding, row["cause"], whole)
        return "What was checked, and what was not", coverage(row["outcomes"], self.devices, self._hardening)

    @property
    def _current(self) -> Row | None:
        return self.grid.current["finding"] if self.grid.current else None

    def _is_listed(self, name: str | None) -> bool:
        return bool(name and self.backend.runtime.inventory.get(name))

    def _standing(self) -> Row | None:
        if (finding := self._current) and finding.get("id") and finding["state"] != "cleared":
            return finding
        toast(self.app, "That is for a stored finding that still stands.")
        return None

    def _findings(self) -> Sequence[Row]:
        found = self._feed.state.problems if self._unstored is None else self._unstored
        found = [*found, *(self._cleared or ())]
        return found if self.devices == "all" else concerning(found, self._names)

    def _tone(self, row: Row, column: str) -> str | None:
        if not (finding := row["finding"]):
            return "good" if column in _GRADES and row["passed"] and not row["old"] else "muted"
        if column in _GRADES and finding.get("state") != "cleared":
            return TONES[finding["severity"]]
        return "muted" if row["cause"] or row["state"] or self._stale else None

    def _remark(self, any_findings: bool, any_rows: bool) -> tuple[str, str]:
        state, check = self._feed.state, f"Press {key_hint(self.app, 'findings.check')} to check now."
        if problems := "\n".join(filter(None, (self._problems, state.error and f"✗ {state.error}"))):
            return problems, "$text-error"
        if any_findings and not any_rows:
            return "Nothing matches. Escape clears the filter.", ""
        if not (names := self._names) or (self._last_check and not state.is_stale(self._last_check.at)):
            return "", ""
        if state.checked.keys().isdisjoint(names):
            return f"Nothing has been checked yet. {check}", "$text-warning"
        lead = "" if any_rows else "No finding stands. "
        if state.is_stale(min(state.checked.get(name, 0) for name in names)):
            return f"{lead}{knowledge(state.checked, sorted(names), time.time())} {check}", "$text-warning"
        if lead and (unwell := sorted(name for name in names if state.health.get(name, "ok") != "ok")):
            return f"{lead}Not lately answered: {some(unwell, 3)}. {check}", "$text-warning"
        return lead.strip(), "$text-success"

    def _the_rest(self, check: TimedReport, findings: Sequence[Row]) -> Row:
        number = len(passed(check.report.rows))
        checks, old = count(number, "check"), is_old(check.at)
        when = f" {age(time.time() - check.at)} ago" if old else ""
        return dict.fromkeys(("finding", "cause", "state")) | {
            "severity": "✓ ok" if number else "· none",
            MARK: "✓" if number else "·",
            "device": "the rest",
            "check": f"{checks} passed{when}",
            "problem": f"{checks} passed{when}",
            "message": "" if findings or check.report.status else f"Nothing wrong was found by {checks}.",
            "key": "the rest",
            "passed": number,
            "old": old,
            "outcomes": check.report.rows,
        }

    def _follow(self) -> None:
        if self._revision != (revision := self._feed.state.revision):
            self._revision = revision
            if self._last_check and max(self._feed.state.checked.values(), default=0) > self._last_check.at:
                self._unstored = None
            if self._cleared is not None:
                self._cleared = [row for row in self._cleared if row["id"] not in self._feed.state.opened]
                self._read_cleared()
        if self.is_current:
            self.fill()

    @work(group="select")
    async def _select(self) -> None:
        runtime = self.backend.runtime
        try:
            self._names = await asyncio.to_thread(
                lambda: {each.name for each in runtime.inventory.select(self.devices)}
            )
        except USER_ERRORS as error:
            self._problems = f"✗ {error}"
        self.fill()
        if self._wanted:  # it no longer stands
            self._read_cleared()

    @work(exclusive=True, group="cleared")
    async def _read_cleared(self) -> None:
        runtime, now = self.backend.runtime, time.time()
        try:
            rows = await asyncio.to_thread(lambda: finding_rows(runtime.history, now, now - _CLEARED_SECONDS))
            self._cleared = [row for row in rows if row["state"] == "cleared"]
        except USER_ERRORS as error:
            toast(self.app, str(error), "error")
        self.fill()
        self._wanted = ""

    @work(group="acknowledge")
    async def _acknowledge(self, finding: str) -> None:
        runtime = self.backend.runtime
        try:
            await asyncio.to_thread(lambda: acknowledge(runtime.history.ledger, finding, "", time.time()))
        except USER_ERRORS as error:
            toast(self.app, str(error), "error")
        else:
            toast(self.app, f"Acknowledged {finding}. It is told again only if it worsens or clears.")
        self._feed.poke()

    @work(group="check")
    async def _check(self) -> None:
        reading = await self.read("check", {"all": True, "hardening": self._hardening}, "Checking")
        report = reading.report
        if report.summary:
            self._problems = "\n".join(f"✗ {problem}" for problem in report.problems)
            found, stored = [row for row in report.rows if row["severity"] != "ok"], await self._settled()
            # A watcher's later reading may have cleared one, but then the check reports no failure.
            lost = not places(found) <= places(stored) and (report.problems or not stored)
            self._last_check, self._unstored = reading, found if lost else None
        else:
            self._problems = f"✗ The check did not run. {' '.join(report.problems)} Press r to try again."
        self._checking = False
        self.fill()
        if self._explain_when_done and self.is_active:
            self._explain_when_done = False
            self.grid.action_jump(0)
            self.action_explain()

    async def _settled(self) -> Sequence[Row]:
        """The stored findings, once the feed has them too. Until then the list is that from before the check."""
        runtime, stored = self.backend.runtime, []
        self._feed.poke()
        with suppress(TimeoutError, *USER_ERRORS):
            stored = await asyncio.to_thread(lambda: finding_rows(runtime.history, time.time()))
            async with asyncio.timeout(_FEED_SECONDS):
                while places(self._feed.state.problems) != places(stored):
                    await asyncio.sleep(0.05)
        return stored
