"""Access points that have left their controller, and clients with a weak signal."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from netops import identifiers
from netops.checks.definition import Check, Pairs
from netops.checks.finding import Finding
from netops.checks.index import NetworkIndex
from netops.checks.residents import remembered
from netops.checks.segments import SPARE
from netops.checks.settings import Threshold
from netops.history.times import clock_time
from netops.questions.powered import access_point_of, names
from netops.views.schemas import Interface, Log, Neighbor
from netops.views.schemas.wifi import AccessPoint, Radio, WifiClient
from netops.wording import count, some, span

WEAK_SIGNAL_DBM = Threshold("weak_signal_dbm", -75, "A Wi-Fi client's signal under this is weak.", least=-110, most=0)
WEAK_CLIENTS = Threshold("weak_clients", 5, "Wi-Fi clients with a weak signal.", least=1, whole=True)
WEAK_PERCENT = Threshold("weak_percent", 40, "Of the clients of an access point, or of a controller.", most=100)
_KEPT = "access points"  # in the baseline
_MANY = 3
_VLAN_FAULTS = ("trunk-mismatch", "vlan-missing")
# `hall-ap@192.0.2.7 joined`. A client's line has its MAC in front, and an access point's own log says `from` or `to`.
_LOGGED = re.compile(r"(?:disconnected |removing stale connection )?(?P<ap>[^@]{1,64})@(?P<address>[\da-fA-F:.]{7,})")
_LEFT = re.compile(r"disconnected|removing stale")


class _Managed(NamedTuple):
    name: str
    mac: str | None = None
    radios: Sequence[str] = ()
    left: float | None = None  # when it was last seen; 0 if that is not known, and None while it is connected
    static: bool = False  # its interfaces stay while it is away


def _has_wifi(index: NetworkIndex, device: str) -> bool:
    return any(row.kind == "wireless" for row in index.rows(Interface, device))


def _may_be_controller(index: NetworkIndex, device: str) -> bool:
    """A controller's dynamic interfaces go with their access points."""
    return _has_wifi(index, device) or bool(index.baseline.recall(device, _KEPT) or _logged(index, device))


def _under_their_ports(index: NetworkIndex, findings: Sequence[Finding]) -> Pairs:
    """Its port's finding, a VLAN fault at its switch, a silent switch that may be its own, or the first of many."""
    gone = [each for each in findings if each.check == "managed-ap-gone"]
    ports = [each for each in findings if gone and each.check == "endpoint-down"]
    dark = {each: remembered(index, each.device) for each in findings if gone and each.check == "unreachable"}
    unexplained = defaultdict(list)
    for ap in gone:
        causes = [each for each in ports if any(names(part, ap.subject) for part in each.parts)]
        causes += [each for each in findings if each.check in _VLAN_FAULTS and _cuts_off(index, each, ap.subject)]
        causes += [each for each, kept in dark.items() if any(names(one.name, ap.subject) for one in kept.values())]
        site = re.split(r"[^a-z0-9]", ap.subject.lower())[0]
        causes += [each for each, kept in dark.items() if not kept and _is_at(index, each.device, site)]
        if causes:
            yield ap, causes[0]
        else:
            unexplained[ap.device].append(ap)
    for first, *others in unexplained.values():
        yield from ((each, first) for each in others if len(others) + 1 >= _MANY)


def _cuts_off(index: NetworkIndex, fault: Finding, ap: str) -> bool:
    """Whether the access point is on a switch at one end of the link, and in a VLAN that the link loses."""
    ends = index.ends_of(fault)
    lost = set(fault.parts) or {str(port.vlan) for end in ends if (port := index.ports.get(end))}
    heard = (row for device, _ in ends for row in index.rows(Neighbor, device) if names(row.neighbor, ap))
    return any(str(port.vlan) in lost for row in heard if (port := index.ports.get((row.device, row.interface))))


def _is_at(index: NetworkIndex, device: str, site: str) -> bool:
    return site in (re.split(r"[^a-z0-9]", device.lower())[0], (index.devices[device].site or "").lower())


@Check(
    "managed-ap-gone",
    [Interface],
    when="An access point is not connected to its controller. An earlier run saw it there, the log says that it left, "
    "or a radio is set up for it.",
    next_step="Run `palapa find` with its name, and check its port, its power and its VLAN. If it was removed for "
    "good, remove its radios or run `palapa check --relearn` on the controller.",
    also_reads=[Log],
    details={AccessPoint: _may_be_controller, Radio: _may_be_controller},
    order=206,
    explained_by=["reboot"],
    effects=_under_their_ports,
    harms="wireless",
)
def managed_access_points(index: NetworkIndex) -> Iterator[Finding]:
    survey = index.survey
    # It may have gone over to another controller.
    elsewhere = {row.mac for row in survey.so_far(AccessPoint)} | {row.mac for row in survey.so_far(Radio) if row.ap}
    for device in index.devices:
        if not all(
            survey.has_read(each, device) and not index.detail_failure(each, device) for each in (AccessPoint, Radio)
        ):
            continue
        radios, connected = survey.rows(Radio, device), survey.rows(AccessPoint, device)
        owned = defaultdict(list)
        for radio in radios:
            owned[radio.ap].append(radio.interface)
        gone = [each for each in _gone(index, device, radios, connected) if not each.mac or each.mac not in elsewhere]
        kept = [*(_Managed(row.ap, row.mac, owned[row.ap]) for row in connected), *gone]
        index.baseline.keep(device, _KEPT, [list(each) for each in kept])
        lines = _logged(index, device)
        for ap in gone:
            others = f", nor are {len(gone) - 1} others" if len(gone) >= _MANY else ""
            seen = f"; last seen {clock_time(ap.left)}, {span(max(0, index.started - ap.left))} ago" if ap.left else ""
            evidence = index.quote(Radio, device, ap.radios[0])[:1] if ap.static else index.quote(AccessPoint, device)
            evidence += index.quote_log([lines[ap.name]] if ap.name in lines else [])
            message = f"access point is not connected to this controller{others}{seen}"
            yield Finding("managed-ap-gone", "warning", device, ap.name, message, evidence)


