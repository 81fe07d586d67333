"""The lines that were added to a config or removed from it, and what each is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from netops.views.running import Statement

Topic = Literal[
    "link", "mtu", "vlan", "stp", "address", "gateway", "forwarding", "ospf", "cost", "bgp", "origin", "static",
    "policy", "filter", "poe", "dhcp", "clock",
]  # fmt: skip

_MOST_PAIRED = 400
_COMMENT = re.compile(r' comment=(?:"(?:[^"\\]|\\.)*+"|\S*+)')
_COSMETIC = re.compile(
    r"(?:no )?(?:description|port-name|name|snmp\S*|logging|log|log-adj\S*|banner|alias|hostname|bgp log-\S+)(?: |$)"
    r"|(?:\S+ ){0,4}(?:remark|description) "
)
# The first that fits a line under its heads. `$own` stands for the start of the line itself.
_TOPICS: dict[Topic, str] = {
    "policy": r"^(?:(?:ip|ipv6|bgp) (?:prefix-list|as-path|community-list)|route-map|/routing filter)",
    "filter": r"^(?:ipv?6? )?access-list|^/ip firewall|$own(?:ip|ipv6) (?:access-group|policy|traffic-filter)",
    "cost": r"$own(?:ip ospf cost|bandwidth|auto-cost|max-metric|(?:cost=\S+ ?)+$)",
    "origin": r"^router bgp.*$own(?:network|aggregate-address) |^/routing bgp (?:network|aggregate)"
    r"|$own(?:no )?(?:redistribute|default-information|distribute-list|summary-address|distance)"
    r"|$own(?:no )?area \S+ (?:range|filter)"
    r"|$own(?:no )?neighbor \S+ (?:route-|prefix-list|filter-list|distribute-list|default-orig|next-hop|weight)",
    "ospf": r"^(?:/routing|router) ospf|$own(?:no )?ip(?:v6)? ospf",
    "bgp": r"^(?:/routing|router) bgp",
    "static": r"$own(?:ip|ipv6) (?:route|default-gateway) |^/ip route",
    "forwarding": r"$own(?:no )?ip (?:forwarding|routing)$|ip-forward=",
    "gateway": r"standby|vrrp",
    "poe": r"inline power|power inline|poe-out",
    "dhcp": r"dhcp|^/ip pool|helper-address",
    "clock": r"^(?:no )?(?:s?ntp|clock)|^/system (?:ntp|clock)",
    "address": r"^interface.*$own(?:(?:ip|ipv6) address|(?:ip )?vrf|encapsulation)|^/ip address",
    "mtu": r"$own(?:ip )?mtu|mtu=|^(?:system mtu|jumbo)",
    "link": r"^(?:interface|lag) .*$own(?:no )?(?:shutdown|disable|speed|duplex|negotiation|channel-group|lacp|ports"
    r"|switchport port-security|spanning-tree bpduguard|stp-bpdu-guard)|^/interface bonding"
    r"|^/interface.*(?:disabled|speed|auto-negotiation|full-duplex|advertise)=",
    "stp": r"spanning-tree|rstp|protocol-mode=|path-cost=|^/interface bridge\n.*priority=",
    "vlan": r"^vlan |$own(?:no )?(?:switchport|dual-mode)|^/interface (?:bridge|vlan)",
}
_PATTERNS = {topic: re.compile(pattern.replace("$own", r"(?:^|\n)"), re.S) for topic, pattern in _TOPICS.items()}


@dataclass(frozen=True)
class ConfigEdit:
    sign: Literal["+", "-"]
    path: tuple[str, ...]  # the heads of its sections, and then the line
    differing: str = ""  # of a menu's entry that was altered: the settings that were

    @property
    def text(self) -> str:
        return self.path[-1]

    @property
    def line(self) -> str:
        return f"{self.sign} {' > '.join(self.path)}"

    @cached_property
    def topic(self) -> Topic | None:
        if _COSMETIC.match(self.text):
            return None
        lines = "\n".join([*self.path[:-1], self.differing or self.text])
        return next((topic for topic, pattern in _PATTERNS.items() if pattern.search(lines)), None)

    def holds_in(self, config: Statement) -> bool:
        """Whether it has not been undone."""
        return (self.sign == "+") == any(_plain(each.path) == self.path for each in config.walk())

    def replaces(self, other: "ConfigEdit") -> bool:
        """Whether the two look like one setting, before and after."""
        if self.sign == other.sign or self.path[:-1] != other.path[:-1]:
            return False
        mine, theirs = self.text.split(), other.text.split()
        return mine[0] == theirs[0] and 2 * len(set(mine) & set(theirs)) >= min(len(mine), len(theirs))

    def __str__(self) -> str:
        under = f" under `{' > '.join(self.path[:-1])}`" if self.path[:-1] else ""
        return f"{'added' if self.sign == '+' else 'removed'} `{self.text}`{under}"


def edits_between(before: Statement, after: Statement) -> list[ConfigEdit]:
    """A line whose secret alone has changed is both removed and added."""
    old, new = ({(_plain(each.path), each.secret): None for each in config.walk()} for config in (before, after))
    edits = [ConfigEdit("-", path) for path, secret in old if (path, secret) not in new]
    edits += [ConfigEdit("+", path) for path, secret in new if (path, secret) not in old]
    return list(_narrowed(edits)) if len(edits) <= _MOST_PAIRED else edits


def _narrowed(edits: Sequence[ConfigEdit]) -> Iterator[ConfigEdit]:
    """A menu's entry is one long line, of which mostly one setting has changed."""
    for edit in edits:
        words = set(edit.text.split())
        twins = (set(each.text.split()) for each in edits if edit.path[0].startswith("/") and edit.replaces(each))
        twin = max(twins, key=lambda other: len(words & other), default=None)
        yield replace(edit, differing=" ".join(sorted(words ^ twin))) if twin else edit


def _plain(path: tuple[str, ...]) -> tuple[str, ...]:
    return (path[0], *(_COMMENT.sub("", text) for text in path[1:])) if path[0].startswith("/") else path
