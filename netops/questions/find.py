"""Where a host is, as rows and in words."""

from dataclasses import replace
from itertools import chain

from netops.history import HistoryStore
from netops.questions.fabric import Fabric
from netops.questions.find_labelled import host_on, labelled_ports, state_of
from netops.questions.find_subscriber import offline, online, sessions_of
from netops.questions.find_wireless import Wireless, may_be_wireless, radio_columns, radio_words
from netops.questions.hosts import Host, Target, maker, resolve
from netops.questions.identity import Directory
from netops.questions.locate import Leads, Location, edge_sightings, locate, still_there
from netops.questions.wording import dead_end, last_seen
from netops.report import Report, Section
from netops.results import Row
from netops.views import Survey
from netops.views.schemas import Address, Arp, Facts, Interface, Neighbor
from netops.views.schemas.subscribers import Subscriber
from netops.views.schemas.wifi import WifiClient
from netops.wording import count, some

FEW_DEVICES = 30  # up to here every table is read, which also shows a MAC that is on two ports
_AT_PORT = ("access", "shared")
_IDENTITY = ("model", "version", "serial")
_NOWHERE = ("gone", "unknown")
_FOLLOWED = 4  # of the sessions under one name, to their ports
_SHOWN = (
    *(
        "place",
        "user",
        "mac",
        "ip",
        "hostname",
        "device",
        "interface",
        "vlan",
        "vrf",
        "service",
        "ap",
        "ssid",
        "signal",
    ),
    *("state", "speed", "description"),
)
_SHOWN_IF_GONE = ("last_device", "last_interface", "poe", "reason")
_COLUMNS = (
    *("mac", "ip", "device", "interface", "vlan", "place", "hostname", "maker", "vrf", "gateway", "state", "speed"),
    *("duplex", "description", "neighbor", "macs_on_port", "last_device", "last_interface", "last_seen"),
    *("poe", "ap", "radio", "ssid", "signal", "user", "service", "reason"),
)


def find(
    survey: Survey, history: HistoryStore, target: Target, uplinks: bool = False, leads: Leads | None = None
) -> Report:
    """With `uplinks`, every port that has learnt the MAC gets a row. `leads` are asked before any other device."""
    fabric, every_table = Fabric(survey), uplinks or len(survey.chosen) <= FEW_DEVICES
    wireless = Wireless(survey, history, every_table)
    rows: list[Row] = []
    lines: list[str] = []
    if named := Directory(survey.inventory.values()).called(target.value):
        rows, lines = _device(fabric, named, target)
    hosts = [] if rows else (leads and still_there(survey, target, leads)) or resolve(survey, target, every_table)
    if not rows and not hosts and target.kind == "ip":
        owners = [row.device for row in survey.everywhere(Address) if row.ip == target.value]
        rows, lines = _device(fabric, owners[0], target) if owners else ([], [])
    places = {host: locate(fabric, host, every_table) for host in hosts}
    sessions = [] if rows else _sessions(fabric, target, places, every_table)
    if sessions and not any(places.values()):
        hosts = [_host_of(survey, each) for each in sessions[:_FOLLOWED] if each.mac]
    elif not rows and not hosts and target.kind == "hostname":
        hosts = wireless.hosts_called(target) or _labelled_hosts(fabric, target, lines)
    if not sessions and not rows and not hosts and (last := history.last_sighting(**{target.kind: target.value})):
        hosts = [Host(last["mac"], last["ip"], last["hostname"])]
        lines.append(f"No table has {target.value} now. It last belonged to {last['mac']}.")
    elif len(hosts) > 1:
        lines.append(_several(target, hosts))
    for host in hosts:
        located = places[host] if host in places else locate(fabric, host, every_table)
        client = wireless.client(host.mac, bool(located)) if may_be_wireless(fabric, host, located) else None
        if located or client or not sessions:
            found, said = _host(fabric, history, host, located, client)
            rows += [row for row in found if uplinks or row["place"] != "uplink"]
            lines += said
    if sessions:
        told = list(map(online, sessions))
        rows, lines = [*(_whole(row) for row, _ in told), *rows], [*(line for _, line in told), *lines]
    elif all(row["place"] in _NOWHERE for row in rows):
        rows, lines = _missing(fabric, history, wireless, target, rows, lines)
    if not rows and target.kind == "mac":
        # A device's own MACs are in nobody's table until it sends from them.
        own: list[Interface | Facts] = [*survey.everywhere(Interface), *survey.everywhere(Facts)] if every_table else []
        if owner := next((row for row in own if row.mac == target.value), None):
            location = Location("device", owner.device, owner.interface if isinstance(owner, Interface) else None)
            rows, lines = _host(fabric, history, hosts[0], [location])
    rows.sort(key=lambda row: (row["place"] == "uplink", row["place"] != "session", row["place"] != "access"))
    if not rows:
        lines = [_not_found(survey, target)]
    elif unread := survey.unread():
        lines.append(f"Could not ask {some(unread)}.")
    history.record_sightings(chain(edge_sightings(fabric), (row for row in rows if row["place"] in _AT_PORT)))
    shown = (*_SHOWN, *(_SHOWN_IF_GONE if rows and rows[0]["place"] in _NOWHERE else ()))
    columns = [column for column in shown if any(row[column] is not None for row in rows)]
    problems = survey.problems()
    sections = [Section(rows=rows, columns=columns)] if rows else []
    return Report("\n".join(lines), sections, problems, 1 if problems else 0, rows, header=_COLUMNS)


