"""The two ends of a path, from an address, a host or a device."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from netops.errors import InputError, NetopsError
from netops.history import HistoryStore
from netops.questions.fabric import Fabric
from netops.questions.find_labelled import host_on, labelled_ports
from netops.questions.hosts import Target, resolve
from netops.questions.identity import Directory
from netops.questions.routing import Routing
from netops.views.schemas import DEFAULT_VRF, Address, Arp, Neighbor, Route
from netops.views.schemas.gateways import Gateway
from netops.wording import some


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A `device` of the inventory, or else a host. A device that could not be read may lack an address."""

    name: str
    ip: str | None
    device: str | None = None
    vrf: str | None = None


class Endpoints:
    def __init__(self, fabric: Fabric, routing: Routing, history: HistoryStore, vrf: str | None) -> None:
        self._fabric, self._survey, self._routing = fabric, fabric.survey, routing
        self._history, self._vrf = history, vrf

    def pair(self, source: Target, destination: Target) -> tuple[Endpoint, Endpoint]:
        """An end that is given by name takes the address family of the other."""
        families = {ip_address(each.value).version for each in (source, destination) if each.kind == "ip"}
        if len(families) > 1:
            raise InputError("One address is IPv4 and the other IPv6. Give two of one family.")
        vrfs = sorted({DEFAULT_VRF, *(row.vrf for row in self._survey.everywhere(Address))})
        if self._vrf and self._vrf not in vrfs and not self._survey.unread():
            raise InputError(f"No device has an address in a VRF {self._vrf!r}. The VRFs are {some(vrfs)}.")
        version = families.pop() if families else 4
        start = self._endpoint(source, version, self._vrf)
        return start, self._endpoint(destination, version, start.vrf or self._vrf)

    def gateway_of(self, end: Endpoint) -> Address | None:
        """None for a device with routes of its own to follow, and for an address on none of the inventory's subnets."""
        return self._gateway(end.ip, end.vrf) if end.ip and not self._routes(end.device) else None

    def _routes(self, device: str | None) -> bool:
        if device is None:
            return False
        return (
            bool(self._survey.reading(Route, device).failure)
            or any(route.protocol != "connected" for route in self._survey.rows(Route, device))
            or len({row.interface for row in self._survey.rows(Address, device)}) > 1
        )

    def _gateway(self, ip: str, vrf: str | None) -> Address | None:
        """A host's own routes cannot be read, so this is the likeliest router on its subnet."""
        attached = [row for row in self._routing.attached(ip) if vrf in (None, row.vrf) and row.ip != ip]
        self._survey.load(Arp, of=[row.device for row in attached])
        routers = {
            row.device
            for row in attached
            if len({each.interface for each in self._survey.rows(Address, row.device) if ":" not in each.ip}) > 1
        }
        rivals = routers if len(routers) > 1 and ":" not in ip else ()
        self._survey.load(Gateway, of=rivals)
        groups = (group for device in rivals for group in self._survey.rows(Gateway, device))
        masters = {(group.device, group.interface) for group in groups if group.state == "master"}

        def likelihood(row: Address) -> tuple[bool, ...]:
            entry, master = self._routing.arp(row.device, ip, row.interface), (row.device, row.interface) in masters
            return (
                row.device in routers,
                master,
                bool(entry and entry.mac),
                row.state in ("up", None),
                row.vrf == DEFAULT_VRF,
            )

        return max(attached, key=lambda row: (*likelihood(row), row.prefix_length), default=None)

    def _endpoint(self, target: Target, version: int, vrf: str | None) -> Endpoint:
        if target.kind == "ip":
            owners = [row for row in self._routing.owners(target.value) if self._vrf in (None, row.vrf)]
            if own := max(owners, key=lambda row: (row.vrf == (vrf or DEFAULT_VRF), row.state == "up"), default=None):
                return Endpoint(f"{own.device} ({own.ip})", own.ip, own.device, own.vrf)
            return Endpoint(target.value, target.value, vrf=self._vrf)
        if device := Directory(self._survey.inventory.values()).called(target.value):
            return self._device(device, version, vrf or DEFAULT_VRF)
        hosts = resolve(self._survey, target, every_table=False)
        if not hosts and target.kind == "hostname":  # only a port's description may have the name
            ports = (port for port in labelled_ports(self._survey, target.value) if port.state == "up")
            self._survey.load(Arp)
            hosts = [host for port in ports if (host := host_on(self._fabric, port, target.value))]
        if len(hosts) > 1:
            raise InputError(f"{target.value} is {some(host.ip or host.mac for host in hosts)}. Give one address.")
        known = [ip for host in hosts for ip in (host.ip, *(row.ip for row in host.arps))]
        if not any(known) and (last := self._history.last_sighting(**{target.kind: target.value})):
            known = [last["ip"]]
        if ip := next((ip for ip in known if ip and _is_routable(ip, version)), None):
            return Endpoint(f"{target.value} ({ip})", ip, vrf=self._vrf)
        lacking = f"No IPv{version} address is known for {target.value}"
        if unread := self._survey.unread():
            raise NetopsError(f"{lacking}, and {some(unread)} could not be asked. Give its address.")
        raise InputError(
            f"{lacking}: it is not in the inventory, nor in a DHCP, ARP or neighbour table. Give its address."
        )

    def _device(self, device: str, version: int, vrf: str) -> Endpoint:
        """A loopback stands for the device, as the address that Palapa logs in to is often on a network apart."""
        host = self._survey.inventory[device].host
        addresses = [row for row in self._survey.rows(Address, device) if _is_routable(row.ip, version)]

        def preference(row: Address) -> tuple[bool, ...]:
            interface = self._fabric.interface(device, row.interface)
            alone = row.prefix_length == ip_address(row.ip).max_prefixlen
            loopback = alone or bool(interface and interface.kind == "loopback")
            return row.vrf == vrf, row.state in ("up", None), loopback, row.ip == host

        if own := max(addresses, key=preference, default=None):
            return Endpoint(f"{device} ({own.ip})", own.ip, device, self._vrf or own.vrf)
        ip = host if _is_routable(host, version) else None
        if ip is None:
            directory = Directory(self._survey.inventory.values())
            heard = (row.ip for row in self._survey.everywhere(Neighbor) if directory.identify(row) == device)
            ip = next((each for each in heard if each and _is_routable(each, version)), None)
        return Endpoint(f"{device} ({ip})" if ip else device, ip, device, vrf)


def _is_routable(text: str, version: int) -> bool:
    with suppress(ValueError):
        address = ip_address(text)
        return address.version == version and not (address.is_loopback or address.is_link_local)
    return False
