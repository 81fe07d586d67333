"""The subjects that only the devices can tell from other words: a subscriber's name, and a label such as "room 12"."""

import re
from collections.abc import Callable
from dataclasses import replace

from agent.question.question import LABEL, Question
from netops.identifiers import same_interface
from netops.results import Row

Read = Callable[[str, str], list[Row]]  # a view, of the devices that a selector names
_PLACES = ({"room", "office", "kamar", "ruang", "ruangan"}, {"desk", "meja"})
_MOST_PORTS = 3


def with_subjects(question: Question, read: Read) -> Question:
    if label := next((each for each in question.hosts if LABEL.fullmatch(each)), None):
        return _at_label(question, label, read)
    if question.hosts or question.ports or question.has("except") or not question.unread_words:
        return question
    if not question.has("subscriber") and (question.has_subject or question.has("count", "most", "least")):
        return question
    users = _users(question, read)
    if not (name := next((word for word in question.unread_words if word in users), None)):
        return question
    terms = [term for term in question.terms if term.word != name]
    return replace(question, hosts=[users[name]], ends=[users[name]], devices=(), terms=terms)


def named_ports(question: Question, read: Read) -> list[Row]:
    rows = read("interfaces", question.selector) if question.ports and question.devices and not question.hosts else []
    found = (next((row for row in rows if is_port(row["interface"], port)), None) for port in question.ports)
    return list(filter(None, found))


def is_port(name: str | None, typed: str) -> bool:
    """A bare number stands for the port that ends in it."""
    if name and typed.isdecimal():
        return re.split(r"\D", name)[-1] == typed
    return bool(name and (same_interface(name, typed) or name.casefold() == typed))


def _users(question: Question, read: Read) -> dict[str, str]:
    rows = (row for view in ("subscribers", "ppp-accounts") for row in read(view, question.selector))
    return {row["user"].casefold(): row["user"] for row in rows if row["user"]}


def _at_label(question: Question, label: str, read: Read) -> Question:
    """The subscriber or the host that is there, or else the port."""
    word, number = label.split()
    place = "|".join(next(each for each in _PLACES if word in each))
    bears = re.compile(rf"(?i)(?<![a-z])(?:{place})[ _.-]?{re.escape(number)}(?!\w)").search
    described = (row for row in read("interfaces", question.selector) if row["kind"] == "ethernet")
    ports = [row for row in described if bears(row["description"] or "")][:_MOST_PORTS]
    users = [] if ports and not question.has("subscriber") else list(filter(bears, _users(question, read).values()))
    if users:
        return replace(question, hosts=users[:1], ends=users[:1], devices=())
    if not ports:
        return question
    devices = list(dict.fromkeys(row["device"] for row in ports))
    own = [row["interface"] for row in ports]
    learnt = [row for row in read("macs", f'"{devices[0]}"') if row["interface"] in own] if len(ports) == 1 else []
    if question.has("phone") and len(learnt) > 1:
        heard = (row for row in read("neighbors", f'"{devices[0]}"') if row["interface"] in own)
        if name := next((row["neighbor"] for row in heard if "phone" in row["capabilities"]), None):
            return replace(question, hosts=[name.casefold()], ends=[name.casefold()], devices=())
    if len(learnt) == 1 or (learnt and question.has("symptom", "why", "off-network")):
        return replace(question, hosts=[learnt[0]["mac"]], ends=[learnt[0]["mac"]], devices=())
    return replace(question, hosts=(), ends=devices, devices=devices, ports=[each.casefold() for each in own])
