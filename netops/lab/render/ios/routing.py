"""The IOS commands about addresses, routes and the protocols behind them."""

from collections.abc import Iterator
from functools import partial
from ipaddress import IPv4Network
from itertools import groupby

from netops.identifiers import short_name
from netops.lab.campus import filters
from netops.lab.campus.model import LEASE_SECONDS
from netops.lab.campus.routing import DEFAULT, Route
from netops.lab.render import policy
from netops.lab.render.device import View
from netops.lab.render.formats import dotted
from netops.lab.render.grammar import Handler
from netops.lab.render.ios.interfaces import age, ordered, state
from netops.lab.render.lookup import longest_match

_CODES = """\
Codes: L - local, C - connected, S - static, R - RIP, M - mobile, B - BGP
       D - EIGRP, EX - EIGRP external, O - OSPF, IA - OSPF inter area
       N1 - OSPF NSSA external type 1, N2 - OSPF NSSA external type 2
       E1 - OSPF external type 1, E2 - OSPF external type 2
       i - IS-IS, su - IS-IS summary, L1 - IS-IS level-1, L2 - IS-IS level-2
       ia - IS-IS inter area, * - candidate default, U - per-user static route
       o - ODR, P - periodic downloaded static route, H - NHRP, l - LISP
       + - replicated route, % - next hop override
"""


def _brief(view: View) -> Iterator[str]:
    yield "Interface              IP-Address      OK? Method Status                Protocol"
    for port in ordered(view):
        name = port.name if len(port.name) <= 22 else short_name(port.name)
        method = "NVRAM " if port.address else "unset "
        yield f"{name:<22} {port.ip or 'unassigned':<15} YES {method} {state(port):<21} {state(port)}"


def _ip_interfaces(view: View) -> Iterator[str]:
    for port in ordered(view):
        yield f"{port.name} is {state(port)}, line protocol is {state(port)}"
        if not port.address:
            yield "  Inbound  access list is not set"
            continue
        yield f"  Internet address is {port.address}\n  Broadcast address is 255.255.255.255"
        yield f"  Address determined by non-volatile memory\n  MTU is {port.ip_mtu or port.mtu} bytes"
        yield "  Helper address is not set"
        yield "  Directed broadcast forwarding is disabled\n  Outgoing access list is not set"
        inbound = filters.NAME if port is filters.filtered(view.node) else "not set"
        yield f"  Inbound  access list is {inbound}\n  Proxy ARP is enabled"
        if port.vrf:
            yield f'  VPN Routing/Forwarding "{port.vrf}"'


def _brief6(view: View) -> Iterator[str]:
    for port in ordered(view):
        yield f"{port.name:<22} [{state(port)}/{state(port)}]"
        yield f"    {port.link_local}\n    {port.address6.ip}".upper() if port.address6 else "    unassigned"


def _interfaces6(view: View) -> Iterator[str]:
    for port in ordered(view):
        if address := port.address6:
            yield f"{port.name} is {state(port)}, line protocol is {state(port)}"
            yield f"  IPv6 is enabled, link-local address is {port.link_local.upper()} "
            yield "  No Virtual link-local address(es):\n  Global unicast address(es):"
            yield f"    {str(address.ip).upper()}, subnet is {str(address.network).upper()} "
            yield f"  Joined group address(es):\n    FF02::1\n    FF02::2\n  MTU is {port.mtu} bytes"
            yield from ([f'  VPN Routing/Forwarding "{port.vrf}"'] if port.vrf else [])


def _arp(view: View, vrf: str = "") -> Iterator[str]:
    if vrf and vrf not in view.node.vrfs:
        yield f"% VPN Routing/Forwarding table {vrf} does not exist"
        return
    yield "Protocol  Address          Age (min)  Hardware Addr   Type   Interface"
    rows = [(port.ip, "-", port.mac, port) for port, _ in view.node.addressed if port.kind != "loopback" and port.up]
    rows += [(one.ip, str(int(one.mac[-1], 16)), one.mac, one.interface) for one in view.routing.arp(view.node)]
    for ip, minutes, mac, port in sorted(rows, key=lambda row: tuple(map(int, row[0].split(".")))):
        if port.vrf == vrf:
            yield f"Internet  {ip:<15} {minutes:>9}   {dotted(mac)}  ARPA   {port.name}"


def _neighbors6(view: View) -> Iterator[str]:
    yield "IPv6 Address                              Age Link-layer Addr State Interface"
    for entry in view.routing.arp(view.node):
        if entry.ipv6:
            yield f"{entry.ipv6.upper():<41}   0 {dotted(entry.mac)}  REACH {short_name(entry.interface.name)}"


def _major(route: Route) -> tuple[int, int]:
    """The classful network under which IOS lists a route."""
    address = int(route.network.network_address)
    length = 8 if address < 128 << 24 else 16 if address < 192 << 24 else 24
    return address >> 32 - length << 32 - length, length


