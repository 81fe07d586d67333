"""The RouterOS and FastIron views, against the model from which the lab's output is made."""

from collections import Counter
from functools import cache

import pytest

from netops import identifiers
from netops.identifiers import mac
from netops.lab.campus import build_campus
from netops.lab.campus.faults import inject
from netops.lab.campus.hardware import FASTIRON, ROUTEROS
from netops.lab.campus.neighbors import neighbors
from netops.views import Survey, normalize
from netops.views.schemas import SCHEMAS
from tests.netops.views.direct import campus_network

NOW = 1_790_000_000


@cache
def surveyed(seed):
    campus = build_campus(14, seed, clock=lambda: NOW)
    network = campus_network(campus)
    survey = Survey(network, [device for device in network.devices if device.platform in (ROUTEROS, FASTIRON)])
    survey.load(*SCHEMAS.values())
    return campus, network, survey


@pytest.fixture(params=[1, 2, 5])
def seed(request):
    return request.param


def each_node(seed, view):
    campus, _, survey = surveyed(seed)
    found = survey.view(SCHEMAS[view])
    assert not found.failures
    return [(campus, campus.nodes[one.name], found.by_device.get(one.name, [])) for one in survey.devices]


def name_of(port):
    is_management = port.kind == "vlan" and port.node.platform == FASTIRON and not port.node.is_router
    return "management" if is_management else port.name


def vlan_of(port):
    return port.vlan if port.kind == "vlan" else None


def test_no_command_is_sent_twice_and_no_row_is_repeated(seed):
    _, network, survey = surveyed(seed)
    assert max(Counter(network.sent).values()) == 1
    assert not [command for _, command in network.sent if " where name" in command], "a wide table was not understood"
    for schema in SCHEMAS.values():
        keys = [(row.device, *(getattr(row, key) for key in schema.key)) for row in survey.view(schema).rows]
        assert not schema.key or len(keys) == len(set(keys)), schema.view


def test_facts(seed):
    for _, node, (row,) in each_node(seed, "facts"):
        assert (row.hostname, row.model, row.version) == (node.name, node.hardware.model, node.hardware.version)
        assert (row.serial, row.mac, row.uptime) == (
            ",".join(node.serials.values()),
            mac(node.mac),
            int(NOW - node.booted),
        )


def test_interfaces(seed):
    for _, node, rows in each_node(seed, "interfaces"):
        by_name = {row.interface: row for row in rows}
        for port in (*node.ports, *node.lags):
            row, owner = by_name[port.name], port.lag or port
            assert (row.kind, row.state, row.mac) == (port.kind, "up" if port.up else "down", mac(port.mac))
            assert (row.speed, row.lag) == (port.bandwidth if port.up else None, port.lag and port.lag.name)
            if port.kind == "ethernet":
                assert (row.description or "", row.mtu) == (port.description, port.mtu)
            if port.address:
                assert (row.mode, row.vlan) == ("routed", None)
            elif port.up:
                carried = {vlan for vlan in node.vlans if port.carries(vlan)}
                assert (row.mode, row.vlan) == ("trunk" if len(carried) > 1 else "access", owner.vlan)
                assert (normalize.vlan_set(row.vlans) or {row.vlan}) == carried


def test_counters(seed):
    for _, node, rows in each_node(seed, "counters"):
        by_name = {row.interface: row for row in rows}
        for port in node.ports:
            row, totals = by_name[port.name], port.counters(NOW)
            assert (row.rx_bytes, row.tx_bytes, row.crc_errors) == tuple(map(int, totals[:3]))
            assert (row.tx_drops, row.read_at) == (int(totals.drops), NOW)
            assert row.rx_bps == pytest.approx(port.current_rates().rx_bytes * 8, rel=0.05, abs=8)


def test_addresses(seed):
    for _, node, rows in each_node(seed, "addresses"):
        assert {
            (row.interface, f"{row.ip}/{row.prefix_length}", row.vrf, row.vlan)
            for row in rows
            if not row.ip.startswith("fe80")
        } == {
            (name_of(port), str(address), port.vrf or "default", vlan_of(port))
            for port in node.interfaces
            for address in (port.address, port.address6)
            if address
        }


def test_arp(seed):
    for campus, node, rows in each_node(seed, "arp"):
        assert {(row.ip, row.mac, row.interface, row.vrf, row.vlan) for row in rows} == {
            (ip, mac(one.mac), name_of(one.interface), one.interface.vrf or "default", vlan_of(one.interface))
            for one in campus.routing.arp(node)
            for ip in (one.ip, one.ipv6)
            if ip
        }


def test_macs(seed):
    for campus, node, rows in each_node(seed, "macs"):
        learned = {(row.vlan, row.mac, row.interface) for row in rows if row.kind == "dynamic"}
        assert learned == {(vlan, mac(address), port.name) for vlan, address, port in campus.switching.macs(node)}


def test_neighbors(seed):
    for _, node, rows in each_node(seed, "neighbors"):
        for row, one in zip(rows, neighbors(node), strict=True):
            assert (row.interface, row.neighbor, row.ip, row.protocol) == (one.port.name, one.name, one.ip, "lldp")
            assert ("phone" in row.capabilities) == ("telephone" in one.capabilities)
            if one.far:
                far = row.neighbor_interface
                assert far == mac(one.far.mac) or identifiers.same_interface(one.far.name, far)


def test_vlans(seed):
    for _, node, rows in each_node(seed, "vlans"):
        assert {row.vlan for row in rows} == set(node.vlans)
        for row in rows:
            ports = [port for port in node.switchports if port.carries(row.vlan)]
            assert set(row.untagged) == {port.name for port in ports if port.vlan == row.vlan}
            assert set(row.tagged) == {port.name for port in ports if port.vlan != row.vlan}


