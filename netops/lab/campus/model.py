"""What is cabled and configured. These objects are mutable because faults change them."""

from __future__ import annotations

from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Interface, IPv6Address, IPv6Interface
from typing import Literal, NamedTuple

from netops.lab.campus.hardware import Hardware
from netops.lab.campus.policy import Policy

DOMAIN = "campus.example"
DNS_SERVER = "192.0.2.53"
NTP_SERVER = "192.0.2.123"
SYSLOG_SERVER = "192.0.2.14"
TRAP_HOST = "192.0.2.162"
RADIUS_SERVER = "192.0.2.12"
LEASE_SECONDS = 86_400
PACKET_BYTES = 700


class Counters(NamedTuple):
    """A port's totals, or how much they grow in a second."""

    rx_bytes: float = 0
    tx_bytes: float = 0
    crc_errors: float = 0
    late_collisions: float = 0
    drops: float = 0
    link_downs: float = 0


IDLE = Counters()


@dataclass(eq=False, slots=True)
class Host:
    """An end station. A MAC is 12 lower-case hex digits throughout the model."""

    name: str
    kind: str
    mac: str
    ip: str
    vlan: int
    port: Port | None = field(repr=False)
    ipv6: str = ""
    # Broadcasts often enough to stay in the tables of switches that its unicast traffic never crosses.
    chatty: bool = False
    managed: bool = False  # an access point that has a controller
    joined: bool = True  # to that controller


@dataclass(eq=False, slots=True)
class Session:
    """A PPP or hotspot user, who is online until `left`."""

    user: str
    service: str
    mac: str
    ip: str
    password: str
    since: float
    left: float = 0
    reason: str = ""


@dataclass(eq=False, slots=True)
class Port:
    """A physical port or a logical interface, under the name that its vendor gives it."""

    node: Node = field(repr=False)
    name: str
    kind: Literal["ethernet", "lag", "vlan", "loopback"]
    number: int
    mac: str
    speed: int = 1000
    top_speed: int = 1000
    fibre: bool = False
    poe: bool = False
    description: str = ""
    saved_description: str | None = None
    mode: Literal["access", "trunk", "routed"] = "access"
    vlan: int = 1
    voice_vlan: int = 0
    tagged: tuple[int, ...] = ()
    lag: Port | None = field(default=None, repr=False)
    members: tuple[Port, ...] = field(default=(), repr=False)
    peer: Port | None = field(default=None, repr=False)
    hosts: tuple[Host, ...] = field(default=(), repr=False)
    address: IPv4Interface | None = None
    address6: IPv6Interface | None = None
    vrf: str = ""
    mtu: int = 1500
    full_duplex: bool = True
    forced: bool = False
    cut: bool = False
    err_disabled: str = ""
    shut: bool = False
    ip_mtu: int = 0  # where it is not the port's
    hello: int = 10  # of OSPF
    virtual_ip: str = ""  # of VRRP
    rx_dbm: float = -3.0
    watts: float = 0
    poe_fault: Literal["", "overload", "denied"] = ""
    changed: float = 0
    rates: Counters = IDLE
    totals: Counters = IDLE
    counted: float = 0
    unit: int = 1  # of a stack

    @property
    def up(self) -> bool:
        if self.kind == "ethernet":
            if not self._sends:
                return False
            return self.peer._sends if self.peer else bool(self.hosts)
        if self.kind == "vlan":
            return any(port.carries(self.vlan) and port.up for port in self.node.ports)
        return self.kind == "loopback" or any(member.up for member in self.members)

    @property
    def bundled(self) -> bool:
        """Whether LACP has taken this member in."""
        return self.up and bool(self.peer and self.peer.lag)

    @property
    def _sends(self) -> bool:
        return self.node.powered and not (self.cut or self.shut or self.err_disabled or self.poe_fault)

    @property
    def ip(self) -> str:
        return str(self.address.ip) if self.address else ""

    @property
    def link_local(self) -> str:
        return eui64(0xFE80 << 112, self.mac)

    @property
    def unused(self) -> bool:
        return not (self.peer or self.hosts)

    @property
    def has_optic(self) -> bool:
        return self.fibre and self.peer is not None

    @property
    def light(self) -> float:
        """Received power in dBm; -40 is what a dark receiver reports."""
        return self.rx_dbm if self.peer and self.peer._sends and not self.cut else -40.0

    @property
    def bandwidth(self) -> int:
        """Mbit/s, which for a LAG is that of its working members."""
        return sum(member.speed for member in self.members if member.up) or self.speed

    @property
    def drawn_watts(self) -> float:
        return 0 if self.poe_fault or self.err_disabled or self.cut else self.watts

    def carries(self, vlan: int) -> bool:
        owner = self.lag or self
        return owner.mode != "routed" and (vlan in (owner.vlan, owner.voice_vlan) or vlan in owner.tagged)

    def current_rates(self) -> Counters:
        if self.members:
            return Counters(*map(sum, zip(*(member.current_rates() for member in self.members), strict=True)))
        return self.rates if self.rates is not IDLE and self.up else IDLE

    def counters(self, now: float) -> Counters:
        if self.members:
            return Counters(*map(sum, zip(*(member.counters(now) for member in self.members), strict=True)))
        rates = self.current_rates()
        if rates is IDLE:
            return self.totals
        elapsed = max(0, now - self.counted)
        return Counters(*(total + rate * elapsed for total, rate in zip(self.totals, rates, strict=True)))


