"""The RouterOS menus under /interface."""

from collections.abc import Callable, Iterator

from netops.lab.campus import Node, Port
from netops.lab.campus.model import IDLE
from netops.lab.campus.switching import path_cost
from netops.lab.render.device import View
from netops.lab.render.formats import packets, short_speed
from netops.lab.render.routeros import subscribers, wifi
from netops.lab.render.routeros.shapes import Fields, Item, Menu, is_v6, mac_text, span, stamp, yes

_TYPES = {"ethernet": "ether", "lag": "bond", "vlan": "vlan", "loopback": "bridge"}
_RUNNING = "X - disabled, R - running"


def _flags(port: Port) -> str:
    return ("X" if port.shut else "R" if port.up else "") + (
        "S" if port.mode != "routed" and bool(port.node.vlans) else ""
    )


def _common(port: Port) -> Fields:
    return {"mtu": port.mtu, "l2mtu": port.mtu + 92, "mac-address": mac_text(port.mac), "arp": "enabled"}


def _link(view: View, port: Port) -> Fields:
    downs = int(port.counters(view.now).link_downs)
    return {
        "last-link-down-time": stamp(view, port.changed - (4 if port.up else 0)) if downs else None,
        "last-link-up-time": stamp(view, port.changed) if port.up else None,
        "link-downs": downs,
    }


def _interfaces(view: View) -> Iterator[Item]:
    for port in view.node.interfaces:
        physical = port.kind == "ethernet"
        fields = {
            "name": port.name, "default-name": port.name if physical else None, "type": _TYPES[port.kind],
            "mtu": port.mtu, "actual-mtu": port.mtu, "l2mtu": port.mtu + 92, "max-l2mtu": 10218 if physical else None,
            "mac-address": mac_text(port.mac), **_link(view, port),
        }  # fmt: skip
        yield Item(_flags(port), fields, port.description)
    if view.node.vlans:
        sizes = {"mtu": "auto", "actual-mtu": 1500, "l2mtu": 1592}
        yield Item(
            "R", {"name": "bridge", "type": "bridge", **sizes, "mac-address": mac_text(view.node.mac), "link-downs": 0}
        )
    yield from wifi.interfaces(view)
    yield from subscribers.interfaces(view)


def _grouped(number: float) -> str:
    return f"{int(number):,}".replace(",", " ")


def _stats(view: View) -> Iterator[Item]:
    for port in view.node.interfaces:
        totals = port.counters(view.now)
        counts = {
            "rx-byte": totals.rx_bytes, "tx-byte": totals.tx_bytes, "rx-packet": packets(totals.rx_bytes),
            "tx-packet": packets(totals.tx_bytes), "rx-drop": 0, "tx-drop": 0, "tx-queue-drop": totals.drops,
            "rx-error": totals.crc_errors, "tx-error": totals.late_collisions,
        }  # fmt: skip
        fields = {"name": port.name, **_link(view, port), **{key: _grouped(count) for key, count in counts.items()}}
        yield Item(_flags(port), fields, port.description)
    if view.node.vlans:
        yield Item("R", {"name": "bridge", "link-downs": 0, **dict.fromkeys(counts, 0)})


def traffic(view: View, port: Port | None) -> Fields:
    rates = port.current_rates() if port else IDLE
    fields: dict[str, object] = {"name": port.name if port else "bridge"}
    for way, rate in (("rx", rates.rx_bytes), ("tx", rates.tx_bytes)):
        scale, unit = next(((10**n, unit) for n, unit in ((9, "G"), (6, "M"), (3, "k")) if rate * 8 >= 10**n), (1, ""))
        fields[f"{way}-packets-per-second"] = _grouped(packets(rate))
        fields[f"{way}-bits-per-second"] = f"{rate * 8 / scale:.{int(bool(unit))}f}{unit}bps"
    return fields


def ethernet_stats(view: View) -> Iterator[Item]:
    for port in view.node.ports:
        totals = port.counters(view.now)
        counts = {
            "rx-bytes": totals.rx_bytes, "rx-unicast": packets(totals.rx_bytes), "rx-fcs-error": totals.crc_errors,
            "rx-fragment": 0, "rx-overflow": 0, "tx-bytes": totals.tx_bytes, "tx-unicast": packets(totals.tx_bytes),
            "tx-collision": totals.late_collisions, "tx-late-collision": totals.late_collisions,
            "tx-drop": totals.drops,
        }  # fmt: skip
        yield Item(_flags(port), {"name": port.name, **{key: _grouped(count) for key, count in counts.items()}})


