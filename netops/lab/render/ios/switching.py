"""The IOS commands about VLANs, trunks, MAC addresses and the spanning tree."""

import textwrap
from collections.abc import Iterable, Iterator

from netops.identifiers import short_name
from netops.lab.campus import Port
from netops.lab.campus.switching import path_cost
from netops.lab.render.device import View
from netops.lab.render.formats import dotted
from netops.lab.render.grammar import Handler
from netops.lab.render.ios.interfaces import age, named
from netops.views.normalize import vlan_ranges

_RESERVED = {1002: "fddi-default", 1003: "token-ring-default", 1004: "fddinet-default", 1005: "trnet-default"}
_ROLES = {"root": "Root FWD", "designated": "Desg FWD", "alternate": "Altn BLK"}


def allowed(port: Port) -> str:
    return vlan_ranges((port.vlan, *port.tagged))


def _macs(view: View, *, mac: str = "", vlan: str = "", port: Port | None = None) -> Iterator[str]:
    own = [(one.vlan, one.mac, one) for one in view.node.virtuals if one.kind == "vlan"]
    rows = [
        f"{number:>4}    {dotted(address)}    {'STATIC ' if via.kind == 'vlan' else 'DYNAMIC'}     "
        f"{short_name(via.name)}"
        for number, address, via in (*own, *view.switching.macs(view.node))
        if (not mac or dotted(address) == mac.lower()) and (not vlan or str(number) == vlan) and port in (None, via)
    ]
    yield "          Mac Address Table\n-------------------------------------------\n"
    yield "Vlan    Mac Address       Type        Ports\n----    -----------       --------    -----"
    if rows:
        yield from (*rows, f"Total Mac Addresses for this criterion: {len(rows)}")


def _vlan_brief(view: View) -> Iterator[str]:
    yield "\nVLAN Name                             Status    Ports"
    yield "---- -------------------------------- --------- -------------------------------"
    access = [port for port in view.node.switchports if port.mode == "access"]
    for vlan, name in view.node.vlans.items():
        ports = ", ".join(short_name(port.name) for port in access if port.carries(vlan))
        head = f"{vlan:<4} {name:<32} active    "
        for line in textwrap.wrap(ports, 32) or [""]:
            yield head + line.rstrip(",")
            head = " " * len(head)
    yield from (f"{vlan} {name:<32} act/unsup " for vlan, name in _RESERVED.items())


def _vlans(view: View) -> Iterator[str]:
    yield from _vlan_brief(view)
    yield "\nVLAN Type  SAID       MTU   Parent RingNo BridgeNo Stp  BrdgMode Trans1 Trans2"
    yield "---- ----- ---------- ----- ------ ------ -------- ---- -------- ------ ------"
    for vlan in view.node.vlans:
        yield f"{vlan:<4} enet  {100_000 + vlan:<10} 1500  -      -      -        -    -        0      0   "


def _trunks(view: View) -> Iterator[str]:
    ports = [port for port in view.node.switchports if port.mode == "trunk" and port.up]
    if not ports:
        return
    yield "\nPort        Mode             Encapsulation  Status        Native vlan"
    for port in ports:
        yield f"{short_name(port.name):<11} on               802.1q         trunking      {port.vlan}"
    forwarding = "in spanning tree forwarding state and not pruned"
    for title in ("allowed on trunk", "allowed and active in management domain", forwarding):
        yield f"\nPort        Vlans {title}"
        for port in ports:
            blocked = title == forwarding and view.switching.role(port) == "alternate"
            yield f"{short_name(port.name):<11} {'none' if blocked else allowed(port)}"


def _switchports(view: View) -> Iterator[str]:
    names = view.node.vlans
    for port in (*view.node.ports, *view.node.lags):
        yield f"Name: {short_name(port.name)}"
        if port.mode == "routed":
            yield "Switchport: Disabled\n"
            continue
        mode = "trunk" if port.mode == "trunk" else "static access"
        native = port.vlan if port.mode == "trunk" else 1
        bundle = f" (member of bundle {short_name(port.lag.name)})" if port.lag and port.up else ""
        yield f"""\
Switchport: Enabled
Administrative Mode: {mode}
Operational Mode: {mode if port.up else "down"}{bundle}
Administrative Trunking Encapsulation: dot1q
Negotiation of Trunking: {"On" if port.mode == "trunk" else "Off"}
Access Mode VLAN: {port.vlan} ({names[port.vlan]})
Trunking Native Mode VLAN: {native} ({names[native]})
Administrative Native VLAN tagging: enabled
Voice VLAN: {f"{port.voice_vlan} ({names[port.voice_vlan]})" if port.voice_vlan else "none"}
Operational private-vlan: none
Trunking VLANs Enabled: {allowed(port) if port.mode == "trunk" else "ALL"}
Pruning VLANs Enabled: 2-1001
Capture Mode Disabled
Capture VLANs Allowed: ALL

Protected: false
Appliance trust: none
"""


def _instances(view: View) -> Iterator[tuple[int, list[Port]]]:
    live = [port for port in view.node.switchports if port.up]
    for vlan in view.node.vlans:
        if ports := [port for port in live if port.carries(vlan)]:
            yield vlan, ports


