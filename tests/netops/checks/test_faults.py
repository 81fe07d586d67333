"""Each of the lab's faults against the checks, on a first run unless a test says otherwise."""

from collections import Counter

import pytest

from netops.checks.catalogue import CHECKS, HARDENING
from netops.lab.campus.faults import FAULTS, clear, inject
from tests.netops.checks.bench import Bench, places

SHAPES = [(2, 1), (6, 2), (9, 4)]
OF_CHECKS = [name for name in FAULTS if name != "odd-ntp"]  # `drift` finds that one
FOUND_AS = {"ospf-not-full": "ospf-mismatch", "port-shut": "uplink-down"}


def assert_is_the_one_finding(bench, fault):
    (top,) = bench.findings(hardening=fault.name in HARDENING)
    assert top.check == FOUND_AS.get(fault.name, fault.name)
    assert top.device in (fault.device, fault.far_device)
    if top.device == fault.far_device:
        assert (top.subject, top.far_device) == (fault.far_subject, fault.device)
    elif fault.subject:
        assert top.subject == fault.subject
    assert top.advice and top.evidence and all(each.command for each in top.evidence)
    assert fault.name == "no-default-route" or any(each.lines for each in top.evidence)


def test_each_fault_of_the_lab_is_named_for_a_check():
    assert {FOUND_AS.get(name, name) for name in OF_CHECKS} <= set(CHECKS)


@pytest.mark.parametrize(("size", "seed"), [(1, 1), (12, 1), (16, 5), *SHAPES])
def test_a_healthy_campus_gives_no_finding_and_gets_each_command_once(tmp_path, size, seed):
    bench = Bench(tmp_path, size, seed)
    assert bench.findings(hardening=True) == []
    assert set(Counter(bench.network.sent).values()) == {1}


@pytest.mark.parametrize("name", OF_CHECKS)
def test_each_fault_is_the_one_finding(tmp_path, name):
    bench = Bench(tmp_path)
    assert_is_the_one_finding(bench, inject(bench.campus, name))


@pytest.mark.parametrize(
    ("name", "size", "seed"),
    [
        *((name, 2, 1) for name in ("uplink-down", "bgp-down", "bgp-no-prefixes", "no-default-route", "duplicate-ip")),
        *((name, 2, 1) for name in ("loop", "errors", "saturation", "flapping", "dhcp-pool-full", "poe-fault")),
        *((name, 6, 2) for name in ("uplink-down", "lag-member-down", "vlan-missing", "stp-churn")),
        *((name, 6, 2) for name in ("weak-optic", "err-disabled", "poe-budget", "duplicate-ip", "dhcp-pool-full")),
        *((name, 9, 3) for name in ("unreachable", "uplink-down", "bgp-down", "no-default-route", "loop")),
    ],
)
def test_faults_are_found_on_campuses_of_other_shapes(tmp_path, name, size, seed):
    bench = Bench(tmp_path, size, seed)
    assert_is_the_one_finding(bench, inject(bench.campus, name))


def test_a_stuck_adjacency_whose_far_end_is_cut_off_is_told_from_the_near_end(tmp_path):
    bench = Bench(tmp_path, 6, 2)
    fault = inject(bench.campus, "ospf-not-full")
    (top,) = bench.findings()
    assert (top.check, top.device, top.subject) == ("ospf-not-full", fault.far_device, fault.far_subject)
    assert top.far_device == fault.device and top.advice and any(each.lines for each in top.evidence)


def cut(bench, device, port):
    node = bench.campus.nodes[device]
    for member in next(each for each in node.interfaces if each.name == port).members:
        member.cut = True
    bench.campus.refresh()


