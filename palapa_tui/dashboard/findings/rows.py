"""Findings as the rows of a list, each effect folded under its cause."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from datetime import datetime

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


def concerning(findings: Sequence[Row], devices: Container[str]) -> list[Row]:
    """A cause on another device is kept, since it explains an effect on these."""
    return [
        top
        for top in findings
        if any(each["device"] in devices or each.get("far_device") in devices for each in (top, *top["effects"]))
    ]


def rows_of(findings: Sequence[Row], unfolded: Container[str], words: Sequence[str], now: float) -> Sequence[Row]:
    """An effect that fits the filter's `words` is shown under its cause, folded or not."""
    return list(_rows(findings, unfolded, words, now))


def counted(findings: Sequence[Row]) -> list[str]:
    states = Counter(each.get("state", "open") for each in findings)
    counts = Counter(each["severity"] for each in findings if each.get("state") != "cleared")
    parts = [
        f"{symbol} {counts[name]:,} {name}" + ("s" if name == "warning" and counts[name] > 1 else "")
        for name, symbol in SYMBOLS.items()
        if counts[name]
    ]
    return parts + [f"{states[state]:,} {state}" for state in _COUNTED_STATES if states[state]]


def _rows(findings: Sequence[Row], unfolded: Container[str], words: Sequence[str], now: float) -> Iterator[Row]:
    for cause in findings:
        effects = [each for each in cause["effects"] if _fits(each, words)] if words else []
        if effects or _fits(cause, words):
            effects = effects or (cause["effects"] if key_of(cause) in unfolded else [])
            fold = f" {'▾' if effects else '▸'}{len(cause['effects']):,}" if cause["effects"] else ""
            yield _row(cause, None, "", fold, now)
            yield from (_row(each, cause, "└ " if each is effects[-1] else "├ ", "", now) for each in effects)


def _fits(finding: Row, words: Sequence[str]) -> bool:
    if not words:
        return True
    fields = (str(finding.get(name) or "") for name in ("id", "state", "severity", "check", "message", "note"))
    text = " ".join([place_of(finding), short_ports(finding["subject"]), *fields]).casefold()
    return all(word in text for word in words)


def _row(finding: Row, cause: Row | None, guide: str, fold: str, now: float) -> Row:
    severity, state, seen = finding["severity"], finding.get("state", "open"), finding.get("first_seen")
    if state == "cleared" and finding["note"].startswith("accepted"):
        state = "accepted"
    return {name: finding[name] for name in ("device", "check", "message")} | {
        "subject": short_ports(finding["subject"]),
        MARK: f"{guide}{SYMBOLS[severity]}{fold}",
        "severity": f"{guide}{SYMBOLS[severity]} {severity}{fold}",
        "age": seen and age(now - datetime.fromisoformat(seen).timestamp()),
        "state": _BRIEF_STATES.get(state, state),
        "problem": short_ports(": ".join(filter(None, (finding["subject"], to_the_point(finding["message"]))))),
        "key": key_of(finding),
        "finding": finding,
        "cause": cause,
    }
