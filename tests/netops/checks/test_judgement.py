"""What must not be a finding, what is unknown, and what the config changes."""

from collections import Counter
from datetime import date

import pytest

from netops.checks.render import as_markdown, passed, status_line
from netops.lab.campus.faults import clear, inject
from netops.lab.campus.model import Event
from tests.netops.checks.bench import Bench

PLATFORMS = ["library-sw-1", "science-sw-1", "dorm-sw-1"]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def checks(findings):
    return [each.check for each in findings]


@pytest.mark.parametrize("device", PLATFORMS)
def test_old_errors_are_no_finding_and_only_their_port_is_read_again(bench, device):
    fault = inject(bench.campus, "errors", device)
    assert checks(bench.findings([device])) == ["errors"]
    clear(bench.campus, fault)
    bench.network.sent.clear()
    assert bench.findings([device], relearn=True) == []
    assert set(Counter(bench.network.sent).values()) == {1}
    assert fault.subject in bench.network.sent[-1][1]
    bench.now += 300
    bench.network.sent.clear()
    assert bench.findings([device]) == []
    assert not [command for _, command in bench.network.sent if fault.subject in command and "optic" not in command]


def test_errors_too_slow_for_a_second_reading_show_against_the_last_run(bench):
    port = next(port for port in bench.campus.nodes["library-sw-1"].ports if port.peer)
    assert bench.findings(["library-sw-1"]) == []
    port.totals = port.totals._replace(crc_errors=20)
    bench.now += 300
    (top,) = bench.findings(["library-sw-1"])
    assert "20 errors in 5 minutes" in top.message


def test_a_failed_second_reading_is_unknown(bench):
    fault = inject(bench.campus, "errors", "library-sw-1")
    bench.rewrite(fault.device, lambda command, reply: "% Authorization failed." if fault.subject in command else reply)
    (top,) = bench.findings([fault.device])
    assert (top.severity, top.subject) == ("unknown", fault.subject)


@pytest.mark.parametrize("name", ["flapping", "loop", "stp-churn"])
def test_trouble_that_ended_long_ago_is_no_finding(bench, name):
    inject(bench.campus, name, "library-sw-1")
    node = bench.campus.nodes["library-sw-1"]
    node.events = tuple(
        Event(event.time - 7200 + turn * event.every, event.kind, event.port, event.ip, event.mac, event.other)
        for event in node.events
        for turn in range(10 if event.every else 1)
    )
    node.stp_churn, node.stp_changed = None, bench.now - 7200
    assert bench.findings([node.name]) == []


@pytest.mark.parametrize("device", PLATFORMS)
def test_spare_ports_and_hosts_that_are_off_are_no_finding(bench, device):
    node = bench.campus.nodes[device]
    assert bench.findings([device]) == []
    spare = [port for port in node.ports if not port.peer and not port.hosts]
    for port, description in zip(spare, ("", "Spare uplink to core-1"), strict=False):
        port.mode, port.tagged, port.description = "trunk", (10, 20, 30), description
    for port in node.ports:
        port.cut = bool(port.hosts) and not port.watts
        port.changed = bench.now - 60 if port.cut else port.changed
    bench.campus.refresh()
    assert bench.findings([device]) == []


def test_a_retired_link_is_forgotten_on_request(bench):
    only = ["library-dist-1"]
    assert bench.findings(only) == []
    fault = inject(bench.campus, "uplink-down", only[0])
    next(port for port in bench.campus.nodes[only[0]].ports if port.name == fault.subject).description = ""
    bench.now += 3600
    assert checks(bench.findings(only)) == ["uplink-down"]
    assert bench.findings(only, relearn=True) == bench.findings(only) == []


def test_a_network_without_an_upstream_needs_no_default_route(bench):
    edge = bench.campus.nodes["edge-1"]
    edge.bgp = None
    bench.campus.refresh()
    assert bench.findings(["edge-1", "core-1", "core-2"]) == []