def test_routes(seed):
    for campus, node, rows in each_node(seed, "routes"):
        tables = [(vrf or "default", campus.routing.routes(node, vrf)) for vrf in ("", *node.vrfs)]
        assert {(row.vrf, row.prefix, row.next_hop, row.interface, row.protocol) for row in rows if row.active} == {
            (vrf, str(route.network), gateway or None, name_of(port), route.protocol.removesuffix("-external"))
            for vrf, routes in (*tables, ("default", campus.routing.routes6(node)))
            for route in routes
            for gateway, port in route.hops
        }
        assert not any(row.next_hop_vrf for row in rows)


def test_bgp_and_ospf(seed):
    for _, node, rows in each_node(seed, "bgp"):
        peers = [(peer.ip, "established", peer.remote_as, len(peer.prefixes)) for peer in [node.bgp] if peer]
        assert [(row.ip, row.state, row.remote_as, row.prefixes) for row in rows] == peers
    for campus, node, rows in each_node(seed, "ospf"):
        assert [(row.interface, row.ip, row.router_id, row.state) for row in rows] == [
            (port.name, peer.ip, peer.node.ip, "full") for port, peer, _ in campus.routing.adjacencies(node)
        ]


def test_dhcp(seed):
    for _, node, rows in each_node(seed, "dhcp"):
        assert {(row.pool, row.size, row.used, row.interface) for row in rows if row.kind == "pool"} == {
            (pool.name, pool.size, len(pool.leases), pool.interface.name) for pool in node.pools
        }
        assert {(row.pool, row.ip, row.mac, row.vlan, row.state) for row in rows if row.kind == "lease"} == {
            (pool.name, host.ip, mac(host.mac), host.vlan, "bound") for pool in node.pools for host in pool.leases
        }


def test_poe_and_optics(seed):
    for _, node, rows in each_node(seed, "poe"):
        assert {row.interface: (row.state, row.watts or 0) for row in rows if row.interface} == {
            port.name: ("on" if port.watts else "searching", port.watts) for port in node.ports if port.poe
        }
    for _, node, rows in each_node(seed, "optics"):
        lights = {port.name: pytest.approx(port.light) for port in node.ports if port.has_optic}
        assert {row.interface: row.rx_dbm for row in rows} == lights


def test_health_and_logs(seed):
    for _, node, rows in each_node(seed, "health"):
        values = {row.kind: row.value for row in rows}
        assert (values["cpu"], round(values["memory"]), values["clock"]) == (node.cpu, node.memory_percent, 0)
        assert node.temperature in [row.value for row in rows if row.kind == "temperature"]
        assert {row.state for row in rows} <= {None, "ok", "absent"}
    for _, node, rows in each_node(seed, "logs"):
        ages = [row.age for row in rows]
        assert ages == sorted(ages, reverse=True)
        assert ages[-1] in [pytest.approx(NOW - moment, abs=1) for moment, _ in node.log(NOW)]


def test_stp_and_lags(seed):
    for campus, node, rows in each_node(seed, "stp"):
        ports = node.switchports if node.vlans else []
        assert {(row.interface, row.role, row.root) for row in rows} == {
            (port.name, campus.switching.role(port), mac(campus.switching.bridge(node).root.mac)) for port in ports
        }
        assert all((row.state == "blocking") == (row.role == "alternate") for row in rows)
    for _, node, rows in each_node(seed, "lags"):
        members = [(lag.name, port.name, "up", "lacp") for lag in node.lags for port in lag.members]
        assert [(row.lag, row.interface, row.state, row.protocol) for row in rows] == members


@pytest.mark.parametrize(
    ("fault", "device", "view", "expected"),
    [
        ("err-disabled", "science-sw-1", "interfaces", {"state": "err-disabled", "reason": "bpduguard"}),
        ("lag-member-down", "science-sw-1", "lags", {"state": "down", "lag_state": "up"}),
        ("lag-member-down", "dorm-sw-1", "lags", {"state": "down", "lag_state": "up"}),
        ("poe-fault", "science-sw-1", "poe", {"state": "fault"}),
        ("poe-fault", "dorm-sw-1", "poe", {"state": "fault", "reason": "overload"}),
        ("poe-budget", "science-sw-1", "poe", {"state": "denied"}),
        ("weak-optic", "science-dist-1", "optics", {"state": "alarm"}),
        ("bgp-down", "edge-1", "bgp", {"state": "down", "prefixes": None}),
        ("ospf-not-full", "science-dist-1", "ospf", {"state": "exstart"}),
        ("ospf-not-full", "core-1", "ospf", {"state": "exstart"}),
        ("fan", "science-sw-1", "health", {"kind": "fan", "state": "failed"}),
        ("power-supply", "dorm-dist-1", "health", {"kind": "power", "state": "failed"}),
        ("temperature", "science-sw-1", "health", {"value": 88, "state": "warning"}),
        ("clock-drift", "science-sw-1", "health", {"kind": "clock", "value": -47 * 60}),
        ("clock-drift", "dorm-dist-1", "health", {"kind": "clock", "value": -47 * 60}),
        ("unsaved-config", "science-sw-1", "health", {"kind": "config", "state": "unsaved"}),
    ],
)
def test_a_fault_shows(fault, device, view, expected):
    campus = build_campus(clock=lambda: NOW)
    injected = inject(campus, fault, device)
    network = campus_network(campus)
    rows = Survey(network, [one for one in network.devices if one.name == device]).view(SCHEMAS[view]).rows
    showing = [row.as_dict() for row in rows if expected.items() <= row.as_dict().items()]
    assert injected.subject in [row.get("interface", injected.subject) for row in showing]
