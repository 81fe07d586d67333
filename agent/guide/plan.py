"""What to do about a question, as far as code can tell."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Literal

from agent.guide.hosts import of_its_port, way_between, whereabouts
from agent.guide.orders import is_order
from agent.guide.past import what_happened
from agent.guide.source import Source
from agent.guide.tables.answer import from_table
from agent.guide.tables.peaks import SERIES
from agent.guide.tables.topics import TOPICS, Topic, topics_of
from agent.guide.wording import Statement
from agent.question.question import Question

Kind = Literal["look-up", "fault", "change", "command", "general", "unknown", "secret", "no-such-device", "other"]
_OF_A_PORT = ("traffic", "errors", "poe-ports", "optics")
_LIST_HOSTS = ("settings", "logs", "bgp", "ospf", "leases", "arp", "routes")
_VAGUE = ("inventory", "ports", "hosts", "endpoints", "neighbors", "wifi-clients", "subscribers", "addresses", "vlans")
_OF_EVENTS = (
    "endpoints",
    "hosts",
    "ports",
    "bgp",
    "ospf",
    "lags",
    "errors",
    "inventory",
    "neighbors",
    "spanning-tree",
    "attached",
)
_OF_THE_INVENTORY = (
    *("subject", "stop", "filler", "polite", "and", "it", "whether", "any", "all", "not", "which", "where", "count"),
    *("how-much", "total", "each", "most", "least", "common", "device", "switch", "router", "site", "role", "vendor"),
    *("management", "ip", "name", "who", "order", "how-is", "between"),
)
_OF_PEOPLE = ("subscribers", "hosts", "neighbors")
COMMAND = re.compile(
    r"\W*(?:please )?(?:run|execute|jalankan) [`'\"]?((?:show|/|display|ping|trace).*?)[`'\"]? (?:on|di|from) \S+\s*",
    re.I,
)


@dataclass(frozen=True)
class Plan:
    kind: Kind
    question: Question
    topic: str = ""  # as the trace shows it
    answer: Callable[[Question, Source], Statement] | None = None  # of a look-up
    checks: tuple[str, ...] = ()  # of a fault: words of the only checks that are meant
    sure: bool = True  # if not, the model is asked
    by_model: bool = False  # it has been


def plan_for(question: Question) -> Plan:
    has = question.has
    topic, *further = topics_of(question) or [None]
    question = _with_plain_name(question, topic)
    if COMMAND.fullmatch(question.text) and question.devices:
        return Plan("command", question)
    if not question.terms or "://" in question.text or (has("other-tool") and not has("symptom")):
        return Plan("other", question)
    if is_order(question):
        return Plan("change", question)
    if question.unknown and not question.ends:
        return Plan("no-such-device", question)
    troubled = has("symptom") and not (topic and topic.name not in _VAGUE and has("count", "most", "least"))
    if not troubled and (kind := _needs_no_device(question, topic)):
        return Plan(kind, question)
    if _is_of_the_past(question, topic):
        return Plan("look-up", question, "history", what_happened)
    if troubled or _is_of_health(question, topic):
        narrowed = topic and not has("symptom", "why") and topic.name not in _VAGUE
        checks = tuple(word for each in (topic, *further) if each and narrowed for word in each.checks)
        return Plan("fault", question, checks=checks)
    if (
        len(question.ends) > 1
        and has("path", "reach", "route")
        and not (question.devices and has("route") and not has("path"))
    ):
        return Plan("look-up", question, "path", way_between)
    if has("differ") and (topic is None or topic.name == "inventory"):
        return Plan("look-up", question, "drift", _drift)
    plans = [on_topic(question, each) for each in (topic, *further)]
    return replace(plans[0], answer=partial(_together, plans)) if further else plans[0]


def on_topic(question: Question, topic: Topic | None) -> Plan:
    if question.hosts and not (
        topic and topic.name in _LIST_HOSTS and (question.devices or not question.has("gateway"))
    ):
        if topic and topic.name in _OF_A_PORT:
            return Plan("look-up", question, topic.name, partial(of_its_port, topic))
        return Plan("look-up", question, "host", whereabouts)
    # Nearly any question names a device, so the inventory answers only one that asks nothing else.
    plain = not question.unread_words and all(
        not term.concepts.isdisjoint(_OF_THE_INVENTORY) for term in question.terms
    )
    if topic is None:
        chosen = TOPICS["facts" if question.devices else "inventory"]
        if question.has_subject and plain:
            return Plan("look-up", question, chosen.name, partial(from_table, chosen))
        return Plan("general", question, sure=False)
    sure = plain or topic.name != "inventory"
    return Plan("look-up", question, topic.name, partial(from_table, topic), sure=sure)


def _with_plain_name(question: Question, topic: Topic | None) -> Question:
    """A name with no digit in it, such as a subscriber's, shows only by its place in the question."""
    telling = [
        term
        for term in question.terms
        if term.concepts.isdisjoint(("whether", "stop", "polite")) and term.concepts != {"filler"}
    ]
    if (
        question.has_subject
        or question.has("count", "most", "least", "any", "who", "which")
        or len(question.unread_words) != 1
    ):
        return question
    (name,) = question.unread_words
    at = [term.word for term in telling].index(name)
    before, after = (telling[at - 1].concepts if at else frozenset()), telling[at + 1 :]
    follows = bool(before & {"where", "subscriber", "user"}) and telling[at - 1].word != "login"
    precedes = bool(after and after[0].concepts & {"up", "down", "attached"}) and (
        topic is None or topic.name in _OF_PEOPLE
    )
    if not (follows or precedes) or name.endswith(("ed", "ing")):
        return question
    return replace(question, hosts=[name], ends=[name], terms=[term for term in question.terms if term.word != name])


