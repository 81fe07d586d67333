"""The FastIron commands about VLANs, MAC addresses, neighbours, LAGs and the spanning tree."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

from netops.lab.campus import Node, Port
from netops.lab.campus.neighbors import neighbors
from netops.lab.campus.switching import path_cost
from netops.lab.render.device import View
from netops.lab.render.fastiron.interfaces import brief
from netops.lab.render.formats import dotted, dotted_port_id
from netops.lab.render.grammar import Handler
from netops.views.normalize import runs

_CAPABILITIES = {"wlan-ap": "WLAN access point"}
_STATES = {"alternate": "DISCARDING", "disabled": "DISABLED"}


def _by_module(ports: list[Port]) -> Iterator[tuple[str, list[int]]]:
    for module, group in groupby(ports, key=lambda port: "lag" if port.members else port.name.rpartition("/")[0]):
        yield module, [int(port.name.removeprefix("lg").rpartition("/")[2]) for port in group]


def port_list(ports: list[Port], word: str = "ethe") -> str:
    """Ports as the configuration lists them: `ethe 1/1/1 to 1/1/4 lag 1`."""
    parts = []
    for module, numbers in _by_module(ports):
        for low, high in runs(numbers):
            parts.append(
                f"lag {low}"
                if module == "lag"
                else f"{word} {module}/{low}" + (f" to {module}/{high}" if high > low else "")
            )
    return " ".join(parts)


def vlan_name(node: Node, vlan: int) -> str:
    return "DEFAULT-VLAN" if vlan == 1 else node.vlans[vlan]


def _macs(view: View, mac: str = "") -> Iterator[str]:
    entries = [entry for entry in view.switching.macs(view.node) if not mac or dotted(entry.mac) == mac.lower()]
    yield f"Total active entries from all ports = {len(entries)}"
    yield "MAC-Address     Port                 Type         VLAN "
    yield from (f"{dotted(address)}  {port.name:<20} Dynamic      {vlan:<5}" for vlan, address, port in entries)


def _vlans(view: View) -> Iterator[str]:
    node = view.node
    yield f"Total PORT-VLAN entries: {len(node.vlans)}\nMaximum PORT-VLAN entries: 1024\n"
    yield "Legend: [Stk=Stack-Id, S=Slot]\n"
    for vlan in node.vlans:
        yield f"PORT-VLAN {vlan}, Name {vlan_name(node, vlan)}, Priority level0, On"
        for title, untagged in ((" Untagged", True), ("   Tagged", False)):
            ports = [port for port in node.switchports if port.carries(vlan) and (port.vlan == vlan) == untagged]
            if not ports:
                yield f"{title} Ports: None"
            for module, numbers in _by_module(ports):
                label = "(LAG)" if module == "lag" else f"(U{module[0]}/M{module[2:]})"
                for start in range(0, len(numbers), 12):
                    yield f"{title} Ports: {label}" + "".join(f"{number:>4}" for number in numbers[start : start + 12])
        yield " Mac-Vlan Ports: None\n     Monitoring: Disabled"


def _cut(text: str, width: int) -> str:
    return text.ljust(width) if len(text) <= width else f"{text[: width - 1]}~"


def _lldp(view: View) -> Iterator[str]:
    yield "Lcl Port Chassis ID      Port ID         Port Description              System Name   "
    for one in neighbors(view.node):
        far = f"{_cut(dotted_port_id(one), 14)}  {_cut(one.port_description, 28)}"
        yield f"{one.port.name:<8} {dotted(one.chassis)}  {far}  {one.name}"


def _lldp_detail(view: View, port: str = "") -> Iterator[str]:
    for one in neighbors(view.node):
        if port not in ("", one.port.name):
            continue
        capabilities = ", ".join(_CAPABILITIES.get(word, word) for word in one.capabilities)
        kind = "MAC address" if one.port_id == one.mac else "interface name" if one.far else "locally assigned"
        pieces = textwrap.wrap(one.description.replace("\n", r"\n"), 48, drop_whitespace=False)
        description = f"\\\n{'':29}".join(pieces)
        yield f"""\
Local port: {one.port.name}
  Neighbor: {dotted(one.mac)}, TTL {120 - view.uptime % 30} seconds
    + Chassis ID (MAC address): {dotted(one.chassis)}
    + Port ID ({kind}): {dotted_port_id(one)}
    + Time to live: 120 seconds
    + System name         : "{one.name}"
    + Port description    : "{one.port_description}"
    + System description  : "{description}"
    + System capabilities : {capabilities}
      Enabled capabilities: {capabilities}
    + Management address (IPv4): {one.ip}
