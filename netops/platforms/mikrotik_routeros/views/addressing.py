"""Addresses, ARP and DHCP."""

from collections.abc import Iterator
from ipaddress import IPv4Address, IPv4Network

from netops import identifiers
from netops.platforms.mikrotik_routeros.views.menus import (
    BRIDGES,
    INTERFACES,
    VLAN_INTERFACES,
    VRFS,
    enabled,
    flagged,
    interface_vlans,
    interface_vrfs,
    items,
    listing,
    state_of,
    vrf_name,
)
from netops.results import Row
from netops.views import normalize
from netops.views.reader import Source, reads
from netops.views.schemas import DEFAULT_VRF, Address, Arp, ArpState, Dhcp, LeaseState

_ADDRESSES = listing("/ip address")
_ADDRESSES_6 = listing("/ipv6 address")
_ARP = listing("/ip arp", "terse")
_NEIGHBORS_6 = listing("/ipv6 neighbor")
SERVERS = listing("/ip dhcp-server")
_LEASES = listing("/ip dhcp-server lease")
POOLS = listing("/ip pool")
_LEASE_STATES: dict[str, LeaseState] = {
    "bound": "bound",
    "offered": "offered",
    "testing": "offered",
    "authorizing": "offered",
    "waiting": "waiting",
    "busy": "conflict",
    "conflict": "conflict",
    "declined": "conflict",
}


@reads(Address, _ADDRESSES, _ADDRESSES_6, INTERFACES, VRFS, VLAN_INTERFACES, BRIDGES)
def addresses(source: Source) -> Iterator[Address]:
    rows = source.rows(_ADDRESSES) + source.optional(_ADDRESSES_6)
    states = {row["name"]: state_of(row) for row in source.optional(INTERFACES)}
    vrfs, vlans = interface_vrfs(source), interface_vlans(source)
    for row in rows:
        with source.reading(row):
            # An address that is set on a bridge's port works on the bridge.
            name = row.get("actual_interface") or row["interface"]
            ip, _, length = row["address"].partition("/")
            yield Address(
                device=source.device,
                interface=name,
                ip=identifiers.ip(ip) or ip,
                prefix_length=normalize.integer(length),
                vrf=vrf_name(row.get("vrf") or vrfs.get(name)),
                vlan=vlans.get(name),
                state="disabled" if flagged(row, "X") else "down" if flagged(row, "I") else states.get(name),
            )


@reads(Arp, _ARP, _NEIGHBORS_6, VRFS, VLAN_INTERFACES, BRIDGES)
def arp(source: Source) -> Iterator[Arp]:
    entries = [(row, not flagged(row, "DH")) for row in enabled(source.rows(_ARP))]
    entries += [(row, row.get("status") == "permanent") for row in enabled(source.optional(_NEIGHBORS_6))]
    vrfs, vlans = interface_vrfs(source), interface_vlans(source)
    for row, static in entries:
        # `noarp` marks multicast groups, which are nobody's address.
        if (ip := identifiers.ip(row.get("address"))) and row.get("status") != "noarp":
            name = row.get("interface", "")
            # A failed entry keeps the MAC that last answered.
            mac = None if row.get("status") in ("failed", "incomplete") else identifiers.mac(row.get("mac_address"))
            mac = None if mac == "00:00:00:00:00:00" else mac
            state: ArpState = "incomplete" if not mac else "static" if static else "dynamic"
            vrf = vrf_name(row.get("vrf") or vrfs.get(name))
            yield Arp(
                device=source.device, ip=ip, mac=mac, interface=name or None, vlan=vlans.get(name), vrf=vrf, state=state
            )


@reads(Dhcp, _LEASES, SERVERS, POOLS, VRFS, VLAN_INTERFACES, BRIDGES)
def dhcp(source: Source) -> Iterator[Dhcp]:
    rows = enabled(source.feature(_LEASES))
    servers = {row["name"]: row for row in enabled(source.optional(SERVERS))}
    pools = {row["name"]: row for row in source.optional(POOLS)}
    vrfs, vlans = interface_vrfs(source), interface_vlans(source)
    leases = []
    for row in rows:
        server = servers.get(row.get("active_server") or row.get("server", ""), {})
        interface = server.get("interface")
        leases.append(
            Dhcp(
                device=source.device,
                kind="lease",
                pool=server["address_pool"] if server.get("address_pool") in pools else None,
                ip=identifiers.ip(row.get("active_address") or row.get("address")),
                mac=identifiers.mac(row.get("active_mac_address") or row.get("mac_address")),
                hostname=row.get("host_name") or None,
                interface=interface,
                vlan=_served_vlan(server, vlans),
                vrf=vrfs.get(interface, DEFAULT_VRF) if interface else None,
                state=_LEASE_STATES.get(row.get("status", "")),
                static=not flagged(row, "D"),
                expires_in=normalize.duration(row.get("expires_after")),
            )
        )
    # A reservation takes its address out of the pool even while its host is away.
    taken = {int(identifiers.parse_ip(lease.ip)) for lease in leases if lease.ip}
    for name, server in {row.get("address_pool", ""): row for row in reversed(servers.values())}.items():
        if name not in pools:
            continue
        with source.reading(pools[name]):
            ranges = pool_ranges(name, pools)
            yield Dhcp(
                device=source.device,
                kind="pool",
                pool=name,
                interface=server.get("interface"),
                vlan=_served_vlan(server, vlans),
                vrf=vrfs.get(server.get("interface", ""), DEFAULT_VRF),
                ranges=",".join(f"{IPv4Address(span[0])}-{IPv4Address(span[-1])}" for span in ranges),
                size=sum(map(len, ranges)),
                used=sum(address in span for span in ranges for address in taken),
            )
    yield from leases


def _served_vlan(server: Row, vlans: dict[str, int | None]) -> int | None:
    """The clients of a relay are not in the VLAN on which their requests arrive."""
    return vlans.get(server.get("interface", "")) if server.get("relay", "0.0.0.0") == "0.0.0.0" else None


def pool_chain(name: str, pools: dict[str, Row]) -> list[str]:
    """A pool, and those that it overflows into."""
    chain: list[str] = []
    while name in pools and name not in chain:
        chain.append(name)
        name = pools[name].get("next_pool", "")
    return chain


def pool_ranges(name: str, pools: dict[str, Row]) -> list[range]:
    ranges = []
    for text in (text for each in pool_chain(name, pools) for text in items(pools[each].get("ranges"))):
        first, _, last = text.partition("-")
        start, end = IPv4Network(first, strict=False)[0], IPv4Network(last or first, strict=False)[-1]
        ranges.append(range(int(start), int(end) + 1))
    return ranges
