"""Findings as the rows of a list, each effect folded under its cause."""

import time
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from datetime import datetime
from typing import Any

from netops.results import Row
from palapa_tui.dashboard.widgets.ages import age
from palapa_tui.dashboard.widgets.column_widths import short_ports, to_the_point
from palapa_tui.dashboard.widgets.severity import SYMBOLS, place_of

MARK = " "  # the column of a narrow screen that has the severity as its symbol alone
_BRIEF_STATES = {"open": "", "acknowledged": "acked"}
_COUNTED_STATES = ("acknowledged", "silenced", "cleared")


def key_of(finding: Row) -> str:
    """One that could not be stored has no id."""
    return str(finding.get("id") or (finding["check"], finding["device"], finding["subject"]))


def places(findings: Sequence[Row]) -> set[tuple[str, str, str]]:
    return {(each["check"], each["device"], each["subject"]) for top in findings for each in (top, *top["effects"])}


def concerning(findings: Sequence[Row], devices: Container[str]) -> list[Row]:
    """A cause on another device is kept, since it explains an effect on these."""
    return [
        top
        for top in findings
        if any(each["device"] in devices or each.get("far_device") in devices for each in (top, *top["effects"]))
    ]


def counted(findings: Sequence[Row]) -> list[str]:
    states = Counter(each.get("state", "open") for each in findings)
    counts = Counter(each["severity"] for each in findings if each.get("state") != "cleared")
    parts = [
        f"{symbol} {counts[name]:,} {name}" + ("s" if name == "warning" and counts[name] > 1 else "")
        for name, symbol in SYMBOLS.items()
        if counts[name]
    ]
    return parts + [f"{states[state]:,} {state}" for state in _COUNTED_STATES if states[state]]


def rows_of(findings: Sequence[Row], unfolded: Container[str], words: Sequence[str]) -> Iterator[Row]:
    """An effect that fits the filter's `words` is shown under its cause, folded or not."""
    for cause in findings:
        effects = [each for each in cause["effects"] if _fits(each, words)] if words else []
        if effects or _fits(cause, words):
            effects = effects or (cause["effects"] if key_of(cause) in unfolded else [])
            fold = f" {'▾' if effects else '▸'}{len(cause['effects']):,}" if cause["effects"] else ""
            yield _FindingRow(cause, None, "", fold)
            yield from (_FindingRow(each, cause, "└ " if each is effects[-1] else "├ ", "") for each in effects)


def _fits(finding: Row, words: Sequence[str]) -> bool:
    if not words:
        return True
    fields = (str(finding.get(name) or "") for name in ("id", "state", "severity", "check", "message", "note"))
    text = " ".join([place_of(finding), short_ports(finding["subject"]), *fields]).casefold()
    return all(word in text for word in words)


class _FindingRow(dict[str, Any]):
    """Its cells are worded when they are first drawn, so that thousands of findings open as quickly as ten."""

    def __init__(self, finding: Row, cause: Row | None, guide: str, fold: str) -> None:
        state = finding.get("state", "open")
        if state == "cleared" and finding["note"].startswith("accepted"):
            state = "accepted"
        super().__init__(key=key_of(finding), finding=finding, cause=cause, state=_BRIEF_STATES.get(state, state))
        self._guide, self._fold = guide, fold

    def get(self, column: str, default: Any = None) -> Any:
        if "problem" not in self:
            self.update(self._cells(self["finding"]))
        return super().get(column, default)

    def _cells(self, finding: Row) -> Row:
        severity, seen = finding["severity"], finding.get("first_seen")
        # On a narrow screen the message may be cut before it says what is wrong, which the check's name does.
        about = f"{finding['check']} {short_ports(finding['subject'])}".strip()
        return {name: finding[name] for name in ("device", "check", "message")} | {
            "subject": short_ports(finding["subject"]),
            MARK: f"{self._guide}{SYMBOLS[severity]}{self._fold}",
            "severity": f"{self._guide}{SYMBOLS[severity]} {severity}{self._fold}",
            "age": seen and age(time.time() - datetime.fromisoformat(seen).timestamp()),
            "problem": f"{about}: {to_the_point(finding['message'])}",
        }
