"""Looking for routes that are missing without being told of one. Only what the configs show to be meant counts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from netops.questions.propagation.attachment import LONGEST_LAN
from netops.questions.propagation.borders import unannounced
from netops.questions.propagation.fault import RouteFault
from netops.questions.propagation.follow import follow, learnt_outside
from netops.questions.propagation.overrides import is_aggregate, overrides, static_fault
from netops.questions.propagation.plane import DEFAULT, ControlPlane, Walk, is_private, network
from netops.views.schemas import Arp, Route
from netops.wording import some

_SAMPLES = 3  # of the prefixes that one external session brings and some router lacks


def route_faults(plane: ControlPlane) -> list[RouteFault]:
    found = [fault for fault in overrides(plane) if not fault.deliberate or _is_in_use(plane, fault.subject)]
    found += (fault for _, _, fault in unannounced(plane))
    found += [*_own_subnets(plane), *_learnt_outside(plane), *_default_loops(plane)]
    alike: dict[tuple[str, ...], dict[str, RouteFault]] = defaultdict(dict)
    for fault in found:
        # One policy may stop many routes.
        shared = fault.policy if fault.kind == "route-filtered" else None
        alike[fault.kind, fault.device, shared or fault.subject].setdefault(fault.subject, fault)
    return [_as_one(list(faults.values())) for faults in alike.values()]


def _as_one(faults: list[RouteFault]) -> RouteFault:
    first, *others = faults
    also = f". It also stops {some((each.subject for each in others), 4)}" if others else ""
    # The lines for one route would leave the others stopped, and each would claim the same place in the policy.
    return replace(first, message=first.message + also, remedies=() if others else first.remedies)


def _is_in_use(plane: ControlPlane, host: str) -> bool:
    """A discard route for one address is a common way to shut out a machine, or to hold an address."""
    ip, owners = host.partition("/")[0], plane.subnets[plane.subnet_around(host) or ""]
    return any(entry.ip == ip and entry.mac for row in owners for entry in plane.survey.rows(Arp, row.device))


def _domain_of(plane: ControlPlane, device: str) -> frozenset[str]:
    """A router with static routes alone belongs with its gateway."""
    way_out = None if plane.speaks(device) else plane.held(device, DEFAULT)
    return plane.domains.get((plane.owner(way_out.next_hop) if way_out else device) or "", frozenset())


def _cut_off(plane: ControlPlane, prefix: str, domain: frozenset[str]) -> dict[str, Walk]:
    """The routers that lack the prefix, and whose packets for it loop or reach none that has it."""
    holders, block = plane.holders.get(prefix, {}), network(prefix)
    ip = str(block.network_address + (1 if block.prefixlen < 31 else 0))
    walks = {name: plane.walk(name, ip) for name in sorted(domain - holders.keys())}
    return {
        name: walk
        for name, walk in walks.items()
        if walk.end not in ("delivered", "unknown")
        if walk.end == "loop" or not any(step in holders for step, _ in walk.steps)
    }


def _own_subnets(plane: ControlPlane) -> Iterator[RouteFault]:
    for prefix, owners in plane.subnets.items():
        block = network(prefix)
        # Links and loopbacks are often left out of the routing on purpose.
        if block.prefixlen > LONGEST_LAN or plane.is_out_of_band(prefix):
            continue
        if not (walks := _cut_off(plane, prefix, _domain_of(plane, owners[0].device))):
            continue
        # The border draws the traffic for all of a public aggregate, so each subnet in it is meant to be reached.
        ends = (route for walk in walks.values() if (route := walk.steps[-1][1]) and route.discard)
        aggregate = next((route for route in ends if not is_private(block) and is_aggregate(plane, route)), None)
        first = aggregate.device if aggregate else next(iter(walks))
        fault = follow(plane, block, first)
        loops = any(walk.end == "loop" and prefix in plane.table(walk.steps[-1][0]) for walk in walks.values())
        if (
            fault
            and fault.kind.startswith(("route-", "wrong-subnet"))
            and (aggregate or loops or (fault.certain and not fault.deliberate))
        ):
            yield replace(fault, message=f"{fault.message}. {some(walks, 3)} cannot reach it")


def _learnt_outside(plane: ControlPlane) -> Iterator[RouteFault]:
    """What a border learns is meant for the routers that it has iBGP with, unless a filter says otherwise."""
    for device in sorted({row.device for row in plane.outside_sessions} & plane.domains.keys()):
        own = {row.local_as for row in plane.established(device)}
        inner = frozenset(
            name
            for name in plane.domains[device]
            if any(row.local_as == row.remote_as in own for row in plane.established(name))
        )
        routes = (rows[0] for prefix, rows in plane.table(device).items() if prefix != str(DEFAULT))
        missed = [
            route for route in routes if learnt_outside(plane, route) and inner - plane.holders[route.prefix].keys()
        ]
        told = set()
        for route in missed[:_SAMPLES]:
            for name in list(_cut_off(plane, route.prefix, inner))[:_SAMPLES]:
                fault = follow(plane, network(route.prefix), name)
                if fault and fault.kind == "route-not-passed" and fault.certain and fault.device not in told:
                    told.add(fault.device)
                    yield fault


def _default_loops(plane: ControlPlane) -> Iterator[RouteFault]:
    """Routers whose default routes point at each other."""
    defaults, done = plane.holders.get(str(DEFAULT), {}), set[str]()
    for name in defaults:
        path: list[str] = []
        while name in defaults and name not in done:
            done.add(name)
            path.append(name)
            single = len(plane.next_hops(name, str(DEFAULT))) == 1
            name = (plane.owner(plane.gateway(defaults[name])) if single else None) or ""
        ring = [defaults[each] for each in path[path.index(name) :]] if name in path else []
        if plane.outside_sessions and (fault := static_loop(plane, ring)):
            yield fault


def static_loop(plane: ControlPlane, ring: list[Route]) -> RouteFault | None:
    """Of the static routes in a loop, the likeliest fault is on a router that could learn a better one."""
    if len(ring) < 2 or not (statics := [route for route in ring if route.protocol == "static" and route.next_hop]):
        return None
    route = max(statics, key=lambda each: (network(each.prefix).prefixlen, plane.speaks(each.device)))
    names = " and ".join(each.device for each in ring)
    via = plane.title(route.next_hop or "")
    words = f"has a static route for {route.prefix} via {via}: the traffic loops between {names}"
    return static_fault(plane, route, words)