def _whole(row: Row) -> Row:
    return dict.fromkeys(_COLUMNS) | row


def _sessions(
    fabric: Fabric, target: Target, places: dict[Host, list[Location]], every_table: bool
) -> list[Subscriber]:
    """A host that is on a plain wired port, with an address, is no subscriber's."""
    if not any(places.values()):
        return sessions_of(fabric.survey, target)
    if all(host.arps and not may_be_wireless(fabric, host, found) for host, found in places.items()):
        return []
    gateways = {entry.device for host in places for entry in host.arps}
    return sessions_of(fabric.survey, target, None if every_table else gateways or None)


def _host_of(survey: Survey, session: Subscriber) -> Host:
    arps = tuple(row for row in survey.so_far(Arp) if row.mac == session.mac)
    return Host(session.mac or "", session.ip, arps=arps)


def _labelled_hosts(fabric: Fabric, target: Target, lines: list[str]) -> list[Host]:
    ports = [port for port in labelled_ports(fabric.survey, target.value) if port.state == "up"]
    hosts = [host for port in ports if (host := host_on(fabric, port, target.value))]
    lines += [f"Only a port's description has the name {target.value}."] if hosts else []
    return hosts


def _missing(
    fabric: Fabric, history: HistoryStore, wireless: Wireless, target: Target, rows: list[Row], lines: list[str]
) -> tuple[list[Row], list[str]]:
    """For a host that is on no port: what its last port, its controller or its router says of it."""
    survey, first = fabric.survey, rows[0] if rows else _whole({})
    known = first["last_device"] in survey.inventory and fabric.interface(first["last_device"], first["last_interface"])
    name = first["hostname"] or (target.value if target.kind == "hostname" else None)
    port = known or next(iter(labelled_ports(survey, name) if name else ()), None)
    blank = {"hostname": name, "place": "unknown" if survey.unread() else "gone"}
    if port:
        columns, said = state_of(survey, history, port)
        if not known:
            lines = [*lines, f"The description of {port.device} {port.interface} names {name}. That port is {said}."]
        elif columns["poe"] and port.state != "up":
            lines = [*lines, f"The port is {said}."]
        if not known or port.state != "up":
            rows = [first | (blank if not rows else {}) | columns, *rows[1:]]
    if name and (managed := wireless.controller_says(name)):
        lines = [*lines, f"{name} is {'' if managed[1] else 'not '}connected to its controller, {managed[0]}."]
        rows = rows or [first | blank | {"last_device": managed[0]}]
    if not known and (left := offline(survey, history, target)):
        rows, lines = [first | {key: value for key, value in left[0].items() if value}, *rows[1:]], [left[1], *lines]
    return rows, lines


def _several(target: Target, hosts: list[Host]) -> str:
    vrfs = [host.arps[0].vrf if host.arps else None for host in hosts]
    apart = target.kind != "ip" or (None not in vrfs and len(set(vrfs)) == len(vrfs))
    return f"{len(hosts)} hosts have {target.value}" + ("." if apart else ": it may be a duplicate address.")


def _not_found(survey: Survey, target: Target) -> str:
    asked = len(set(survey.chosen).difference(unread := survey.unread()))
    devices = count(asked, "device")
    hint = (
        " Names come from DHCP, neighbours, port descriptions and subscribers: try its address."
        if target.kind == "hostname"
        else ""
    )
    if not unread:
        return f"{target.value} was not found on {devices}.{hint}"
    rest = f"The other {devices} did not have it." if asked else "No device gave a full answer."
    return f"Cannot tell where {target.value} is: could not ask {some(unread)}. {rest}{hint if asked else ''}"


def _device(fabric: Fabric, device: str, target: Target) -> tuple[list[Row], list[str]]:
    """Nothing if it cannot be read, so that it is looked for as any host is."""
    survey = fabric.survey
    survey.load(Facts, Address, Interface, Neighbor, of=[device])
    addresses = survey.rows(Address, device)
    own = next((row for row in addresses if row.ip in (target.value, survey.inventory[device].host)), None)
    if not (own := own or (next(iter(addresses), None) if target.kind == "hostname" else None)):
        return [], []
    interface = fabric.interface(device, own.interface)
    facts = next(iter(survey.rows(Facts, device)), None)
    mac = (interface and interface.mac) or (facts and facts.mac)
    row = _row(fabric, Host(mac or "", own.ip), Location("device", device, own.interface)) | {"vrf": own.vrf}
    heard = some(dict.fromkeys(f"{each.neighbor} on {each.interface}" for each in survey.rows(Neighbor, device)))
    said = f"{device} is a device of the inventory, with {own.ip} on {own.interface}."
    if known := [f"{name} {value}" for name in _IDENTITY if facts and (value := getattr(facts, name))]:
        said += f" It has {', '.join(known)}."
    return [row], [said + (f" Its neighbours: {heard}." if heard else "")]


