"""Every fault by name: what it is, where it can happen and what it does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from netops.lab.campus.faults import devices, ends, policy, ports, services
from netops.lab.campus.faults.devices import setting
from netops.lab.campus.faults.edit import Edit
from netops.lab.campus.hardware import ROUTEROS
from netops.lab.campus.model import Node, Pool, Port
from netops.lab.campus.routing import runs_ospf, speaks_ospf

_Target = TypeVar("_Target", Node, Port, Pool)


@dataclass(frozen=True)
class Fault(Generic[_Target]):
    """`targets` lists the places on a device where it can happen, best first. `apply` may name the subject.

    `prefer` picks the targets that show the fault best, for when no device is asked for.
    """

    description: str
    targets: Callable[[Node], Sequence[_Target]]
    apply: Callable[[Edit, _Target], str | None]
    prefer: Callable[[_Target], object] = bool


def _device(fits: Callable[[Node], object] = bool) -> Callable[[Node], list[Node]]:
    return lambda node: [node] if fits(node) else []


def _links(fits: Callable[[Port], object] = bool) -> Callable[[Node], list[Port]]:
    """Physical links to other devices of the campus, those outside a LAG first."""
    return lambda node: sorted(
        (port for port in node.ports if port.peer and port.peer.node.role != "provider" and port.up and fits(port)),
        key=lambda port: bool(port.lag),
    )


def _sockets(kind: str, fits: Callable[[Node], object] = bool) -> Callable[[Node], list[Port]]:
    return lambda node: [
        port for port in node.ports if port.hosts and port.hosts[0].kind == kind and port.up and fits(node)
    ]


def _trunks(node: Node) -> list[Port]:
    return [port for port in node.switchports if port.peer and port.up]


def _logical_links(node: Node) -> list[Port]:
    found = [*_links(lambda port: not port.lag)(node), *(lag for lag in node.lags if lag.up)]
    return sorted(found, key=lambda port: not _feeds_a_leaf(port))


def _is_leaf(node: Node) -> bool:
    return not node.is_router and len(_trunks(node)) == 1


def _is_bypassed(node: Node) -> bool:
    """Whether it has two neighbours, which can do without it. From outside, losing a leaf is a cut cable."""
    peers = {port.peer.node for port in node.ports if port.peer and port.up}
    if node.is_router:
        return node.role == "core" and not node.bgp
    return len(peers) == 2 and all(any(port.peer and port.peer.node in peers for port in peer.ports) for peer in peers)


def _feeds_a_leaf(port: Port) -> bool:
    return bool(port.peer and _is_leaf(port.peer.node))


def _mtu_links(node: Node) -> list[Port]:
    links = _links(lambda port: port.mode == "trunk" and not port.lag)(node)
    return links if node.platform == ROUTEROS or _is_leaf(node) else []


def _not_routeros(node: Node) -> bool:
    return node.platform != ROUTEROS


def _is_doubled(port: Port) -> bool:
    """Whether its router has another way to the core."""
    return port.node.role == "distribution"


def _is_unmanaged(port: Port) -> bool:
    return not port.hosts[0].managed


_CONTROLLER = _device(lambda node: any(each.port and each.port.up for each in node.access_points))
_CONCENTRATOR = _device(services.online)
_STACK = _device(lambda node: node.units > 1)
_ROUTED = _links(speaks_ospf)
_ANY = _device()
_COPPER = _links(lambda port: not port.fibre)
_EDGE = _device(lambda node: node.bgp and node.bgp.established)

CATALOGUE: dict[str, Fault[Any]] = {
    "unreachable": Fault("A device has lost power.", _ANY, devices.power_off, _is_bypassed),
    "reboot": Fault("A device restarted ten minutes ago.", _ANY, devices.reboot),
    "cpu": Fault("The CPU is 97% busy.", _ANY, setting(cpu=97)),
    "memory": Fault("Memory is 96% used.", _ANY, setting(memory_percent=96)),
    "temperature": Fault("The chassis is at 88 C.", _ANY, setting("hot", temperature=88)),
    "fan": Fault("A fan has stopped.", _ANY, setting("fan", fan_ok=False)),
    "power-supply": Fault(
        "One of two power supplies has failed.",
        _device(lambda node: node.hardware.supplies > 1),
        setting("supply", supply_ok=False),
    ),
    "err-disabled": Fault("BPDU guard has disabled an access port.", _sockets("pc", _not_routeros), ports.err_disable),
    "uplink-down": Fault(
        "A link between two devices is cut.",
        _logical_links,
        ports.cut,
        lambda port: _feeds_a_leaf(port) and not port.members,
    ),
    "flapping": Fault("A link drops once a minute.", _links(), ports.flap, _feeds_a_leaf),
    "errors": Fault("CRC errors are growing on a link.", _links(), ports.corrupt, _feeds_a_leaf),
    "saturation": Fault("A link is 97% full and drops packets.", _links(), ports.saturate, _feeds_a_leaf),
    "weak-optic": Fault("An optic receives too little light.", _links(lambda port: port.fibre), ports.dim),
    "poe-fault": Fault("An access point's port has tripped on overload.", _sockets("ap"), ports.overload),
    "poe-budget": Fault(
        "The PoE budget is spent, and a port is denied power.", _device(ports.can_exhaust_power), ports.exhaust_power
    ),
    "speed-mismatch": Fault(
        "One end of a copper link runs at 100 Mbit/s.", _COPPER, ports.mismatch_speed, _feeds_a_leaf
    ),
    "duplex-mismatch": Fault(
        "One end of a copper link runs at half duplex.", _COPPER, ports.mismatch_duplex, _feeds_a_leaf
    ),
    "mtu-mismatch": Fault("One end of a trunk has jumbo frames.", _mtu_links, ports.mismatch_mtu),
    "vlan-missing": Fault("The wifi VLAN is missing at one end of a trunk.", _trunks, ports.drop_vlan, _feeds_a_leaf),
    "loop": Fault("There is a loop behind an access port.", _sockets("pc"), ports.loop),
    "stp-churn": Fault("The spanning tree changes every 20 seconds.", _sockets("pc", _not_routeros), ports.churn),
    "lag-member-down": Fault(
        "One member of a LAG is cut.",
        _links(lambda port: port.lag and all(one.up for one in port.lag.members)),
        ports.cut,
    ),
    "bgp-down": Fault("The provider's BGP speaker has stopped answering.", _EDGE, devices.bgp_down),
    "bgp-mismatch": Fault("The provider is configured with a wrong AS number.", _EDGE, policy.end_session("peer-as")),
    "bgp-shut": Fault("The session with the provider has been shut.", _EDGE, policy.end_session("shut")),
    "bgp-prefix-limit": Fault("The provider has passed its prefix limit.", _EDGE, policy.end_session("prefix-limit")),
    "default-not-sent": Fault(
        "The edge no longer originates the default route into OSPF.",
        _device(lambda node: node.bgp and any(map(speaks_ospf, node.ports))),
        policy.withhold_default,
    ),
    "route-not-originated": Fault(
        "The aggregate's network statement has no matching route.", _EDGE, policy.announce_without_route
    ),
    "route-filtered": Fault("An outbound list denies the aggregate.", _EDGE, policy.deny_aggregate),
    "route-overridden": Fault(
        "A static route discards half of a LAN.", _device(lambda node: node.is_router), policy.blackhole
    ),
    "route-hijacked": Fault("The provider announces half of a LAN, and is believed.", _EDGE, policy.hijack),
    "bgp-no-prefixes": Fault("The provider announces nothing.", _EDGE, devices.bgp_no_prefixes),
    "ospf-not-full": Fault(
        "One end of a routed link has a smaller MTU, so its OSPF adjacency is stuck in ExStart.",
        _ROUTED,
        ends.lower_mtu,
        _is_doubled,
    ),
    "ospf-mismatch": Fault("One end of a routed link has other OSPF timers.", _ROUTED, ends.hasten_hellos, _is_doubled),
    "address-mismatch": Fault(
        "One end of a routed link has a mask that leaves out the other.",
        _links(lambda port: speaks_ospf(port) and port.address and int(port.address.ip) % 4 == 2),
        ends.narrow_mask,
        _is_doubled,
    ),
    "port-shut": Fault("One end of a routed link has been shut.", _ROUTED, ends.shut, _is_doubled),
    "trunk-mismatch": Fault(
        "One end of a trunk has another native VLAN.",
        _trunks,
        ends.change_native_vlan,
        _feeds_a_leaf,
    ),
    "lag-mismatch": Fault(
        "One member of a LAG is cabled to a port outside the far end's LAG.",
        _links(lambda port: port.lag and all(one.bundled for one in port.lag.members) and ends.spare_beside(port)),
        ends.move_member,
    ),
    "gateway-mismatch": Fault(
        "Two routers of a VRRP group have different virtual addresses.", _ROUTED, ends.split_gateway
    ),
    "forwarding-off": Fault(
        "A RouterOS router has IP forwarding off.",
        _device(lambda node: node.platform == ROUTEROS and runs_ospf(node)),
        setting(forwarding=False),
    ),
    "no-default-route": Fault(
        "A filter rejects the default route.",
        _device(lambda node: node.is_router),
        setting(filters_default=True),
        lambda node: not node.bgp,
    ),
    "duplicate-ip": Fault(
        "Two hosts use one address.",
        lambda node: [pool for pool in node.pools if devices.wired_client(pool)],
        devices.duplicate_ip,
    ),
    "dhcp-pool-full": Fault(
        "The wifi pool has two addresses left.",
        lambda node: [pool for pool in node.pools if pool.name == "wifi"],
        devices.fill_pool,
    ),
    "endpoint-down": Fault("An access point's cable is cut.", _sockets("ap"), services.unplug, _is_unmanaged),
    "many-endpoints-down": Fault(
        "Everything that a switch powers has gone dark.",
        _device(lambda node: len(services.powered_ports(node)) > 3),
        services.unplug_all,
    ),
    "managed-ap-gone": Fault("An access point has left its controller.", _CONTROLLER, services.leave_controller),
    "weak-signal": Fault("All Wi-Fi clients have a weak signal.", _CONTROLLER, setting(weak_signals=True)),
    "sessions-dropped": Fault("Most PPPoE sessions have dropped.", _CONCENTRATOR, services.drop_sessions),
    "radius-timeout": Fault("The RADIUS server has stopped answering.", _CONCENTRATOR, services.silence_radius),
    "pool-full": Fault("The subscribers' pool has no address left.", _CONCENTRATOR, services.shrink_pool),
    "connections-full": Fault(
        "The connection table is 97% full.",
        _device(lambda node: node.platform == ROUTEROS and node.is_router),
        setting(connections_percent=97),
    ),
    "stack-member-missing": Fault("A stack's second unit has lost power.", _STACK, services.lose_member),
    "stack-link-down": Fault("One cable of a stack's ring is cut.", _STACK, setting(ring_open=True)),
    "clock-drift": Fault("The clock is 47 minutes slow.", _ANY, setting(clock_offset=-47 * 60)),
    "unsaved-config": Fault("A change has not been saved.", _device(_not_routeros), devices.unsaved_config),
    "odd-ntp": Fault("The NTP server is not the campus's.", _ANY, setting(ntp_server="198.51.100.123")),
    "telnet": Fault("Telnet is enabled.", _ANY, setting(telnet=True)),
    "default-community": Fault("The SNMP community is `public`.", _ANY, setting(community="public")),
    "open-management": Fault(
        "Plain-text management services are open to any address.", _ANY, setting(open_management=True)
    ),
}
