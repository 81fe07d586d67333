"""Two networks to ask: a simulated campus without SSH, and one that is written out as rows."""

import time
from ipaddress import ip_interface
from types import SimpleNamespace

from netops.history.ledger import Lives
from netops.inventory import Device
from netops.views import Failure, Reading, Survey
from netops.views.schemas import Address, Interface, Mac, Neighbor, Route


def spelled(mac):
    return ":".join(mac[at : at + 2] for at in range(0, 12, 2))


class Forgetful:
    """A history that knows nothing, for sweeps over every host."""

    def record_sightings(self, sightings):
        pass

    ledger = SimpleNamespace(lives=lambda now, since: Lives())

    def clock(self):
        return time.time()

    def records(self, kind, name):
        return []

    def events(self, *times, kinds):
        return []

    def held(self, *when, **equal):
        return []

    def dropped(self, kind, devices, since):
        return {}

    def last_read(self, views):
        return {}

    def last_sighting(self, **keys):
        return None


class Written(Survey):
    """Devices that give these rows. `silent` ones do not answer, and no device has the views of `lacking`."""

    def __init__(self, *rows, silent=(), lacking=(), hosts=None):
        self.written, self.silent, self.lacking = rows, silent, lacking
        names = dict.fromkeys([*(row.device for row in rows), *silent])
        super().__init__(None, [Device(name, (hosts or {}).get(name, "127.0.0.1"), "cisco_ios") for name in names])

    def read(self, requests):
        for request in requests:
            name, schema, _ = request
            if name in self.silent:
                yield request, Reading(failure=Failure("unreachable", "It does not answer."))
            elif schema in self.lacking:
                yield request, Reading(not_applicable="It has none.")
            else:
                yield request, Reading([row for row in self.written if type(row) is schema and row.device == name])


def hears(device, interface, neighbor, far=None, protocol="lldp", **more):
    return Neighbor(
        device=device, interface=interface, neighbor=neighbor, neighbor_interface=far, protocol=protocol, **more
    )


def learns(device, interface, *macs, vlan=10):
    return [Mac(device=device, interface=interface, mac=mac, vlan=vlan) for mac in macs]


def port(device, interface, state="up", kind="ethernet", **more):
    return Interface(device=device, interface=interface, state=state, kind=kind, **more)


def addressed(device, interface, address, vrf="default", state="up"):
    own = ip_interface(address)
    shared = {"device": device, "interface": interface, "vrf": vrf}
    return [
        port(device, interface, state),
        Address(**shared, ip=str(own.ip), prefix_length=own.network.prefixlen, state=state),
        Route(**shared, prefix=str(own.network), protocol="connected", active=state == "up"),
    ]


def route(device, prefix, next_hop=None, **more):
    return Route(device=device, prefix=prefix, next_hop=next_hop, protocol="static", **more)
