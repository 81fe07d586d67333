"""Stacks that lack a member or a cable."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from netops.checks.definition import Check, Pairs
from netops.checks.finding import Finding, Severity
from netops.checks.index import NetworkIndex
from netops.checks.residents import unit_of
from netops.checks.segments import SPARE
from netops.views.schemas import Counters, Interface, Log
from netops.views.schemas.stack import Stack
from netops.wording import some, span

_KEPT = "stack"  # in the baseline: the members and ports that have been up
_LEFT = r"(?i)\b(?:switch|unit) {} has been (?:removed|deleted)"
_ON_ITS_PORTS = ("endpoint-down", "uplink-down", "lag-member-down", "stack-link-down")
_UNIT_NAMED = re.compile(r"(?i)\b(?:switch|unit) (\d+)\b")


def _may_be_stacked(index: NetworkIndex, device: str) -> bool:
    """The ports of a switch that can be stacked have a unit in their names."""
    return any(unit_of(row.interface) is not None for row in index.rows(Interface, device))


def _with_their_member(index: NetworkIndex, findings: Sequence[Finding]) -> Pairs:
    lost = {(each.device, each.subject): each for each in findings if each.check == "stack-member-missing"}
    any_lost = {device: cause for (device, _), cause in lost.items()}
    for each in findings if lost else ():
        if each.check == "stack-link-down" and each.device in any_lost:
            yield each, any_lost[each.device]
        ports = index.ends_of(each) if each.check in _ON_ITS_PORTS else []
        ports += [(each.device, name) for name in each.parts if each.check == "many-endpoints-down"]
        units = [(device, f"unit {unit_of(name)}") for device, name in ports]
        if each.check in ("fan", "power-supply") and (named := _UNIT_NAMED.search(each.subject)):
            units.append((each.device, f"unit {named[1]}"))
        yield from ((each, lost[unit]) for unit in units if unit in lost)


@Check(
    "stack-member-missing",
    [Interface],
    when="A member has left its stack, or cannot join it. One that is only provisioned counts unless its ports show "
    "that it was never in use.",
    next_step="Check the unit's power and its stack cables. If it was removed for good, remove it from the config.",
    also_reads=[Counters, Log],
    details={Stack: _may_be_stacked},
    order=25,
    effects=_with_their_member,
)
@Check(
    "stack-link-down",
    [Interface],
    when="A stack port is down, unless its counters show that it never had a cable.",
    next_step="Reseat or replace the stack cable. Until then, one more fault can split the stack.",
    details={Stack: _may_be_stacked},
    order=135,
    explains=["uplink-down"],
    one_for_each="device",
)
def stacks(index: NetworkIndex) -> Iterator[Finding]:
    by_device = defaultdict(list)
    for row in index.survey.so_far(Stack):
        by_device[row.device].append(row)
    for device, rows in by_device.items():
        was_up = set(index.baseline.recall(device, _KEPT) or ())
        kept = (_name(row) for row in rows if row.state == "up" or _name(row) in was_up)
        index.baseline.keep(device, _KEPT, sorted(kept))
        received = {row.interface: row.rx_bytes for row in index.rows(Counters, device)}
        members = [row for row in rows if not row.port]
        down = [row for row in rows if row.port and row.state == "down"]
        cut = [row.port or "" for row in down if received.get(row.port or "") != 0 or row.port in was_up]
        for member in members:
            if member.state not in ("up", "joining"):
                yield from _member(index, member, _name(member) in was_up or any(map(received.get, cut)))
        if cut and sum(row.state == "up" for row in members) > 1:
            message = f"the stack's ring is open: no link on stack port {some(cut)}"
            evidence = index.quote(Stack, device, detail=r"\bdown\b|\| *\d+ *\|")[:1]
            yield Finding("stack-link-down", "warning", device, "", message, evidence, port=cut[0], parts=tuple(cut))


def _name(row: Stack) -> str:
    return row.port or f"unit {row.unit}"


def _member(index: NetworkIndex, member: Stack, was_there: bool) -> Iterator[Finding]:
    device = member.device
    severity: Severity = "critical"
    lines = [line for line in index.rows(Log, device) if re.search(_LEFT.format(member.unit), line.message)][-1:]
    if member.state == "down":
        message = f"cannot join the stack: {member.reason}"
    elif member.state == "missing" or was_there or lines:
        message = "has left the stack" + (f", {span(lines[0].age)} ago" if lines and lines[0].age is not None else "")
    else:
        ports = [row for row in index.rows(Interface, device) if unit_of(row.interface) == member.unit]
        if ports and not any(row.lag or (row.description and not SPARE.search(row.description)) for row in ports):
            return
        severity, message = "warning", "is configured, and is not in the stack"
    evidence = index.quote(Stack, device, detail=rf"^\W*{member.unit}\s.*\w{{4}}\.\w{{4}}")[:1] + index.quote_log(lines)
    yield Finding("stack-member-missing", severity, device, _name(member), message, evidence)
