"""Why a route is missing or wrong, which is often on another device than where the packet is lost."""

from dataclasses import replace

from netops.history.times import iso_time
from netops.mending.links import EnablePort
from netops.mending.remedy import in_one_line, mends
from netops.questions.paths.endpoints import Endpoint
from netops.questions.paths.hops import Hop, Outcome, ending
from netops.questions.paths.legs import Leg, Trace
from netops.questions.propagation.explain import is_aggregate, why_misrouted
from netops.questions.propagation.fault import RouteFault
from netops.questions.routing import Routing, subnet
from netops.views import Survey
from netops.views.schemas import DEFAULT_VRF, Address
from netops.wording import some

_LINK = 29  # a subnet this small joins routers. A larger one may be only for management.


def with_causes(survey: Survey, routing: Routing, trace: Trace, ip: str) -> Trace:
    """Adds a row for the device to fix, after each break that comes of a route."""
    legs = {router: list(each) for router, each in trace.legs.items()}
    for router, leg in trace.ends():
        if leg.stop == "outside" or (leg.stop in ("no route", "discard", "loop") and leg.hops[-1].status == "broken"):
            fault = why_misrouted(survey, router.vrf, ip, trace.way_to(router))
            if leg.stop == "discard" and leg.route and is_aggregate(survey, leg.route):
                hops = _past_aggregate(survey, routing, leg, ip, fault)
            else:
                hops = _blamed(leg, fault) if fault else leg.hops
            legs[router][legs[router].index(leg)] = replace(leg, hops=hops)
    return replace(trace, legs=legs)


def announced(survey: Survey, entry: Leg, neighbour: str | None, goal: Endpoint) -> Leg:
    """Traffic comes in by `entry` only if the neighbour there is told of the address."""
    vrf = entry.router.vrf if entry.router else DEFAULT_VRF
    fault = why_misrouted(survey, vrf, goal.ip, (), outside_peer=neighbour) if goal.ip and neighbour else None
    if not fault:
        return entry
    return Leg((_cause(fault),)) if fault.certain else replace(entry, hops=(_cause(fault),))


def _cause(fault: RouteFault) -> Hop:
    status: Outcome = "broken" if fault.certain else "unknown"
    return Hop(device=fault.device, action="cause", status=status, note=fault.message, next_step=fault.next_step)


def _blamed(leg: Leg, fault: RouteFault) -> tuple[Hop, ...]:
    last = leg.hops[-1]
    if fault.device != last.device:
        return (*leg.hops, _cause(fault))
    status: Outcome = "broken" if fault.certain or last.status == "broken" else "unknown"
    told = replace(last, status=status, note=f"{last.note}. {fault.device}: {fault.message}", next_step=fault.next_step)
    return (*leg.hops[:-1], told)


def _past_aggregate(survey: Survey, routing: Routing, leg: Leg, ip: str, fault: RouteFault | None) -> tuple[Hop, ...]:
    """An aggregate's discard route is where traffic ends when a longer prefix is missing, and is never the cause."""
    last = leg.hops[-1]
    note = f"it has no route to {ip} but the aggregate {last.prefix}, whose discard route is meant to be there"
    if fault:
        return (*ending(leg.hops, "dropped", note), replace(_cause(fault), status="broken"))
    if not (homes := routing.attached(ip)):
        return ending(leg.hops, "broken", f"{note}. No device that was read is on a subnet that holds {ip}")
    home = max(homes, key=lambda row: (row.vrf == last.vrf, row.state == "up"))
    return (*ending(leg.hops, "dropped", note), _cut_off(survey, routing, home, last.device))


def _cut_off(survey: Survey, routing: Routing, home: Address, router: str) -> Hop:
    """No statement or policy keeps the subnet back, so a link or a session on the way from its router is down."""
    links = [
        (near, far)
        for near in survey.rows(Address, home.device)
        for far in routing.attached(near.ip)
        if far.device != near.device and near.vrf == home.vrf and not near.ip.startswith("fe80:")
    ]
    dead = [end for link in links if any(each.state not in ("up", None) for each in link) for end in link]
    own = [home] if home.state not in ("up", None) else []
    step = f"Run `palapa check`, which compares the links and sessions between {home.device} and {router}."
    if at := getattr(survey, "at", None):
        step = f"See what happened before with `palapa timeline --until {iso_time(at)}`."
    if shut := next((end for end in own or dead if end.state == "disabled"), None):
        note = f"{shut.interface} is shut down, and {router} has no route to {subnet(home)} on {home.device}"
        # A port that was shut on purpose need not be the cause, while another link is up.
        if own or not any(near.state == "up" and near.prefix_length == shut.prefix_length for near, _ in links):
            step = in_one_line(mends(survey, [EnablePort(shut.device, shut.interface)])) or step
            return Hop(device=shut.device, action="cause", status="broken", note=note, next_step=step)
    cut = [(near, far) for near, far in links if near in dead]
    lengths = {near.prefix_length for near, _ in cut}
    spare = (near for near, far in links if (near, far) not in cut)
    if (
        cut
        and not own
        and not any(near.prefix_length in lengths or (near.prefix_length or 0) >= _LINK for near in spare)
    ):
        ends = some(f"{near.interface} to {far.device} {far.interface}" for near, far in cut)
        note = f"every link to another router is down ({ends}), so {router} has no route to {subnet(home)}"
        step = "Check the cable and the optics at both ends."
        return Hop(device=home.device, action="cause", status="broken", note=note, next_step=step)
    why = f"is {home.state}" if own else f"is not known to {router}, for a fault here or between the two"
    note = f"its subnet {subnet(home)} on {home.interface} {why}"
    return Hop(device=home.device, action="cause", status="broken", note=note, next_step=step)
