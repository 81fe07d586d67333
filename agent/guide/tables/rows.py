"""Rows that join views, or work a figure out of them, so that the question is one of a single table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from ipaddress import ip_interface, ip_network
from operator import itemgetter

from agent.guide.source import Source
from agent.question.question import Question
from netops import identifiers
from netops.platform_registry import platform_title
from netops.questions.identity import Directory
from netops.results import Row

_SETTINGS = {
    "ntp": ("ntp",), "dns": ("dns",), "syslog": ("syslog",), "snmp": ("snmp_host",), "aaa": ("radius", "tacacs"),
    "time-zone": ("time_zone",), "web": ("http", "https"), "remote-access": ("ssh", "telnet", "http", "https"),
    "user": ("user",), "log": ("syslog",),
}  # fmt: skip
_SERVERS = ("ntp", "dns", "syslog", "snmp", "aaa")
_ENDPOINTS = {
    "printer": ("print",),
    "camera": ("cam", "cctv"),
    "phone": ("phone", "voip"),
    "access-point": ("ap", "wap"),
}
_CAPABILITIES = {"phone": "phone", "access-point": "ap"}
_TIERS = ("edge", "border", "core", "distribution", "access")
_OUTSIDE = ("isp", "wan", "internet", "transit", "upstream", "provider")
_WAY_OUT = ("uplink", *_OUTSIDE)
_DEVICE = itemgetter("device")
_READINGS = ["cpu", "memory", "temperature", "clock"]
_TUNNELS = {"l2tp", "sstp", "pptp", "ovpn"}
_EVERYWHERE = ("0.0.0.0/0", "::/0")


def inventory(source: Source, question: Question) -> list[Row]:
    return [
        row | {"device": row["name"], "vendor": platform_title(row["platform"]).split()[0], "name": None}
        for row in source.run("devices", devices=question.selector).rows
    ]


def facts(source: Source, question: Question) -> list[Row]:
    return source.table("facts", question.selector)


def settings(source: Source, question: Question) -> list[Row]:
    rows = source.table("settings", question.selector)
    named = {term.word for term in question.terms} & {row["setting"] for row in rows} - {"user"}
    concepts = list(filter(question.has, _SETTINGS))
    wanted = named or {name for each in concepts if each in (concepts[0], *_SERVERS) for name in _SETTINGS[each]}
    sources = grouped([row for row in rows if row["setting"] == "ssh_from"])
    return [
        row | {"detail": f"from {', '.join(each['value'] for each in sources[row['device']])}"}
        if row["setting"] == "ssh" and row["device"] in sources
        else row
        for row in rows
        if not wanted or row["setting"] in wanted
    ]


def management(source: Source, question: Question) -> list[Row]:
    """The inventory's address. Where that is the end of a tunnel, the device's own."""
    rows = inventory(source, question)
    if not any(row["host"] == "localhost" or row["host"].startswith("127.") for row in rows):
        return rows
    own = grouped([row for row in addresses(source, question) if ":" not in row["ip"]])
    loopbacks = grouped([row for each in own.values() for row in each if row["ip"].endswith("/32")])
    return [
        row | {"host": None, "ip": [each["address"] for each in loopbacks.get(name) or own.get(name) or ()]}
        for row in rows
        if (name := row["device"])
    ]


def config(source: Source, question: Question) -> list[Row]:
    """The lines of a port, or those that have the question's other words."""
    words = [] if question.ports else question.unread_words
    pattern = "|".join(map(re.escape, words)) or "."
    found = []
    for row in source.run("grep", pattern=pattern, devices=question.selector, fresh=True).rows:
        named = re.findall(r"[\w/.-]+", f"{row['section']} {row['line']}")
        port = next((port for port in question.ports if any(_is_port(word, port) for word in named)), None)
        line = f"{row['section']}: {row['line']}" if row["section"] and words else row["line"]
        found.append(row | {"line": line, "interface": port})
    return found


