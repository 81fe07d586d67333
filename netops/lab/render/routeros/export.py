"""RouterOS's /export."""

import re
from collections.abc import Iterator

from netops.lab.campus.model import DNS_SERVER, RADIUS_SERVER, SYSLOG_SERVER, TRAP_HOST
from netops.lab.campus.routing import runs_ospf, speaks_ospf
from netops.lab.render.device import View
from netops.lab.render.routeros import firewall, policy, subscribers, wifi
from netops.lab.render.routeros.igp import export_lines, timers
from netops.lab.render.routeros.interfaces import bridged, vlan_members
from netops.lab.render.routeros.shapes import is_v6, stamp
from netops.lab.render.routeros.system import MANAGEMENT_NETWORK, services

_SENSITIVE = re.compile(r" (?:password|secret|authentication-key|tcp-md5-key)=\S+")
_Lines = Iterator[tuple[str, str]]


def export(view: View, path: str, *, terse: bool, secrets: bool) -> Iterator[str]:
    node = view.node
    yield f"# {stamp(view, view.now)} by RouterOS {node.hardware.version}"
    yield f"# software id = {node.serial[3:7]}-{node.serial[7:]}"
    yield f"#\n# model = {node.hardware.model}\n# serial number = {node.serial}"
    sections: dict[str, list[str]] = {}
    for menu, line in (
        *_switching(view),
        *_routing(view),
        *export_lines(view),
        *firewall.exported(view),
        *policy.exported(view),
        *wifi.exported(view),
        *subscribers.exported(view),
        *_system(view),
    ):
        if menu.startswith(path):
            sections.setdefault(f"/{menu}", []).append(line if secrets else _SENSITIVE.sub("", line))
    for menu, lines in sections.items():
        yield from (f"{menu} {line}" for line in lines) if terse else (menu, *lines)


def _switching(view: View) -> _Lines:
    node = view.node
    if node.vlans:
        yield "interface bridge", f"add name=bridge priority={node.stp_priority:#x} vlan-filtering=yes"
    if node.is_router:
        yield "interface bridge", "add name=loopback protocol-mode=none"
    for port in node.ports:
        if port.description:
            extra = (f" l2mtu={port.mtu + 92} mtu={port.mtu}" if port.mtu != 1500 else "") + (
                " auto-negotiation=no" if port.forced else ""
            )
            extra += " disabled=yes" if port.shut else ""
            yield "interface ethernet", f'set [ find default-name={port.name} ] comment="{port.description}"{extra}'
    for port in node.virtuals:
        if port.kind == "vlan":
            yield (
                "interface vlan",
                f"add comment={port.description} interface=bridge name={port.name} vlan-id={port.vlan}",
            )
    for port in node.lags:
        yield (
            "interface bonding",
            f"add mode=802.3ad name={port.name} slaves={','.join(one.name for one in port.members)}",
        )
    for port in bridged(node):
        yield (
            "interface bridge port",
            f"add bridge=bridge interface={port.name}" + (f" pvid={port.vlan}" if port.vlan != 1 else ""),
        )
    for vlan, name in node.vlans.items():
        tagged = ",".join(["bridge", *(port.name for port in vlan_members(node, vlan)[0])])
        yield (
            "interface bridge vlan",
            f"add bridge=bridge comment={name}{'' if vlan == 1 else f' tagged={tagged}'} vlan-ids={vlan}",
        )


def _routing(view: View) -> _Lines:
    node, v6 = view.node, is_v6(view)
    for port, address in node.addressed:
        yield "ip address", f"add address={address} interface={port.name} network={address.network.network_address}"
        if port.address6:
            yield "ipv6 address", f"add address={port.address6} interface={port.name}"
        if port.vrf:
            yield (
                "ip route vrf" if v6 else "ip vrf",
                f"add interfaces={port.name} {'routing-mark' if v6 else 'name'}={port.vrf}",
            )
        elif runs_ospf(node) and not (node.bgp and port is node.bgp.port):
            if v6:
                yield "routing ospf network", f"add area=backbone network={address.network}"
            if speaks_ospf(port) and v6:
                yield (
                    "routing ospf interface",
                    f"add authentication-key={node.secret[:16]}{timers(port)} interface={port.name} "
                    "network-type=point-to-point",
                )
            elif not v6:
                kind = "type=ptp" if speaks_ospf(port) else "passive"
                yield (
                    "routing ospf interface-template",
                    f"add area=backbone{timers(port)} interfaces={port.name} {kind}",
                )
    for pool in node.pools:
        yield "ip pool", f"add name={pool.name} ranges={pool.first}-{pool.last}"
        yield (
            "ip dhcp-server",
            f"add address-pool={pool.name} interface={pool.interface.name} lease-time=1d name=dhcp-{pool.name}",
        )
        if subnet := pool.interface.address:
            yield "ip dhcp-server network", f"add address={subnet.network} dns-server={DNS_SERVER} gateway={subnet.ip}"
    if node.gateway:
        yield "ip route", f"add gateway={node.gateway.ip}"
    if runs_ospf(node):
        originate = " distribute-default=if-installed-as-type-2" if v6 else " originate-default=if-installed"
        default = originate if node.bgp and not node.policy.withholds_default else ""
        head = "set [ find default=yes ]" if v6 else "add in-filter-chain=ospf-in name=default"
        yield "routing ospf instance", f"{head}{default} router-id={node.ip}"
        if not v6:
            yield "routing ospf area", "add instance=default name=backbone"
    if node.filters_default and v6:
        yield "routing filter", "add action=discard chain=ospf-in prefix=0.0.0.0/0"
    elif runs_ospf(node) and not v6:
        rule = "if (dst == 0.0.0.0/0) { reject } else { accept }" if node.filters_default else "accept"
        yield "routing filter rule", f'add chain=ospf-in rule="{rule}"'
    if peer := node.bgp:
        yield "ipv6 route", "add gateway=2001:db8:ffff::1"
        if v6:
            yield "routing bgp instance", f"set default as={peer.local_as} router-id={node.ip}"
            yield (
                "routing bgp peer",
                f"add name=isp remote-address={peer.ip} remote-as={peer.remote_as} tcp-md5-key={node.secret[16:32]}"
                + policy.peer_settings(view),
            )
        else:
            yield (
                "routing bgp connection",
                f"add as={peer.local_as} local.role=ebgp name=isp remote.address={peer.ip} .as={peer.remote_as}"
                + policy.peer_settings(view),
            )


def _system(view: View) -> _Lines:
    node = view.node
    yield "ip dns", f"set servers={DNS_SERVER}"
    for flags, fields, _ in services(view):
        if flags or fields["address"]:
            yield "ip service", f"set {fields['name']} " + ("disabled=yes" if flags else f"address={fields['address']}")
    yield "radius", f"add address={RADIUS_SERVER} secret={node.secret[32:]} service={subscribers.radius_services(view)}"
    yield "snmp community", f"set [ find default=yes ] addresses={MANAGEMENT_NETWORK} name={node.community}"
    yield "snmp", f"set enabled=yes location={node.site} trap-target={TRAP_HOST}"
    yield "system identity", f"set name={node.name}"
    yield "system logging action", f"set 3 remote={SYSLOG_SERVER}"
    yield "system logging", "add action=remote topics=info"
    if is_v6(view):
        yield "system ntp client", f"set enabled=yes primary-ntp={node.ntp_server}"
    else:
        yield "system ntp client", "set enabled=yes"
        yield "system ntp client servers", f"add address={node.ntp_server}"