def _route(view: View, route: Route, indent: int, *, mask: bool) -> Iterator[str]:
    code = {"connected": "C", "local": "L", "bgp": "B", "blackhole": "S", "ospf": "O", "ospf-external": "O*E2"}[
        route.protocol
    ]
    code = "B*" if code == "B" and route.network == DEFAULT else code
    head = f"{code:<{indent}}{route.network if mask else route.network.network_address}"
    for gateway, port in route.hops:
        when = age(view.since(port.changed))
        if not gateway:
            yield f"{head} is directly connected, {'Null0' if code == 'S' else port.name}"
        elif route.protocol == "bgp":
            yield f"{head} [20/0] via {gateway}, {when}"
        else:
            yield f"{head} [110/{route.metric}] via {gateway}, {when}, {port.name}"
        head = " " * len(head)


def _routes(view: View, vrf: str = "", only: str = "") -> Iterator[str]:
    node = view.node
    if vrf and vrf not in node.vrfs:
        yield f"% IP routing table vrf {vrf} does not exist"
        return
    if node.gateway:
        yield f"Default gateway is {node.gateway.ip}\n"
        yield "Host               Gateway           Last Use    Total Uses  Interface\nICMP redirect cache is empty"
        return
    routes = []
    for route in view.routing.routes(node, vrf):
        routes.append(route)
        if route.protocol == "connected" and route.network.prefixlen < 32:
            routes.append(route._replace(network=IPv4Network(route.hops[0].port.ip), protocol="local"))
    yield f"\nRouting Table: {vrf}\n{_CODES}" if vrf else _CODES
    default = next((route.hops[-1].gateway for route in routes if route.network == DEFAULT), None)
    yield f"Gateway of last resort is {f'{default} to network 0.0.0.0' if default else 'not set'}\n"
    shown = (route for route in routes if route.protocol.replace("local", "connected").startswith(only))
    for major, grouped in groupby(shown, key=_major):
        group, network = list(grouped), IPv4Network(major)
        masks = {route.network.prefixlen for route in group}
        if len(masks) > 1:
            yield f"      {network} is variably subnetted, {len(group)} subnets, {len(masks)} masks"
        elif subnetted := max(masks) > major[1]:
            yield f"      {network.network_address}/{max(masks)} is subnetted, {len(group)} subnets"
        nested = len(masks) > 1 or subnetted
        for route in group:
            yield from _route(view, route, 9 if nested else 6, mask=len(masks) > 1 or not nested)


def _entry(view: View, *words: str) -> Iterator[str]:
    """The longest match of an address. The default route is not one, except for 0.0.0.0 itself."""
    *vrf, address = words
    route = longest_match(view.routing.routes(view.node, *vrf), address)
    if not route or (route.network == DEFAULT and address != "0.0.0.0"):
        yield "% Network not in table"
        return
    name, distance = {"connected": ("connected", 0), "bgp": ("bgp 65000", 20)}.get(route.protocol, ("ospf 1", 110))
    yield from (f"\nRouting Table: {each}" for each in vrf)
    yield f"Routing entry for {route.network}"
    yield f'  Known via "{name}", distance {distance}, metric {route.metric}\n  Routing Descriptor Blocks:'
    for gateway, port in route.hops:
        way = f"{gateway}, from {gateway}, {age(view.since(port.changed))} ago" if gateway else "directly connected"
        yield f"  * {way}" if route.protocol == "bgp" else f"  * {way}, via {port.name}"
        yield f"      Route metric is {route.metric}, traffic share count is 1"


def _entry6(view: View, address: str) -> Iterator[str]:
    if not (route := longest_match(view.routing.routes6(view.node), address)):
        yield "% Route not found"
        return
    ((gateway, port),) = route.hops
    yield f"Routing entry for {str(route.network).upper()}"
    yield f'  Known via "{"static" if gateway else "connected"}", distance {1 if gateway else 0}, metric 0'
    yield "  Route count is 1/1, share count 0\n  Routing paths:"
    yield f"    {gateway.upper()}" if gateway else f"    directly connected via {port.name}"


def _routes6(view: View, only: str = "") -> Iterator[str]:
    entries = []
    for network, _, _, ((gateway, port),) in view.routing.routes6(view.node):
        if gateway:
            entries.append(f"S   {network} [1/0]\n     via {gateway.upper()}")
        elif port.address6:
            entries.append(f"C   {str(network).upper()} [0/0]\n     via {port.name}, directly connected")
            entries.append(f"L   {str(port.address6.ip).upper()}/128 [0/0]\n     via {port.name}, receive")
    if entries:
        yield f"IPv6 Routing Table - default - {len(entries) + 1} entries"
        yield "Codes: C - Connected, L - Local, S - Static, U - Per-user Static route"
        entries.append("L   FF00::/8 [0/0]\n     via Null0, receive")
        yield from (entry for entry in entries if entry.startswith(only[:1].upper()))


def _vrfs(view: View) -> Iterator[str]:
    for port in view.node.virtuals:
        if port.vrf:
            yield "  Name                             Default RD            Protocols   Interfaces"
            yield f"  {port.vrf:<32} {f'65000:{port.vlan}':<21} ipv4        {short_name(port.name)}"


