"""What is known of each device, as the rows of the Devices pane: kept in order, and quick to filter."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from netops.errors import LACKS_PASSWORD, InputError
from netops.inventory import Device, Inventory
from netops.results import CommandResult, Row
from netops.rows import cell_text
from palapa_tui.dashboard.feed.state import GRAVITY, NetworkState
from palapa_tui.dashboard.widgets.ages import age
from palapa_tui.dashboard.widgets.grid import sorted_rows
from palapa_tui.dashboard.widgets.severity import SYMBOLS

COLUMNS = ("name", "state", "platform", "site", "role", "host", "finding")
NO_PASSWORD = "○ no password"
# A refused or skipped command never reached the device, so it says nothing of its state. The worst come first.
STATES = {
    "unreachable": "✗ unreachable",
    "timeout": "✗ timeout",
    "auth_failed": "✗ login",
    "host_key_changed": "✗ host key",
    "ssh_incompatible": "✗ ssh",
    "": "○ -",
    "ok": "● up",
    "device_error": "● up",
}
_RANKS = {"state": [text[0] for text in STATES.values()], "finding": [*(SYMBOLS[each] for each in GRAVITY), ""]}
_MOST_TO_HINT_AMONG = 200  # devices; among thousands, a hint takes longer than a key may


class DeviceRows:
    """`changed` is called when a state has changed. `heard` is told each answer.
    `errors` holds why a device failed, where that is known.

    A device's state is the later of what the store has and what this process has just heard.
    """

    def __init__(
        self, findings: Mapping[str, Row], changed: Callable[[], None], heard: Callable[[str, str, str], None]
    ) -> None:
        self.inventory = Inventory()
        self.rows: dict[str, Row] = {}
        self.statuses: dict[str, str] = {}
        self.errors: dict[str, str] = {}
        self.findings = findings
        self.stale: set[tuple[str, str]] = set()  # of a device and a column
        self._heard: dict[str, float] = {}
        self._network = NetworkState()
        self._shown: object = None
        self._changed, self._pass_on = changed, heard
        self._texts: dict[str, str] = {}
        self._sorted: dict[tuple[str, bool], list[Row]] = {}

    def fill(self, inventory: Inventory) -> None:
        """A device whose entry has changed may be another one, so its state is forgotten."""
        for name in [name for name in self.statuses if inventory.get(name) != self.inventory.get(name)]:
            del self.statuses[name]
            self.errors.pop(name, None)
            self._heard[name] = time.time()
            self._pass_on(name, "", "")
        self.inventory, self._sorted = inventory, {}
        self.rows = {device.name: _row(device, self.statuses.get(device.name, "")) for device in inventory}
        self._texts = {device.name: _words(device) for device in inventory}
        self.catch_up()

    def note(self, name: str, status: str, error: str | None = None) -> None:
        if status in STATES and (row := self.rows.get(name)):
            self._heard[name] = time.time()
            self._pass_on(name, status, error or "")
            if error or status != self.statuses.get(name) or (name, "state") in self.stale:
                self.statuses[name], self.errors[name], row["state"] = status, error or "", STATES[status]
                self._changed()

    def follow(self, network: NetworkState) -> None:
        self._network, self.findings = network, network.worst

    def note_results(self, results: Iterable[CommandResult]) -> None:
        for result in results:
            self.note(result.device, result.status, result.error if result.status != "device_error" else None)

    def catch_up(self) -> bool:
        """Bring each row's state and finding up to date. False if nothing that shows has changed."""
        network, fresh_since, self.stale = self._network, self._network.fresh_since, set()
        for name, row in self.rows.items():
            answer, heard = network.answers.get(name), self._heard.get(name, 0)
            if answer and answer.time > heard:
                self.statuses[name], heard, self.errors[name] = answer
                self._heard[name] = heard
            elif answer and answer.status == self.statuses.get(name) and not self.errors.get(name):
                self.errors[name] = answer.reason
            status = self.statuses.get(name, "")
            row["state"] = NO_PASSWORD if self.errors.get(name, "").startswith(LACKS_PASSWORD) else STATES[status]
            if status and heard < fresh_since:
                self.stale.add((name, "state"))
                row["state"] = f"○ {age(network.now - heard)} ago" if row["state"][0] == "●" else row["state"]
            found = self.findings.get(name)
            row["finding"] = f"{SYMBOLS[found['severity']]} {found['check']}" if found else ""
            if found and network.checked.get(found["device"], 0) < fresh_since:
                self.stale.add((name, "finding"))
        shown = [(row["state"], row["finding"]) for row in self.rows.values()], self.stale, network.revision
        before, self._shown = self._shown, (*shown, dict(self.errors), network.now // 60)
        return before != self._shown

    @property
    def faulty(self) -> set[str]:
        return {name for name, row in self.rows.items() if _has_fault(row)}

    def dated(self, name: str, column: str) -> str:
        """What goes before a failure or a finding that is stale."""
        if (name, column) not in self.stale or (column == "finding" and name not in self.findings):
            return ""
        time = self._heard[name] if column == "state" else self._network.checked.get(self.findings[name]["device"])
        return f"{age(self._network.now - time)} ago: " if time else ""

    def finding_of(self, name: str) -> str:
        """The device's worst finding as a sentence. It may have been found at the far end of a link."""
        if not (found := self.findings.get(name)):
            return ""
        place = f"{'' if found['device'] == name else found['device']} {found['subject']}".strip()
        return cell_text(f"{SYMBOLS[found['severity']]} {place}{': ' if place else ''}{found['message']}")

    def select(self, typed: str, faults_only: bool, order: tuple[str, bool] | None) -> list[Row]:
        """Plain words are looked for in every column. A selector that fits nothing is an InputError.

        With no `order`, the devices that have a fault come first.
        """
        rows = self._in_order(order) if order else sorted(self.rows.values(), key=_urgency)
        if faults_only:
            rows = [row for row in rows if _has_fault(row)]
        if typed.casefold() == "all" or any(sign in typed for sign in "=*?[,"):
            names = {device.name for device in self._selected(typed)}
            return [row for row in rows if row["name"] in names]
        for word in typed.casefold().split():
            rows = [
                row
                for row in rows
                if word in self._texts[row["name"]] or word in row["state"] or word in row["finding"]
            ]
        return rows

    def _selected(self, selector: str) -> list[Device]:
        try:
            return self.inventory.select(selector, hints=len(self.inventory) <= _MOST_TO_HINT_AMONG)
        except InputError:
            with suppress(InputError):  # its last word may be half typed
                return self.inventory.select(f"{selector}*", hints=False)
            raise

    def _in_order(self, order: tuple[str, bool]) -> list[Row]:
        column, descending = order
        if ranks := _RANKS.get(column):
            return sorted(self.rows.values(), key=lambda row: ranks.index(row[column][:1]), reverse=descending)
        if order not in self._sorted:
            self._sorted[order] = sorted_rows(list(self.rows.values()), column, descending)
        return self._sorted[order]


def _has_fault(row: Row) -> bool:
    return bool(row["finding"] or row["state"].startswith("✗"))


def _urgency(row: Row) -> tuple[bool, int]:
    return row["state"][0] != "✗", _RANKS["finding"].index(row["finding"][:1])


def _row(device: Device, status: str) -> Row:
    own = {"state": STATES[status], "finding": ""}
    return {column: own[column] if column in own else getattr(device, column) for column in COLUMNS}


def _words(device: Device) -> str:
    parts = device.name, device.platform, device.site, device.role, device.host, *device.tags
    return " ".join(filter(None, parts)).casefold()
