"""`find`, with the store to say which devices to ask, and where the host has been."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address, ip_network
from typing import Any

from netops.errors import StoreError
from netops.history import HistoryStore
from netops.history.recall import Recall
from netops.history.surveys import StoreSurvey
from netops.history.times import clock_time
from netops.questions.find import FEW_DEVICES, find
from netops.questions.hosts import Target, maker
from netops.questions.identity import same_host_name
from netops.questions.locate import Leads
from netops.questions.whereabouts import Stay, Whereabouts
from netops.report import Report, Section
from netops.results import Row
from netops.views.record import Record
from netops.views.schemas import Address, Arp, Dhcp, Interface, LagMember, Mac, Neighbor
from netops.views.survey import Request

_TOLD = 2  # earlier stays that the summary spells out
_LISTED = 12
_MOST_SWITCHES = 8  # in a flat network every switch lists the MAC
_USUAL_SUBNET = {4: 24, 6: 64}


def find_with_history(survey: StoreSurvey, history: HistoryStore, target: Target, uplinks: bool) -> Report:
    with history.kept_open():
        return _find(survey, history, target, uplinks)


def _find(survey: StoreSurvey, history: HistoryStore, target: Target, uplinks: bool) -> Report:
    past, leads = Whereabouts(history, survey), None
    if len(survey.chosen) > FEW_DEVICES:
        with suppress(StoreError):
            if isinstance(survey, Recall):
                survey.narrow(_holders(history, target, survey.at))
            elif not uplinks:
                leads = _leads(history, survey, target)
    report = find(survey, history, target, uplinks, leads)
    with suppress(StoreError):
        for mac in dict.fromkeys(row["mac"] for row in report.rows if row["mac"] and row["place"] != "device"):
            here = {(row["device"], row["interface"]) for row in report.rows if row["mac"] == mac}
            report = _with_ports(report, mac, past.ports(mac), here)
        if target.kind == "ip":
            report = _with_holders(report, past, target.value)
        if dropped := past.dropped_history(bool(report.rows)):
            report = replace(report, summary=" ".join((report.summary, *dropped)).strip())
    return report


def _stored_rows(history: HistoryStore, target: Target, at: float | None) -> list[Any]:
    """The MAC, ARP and DHCP rows about the target, and about each MAC and address that those give it."""

    def rows(schemas: Sequence[type[Record]], column: str, values: set[str | None]) -> list[Any]:
        return [
            each.row
            for schema in schemas
            for value in values - {None}
            for each in history.held(schema, at, at, current=at is None, **{column: value})
        ]

    if target.kind == "hostname":
        named = rows([Dhcp], "hostname", {target.value})
        heard = () if named else (each.row for each in history.held(Neighbor, at, at, current=at is None))
        named += [row for row in heard if row.neighbor and same_host_name(row.neighbor, target.value)]
    else:
        named = rows([Arp, Dhcp, Neighbor], target.kind, {target.value})
    named += rows([Arp], "ip", {row.ip for row in named if not row.mac})
    macs = {target.value if target.kind == "mac" else None, *(row.mac for row in named)}
    return named + rows([Arp, Dhcp, Mac], "mac", macs)


def _holders(history: HistoryStore, target: Target, at: float | None) -> dict[type[Record], set[str]]:
    rows = _stored_rows(history, target, at)
    if not rows and (last := history.last_sighting(**{target.kind: target.value})):
        rows = _stored_rows(history, Target("mac", last["mac"]), at)
    return {schema: {row.device for row in rows if type(row) is schema} for schema in (Arp, Dhcp, Mac)}


def _leads(history: HistoryStore, survey: StoreSurvey, target: Target) -> Leads | None:
    rows = _stored_rows(history, target, None)
    if not (addresses := {row.ip for row in rows if type(row) is Arp}):
        return None
    routers = {row.device for row in rows if type(row) in (Arp, Dhcp)}
    if target.kind == "ip":
        routers |= _on_subnet(history, survey, target.value) if target.value in addresses else set(survey.chosen)
    switches = {row.device for row in rows if type(row) is Mac}
    gateways = {row.device for row in rows if type(row) is Arp}.intersection(survey.chosen)
    wiring = {
        Request(name, schema): reading
        for schema in ((Neighbor, Interface, LagMember) if switches - gateways else ())
        for name, reading in history.readings(schema, gateways).items()
        if not reading.failure
    }
    switches = switches if len(switches) <= _MOST_SWITCHES else set()
    chosen = survey.chosen
    return Leads([name for name in chosen if name in routers], [name for name in chosen if name in switches], wiring)


def _on_subnet(history: HistoryStore, survey: StoreSurvey, ip: str) -> set[str]:
    """The routers that could see another host with that address."""
    address, last = ip_address(ip), history.last_read([Address.view, Arp.view])
    rows = (each.row for each in history.held(Address, current=True))
    own = (row for row in rows if row.prefix_length and (":" in row.ip) == (":" in ip))
    found = {row.device for row in own if address in ip_network(f"{row.ip}/{row.prefix_length}", strict=False)}
    near = ip_network((ip, _USUAL_SUBNET[address.version]), strict=False)
    for name in survey.chosen:
        if (name, Address.view) in last or "access" in (survey.inventory[name].role or "").casefold():
            continue
        entries = history.held(Arp, current=True, device=name)
        if (name, Arp.view) not in last or any(ip_address(each.row.ip) in near for each in entries):
            found.add(name)
    return found


def _with_ports(report: Report, mac: str, stays: Sequence[Stay], here: set[tuple[str, str]]) -> Report:
    # A host that is on no port has its last one in the answer already.
    told = here | {(row["last_device"], row["last_interface"]) for row in report.rows if row["mac"] == mac}
    earlier = [stay for stay in stays if stay.what[:2] not in told]
    words = [f"on {stay.what.device} {stay.what.interface} {_during(stay)}" for stay in earlier[::-1][:_TOLD]]
    sentence = f"{mac} has also been {', and '.join(words)}."
    return _adding(report, sentence, f"Where {mac} has been", stays, lambda seat: seat._asdict()) if words else report


def _with_holders(report: Report, past: Whereabouts, ip: str) -> Report:
    def holder(mac: str) -> Row:
        names = [each.row.hostname for each in past.rows(Dhcp, mac=mac) if each.row.hostname]
        return {"mac": mac, "hostname": names[-1] if names else None, "maker": maker(mac)}

    stays, present = past.holders(ip), {row["mac"] for row in report.rows}
    earlier = [stay for stay in stays if stay.what not in present]
    words = [f"by {stay.what} {_during(stay)}" for stay in earlier[::-1][:_TOLD]]
    sentence = f"{ip} was held {', and '.join(words)}."
    return _adding(report, sentence, f"Who has held {ip}", stays, holder) if words else report


def _during(stay: Stay) -> str:
    since, until = clock_time(stay.since), clock_time(stay.until)
    return f"at {since}" if since == until else f"from {since} to {until}"


def _adding(report: Report, sentence: str, title: str, stays: Sequence[Stay], columns: Callable[[Any], Row]) -> Report:
    rows = [
        columns(stay.what) | {"first_seen": clock_time(stay.since), "last_seen": clock_time(stay.until)}
        for stay in stays[::-1][:_LISTED]
    ]
    section = Section(f"{title}, the last {_LISTED} of {len(stays)}" if len(stays) > _LISTED else title, rows)
    return replace(report, summary=f"{report.summary}\n{sentence}", sections=[*report.sections, section])
