"""The timeline's entries as the rows of a list."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from netops.history.timeline import Entry
from netops.results import Row
from netops.wording import count
from palapa_tui.dashboard.widgets.column_widths import short_ports, to_the_point
from palapa_tui.dashboard.widgets.severity import TONES

FOLDED = "+"  # the column that counts the events under a finding
_GOOD = ("cleared", "up", "answers")
_BAD = ("down", "err-disabled", "gone", "restarted")
_RAISED = ("opened", "worse", "returned")
_TOLD = ("kind", "message", "event")


def short_time(at: float) -> str:
    return f"{datetime.fromtimestamp(at).astimezone():%a %H:%M:%S}"


def rows_of(entries: Sequence[Entry], shown: Sequence[Row]) -> list[Row]:
    """The newest first. A row that is `shown` already is used again, so that its details keep their place."""
    known = {(row["entry"].time, row["entry"].device, row["entry"].subject, row["message"]): row for row in shown}
    return [
        known.pop((each.time, each.device, each.subject, each.message), {}) or _row(each)
        for each in reversed(_one_for_each_silence(entries))
    ]


def matching(rows: Sequence[Row], words: Sequence[str]) -> Sequence[Row]:
    """A word after a minus must not be there."""
    for word in words:
        if word.startswith("-") and word[1:]:
            rows = [row for row in rows if word[1:] not in row["words"]]
        else:
            rows = [row for row in rows if word in row["words"]]
    return rows


def tone_of(row: Row, column: str) -> str | None:
    return "muted" if row["kind"] == "log" or column == FOLDED else row["tone"] if column in _TOLD else None


def _one_for_each_silence(entries: Sequence[Entry]) -> list[Entry]:
    """The store has one for each device of a site."""
    found = []
    for silence, run in groupby(entries, lambda e: e.kind == "finding" and not e.finding and (e.time, e.message)):
        first, *others = run
        if silence and others:
            message = f"{first.message}, with {count(len(others), 'more device')}"
            found.append(replace(first, message=message, also=[each.device for each in others]))
        else:
            found += [first, *others]
    return found


def _row(entry: Entry) -> Row:
    subject, time = short_ports(entry.subject), short_time(entry.time)
    first = entry.message.partition(" ")[0].rstrip(":")
    tone = "good" if first in _GOOD else "bad" if first in _BAD or entry.kind == "reachability" else None
    says_it = entry.kind == "log" or entry.message.startswith(f"{subject}: ")
    event = entry.message if says_it else f"{subject} {entry.message}".strip()
    if entry.finding:
        # Where room is short, the check's name says what is wrong, since the message may be cut before it does.
        head, _, what = entry.message.partition("] ")
        about = f"{head.rpartition('[')[2]} {subject}".strip()
        event = f"{first}: {about}: {to_the_point(what)}"
        tone = next((TONES[word] for word in head.split() if word in TONES), None) if first in _RAISED else tone
    return {
        "time": time,
        "when": time[:-3],
        "device": entry.device,
        "kind": entry.kind,
        "subject": subject,
        "message": entry.message,
        "event": short_ports(event),
        "tone": "warning" if entry.kind == "config" else tone,
        "words": f"{entry.device} {entry.kind} {entry.subject} {subject} {entry.message}".casefold(),
        "entry": entry,
    }