@pytest.mark.parametrize(
    ("answer", "commands"),
    [("% Invalid input detected at '^' marker.", ""), ("% Authorization failed.", ""), ("@@ ?? @@", "show ip")],
)
def test_what_cannot_be_read_is_unknown(bench, answer, commands):
    bench.rewrite("library-dist-1", lambda command, reply: answer if command.startswith(commands) else reply)
    run = bench.check(["library-dist-1"])
    assert [(each.check, each.severity) for each in run.findings] == [("unreadable", "unknown")]
    assert status_line(run).startswith("UNKNOWN - ")


def test_thresholds_come_from_the_config(bench):
    inject(bench.campus, "cpu", "core-1")
    assert bench.findings(["core-1"], thresholds={"cpu_percent": 99}) == []
    assert checks(bench.findings(["core-1"], thresholds={"cpu_percent": 99, "memory_percent": 5})) == ["memory"]


@pytest.mark.parametrize(
    ("rule", "accepted"),
    [
        ({"check": "Err_Disabled"}, True),
        ({"device": "LIBRARY-*", "subject": "gi1/0/2"}, True),
        ({"device": "library-sw-1", "subject": "Gi1/0/20"}, False),
        ({"check": "cpu", "device": "library-sw-1"}, False),
        ({"device": "library-sw-1", "until": date(2020, 1, 1)}, False),
        ({"device": "library-sw-1", "until": "2999-01-01"}, True),
    ],
)
def test_an_accepted_finding_is_counted_and_not_told(bench, rule, accepted):
    inject(bench.campus, "err-disabled", "library-sw-1")
    run = bench.check(["library-sw-1"], accepted=[rule])
    assert (len(run.findings), len(run.accepted)) == (not accepted, accepted)


@pytest.mark.parametrize("device", PLATFORMS)
def test_hardening_is_opt_in_and_shows_no_community(bench, device):
    for name in ("telnet", "default-community", "open-management"):
        inject(bench.campus, name, device)
    assert bench.findings([device]) == []
    run = bench.check([device], hardening=True)
    assert checks(run.findings) == ["telnet", "default-community", "open-management"]
    assert "public" not in (report := as_markdown(run)) and "***~" not in report


def test_a_devices_text_stays_text(bench):
    fault = inject(bench.campus, "err-disabled", "library-sw-1")
    port = next(port for port in bench.campus.nodes[fault.device].ports if port.name == fault.subject)
    port.description = "a|b <img src=x> [link](http://x) ```"
    run = bench.check([fault.device])
    assert "a/b" in status_line(run)
    prose = [line for line in as_markdown(run).splitlines() if not line.startswith("    ")]
    assert r"\<img src=x\> \[link\]" in prose[4]
    assert not [line for line in prose if " <img" in line or "```" in line]


@pytest.mark.parametrize(("macs", "found"), [(range(8), []), ([1] * 8, ["loop"])])
def test_clients_that_roam_between_switches_are_no_loop(bench, macs, found):
    node = bench.campus.nodes["library-dist-1"]
    ports = [port for port in node.switchports if port.peer]
    node.events += tuple(
        Event(bench.now - 20 * turn, "loop", ports[0], mac=f"f018980000{mac:02x}", other=ports[1])
        for turn, mac in enumerate(macs)
    )
    assert checks(bench.findings([node.name])) == found


def test_two_devices_with_one_address_clash_only_on_one_segment(bench):
    first, near, far = (bench.campus.nodes[name] for name in ("library-sw-1", "library-sw-2", "science-sw-2"))
    far.virtuals[0].address = first.virtuals[0].address
    bench.campus.refresh()
    assert bench.findings([first.name, far.name]) == []
    near.virtuals[0].address = first.virtuals[0].address
    bench.campus.refresh()
    (top,) = bench.findings([first.name, near.name])
    assert (top.check, top.subject, {top.device, top.far_device}) == ("duplicate-ip", first.ip, {first.name, near.name})


def test_a_check_with_nothing_to_judge_has_not_passed(bench):
    said = {each.check: each.message for each in passed(bench.check(["core-1", "library-sw-1"]))}
    assert said["cpu"] == "nothing found on 2 devices"
    assert said["unsaved-config"] == "nothing found on 1 device; does not apply to 1 device"
