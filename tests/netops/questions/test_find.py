from collections import Counter
from dataclasses import replace

import pytest

from netops.errors import InputError
from netops.lab.campus import build_campus
from netops.lab.campus.faults import inject
from netops.questions.find import FEW_DEVICES, find
from netops.questions.hosts import Target, parse_target, resolve
from netops.views import Survey
from netops.views.schemas import Arp, Dhcp, Facts, Interface, LagMember
from tests.netops.questions.support import Forgetful, Written, hears, learns, port, spelled
from tests.netops.views.direct import campus_network, campus_survey

MAC = "f8:bc:12:0a:0b:0c"
OTHERS = [f"00:1b:54:00:00:0{digit}" for digit in range(5)]


def ask(survey, text, history=None, **options):
    return find(survey, history or Forgetful(), parse_target(text), **options)


def place(row):
    return row["place"], row["device"], row["interface"]


def truth(host):
    return "access", host.port.node.name, host.port.name


@pytest.mark.parametrize(
    "text",
    [MAC, "F8-BC-12-0A-0B-0C", "f8bc.120a.0b0c", "F8BC120A0B0C", "f8bc-120a-0b0c", "f8bc12-0a0b0c", "f8:bc:12:a:b:c",
     " f8 bc 12 0a 0b 0c ", "01f8.bc12.0a0b.0c", f'"{MAC}"'],
)  # fmt: skip
def test_a_mac_in_any_spelling(text):
    assert parse_target(text) == Target("mac", MAC)


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("192.168.100.200", "ip", "192.168.100.200"),
        ("10.0.0.5/24", "ip", "10.0.0.5"),
        ("2001:DB8:0::1", "ip", "2001:db8::1"),
        ("Anna's iPad", "hostname", "Anna's iPad"),
    ],
)
def test_addresses_and_names(text, kind, value):
    assert parse_target(text) == Target(kind, value)


@pytest.mark.parametrize(
    "text", ["", " ", "a" * 300, "192.168.100.300", "10.1.2", "f8:bc:12:0a", "f8bc.120a.0b", "a\x1bb"]
)
def test_what_is_no_target(text):
    with pytest.raises(InputError):
        parse_target(text)


@pytest.mark.parametrize(("size", "seed"), [(1, 1), (3, 2), (12, 1), (12, 2), (20, 6)])
def test_every_host_is_on_its_port(size, seed):
    campus = build_campus(size, seed)
    survey = campus_survey(campus)
    for host in campus.hosts:
        for text in filter(None, (host.mac, host.ip, host.ipv6)):
            report = ask(survey, text)
            assert [place(row) for row in report.rows] == [truth(host)], report.summary
            row = report.rows[0]
            assert (row["mac"], row["vlan"], row["state"]) == (spelled(host.mac), host.vlan, "up")
            assert row["ip"] == (host.ipv6 if text == host.ipv6 else host.ip)
            assert (report.status, report.problems) == (0, [])


def test_by_the_name_in_a_lease_or_an_announcement():
    campus = build_campus()
    survey = campus_survey(campus)
    named = [host for host in campus.hosts if host.kind in ("ap", "phone") or host.name.startswith("dorm-pc")]
    assert len(named) > 20
    for host in named:
        assert place(ask(survey, f"{host.name.upper()}.campus.example").rows[0]) == truth(host)


def test_a_large_network_is_asked_only_along_the_trail():
    campus = build_campus(FEW_DEVICES + 10, 4)
    for index, host in enumerate(campus.hosts[::130]):
        network = campus_network(campus)
        # Roles only say whom to ask first, so the answer holds when they are absent or wrong.
        roles = [{name: node.role for name, node in campus.nodes.items()}, {}, dict.fromkeys(campus.nodes, "access")]
        devices = [replace(device, role=roles[index % 3].get(device.name)) for device in network.devices]
        report = ask(Survey(network, devices), host.mac if index % 2 else host.ip)
        assert place(report.rows[0]) == truth(host)
        assert max(Counter(network.sent).values()) == 1
        assert len({device for device, command in network.sent if "mac" in command or "host" in command}) <= 3


@pytest.mark.parametrize("fault", ["uplink-down", "lag-member-down", "vlan-missing", "unreachable", "err-disabled"])
@pytest.mark.parametrize("seed", [1, 5])
def test_a_fault_never_puts_a_host_on_a_wrong_port(fault, seed):
    campus = build_campus(12, seed)
    inject(campus, fault)
    survey = campus_survey(campus)
    for host in campus.hosts:
        rows = ask(survey, host.mac).rows
        visible = host.port.up and campus.routing.reachable(host.port.node)
        assert [place(row) for row in rows if row["place"] == "access"] == [truth(host)] * visible


@pytest.mark.parametrize("switch", ["library-sw-1", "science-sw-2", "dorm-sw-1"])
@pytest.mark.parametrize("reason", ["could not be asked", "is not in the inventory"])
def test_behind_a_switch_that_cannot_be_read(switch, reason):
    campus = build_campus()
    network = campus_network(campus)
    send = network._send
    network._send = lambda device, command: (
        replace(send(device, command), status="auth_failed") if device.name == switch else send(device, command)
    )
    devices = [device for device in network.devices if device.name != switch or "asked" in reason]
    survey, uplink = Survey(network, devices), campus.switching.bridge(campus.nodes[switch]).root_port.peer
    for host in (host for host in campus.hosts if host.port.node.name == switch):
        report = ask(survey, host.ip)
        assert [place(row) for row in report.rows] == [("behind", uplink.node.name, uplink.name)]
        assert "behind the uplink" in report.summary
        assert reason in report.summary


