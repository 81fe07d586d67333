"""Addresses, ARP and DHCP."""

from collections.abc import Iterator
from ipaddress import IPv4Address, IPv4Network, ip_interface

from netops import identifiers
from netops.platforms.ruckus_fastiron.views.config import RUNNING, section_port, statements, ve_vlans
from netops.platforms.ruckus_fastiron.views.names import learned_on, port_name
from netops.results import Row
from netops.views import normalize
from netops.views.reader import Source, reads
from netops.views.schemas import DEFAULT_VRF, Address, Arp, Dhcp

IP_INTERFACES = "show ip interface"
VRFS = "show vrf"
# The switch image's address belongs to no interface.
MANAGEMENT = "management"
_IPV6_INTERFACES = "show ipv6 interface"
_ARP = "show arp"
_NEIGHBORS_6 = "show ipv6 neighbor"
_BINDINGS = "show ip dhcp-server binding"
_POOLS = "show ip dhcp-server address-pools"


def in_every_vrf(source: Source, command: str, *, ipv6: bool = False) -> dict[str, str]:
    """`command` for each VRF that has the family, with `{}` where the VRF is named."""
    rows = source.optional(VRFS)
    names = [row["name"] for row in rows if row["ipv6_status" if ipv6 else "ipv4_status"] == "A"]
    return {DEFAULT_VRF: command.format("")} | {name: command.format(f" vrf {name}") for name in names}


def _vrf(name: str) -> str:
    return DEFAULT_VRF if name in ("", "default-vrf") else name


def _configured(source: Source) -> Iterator[tuple[str, str, int]]:
    """The interface, address and prefix length of each address statement."""
    for start in ("ip address", "ipv6 address"):
        for section, words in statements(source, start):
            name = section_port(section) if section else MANAGEMENT
            if name and words and (ip := identifiers.ip(words[0])) and "eui-64" not in words:
                mask = words[0].partition("/")[2] or (words[1] if identifiers.ip(" ".join(words[1:2])) else "64")
                yield name, ip, ip_interface(f"{ip}/{mask}").network.prefixlen


@reads(Address, IP_INTERFACES, _IPV6_INTERFACES, RUNNING)
def addresses(source: Source) -> Iterator[Address]:
    switch_image = source.rejected(IP_INTERFACES)
    if switch_image:
        source.rows(RUNNING)
    configured = list(_configured(source))
    lengths = {(name, ip): length for name, ip, length in configured}
    vlan = next((int(section.split()[1]) for section, _ in statements(source, "management-vlan")), None)
    for name, ip, length in configured:
        if name == MANAGEMENT or switch_image:
            yield Address(
                device=source.device,
                interface=name,
                ip=ip,
                prefix_length=length,
                vlan=vlan if name == MANAGEMENT else None,
                state="up" if name == MANAGEMENT else None,
            )
    if switch_image:
        return
    vlans = ve_vlans(source)
    vrfs = {section_port(section): words[0] for section, words in statements(source, "vrf forwarding")}
    for row in source.rows(IP_INTERFACES) + source.optional(_IPV6_INTERFACES):
        name = port_name(row["interface"])
        for text in row.get("ip_address") or row.get("ipv6_address") or ():
            if found := identifiers.ip(text):
                yield Address(
                    device=source.device,
                    interface=name,
                    ip=found,
                    prefix_length=normalize.integer(text.partition("/")[2]) or lengths.get((name, found)),
                    vrf=_vrf(row["vrf"] or vrfs.get(name, "")),
                    vlan=vlans.get(name),
                    state=normalize.interface_state(row["status"], row["protocol"]),
                )


class _Subnets:
    """Finds the device's own address in the subnet of another. ARP and DHCP name no routed interface."""

    def __init__(self, source: Source) -> None:
        self._own: list[Address] = []
        # A switch image names the VLAN of each entry, which is enough for an account that cannot read its address.
        if source.result(RUNNING).rows or source.result(IP_INTERFACES).rows:
            self._own = source.view(Address)
        known = [own for own in self._own if own.prefix_length is not None]
        known.sort(key=lambda own: (own.state != "up", -(own.prefix_length or 0)))
        self._networks = [(ip_interface((own.ip, own.prefix_length or 0)).network, own) for own in known]

    def holding(self, ip: str, vrf: str | None = None) -> Address | None:
        address = identifiers.parse_ip(ip)
        return next((own for network, own in self._networks if vrf in (None, own.vrf) and address in network), None)

    def on(self, interface: str | None, vlan: int | None) -> Address | None:
        return next((own for own in self._own if own.interface == interface or (vlan and own.vlan == vlan)), None)


