"""Each end of a routed link as OSPF sees it, and the ways in which two of them can differ."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from netops.checks.finding import Excerpt, quote_config
from netops.checks.index import NetworkIndex
from netops.checks.segments import cidr
from netops.mending.links import SetMtu
from netops.mending.ospf import SetOspf
from netops.mending.remedy import Remedy
from netops.views.running import Statement, secrets_differ
from netops.views.schemas import Address, Interface, OspfNeighbor
from netops.views.schemas.ospf import OspfIntent, OspfInterface

ELECTING = ("broadcast", "non-broadcast")  # the network types that have a designated router
_SHOWN_BY = "area|timer|network.?type|passive|authentication|key|mtu"


@dataclass(frozen=True, eq=False)
class End:
    address: Address
    settings: OspfInterface | None  # None where OSPF is not enabled
    lines: Mapping[str, Statement] = field(default_factory=dict)

    @property
    def device(self) -> str:
        return self.address.device

    @property
    def place(self) -> str:
        return f"{self.device} {self.address.interface}"

    @property
    def silence(self) -> str | None:
        """The setting for which it sends no hellos."""
        if not self.settings:
            return "enabled"
        return "shutdown" if "shutdown" in self.lines else "passive" if self.settings.passive else None

    def value(self, name: str) -> object:
        if name == "key":
            return self.lines["key"].secret if "key" in self.lines else None
        return getattr(self.settings, name, None)

    def remedy(self, setting: str, like: OspfInterface) -> Remedy:
        address = self.address
        if setting == "mtu":
            return SetMtu(self.device, address.interface, like.mtu or 0)
        return SetOspf(self.device, address.interface, cidr(address), address.vrf, setting, like, self.lines)


class Setting(NamedTuple):
    title: str
    usual: object = None
    unit: str = ""
    agree: Callable[[End, End], bool] = lambda one, other: False  # though the values differ


def _hashes_may_agree(one: End, other: End) -> bool:
    kinds = {one.value("authentication"), other.value("authentication")}
    return "key-chain" in kinds and not kinds & {"none", "simple"}


def _share_a_key(one: End, other: End) -> bool:
    ids = [set(end.settings.key_ids) for end in (one, other) if end.settings]
    return not all(ids) or bool(ids[0] & ids[1])


def _keys_may_agree(one: End, other: End) -> bool:
    comparable = all(one.value(name) == other.value(name) for name in ("authentication", "key_ids"))
    keyed = one.value("authentication") != "none"
    return not (comparable and keyed and secrets_differ(one.lines.get("key"), other.lines.get("key")))


SETTINGS = {
    "area": Setting("area", "0.0.0.0"),
    "area_type": Setting("area type", "normal", agree=lambda one, other: one.value("area") != other.value("area")),
    "hello": Setting("hello interval", 10, " s"),
    "dead": Setting("dead interval", 40, " s"),
    "network_type": Setting(
        "network type",
        agree=lambda *ends: len({end.value("network_type") in ELECTING for end in ends}) == 1,
    ),
    "authentication": Setting("authentication", "none", agree=_hashes_may_agree),
    "key_ids": Setting("authentication key ID", (1,), agree=_share_a_key),
    "key": Setting("authentication key", agree=_keys_may_agree),
    # It is the end with the smaller MTU that refuses the other's database.
    "mtu": Setting("MTU", 1500, agree=lambda *ends: bool(min(ends, key=_mtu).value("mtu_ignore"))),
}


def _mtu(end: End) -> int:
    return (end.settings and end.settings.mtu) or 0


def differences(one: End, other: End) -> list[str]:
    return [
        name
        for name, setting in SETTINGS.items()
        if None not in (values := {one.value(name), other.value(name)}) and len(values) > 1
        if not setting.agree(one, other)
    ]


def both_values(name: str, odd: End, right: End) -> str:
    title, _, unit, _ = SETTINGS[name]
    if name == "key":
        return f"{title} on {odd.device} is not the one on {right.device}"
    values = (end.value(name) for end in (odd, right))
    here, there = (", ".join(map(str, each)) if isinstance(each, tuple) else f"{each}{unit}" for each in values)
    return f"{title} is {here} on {odd.device} and {there} on {right.device}"


def readable_routers(index: NetworkIndex) -> list[str]:
    """Where the neighbours cannot be read, the daemon may be down, and then its part of the config is missing too."""
    return [name for name in index.routers if index.has_view(name, "ospf") and index.has_read(name, "ospf")]


class Ends:
    """Configs say what is meant. A device's own account is asked for where they differ, or where there is none."""

    def __init__(self, index: NetworkIndex) -> None:
        self._index = index
        self.readable = readable_routers(index)
        self._intents = {(row.device, row.settings.ip): row for row in index.detail(OspfIntent, self.readable)}
        self._live = {(row.device, row.ip): row for row in index.survey.so_far(OspfInterface)}
        self.neighbors: dict[tuple[str, str | None], OspfNeighbor] = {
            (row.device, row.ip): row for row in index.rows(OspfNeighbor)
        }
        self.running = {device for device, _ in (*self._intents, *self._live, *self.neighbors)}

    def look_closer(self, devices: Iterable[str]) -> None:
        names = (name for name in devices if name in self.readable)
        self._live |= {(row.device, row.ip): row for row in self._index.detail(OspfInterface, names)}
        self.running |= {device for device, _ in self._live}

    def _has(self, schema: type[OspfIntent | OspfInterface], device: str) -> bool:
        survey = self._index.survey
        return survey.has_read(schema, device) and survey.reading(schema, device).whole

    def at(self, address: Address) -> End | None:
        """None where it is not known."""
        key = address.device, address.ip
        intent, live = self._intents.get(key), self._live.get(key)
        if intent:
            told = {name: value for name, value in (live.as_dict() if live else {}).items() if value not in (None, ())}
            # The config names the algorithm and every key, where a device may show only the youngest.
            told = {name: value for name, value in told.items() if name not in ("authentication", "key_ids")}
            return End(address, replace(intent.settings, **told), intent.lines)
        known = self._has(OspfIntent, address.device) or self._has(OspfInterface, address.device)
        return End(address, live) if live or known else None

    def every(self) -> Iterator[End]:
        addresses = (row for row in self._index.rows(Address) if row.device in self.running)
        return (end for row in addresses if (end := self.at(row)) and end.settings)

    def state(self, one: Address, other: Address) -> str | None:
        """`full` where the two are as close as they should be, and None where neither hears the other."""
        rows = [self.neighbors.get((near.device, far.ip)) for near, far in ((one, other), (other, one))]
        states = ("full" if is_settled(row) else row.state for row in rows if row)
        return max(states, key=lambda state: state != "full", default=None)

    def has_adjacency(self, device: str) -> bool:
        return any(row.state == "full" for row in self._index.rows(OspfNeighbor, device))

    def heard_on(self, address: Address) -> list[OspfNeighbor]:
        rows = self._index.rows(OspfNeighbor, address.device)
        return [row for row in rows if row.interface == address.interface and ":" not in (row.ip or "")]

    def evidence(self, end: End, names: Iterable[str]) -> tuple[Excerpt, ...]:
        """The lines behind these settings. A default has no line, so then the one that enables OSPF stands in."""
        address, index, names = end.address, self._index, list(names)
        if names == ["mtu"] and "mtu" not in end.lines and end.lines:
            return index.quote(Interface, end.device, address.interface, "mtu")[:1]
        if end.lines:
            return quote_config(*([end.lines[name] for name in names if name in end.lines] or [end.lines["area"]]))
        if end.settings:
            return index.quote(OspfInterface, end.device, address.interface, _SHOWN_BY)[:1]
        return index.quote_address(address)


def runs_ospf(index: NetworkIndex, device: str) -> bool:
    return index.has_detail(OspfIntent, device) or bool(index.rows(OspfNeighbor, device))


def unknown_settings(index: NetworkIndex, device: str) -> str | None:
    """Why the settings of a router that has neighbours could not be compared."""
    if not index.rows(OspfNeighbor, device) or not index.survey.has_read(OspfIntent, device):
        return None
    return index.detail_failure(OspfIntent, device) or index.survey.reading(OspfIntent, device).not_applicable


def is_settled(neighbor: OspfNeighbor) -> bool:
    """Two routers of which neither is designated rightly stay at 2-way."""
    return neighbor.state == "full" or (neighbor.state == "2-way" and neighbor.role not in ("dr", "bdr"))
