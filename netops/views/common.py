"""Rows from the words and columns that several platforms have in common."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from netops import identifiers
from netops.results import Row
from netops.views import normalize
from netops.views.reader import Source
from netops.views.schemas import (
    DEFAULT_VRF,
    Address,
    Arp,
    ArpState,
    BgpPeer,
    Health,
    Interface,
    InterfaceKind,
    InterfaceState,
    Mac,
    MacKind,
    Neighbor,
    NeighborProtocol,
    OspfNeighbor,
    Route,
    RouteProtocol,
)

_KINDS: dict[InterfaceKind, str] = {
    "vlan": r"vlan|vlanif|irb|bvi",
    "lag": r"port-channel|bundle-ether|eth-trunk|lag|ae|reth",
    "loopback": r"lo|(?:in)?loopback",
    "tunnel": r"tunnel(?:-\w+)?|nve|vxlan|gr-|ip-|st",
    "wireless": r"wlan-\w+|cellular",
    "ethernet": r"(?!virtual).*(?:ethernet|gige|eth)|[\dx]*ge|mgmt|(?:[fmg]?ge|fe|xe|et)-|fxp|em|v?me|",
}
_PROTOCOLS: dict[RouteProtocol, str] = {
    "connected": r"c$|connected|direct",
    "local": r"l$|local",
    "static": r"s$|static",
    "ospf": r"o$|o_|ospf",
    "bgp": r"b$|[ei]?bgp",
    "rip": r"r$|rip",
    "eigrp": r"d$|eigrp",
    "isis": r"i$|is-?is",
    "dhcp": r"dhcp",
}
_CAPABILITIES = {
    # In CDP a router may be a `Source-Route-Bridge`, and an access point is a `Trans-Bridge`.
    "bridge": r"\bb\b|(?<!route-)(?<!trans-)bridge|switch",
    "router": r"\br\b|router",
    "phone": r"\bt\b|phone(?! port)",  # a Nexus switch says `CVTA phone port`
    "ap": r"\bw\b|wlan|trans-bridge",
    "station": r"\bs\b|station|host",
    "repeater": r"\bp\b|repeater",
    "other": r"\b[oc]\b|other|docsis",
}
_NOTHING = ("", "-", "--", "null", "not advertised", "n/a")


def said(text: str | None) -> str | None:
    """The text, unless it is a device's way to say nothing."""
    return text.strip() if text and text.strip().lower() not in _NOTHING else None


def interface_kind(name: str) -> InterfaceKind:
    """What a name such as `Eth-Trunk1` or `ge-0/0/1` stands for. A subinterface is `other`."""
    found = re.fullmatch(r"(\d+ge|[a-z-]*?)\.?\d[\w/:]*|(mgmt)", name.lower())
    stem = found and (found[1] or found[2] or "")
    return next((kind for kind, names in _KINDS.items() if stem is not None and re.fullmatch(names, stem)), "other")


@lru_cache(maxsize=1024)
def vlan_of(interface: str | None) -> int | None:
    """The VLAN of an interface that is named for it."""
    found = re.fullmatch(r"vlan(?:if)?(\d+)", (interface or "").lower())
    return int(found[1]) if found else None


def route_protocol(word: str) -> RouteProtocol:
    return next((protocol for protocol, words in _PROTOCOLS.items() if re.match(words, word.lower())), "other")


def network_prefix(network: str, length: str | int | None = None) -> str:
    if not (prefix := identifiers.prefix(network, length)):
        raise ValueError(f"{network} is no prefix")
    return prefix


def as_number(text: str | int) -> int | None:
    """From `65001`, or from the dotted form `1.10`."""
    high, _, low = str(text).rpartition(".")
    return int(high or 0) * 65_536 + int(low) if low.isdecimal() else None