def _needs_no_device(question: Question, topic: Topic | None) -> Kind | None:
    has = question.has
    if has("secret"):
        return "secret"
    as_a_reason = (
        topic and topic.name != "inventory" and re.search(r"\b(?:for (?:an?|the|my|our)|untuk|buat)\b", question.text)
    )
    if (has("unknowable") and not as_a_reason) or (has("fitted") and has("who", "when")):
        return "unknown"
    words = [term.word for term in question.terms if "stop" not in term.concepts]
    defines = words[:2] == ["what", "is"] and "the" not in words and "our" not in words and len(words) < 5
    if (
        (has("explain") or defines)
        and not question.has_subject
        and not has("event", "trouble", "down", "most", "count", "which", "any")
    ):
        return "general"
    return None


def _is_of_the_past(question: Question, topic: Topic | None) -> bool:
    has, when, name = question.has, question.when, topic.name if topic else "inventory"
    if question.hosts or name in ("logs", "settings") or (name in SERIES and when):
        return False
    if name == "uptime":  # which tells of a restart, whatever is stored
        return has("event")
    if has("change", "move") or (has("event") and (when or has("past"))) or (has("flap") and not has("most", "count")):
        return True
    if has("symptom", "trouble", "down") and re.search(r"\b(?:since|sejak)\b", question.text, re.IGNORECASE):
        return False  # it goes on
    if has("symptom", "down") and has("past") and (has("how-long", "when") or question.is_polar):
        return name in _OF_EVENTS
    if when and has("symptom"):  # "slow today" is of now, and "slow at nine" is not
        return when.is_moment or when.until.date() < date.today() or when.since.date() < when.until.date()  # noqa: DTZ011
    return (
        bool(when)
        and name in _OF_EVENTS
        and not has("how-long", "uptime")
        and not (when and when.is_moment and name != "inventory")
    )


def _is_of_health(question: Question, topic: Topic | None) -> bool:
    has, name = question.has, topic.name if topic else "inventory"
    if has("why"):
        return not has("restart")
    if len(question.ends) < 2 and has("reach") and (has("internet") or not has("which", "count")) and name in _VAGUE:
        return True
    if has("trouble", "event"):
        return name == "inventory" or (not has("count") and bool(name in _VAGUE or (topic and topic.checks)))
    if question.hosts:
        return has("fine", "down", "how-is") and name not in _OF_A_PORT
    if name == "inventory":
        return has("fine", "down", "up", "state", "how-is")
    return has("fine") and name in _VAGUE and not has("count", "which")


def _together(plans: Sequence[Plan], question: Question, source: Source) -> Statement:
    told = [plan.answer(question, source) for plan in plans if plan.answer]
    unread = set.intersection(*(set(each.unread) for each in told))
    return replace(told[0], text="\n".join(dict.fromkeys(each.text for each in told)), keys=(), unread=sorted(unread))


def _drift(question: Question, source: Source) -> Statement:
    report = source.run("drift", devices=question.selector)
    lines = [f"- {row['device']} {row['setting']}: {row['value']} ({row['usual']})" for row in report.rows[:8]]
    return Statement("\n".join([report.summary, *lines]), (), report.rows)
