"""A question, taken apart."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby

from agent.grounding.mentions import addresses, interfaces
from agent.question.names import Names, platform_spellings
from agent.question.quantities import Limit, When, take_limit, take_time
from agent.question.terms import STOP, Language, Term, language_of, spelled_out, terms_of, words_of
from netops import identifiers
from netops.inventory import Device

# Limit: Question that code takes apart (characters). A longer one goes to the model as it is.
LONGEST = 1000
SUBJECT = "subject"  # the concept of a term that stands for one
_VLAN = re.compile(r"\bvlans?[ -]?(?:id |nomor |number |#)?(\d{1,4})\b((?:(?:,| and| dan| or) \d{1,4}\b(?![./-]))*)")
_NETWORK = re.compile(r"(?<![\w:.])[\da-f:.]{3,39}/\d{1,3}\b(?!/)")
_PORT_NUMBER = re.compile(r"\bport (?:number |nomor |no\.? ?|#)?(\d{1,3})\b(?![./:-]\d)")
_SPACED_PORT = re.compile(r"\b(gi|te|fa|po|gig) (?=\d)")
_HOST_NAME = re.compile(r"(?=.*\d)(?!(?:inc|req|chg|ticket|case|cve|rma|sr)-?\d)[a-z][\w.-]{2,}")
LABEL = re.compile(
    r"\b(room|desk|office|kamar|ruang(?:an)?|meja) (?:no\.? |nomor |number |#)?(\d{1,4}[a-z]?)(?![\w/:-]|\.\d)"
)
_MODEL_NAME = re.compile(r"(?![a-z]+[\da-f]{12}$)(?:ws-)?[a-z]{1,3}-?\d{3,5}\S*|v\d[\d.]*|l[23]|layer-?\d|as\d+")
_CLAUSE = re.compile(r"\S.*?(?:[.?!;:,](?=\s)|$)", re.DOTALL)
_INTENDED = re.compile(r"(?i)\b(?:will|going to|plan\w* to|wants? to (?!know|see|check)|akan|nanti)\b")
_PAST_TENSE = re.compile(r"(?i)\b(?:was|were|did|happened|yesterday|last|ago|since|overnight|tadi|kemarin|semalam)\b")
_AS_A_YARDSTICK = re.compile(r"(?i)\bthan (?:it \w+ )?(?:yesterday|last \w+).*\bwhy\b")
_MOST_CLAUSES = 6
_HEADING = 4  # terms of a clause that only says what the question is about
_OF_ANY_CLAUSE = frozenset((
    STOP, "filler", "polite", "request", "reports", "and", "it", "which", "count", "how-much", "where", "who", "when",
    "whether", "any", "past", "between", "all", "not", "order", "most", "least", "share",
))  # fmt: skip
_STATES = frozenset(("up", "down", "full", "free", "used"))
_OF_HEALTH = frozenset(("symptom", "trouble", "why", "fine", "event", "reach", "internet", "port", "device", "host"))
_COURTESIES = ("please", "pls", "tolong", "mohon", "can you", "could you", "go ahead and")
_BEFORE_A_NAME = ("a", "an", "the", "in", "on", "at", "from", "by", "for", "di")
_MARK = "zzsubject"


@dataclass(frozen=True)
class Question:
    text: str
    language: Language = "English"
    terms: Sequence[Term] = ()
    devices: Sequence[str] = ()
    groups: dict[str, list[str]] = field(default_factory=dict)  # values of site, role, platform and tag
    ports: Sequence[str] = ()  # as typed; a bare number stands for the port that ends in it
    hosts: Sequence[str] = ()  # MACs, addresses, names that are no device's, and labels such as "room 12"
    ends: Sequence[str] = ()  # devices and hosts, in the order of the text
    vlans: Sequence[int] = ()
    networks: Sequence[str] = ()
    when: When | None = None
    limit: Limit | None = None
    corrected: dict[str, str] = field(default_factory=dict)  # slips, each with the device that was meant
    unknown: dict[str, list[str]] = field(default_factory=dict)  # what the inventory lacks, with what it has instead

    def has(self, *concepts: str) -> bool:
        """Whether any of them occurs."""
        return any(not term.concepts.isdisjoint(concepts) for term in self.terms)

    def first(self, *concepts: str) -> str | None:
        """The one of them that occurs first."""
        return next((each for term in self.terms for each in concepts if each in term.concepts), None)

    @property
    def openings(self) -> list[Term]:
        """The first term of each clause, after any courtesy or name."""
        found, opening = [], True
        for term in self.terms:
            if opening and term.concepts.isdisjoint(("polite", "and", STOP)):
                found.append(term)
                opening = False
            opening = opening or STOP in term.concepts or term.word in _COURTESIES
        return found

    @property
    def clauses(self) -> list[list[Term]]:
        return [list(terms) for ends, terms in groupby(self.terms, lambda term: STOP in term.concepts) if not ends]

    @property
    def is_polar(self) -> bool:
        """Whether yes or no answers it."""
        opens = any(not each.concepts.isdisjoint(("whether", "any")) for each in self.openings)
        tag = self.language == "Indonesian" and re.search(r"(?i)\b(?:n?g?gak?|tidak|kan|belum)\W*$", self.text)
        return bool(opens or tag) and not self.has("which", "count", "how-much", "most", "least")

    @property
    def is_request(self) -> bool:
        """Whether it has the form of a question or of a request, and does not only tell something."""
        asks = self.has("which", "count", "how-much", "where", "who", "when", "how-long", "most", "least", "request")
        return asks or self.is_polar or any(term.word in ("what", "what's", "whats", "apa") for term in self.terms)

    @property
    def unread_words(self) -> list[str]:
        """Those that stand for no concept and no subject."""
        return [term.word for term in self.terms if not term.concepts]

    @property
    def has_subject(self) -> bool:
        return any((self.devices, self.groups, self.ports, self.hosts, self.vlans, self.networks, self.unknown))

    @property
    def selector(self) -> str:
        """Its devices, in the syntax of `-d`."""
        if self.devices:
            return ",".join(map(_quoted, self.devices))
        parts = [""]
        for key, values in self.groups.items():
            parts = [f"{part} {key}={_quoted(value)}".strip() for part in parts for value in values]
        return ",".join(parts) or "all"

    def chooses(self, device: Device) -> bool:
        if self.devices:
            return device.name in self.devices
        own = {("site", device.site), ("role", device.role), ("platform", device.platform)}
        own |= {("tag", tag) for tag in device.tags}
        return all(any((key, value) in own for value in values) for key, values in self.groups.items())

    def after(self, concept: str) -> "Question":
        """With only the terms that follow it."""
        places = (at + 1 for at, term in enumerate(self.terms) if concept in term.concepts)
        return replace(self, terms=self.terms[next(places, len(self.terms)) :])

    def without(self, *concepts: str) -> "Question":
        return replace(self, terms=[term for term in self.terms if term.concepts.isdisjoint(concepts)])


def take_apart(text: str, names: Names, now: datetime | None = None) -> Question:
    """Where a story comes with the question, only its subjects are kept."""
    if len(text) > LONGEST:
        return Question(text)
    whole, clauses = _taken_apart(text, names, now), _CLAUSE.findall(text)
    if not 1 < len(clauses) <= _MOST_CLAUSES:
        return whole
    parts = [_taken_apart(clause, names, now) for clause in clauses]
    asking = list(filter(_asks, parts))
    if len(asking) != 1 or (whole.has("symptom", "why") and not _stands_alone(asking[0])):
        return whole
    (focus,) = asking
    when = focus.when or (whole.when if focus.has("past") or not focus.has("whether", "any") else None)
    subjects = [term for term in whole.terms if SUBJECT in term.concepts and term not in focus.terms]
    heading = parts[0] is not focus and parts[0].has_subject and len(parts[0].terms) <= _HEADING
    heading = heading and not (parts[0].unread_words or parts[0].has("unknowable"))
    first = parts[0].terms if heading else [term for term in whole.terms[:1] if "and" in term.concepts]
    terms = [*first, *focus.terms, *subjects]
    return replace(whole, terms=terms, when=when if not focus.has("count", "how-much") else focus.when)


def _asks(clause: Question) -> bool:
    """Whether it has both a question's form and something to ask about."""
    words = {term.word for term in clause.terms}
    form = clause.has("which", "count", "how-much", "where", "who", "when") or clause.is_polar or "what" in words
    if not form or (clause.has("it") and not (clause.has("count") or clause.ends)):
        return False  # what it asks about is in another clause
    return bool(_matter(clause) - _STATES or (clause.ends and _matter(clause)))


