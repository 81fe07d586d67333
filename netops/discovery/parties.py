"""Who is who: the neighbours that were heard, and the devices that were read."""

import socket
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from netops import identifiers
from netops.inventory import Device
from netops.questions.identity import Directory, is_factory_name, plain_name, same_host_name
from netops.views.schemas import Facts, Neighbor


@dataclass(eq=False, slots=True)
class Heard:
    """All that was announced for one address, or by one neighbour that gives none."""

    ip: str | None
    announcements: list[Neighbor] = field(default_factory=list)

    @property
    def name(self) -> str:
        return next((each.neighbor for each in self.announcements if each.neighbor), "")

    @property
    def own_name(self) -> str:
        """Empty for a factory name, which tells no device from another."""
        return "" if is_factory_name(self.name) else plain_name(self.name)

    @property
    def mac(self) -> str:
        return next((each.mac for each in self.announcements if each.mac), "")

    @property
    def party(self) -> object:
        """Equal for the addresses of what seems to be one device."""
        return (plain_name(self.name), self.mac) if self.own_name or self.mac else self

    @property
    def place(self) -> str:
        return f"{self.announcements[0].device} {self.announcements[0].interface}"


@dataclass(frozen=True, slots=True)
class Identity:
    """What a device says of itself. Virtual devices share serial numbers, so only all of it together tells."""

    hostname: str
    serial: str
    mac: str
    addresses: frozenset[str]

    @classmethod
    def of(cls, facts: Sequence[Facts], addresses: Iterable[str]) -> "Identity":
        said = facts[0] if facts else Facts(device="")
        return cls(said.hostname or "", said.serial or "", said.mac or "", frozenset(addresses))

    @property
    def tells(self) -> bool:
        return bool(self.serial or self.mac or self.addresses)


class Roster:
    """`listed` is the inventory at the start. Sites behind another `jump` host may reuse addresses."""

    def __init__(self, listed: Sequence[Device], jump: str | None) -> None:
        self._heard: dict[object, Heard] = {}
        self._announced: dict[str, list[Neighbor]] = defaultdict(list)  # by MAC, whatever the address
        self._read: dict[Device, Identity] = {}
        self._identities: dict[Identity, Device] = {}
        self._answering: dict[str, Device] = {}
        self._owners: dict[str, dict[Device, None]] = defaultdict(dict)  # by MAC, address or name
        self._listed = {device.name: device for device in listed}
        self._hosts = {identifiers.ip(each.host) or each.host: each for each in listed if each.jump == jump}
        self._directory = Directory(listed)

    def hear(self, neighbors: Iterable[Neighbor]) -> None:
        for each in neighbors:
            key = each.ip or each.mac or (each.neighbor, each.device, each.interface)
            self._heard.setdefault(key, Heard(each.ip)).announcements.append(each)
            if each.mac:
                self._announced[each.mac].append(each)

    def of_the_same_party(self, heard: Heard) -> list[Neighbor]:
        """What its MAC has announced, also with another address or with none."""
        return self._announced.get(heard.mac, heard.announcements)

    def enter(self, device: Device, identity: Identity, heard: Heard | None, host: str) -> None:
        """`device` has answered at `host`."""
        self._read[device] = identity
        self._answering[identifiers.ip(host) or host] = device
        if identity.tells:
            self._identities[identity] = device
        clues = [*identity.addresses, identity.mac, plain_name(identity.hostname)]
        for clue in filter(None, clues + ([heard.mac, heard.own_name] if heard and heard.ip == host else [])):
            self._owners[clue][device] = None

    def strangers(self) -> Iterator[Heard]:
        """The neighbours that are none of the devices read so far. What has an address stands for what has none."""
        addressed = {clue for each in self._heard.values() if each.ip for clue in (each.mac, each.party) if clue}
        for each in self._heard.values():
            if not self._was_read(each) and (each.ip or not addressed & {each.mac, each.party}):
                yield each

    def listed_as(self, heard: Heard) -> Device | None:
        """The device of the inventory that this seems to be. One that was read has shown that it is another."""
        device = self._hosts.get(heard.ip or "") or self._called(heard.own_name) or self._listed.get(heard.ip or "")
        return None if device in self._read else device

    def known_as(self, identity: Identity) -> Device | None:
        """The device, read or listed, that has just answered at another address."""
        if identity in self._identities:
            return self._identities[identity]
        by_address = (self._hosts[ip] for ip in sorted(identity.addresses) if ip in self._hosts)
        if device := next((each for each in by_address if each not in self._read), None):
            return device
        device = None if is_factory_name(identity.hostname) else self._called(identity.hostname)
        if not device or device in self._read:
            return None
        there = addresses_of(device)
        return None if there and identity.addresses and identity.addresses.isdisjoint(there) else device

    def _called(self, name: str) -> Device | None:
        return self._listed.get(self._directory.called(name) or "") if name else None

    def _was_read(self, heard: Heard) -> bool:
        """Many devices keep a factory address, so an address counts only together with the name."""
        if heard.ip in self._answering:
            return True
        clues = [heard.ip, heard.mac] if heard.ip else [heard.mac, heard.own_name, heard.own_name.partition(".")[0]]
        names = (self._read[device].hostname for clue in clues for device in self._owners.get(clue or "", ()))
        return any(not (name and heard.name) or same_host_name(name, heard.name) for name in names)


def addresses_of(device: Device) -> list[str]:
    """Of a host that the user wrote. A name that a neighbour announces is never looked up."""
    if ip := identifiers.ip(device.host):
        return [ip]
    try:
        found = [] if device.jump else socket.getaddrinfo(device.host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [str(each[4][0]) for each in found]
