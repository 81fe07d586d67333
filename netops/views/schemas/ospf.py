"""The settings of OSPF on an interface."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from netops.views.record import Record, row_type
from netops.views.schemas.routing import DEFAULT_VRF

if TYPE_CHECKING:
    from netops.views.statement import Statement

AreaType = Literal["normal", "stub", "nssa"]
NetworkType = Literal["broadcast", "point-to-point", "non-broadcast", "point-to-multipoint", "loopback"]
Authentication = Literal["none", "simple", "md5", "sha", "key-chain"]


@row_type
class OspfInterface(Record):
    """An interface that OSPF for IPv4 runs on, with what its neighbours must agree with."""

    view = "ospf-interfaces"
    key = ("interface", "ip")
    compact = ("interface", "ip", "area", "network_type", "hello", "dead", "passive", "cost")

    interface: str
    ip: str | None = None
    vrf: str = DEFAULT_VRF
    router_id: str | None = None
    area: str | None = None  # dotted
    area_type: AreaType | None = None
    network_type: NetworkType | None = None
    hello: int | None = None  # 0 for hellos at less than a second
    dead: int | None = None
    passive: bool | None = None
    priority: int | None = None
    cost: int | None = None
    mtu: int | None = None  # of IP
    mtu_ignore: bool | None = None
    authentication: Authentication | None = None
    key_ids: tuple[int, ...] = ()


@row_type
class OspfIntent(Record):
    """An OSPF interface as the config has it."""

    view = "ospf-intent"
    key = ()
    compact = ()

    settings: OspfInterface
    # The line behind each field that is not at its default; and under `key`, `shutdown` and `process`, those lines.
    lines: Mapping[str, "Statement"]
