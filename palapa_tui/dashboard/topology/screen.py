"""How the devices are cabled, with the faults marked."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.content import Content

from netops.checks.baseline import Baseline
from netops.checks.lifecycle.listing import knowledge
from netops.report import Report
from netops.results import Row
from netops.wording import count
from palapa_tui.dashboard.backend import Backend, TimedReport
from palapa_tui.dashboard.feed.state import NetworkState, with_effects
from palapa_tui.dashboard.topology.cabling import Cabling
from palapa_tui.dashboard.topology.drawing import COLUMNS, Line, align, details, folded_at_first, lines_of, rows_of
from palapa_tui.dashboard.widgets.ages import moment
from palapa_tui.dashboard.widgets.dialogs import TextDialog
from palapa_tui.dashboard.widgets.list_screen import ListScreen
from palapa_tui.dashboard.widgets.messages import OpenDevice, OpenDiscovery
from palapa_tui.dashboard.widgets.severity import TONES, account, question_about
from palapa_tui.dashboard.widgets.slices import in_slices
from palapa_tui.dashboard.widgets.text import dotted, toast
from palapa_tui.runtime import USER_ERRORS

_WIDE = 150  # columns, from which the details stand beside the tree
_ROWS_AT_FIRST = 60
_CABLE_WIDTH = 31  # enough for a cable between two ports of ordinary names
_LOOK_SECONDS = 0.5
_CABLES_SECONDS = 60  # between two readings of the store while no finding changes
_REST = 10  # times as long as one took


class TopologyScreen(ListScreen):
    """It opens on the store and follows it. The devices are asked only if it is stale and unwatched, or with a key."""

    DEFAULT_CSS = """
    TopologyScreen #boxes #details { height: 25%; min-height: 5; }
    TopologyScreen.wide #boxes { layout: horizontal; }
    TopologyScreen.wide #boxes #details { width: 36%; height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "device", "Device", id="topology.device"),
        Binding("space", "fold", "Fold", id="topology.fold"),
        Binding("z", "fold_all", "Unfold all, or fold all", show=False, id="topology.fold_all"),
        Binding("f", "faults", "Faults", id="topology.faults"),
        Binding("n", "fault(1)", "Next fault", show=False, id="topology.next"),
        Binding("p", "fault(-1)", "Previous fault", show=False, id="topology.previous"),
        Binding("o", "evidence", "Evidence of the fault", show=False, id="topology.evidence"),
        Binding("e,x", "explain", "Explain", id="topology.explain"),
        Binding("D", "discover", "Discover", tooltip="Add the neighbours to the inventory", id="topology.discover"),
        Binding("r", "read", "Read and check again", show=False, id="topology.read"),
    ]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend, "all", "a name, a port, a site or a fault")
        self.grid.tone = _tone
        self.grid.chosen = self.action_device
        self._lines: list[Line] = []
        self._causes: Mapping[int, Row | None] = {}
        self._folded: set[tuple[str, str]] = set()
        self._faults_only = self._reading = self._checked = False
        self._size_label = self._failure = self._doubt = ""
        self._shown_at = 0.0

    @property
    def _line(self) -> Line | None:
        return self.grid.current["line"] if self.grid.current else None

    def on_mount(self) -> None:
        self.listing.border_title = "Topology"
        self._follow_store()

    def on_resize(self) -> None:
        self.set_class(self.size.width >= _WIDE, "wide")
        # One neighbour with a long name must not push the states of all the rows out of view.
        room = self.size.width * (0.64 if self.size.width >= _WIDE else 1)
        self.grid.widest = max(_CABLE_WIDTH, int(room / 3))
        if self._lines:
            self.fill()

    def action_read(self) -> None:
        if not self._reading:
            self._reading = True
            self._read()

    def action_device(self) -> None:
        if (line := self._line) and line.node.device:
            self.app.post_message(OpenDevice(line.node.device.name))
        elif line:
            self.app.push_screen(TextDialog(line.node.name, details(line)))

    def action_discover(self) -> None:
        """From this device or, on a neighbour that the inventory lacks, from the one that hears it."""
        devices = (line.node.device for line in _way_up(self._line))
        self.app.post_message(OpenDiscovery(next((each.name for each in devices if each), "")))

    def action_fold(self) -> None:
        """On a leaf it folds the branch that the leaf is on."""
        if self.words or self._faults_only:
            toast(self.app, "Nothing is folded while the tree is filtered.")
        elif (line := self._line) and (branch := line if line.children else line.parent):
            self._folded ^= {branch.key}
            self.fill()

    def action_fold_all(self) -> None:
        self._folded = set() if self._folded else {line.key for line in self._lines if line.parent and line.children}
        self.fill()

    def action_faults(self) -> None:
        self._faults_only = not self._faults_only
        self.fill()

    def action_fault(self, step: int) -> None:
        start = self._lines.index(self._line) if self._line in self._lines else 0
        others = (self._lines[(start + step * away) % len(self._lines)] for away in range(1, len(self._lines) + 1))
        faulty = (each for each in others if each.severity != "ok" and all(word in each.words for word in self.words))
        if line := next(faulty, None):
            self._folded -= {each.key for each in _way_up(line)[1:]}
            self._draw(line)

    def action_evidence(self) -> None:
        if (line := self._line) and line.findings:
            accounts = (account(finding, self._causes.get(id(finding))) for finding in line.findings)
            self.app.push_screen(TextDialog(line.node.name, Content("\n\n").join(accounts)))

    def action_explain(self) -> None:
        if (line := self._line) and line.findings:
            self.post_message(question_about(line.findings[0], self._causes.get(id(line.findings[0]))))
        else:
            toast(self.app, "There is no finding on this row. Press n for the next fault.")

    def fill(self) -> None:
        self._draw(None)

    def details_of(self, row: Row) -> tuple[str, Content]:
        return row["line"].node.name, details(row["line"])

    @work(exclusive=True, group="draw")
    async def _draw(self, target: Line | None) -> None:
        rows = await in_slices(rows_of(self._lines, self._folded, self.words, self._faults_only))
        align(rows)
        filtered = bool(self.words or self._faults_only)
        places = {row["line"].key: at for at, row in enumerate(rows) if not row["context"]}
        way = _way_up(target or self._line)[: 1 if filtered else None]
        cursor = next((places[line.key] for line in way if line.key in places), next(iter(places.values()), 0))
        self.grid.show(rows, COLUMNS if rows else (), cursor)
        self.listing.border_subtitle = dotted("faults only" if self._faults_only else "", self._size_label)
        if self._reading:
            return
        if self._failure:
            self.note.say(self._failure, "$text-error")
        elif self._doubt:
            self.note.say(self._doubt, "$text-warning")
        elif not rows:
            self.note.say("Nothing matches. Escape clears the filter." if self.words else "No faults. f shows it all.")
        elif not any(line.node.cables for line in self._lines):
            self.note.say("No device hears a neighbour. Turn LLDP, CDP or MNDP on, then press r.")
        else:
            self.note.say("")

    @work(group="store")
    async def _follow_store(self) -> None:
        feed = self.backend.feed
        self.note.say("Reading the store…")
        await self.drawn()
        shown, took = feed.state, 0.0
        self._doubt, watched = _doubt(shown), shown.watcher and shown.watcher.running
        if not (shown.checked and await self._take_stored(shown)) or (self._doubt and not watched):
            self.action_read()
        while True:
            await asyncio.sleep(max(_LOOK_SECONDS, _REST * took))
            state, began = feed.state, time.monotonic()
            if self.is_current and not self._reading:
                due = _faults(state) != _faults(shown) or state.now - shown.now > _CABLES_SECONDS
                if due and max(state.checked.values(), default=0) > self._shown_at:
                    await self._take_stored(shown := state)
                if (doubt := _doubt(state)) != self._doubt:
                    self._doubt = doubt
                    self.fill()
            took = time.monotonic() - began

    async def _take_stored(self, state: NetworkState) -> bool:
        if not self._lines:
            self.note.say("Reading the store…")
        links = await self.backend.read("topology", {"style": "links", "stored": True})
        if self._reading or not links.rows:
            return False
        at, self._failure = max(state.checked.values()), ""
        failed = {name: answer.status for name, answer in state.answers.items() if answer.status != "ok"}
        return await self._take(TimedReport(links, failed, at), TimedReport(Report(rows=state.problems), {}, at))

    @work(group="read")
    async def _read(self) -> None:
        """The cabling is drawn as soon as it is known; the check that finds the faults takes longer."""
        self._failure, self._doubt, check = "", "", self.last("check")
        if not self._lines and (last := self.last("topology")):
            await self._take(last, check)
        links = await self.read("topology", {"style": "links"}, "Reading", self._shown_at)
        if not links.report.summary:
            problems = " ".join(links.report.problems)
            self._failure = f"✗ The cabling could not be read. {problems} Press r to try again."
        elif self._checked or await self._take(links, check):
            check = await self.read(
                "check", {"all": True}, "Looking for faults", self._shown_at if self._checked else 0
            )
            await self._take(links, check if check.report.summary else None)
            if not check.report.summary:
                self._failure = f"✗ Faults are not marked. {' '.join(check.report.problems)} Press r to try again."
        self._reading = False
        self.fill()

    async def _take(self, links: TimedReport, check: TimedReport | None) -> bool:
        findings = [row for row in check.report.rows if row["severity"] != "ok"] if check else []
        try:
            cabling, lines = await asyncio.to_thread(self._build, links.report.rows, findings, links.failed)
        except USER_ERRORS as error:
            self._failure = f"✗ {error} Press r to try again."
            return False
        first = folded_at_first(lines, _ROWS_AT_FIRST)
        faulty = {line.key for line in lines if line.node.severity_below != "ok"}
        self._folded = (self._folded if self._lines else first) - faulty
        self._lines, self._causes, self._checked = lines, cabling.causes, check is not None
        self._shown_at = min(links.at, (check or links).at)
        faults = "not checked"
        if check:
            faults = f"{count(len(findings), 'fault')} at {moment(check.at, time.time())}"
        devices = sum(node.asked for node in cabling.nodes.values())
        self._size_label = f"{count(devices, 'device')} · {count(len(cabling.cables), 'link')} · {faults}"
        self.fill()
        return True

    def _build(
        self, links: Sequence[Row], findings: Sequence[Row], failed: Mapping[str, str]
    ) -> tuple[Cabling, list[Line]]:
        runtime = self.backend.runtime
        since = time.time() - runtime.check_settings.remember_days * 86_400
        remembered = Baseline.load(runtime.history, since).links() if failed else ()
        inventory = runtime.inventory
        cabling = Cabling(inventory, inventory.select(self.devices), links, findings, failed, remembered)
        return cabling, lines_of(cabling)


def _doubt(state: NetworkState) -> str:
    """Why a device that is drawn with no fault may have one."""
    names = list(state.health or state.checked)
    if not state.checked or not state.is_stale(min(state.checked.get(name, 0) for name in names)):
        return ""
    return f"{knowledge(state.checked, names, state.now)} Press r to check now."


def _faults(state: NetworkState) -> set[tuple[str, str]]:
    return {(row["id"], row["severity"]) for row in with_effects(state.problems)}


def _way_up(line: Line | None) -> list[Line]:
    way = []
    while line:
        way.append(line)
        line = line.parent
    return way


def _tone(row: Row, column: str) -> str | None:
    line: Line = row["line"]
    own = "ok" if line.twice else line.node.severity
    severity = {"device": own, "link": line.link_severity, "state": line.severity}[column]
    if severity != "ok":
        return TONES[severity]
    return "muted" if column != "device" or line.twice or row["context"] else None
