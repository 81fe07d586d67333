"""The networks to which discovery may connect."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from netops.errors import InputError

_EXAMPLE = "as in 10.0.0.0/16,192.0.2.0/24"


class Scope:
    """`address in scope` holds only for an IP address, never for a name."""

    def __init__(self, text: str) -> None:
        self.networks = [_network(word) for word in re.split(r"[,\s]+", text) if word]
        if not self.networks:
            raise InputError(f"Give the networks that a password may go to, {_EXAMPLE}.")

    def __str__(self) -> str:
        return ", ".join(map(str, self.networks))

    def __contains__(self, text: str) -> bool:
        try:
            address = ip_address(text)
        except ValueError:
            return False
        address = getattr(address, "ipv4_mapped", None) or address
        if address.is_unspecified or address.is_multicast:
            return False
        # These lead to this machine or its own link, not to the neighbour, so a wide network does not take them in.
        return any(
            address in each and (address.is_loopback, address.is_link_local) == (each.is_loopback, each.is_link_local)
            for each in self.networks
        )


def _network(word: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(word, strict=False)
    except ValueError:
        raise InputError(f"{word[:60]!r} is not a network. Give addresses with their lengths, {_EXAMPLE}.") from None
