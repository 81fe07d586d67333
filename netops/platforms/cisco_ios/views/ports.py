"""Interfaces, their counters and LAGs."""

import re
from collections.abc import Iterator
from typing import Literal

from netops import identifiers
from netops.identifiers import interface_name
from netops.platforms.cisco_ios.views.idle import down_for
from netops.results import Row
from netops.views import normalize
from netops.views.common import vlan_of
from netops.views.normalize import integer, vlan_id, vlan_ranges, vlan_set
from netops.views.reader import Source, reads
from netops.views.schemas import Counters, Interface, InterfaceKind, InterfaceState, LagMember, MemberState, PortMode

_KINDS: dict[InterfaceKind, re.Pattern[str]] = {
    "vlan": re.compile(r"Vlan|\S*(?:Ethernet|GigE|channel)[\d/]+\.\d"),
    "lag": re.compile(r"Port-channel"),
    "ethernet": re.compile(r"\S*(?:Ethernet|GigE)\d"),
    "loopback": re.compile(r"Loopback"),
    "tunnel": re.compile(r"Tunnel|nve|pseudowire"),
    "bridge": re.compile(r"BVI|BDI"),
    "wireless": re.compile(r"Dot11Radio|Cellular"),
}
_MEMBER_STATES: dict[str, MemberState] = {"P": "up", "bndl": "up", "D": "down", "down": "down"}
_MEMBER_STATES |= {"H": "standby", "hot-sby": "standby"}
_LAG_PROTOCOLS: dict[str, Literal["lacp", "pagp"]] = {"LACP": "lacp", "PAgP": "pagp"}
_COUNTERS = {
    "rx_bps": "input_rate",
    "tx_bps": "output_rate",
    "rx_bytes": "input_bytes",
    "tx_bytes": "output_bytes",
    "rx_packets": "input_packets",
    "tx_packets": "output_packets",
    "rx_broadcasts": "input_broadcasts",
    "rx_errors": "input_errors",
    "tx_errors": "output_errors",
    "crc_errors": "crc",
    "collisions": "collisions",
    "late_collisions": "late_collisions",
    "rx_drops": "queue_drops",
    "tx_drops": "queue_output_drops",
}


def by_interface(rows: list[Row], column: str = "interface") -> dict[str, Row]:
    return {interface_name(row[column]): row for row in rows}


@reads(
    Interface,
    "show interfaces",
    "show interfaces status",
    "show interfaces switchport",
    "show interfaces trunk",
    "show etherchannel summary",
)
def interfaces(source: Source) -> Iterator[Interface]:
    details = by_interface(source.rows("show interfaces"))
    statuses = by_interface(source.optional("show interfaces status"), "port")
    switchports = by_interface(source.optional("show interfaces switchport"))
    trunks = by_interface(source.optional("show interfaces trunk"), "port")
    lag_of = {member.interface: member.lag for member in _members(source, source.optional("show etherchannel summary"))}
    states = {name: _state(row, statuses.get(name, {})) for name, row in details.items()}
    causes = source.optional("show interfaces status err-disabled") if "err-disabled" in states.values() else []
    reasons = {name: row["port_error"] for name, row in by_interface(causes).items()}
    for name, row in details.items():
        if row["link_status"] == "deleted":
            continue
        status, lag, up = statuses.get(name, {}), lag_of.get(name), states[name] == "up"
        mode, vlan, vlans = _switching(status, switchports.get(name, {}), trunks.get(name) or trunks.get(lag or ""))
        kind: InterfaceKind = next((each for each, pattern in _KINDS.items() if pattern.match(name)), "other")
        # A LAG's speed line is that of one member, and its bandwidth that of all.
        speed = row["bandwidth"] if kind == "lag" else row["speed"]
        yield Interface(
            device=source.device,
            interface=name,
            state=states[name],
            kind=kind,
            reason=reasons.get(name) or _remark(row["protocol_status"]),
            description=row["description"] or None,
            speed=normalize.speed(speed) if up else None,
            duplex=normalize.duplex(row["duplex"]) if up else None,
            autonegotiation=status["duplex"].startswith("a") if status.get("duplex") else None,
            mtu=integer(row["mtu"]),
            mac=identifiers.mac(row["mac_address"]),
            mode=mode or ("routed" if row["ip_address"] else None),
            vlan=vlan or vlan_of(name) or (vlan_id(row["vlan_id"] or row["vlan_id_outer"]) if "." in name else None),
            vlans=vlans,
            lag=lag,
            parent=name.rpartition(".")[0] or None,
            last_change=down_for(source, row) if kind == "ethernet" and not up else None,
        )


def _state(detail: Row, status: Row) -> InterfaceState:
    if status.get("status") == "err-disabled":
        return "err-disabled"
    if "(monitoring)" in detail["protocol_status"]:  # a SPAN destination has link, and no protocol
        return normalize.interface_state(detail["link_status"])
    return normalize.interface_state(detail["link_status"], detail["protocol_status"].replace("(disabled)", ""))


def _remark(protocol: str) -> str | None:
    word = protocol.partition("(")[2].rstrip(") ")
    return word if word not in ("", "connected", "notconnect", "disabled", "err-disabled") else None


def _switching(status: Row, switchport: Row, trunk: Row | None) -> tuple[PortMode | None, int | None, str | None]:
    """A port's mode, untagged VLAN and trunked VLANs. Only its switchport settings know of a trunk that is down."""
    if trunk and trunk["status"] != "not-trunking":
        return "trunk", vlan_id(trunk["native_vlan"]), vlan_ranges(vlan_set(",".join(trunk["vlans_active"])))
    shown = status.get("vlan_id")
    if shown == "trunk" or switchport.get("admin_mode") == "trunk":
        allowed = vlan_ranges(vlan_set(",".join(switchport["trunking_vlans"]))) if switchport else None
        return "trunk", vlan_id(switchport.get("native_vlan")), allowed
    if shown == "routed" or switchport.get("switchport") == "Disabled":
        return "routed", None, None
    vlan = vlan_id(shown) or vlan_id(switchport.get("access_vlan"))
    return "access" if vlan else None, vlan, None


@reads(Counters, "show interfaces")
def counters(source: Source) -> Iterator[Counters]:
    read_at = source.result("show interfaces").received
    for name, row in by_interface(source.rows("show interfaces")).items():
        if row["link_status"] != "deleted":
            values = {field: integer(row[column]) for field, column in _COUNTERS.items()}
            # Many switches never count a lost carrier, so only a number above zero says something.
            flaps = integer(row["lost_carrier"]) or None
            yield Counters(device=source.device, interface=name, flaps=flaps, read_at=read_at, **values)


@reads(LagMember, "show etherchannel summary")
def lags(source: Source) -> Iterator[LagMember]:
    return _members(source, source.feature("show etherchannel summary"))


def _members(source: Source, rows: list[Row]) -> Iterator[LagMember]:
    for row in rows:
        members = list(zip(row["member_interface"], row["member_interface_status"], strict=True))
        for member, flag in members or [("", "")]:
            yield LagMember(
                device=source.device,
                lag=interface_name(row["bundle_name"]),
                interface=interface_name(member) or None,
                state=_MEMBER_STATES.get(flag, _MEMBER_STATES.get(flag[0], "suspended")) if member else None,
                lag_state="up" if "U" in row["bundle_status"] else "down",
                protocol=_LAG_PROTOCOLS.get(row["bundle_protocol"], "static"),
            )