@pytest.mark.parametrize("known", [False, True])
def test_a_dead_uplink_has_the_switches_behind_it_as_effects(tmp_path, known):
    bench = Bench(tmp_path)
    if known:
        for node in bench.campus.nodes.values():
            for port in node.interfaces:
                port.description = ""
        assert bench.findings() == []
    cut(bench, "science-dist-1", "lg1")
    (top,) = bench.findings()
    assert (top.check, top.severity, top.place) == ("uplink-down", "critical", "science-dist-1 lg1")
    assert [(each.check, each.device) for each in top.effects] == [
        ("unreachable", "science-sw-1"),
        ("unreachable", "science-sw-2"),
    ]
    assert ("probably" in top.effects[1].message) is not known


def test_a_trunk_without_a_description_is_known_by_its_log(tmp_path):
    bench = Bench(tmp_path)
    fault = inject(bench.campus, "uplink-down", "library-dist-1")
    for port in bench.campus.nodes[fault.device].ports:
        port.description = ""
    (top,) = bench.findings()
    assert (top.subject, top.severity, top.effects[0].device) == (fault.subject, "critical", fault.far_device)


def test_a_lost_provider_explains_every_missing_default_route(tmp_path):
    bench = Bench(tmp_path)
    inject(bench.campus, "bgp-down")
    (top,) = bench.findings()
    assert {each.check for each in top.effects} == {"no-default-route"}
    assert {"edge-1", "library-dist-1", "science-dist-1", "dorm-dist-1"} <= {each.device for each in top.effects}


def test_a_routed_link_is_one_finding_with_its_adjacencies_and_clears(tmp_path):
    bench = Bench(tmp_path, 9, 3)
    assert bench.findings() == []
    fault = inject(bench.campus, "uplink-down", "core-2")
    (top,) = bench.findings()
    assert places(top) == {(fault.device, fault.subject), (fault.far_device, fault.far_subject)}
    assert [each.check for each in top.effects] == ["ospf-not-full", "ospf-not-full", "route-moved"]
    clear(bench.campus, fault)
    assert bench.findings() == []


@pytest.mark.parametrize("in_a_child", [False, True])
def test_unrelated_faults_stay_apart_and_the_gravest_is_first(tmp_path, monkeypatch, in_a_child):
    monkeypatch.setattr("netops.collector.has_spare_core", lambda: in_a_child)
    bench = Bench(tmp_path)
    for name in ("fan", "uplink-down", "vlan-missing", "clock-drift"):
        inject(bench.campus, name, "dorm-sw-1" if name in ("fan", "clock-drift") else None)
    assert [each.check for each in bench.findings()] == ["uplink-down", "vlan-missing", "fan", "clock-drift"]


def test_when_nothing_answers_there_is_one_finding(tmp_path):
    bench = Bench(tmp_path, 6, 2)
    inject(bench.campus, "unreachable", "core-1")
    (top,) = bench.findings()
    assert len(top.effects) == 5 and "this machine" in top.advice


@pytest.mark.parametrize(("name", "device"), [("unreachable", "library-sw-2"), ("uplink-down", "library-dist-1")])
def test_a_dark_switch_with_one_uplink_may_have_lost_power_or_its_link(tmp_path, name, device):
    bench = Bench(tmp_path)
    inject(bench.campus, name, device)
    (top,) = bench.findings(["library-dist-1", "library-sw-2"])
    assert (top.check, top.device, top.effects[0].device) == ("uplink-down", "library-dist-1", "library-sw-2")
    assert "either library-sw-2 has lost power, or the link has failed" in top.message
    assert "library-sw-2 has power" in top.advice


def test_a_port_that_was_shut_is_no_reason_to_doubt_the_power(tmp_path):
    bench = Bench(tmp_path)
    fault = inject(bench.campus, "uplink-down", "library-dist-1")
    down, shut = f"{fault.subject} is down", f"{fault.subject} is administratively down"
    bench.rewrite(fault.device, lambda command, reply: reply.replace(down, shut))
    (top,) = bench.findings([fault.device, fault.far_device])
    assert "shut down" in top.message and "power" not in top.message + top.advice