def _gone(
    index: NetworkIndex, device: str, radios: Sequence[Radio], connected: Sequence[AccessPoint]
) -> Iterator[_Managed]:
    unbound = {row.interface: row for row in radios if row.state == "unbound" and not row.parent}
    unbound = {name: row for name, row in unbound.items() if not SPARE.search(row.description or "")}
    disabled = {row.interface for row in radios if row.state == "disabled"}
    told, macs = {row.ap for row in connected}, {row.mac for row in connected}
    lines = {name: line for name, line in _logged(index, device).items() if _LEFT.search(line.message)}

    def left(name: str, interfaces: Sequence[str]) -> float:
        ports = (index.ports.get((device, each)) for each in interfaces)
        ages = [*([lines[name].age] if name in lines else []), *(port.last_change for port in ports if port)]
        return next((round(index.started - age) for age in ages if age is not None), 0)

    for old in (_Managed(*values) for values in index.baseline.recall(device, _KEPT) or ()):
        static = [name for name in old.radios if name in unbound]
        is_back = old.mac in macs if old.mac and not old.static else not static and (old.static or old.name in told)
        if not (is_back or (old.radios and disabled.issuperset(old.radios))):
            last_check = round(index.baseline.recall(device, "at") or 0)
            when = max(last_check, left(old.name, old.radios)) if old.left is None else old.left
            yield old._replace(radios=static or old.radios, left=when, static=bool(static))
            unbound = {name: row for name, row in unbound.items() if name not in static}
        told.add(old.name)
    groups = defaultdict(list)
    for row in unbound.values():
        # The radios of one access point have a name, or all but the last digit of their MAC, in common.
        stem = access_point_of(row.interface)
        groups[stem if stem != row.interface else (row.mac or "")[:-1] or stem].append(row)
    for rows in groups.values():
        name, interfaces = access_point_of(rows[0].interface), [row.interface for row in rows]
        told.add(name)
        yield _Managed(name, rows[0].mac, interfaces, left(name, interfaces), static=True)
    for name, line in lines.items():
        if name not in told and (line.age or 0) < index.settings.remember_days * 86_400:
            yield _Managed(name, left=left(name, ()))


def _logged(index: NetworkIndex, device: str) -> dict[str, Log]:
    """The last line about each access point."""
    lines = (line for line in index.rows(Log, device) if (line.topic or "").startswith("caps,"))
    found = ((_LOGGED.match(line.message), line) for line in lines)
    return {
        each["ap"]: line
        for each, line in found
        if each and not identifiers.mac(each["ap"]) and not re.search(r"\b(?:from|to|CAPsMAN) ", each["ap"])
    }


@Check(
    "weak-signal",
    [Interface],
    when="At least `weak_clients`, and `weak_percent` of the clients of an access point or of the whole device, are "
    "under `weak_signal_dbm`.",
    next_step="Look for a dead access point nearby, then check the antennas and the transmit power.",
    details={WifiClient: _has_wifi},
    order=207,
    one_for_each="device",
    harms="wireless",
)
def weak_signals(index: NetworkIndex) -> Iterator[Finding]:
    limit = index.limit(WEAK_SIGNAL_DBM)
    signals: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in index.survey.so_far(WifiClient):
        if row.signal is not None:
            signals[row.device][row.ap or row.interface].append(row.signal)

    def weak(values: Sequence[int]) -> int:
        return sum(value < limit for value in values)

    def is_poor(values: Sequence[int]) -> bool:
        return weak(values) >= max(index.limit(WEAK_CLIENTS), len(values) * index.limit(WEAK_PERCENT) / 100)

    for device, by_ap in signals.items():
        poor = [ap for ap, values in by_ap.items() if is_poor(values)]
        if is_poor(heard := [value for values in by_ap.values() for value in values]):
            poor = [ap for ap, values in by_ap.items() if weak(values)]
        else:
            heard = [value for ap in poor for value in by_ap[ap]]
        if poor:
            worst = some((f"{ap} ({weak(by_ap[ap])})" for ap in sorted(poor, key=lambda ap: -weak(by_ap[ap]))), 5)
            message = f"{weak(heard)} of {count(len(heard), 'Wi-Fi client')} are under {limit:g} dBm, on {worst}"
            evidence = index.quote(WifiClient, device, detail=rf"(?:signal\S*=|\s){min(heard)}(?!\d)")[:1]
            yield Finding("weak-signal", "warning", device, "", message, evidence)
