"""One page for the next shift: what stands, what happened and what changed. The evidence is an appendix."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from netops.checks.lifecycle.listing import knowledge, rows_of
from netops.history import HistoryStore
from netops.history.dropped import dropped_since
from netops.history.freshness import READ
from netops.history.ledger import Lives
from netops.history.times import clock_time, iso_time
from netops.report import Report, Section
from netops.reports.document import Document, markdown_list, markdown_verbatim
from netops.reports.happenings import Happening, happenings
from netops.results import Row
from netops.rows import cell_text
from netops.views import Survey
from netops.views.schemas import Config, Interface
from netops.wording import count, some

_HEADINGS = {
    "stands": "What stands",
    "notes": "Acknowledged and silenced",
    "happened": "What happened",
    "changed": "What changed",
}
_NOTHING = {
    "stands": "No finding stands.",
    "notes": "Nothing is acknowledged or silenced.",
    "happened": "Nothing was seen.",
    "changed": "No change was seen.",
}
_ON_THE_PAGE = 10  # items under one heading. The appendix has the rest.
_MOST_QUOTED = 40  # lines of evidence for one item
_FIELDS = ("time", "device", "subject", "message", "id", "severity", "state", "note", "next_step")


class _Item(NamedTuple):
    part: str
    lines: Sequence[str]  # its sentence, and those that stand under it
    fields: Row
    evidence: Sequence[str] = ()

    @property
    def row(self) -> Row:
        values = {name: self.fields.get(name) or None for name in _FIELDS}
        return {"section": self.part, **values, "evidence": list(self.evidence)}


def handover_report(survey: Survey, history: HistoryStore, since: float, problems: Sequence[str]) -> Report:
    """It tells of the findings as they were last judged."""
    now, names = history.clock(), set(survey.chosen)
    lives = history.ledger.lives(now, since)
    findings = [row for row in rows_of(lives) if any(each["device"] in names for each in (row, *row["effects"]))]
    events, is_cut = happenings(history, survey, since, now)
    items = [*map(_finding, findings), *_notes(findings, lives, names), *map(_happening, events)]
    parts = {part: [item for item in items if item.part == part] for part in _HEADINGS}
    dropped = dropped_since(history, survey.chosen, since, "rows", "logs")
    summary = [
        f"{count(len(names), 'device')}, from {clock_time(since)} to {clock_time(now)}.",
        _verdict([item.fields for item in parts["stands"]]),
        knowledge(lives.checked, survey.chosen, now),
        *dropped,
        *_blind_spots(history, survey.chosen, since),
        "There were more events than are told here: see the timeline." if is_cut else "",
    ]
    document = Document("Handover", summary, problems)
    nothing = _NOTHING | ({} if names & lives.checked.keys() else {"stands": "Not known."})
    nothing |= dict.fromkeys(("happened", "changed") if dropped else (), "Nothing in the time that is kept.")
    page, appendix = [], []
    for part, own in parts.items():
        listed = [item.lines for item in own[:_ON_THE_PAGE]] or [[nothing[part]]]
        listed += [[f"And {len(own) - _ON_THE_PAGE:,} more, in the appendix."]] if own[_ON_THE_PAGE:] else []
        appendix += [item._replace(lines=item.lines[:1]) for item in own[:_ON_THE_PAGE] if item.evidence]
        appendix += own[_ON_THE_PAGE:]
        document.write(_HEADINGS[part], markdown_list(listed))
        page.append("\n".join([_HEADINGS[part].upper(), *_plain(listed)]))
    document.sections.append(Section(text="\n\n".join(page)))
    _appendix(document, appendix)
    return document.report([item.row for own in parts.values() for item in own])


def _plain(listed: Sequence[Sequence[str]]) -> Iterator[str]:
    return (f"{'    ' if at else '• '}{cell_text(line)}" for lines in listed for at, line in enumerate(lines))


def _appendix(document: Document, items: Sequence[_Item]) -> None:
    if not items:
        return
    document.write("Appendix: evidence")
    texts = []
    for item in items:
        quoted = [*item.lines[1:], *item.evidence[:_MOST_QUOTED]]
        quoted += [f"({count(len(item.evidence) - _MOST_QUOTED, 'more line')})"] if item.evidence[_MOST_QUOTED:] else []
        document.write(item.lines[0], markdown_verbatim(quoted), level=3)
        texts.append("\n".join(_plain([[item.lines[0], *quoted]])))
    document.sections.append(Section("Evidence", text="\n\n".join(texts)))


def _verdict(standing: Sequence[Row]) -> str:
    severities = ", ".join(f"{n} {word}" for word, n in Counter(row["severity"] for row in standing).items())
    return f"Standing: {count(len(standing), 'finding')} ({severities})." if standing else ""


def _blind_spots(history: HistoryStore, devices: Sequence[str], since: float) -> Iterator[str]:
    """A quiet page must not pass for a quiet night."""
    spans = history.read_spans(Interface.view, devices, since, since)
    watched = {each.device for each in spans if each.status in READ}
    if unwatched := [name for name in devices if name not in watched]:
        who = "The devices were" if not watched else f"{some(unwatched, 3)}: these were"
        yield f"{who} not being read at the start, so their own logs tell of that time, as far as they reach."
    kept = {each.name for each in history.records(Config.view) if each.saved_at.timestamp() <= since}
    if new := [name for name in devices if name not in kept]:
        yield f"{count(len(new), 'config')} had no backup then, so changed lines may be missing."


def _place(device: str, subject: str) -> str:
    return f"{place}: " if (place := f"{device} {subject}".strip()) else ""


def _sentence(row: Row) -> str:
    return f"{_place(row['device'], row['subject'])}{row['message']}"


def _short(time: float | str) -> str:
    moment = datetime.fromisoformat(time) if isinstance(time, str) else datetime.fromtimestamp(time, UTC)
    return f"{moment.astimezone():%b %d %H:%M}"


def _finding(row: Row) -> _Item:
    evidence = [line for each in row["evidence"] for line in (f"{each['device']}> {each['command']}", *each["lines"])]
    evidence += [f"Effect {each['id']}: {_sentence(each)}" for each in row["effects"]]
    effects = f", with {count(len(row['effects']), 'effect')}" if row["effects"] else ""
    if row["cleared_at"]:
        when = f"{_short(row['first_seen'])} to {_short(row['cleared_at'])}"
        line = f"{when} {row['id']} {_sentence(row)} (cleared{effects})"
        return _Item("happened", [line], row | {"time": row["cleared_at"], "next_step": None}, evidence)
    state = "" if row["state"] == "open" else f", {row['state']}"
    life = f"first seen {_short(row['first_seen'])}{state}{effects}"
    lines = [
        f"{row['id']} {row['severity'].upper()} {_sentence(row)} ({life})",
        *(f"Just before: {change['message']}" for change in row.get("changed", ())[:1]),
        *([f"Next: {row['next_step']}"] if row["next_step"] and not state else ()),
    ]
    return _Item("stands", lines, row | {"time": row["first_seen"]}, evidence)


def _notes(findings: Sequence[Row], lives: Lives, names: set[str]) -> Iterator[_Item]:
    for row in (each for top in findings for each in (top, *_handled_apart(top))):
        if row["state"] == "acknowledged" or (row["note"] and row["state"] != "silenced"):
            about = f"{row['id']} {_place(row['device'], row['subject'])}{row['state']}"
            yield _Item("notes", [f"{about}: {row['note'] or 'no note'}"], row | {"next_step": None})
    silenced: dict[tuple[float, str], list[str]] = {}
    for each in lives.silences.values():
        if each.device in names:
            silenced.setdefault((each.until, each.note), []).append(each.device)
    for (until, note), devices in silenced.items():
        message = f"silenced until {_short(until)}"
        fields = {"time": iso_time(until), "device": ", ".join(devices), "message": message, "state": "silenced"}
        yield _Item("notes", [f"{some(devices, 5)}: {message}: {note or 'no note'}"], fields | {"note": note})


def _handled_apart(cause: Row) -> list[Row]:
    """Acknowledging a cause covers its effects."""
    return [each for each in cause["effects"] if (each["state"], each["note"]) != (cause["state"], cause["note"])]


def _happening(each: Happening) -> _Item:
    fields = {"time": iso_time(each.time), "device": each.device, "subject": each.subject, "message": each.message}
    line = f"{_short(each.time)} {_sentence(fields)}"
    return _Item("changed" if each.is_change else "happened", [line], fields, each.evidence)
