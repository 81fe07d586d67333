"""What is added to a finished campus: stacks, Wi-Fi controllers and subscribers. It draws no random number."""

from ipaddress import IPv4Address

from netops.lab.campus.hardware import FASTIRON, IOS, ROUTEROS
from netops.lab.campus.model import Event, Node, Port, Session

_HOUR = 3600
_FEWEST_FOR_STACKS = 10  # devices
_FIRST_SUBSCRIBER = IPv4Address("100.64.0.10")
_RESIDENTS = 17
_GUESTS = 3
_STAFF = ("amara", "bruno", "chen", "dalia")


def add_services(nodes: list[Node], epoch: float) -> None:
    """Each RouterOS building router manages its access points, and has residents and guests. The edge has a VPN."""
    routers = [node for node in nodes if node.role == "distribution"]
    for platform in (IOS, FASTIRON) if len(nodes) >= _FEWEST_FOR_STACKS else ():
        if first := next((node for node in routers if node.platform == platform), None):
            _add_member(first)
    served = [node for node in nodes if node.platform == ROUTEROS and node.role in ("edge", "distribution")]
    for index, node in enumerate(served):
        if node.role == "edge":
            users = [(name, "l2tp") for name in _STAFF]
        else:
            users = [(f"{node.site}-guest-{number + 1}", "hotspot") for number in range(_GUESTS)]
            users += [(f"{node.site}-room-{number + 101}", "pppoe") for number in range(_RESIDENTS)]
            _manage_access_points(node)
        _add_sessions(node, users, _FIRST_SUBSCRIBER + 256 * index, epoch)


def _add_member(node: Node) -> None:
    """A second unit, whose ports are all spare."""
    node.units = 2
    for port in list(node.ports):
        number, name = len(node.interfaces) + 1, port.name.replace("1/", "2/", 1)
        node.ports.append(
            Port(
                node, name, "ethernet", number, f"{node.mac[:10]}{number:02x}", port.top_speed, port.top_speed,
                port.fibre, changed=node.booted + 60, counted=node.booted + 60, unit=2,
            )
        )  # fmt: skip


def _manage_access_points(router: Node) -> None:
    leased = (host for pool in router.pools for host in pool.leases)
    router.access_points = tuple(host for host in leased if host.kind == "ap")
    for host in router.access_points:
        host.managed = True


def _add_sessions(node: Node, users: list[tuple[str, str]], first: IPv4Address, epoch: float) -> None:
    """The last user has been offline since yesterday."""
    node.first_session_ip = first
    for number, (user, service) in enumerate(users):
        mac, ip = f"0c8063{node.mac[6:10]}{number:02x}", str(first + number)
        since = epoch - (_HOUR if service == "hotspot" else 30 * _HOUR) - number * 1999
        node.sessions.append(Session(user, service, mac, ip, f"{node.secret[number : number + 9]}-pw", since))
    last = node.sessions[-1]
    last.left, last.reason = epoch - 3 * _HOUR, "peer is not responding"
    node.events += (Event(last.left, "session-down", session=last),)