@dataclass(eq=False)
class Pool:
    name: str
    interface: Port
    first: IPv4Address
    size: int
    leases: tuple[Host, ...] = ()

    @property
    def last(self) -> IPv4Address:
        return self.first + self.size - 1


@dataclass(eq=False)
class BgpPeer:
    port: Port
    local_as: int
    remote_as: int
    ip: str
    prefixes: tuple[str, ...]
    changed: float
    answering: bool = True

    @property
    def established(self) -> bool:
        return self.answering and self.port.up


@dataclass(frozen=True, eq=False)
class Event:
    """Something logged, which each vendor words in its own way. With `every`, it recurs at that interval."""

    time: float
    kind: str
    port: Port | None = None
    ip: str = ""
    mac: str = ""
    other: Port | None = None
    every: float = 0
    session: Session | None = None


@dataclass(eq=False, repr=False)
class Node:
    name: str
    hardware: Hardware
    site: str
    role: str
    mac: str
    serial: str
    secret: str
    community: str
    booted: float
    configured: float
    saved: float
    cpu: int
    memory_percent: int
    temperature: int
    ports: list[Port] = field(default_factory=list)
    lags: list[Port] = field(default_factory=list)
    virtuals: list[Port] = field(default_factory=list)
    vlans: dict[int, str] = field(default_factory=dict)
    pools: list[Pool] = field(default_factory=list)
    bgp: BgpPeer | None = None
    gateway: Port | None = None
    events: tuple[Event, ...] = ()
    stp_priority: int = 32768
    stp_changes: int = 3
    stp_changed: float = 0
    stp_churn: Port | None = None
    powered: bool = True
    crashed: bool = False
    fan_ok: bool = True
    supply_ok: bool = True
    clock_offset: float = 0
    filters_default: bool = False
    policy: Policy = field(default_factory=Policy)
    forwarding: bool = True
    ntp_server: str = NTP_SERVER
    telnet: bool = False
    open_management: bool = False
    units: int = 1
    member_lost: bool = False
    ring_open: bool = False
    access_points: tuple[Host, ...] = ()  # those that it manages
    weak_signals: bool = False
    sessions: list[Session] = field(default_factory=list)
    first_session_ip: IPv4Address | None = None
    session_pool_size: int = 200
    radius_silent_since: float = 0
    connections_percent: float = 0.4
    announced: str = ""  # the address that its neighbours hear in place of `ip`: the one that the lab serves it on

    def __repr__(self) -> str:
        return f"Node({self.name!r})"

    @property
    def platform(self) -> str:
        return self.hardware.platform

    @property
    def serials(self) -> dict[int, str]:
        """By the unit's number."""
        return {1: self.serial} | {unit: f"{self.serial[:-2]}U{unit}" for unit in range(2, self.units + 1)}

    @property
    def is_router(self) -> bool:
        return self.gateway is None

    @property
    def ip(self) -> str:
        """The management address: a router's loopback, or a switch's only VLAN interface."""
        return self.virtuals[0].ip

    @property
    def interfaces(self) -> list[Port]:
        return [*self.ports, *self.lags, *self.virtuals]

    @property
    def addressed(self) -> list[tuple[Port, IPv4Interface]]:
        return [(port, port.address) for port in (*self.ports, *self.virtuals) if port.address]

    @property
    def switchports(self) -> list[Port]:
        """The ports that the bridge sees: a LAG stands in for its members."""
        return [port for port in (*self.ports, *self.lags) if port.mode != "routed" and not port.lag]

    @property
    def vrfs(self) -> list[str]:
        return sorted({port.vrf for port in self.virtuals if port.vrf})

    def topology_changes(self, now: float) -> tuple[int, int]:
        """How many spanning-tree changes there have been, and the seconds since the last."""
        elapsed = max(0, int(now - self.stp_changed))
        return (self.stp_changes + elapsed // 20, elapsed % 20) if self.stp_churn else (self.stp_changes, elapsed)

    def log(self, now: float) -> list[tuple[float, Event]]:
        """The buffer, oldest first. It starts at boot and keeps the last ten of a recurring event."""
        entries = []
        for event in self.events:
            last = int((now - event.time) // event.every) if event.every else 0
            entries += [(event.time + turn * event.every, event) for turn in range(max(0, last - 9), last + 1)]
        return sorted((entry for entry in entries if self.booted <= entry[0] <= now), key=lambda entry: entry[0])


def eui64(prefix: int, mac: str) -> str:
    return str(IPv6Address(prefix | int(f"{mac[:6]}fffe{mac[6:]}", 16) ^ 1 << 57))
