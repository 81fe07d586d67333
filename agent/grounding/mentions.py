"""The addresses, interfaces and device names in a text, each under one key however it is spelled."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from ipaddress import IPv4Network, IPv6Address, ip_network
from itertools import pairwise
from typing import Literal, NamedTuple

from netops.identifiers import kinds_of, port_kinds
from netops.platform_registry import platform_facts

_TYPOGRAPHY = str.maketrans("\u2010\u2011\u00a0\u202f", "--  ")
_MARKDOWN = re.compile(r"\\(?=[_.-])|(?<![\w\\])_{1,3}|_{1,3}(?![\w\\])")  # escapes, and emphasis by underscores
_DASH = "[-\N{EN DASH}]"
_HEX = "[0-9a-f]"
_MAC = re.compile(
    rf"(?<!\w)(?<!::)(?<!\b{_HEX}{{2}}[:-])(?<!\b{_HEX}{{4}}[:-])"
    rf"(?:{_HEX}{{2}}([:-]){_HEX}{{2}}(?:\1{_HEX}{{2}}){{4}}|{_HEX}{{4}}([.:-]){_HEX}{{4}}\2{_HEX}{{4}}"
    rf"|{_HEX}{{6}}-{_HEX}{{6}}|(?=\d*[a-f]){_HEX}{{12}})(?!\w|[:.-]{_HEX}{{2,12}}\b)",
    re.IGNORECASE,
)
_IPV4 = re.compile(rf"(?<![\w.])((\d{{1,3}}(?:\.\d{{1,3}}){{2}})\.\d{{1,3}})(?:{_DASH}(\d{{1,3}}))?(?!\w|\.\d)")
_IPV6 = re.compile(rf"(?<![\w:])(?:{_HEX}{{0,4}}:){{2,7}}{_HEX}{{0,4}}(?!\w)", re.IGNORECASE)
_WITH_PREFIX = re.compile(rf"(?<![\w:.])(?:{_HEX}|[:.]){{3,39}}/\d{{1,3}}\b", re.IGNORECASE)

# A short word such as "Fa" or "lo" counts only when the number touches it. These are the exceptions, both ways.
_SHORTEST_SPACED = 7
_SPACED = {
    **{word: f"{word} ?" for word in ("eth", "ethe", "ether", "gige")},
    "lag": r"lag(?! \d+ ?(?:ms|s|sec\w*)\b) ?",
    "ve": "(?<!['\N{RIGHT SINGLE QUOTATION MARK}])ve ?",
    "management": "management",
}
# Three or four numbers alone are a port, unless they are a date, or round-trip times or loads.
_BARE = r"(?<![\d/]/)(?=(?:1?\d)/(?:\d|10)(?:/\d{1,2}){1,2}\b(?! ?(?:ms\b|%)))"
_APART = r"(?:(?<![a-z]-)|(?=[a-z]{1,25}\d{1,4}/))"  # the end of `guest-vlan10` is no port; that of `to-Gi1/0/1` is
_NUMBERS = r"\d{1,4}(?:/(?:rs?p|cpu)\d|[/:]\d{1,4}){0,4}(?:\.\d{1,5})?"
_END = r"(?!\w|[/.]\d)"
# After a space a number may be anything ("Gi1/0/1, 37 errors"), so only a plural verb makes it a port.
_MORE = (
    rf"(?:(?:,|{_DASH})\d{{1,2}}{_END}){{1,48}}"
    rf"|(?:(?:,? and|,| to| through| {_DASH}) \d{{1,2}}){{1,48}}(?= (?:are|were|have)\b)"
)
# As devices list ports: Eth1/1-4, 1/1/1-1/1/8, ethe 1/1/1 to 1/1/12.
_RUN = re.compile(r"(?<![\w/-])([a-z-]{0,24})((?:\d{1,3}/){1,3})(\d{1,2})(?:-\2?| to \2)(\d{1,2})(?![\w/])", re.I)
_PARENT = re.compile(r"[.:]\d+$")

_WORD = re.compile(r"[^\W_](?:[\w.-]*[^\W_])?")
_DEVICE_WORDS = frozenset(
    ("sw", "switch", "core", "dist", "rtr", "router", "edge", "acc", "access", "gw", "fw", "leaf", "spine", "ap")
)
_COMMON_WORDS = re.compile(r"layer-?\d|access-(?:list|group|class)|router-id")
_MOST_JOINED = 12  # pieces of a word in which names are looked for


class Mention(NamedTuple):
    kind: Literal["ip", "mac", "interface", "device", "figure", "command"]
    key: str
    text: str  # as written, but for Markdown; for the later members of a range or a list, all of it
    at: int = 0  # it orders the mentions of one text


def addresses(text: str) -> Iterator[Mention]:
    text = _plain(text)
    for found in _MAC.finditer(text):
        yield Mention("mac", re.sub(r"\W", "", found[0]).lower(), found[0], found.start())
    for found in _IPV4.finditer(text):
        if not _is_netmask(found[1]):
            yield Mention("ip", found[1], found[1], found.start())
            if found[3]:
                yield Mention("ip", f"{found[2]}.{found[3]}", found[0], found.start())
    for found in _IPV6.finditer(text):
        written = found[0] if found[0].endswith("::") else found[0].removesuffix(":")
        with suppress(ValueError):
            if int(address := IPv6Address(written)) and re.search(r"\d", written):
                yield Mention("ip", str(address), written, found.start())


def interfaces(text: str) -> Iterator[Mention]:
    """A key is a kind and numbers, such as `vlan 10`. The kind of a bare `1/1/5` is empty. A range is its ends."""
    for found in _interface_pattern().finditer(_plain(text)):
        kinds = kinds_of(word := found["kind"] or "")
        kind = "|".join(each.key for each in kinds) or word.lower()
        key = f"{kind} {found['numbers'].lower().removesuffix('.0')}"
        more = found["more"] or ""
        yield Mention("interface", key, found[0].removesuffix(more), found.start())
        for number in re.findall(r"\d+", more):
            yield Mention("interface", key.rstrip("0123456789") + number, found[0], found.start())


def without_addresses(text: str) -> str:
    """Nor ports: the digits that are left are numbers, or parts of names."""
    text = _plain(text)
    for pattern in (_MAC, _IPV4, _interface_pattern()):
        # The end of 15.2(7)E3 only looks like a port.
        text = pattern.sub(lambda found: found[0] if found.string.endswith(")", 0, found.start()) else "x0", text)
    return text


def interface_keys(text: str) -> set[str]:
    """Every key that the interfaces in `text` answer to: FastIron's `1/1/5` is `ethernet 1/1/5` too."""
    keys = set()
    for key in {mention.key for mention in interfaces(text)}:
        kind, _, numbers = key.partition(" ")
        keys |= {f"{each} {numbers}" for each in ("", *_confusable(kind or "ethernet"))}
    return keys


