"""The IOS commands about the box itself."""

from collections.abc import Iterator

from netops.identifiers import short_name
from netops.lab.campus.neighbors import system_description
from netops.lab.render import stacks
from netops.lab.render.device import View
from netops.lab.render.formats import dotted, split_time
from netops.lab.render.grammar import Handler

_UPDOWN = (
    "%LINK-3-UPDOWN: Interface {port}, changed state to {state}\n"
    "%LINEPROTO-5-UPDOWN: Line protocol on Interface {port}, changed state to {state}"
)
_OSPF_DOWN = "%OSPF-5-ADJCHG: Process 1, Nbr {ip} on {port} from "
_MESSAGES = {
    "boot": "%SYS-5-RESTART: System restarted --",
    "login": "%SEC_LOGIN-5-LOGIN_SUCCESS: Login Success [user: admin] [Source: {ip}] [localport: 22]",
    "config": "%SYS-5-CONFIG_I: Configured from console by admin on vty0 ({ip})",
    "link-up": _UPDOWN.replace("{state}", "up"),
    "link-down": _UPDOWN.replace("{state}", "down"),
    "err-disabled": "%SPANTREE-2-BLOCK_BPDUGUARD: Received BPDU on port {short} with BPDU Guard enabled. "
    "Disabling port.\n%PM-4-ERR_DISABLE: bpduguard error detected on {short}, putting {short} in err-disable state",
    "bgp-up": "%BGP-5-ADJCHANGE: neighbor {ip} Up",
    "bgp-bad-as": "%BGP-3-NOTIFICATION: sent to neighbor {ip} active 2/2 (peer in wrong AS) 2 bytes FBF4",
    "bgp-limit": "%BGP-3-MAXPFXEXCEED: Number of prefixes received from {ip} (afi 0): 3 exceeds limit 2",
    "bgp-down": "%BGP-5-ADJCHANGE: neighbor {ip} Down BGP Notification sent",
    "ospf-down": _OSPF_DOWN + "FULL to DOWN, Neighbor Down: Interface down or detached",
    "ospf-stuck": _OSPF_DOWN + "EXSTART to DOWN, Neighbor Down: Too many retransmissions",
    "loop": "%SW_MATM-4-MACFLAP_NOTIF: Host {mac} in vlan {vlan} is flapping between port {short} and port {other}",
    "poe-overload": "%ILPOWER-3-CONTROLLER_PORT_ERR: Controller port error, Interface {short}: "
    "Power Controller reports power Imax error detected",
    "poe-denied": "%ILPOWER-5-ILPOWER_POWER_DENY: Interface {short}: inline power denied. Reason: insufficient power",
    "poe-removed": "%ILPOWER-5-IEEE_DISCONNECT: Interface {short}: PD removed",
    "member-lost": "%STACKMGR-4-SWITCH_REMOVED: Switch 2 has been removed from the stack.",
    "weak-optic": "%SFF8472-5-THRESHOLD_VIOLATION: {short}: Rx power low alarm; Operating value: {light:.1f} dBm, "
    "Threshold value: -18.4 dBm.",
    "fan": "%PLATFORM_ENV-1-FAN: Faulty fan detected",
    "supply": "%PLATFORM_FEP-1-FRU_PS_SIGNAL_FAULTY: signal on power supply B is faulty",
    "hot": "%PLATFORM_ENV-1-TEMP: Abnormal temperature detected",
    "duplicate-ip": "%DHCPD-4-DECLINE_CONFLICT: DHCP address conflict:  client {mac} declined {ip}.",
}


