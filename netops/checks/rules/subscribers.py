"""Subscribers who drop all at once, and what keeps them from getting in: RADIUS, a pool, the connection table."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from netops.checks.definition import Check, Pairs
from netops.checks.finding import Finding, Severity
from netops.checks.index import NetworkIndex
from netops.checks.settings import Threshold
from netops.checks.vendor import LogEvent
from netops.questions.logouts import Logout, about_subscribers, logouts
from netops.views.schemas import Facts, Interface, Log
from netops.views.schemas.subscribers import Capacity, Radius, Subscriber
from netops.wording import count, span

SESSIONS_DROPPED = Threshold("sessions_dropped", 10, "Subscribers who drop together.", least=2, whole=True)
SESSIONS_PERCENT = Threshold("sessions_percent", 25, "Of a router's subscribers.", most=100)
RADIUS_PERCENT = Threshold("radius_percent", 20, "Of the requests to a RADIUS server, that time out.", most=100)
CAPACITY_PERCENT = Threshold("capacity_percent", 90, "Of the connection table, or of a PPP pool.", most=100)
_RADIUS_SILENT = LogEvent("radius-timeout", r"radius timeout|radius server .{0,60}not responding")
_MEANT = re.compile(r"user request|(?:session|idle) timeout|limit reached|admin", re.I)
_GUESTS_PERCENT = 80  # hotspot users leave together whenever a lecture ends
_DAY = 86_400
_COMPARABLE = 3900  # seconds for which an earlier count of sessions holds: an hourly job's time
_FEWEST_TIMEOUTS = 3


def _has_subscribers(index: NetworkIndex, device: str) -> bool:
    if index.baseline.recall(device, "sessions") or any(row.kind == "tunnel" for row in index.rows(Interface, device)):
        return True
    return any(map(about_subscribers, index.rows(Log, device)))


def _may_use_radius(index: NetworkIndex, device: str) -> bool:
    if index.baseline.recall(device, "radius") or _has_subscribers(index, device):
        return True
    return any(row.kind == "wireless" for row in index.rows(Interface, device))


def _always(index: NetworkIndex, device: str) -> bool:
    return True


def _under_their_cause(index: NetworkIndex, findings: Sequence[Finding]) -> Pairs:
    cuts = [each for each in findings if each.check == "uplink-down"]
    for each in (each for each in findings if each.check == "sessions-dropped"):
        ports = ((cut, index.ports.get(end)) for cut in cuts for end in index.ends_of(cut) if end[0] == each.device)
        yield from ((each, cut) for cut, port in ports if port and (port.last_change or 0) <= _DAY)


@Check(
    "sessions-dropped",
    [Interface],
    when="At least `sessions_dropped`, and `sessions_percent` of a router's PPP users, dropped within "
    "`recent_minutes`: just now, or in the last day without coming back. For a hotspot it takes 80%.",
    next_step="Find what these users share: a port, a VLAN or a tower. `palapa find` with a name says why one left.",
    also_reads=[Log],
    details={Subscriber: _has_subscribers},
    order=195,
    explained_by=["reboot"],
    effects=_under_their_cause,
    one_for_each="device",
    harms="subscribers",
)
def dropped_sessions(index: NetworkIndex) -> Iterator[Finding]:
    for device in index.devices:
        if index.survey.has_read(Subscriber, device) and index.survey.reading(Subscriber, device).whole:
            sessions = index.survey.rows(Subscriber, device)
            signs = (
                _logged_drop(index, device, sessions),
                _fall(index, device, sessions),
                _churn(index, device, sessions),
            )
            yield from [each for each in signs if each][:1]


def _is_mass(index: NetworkIndex, dropped: int, total: int, percent: float = 0) -> bool:
    return dropped >= max(index.limit(SESSIONS_DROPPED), total * max(percent, index.limit(SESSIONS_PERCENT)) / 100)


def _logged_drop(index: NetworkIndex, device: str, sessions: Sequence[Subscriber]) -> Finding | None:
    by_service: dict[str, list[Logout]] = defaultdict(list)
    ended = logouts(index.rows(Log, device))
    # The watcher's list of sessions may be older than its log.
    read_ago = index.started - index.survey.reading(Subscriber, device).time
    since_then = {(each.service, each.user) for each in ended if not each.refused and (each.line.age or 0) < read_ago}
    online = {(row.service, row.user) for row in sessions} - since_then
    for each in ended:
        # Only PPPoE users are meant to stay for good.
        longest = _DAY if each.service == "pppoe" and (each.service, each.user) not in online else index.recent_seconds
        if (
            not (each.refused or _MEANT.search(each.reason or ""))
            and each.line.age is not None
            and each.line.age <= longest
        ):
            by_service[each.service].append(each)
    for service, left in by_service.items():
        left.sort(key=lambda each: each.line.age or 0)
        ages = [each.line.age or 0 for each in left]
        start = max(range(len(ages)), key=lambda at: bisect_right(ages, ages[at] + index.recent_seconds) - at)
        burst = left[start : bisect_right(ages, ages[start] + index.recent_seconds)]
        away = sum((service, each.user) not in online for each in burst)
        total = away + sum(kind == service for kind, _ in online)
        if _is_mass(index, len(burst), total, _GUESTS_PERCENT if service == "hotspot" else 0):
            reasons = Counter(each.reason for each in burst if each.reason).most_common(1)
            message = f"{len(burst)} of {count(total, f'{service} session')} dropped {span(ages[start])} ago"
            message += f" ({reasons[0][0]})" if reasons else ""
            message += f"; {away} are still offline" if away else "; all are back"
            severity: Severity = "critical" if _is_mass(index, away, total, 50) else "warning"
            evidence = index.quote_log([each.line for each in burst[::-1]])
            return Finding("sessions-dropped", severity, device, "", message, evidence)
    return None


def _fall(index: NetworkIndex, device: str, sessions: Sequence[Subscriber]) -> Finding | None:
    """For a router that does not log its users. The count from before a fall is kept for a day."""
    now = sum(row.service == "pppoe" for row in sessions)
    before, since = index.baseline.recall(device, "sessions") or (0, None)
    last_check = index.baseline.recall(device, "at") or 0
    is_fresh = index.started - since < _DAY if since else index.started - last_check < _COMPARABLE
    if not (is_fresh and _is_mass(index, before - now, before)):
        index.baseline.keep(device, "sessions", [now, None] if now else None)
        return None
    index.baseline.keep(device, "sessions", [before, since or last_check])
    message = (
        f"has {count(now, 'pppoe session')}, down from {before} about {span(index.started - (since or last_check))} ago"
    )
    severity: Severity = "critical" if 2 * now <= before else "warning"
    return Finding("sessions-dropped", severity, device, "", message, index.quote(Subscriber, device))


def _churn(index: NetworkIndex, device: str, sessions: Sequence[Subscriber]) -> Finding | None:
    """Sessions that are young on a router that is not have dropped and come back."""
    ages = [row.uptime for row in sessions if row.service == "pppoe" and row.uptime is not None]
    young = sum(age <= index.recent_seconds for age in ages)
    if not _is_mass(index, young, len(ages)) or any(
        (row.uptime or 0) < 2 * index.recent_seconds for row in index.rows(Facts, device)
    ):
        return None
    message = f"{young} of {count(len(ages), 'pppoe session')} began again in the last {span(index.recent_seconds)}"
    evidence = index.quote(Subscriber, device, detail=r"(?:uptime=|\s)(?:\d+m)?\d+s\b")[:1]
    return Finding("sessions-dropped", "warning", device, "", message, evidence)


@Check(
    "radius-timeout",
    [Interface],
    when="The log tells of RADIUS not answering, or `radius_percent` of a server's requests have timed out since the "
    "last run. A first run goes by the counters' totals.",
    next_step="Ping the server from this device. Check that it runs, and has this device's address and secret.",
    also_reads=[Log],
    details={Radius: _may_use_radius},
    applies=lambda index, device: index.has_detail(Radius, device) or index.has_view(device, "logs"),
    order=194,
    one_for_each="device",
    harms="subscribers",
)
def radius(index: NetworkIndex) -> Iterator[Finding]:
    logged = defaultdict(list)
    for line in index.recent(_RADIUS_SILENT):
        logged[line.device].append(line)
    for device in index.devices:
        said = list(_timeouts(index, device)) if index.has_detail(Radius, device) else []
        evidence = index.quote(Radius, device, detail=r"^\s*(?:requests|timeouts):") if said else ()
        # One lost packet is no outage, but a switch that gives up on a server says so only once.
        lines = logged[device]
        if said or len(lines) >= _FEWEST_TIMEOUTS or any("DEAD" in (line.topic or "") for line in lines):
            said += (
                [f"the log tells of {count(len(lines), 'time-out')} in {span(index.recent_seconds)}"] if lines else []
            )
            message = f"RADIUS is not answering: {'; '.join(said)}"
            yield Finding("radius-timeout", "warning", device, "", message, evidence + index.quote_log(lines))


def _timeouts(index: NetworkIndex, device: str) -> Iterator[str]:
    """Counters that have not moved show nothing new, so the last verdict then holds."""
    earlier, kept = index.baseline.recall(device, "radius") or {}, {}
    for row in index.survey.rows(Radius, device):
        if row.requests is None or row.timeouts is None:
            continue
        server, answered = row.ip or f"number {row.number}", row.requests - row.timeouts
        answered_then, lost_then, verdict = earlier.get(server, (0, 0, ""))
        if answered < answered_then - _FEWEST_TIMEOUTS or row.timeouts < lost_then:
            answered_then, lost_then, verdict = 0, 0, ""
        lost = row.timeouts - lost_then
        asked = lost + answered - answered_then
        if lost * 100 < asked * index.limit(RADIUS_PERCENT):
            verdict = ""
        elif lost >= _FEWEST_TIMEOUTS:
            verdict = f"{lost} of {count(asked, 'request')} to server {server} timed out"
            verdict += "" if answered_then or lost_then else " since its counters began"
        else:  # too few to judge, so they add up until the next run
            answered, lost = answered_then, 0
        kept[server] = [answered, lost_then + lost, verdict]
        yield from filter(None, [verdict])
    index.baseline.keep(device, "radius", kept)


@Check(
    "pool-full",
    [Interface],
    when="An address pool of PPP or VPN users is past `capacity_percent`.",
    next_step="Widen the pool, or give it a `next-pool`.",
    details={Capacity: _always},
    order=201,
    kind="pool",
    harms="subscribers",
)
@Check(
    "connections-full",
    [Interface],
    when="The connection table is past `capacity_percent`.",
    next_step="Look for one host with very many connections, and shorten the time-out of established ones.",
    details={Capacity: _always},
    order=202,
    kind="connections",
)
def capacity(index: NetworkIndex) -> Iterator[Finding]:
    for row in index.survey.so_far(Capacity):
        if row.used and row.size > 1 and row.used * 100 >= row.size * index.limit(CAPACITY_PERCENT):
            left = max(0, row.size - row.used)
            severity: Severity = "warning" if left * 100 > row.size else "critical"
            if row.kind == "pool":
                message = f"pool has {row.used} of {row.size} addresses in use, and {left} left"
                evidence = index.quote(Capacity, row.device, row.name, "ranges")[:1]
                yield Finding("pool-full", severity, row.device, row.name, message, evidence)
            else:
                message = f"connection table holds {row.used:,} of {row.size:,} entries ({row.used / row.size:.0%})"
                evidence = index.quote(Capacity, row.device, detail="(?:max|total)-entries")
                yield Finding("connections-full", severity, row.device, "", message, evidence)
