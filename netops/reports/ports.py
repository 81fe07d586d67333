"""The free ports of each device, and how long each has been idle."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from netops.history import HistoryStore
from netops.history.times import clock_time, iso_time
from netops.identifiers import short_name
from netops.report import Report, Section
from netops.reports.document import Document, markdown_table
from netops.reports.idle import Idle, IdleTimes
from netops.results import Row
from netops.views import Survey
from netops.views.normalize import natural_key
from netops.views.readable import readable
from netops.views.schemas import Facts, Interface
from netops.wording import count, some, span

LONG_IDLE = 90 * 86_400
_NO_SOCKET = re.compile(r"(?i)mgmt|management|App|FastEthernet0$")  # for the device itself, or inside it
_COLUMNS = ("device", "interface", "state", "vlan", "idle", "basis", "description")


def ports_report(survey: Survey, history: HistoryStore, least: float | None) -> Report:
    """With `least`, only the ports that are known to have been idle for that many seconds are listed."""
    survey.load(Interface, Facts)
    limit, view = least or LONG_IDLE, survey.view(Interface)
    rows: list[Row] = []
    totals: list[Row] = []
    for device in sorted(view.by_device, key=natural_key):
        if not (sockets := _sockets(view.by_device[device])):
            continue
        now, uptime = view.readings[device].time, next((row.uptime for row in survey.rows(Facts, device)), None)
        times = IdleTimes(history, device, uptime, now)
        free = {port: times.of(port) for port in sockets if port.state in ("down", "disabled") and not port.lag}
        long = [port for port, idle in free.items() if (idle.seconds or 0) >= limit]
        rows += (_row(port, free[port], now) for port in (long if least else free))
        undecided = sum(idle.is_bound and (idle.seconds or 0) < limit for idle in free.values())
        totals.append(
            {"device": device, "ports": len(sockets), "free": len(free), "long_idle": len(long)}
            | {"cannot_tell": undecided, "uptime": uptime}
        )
    document = Document("Free ports", list(_summary(totals, limit, survey.as_of())), survey.problems())
    document.table("By device", readable(totals))
    if rows:
        heading = f"Ports idle for {span(least)} or more" if least else "Free ports"
        document.write(heading, markdown_table(list(_in_ranges(rows))))
        document.sections.insert(0, Section(heading, readable(rows), columns=_COLUMNS))
    return document.report(rows)


def _sockets(interfaces: Sequence[Interface]) -> list[Interface]:
    ports = [port for port in interfaces if port.kind == "ethernet" and not _NO_SOCKET.match(port.interface)]
    if any(port.interface.count("/") == 2 for port in ports):  # a Catalyst's management port, and a router's first
        ports = [port for port in ports if port.interface != "GigabitEthernet0/0"]
    return sorted(ports, key=lambda port: natural_key(port.interface))


def _row(port: Interface, idle: Idle, now: float) -> Row:
    return {
        "device": port.device, "interface": port.interface, "state": port.state, "mode": port.mode, "vlan": port.vlan,
        "description": port.description, "idle": idle.seconds, "at_least": idle.is_bound, "basis": idle.basis,
        "idle_since": None if idle.seconds is None else iso_time(now - idle.seconds),
    }  # fmt: skip


def _summary(totals: Sequence[Row], limit: float, as_of: float | None) -> Iterator[str]:
    if not totals or as_of is None:
        yield "No ports were read."
        return
    ports, free, long, undecided = (
        sum(row[column] for row in totals) for column in ("ports", "free", "long_idle", "cannot_tell")
    )
    yield f"{free:,} of {count(ports, 'port')} on {count(len(totals), 'device')} are free at {clock_time(as_of)}."
    yield f"Idle for {span(limit)} or more: {long:,}."
    if undecided:
        devices = some((row["device"] for row in totals if row["cannot_tell"]), 3)
        yield f"Cannot tell for {undecided:,}, on {devices}: neither the device nor the history reaches that far."


def _in_ranges(rows: Sequence[Row]) -> Iterator[Row]:
    """One row for the ports of a device of which the same is to be said."""
    groups = defaultdict(list)
    for row in rows:
        idle = "" if row["idle"] is None else f"{'at least ' if row['at_least'] else ''}{span(row['idle'])}"
        remarks = ("disabled" if row["state"] == "disabled" else "", "trunk" if row["mode"] == "trunk" else "")
        note = ", ".join(filter(None, (*remarks, row["description"])))
        groups[row["device"], idle, row["basis"], note].append(_short(row["interface"]))
    for (device, idle, basis, note), names in groups.items():
        ports = ", ".join(_ranges(names)) + (f" ({note})" if note else "")
        yield {"device": device, "count": len(names), "idle": idle, "known_from": basis, "ports": ports}


def _short(name: str) -> str:
    """Only Cisco's names have a short form that the device takes."""
    return short_name(name) if name[:1].isupper() and "/" in name else name


def _ranges(names: Sequence[str]) -> Iterator[str]:
    def run(item: tuple[int, str]) -> tuple[str, int]:
        at, name = item
        stem = name.rstrip("0123456789")
        return (stem, int(name[len(stem) :]) - at) if 0 < len(name) - len(stem) < 9 else (name, at)

    for _, items in groupby(enumerate(names), run):
        first, *rest = (name for _, name in items)
        yield f"{first} to {rest[-1]}" if rest else first