def _is_port(word: str, port: str) -> bool:
    return not word.isdecimal() and identifiers.same_interface(word, port)


def logs(source: Source, question: Question) -> list[Row]:
    rows = source.table("logs", question.selector)
    grave = ("emergency", "alert", "critical", "error", "warning")
    return [row for row in rows if row["severity"] in grave] if question.has("errors", "trouble") else rows


def health(source: Source, question: Question) -> list[Row]:
    """A row for each device, with its highest reading of each kind that is asked for."""
    kinds = list(filter(question.has, _READINGS)) or _READINGS
    rows = (row for row in source.table("health", question.selector) if row["kind"] in kinds)
    found: dict[str, Row] = {}
    for row in sorted((row for row in rows if row["value"] is not None), key=lambda row: row["value"]):
        own = found.setdefault(row["device"], dict.fromkeys((*kinds, "sensor", "detail")) | {"device": row["device"]})
        own[row["kind"]] = row["value"]
        own |= {"sensor": row["name"]} if row["kind"] == "temperature" else {}
        own |= {"detail": row["detail"]} if row["kind"] == "memory" and question.has("free") else {}
    return [row for _, row in sorted(found.items())]


def fans(source: Source, question: Question) -> list[Row]:
    return _parts("fan", source, question)


def power_supplies(source: Source, question: Question) -> list[Row]:
    return _parts("power", source, question)


def _parts(kind: str, source: Source, question: Question) -> list[Row]:
    return [row for row in source.table("health", question.selector) if row["kind"] == kind and row["state"]]


def stack(source: Source, question: Question) -> list[Row]:
    return [row for row in source.table("stack", question.selector) if bool(row["port"]) == question.has("stack-link")]


def neighbors(source: Source, question: Question, essential: bool = True) -> list[Row]:
    """One for each port and neighbour, under its name in the inventory if it has one there."""
    directory = Directory(source.workspace.inventory)
    found: dict[tuple[object, ...], Row] = {}
    for row in source.table("neighbors", question.selector, essential):
        own = directory.called(row["neighbor"]) if row["neighbor"] else None
        far_port = None if identifiers.mac(row["neighbor_interface"]) else row["neighbor_interface"]
        heard = row | {"neighbor": own or row["neighbor"] or row["mac"], "to": own, "neighbor_interface": far_port}
        found.setdefault((row["device"], row["interface"], heard["neighbor"]), heard)
    rows = [row | {"uplink": _leads_up(source, question, row["device"], row["to"])} for row in found.values()]
    if essential and question.ports:  # a neighbour that gives its port as a MAC may know ours by name
        for row in (row for row in rows if row["to"] and not row["neighbor_interface"]):
            theirs = source.table("neighbors", f'"{row["to"]}"', essential=False)
            back = (
                each
                for each in theirs
                if identifiers.same_interface(each["neighbor_interface"] or "", row["interface"])
            )
            row["neighbor_interface"] = next(
                (each["interface"] for each in back if directory.called(each["neighbor"] or "") == row["device"]), None
            )
    if essential and question.has("internet"):
        outside = {(row["device"], row["interface"]) for row in ports(source, question) if row["outside"]}
        return [row for row in rows if (row["device"], row["interface"]) in outside]
    fed = {row["device"] for row in rows if row["uplink"]}  # a switch that hangs off its like has no higher tier
    if question.devices:
        rows = [row | {"uplink": row["uplink"] or bool(row["to"] and row["device"] not in fed)} for row in rows]
    return [row for row in rows if row["to"]] if essential and question.has("switch", "router") else rows


def _leads_up(source: Source, question: Question, device: str, far: str | None) -> bool:
    """Out of the site, if a site is the subject; else to a device of a higher tier."""
    near, other = source.workspace.inventory.get(device), source.workspace.inventory.get(far or "")
    if not (near and other):
        return False
    if _is_of_a_site(question):
        return near.site != other.site
    return near.role in _TIERS and other.role in _TIERS and _TIERS.index(other.role) < _TIERS.index(near.role)


