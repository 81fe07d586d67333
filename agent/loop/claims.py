"""Which parts of an answer speak of this network, and not of networks in general or of what might be done."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from agent.guide.orders import is_order
from agent.question.names import Names
from agent.question.question import LONGEST, Question, take_apart
from agent.question.terms import concepts_in, words_of

_STATES = frozenset((
    "up", "down", "disabled", "err-disabled", "free", "used", "full", "half", "blocking", "fine", "trouble", "symptom",
    "most", "least", "flap", "restart",
))  # fmt: skip
# What only a device can tell.
_TOPICS = frozenset((
    "port", "vlan", "mac", "neighbor", "route", "gateway", "redundancy", "bgp", "ospf", "arp", "dhcp", "pool", "lease",
    "stp", "lag", "stack", "filter", "log", "version", "serial", "uptime", "cpu", "memory", "temperature", "fan", "psu",
    "poe", "optic", "signal", "traffic", "errors", "drops", "speed", "duplex", "mtu", "ntp", "dns", "syslog", "snmp",
    "aaa", "wifi", "subscriber", "attached", "host", "access-point", "path", "internet",
))  # fmt: skip
_THEORY = re.compile(
    r"\b(?:by default|defaults?(?! (?:route|gateway))|typical\w*|usual\w*|normally|generally|in general|standard"
    r"|recommend\w*|means?|biasanya|umumnya|bawaan|standar|disarankan|artinya|berarti)\b",
    re.IGNORECASE,
)
_GENERAL_QUESTION = re.compile(
    r"\b(?:an? (?!problem|fault|loop|issue)|would|should|what causes|how (?:do|to|can)|sebuah|cara)"
    r"|^what(?: is|'s| are) (?!the|our|my|wrong|down|up|going|happening|broken)",
    re.IGNORECASE,
)
_CODE = re.compile(r"```.*?(?:```|\Z)|`(?:show|display|/)[^`\n]*`", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+|(?<=\w\w[.!?])\s+(?=[A-Z])|\n")
_TURN = re.compile(r";|\b(?:but|however|tetapi|tapi|namun)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(
    r"[,:] | [-\N{EN DASH}\N{EM DASH}] |\b(?:and|that|so|because|dan|bahwa|karena|sehingga)\b", re.I
)
# From here to the end of the sentence, nothing is asserted.
_SUPPOSING = re.compile(
    r"\b(?:if|whether|when|unless|once|how|why|what|for example|e\.g|such as|to (?:see|check|find|confirm|verify|know)"
    r"|jika|kalau|bila|apakah|apabila|ketika|berapa|seberapa|misalnya|I can (?:help|read|check|look|show))\b"
    r"|(?:^[\W\d]*|, )(?:then |please )?(?:to|run|try|check|use|type|set|enter|ask|make|wait|verify|ensure|consider"
    r"|replace|clean|reseat|swap|let|untuk|coba|jalankan|periksa|cek|gunakan|silakan|pastikan|tunggu|ganti)\b",
    re.IGNORECASE,
)
_MODAL = re.compile(r"\b(?:may|might|would|should|will|could|can|must|mungkin|akan|harus|sebaiknya|perlu)\b", re.I)
_OF_ITSELF = re.compile(
    r"\b(?:I(?! (?:found|see|count))|saya(?! menemukan)|palapa|you|anda|inventory|inventaris|tools?|unable|unknown"
    r"|no (?:data|reading|information)|not (?:answer|respond)\w*|timed out|tidak (?:menjawab|merespons|diketahui))\b",
    re.IGNORECASE,
)
_STATIVE = re.compile(r"\b(?:is|are|was|were|has|have|runs|uses|shows|looks|seems|went)(?:n't)?\b", re.IGNORECASE)
_DEFINITE = re.compile(r"\W*(?:the|there|all|every\w*|no|nothing|your|our|it|its|I|semua\w*|ada|tidak ada)\b", re.I)
_VERDICT = re.compile(r"\W*(?:yes|no|ya|tidak)(?:[,.!]|$)", re.IGNORECASE)
_VALUE = re.compile(r".*\d.*|[\w-]+(?:\.[\w-]{2,})+")
_WINDOW = 80  # characters in which a name is looked for, as text arrives
_FEW_WORDS = 3


class Claims:
    """Of the answers to one question. In doubt, a sentence is no claim."""

    def __init__(self, question: Question, names: Names) -> None:
        self.question, self._names = question, names
        self._asked = {concept for term in question.terms for concept in term.concepts}

    @cached_property
    def is_theory(self) -> bool:
        text = self.question.text
        general = self.question.has("explain") or _THEORY.search(text) or _GENERAL_QUESTION.search(text)
        return bool(general) and not _has_subject(self.question)

    @cached_property
    def needs_reading(self) -> bool:
        """Whether the question asks what only a device can tell."""
        question = self.question
        if self.is_theory or is_order(question):
            return False
        if _has_subject(question):
            return bool(self._asked & (_STATES | _TOPICS) or question.hosts or question.ports)
        of_all = re.search(r"(?i)\b(?:network|campus|anything|everything|jaringan|kampus|ada)\b", question.text)
        asks = self._asked & _TOPICS or (
            self._asked & _STATES and (of_all or question.has("device", "switch", "router"))
        )
        return bool(asks) and not question.has("other-tool")

    def names_a_part(self, text: str, start: int = 0) -> bool:
        """Whether it names a device or a site from `start` on."""
        pieces = range(max(0, start - _WINDOW), len(text), LONGEST - _WINDOW)
        return any(_is_ours(take_apart(text[at : at + LONGEST], self._names)) for at in pieces)

    def factual(self, answer: str, has_read: bool) -> list[str]:
        """The sentences whose figures must be borne out, without what they suppose or advise."""
        found = (" ; ".join(parts) for each in _sentences(answer) if (parts := list(_asserted(each, whole=True))))
        every = not self.is_theory and (has_read or self.needs_reading)
        return [each for each in found if every or self.names_a_part(each)]

    def unfounded(self, answer: str, told: str) -> bool:
        """Whether it claims anything that is not in `told`, which is all that the model knows without a reading."""
        clauses = [clause for sentence in _sentences(answer) for clause in _asserted(sentence)]
        bare_verdict = _VERDICT.match(answer) and len(answer.split()) <= _FEW_WORDS
        if self.needs_reading and self.question.is_polar and bare_verdict:
            clauses = [self.question.text]
        return any(self._is_unfounded(clause, told) for clause in clauses if not _OF_ITSELF.search(clause))

    def is_covered(self, readings: Sequence[str]) -> bool:
        """Whether earlier readings were of the question's subjects and topic. A check is of every topic."""
        question = self.question
        subjects = [*question.devices, *question.hosts, *question.groups.get("site", ())]
        text = "\n".join(readings).casefold()
        if not readings or not all(_names(text, each) for each in subjects):
            return False
        topics = self._asked & _TOPICS
        checked = any(each.startswith("check ") for each in readings)
        return checked or not topics or not topics.isdisjoint(concepts_in(re.sub("[_-]", " ", text)))

    def _is_unfounded(self, clause: str, told: str) -> bool:
        said = take_apart(clause[:LONGEST], self._names)
        concepts, own = concepts_in(clause), {name.casefold() for name in said.devices}
        values = set(filter(_VALUE.fullmatch, words_of(clause))) - own
        new = values - set(words_of(self.question.text))
        states, topics = concepts & _STATES, concepts & _TOPICS
        if self.needs_reading:
            pointed = _has_subject(self.question) or _has_subject(said) or _DEFINITE.match(clause)
            picks = set(said.devices) - set(self.question.devices) and (topics or not concepts & {"site", "role"})
            short = len(clause.split()) <= _FEW_WORDS and new
            claims = (pointed or short or self.question.language == "Indonesian") and (states or new or picks)
        else:
            stative = _STATIVE.search(clause) or self.question.language == "Indonesian"
            claims = _is_ours(said) and stative and (states - {"most", "least"} or (topics and new))
        if not claims:
            return False
        if new:
            return not all(re.search(rf"(?i)(?<![\w./-]){re.escape(each)}(?!\d)", told) for each in new)
        sites = [*said.groups.get("site", ()), *self.question.groups.get("site", ())]
        subjects = own | values | {each.casefold() for each in (*self.question.ends, *sites)}
        lines = [line for line in told.casefold().splitlines() if not subjects or any(map(line.__contains__, subjects))]
        needed = states | topics or self._asked & (_STATES | _TOPICS)
        return not any(needed <= concepts_in(line) for line in lines)


def _names(text: str, subject: str) -> bool:
    """sw-10 does not name sw-1."""
    return bool(re.search(rf"(?<![\w.]){re.escape(subject.casefold())}(?!\w|\.\d)", text))


def _sentences(answer: str) -> Iterator[str]:
    found = (each.strip() for each in _SENTENCE_END.split(_CODE.sub(" ", answer)))
    return (each for each in found if each and not each.endswith("?"))


def _asserted(sentence: str, whole: bool = False) -> Iterator[str]:
    """Its clauses that say how things are. With `whole`, those that follow each other stay together."""
    for part in _TURN.split(sentence):
        part = _SUPPOSING.split(part, maxsplit=1)[0]
        clauses = _CLAUSE_END.split(part)
        kept = [each for each in clauses if each.strip() and not _MODAL.search(each) and not _THEORY.search(each)]
        if _THEORY.search(clauses[0]):
            continue
        yield from [part] if whole and len(kept) == len(clauses) else kept


def _has_subject(question: Question) -> bool:
    """A maker's name is none: theory has those too."""
    return bool(
        _is_ours(question) or question.hosts or question.ports or question.vlans or any(question.unknown.values())
    )


def _is_ours(said: Question) -> bool:
    return bool(said.devices or "site" in said.groups)
