"""The menus that several views read, and RouterOS's ways of writing values."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from netops import identifiers
from netops.results import Row
from netops.views import normalize
from netops.views.reader import Source, Unreadable
from netops.views.schemas import DEFAULT_VRF, InterfaceState


def listing(menu: str, form: str = "detail") -> str:
    """`detail` quotes its texts and keeps comments apart; `terse` is shorter, for long tables of plain values."""
    return f"{menu} print {form} without-paging"


INTERFACES = listing("/interface")
VLAN_INTERFACES = listing("/interface vlan")
BONDS = listing("/interface bonding")
BRIDGES = listing("/interface bridge")
BRIDGE_PORTS = listing("/interface bridge port")
BRIDGE_VLANS = listing("/interface bridge vlan")
VRFS = listing("/ip vrf")
CLOCK = "/system clock print"
_VRFS_6 = listing("/ip route vrf")
_LISTS = listing("/interface list")
_LIST_MEMBERS = listing("/interface list member")
_DATES = ("%Y-%m-%d %H:%M:%S", "%b/%d/%Y %H:%M:%S")
NO_CHANNEL = "unsupported band or channel|no supported channel"
# What RouterOS itself writes where a comment stands.
_NOTE = re.compile(
    r"(?:managed by CAPsMAN|operated by CAP|no connection to CAPsMAN|poe-out status: |BFD session down|inactivated, "
    r"|added by (?:pvid|vlan on bridge|switch-cpu)|port with pvid added|(?:mode: \w+, |channel: \S+, )?SSID: "
    rf"|{NO_CHANNEL}|\S+ ignored for slave interface).*",
    re.DOTALL,
)


@dataclass(frozen=True)
class SideBySide:
    """A command that prints a column for each item, and its form for one item, which `key` names."""

    every: str
    one: str
    key: str = "name"

    def read(self, source: Source, names: Sequence[str]) -> dict[str, Row]:
        """The screen cuts off the columns of a large switch, so those of `names` that it hid are asked one by one."""
        if source.rejected(self.every):
            return {}
        if (result := source.result(self.every)).status != "ok":
            source.optional(self.every)
            return {}
        found = {row.get(self.key, ""): row for row in source.rows(self.every)} if result.rows is not None else {}
        if found and not set(names) <= set(found):
            # The edge may run through the last column.
            found.popitem()
        hidden = {name: self.one.format(quoted(name)) for name in names if name not in found}
        source.need(*hidden.values())
        found |= {name: row for name, command in hidden.items() for row in source.optional(command)}
        if result.rows is None and not found:
            source.part(self.every)
        return found


ETHERNET = SideBySide("/interface ethernet monitor [find] once", "/interface ethernet monitor {} once")


def quoted(name: str) -> str:
    return '"' + re.sub(r'["$\\]', r"\\\g<0>", name) + '"'


def comment_of(row: Row) -> str | None:
    """The administrator's comment, which RouterOS prints below its own notes on the item."""
    notes = "".join(f"{note}\n" for note in row.get("notes", ()))
    comment = row.get("comment", "").removeprefix(notes)
    return None if _NOTE.fullmatch(comment) else comment or None


def items(text: str | None) -> list[str]:
    return [item for item in (text or "").split(",") if item]


def flagged(row: Row, letters: str) -> bool:
    return not set(letters).isdisjoint(row.get("flags", ""))


def enabled(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not flagged(row, "X")]


def state_of(interface: Row) -> InterfaceState:
    return "disabled" if flagged(interface, "X") else "up" if flagged(interface, "R") else "down"


def vrf_name(table: str | None) -> str:
    return DEFAULT_VRF if not table or table == "main" else table


def gateway_of(text: str) -> tuple[str | None, str | None]:
    """From `192.0.2.1`, `192.0.2.1%ether1` or `ether1`."""
    address, _, interface = text.partition("%")
    return (ip, interface or None) if (ip := identifiers.ip(address)) else (None, text)