def _is_of_a_site(question: Question) -> bool:
    """A site's uplink leaves it, but "any uplink in the library" may be any switch's."""
    own = "site" in question.groups and not (question.devices or "role" in question.groups)
    return own and not question.has("any", "most", "full", "errors")


def ports(source: Source, question: Question) -> list[Row]:
    """Each with the device that it leads `to`. Only sockets, unless a port is named."""
    rows = source.table("interfaces", question.selector)
    joined = question.has("uplink", "traffic", "errors", "full", "internet") or len(question.devices) > 1
    heard = {(row["device"], row["interface"]): row for row in neighbors(source, question, False)} if joined else {}
    found = []
    for row in rows:
        far = heard.get((row["device"], row["interface"]), {})
        words = (row["description"] or "").casefold().replace("-", " ").split()
        way_out = not set(_WAY_OUT).isdisjoint(words) and not (far.get("to") and _is_of_a_site(question))
        outside = not (set(_OUTSIDE).isdisjoint(words) or far.get("to"))
        leads = {"to": far.get("to"), "uplink": far.get("uplink") or way_out, "outside": outside}
        found.append(row | leads | {"tagged": row["vlans"] if row["mode"] == "trunk" else None})
    kinds = {"ethernet", *(term.word for term in question.terms)}
    return found if question.ports else [row for row in found if row["kind"] in kinds - {"vlan"}]


def counters(source: Source, question: Question) -> list[Row]:
    known, rows = {(row["device"], row["interface"]): row for row in ports(source, question)}, []
    for row in source.table("counters", question.selector):
        if port := known.get((row["device"], row["interface"])):
            rates = [rate for rate in (row["rx_bps"], row["tx_bps"]) if rate is not None]
            load = round(max(rates) / port["speed"] / 1e4, 1) if rates and port["speed"] else None
            sums = {
                "errors": _sum(max(row["rx_errors"] or 0, row["crc_errors"] or 0), row["tx_errors"]),
                "drops": _sum(row["rx_drops"], row["tx_drops"]),
            }
            sums["errors"] = (
                None if row["rx_errors"] is row["crc_errors"] is row["tx_errors"] is None else sums["errors"]
            )
            rows.append(port | row | sums | {"traffic": max(rates, default=None), "load": load})
    return rows


def powered(source: Source, question: Question) -> list[Row]:
    known = {(row["device"], row["interface"]): row for row in ports(source, question)}
    rows = [row for row in source.table("poe", question.selector) if row["interface"]]
    described = [
        row | {"description": known.get((row["device"], row["interface"]), {}).get("description")} for row in rows
    ]
    chosen = question.ports or question.has("down", "free", "disabled")
    return described if chosen else [row for row in described if row["state"] == "on"]


def budgets(source: Source, question: Question) -> list[Row]:
    found = []
    for device, rows in grouped(source.table("poe", question.selector)).items():
        units = [row for row in rows if not row["interface"]]
        watts = _sum(*(row["watts"] for row in rows if row["interface"])) or 0
        budget = _sum(*(row["max_watts"] for row in units))
        used = _sum(*(row["watts"] for row in units)) or watts  # some switches reserve more than is drawn
        share = {"watts_left": budget - used, "in_use": round(100 * used / budget, 1)} if budget else {}
        found.append(
            {"device": device, "watts": watts, "max_watts": budget, "watts_left": None, "in_use": None} | share
        )
    return found


def pools(source: Source, question: Question) -> list[Row]:
    rows = source.table("dhcp", question.selector)
    vlans = {(row["device"], row["pool"]): row["vlan"] for row in rows if row["vlan"]}
    found = []
    for row in (row for row in rows if row["kind"] == "pool"):
        known = row["size"] and row["used"] is not None
        share = {"free": row["size"] - row["used"], "in_use": round(100 * row["used"] / row["size"])} if known else {}
        own = {column: row[column] for column in ("device", "pool", "ranges", "used", "size")}
        found.append(own | {"free": None, "in_use": None, "vlan": vlans.get((row["device"], row["pool"]))} | share)
    return found