def _bgp(view: View, heading: str = "") -> Iterator[str]:
    if not (peer := view.node.bgp):
        yield "% BGP not active\n"
        return
    seconds, up = view.since(peer.changed), peer.established
    yield f"{heading}BGP router identifier {view.node.ip}, local AS number {peer.local_as}"
    yield "BGP table version is 7, main routing table version 7\n"
    yield "Neighbor        V           AS MsgRcvd MsgSent   TblVer  InQ OutQ Up/Down  State/PfxRcd"
    counts = f"{seconds // 60 if up else 0:>7} {seconds // 60 if up else 0:>7} {7 if up else 1:>8}    0    0"
    result = f"{len(peer.prefixes):>8}" if up else "Active" if peer.port.up else "Idle"
    result = {"shut": "Idle (Admin)", "prefix-limit": "Idle (PfxCt)"}.get(view.node.policy.ended, result)
    yield f"{peer.ip:<15} 4 {peer.remote_as:>12} {counts} {age(seconds):<8} {result}"


def _ospf(view: View) -> Iterator[str]:
    if links := view.routing.adjacencies(view.node):
        yield "\nNeighbor ID     Pri   State           Dead Time   Address         Interface"
    for port, peer, full in links:
        word = "FULL/  -" if full else "EXSTART/  -"
        yield f"{peer.node.ip:<15}   0   {word:<15} 00:00:{39 - view.uptime % 10}    {peer.ip:<15} {port.name}"


def _bindings(view: View) -> Iterator[str]:
    yield "Bindings from all pools not associated with VRF:"
    yield "IP address      Client-ID/              Lease expiration        Type       State      Interface"
    yield "                Hardware address/\n                User name"
    for pool in view.node.pools:
        for host in pool.leases:
            client = f"01{host.mac[:2]}.{host.mac[2:6]}.{host.mac[6:10]}.{host.mac[10:]}"
            expiry = f"{view.local(view.now + LEASE_SECONDS - view.lease_age(host)):%b %d %Y %I:%M %p}"
            yield f"{host.ip:<15} {client:<23} {expiry:<23} Automatic  Active     {pool.interface.name}"


def _pools(view: View) -> Iterator[str]:
    for pool in view.node.pools:
        total, leased, excluded = pool.size + 9, len(pool.leases), 9
        yield f"""
Pool {pool.name} :
 Utilization mark (high/low)    : 100 / 0
 Subnet size (first/next)       : 0 / 0
 Total addresses                : {total}
 Leased addresses               : {leased}
 Excluded addresses             : {excluded}
 Pending event                  : none
 1 subnet is currently in the pool :
 Current index        IP address range                    Leased/Excluded/Total
 {pool.first + leased!s:<20} {pool.interface.ip:<16} - {pool.last!s:<17} {leased:<5} / {excluded:<5} / {total}"""


def _ping(view: View, target: str, vrf: str = "", repeat: str = "5") -> Iterator[str]:
    answered, count = view.ping(target, vrf), min(int(repeat), 1000) if repeat.isdecimal() else 5
    if answered is None:
        yield "% Unrecognized host or address, or protocol not running.\n"
        return
    yield f"Type escape sequence to abort.\nSending {count}, 100-byte ICMP Echos to {target}, timeout is 2 seconds:"
    yield ("!" if answered else ".") * count
    timing = ", round-trip min/avg/max = 1/2/4 ms" if answered else ""
    yield f"Success rate is {100 if answered else 0} percent ({count if answered else 0}/{count}){timing}"


COMMANDS: dict[str, Handler] = {
    "show ip interface": _ip_interfaces,
    "show ip interface brief": _brief,
    "show ipv6 interface": _interfaces6,
    "show ipv6 interface brief": _brief6,
    "show [ip] arp": _arp,
    "show [ip] arp vrf *": _arp,
    "show ipv6 neighbors": _neighbors6,
    "show ip route": _routes,
    "show ip route vrf *": _routes,
    "show ipv6 route": _routes6,
    "show ip route *": _entry,
    "show ip route vrf * *": _entry,
    "show ipv6 route *": _entry6,
    **{
        f"show ip route{vrf} {name}": partial(_routes, only=name)
        for vrf in ("", " vrf *")
        for name in ("connected", "static", "ospf", "bgp")
    },
    **{f"show ipv6 route {name}": partial(_routes6, only=name) for name in ("connected", "local", "static")},
    "show vrf": _vrfs,
    "show ip bgp summary": _bgp,
    **policy.IOS_COMMANDS,
    "show [ip] bgp all summary": lambda view: _bgp(view, "For address family: IPv4 Unicast\n"),
    "show ip ospf neighbor": _ospf,
    "show ip dhcp binding": _bindings,
    "show ip dhcp pool": _pools,
    "ping *": _ping,
    "ping * repeat *": lambda view, target, repeat: _ping(view, target, repeat=repeat),
    "ping * source * repeat * timeout *": lambda view, target, _source, repeat, _wait: _ping(view, target, "", repeat),
    "ping vrf * * source * repeat * timeout *": lambda view, vrf, target, _source, repeat, _wait: _ping(
        view, target, vrf, repeat
    ),
    "ping vrf * *": lambda view, vrf, target: _ping(view, target, vrf),
}
