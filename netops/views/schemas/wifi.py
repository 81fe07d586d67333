"""Wi-Fi: managed access points, radios and their clients."""

from typing import Literal

from netops.views.record import Record, row_type, volatile

RadioState = Literal["up", "down", "unbound", "disabled"]


@row_type
class AccessPoint(Record):
    """An access point that is connected to its controller, such as CAPsMAN. Others are among the `neighbors`."""

    view = "access-points"
    key = ("ap", "mac")
    compact = ("ap", "state", "ip", "mac", "model", "version", "uptime")

    ap: str  # its name
    state: Literal["up", "joining"] = "up"
    ip: str | None = None  # None if it is connected by its MAC
    mac: str | None = None
    model: str | None = None
    version: str | None = None
    serial: str | None = None
    uptime: int | None = volatile()  # how long it has been connected


@row_type
class Radio(Record):
    """A Wi-Fi interface, of the device itself or of an access point that it manages. Each further SSID has a row."""

    view = "radios"
    key = ("interface",)
    compact = ("interface", "ap", "state", "ssid", "channel", "clients")

    interface: str
    state: RadioState  # unbound: it is set up for an access point that is not connected
    ap: str | None = None  # the access point that has the radio
    ssid: str | None = None
    channel: str | None = None  # in MHz, as configured or as the device notes it
    mac: str | None = None  # of the radio
    parent: str | None = None  # for a further SSID, the radio's main interface
    description: str | None = None
    clients: int | None = volatile()


@row_type
class WifiClient(Record):
    """A wireless client, with its radio and its signal."""

    view = "wifi-clients"
    key = ("interface", "mac")
    compact = ("mac", "ap", "interface", "ssid", "signal", "tx_rate", "rx_rate", "uptime")

    mac: str
    interface: str  # the radio
    ap: str | None = None
    ssid: str | None = None
    band: str | None = None
    user: str | None = None  # its 802.1X identity
    signal: int | None = volatile()  # dBm, as the access point hears it
    tx_rate: float | None = volatile()  # to the client
    rx_rate: float | None = volatile()
    uptime: int | None = volatile()
