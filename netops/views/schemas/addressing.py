"""Who has which IP address."""

from typing import Literal

from netops.views.record import Record, row_type, volatile
from netops.views.schemas.ports import InterfaceState
from netops.views.schemas.routing import DEFAULT_VRF

ArpState = Literal["dynamic", "static", "local", "incomplete"]  # local: the device's own address
LeaseState = Literal["bound", "offered", "waiting", "expired", "conflict"]


@row_type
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


@row_type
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


@row_type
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
