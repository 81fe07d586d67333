"""A question such as "and on core-2?", made whole from the one before."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from agent.messages import Message
from agent.question.names import Names
from agent.question.question import SUBJECT, Question, take_apart
from agent.question.terms import STOP, Term

_REMEMBERED = 4  # questions
_WANTS = frozenset(("count", "which", "total", "average", "most", "least", "oldest", "newest", "where", "when"))
_STATES = frozenset((
    "up", "down", "disabled", "err-disabled", "free", "used", "full", "trunk", "untagged", "inbound", "outbound",
))  # fmt: skip
_NAMES_OF_VLANS = frozenset(("wifi", "camera", "management"))
_LINKING = frozenset((
    "and", "it", "filler", "whether", "any", "how-much", "past", "not", "each", "polite", "request", "all", "between",
    "same", SUBJECT, STOP,
))  # fmt: skip
_DEVICES = frozenset(("device", "switch", "router"))
_OF_THE_SAME = frozenset(("why", "how-long", "member", "name", "who", "before", "change", "flap", "order"))
# With these alone, a question keeps the topic of the one before.
_BARE = _WANTS | _STATES | _LINKING | _NAMES_OF_VLANS | _OF_THE_SAME
_OF_THE_WHOLE = ("which", "count", "any", "most", "least", "fine", "trouble", "symptom", "event", "explain", "all")
_POINTING = ("that", "this", "those", "these")
_FEW_TERMS = 3
_OTHER = re.compile(
    r"(?i)\b(?:the other(?: \w+)?|its (?:twin|partner|sibling|counterpart)|yang satunya(?: lagi)?)(?=\W*$)"
)


def in_conversation(text: str, history: Sequence[Message], names: Names) -> Question:
    """`text`, with what it takes over from the last few questions and answers."""
    starts = [at for at, message in enumerate(history) if message.role == "user"][-_REMEMBERED:]
    earlier, answer = Question(""), Question("")
    for start, end in pairwise([*starts, len(history)]):
        earlier = _following(history[start].content, earlier, answer, names)
        answer = take_apart(history[end - 1].content[:300] if history[end - 1].role == "assistant" else "", names)
    return _following(text, earlier, answer, names)


def _following(text: str, earlier: Question, answer: Question, names: Names) -> Question:
    new = take_apart(text, names)
    if not (new.terms and earlier.terms):
        return new
    if (in_full := _named_in_full(new, earlier, names)) != text:
        new = take_apart(in_full, names)
    goes_on = "and" in new.terms[0].concepts or new.terms[0].word in ("ok", "now")
    meant = [
        term for term in new.terms if term.concepts.isdisjoint((SUBJECT, "filler", "same")) and term.concepts - _LINKING
    ]
    meant += [term for term in new.terms if not term.concepts]
    points = _points_back(new)
    elliptic = len(meant) <= _FEW_TERMS and not (new.has_subject or new.is_polar or new.has(*_OF_THE_WHOLE))
    if not (goes_on or points or (elliptic and (meant or new.when)) or (new.has_subject and not meant)):
        return new
    new = replace(new, language=new.language or earlier.language, groups=_narrower(new, earlier, names))
    bare = all(
        term.concepts <= _BARE | (_DEVICES | {"site"} if new.groups else {"uptime"} if new.has("which") else set())
        for term in meant
    )
    bare = bare or (points and new.has("neighbor") and earlier.has("bgp", "ospf", "as-number"))  # that session
    of_a_host = points and new.is_polar and earlier.hosts
    if points and new.devices and earlier.devices and new.has("most", "least"):  # is that higher than on core-2?
        new = replace(new, devices=[*earlier.devices, *new.devices])
    if new.has("occupants") and not (earlier.hosts or earlier.ports):  # does anything else use it?
        return replace(new, terms=[*new.without("any", "whether").terms, *earlier.without(SUBJECT, "which").terms])
    if bare and not (new.has("where") and new.has_subject) and not of_a_host:
        kept = (term for term in earlier.terms if not _is_replaced(term, new))
        terms = [*(term for term in new.terms if not (new.has_subject and "same" in term.concepts)), *kept]
        new = replace(new, terms=terms, when=new.when or earlier.when, limit=new.limit or earlier.limit)
        return _with_subjects(new, earlier, narrowly=True)
    if new.devices or new.hosts or new.groups or new.unknown:
        return new
    if not earlier.has_subject and len(earlier.unread_words) == 1:  # such as a subscriber's name
        new = replace(new, terms=[*new.terms, Term(earlier.unread_words[0])])
    return _of_the_answer(new, earlier, answer, points) or _with_subjects(new, earlier, narrowly=False)


def _named_in_full(new: Question, earlier: Question, names: Names) -> str:
    """After lab-sw-1, "sw-2", "2" and "the other one" are all lab-sw-2."""
    if len(earlier.ends) != 1 or not (numbered := re.fullmatch(r"(.*[a-z][_-]?)\d+", earlier.ends[0], re.IGNORECASE)):
        return new.text
    others = [name for name in names.same_shape(numbered[0].casefold()) if name != numbered[0]]
    if len(others) == 1 and not new.has("neighbor", "member", "port"):
        return _OTHER.sub(lambda _: others[0], new.text) if _OTHER.search(new.text) else _completed(new, numbered[1])
    return _completed(new, numbered[1])


def _completed(new: Question, stem: str) -> str:
    alone = new.unread_words if all(term.concepts <= _LINKING for term in new.terms) else ()
    for word in (*new.hosts, *alone):
        if (short := re.fullmatch(r"(\D*)(\d+)", word)) and stem.casefold().endswith(short[1]):
            before, found, after = new.text.casefold().rpartition(word)
            return f"{before}{stem}{short[2]}{after}" if found else new.text
    return new.text


def _narrower(new: Question, earlier: Question, names: Names) -> dict[str, list[str]]:
    """ "The router there" is at the site of the last subject."""
    if "site" in new.groups and (new.has("it") or "and" in new.terms[0].concepts):
        return earlier.groups | new.groups
    if not new.groups or not (new.has("it") or "nya" in new.text):
        return new.groups
    sites = earlier.groups.get("site") or [site for name in earlier.devices if (site := names.devices[name].site)]
    return new.groups | ({"site": list(sites)} if sites else {})


def _of_the_answer(new: Question, earlier: Question, answer: Question, points: bool) -> Question | None:
    """ "Which is the busiest link? Does it have errors?" is about the answer."""
    far = [name for name in answer.devices if name not in earlier.devices]
    if points and far and earlier.ports and earlier.has("attached", "neighbor") and not new.has("port", "speed"):
        return replace(new, devices=far[:1], ends=far[:1])
    chosen = earlier.has("most", "least", "oldest", "newest") or not earlier.has_subject
    chosen = chosen or bool(earlier.hosts and new.has(*_DEVICES) and not new.has("poe", "vlan", "ip", "mac"))
    chosen = chosen or (earlier.has("which") and not earlier.ends)
    of_a_port = answer.ports and not (earlier.ports or earlier.hosts) and new.has("neighbor", "attached", "optic")
    if not (answer.devices and (of_a_port or (points and chosen))):
        return None
    plural = any(term.word in ("they", "them", "their", "those", "these", "mereka") for term in new.terms)
    ports = answer.ports[:1] if of_a_port or (earlier.has("port") and not new.has(*_DEVICES)) else ()
    devices = answer.devices if plural else answer.devices[:1]
    return replace(new, devices=devices, ends=devices, ports=new.ports or ports)


def _points_back(question: Question) -> bool:
    """`that` does not in "ports that are down", nor `their` in "which devices have their clock wrong"."""
    terms = [*question.terms, Term("", frozenset([STOP]))]
    for at, (term, following) in enumerate(pairwise(terms)):
        before = terms[at - 1] if at else Term("")
        if term.word == "one" and at > 1 and terms[at - 2].word == "the":  # the dead one
            return True
        joins = term.word in _POINTING and following.concepts & {"whether", "filler", "not"}
        if "it" not in term.concepts or (joins and before.concepts.isdisjoint(("filler", "whether", "why"))):
            continue
        if (
            term.word in ("there", "its", "their")
            and (question.has_subject or before.concepts & {"whether", "filler"})
            and (question.has(*_DEVICES) and question.has("which", "count", "any"))
        ):
            continue
        return True
    return False


def _is_replaced(term: Term, new: Question) -> bool:
    if term.concepts & _NAMES_OF_VLANS or not term.concepts:
        return bool(new.unread_words) or new.has(*_NAMES_OF_VLANS)
    if SUBJECT in term.concepts or (not new.is_polar and not new.has_subject and term.concepts & {"whether", "any"}):
        return True
    if "count" in term.concepts and new.has("name"):
        return True
    return any(term.concepts <= kind and new.has(*kind) for kind in (_WANTS, _STATES))


def _with_subjects(new: Question, earlier: Question, narrowly: bool) -> Question:
    """Each kind of subject that the new question lacks. With a new topic, a port goes only with "that port"."""
    placed = new.devices or new.groups or new.hosts or new.unknown
    if not placed:
        new = replace(new, devices=earlier.devices, groups=earlier.groups, hosts=earlier.hosts, ends=earlier.ends)
    elif len(new.ends) == 1 and len(earlier.ends) == 2 and earlier.has("reach", "path"):
        ends = [new.ends[0], earlier.ends[1]] if "from" in new.text.lower() else [earlier.ends[0], new.ends[0]]
        hosts = [end for end in ends if end in (*new.hosts, *earlier.hosts)]
        new = replace(new, ends=ends, hosts=hosts, devices=[end for end in ends if end not in hosts])
    elif new.hosts and earlier.has("route"):
        new = replace(new, devices=earlier.devices)
    elif new.devices and earlier.has("route"):
        new = replace(new, hosts=earlier.hosts)
    ports = earlier.ports if not new.hosts and (narrowly or not new.has(*_DEVICES)) else ()
    vlans, networks = (earlier.vlans, earlier.networks) if narrowly or not earlier.ends else ((), ())
    return replace(new, ports=new.ports or ports, vlans=new.vlans or vlans, networks=new.networks or networks)
