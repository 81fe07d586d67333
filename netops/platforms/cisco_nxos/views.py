"""The views on Cisco NX-OS."""

import re
from collections.abc import Iterator
from typing import Any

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
    BgpPeer,
    Facts,
    Interface,
    InterfaceState,
    Mac,
    MacKind,
    Neighbor,
    OspfNeighbor,
    Route,
)
from netops.views.schemas.settings import Setting

_ADDRESSES = ("show ip interface vrf all", "show ipv6 interface vrf all")
_ARP = ("show ip arp detail vrf all", "show ipv6 neighbor vrf all")
_ROUTES = ("show ip route vrf all", "show ipv6 route vrf all")
_BGP = "show bgp all summary vrf all"
_OSPF = ("show ip ospf neighbors vrf all", "show ipv6 ospfv3 neighbors vrf all")
_PEER_LINK = r"\d+ +(Po\d+) +(?:up|down) +[\d-]"


def _name(text: str) -> str:
    return identifiers.interface_name(text, "cisco_nxos")


@reads(Facts, "show version")
def facts(source: Source) -> Iterator[Facts]:
    row = source.rows("show version")[0]
    yield Facts(
        device=source.device,
        hostname=row["hostname"] or None,
        vendor="Cisco",
        model=row["platform"] or None,
        version=row["os"].split()[0],
        serial=row["serial"] or None,
        uptime=normalize.duration(row["uptime"]),
        reboot_reason=row["last_reboot_reason"] or None,
    )


@reads(Interface, "show interface", "show interface switchport", "show port-channel summary")
def interfaces(source: Source) -> Iterator[Interface]:
    rows = source.rows("show interface")
    switchports = {_name(row["interface"]): row for row in source.optional("show interface switchport")}
    lags = {
        _name(member): _name(row["bundle_name"])
        for row in source.optional("show port-channel summary")
        for member in row["member_interface"]
    }
    for row in rows:
        with source.reading(row):
            name, state = row["interface"], _state(row)
            yield common.interface(
                source,
                row,
                state,
                reason=row["link_status"].partition("(")[2].removesuffix(")") or None if state != "up" else None,
                description=row["description"] or None,
                mtu=normalize.integer(row["mtu"]),
                lag=lags.get(name),
                last_change=normalize.duration(row["last_link_flapped"]),
                **_switching(row, switchports.get(name)),
            )


def _state(row: Row) -> InterfaceState:
    link = row["link_status"].lower()
    if "errdis" in link.replace(" ", "") or "error disabled" in link:
        return "err-disabled"
    if "administratively" in link:
        return "disabled"
    # On a VLAN interface this column is the line protocol.
    return "up" if link.startswith(("up", "trunking")) and not row["admin_state"].startswith("down") else "down"


def _switching(row: Row, port: Row | None) -> dict[str, Any]:
    mode = port["mode"] if port and port["switchport"] == "Enabled" else row["mode"]
    if mode == "access":
        return {"mode": mode, "vlan": normalize.vlan_id(port and port["access_vlan"])}
    if mode in ("trunk", "fex-fabric", "fabricpath"):
        carried = normalize.vlan_ranges(normalize.vlan_set(port["trunking_vlans"])) if port else None
        return {"mode": "trunk", "vlan": normalize.vlan_id(port and port["native_vlan"]), "vlans": carried}
    vlan = common.vlan_of(row["interface"]) or normalize.vlan_id(row["vlan_id"])
    return {"mode": "routed" if row["ip_address"] or mode == "routed" else None, "vlan": vlan}


@reads(Address, *_ADDRESSES)
def addresses(source: Source) -> Iterator[Address]:
    for row in source.rows(_ADDRESSES[0]):
        with source.reading(row):
            ips, subnets = (
                [row["ip_address"], *row["secondary_ip_address"]],
                [row["subnet"], *row["secondary_ip_subnet"]],
            )
            state = _ip_state(f"{row['proto']}/{row['link']}/{row['status']}")
            for ip, subnet in zip(ips, subnets, strict=True):
                if ip:
                    text = f"{ip}/{subnet.partition('/')[2]}"
                    yield common.address(source, row["interface"], text, vrf=row["vrf"] or DEFAULT_VRF, state=state)
    for row in source.optional(_ADDRESSES[1]):
        with source.reading(row):
            for text in row["addresses"]:
                yield common.address(source, row["interface"], text, vrf=row["vrf"], state=_ip_state(row["status"]))


