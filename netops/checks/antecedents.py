"""Giving each finding the change that came just before it, and bears on it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from netops.checks.catalogue import CHECKS
from netops.checks.finding import Finding, Port
from netops.checks.index import NetworkIndex
from netops.checks.lifecycle.identity import key_of
from netops.history.ledger import Life
from netops.history.preceding.antecedent import Antecedent
from netops.history.preceding.bearing import ADJACENCY, ROUTING, Concern, networks_in
from netops.history.preceding.edits import Topic
from netops.history.preceding.past import LAG, UNWATCHED, Past, Window
from netops.questions.routing import subnet
from netops.views.schemas import Address, BgpPeer, Log

_OF_A_LINK: frozenset[Topic] = frozenset({"link"})  # no edit of routing cuts a cable
# What can bring about a check's findings, by the words of its name.
_TOPICS: dict[str, frozenset[Topic]] = {
    "uplink err duplex speed lag flapping errors": _OF_A_LINK,
    "saturation": frozenset({"link", "cost"}),
    "mtu": frozenset({"mtu"}),
    "vlan trunk": frozenset({"vlan"}),
    "loop stp": frozenset({"stp", "vlan", "link"}),
    "address ip mac": frozenset({"address"}),
    "gateway": frozenset({"gateway", "address"}),
    "ospf": ADJACENCY | {"ospf", "mtu"},
    "bgp": ADJACENCY | {"bgp", "static"},
    "prefixes prefix": frozenset({"origin", "policy"}),
    "route hop advertisement": ROUTING,
    "forwarding": frozenset({"forwarding"}),
    "dhcp": frozenset({"dhcp"}),
    "poe": frozenset({"poe"}),
    "clock": frozenset({"clock"}),
}
_LOST_BY_A_RESTART: frozenset[Topic] = frozenset({"link", "ospf", "bgp", "forwarding", "clock"})
_MAC = re.compile(r"(?:[0-9a-f]{2}:){5}[0-9a-f]{2}")
_VLANS = re.compile(r"VLANs? ((?:\d+(?:, | and )?)+)")
_EFFECTS_TRACED = 8
_SETTLING = 2  # intervals in which the watcher may still read the config that has changed


def with_antecedents(
    index: NetworkIndex, past: Past, causes: Sequence[Finding], lives: Mapping[str, Life], interval: float | None
) -> list[Finding]:
    """They are sought when a finding appears and then kept, so that nothing that is done about it is blamed for it."""

    def traced(finding: Finding, is_sought: bool = True) -> Finding:
        life = lives.get(key_of(finding))
        kept = life.row.get("changed") if life and life.stands else None
        if life and kept is not None and (kept or index.started - life.opened_at >= _SETTLING * (interval or 0)):
            return replace(finding, changed=tuple(map(Antecedent.of, kept)))
        found = dict.fromkeys(_antecedents(index, past, finding)) if is_sought else ()
        return replace(finding, changed=tuple(found))

    tops = []
    for cause in causes:
        top = traced(cause)
        effects = tuple(traced(each, place < _EFFECTS_TRACED) for place, each in enumerate(cause.effects))
        # The other end of a link is often an effect, and the one that was changed.
        near = (each for each in effects if each.changed and each.device in (top.device, top.far_device))
        twins = (each.changed for each in near if _topics_of(top) != _OF_A_LINK or _topics_of(each) == _OF_A_LINK)
        tops.append(replace(top, effects=effects, changed=top.changed or next(twins, ())))
    return tops


def _topics_of(finding: Finding) -> frozenset[Topic]:
    words = set(finding.check.split("-"))
    return frozenset(topic for names, each in _TOPICS.items() if words & set(names.split()) for topic in each)


def _antecedents(index: NetworkIndex, past: Past, finding: Finding) -> Iterator[Antecedent]:
    topics = _topics_of(finding)
    if not (topics or finding.remedies or CHECKS[finding.check].hardening):
        return
    checked, onset = index.baseline.recall(finding.device, "at"), _onset(index, finding)
    since = checked - LAG if checked else (onset or index.started - UNWATCHED + LAG) - LAG
    window = Window(since, onset)
    for device in dict.fromkeys(filter(None, (finding.device, finding.far_device))):
        if device not in index.devices or not index.answered(device):
            continue
        found = past.before(_concern(index, finding, device, topics), window)
        port = index.ports.get((device, finding.subject)) if device == finding.device else None
        if not found and port and port.state == "disabled" and onset:
            found = past.edit_at(device, onset, f"{port.interface} was shut")
        yield from found
        if topics & _LOST_BY_A_RESTART and not found:
            yield from past.restart(
                device, window if checked or onset else Window(index.started - index.recent_seconds)
            )


def _onset(index: NetworkIndex, finding: Finding) -> float | None:
    """When the port or the session went down, by the device's own word."""
    device = finding.device
    if (port := index.ports.get((device, finding.port or ""))) and port.state != "up":
        lines = [
            row for row in index.rows(Log, device) if row.age is not None and port.interface in index.ports_in(row)
        ]
        drops = [row.age for row in lines if re.search(r"\bdown\b", row.message, re.I)]
        view, age = ("logs", drops[-1]) if drops and port.last_change is None else ("interfaces", port.last_change)
    else:
        down = (row for row in index.rows(BgpPeer, device) if row.ip == finding.subject and row.state != "established")
        view, age = "bgp", next((row.uptime for row in down if row.uptime), None)
    return None if age is None else index.view(view).readings[device].time - age


def _concern(index: NetworkIndex, finding: Finding, device: str, topics: frozenset[Topic]) -> Concern:
    is_near, other = device == finding.device, finding.far_device if device == finding.device else finding.device
    ends: list[Port] = [*index.ends_of(finding), (finding.device, finding.subject)]
    ends.append((finding.far_device or "", finding.far_subject or ""))
    ports = {name for owner, name in ends if owner == device and (device, name) in index.ports}
    for port in [index.ports[device, name] for name in ports]:
        ports.update(filter(None, (port.lag, port.parent if port.kind != "ethernet" else None)))
    named = " ".join([finding.subject, *finding.parts])
    networks = networks_in(named) or networks_in("0.0.0.0/0" if "default" in finding.check else finding.message)
    addresses = [row for row in index.rows(Address, device) if ":" not in row.ip]
    peers: set[str] = set()
    if "origin" in topics and "/" in named:
        ports |= {row.interface for row in addresses if row.prefix_length and subnet(row) in map(str, networks)}
    else:
        networks += networks_in(" ".join(row.ip for row in addresses if row.interface in ports))
    if "bgp" in topics and "/" not in finding.subject and finding.subject:
        peers = {finding.subject} if is_near else {row.ip for row in index.rows(Address, other or "")}
    quoted = (each for each in finding.evidence if each.device == device)
    mending = {line.strip() for mend in finding.mend if mend.device == device for line in mend.lines}
    return Concern(
        device, topics, ports, peers, networks,
        vlans=re.findall(r"\d+", " ".join(_VLANS.findall(finding.message))),
        macs=_MAC.findall(finding.message) if is_near else (),
        blamed={line.strip() for each in quoted for line in each.lines},
        lacking=mending,
    )  # fmt: skip
