"""The FastIron running and startup configurations."""

from base64 import b64encode
from collections.abc import Iterator

from netops.lab.campus import Node, Port
from netops.lab.campus.model import DNS_SERVER, RADIUS_SERVER, SYSLOG_SERVER, TRAP_HOST
from netops.lab.campus.routing import runs_ospf, speaks_ospf
from netops.lab.render import access_lists, policy
from netops.lab.render.fastiron.igp import interface_lines
from netops.lab.render.fastiron.switching import port_list, vlan_name
from netops.lab.render.grammar import Handler


def _encrypted(secret: str) -> str:
    return f"2 ${b64encode(secret.encode()).decode()}"


def _interface(port: Port, *, saved: bool) -> Iterator[str]:
    node = port.node
    if description := port.saved_description if saved and port.saved_description is not None else port.description:
        yield f" port-name {description}"
    if port.vrf:
        yield f" vrf forwarding {port.vrf}"
    if port.address:
        yield from ([" route-only"] if port.kind == "ethernet" else [])
        yield f" ip address {port.ip} {port.address.netmask}"
        if runs_ospf(node) and not port.vrf and not (node.bgp and port is node.bgp.port):
            yield " ip ospf area 0"
            yield " ip ospf cost 10\n ip ospf network point-to-point" if speaks_ospf(port) else " ip ospf passive"
    yield from access_lists.binding(port)
    yield from interface_lines(port)
    if port.address6:
        yield f" ipv6 address {port.address6}"
    if port.forced:
        yield f" speed-duplex {port.speed}-{'full' if port.full_duplex else 'half'}"
    if port.mode == "access" and port.vlan != 1:
        yield " spanning-tree 802-1w admin-edge-port\n stp-bpdu-guard"
    if port.has_optic:
        yield " optical-monitor"


def _vlans(node: Node) -> Iterator[str]:
    for vlan in node.vlans:
        yield f"vlan {vlan} name {vlan_name(node, vlan)} by port"
        for word, untagged in (("tagged", False), ("untagged", True)):
            ports = [port for port in node.switchports if port.carries(vlan) and (port.vlan == vlan) == untagged]
            if ports and vlan != 1:
                yield f" {word} {port_list(ports)}"
        if any(port.kind == "vlan" and port.vlan == vlan for port in node.virtuals):
            yield (
                f" management-vlan\n default-gateway  {node.gateway.ip} 1"
                if node.gateway
                else f" router-interface ve {vlan}"
            )
        yield " spanning-tree 802-1w"
        yield from ([f" spanning-tree 802-1w priority {node.stp_priority}"] if node.stp_priority != 32768 else [])
        yield "!"


def _routing(node: Node) -> Iterator[str]:
    if runs_ospf(node):
        yield "router ospf\n area 0" + (
            "\n default-information-originate" if node.bgp and not node.policy.withholds_default else ""
        )
        if node.filters_default:
            yield " distribute-list prefix-list no-default in"
        yield "!"
    if node.filters_default:
        yield "ip prefix-list no-default seq 5 permit 0.0.0.0/0 ge 1\n!"
    if peer := node.bgp:
        yield f"router bgp\n local-as {peer.local_as}\n neighbor {peer.ip} remote-as {peer.remote_as}"
        yield f" neighbor {peer.ip} password {_encrypted(node.secret[8:20])}"
        yield from (*policy.bgp_lines(node, ios=False), "!\nipv6 route ::/0 2001:db8:ffff::1\n!")
    yield from policy.global_lines(node, ios=False)


def _body(node: Node, *, saved: bool) -> Iterator[str]:
    yield f"!\nver {node.hardware.version}{'T203' if node.is_router else 'T211'}\n!"
    yield from (f"lag uplink dynamic id 1\n ports {port_list(list(lag.members))}\n!" for lag in node.lags)
    yield from _vlans(node)
    for port in node.virtuals:
        if port.vrf:
            yield f"vrf {port.vrf}\n rd 65000:{port.vlan}\n address-family ipv4\n exit-address-family\nexit-vrf\n!"
    yield from (["jumbo"] if node.ports[0].mtu != 1500 else [])
    yield "aaa authentication login default local"
    yield f"enable super-user-password 8 $1${node.secret[:8]}${node.secret[8:30]}\nhostname {node.name}"
    if node.is_router:
        yield f"ip router-id {node.ip}" + ("\nip dhcp-server enable" if node.pools else "")
    else:
        yield from (f"ip address {address.ip} {address.netmask}" for _, address in node.addressed)
    for pool in node.pools:
        if address := pool.interface.address:
            yield f"!\nip dhcp-server pool {pool.name}\n excluded-address {address.ip} {pool.first - 1}\n lease 1 0 0"
            yield f" network {address.network.network_address} {address.netmask}\n option  3 ip {address.ip}"
            yield f" option  6 ip {DNS_SERVER}\n deploy"
    yield f"!\nip dns server-address {DNS_SERVER}\nlogging host {SYSLOG_SERVER}\nlogging buffered 4000"
    yield from ([] if node.telnet else ["no telnet server"])
    yield f"username admin password 8 $1${node.secret[14:22]}${node.secret[22:]}"
    key = _encrypted(node.secret[32:])
    yield f"radius-server host {RADIUS_SERVER} auth-port 1812 acct-port 1813 default key {key}"
    community = node.community if node.community == "public" else _encrypted(node.community)
    yield f"snmp-server community {community} ro 10\nsnmp-server location {node.site}"
    yield f"snmp-server host {TRAP_HOST} version v2c {community}\n!\nntp\n server {node.ntp_server}\n!"
    yield "web-management http" if node.open_management else "no web-management http\nssh access-group 10"
    yield from ("!", *_routing(node))
    for port in node.interfaces if node.is_router else (*node.ports, *node.lags):
        title = {"vlan": f"ve {port.vlan}", "lag": "lag 1", "loopback": "loopback 1"}.get(port.kind)
        if lines := list(_interface(port, saved=saved)):
            yield from (f"interface {title or f'ethernet {port.name}'}", *lines, "!")
    yield from access_lists.fastiron_config(node)
    yield "ip access-list standard 10\n sequence 10 permit 192.0.2.0 0.0.0.255\n!\nlldp run\n!\nend"


COMMANDS: dict[str, Handler] = {
    "show running-config": lambda view: ("Current configuration:", *_body(view.node, saved=False)),
    "show configuration": lambda view: (
        "!\nStartup-config data location is flash memory\n!\nStartup configuration:",
        *_body(view.node, saved=True),
    ),
}