class InterfaceLists:
    """Where a setting takes an interface, it mostly takes a list of them too. Lists are read only if one is named."""

    def __init__(self, source: Source, names: Iterable[str]) -> None:
        names = set(names)
        interfaces = source.optional(INTERFACES) if names else []
        every = dict.fromkeys(row["name"] for row in interfaces)
        dynamic = dict.fromkeys(row["name"] for row in interfaces if flagged(row, "D"))
        static = {name: None for name in every if name not in dynamic}
        built_in = {"all": every, "none": {}, "dynamic": dynamic, "static": static}
        self._members: dict[str, dict[str, None]] = built_in
        self._settings: dict[str, Row] = {}
        self._own: dict[str, dict[str, None]] = {}
        if names - every.keys() - built_in.keys():
            source.need(_LISTS, _LIST_MEMBERS)
            for row in enabled(source.optional(_LIST_MEMBERS)):
                self._own.setdefault(row["list"], {})[row["interface"]] = None
            self._settings = {name: {} for name in self._own} | {row["name"]: row for row in source.optional(_LISTS)}
        self._lists = {*built_in, *self._settings} - every.keys()

    def is_interface(self, name: str) -> bool:
        """An interface that was removed leaves its ID behind, as in `*1A`."""
        return name not in self._lists and not re.fullmatch(r"\*[\dA-F]+", name)

    def expand(self, names: Iterable[str]) -> list[str]:
        members = (each for name in names for each in (self._of(name) if name in self._lists else [name]))
        return list(filter(self.is_interface, members))

    def _of(self, name: str) -> dict[str, None]:
        """The included lists, less the excluded ones, and then the list's own members."""
        if name not in self._members:
            self._members[name] = {}  # ends a circle of includes
            row = self._settings.get(name, {})
            included, excluded = (
                dict.fromkeys(each for other in items(row.get(way)) for each in self._of(other))
                for way in ("include", "exclude")
            )
            self._members[name] = {each: None for each in included if each not in excluded} | self._own.get(name, {})
        return self._members[name]


def interface_vrfs(source: Source) -> dict[str, str]:
    """The VRF of each interface that is outside the main one."""
    rows = enabled(source.optional(_VRFS_6 if source.rejected(VRFS) else VRFS))
    named = [(vrf_name(row.get("name") or row.get("routing_mark")), items(row.get("interfaces"))) for row in rows]
    if all(vrf == DEFAULT_VRF for vrf, _ in named):
        return {}
    lists = InterfaceLists(source, (name for _, names in named for name in names))
    # The first VRF to match an interface takes it, even the main one.
    vrfs = {name: vrf for vrf, names in reversed(named) for name in lists.expand(names)}
    return {name: vrf for name, vrf in vrfs.items() if vrf != DEFAULT_VRF}


def interface_vlans(source: Source) -> dict[str, int | None]:
    """The VLAN of each interface that can hold an address in one: a VLAN interface, or a bridge that filters."""
    bridges = [row for row in source.optional(BRIDGES) if row.get("vlan_filtering") == "yes"]
    vlans = {row["name"]: normalize.vlan_id(row.get("pvid", 1)) for row in bridges}
    return vlans | {row["name"]: normalize.vlan_id(row["vlan_id"]) for row in source.optional(VLAN_INTERFACES)}


@lru_cache(maxsize=1024)
def moment(text: str | None) -> datetime | None:
    """A date and time as the device shows them, labelled UTC. Release 7.10 changed how dates are written."""
    for layout in _DATES if text else ():
        with suppress(ValueError):
            return datetime.strptime(text or "", layout).replace(tzinfo=UTC)
    return None


def device_time(source: Source) -> datetime | None:
    return next((moment(f"{row.get('date')} {row.get('time')}") for row in source.optional(CLOCK)), None)


def seconds_since(then: datetime | None, now: datetime | None) -> int | None:
    """None for a moment in the future, which the clock showed before it was set back."""
    # The clock may have been read a little before the table was.
    return max(0, int(elapsed)) if then and now and (elapsed := (now - then).total_seconds()) > -120 else None


def only_row(source: Source, command: str) -> Row:
    if not (rows := source.rows(command)):
        raise Unreadable(f"`{command}` printed nothing. Check the account's rights.")
    return rows[0]
