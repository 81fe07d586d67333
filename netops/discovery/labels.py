"""The name and the role that are proposed for a device."""

import re
from collections.abc import Container, Sequence
from ipaddress import IPv4Network, ip_network
from itertools import chain, count

from netops import identifiers
from netops.questions.identity import is_factory_name
from netops.views.schemas import Address

_LONGEST_NAME = 63
_RESERVED = ("all", "none")  # as a selector, and as a jump host
_ROLE_WORDS = {
    "edge": "edge|border|wan",
    "core": "core|spine|backbone",
    "distribution": "dist|distribution|agg|aggr|dsw",
    "access": "access|acc|asw|leaf",
}
_INSIDE = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16")))
_LONGEST_LAN = 27  # a longer prefix is taken for a link between routers


def safe_name(said: str) -> str:
    """Without its domain, and without anything that a selector, a shell or a spreadsheet would act on."""
    said = re.sub(r"\(\w{8,20}\)$", "", said.strip())
    if not identifiers.ip(said):
        said = re.sub(r"(?<=.)(\.[A-Za-z][\w-]*)+\.?$", "", said[:255])
    return re.sub(r"[^\w.-]+", "-", said).strip("-._")[:_LONGEST_NAME]


def free_name(said: str, host: str, taken: Container[str]) -> str:
    """`taken` is in lower case. A name that is not the device's alone is told apart by its address."""
    name = safe_name(said) or "device"
    own = name != "device" and not (is_factory_name(said) or name.casefold() in _RESERVED or identifiers.ip(name))
    longer = f"{name}-{host.replace(':', '-')}"
    names = chain([name] if own else [], [longer], (f"{longer}-{number}" for number in count(2)))
    return next(each for each in names if each.casefold() not in taken)


def proposed_role(name: str, addresses: Sequence[Address], peers: int) -> str:
    """By a word in its name, or else by the subnets that it routes. `peers` counts the switches and routers heard."""
    for role, words in _ROLE_WORDS.items():
        if re.search(rf"(?<![a-z])({words})(?![a-z])", name.casefold()):
            return role
    networks = (
        ip_network(f"{each.ip}/{each.prefix_length or 32}", strict=False) for each in addresses if "." in each.ip
    )
    subnets = {each for each in networks if isinstance(each, IPv4Network) and each.prefixlen < 32}
    if len(subnets) < 2:
        return "access"
    outside = [each for each in subnets if not any(map(each.subnet_of, _INSIDE))]
    if 0 < len(outside) <= len(subnets) / 2 and any(each.prefixlen > _LONGEST_LAN for each in outside):
        return "edge"
    if sum(each.prefixlen <= _LONGEST_LAN for each in subnets) >= 2:
        return "distribution" if peers > 1 else "access"
    return "core" if peers > 1 else "edge"
