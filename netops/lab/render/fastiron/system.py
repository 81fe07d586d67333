"""The FastIron commands about the box itself."""

from collections.abc import Iterator

from netops.lab.campus.neighbors import system_description
from netops.lab.render import stacks
from netops.lab.render.device import View
from netops.lab.render.formats import dotted, split_time
from netops.lab.render.grammar import Handler

_MESSAGES = {
    "boot": "I:System: Cold start",
    "login": "I:Security: SSH login by admin from src IP {ip} to PRIVILEGED EXEC mode",
    "config": "I:running-config was changed by admin from ssh client {ip}",
    "link-up": "I:System: Interface ethernet {port}, state up",
    "link-down": "I:System: Interface ethernet {port}, state down",
    "err-disabled": "I:STP: VLAN {vlan} BPDU-guard port {port} detect (Received BPDU), putting into err-disable state",
    "bgp-up": "N:BGP: Peer (VRF: default-vrf) {ip} UP (ESTABLISHED)",
    "bgp-bad-as": "N:BGP: Peer (VRF: default-vrf) {ip} DOWN (Bad Peer AS Number)",
    "bgp-limit": "N:BGP: Peer (VRF: default-vrf) {ip} DOWN (Maximum Prefix Exceeded)",
    "bgp-down": "N:BGP: Peer (VRF: default-vrf) {ip} DOWN (Hold Timer Expired)",
    "ospf-down": "N:OSPF: nbr state changed, rid {router}, nbr rid {ip}, state down",
    "ospf-stuck": "N:OSPF: nbr state changed, rid {router}, nbr rid {ip}, state exchange start",
    "loop": "I:MAC-Move: MAC address {mac} moved from interface {other} to interface {port} for vlan {vlan}",
    "topology-change": "I:RSTP: VLAN {vlan} Port {port} Bridge TC Event (DOT1wTransition)",
    "poe-overload": "I:System: PoE: Power disabled on port {port} because of PD overload.",
    "poe-denied": "I:System: PoE: Power disabled on port {port} because of power management.",
    "poe-removed": "I:System: PoE: Power disabled on port {port} because of PD disconnection.",
    "member-lost": "I:Stack: Stack unit 2 has been deleted to the stack system",
    "weak-optic": "A:OPTICAL MONITORING: port {port} Latched low RX power alarm",
    "fan": "A:System: Stack unit 1 Fan 1 (Rear Side Right), failed",
    "supply": "A:System: Stack unit 1 Power supply 2 is down",
    "hot": "A:System: Stack unit 1 Temperature {degrees}.0 C degrees, warning level 70.0 C degrees",
    "duplicate-ip": "W:Duplicate IP address {ip} detected, sent from MAC address {mac} on interface {port}",
}


def duration(seconds: int) -> str:
    parts = list(zip(split_time(seconds), ("day", "hour", "minute", "second"), strict=True))
    while len(parts) > 1 and not parts[0][0]:
        del parts[0]
    return " ".join(f"{count} {unit}(s)" for count, unit in parts)


def _version(view: View) -> Iterator[str]:
    node, hardware = view.node, view.node.hardware
    release, build = system_description(node).partition("Version ")[2].split(" ", 1)
    rule = "=" * 74
    yield f"  Copyright (c) Ruckus Networks, Inc. All rights reserved.\n    UNIT 1: {build}"
    yield f"      (31457280 bytes) from Primary {build.split()[-1]}.bin (UFI)\n        SW: Version {release} "
    yield "      Compressed Primary Boot Code size = 786944, Version:10.1.26T225 (mnz10126)"
    yield f"       Compiled on Tue Nov 29 18:13:26 2022\n\n  HW: Stackable {hardware.model}\n{rule}"
    module = "ICX7750-48F" if hardware.routes else "ICX7150-48P-4X10GR POE"
    for unit, serial in node.serials.items():
        yield f"UNIT {unit}: SL 1: {module} 48-port Management Module\n      Serial  #:{serial}"
        yield f"      Software Package: {'ICX7750_L3' if hardware.routes else 'BASE'}_SOFT_PACKAGE   \n{rule}"
    if not hardware.routes:
        yield f"UNIT 1: SL 2: ICX7150-2X1GC 2-port 2G Module\n{rule}"
        yield f"UNIT 1: SL 3: ICX7150-4X10GF 4-port 40G Module\n{rule}"
    yield " 1500 MHz Power PC processor 88 MHz bus" if hardware.routes else " 1000 MHz ARM processor ARMv7 88 MHz bus"
    yield f" 8192 KB boot flash memory\n 2048 MB code flash memory\n {hardware.memory_mib} MB DRAM"
    yield f"STACKID 1  system uptime is {duration(view.uptime)} "
    yield f"The system started at {view.local(node.booted):%H:%M:%S GMT+00 %a %b %d %Y}\n"
    yield "The system : started=" + ("cold start" if node.crashed else 'warm start   reloaded=by "reload"')


