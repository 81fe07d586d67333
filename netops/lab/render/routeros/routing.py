"""The RouterOS menus under /ip, /ipv6 and /routing."""

from collections.abc import Iterator
from functools import partial

from netops.lab.campus.model import LEASE_SECONDS
from netops.lab.campus.neighbors import neighbors
from netops.lab.campus.routing import Route
from netops.lab.render.device import View
from netops.lab.render.routeros import policy, subscribers
from netops.lab.render.routeros.igp import virtual_addresses
from netops.lab.render.routeros.shapes import Item, Menu, is_v6, mac_text, span, stamp

# Distance, then the flags of versions 6 and 7.
_PROTOCOLS = {
    "connected": (0, "ADC", "DAc"), "static": (1, "AS", "As"), "bgp": (20, "ADb", "DAb"), "ospf": (110, "ADo", "DAo"),
    "ospf-external": (110, "ADo", "DAo"), "blackhole": (1, "ASB", "As"),
}  # fmt: skip
_ROUTE_FLAGS_6 = (
    "X - disabled, A - active; D - dynamic; C - connect, S - static, r - rip, b - bgp, o - ospf; B - blackhole"
)
_ROUTE_FLAGS_7 = (
    "D - dynamic; X - disabled, I - inactive, A - active; "
    "c - connect, s - static, r - rip, b - bgp, o - ospf; H - hw-offloaded; + - ecmp"
)
_CONNECTION_FLAGS = "D - dynamic, X - disabled, I - inactive"
_STATES = "X - disabled, I - invalid, D - dynamic"


def _addresses(view: View) -> Iterator[Item]:
    for port, address in view.node.addressed:
        network = address.network.network_address
        yield Item("", {"address": address, "network": network, "interface": port.name, "actual-interface": port.name})
    yield from virtual_addresses(view)


def _addresses6(view: View) -> Iterator[Item]:
    for port in view.node.interfaces:
        if port.address6:
            yield Item("G", {"address": port.address6, "interface": port.name, "advertise": "yes"})
            yield Item("DL", {"address": f"{port.link_local}/64", "interface": port.name, "advertise": "no"})


def _arp(view: View) -> Iterator[Item]:
    status = None if is_v6(view) else "reachable"
    for ip, mac, port, _, _ in view.routing.arp(view.node):
        yield Item(
            "DC",
            {"address": ip, "mac-address": mac_text(mac), "interface": port.name, "published": "no", "status": status},
        )


def _neighbors6(view: View) -> Iterator[Item]:
    for _, mac, port, _, ip in view.routing.arp(view.node):
        if ip:
            yield Item("", {"address": ip, "interface": port.name, "mac-address": mac_text(mac), "status": "reachable"})


def _neighbors(view: View) -> Iterator[Item]:
    for one in neighbors(view.node):
        port = one.port
        twin = one.far.node if one.far and one.far.node.platform == view.node.platform else None
        path = [port.name, *([port.lag.name] if port.lag else []), *(["bridge"] if port.mode != "routed" else [])]
        port_id = mac_text(one.mac) if one.port_id == one.mac else one.port_id
        yield Item("", {
            "interface": ",".join(path), "address": one.ip, "address4": one.ip, "mac-address": mac_text(one.mac),
            "identity": one.name, "platform": "MikroTik" if twin else "",
            "version": f"{twin.hardware.version} (stable)" if twin else "", "unpack": "none",
            "age": span(view.uptime % 30), "uptime": twin and span(view.since(twin.booted)),
            "board": twin and one.model,
            "interface-name": one.port_description if twin else port_id,
            "system-description": one.description.partition("\n")[0], "system-caps": ",".join(one.capabilities),
            "system-caps-enabled": ",".join(one.capabilities),
            "discovered-by": None if is_v6(view) else ("cdp," if one.cdp else "") + "lldp" + (",mndp" if twin else ""),
        })  # fmt: skip


