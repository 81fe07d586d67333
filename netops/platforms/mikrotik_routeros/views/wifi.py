"""Wi-Fi in its four menus: `wifi`, its first name `wifiwave2`, `wireless`, and the CAPsMAN of `wireless`.

The detail of a Wi-Fi interface holds its passphrase, so interfaces are only ever printed plainly.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from netops import identifiers
from netops.platforms.mikrotik_routeros.views.menus import INTERFACES, NO_CHANNEL, comment_of, flagged
from netops.platforms.mikrotik_routeros.views.packages import package_rows
from netops.results import Row
from netops.views import normalize
from netops.views.reader import Source, Unreadable, reads
from netops.views.schemas.wifi import AccessPoint, Radio, RadioState, WifiClient

_WIFI, _WAVE2, _WIRELESS, _CAPSMAN = "/interface wifi", "/interface wifiwave2", "/interface wireless", "/caps-man"
_OF_TYPE = {"wifi": _WIFI, "wifiwave2": _WIFI, "wlan": _WIRELESS, "cap": _CAPSMAN}
# What each package calls its menus.
_INTERFACES = {_WIFI: "", _WAVE2: "", _WIRELESS: "", _CAPSMAN: " interface"}
_RADIOS = dict.fromkeys((_WIFI, _WAVE2, _CAPSMAN), " radio")
_CLIENTS = dict.fromkeys(_INTERFACES, " registration-table")
_REMOTE = {_WIFI: " capsman remote-cap", _WAVE2: " capsman remote-cap", _CAPSMAN: " remote-cap"}
_NO_WIFI = "It has no Wi-Fi."
_NOTED = re.compile(r"(SSID|channel): ([^,\n]+)")
_MEGABITS = {"k": 1e-3, "M": 1, "G": 1e3}


def _packages(source: Source) -> list[str]:
    """Those that have interfaces. A controller that has lost all its access points has none, so then all are asked."""
    types = {row.get("type", "") for row in source.result(INTERFACES).rows or ()}
    return sorted({_OF_TYPE[each] for each in types & _OF_TYPE.keys()} or set(_OF_TYPE.values()))


def _read(source: Source, menus: dict[str, str], form: str = "") -> dict[str, list[Row]]:
    """The rows of one kind of menu, by package."""
    wanted = [package for package in _packages(source) if package in menus]
    found = package_rows(source, {package + menus[package]: form for package in wanted})
    if _WIFI in wanted and _WIFI + menus[_WIFI] not in found and not any(found.values()):
        found |= package_rows(source, {_WAVE2 + menus[_WAVE2]: form})
    return {package: found[package + menu] for package, menu in menus.items() if package + menu in found}


@reads(AccessPoint, INTERFACES)
def access_points(source: Source) -> Iterator[AccessPoint]:
    if not (found := _read(source, _REMOTE, "detail")):
        raise source.lacking("It has no CAPsMAN.")
    for row in (row for rows in found.values() for row in rows):
        with source.reading(row):
            # As in `192.0.2.7/40118`, `::ffff:192.0.2.7` or `02:00:00:00:00:07%bridge`.
            address = re.split("[%/]", row["address"])[0].removeprefix("::ffff:")
            mac = identifiers.mac(row.get("base_mac", "").strip("[]")) or identifiers.mac(address)
            yield AccessPoint(
                device=source.device,
                ap=row.get("identity") or row.get("ident") or row.get("name") or address,
                state="up" if row.get("state", "ok").lower() in ("ok", "run") else "joining",
                ip=None if identifiers.mac(address) else identifiers.ip(address),
                mac=mac,
                model=row.get("board_name") or row.get("board") or None,
                version=row.get("version") or None,
                serial=row.get("serial") or None,
                uptime=normalize.duration(row.get("connected_time")),
            )


@reads(Radio, INTERFACES)
def radios(source: Source) -> Iterator[Radio]:
    if not (found := list(_radios(source))) and not source.gaps:
        raise source.lacking(_NO_WIFI)
    try:
        clients = source.view(WifiClient)
    except Unreadable as gap:
        source.gaps.append(gap)
        yield from found
        return
    counts = Counter(each.interface for each in clients)
    heard = {each.interface: each.ssid for each in clients}
    for radio in found:
        yield replace(radio, clients=counts[radio.interface], ssid=radio.ssid or heard.get(radio.interface))


def _radios(source: Source) -> Iterator[Radio]:
    listed, hardware = _read(source, _INTERFACES), {}
    try:
        hardware = _read(source, _RADIOS) if any(rows for each, rows in listed.items() if each in _RADIOS) else {}
    except Unreadable as gap:
        source.gaps.append(gap)
    for package, rows in listed.items():
        bound = {row.get("interface"): row for row in hardware.get(package, ())}
        for row in rows:
            with source.reading(row):
                parent = None if row.get("master_interface") in ("none", "", None) else row["master_interface"]
                if package != _WIRELESS and not (parent or row.get("flags")):
                    raise ValueError("a main interface has at least the flag M")
                radio = bound.get(parent or row["name"], {})
                local = package == _WIRELESS or flagged(radio, "L")
                noted = {key.lower(): value for key, value in _NOTED.findall(row.get("comment", ""))}
                mac = identifiers.mac(radio.get("radio_mac") or row.get("radio_mac") or row.get("mac_address"))
                yield Radio(
                    device=source.device,
                    interface=row["name"],
                    state=_state(package, row),
                    ap=source.device if local else _owner(radio),
                    ssid=noted.get("ssid") or row.get("configuration_ssid") or row.get("ssid") or None,
                    channel=noted.get("channel") or row.get("channel_frequency") or row.get("frequency") or None,
                    mac=None if mac == "00:00:00:00:00:00" else mac,
                    parent=parent,
                    description=comment_of(row),
                )


def _state(package: str, row: Row) -> RadioState:
    """The flag R says only that a client is connected, and that its traffic passes through this device."""
    if flagged(row, "X"):
        return "disabled" if "managed by CAPsMAN" not in row.get("comment", "") else "up"
    if flagged(row, "B") and re.search(NO_CHANNEL, row.get("comment", "")):
        return "down"
    if package == _WIRELESS:
        return "up" if flagged(row, "R") or not row.get("mode", "").startswith("station") else "down"
    return "unbound" if not flagged(row, "BR") else "down" if flagged(row, "I") else "up"


def _owner(radio: Row) -> str | None:
    """`wifi` writes `identity@address`."""
    return radio.get("cap", "").rpartition("@")[0] or radio.get("remote_cap_identity") or radio.get("remote_ap_ident")


@reads(WifiClient, INTERFACES)
def wifi_clients(source: Source) -> Iterator[WifiClient]:
    if not (found := _read(source, _CLIENTS, "stats")):
        raise source.lacking(_NO_WIFI)
    rows = [row for each in found.values() for row in each]
    own = _by_interface(source) if rows else {}
    for row in rows:
        with source.reading(row):
            if not (mac := identifiers.mac(row["mac_address"])):
                raise ValueError("no MAC")
            radio = own.get(row["interface"])
            signal = normalize.number(row.get("signal") or row.get("rx_signal") or row.get("signal_strength"))
            yield WifiClient(
                device=source.device,
                mac=mac,
                interface=row["interface"],
                ap=radio.ap if radio else None,
                ssid=row.get("ssid") or (radio.ssid if radio else None),
                band=row.get("band") or None,
                user=row.get("eap_identity") or None,
                # A client that has not been heard yet has 0.
                signal=int(signal) if signal else None,
                tx_rate=_megabits(row.get("tx_rate")),
                rx_rate=_megabits(row.get("rx_rate")),
                uptime=normalize.duration(row.get("uptime")),
            )


def _by_interface(source: Source) -> dict[str, Radio]:
    """A client is whole without the name of its access point."""
    before = len(source.gaps)
    try:
        return {radio.interface: radio for radio in _radios(source)}
    except Unreadable:
        return {}
    finally:
        del source.gaps[before:]


@lru_cache(maxsize=1024)
def _megabits(text: str | None) -> float | None:
    """From `866.6Mbps-80MHz/2S/SGI`, or from a number of bits. A narrow column may cut the unit off: `72.2...`."""
    found = re.match(r"(\d+(?:\.\d+)?)([kMG]|bps|$)", text or "")
    return round(float(found[1]) * _MEGABITS.get(found[2], 1e-6), 1) if found else None
