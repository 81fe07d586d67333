"""Where a host has been, and who has held an address, from the stored MAC, ARP and DHCP tables."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from netops.errors import StoreError
from netops.history import HistoryStore
from netops.history.dropped import Dropped, dropped_since
from netops.history.freshness import last_reading_before
from netops.history.recall import Recall
from netops.history.store import Held, R
from netops.history.surveys import StoreSurvey
from netops.questions.fabric import Fabric
from netops.questions.identity import is_endpoint, same_host_name
from netops.views.schemas import Arp, Dhcp, Mac, Neighbor

_RECENT = 14 * 86_400  # seconds. Older rows are looked at only if there is no later one.
_JUST_BEFORE = 0.002  # seconds: the store keeps the end of a span in milliseconds
_SAME_ROUND = 120  # seconds: two switches are not read in the same instant
_NOT_HELD = ("expired", "waiting")


class Stay(NamedTuple):
    """From the first reading that showed `what` to the last."""

    what: Any
    since: float
    until: float
    current: bool  # no reading has found it gone


class Seat(NamedTuple):
    device: str
    interface: str
    vlan: int | None


class Whereabouts:
    """The store as one survey may use it: it knows nothing after that survey's time, and a stored one adds nothing."""

    def __init__(self, history: HistoryStore, survey: StoreSurvey) -> None:
        self._history, self._survey = history, survey

    def __getattr__(self, name: str) -> Any:
        return getattr(self._history, name)

    def record_sightings(self, sightings: Iterable[Mapping[str, Any]]) -> None:
        if not self._survey.stored:
            self._history.record_sightings(sightings)

    def last_sighting(self, **known: str | None) -> dict[str, Any] | None:
        """The later of what a question has noted and what the stored tables show."""
        noted = self._history.last_sighting(**known)
        if noted and self._survey.at is not None and noted["seen_at"].timestamp() > self._survey.at:
            noted = None
        with suppress(StoreError):
            named = self.addresses(**known)[-1:]
            mac = known.get("mac") or (named[0].row.mac if named else None)
            heard = self._announced(mac, known.get("hostname"))
            mac = mac or (heard[-1].row.mac if heard else None)
            seats = self._stays((Seat(each.row.device, each.row.interface, None), each) for each in heard)
            if mac and (stays := [*self.ports(mac), *seats]):
                last = max(stays, key=lambda stay: stay.until)
                if not noted or last.until > noted["seen_at"].timestamp():
                    names = [each.row.hostname for each in self.rows(Dhcp, mac=mac) if each.row.hostname]
                    names = names or [each.row.neighbor for each in heard if each.row.neighbor]
                    return {
                        **last.what._asdict(),
                        "mac": mac, "ip": named[0].row.ip if named else None, "hostname": names[-1] if names else None,
                        "seen_at": datetime.fromtimestamp(last.until, UTC),
                    }  # fmt: skip
        return noted

    def _announced(self, mac: str | None, name: str | None) -> list[Held[Neighbor]]:
        """An access point or a phone is known to its switch, though no MAC table was ever read."""
        if mac:
            heard = self.rows(Neighbor, mac=mac)
        else:
            heard = (
                [each for each in self.rows(Neighbor) if same_host_name(each.row.neighbor or "", name)] if name else []
            )
        return [each for each in heard if each.row.device in self._survey.inventory and is_endpoint(each.row)]

    def rows(self, schema: type[R], **equal: Any) -> list[Held[R]]:
        until = self._survey.at
        recent = self._history.held(schema, (until or self._history.clock()) - _RECENT, until, **equal)
        return recent or self._history.held(schema, None, until, **equal)

    def dropped_history(self, found: bool) -> list[Dropped]:
        """Of the days that `rows` looks at, or for a host that is not `found`, of any."""
        since = (self._survey.at or self._history.clock()) - _RECENT if found else 0
        return dropped_since(self._history, None, since, "hosts")

    def addresses(self, **known: str | None) -> list[Held[Any]]:
        """The ARP entries and leases with that `mac`, `ip` or `hostname`. The last is the one that held last."""
        arps = [] if "hostname" in known else self.rows(Arp, **known)
        leases = [each for each in self.rows(Dhcp, **known) if each.row.state not in _NOT_HELD]
        both: list[Held[Any]] = [*leases, *arps]
        found = [each for each in both if each.row.mac]
        return sorted(found, key=lambda each: (":" not in each.row.ip, self._holds(each), each.until))

    def holders(self, ip: str) -> list[Stay]:
        """The MACs that have had an address, oldest first."""
        return _merged(self._stays((each.row.mac, each) for each in self.addresses(ip=ip)))

    def ports(self, mac: str) -> list[Stay]:
        """Each `Seat` of a MAC, oldest first. A port with several hosts counts only while no access port has it."""
        by_port: dict[tuple[str, str], list[Held[Mac]]] = defaultdict(list)
        for each in self.rows(Mac, mac=mac):
            if each.row.interface and each.row.kind != "local" and each.row.device in self._survey.inventory:
                by_port[each.row.device, each.row.interface].append(each)
        found: list[Stay] = []
        shared: list[tuple[int, list[Stay]]] = []
        for (device, interface), held in by_port.items():
            # A port is judged as it was when it last had the MAC: an uplink that is down has no neighbour.
            at = self._survey.at if self._holds(held[-1]) else held[-1].until - _JUST_BEFORE
            fabric = Fabric(Recall(self._history, (), self._survey.inventory.values(), at))
            if (kind := fabric.kind(device, interface)) == "uplink":
                continue
            port = fabric.bundle(device, interface)
            stays = self._stays((Seat(device, port, each.row.vlan), each) for each in held)
            if kind == "access" and not fabric.survey.reading(Neighbor, device).failure:
                found += stays
            else:
                shared.append((sum(row.interface == interface for row in fabric.survey.rows(Mac, device)), stays))
        for _, stays in sorted(shared, key=lambda each: each[0]):
            found += [stay for stay in stays if not any(_covers(other, stay) for other in found)]
        return _merged(found)

    def _holds(self, held: Held[Any]) -> bool:
        return held.current or (self._survey.at is not None and held.until > self._survey.at)

    def _stays(self, found: Iterable[tuple[Hashable, Held[Any]]]) -> list[Stay]:
        spans: dict[tuple[str, str], Any] = {}
        stays = []
        for what, held in found:
            end = held.until if self._survey.at is None else min(held.until, self._survey.at)
            if not (held.current and end == held.until):
                if (key := (held.row.view, held.row.device)) not in spans:
                    spans[key] = self._history.read_spans(held.row.view, [held.row.device])
                end = max(held.since, last_reading_before(spans[key], end))
            stays.append(Stay(what, held.since, end, self._holds(held)))
        return stays


def _covers(one: Stay, other: Stay) -> bool:
    middle = (other.since + other.until) / 2
    return one.since - _SAME_ROUND <= middle <= one.until + _SAME_ROUND or (one.current and other.current)


def _merged(stays: Iterable[Stay]) -> list[Stay]:
    """An entry that ages out and comes back is one stay, unless another came between."""
    merged: list[Stay] = []
    last: dict[Hashable, int] = {}
    for stay in sorted(stays, key=lambda each: each.since):
        place = last.get(stay.what)
        if place is not None and (place == len(merged) - 1 or merged[place].until >= stay.since):
            old = merged[place]
            merged[place] = old._replace(until=max(old.until, stay.until), current=old.current or stay.current)
        else:
            last[stay.what] = len(merged)
            merged.append(stay)
    return merged
