"""The IOS running and startup configurations."""

from collections.abc import Iterator

from netops.lab.campus import Node, Port
from netops.lab.campus.model import DNS_SERVER, DOMAIN, RADIUS_SERVER, SYSLOG_SERVER, TRAP_HOST
from netops.lab.campus.routing import runs_ospf, speaks_ospf
from netops.lab.render import access_lists, policy
from netops.lab.render.device import View
from netops.lab.render.grammar import Handler
from netops.lab.render.ios.igp import interface_lines
from netops.lab.render.ios.interfaces import named
from netops.lab.render.ios.switching import allowed


def _interface(port: Port, *, saved: bool = False) -> Iterator[str]:
    yield f"interface {port.name}"
    if description := port.saved_description if saved and port.saved_description is not None else port.description:
        yield f" description {description}"
    if port.vrf:
        yield f" vrf forwarding {port.vrf}"
    if port.address:
        yield from ([" no switchport"] if port.kind == "ethernet" else [])
        yield f" ip address {port.ip} {port.address.netmask}"
    yield from access_lists.binding(port)
    if port.address6:
        yield f" ipv6 address {str(port.address6).upper()}"
    if speaks_ospf(port):
        yield " ip ospf network point-to-point\n ip ospf cost 10"
    yield from interface_lines(port)
    if port.mode == "trunk":
        yield from ([f" switchport trunk native vlan {port.vlan}"] if port.vlan != 1 else [])
        yield f" switchport trunk allowed vlan {allowed(port)}\n switchport mode trunk"
    elif port.vlan != 1 and port.mode == "access":
        yield f" switchport access vlan {port.vlan}\n switchport mode access"
        yield from ([f" switchport voice vlan {port.voice_vlan}"] if port.voice_vlan else [])
        yield " spanning-tree portfast edge\n spanning-tree bpduguard enable"
    if port.forced:
        yield f" speed {port.speed}\n duplex {'full' if port.full_duplex else 'half'}"
    if port.lag:
        yield " channel-group 1 mode active"


def _type_7(password: str) -> str:
    """IOS's reversible encoding, with an offset of 0."""
    return "00" + bytes(a ^ b for a, b in zip(password.encode(), b"dsfd;kfoA,.iyewrkldJKD", strict=False)).hex().upper()


def _routing(node: Node) -> Iterator[str]:
    if runs_ospf(node):
        yield f"router ospf 1\n router-id {node.ip}\n passive-interface default"
        yield from (f" no passive-interface {port.name}" for port in node.ports if speaks_ospf(port))
        yield " network 10.0.0.0 0.255.255.255 area 0\n network 172.16.0.0 0.15.255.255 area 0"
        if node.bgp and not node.policy.withholds_default:
            yield " default-information originate"
        if node.filters_default:
            yield " distribute-list prefix NO-DEFAULT in"
        yield "!"
    if peer := node.bgp:
        yield f"router bgp {peer.local_as}\n bgp log-neighbor-changes\n neighbor {peer.ip} remote-as {peer.remote_as}"
        yield from policy.bgp_lines(node, ios=True)
        yield f" neighbor {peer.ip} password 7 {_type_7(node.secret[8:20])}\n!\nipv6 route ::/0 2001:DB8:FFFF::1"
    yield from policy.global_lines(node, ios=True)
    if node.filters_default:
        yield "ip prefix-list NO-DEFAULT seq 5 permit 0.0.0.0/0 ge 1"
    if node.gateway:
        yield f"ip default-gateway {node.gateway.ip}"


def _body(view: View, *, saved: bool) -> Iterator[str]:
    node = view.node
    changed = min(node.configured, node.saved) if saved else node.configured
    for title, moment in (("!\n! Last configuration change", changed), ("! NVRAM config last updated", node.saved)):
        yield f"{title} at {view.local(moment):%H:%M:%S UTC %a %b %-d %Y} by admin"
    yield f"!\nversion {node.hardware.version.partition('(')[0].removesuffix('.10')}"
    yield f"service timestamps log datetime msec\nservice password-encryption\n!\nhostname {node.name}\n!"
    for port in node.virtuals:
        if port.vrf:
            yield f"vrf definition {port.vrf}\n rd 65000:{port.vlan}\n !\n address-family ipv4\n exit-address-family\n!"
    yield f"logging buffered 64000\nno logging console\nenable secret 5 $1${node.secret[:4]}${node.secret[4:26]}\n!"
    yield f"username admin privilege 15 secret 5 $1${node.secret[18:22]}${node.secret[22:]}"
    yield from ([f"system mtu jumbo {node.ports[0].mtu}"] if node.ports[0].mtu != 1500 else [])
    if node.is_router:
        yield "ip routing\nipv6 unicast-routing"
    yield f"ip domain-name {DOMAIN}\nip name-server {DNS_SERVER}"
    yield from (f"ip dhcp excluded-address {pool.interface.ip} {pool.first - 1}" for pool in node.pools)
    for pool in node.pools:
        if address := pool.interface.address:
            yield f"!\nip dhcp pool {pool.name}\n network {address.network.network_address} {address.netmask}"
            yield f" default-router {address.ip}\n dns-server {DNS_SERVER}"
    yield "!\nspanning-tree mode rapid-pvst\nspanning-tree extend system-id\nspanning-tree pathcost method long"
    yield from ([f"spanning-tree vlan 1-4094 priority {node.stp_priority}"] if node.stp_priority != 32768 else [])
    yield from (f"!\nvlan {vlan}\n name {name}" for vlan, name in node.vlans.items() if vlan != 1)
    yield "!\nlldp run\n!"
    for port in sorted(node.interfaces, key=lambda port: ("loopback", "lag", "ethernet", "vlan").index(port.kind)):
        yield from (*_interface(port, saved=saved), "!")
    yield from _routing(node)
    yield f"{'' if node.open_management else 'no '}ip http server\nno ip http secure-server\nip ssh version 2\n!"
    yield from access_lists.ios_config(node)
    yield f"logging host {SYSLOG_SERVER}"
    yield f"access-list 10 permit 192.0.2.0 0.0.0.255\nsnmp-server community {node.community} RO 10"
    yield f"snmp-server location {node.site}\nsnmp-server host {TRAP_HOST} version 2c {node.community}\n!"
    yield f"radius server campus\n address ipv4 {RADIUS_SERVER} auth-port 1812 acct-port 1813"
    yield f" key 7 {_type_7(node.secret[30:])}\n!\nline con 0\nline vty 0 15"
    yield from ([] if node.open_management else [" access-class 10 in"])
    yield f" login local\n transport input {'telnet ' if node.telnet else ''}ssh\n!"
    yield f"ntp server {node.ntp_server}\nend\n"


def _running(lines: Iterator[str]) -> list[str]:
    text = "\n".join(lines)
    return [f"Building configuration...\n\nCurrent configuration : {len(text)} bytes", text]


def _startup(view: View) -> list[str]:
    text = "\n".join(_body(view, saved=True))
    return [f"Using {len(text)} out of 524288 bytes", text]


COMMANDS: dict[str, Handler] = {
    "show running-config": lambda view: _running(_body(view, saved=False)),
    "show running-config interface *": lambda view, name: _running(
        iter(["!", *_interface(named(view, name)), "end\n"])
    ),
    "show [ip] access-lists": lambda view: access_lists.ios_lists(view.node),
    "show startup-config": _startup,
}
