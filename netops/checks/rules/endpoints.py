"""Access points, phones and cameras that were always on, and are gone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from netops.checks.definition import Check, Pairs
from netops.checks.finding import Finding
from netops.checks.index import NetworkIndex
from netops.checks.residents import Absence, absences
from netops.checks.settings import Threshold
from netops.history.times import clock_time
from netops.questions.powered import is_powering, power_words
from netops.views.schemas import Counters, Interface, Log, Mac, Neighbor, Poe
from netops.wording import count, some, span

ENDPOINTS_AT_ONCE = Threshold(
    "endpoints_at_once", 3, "Access points, phones and cameras that one switch loses together.", least=2, whole=True
)
_TOGETHER = 300  # seconds
_POWERED_WITHOUT_LINK = "It has power and no link: test the cable's data pairs, then cycle the port's power."
_HUNG = "It has link and says nothing: cycle the port's power."


def _under_their_switch(index: NetworkIndex, findings: Sequence[Finding]) -> Pairs:
    budgets = {each.device: each for each in findings if each.check == "poe-budget"}
    crowds = {each.device: each for each in findings if each.check == "many-endpoints-down"}
    for each in findings:
        budget, crowd = budgets.get(each.device), crowds.get(each.device)
        if each.check == "endpoint-down" and budget and each.subject in budget.parts:
            yield each, budget
        elif each.check == "endpoint-down" and crowd and each.subject in crowd.parts:
            yield each, crowd
        elif each is crowd and budget:
            yield each, budget


@Check(
    "endpoint-down",
    [Interface],
    when="An access point, a phone, a camera or another powered device has lost its link, or has fallen silent. It is "
    "known from earlier runs, or from the port's description, power and log if it left within `remember_days`. A port "
    "that is shut, was never used, or whose device comes and goes is no finding.",
    next_step="Check the cable and the device. If it was removed for good, shut the port or change its description.",
    also_reads=[Counters, Log, Neighbor, Poe],
    order=205,
    explains=["uplink-down", "flapping"],
    explained_by=["err-disabled", "poe-fault", "reboot"],
    effects=_under_their_switch,
)
@Check(
    "many-endpoints-down",
    [Interface],
    when="A switch has lost `endpoints_at_once` of them within five minutes.",
    next_step="Check the switch's PoE supply and the patch panel that these ports share.",
    order=204,
    explained_by=["power-supply", "reboot"],
    harms="powered",
)
def endpoints(index: NetworkIndex) -> Iterator[Finding]:
    by_device = defaultdict(list)
    for absence in absences(index):
        by_device[absence.device].append(absence)
        yield _finding(index, absence)
    for device, gone in by_device.items():
        if len(crowd := _crowd(gone)) >= index.limit(ENDPOINTS_AT_ONCE):
            ports = [each.interface for each in crowd]
            message = f"has lost {count(len(crowd), 'powered device')} at once, on {some(ports)}"
            evidence = index.quote(Interface, device, ports[0])[:1] + index.quote_log(crowd[0].lines)
            yield Finding("many-endpoints-down", "warning", device, "", message, evidence, parts=tuple(ports))


def _crowd(gone: Sequence[Absence]) -> list[Absence]:
    """The most that left together, of those whose port does not say why."""
    unexplained = [each for each in gone if not each.has_own_cause]
    groups = (
        [each for each in unexplained if 0 <= (each.resident.left or 0) - (first.resident.left or 0) <= _TOGETHER]
        for first in unexplained
    )
    return max(groups, key=len, default=[])


def _finding(index: NetworkIndex, absence: Absence) -> Finding:
    resident, end = absence.resident, (absence.device, absence.interface)
    silent = absence.port is not None and absence.port.state == "up"
    said = ["its link is up, but it sends nothing" if silent else "its link is down", power_words(absence.power)]
    drew = f" (it drew {resident.watts:g} W)" if resident.watts and not is_powering(absence.power) else ""
    message = f"{resident.kind} {resident.name or ''}".strip() + f" is gone: {', and '.join(filter(None, said))}{drew}"
    if resident.left:
        message += f"; last seen {clock_time(resident.left)}, {span(max(0, index.started - resident.left))} ago"
    evidence = (
        index.quote(Interface, *end, r"description|port name|port down|link-down|last input")[:1]
        + (index.quote(Poe, *end, "status")[:1] if absence.power else ())
        + (index.quote(Mac, *end)[:1] if silent else ())
        + index.quote_log(absence.lines)
    )
    return Finding(
        "endpoint-down", "warning", *end, message, evidence, port=absence.interface,
        next_step=_HUNG if silent else _POWERED_WITHOUT_LINK if is_powering(absence.power) else "",
        parts=tuple(filter(None, [resident.name])),
    )  # fmt: skip