def interface(source: Source, row: Row, state: InterfaceState, **fields: Any) -> Interface:
    """From a row with `interface`, `speed`, `duplex` and `mac_address`. A port without a link runs at no speed."""
    name = row["interface"]
    return Interface(
        device=source.device,
        interface=name,
        state=state,
        kind=interface_kind(name),
        speed=normalize.speed(row["speed"]) if state == "up" else None,
        duplex=normalize.duplex(row["duplex"]) if state == "up" else None,
        mac=identifiers.mac(row["mac_address"]),
        parent=name.rpartition(".")[0] or None,
        **fields,
    )


def route(source: Source, row: Row, **fields: Any) -> Route:
    """From a row with the columns of ntc-templates' routes. `fields` add to what those say, or replace it."""
    next_hop = identifiers.ip(row["nexthop_ip"])
    read: dict[str, Any] = {
        "prefix": network_prefix(row["network"], row["prefix_length"]),
        "next_hop": None if next_hop in ("0.0.0.0", "::") else next_hop,
        "interface": row["nexthop_if"] or None,
        "vrf": row.get("vrf") or DEFAULT_VRF,
        "distance": normalize.integer(row["distance"]),
        "metric": normalize.integer(row["metric"]),
        "next_hop_vrf": row.get("nexthop_vrf") or None,
        "age": normalize.duration(row.get("uptime")),
    }
    return Route(device=source.device, **read | fields)


def clock(source: Source, ahead: int | None, shown: str, **fields: Any) -> Health:
    """`ahead` is in seconds, against this machine's clock. Nobody knows when pasted output was printed."""
    ahead = ahead if all(result.timed for result in source.used.values()) else None
    return Health(device=source.device, kind="clock", name="clock", value=ahead, unit="s", detail=shown, **fields)


def address(source: Source, interface: str, text: str, **fields: Any) -> Address:
    """`text` is an address, with its prefix length if that is known."""
    ip, _, length = text.partition("/")
    fields.setdefault("vlan", vlan_of(interface))
    return Address(
        device=source.device, interface=interface, ip=_ip(ip), prefix_length=normalize.integer(length), **fields
    )


def arp_entry(source: Source, ip: str, mac: str, interface: str | None, state: ArpState, **fields: Any) -> Arp:
    """An entry without a MAC is incomplete, whatever `state` says."""
    known = identifiers.mac(mac) if mac.strip("0.:-") else None
    fields["vlan"] = fields.get("vlan") or vlan_of(interface)
    state = state if known else "incomplete"
    return Arp(device=source.device, ip=_ip(ip), mac=known, interface=interface, state=state, **fields)


def mac_entry(source: Source, mac: str, vlan: str | None, interface: str | None, kind: MacKind) -> Mac:
    address = identifiers.mac(mac) or mac
    return Mac(device=source.device, mac=address, vlan=normalize.vlan_id(vlan), interface=interface, kind=kind)


def neighbor(source: Source, protocol: NeighborProtocol, interface: str, port: str, row: Row) -> Neighbor:
    """CDP's device ID is a name, to which NX-OS adds the serial number; LLDP's is mostly a MAC."""
    chassis = row["chassis_id"]
    by_id = re.sub(r"\(\w+\)$", "", chassis) if protocol == "cdp" or not identifiers.mac(chassis) else None
    return Neighbor(
        device=source.device,
        interface=interface,
        neighbor=said(row["neighbor_name"]) or said(by_id),
        neighbor_interface=identifiers.mac(port) or said(port),
        ip=identifiers.ip(row.get("mgmt_address")) or identifiers.ip(row.get("interface_ip")),
        mac=identifiers.mac(chassis),
        model=said(row.get("platform")),
        description=said(row.get("neighbor_description")),
        capabilities=capabilities(row.get("capabilities")),
        protocol=protocol,
    )


@lru_cache(maxsize=1024)
def capabilities(text: str | None) -> tuple[str, ...]:
    """From LLDP's capabilities, as letters or words, or from CDP's words."""
    return tuple(name for name, words in _CAPABILITIES.items() if re.search(words, (text or "").lower()))


