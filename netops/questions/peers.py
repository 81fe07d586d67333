"""Which value is usual for a device, judged by the devices that are most like it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from netops.inventory import Device

FEWEST = 3  # devices, among which one can be the odd one
_CLEAR = 0.6  # the share that makes a value the usual one
_GUESSED = 1.4  # sites that are guessed from names must explain clearly more, since some fit by chance
# What a setting may rightly follow, the simplest first.
_TRAITS = (("platform",), ("role",), ("site",), ("site", "role"), ("platform", "role"), ("site", "platform"))


@dataclass(frozen=True, slots=True)
class Peers:
    """Devices that should have the same value."""

    values: Mapping[str, str]  # by device
    label: str = ""  # such as `site dorm`, where they go their own way

    @property
    def usual(self) -> str | None:
        """None where they are too few, or too evenly split, to tell."""
        ((value, number),) = Counter(self.values.values()).most_common(1)
        return value if len(self.values) >= FEWEST and number >= _CLEAR * len(self.values) else None


def peer_groups(values: Mapping[Device, str]) -> list[Peers]:
    """All are peers, unless the values follow the platform, the role or the site.

    The split that wins needs the fewest exceptions. A device that differs from its peers is one, and so is a group
    that has a value of its own. So one odd device never makes a group, and a site with its own server is not odd.
    """
    best = [Peers({device.name: value for device, value in values.items()})]
    least: float = _exceptions(best[0])
    has_sites = any(device.site for device in values)
    for traits in _TRAITS if least else ():
        groups = list(_split(values, traits))
        cost = len(traits) - 1 + sum(map(_exceptions, groups))
        if (weighed := cost * _GUESSED if "site" in traits and not has_sites else cost) < least:
            best, least = groups, weighed
    return best


def _exceptions(peers: Peers) -> int:
    return bool(peers.label) + len(peers.values) - max(Counter(peers.values.values()).values())


def _split(values: Mapping[Device, str], traits: tuple[str, ...]) -> Iterator[Peers]:
    """Each group that has a value of its own, and then all the others as one."""
    ((common, _),) = Counter(values.values()).most_common(1)
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for device, value in values.items():
        groups[", ".join(_trait(device, name) for name in traits)][device.name] = value
    others: dict[str, str] = {}
    for label, group in groups.items():
        counts = Counter(group.values())
        if counts[common] < max(counts.values()):
            yield Peers(group, label)
        else:
            others |= group
    if others:
        yield Peers(others)


def _trait(device: Device, name: str) -> str:
    if value := getattr(device, name):
        return f"{name} {value}"
    # Where the inventory has no sites, names mostly begin with one.
    return f"names {re.split(r'[-_. ]', device.name)[0]}*" if name == "site" else f"no {name}"
