"""Layer 3: what a device does with a packet for an address, and who has an address."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from ipaddress import ip_address, ip_network

from netops.questions.tables import Tables
from netops.views.schemas import Address, Arp, Route

_MOST_RECURSION = 8


@dataclass(frozen=True, slots=True)
class Exit:
    """One way out for a packet. Without `interface`, the route's next hop could not be resolved, or it discards."""

    route: Route
    vrf: str
    interface: str | None = None
    next_hop: str | None = None
    discard: bool = False


class Routing:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._prefixes: dict[str, dict[tuple[str, str], list[Route]]] = {}

    def exits(self, device: str, vrf: str, ip: str) -> list[Exit]:
        """Every equal-cost way out, with recursive next hops resolved. Empty where there is no route."""
        found = {
            (each.interface, each.next_hop, each.discard): each for each in self._resolve(device, vrf, ip, frozenset())
        }
        usable = [each for each in found.values() if each.interface or each.discard]
        return usable or list(found.values())

    def best(self, device: str, vrf: str, ip: str) -> list[Route]:
        """The active routes of the longest prefix that holds the address, and of those the lowest distance."""
        table, address = self._table(device), ip_address(ip)
        for length in range(address.max_prefixlen, -1, -1):
            if routes := table.get((vrf, str(ip_network((address, length), strict=False)))):
                nearest = min((route.distance for route in routes if route.distance is not None), default=None)
                return [route for route in routes if route.distance in (nearest, None)]
        return []

    def owners(self, ip: str) -> list[Address]:
        return self._by_ip.get(ip, [])

    def attached(self, ip: str) -> list[Address]:
        """The interfaces, of any device, on whose subnet the address lies."""
        return [row for row in self._tables.everywhere(Address) if on_subnet(row, ip)]

    def arp(self, device: str, ip: str, interface: str | None) -> Arp | None:
        entries = [row for row in self._tables.of(Arp, device) if row.ip == ip and row.interface in (interface, None)]
        return max(entries, key=lambda row: bool(row.mac), default=None)

    @cached_property
    def _by_ip(self) -> dict[str, list[Address]]:
        found = defaultdict(list)
        for row in self._tables.everywhere(Address):
            found[row.ip].append(row)
        return found

    def _resolve(self, device: str, vrf: str, ip: str, passed: frozenset[tuple[str, str]]) -> Iterator[Exit]:
        for route in self.best(device, vrf, ip):
            onward = route.next_hop_vrf or vrf
            if route.discard:
                yield Exit(route, vrf, discard=True)
            elif route.interface:
                yield Exit(route, onward, route.interface, route.next_hop)
            elif (step := (onward, route.next_hop or ip)) in passed or len(passed) >= _MOST_RECURSION:
                yield Exit(route, onward, next_hop=route.next_hop)
            else:
                inner = list(self._resolve(device, *step, passed | {step})) or [Exit(route, onward)]
                yield from (replace(each, route=route, next_hop=each.next_hop or route.next_hop) for each in inner)

    def _table(self, device: str) -> dict[tuple[str, str], list[Route]]:
        if device not in self._prefixes:
            table = defaultdict(list)
            for route in self._tables.of(Route, device):
                if route.active:
                    table[route.vrf, route.prefix].append(route)
            # A switch that does not route lists no connected networks, and reaches them all the same.
            listed = any(route.protocol == "connected" for rows in table.values() for route in rows)
            for row in () if listed else self._tables.of(Address, device):
                if row.prefix_length and row.state in ("up", None):
                    prefix = subnet(row)
                    route = Route(
                        device=device, prefix=prefix, interface=row.interface, vrf=row.vrf, protocol="connected"
                    )
                    table.setdefault((row.vrf, prefix), [route])
            self._prefixes[device] = table
        return self._prefixes[device]


def subnet(address: Address) -> str:
    return str(ip_network(f"{address.ip}/{address.prefix_length}", strict=False))


def on_subnet(address: Address, ip: str) -> bool:
    if not address.prefix_length or (":" in ip) != (":" in address.ip):
        return False
    return ip_address(ip) in ip_network(f"{address.ip}/{address.prefix_length}", strict=False)
