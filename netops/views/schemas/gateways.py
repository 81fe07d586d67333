"""Routers that share a gateway address."""

from typing import Literal

from netops.views.record import Record, row_type

GatewayState = Literal["master", "backup", "init", "disabled"]


@row_type
class Gateway(Record):
    """A router's part in a VRRP or HSRP group for IPv4. HSRP's active router is the `master`."""

    view = "gateways"
    key = ("interface", "protocol", "group")
    compact = ("interface", "protocol", "group", "ip", "state", "priority")

    interface: str  # the one that has the router's own address
    protocol: Literal["vrrp", "vrrp-e", "hsrp"]
    group: int
    ip: str | None = None  # the virtual address
    state: GatewayState | None = None
    priority: int | None = None
    version: int | None = None
    interval: float | None = None  # between its advertisements or hellos
    authentication: Literal["none", "simple", "md5"] | None = None
    name: str | None = None  # where the group is an interface of its own
