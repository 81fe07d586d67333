"""Subscribers, and what a router needs to let them in. No view holds a password."""

from typing import Literal

from netops.views.record import Record, row_type, volatile


@row_type
class Subscriber(Record):
    """A PPP or hotspot session."""

    view = "subscribers"
    key = ("service", "user", "ip")
    compact = ("user", "service", "ip", "mac", "caller", "uptime")

    user: str
    service: str  # such as pppoe, l2tp or hotspot
    ip: str | None = None
    mac: str | None = None
    caller: str | None = None  # where a tunnel comes from
    server: str | None = None  # of a hotspot
    radius: bool | None = None  # whether RADIUS let it in
    description: str | None = None
    uptime: int | None = volatile()


@row_type
class PppAccount(Record):
    """A PPP user whom the router itself knows, online or not, and how their last session ended."""

    view = "ppp-accounts"
    key = ("user", "service")
    compact = ("user", "service", "profile", "disabled", "logged_out", "reason", "caller")

    user: str
    service: str | None = None
    profile: str | None = None
    disabled: bool = False
    logged_out: int | None = volatile()  # how long ago; None if never, and on RouterOS 6
    reason: str | None = None
    caller: str | None = None  # the MAC or address that they last called from


@row_type
class Radius(Record):
    """A RADIUS server, and what came of the device's requests to it since the counters were cleared."""

    view = "radius"
    key = ("number",)
    compact = ("ip", "services", "requests", "accepts", "rejects", "timeouts")

    number: int  # its place in the device's list
    ip: str | None = None  # None where the device shows it only beside the secret
    services: tuple[str, ...] = ()
    requests: int | None = volatile()
    accepts: int | None = volatile()
    rejects: int | None = volatile()
    timeouts: int | None = volatile()
    bad_replies: int | None = volatile()


@row_type
class Capacity(Record):
    """The connection table, or an address pool that is not DHCP's, with its `size` and how much of it is `used`."""

    view = "capacity"
    key = ("kind", "name")
    compact = ("kind", "name", "used", "size")

    kind: Literal["connections", "pool"]
    name: str
    size: int
    used: int | None = volatile()
