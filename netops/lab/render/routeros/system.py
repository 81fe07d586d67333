"""The RouterOS menus about the box itself."""

from collections.abc import Iterator

from netops.lab.render.device import View
from netops.lab.render.formats import short_speed
from netops.lab.render.routeros.shapes import Fields, Item, Menu, is_v6, mac_text, span, stamp
from netops.lab.render.routeros.subscribers import caller

MANAGEMENT_NETWORK = "192.0.2.0/24"
_SERVICES = {
    "telnet": 23,
    "ftp": 21,
    "www": 80,
    "ssh": 22,
    "www-ssl": 443,
    "api": 8728,
    "winbox": 8291,
    "api-ssl": 8729,
}
_NEIGHBOR = "route,ospf,info OSPFv2 neighbor {ip}: state change from "
_MESSAGES = {
    "boot": "system,info router rebooted",
    "crash": "system,error,critical router was rebooted without proper shutdown",
    "login": "system,info,account user admin logged in from {ip} via ssh",
    "config": "system,info device changed by admin",
    "link-up": "interface,info {port} link up (speed {speed}, full duplex)",
    "link-down": "interface,info {port} link down",
    "bgp-up": "route,bgp,info Connection opened by remote host {ip}",
    "bgp-bad-as": "route,bgp,error Bad peer AS {ip}",
    "bgp-limit": "route,bgp,error Prefix limit reached {ip}",
    "bgp-down": "route,bgp,error HoldTimer expired {ip}",
    "ospf-down": _NEIGHBOR + "Full to Down",
    "ospf-stuck": _NEIGHBOR + "ExStart to Down",
    "loop": "interface,warning {port}: bridge RX looped packet - MAC {mac} -> ff:ff:ff:ff:ff:ff ETHERTYPE 0x0806",
    "late-collision": "interface,warning {port} excessive or late collision, link duplex mismatch ?",
    "crc": "interface,warning {port} fcs error on link",
    "poe-overload": "poe-out,warning {port} detected poe-out status: overload",
    "session-down": "{user.service},ppp,info <{user.service}-{user.user}>: terminating... - {user.reason}\n"
    "{user.service},ppp,info,account {user.user} logged out, 86211 9214410 77120544 60113 71950 from {caller}\n"
    "{user.service},ppp,info <{user.service}-{user.user}>: disconnected",
    "radius-timeout": "pppoe,ppp,error <0a1f>: user {user.user} authentication failed - radius timeout",
    "supply": "system,error,critical PSU2 entered state FAIL",
    "duplicate-ip": "dhcp,warning Detected conflict by ARP response for {ip} from {mac}",
}


def _resource(view: View) -> Fields:
    node, v6 = view.node, is_v6(view)
    memory, arm64 = node.hardware.memory_mib, node.hardware.model.startswith("CCR")
    return {
        "uptime": span(view.uptime), "version": f"{node.hardware.version} (stable)",
        "build-time": "Aug/07/2024 11:47:14" if v6 else "2025-03-11 11:59:04", "factory-software": "6.46.3",
        "free-memory": f"{memory * (100 - node.memory_percent) / 100:.1f}MiB", "total-memory": f"{memory:.1f}MiB",
        "cpu": "ARM64" if arm64 else "ARMv7", "cpu-count": 4 if arm64 else 2, "cpu-frequency": "800MHz",
        "cpu-load": f"{node.cpu}%", "free-hdd-space": "104.4MiB", "total-hdd-space": "128.0MiB",
        "write-sect-since-reboot": view.uptime // 900, "write-sect-total": 291_965 + view.uptime // 900,
        "bad-blocks": "0%", "architecture-name": "arm64" if arm64 else "arm", "board-name": node.hardware.model,
        "platform": "MikroTik",
    }  # fmt: skip


def profile(view: View) -> Iterator[str]:
    """The last frame of `/tool profile`."""
    v6 = is_v6(view)
    yield f"{'NAME':<24}CPU{'USAGE':>13}" if v6 else "Columns: NAME, USAGE\nNAME        USAGE"
    for name, share in (("ethernet", 0.1), ("firewall", 0.5), ("networking", 0.3), ("management", 0.1), ("total", 1)):
        usage = f"{round(view.node.cpu * share, 1):g}%"
        yield f"{name:<27}{usage:>13}" if v6 else f"{name:<12}{usage}"


