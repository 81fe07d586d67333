"""A sentence as a row of terms, each with the concepts that it stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

from agent.question.quantities import number_of
from netops.files.yaml_reading import load_data

Language = Literal["English", "Indonesian", ""]  # empty: another one
_WORD = re.compile(r"-?\d+(?:\.\d+)*(?![\w(-]|\.\d)|[^\W_](?:[\w.'/+()-]*[^\W_])?\+?|[.?!;:,](?=\s|$)|(?<= )-(?= )")
_STOPS = ".?!;:,-"
_SWITCH_AS_A_NOUN = re.compile(r"(?:that|this|the|which|what|its|any|each|every) switch (?:on|off)")
_LONGEST_PHRASE = 5  # words
_SHORTEST_STEM = 2
_SHORTEST_SLIP = 4  # letters
_SMALL_WORDS = (
    *("the", "is", "are", "was", "were", "on", "of", "and", "what", "which", "how", "who", "why", "when", "where"),
    *("does", "do", "did", "has", "have", "can", "to", "it", "its", "any", "for", "with"),
)
STOP = "stop"  # the concept of a clause's end


class Term(NamedTuple):
    word: str
    concepts: frozenset[str] = frozenset()


def data_file(name: str) -> Any:
    return load_data(Path(__file__).with_name(name).read_bytes())


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def spelled_out(text: str) -> str:
    text = re.sub(r"(?<!\S)(?:no\.|#) of ", "number of ", text)
    text = re.sub(r"(?<![\w./-])([a-z]{2,})/([a-z]{2,})(?![\w/-])", r"\1 and \2", text)  # speed/duplex
    return re.sub(r"(?<![\w./-])[a-z]+(?![\w/-])", lambda found: _short_forms().get(found[0], found[0]), text)


def terms_of(words: Sequence[str]) -> Iterator[Term]:
    at = 0
    while at < len(words):
        noun = _SWITCH_AS_A_NOUN.fullmatch(" ".join(words[max(0, at - 1) : at + 2]))
        term, size = _longest(words[at : at + (1 if noun else _LONGEST_PHRASE)])
        yield term
        at += size


def concepts_in(text: str) -> set[str]:
    return {concept for term in terms_of(words_of(text)) for concept in term.concepts}


def language_of(words: Sequence[str]) -> Language:
    """Network terms are English in any language, so the small words decide."""
    _, english, indonesian = _vocabulary()
    stems = [word if word in english else word.removesuffix("nya").removesuffix("kah") for word in words]
    ours = sum(stem in indonesian - english or stem != word for stem, word in zip(stems, words, strict=True))
    small = sum(word in _SMALL_WORDS for word in words)
    if ours > small:
        return "Indonesian"
    known = sum(bool(term.concepts - {STOP}) for term in terms_of(words))
    return "English" if small or sum(map(str.isalpha, words)) - known <= max(1, known) else ""


def _longest(words: Sequence[str]) -> tuple[Term, int]:
    if words[0] in _STOPS:
        return Term(words[0], frozenset([STOP])), 1
    phrases = _vocabulary()[0]
    for size in range(len(words), 0, -1):
        written = " ".join(words[:size])
        for stem, more in _stems(written):
            if stem in phrases:
                return Term(stem, phrases[stem] | more), size
    word = words[0].removesuffix("'s")
    for meant in () if number_of(word) else (*_verb_stems(word), *_slips(word)):
        if meant in phrases:
            return Term(meant, phrases[meant]), 1
    return Term(word), 1


def _verb_stems(word: str) -> Iterator[str]:
    for ending in ("ing", "ed", "ly", "in", "kan"):
        if len(stem := word.removesuffix(ending)) > _SHORTEST_SLIP - 1 and stem != word:
            yield from (stem, f"{stem}e", stem[:-1] if stem[-1] == stem[-2] else stem)
    if word.endswith("iest"):  # thirstiest, noisiest
        yield "most"


def _slips(word: str) -> Iterator[str]:
    """Two letters swapped; in a long word, also one too many or too few. Anything looser would find other words."""
    if not word.isalpha() or len(word) < _SHORTEST_SLIP:
        return
    inside = range(1, len(word) - 1)
    yield from (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in inside)
    if len(word) > _SHORTEST_SLIP + 1:
        yield from (word[:at] + word[at + 1 :] for at in inside)
        yield from (word[:at] + letter + word[at:] for at in range(1, len(word)) for letter in ascii_lowercase)


def _stems(phrase: str) -> Iterator[tuple[str, frozenset[str]]]:
    none: frozenset[str] = frozenset()
    yield phrase, none
    for ending in ("'s", "s", "es", "kah", "-nya", "nya"):
        if len(stem := phrase.removesuffix(ending)) >= _SHORTEST_STEM:
            yield stem, frozenset(["it"]) if "nya" in ending else none
    first, _, second = phrase.partition("-")
    if first == second:  # an Indonesian plural
        yield first, none


@cache
def _short_forms() -> dict[str, str]:
    return dict(data_file("short_forms.yaml"))


@cache
def _vocabulary() -> tuple[dict[str, frozenset[str]], set[str], set[str]]:
    """Each phrase's concepts, then the English words, then the Indonesian ones."""
    phrases: dict[str, set[str]] = defaultdict(set)
    languages: tuple[set[str], set[str]] = set(), set()
    for concept, listed in data_file("vocabulary.yaml").items():
        for words, part in zip(languages, listed.split("|"), strict=False):
            for phrase in map(str.strip, part.split(",")):
                phrases[phrase].add(concept)
                words.update(phrase.split())
    return {phrase: frozenset(concepts) for phrase, concepts in phrases.items()}, *languages
