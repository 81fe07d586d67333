"""One row type for each view, the same on every platform.

A MAC is `aa:bb:cc:dd:ee:ff`. An `ip` has no prefix length, and IPv6 is compressed and in lower case. An interface has
one name in all views of a device: the full one. Speeds are in Mbit/s, durations in seconds, and moments in Unix time.
A list of VLANs is written as ranges, `1,10-20`. The main routing table is the VRF `default`.
"""

from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Literal

from netops.views.record import Record, volatile

DEFAULT_VRF = "default"

InterfaceKind = Literal["ethernet", "lag", "vlan", "loopback", "bridge", "tunnel", "wireless", "other"]
InterfaceState = Literal["up", "down", "disabled", "err-disabled"]  # disabled: by the administrator
Duplex = Literal["full", "half"]
PortMode = Literal["access", "trunk", "routed"]
ArpState = Literal["dynamic", "static", "local", "incomplete"]  # local: the device's own address
MacKind = Literal["dynamic", "static", "local"]
NeighborProtocol = Literal["lldp", "cdp", "fdp", "mndp"]
VlanState = Literal["active", "disabled"]
RouteProtocol = Literal["connected", "local", "static", "ospf", "bgp", "rip", "eigrp", "isis", "dhcp", "other"]
BgpState = Literal["established", "idle", "connect", "active", "opensent", "openconfirm", "disabled", "down"]
OspfState = Literal["full", "2-way", "init", "attempt", "exstart", "exchange", "loading", "down"]
OspfRole = Literal["dr", "bdr", "drother"]
LeaseState = Literal["bound", "offered", "waiting", "expired", "conflict"]
PoeState = Literal["on", "searching", "disabled", "denied", "fault"]  # searching: nothing asks for power
HealthKind = Literal["cpu", "memory", "temperature", "fan", "power", "voltage", "clock", "config"]
HealthState = Literal["ok", "warning", "failed", "absent", "unsynchronized", "unsaved"]
Severity = Literal["emergency", "alert", "critical", "error", "warning", "notice", "info", "debug"]
StpRole = Literal["root", "designated", "alternate", "backup", "master", "disabled"]
StpState = Literal["forwarding", "blocking", "learning", "listening", "disabled", "broken"]
MemberState = Literal["up", "down", "suspended", "standby"]  # suspended: it has link, and is not bundled


@dataclass(frozen=True, slots=True, kw_only=True)
class Facts(Record):
    """A device, with its model, version and uptime."""

    view = "facts"
    key = ()
    compact = ("hostname", "vendor", "model", "version", "serial", "uptime")

    hostname: str | None = None
    vendor: str | None = None
    model: str | None = None
    version: str | None = None
    serial: str | None = None  # those of a stack, with commas between
    mac: str | None = None
    uptime: int | None = volatile()
    reboot_reason: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Interface(Record):
    """An interface, with its state and its VLANs."""

    view = "interfaces"
    key = ("interface",)
    compact = ("interface", "state", "speed", "duplex", "mode", "vlan", "description")

    interface: str
    state: InterfaceState
    kind: InterfaceKind = "other"
    reason: str | None = None  # why it is err-disabled or down, in the device's word
    description: str | None = None
    speed: int | None = None  # as running; None without a link
    duplex: Duplex | None = None
    autonegotiation: bool | None = None
    mtu: int | None = None  # of the payload: 1500 on plain Ethernet, whatever the vendor counts
    mac: str | None = None
    mode: PortMode | None = None
    vlan: int | None = None  # the access or native VLAN, or that of a VLAN interface
    vlans: str | None = None  # all that a trunk carries, with the native one
    lag: str | None = None  # the LAG that it is a member of
    parent: str | None = None  # the bridge that it is a port of, or the interface that a subinterface runs over
    last_change: int | None = volatile()  # how long it has been up or down, counted from a restart at most


