"""Stored findings as rows, and how old that knowledge is. It imports no rule, so that it answers at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from netops.history.ledger import Life, Lives
from netops.history.times import iso
from netops.results import Row
from netops.wording import count, some, span

if TYPE_CHECKING:
    from netops.history import HistoryStore

_URGENCY = ("critical", "warning", "unknown", "ok")
_LAGGING = 3600  # seconds behind the latest check, from which a device is named


FLAT_COLUMNS = (
    *("check", "severity", "device", "subject", "message", "evidence", "next_step", "changed"),
    *("far_device", "far_subject"),
)  # of a finding in CSV
LIFE_COLUMNS = ("first_seen", "last_seen", "cleared_at", "note", "returns")


def finding_rows(history: HistoryStore, now: float, since: float | None = None) -> list[Row]:
    """Those that stand or, with `since`, have stood since then."""
    return rows_of(history.ledger.lives(now, since))


def rows_of(lives: Lives) -> list[Row]:
    """The gravest first, and the cleared last. An effect that has outlasted its cause stands by itself."""
    effects = defaultdict(list)
    tops = []
    for life in sorted(lives.by_number.values(), key=_urgency):
        cause = lives.by_number.get(life.cause or 0)
        if cause and cause.cause not in lives.by_number and (cause.stands or not life.stands):
            effects[cause.number].append(row_of(lives, life))
        else:
            tops.append(life)
    return [row_of(lives, life) | {"effects": effects[life.number]} for life in tops]


def row_of(lives: Lives, life: Life) -> Row:
    times = {"first_seen": life.first_seen, "last_seen": life.last_seen, "cleared_at": life.cleared_at}
    return {
        "id": life.id,
        "state": lives.state(life),
        **life.row,
        **{name: None if at is None else iso(datetime.fromtimestamp(at, UTC)) for name, at in times.items()},
        "note": lives.note(life),
        "returns": life.returns,
    }


def knowledge(checked: Mapping[str, float], devices: Collection[str], now: float) -> str:
    """When these devices were last checked."""
    times = {name: checked[name] for name in devices if name in checked}
    if not times:
        return "Nothing has been checked yet. Run `palapa check`, or `palapa watch`."
    latest = max(times.values())
    sentences = [f"Last checked {span(max(0, now - latest))} ago."]
    if lagging := sorted((name for name, at in times.items() if at < latest - _LAGGING), key=times.__getitem__):
        sentences.append(f"Not checked for up to {span(now - times[lagging[0]])}: {some(lagging, 3)}.")
    if never := [name for name in devices if name not in times]:
        sentences.append(f"{count(len(never), 'device')} never checked: {some(never, 3)}.")
    return " ".join(sentences)


def _urgency(life: Life) -> tuple[bool, float, int]:
    return not life.stands, -(life.cleared_at or 0), _URGENCY.index(life.row["severity"])