def _route(view: View, route: Route, vrf: str) -> Iterator[Item]:
    distance, flags_6, flags_7 = _PROTOCOLS[route.protocol]
    first = route.hops[0]
    scope = {"distance": distance, "scope": {0: 10, 1: 30, 20: 40}.get(distance, 20), "target-scope": 10}
    if route.protocol == "blackhole":
        kind = {"type": "blackhole"} if is_v6(view) else {"routing-table": "main", "blackhole": "yes"}
        yield Item(flags_6 if is_v6(view) else flags_7, {"dst-address": route.network, **kind, "distance": distance})
        return
    metric = {"ospf-metric": route.metric if distance == 110 else None}
    if is_v6(view):
        status = (f"{ip} reachable via  {port.name}" if ip else f"{port.name} reachable" for ip, port in route.hops)
        yield Item(flags_6, {
            "dst-address": route.network,
            "pref-src": None if first.gateway or route.network.version == 6 else first.port.ip,
            "gateway": ",".join(ip or port.name for ip, port in route.hops), "gateway-status": ",".join(status),
            **scope, **metric, "routing-mark": vrf or None,
        })  # fmt: skip
        return
    for ip, port in route.hops:
        immediate = f"{ip}%{port.name}" if ip else port.name
        gateway = ip if ip and distance < 110 else immediate
        yield Item(flags_7 + ("+" if len(route.hops) > 1 else ""), {
            "dst-address": route.network, "routing-table": vrf or "main",
            "gateway": f"{gateway}@{vrf}" if vrf else gateway, "immediate-gw": immediate, **scope,
            "local-address": None if ip or route.network.version == 6 else f"{port.ip}%{port.name}",
        })  # fmt: skip


def _routes(view: View, *, ipv6: bool = False) -> Iterator[Item]:
    for vrf in ("",) if ipv6 else ("", *view.node.vrfs):
        for route in view.routing.routes6(view.node) if ipv6 else view.routing.routes(view.node, vrf):
            yield from _route(view, route, vrf)


def _vrfs(view: View) -> Iterator[Item]:
    key = "routing-mark" if is_v6(view) else "name"
    yield from (Item("", {key: port.vrf, "interfaces": port.name}) for port in view.node.virtuals if port.vrf)
    if not is_v6(view):
        yield Item("*", {"name": "main", "interfaces": "all"})


def _pools(view: View) -> Iterator[Item]:
    yield from (Item("", {"name": pool.name, "ranges": f"{pool.first}-{pool.last}"}) for pool in view.node.pools)
    yield from subscribers.pools(view)


def _servers(view: View) -> Iterator[Item]:
    for pool in view.node.pools:
        yield Item(
            "",
            {
                "name": f"dhcp-{pool.name}",
                "interface": pool.interface.name,
                "lease-time": "1d",
                "address-pool": pool.name,
            },
        )


def _leases(view: View) -> Iterator[Item]:
    for pool in view.node.pools:
        for host in pool.leases:
            mac, age, server = mac_text(host.mac), view.lease_age(host), f"dhcp-{pool.name}"
            yield Item("D", {
                "address": host.ip, "mac-address": mac, "address-lists": "", "server": server, "dhcp-option": "",
                "status": "bound", "expires-after": span(LEASE_SECONDS - age), "last-seen": span(age),
                "active-address": host.ip, "active-mac-address": mac, "active-server": server, "host-name": host.name,
            })  # fmt: skip


def _bgp(view: View) -> Iterator[Item]:
    if not (peer := view.node.bgp):
        return
    up = peer.established
    live = {"uptime": span(view.since(peer.changed)), "prefix-count": len(peer.prefixes)} if up else {}
    if is_v6(view):
        fields = {"name": "isp", "instance": "default", "remote-address": peer.ip, "remote-as": peer.remote_as}
        yield Item(
            "E" if up else "X" if view.node.policy.ended == "shut" else "",
            {**fields, "hold-time": "3m", **live, "state": "established" if up else "active"},
        )
        return
    yield Item("E" if up else "", {
        "name": "isp-1", "remote.address": peer.ip, "remote.as": peer.remote_as, "remote.id": peer.ip,
        "remote.capabilities": "mp,rr,gr,as4", "remote.afi": "ip", "local.address": peer.port.ip,
        "local.as": peer.local_as, "local.id": view.node.ip, "hold-time": "3m", "keepalive-time": "1m", **live,
        "last-started" if up else "last-stopped": stamp(view, peer.changed), **policy.last_notification(view),
    })  # fmt: skip


