"""Faults of access points, Wi-Fi, subscribers and stacks."""

from netops.lab.campus.faults.edit import Edit
from netops.lab.campus.model import Node, Port, Session

_STILL_ONLINE = 4


def unplug(edit: Edit, port: Port) -> None:
    edit.log(port.node, "poe-removed", port)
    edit.take_down(port, cut=True)


def powered_ports(node: Node) -> list[Port]:
    return [port for port in node.ports if port.up and port.drawn_watts]


def unplug_all(edit: Edit, node: Node) -> None:
    for port in powered_ports(node):
        unplug(edit, port)


def leave_controller(edit: Edit, node: Node) -> str:
    """The access point keeps its link and its power."""
    host = next(each for each in node.access_points if each.port and each.port.up)
    edit.set(host, joined=False)
    return host.name


def online(node: Node) -> list[Session]:
    return [each for each in node.sessions if each.service == "pppoe" and not each.left]


def drop_sessions(edit: Edit, node: Node) -> None:
    for delay, session in enumerate(online(node)[_STILL_ONLINE:]):
        edit.set(session, left=edit.began + delay, reason="peer is not responding")
        edit.log(node, "session-down", delay=delay, session=session)


def silence_radius(edit: Edit, node: Node) -> None:
    """Those who are online stay so, and the one who is not keeps trying."""
    edit.set(node, radius_silent_since=edit.began)
    edit.log(node, "radius-timeout", session=node.sessions[-1], every=60)


def shrink_pool(edit: Edit, node: Node) -> str:
    edit.set(node, session_pool_size=len(node.sessions) - 1)
    return "subscribers"


def lose_member(edit: Edit, node: Node) -> str:
    for port in node.ports:
        if port.unit == node.units and port.up:
            edit.take_down(port, cut=True)
    edit.set(node, member_lost=True)
    edit.log(node, "member-lost")
    return f"unit {node.units}"
