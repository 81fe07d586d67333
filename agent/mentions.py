"""The addresses, interfaces and device names in a text, each under one key however it is spelled."""

import re
from collections.abc import Iterable, Iterator
from ipaddress import IPv4Network, ip_address
from typing import Literal, NamedTuple

_HEX = "[0-9a-f]"
_ALONE = r"(?<![\w/.-])"
_MAC = re.compile(
    rf"(?<![\w:.-])(?:{_HEX}{{2}}([:-]){_HEX}{{2}}(?:\1{_HEX}{{2}}){{4}}|{_HEX}{{4}}([.:-]){_HEX}{{4}}\2{_HEX}{{4}}"
    rf"|{_HEX}{{6}}-{_HEX}{{6}}|(?=\d*[a-f]){_HEX}{{12}})(?!\w|[:.-]{_HEX}{{2}}\b)",
    re.IGNORECASE,
)
_IPV4 = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)")
_IPV6 = re.compile(rf"(?<![\w:])(?:{_HEX}{{0,4}}:){{2,7}}{_HEX}{{0,4}}(?!\w)", re.IGNORECASE)
# The ways to write each kind of interface. A short word such as "Fa" or "lo" counts only when the number touches it.
_SPACED = {
    "gi": "gigabit ?ethernet|gige",
    "te": "ten ?gigabit ?ethernet|tengige|xgigabitethernet",
    "fa": "fast ?ethernet",
    "tw": "twentyfivegige|twogigabitethernet",
    "fi": "fivegigabitethernet|fiftygige",
    "fo": "fortygigabitethernet|fortygige",
    "hu": "hundredgige|hundredgigabitethernet",
    "et": "ethernet|ethe|ether|eth",
    "po": "port-channel|eth-trunk|bundle-ether",
    "lo": "loopback",
    "ve": "ve",
}
_TOUCHING = {
    "gi": "gig|gi|ge|g(?=\\d+/)",
    "te": "ten|te|xge",
    "fa": "fa",
    "tw": "twe|tw",
    "fi": "fi(?=\\d+/)",
    "fo": "fo",
    "hu": "hu",
    "et": "et|e(?=\\d+/)",
    "po": "po|be",
    "lo": "lo",
    "lag": "lag|lg",
    "vl": "vlanif|vlan|vl",
    "tu": "tunnel|tu",
    "mgmt": "mgmt|management",
}
_OWN = "sfp-sfpplus|qsfpplus|sfpplus|sfp28-|qsfp28-|sfp|combo|bonding|bond|bridge|wlan|wifi|ae|(?:ge|xe|et|fe)-|irb\\."
_NUMBERS = r"\d{1,4}(?:[/:]\d{1,4}){0,3}(?:\.\d{1,5})?"
_KINDS = [*((kind, f"(?:{words}) ?") for kind, words in _SPACED.items()), *_TOUCHING.items()]
_INTERFACE = re.compile(
    rf"{_ALONE}(?:{'|'.join(f'({words})' for _, words in _KINDS)}|(?P<own>{_OWN})|(?=\d{{1,2}}/\d{{1,2}}/\d{{1,2}}\b))"
    rf"(?P<numbers>{_NUMBERS})(?![\w/]|\.\d)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_](?:[\w.-]*[^\W_])?")
_DEVICE_WORDS = frozenset(
    ("sw", "switch", "core", "dist", "rtr", "router", "edge", "acc", "access", "gw", "fw", "leaf", "spine", "ap")
)


class Mention(NamedTuple):
    kind: Literal["ip", "mac", "interface", "device"]
    key: str
    text: str  # as written


def addresses(text: str) -> Iterator[Mention]:
    for found in _MAC.finditer(text):
        yield Mention("mac", re.sub(r"\W", "", found[0]).lower(), found[0])
    for found in (*_IPV4.finditer(text), *_IPV6.finditer(text)):
        written = found[0].removesuffix(":") if not found[0].endswith("::") else found[0]
        try:
            address = ip_address(written)
        except ValueError:
            continue
        if int(address) and not _is_netmask(written) and re.search(r"\d", written):
            yield Mention("ip", str(address), written)


def interfaces(text: str) -> Iterator[Mention]:
    """A key is a kind and numbers, such as `gi 1/0/24`. The kind of a bare `1/1/5` is empty."""
    for found in _INTERFACE.finditer(text):
        kind = next((kind for (kind, _), word in zip(_KINDS, found.groups(), strict=False) if word), found["own"] or "")
        yield Mention("interface", f"{kind.lower().removeprefix('sfp-')} {found['numbers']}", found[0])


def interface_keys(text: str) -> set[str]:
    """Every key that the interfaces in `text` answer to: FastIron's `1/1/5` is `ethernet 1/1/5` too."""
    keys = set()
    for mention in interfaces(text):
        kind, numbers = mention.key.split()[:-1], mention.key.split()[-1]
        keys |= {mention.key, f" {numbers}", *([] if kind else [f"et {numbers}"])}
    return keys


def words(text: str) -> set[str]:
    """What a device's name could be. A name with its domain stands for the short one too."""
    found = set(_WORD.findall(text.casefold()))
    return found | {word.partition(".")[0] for word in found}


def keys_of(text: str) -> set[str]:
    """The key of every mention that `text` bears out."""
    return {each.key for each in addresses(text)} | interface_keys(text) | words(text)


class DeviceNames:
    """Finds the inventory's names, and names that look like them, which is how a model invents one."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name.casefold() for name in names}
        self._shapes = {_shape(name) for name in self._names}
        self._parts = _DEVICE_WORDS.union(*map(_parts, self._names))

    def known(self, text: str) -> set[str]:
        return words(text) & self._names

    def mentions(self, text: str) -> Iterator[Mention]:
        for written in _WORD.findall(text):
            word = written.casefold()
            numbered = any(map(str.isdigit, word)) and word[0].isalpha()
            alike = _shape(word) in self._shapes or ("-" in word and not self._parts.isdisjoint(_parts(word)))
            if word in self._names or (numbered and alike and not _INTERFACE.fullmatch(word)):
                yield Mention("device", word, written)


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