def _host(
    fabric: Fabric, history: HistoryStore, host: Host, found: list[Location], client: WifiClient | None = None
) -> tuple[list[Row], list[str]]:
    if client:
        return _client(fabric, host, found, client)
    if found and found[0].place == "device" and host.ip:
        owned = (row for row in fabric.survey.rows(Address, found[0].device) if row.ip == host.ip)
        found[0] = replace(found[0], interface=next((row.interface for row in owned), found[0].interface))
    rows = [_row(fabric, host, each) for each in found]
    last = None if found and found[0].place in (*_AT_PORT, "device") else history.last_sighting(mac=host.mac)
    if last:
        host = replace(host, ip=host.ip or last["ip"], hostname=host.hostname or last["hostname"])
    if not rows and (last or host.arps or host.lease or host.ip):
        rows = [_row(fabric, host, None)]
    if not rows:
        return [], []
    who = _who(rows[0])
    places = [_where(fabric, each, row) for each, row in zip(found, rows, strict=False) if each.place != "uplink"]
    lines = [f"{who} is {', and also '.join(places) or _nowhere(fabric, host)}."]
    if last:
        rows[0] |= {"last_device": last["device"], "last_interface": last["interface"]}
        rows[0]["last_seen"] = last["seen_at"].isoformat(timespec="seconds")
        lines.append(f"{last_seen(fabric, last)}.")
    return rows, lines


def _client(fabric: Fabric, host: Host, found: list[Location], client: WifiClient) -> tuple[list[Row], list[str]]:
    """A client whose traffic no switch has seen is still on its radio."""
    rows = [_row(fabric, host, each) for each in found or [Location("access", client.device, client.interface)]]
    rows[0] |= radio_columns(client)
    lines = [f"{_who(rows[0])} is {radio_words(client)}."]
    if found and (found[0].device, found[0].interface) != (client.device, client.interface):
        lines.append(f"By cable it is {_where(fabric, found[0], rows[0])}.")
    return rows, lines


def _row(fabric: Fabric, host: Host, location: Location | None) -> Row:
    entry = next((row for row in host.arps if row.ip == host.ip), None)
    row: Row = dict.fromkeys(_COLUMNS)
    row |= {"ip": host.ip, "hostname": host.hostname}
    if host.mac:
        row |= {"mac": host.mac, "maker": maker(host.mac)}
    if entry:
        gateway = max((each.device for each in host.arps), key=lambda name: len(fabric.survey.rows(Arp, name)))
        row |= {"vrf": entry.vrf, "gateway": gateway, "vlan": entry.vlan}
    if location is None:
        return row | {"place": "unknown" if fabric.survey.unread() else "gone"}
    row |= {"place": location.place, "device": location.device, "interface": location.interface}
    if port := fabric.interface(location.device, location.interface):
        row |= {"state": port.state, "speed": port.speed, "duplex": port.duplex, "description": port.description}
    if seen := location.sighting:
        row |= {"vlan": seen.vlan or row["vlan"], "neighbor": seen.port.neighbor_name, "macs_on_port": seen.port.macs}
        if seen.port.neighbor and seen.port.neighbor.mac == host.mac:
            row["hostname"] = row["hostname"] or seen.port.neighbor.neighbor
    return row


def _who(row: Row) -> str:
    name, *rest = filter(None, (row["hostname"], row["ip"], row["mac"], row["maker"]))
    return f"{name} ({', '.join(rest)})" if rest else str(name)


def _where(fabric: Fabric, location: Location, row: Row) -> str:
    at = f"{location.device} {location.interface}" + (f", VLAN {row['vlan']}" if row["vlan"] else "")
    if location.sighting is None:
        return f"{location.device} itself" + (f", on {location.interface}" if location.interface else "")
    port = location.sighting.port
    if location.place == "access":
        other = port.neighbor and port.neighbor.mac != row["mac"] and port.neighbor.neighbor != row["hostname"]
        speed = f" at {row['speed']} Mbit/s" if row["speed"] else ""
        state = f"; the port is {row['state']}{speed}" if row["state"] else ""
        return f"on {at}{f', through {port.neighbor_name}' if other else ''}{state}"
    if location.place == "shared":
        if fabric.survey.reading(Neighbor, port.device).failure:
            return f"on or behind {at}: that device's neighbours could not be read, so the port may be an uplink"
        return (
            f"on or behind {at}. That port has {count(port.macs, 'MAC')}, and may lead to a switch, "
            "an access point or a hypervisor that does not announce itself"
        )
    return f"behind the uplink {at}, not on it. {dead_end(fabric, port)}"


def _nowhere(fabric: Fabric, host: Host) -> str:
    traces = [f"{entry.device} has an ARP entry for it on {entry.interface}" for entry in host.arps[:1]]
    traces += [f"{host.lease.device} has a DHCP lease for it"] if host.lease else []
    if fabric.survey.unread():
        return "; ".join(["on no port of the devices that answered", *traces])
    return "; ".join(["on no switch port now: it is off, unplugged or silent", *traces])