def leases(source: Source, question: Question) -> list[Row]:
    return [
        row for row in source.table("dhcp", question.selector) if row["kind"] == "lease" and row["state"] == "bound"
    ]


def ospf(source: Source, question: Question) -> list[Row]:
    heard = {(row["device"], row["interface"]): row["to"] for row in neighbors(source, question, False)}
    return [
        row | {"to": heard.get((row["device"], row["interface"]))} for row in source.table("ospf", question.selector)
    ]


def trees(source: Source, question: Question) -> list[Row]:
    """A row for each port and role, with the VLANs in which it has that role."""
    found: dict[tuple[str, ...], Row] = {}
    for row in source.table("stp", question.selector):
        if (
            row["interface"]
            and row["state"] != "disabled"
            and row["vlan"] in (None, *(question.vlans or [row["vlan"]]))
        ):
            own = {column: row[column] for column in ("device", "interface", "state", "role", "cost")}
            kept = found.setdefault((row["device"], row["interface"], row["state"], row["role"]), own | {"vlans": []})
            kept["vlans"] += [row["vlan"]] if row["vlan"] else []
    return list(found.values())


def roots(source: Source, question: Question) -> list[Row]:
    """The root of a switch's tree is often another switch."""
    own = {row["root"] for row in source.table("stp", question.selector)}
    rows = [row for row in source.table("stp", "all", essential=False) if row["is_root"] and row["root"] in own]
    rows = [row for row in rows if not question.vlans or row["vlan"] in (None, *question.vlans)]
    found = [
        {
            "device": device,
            "role": "root bridge",
            "priority": trees[0]["root_priority"],
            "vlans": sorted({row["vlan"] for row in trees if row["vlan"]}) or None,
        }
        for device, trees in grouped(rows).items()
    ]
    return found + [
        {"device": mac, "role": "root bridge", "vlans": None, "priority": None} for mac in own - {None} if not found
    ]


def addresses(source: Source, question: Question) -> list[Row]:
    rows = [row for row in source.table("addresses", question.selector) if not row["ip"].startswith("fe80")]
    if question.has("gateway"):  # a switch's own address in a VLAN is no gateway
        routers = {row["device"] for row in rows if row["vlan"] is None}
        rows = [row for row in rows if row["device"] in routers and row["vlan"]] or rows
    if question.has("internet"):
        outside = {(row["device"], row["interface"]) for row in ports(source, question) if row["outside"]}
        rows = [
            row for row in rows if (row["device"], row["interface"]) in outside or ip_interface(row["ip"]).is_global
        ]
    rows = _of_the_family(rows, "ip", question, question.has("gateway", "subnet"))
    if any(term.word == "loopback" for term in question.terms):
        rows = [row | {"name": "loopback"} for row in rows if row["interface"].casefold().startswith("lo")]
    return [
        row | {"address": row["ip"], "ip": own.with_prefixlen, "prefix": str(own.network)}
        for row in rows
        if (own := ip_interface((row["ip"], row["prefix_length"]) if row["prefix_length"] else row["ip"]))
    ]


def routes(source: Source, question: Question) -> list[Row]:
    """For an address, the routes that each device would take."""
    rows = [row for row in source.table("routes", question.selector) if row["active"] and row["protocol"] != "local"]
    rows = _of_the_family(rows, "prefix", question, False)
    goals = [each for each in (*question.networks, *question.hosts) if identifiers.prefix(each)]
    if not goals:
        return (
            [row for row in rows if row["prefix"] in _EVERYWHERE]
            if question.has("default", "gateway", "internet")
            else rows
        )
    goal, taken = ip_network(goals[0], strict=False), []
    for own in grouped(rows).values():
        nets = [(ip_network(row["prefix"]), row) for row in own]
        covering = [(net.prefixlen, row) for net, row in nets if goal[0] in net and goal[-1] in net]
        longest = max((length for length, _ in covering), default=0)
        taken += [row | {"goal": goals[0]} for length, row in covering if length == longest]
    return taken


