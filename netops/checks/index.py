"""A thin index over one run's survey: ports, the far ends of links, the owners of addresses, recent log lines."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Any

from netops import identifiers
from netops.checks.baseline import Baseline
from netops.checks.finding import Excerpt, Finding, Port, Severity
from netops.checks.quoting import quote, quote_log
from netops.checks.segments import Segments
from netops.checks.settings import RECENT_MINUTES, CheckSettings, Threshold
from netops.checks.vendor import LogEvent, Vendor, log_pattern, vendor_of
from netops.history.configs import missing_menus
from netops.inventory import Device
from netops.questions.links import Link, links
from netops.questions.routing import on_subnet
from netops.views import Survey, View
from netops.views.reader import R, readers_of
from netops.views.reading import Failure
from netops.views.record import Record
from netops.views.running import Statement, running_of
from netops.views.schemas import (
    RECORDS,
    Address,
    BgpPeer,
    Config,
    Counters,
    Facts,
    Health,
    Interface,
    Log,
    Neighbor,
    OspfNeighbor,
)

INDEXED = (Facts, Interface, Address, Neighbor)  # the views that the index itself rests on
VIEWS = RECORDS
_WORD = re.compile(r"\w(?:[\w/.+-]*\w)?")


@dataclass
class NetworkIndex:
    """For costly detail from one device, ask `survey.rows(schema, device)` where a symptom points to it."""

    survey: Survey
    settings: CheckSettings
    baseline: Baseline
    started: float
    views: Sequence[str]  # those that the run's checks name
    fingerprint_key: bytes  # equal secrets have equal masks under it, for this one run
    read_again: Callable[[View[Counters], Mapping[str, Sequence[str]]], View[Counters]]  # some ports of each device
    found: list[Finding] = field(default_factory=list)  # by the rules that have run so far
    _lost: dict[tuple[str, str], set[str]] = field(default_factory=dict, init=False)

    @cached_property
    def devices(self) -> dict[str, Device]:
        """Those that are checked. The inventory may have more."""
        return {device.name: device for device in self.survey.devices}

    def vendor(self, device: str) -> Vendor:
        return vendor_of(self.devices[device].platform)

    def limit(self, threshold: Threshold) -> float:
        value: float = getattr(self.settings.thresholds, threshold.name)
        return value

    @cached_property
    def recent_seconds(self) -> float:
        return self.limit(RECENT_MINUTES) * 60

    def rows(self, schema: type[R], device: str | None = None) -> list[R]:
        view = self.survey.view(schema)
        return view.rows if device is None else view.by_device.get(device, [])

    def detail(self, schema: type[R], devices: Iterable[str]) -> list[R]:
        """A view that is read from these devices only."""
        names = [name for name in dict.fromkeys(devices) if name in self.devices]
        self.survey.load(schema, of=names)
        return [row for name in names for row in self.survey.rows(schema, name)]

    def can_read(self, schema: type[Record], device: str) -> bool:
        return schema in readers_of(self.devices[device].platform)

    def has_detail(self, schema: type[Record], device: str) -> bool:
        return self.survey.has_read(schema, device) and bool(self.survey.rows(schema, device))

    def detail_failure(self, schema: type[Record], device: str, kind: str = "") -> str | None:
        """Why such a view is not whole, or its rows of one kind are not, if it was asked for."""
        failure = self.survey.has_read(schema, device) and self.survey.reading(schema, device).failure
        is_spared = failure and kind and failure.confined_to and kind not in failure.confined_to
        return failure.reason if failure and not is_spared else None

    @cached_property
    def routers(self) -> list[str]:
        """The devices that have a routing neighbour, or IPv4 addresses on several interfaces."""
        return [
            name
            for name in self.devices
            if len(self.rows(OspfNeighbor, name)) + len(self.rows(BgpPeer, name))
            or len({row.interface for row in self.rows(Address, name) if ":" not in row.ip}) > 1
        ]

    @cached_property
    def segments(self) -> Segments:
        return Segments(self.survey, self.ports, self.far_ends)

    def view(self, name: str) -> View[Any]:
        return self.survey.view(VIEWS[name])

    def failure(self, device: str, view: str) -> Failure | None:
        """The BGP routes that a full table costs are no failure here, since no check needs them."""
        failure = self.survey.reading(VIEWS[view], device).gap if device in self.devices else None
        if view == "config" and not failure and (menus := self.lacking_menus(device)):
            reason = f"Its export lacks {', '.join(dict.fromkeys(menus.values()))}."
            return Failure("device_error", reason, partial=True, lasting=True)
        return failure

    def rejection(self, device: str, view: str) -> str | None:
        results = self.view(view).evidence(device)
        return next((f"`{each.command}`: {each.error}" for each in results if each.status == "device_error"), None)

    def parts_read(self, device: str, view: str) -> set[str]:
        """How much of a view was read, in words that two runs can compare."""
        rows = self.view(view).by_device.get(device)
        if rows is None:
            return set()
        parts = {"some"} | ({"rows"} if rows else set()) | (set() if self.failure(device, view) else {"all"})
        if view == "config":
            parts |= self.vendor(device).menus.keys() - self.lacking_menus(device).keys()
        for row in rows if view == "health" else ():
            parts |= {row.kind, f"{row.kind} {row.name}"} if has_verdict(row) else set()
        return parts

    def lost(self, device: str, view: str) -> set[str]:
        """The parts that an earlier run read, and that can no longer be."""
        if (device, view) not in self._lost:
            self._lost[device, view] = self._find_lost(device, view)
        return self._lost[device, view]

    def _find_lost(self, device: str, view: str) -> set[str]:
        """Rows and sensors come and go by themselves, so only a failure or a rejected command can have lost them."""
        failure = self.failure(device, view)
        # The evidence is looked at last, since the watcher keeps it packed.
        known = self.baseline.readable(device, view)
        missing = set(known) - self.parts_read(device, view) if known else set()
        if not missing or not (failure or self.rejection(device, view)):
            return set()
        if self.has_view(device, view):
            missing.discard("rows")
        if not failure:
            missing -= {"all", "some"}
        return missing if failure and not failure.lasting else {part for part in missing if " " not in part}

    def config(self, device: str) -> Statement | None:
        """Its running config, which is read now if it has not been."""
        return running_of(self.survey, device)

    def lacking_menus(self, device: str) -> dict[str, str]:
        """For each check that needs a menu which the device failed to export, that menu."""
        missing = self._missing_menus.get(device, ())
        return {check: menu for check, menus in self.vendor(device).menus.items() for menu in menus if menu in missing}

    @cached_property
    def _missing_menus(self) -> dict[str, tuple[str, ...]]:
        return {row.device: missing_menus(self.devices[row.device].platform, row.text) for row in self.rows(Config)}

    def has_read(self, device: str, *views: str) -> bool:
        return device in self.devices and not any(self.failure(device, name) for name in views)

    def has_view(self, device: str, view: str) -> bool:
        return device in self.view(view).by_device

    def answered(self, device: str) -> bool:
        return any(self.has_view(device, view) for view in self.views)

    @cached_property
    def unreachable(self) -> dict[str, str]:
        """The devices that gave no answer at all, with the reason."""
        view = self.survey.view(Interface)
        return {
            name: failure.reason
            for name, failure in view.failures.items()
            if failure.status == "unreachable" and not failure.partial
        }

    @cached_property
    def occupied(self) -> set[str]:
        """The devices that had no session to spare, because another Palapa of this home held it."""
        first = ((name, result) for name in self.devices for result in self.survey.view(Facts).evidence(name)[:1])
        return {name for name, result in first if result.login_fault and result.login_fault.kind == "no free session"}

    @cached_property
    def ports(self) -> dict[Port, Interface]:
        return {(row.device, row.interface): row for row in self.rows(Interface)}

    @cached_property
    def neighbors(self) -> list[Link]:
        return links(self.survey)

    @cached_property
    def far_ends(self) -> dict[Port, tuple[str, str | None]]:
        """For each port that now leads to a switch or a router, that device's name and port."""
        ends: dict[Port, tuple[str, str | None]] = {}
        for link in self.neighbors:
            if link.far_device or (not link.to_endpoint and {"bridge", "router"} & set(link.capabilities)):
                ends[link.device, link.interface] = link.far_name, link.far_interface
                if link.far_device and link.far_interface:
                    ends[link.far_device, link.far_interface] = link.device, link.interface
        # Neighbours are heard on the members of a LAG, and the LAG leads where they do.
        for end, (far, far_port) in list(ends.items()):
            if bundle := self.logical(end):
                far_bundle = self.logical((far, far_port or ""))
                ends.setdefault((end[0], bundle.interface), (far, far_bundle.interface if far_bundle else None))
        return ends

    @cached_property
    def known_ends(self) -> dict[Port, tuple[str, str | None]]:
        """`far_ends`, and those of earlier runs for the ports that hear nobody now."""
        return {end: (far, far_port) for end, far, far_port in self.baseline.links()} | self.far_ends

    def ends_of(self, finding: Finding) -> list[Port]:
        """The ports of the link that a finding is about."""
        if not finding.port:
            return []
        near = finding.device, finding.port
        far, far_port = self.known_ends.get(near, (finding.far_device, finding.far_subject))
        return [near, (far, far_port)] if far and far_port else [near]

    def logical(self, end: Port) -> Interface | None:
        """The LAG that a port is a member of, or else the port."""
        port = self.ports.get(end)
        return self.ports.get((end[0], port.lag), port) if port and port.lag else port

    @cached_property
    def owners(self) -> dict[str, list[Address]]:
        """Who has each address configured."""
        owners = defaultdict(list)
        for row in self.rows(Address):
            owners[row.ip].append(row)
        return dict(owners)

    def owner(self, ip: str | None) -> str | None:
        """The device with this address, if that is clear."""
        names = {row.device for row in self.owners.get(ip or "", ())}
        names = names or self._hosts.get(ip or "", set())
        return next(iter(names)) if len(names) == 1 else None

    @cached_property
    def _hosts(self) -> dict[str, set[str]]:
        hosts = defaultdict(set)
        for device in self.survey.inventory.values():
            hosts[device.host].add(device.name)
        return hosts

    def interface_toward(self, device: str, ip: str | None) -> str | None:
        """The interface in whose subnet the address lies, be it up or down."""
        if not (address := identifiers.ip(ip)):
            return ip if (device, ip) in self.ports else None
        return next((row.interface for row in self.rows(Address, device) if on_subnet(row, address)), None)

    def recent(self, event: LogEvent) -> Iterator[Log]:
        """The log lines of the last minutes that tell of the event. A line of unknown age is not among them."""
        return (row for row in self._recent if self._tells_of(row, event))

    def undated(self, device: str, event: LogEvent) -> list[Log]:
        """The lines that tell of the event and may be recent: no line that is known to be old comes after them."""
        late = takewhile(lambda row: (row.age or 0) <= self.recent_seconds, reversed(self.rows(Log, device)))
        return [row for row in late if row.age is None and self._tells_of(row, event)][::-1]

    @cached_property
    def _recent(self) -> list[Log]:
        return [row for row in self.rows(Log) if row.age is not None and row.age <= self.recent_seconds]

    def _tells_of(self, line: Log, event: LogEvent) -> bool:
        return bool(log_pattern(self.devices[line.device].platform, event).match(f"{line.topic or ''} {line.message}"))

    def ports_in(self, line: Log) -> list[str]:
        """The device's own interfaces that a log line names, however it abbreviates them."""
        words = self._words.get(line.device, _WORD).findall(line.message)
        named = (self._spellings.get((line.device, identifiers.interface_key(word))) for word in words)
        return list(dict.fromkeys(filter(None, named)))

    @cached_property
    def _words(self) -> dict[str, re.Pattern[str]]:
        """Where users name the interfaces, one such as `lan A` or `ether1 (ISP)` counts as a single word."""
        odd = defaultdict(list)
        for device, name in sorted(self.ports, key=lambda end: -len(end[1])):
            if not _WORD.fullmatch(name):
                odd[device].append(rf"{re.escape(name)}(?![\w/+-])")
        return {device: re.compile("|".join([*names, _WORD.pattern])) for device, names in odd.items()}

    @cached_property
    def _spellings(self) -> dict[Port, str]:
        return {
            (device, identifiers.interface_key(name)): name
            for (device, name), port in self.ports.items()
            if port.kind in ("ethernet", "lag", "other")
        }

    def quote(self, schema: type[Record], device: str, subject: str = "", detail: str = "") -> tuple[Excerpt, ...]:
        results = self.survey.reading(schema, device).evidence if device in self.devices else []
        return quote(results, subject, detail)

    def quote_address(self, row: Address) -> tuple[Excerpt, ...]:
        return self.quote(Address, row.device, detail=rf"(?<![\d.]){re.escape(row.ip)}(?!\d)")[:1]

    def quote_log(self, lines: Sequence[Log]) -> tuple[Excerpt, ...]:
        return quote_log(self.survey.view(Log).evidence(lines[0].device), lines) if lines else ()

    def about_port(
        self, check: str, severity: Severity, end: Port, message: str, evidence: tuple[Excerpt, ...]
    ) -> Finding:
        far, far_port = self.known_ends.get(end, (None, None))
        return Finding(check, severity, *end, message, evidence, far, far_port, port=end[1])

    def label(self, end: Port) -> str:
        """What is on a port, in brackets after a space, or nothing."""
        far, port = self.known_ends.get(end), self.ports.get(end)
        words = f"to {far[0]} {far[1] or ''}".strip() if far else port.description if port else None
        return f" ({words})" if words else ""


def has_verdict(reading: Health) -> bool:
    return reading.value is not None or (reading.state is not None and reading.kind != "clock")
