"""The IOS views against what the campus model holds."""

from functools import cache

import pytest

from netops.lab.campus import build_campus
from netops.lab.campus.faults import inject
from netops.lab.campus.neighbors import neighbors
from netops.lab.campus.routing import ospf_ports
from netops.views import normalize
from netops.views.reader import readers_of
from netops.views.schemas import SCHEMAS
from tests.netops.views.direct import campus_survey

NOW = 1_800_000_000.0
STATES = {"root": "forwarding", "designated": "forwarding", "alternate": "blocking"}


def bare(mac):
    return mac.replace(":", "")


def _interfaces(campus, node):
    for port in node.interfaces:
        switched = port.kind in ("ethernet", "lag") and port.mode != "routed"
        speed = port.bandwidth if port.up and port.kind in ("ethernet", "lag") else None
        vlans = {port.vlan, *port.tagged} if switched and port.mode == "trunk" else ()
        state = "up" if port.up else "down"
        yield port.name, state, speed, port.mtu, port.lag and port.lag.name, frozenset(vlans), port.description or None


def _routes(campus, node):
    if node.gateway:
        yield "default", "0.0.0.0/0", node.gateway.ip
        return
    tables = {vrf or "default": campus.routing.routes(node, vrf) for vrf in ("", *node.vrfs)}
    tables["default"] = [*tables["default"], *campus.routing.routes6(node)]
    for vrf, routes in tables.items():
        yield from ((vrf, str(route.network), hop.gateway or None) for route in routes for hop in route.hops)


