"""Makes devices and cables them together."""

import random
import string
from ipaddress import IPv4Interface
from typing import Literal

from netops.lab.campus.hardware import FASTIRON, IOS, LOGICAL_NAMES, Hardware
from netops.lab.campus.model import Counters, Event, Node, Port

_DAY = 86_400
_FIRST_LOOPBACK = 0x0AFF0001  # 10.255.0.1
_FIRST_TRANSIT = 0xAC100000  # 172.16.0.0


class Wiring:
    """`epoch` is the moment that the campus's history is counted back from."""

    def __init__(self, rng: random.Random, epoch: float, *, shuffle_ports: bool) -> None:
        self.rng = rng
        self.epoch = epoch
        self.nodes: dict[str, Node] = {}
        self._shuffle_ports = shuffle_ports
        self._mac_block = rng.randrange(0x1000, 0x8000)
        self._loopback = _FIRST_LOOPBACK + (256 * rng.randrange(100) if shuffle_ports else 0)
        self._transit = _FIRST_TRANSIT + (256 * rng.randrange(2000) if shuffle_ports else 0)

    def node(self, name: str, hardware: Hardware, site: str, role: str) -> Node:
        rng = self.rng
        self._mac_block += rng.randint(1, 3)
        mac = f"{hardware.oui}{self._mac_block:04x}00"
        booted = self.epoch - rng.randrange(30 * _DAY, 200 * _DAY)
        configured = self.epoch - rng.randrange(3 * _DAY, 20 * _DAY)
        prefix = {IOS: "FOC", FASTIRON: "FEK"}.get(hardware.platform, "HE0")
        node = Node(
            name, hardware, site, role, mac,
            serial=prefix + self._token(string.digits, 4) + self._token(string.ascii_uppercase + string.digits, 4),
            secret=self._token(string.ascii_letters + string.digits, 44), community=self._token(string.hexdigits, 12),
            booted=booted, configured=configured, saved=configured + 40, stp_changed=configured,
            cpu=rng.randint(2, 14), memory_percent=rng.randint(18, 45), temperature=rng.randint(33, 44),
        )  # fmt: skip
        node.events = (
            Event(booted + 5, "boot"),
            Event(configured - 90, "login", ip="192.0.2.10"),
            Event(configured, "config", ip="192.0.2.10"),
        )
        for slot in hardware.slots:
            for index in range(slot.first, slot.first + slot.count):
                number = len(node.ports) + 1
                node.ports.append(
                    Port(
                        node, f"{slot.prefix}{index}", "ethernet", number, f"{mac[:10]}{number:02x}", slot.speed,
                        slot.speed, slot.fibre, slot.poe, changed=booted + 60, counted=booted + 60,
                    )
                )  # fmt: skip
        if role != "provider":
            self.nodes[name] = node
        return node

    def router(self, name: str, hardware: Hardware, site: str, role: str) -> Node:
        node = self.node(name, hardware, site, role)
        self.logical(node, "loopback", 0).address = IPv4Interface((self._loopback, 32))
        self._loopback += 1
        if hardware.platform in (IOS, FASTIRON):
            node.vlans = {1: "default"}
        return node

    def logical(self, node: Node, kind: Literal["lag", "vlan", "loopback"], identifier: int) -> Port:
        number = len(node.interfaces) + 1
        name = LOGICAL_NAMES[node.platform][kind].format(identifier)
        mac = f"{node.mac[:10]}{number:02x}" if node.platform == IOS else node.mac
        port = Port(node, name, kind, number, mac, mode="routed", vlan=identifier, changed=node.booted + 60)
        (node.lags if kind == "lag" else node.virtuals).append(port)
        return port

    def free_port(self, node: Node, *, fibre: bool, last: bool = False) -> Port:
        """An unused SFP+ cage or PoE socket."""
        usable = (port for port in node.ports if (port.fibre and port.top_speed <= 10_000 if fibre else port.poe))
        free = [port for port in usable if port.unused]
        return self.rng.choice(free) if self._shuffle_ports else free[-1 if last else 0]

    def cable(self, upper: Node, lower: Node, *, fibre: bool = True) -> tuple[Port, Port]:
        near = self.free_port(upper, fibre=fibre, last=not fibre)
        far = self.free_port(lower, fibre=fibre, last=not fibre)
        speed = min(near.speed, far.speed)
        down, up = (speed * 125_000 * self.rng.uniform(*share) for share in ((0.02, 0.12), (0.005, 0.03)))
        near.rates, far.rates = Counters(up, down), Counters(down, up)
        since = max(near.changed, far.changed)
        for port, peer, label in ((near, far, "To"), (far, near, "Uplink to")):
            port.peer, port.speed, port.changed, port.counted = peer, speed, since, since
            port.rx_dbm = round(self.rng.uniform(-6.5, -2.5), 1)
            port.description = f"{label} {peer.node.name}"
            port.node.events += (Event(since, "link-up", port),)
        return near, far

    def transit(self, upper: Node, lower: Node) -> tuple[Port, Port]:
        """A routed link, with a /30 of its own."""
        ends = self.cable(upper, lower)
        for offset, port in enumerate(ends, 1):
            port.mode, port.address = "routed", IPv4Interface((self._transit + offset, 30))
        self._transit += 4
        return ends

    def trunk(self, upper: Node, lower: Node, *, fibre: bool = True) -> tuple[Port, Port]:
        ends = self.cable(upper, lower, fibre=fibre)
        for port in ends:
            port.mode, port.tagged = "trunk", tuple(vlan for vlan in upper.vlans if vlan != 1)
        return ends

    def lag(self, upper: Node, lower: Node) -> None:
        """Two trunks, bundled with LACP."""
        bundles = []
        for members in zip(self.trunk(upper, lower), self.trunk(upper, lower), strict=True):
            first = members[0]
            bundle = self.logical(first.node, "lag", 1)
            bundle.members = tuple(sorted(members, key=lambda port: port.number))
            bundle.mode, bundle.tagged, bundle.description = "trunk", first.tagged, first.description
            bundle.mac, bundle.speed, bundle.changed = bundle.members[0].mac, first.speed, first.changed
            for member in members:
                member.lag = bundle
            bundles.append(bundle)
        bundles[0].peer, bundles[1].peer = bundles[1], bundles[0]

    def _token(self, alphabet: str, length: int) -> str:
        return "".join(self.rng.choices(alphabet, k=length))
