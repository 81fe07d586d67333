"""Whether a question is a complaint, or is of health, of the past, or of something that no device tells."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import takewhile
from typing import Literal

from agent.guide.tables.peaks import SERIES
from agent.guide.tables.topics import Topic
from agent.question.question import Question

OF_A_PORT = ("traffic", "errors", "poe-ports", "optics")
# Nearly any story has a word for one of these topics.
VAGUE = (
    *("inventory", "ports", "hosts", "endpoints", "neighbors", "wifi-clients", "subscribers", "addresses", "vlans"),
    "attached",
)
_OF_EVENTS = (*VAGUE, "bgp", "ospf", "lags", "errors", "spanning-tree", "power-supplies", "fans", "stack")
_CHECKS = {
    "loop": ("loop", "stp"),
    "duplex": ("duplex",),
    "mtu": ("mtu",),
    "access-point": ("endpoint", "-ap-", "poe", "signal", "unreachable", "uplink", "vlan"),
}
_PROTOCOLS = ("bgp", "ospf", "lag", "stp", "stack", "psu", "fan", "crc")
_HARDWARE = ("power", "fan", "temperature", "poe", "stack")
_SINCE = re.compile(r"(?i)\b(?:since|sejak)\b(?! (?:when|kapan))")
_WHAT_IF = re.compile(r"(?i)\bwould\b(?! (?:you|like|be great)).*\bif\b|\bif\b.*\bwould\b(?! (?:you|like))")
_GETS_NO_ADDRESS = re.compile(
    r"(?i)(?:\bnot|n't|\bnever|\bfails? to) (?:\w+ )?(?:g[eo]t|receiv|obtain|pull|pick)\w* (?:up )?(?:an? |any )?"
    r"(?:ip|address|lease|dhcp)"
)
_CLOCK = re.compile(r"(?i)\d ?[ap]\.?m\b|\b\d\d?:\d\d\b(?!:)|\b(?:jam|pukul) \d")


def is_complaint(question: Question, topic: Topic | None) -> bool:
    has = question.has
    if has("symptom"):
        of_a_table = topic is not None and topic.name != "inventory"
        sifts = of_a_table and (has("count") or (has("which") and has("down")))
        return has("why") or not (sifts or (_is_definite(topic) and has("most", "least")))
    if has("before") and has("why"):  # it used to be faster
        return True
    if question.is_request:
        return bool(question.hosts) and has("differ") and has("not")
    if (has("internet") and has("not")) or _GETS_NO_ADDRESS.search(question.text):
        return True
    return (has("before") and not has("change")) or (
        has("reports") and bool(question.unread_words or has("not", "down"))
    )


def needing_no_device(
    question: Question, topic: Topic | None, troubled: bool
) -> Literal["secret", "unknown", "what-if", "general"] | None:
    has = question.has
    if has("down", "restart") and (has("suppose") or _WHAT_IF.search(question.text)) and not has("past"):
        return "what-if"
    if troubled:
        return None
    if has("secret"):
        return "secret"
    asked = topic is not None and topic.name != "inventory"
    named = question.after("unknowable").has("serial", "version", "model", "mac", "ip", "uptime")
    if has("unknowable") and not named and not (asked and (_is_a_reason(question) or topic.name == "leases")):  # type: ignore[union-attr]
        return "unknown"
    otherwise = asked or question.hosts or has("fine", "trouble", "why", "event", "count", "down")
    if (has("off-network") and not otherwise) or (has("fitted") and has("who", "when")):
        return "unknown"
    words = [term.word for term in question.terms if "stop" not in term.concepts]
    defines = words[:2] == ["what", "is"] and "the" not in words and "our" not in words and len(words) < 5
    of_ours = question.has_subject or has("event", "trouble", "down", "most", "count", "which", "any", "why")
    return "general" if (has("explain") or defines) and not of_ours else None


def is_of_the_past(question: Question, topic: Topic | None) -> bool:
    has, when, name = question.has, question.when, topic.name if topic else "inventory"
    goes_on = has("symptom", "trouble", "down") and _SINCE.search(question.text) and not has("change", "any", "event")
    if question.hosts:
        hurt = has("symptom", "why", "event", "down", "flap") and not goes_on
        return hurt and (_is_over(question) or (has("past") and has("when", "how-long")))
    if (has("symptom") or (has("before") and has("why"))) and not (
        when or has("when", "how-long", "change") or (question.is_polar and has("past"))
    ):
        return False
    if name == "uptime":  # which tells of a restart, whatever is stored
        return has("event")
    if has("change", "move") or (has("before") and question.is_request and name in ("ports", "config")):
        return not (has("why") and not has("past"))
    if has("how-long") and has("down", "full", "symptom") and not has("free") and name != "ports":
        return name in _OF_EVENTS or name in SERIES
    if name == "logs":
        return when is not None and not has("count", "symptom")
    if name == "settings" or (name in SERIES and when and not has("symptom")) or goes_on:
        return False
    if has("why") and not (when or has("past")):
        return False
    if (has("event") and (when or has("past"))) or (has("flap") and not has("most", "count")):
        return True
    began = (
        has("when")
        and not (has("lease") or (has("uptime") and name == "ports"))
        and (has("past", "down", "trouble", "symptom") or name != "ports" or bool(question.ports))
    )
    if began or (has("symptom", "down") and has("past") and (has("how-long") or question.is_polar)):
        return name in _OF_EVENTS or name in SERIES
    if when and has("symptom"):
        return _is_over(question)
    return (
        when is not None and name in _OF_EVENTS and not has("uptime") and not (when.is_moment and name != "inventory")
    )


def is_of_health(question: Question, topic: Topic | None) -> bool:
    has, name = question.has, topic.name if topic else "inventory"
    if has("why"):
        return not has("restart") and name != "settings"
    if len(question.ends) < 2 and has("reach") and name in VAGUE and not question.ports:
        return has("internet") or not (has("which", "count") or question.terms[0].word == "what")
    if has("trouble", "event"):
        has_states = name == "optics" and has("any", "which")
        return name == "inventory" or (not has("count") and not has_states and bool(name in VAGUE or topic.checks))  # type: ignore[union-attr]
    if question.hosts:
        return has("fine", "down", "how-is") and name not in OF_A_PORT and not has("signal")
    if name == "inventory":
        return has("fine", "down", "up", "state", "how-is")
    return has("fine") and name in VAGUE and not has("count", "which") and not (name == "endpoints" and has("all"))


def checks_meant(question: Question, topics: Sequence[Topic]) -> tuple[str, ...]:
    """Words in the names of the only checks that a question of health is about. With none, it is about all."""
    if question.has("lamp") and not question.has("port", "optic", "port-name"):
        return _HARDWARE
    named = [word for concept, words in _CHECKS.items() if question.has(concept) for word in words]
    of_one_topic = not (question.has_subject or question.has("internet")) and question.has(*_PROTOCOLS)
    if question.has("symptom", "why") and not (question.has("loop") or of_one_topic):
        return ()
    return (*named, *(word for topic in topics if _is_definite(topic) for word in topic.checks))


def _is_a_reason(question: Question) -> bool:
    """As in "for the warranty"."""
    words = takewhile(lambda term: "unknowable" not in term.concepts, question.terms)
    return any(term.word in ("for", "untuk", "buat") for term in list(words)[-3:])


def _is_definite(topic: Topic | None) -> bool:
    return topic is not None and topic.name not in VAGUE


def _is_over(question: Question) -> bool:
    """ "Slow today" is of now, and "slow at nine" is not."""
    if (when := question.when) is None or question.has("fine"):  # "it was fine at nine" says that it is not now
        return False
    dated = when.until.date() < date.today() or when.since.date() < when.until.date()  # noqa: DTZ011
    return bool(when.is_moment or dated or _CLOCK.search(question.text)) or (question.has("past") and question.is_polar)
