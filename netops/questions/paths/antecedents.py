"""What changed just before a path broke, on the device where it breaks and those that the break names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from ipaddress import IPv4Network, ip_address, ip_network

from netops.errors import StoreError
from netops.history import HistoryStore
from netops.history.preceding.antecedent import Antecedent
from netops.history.preceding.bearing import ADJACENCY, ROUTING, Concern, networks_in
from netops.history.preceding.edits import Topic
from netops.history.preceding.past import LAG, UNWATCHED, Past, Window
from netops.questions.paths.hops import Hop
from netops.questions.routing import Routing, length_of, on_subnet
from netops.views import Survey
from netops.views.schemas import Address, Arp, Interface, Route

_WORD = re.compile(r"\w(?:[\w/.:+-]*\w)?")
_NOTICED = 120  # seconds that the checks may take to see what the path shows
_QUOTED = re.compile(r"`([^`]+)`")


class Breaks:
    def __init__(self, survey: Survey, history: HistoryStore) -> None:
        self._survey = survey
        self._past = Past(survey, history, getattr(survey, "at", None) or history.clock())

    def before(self, hop: Hop, source: str | None, destination: str | None) -> list[Antecedent]:
        """The addresses are those of the packet that does not get on."""
        if hop.status != "broken" or hop.action == "probe" or hop.device not in self._survey.inventory:
            return []
        now, found = self._past.now, []
        named = (word for word in _WORD.findall(hop.note or "") if word in self._survey.inventory)
        devices = [name for name in dict.fromkeys([hop.device, *named]) if self._survey.rows(Interface, name)]
        for device in devices:
            found += self._past.before(self._concern(hop, device, source, destination), Window(now - UNWATCHED))
        with suppress(StoreError):
            if not found and destination and not hop.rule:
                found += self._of_findings(hop, IPv4Network(destination)) if ":" not in destination else ()
                found = found or list(self._on_the_former_way(devices, destination))
        found = found or [each for device in devices for each in self._past.restart(device, Window(now - LAG))]
        return list(dict.fromkeys(found))

    def _of_findings(self, hop: Hop, destination: IPv4Network) -> Iterator[Antecedent]:
        """Where a check has found this very route missing, what changed before its cause."""
        now = self._past.now
        lives = self._past.history.ledger.lives(now, now).by_number
        for life in lives.values():
            row, cause = life.row, lives.get(life.cause or life.number)
            if not cause or life.opened_at > now + _NOTICED or hop.device not in (row["device"], row["far_device"]):
                continue
            lacks_default = row["check"] == "no-default-route" and row["device"] == hop.device and not hop.prefix
            prefixes = networks_in(" ".join(life.parts)) if row["check"] == "route-gone" else ()
            if lacks_default or any(map(destination.overlaps, prefixes)):
                changes = map(Antecedent.of, cause.row.get("changed", ()))
                yield from (each for each in changes if each.earliest <= now and cause.opened_at <= now + _NOTICED)

    def _on_the_former_way(self, devices: Sequence[str], destination: str) -> Iterator[Antecedent]:
        """At both ends of each link that the traffic took, and over which no route leads any more."""
        survey, past, routing, passed = self._survey, self._past, Routing(self._survey), list(devices)
        for device in passed:
            held = past.history.held(Route, past.now - UNWATCHED, past.now, device=device)
            gone = [each.row for each in held if not each.current and each.until <= past.now and each.row.next_hop]
            gone = [row for row in gone if ip_address(destination) in ip_network(row.prefix)]
            used = {row.next_hop for row in survey.rows(Route, device) if row.active}
            for route in (row for row in gone if length_of(row) == max(map(length_of, gone))):
                far = routing.owners(route.next_hop or "")[:1]
                passed += [row.device for row in far if row.device not in passed]
                if route.next_hop in used or not route.interface:
                    continue
                topics: set[Topic] = {*ADJACENCY, "mtu", "bgp" if route.protocol == "bgp" else "ospf"}
                ends = [row for row in survey.rows(Address, device) if row.interface == route.interface] + far
                link = {route.next_hop or "", *(row.ip for row in ends)}
                for row in ends:
                    concern = Concern(row.device, topics, [row.interface], link, networks_in(row.ip))
                    yield from past.before(concern, Window(past.now - UNWATCHED))

    def _concern(self, hop: Hop, device: str, source: str | None, destination: str | None) -> Concern:
        survey, note, is_here = self._survey, hop.note or "", device == hop.device
        words = {*_WORD.findall(note), *((hop.interface, hop.port) if is_here else ())}
        words |= {hop.in_interface} if is_here and hop.rule else set()
        ports = {
            row.interface
            for row in survey.rows(Interface, device)
            if row.interface in words or f"{row.interface} " in note
        }
        if destination and not hop.rule:
            ports |= {row.interface for row in survey.rows(Address, device) if on_subnet(row, destination)}
        topics: set[Topic] = {"filter"} if hop.rule else {"vlan", "mtu", *ROUTING} - {"cost"}
        if re.search(r"forwarding|routing is", note):
            topics.add("forwarding")
        mentioned = networks_in(f"{note} {hop.next_hop or ''}")
        ends = " ".join(filter(None, (destination, source if hop.rule else None)))
        return Concern(
            device, topics, ports,
            peers={str(each.network_address) for each in mentioned if each.prefixlen == 32} - {source, destination},
            networks=networks_in(ends),
            vlans=[*re.findall(r"VLAN (\d+)", note), *([str(hop.vlan)] if hop.vlan else [])],
            macs={row.mac for row in survey.so_far(Arp) if row.mac and row.ip == destination and not hop.rule},
            blamed={*_QUOTED.findall(note), hop.rule or ""},
            lacking=set(_QUOTED.findall(hop.next_step or "")),
        )  # fmt: skip