def _version(view: View) -> str:
    node, hardware = view.node, view.node.hardware
    days, hours, minutes, _ = split_time(view.uptime)
    parts = [(days // 7, "week"), (days % 7, "day"), (hours, "hour"), (minutes, "minute")]
    while len(parts) > 1 and not parts[0][0]:
        del parts[0]
    uptime = ", ".join(f"{count} {unit}{'' if count == 1 else 's'}" for count, unit in parts)
    banner, rom, processor = "", "Bootstrap program is C2960X boot loader", "APM86XXX"
    image, package = "c2960x-universalk9-mz.152-7.E9.bin", "C2960X-UNIVERSALK9-M"
    if hardware.routes:
        banner, rom, processor = f"Cisco IOS XE Software, Version {hardware.version}\n", "IOS-XE ROMMON", "MIPS"
        image, package = "packages.conf", "CAT3K_CAA-UNIVERSALK9"
    reason = "power-on" if node.crashed else "Reload command"
    mac = bytes.fromhex(node.mac).hex(":")
    columns = f"{len(node.ports) // node.units:<5} {hardware.model:<25} {hardware.version:<21} {package}"
    table = "\n".join(f"{'*' if unit == 1 else ' '}{unit:5} {columns}" for unit in node.serials)
    members = "".join(
        f"Switch {unit:02}\n---------\nModel number                    : {hardware.model}\n"
        f"System serial number            : {serial}\n\n"
        for unit, serial in list(node.serials.items())[1:]
    )
    return f"""\
{banner}{system_description(node)}

ROM: {rom}

{node.name} uptime is {uptime}
System returned to ROM by {reason}
System restarted at {view.local(node.booted):%H:%M:%S UTC %a %b %-d %Y}
System image file is "flash:{image}"
Last reload reason: {reason}

cisco {hardware.model} ({processor}) processor (revision A0) with {hardware.memory_mib * 1024}K bytes of memory.
Processor board ID {node.serial}
{len(node.ports)} {"Ten " if hardware.routes else ""}Gigabit Ethernet interfaces
512K bytes of flash-simulated non-volatile configuration memory.

Base ethernet MAC Address       : {mac.upper()}
Model number                    : {hardware.model}
System serial number            : {node.serial}


Switch Ports Model                     SW Version            SW Image
------ ----- -----                     ----------            ----------
{table}


{members}Configuration register is 0xF
"""


def _inventory(view: View) -> Iterator[str]:
    node = view.node
    items = [("1", node.hardware.model, node.hardware.model, node.serial)]
    for port in node.ports:
        if port.has_optic:
            kind = ("SFP-10GBase-LR", "SFP-10G-LR") if port.speed > 1000 else ("1000BaseLX SFP", "GLC-LH-SMD")
            items.append((port.name, *kind, f"FNS{port.mac[4:].upper()}"))
    for name, description, product, serial in items:
        yield f'NAME: "{name}", DESCR: "{description}"\nPID: {product:<18}, VID: V02  , SN: {serial}\n'


def _cpu(view: View) -> Iterator[str]:
    load = view.node.cpu
    yield f"CPU utilization for five seconds: {load}%/0%; one minute: {load}%; five minutes: {load}%"
    yield " PID Runtime(ms)     Invoked      uSecs   5Sec   1Min   5Min TTY Process"
    for pid, (name, share) in enumerate((("Chunk Manager", 0), ("ARP Input", 0.2), ("IP Input", 0.8)), 1):
        percent = f"{load * share:6.2f}%"
        yield f"{pid:>4} {int(view.uptime * share):>11} {view.uptime // 5:>11} {31:>10}{percent * 3}   0 {name}"


def _memory(view: View) -> Iterator[str]:
    total = view.node.hardware.memory_mib * 700_000
    used = total * view.node.memory_percent // 100
    yield f"Processor Pool Total: {total:>10} Used: {used:>10} Free: {total - used:>10}"
    yield "      I/O Pool Total:   33554432 Used:   14130256 Free:   19424176\n"
    yield " PID TTY  Allocated      Freed    Holding    Getbufs    Retbufs Process"
    yield f"   0   0 {used:>10} {0:>10} {used:>10}          0          0 *Init*"


def _environment(view: View) -> Iterator[str]:
    node = view.node
    fan, hot = "OK" if node.fan_ok else "FAULTY", node.temperature >= 66
    state = "RED" if node.temperature >= 76 else "YELLOW" if hot else "GREEN"
    stacked = node.hardware.routes
    yield f"Switch 1 FAN 1 is {fan}\nSwitch 1 FAN 2 is OK\nSwitch 1 FAN 3 is OK" if stacked else f"FAN is {fan}"
    yield f"{'Switch 1: ' if stacked else ''}SYSTEM TEMPERATURE is {'FAULTY' if hot else 'OK'}"
    yield f"{'Inlet' if stacked else 'System'} Temperature Value: {node.temperature} Degree Celsius"
    yield f"{'' if stacked else 'System '}Temperature State: {state}"
    yield "Yellow Threshold : 66 Degree Celsius\nRed Threshold    : 76 Degree Celsius\n"
    yield "SW  PID                 Serial#     Status           Sys Pwr  PoE Pwr  Watts"
    yield "--  ------------------  ----------  ---------------  -------  -------  -----"
    if not stacked:
        yield " 1  Built-in                                         Good"
        return
    for slot, ok in (("A", True), ("B", node.supply_ok)):
        status = "OK               Good     Good     715" if ok else "No Input Power   Bad      Bad      715"
        yield f"1{slot}  PWR-C1-715WAC       LIT{node.serial[3:10]}{slot}  {status}"


def _logging(view: View) -> Iterator[str]:
    lines = []
    for moment, event in view.node.log(view.now):
        port = event.port or view.node.ports[0]
        text = _MESSAGES.get(event.kind, "").format(
            port=port.name, short=short_name(port.name), other=short_name((event.other or port).name), vlan=port.vlan,
            light=port.rx_dbm, ip=event.ip, mac=dotted(event.mac),
        )  # fmt: skip
        lines += [f"{view.local(moment):%b %e %H:%M:%S}.000: {line}" for line in text.splitlines()]
    yield (
        "Syslog logging: enabled (0 messages dropped, 0 messages rate-limited, 0 flushes, 0 overruns, "
        "xml disabled, filtering disabled)\n\nNo Active Message Discriminator.\n\n    Console logging: disabled"
    )
    yield f"    Buffer logging:  level debugging, {len(lines)} messages logged, xml disabled,"
    yield "                    filtering disabled\n\nLog Buffer (64000 bytes):\n"
    yield from lines


def _communities(view: View) -> Iterator[str]:
    name = view.node.community
    yield f"\nCommunity name: {name}\nCommunity Index: {name}\nCommunity SecurityName: {name}"
    yield "storage-type: nonvolatile        active\taccess-list: 10\n"


COMMANDS: dict[str, Handler] = {
    "show version": lambda view: [_version(view)],
    "show inventory": _inventory,
    "show switch": stacks.catalyst_members,
    "show switch detail": stacks.catalyst_detail,
    "show clock": lambda view: [f"{view.local(view.now):%H:%M:%S.000 UTC %a %b %-d %Y}"],
    "show processes cpu [sorted]": _cpu,
    "show processes memory [sorted]": _memory,
    "show environment all": _environment,
    "show logging": _logging,
    "show snmp community": _communities,
}
