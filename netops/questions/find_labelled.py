"""A host that no table names, by the port whose description does."""

import re

from netops.history import HistoryStore
from netops.history.times import clock_time, iso_time
from netops.identifiers import same_interface
from netops.questions.extras import extra_rows, moment_of
from netops.questions.fabric import Fabric
from netops.questions.hosts import Host
from netops.questions.powered import LINK_LOST, is_powering, names, power_words
from netops.results import Row
from netops.views import Survey
from netops.views.schemas import Arp, Interface, Log, Mac, Poe

_MOST_PORTS = 4  # a word that is on more is no name


def labelled_ports(survey: Survey, name: str) -> list[Interface]:
    """Those with a link first. A description that is just the name beats one that holds it."""
    ports = extra_rows(survey, Interface, survey.chosen)
    found = [row for row in ports if row.kind == "ethernet" and names(row.description, name)]
    found = [row for row in found if (row.description or "").casefold() == name.casefold()] or found
    return sorted(found, key=lambda row: row.state != "up") if len(found) <= _MOST_PORTS else []


def host_on(fabric: Fabric, port: Interface, name: str) -> Host | None:
    """The one host that a port has, or else the one that announces itself there."""
    survey = fabric.survey
    macs = {row.mac for row in survey.rows(Mac, port.device) if row.interface == port.interface and row.kind != "local"}
    found = fabric.port(port.device, port.interface)
    mac = (
        macs.pop() if len(macs) == 1 else found.neighbor.mac if found.neighbor and found.neighbor.mac in macs else None
    )
    if not mac or found.kind == "uplink":
        return None
    arps = tuple(row for row in survey.so_far(Arp) if row.mac == mac)
    return Host(mac, min((row.ip for row in arps), key=lambda ip: ":" in ip, default=None), name, arps)


def state_of(survey: Survey, history: HistoryStore, port: Interface) -> tuple[Row, str]:
    """What a port says of the host that is missing from it. The words follow the port's name and `is`."""
    power = next((row for row in extra_rows(survey, Poe, [port.device]) if row.interface == port.interface), None)
    row: Row = {"last_device": port.device, "last_interface": port.interface, "state": port.state}
    row |= {"description": port.description, "poe": power.state if power else None}
    said = port.state + (f" ({port.reason})" if port.reason else "")
    if port.state == "up":
        return row, said + (f", and draws {power.watts:g} W" if power and power.watts and is_powering(power) else "")
    if lost := _link_lost(survey, history, port):
        row["last_seen"] = iso_time(lost)
        said += f" since {clock_time(lost)}"
    return row, ", and ".join(filter(None, (said, power_words(power))))


def _link_lost(survey: Survey, history: HistoryStore, port: Interface) -> float | None:
    for line in reversed(extra_rows(survey, Log, [port.device])):
        words = re.findall(r"[\w/.+-]*\w", line.message) if LINK_LOST.search(line.message) else ()
        if line.age is not None and any(same_interface(port.interface, word) for word in words):
            return moment_of(survey, history, line, line.age)
    return moment_of(survey, history, port, port.last_change)