def test_a_host_that_is_gone_was_last_seen_on_its_port(history):
    campus = build_campus()
    ask(campus_survey(campus), campus.hosts[0].ip, history)
    fault = inject(campus, "err-disabled", "library-sw-1")
    host = next(each for each in campus.hosts if (each.port.node.name, each.port.name) == (fault.device, fault.subject))
    survey = campus_survey(campus)
    for text in (host.mac, host.ip):
        report = ask(survey, text, history)
        (row,) = report.rows
        assert (*place(row), row["last_device"], row["last_interface"]) == ("gone", None, None, *truth(host)[1:])
        assert "that port is now err-disabled" in report.summary


def test_a_duplicate_address_gives_both_hosts():
    campus = build_campus()
    ip = inject(campus, "duplicate-ip").subject
    report = ask(campus_survey(campus), ip)
    assert {place(row) for row in report.rows} == {truth(host) for host in campus.hosts if host.ip == ip}
    assert len(report.rows) == 2
    assert "duplicate" in report.summary


def test_a_device_is_itself():
    campus = build_campus()
    survey = campus_survey(campus)
    for node in campus.nodes.values():
        for text in (node.name, node.ip, node.ports[-1].mac):
            assert place(ask(survey, text).rows[0])[:2] == ("device", node.name)
        assert (
            f"version {node.hardware.version}, serial {','.join(node.serials.values())}."
            in ask(survey, node.name).summary
        )


def test_not_found_is_said_only_when_every_device_answered():
    assert "was not found on 1 device" in ask(Written(port("a", "e1")), MAC).summary
    report = ask(Written(port("a", "e1"), silent=["b"]), MAC)
    assert (report.rows, report.status) == ([], 1)
    assert "could not ask b" in report.summary
    assert "not found" not in report.summary


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param(
            [*learns("a", "e1", MAC, *OTHERS), port("a", "e1", mode="trunk"),
             hears("a", "e1", "ap", model="AIR-AP2802I")],
            ("access", "a", "e1"), id="an access point that CDP calls a router",
        ),
        pytest.param(learns("a", "e1", MAC, *OTHERS), ("shared", "a", "e1"), id="an unmanaged switch"),
        pytest.param(
            [*learns("a", "e1", MAC, *OTHERS), *learns("b", "e7", MAC)], ("access", "b", "e7"), id="no discovery at all"
        ),
        pytest.param(
            [*learns("a", "po1", MAC), LagMember(device="a", lag="po1", interface="e2"), hears("a", "e2", "stranger")],
            ("behind", "a", "po1"), id="a LAG toward a switch",
        ),
        pytest.param(
            [*learns("a", "po1", MAC), LagMember(device="a", lag="po1", interface="e2")],
            ("access", "a", "po1"), id="a LAG toward a server",
        ),
        pytest.param(
            [*learns("a", "e1", MAC), hears("a", "e1", "linux", mac=MAC, capabilities=("bridge", "router"))],
            ("access", "a", "e1"), id="a host that speaks LLDP",
        ),
        pytest.param(
            [*learns("a", "e1", MAC), hears("a", "e1", "icx"),
             hears("a", "e1", "SEP1", protocol="cdp", capabilities=("phone",))],
            ("behind", "a", "e1"), id="a phone heard through a switch",
        ),
        pytest.param(
            [*learns("a", "e1", MAC), hears("a", "e1", "real-name.example"), Facts(device="b", hostname="real-name"),
             *learns("b", "e3", MAC)],
            ("access", "b", "e3"), id="a switch under another name",
        ),
        pytest.param(
            [Arp(device="a", ip="10.0.0.9", mac=MAC, interface="e4"), port("a", "e4")],
            ("access", "a", "e4"), id="a routed port",
        ),
        pytest.param(
            [Arp(device="a", ip="10.0.0.9", mac=MAC, interface="e4"), port("a", "e4"), *learns("b", "e3", MAC)],
            ("access", "b", "e3"), id="a routed port before a silent switch",
        ),
        pytest.param(
            [Dhcp(device="a", kind="lease", ip="10.0.0.9", mac=MAC, state="bound")],
            ("gone", None, None), id="only a lease",
        ),
    ],
)  # fmt: skip
def test_kinds_of_port(rows, expected):
    (row,) = ask(Written(*rows), MAC).rows
    assert place(row) == expected
    assert row["maker"] == "Dell Inc."


def test_a_silent_switch_that_is_unreachable_is_known_by_its_own_mac():
    rows = [*learns("a", "e1", MAC, OTHERS[0]), Arp(device="a", ip="10.0.0.2", mac=OTHERS[0], interface="v1")]
    report = ask(Written(*rows, silent=["b"], hosts={"b": "10.0.0.2"}), MAC)
    assert place(report.rows[0]) == ("behind", "a", "e1")
    assert "b, which could not be asked" in report.summary


def test_uplinks_follow_the_access_port_on_request():
    campus = build_campus()
    host = campus.hosts[0]
    rows = ask(campus_survey(campus), host.mac, uplinks=True).rows
    assert place(rows[0]) == truth(host)
    assert {row["place"] for row in rows[1:]} == {"uplink"}


def test_a_vain_search_reads_no_ports():
    survey = campus_survey(build_campus(FEW_DEVICES + 1, hosts=100))
    assert ask(survey, MAC).rows == []
    assert survey.so_far(Interface) == []


@pytest.mark.parametrize(("name", "hosts"), [("hall-rt", 1), ("MikroTik", 2)])
def test_a_router_that_is_heard_from_two_ports_is_one_host(name, hosts):
    heard = [hears("sw", f"Gi0/{at}", name, ip="10.7.0.1", mac=mac) for at, mac in enumerate(OTHERS[:2])]
    assert len(resolve(Written(*heard), Target("ip", "10.7.0.1"), every_table=True)) == hosts
