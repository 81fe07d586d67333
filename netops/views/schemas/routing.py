"""Routes, and the sessions over which they are learnt."""

from typing import Literal

from netops.views.record import Record, row_type, volatile

DEFAULT_VRF = "default"

RouteProtocol = Literal["connected", "local", "static", "ospf", "bgp", "rip", "eigrp", "isis", "dhcp", "other"]
BgpState = Literal["established", "idle", "connect", "active", "opensent", "openconfirm", "disabled", "down"]
OspfState = Literal["full", "2-way", "init", "attempt", "exstart", "exchange", "loading", "down"]
OspfRole = Literal["dr", "bdr", "drother"]


@row_type
class Route(Record):
    """One next hop of a route, so that ECMP is several rows."""

    view = "routes"
    key = ("vrf", "prefix", "next_hop", "interface", "protocol")
    compact = ("vrf", "prefix", "next_hop", "interface", "protocol", "distance", "metric", "active")

    prefix: str  # with its length
    next_hop: str | None = None
    interface: str | None = None
    vrf: str = DEFAULT_VRF
    protocol: RouteProtocol = "other"
    distance: int | None = None
    metric: int | None = None
    active: bool = True  # False: known, and not used for forwarding
    discard: bool = False  # a null, blackhole or unreachable route
    next_hop_vrf: str | None = None  # of a route that leads into another VRF
    # Only some of a device's commands show these two, so they are not compared.
    tunnel: Literal["mpls", "vxlan", "srv6"] | None = volatile()
    tunnel_end: str | None = volatile()  # where `next_hop` is only the first router on the way there
    age: int | None = volatile()


@row_type
class BgpPeer(Record):
    """A peer, in one address family."""

    view = "bgp"
    key = ("vrf", "ip", "family")
    compact = ("vrf", "ip", "remote_as", "state", "prefixes", "uptime")

    ip: str  # the peer's address, or the interface of an unnumbered peer
    state: BgpState
    vrf: str = DEFAULT_VRF
    family: str | None = None  # such as `ipv4 unicast`
    remote_as: int | None = None
    local_as: int | None = None
    prefixes: int | None = None  # received
    description: str | None = None
    uptime: int | None = volatile()  # how long it has been up, or down


@row_type
class OspfNeighbor(Record):
    """An OSPF neighbour."""

    view = "ospf"
    key = ("interface", "router_id", "ip")
    compact = ("interface", "router_id", "ip", "state", "role")

    router_id: str
    state: OspfState
    ip: str | None = None
    interface: str | None = None
    vrf: str | None = None
    area: str | None = None
    role: OspfRole | None = None  # the neighbour's; None on a point-to-point link
    priority: int | None = None
    uptime: int | None = volatile()
