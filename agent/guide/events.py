"""Which events of the timeline a question is about, with each thing that happened told once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.guide.kinds import VAGUE
from agent.guide.tables.topics import Topic
from agent.question.question import Question
from netops.identifiers import same_interface
from netops.results import Row


@dataclass(frozen=True)
class Wanted:
    kinds: Sequence[str] = ()
    words: Sequence[str] = ()  # an event has one of them
    logged: Sequence[str] = ()  # the same, for a log line that stands in for an event
    adjectives: Sequence[str] = ()


_LIFE = re.compile(r"(opened|cleared): (f\d+) ")
_SO_FAR = re.compile(r" \(for \d+ \w+\)")  # true only when it was found
_OF_A_LINK = ("link", "line protocol", "state down", "state up")
_OUTAGES = Wanted(("link", "reachability", "finding"), ("down", "unreachable", "flapping", "gone"), _OF_A_LINK)
# By concept: the first that a question has counts.
_WANTED = {
    "restart": Wanted(("restart",), logged=("reboot", "restart", "reload")),
    "move": Wanted(("move",), logged=("moved",)),
    "config": Wanted(("config",), logged=("config", "changed by")),
    "before": Wanted(("config", "change"), logged=("config", "changed by")),
    "change": Wanted(("config", "move"), logged=("config", "changed by")),
    "flap": _OUTAGES,
    "down": _OUTAGES,
    "trouble": Wanted(("finding",)),
    "symptom": Wanted(("finding", "reachability")),
    "port": Wanted(("link", "finding"), logged=_OF_A_LINK),
    "port-name": Wanted(("link", "finding", "config"), logged=_OF_A_LINK),
}
_WEIGHTY = ("finding", "config", "restart", "move")
_SAME_TIME = 60  # seconds


def wanted_by(question: Question, topic: Topic | None) -> Wanted:
    wanted = next((each for concept, each in _WANTED.items() if question.has(concept)), Wanted())
    wanted = Wanted() if wanted is _OUTAGES and question.has("event") else wanted
    if question.has("mtu", "description") and question.has("change", "before"):
        return replace(wanted, words=[word for word in ("mtu", "description") if question.has(word)])
    if topic and topic.name == "logs":
        return Wanted(("log", "link"))  # a link's event holds the lines that were logged of it
    if topic and topic.name == "subscribers":
        return Wanted(("log", "finding"), ("terminating", "logged out", "sessions-dropped", "radius"))
    if topic is None or topic.name in (*VAGUE, "config", "macs") or question.has("config", "move"):
        return wanted
    if question.has("change") and topic.name != "routes":  # its cause may be in any line of a config
        return _WANTED["config"]
    words = topic.checks or [topic.name.removesuffix("s")]
    kinds = ("change", "config") if question.has("change") else ("finding", "session", "link")
    return Wanted(kinds, words, adjectives=[topic.name.upper()] if topic.name in ("bgp", "ospf") else [])


def chosen(events: Sequence[Row], wanted: Wanted, question: Question) -> list[Row]:
    def names(row: Row, port: str) -> bool:
        words = (row["subject"], *row["message"].replace("=", " ").split())
        return any(same_interface(word.strip(",;:()"), port) for word in words if word)

    rows = [
        row
        for row in events
        if (not wanted.kinds or row["kind"] in wanted.kinds)
        and (not wanted.words or any(word in _kind_of(row) for word in wanted.words))
        and (not question.ports or any(names(row, port) for port in question.ports))
    ]
    if wanted.kinds:
        return rows
    return [row for row in rows if row["kind"] in _WEIGHTY] or [row for row in rows if row["kind"] != "log"] or rows


def _kind_of(event: Row) -> str:
    """The text that says what it is of: a finding's message may name other faults too."""
    check = re.search(r"\[([\w-]+)\]", event["message"]) if event["kind"] == "finding" else None
    return check[1] if check else f"{event['subject']} {event['message']}".casefold()


def folded(events: Sequence[Row]) -> list[Row]:
    """A finding stands for its clearing, and for the lesser events of that moment on the devices that it names."""
    findings = [row for row in events if row["kind"] == "finding"]
    kept: list[Row] = []
    standing: dict[str, Row | None] = {}
    for row in events:
        life = _LIFE.match(row["message"]) if row["kind"] == "finding" else None
        if life and life[1] == "cleared" and life[2] in standing:
            (standing.pop(life[2]) or {})["end"] = row["time"]
        elif life and life[1] == "opened":
            told = (each for each in kept if each["kind"] == "finding")
            lesser = "[unreachable]" not in row["message"] and any(_covers(each, row) for each in told)
            message = _SO_FAR.sub("", row["message"][life.end() :])
            standing[life[2]] = opened = None if lesser else row | {"id": life[2], "message": message}
            kept += [opened] if opened else []
        elif row["kind"] not in ("link", "session") or not any(_covers(each, row) for each in findings):
            kept.append(row)
    return kept


def _covers(finding: Row, event: Row) -> bool:
    on_its_link = (event["device"], event["subject"]) == (finding["device"], finding["subject"])
    named = re.search(rf"(?<![\w-]){re.escape(event['device'])}(?![\w-])", finding["message"])
    return abs((event["time"] - finding["time"]).total_seconds()) <= _SAME_TIME and bool(on_its_link or named)
