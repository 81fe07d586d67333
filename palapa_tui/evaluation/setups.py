"""The campuses that questions are asked about. Each has standing faults that have nothing to do with the question."""

import random
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from netops.errors import InputError
from netops.identifiers import mac
from netops.lab.campus import Campus, build_campus
from netops.lab.campus.faults import Injected, inject
from netops.lab.campus.model import Host, Node, Port
from palapa_tui.demo.day import Day, Replay

CAMPUS_SIZE = 12
LARGE_SIZE = 48
# All in one building, so that the others are healthy and no way from them to the core or the Internet has any.
_STANDING = {
    "lag-member-down": "access",
    "errors": "access",
    "power-supply": "distribution",
    "odd-ntp": "access",
    "telnet": "distribution",
}

Lab = Literal["usual", "large", "day"]


@dataclass(frozen=True, slots=True)
class Setup:
    """`cause` is the fault that is asked about, if any, and `standing` are the others."""

    campus: Campus
    standing: tuple[Injected, ...]
    cause: Injected | None = None
    day: Day | None = None

    @property
    def nodes(self) -> list[Node]:
        return list(self.campus.nodes.values())

    def standing_fault(self, name: str) -> Injected:
        return next(fault for fault in self.standing if fault.name == name)


@dataclass(frozen=True, slots=True)
class Subject:
    """What one question is about: a PC in a building without standing faults, or what the cause has struck."""

    setup: Setup
    host: Host
    port: Port
    device: Node
    router: Node  # the building's
    other: Node  # a second device, for a follow-up

    @property
    def names(self) -> dict[str, str]:
        """What the braces in a wording stand for."""
        names = {
            "site": self.router.site,
            "device": self.device.name,
            "router": self.router.name,
            "router_model": self.router.hardware.model,
            "other": self.other.name,
            "port": self.port.name,
            "host": self._known_as(self.host),
            "ip": self.host.ip,
            "mac": mac(self.host.mac) or "",
            "version": self.device.hardware.version,
            "second_host": self._known_as(self.second_host),
            "absent_device": f"{self.router.site}-sw-{len(self.setup.nodes) + 5}",
            "absent_ip": f"{self.host.ip.rpartition('.')[0]}.251",
            "odd_ntp": self.setup.standing_fault("odd-ntp").device,
        }
        if day := self.setup.day:
            cut = port_of(self.setup.campus, day.outage.fault.device, day.outage.fault.port)
            assert cut.peer
            names |= {"cut_off": cut.peer.node.name, "moved": day.move.ip, "edited": day.config_edit.device}
            names |= {"busy_site": self.setup.campus.nodes[day.full_uplink.fault.device].site}
        return names

    def _known_as(self, host: Host) -> str:
        """Only RouterOS shows names among its leases, and no tool can find a name that no device gives."""
        site = host.port.node.site if host.port else ""
        router = next(node for node in self.setup.nodes if node.site == site and node.is_router)
        return host.name if router.platform == "mikrotik_routeros" else host.ip

    @property
    def second_host(self) -> Host:
        """A PC on another switch, whose port has another name."""
        return next(
            host
            for host in _pcs(self.setup.nodes)
            if host.port and host.port.node is not self.device and host.port.name != self.port.name
        )


def set_up(lab: Lab, fault: str, seed: int, size: int) -> Setup:
    if lab == "day":
        (replay := Replay(day := Day(time.time()))).to_the_end()
        return Setup(replay.campus, tuple(replay.faults), day=day)
    campus = build_campus(max(size, LARGE_SIZE) if lab == "large" else size, seed)
    cause = inject(campus, fault) if fault else None
    spared = _site(campus, cause) if cause else ""
    site = next(node.site for node in reversed(campus.nodes.values()) if node.role == "access" and node.site != spared)
    return Setup(campus, tuple(_inject_at(campus, name, site, role) for name, role in _STANDING.items()), cause)


def choose_subject(setup: Setup, rng: random.Random) -> Subject:
    nodes, cause = setup.campus.nodes, setup.cause
    troubled = {nodes[fault.device].site for fault in setup.standing}
    sites = {node.site for node in setup.nodes if node.role == "access"}
    sites = (sites & {_site(setup.campus, cause)} if cause else set()) or sites - troubled or sites
    pcs = _pcs([node for node in setup.nodes if node.site in sites])
    host = next((each for each in pcs if cause and _is_struck(each, cause)), None) or rng.choice(pcs)
    assert host.port
    device = host.port.node
    router = next(node for node in setup.nodes if node.site == device.site and node.is_router)
    others = [node for node in setup.nodes if node.role == "core" and node.hardware.version != device.hardware.version]
    return Subject(setup, host, host.port, device, router, rng.choice(others))


def port_of(campus: Campus, device: str, name: str) -> Port:
    return next(port for port in campus.nodes[device].interfaces if port.name == name)


def _inject_at(campus: Campus, name: str, site: str, role: str) -> Injected:
    building = [node for node in reversed(campus.nodes.values()) if node.site == site]
    for node in sorted(building, key=lambda each: each.role != role):
        with suppress(InputError):
            return inject(campus, name, node.name)
    raise InputError(f"The fault {name} has no place in {site}. Try another seed.")


def _pcs(nodes: list[Node]) -> list[Host]:
    return [host for node in nodes for port in node.ports for host in port.hosts[:1] if host.kind == "pc"]


def _is_struck(host: Host, fault: Injected) -> bool:
    on_the_port = host.port and (host.port.node.name, host.port.name) == (fault.device, fault.subject)
    return bool(on_the_port or host.ip == fault.subject)


def _site(campus: Campus, fault: Injected) -> str:
    """Where people notice it: at the end that is further from the core."""
    ends = [campus.nodes[name] for name in (fault.device, fault.far_device) if name in campus.nodes]
    return max(ends, key=lambda node: node.role in ("access", "distribution")).site