def _connections(view: View) -> Iterator[Item]:
    if peer := view.node.bgp:
        yield Item("X" if view.node.policy.ended == "shut" else "", {
            "name": "isp", "remote.address": f"{peer.ip}/32", "remote.as": peer.remote_as, "local.role": "ebgp",
            "routing-table": "main", "as": peer.local_as,
        })  # fmt: skip


def _ospf(view: View) -> Iterator[Item]:
    for port, peer, full in view.routing.adjacencies(view.node):
        state = {"state": "Full" if full else "ExStart", "state-changes": 5 if full else 41}
        age = {"adjacency": span(view.since(port.changed)) if full else None}
        if is_v6(view):
            fields = {"instance": "default", "router-id": peer.node.ip, "address": peer.ip, "interface": port.name}
            roles = {"priority": 1, "dr-address": "0.0.0.0", "backup-dr-address": "0.0.0.0"}
            yield Item(
                "", {**fields, **roles, **state, "ls-retransmits": 0, "ls-requests": 0, "db-summaries": 0, **age}
            )
        else:
            fields = {"instance": "default", "area": "backbone", "address": peer.ip, "router-id": peer.node.ip}
            yield Item("D", {**fields, **state, **age, "timeout": span(39 - view.uptime % 10)})


def ping(view: View, named: dict[str, str]) -> Iterator[str]:
    target, typed = named.get("address", ""), named.get("count", "")
    count = min(int(typed), 1000) if typed.isdecimal() else 4
    answered = view.ping(target, named.get("vrf", named.get("routing-table", "")).removeprefix("main"))
    if answered is None:
        yield "invalid value for argument address:\n    invalid value of mac-address, mac address required"
        return
    yield "  SEQ HOST                                     SIZE TTL TIME  STATUS"
    for number in range(count):
        yield f"{number:>5} {target:<40} {'  56  64 1ms' if answered else ' ' * 15 + 'timeout'}"
    result = "0% min-rtt=1ms avg-rtt=1ms max-rtt=1ms" if answered else "100%"
    yield f"    sent={count} received={count if answered else 0} packet-loss={result}"


def menus(view: View) -> dict[str, Menu]:
    v6 = is_v6(view)
    route = (
        ("dst-address pref-src gateway distance", _ROUTE_FLAGS_6)
        if v6
        else ("dst-address gateway routing-table distance", _ROUTE_FLAGS_7)
    )
    return {
        "ip address": Menu(_addresses, "address network interface", _STATES),
        "ip arp": Menu(
            _arp,
            "address mac-address interface" + ("" if v6 else " status"),
            "X - disabled, I - invalid, H - DHCP, D - dynamic, P - published; C - complete",
        ),
        "ip neighbor": Menu(_neighbors, "interface address mac-address identity version board"),
        "ip route": Menu(_routes, *route),
        "ip route vrf" if v6 else "ip vrf": Menu(
            _vrfs, legend="X - disabled, I - inactive" if v6 else "X - disabled; * - builtin"
        ),
        "ip pool": Menu(_pools, "name ranges"),
        "ip dhcp-server": Menu(_servers, "name interface address-pool lease-time", _STATES),
        "ip dhcp-server lease": Menu(
            _leases,
            "address mac-address host-name server status last-seen",
            "X - disabled, R - radius, D - dynamic, B - blocked",
        ),
        "ipv6 address": Menu(_addresses6, "address interface advertise", f"{_STATES}; G - global, L - link-local"),
        "ipv6 neighbor": Menu(_neighbors6, legend="R - router"),
        "ipv6 route": Menu(partial(_routes, ipv6=True), *route),
        "routing bgp peer" if v6 else "routing bgp session": Menu(
            _bgp,
            "instance remote-address remote-as" if v6 else "",
            ("X - disabled, " if v6 else "") + "E - established",
        ),
        **({} if v6 else {"routing bgp connection": Menu(_connections, legend=_CONNECTION_FLAGS)}),
        "routing bgp advertisements": Menu(policy.advertisements, "peer prefix" if v6 else ""),
        "routing ospf neighbor": Menu(_ospf, legend="" if v6 else "V - virtual; D - dynamic"),
    }