def words(text: str) -> set[str]:
    """What a device's name could be. A name with its domain stands for the short one too."""
    found = set(_WORD.findall(_plain(text).casefold()))
    return found | {word.partition(".")[0] for word in found}


def keys_of(text: str) -> set[str]:
    """The key of every mention that `text` bears out, with what follows from them.

    That is the ports inside a range, a subinterface's parent, an address's network, and `Vlan10` for VLAN 10.
    """
    inside = (
        f"{kind}{slot}{number}"
        for kind, slot, first, last in set(_RUN.findall(text))
        for number in range(int(first), int(last))
    )
    ports, names = interface_keys(" ".join([text, *inside])), words(text)
    keys = {each.key for each in addresses(text)} | ports | {_PARENT.sub("", key) for key in ports} | names
    for written in set(_WITH_PREFIX.findall(text)):
        with suppress(ValueError):
            keys.add(str(ip_network(written, strict=False).network_address))
    if not names.isdisjoint(("vlan", "vlans")):
        keys |= {f"vlan {word}" for word in names if word.isdecimal()}
    return keys


class DeviceNames:
    """Finds the inventory's names, and names that look like them, which is how a model invents one."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name.casefold() for name in names}
        self._shapes = {_shape(name) for name in self._names}
        self._parts = _DEVICE_WORDS.union(*map(_parts, self._names))

    def known(self, text: str) -> set[str]:
        return words(text) & self._names

    def mentions(self, text: str) -> Iterator[Mention]:
        for found in _WORD.finditer(_plain(text)):
            word = found[0].casefold()
            for name in self._joined_in(word) or ([word] if self._looks_like_one(word) else []):
                yield Mention("device", name, found[0], found.start())

    def _joined_in(self, word: str) -> list[str]:
        """The inventory's names in a word such as `core-1`, `core-1.example.net` or `core-1-to-core-2`."""
        if word in self._names:
            return [word]
        cuts = [-1, *(each.start() for each in re.finditer("[._-]", word)), len(word)]
        if len(cuts) > _MOST_JOINED:
            return []
        names, taken = [], -1
        for start, end in pairwise(cuts):
            if start < taken:
                continue
            longest_first = (word[start + 1 : cut] for cut in reversed(cuts) if cut > start)
            name = next((each for each in longest_first if each in self._names and _is_numbered(each)), None)
            if name:
                names.append(name)
                taken = start + 1 + len(name)
            elif _is_numbered(word[start + 1 : end]) or (not names and word[start + 1 : end] in self._parts):
                return []  # another device's name, of which a known one is a part
        return names

    def _looks_like_one(self, word: str) -> bool:
        if not (word[0].isalpha() and _is_numbered(word)) or _COMMON_WORDS.match(word):
            return False
        alike = not self._parts.isdisjoint(_parts(word)) if "-" in word else word.rstrip("0123456789") in _DEVICE_WORDS
        return (alike or _shape(word) in self._shapes) and not _interface_pattern().fullmatch(word)


