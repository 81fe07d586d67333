import re

import pytest
from ntc_templates.parse import parse_output

from netops.lab.campus import build_campus
from netops.lab.campus.faults import FAULTS, inject
from netops.lab.campus.faults.services import online
from netops.lab.campus.neighbors import neighbors
from netops.lab.render import simulate

REJECTION = re.compile(r"Invalid input|Incomplete command|Ambiguous|bad command|expected |no such item|syntax error")
COMMANDS = {
    "cisco_ios": "show version|show inventory|show clock|show interfaces|show interfaces status|"
    "show interfaces status err-disabled|show interfaces description|show interfaces trunk|show interfaces switchport|"
    "show interfaces counters errors|show interfaces transceiver|show interfaces transceiver detail|show ip interface|"
    "show ip interface brief|show ipv6 interface brief|show ip arp|show ip arp vrf cameras|show ipv6 neighbors|"
    "show mac address-table|show lldp neighbors|show lldp neighbors detail|show cdp neighbors|"
    "show cdp neighbors detail|show vlan|show vlan brief|show vrf|show ip route|show ip route vrf cameras|"
    "show ipv6 route|show ip bgp summary|show ip ospf neighbor|show ip dhcp binding|show ip dhcp pool|"
    "show processes cpu|show processes memory|show environment all|show logging|show spanning-tree|"
    "show spanning-tree detail|show etherchannel summary|show snmp community|show running-config|"
    "show startup-config|ping 10.255.0.1",
    "ruckus_fastiron": "show version|show clock|show interfaces|show interfaces brief|show interfaces ethernet 1/1/1|"
    "show statistics|show ip address|show arp|show ipv6 neighbor|show mac-address|show lldp neighbors|"
    "show lldp neighbors detail|show vlan|show ip dhcp-server binding|show ip dhcp-server address-pools|show media|"
    "show optic 1/1/1|show chassis|show cpu|show memory|show logging|show 802-1w|show span|show lag|show lag brief|"
    "show errdisable summary|show running-config|show configuration|ping 10.255.0.1",
}
ICX_ROUTER = "ip interface|ipv6 interface|vrf|ip route|ipv6 route|ip bgp summary|ip ospf neighbor|arp vrf cameras"
MENUS = (
    "interface|interface ethernet|"
    "interface vlan|interface bridge|interface bridge port|interface bridge vlan|interface bridge host|"
    "interface bonding|ip address|ip arp|ip neighbor|ip route|ip service|ip pool|ipv6 address|ipv6 neighbor|"
    "ipv6 route|ip dhcp-server|ip dhcp-server lease|routing ospf neighbor|log|snmp community"
)


def commands_of(node):
    if node.platform in COMMANDS:
        routes = node.platform == "ruckus_fastiron" and node.is_router
        power = "show power inline" if node.platform == "cisco_ios" else "show inline power"
        extra = [f"show {rest}" for rest in ICX_ROUTER.split("|")] * routes + ([] if node.is_router else [power])
        return COMMANDS[node.platform].split("|") + extra
    own = ["ip route vrf", "routing bgp peer"] if node.hardware.routeros_6 else ["ip vrf", "routing bgp session"]
    monitored = ["ethernet", "bridge", "bridge port", "bonding"] + (["ethernet poe"] if node.hardware.poe_watts else [])
    return [
        *(f"/system {menu} print" for menu in ("resource", "identity", "routerboard", "clock", "health")),
        *(f"/{menu} print {how}" for menu in MENUS.split("|") + own for how in ("", "detail", "terse without-paging")),
        *(f"/interface {menu} monitor [find] once" for menu in monitored),
        *("/interface print stats", "/interface print stats-detail", "/interface ethernet print stats"),
        *("/export", "/export terse", "/ping 10.255.0.1 count=2"),
    ]


@pytest.fixture(scope="module")
def campus():
    return build_campus(clock=lambda: 2e9)


@pytest.fixture(scope="module")
def ask(campus):
    devices = {device.name: device for device in simulate(campus)}
    return lambda name, command: devices[name].respond(command)


