"""Interfaces, their counters, PoE and optics."""

from collections.abc import Iterator
from datetime import datetime

from netops import identifiers
from netops.platforms.mikrotik_routeros.views.menus import (
    BONDS,
    BRIDGE_PORTS,
    BRIDGE_VLANS,
    BRIDGES,
    CLOCK,
    ETHERNET,
    INTERFACES,
    VLAN_INTERFACES,
    SideBySide,
    comment_of,
    device_time,
    enabled,
    flagged,
    interface_vlans,
    items,
    listing,
    moment,
    seconds_since,
    state_of,
)
from netops.platforms.mikrotik_routeros.views.switching import BridgePort, bridge_ports
from netops.results import Row
from netops.views import normalize
from netops.views.reader import Source, Unreadable, reads
from netops.views.schemas import Counters, Duplex, Interface, InterfaceKind, Optic, Poe, PoeState, PortMode

_RESOURCE = "/system resource print"
_STATS = listing("/interface", "stats-detail")
_ETHERNET_STATS = SideBySide(
    listing("/interface ethernet", "stats"), listing("/interface ethernet", "stats") + " where name={}"
)
_TRAFFIC = SideBySide("/interface monitor-traffic [find type=ether] once", "/interface monitor-traffic {} once")
_POE_PORTS = "/interface ethernet poe print without-paging"
_POE = SideBySide("/interface ethernet poe monitor [find] once", "/interface ethernet poe monitor {} once")
_KINDS: dict[str, InterfaceKind] = {
    "ether": "ethernet",
    "bond": "lag",
    "vlan": "vlan",
    "bridge": "bridge",
    "loopback": "loopback",
    **dict.fromkeys(("wlan", "wifi", "wifiwave2", "cap", "w60g", "lte"), "wireless"),
    **dict.fromkeys(("wg", "eoip", "eoipv6", "gre", "gre6", "ipip", "ipipv6", "6to4", "vxlan", "vpls"), "tunnel"),
    **dict.fromkeys(("pppoe", "pptp", "l2tp", "sstp", "ovpn", "zerotier"), "tunnel"),
}
_DUPLEX: dict[str, Duplex] = {"yes": "full", "no": "half"}
_POE_STATES: dict[str, PoeState] = {
    "powered-on": "on",
    "waiting-for-load": "searching",
    **dict.fromkeys(("power-reset", "power-cycle", "controller-init", "controller-upgrade"), "searching"),
    **dict.fromkeys(("disabled", "off", "lldp-power-off"), "disabled"),
    "denied": "denied",
}


def _ethernets(rows: list[Row], flags: str = "") -> list[str]:
    return [row["name"] for row in rows if row.get("type") == "ether" and (not flags or flagged(row, flags))]


@reads(Interface, INTERFACES, ETHERNET.every, BONDS, BRIDGES, BRIDGE_PORTS, BRIDGE_VLANS, VLAN_INTERFACES, CLOCK)
def interfaces(source: Source) -> Iterator[Interface]:
    if not (rows := source.rows(INTERFACES)):
        raise Unreadable(f"`{INTERFACES}` printed nothing. Check the account's rights.")
    links = ETHERNET.read(source, _ethernets(rows, "R"))
    bonds = {row["name"]: items(row.get("slaves")) for row in enabled(source.optional(BONDS))}
    lags = {member: bond for bond, members in bonds.items() for member in members}
    carriers = {row["name"]: row["interface"] for row in source.optional(VLAN_INTERFACES)}
    speeds = {row["name"]: normalize.speed(links.get(row["name"], {}).get("rate")) for row in rows if flagged(row, "R")}
    speeds |= {bond: sum(speeds.get(name) or 0 for name in members) or None for bond, members in bonds.items()}
    bridged, own_vlans, now = bridge_ports(source), interface_vlans(source), device_time(source)
    for row in rows:
        with source.reading(row):
            name, state = row["name"], state_of(row)
            link, port = links.get(name, {}), bridged.get(lags.get(name) or name)
            kind = _KINDS.get(row.get("type", "").partition("-")[0], "other")
            # Without the list of bridge ports, the flag S still shows that a port is not a routed one.
            unbridged = kind in ("ethernet", "lag") and (name in lags or not flagged(row, "S"))
            yield Interface(
                device=source.device,
                interface=name,
                state=state,
                kind=kind,
                description=comment_of(row),
                speed=speeds.get(name) if state == "up" else None,
                duplex=_DUPLEX.get(link.get("full_duplex", "")),
                autonegotiation=link["auto_negotiation"] != "disabled" if link.get("auto_negotiation") else None,
                mtu=normalize.integer(row.get("actual_mtu") or row.get("mtu")),
                mac=identifiers.mac(row.get("mac_address")),
                mode=_mode(port) if port else "routed" if unbridged else None,
                vlan=own_vlans.get(name) or (port.native if port else None),
                vlans=normalize.vlan_ranges(port.tagged | port.untagged) if port and port.tagged else None,
                lag=lags.get(name),
                parent=carriers.get(name) or (port.bridge if port and name not in lags else None),
                last_change=_last_change(source, row, now),
            )