@cache
def _interface_pattern() -> re.Pattern[str]:
    spelled = (_in_prose(*spelling) for kind in port_kinds() for spelling in kind.spellings.items())
    names = "|".join([*spelled, *platform_facts("port_names").values()])
    return re.compile(
        rf"(?<![\w.])(?=[a-z .-]{{0,28}}\d)(?:{_APART}(?P<kind>{names})|{_BARE})"
        rf"(?!802\.\d)(?P<numbers>{_NUMBERS}){_END}(?!-port)(?P<more>{_MORE})?",
        re.IGNORECASE,
    )


def _in_prose(word: str, needs_slot: bool) -> str:
    if needs_slot:
        return rf"{word}(?=\d+/)"
    if word.lower() in _SPACED or len(word) < _SHORTEST_SPACED:
        return _SPACED.get(word.lower(), word)
    return re.sub(r"-|(?<=[a-z])(?=[A-Z][a-z])", "[ -]?", word) + " ?"


@lru_cache(maxsize=256)
def _confusable(kind: str) -> set[str]:
    """An abbreviation with two meanings bears out each of them, and each of them bears it out."""
    meanings = ([each.key for each in kinds_of(word)] for known in kinds_of(kind) for word in known.spellings)
    return {kind, *kind.split("|"), *map("|".join, meanings)}


def _plain(text: str) -> str:
    return _MARKDOWN.sub("", text.translate(_TYPOGRAPHY))


def _is_numbered(name: str) -> bool:
    return any(map(str.isdigit, name))


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", name)


def _is_netmask(text: str) -> bool:
    """Also the wildcard form that access lists use."""
    try:
        return bool(IPv4Network(f"0.0.0.0/{text}"))
    except ValueError:
        return False