def _stands_alone(clause: Question) -> bool:
    """Whether it asks for a fact, and not for the cause of what the other clauses tell."""
    return clause.has("count", "most", "least") or bool(clause.ends and _matter(clause) - _OF_HEALTH - _STATES)


def _matter(clause: Question) -> set[str]:
    told = (term.concepts for term in clause.terms if term.concepts.isdisjoint((SUBJECT, "filler")))
    return set().union(*told) - _OF_ANY_CLAUSE


def _taken_apart(text: str, names: Names, now: datetime | None) -> Question:
    rest = spelled_out(" ".join(text.casefold().replace("`", " ").replace('"', " ").split()))
    rest = _SPACED_PORT.sub(r"\1", rest).replace(" non-", " non ")
    language = language_of(words_of(rest))
    marked: list[tuple[str, str]] = []

    def mark(kind: str, value: str) -> str:
        marked.append((kind, value))
        return f" {_MARK}{len(marked) - 1} "

    rest = _NETWORK.sub(lambda found: mark("network", net) if (net := _network(found[0])) else found[0], rest)
    for each in sorted(addresses(rest), key=lambda each: -len(each.text)):
        rest = rest.replace(each.text, mark("host", each.text))
    rest = _VLAN.sub(lambda found: "".join(mark("vlan", each) for each in re.findall(r"\d+", found[0])), rest)
    limit, rest = take_limit(rest)
    when, rest = take_time(rest, now or datetime.now())  # noqa: DTZ005
    if (_INTENDED.search(text) and not _PAST_TENSE.search(text)) or _AS_A_YARDSTICK.search(text):
        when = None
    for port in dict.fromkeys(each.text for each in interfaces(rest) if not names.device_at([each.text])):
        rest = re.sub(rf"(?<![\w/)-]){re.escape(port)}(?![\w/-])", mark("port", port), rest)
    rest = _PORT_NUMBER.sub(lambda found: f"port{mark('port', found[1])}", rest)
    if not any(kind in ("host", "port") for kind, _ in marked):
        rest = LABEL.sub(lambda found: mark("host", f"{found[1]} {found[2]}"), rest)
    terms, subjects = _terms(words_of(rest), marked, names)

    def of(*kinds: str) -> list[str]:
        return list(dict.fromkeys(value for kind, value in subjects if kind in kinds))

    groups = {key: values for key in ("site", "role", "platform", "tag") if (values := of(key))}
    unknown = {name: names.same_shape(name) for name in of("unknown")}
    return Question(
        text, language, terms, of("device", "other device"), groups, of("port"), of("host"), of("device", "host"),
        [int(each) for each in of("vlan")], of("network"), when, limit,
        {word: names.misspelt(word) or "" for word in of("slip")}, unknown,
    )  # fmt: skip


