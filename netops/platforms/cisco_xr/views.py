"""The views on Cisco IOS XR. For routes, BGP and OSPF, `vrf all` leaves the default VRF out."""

from collections.abc import Iterator

from netops import identifiers
from netops.results import Row
from netops.views import common, normalize
from netops.views import settings as shared
from netops.views.reader import Source, config_reader, reads
from netops.views.running import running
from netops.views.schemas import (
    DEFAULT_VRF,
    Address,
    Arp,
    ArpState,
    BgpPeer,
    Facts,
    Interface,
    Neighbor,
    OspfNeighbor,
    Route,
)
from netops.views.schemas.settings import Setting

_HOSTNAME = "show running-config hostname"
_IPV4, _IPV6 = "show ipv4 vrf all interface", "show ipv6 vrf all interface"
_ROUTES = ("show route", "show route ipv6", "show route vrf all", "show route vrf all ipv6")
_BGP = {
    "show bgp all all summary": None,
    "show bgp vrf all summary": "ipv4 unicast",
    "show bgp vrf all ipv6 unicast summary": "ipv6 unicast",
}
_OSPF = ("show ospf neighbor", "show ospf vrf all neighbor", "show ospfv3 neighbor", "show ospfv3 vrf all neighbor")
_CHASSIS_SERIAL = r'\s*NAME: "(?:Rack \d+|[^"]*[Cc]hassis[^"]*)".*\n\s*PID:.*SN: *(\w{4,})'
_ARP_STATES: dict[str, ArpState] = {"Interface": "local", "Standby": "local", "Static": "static", "Alias": "static"}
_ETHERNET_HEADER, _VLAN_TAG = 14, 4


def _name(text: str) -> str:
    return identifiers.interface_name(text.replace(" ", ""), "cisco_xr")


@reads(Facts, "show version", _HOSTNAME, "show inventory")
def facts(source: Source) -> Iterator[Facts]:
    row = source.rows("show version")[0]
    yield Facts(
        device=source.device,
        hostname=next(iter(common.values_in(source, _HOSTNAME, r"hostname (\S+)")), None),
        vendor="Cisco",
        model=row["hardware"] or None,
        version=row["version"],
        serial=",".join(common.values_in(source, "show inventory", _CHASSIS_SERIAL)) or None,
        uptime=normalize.duration(row["uptime"]),
    )


@reads(Interface, "show interfaces")
def interfaces(source: Source) -> Iterator[Interface]:
    for row in source.rows("show interfaces"):
        with source.reading(row):
            state = normalize.interface_state(row["link_status"].replace("error ", "err-"), row["admin_state"])
            header = (
                _ETHERNET_HEADER + (_VLAN_TAG if row["vlan_id"] else 0) if identifiers.mac(row["mac_address"]) else 0
            )
            yield common.interface(
                source,
                row,
                state,
                description=row["description"] or None,
                mtu=int(row["mtu"]) - header if row["mtu"] else None,
                mode="routed" if identifiers.ip(row["ip_address"]) else None,
                vlan=normalize.vlan_id(row["vlan_id"]),
            )


@reads(Address, _IPV4, _IPV6)
def addresses(source: Source) -> Iterator[Address]:
    for row in source.rows(_IPV4) + source.optional(_IPV6):
        with source.reading(row):
            state = normalize.interface_state(row["link_status"], row["protocol_status"])
            for text in common.ipv6_addresses(row) if "link_local" in row else row["addresses"]:
                yield common.address(source, row["interface"], text, vrf=row["vrf"] or DEFAULT_VRF, state=state)


@reads(Arp, "show arp", "show ipv6 neighbors", _IPV4, _IPV6)
def arp(source: Source) -> Iterator[Arp]:
    own = source.view(Address)
    commands = {
        f"show {'ipv6 neighbors' if ':' in each.ip else 'arp'} vrf {each.vrf}": each.vrf
        for each in own
        if each.vrf != DEFAULT_VRF and not each.vrf.startswith("**")
    }
    tables = [source.rows("show arp") + source.optional("show ipv6 neighbors"), *common.expected(source, [*commands])]
    # Each line card prints its own copy of the entries of a bundle.
    entries = {
        (entry.vrf, entry.ip, entry.interface): entry
        for vrf, rows in zip((DEFAULT_VRF, *commands.values()), tables, strict=True)
        for entry in _entries(source, vrf, rows)
    }
    yield from entries.values()


def _entries(source: Source, vrf: str, rows: list[Row]) -> Iterator[Arp]:
    for row in rows:
        with source.reading(row):
            ip = row.get("ip_address") or row["ipv6_address"]
            if not ip.startswith("Mcast"):
                state, age = _ARP_STATES.get(row["state"], "dynamic"), normalize.duration(row["age"])
                yield common.arp_entry(source, ip, row["mac_address"], _name(row["interface"]), state, vrf=vrf, age=age)


@reads(Neighbor, "show lldp neighbors detail", "show cdp neighbors detail")
def neighbors(source: Source) -> Iterator[Neighbor]:
    return common.cisco_neighbors(source, _name)


@reads(Route, *_ROUTES)
def routes(source: Source) -> Iterator[Route]:
    for row in source.rows(_ROUTES[0]) + [row for command in _ROUTES[1:] for row in source.optional(command)]:
        with source.reading(row):
            # Case tells RIP's R from RPL's r, and local's L from LISP's l. One prefix's entry gives a whole word.
            known = row["protocol"] in "CLSOBRDi" or len(row["protocol"]) > 1
            yield common.route(
                source,
                row,
                protocol=common.route_protocol(row["protocol"]) if known else "other",
                active=not row["backup"],
                discard=row["nexthop_if"].startswith("Null"),
            )


@reads(BgpPeer, *_BGP)
def bgp(source: Source) -> Iterator[BgpPeer]:
    for family, rows in zip(_BGP.values(), common.either(source, *_BGP), strict=True):
        for row in rows:
            with source.reading(row):
                uptime = normalize.duration(row["up_down"]) or None
                yield common.summary_peer(source, row, family=row["address_family"].lower() or family, uptime=uptime)


@reads(OspfNeighbor, *_OSPF)
def ospf(source: Source) -> Iterator[OspfNeighbor]:
    # Some releases do list the default VRF under `vrf all`.
    found = {
        (row["interface"], row["neighbor_id"], row["ip_address"]): row | {"uptime": row["neighbor_uptime"]}
        for rows in common.either(source, *_OSPF)
        for row in rows
    }
    for row in found.values():
        with source.reading(row):
            yield common.ospf_neighbor(source, row, _name(row["interface"]))


@reads(Setting, "show running-config")
def settings(source: Source) -> Iterator[Setting]:
    config = running(source)
    found = shared.servers_and_users(config)
    shared.cisco_zone(found, config)
    shared.switches(found, config, {"ssh": "ssh server.*", "telnet": "telnet .*server .*"})
    return found.rows()


config = config_reader("show running-config")