def _chassis(view: View) -> Iterator[str]:
    node = view.node
    kind = "PoE" if node.hardware.poe_watts else "Regular"
    second = f"(AC - {kind}) present, status {'ok' if node.supply_ok else 'failed'}"
    running = "ok, speed (auto): [[1]]<->2"
    yield f"""\
The stack unit 1 chassis info:

Power supply 1 (AC - {kind}) present, status ok
Power supply 2 {second if node.hardware.supplies > 1 else "not present"}

Fan 1 {running if node.fan_ok else "failed"}
Fan 2 {running}

Fan controlled temperature: {node.temperature}.0 deg-C

Fan speed switching temperature thresholds:
                Speed 1: NM<-----> 65       deg-C
                Speed 2:        55<----->105 deg-C (shutdown)

Slot 1 Current Temperature: {node.temperature}.0 deg-C (Sensor 1), {node.temperature - 2}.5 deg-C (Sensor 2)
        Warning level.......: 70.0 deg-C
        Shutdown level......: 105.0 deg-C
Boot Prom MAC : {dotted(node.mac)}
Management MAC: {dotted(node.mac)}"""


def _cpu(view: View) -> Iterator[str]:
    yield f"{view.node.cpu} percent busy, from 3 sec ago"
    for seconds in (1, 5, 60, 300):
        yield f"{seconds:<3} sec avg: {view.node.cpu:>2} percent busy"


def _memory(view: View) -> Iterator[str]:
    total, percent = view.node.hardware.memory_mib << 20, view.node.memory_percent
    yield f"Stack unit 1:\n  Total DRAM: {total} bytes"
    yield f"    Dynamic memory: {total} bytes total, {total * (100 - percent) // 100} bytes free, {percent}% used"


def _logging(view: View) -> Iterator[str]:
    node = view.node
    entries = [(moment, event) for moment, event in node.log(view.now) if event.kind in _MESSAGES]
    yield "Syslog logging: enabled ( 0 messages dropped, 0 flushes, 0 overruns)"
    yield f"    Buffer logging: level ACDMEINW, {len(entries)} messages logged"
    yield "    level code: A=alert C=critical D=debugging M=emergency E=error"
    yield "                I=informational N=notification W=warning\n\nDynamic Log Buffer (4000 lines):"
    for moment, event in reversed(entries):
        port = event.port or node.ports[0]
        yield f"{view.local(moment):%b %e %H:%M:%S}:" + _MESSAGES[event.kind].format(
            port=port.name, other=(event.other or port).name, vlan=port.vlan, ip=event.ip, mac=dotted(event.mac),
            router=node.ip, degrees=node.temperature,
        )  # fmt: skip


COMMANDS: dict[str, Handler] = {
    "show version": _version,
    "show clock": lambda view: [f"{view.local(view.now):%H:%M:%S.000 GMT+00 %a %b %d %Y}"],
    "show chassis": _chassis,
    "show stack": stacks.icx_stack,
    "show cpu-utilization": _cpu,
    "show memory": _memory,
    "show logging": _logging,
}