def _mode(port: BridgePort) -> PortMode | None:
    return None if port.tagged is None else "trunk" if port.tagged or not port.native else "access"


def _last_change(source: Source, row: Row, now: datetime | None) -> int | None:
    """A port that has had no link since the start has no times, and has never gone down."""
    had_link = flagged(row, "R") or row.get("last_link_up_time") or row.get("last_link_down_time")
    if row.get("type") == "ether" and row.get("link_downs") == "0" and not had_link:
        return next((normalize.duration(each.get("uptime")) for each in source.result(_RESOURCE).rows or ()), None)
    return seconds_since(moment(row.get("last_link_up_time" if flagged(row, "R") else "last_link_down_time")), now)


@reads(Counters, _STATS, _ETHERNET_STATS.every, _TRAFFIC.every, INTERFACES)
def counters(source: Source) -> Iterator[Counters]:
    rows = source.rows(_STATS)
    # A second reading counts only a few ports.
    counted = {row.get("name") for row in rows}
    running = [name for name in _ethernets(source.rows(INTERFACES), "R") if name in counted]
    chips, rates = _ETHERNET_STATS.read(source, running), _TRAFFIC.read(source, running)
    for row in rows:
        with source.reading(row):
            chip, rate = chips.get(row["name"], {}), rates.get(row["name"], {})
            crc, late = _total(chip, "rx_fcs_error"), _total(chip, "tx_late_collision")
            yield Counters(
                device=source.device,
                interface=row["name"],
                rx_bps=_bits(rate.get("rx_bits_per_second")),
                tx_bps=_bits(rate.get("tx_bits_per_second")),
                rx_bytes=_total(row, "rx_byte"),
                tx_bytes=_total(row, "tx_byte"),
                rx_packets=_total(row, "rx_packet"),
                tx_packets=_total(row, "tx_packet"),
                rx_broadcasts=_total(chip, "rx_broadcast"),
                # On many boards the interface's own counters miss what the switch chip drops.
                rx_errors=_larger(_total(row, "rx_error"), crc),
                tx_errors=_larger(_total(row, "tx_error"), late),
                crc_errors=crc,
                collisions=_total(chip, "tx_collision"),
                late_collisions=late,
                rx_drops=_total(row, "rx_drop"),
                tx_drops=_larger(_total(row, "tx_drop", "tx_queue_drop"), _total(chip, "tx_drop")),
                flaps=_total(row, "link_downs"),
                read_at=source.result(_STATS).received,
            )


def _total(row: Row, *keys: str) -> int | None:
    counts = [count for key in keys if (count := normalize.integer(row.get(key))) is not None]
    return sum(counts) if counts else None


def _larger(*counts: int | None) -> int | None:
    return max((count for count in counts if count is not None), default=None)


def _bits(text: str | None) -> int | None:
    """From `4.4kbps`."""
    if not text or (amount := normalize.number(text)) is None:
        return None
    return round(amount * {"k": 1e3, "M": 1e6, "G": 1e9}.get(text.removesuffix("bps")[-1], 1))


@reads(Poe, _POE_PORTS, _POE.every)
def poe(source: Source) -> Iterator[Poe]:
    if not (ports := source.feature(_POE_PORTS)):
        raise source.lacking("It has no port that gives power.")
    live = _POE.read(source, [row["name"] for row in ports])
    for row in ports:
        port = live.get(row["name"], {})
        status = port.get("poe_out_status", "").replace("_", "-") or ("off" if row.get("poe_out") == "off" else "")
        state = _POE_STATES.get(status, "fault") if status else None
        yield Poe(
            device=source.device,
            interface=row["name"],
            state=state,
            watts=normalize.number(port.get("poe_out_power")),
            reason=status if state in ("fault", "denied") else None,
        )


@reads(Optic, ETHERNET.every, INTERFACES)
def optics(source: Source) -> Iterator[Optic]:
    source.text(ETHERNET.every)
    rows = source.rows(INTERFACES)
    cages = [row["name"] for row in rows if any(word in row.get("default_name", "") for word in ("sfp", "combo"))]
    links = ETHERNET.read(source, cages)
    if not cages and not any(link.get("sfp_module_present") for link in links.values()):
        raise source.lacking("It has no cage for a transceiver.")
    for name, link in links.items():
        if link.get("sfp_module_present") == "yes":
            yield Optic(
                device=source.device,
                interface=name,
                model=link.get("sfp_vendor_part_number") or None,
                serial=link.get("sfp_vendor_serial") or None,
                rx_dbm=normalize.number(link.get("sfp_rx_power")),
                tx_dbm=normalize.number(link.get("sfp_tx_power")),
                temperature=normalize.number(link.get("sfp_temperature")),
                voltage=normalize.number(link.get("sfp_supply_voltage")),
                bias_ma=normalize.number(link.get("sfp_tx_bias_current")),
                state="alarm" if "yes" in (link.get("sfp_rx_loss"), link.get("sfp_tx_fault")) else None,
            )
