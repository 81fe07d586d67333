"""Which findings concern a host, a pair or a place: those on its way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from typing import Literal

from netops.checks.check_run import CheckRun
from netops.checks.finding import Finding, Port
from netops.errors import InputError
from netops.history import HistoryStore
from netops.identifiers import ip, prefix, same_interface
from netops.questions.find import find
from netops.questions.hosts import parse_target
from netops.questions.paths.path import path
from netops.report import Report
from netops.results import Row
from netops.views import Survey
from netops.views.schemas import Arp, Dhcp

OUTSIDE = "8.8.8.8"  # any public address would do: it is looked up in tables, and never sent a packet
_PORT_COLUMNS = ("in_interface", "interface", "port")
FAILED = ("broken", "dropped", "unknown")
UNREAD = ("unreachable", "unreadable")  # checks whose findings may hide any other
_MOST_TRACES = 3
_STOPS_TRAFFIC = ("", "cpu", "memory")  # of the health readings that a check may judge


@dataclass(frozen=True)
class Subject:
    ends: Sequence[str] = ()  # hosts or devices: the last is the goal of the others
    devices: Sequence[str] = ()  # a place, every finding in which concerns it
    ports: Sequence[str] = ()  # of those devices, in place of all of them
    goal: Literal["", "internet", "printer"] = ""  # of a single end or a place
    shared: bool = False  # the place is a site, whose hosts also depend on its way out
    traffic: bool = False  # it is about what passes through the place, which a failed fan does not hurt
    linked: bool = False  # only the links between its devices are meant


@dataclass
class Way:
    hosts: list[Report] = field(default_factory=list)  # where each single end is
    paths: list[Report] = field(default_factory=list)
    meant: bool = True  # False for a way out that nobody asked about, and that need not exist
    untraced: list[str] = field(default_factory=list)  # why a path could not be started

    @property
    def hops(self) -> list[Row]:
        return [row for report in (*self.hosts, *self.paths) for row in report.rows if row["device"]]

    @property
    def failed(self) -> list[Row]:
        return [row for report in self.paths for row in report.rows if row["status"] in FAILED]

    @property
    def lost(self) -> bool:
        """Whether a host is on no port."""
        return any(not any(row["device"] for row in report.rows) for report in self.hosts)

    @property
    def devices(self) -> set[str]:
        gateways = (row["gateway"] for report in self.hosts for row in report.rows)
        before = (row["last_device"] for report in self.hosts for row in report.rows)
        return {*(row["device"] for row in self.hops), *filter(None, (*gateways, *before))}


def way_of(survey: Survey, history: HistoryStore, subject: Subject) -> Way:
    way = Way(meant=bool(subject.goal) or len(subject.ends) > 1)
    if len(subject.ends) > 1:
        pairs = [(each, subject.ends[-1]) for each in subject.ends[:-1]]
    else:
        place = subject.devices or list(survey.inventory)
        sources = subject.ends or (_gateways(survey, place) if subject.shared or subject.goal else ())
        way.hosts = [find(survey, history, parse_target(each)) for each in subject.ends]
        printers = _printers(survey, way, subject) if subject.goal == "printer" else []
        way.meant = bool(printers) or subject.goal == "internet"
        pairs = [(source, goal) for source in sources for goal in printers or [OUTSIDE]]
    for source, goal in pairs[:_MOST_TRACES]:
        try:
            way.paths.append(path(survey, history, parse_target(source), parse_target(goal)))
        except InputError as error:
            way.untraced.append(str(error))
    if len(subject.ends) > 1 and (way.untraced or any(each.status for each in way.paths)):
        found = (find(survey, history, parse_target(each)) for each in subject.ends)
        way.hosts = [report for report in found if report.rows]
    return way


def concerning(run: CheckRun, subject: Subject, way: Way) -> tuple[list[Finding], list[Finding]]:
    """The findings on the way, the likeliest first. Failing those, where it breaks, the ones that may be to blame."""
    index, place = run.index, set(subject.devices)
    if not (subject.ends or place):  # the way out of the whole network, whose last device is where it leaves
        place = {
            hops[-1]
            for each in way.paths
            if (hops := [row["device"] for row in each.rows if row["direction"] == "forward"])
        }
    ports = {each for row in way.hops for each in _ports(row)}
    ports |= {(row["last_device"], row["last_interface"]) for report in way.hosts for row in report.rows}
    ports |= {end for end, port in index.ports.items() if port.lag and (end[0], port.lag) in ports}
    names = {str(row[key]) for report in way.hosts for row in report.rows for key in ("ip", "hostname") if row[key]}
    names |= {each for each in subject.ends if each not in index.survey.inventory}
    addresses = [ip_address(each) for each in (*names, *([OUTSIDE] if way.failed else ())) if ip(each)]
    failing, passed = {row["device"] for row in way.failed if way.meant and not row["rule"]}, way.devices

    def stops_traffic(each: Finding) -> bool:
        check = run.checks[each.check]
        return check.reading in _STOPS_TRAFFIC and not check.hardening and each.check != "unreadable"

    def stops_routing(each: Finding) -> bool:
        check = run.checks[each.check]
        return bool(check.cuts or check.routed or check.session)

    def is_in_place(each: Finding) -> bool:
        if each.check in UNREAD and each.device in place:
            return True
        if subject.linked:
            return place >= {each.device, each.far_device}
        if not subject.ports:
            return not place.isdisjoint((each.device, each.far_device))
        own = [end for end in index.ends_of(each) if end[0] in place]
        named = [end[1] for end in own] + [lag for end in own if end in index.ports and (lag := index.ports[end].lag)]
        return any(same_interface(name, port) for name in named for port in subject.ports)

    def is_on_way(each: Finding) -> bool:
        if not names.isdisjoint(word.strip("(),;:.") for word in f"{each.subject} {each.message}".split()):
            return True
        if "/" in each.subject and (network := prefix(each.subject)):
            return any(address in ip_network(network) for address in addresses)
        if each.port:
            port = index.ports.get((each.device, each.port))
            gone_round = port and port.lag and port.state != "up" and subject.ends and not (failing or way.lost)
            return not gone_round and not ports.isdisjoint(index.ends_of(each))
        return each.device in passed and stops_traffic(each) and not stops_routing(each) and _serves(run, each, way)

    def is_at_break(each: Finding) -> bool:
        return stops_routing(each) and not failing.isdisjoint((each.device, each.far_device))

    def rank(top: Finding) -> int | None:
        every = list(top.with_effects())
        if any(map(is_at_break, every)):
            return 0
        if any(map(is_in_place, every)):
            return 1 if stops_traffic(top) else None if subject.traffic and top.check not in UNREAD else 3
        # Traffic that has gone round a fault is not hurt by it.
        return 2 if any(is_on_way(each) for each in every if each is top or not stops_routing(each)) else None

    ranks = {top: found for top in run.findings if (found := rank(top)) is not None}
    if ranks or not (way.failed or way.lost) or any(row["rule"] for row in way.failed):
        return sorted(ranks, key=ranks.__getitem__), []
    sites = {index.survey.inventory[name].site for name in passed if name in index.survey.inventory} - {None, ""}
    near = passed | {name for name, device in index.devices.items() if device.site in sites and way.lost}

    def may_be_to_blame(each: Finding) -> bool:
        if way.failed and stops_routing(each):
            return each.device in near
        return (
            way.lost and each.device in near and stops_traffic(each) and not each.far_device and not stops_routing(each)
        )

    return [], [top for top in run.findings if any(map(may_be_to_blame, top.with_effects()))]


def _ports(row: Row) -> Iterator[Port]:
    return ((row["device"], row[column]) for column in _PORT_COLUMNS if row.get(column))


def _serves(run: CheckRun, finding: Finding, way: Way) -> bool:
    """A router has a pool for each VLAN, and a wired host needs neither its radios nor its RADIUS server."""
    if (kind := run.checks[finding.check].harms) and way.hosts:
        mark = {"wireless": "ap", "subscribers": "user"}.get(kind, "")
        return way.lost or any(row.get(mark) for report in way.hosts for row in report.rows)
    pools = {row.vlan for row in run.index.rows(Dhcp, finding.device) if row.pool == finding.subject} - {None}
    vlans = {row["vlan"] for row in way.hops} - {None}
    return not (pools and vlans and pools.isdisjoint(vlans))


def _gateways(survey: Survey, devices: Sequence[str]) -> list[str]:
    """The one that most of a place's hosts talk to."""
    survey.load(Arp, of=devices)
    known = {name: len(survey.rows(Arp, name)) for name in devices}
    return [max(known, key=known.__getitem__)] if any(known.values()) else []


def _printers(survey: Survey, way: Way, subject: Subject) -> list[str]:
    """Those that have a lease from the same router."""
    routers = {row["gateway"] for report in way.hosts for row in report.rows} | {*subject.devices}
    asked = [name for name in routers if name]
    survey.load(Dhcp, of=asked)
    leases = (row for name in asked for row in survey.rows(Dhcp, name))
    named = {row.hostname for row in leases if row.hostname and "print" in row.hostname.casefold()}
    return sorted(named.difference(subject.ends))
