"""What a device needs in order to pass packets on. None of these is a table."""

from typing import TYPE_CHECKING, Literal

from netops.views.record import Record, row_type

if TYPE_CHECKING:
    from netops.views.statement import Statement


@row_type
class Forwarding(Record):
    """Whether the device routes IPv4 packets that are not its own."""

    view = "forwarding"
    key = ()
    compact = ()

    enabled: bool
    command: str = ""
    line: str = ""  # of that command's output, which shows that it does not


@row_type
class Daemon(Record):
    """A routing daemon that is meant to run."""

    view = "daemons"
    key = ()
    compact = ()

    name: str
    protocol: Literal["ospf", "bgp", "static", "all", "other"]  # whose routes go with it
    running: bool


@row_type
class NextHop(Record):
    """A static IPv4 route of the main table that names only an address to send to."""

    view = "next-hops"
    key = ()
    compact = ()

    prefix: str
    ip: str
    line: "Statement"


@row_type
class PassiveLag(Record):
    """A LAG whose members answer LACP, and never start it."""

    view = "passive-lags"
    key = ()
    compact = ()

    lag: str
    line: "Statement"
