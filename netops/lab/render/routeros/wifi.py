"""CAPsMAN: `/caps-man` on version 6, and `/interface wifi` on version 7."""

from collections.abc import Iterator
from typing import NamedTuple

from netops.lab.campus import Host
from netops.lab.render.device import View
from netops.lab.render.routeros.shapes import Item, Menu, is_v6, mac_text, span

_SSID = "campus"
_FLAGS = "M - master; D - dynamic; B - bound; X - disabled, I - inactive, R - running"
_CHANNELS = {"2g": 2437, "5g": 5180}
_WEAK = 38  # dB that the fault takes from each signal


class _Radio(NamedTuple):
    ap: Host
    band: str
    bound: bool
    clients: list[Host]

    @property
    def name(self) -> str:
        return f"{self.ap.name}-{self.band}"

    @property
    def mac(self) -> str:
        return mac_text(f"{int(self.ap.mac, 16) + (2 if self.band == '2g' else 3):012x}")


def _is_connected(view: View, ap: Host) -> bool:
    return bool(ap.joined and ap.port and ap.port.up and ap.port.node in view.switching.reach(view.node, 1))


def _radios(view: View) -> Iterator[_Radio]:
    for ap in view.node.access_points:
        bound = _is_connected(view, ap)
        clients = list(ap.port.hosts[1:]) if bound and ap.port else []
        for band in _CHANNELS:
            yield _Radio(ap, band, bound, [each for each in clients if (each.kind == "tablet") == (band == "2g")])


def interfaces(view: View) -> Iterator[Item]:
    """For `/interface`. The access points forward the traffic themselves, so these never run."""
    for radio in _radios(view):
        kind = "cap" if is_v6(view) else "wifi"
        yield Item("", {"name": radio.name, "type": kind, "mac-address": radio.mac, "link-downs": 0})


def exported(view: View) -> Iterator[tuple[str, str]]:
    menu = "caps-man interface" if is_v6(view) else "interface wifi"
    for radio in _radios(view):
        yield menu, f"add configuration={_SSID} disabled=no name={radio.name} radio-mac={radio.mac}"


def _listed(view: View) -> Iterator[Item]:
    for radio in _radios(view):
        own = {"radio-mac": radio.mac, "master-interface": "none"}
        if not is_v6(view):
            own = {"configuration.ssid": _SSID, "channel.frequency": str(_CHANNELS[radio.band])}
        yield Item("MB" if radio.bound else "MI", {"name": radio.name, **own})


def _hardware(view: View) -> Iterator[Item]:
    for radio in (each for each in _radios(view) if each.bound):
        own = {"radio-mac": radio.mac, "interface": radio.name}
        if is_v6(view):
            yield Item("P", {**own, "remote-cap-identity": radio.ap.name})
        else:
            yield Item("", {"cap": f"{radio.ap.name}@{radio.ap.ip}", **own})


def _remote(view: View) -> Iterator[Item]:
    for ap in (each for each in view.node.access_points if _is_connected(view, each)):
        mac, since = mac_text(ap.mac), span(view.since(ap.port.changed if ap.port else 0))
        both = {"serial": f"HE{ap.mac[4:].upper()}", "version": view.node.hardware.version, "identity": ap.name}
        if is_v6(view):
            own = {"state": "Run", "name": f"[{mac}]", "radios": 2, "address": f"{ap.ip}/40118"}
            yield Item("", {**own, "board": "RBcAPGi-5acD2nD", "base-mac": mac, **both})
        else:
            own = {"address": ap.ip, "board-name": "cAPGi-5HaxD2HaxD", "base-mac": mac}
            yield Item("", {**own, **both, "state": "Ok", "connected-time": since})


def _registered(view: View) -> Iterator[Item]:
    for radio in _radios(view):
        for host in radio.clients:
            signal = -44 - int(host.mac[-2:], 16) % 14 - (_WEAK if view.node.weak_signals else 0)
            rate = "6Mbps" if view.node.weak_signals else "144.4Mbps" if radio.band == "2g" else "866.6Mbps"
            yield Item("" if is_v6(view) else "A", {
                "interface": radio.name, "ssid": _SSID, "mac-address": mac_text(host.mac), "tx-rate": rate,
                "rx-rate": rate, "rx-signal" if is_v6(view) else "signal": signal, "uptime": span(view.lease_age(host)),
            })  # fmt: skip


def menus(view: View) -> dict[str, Menu]:
    if is_v6(view):
        return {
            "caps-man interface": Menu(_listed, "name radio-mac master-interface", _FLAGS),
            "caps-man radio": Menu(_hardware, "radio-mac interface remote-cap-identity", "L - local; P - provisioned"),
            "caps-man remote-cap": Menu(_remote, "address identity state radios"),
            "caps-man registration-table": Menu(
                _registered, "interface ssid mac-address rx-signal uptime", stats=_registered, stats_as_pairs=True
            ),
        }
    return {
        "interface wifi": Menu(_listed, "name configuration.ssid channel.frequency", _FLAGS),
        "interface wifi radio": Menu(_hardware, "cap radio-mac interface", "L - local"),
        "interface wifi capsman remote-cap": Menu(_remote, "address identity state board-name version"),
        "interface wifi registration-table": Menu(
            _registered, "interface ssid mac-address uptime signal", "A - authorized", _registered, stats_as_pairs=True
        ),
    }
