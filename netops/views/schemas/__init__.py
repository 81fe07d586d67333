"""One row type for each view, the same on every platform.

A MAC is `aa:bb:cc:dd:ee:ff`. An `ip` has no prefix length, and IPv6 is compressed and in lower case. An interface has
one name in all views of a device: the full one. Speeds are in Mbit/s, durations in seconds, and moments in Unix time.
A list of VLANs is written as ranges, `1,10-20`. The main routing table is the VRF `default`.
"""

from netops.views.record import Record, records_in
from netops.views.schemas.addressing import Address, Arp, ArpState, Dhcp, LeaseState
from netops.views.schemas.device import Config, Facts, Health, HealthKind, HealthState, Log, Severity
from netops.views.schemas.ports import (
    Counters,
    Duplex,
    Interface,
    InterfaceKind,
    InterfaceState,
    Optic,
    Poe,
    PoeState,
    PortMode,
)
from netops.views.schemas.routing import (
    DEFAULT_VRF,
    BgpPeer,
    BgpState,
    OspfNeighbor,
    OspfRole,
    OspfState,
    Route,
    RouteProtocol,
)
from netops.views.schemas.switching import (
    LagMember,
    Mac,
    MacKind,
    MemberState,
    Neighbor,
    NeighborProtocol,
    Stp,
    StpRole,
    StpState,
    Vlan,
    VlanState,
)

__all__ = [
    "DEFAULT_VRF", "MAIN_VIEWS", "RECORDS", "SCHEMAS", "Address", "Arp", "ArpState", "BgpPeer", "BgpState", "Config",
    "Counters", "Dhcp", "Duplex", "Facts", "Health", "HealthKind", "HealthState", "Interface", "InterfaceKind",
    "InterfaceState", "LagMember", "LeaseState", "Log", "Mac", "MacKind", "MemberState", "Neighbor", "NeighborProtocol",
    "Optic", "OspfNeighbor", "OspfRole", "OspfState", "Poe", "PoeState", "PortMode", "Route", "RouteProtocol",
    "Severity", "Stp", "StpRole", "StpState", "Vlan", "VlanState",
]  # fmt: skip

# These come first wherever views are read or listed. `show` takes them from this file's text.
MAIN_VIEWS = (
    "facts", "interfaces", "counters", "addresses", "arp", "macs", "neighbors", "vlans", "routes", "bgp", "ospf",
    "dhcp", "poe", "optics", "health", "logs", "stp", "lags",
)  # fmt: skip
_FOUND = {schema.view: schema for schema in records_in(__name__)}
RECORDS: dict[str, type[Record]] = {view: _FOUND[view] for view in (*MAIN_VIEWS, "config", *_FOUND)}
SCHEMAS: dict[str, type[Record]] = {view: schema for view, schema in RECORDS.items() if schema.compact}  # the tables