@pytest.mark.parametrize(
    ("size", "seed", "broken"), [(1, 1, 0), (12, 1, 0), (9, 2, 0), (9, 3, 0), (8, 4, 0), (12, 1, 1)]
)
def test_every_device_answers_its_commands(size, seed, broken):
    campus = build_campus(size, seed)
    last = ("ospf-not-full", "ospf-mismatch", "address-mismatch", "port-shut", "forwarding-off")
    last += ("uplink-down", "unreachable", "bgp-down")
    others = ("bgp-mismatch", "bgp-shut", "bgp-prefix-limit")  # the one session can be down for one reason only
    for name in (
        sorted((each for each in FAULTS if each not in others), key=lambda name: name in last) if broken else ()
    ):
        inject(campus, name)
    for device in simulate(campus):
        for command in commands_of(campus.nodes[device.name]):
            assert not REJECTION.search(device.respond(command)), (device.name, command)


@pytest.mark.parametrize(
    ("name", "command", "count"),
    [
        ("library-sw-1", "show version", lambda c, n: 1),
        ("library-dist-1", "show version", lambda c, n: 1),
        ("library-dist-1", "show interfaces", lambda c, n: len(n.interfaces)),
        ("library-dist-1", "show ip interface brief", lambda c, n: len(n.interfaces)),
        ("library-dist-1", "show ip interface", lambda c, n: len(n.interfaces)),
        ("library-dist-1", "show ipv6 interface brief", lambda c, n: len(n.interfaces)),
        ("library-dist-1", "show ipv6 route", lambda c, n: 3),
        ("library-dist-1", "show interfaces description", lambda c, n: len(n.interfaces)),
        ("library-dist-1", "show interface transceiver", lambda c, n: 5),
        ("library-dist-1", "show ip ospf neighbor", lambda c, n: 2),
        ("library-dist-1", "show ip arp vrf cameras", lambda c, n: 3),
        ("library-dist-1", "show ip route", lambda c, n: sum(len(r.hops) for r in c.routing.routes(n)) + 6),
        ("library-dist-1", "show vrf", lambda c, n: 1),
        ("library-dist-1", "show cdp neighbors", lambda c, n: 4),
        ("library-sw-1", "show cdp neighbors detail", lambda c, n: 4),
        ("library-sw-1", "show lldp neighbors", lambda c, n: len(neighbors(n))),
        ("library-sw-1", "show lldp neighbors detail", lambda c, n: len(neighbors(n))),
        ("library-sw-1", "show interfaces status", lambda c, n: 53),
        ("library-sw-1", "show interfaces switchport", lambda c, n: 53),
        ("library-sw-1", "show mac address-table", lambda c, n: len(c.switching.macs(n)) + 1),
        ("library-sw-1", "show vlan", lambda c, n: 10),
        ("library-sw-1", "show power inline", lambda c, n: 48),
        ("library-sw-1", "show etherchannel summary", lambda c, n: 1),
        ("library-sw-1", "show inventory", lambda c, n: 3),
        ("library-sw-1", "show snmp community", lambda c, n: 1),
        ("library-sw-1", "show logging", lambda c, n: 7),
        ("science-sw-1", "show version", lambda c, n: 1),
        ("science-sw-1", "show arp", lambda c, n: 1),
        ("science-sw-1", "show interfaces brief", lambda c, n: 55),
        ("science-sw-1", "show interfaces", lambda c, n: 54),
        ("science-sw-1", "show mac-address", lambda c, n: len(c.switching.macs(n))),
        ("dorm-dist-1", "/system resource print", lambda c, n: 1),
        ("dorm-dist-1", "/ip address print", lambda c, n: len(n.addressed)),
        ("dorm-dist-1", "/ip arp print", lambda c, n: len(c.routing.arp(n))),
        ("dorm-dist-1", "/routing ospf neighbor print", lambda c, n: 2),
        (
            "dorm-dist-1",
            "/interface print terse without-paging",
            lambda c, n: len(n.interfaces) + 1 + 2 * len(n.access_points) + len(online(n)),
        ),
    ],
)
def test_ntc_templates_reads_as_many_rows_as_the_model_has(campus, ask, name, command, count):
    node = campus.nodes[name]
    rows = parse_output(platform=node.platform, command=command, data=ask(name, command))
    assert len(rows) == count(campus, node)


