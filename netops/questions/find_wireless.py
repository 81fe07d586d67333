"""The radio that a client is on, and the access points that controllers know."""

from collections.abc import Iterable
from contextlib import suppress

from netops.errors import StoreError
from netops.history import HistoryStore
from netops.questions.extras import able, extra_rows
from netops.questions.fabric import Fabric
from netops.questions.hosts import Host, Target
from netops.questions.identity import same_host_name
from netops.questions.locate import Location
from netops.questions.powered import AP, access_point_of, kind_heard, kind_in
from netops.results import Row
from netops.views import Survey
from netops.views.schemas import Interface
from netops.views.schemas.wifi import AccessPoint, Radio, WifiClient
from netops.wording import span


class Wireless:
    """With `every_table` any device may be asked. Else one that is known to have no radio is not."""

    def __init__(self, survey: Survey, history: HistoryStore, every_table: bool) -> None:
        self._survey, self._history, self._every_table = survey, history, every_table

    def client(self, mac: str, is_located: bool) -> WifiClient | None:
        """One that has just roamed is on two radios for a moment."""
        rows = extra_rows(self._survey, WifiClient, self._devices(with_unknown=not is_located))
        found = [row for row in rows if row.mac == mac]
        return min(found, key=lambda row: row.uptime or 0, default=None)

    def hosts_called(self, target: Target) -> list[Host]:
        """Managed access points by their name, and clients by their 802.1X identity."""
        managed = extra_rows(self._survey, AccessPoint, self._devices())
        if hosts := [
            Host(row.mac, row.ip, row.ap) for row in managed if row.mac and same_host_name(row.ap, target.value)
        ]:
            return hosts
        clients = extra_rows(self._survey, WifiClient, self._devices())
        name = target.value.casefold()
        return [
            Host(row.mac)
            for row in clients
            if row.user and name in (row.user.casefold(), row.user.casefold().partition("@")[0])
        ]

    def controller_says(self, name: str) -> tuple[str, bool] | None:
        """The controller of the access point with that name, and whether it is connected."""
        for row in extra_rows(self._survey, AccessPoint, self._devices()):
            if same_host_name(row.ap, name):
                return row.device, True
        radios = extra_rows(self._survey, Radio, self._devices())
        own = (row for row in radios if same_host_name(access_point_of(row.interface), name))
        return next(((row.device, False) for row in own if row.state == "unbound"), None)

    def _devices(self, with_unknown: bool = True) -> list[str]:
        survey = self._survey
        names = able(survey, WifiClient)
        if self._every_table:
            return names
        known = {name: survey.rows(Interface, name) for name in names if survey.has_read(Interface, name)}
        having = {name for name, rows in known.items() if any(row.kind == "wireless" for row in rows)}
        with suppress(StoreError):
            read = {device for device, _ in self._history.last_read([Interface.view])}
            having |= {each.row.device for each in self._history.held(Interface, current=True, kind="wireless")}
            having |= set(names) - read - known.keys() if with_unknown else set()
        return [name for name in names if name in having]


def may_be_wireless(fabric: Fabric, host: Host, found: Iterable[Location]) -> bool:
    """Whether the trail leaves room for a radio: anything but a device's own MAC or a plain wired port does."""
    best = next(iter(found), None)
    if not best or best.place not in ("access", "device"):
        return True
    if not best.sighting:
        return False
    port, heard = fabric.interface(best.device, best.interface), best.sighting.port.neighbor
    if heard:
        return heard.mac != host.mac and (kind_heard(heard) == AP or (port is not None and port.kind == "wireless"))
    return port is not None and (port.kind == "wireless" or kind_in(port.description) == AP)


def radio_columns(client: WifiClient) -> Row:
    return {
        "ap": client.ap,
        "radio": client.interface,
        "ssid": client.ssid,
        "signal": client.signal,
        "user": client.user,
    }


def radio_words(client: WifiClient) -> str:
    """What follows `is`."""
    owner = client.ap or client.device
    said = [
        f"on Wi-Fi at {owner}, radio {client.interface}" + (f" of {client.device}" if owner != client.device else "")
    ]
    said += [f"SSID {client.ssid}"] if client.ssid else []
    said += [f"signal {client.signal} dBm"] if client.signal is not None else []
    said += [f"{client.tx_rate:g} Mbit/s"] if client.tx_rate else []
    return ", ".join([*said, *([f"for {span(client.uptime)}"] if client.uptime is not None else [])])
