"""A question such as "and on core-2?", made whole from the one before."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from agent.messages import Message
from agent.question.names import Names
from agent.question.question import SUBJECT, Question, take_apart
from agent.question.terms import STOP, Term

_REMEMBERED = 4  # questions
_WANTS = frozenset(("count", "which", "total", "average", "most", "least", "oldest", "newest", "where", "when"))
_STATES = frozenset(
    ("up", "down", "disabled", "err-disabled", "free", "used", "trunk", "untagged", "inbound", "outbound")
)
_NAMES_OF_VLANS = frozenset(("wifi", "camera", "management"))
_LINKING = frozenset(
    (
        "and",
        "it",
        "filler",
        "whether",
        "any",
        "how-much",
        "past",
        "not",
        "each",
        "polite",
        "all",
        "between",
        SUBJECT,
        STOP,
    )
)
_DEVICES = frozenset(("device", "switch", "router"))
_POINTING = ("that", "this", "those", "these")


def in_conversation(text: str, history: Sequence[Message], names: Names) -> Question:
    """`text`, with what it takes over from the last few questions and answers."""
    starts = [at for at, message in enumerate(history) if message.role == "user"][-_REMEMBERED:]
    earlier, answer = Question(""), Question("")
    for start, end in pairwise([*starts, len(history)]):
        earlier = _following(take_apart(history[start].content, names), earlier, answer)
        answer = take_apart(history[end - 1].content[:300] if history[end - 1].role == "assistant" else "", names)
    return _following(take_apart(text, names), earlier, answer)


def _following(new: Question, earlier: Question, answer: Question) -> Question:
    if not (new.terms and earlier.terms):
        return new
    goes_on = "and" in new.terms[0].concepts or [term.word for term in new.terms[:1]] == ["ok"]
    meant = [
        term for term in new.terms if not term.concepts or (term.concepts - _LINKING and SUBJECT not in term.concepts)
    ]
    points = _points_back(new)
    short = not meant or {"why"} == {concept for term in meant for concept in term.concepts}
    if not (goes_on or points or (short and (new.has_subject or new.when or meant))):
        return new
    bare = all(term.concepts <= _WANTS | _STATES | _LINKING | _NAMES_OF_VLANS | {"why"} for term in meant)
    if (
        bare
        and not (new.has("where") and new.has_subject)
        and not (points and new.has("whether") and not new.has("which"))
    ):
        terms = [*new.terms, *(term for term in earlier.terms if not _is_replaced(term, new))]
        new = replace(new, terms=terms, when=new.when or earlier.when, limit=new.limit or earlier.limit)
        return _with_subjects(replace(new, language=new.language or earlier.language), earlier, narrowly=True)
    if new.devices or new.hosts or new.groups or new.unknown:
        return new
    # "Which is the busiest link? Does it have errors?" is about the answer.
    chosen = earlier.has("most", "least", "oldest", "newest") or not earlier.has_subject
    chosen = chosen or bool(earlier.hosts and new.has(*_DEVICES)) or (earlier.has("which") and not earlier.ends)
    if points and chosen and answer.devices:
        one = len(answer.devices) > 1 and not _is_plural(new)
        ports = answer.ports[:1] if earlier.has("port") and not new.has(*_DEVICES) else ()
        devices = answer.devices[:1] if one else answer.devices
        return replace(new, devices=devices, ends=devices, ports=new.ports or ports)
    return _with_subjects(new, earlier, narrowly=False)


def _is_plural(question: Question) -> bool:
    return any(term.word in ("they", "them", "their", "those", "these", "mereka") for term in question.terms)


def _points_back(question: Question) -> bool:
    """`that` does not in "ports that are down", nor `their` in "which devices have their clock wrong"."""
    terms = [*question.terms, Term("", frozenset([STOP]))]
    for at, (term, following) in enumerate(pairwise(terms)):
        before = terms[at - 1] if at else Term("")
        if "it" not in term.concepts or (term.word in _POINTING and following.concepts & {"whether", "filler", "not"}):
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
    return SUBJECT in term.concepts or any(term.concepts <= kind and new.has(*kind) for kind in (_WANTS, _STATES))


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