@pytest.mark.parametrize(
    ("name", "short", "full"),
    [
        ("library-sw-1", "sh int stat", "show interfaces status"),
        ("library-sw-1", "SH  IP INT BR", "show ip interface brief"),
        ("library-sw-1", "sh int gi 1/0/1", "show interfaces GigabitEthernet1/0/1"),
        ("science-sw-1", "sh int e 1/1/1", "show interfaces ethernet 1/1/1"),
        ("science-sw-1", "sh run", "show running-config"),
        ("core-1", "/ip/address/print", "/ip address print"),
        ("core-1", "ip add pr det", "/ip address print detail"),
    ],
)
def test_spellings_of_one_command_agree(ask, name, short, full):
    assert ask(name, short) == ask(name, full)
    assert not REJECTION.search(ask(name, full))


@pytest.mark.parametrize(
    ("name", "command", "output"),
    [
        ("library-sw-1", "sh run | i ^hostname|^ntp", "hostname library-sw-1\nntp server 192.0.2.123"),
        ("library-sw-1", "sh run | sec ^vlan 10", "vlan 10\n name staff"),
        ("science-sw-1", "sh run | begin lldp run", "lldp run\n!\nend"),
        ("science-sw-1", "sh clock | exclude GMT", ""),
        ("library-sw-1", "show bogus", " " * 18 + "^\n% Invalid input detected at '^' marker.\n"),
        ("library-sw-1", "sh run | i (a+)+$", " " * 22 + "^\n% Invalid input detected at '^' marker.\n"),
        ("library-sw-1", "show i", '% Ambiguous command:  "show i"'),
        ("library-sw-1", "show ip", "% Incomplete command.\n"),
        ("library-sw-1", "show ip bgp summary", "% BGP not active\n"),
        ("science-sw-1", "show ip route", "Invalid input -> route\nType ? for a list"),
        ("core-1", "/interface ethernet poe print", "bad command name poe (line 1 column 21)"),
        ("core-1", "/ip address print bogus", "expected end of command (line 1 column 19)"),
        ("core-1", "/interface ethernet monitor ether99 once", "no such item"),
        ("core-1", "/ip address print count-only where interface=loopback", "1"),
        ("core-1", '/interface print count-only where running and name~"^sfp"', "5"),
        ("core-1", "/ip route print count-only where dst-address=0.0.0.0/0", "1"),
        ("core-1", "/system identity print", "  name: core-1"),
        ("dorm-dist-1", "/ip/address/print", "expected command name (line 1 column 5)"),
        ("dorm-dist-1", "/routing bgp session print", "bad command name session (line 1 column 14)"),
    ],
)
def test_filters_and_rejections(ask, name, command, output):
    assert ask(name, command) == output


@pytest.mark.parametrize(
    ("name", "command", "capture", "lines"),
    [
        ("science-sw-1", "show interfaces brief", "ruckus_fastiron/v8030-interfaces-brief", slice(0, 1)),
        ("science-sw-1", "show arp", "ruckus_fastiron/arp-switch-image", slice(1, 2)),
        ("science-sw-1", "show inline power", "ruckus_fastiron/v9-inline-power", slice(5, 8)),
        ("science-sw-1", "show optic 1/3/1", "ruckus_fastiron/optic", slice(0, 2)),
        ("science-dist-1", "show ip route", "ruckus_fastiron/v8030-ip-route-ecmp", slice(1, 5)),
        ("library-sw-1", "show interfaces counters errors", "cisco_ios/counters-errors", slice(0, 30)),
        ("library-sw-1", "show cdp neighbors", "cisco_ios/cdp-platform-with-space", slice(0, 5)),
        ("core-1", "/system health print", "mikrotik_routeros/v7-health", slice(0, 1)),
    ],
)
def test_lines_match_real_captures(shared, ask, name, command, capture, lines):
    real = next(shared.glob(f"**/field/{capture}.txt")).read_text().splitlines()[lines]
    assert {line.rstrip() for line in real} <= {line.rstrip() for line in ask(name, command).split("\n")}