"""


def _bridge_id(node: Node) -> str:
    return f"{node.stp_priority:04x}{node.mac}"


def _rstp(view: View) -> Iterator[str]:
    node, bridge = view.node, view.switching.bridge(view.node)
    way = bridge.root_port
    upstream = view.switching.designated(way).node if way else node
    rows = {}
    for port in node.switchports:
        role = view.switching.role(port)
        owner = view.switching.designated(port).node
        cost, identity = (view.switching.bridge(owner).cost, _bridge_id(owner)) if port.up else (0, "0" * 16)
        left = f"{port.name:<6} 128 {path_cost(port):<8} {'T' if port.peer else 'F'}   {'T' if port.hosts else 'F'}   "
        rows[port] = f"{left} {role.upper():<10} {_STATES.get(role, 'FORWARDING'):<11} {cost:<8} {identity}"
    for vlan in node.vlans:
        yield f"""
--- VLAN {vlan} [ STP Instance owned by VLAN {vlan} ] ----------------------------

Bridge IEEE 802.1W Parameters:

Bridge           Bridge Bridge Bridge Force    tx
Identifier       MaxAge Hello  FwdDly Version  Hold
hex              sec    sec    sec             cnt
{_bridge_id(node)} 20     2      15     Default  3

RootBridge       RootPath  DesignatedBri-   Root   Max Fwd Hel
Identifier       Cost      dge Identifier   Port   Age Dly lo
hex                        hex                     sec sec sec
{_bridge_id(bridge.root)} {bridge.cost:<9} {_bridge_id(upstream)} {way.name if way else "Root":<6} 20  15  2

Port IEEE 802.1W Parameters:

       <--- Config Params --><-------------- Current state ----------------->
Port   Pri PortPath P2P Edge Role       State       Designa- Designated
Num        Cost     Mac Port                        ted cost bridge"""
        yield from (row for port, row in rows.items() if port.carries(vlan))


def _span(view: View) -> Iterator[str]:
    """This command covers 802.1D only, and the campus runs 802.1w."""
    return (f"\nSpanning-tree is not configured on port-vlan {vlan}" for vlan in view.node.vlans)


def _lag_totals(node: Node) -> Iterator[str]:
    count = len(node.lags)
    yield f"Total number of LAGs:          {count}\nTotal number of deployed LAGs: {count}"
    yield f"Total number of trunks created:{count} ({128 - count} available)"
    yield f"LACP System Priority / ID:     1 / {dotted(node.mac)}"
    yield "LACP Long timeout:             120, default: 120\nLACP Short timeout:            3, default: 3\n"


def _lag_brief(view: View) -> Iterator[str]:
    yield from _lag_totals(view.node)
    yield "LAG           Type   Deploy Trunk Intf     Port List"
    for lag in view.node.lags:
        yield f"{'uplink':<13} dynamic  Y    1     {lag.name:<8} {port_list(list(lag.members), 'e')}"


def _lags(view: View) -> Iterator[str]:
    yield from _lag_totals(view.node)
    for lag in view.node.lags:
        yield '=== LAG "uplink" ID 1 (dynamic Deployed) ===\nLAG Configuration:'
        yield f"   Ports:         {port_list(list(lag.members), 'e')}\n   Port Count:    {len(lag.members)}"
        yield f"   Lag Interface: {lag.name}\n   Trunk Type:    hash-based\n   LACP Key:      20001"
        yield from ("Deployment: HW Trunk ID 1", *brief(view, lag.members))
        yield "\nPort       [Sys P] [Port P] [ Key ] [Act][Tio][Agg][Syn][Col][Dis][Def][Exp][Ope]"
        for port in lag.members:
            left_out = f"No   No   No   Def  No   {'Ina' if port.up else 'Dwn'}"
            state = "Syn  Col  Dis  No   No   Ope" if port.bundled else left_out
            yield f"{port.name:<16}1        1   20001   Yes   L   Agg  {state}"


COMMANDS: dict[str, Handler] = {
    "show mac-address [all]": _macs,
    "show mac-address *": _macs,
    "show vlans": _vlans,
    "show lldp neighbors": _lldp,
    "show lldp neighbors detail": _lldp_detail,
    "show lldp neighbors detail ports ethernet *": _lldp_detail,
    "show 802-1w": _rstp,
    "show span": _span,
    "show lag": _lags,
    "show lag brief": _lag_brief,
}
