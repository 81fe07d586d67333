"""Layer 2: MACs, neighbours, VLANs, spanning trees and LAGs."""

from typing import Literal

from netops.views.record import Record, row_type, volatile
from netops.views.schemas.ports import InterfaceState

MacKind = Literal["dynamic", "static", "local"]
NeighborProtocol = Literal["lldp", "cdp", "fdp", "mndp"]
VlanState = Literal["active", "disabled"]
StpRole = Literal["root", "designated", "alternate", "backup", "master", "disabled"]
StpState = Literal["forwarding", "blocking", "learning", "listening", "disabled", "broken"]
MemberState = Literal["up", "down", "suspended", "standby"]  # suspended: it has link, and is not bundled


@row_type
class Mac(Record):
    """An entry of the MAC table."""

    view = "macs"
    key = ("vlan", "mac")
    compact = ("mac", "vlan", "interface", "kind")

    mac: str
    vlan: int | None = None
    interface: str | None = None  # None for the CPU
    kind: MacKind = "dynamic"


@row_type
class Neighbor(Record):
    """A neighbour, as LLDP, CDP or MNDP heard it. It may have a row for each protocol."""

    view = "neighbors"
    key = ("interface", "neighbor", "neighbor_interface", "protocol")
    compact = ("interface", "neighbor", "neighbor_interface", "ip", "model", "protocol")

    interface: str
    neighbor: str | None = None  # the name that it announces
    neighbor_interface: str | None = None
    ip: str | None = None
    mac: str | None = None
    model: str | None = None
    description: str | None = None  # its software, in its own words
    capabilities: tuple[str, ...] = ()  # of bridge, router, phone, ap, station, repeater, other
    protocol: NeighborProtocol | None = None


@row_type
class Vlan(Record):
    """A VLAN, with its tagged and untagged ports."""

    view = "vlans"
    key = ("vlan",)
    compact = ("vlan", "name", "state", "untagged", "tagged")

    vlan: int
    name: str | None = None
    state: VlanState = "active"
    untagged: tuple[str, ...] = ()
    tagged: tuple[str, ...] = ()


@row_type
class Stp(Record):
    """One port in one spanning tree. The tree's own fields, from `root` on, are repeated on each of its ports."""

    view = "stp"
    key = ("instance", "interface")
    compact = ("instance", "interface", "role", "state", "root", "topology_changes", "last_change")

    instance: str
    vlan: int | None = None  # None where the tree serves several
    interface: str | None = None  # None for a tree without ports
    role: StpRole | None = None
    state: StpState | None = None
    cost: int | None = None
    edge: bool | None = None
    root: str | None = None  # the root bridge's MAC
    root_priority: int | None = None
    root_port: str | None = None
    is_root: bool | None = None
    topology_changes: int | None = volatile()
    last_change: int | None = volatile()  # how long ago
    last_change_port: str | None = volatile()


@row_type
class LagMember(Record):
    """A member of a LAG."""

    view = "lags"
    key = ("lag", "interface")
    compact = ("lag", "lag_state", "protocol", "interface", "state")

    lag: str  # the name under which the other views know it
    interface: str | None = None  # None for a LAG without members
    state: MemberState | None = None
    lag_state: InterfaceState | None = None
    protocol: Literal["lacp", "pagp", "static"] | None = None
    name: str | None = None  # where a LAG has a label besides