def macs(source: Source, question: Question) -> list[Row]:
    return [row for row in source.table("macs", question.selector) if row["kind"] != "local" and row["interface"]]


def hosts(source: Source, question: Question) -> list[Row]:
    """The MACs that are not behind a link to another device of the inventory."""
    links = {
        (row["device"], row["interface"])
        for row in neighbors(source, question.without("switch", "router"))
        if row["to"]
    }
    interfaces = source.table("interfaces", question.selector)
    links |= {(row["device"], row["lag"]) for row in interfaces if (row["device"], row["interface"]) in links}
    return [row for row in macs(source, question) if (row["device"], row["interface"]) not in links]


def attached(source: Source, question: Question) -> list[Row]:
    """What a port leads to: a device of the inventory, or else its hosts, by name where a lease gives one."""
    heard = neighbors(source, question.without("switch", "router"))
    leased = {row["mac"]: row for row in source.table("dhcp", "all", essential=False) if row["mac"]}
    found = [row | {"name": row["neighbor"]} for row in heard]
    by_mac = {(row["device"], row["mac"]): row for row in found}
    by_ip = {(row["device"], row["ip"]): row for row in found if row["ip"]}
    for row in hosts(source, question):
        lease = leased.get(row["mac"], {})
        if (row["device"], row["mac"]) not in by_mac and (row["device"], lease.get("ip")) not in by_ip:
            found.append(row | {"name": lease.get("hostname"), "ip": lease.get("ip")})
    described = {(row["device"], row["interface"]): row["description"] for row in ports(source, question)}
    return [row | {"description": described.get((row["device"], row["interface"]))} for row in found]


def subscribers(source: Source, question: Question) -> list[Row]:
    rows = source.table("subscribers", question.selector)
    words = {term.word for term in question.terms}
    named = words & {"pppoe", "hotspot", *_TUNNELS} | (_TUNNELS if "vpn" in words else set())
    named |= {"hotspot"} if "captive portal" in words else set()
    return [row for row in rows if not named or row["service"] in named]


def endpoints(source: Source, question: Question) -> list[Row]:
    """The ports whose neighbour or description says that they have such a thing."""
    kind = question.first(*_ENDPOINTS) or "access-point"
    plain = replace(question.without("switch", "router"), ports=())
    heard = {
        (row["device"], row["interface"]): row["neighbor"]
        for row in neighbors(source, plain)
        if _CAPABILITIES.get(kind) in row["capabilities"] and not row["to"]
    }
    found = []
    for row in ports(source, plain):
        words = (row["description"] or "").casefold().replace("-", " ").replace("_", " ").split()
        described = any(
            word.rstrip("0123456789") in (stem, f"{stem}er", f"{stem}era")
            for word in words
            for stem in _ENDPOINTS[kind]
        )
        if name := heard.get((row["device"], row["interface"])) or (described and row["description"]):
            found.append(row | {"name": name})
    return found


def wifi_clients(source: Source, question: Question) -> list[Row]:
    rows = source.table("wifi-clients", question.selector)
    leased = source.table("dhcp", question.selector, essential=False) if rows else []
    names = {row["mac"]: row["hostname"] for row in leased}
    return [row | {"name": names.get(row["mac"])} for row in rows]


def _of_the_family(rows: list[Row], column: str, question: Question, prefers_four: bool) -> list[Row]:
    named = {term.word for term in question.terms} & {"ipv4", "ipv6"}
    own = [row for row in rows if (":" in row[column]) == ("ipv6" in named)]
    return own if len(named) == 1 or (own and prefers_four) else rows


def grouped(rows: Iterable[Row], key: Callable[[Row], str] = _DEVICE) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def _sum(*values: float | None) -> float | None:
    given = [value for value in values if value is not None]
    return round(sum(given), 6) if given else None
