"""Breaks the campus in named ways, and mends it again."""

import zlib
from dataclasses import dataclass, field

from netops.errors import InputError
from netops.lab.campus.faults.catalogue import CATALOGUE
from netops.lab.campus.faults.edit import AGE, Edit
from netops.lab.campus.model import Node, Pool, Port
from netops.lab.campus.state import Campus

__all__ = ["FAULTS", "Injected", "clear", "inject"]

FAULTS = {name: fault.description for name, fault in CATALOGUE.items()}


@dataclass(frozen=True, eq=False)
class Injected:
    """`subject` is a port, a peer's address, a pool or an IP address; it is empty for the device as a whole."""

    name: str
    device: str
    subject: str
    far_device: str | None
    far_subject: str | None
    _edit: Edit = field(repr=False)
    _claims: frozenset[tuple[object, str]] = field(repr=False)


def inject(campus: Campus, name: str, device: str | None = None, *, port: str = "", age: float = AGE) -> Injected:
    """Without `device`, the fault goes where it shows best, away from other faults, and to the same place each time.

    `port` picks one of the device's ports. The fault began `age` seconds ago.
    """
    if name not in CATALOGUE:
        raise InputError(f"There is no fault called {name!r}. Choose from: {', '.join(FAULTS)}.")
    if device is not None and device not in campus.nodes:
        raise InputError(f"The lab has no device called {device!r}.")
    fault = CATALOGUE[name]
    nodes = [campus.nodes[device]] if device else list(filter(campus.routing.reachable, campus.nodes.values()))
    places = [
        (node, target)
        for node in nodes
        for target in fault.targets(node)
        if not _claims(name, node, target) & campus.faulted and port in ("", target.name)
    ]
    if not places:
        where = f"on {device}" if device else "in this campus"
        raise InputError(f"The fault {name} has no place {where}. Try another device, size or seed.")
    if device is None:
        troubled = {owner for owner, _ in campus.faulted}
        places = [place for place in places if fault.prefer(place[1])] or places
        places = [place for place in places if place[0] not in troubled] or places
    node, target = places[0 if device else zlib.crc32(name.encode()) % len(places)]
    edit, claims = Edit(campus, age), _claims(name, node, target)
    subject = fault.apply(edit, target) or (target.name if isinstance(target, Port) else "")
    campus.faulted |= claims
    campus.refresh()
    far = target.peer if isinstance(target, Port) else None
    return Injected(name, node.name, subject, far.node.name if far else None, far.name if far else None, edit, claims)


def clear(campus: Campus, injected: Injected) -> None:
    """Mend a fault and remove its log lines. Counters keep what they gained."""
    injected._edit.undo()
    campus.faulted -= injected._claims
    campus.refresh()


def _claims(name: str, node: Node, target: Node | Port | Pool) -> frozenset[tuple[object, str]]:
    """What a fault holds while it lasts: a device has each fault once, and a link has one fault at a time."""
    ends = [target, target.peer] if isinstance(target, Port) else []
    return frozenset({(node, name), *((end, "") for end in ends if end)})