def _listing(ports: Callable[[Node], list[Port]], extra: Callable[[Port], Fields]) -> Callable[[View], Iterator[Item]]:
    return lambda view: (
        Item(_flags(port), {"name": port.name, **_common(port), **extra(port)}, port.description)
        for port in ports(view.node)
    )


def _ethernet_monitor(view: View, port: Port | None) -> Fields:
    assert port
    fields: dict[str, object] = {"name": port.name, "status": "link-ok" if port.up else "no-link"}
    fields["auto-negotiation"] = "disabled" if port.forced else "done"
    if port.up:
        fields["rate"] = f"{short_speed(port.speed)}bps"
        fields |= {"full-duplex": yes(port.full_duplex), "tx-flow-control": "no", "rx-flow-control": "no"}
    if port.fibre:
        fields["sfp-module-present"] = yes(port.has_optic)
    if port.has_optic:
        fields |= {
            "sfp-rx-loss": yes(port.light <= -40), "sfp-tx-fault": "no", "sfp-type": "SFP-or-SFP+",
            "sfp-connector-type": "LC", "sfp-vendor-name": "Mikrotik",
            "sfp-vendor-part-number": "S+31DLC10D" if port.speed > 1000 else "S-31DLC20D",
            "sfp-vendor-serial": f"MT{port.mac[4:].upper()}", "sfp-wavelength": "1310nm", "sfp-temperature": "34C",
            "sfp-supply-voltage": "3.29V", "sfp-tx-bias-current": "31mA", "sfp-tx-power": "-2.2dBm",
            "sfp-rx-power": f"{port.light:g}dBm",
        }  # fmt: skip
    return fields


def _poe(view: View) -> Iterator[Item]:
    settings = {"poe-out": "auto-on", "poe-voltage": "auto", "poe-priority": 10, "power-cycle-ping-enabled": "no"}
    return (
        Item("", {"name": port.name, **settings, "power-cycle-interval": "none"})
        for port in view.node.ports
        if port.poe
    )


def _poe_monitor(view: View, port: Port | None) -> Fields:
    assert port
    watts = port.drawn_watts
    status = port.poe_fault or ("powered-on" if watts else "waiting-for-load")
    drawn = {"poe-out-voltage": "53.1V", "poe-out-current": f"{watts / 0.0531:.0f}mA", "poe-out-power": f"{watts}W"}
    return {"name": port.name, "poe-out": "auto-on", "poe-out-status": status, **(drawn if watts else {})}


def _bonding_monitor(view: View, port: Port | None) -> Fields:
    assert port and port.peer
    return {
        "mode": "802.3ad",
        "active-ports": ",".join(member.name for member in port.members if member.bundled),
        "inactive-ports": ",".join(member.name for member in port.members if not member.bundled),
        "lacp-system-id": mac_text(port.mac),
        "lacp-system-priority": 65535,
        "lacp-partner-system-id": mac_text(port.peer.node.mac) if port.up else None,
    }


def _bridges(view: View) -> Iterator[Item]:
    node = view.node
    for name in (["bridge"] if node.vlans else []) + (["loopback"] if node.is_router else []):
        yield Item("R", {
            "name": name, "mtu": "auto", "actual-mtu": 1500, "l2mtu": 1592, "arp": "enabled",
            "mac-address": mac_text(node.mac), "protocol-mode": "rstp" if name == "bridge" else "none",
            "priority": f"{node.stp_priority:#x}", "vlan-filtering": yes(name == "bridge"),
        })  # fmt: skip


def _bridge_monitor(view: View, loopback: Port | None) -> Fields:
    state = {"state": "enabled", "current-mac-address": mac_text(view.node.mac)}
    if loopback:
        return state
    bridge, ports = view.switching.bridge(view.node), view.node.switchports
    return {
        **state, "root-bridge": yes(bridge.root is view.node),
        "root-bridge-id": f"{bridge.root.stp_priority:#x}.{mac_text(bridge.root.mac)}", "root-path-cost": bridge.cost,
        "root-port": bridge.root_port.name if bridge.root_port else "none", "port-count": len(ports),
        "designated-port-count": sum(view.switching.role(port) == "designated" for port in ports),
    }  # fmt: skip


def bridged(node: Node) -> list[Port]:
    return node.switchports if node.vlans else []


def _bridge_ports(view: View) -> Iterator[Item]:
    for port in bridged(view.node):
        fields = {"interface": port.name, "bridge": "bridge", "hw": "yes", "pvid": port.vlan, "priority": "0x80"}
        yield Item("H" if port.up else "IH", {**fields, "path-cost": path_cost(port), "horizon": "none"})