def _terms(words: list[str], marked: list[tuple[str, str]], names: Names) -> tuple[list[Term], list[tuple[str, str]]]:
    terms: list[Term] = []
    subjects: list[tuple[str, str]] = []
    at = plain_from = 0
    while at < len(words):
        found, size = _subjects_at(words, at, marked, names)
        if found:
            terms += terms_of(words[plain_from:at])
            kind, values = found[0][0], [value for _, value in found]
            following = "".join(words[at + size :][:1])
            versioned = kind == "platform" and following.lstrip("v")[:1].isdigit()  # not on IOS 15
            if not versioned and (at_not := _excluding(terms, kind)) is not None and names.others(kind, values):
                found = names.others(kind, values)
                del terms[at_not:]
            terms.append(Term(found[0][1], frozenset([SUBJECT, f"{kind}-name"])))
            subjects += found
            plain_from = at + size
        at += size
    return [*terms, *terms_of(words[plain_from:])], subjects


def _excluding(terms: list[Term], kind: str) -> int | None:
    """The place of the "not" in "not in the library", or of the "except" before a device."""
    for at, term in list(enumerate(terms))[:-4:-1] if kind in ("device", "site", "role", "platform") else ():
        if "except" in term.concepts or (
            kind != "device" and "not" in term.concepts and "lacking" not in term.concepts
        ):
            return at
        if term.word not in _BEFORE_A_NAME:
            break
    return None


def _subjects_at(
    words: list[str], at: int, marked: list[tuple[str, str]], names: Names
) -> tuple[list[tuple[str, str]], int]:
    """Each is a kind and a value. The number of words that they take comes with them."""
    word = words[at].removesuffix("'s")
    if (number := word.removeprefix(_MARK)) != word and number.isdecimal() and int(number) < len(marked):
        kind, value = marked[int(number)]
        device = names.at_address(value) if kind == "host" else None
        return [("device", device) if device else (kind, value)], 1
    if named := names.device_at(words[at:]):
        return [("device", named[0])], named[1]
    if group := names.group_at(words[at:], words[at - 1] if at else ""):
        return [(group[0], value) for value in group[1]], group[2]
    return list(_other_name(word, names)), 1


def _other_name(word: str, names: Names) -> Iterator[tuple[str, str]]:
    if next(terms_of([word])).concepts:
        return
    if any(word in spellings for spellings in platform_spellings().values()) or names.same_shape(word):
        yield "unknown", word
    elif meant := names.misspelt(word) if _HOST_NAME.fullmatch(word) else None:
        yield from (("device", meant), ("slip", word))
    elif _HOST_NAME.fullmatch(word) and not _MODEL_NAME.fullmatch(word):
        yield "host", word


def _network(text: str) -> str | None:
    return identifiers.prefix(text) if "." in text or ":" in text else None


def _quoted(name: str) -> str:
    return f'"{name}"' if re.search(r"[\s,]", name) else name
