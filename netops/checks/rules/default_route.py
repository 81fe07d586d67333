"""A router that should have a default route, and has none."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from netops.checks.baseline import is_default
from netops.checks.definition import Check, Pairs
from netops.checks.finding import Finding, quote_config
from netops.checks.index import NetworkIndex
from netops.checks.route_faults import finding_of
from netops.questions.propagation.borders import is_default_free, is_public, stub_without_default, why_no_default
from netops.questions.propagation.follow import is_stub
from netops.questions.propagation.plane import DEFAULT, FULL_TABLE, ControlPlane, is_private, network
from netops.views.schemas import DEFAULT_VRF, BgpPeer, OspfNeighbor, Route
from netops.wording import some, span

_OSPF = ("ospf-mismatch", "ospf-silent", "ospf-not-full")
_MOST_FOLLOWED = 25  # where more routers lack the default route, they lack it for the same reason
_MOST_SEARCHED = 50_000  # routes, for lines to quote. Hundreds of large tables would hold each run up for many seconds.
_DEFAULT_LINE = r"last resort|(?<![\d.])0\.0\.0\.0/0"


def _without_default(index: NetworkIndex, findings: Sequence[Finding]) -> Pairs:
    """Where no router learns a default route any more, the fault lies at its source."""
    lacking = [each for each in findings if each.check == "no-default-route"]
    if not lacking:
        return
    sources_at = {
        each.device: each for each in findings if each.check == "no-default-route" or each.subject == str(DEFAULT)
    }
    yield from (
        (each, sources_at[each.far_device]) for each in lacking if each.far_device in sources_at and not each.remedies
    )
    sessions = {(each.device, each.subject): each for each in findings if each.check.startswith("bgp-")}
    upstreams = [(row.device, row.ip) for row in index.rows(BgpPeer) if _is_upstream(index, row)]
    upstreams += [
        (each.device, each.subject)
        for each in findings
        if each.check == "bgp-shut" and each.severity == "critical" and not each.far_device
    ]
    broken = [sessions[peer] for peer in upstreams if peer in sessions]
    routed = [each for each in findings if each.check in ("uplink-down", *_OSPF) and _is_routed(index, each)]
    borders = {device for device, _ in upstreams}
    defaults = _defaults_since_loss(index, {each.device for each in lacking}, borders)
    if not any(row.active and row.protocol in ("ospf", "bgp") for row in defaults):
        sources = [*broken, *(each for each in lacking if each.device in borders), *routed]
        yield from ((each, sources[0]) for each in lacking if sources)
    elif not any(row.protocol == "ospf" for row in defaults):
        yield from ((each, routed[0]) for each in lacking if routed)
    touching = defaultdict(list)
    for cause in (*broken, *routed):
        for device in {cause.device, cause.far_device}:
            touching[device].append(cause)
    for effect in lacking:
        if touching[effect.device] and _is_isolated(index, effect.device):
            yield from ((effect, cause) for cause in touching[effect.device])


def _defaults_since_loss(index: NetworkIndex, lacking: set[str], borders: set[str]) -> list[Route]:
    """The watcher takes minutes to read hundreds of tables. Once every border lacks it, older ones prove nothing."""
    readings, since = index.survey.view(Route).readings, -math.inf
    if index.baseline.is_watched and borders and borders <= lacking:
        since = min(readings[name].time for name in lacking)
    return [row for each in readings.values() if each.time >= since for row in each.rows if is_default(row)]


def _is_routed(index: NetworkIndex, finding: Finding) -> bool:
    port = index.ports.get((finding.device, finding.port or ""))
    return finding.check in _OSPF or bool(port and port.mode not in ("access", "trunk"))


def _is_isolated(index: NetworkIndex, device: str) -> bool:
    return not any(row.protocol in ("ospf", "bgp") and row.active for row in index.rows(Route, device))


def _has_a_way_out(index: NetworkIndex, finding: Finding) -> bool:
    return _has_full_table(index, finding.device) or any(
        is_default(row) and row.active for row in index.rows(Route, finding.device)
    )


def _shares_routes(index: NetworkIndex, device: str) -> bool:
    return bool(index.rows(OspfNeighbor, device) or index.rows(BgpPeer, device))


@Check(
    "default-not-sent",
    [Route],
    when="A router lacks the default route, and one that has it does not originate it into OSPF.",
    next_step="Originate the default route on this router.",
    order=57,
    applies=_shares_routes,
)
@Check(
    "no-default-route",
    [Route],
    when="The main table has no active IPv4 default route, though the device has one configured, had one, or has a "
    "peer with a public AS number. In a network that has a way out, also if it is another's gateway or its "
    "OSPF neighbour learns one. Or it has no route at all, and a neighbour has a static route through it.",
    next_step="Check where the default route should come from, and the filters on it.",
    also_reads=[BgpPeer, OspfNeighbor],
    order=80,
    routed=True,
    effects=_without_default,
    misses="default",
    is_gone=_has_a_way_out,
)
def default_routes(index: NetworkIndex) -> Iterator[Finding]:
    plane = ControlPlane(index.survey)
    symptoms = {each.device: each for each in _lacking(index, plane)}
    causes = {}
    for device in list(symptoms)[:_MOST_FOLLOWED]:
        fault = why_no_default(plane, device)
        # A session that is down has a finding already.
        if fault and not fault.kind.startswith("bgp-") and fault.device in index.devices:
            causes[fault.device] = fault
            symptoms[device] = replace(symptoms[device], far_device=fault.device if fault.device != device else None)
    for device, fault in causes.items():
        cause = finding_of(index, fault)
        if not (symptom := symptoms.get(device)):
            yield cause
        else:
            message = fault.message if fault.kind == symptom.check else f"{symptom.message}: {fault.message}"
            evidence = (*quote_config(*fault.lines), *symptom.evidence)
            symptoms[device] = replace(symptom, message=message, evidence=evidence, remedies=fault.remedies)
    yield from symptoms.values()


def _lacking(index: NetworkIndex, plane: ControlPlane) -> Iterator[Finding]:
    """Not every network has a default route, so its absence counts only where something shows that it should."""
    view = index.survey.view(Route)
    defaults = {device: [row for row in rows if is_default(row)] for device, rows in view.by_device.items()}
    active = [route for routes in defaults.values() for route in routes if route.active]
    relying = defaultdict(set)
    for route in active:
        relying[_gateway(index, route.next_hop)].add(route.device)
    # In a closed network, default routes only lead to the routers that know every subnet.
    is_open = any(_is_upstream(index, peer) for peer in index.rows(BgpPeer)) or any(
        _leads_out(index, route) for route in active if relying[route.device] or _shares_routes(index, route.device)
    )
    searched = 0
    for device, routes in defaults.items():
        if any(row.active for row in routes) or _has_full_table(index, device) or not index.has_read(device, "routes"):
            continue
        learning = {
            far
            for row in index.rows(OspfNeighbor, device)
            if (far := _gateway(index, row.ip)) and row.vrf in (None, DEFAULT_VRF) and far not in relying[device]
            if any(each.protocol == "ospf" for each in defaults.get(far, ()))
        }
        upstream = next((peer for peer in index.rows(BgpPeer, device) if _is_upstream(index, peer)), None)
        if is_open and (users := sorted(relying[device] - {device})):
            why = f"it is the gateway of {some(users, 3)}"
        elif routes:
            why = "the one that is configured is not active"
        elif upstream and not is_default_free(plane, device):
            why = f"it has an upstream, AS {upstream.remote_as}"
        elif is_open and learning:
            why = f"OSPF gives one to {some(sorted(learning), 3)}"
        elif _is_stranded(index, plane, device):
            why = "a neighbour has a static route through it"
        elif seen := index.baseline.default_seen(device):
            why = f"it had one {span(max(0, index.started - seen))} ago"
        else:
            continue
        evidence = index.quote(Route, device, detail=_DEFAULT_LINE) if searched < _MOST_SEARCHED else ()
        searched += len(view.by_device[device])
        yield Finding("no-default-route", "critical", device, "", f"has no default route, though {why}", evidence)


def _is_stranded(index: NetworkIndex, plane: ControlPlane, device: str) -> bool:
    if any(row.protocol not in ("connected", "local") and ":" not in row.prefix for row in index.rows(Route, device)):
        return False
    return device in plane.routers and bool(stub_without_default(plane, device)) and is_stub(plane, device)


def _has_full_table(index: NetworkIndex, device: str) -> bool:
    return any((peer.prefixes or 0) >= FULL_TABLE for peer in index.rows(BgpPeer, device) if peer.vrf == DEFAULT_VRF)


def _gateway(index: NetworkIndex, ip: str | None) -> str | None:
    """The device whose main routing table takes what is sent to this address."""
    in_other_vrf = (owners := index.owners.get(ip or "")) and all(row.vrf != DEFAULT_VRF for row in owners)
    return None if in_other_vrf else index.owner(ip)


def _leads_out(index: NetworkIndex, route: Route) -> bool:
    return not route.discard and route.next_hop not in index.owners


def _is_upstream(index: NetworkIndex, peer: BgpPeer) -> bool:
    """Whether the peer is in another network, whose AS number is not a private one."""
    outside = peer.vrf == DEFAULT_VRF and peer.remote_as != peer.local_as and not index.owner(peer.ip)
    if not (is_public(peer.remote_as) and outside and peer.state != "disabled" and ":" not in peer.ip):
        return False
    # The Internet has no private prefixes: a peer that sends only those is another part of a private network.
    sent = [
        row
        for row in index.rows(Route, peer.device)
        if row.protocol == "bgp" and row.next_hop == peer.ip and ":" not in row.prefix
    ]
    return not sent or not all(is_private(network(row.prefix)) for row in sent)
