"""What a router is meant to send and accept, from its config, and what its BGP sessions have done."""

from __future__ import annotations

from dataclasses import dataclass
from ipaddress import IPv4Network
from typing import TYPE_CHECKING, Literal

from netops.views.record import Record, row_type
from netops.views.schemas.routing import DEFAULT_VRF

if TYPE_CHECKING:
    from netops.views.statement import Statement

IPV4_UNICAST = "ipv4 unicast"

PolicyKind = Literal["prefix-list", "access-list", "route-map", "filter-list", "filter chain"]
Action = Literal["permit", "deny", "jump", "return", "unknown"]
ErrorKind = Literal["peer-as", "router-id", "prefix-limit", "hold-timer", "shut", "removed", "other"]


@dataclass(frozen=True, slots=True)
class Prefixes:
    """Those within `network` whose length is from `least` to `most`."""

    network: IPv4Network
    least: int
    most: int

    def holds(self, prefix: IPv4Network) -> bool:
        return self.least <= prefix.prefixlen <= self.most and prefix.subnet_of(self.network)


@dataclass(frozen=True, slots=True)
class Bits:
    """An access list's test of a route's address or mask."""

    of: Literal["address", "mask"]
    value: int
    wildcard: int


@dataclass(frozen=True, slots=True)
class LearntBy:
    protocols: frozenset[str]


@dataclass(frozen=True, slots=True)
class Opaque:
    """A match that Palapa cannot evaluate, such as a community or an AS path."""

    text: str


@dataclass(frozen=True, slots=True)
class Joined:
    how: Literal["all", "any", "none"]
    parts: tuple[Match, ...] = ()


@dataclass(frozen=True, slots=True)
class PolicyUse:
    """A list, map or chain by its name, where it is applied or matched."""

    kind: PolicyKind
    name: str
    statement: Statement
    if_undefined: bool | None = None  # whether the device permits everything if there is none of that name


Match = Prefixes | Bits | LearntBy | Opaque | Joined | PolicyUse
ALWAYS = Joined("all")


@dataclass(frozen=True, slots=True)
class PolicyEntry:
    action: Action
    match: Match
    statement: Statement
    sequence: int | None = None
    target: str | None = None  # of a jump


@row_type
class Policy(Record):
    """A prefix list, an access list, a route map or a filter chain, as it treats IPv4 routes."""

    view = "route-policies"
    key = ("kind", "name")
    compact = ()

    kind: PolicyKind
    name: str
    entries: tuple[PolicyEntry, ...]
    permits_rest: bool = False


@dataclass(frozen=True, slots=True)
class Origin:
    """A statement that puts routes into a protocol."""

    kind: Literal["network", "aggregate", "redistribute", "default"]
    statement: Statement
    prefix: IPv4Network | None = None
    source: str | None = None  # the protocol that is redistributed
    needs_route: bool = True
    policies: tuple[PolicyUse, ...] = ()
    summary_only: bool = False
    classful_only: bool = False


@row_type
class RoutingProcess(Record):
    """BGP or OSPF in the main table, with the IPv4 routes that it originates and redistributes."""

    view = "originations"
    key = ("protocol",)
    compact = ()

    protocol: Literal["bgp", "ospf"]
    statement: Statement
    local_as: int | None = None
    origins: tuple[Origin, ...] = ()
    policies_in: tuple[PolicyUse, ...] = ()
    policies_out: tuple[PolicyUse, ...] = ()
    listens: bool = False  # it takes BGP sessions from whole networks, with no line for each peer
    tuned: tuple[tuple[str, Statement], ...] = ()  # the interfaces that have a setting of this protocol
    covers: tuple[tuple[IPv4Network, Statement], ...] = ()  # the ranges whose interfaces OSPF takes in


@row_type
class BgpNeighbor(Record):
    """A BGP neighbour as it is configured, with what it takes from its group or template."""

    view = "bgp-neighbors"
    key = ("vrf", "ip")
    compact = ()

    ip: str
    statement: Statement
    lines: tuple[tuple[str, Statement], ...] = ()  # the line behind each field that the config sets
    vrf: str = DEFAULT_VRF
    remote_as: int | None = None  # None where any, or any other than its own, will do
    local_as: int | None = None
    router_id: str | None = None
    source: str | None = None  # an interface or an address
    multihop: bool = False
    ttl_security: bool = False
    password: Literal["none", "plain", "encoded"] | None = "none"  # None where the config hides whether it has one
    passive: bool = False
    shut: bool = False
    families: frozenset[str] = frozenset({IPV4_UNICAST})
    next_hop_self: bool = False
    reflector_client: bool = False
    sends_default: bool = False
    prefix_limit: int | None = None
    needs_policy: bool = False  # as RFC 8212 has it: with no policy in a direction, nothing passes
    policies_in: tuple[PolicyUse, ...] = ()
    policies_out: tuple[PolicyUse, ...] = ()
    origins: tuple[Origin, ...] = ()  # where each neighbour has its own

    def line(self, setting: str) -> Statement:
        return dict(self.lines).get(setting, self.statement)

    @property
    def is_internal(self) -> bool:
        return self.remote_as is not None and self.remote_as == self.local_as


@row_type
class StaticRoute(Record):
    """A static IPv4 route of the main table, as it is configured."""

    view = "static-routes"
    key = ("prefix",)
    compact = ()

    prefix: str
    statement: Statement


@row_type
class BgpError(Record):
    """Why a BGP session that is down last ended or failed."""

    view = "bgp-errors"
    key = ("vrf", "ip")
    compact = ("vrf", "ip", "kind", "by_peer", "peer_as", "reason")

    ip: str
    vrf: str = DEFAULT_VRF
    kind: ErrorKind = "other"
    reason: str  # in the device's words
    by_peer: bool = False  # the peer sent the notification
    peer_as: int | None = None  # the AS that the peer gave when it was refused


@row_type
class Advertisement(Record):
    """An IPv4 prefix that the main table sends to an external BGP peer."""

    view = "bgp-sent"
    key = ("ip", "prefix")
    compact = ("ip", "prefix")

    ip: str  # the peer's
    prefix: str
