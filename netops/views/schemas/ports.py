"""Interfaces, and what is measured on them."""

from typing import Literal

from netops.views.record import Record, row_type, volatile

InterfaceKind = Literal["ethernet", "lag", "vlan", "loopback", "bridge", "tunnel", "wireless", "other"]
InterfaceState = Literal["up", "down", "disabled", "err-disabled"]  # disabled: by the administrator
Duplex = Literal["full", "half"]
PortMode = Literal["access", "trunk", "routed"]
PoeState = Literal["on", "searching", "disabled", "denied", "fault"]  # searching: nothing asks for power


@row_type
class Interface(Record):
    """An interface, with its state and its VLANs."""

    view = "interfaces"
    key = ("interface",)
    compact = ("interface", "state", "speed", "duplex", "mode", "vlan", "description")

    interface: str
    state: InterfaceState
    kind: InterfaceKind = "other"
    reason: str | None = None  # why it is err-disabled or down, in the device's word
    description: str | None = None
    speed: int | None = None  # as running; None without a link
    duplex: Duplex | None = None
    autonegotiation: bool | None = None
    mtu: int | None = None  # of the payload: 1500 on plain Ethernet, whatever the vendor counts
    mac: str | None = None
    mode: PortMode | None = None
    vlan: int | None = None  # the access or native VLAN, or that of a VLAN interface
    vlans: str | None = None  # all that a trunk carries, with the native one
    lag: str | None = None  # the LAG that it is a member of
    parent: str | None = None  # the bridge that it is a port of, or the interface that a subinterface runs over
    last_change: int | None = volatile()  # how long it has been up or down, counted from a restart at most


@row_type
class Counters(Record):
    """An interface's rates, bytes, errors and drops."""

    view = "counters"
    key = ("interface",)
    compact = ("interface", "rx_bps", "tx_bps", "rx_errors", "crc_errors", "tx_errors", "tx_drops", "flaps")

    interface: str
    rx_bps: int | None = volatile()  # as the device averages it
    tx_bps: int | None = volatile()
    rx_bytes: int | None = volatile()
    tx_bytes: int | None = volatile()
    rx_packets: int | None = volatile()
    tx_packets: int | None = volatile()
    rx_broadcasts: int | None = volatile()
    rx_errors: int | None = volatile()  # with the CRC errors
    tx_errors: int | None = volatile()
    crc_errors: int | None = volatile()
    collisions: int | None = volatile()
    late_collisions: int | None = volatile()
    rx_drops: int | None = volatile()
    tx_drops: int | None = volatile()
    flaps: int | None = volatile()  # how often the link has gone down
    read_at: float | None = volatile()  # Unix seconds by this machine's clock, so that two readings give a rate

    @property
    def errors(self) -> int | None:
        """In both directions, each counted once."""
        if (self.rx_errors, self.crc_errors, self.tx_errors, self.late_collisions) == (None,) * 4:
            return None
        return max(self.rx_errors or 0, self.crc_errors or 0) + max(self.tx_errors or 0, self.late_collisions or 0)


@row_type
class Poe(Record):
    """A port; or, without `interface`, the budget of one `unit`: `watts` used or allocated of `max_watts`."""

    view = "poe"
    key = ("unit", "interface")
    compact = ("unit", "interface", "state", "watts", "max_watts", "powered", "reason")

    interface: str | None = None
    unit: str | None = None
    state: PoeState | None = None
    watts: float | None = volatile()
    max_watts: float | None = None
    powered: str | None = None  # what draws the power
    power_class: str | None = None
    reason: str | None = None  # the device's word for a fault


@row_type
class Optic(Record):
    """A transceiver, or one lane of it. No light is -40 dBm."""

    view = "optics"
    key = ("interface", "lane")
    compact = ("interface", "lane", "rx_dbm", "tx_dbm", "rx_low_warning", "rx_low_alarm", "temperature", "state")

    interface: str
    lane: int | None = None
    model: str | None = None
    serial: str | None = None
    rx_dbm: float | None = volatile()
    tx_dbm: float | None = volatile()
    temperature: float | None = volatile()
    voltage: float | None = volatile()
    bias_ma: float | None = volatile()
    rx_low_warning: float | None = None
    rx_low_alarm: float | None = None
    rx_high_warning: float | None = None
    rx_high_alarm: float | None = None
    tx_low_warning: float | None = None
    tx_low_alarm: float | None = None
    state: Literal["ok", "warning", "alarm"] | None = None  # by the module's own thresholds