@dataclass(frozen=True, slots=True, kw_only=True)
class Counters(Record):
    """An interface's rates, bytes, errors and drops."""

    view = "counters"
    key = ("interface",)
    compact = ("interface", "rx_bps", "tx_bps", "rx_errors", "crc_errors", "tx_errors", "tx_drops", "flaps")

    interface: str
    rx_bps: int | None = volatile()  # as the device averages it
    tx_bps: int | None = volatile()
    rx_bytes: int | None = volatile()
    tx_bytes: int | None = volatile()
    rx_packets: int | None = volatile()
    tx_packets: int | None = volatile()
    rx_broadcasts: int | None = volatile()
    rx_errors: int | None = volatile()  # with the CRC errors
    tx_errors: int | None = volatile()
    crc_errors: int | None = volatile()
    collisions: int | None = volatile()
    late_collisions: int | None = volatile()
    rx_drops: int | None = volatile()
    tx_drops: int | None = volatile()
    flaps: int | None = volatile()  # how often the link has gone down
    read_at: float | None = volatile()  # by this machine's clock, so that two readings give a rate

    @property
    def errors(self) -> int | None:
        """In both directions, each counted once."""
        if (self.rx_errors, self.crc_errors, self.tx_errors, self.late_collisions) == (None,) * 4:
            return None
        return max(self.rx_errors or 0, self.crc_errors or 0) + max(self.tx_errors or 0, self.late_collisions or 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Address(Record):
    """An IPv4 or IPv6 address, with its VRF."""

    view = "addresses"
    key = ("interface", "ip")
    compact = ("interface", "ip", "prefix_length", "vrf", "state")

    interface: str
    ip: str
    prefix_length: int | None = None
    vrf: str = DEFAULT_VRF
    vlan: int | None = None
    state: InterfaceState | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Arp(Record):
    """An ARP entry or an IPv6 neighbour."""

    view = "arp"
    key = ("vrf", "ip", "interface")
    compact = ("ip", "mac", "interface", "vrf", "state", "age")

    ip: str
    mac: str | None = None  # None while incomplete
    interface: str | None = None  # the routed interface
    vlan: int | None = None
    vrf: str = DEFAULT_VRF
    state: ArpState = "dynamic"
    port: str | None = None  # the physical port, where the device names it
    age: int | None = volatile()


@dataclass(frozen=True, slots=True, kw_only=True)
class Mac(Record):
    """An entry of the MAC table."""

    view = "macs"
    key = ("vlan", "mac")
    compact = ("mac", "vlan", "interface", "kind")

    mac: str
    vlan: int | None = None
    interface: str | None = None  # None for the CPU
    kind: MacKind = "dynamic"


@dataclass(frozen=True, slots=True, kw_only=True)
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


@dataclass(frozen=True, slots=True, kw_only=True)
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


@dataclass(frozen=True, slots=True, kw_only=True)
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


@dataclass(frozen=True, slots=True, kw_only=True)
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


@dataclass(frozen=True, slots=True, kw_only=True)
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Dhcp(Record):
    """A lease, or a pool with its `size` and how much of it is `used`."""

    view = "dhcp"
    key = ("kind", "pool", "ip")
    compact = ("kind", "pool", "ip", "mac", "hostname", "state", "used", "size")

    kind: Literal["lease", "pool"]
    pool: str | None = None
    ip: str | None = None
    mac: str | None = None
    hostname: str | None = None
    interface: str | None = None
    vlan: int | None = None
    vrf: str | None = None
    state: LeaseState | None = None
    static: bool | None = None
    expires_in: int | None = volatile()
    ranges: str | None = None  # `first-last`, with commas between
    size: int | None = None  # the addresses that can be leased
    used: int | None = volatile()


@dataclass(frozen=True, slots=True, kw_only=True)
class Poe(Record):
    """A port; or, without `interface`, the budget of one `unit`: `watts` used or allocated of `max_watts`."""

    view = "poe"
    key = ("unit", "interface")
    compact = ("unit", "interface", "state", "watts", "max_watts", "powered", "reason")

    interface: str | None = None
    unit: str | None = None
    state: PoeState | None = None
    watts: float | None = volatile()
    max_watts: float | None = None
    powered: str | None = None  # what draws the power
    power_class: str | None = None
    reason: str | None = None  # the device's word for a fault


@dataclass(frozen=True, slots=True, kw_only=True)
class Optic(Record):
    """A transceiver, or one lane of it. No light is -40 dBm."""

    view = "optics"
    key = ("interface", "lane")
    compact = ("interface", "lane", "rx_dbm", "tx_dbm", "rx_low_warning", "rx_low_alarm", "temperature", "state")

    interface: str
    lane: int | None = None
    model: str | None = None
    serial: str | None = None
    rx_dbm: float | None = volatile()
    tx_dbm: float | None = volatile()
    temperature: float | None = volatile()
    voltage: float | None = volatile()
    bias_ma: float | None = volatile()
    rx_low_warning: float | None = None
    rx_low_alarm: float | None = None
    rx_high_warning: float | None = None
    rx_high_alarm: float | None = None
    tx_low_warning: float | None = None
    tx_low_alarm: float | None = None
    state: Literal["ok", "warning", "alarm"] | None = None  # by the module's own thresholds


@dataclass(frozen=True, slots=True, kw_only=True)
class Health(Record):
    """One reading. `state` is the device's own verdict, or None where it gives only a number.

    `cpu` and `memory` are percent used. `clock` is the seconds that the device is ahead of this machine, or None if
    its time zone is not known. `config` is `ok` or `unsaved`, and has no row where every change is saved at once.
    """

    view = "health"
    key = ("kind", "name")
    compact = ("kind", "name", "value", "unit", "state", "detail")

    kind: HealthKind
    name: str
    value: float | None = volatile()
    unit: Literal["%", "C", "rpm", "W", "V", "s"] | None = None
    state: HealthState | None = None
    limit: float | None = None  # where the device itself starts to warn
    detail: str | None = volatile()


@dataclass(frozen=True, slots=True, kw_only=True)
class Log(Record):
    """A line of the log buffer. Rows keep the device's order, oldest first; `show` puts the newest first."""

    view = "logs"
    key = ()
    compact = ("time", "severity", "topic", "message")

    time: str | None = None  # as the device wrote it
    age: int | None = volatile()  # by the device's own clock
    severity: Severity | None = None
    topic: str | None = None  # such as `LINK-3-UPDOWN` or `interface,info`
    message: str


@dataclass(frozen=True, slots=True, kw_only=True)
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


@dataclass(frozen=True, slots=True, kw_only=True)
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Config(Record):
    """The running configuration, masked. It is read like a view, and is no table."""

    view = "config"
    key = ()
    compact = ()

    text: str


def _defined_in(module: ModuleType) -> list[type[Record]]:
    classes = (each for each in vars(module).values() if isinstance(each, type) and issubclass(each, Record))
    return [each for each in classes if each.__module__ == module.__name__]


_MODULES = [import_module(__name__), *(import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))]
RECORDS: dict[str, type[Record]] = {schema.view: schema for module in _MODULES for schema in _defined_in(module)}
SCHEMAS: dict[str, type[Record]] = {view: schema for view, schema in RECORDS.items() if schema.compact}  # the tables