def _or_no_instance(lines: Iterable[str]) -> list[str]:
    return list(lines) or ["\nNo spanning tree instance exists.\n"]


def _spanning_tree(view: View) -> Iterator[str]:
    node, bridge = view.node, view.switching.bridge(view.node)
    timers = "             Hello Time   2 sec  Max Age 20 sec  Forward Delay 15 sec"
    for vlan, ports in _instances(view):
        yield f"\nVLAN{vlan:04}\n  Spanning tree enabled protocol rstp"
        yield f"  Root ID    Priority    {bridge.root.stp_priority + vlan}"
        yield f"             Address     {dotted(bridge.root.mac)}"
        if way := bridge.root_port:
            yield f"             Cost        {bridge.cost}\n             Port        {way.number} ({way.name})"
        else:
            yield "             This bridge is the root"
        yield f"{timers}\n"
        yield f"  Bridge ID  Priority    {node.stp_priority + vlan:<6} (priority {node.stp_priority} sys-id-ext {vlan})"
        yield f"             Address     {dotted(node.mac)}\n{timers}\n             Aging Time  300 sec\n"
        yield "Interface           Role Sts Cost      Prio.Nbr Type"
        yield "------------------- ---- --- --------- -------- --------------------------------"
        for port in ports:
            left = f"{short_name(port.name):<19} {_ROLES[view.switching.role(port)]} {path_cost(port):<9}"
            yield f"{left} 128.{port.number:<4} P2p {'Edge ' if port.hosts else ''}"
        yield ""


def _spanning_detail(view: View) -> Iterator[str]:
    node, bridge = view.node, view.switching.bridge(view.node)
    changes, quiet = node.topology_changes(view.now)
    for vlan, ports in _instances(view):
        root = f"root has priority {bridge.root.stp_priority + vlan}, address {dotted(bridge.root.mac)}"
        yield f"\n VLAN{vlan:04} is executing the rstp compatible Spanning Tree protocol"
        yield f"  Bridge Identifier has priority {node.stp_priority}, sysid {vlan}, address {dotted(node.mac)}"
        yield "  Configured hello time 2, max age 20, forward delay 15, transmit hold-count 6"
        if way := bridge.root_port:
            yield f"  Current {root}\n  Root port is {way.number} ({way.name}), cost of root path is {bridge.cost}"
        else:
            yield "  We are the root of the spanning tree"
        yield f"  Topology change flag {'set' if quiet < 35 else 'not set'}, detected flag not set"
        yield f"  Number of topology changes {changes} last change occurred {age(quiet)} ago"
        yield f"          from {(node.stp_churn or way or ports[0]).name}"
        yield "  Times:  hold 1, topology change 35, notification 2\n          hello 2, max age 20, forward delay 15 "
        for port in ports:
            role, owner = view.switching.role(port), view.switching.designated(port).node
            state = "blocking" if role == "alternate" else "forwarding"
            yield f"\n Port {port.number} ({port.name}) of VLAN{vlan:04} is {role} {state}"
            yield f"   Port path cost {path_cost(port)}, Port priority 128, Port Identifier 128.{port.number}."
            yield f"   Designated {root}"
            yield f"   Designated bridge has priority {owner.stp_priority + vlan}, address {dotted(owner.mac)}"
            yield "   Number of transitions to forwarding state: 1"
            yield from (["   The port is in the portfast edge mode"] if port.hosts else [])
            yield "   Link type is point-to-point by default"


def _etherchannels(view: View) -> Iterator[str]:
    yield f"""\
Flags:  D - down        P - bundled in port-channel
        I - stand-alone s - suspended
        H - Hot-standby (LACP only)
        R - Layer3      S - Layer2
        U - in use      f - failed to allocate aggregator

        M - not in use, minimum links not met
        u - unsuitable for bundling
        w - waiting to be aggregated
        d - default port


Number of channel-groups in use: {len(view.node.lags)}
Number of aggregators:           {len(view.node.lags)}

Group  Port-channel  Protocol    Ports
------+-------------+-----------+-----------------------------------------------"""
    for lag in view.node.lags:
        flags = {port: "P" if port.bundled else "s" if port.up else "D" for port in lag.members}
        members = "".join(f"{short_name(port.name)}({flag})".ljust(14) + " " for port, flag in flags.items())
        yield f"1      Po1({'SU' if lag.up else 'SD'})         LACP      {members}"


COMMANDS: dict[str, Handler] = {
    "show mac address-table": _macs,
    "show mac address-table address *": lambda view, mac: _macs(view, mac=mac),
    "show mac address-table vlan *": lambda view, vlan: _macs(view, vlan=vlan),
    "show mac address-table interface *": lambda view, name: _macs(view, port=named(view, name)),
    "show vlan": _vlans,
    "show vlan brief": _vlan_brief,
    "show interfaces trunk": _trunks,
    "show interfaces switchport": _switchports,
    "show spanning-tree": lambda view: _or_no_instance(_spanning_tree(view)),
    "show spanning-tree detail": lambda view: _or_no_instance(_spanning_detail(view)),
    "show etherchannel summary": _etherchannels,
}