def _bridge_port_monitor(view: View, port: Port | None) -> Fields:
    assert port
    role = view.switching.role(port)
    forwarding = yes(role in ("root", "designated"))
    changes, since = view.node.topology_changes(view.now)
    # Recent releases of version 7 count the changes, for each port.
    counted = not is_v6(view) and port is (view.node.stp_churn or view.switching.bridge(view.node).root_port)
    return {
        "interface": port.name, "status": "in-bridge" if port.up else "inactive", "port-number": port.number,
        "role": f"{role}-port", "edge-port": yes(port.hosts), "point-to-point-port": "yes", "sending-rstp": "yes",
        "learning": forwarding, "forwarding": forwarding,
        "topology-changes": None if is_v6(view) else (changes if counted else 0),
        "last-topology-change": span(since) if counted else None,
    }  # fmt: skip


def vlan_members(node: Node, vlan: int) -> tuple[list[Port], list[Port]]:
    """The tagged and the untagged ports."""
    ports = [port for port in node.switchports if port.carries(vlan)]
    return [port for port in ports if port.vlan != vlan], [port for port in ports if port.vlan == vlan]


def _bridge_vlans(view: View) -> Iterator[Item]:
    for vlan, name in view.node.vlans.items():
        fields: dict[str, object] = {"bridge": "bridge", "vlan-ids": vlan}
        for prefix in ("", "current-"):
            for key, ports in zip(("tagged", "untagged"), vlan_members(view.node, vlan), strict=True):
                own = ["bridge"] if (key == "untagged") == (vlan == 1) else []
                fields[prefix + key] = ",".join(own + [port.name for port in ports if not prefix or port.up])
        yield Item("", fields, name)


def _hosts(view: View) -> Iterator[Item]:
    own = [(port.vlan, port.mac, "bridge", "DL") for port in view.node.virtuals if port.kind == "vlan"]
    for vlan, mac, name, flags in own + [(v, mac, port.name, "DE") for v, mac, port in view.switching.macs(view.node)]:
        yield Item(
            flags,
            {"mac-address": mac_text(mac), "vid": vlan, "interface": name, "bridge": "bridge", "on-interface": name},
        )


def menus(view: View) -> dict[str, Menu]:
    ethernets = _listing(
        lambda node: node.ports, lambda port: {"auto-negotiation": yes(not port.forced), "switch": "switch1"}
    )
    vlans = _listing(
        lambda node: [port for port in node.virtuals if port.kind == "vlan"],
        lambda port: {"vlan-id": port.vlan, "interface": "bridge"},
    )
    bonds = _listing(
        lambda node: node.lags,
        lambda port: {"slaves": ",".join(one.name for one in port.members), "mode": "802.3ad", "primary": "none"},
    )
    legend = f"D - dynamic; {_RUNNING}; S - slave" + ("" if is_v6(view) else "; P - passthrough")
    found = {
        "interface": Menu(
            _interfaces, "name type actual-mtu l2mtu max-l2mtu mac-address", legend, _stats, monitor=traffic
        ),
        "interface ethernet": Menu(
            ethernets,
            "name mtu mac-address arp switch",
            f"{_RUNNING}; S - slave",
            ethernet_stats,
            monitor=_ethernet_monitor,
        ),
        "interface vlan": Menu(vlans, "name mtu arp vlan-id interface", _RUNNING),
        "interface bonding": Menu(bonds, legend=_RUNNING, monitor=_bonding_monitor),
        "interface bridge": Menu(_bridges, legend=_RUNNING, monitor=_bridge_monitor),
        "interface bridge port": Menu(
            _bridge_ports,
            "interface bridge hw pvid priority path-cost horizon",
            "X - disabled, I - inactive; D - dynamic; H - hw-offload",
            monitor=_bridge_port_monitor,
        ),
        "interface bridge vlan": Menu(
            _bridge_vlans, "bridge vlan-ids current-tagged current-untagged", "X - disabled, D - dynamic"
        ),
        "interface bridge host": Menu(
            _hosts,
            "mac-address vid on-interface bridge",
            "X - disabled, I - invalid, D - dynamic; L - local; E - external",
        ),
    }
    if view.node.hardware.poe_watts:
        columns = "name poe-out poe-voltage poe-priority power-cycle-ping-enabled power-cycle-interval"
        found["interface ethernet poe"] = Menu(_poe, columns, monitor=_poe_monitor)
    return found
