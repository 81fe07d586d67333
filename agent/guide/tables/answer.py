"""A question of one table: its rows are read and narrowed, and then told in the way that it asks."""

import time
from dataclasses import replace

from agent.guide.source import Source
from agent.guide.tables.asked import Asked
from agent.guide.tables.narrowing import Narrowed, narrow
from agent.guide.tables.peaks import SERIES, as_they_were
from agent.guide.tables.telling import COUNTERS, SPELLED_OUT, Telling
from agent.guide.tables.topics import TOPICS, Topic
from agent.guide.tables.verdict import verdict
from agent.guide.wording import Statement, Wording, sentence
from agent.question.question import Question
from netops.results import Row

_AROUND = 900  # seconds on each side of a moment
_OF_ALL = ("ports", "neighbors")  # every device has some
_WITH_TIMERS = ("ospf-timers", "config", "logs")
_ROUTERS = ("edge", "border", "router", "gateway", "wan", "firewall")


def from_table(topic: Topic, question: Question, source: Source) -> Statement:
    if _asks_for_an_unread_timer(topic, question):
        say = Wording(question)
        template = "I could not find out: I do not read the timers of {things}. /grep searches the stored configs."
        return Statement(say(template, things=say.things(topic.noun)))
    told, found = _answer(topic, question, source)
    if topic.otherwise and not (found.everything or source.problems or question.has("signal")):
        return from_table(TOPICS[topic.otherwise], question, source)
    if topic.elsewhere and question.devices and not (found.among or source.problems):
        sites = [device.site for device in source.workspace.inventory if question.chooses(device) and device.site]
        for groups in ({"site": sites}, {}) if sites else ({},):
            wider, found = _answer(topic, replace(question, devices=(), groups=groups), source)
            if found.rows:
                return replace(
                    wider, text=f"{told.text} {wider.text.removeprefix(Wording(question).verdict(True))}", keys=()
                )
    return told


def _asks_for_an_unread_timer(topic: Topic, question: Question) -> bool:
    """One host's lease has an expiry, but no table has the length that a pool gives."""
    if topic.name in _WITH_TIMERS or (topic.name == "leases" and question.hosts):
        return False
    return question.has("timer") or (question.has("how-long") and question.has("lease"))


def _answer(topic: Topic, question: Question, source: Source) -> tuple[Statement, Narrowed]:
    say, rows = Wording(question), _of_the_kind_asked(topic, question, source, _read(topic, question, source))
    asked = Asked(topic, question, rows[0].keys() if rows else ())
    found = narrow(rows, asked, source)
    if asked.measure in COUNTERS and not (question.ports or question.limit or asked.rank):
        found.blank += sum(row[asked.measure] is None for row in found.rows)
        found.keep(lambda row: row[asked.measure], say("with {what}", what=say.title(asked.measure)))
    if question.when and question.has("restart"):
        found.conditions.append(say("that restarted"))
    found.unread += asked.unanswered if rows else question.unread_words
    telling = Telling(asked, found, source.workspace.inventory)
    lacks = (
        question.has("not")
        and not (found.is_negated or (question.is_polar and not question.has("any")))
        and (topic.name != "settings" or found.is_narrowed)
    )
    if (
        lacks
        and asked.group in ("device", "site")
        and found.everything
        and (found.is_narrowed or topic.name not in _OF_ALL)
    ):
        told = telling.lacking(source.unread)
    else:
        told = _told(asked, found, telling)
        unheeded = lacks and not question.is_polar  # whose "not" is often only a manner of asking
        found.unread += [term.word for term in question.terms if "not" in term.concepts and unheeded]
    when = f"{sentence(say.during(question.when))}: " if question.when else ""
    blank = say(" {things} gave no such value.", things=say.counted(found.blank, telling.noun)) if found.blank else ""
    if not found.rows and question.when and topic.name == "uptime" and question.devices:
        blank = f" {_answer(topic, replace(question.without('whether', 'any'), when=None), source)[0].text}"
    text = say.verdict(None if source.problems else verdict(asked, found)) + when + told.text + blank
    columns = told.columns or list(dict.fromkeys(["device", *topic.label, *asked.told]))
    return replace(
        told, text=text, keys=() if blank or when else told.keys, columns=columns, unread=found.unread
    ), found


def _told(asked: Asked, found: Narrowed, telling: Telling) -> Statement:
    question, rows, rank = asked.question, found.rows, asked.rank
    if not rows:
        return telling.none()
    if asked.topic.name == "logs" and not question.has("count"):
        return telling.listed(rows[: asked.top[1] or (1 if rank else SPELLED_OUT)])
    if asked.wants_version:
        return telling.versions()
    fullest = question.has("full") and asked.measure in ("load", "in_use") and not question.has("each")
    fullest = fullest or (asked.topic.name == "traffic" and not (asked.wants_sum or asked.wants_count or asked.group))
    if fullest and len(rows) > (1 if question.has("any", "which") else SPELLED_OUT) and not (rank or question.limit):
        return telling.ranked(highest=True)
    if (
        rank
        and (len(rows) > 1 or asked.group)
        and (rank != "newest" or (question.has("restart") and not question.devices))
    ):
        return telling.ranked(highest=rank in ("most", "oldest"))
    if asked.wants_sum and len(rows) > 1:
        return telling.summed()
    if asked.topic.name == "settings" and not asked.wants_count:
        return telling.alike()
    if asked.group:
        return telling.by_group()
    if asked.wants_count:
        return telling.counted()
    return telling.alike() if asked.alike and len(rows) > 1 else telling.listed(rows)


def _read(topic: Topic, question: Question, source: Source) -> list[Row]:
    when, say = question.when, Wording(question)
    age = "age" if topic.name == "logs" else "uptime" if question.has("restart") and topic.name == "uptime" else ""
    if when and topic.name not in SERIES and not age:
        source.at = when.until.isoformat(timespec="seconds")
    rows = topic.read(source, question)
    if when and topic.name in SERIES:
        rows = as_they_were(topic.name, rows, question, when, source)
        source.problems += [] if rows else [say("nothing is stored of that {time}.", time=say.during(when))]
    elif when and age:
        now = time.time()
        margin = _AROUND if when.is_moment else 0
        youngest, oldest = now - when.until.timestamp() - max(60, margin), now - when.since.timestamp() + margin
        rows = [row for row in rows if row[age] is not None and youngest <= row[age] <= oldest]
    return rows


def _of_the_kind_asked(topic: Topic, question: Question, source: Source, rows: list[Row]) -> list[Row]:
    """A question of switches is not answered with a router, where the inventory's roles tell them apart.

    A core or a distribution device is often both, so it is left out only where the devices themselves are counted.
    """
    kind, strict = question.first("switch", "router", "device"), topic.name == "inventory"
    if question.devices or "role" in question.groups or kind not in ("switch", "router"):
        return rows
    others = {*_ROUTERS} if kind == "switch" else {"access", "switch"}
    others |= {"core" if kind == "switch" else "distribution"} if strict else set()
    left_out = {device.name for device in source.workspace.inventory if device.role in others}
    return [row for row in rows if row["device"] not in left_out] or rows
