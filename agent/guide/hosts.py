"""Where a host is, and the path between two."""

import re
from collections.abc import Iterator
from dataclasses import replace
from ipaddress import ip_address, ip_interface

from agent.guide.source import Source
from agent.guide.tables.answer import from_table
from agent.guide.tables.topics import TOPICS, Topic
from agent.guide.wording import NOT_TOLD, Statement, Wording
from agent.question.question import Question
from agent.tools.diagnosis import in_order
from netops.report import Report
from netops.results import Row

_COLUMNS = ("hostname", "ip", "mac", "device", "interface", "vlan")
_DETAILS = {"mac": "mac", "speed": "speed", "duplex": "duplex", "vendor": "maker", "description": "description"}
_NAMING = {"ip": "ip", "vlan": "vlan", "name": "hostname", "who": "hostname"}
_SERVICES = {"https": "tcp/443", "http": "tcp/80", "ssh": "tcp/22", "dns": "udp/53", "telnet": "tcp/23"}


def whereabouts(question: Question, source: Source) -> Statement:
    told = [_place(host, question, source) for host in question.hosts[:3]]
    text = "\n".join(each.text for each in told)
    if question.has("off-network", "unknowable") and not question.has("which"):
        return replace(told[0], text=f"{Wording(question)(NOT_TOLD)} {text}", keys=())
    unread = [word for word in question.unread_words if word not in text.casefold()]
    if len(told) == 1:
        return replace(told[0], unread=unread)
    return Statement(text, (), [row for each in told for row in each.rows], _COLUMNS, unread=unread)


def those_on(question: Question, source: Source) -> Statement:
    """An access point's clients, from its controller. Failing that, whatever else is on the host's port."""
    clients = source.table("wifi-clients", question.selector, essential=False)
    if any((row["ap"] or "").casefold() == question.hosts[0] for row in clients):
        return from_table(TOPICS["wifi-clients"], question.without("attached", "who"), source)
    return of_its_port(TOPICS["attached"], question.without("attached", "who"), source)


def of_its_port(topic: Topic, question: Question, source: Source) -> Statement:
    """A host's traffic, errors or power are those of its port."""
    report = _find(question.hosts[0], question, source)
    if not (row := _only_port(report)):
        return Statement(report.summary, (), report.rows, _COLUMNS)
    there = replace(question, hosts=(), groups={}, devices=[row["device"]], ports=[row["interface"].casefold()])
    told = from_table(topic, there, source)
    place = Wording(question)(
        "{host} is on {device} port {port}.", host=question.hosts[0], device=row["device"], port=row["interface"]
    )
    return replace(told, text=f"{place} {told.text}", keys=())


def way_between(question: Question, source: Source) -> Statement:
    say, ends = Wording(question), in_order(question)
    written = re.search(r"\b(tcp|udp)[ /](?:port )?(\d{1,5})\b|\bport ()(\d{2,5})\b", question.text.casefold())
    flow = f"{written[1] or 'tcp'}/{written[2] or written[4]}" if written else None
    flow = flow or next((_SERVICES[term.word] for term in question.terms if term.word in _SERVICES), "ping")
    report = source.run("path", source=ends[0], destination=ends[-1], flow=flow, at=source.at)
    statuses = {row["status"] for row in report.rows}
    known = bool(report.rows) and "unknown" not in statuses and (not report.status or "broken" in statuses)
    verdict = say.verdict("broken" not in statuses if known and question.has("reach") and question.is_polar else None)
    lines = [line for line in report.summary.splitlines() if not line.startswith("The flow is")]
    if known and not report.status:
        forward = [row for row in report.rows if row["direction"] == "forward"]
        hops = " > ".join(dict.fromkeys(row["device"] for row in forward))
        if question.language == "Indonesian":
            lines = [say("The path from {source} to {goal} is open: {hops}.", source=ends[0], goal=ends[-1], hops=hops)]
    columns = ["direction", "hop", "device", "in_interface", "interface", "status"]
    return Statement(verdict + "\n".join(lines), (), report.rows, columns)


def _find(host: str, question: Question, source: Source) -> Report:
    return source.run("find", target=host, at=source.at)


def _only_port(report: Report) -> Row | None:
    rows = report.rows
    return rows[0] if len(rows) == 1 and rows[0]["place"] == "access" and not rows[0]["ap"] else None


def _in_brief(host: str, report: Report, question: Question) -> Iterator[str]:
    """`find` speaks English, so another language gets its gist first."""
    say = Wording(question)
    for row in report.rows[:1] if question.language == "Indonesian" else ():
        if row["ap"] or row["place"] == "session":
            details = say.cells(row, ("ssid", "signal", "service", "ip"))
            yield say(
                "{host} is online at {device} ({details}).",
                host=host,
                device=row["ap"] or row["device"],
                details=details,
            )
        elif row["device"] and row["interface"]:
            yield say("{host} is on {device} port {port}.", host=host, device=row["device"], port=row["interface"])
        elif not row["device"]:
            yield say("{host} is not online now.", host=host)


def _place(host: str, question: Question, source: Source) -> Statement:
    say, report = Wording(question), _find(host, question, source)
    if not report.rows and not report.problems and question.language == "Indonesian":
        return Statement(say("{host} was not found on any device.", host=host))
    row = _only_port(report)
    # A past tense may be only a manner of asking, and `find`'s summary lacks these three.
    in_past_tense = question.has("past", "uptime") and not question.has("gateway", "duplex", "description")
    of_its_past = question.when or in_past_tense or question.has("move", "before", "when", "how-long")
    if not row or of_its_past or question.has("signal", "wifi", "access-point", "subscriber"):
        return Statement("\n".join([*_in_brief(host, report, question), report.summary]), (), report.rows, _COLUMNS)
    name, *others = dict.fromkeys(filter(None, (row["hostname"], row["ip"], host)))
    who = f"{name} ({', '.join(others)})" if others else name
    if question.has("gateway") and row["gateway"] and row["ip"]:
        own = source.table("addresses", f'"{row["gateway"]}"')
        for each in (each for each in own if each["prefix_length"]):
            if ip_address(row["ip"]) in ip_interface((each["ip"], each["prefix_length"])).network:
                text = say(
                    "The gateway of {host} is {ip}, on {device}.", host=who, ip=each["ip"], device=row["gateway"]
                )
                return Statement(text, [each["ip"], row["gateway"]], [each], ["device", "interface", "ip"])
    details = [column for concept, column in _DETAILS.items() if question.has(concept) and row[column]]
    details += ["description"] if question.has("who", "off-network") and not details and row["description"] else []
    text = say("{host} is on {device} port {port}.", host=who, device=row["device"], port=row["interface"])
    text = f"{text[:-1]}{', ' if row['vlan'] or details else ''}{say.cells(row, ['vlan', *details])}."
    asked = [*details, *(column for concept, column in _NAMING.items() if question.has(concept) and row[column])]
    keys = [say.value(column, row[column]).split()[0] for column in asked if str(row[column]).casefold() != host]
    if not keys or question.has("where", "port", "attached", "switch"):
        keys += [row["device"], row["interface"]]
    elsewhere = bool(question.devices) and row["device"] not in question.devices
    verdict = (
        say.verdict(not elsewhere and row["state"] == "up")
        if question.is_polar and (question.devices or question.has("up"))
        else ""
    )
    return Statement(verdict + text, keys, [row], [*_COLUMNS, *(each for each in details if each != "mac")])
