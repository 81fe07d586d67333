"""What to do about a question, as far as code can tell."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from agent.guide import kinds
from agent.guide.hosts import of_its_port, those_on, way_between, whereabouts
from agent.guide.orders import is_order
from agent.guide.past import what_happened
from agent.guide.source import Source
from agent.guide.tables.answer import from_table
from agent.guide.tables.topics import TOPICS, Topic, topics_of
from agent.guide.wording import Statement
from agent.question.question import Question
from agent.question.terms import Term

Kind = Literal[
    "look-up", "fault", "change", "command", "general", "unknown", "what-if", "secret", "no-such-device", "other"
]
_LIST_HOSTS = ("settings", "logs", "bgp", "ospf", "leases", "arp", "routes")
_OF_THE_INVENTORY = (
    *("subject", "stop", "filler", "polite", "request", "and", "it", "whether", "any", "all", "not", "which", "where"),
    *("count", "how-much", "total", "each", "most", "least", "common", "device", "switch", "router", "site", "role"),
    *("vendor", "management", "ip", "name", "who", "order", "how-is", "between"),
)
_OF_PEOPLE = ("subscribers", "hosts", "neighbors")
_BY_SOMEONE = re.compile(
    r"(?i)\b(?:who|which \w+|did \w+|someone|somebody|anyone|anybody) (?:set|put|wiped?|erased?|removed?|deleted?"
    r"|disabled|shut|added|created?|renamed?|cleared?) (?:th(?:at|e|is)|it|\w*\d)"
)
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
    if _BY_SOMEONE.search(question.text):
        question = replace(question, terms=[*question.terms, Term("changed", frozenset(("change", "past")))])
    has, topics = question.has, topics_of(question)
    topic, further = next(iter(topics), None), topics[1:]
    question = _with_plain_name(question, topic)
    if COMMAND.fullmatch(question.text) and question.devices:
        return Plan("command", question)
    if not question.terms or "://" in question.text or (has("other-tool") and not has("symptom")):
        return Plan("other", question)
    if is_order(question):
        return Plan("change", question)
    if question.unknown and not question.ends:
        return Plan("no-such-device", question)
    troubled = kinds.is_complaint(question, topic)
    if kind := kinds.needing_no_device(question, topic, troubled):
        return Plan(kind, question)
    if kinds.is_of_the_past(question, topic):
        return Plan("look-up", question, "history", partial(what_happened, topic))
    if troubled or kinds.is_of_health(question, topic):
        return Plan("fault", question, checks=kinds.checks_meant(question, topics))
    routed = question.devices and has("route") and not has("path")
    if len(question.ends) > 1 and has("path", "reach", "route") and not routed:
        return Plan("look-up", question, "path", way_between)
    if has("differ") and (topic is None or topic.name == "inventory"):
        return Plan("look-up", question, "drift", _drift)
    plans = [on_topic(question, each) for each in (topic, *further)]
    return replace(plans[0], answer=partial(_together, plans)) if further else plans[0]


def on_topic(question: Question, topic: Topic | None) -> Plan:
    listed = topic and topic.name in _LIST_HOSTS and (question.devices or not question.has("gateway"))
    if question.hosts and not listed:
        if topic and topic.name in kinds.OF_A_PORT:
            return Plan("look-up", question, topic.name, partial(of_its_port, topic))
        return Plan("look-up", question, "host", those_on if _asks_who_is_on(question) else whereabouts)
    # Nearly any question names a device, so the inventory answers only one that asks nothing else.
    plain = not question.unread_words and all(
        not term.concepts.isdisjoint(_OF_THE_INVENTORY) for term in question.terms
    )
    of_the_box = question.devices and not question.has("site", "role", "where", "management", "count", "vendor")
    if topic is None or (topic.name == "inventory" and of_the_box and plain):
        chosen = TOPICS["facts" if question.devices else "inventory"]
        if question.has_subject and plain:
            return Plan("look-up", question, chosen.name, partial(from_table, chosen))
        return Plan("general", question, sure=False)
    sure = plain or topic.name != "inventory" or (question.has("count") and bool(question.groups))
    return Plan("look-up", question, topic.name, partial(from_table, topic), sure=sure)


def closer_look(question: Question) -> Plan | None:
    """What an all-clear should come with: a port's last changes, the way out, or the parts that were asked about."""
    if question.ports and question.devices and question.has("symptom", "why"):
        changed = replace(question, when=None, terms=[Term("before", frozenset(["before"]))])
        return Plan("look-up", changed, "history", partial(what_happened, None))
    topic = next(iter(topics_of(question)), None)
    if question.has("internet") and not (question.has_subject or question.has("bgp")):
        way_out = [term for term in question.terms if "internet" in term.concepts]
        return on_topic(replace(question, when=None, terms=way_out), TOPICS["ports"])
    if question.hosts or not (topic and topic.has_states):
        return None
    own = [term for term in question.terms if not term.concepts.isdisjoint(topic.concepts - {"count"})]
    return on_topic(replace(question, when=None, terms=own), topic) if own else None


def _asks_who_is_on(question: Question) -> bool:
    """Of an access point or a phone."""
    counts = question.has("count") or (
        question.has("how-much") and question.has("attached", "host", "user") and not question.has("which", "port")
    )
    return (counts or question.has("occupants")) and not question.has("subscriber", "signal", "path", "where")


def _with_plain_name(question: Question, topic: Topic | None) -> Question:
    """A name with no digit in it, such as a subscriber's, shows only by its place in the question."""
    telling = [term for term in question.terms if term.concepts.isdisjoint(("whether", "stop", "polite"))]
    telling = [term for term in telling if term.concepts != {"filler"}]
    of_many = question.has("count", "most", "least", "any", "who", "which")
    if question.has_subject or of_many or len(question.unread_words) != 1:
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


def _together(plans: Sequence[Plan], question: Question, source: Source) -> Statement:
    told = [plan.answer(question, source) for plan in plans if plan.answer]
    unread = set.intersection(*(set(each.unread) for each in told))
    return replace(told[0], text="\n".join(dict.fromkeys(each.text for each in told)), keys=(), unread=sorted(unread))


def _drift(question: Question, source: Source) -> Statement:
    report = source.run("drift", devices=question.selector)
    lines = [f"- {row['device']} {row['setting']}: {row['value']} ({row['usual']})" for row in report.rows[:8]]
    return Statement("\n".join([report.summary, *lines]), (), report.rows, unread=question.unread_words)
