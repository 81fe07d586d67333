"""A set of changes to the model that can be taken back."""

from collections.abc import Iterable
from typing import Any

from netops.lab.campus.model import Event, Node, Port
from netops.lab.campus.routing import speaks_ospf
from netops.lab.campus.state import Campus

# A fault is already this old when it is injected, so that there are traces to find.
AGE = 600


class Edit:
    def __init__(self, campus: Campus, age: float = AGE) -> None:
        self.campus = campus
        self.now = campus.clock()
        self.began = self.now - age
        self._previous: list[tuple[object, str, object, object]] = []
        self._logged: list[tuple[Node, Event]] = []

    def set(self, target: object, **values: object) -> None:
        self._settle(target)
        for name, value in values.items():
            self._previous.append((target, name, getattr(target, name), value))
            setattr(target, name, value)

    def log(self, node: Node, kind: str, port: Port | None = None, *, delay: float = 0, **details: Any) -> None:
        event = Event(self.began + delay, kind, port, **details)
        node.events += (event,)
        self._logged.append((node, event))

    def count(self, port: Port, **rates: float) -> None:
        """Make counters grow at these rates a second, as they have since the fault began."""
        self.set(port, rates=port.rates._replace(**rates))
        grown = {name: getattr(port.totals, name) + rate * (self.now - self.began) for name, rate in rates.items()}
        port.totals = port.totals._replace(**grown)

    def take_down(self, target: Port | Node, **values: object) -> None:
        """Apply a change that drops links, and leave the traces of that at both ends of each."""
        ports = [port for port in (target.ports if isinstance(target, Node) else [target]) if port.up]
        self.set(target, **values)
        for port in both_ends(ports):
            self.set(port, changed=self.began)
            port.totals = port.totals._replace(link_downs=port.totals.link_downs + 1)
            self.log(port.node, "link-down", port)
            if port.peer and speaks_ospf(port):
                self.log(port.node, "ospf-down", port, ip=port.peer.node.ip)
            if (session := port.node.bgp) and session.port is port:
                self.set(session, changed=self.began)
                self.log(port.node, "bgp-down", ip=session.ip)

    def undo(self) -> None:
        """Counters keep what they gained. A value that a later fault has changed again is left to that fault."""
        self.now = self.campus.clock()
        for target, _, _, _ in self._previous:
            self._settle(target)
        for target, name, before, after in reversed(self._previous):
            if getattr(target, name) == after:
                setattr(target, name, before)
        for node, event in self._logged:
            node.events = tuple(kept for kept in node.events if kept is not event)
        self._previous, self._logged = [], []

    def _settle(self, target: object) -> None:
        """Bank the counters before a rate or a link changes, so that they never run backwards."""
        ports = target.ports if isinstance(target, Node) else [target] if isinstance(target, Port) else []
        for port in both_ends(ports):
            port.totals, port.counted = port.counters(self.now), self.now


def both_ends(ports: Iterable[Port]) -> list[Port]:
    return [end for port in ports for end in (port, port.peer) if end]
