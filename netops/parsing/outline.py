"""What the lines that a template did read show: how records and headings look, and in which order lines come."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from netops.parsing.dialect import Recipe
from netops.parsing.template import LineKind, Reading, Template, words_in

_NAME = (
    r"(?P<address>\d+\.\d+\.\d+\.\d+(?:/\d+)?|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}/\d+)"
    r"|(?P<mac>[\da-f]{2,4}(?:[.:-][\da-f]{2,4}){2,5})|(?P<port>\d*[a-z][a-z-]{0,30}\d[\d/.:]*|\d+/[\d/]+)"
)
_KEY = re.compile(rf"(?P<indent>\s*+)(?:{_NAME})\s+\S", re.IGNORECASE)
_NAMES_SOMETHING = re.compile(rf"(?<![\w.-])(?!ipv[46]\b)(?:{_NAME}|[\da-f]*::)", re.IGNORECASE)
LETTERS = re.compile(r"[a-z]+")
_NUMBER = re.compile(r"\d+")
_LINES_REMEMBERED = 2048
RULER = re.compile(r"[\s=_+*-]*")


class Outline:
    """One output as a template read it. Lines are given by their index."""

    def __init__(self, template: Template, recipe: Recipe, lines: Sequence[str], reading: Reading) -> None:
        self.template, self.recipe, self.lines, self.reading = template, recipe, lines, reading
        self.kinds = reading.kinds
        self._indents: dict[LineKind, frozenset[int]] = {}
        unknown = [index for index, kind in enumerate(self.kinds) if not kind.known]
        distinct = set(map(lines.__getitem__, unknown))
        harmless = {
            line for line in distinct if not line.strip() or (recipe.headings and re.match(recipe.headings, line))
        }
        rulers = set(filter(RULER.fullmatch, distinct))
        self.passed_over = [index for index in unknown if lines[index] not in harmless]
        self.unread = [index for index in self.passed_over if lines[index] not in rulers]

    @cached_property
    def examples(self) -> dict[LineKind, list[str]]:
        """The first few lines of each kind that was read."""
        examples: dict[LineKind, list[str]] = defaultdict(list)
        for kind, line in dict.fromkeys(zip(self.kinds, self.lines, strict=False)):
            if kind.known and len(examples.get(kind, ())) < 50 and line.strip():
                examples[kind].append(line)
        return dict(examples)

    @cached_property
    def heads(self) -> list[LineKind]:
        """The kinds of line that begin a record."""
        kinds = list(dict.fromkeys(self.kinds[index] for index in self.reading.record_lines if index >= 0))
        return (
            [kind for kind in kinds if kind.names]
            if any(kind.names and not kind.completes for kind in kinds)
            else kinds
        )

    @cached_property
    def sections(self) -> list[LineKind]:
        """The kinds of line that say something of all the rows below, such as their VRF."""
        return [kind for kind in self.examples if kind.is_section]

    @cached_property
    def in_blocks(self) -> bool:
        return any(kind.single and kind not in self.heads for kind in self.examples)

    @cached_property
    def known(self) -> list[int]:
        return [
            index
            for index, kind in enumerate(self.kinds)
            if kind.known and not kind.absorbed and not RULER.fullmatch(self.lines[index])
        ]

    @cached_property
    def absorbed(self) -> list[int]:
        if not any(kind.absorbed for kind in set(self.kinds)):
            return []
        records = set(self.reading.record_lines)
        absorbed = (index for index, kind in enumerate(self.kinds) if kind.absorbed and index not in records)
        return [index for index in absorbed if self.lines[index].strip()]

    @cached_property
    def openings(self) -> Counter[tuple[int, str]]:
        """How often each first word stands on a line that was not read, or only absorbed."""
        return Counter(map(opening_of, map(self.lines.__getitem__, self.unread + self.absorbed)))

    def indents(self, kind: LineKind) -> frozenset[int]:
        if kind not in self._indents:
            self._indents[kind] = frozenset(map(indent_of, self.examples.get(kind, ())))
        return self._indents[kind]

    @cached_property
    def head_indent(self) -> int:
        return max((max(self.indents(kind), default=0) for kind in self.heads), default=0)

    @cached_property
    def looks(self) -> dict[LineKind, "Look"]:
        """Of each kind of line that gives values, also if the output has none that was read."""
        seen = {kind: Look(kind, lines) for kind, lines in self.examples.items() if kind.own or kind.shared}
        unseen = (
            kind
            for kind in self.template.value_kinds
            if not any(
                kind.words <= each.words and kind.own <= each.own and kind.shared <= each.shared for each in seen
            )
        )
        return seen | {kind: Look(kind, []) for kind in unseen}

    def resembled(self, line: str) -> list[LineKind]:
        opening, key, words = opening_of(line), key_of(f"{line} ."), words_in(line)
        return [
            kind
            for kind, look in self.looks.items()
            if opening in look.openings
            or key in look.keys
            or look.is_worded_like(opening, words)
            or look.begins_like(line)
        ]

    @cached_property
    def openers(self) -> list[LineKind]:
        """The kinds of line that end one record and give the first value of the next, though it may not be its name."""
        return [kind for kind in self.examples if kind.ends and kind.single and not kind.completes]

    @cached_property
    def followers(self) -> dict[LineKind | None, set[LineKind]]:
        """For each kind of line, and for the start, the kinds that come next."""
        followers: dict[LineKind | None, set[LineKind]] = defaultdict(set)
        for before, after in set(pairwise([None, *(self.kinds[index] for index in self.known)])):
            assert after
            followers[before].add(after)
        return followers

    @cached_property
    def preamble_openings(self) -> dict[LineKind, set[tuple[int, str]]]:
        """For each kind of heading, how the unread lines begin that stand with it between two rows."""
        openings: dict[LineKind, set[tuple[int, str]]] = defaultdict(set)
        unread = set(self.unread)
        for is_row, group in groupby(range(len(self.kinds)), lambda index: bool(self.kinds[index].own)):
            gap = [] if is_row else list(group)
            if others := unread.intersection(gap):
                for kind in {self.kinds[index] for index in gap}.intersection(self.sections):
                    openings[kind].update(opening_of(self.lines[index]) for index in others)
        return openings


class Look:
    """How the lines of one kind begin, and the words that they all have."""

    def __init__(self, kind: LineKind, examples: list[str]) -> None:
        self._kind, self._examples = kind, examples
        self._first_word = kind.first_word

    @cached_property
    def openings(self) -> set[tuple[int, str]]:
        return set(map(opening_of, self._examples))

    @cached_property
    def keys(self) -> set[tuple[int, str | None] | None]:
        return {key_of(f"{line} .") for line in self._examples} - {None}

    @cached_property
    def _words(self) -> frozenset[str]:
        return self._kind.words.intersection(*map(words_in, self._examples))

    def begins_like(self, line: str) -> bool:
        words = LETTERS.findall(line.lower())
        return words[:1] == [self._first_word] or (len(self._words) > 1 and self._words.issubset(words))

    def is_worded_like(self, opening: tuple[int, str], words: frozenset[str]) -> bool:
        if self.openings and all(indent != opening[0] for indent, _ in self.openings):
            return False
        shared = len(words & self._words)
        starts = {word.lower() for _, word in self.openings} or {self._first_word}
        if starts <= self._words and opening[1].lower() not in starts and shared < len(self._words):
            return False
        return shared >= 2 and 3 * shared >= 2 * len(self._words)


def key_of(line: str) -> tuple[int, str | None] | None:
    """The kind of name that a line starts with, if it is an address, a MAC or a port."""
    match = _KEY.match(line)
    return (len(match["indent"]), match.lastgroup) if match else None


def names_in(line: str) -> list[str | None]:
    return [found.lastgroup for found in _NAMES_SOMETHING.finditer(line)]


@lru_cache(_LINES_REMEMBERED)
def opening_of(line: str) -> tuple[int, str]:
    return indent_of(line), _NUMBER.sub("0", "".join(line.split(None, 1)[:1]))


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
