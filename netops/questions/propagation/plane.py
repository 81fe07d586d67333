"""The routers as one whole: who has which route, who talks to whom, and where a packet ends."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from ipaddress import IPv4Network
from typing import Literal

from netops.questions.propagation.policy import Judge
from netops.questions.routing import Routing, on_subnet, subnet
from netops.views import Survey
from netops.views.reader import R
from netops.views.schemas import DEFAULT_VRF, Address, BgpPeer, Config, OspfNeighbor, Route
from netops.views.schemas.policy import IPV4_UNICAST, BgpNeighbor, Policy, RoutingProcess

DEFAULT = IPv4Network("0.0.0.0/0")
FULL_TABLE = 100_000  # prefixes, with which a router needs no default route
_PRIVATE = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10")))
_OUT_OF_BAND = re.compile(r"mgmt|manage|^oob", re.I)
_MOST_RECURSION = 8


@dataclass(frozen=True, slots=True)
class Walk:
    """Each router that a packet crosses, with the route that it takes there."""

    end: Literal["delivered", "no route", "discarded", "loop", "left", "unknown"]
    steps: tuple[tuple[str, Route | None], ...]


@lru_cache(maxsize=65_536)
def network(prefix: str) -> IPv4Network:
    return IPv4Network(prefix)


@lru_cache(maxsize=16_384)
def covering(prefix: str) -> tuple[str, ...]:
    """The prefix and all that hold it, the longest first."""
    own = IPv4Network(prefix)
    return tuple(str(own.supernet(steps)) for steps in range(own.prefixlen + 1))


def is_private(prefix: IPv4Network) -> bool:
    return any(prefix.subnet_of(block) for block in _PRIVATE)


class ControlPlane:
    """It reads a view from the chosen devices when first needed, and a config only from the router that is asked about.

    With `looks_up`, a router with a full table is asked for single addresses. Else its BGP routes are unknown.
    """

    def __init__(self, survey: Survey, *, looks_up: bool = False) -> None:
        self.survey = survey
        self._routing = Routing(survey) if looks_up else None
        self._tables: dict[str, dict[str, tuple[Route, ...]]] = {}
        self._policies: dict[str, dict[tuple[str, str], Policy]] = {}

    @cached_property
    def addresses(self) -> dict[str, list[Address]]:
        """By device: those of IPv4 in the main table that are up."""
        found = defaultdict(list)
        for row in self.survey.everywhere(Address):
            if row.vrf == DEFAULT_VRF and row.prefix_length and ":" not in row.ip and row.state in ("up", None):
                found[row.device].append(row)
        return dict(found)

    @cached_property
    def owners(self) -> dict[str, list[Address]]:
        found = defaultdict(list)
        for row in self.survey.everywhere(Address):
            found[row.ip].append(row)
        return dict(found)

    def owner(self, ip: str | None, vrf: str | None = DEFAULT_VRF) -> str | None:
        """With no `vrf`, in any."""
        names = {row.device for row in self.owners.get(ip or "", ()) if vrf in (None, row.vrf)}
        return names.pop() if len(names) == 1 else None

    def is_outside(self, ip: str | None) -> bool:
        return bool(ip) and ip not in self.owners and ip not in self._hosts

    @cached_property
    def _hosts(self) -> set[str]:
        return {device.host for device in self.survey.inventory.values()}

    @cached_property
    def routers(self) -> list[str]:
        """A switch with one address routes nothing."""
        return [name for name, rows in self.addresses.items() if len(rows) > 1]

    @cached_property
    def subnets(self) -> dict[str, list[Address]]:
        """Our own live subnets, with the routers' addresses on each."""
        found = defaultdict(list)
        for row in (row for name in self.routers for row in self.addresses[name]):
            found[subnet(row)].append(row)
        return dict(found)

    def subnet_around(self, prefix: str) -> str | None:
        return next((each for each in covering(prefix) if each in self.subnets), None)

    def holds_subnets(self, block: IPv4Network) -> bool:
        return str(block) in self._blocks

    @cached_property
    def _blocks(self) -> set[str]:
        return {each for prefix in self.subnets for each in covering(prefix)}

    def is_out_of_band(self, prefix: str) -> bool:
        """Palapa itself comes in by such a subnet, so it needs no route from the other routers."""
        return any(row.ip in self._hosts or _OUT_OF_BAND.search(row.interface) for row in self.subnets[prefix])

    @cached_property
    def sessions(self) -> dict[str, list[BgpPeer]]:
        """By device: its BGP sessions in the main table that may carry IPv4."""
        self.survey.load(BgpPeer, of=self.routers)
        found = defaultdict(list)
        for row in self.survey.so_far(BgpPeer):
            if row.vrf == DEFAULT_VRF and IPV4_UNICAST in (row.family or IPV4_UNICAST):
                found[row.device].append(row)
        return dict(found)

    def established(self, device: str) -> list[BgpPeer]:
        return [row for row in self.sessions.get(device, ()) if row.state == "established"]

    @cached_property
    def outside_sessions(self) -> list[BgpPeer]:
        rows = (row for rows in self.sessions.values() for row in rows)
        return [row for row in rows if row.remote_as != row.local_as and "." in row.ip and self.is_outside(row.ip)]

    @cached_property
    def adjacent(self) -> dict[str, set[str]]:
        """The full OSPF adjacencies in the main table."""
        self.survey.load(OspfNeighbor, of=self.routers)
        found = defaultdict(set)
        for row in self.survey.so_far(OspfNeighbor):
            counts = row.state == "full" and row.vrf in (None, DEFAULT_VRF) and "." in (row.ip or "")
            if counts and (far := self.owner(row.ip) or self.owner(row.router_id)):
                found[row.device].add(far)
                found[far].add(row.device)
        return dict(found)

    def speaks(self, device: str) -> bool:
        """Whether it exchanges routes with anyone now."""
        return device in self.adjacent or bool(self.established(device))

    def is_impaired(self, device: str) -> bool:
        """Its sessions or neighbours could not be read, as when a daemon has died. That is why it lacks routes."""
        failures = (self.survey.reading(schema, device).failure for schema in (BgpPeer, OspfNeighbor))
        return any(failure and not failure.partial for failure in failures)

    def talks_to(self, device: str) -> set[str]:
        far = (self.owner(row.ip) for row in self.established(device))
        return self.adjacent.get(device, set()) | {name for name in far if name}

    @cached_property
    def domains(self) -> dict[str, frozenset[str]]:
        """For each router that speaks a protocol, all those that it can exchange routes with, at any distance."""
        found: dict[str, frozenset[str]] = {}
        for start in filter(self.speaks, self.routers):
            if start not in found:
                members = frozenset(self.outward(start))
                found |= dict.fromkeys(members, members)
        return found

    def outward(self, start: str, stop_at: Iterable[str] = ()) -> Iterator[str]:
        """The routers that `start` hears from, directly or not, the nearest first."""
        queue, seen = [start], {start, *stop_at}
        for name in queue:
            yield name
            fresh = sorted(self.talks_to(name) - seen)
            seen.update(fresh)
            queue += fresh

    def table(self, device: str) -> dict[str, tuple[Route, ...]]:
        """The active IPv4 routes of the main table."""
        if device not in self._tables:
            found = defaultdict(list)
            for row in self._in_table(device):
                found[row.prefix].append(row)
            self._tables[device] = {prefix: tuple(rows) for prefix, rows in found.items()}  # half the room
        return self._tables[device]

    def _in_table(self, device: str) -> list[Route]:
        rows = self.survey.rows(Route, device)
        return [row for row in rows if row.active and row.vrf == DEFAULT_VRF and ":" not in row.prefix]

    def next_hops(self, device: str, prefix: str) -> set[str | None]:
        rows = self.survey.rows(Route, device)
        return {row.next_hop for row in rows if row.prefix == prefix and row.active and row.vrf == DEFAULT_VRF}

    @cached_property
    def holders(self) -> dict[str, dict[str, Route]]:
        """For each prefix, the routers that have it, with their best route. It spares making every router's `table`."""
        self.survey.load(Route, of=self.routers)
        found: dict[str, dict[str, Route]] = defaultdict(dict)
        for name in self.routers:
            for row in self._in_table(name):
                best = (routers := found[row.prefix]).setdefault(name, row)
                if (row.distance or 0) < (best.distance or 0):
                    routers[name] = row
        return dict(found)

    def knows(self, device: str) -> bool:
        """Whether a route that Palapa does not see on it is one that it lacks."""
        reading = self.survey.reading(Route, device)
        return reading.whole or bool(self._routing and reading.full_table and not reading.gap)

    def held(self, device: str, prefix: IPv4Network) -> Route | None:
        if rows := self.table(device).get(str(prefix)):
            return _nearest(rows)
        found = self.best(device, str(prefix.network_address)) if prefix.prefixlen else None
        return found if found and found.prefix == str(prefix) else None

    def best(self, device: str, ip: str) -> Route | None:
        if self._routing and self.survey.reading(Route, device).full_table:
            return next(iter(self._routing.best(device, DEFAULT_VRF, ip)), None)
        table = self.table(device)
        return next((_nearest(table[each]) for each in covering(ip) if each in table), None)

    def gateway(self, route: Route) -> str | None:
        """The neighbour's address that a route leads to in the end."""
        for _ in range(_MOST_RECURSION):
            inner = None if route.interface or not route.next_hop else self.best(route.device, route.next_hop)
            if not inner or not inner.next_hop or ":" in inner.next_hop:
                break
            route = inner
        return route.next_hop

    def walk(self, device: str, ip: str) -> Walk:
        steps: dict[str, Route | None] = {}
        while device not in steps:
            route = steps[device] = self.best(device, ip)
            done = tuple(steps.items())
            if not self.knows(device) and (not route or route.prefix != self.subnet_around(ip)):
                return Walk("unknown", done)
            if not route or route.discard:
                return Walk("discarded" if route else "no route", done)
            if route.protocol in ("connected", "local"):
                return Walk("delivered", done)
            if route.tunnel or route.next_hop_vrf or not route.next_hop or ":" in route.next_hop:
                return Walk("unknown", done)
            if not (far := self.owner(gateway := self.gateway(route))):
                return Walk("left" if self.is_outside(gateway) else "unknown", done)
            device = far
        return Walk("loop", tuple(steps.items()))

    def on_link(self, device: str, ip: str) -> Address | None:
        """Its own address on the subnet of that one."""
        rows = self.survey.rows(Address, device)
        return next((row for row in rows if row.ip != ip and on_subnet(row, ip)), None)

    def configured(self, schema: type[R], device: str) -> list[R]:
        """Rows from the config, which the lines that mend a fault are then fitted to."""
        self.survey.load(Config, schema, of=[device])
        return self.survey.rows(schema, device)

    def has_config(self, device: str) -> bool:
        return self.survey.reading(RoutingProcess, device).whole

    def has_policies(self, device: str) -> bool:
        """Without its config, a router may still show its neighbours' policies."""
        self.survey.load(BgpNeighbor, Policy, of=[device])
        readings = (self.survey.reading(BgpNeighbor, device), self.survey.reading(Policy, device))
        return all(each.whole or (each.failure and each.failure.partial) for each in readings)

    def processes(self, device: str, protocol: str) -> list[RoutingProcess]:
        return [row for row in self.configured(RoutingProcess, device) if row.protocol == protocol]

    def neighbor(self, device: str, ip: str, vrf: str = DEFAULT_VRF) -> BgpNeighbor | None:
        return next((row for row in self.configured(BgpNeighbor, device) if (row.vrf, row.ip) == (vrf, ip)), None)

    def policies(self, device: str) -> dict[tuple[str, str], Policy]:
        if device not in self._policies:
            self._policies[device] = {(row.kind, row.name): row for row in self.survey.rows(Policy, device)}
        return self._policies[device]

    def judge(self, device: str, prefix: IPv4Network, protocol: str | None) -> Judge:
        return Judge(self.policies(device), prefix, protocol)

    def title(self, ip: str, number: int | None = None) -> str:
        """A peer, as a sentence names it."""
        far = self.owner(ip, None)
        return f"{far} ({ip})" if far else f"{ip} (AS {number})" if number else ip


def _nearest(routes: tuple[Route, ...]) -> Route:
    return routes[0] if len(routes) == 1 else min(routes, key=lambda row: row.distance or 0)
