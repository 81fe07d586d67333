"""What each port hears by LLDP, CDP and MNDP."""

from dataclasses import dataclass

from netops.identifiers import short_name
from netops.lab.campus.hardware import FASTIRON, IOS
from netops.lab.campus.model import DOMAIN, Host, Node, Port

_FASTIRON_SPEEDS = {1000: "GigabitEthernet", 10_000: "10GigabitEthernet"}


@dataclass(frozen=True)
class Neighbor:
    """`port_id` is a MAC where it equals `mac`. `far` is None for an access point or a phone."""

    port: Port
    name: str
    chassis: str
    mac: str
    port_id: str
    port_description: str
    ip: str
    description: str
    model: str
    capabilities: tuple[str, ...]
    cdp: bool
    far: Port | None = None


def neighbors(node: Node) -> list[Neighbor]:
    found = []
    for port in node.ports:
        if port.peer and port.up:
            found.append(_device(port, port.peer))
        elif port.hosts and port.hosts[0].kind in ("ap", "phone") and port.up:
            found.append(_endpoint(port, port.hosts[0]))
    return found


def fastiron_long_name(port: Port) -> str:
    if port.kind == "ethernet":
        return _FASTIRON_SPEEDS[port.top_speed] + port.name
    return {"lag": f"Lag {port.name}", "vlan": f"Ve{port.vlan}", "loopback": "Loopback1"}[port.kind]


def system_description(node: Node) -> str:
    hardware = node.hardware
    if node.platform == FASTIRON:
        image = "T203 compiled on Apr 11 2023 at 00:21:47 labeled as SWR08095j"
        if not hardware.routes:
            image = "T211 compiled on Apr 11 2023 at 00:06:30 labeled as SPS08095j"
        return f"Ruckus Wireless, Inc. {hardware.model}, IronWare Version {hardware.version}{image}"
    if node.platform != IOS:
        return f"MikroTik RouterOS {hardware.version} (stable) {hardware.model}"
    image = "Cisco IOS Software, C2960X Software (C2960X-UNIVERSALK9-M)"
    if hardware.routes:
        image = "Cisco IOS Software [Gibraltar], Catalyst L3 Switch Software (CAT3K_CAA-UNIVERSALK9-M)"
    return (
        f"{image}, Version {hardware.version}, RELEASE SOFTWARE (fc3)\n"
        "Technical Support: http://www.cisco.com/techsupport\n"
        "Copyright (c) 1986-2023 by Cisco Systems, Inc.\n"
        "Compiled Tue 19-Sep-23 08:43 by mcpre"
    )


def _device(port: Port, far: Port) -> Neighbor:
    node = far.node
    name, port_id, port_description = node.name, far.name, far.name
    if node.platform == IOS:
        name = name if node.role == "provider" else f"{name}.{DOMAIN}"
        port_id, port_description = short_name(far.name), far.description or far.name
    elif node.platform == FASTIRON:
        port_id, port_description = far.mac, fastiron_long_name(far)
    elif far.mode != "routed":
        port_description = "/".join(["bridge", *([far.lag.name] if far.lag else []), far.name])
    capabilities = ("bridge", "router") if node.is_router else ("bridge",)
    return Neighbor(
        port, name, node.mac, far.mac, port_id, port_description, node.announced or node.ip,
        system_description(node), node.hardware.model, capabilities, cdp=node.platform != FASTIRON, far=far,
    )  # fmt: skip


def _endpoint(port: Port, host: Host) -> Neighbor:
    if host.kind == "ap":
        description = "Ruckus R550 Multimedia Hotzone Wireless AP/SW Version: 6.1.2.0.1064"
        description, model = ("MikroTik RouterOS cAP", "cAP") if host.managed else (description, "R550")
        return Neighbor(
            port, host.name, host.mac, host.mac, host.mac, "eth0", host.ip, description, model,
            ("bridge", "wlan-ap"), cdp=False,
        )  # fmt: skip
    return Neighbor(
        port, host.name, host.mac, host.mac, f"{host.mac.upper()}:P1", "SW PORT", host.ip,
        "Cisco IP Phone 8841, V1, sip88xx.14-1-1-0001-136.loads", "IP Phone 8841", ("bridge", "telephone"), cdp=True,
    )  # fmt: skip
