"""Asking how long to silence some devices, and why a finding is accepted."""

from datetime import date, datetime

from netops.checks.lifecycle.handling import close_accepted, rule_for
from netops.errors import InputError
from netops.inventory.entry import EntryError
from netops.job import Job
from netops.operations import OPERATIONS
from netops.results import Row
from palapa_tui.dashboard.widgets.form import Form, Values
from palapa_tui.dashboard.widgets.severity import place_of
from palapa_tui.runtime import Runtime

_END = ("end", "0")


class SilenceForm(Form):
    def __init__(self, runtime: Runtime, devices: str) -> None:
        super().__init__("Silence for maintenance", "Enter silence · Tab next · Esc cancel")
        self._runtime = runtime
        self.add("span", "For", "30m, 2h or 1d; “end” ends a silence")
        self.add("note", "Why", "for whoever reads it next")
        self.add("devices", "Devices", "core-1, core-* or site=north", devices)
        self.remark.say("Their findings are still listed, and are not sent. What is left at the end is sent.")

    def save(self, values: Values) -> str:
        if not values["span"]:
            raise EntryError("span", "Say for how long, such as 2h.")
        try:
            self._runtime.inventory.select(values["devices"])
        except InputError as error:
            raise EntryError("devices", str(error)) from None
        operation = OPERATIONS["silence"]
        arguments = values | ({"span": "", "end": True} if values["span"].lower() in _END else {})
        return operation.run(self._runtime, operation.with_defaults(arguments), Job(caller="dashboard")).summary


class AcceptForm(Form):
    def __init__(self, runtime: Runtime, finding: Row) -> None:
        super().__init__(f"Accept {finding['check']} on {place_of(finding)}", "Enter accept · Tab next · Esc cancel")
        self._runtime, self._finding = runtime, finding
        self.add("reason", "Why", "such as: the second supply is on order")
        self.add("until", "Until", "for good, or a day such as 2031-01-31")
        self.remark.say("This adds a rule to checks.accepted. No check reports the finding while the rule stands.")

    def save(self, values: Values) -> str:
        if not values["reason"]:
            raise EntryError("reason", "Say why. The reason is kept with the rule.")
        history, rule = self._runtime.history, rule_for(self._finding, values["reason"], _last_day(values["until"]))
        path = self._runtime.accept(rule)
        close_accepted(history.ledger, self._finding["id"], rule.reason, history.clock())
        return f"Accepted. To take it back, remove the rule from {path}."


def _last_day(typed: str) -> date | None:
    try:
        day = date.fromisoformat(typed) if typed else None
    except ValueError:
        raise EntryError("until", "Write a day as 2031-01-31, or leave it empty.") from None
    if day and day < datetime.now().astimezone().date():
        raise EntryError("until", f"{day} has passed.")
    return day
