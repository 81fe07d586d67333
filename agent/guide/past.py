"""What happened: from the store, or where it has nothing, from the devices' own logs."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from textwrap import shorten

from agent.guide.source import Source
from agent.guide.wording import Statement, Wording, sentence
from agent.question.quantities import When
from agent.question.question import Question
from netops.identifiers import same_interface
from netops.results import Row

_TOLD = 12
_LONGEST = 200  # characters of an event
_LIFE = re.compile(r"(opened|cleared): (f\d+) ")
_AROUND = timedelta(minutes=30)
# Each concept's kinds of event, and the words of such a log line.
_KINDS = {
    "restart": (("restart",), ("reboot", "restart", "reload")),
    "config": (("config",), ("config", "changed by")),
    "move": (("move",), ("moved",)),
    "bgp": (("session", "finding"), ("bgp",)),
    "ospf": (("session", "finding"), ("ospf",)),
    "trouble": (("finding",), ()),
    "symptom": (("finding", "reachability"), ()),
    "errors": (("finding",), ("error",)),
    "change": (("config", "move"), ("config", "changed by")),
    "port": (("link",), ("link", "line protocol", "state down", "state up")),
    "port-name": (("link",), ("link", "line protocol", "state down", "state up")),
    "flap": (("link", "reachability", "finding"), ("link", "line protocol", "state down", "state up")),
    "down": (("link", "reachability", "finding"), ("down",)),
}
_WEIGHTY = ("finding", "config", "restart", "move")
_COLUMNS = ("time", "device", "kind", "subject", "message")


def what_happened(question: Question, source: Source) -> Statement:
    say, when = Wording(question), _span(question)
    concept = next((each for each in _KINDS if question.has(each)), "")
    kinds, words = _KINDS.get(concept, ((), ()))
    since, until = (each.isoformat(timespec="seconds") for each in when)
    report = source.run("timeline", False, since=since, until=until, devices=question.selector)
    rows, caveat = _stored(report.rows, question, concept), _gaps(report.summary)
    noun = "config change" if kinds == ("config",) else "event"
    if rows or (report.summary and not (caveat or report.problems)):
        source.problems += report.problems
    elif (logged := _about(question, _from_logs(question, source, when, words))) or not report.summary:
        rows, noun = logged, "log line"
        caveat = say("Nothing is stored for that time, so this rests on the devices' logs, which may have wrapped.")
    head = f"{sentence(say.during(when))}, {say.scope(question)}"
    if not rows:
        return Statement(
            f"{say('{head}, no {things} were seen.', head=head, things=say.things(noun))} {caveat}".strip()
        )
    if question.has("most"):
        (device, subject), _ = Counter((row["device"], row["subject"]) for row in rows).most_common(1)[0]
        rows = [row for row in rows if (row["device"], row["subject"]) == (device, subject)]
    shown = rows[-1:] if question.has("newest") and not question.has("down", "flap") else rows[-_TOLD:]
    lines = list(map(_line, shown))
    latest = say(" The latest") if len(shown) < len(rows) else ""
    text = "\n".join(
        filter(None, [f"{head}, {say.counted(len(rows), noun)}{'.' if latest else ''}{latest}:", *lines, caveat])
    )
    return Statement(text, (), [row | {"time": f"{row['time']:%Y-%m-%d %H:%M:%S}"} for row in rows], _COLUMNS)


def _stored(events: Sequence[Row], question: Question, concept: str) -> list[Row]:
    kinds, words = _KINDS.get(concept, ((), ()))
    rows = [row | {"time": datetime.fromisoformat(row["time"])} for row in events]
    rows = _about(question, [row for row in rows if row["kind"] in kinds or (not kinds and row["kind"] != "log")])
    if concept in ("bgp", "ospf", "errors"):
        rows = [row for row in rows if words[0] in row["message"].casefold()]
    if concept in ("flap", "down"):
        rows = [row for row in rows if row["kind"] != "finding" or "[unreachable]" in row["message"]]
    rows = _with_ends(rows, Wording(question))
    return rows if kinds else [row for row in rows if row["kind"] in _WEIGHTY] or rows


def _line(row: Row) -> str:
    place = " ".join(filter(None, (row["device"], row["subject"])))
    message = shorten(row["message"], _LONGEST, placeholder="...")
    return f"- {row['time']:%a %H:%M}{row.get('end', '')} {place}: {message}"


def _with_ends(rows: list[Row], say: Wording) -> list[Row]:
    """A finding that opened and cleared is one event."""
    kept: list[Row] = []
    standing: dict[str, Row] = {}
    for row in rows:
        life = _LIFE.match(row["message"]) if row["kind"] == "finding" else None
        if life and life[1] == "cleared" and life[2] in standing:
            standing.pop(life[2])["end"] = f" {say('until {time}', time=format(row['time'], '%H:%M'))}"
        else:
            kept.append(row | {"message": row["message"][life.end() :]} if life and life[1] == "opened" else row)
            standing |= {life[2]: kept[-1]} if life and life[1] == "opened" else {}
    return kept


def _span(question: Question) -> When:
    now = datetime.now()  # noqa: DTZ005
    if (when := question.when) is None:
        return When(now - timedelta(days=30 if question.has("when", "who", "newest") else 1), now)
    return When(when.since - _AROUND, min(now, when.until + _AROUND)) if when.is_moment else when


def _about(question: Question, rows: list[Row]) -> list[Row]:
    def names(row: Row, port: str) -> bool:
        return any(
            same_interface(word.strip(",;:()"), port) for word in (row["subject"], *row["message"].split()) if word
        )

    return [row for row in rows if not question.ports or any(names(row, port) for port in question.ports)]


def _from_logs(question: Question, source: Source, when: When, words: tuple[str, ...]) -> list[Row]:
    now = datetime.now()  # noqa: DTZ005
    dated = (row for row in reversed(source.table("logs", question.selector)) if row["age"] is not None)
    rows = (row | {"time": now - timedelta(seconds=row["age"]), "kind": "log", "subject": ""} for row in dated)
    return [
        row
        for row in rows
        if when.since <= row["time"] <= when.until
        and (
            any(word in f"{row['topic']} {row['message']}".casefold() for word in words)
            if words
            else "logged" not in row["message"]
        )
    ]


def _gaps(summary: str) -> str:
    """The timeline's own word on the time in which nothing was read."""
    return " ".join(line for line in summary.splitlines()[1:3] if not line.startswith("The devices were last"))