def _routerboard(view: View) -> Fields:
    hardware = view.node.hardware
    return {
        "routerboard": "yes", "model": hardware.model, "serial-number": view.node.serial,
        "firmware-type": "al64" if hardware.model.startswith("CCR") else "dx3230L", "factory-firmware": "6.46.3",
        "current-firmware": hardware.version, "upgrade-firmware": hardware.version,
    }  # fmt: skip


def _clock(view: View) -> Fields:
    date, time = stamp(view, view.now).split()
    zone = {"time-zone-autodetect": "no", "time-zone-name": "UTC", "gmt-offset": "+00:00", "dst-active": "no"}
    return {"time": time, "date": date, **zone}


def _sensors(view: View) -> Iterator[tuple[str, object, str]]:
    node = view.node
    yield "cpu-temperature", node.temperature + 6, "C"
    yield "board-temperature1", node.temperature, "C"
    if not is_v6(view):
        yield "fan-state", "ok" if node.fan_ok else "fail", ""
    yield "fan1-speed", 4125 if node.fan_ok else 0, "RPM"
    yield "fan2-speed", 4080, "RPM"
    if node.hardware.poe_watts:
        yield "poe-out-consumption", round(sum(port.drawn_watts for port in node.ports), 1), "W"
    if node.hardware.supplies > 1:
        yield "psu1-state", "ok", ""
        yield "psu2-state", "ok" if node.supply_ok else "fail", ""


def services(view: View) -> Iterator[Item]:
    exposed = ["ftp", "www", "api"] if view.node.open_management else []
    enabled = ["ssh", "winbox", *exposed, *(["telnet"] if view.node.telnet else [])]
    for name, port in _SERVICES.items():
        address = MANAGEMENT_NETWORK if name in enabled and name not in exposed else ""
        fields = {"name": name, "port": port, "address": address, "vrf": None if is_v6(view) else "main"}
        yield Item("" if name in enabled else "X", fields)


def _communities(view: View) -> Iterator[Item]:
    access = {"security": "none", "read-access": "yes", "write-access": "no"}
    yield Item("*", {"name": view.node.community, "addresses": MANAGEMENT_NETWORK, **access})


def _users(_: View) -> Iterator[Item]:
    yield Item("", {"name": "admin", "group": "full", "address": ""}, "system default user")


def log(view: View) -> Iterator[Item]:
    today = stamp(view, view.now).split()[0]
    for moment, event in view.node.log(view.now):
        if event.kind in _MESSAGES:
            port = event.port or view.node.ports[0]
            speed = short_speed(port.speed)
            text = _MESSAGES[event.kind].format(
                port=port.name, speed=speed, ip=event.ip, mac=mac_text(event.mac), user=event.session,
                caller=event.session and caller(event.session),
            )  # fmt: skip
            date, time = stamp(view, moment).split()
            # Version 6 drops what today's date makes plain.
            if is_v6(view):
                date = "" if date == today else date.removesuffix(today[-5:])
            for topics, message in (line.split(" ", 1) for line in text.splitlines()):
                yield Item("", {"time": f"{date} {time}".strip(), "topics": topics, "message": message})


def log_lines(items: list[Item], *, detail: bool) -> Iterator[str]:
    layout = ' time={time} topics={topics} message="{message}"\n' if detail else " {time} {topics} {message}"
    return (layout.format_map(item.fields) for item in items)


def menus(view: View) -> dict[str, Menu]:
    health = Menu(
        lambda view: (Item("", dict(zip(("name", "value", "type"), row, strict=True))) for row in _sensors(view)),
        "name value type",
    )
    if is_v6(view):
        health = Menu(sheet=lambda view: {name: f"{value}{unit}" for name, value, unit in _sensors(view)})
    return {
        "system resource": Menu(sheet=_resource),
        "system identity": Menu(sheet=lambda view: {"name": view.node.name}),
        "system routerboard": Menu(sheet=_routerboard),
        "system clock": Menu(sheet=_clock),
        "system health": health,
        "ip service": Menu(
            services, "name port address" + ("" if is_v6(view) else " vrf"), "X - disabled, I - invalid"
        ),
        "snmp community": Menu(
            _communities, "name addresses security read-access write-access", "* - default; X - disabled"
        ),
        "user": Menu(_users, "name group address", "X - disabled"),
        "log": Menu(log),
    }