def lldp_port(port_id: str, description: str) -> str:
    """A neighbour that gives a MAC or an index as its port's ID has the port's name in the description."""
    is_nameless = port_id.isdecimal() or identifiers.mac(port_id) or not port_id
    return said(description) or port_id if is_nameless else port_id


def cisco_neighbors(source: Source, full_name: Callable[[str], str]) -> Iterator[Neighbor]:
    """A device may run either protocol, or both."""
    commands: dict[NeighborProtocol, str] = {"lldp": "show lldp neighbors detail", "cdp": "show cdp neighbors detail"}
    for protocol, rows in zip(commands, either(source, *commands.values()), strict=True):
        for row in rows:
            yield neighbor(source, protocol, full_name(row["local_interface"]), row["neighbor_interface"], row)


def either(source: Source, *commands: str) -> list[list[Row]]:
    """The rows of each of several commands, of which a device that has the feature knows at least one."""
    if all(map(source.rejected, commands)):
        raise source.lacking(f"It has no `{commands[0]}`.")
    if not any(source.result(command).rows is not None for command in commands):
        source.rows(next(command for command in commands if not source.rejected(command)))
    return [source.optional(command) for command in commands]


def expected(source: Source, commands: Sequence[str]) -> list[list[Row]]:
    """The rows of commands that the device must know, such as one for each VRF. Any failure makes the view partial."""
    source.need(*commands)
    return [source.part(command) for command in commands]


def values_in(source: Source, command: str, pattern: str) -> list[str]:
    """What the one group of `pattern` finds at the starts of lines, for a detail that a view can do without."""
    result = source.result(command)
    return re.findall(f"^{pattern}", result.text, re.MULTILINE) if result.status == "ok" else []


def ipv6_addresses(row: Row) -> list[str]:
    """From an interface's `addresses`, each with `ip` and `prefix_length`, and its `link_local` one."""
    texts = [f"{each['ip']}/{each['prefix_length']}" for each in row["addresses"]]
    return [*texts, row["link_local"]] if row["link_local"] else texts


def bgp_peer(source: Source, peer: str, state: str, remote_as: str | int, **fields: Any) -> BgpPeer:
    """`state` may be the number of prefixes, as summaries print it for a session that is up."""
    row = BgpPeer(
        device=source.device,
        ip=identifiers.ip(peer) or peer,
        state=normalize.bgp_state(state),
        remote_as=as_number(remote_as),
        **fields,
    )
    if row.state != "established":
        return replace(row, prefixes=None)
    return replace(row, prefixes=int(state)) if state.isdecimal() else row


def summary_peer(source: Source, row: Row, **fields: Any) -> BgpPeer:
    """From a row of a BGP summary with the columns of IOS's. `fields` add to what those say, or replace it."""
    read = {
        "vrf": row.get("vrf") or DEFAULT_VRF,
        "local_as": as_number(row["local_as"]),
        "uptime": normalize.duration(row["up_down"]),
    }
    state = str(row["state_or_prefixes_received"])
    return bgp_peer(source, row["bgp_neighbor"], state, row["neighbor_as"], **read | fields)


def ospf_neighbor(source: Source, row: Row, interface: str, vrfs: Mapping[str, str] | None = None) -> OspfNeighbor:
    """`vrfs` gives an interface's VRF, for output that does not name it."""
    return OspfNeighbor(
        device=source.device,
        router_id=row["neighbor_id"],
        state=normalize.ospf_state(row["state"]),
        ip=identifiers.ip(row.get("ip_address")),
        interface=interface,
        vrf=row.get("vrf") or (vrfs or {}).get(interface, DEFAULT_VRF),
        area=row.get("area") or None,
        role=normalize.ospf_role(row["state"]),
        priority=int(row["priority"]) if str(row.get("priority")).isdecimal() else None,
        uptime=normalize.duration(row.get("uptime")),
    )


def _ip(text: str) -> str:
    if not (ip := identifiers.ip(text)):
        raise ValueError(f"{text} is no address")
    return ip