def _ip_state(status: str) -> InterfaceState:
    """From `protocol-up/link-up/admin-up`."""
    return "disabled" if "admin-down" in status else "down" if "down" in status else "up"


@reads(Arp, *_ARP, "show vrf interface")
def arp(source: Source) -> Iterator[Arp]:
    rows = source.rows(_ARP[0]) + source.optional(_ARP[1])
    vrfs = {row["interface"]: row["name"] for row in source.optional("show vrf interface")}
    for row in rows:
        with source.reading(row):
            interface, port = common.said(row["interface"]), common.said(row.get("physical_interface"))
            yield common.arp_entry(
                source,
                row["ip_address"],
                row["mac_address"],
                interface,
                "static" if row["age"] == "-" else "dynamic",
                vrf=row.get("vrf") or vrfs.get(interface, DEFAULT_VRF),
                port=port if port != interface else None,
                age=normalize.duration(row["age"]),
            )


@reads(Mac, "show mac address-table")
def macs(source: Source) -> Iterator[Mac]:
    for row in source.feature("show mac address-table"):
        with source.reading(row):
            kind: MacKind = "dynamic" if row["type"] == "dynamic" else "static"
            is_own = row["ports"].startswith("sup-") or "(R)" in row["ports"]
            ports = [] if is_own else _ports(source, row["ports"])
            for port in ports or (None,):
                yield common.mac_entry(source, row["mac_address"], row["vlan_id"], port, "local" if is_own else kind)


def _ports(source: Source, text: str) -> list[str]:
    """From `Po1 Po2`, `nve1(192.0.2.1)`, `vPC Peer-Link` or `Drop`."""
    if text.startswith("vPC"):
        return [_name(next(iter(common.values_in(source, "show vpc", _PEER_LINK)), "vPC Peer-Link"))]
    return [_name(port) for port in re.sub(r"\([^)]*\)?|,", " ", text).split() if port != "Drop"]


@reads(Neighbor, "show lldp neighbors detail", "show cdp neighbors detail")
def neighbors(source: Source) -> Iterator[Neighbor]:
    return common.cisco_neighbors(source, _name)


@reads(Route, *_ROUTES)
def routes(source: Source) -> Iterator[Route]:
    for row in source.rows(_ROUTES[0]) + source.optional(_ROUTES[1]):
        with source.reading(row):
            protocol, vrf = common.route_protocol(row["protocol"]), row["vrf"] or DEFAULT_VRF
            # A route to the device's own subnet or address names that address as its next hop.
            is_own = protocol in ("connected", "local") or row["protocol"].startswith(("hsrp", "vrrp"))
            other_vrf = row["nexthop_vrf"].partition(":")[0]
            yield common.route(
                source,
                row | {"nexthop_ip": ""} if is_own else row,
                interface=_name(row["nexthop_if"]) or None,
                protocol="local" if is_own and protocol == "other" else protocol,
                active=row["best"] == "*",
                discard=row["nexthop_if"].startswith("Null"),
                next_hop_vrf=other_vrf if other_vrf not in ("", vrf) else None,
                tunnel="vxlan" if row["encap"].lower() == "vxlan" else None,
            )


@reads(BgpPeer, _BGP)
def bgp(source: Source) -> Iterator[BgpPeer]:
    for row in source.feature(_BGP):
        with source.reading(row):
            yield common.bgp_peer(
                source,
                row["bgp_neigh"],
                row["state_pfxrcd"],
                row["neigh_as"],
                vrf=row["vrf"] or DEFAULT_VRF,
                family=row["address_family"].lower() or None,
                local_as=common.as_number(row["local_as"]),
                uptime=normalize.duration(row["up_down"]),
            )


@reads(OspfNeighbor, *_OSPF)
def ospf(source: Source) -> Iterator[OspfNeighbor]:
    for rows in common.either(source, *_OSPF):
        for row in rows:
            with source.reading(row):
                yield common.ospf_neighbor(source, row, _name(row["interface"]))


@reads(Setting, "show running-config")
def settings(source: Source) -> Iterator[Setting]:
    config = running(source)
    found = shared.servers_and_users(config)
    shared.cisco_zone(found, config)
    found.switch("ssh", not config.first("no feature ssh"))
    shared.switches(found, config, {"telnet": "feature telnet"})
    lists = (
        line.words[1] for vty in config.find("line vty") for line in vty.find("access-class") if "in" in line.words
    )
    shared.ssh_sources(found, config, lists)
    return found.rows()


config = config_reader("show running-config")
