"""How a result is put before the eye: the order of its columns, their colours, and a failure in plain lines."""

from collections.abc import Sequence

from netops.report import Problem
from netops.results import Row
from netops.rows import cell_text

_MANY_COLUMNS = 5
_WHERE = ("place", "device", "interface", "vlan")
_CHANGE_TONES = {"added": "good", "removed": "bad", "changed": "warning"}
_SIDE_TONES = {"before": "bad", "after": "good"}
_STATE_COLUMNS = ("state", "status", "severity", "outcome", "verdict", "lag_state", "link_status")
_STATE_TONES = {
    **dict.fromkeys(("up", "ok", "full", "established", "connected", "allow"), "good"),
    **dict.fromkeys(
        (
            "err-disabled",
            "missing",
            "unbound",
            "offline",
            "failed",
            "fault",
            "alarm",
            "critical",
            "error",
            "deny",
            "refused",
        ),
        "bad",
    ),
    **dict.fromkeys(("warning", "suspended", "down", "ask", "timeout", "unreachable", "device_error"), "warning"),
}


def arranged(rows: Sequence[Row], columns: Sequence[str]) -> tuple[Sequence[str], str]:
    """The columns for a narrow screen, and the device that is left out of them because every row has it."""
    if "place" in columns:  # where a host is comes before what was already known of it
        return sorted(columns, key=lambda column: column not in _WHERE), ""
    if "device" in columns and len(columns) >= _MANY_COLUMNS and len(rows) > 1:
        first = rows[0].get("device")
        if all(row.get("device") == first for row in rows):
            return [column for column in columns if column != "device"], cell_text(first)
    return columns, ""


def tone_of(row: Row, column: str) -> str | None:
    if column == "change":
        return _CHANGE_TONES.get(cell_text(row.get(column)))
    if column in _SIDE_TONES and "change" in row:
        return _SIDE_TONES[column]
    if column not in _STATE_COLUMNS:
        return None
    state = cell_text(row.get(column)).casefold()
    unused = state == "down" and "interface" in row and "description" in row and not row["description"]
    return "muted" if unused else _STATE_TONES.get(state)


def explained(problem: str) -> str:
    """A command that a device rejected: who and what, the device's own words, and the next step, each on its line."""
    if isinstance(problem, Problem) and (result := problem.result) and (rejection := result.rejection):
        lines = [f"{result.device} rejected: {result.command}", rejection.answer, rejection.next_step]
        return "\n  ".join(map(cell_text, lines))
    return cell_text(problem)