# For each view: what to take from a row (None leaves the row out), and the same from the model.
TRUTH = {
    "stack": (
        lambda row: (row.unit, row.port, row.state),
        lambda campus, node: [
            (unit, port, "up") for unit in (1, 2) for port in (None, f"{unit}/1", f"{unit}/2") if node.units > 1
        ],
    ),
    "facts": (
        lambda row: (row.hostname, row.model, row.serial, row.uptime // 60),
        lambda campus, node: [
            (node.name, node.hardware.model, ",".join(node.serials.values()), (NOW - node.booted) // 60)
        ],
    ),
    "interfaces": (
        lambda r: (r.interface, r.state, r.speed, r.mtu, r.lag, normalize.vlan_set(r.vlans), r.description),
        _interfaces,
    ),
    "counters": (
        lambda row: (row.interface, row.rx_bytes, row.tx_bytes, row.crc_errors),
        lambda campus, node: [(port.name, *map(int, port.counters(NOW)[:3])) for port in node.interfaces],
    ),
    "addresses": (
        lambda row: not row.ip.startswith("fe80") and (row.interface, f"{row.ip}/{row.prefix_length}", row.vrf),
        lambda campus, node: [
            (port.name, str(address), port.vrf or "default")
            for port in node.interfaces
            for address in filter(None, (port.address, port.address6))
        ],
    ),
    "arp": (
        lambda row: row.state == "dynamic" and (row.ip, bare(row.mac), row.interface, row.vrf),
        lambda campus, node: [
            (ip, entry.mac, entry.interface.name, entry.interface.vrf or "default")
            for entry in campus.routing.arp(node)
            for ip in filter(None, (entry.ip, entry.ipv6))
        ],
    ),
    "macs": (
        lambda row: row.kind == "dynamic" and (row.vlan, bare(row.mac), row.interface),
        lambda campus, node: [(vlan, mac, port.name) for vlan, mac, port in campus.switching.macs(node)],
    ),
    "neighbors": (
        lambda row: row.protocol == "lldp" and (row.interface, row.neighbor, row.ip),
        lambda campus, node: [(each.port.name, each.name, each.ip) for each in neighbors(node)],
    ),
    "vlans": (
        lambda row: (row.vlan, row.name, frozenset(row.tagged)),
        lambda campus, node: [
            (vlan, name, frozenset(p.name for p in node.switchports if p.carries(vlan) and p.vlan != vlan))
            for vlan, name in node.vlans.items()
        ],
    ),
    "routes": (lambda row: row.protocol != "local" and (row.vrf, row.prefix, row.next_hop), _routes),
    "bgp": (
        lambda row: (row.ip, row.remote_as, row.state, row.prefixes),
        lambda campus, node: [(p.ip, p.remote_as, "established", len(p.prefixes)) for p in filter(None, [node.bgp])],
    ),
    "ospf": (
        lambda row: (row.interface, row.router_id, row.ip, row.state),
        lambda campus, node: [(a.name, b.node.ip, b.ip, "full") for a, b, _ in campus.routing.adjacencies(node)],
    ),
    "dhcp": (
        lambda row: (row.pool, row.ip, bare(row.mac)) if row.kind == "lease" else (row.pool, row.size, row.used),
        lambda campus, node: [
            *((pool.name, pool.size, len(pool.leases)) for pool in node.pools),
            *((pool.name, host.ip, host.mac) for pool in node.pools for host in pool.leases),
        ],
    ),
    "poe": (
        lambda row: (row.interface, row.watts if row.interface else row.max_watts),
        lambda campus, node: [
            *((port.name, round(port.drawn_watts, 1)) for port in node.ports if port.poe),
            *((None, budget) for budget in filter(None, [node.hardware.poe_watts])),
        ],
    ),
    "optics": (
        lambda row: (row.interface, row.rx_dbm, row.state),
        lambda campus, node: [(port.name, port.light, "ok") for port in node.ports if port.has_optic],
    ),
    "health": (
        lambda row: (row.value is not None or row.state != "ok") and (row.kind, row.value),
        lambda campus, node: [
            *(("cpu", node.cpu), ("memory", node.memory_percent)),
            *(("temperature", node.temperature), ("clock", 0)),
        ],
    ),
    "logs": (
        lambda row: row.topic == "SYS-5-RESTART" and (row.severity, row.age),
        lambda campus, node: [("notice", NOW - int(at)) for at, event in node.log(NOW) if event.kind == "boot"],
    ),
    "stp": (
        lambda row: (row.vlan, row.interface, row.state, bare(row.root), row.topology_changes),
        lambda campus, node: [
            (vlan, p.name, STATES[campus.switching.role(p)], campus.switching.bridge(node).root.mac, node.stp_changes)
            for vlan in node.vlans
            for p in node.switchports
            if p.up and p.carries(vlan)
        ],
    ),
    "ospf-interfaces": (
        lambda row: (row.interface, row.ip, row.area, row.router_id),
        lambda campus, node: [(port.name, port.ip, "0.0.0.0", node.ip) for port in ospf_ports(node)],
    ),
    "filters": (
        lambda row: row.action == "jump" and (row.in_interfaces, row.target),
        lambda campus, node: [((pool.interface.name,), "WIFI-IN") for pool in node.pools if pool.name == "wifi"],
    ),
    "settings": (
        lambda row: row.setting == "ntp" and row.value,
        lambda campus, node: [node.ntp_server],
    ),
    "lags": (
        lambda row: (row.lag, row.interface, row.state),
        lambda campus, node: [(lag.name, port.name, "up") for lag in node.lags for port in lag.members],
    ),
}


@cache
def surveyed(seed):
    campus = build_campus(14, seed, clock=lambda: NOW)
    return campus, campus_survey(campus, "cisco_ios")


IOS_VIEWS = [name for name, schema in SCHEMAS.items() if schema in readers_of("cisco_ios")]
ONLY_WITH_A_FAULT = ("gateways", "bgp-errors", "bgp-sent")


@pytest.mark.parametrize("name", [name for name in IOS_VIEWS if name not in ONLY_WITH_A_FAULT])
def test_rows_are_those_of_the_model(name):
    seen, truth = TRUTH[name]
    compared = 0
    for seed in range(1, 7):
        campus, survey = surveyed(seed)
        view = survey.view(SCHEMAS[name])
        assert not view.failures
        for device in survey.devices:
            expected = set(truth(campus, campus.nodes[device.name]))
            assert set(filter(None, map(seen, view.by_device.get(device.name, [])))) == expected
            compared += len(expected)
    assert compared


@pytest.mark.parametrize(
    ("fault", "device", "view", "sign"),
    [
        ("err-disabled", "library-sw-1", "interfaces", {"state": "err-disabled", "reason": "bpduguard"}),
        ("duplex-mismatch", "dorm-sw-2", "interfaces", {"duplex": "half", "speed": 100}),
        ("lag-member-down", "library-sw-1", "lags", {"state": "down", "lag_state": "up"}),
        ("weak-optic", "library-dist-1", "optics", {"state": "alarm"}),
        ("poe-fault", "library-sw-1", "poe", {"state": "fault"}),
        ("fan", "library-dist-1", "health", {"kind": "fan", "state": "failed"}),
        ("power-supply", "library-dist-1", "health", {"kind": "power", "state": "failed"}),
        ("temperature", "library-sw-1", "health", {"kind": "temperature", "state": "failed", "value": 88}),
        ("clock-drift", "library-sw-1", "health", {"kind": "clock", "value": -47 * 60}),
        ("unsaved-config", "library-sw-1", "health", {"kind": "config", "state": "unsaved"}),
        ("ospf-not-full", "library-dist-1", "ospf", {"state": "exstart"}),
    ],
)
def test_a_fault_shows(fault, device, view, sign):
    def showing():
        rows = campus_survey(campus, "cisco_ios").view(SCHEMAS[view]).by_device[device]
        return [row for row in rows if sign.items() <= row.as_dict().items()]

    campus = build_campus(clock=lambda: NOW)
    assert not showing()
    inject(campus, fault, device)
    assert showing()
