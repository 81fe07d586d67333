"""What happened: from the store, or where it has nothing, from the devices' own logs."""

from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from textwrap import shorten

from agent.guide.events import Wanted, chosen, folded, wanted_by
from agent.guide.hosts import whereabouts
from agent.guide.source import Source
from agent.guide.tables.answer import from_table
from agent.guide.tables.topics import Topic
from agent.guide.wording import Statement, Wording, sentence
from agent.question.quantities import When
from agent.question.question import Question
from netops.history.dropped import Dropped
from netops.results import Row

_TOLD = 12
_LONGEST = 320  # characters of an event
_AROUND = timedelta(minutes=30)
_COLUMNS = ("time", "device", "kind", "subject", "message")


def what_happened(topic: Topic | None, question: Question, source: Source) -> Statement:
    if question.hosts:
        return _to_a_host(topic, question, source)
    told = _events(topic, question, source)
    if told.rows or not (topic and (question.ports or topic.has_states)):
        return told
    terms = [term for term in question.terms if term.concepts.isdisjoint(("whether", "any", "down", "flap"))]
    now = from_table(topic, replace(question, when=None, terms=terms), source)
    return replace(now, text=f"{told.text}\n{Wording(question)('Now')}: {now.text}", keys=(), unread=told.unread)


def _to_a_host(topic: Topic | None, question: Question, source: Source) -> Statement:
    """What befell its switch befell it."""
    source.at = ""
    place = whereabouts(question, source)
    devices = [each for row in place.rows if row.get("place") != "session" and (each := row["device"])]
    if not devices:
        return place
    told = _events(topic, replace(question, hosts=(), devices=devices[:1]), source)
    return replace(told, text=f"{place.text.splitlines()[-1]}\n{told.text}")


def _events(topic: Topic | None, question: Question, source: Source) -> Statement:
    say, when, wanted = Wording(question), _span(question), wanted_by(question, topic)
    since, until = (each.isoformat(timespec="seconds") for each in when)
    report = source.run("timeline", False, since=since, until=until, devices=question.selector)
    stored = [row | {"time": datetime.fromisoformat(row["time"]).astimezone()} for row in report.rows]
    rows, noun = folded(chosen(stored, wanted, question)), "config change" if wanted.kinds == ("config",) else "event"
    caveat = _gaps(report.summary, stored if rows else []) if question.when or not rows or question.has("count") else ""
    source.problems += (dropped := [each for each in report.problems if isinstance(each, Dropped)])
    if rows or (report.summary and not (_gaps(report.summary, stored) or report.problems)):
        source.problems += [each for each in report.problems if each not in dropped]
    elif (logged := _from_logs(question, source, when, wanted)) is None and not report.summary:
        reason = say("nothing is stored of that {time}.", time=say.during(when))
        return Statement(say("I could not find out: {reason}", reason=reason))
    elif logged or not report.summary:
        rows, noun = logged or [], "log line"
        caveat = say("Nothing is stored for that time, so this rests on the devices' logs, which may have wrapped.")
    head = sentence(say.scope(question) if rows and not question.when else f"{say.during(when)}, {say.scope(question)}")
    unread = [word for word in question.unread_words if not any(word in row["message"].casefold() for row in rows)]
    if not rows:
        text = say("{head}, no {things} were seen.", head=head, things=say.things(noun, kinds=wanted.adjectives))
        return Statement(f"{text} {caveat}".strip(), unread=unread)
    if any(row.get("id") and "end" not in row for row in rows):  # it may have cleared after the time asked about
        lives = source.run("findings", False, since=since).rows
        ends = {
            each["id"]: each["cleared_at"] for top in lives for each in (top, *top["effects"]) if each["cleared_at"]
        }
        for row in (row for row in rows if row.get("id") in ends):
            row.setdefault("end", datetime.fromisoformat(ends[row["id"]]).astimezone())
    if question.has("most"):
        (device, subject), _ = Counter((row["device"], row["subject"]) for row in rows).most_common(1)[0]
        rows = [row for row in rows if (row["device"], row["subject"]) == (device, subject)]
    shown = rows[-1:] if question.has("newest") and not question.has("down", "flap", "how-long") else rows[-_TOLD:]
    latest = f".{say(' The latest')}" if len(shown) < len(rows) else ""
    nameless = question.has("who") and not any(" by " in row["message"] for row in shown)
    lines = [
        f"{head}, {say.counted(len(rows), noun)}{latest}:",
        *(_line(row, say) for row in shown),
        say("I could not find out who: the device does not say.") if nameless else "",
        caveat,
    ]
    rows = [row | {"time": f"{row['time']:%Y-%m-%d %H:%M:%S}"} for row in rows]
    return Statement("\n".join(filter(None, lines)), (), rows, _COLUMNS, unread=unread)


def _line(row: Row, say: Wording) -> str:
    place = " ".join(filter(None, (row["device"], row["subject"])))
    lasted = ""
    if end := row.get("end"):
        length = say.value("age", (end - row["time"]).total_seconds())
        lasted = f" {say('until {time}', time=format(end, '%H:%M'))} ({length})"
    return f"- {row['time']:%Y-%m-%d %H:%M}{lasted} {place}: {shorten(row['message'], _LONGEST, placeholder='...')}"


def _span(question: Question) -> When:
    now = datetime.now()  # noqa: DTZ005
    if (when := question.when) is None:
        days = 30 if question.has("when", "who", "newest", "before", "how-long") or question.ports else 1
        return When(now - timedelta(days=days), now)
    return When(when.since - _AROUND, min(now, when.until + _AROUND)) if when.is_moment else when


def _from_logs(question: Question, source: Source, when: When, wanted: Wanted) -> list[Row] | None:
    """None if they do not reach back to that time."""
    now = datetime.now()  # noqa: DTZ005
    dated = (row for row in reversed(source.table("logs", question.selector)) if row["age"] is not None)
    rows: list[Row] = [
        row | {"time": now - timedelta(seconds=row["age"]), "kind": "log", "subject": row["topic"] or ""}
        for row in dated
        if "logged" not in row["message"]
    ]
    if not any(row["time"] <= when.until for row in rows):
        return None
    within = [row for row in rows if when.since <= row["time"] <= when.until]
    return chosen(within, replace(wanted, kinds=("log",), words=wanted.words or wanted.logged), question)


def _gaps(summary: str, events: list[Row]) -> str:
    """The timeline's own word on the time in which nothing was read, unless an outage among `events` says as much."""
    silent = tuple(f": {row['device']}." for row in events if "[unreachable]" in row["message"])
    lines = summary.splitlines()[1:3]
    return " ".join(line for line in lines if not (line.startswith("The devices were last") or line.endswith(silent)))
