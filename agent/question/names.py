"""The inventory's devices, sites, roles and makes, as people spell them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache

from agent.question.terms import data_file, words_of
from netops.inventory import Device
from netops.platform_registry import PLATFORMS, platform_data, platform_title

_MOST_WORDS = 4
_SPELLED_OUT = {"switch": "sw", "distribution": "dist", "router": "rtr", "distribusi": "dist"}
_ROLES = {
    **dict.fromkeys(("dist", "distro", "distribusi"), "distribution"),
    **{"akses": "access", "inti": "core", "border": "edge"},
}
_ALSO_PLAIN_WORDS = ("access", "akses", "router", "switch", "firewall", "gateway", "ap", "wan")
_DEVICE_NOUN = re.compile(r"(?:switch|router|device|layer|perangkat)(?:es|s|nya)?")
_LEAST_LIKENESS = 0.8


class Names:
    def __init__(self, devices: Iterable[Device]) -> None:
        self.devices = {device.name: device for device in devices}
        self._exact = {name.casefold(): name for name in self.devices}
        self._squeezed: dict[str, list[str]] = defaultdict(list)
        self._groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._shapes: dict[str, list[str]] = defaultdict(list)
        self._numbered: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name, device in self.devices.items():
            self._shapes[_shape(name.casefold())].append(name)
            self._numbered[_numbers(name)].append(name.casefold())
            self._squeezed[_squeeze(name)].append(name)
            for key, value, spellings in _groups_of(device):
                for spelling in spellings:
                    if value not in (values := self._groups[spelling][key]):
                        values.append(value)

    def device_at(self, words: Sequence[str]) -> tuple[str, int] | None:
        """The device that the first words name, as `core-1`, `Core 1` or `core-1.example.net`, and their number."""
        first = words[0].removesuffix("'s").removesuffix("-nya")
        if name := self._exact.get(first) or self._exact.get(first.partition(".")[0]):
            return name, 1
        words = [re.sub(r"(?:\.[a-z][\w-]*){2,}$", "", first), *words[1:_MOST_WORDS]]
        for size in range(len(words), 0, -1):
            taken = [word.removesuffix("'s") for word in words[:size]]
            for spelled in (taken, [_SPELLED_OUT.get(word, word) for word in taken]):
                if taken[-1][-1].isalnum() and len(found := self._squeezed.get(_squeeze("".join(spelled)), [])) == 1:
                    return found[0], size
        return None

    def group_at(self, words: Sequence[str], before: str) -> tuple[str, list[str], int] | None:
        """A selector's key, its values, and the number of words that name them."""
        for size in range(min(len(words), _MOST_WORDS), 0, -1):
            written = re.sub(r"(?:'s|-?nya)$", "", " ".join(words[:size]))
            spellings = (each for one in (written, written.removesuffix("s")) for each in (one, _ROLES.get(one)))
            if not (written := next((each for each in spellings if each in self._groups), "") or ""):
                continue
            key, values = next(iter(self._groups[written].items()))
            beside_noun = any(map(_DEVICE_NOUN.fullmatch, [before, *words[size : size + 1]]))
            if key == "site" or beside_noun or not (written in _ALSO_PLAIN_WORDS or key == "tag"):
                return key, values, size
        return None

    def others(self, key: str, values: Sequence[str]) -> list[tuple[str, str]]:
        """The other values of a selector's key, each with that key. Where a device has none, the other devices."""
        own = {name: name if key == "device" else getattr(device, key) for name, device in self.devices.items()}
        rest = {name: value for name, value in own.items() if value not in values}
        if key == "device" or not all(rest.values()):
            return [("other device", name) for name in rest]
        return [(key, value) for value in dict.fromkeys(rest.values())]

    def misspelt(self, word: str) -> str | None:
        """The device with the same numbers and nearly the same letters."""
        alike = [name for name in self._numbered.get(_numbers(word), ()) if abs(len(name) - len(word)) < 2]
        near = get_close_matches(word, alike, 2, _LEAST_LIKENESS)
        # `dorm-ap-1` is as near to `dorm-sw-1` as a slip is, so a short part may differ only in order.
        parts = zip(word.split("-"), near[0].split("-"), strict=False) if len(near) == 1 else None
        if parts and all(len(own) > 3 or sorted(typed) == sorted(own) for typed, own in parts):
            return self._exact[near[0]]
        return None

    def same_shape(self, word: str) -> list[str]:
        """The devices whose names differ from `word` only in their numbers."""
        return self._shapes.get(_shape(word), [])

    def at_address(self, address: str) -> str | None:
        found = [name for name, device in self.devices.items() if device.host == address]
        return found[0] if len(found) == 1 else None


def _groups_of(device: Device) -> Iterable[tuple[str, str, Iterable[str]]]:
    if device.site:
        spelled = " ".join(words_of(device.site))
        others = next((names for names in _places() if spelled in names), ())
        yield "site", device.site, {spelled, re.sub("[-_]", " ", spelled), *others}
    if device.role:
        yield "role", device.role, [_ROLES.get(device.role.casefold(), device.role.casefold())]
    yield "platform", device.platform, platform_spellings()[device.platform]
    for tag in device.tags:
        yield "tag", tag, [tag.casefold()]


@cache
def platform_spellings() -> dict[str, set[str]]:
    spellings = {}
    for platform in PLATFORMS:
        data, title = platform_data(platform, "platform"), platform_title(platform).casefold()
        own = {title, title.partition(" ")[2] or title, *(alias.replace("_", " ") for alias in data["aliases"])}
        spellings[platform] = own | {data.get("vendor", platform)}
    return spellings


@cache
def _places() -> list[list[str]]:
    return list(data_file("places.yaml"))


def _squeeze(name: str) -> str:
    """Without its separators, but for one between two numbers."""
    return re.sub(r"(?<!\d)[\W_]|[\W_](?!\d)", "", name.casefold())


def _numbers(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+", name))


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name)