@reads(Arp, _ARP, _NEIGHBORS_6, VRFS, *addresses.commands)
def arp(source: Source) -> Iterator[Arp]:
    tables = [*in_every_vrf(source, _ARP + "{}").items(), *in_every_vrf(source, _NEIGHBORS_6 + "{}", ipv6=True).items()]
    source.need(*(command for _, command in tables))
    source.rows(_ARP)
    subnets = _Subnets(source)
    for vrf, command in tables:
        for row in source.optional(command):
            with source.reading(row):
                ip = identifiers.ip(row.get("ip_address") or row["ipv6_address"]) or ""
                mac, vlan = identifiers.mac(row["mac_address"]), normalize.vlan_id(row["vlan_id"])
                mac = None if mac == "00:00:00:00:00:00" else mac
                port = learned_on(source, row["interface"]) if row["interface"] != "None" else None
                by_subnet = subnets.holding(ip, vrf) if not ip.startswith("fe80:") else None
                own = by_subnet or subnets.on(port, vlan)
                virtual = port if port and port.startswith("ve") else None
                static = row.get("type") in ("Static", "Inspect") or row.get("state", "").startswith("*")
                yield Arp(
                    device=source.device,
                    ip=ip,
                    mac=mac,
                    interface=virtual or (own.interface if own else None),
                    vlan=vlan or (own.vlan if own else None),
                    vrf=vrf,
                    state="incomplete" if not mac else "static" if static else "dynamic",
                    port=None if virtual else port,
                    # ARP counts minutes, and neighbour discovery seconds.
                    age=int(row["age"]) * (60 if "type" in row else 1) if row["age"].isdecimal() else None,
                )


@reads(Dhcp, _BINDINGS, _POOLS)
def dhcp(source: Source) -> Iterator[Dhcp]:
    bindings = source.feature(_BINDINGS)
    pools = {IPv4Network((row["network"], row["netmask"])): row for row in source.optional(_POOLS) if row["network"]}
    subnets = _Subnets(source) if pools else None
    owners = {network: subnets.holding(str(network[0])) for network in pools if subnets}
    for network, row in pools.items():
        own, ranges = owners[network], _leasable(network, row)
        yield Dhcp(
            device=source.device,
            kind="pool",
            pool=row["name"],
            interface=own.interface if own else None,
            vlan=own.vlan if own else None,
            vrf=own.vrf if own else None,
            ranges=",".join(f"{IPv4Address(first)}-{IPv4Address(last)}" for first, last in ranges),
            size=sum(last - first + 1 for first, last in ranges),
            used=normalize.integer(row["active_leases"]),
        )
    for row in bindings:
        with source.reading(row):
            address = identifiers.parse_ip(row["ip_address"])
            home = next((network for network in pools if address in network), None)
            own, client = owners[home] if home else None, row["mac_address"].replace(".", "")
            yield Dhcp(
                device=source.device,
                kind="lease",
                pool=pools[home]["name"] if home else None,
                ip=row["ip_address"],
                # A client ID that starts with 01 holds an Ethernet address.
                mac=identifiers.mac(client.removeprefix("01") if len(client) == 14 else client),
                interface=own.interface if own else None,
                vlan=own.vlan if own else None,
                vrf=own.vrf if own else None,
                state="bound",
                static=row["type"] != "Automatic",
                expires_in=normalize.duration(row["expiration"].replace(":", "")),
            )


def _leasable(network: IPv4Network, pool: Row) -> list[tuple[int, int]]:
    """The first and last address of each run that is not excluded."""
    start, end = int(network[0]) + 1, int(network[-1]) - 1
    excluded = ([int(IPv4Address(word)) for word in text.split() if identifiers.ip(word)] for text in pool["excluded"])
    runs = []
    for bounds in sorted(excluded):
        runs.append((start, min(bounds[0] - 1, end)))
        start = max(start, bounds[-1] + 1)
    return [(first, last) for first, last in (*runs, (start, end)) if first <= last]
