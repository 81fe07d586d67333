"""Finding the pattern that a whole command fits, however it is abbreviated.

A pattern is keywords, with `[optional parts]`, `(one|other)`, a pipe between spaces, the placeholders of
`ARGUMENTS`, and `...` for whatever follows.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

ARGUMENTS = {
    "NAME": re.compile(r"[^|]+"),
    "NUMBER": re.compile(r"\d[\d,-]*"),
    "ADDRESS": re.compile(r"(\d+\.\d+\.\d+\.\d+|[\da-f]*:[\da-f:.]*)(/\d+)?"),
    "MAC": re.compile(r"[\da-f]{2,4}([.:-][\da-f]{2,4}){2,5}"),
    "INTERFACE": re.compile(r"(?!ipv[46]$|dot1[qx]$)(\d*[a-z][a-z-]*\d|\d+/\d)[\w/.:,-]*"),
}
_INTERFACE_TYPE = re.compile(r"[a-z-]+|\d+ge")
_INTERFACE_NUMBER = re.compile(r"\d+([/.:,-]\d+)*")
_PATTERN_TOKEN = re.compile(r"[\[\]()|]|[^\s\[\]()|]+")


def words_of(command: str) -> list[str]:
    return command.lower().replace("|", " | ").split()


@dataclass
class CommandTree:
    """Patterns, each leading to a name. Where two patterns are the same, the first one added stays."""

    _keywords: dict[str, "CommandTree"] = field(default_factory=dict)
    _arguments: dict[str, "CommandTree"] = field(default_factory=dict)
    _name: str | None = None

    def add(self, pattern: str, name: str) -> None:
        for spelling in _spellings(iter(_PATTERN_TOKEN.findall(pattern.replace(" | ", " \0 ")))):
            node = self
            for word in spelling:
                branches = node._arguments if word in ARGUMENTS or word == "..." else node._keywords
                node = branches.setdefault(word.replace("\0", "|"), CommandTree())
            node._name = node._name or name

    def find(self, words: Sequence[str]) -> set[str]:
        """The names that `words` can stand for. As on a device, a keyword in full beats one that it abbreviates."""
        if not words:
            end = self if self._name else self._arguments.get("...")
            return {end._name} if end and end._name else set()
        word, rest = words[0], words[1:]
        if word in self._keywords and (found := self._keywords[word].find(rest)):
            return found
        # `ip` is never short for `ipv6`, but `interface` is for `interfaces`.
        keys = [f"{word}s"] if word in self._keywords else [key for key in self._keywords if key.startswith(word)]
        found = {name for key in keys if key in self._keywords for name in self._keywords[key].find(rest)}
        return found or self._find_by_argument(word, rest)

    def _find_by_argument(self, word: str, rest: Sequence[str]) -> set[str]:
        for kind, node in self._arguments.items():
            if kind == "...":
                found = set() if "|" in (word, *rest) else node.find(())
            elif ARGUMENTS[kind].fullmatch(word):
                found = node.find(rest)
            elif kind == "INTERFACE" and rest and self._is_spaced_interface(word, rest[0]):
                found = node.find(rest[1:])
            else:
                continue
            if found:
                return found
        return set()

    @staticmethod
    def _is_spaced_interface(word: str, number: str) -> bool:
        return bool(_INTERFACE_TYPE.fullmatch(word) and _INTERFACE_NUMBER.fullmatch(number))


def _spellings(tokens: Iterator[str]) -> list[list[str]]:
    """Every word sequence that the tokens allow, up to the bracket that closes the current group."""
    finished: list[list[str]] = []
    current: list[list[str]] = [[]]
    for token in tokens:
        if token in "])":
            break
        if token == "|":
            finished, current = finished + current, [[]]
            continue
        endings = _spellings(tokens) if token in "[(" else [[token]]
        if token == "[":
            endings.append([])
        current = [start + ending for start in current for ending in endings]
    return finished + current
