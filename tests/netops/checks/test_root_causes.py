"""Each family of two ends that disagree, on each of the lab's vendors."""

import pytest

from netops.checks.render import as_markdown, as_text
from netops.lab.campus.faults import clear, inject
from tests.netops.checks.bench import Bench

IOS, FASTIRON, ROUTEROS_7, ROUTEROS_6 = "library-dist-1", "science-dist-1", "core-2", "dorm-dist-1"
SAID = {
    "ospf-not-full": "OSPF mismatch: MTU is 1400 on {near} and 1500 on {far}; the adjacency is stuck in exstart",
    "ospf-mismatch": "hello interval is 5 s on {near} and 10 s on {far}, dead interval is 20 s on {near} and 40 s on",
    "address-mismatch": "/31 on {near} and ",
    "port-shut": "is shut down at this end, by an administrator",
    "trunk-mismatch": "native VLAN is 30 on {near} and 1 on {far}",
    "lag-mismatch": "lead to different places: this one to {far}",
    "gateway-mismatch": "virtual address is 172.31.",
    "forwarding-off": "IP forwarding is off",
}


@pytest.mark.parametrize(
    ("name", "device", "line"),
    [
        ("ospf-not-full", IOS, "ip mtu 1500"),
        ("ospf-not-full", FASTIRON, "ip mtu 1500"),
        ("ospf-not-full", ROUTEROS_6, "] mtu=1500"),
        ("ospf-mismatch", IOS, "ip ospf hello-interval 10"),
        ("ospf-mismatch", FASTIRON, "ip ospf dead-interval 40"),
        ("ospf-mismatch", ROUTEROS_6, "/routing ospf interface set [find interface="),
        ("ospf-mismatch", ROUTEROS_7, "/routing ospf interface-template set [find interfaces="),
        ("address-mismatch", IOS, " 255.255.255.252"),
        ("address-mismatch", FASTIRON, "no ip address 172.16."),
        ("address-mismatch", ROUTEROS_6, "/30 network=172.16."),
        ("port-shut", IOS, "no shutdown"),
        ("port-shut", FASTIRON, " enable"),
        ("port-shut", ROUTEROS_6, "/interface enable [find name="),
        ("trunk-mismatch", IOS, "switchport trunk native vlan 1"),
        ("trunk-mismatch", "library-sw-2", "no untagged ethernet 1/3/1"),
        ("trunk-mismatch", ROUTEROS_6, "] pvid=1"),
        *(("lag-mismatch", device, "") for device in (IOS, FASTIRON, ROUTEROS_6)),
        ("gateway-mismatch", IOS, "vrrp 1 ip 172.31."),
        ("gateway-mismatch", FASTIRON, "ip-address 172.31."),
        ("gateway-mismatch", ROUTEROS_6, "/ip address set [find interface=vrrp"),
        ("forwarding-off", ROUTEROS_6, "/ip settings set ip-forward=yes"),
    ],
)
def test_the_one_finding_has_both_values_and_the_lines_that_mend(tmp_path, name, device, line):
    bench = Bench(tmp_path)
    fault = inject(bench.campus, name, device)
    (top,) = bench.findings([device, fault.far_device or "core-1"])
    assert top.device == device
    assert SAID[name].format(near=device, far=fault.far_device) in top.message
    assert line in "\n".join(each for mend in top.mend for each in mend.lines)
    assert top.evidence and all(each.lines for each in top.evidence)


def test_a_trunk_explains_only_the_access_points_that_it_cuts_off(tmp_path):
    bench = Bench(tmp_path)
    fault = inject(bench.campus, "trunk-mismatch", ROUTEROS_6)
    elsewhere = inject(bench.campus, "managed-ap-gone", ROUTEROS_6)
    trunk, alone = bench.findings([ROUTEROS_6, "dorm-sw-1", fault.far_device])
    assert (trunk.check, [each.subject for each in trunk.effects]) == ("trunk-mismatch", ["dorm-ap-3", "dorm-ap-4"])
    assert (alone.check, alone.subject) == ("managed-ap-gone", elsewhere.subject)


def test_two_faults_stay_two_and_their_lines_are_in_every_format(tmp_path):
    bench = Bench(tmp_path)
    faults = [inject(bench.campus, "ospf-not-full", IOS), inject(bench.campus, "ospf-mismatch", FASTIRON)]
    only = [IOS, FASTIRON, "core-1"]
    run = bench.check(only)
    assert {each.device for each in run.findings} == {IOS, FASTIRON}
    row = run.findings[0].as_dict()
    assert "`ip mtu 1500`" in row["next_step"] and " ip mtu 1500" in row["mend"][0]["lines"]
    assert "\n     ip mtu 1500\n" in as_text(run.findings) and "\n     ip mtu 1500\n" in as_markdown(run)
    assert all(command.startswith(("show ", "/")) and " set " not in command for _, command in bench.network.sent)
    for fault in faults:
        clear(bench.campus, fault)
    assert not bench.findings(only)


def test_an_account_without_the_config_is_asked_once_there_is_a_symptom(tmp_path):
    bench = Bench(tmp_path)
    bench.rewrite(IOS, lambda command, reply: "% Authorization failed." if "-config" in command else reply)
    assert not bench.findings([IOS, "core-1"]) and (IOS, "show ip ospf interface") not in bench.network.sent
    inject(bench.campus, "ospf-mismatch", IOS)
    (top,) = bench.findings([IOS, "core-1"])
    assert f"hello interval is 5 s on {IOS}" in top.message
    assert any("Hello 5, Dead 20" in line for line in top.evidence[0].lines)


def test_a_router_that_is_cut_off_falls_under_the_end_that_can_be_read(tmp_path):
    bench = Bench(tmp_path, 6, 2)
    inject(bench.campus, "ospf-mismatch", "core-1")
    (top,) = bench.findings()
    assert (top.device, top.check[:4]) == ("core-1", "ospf")
    assert {each.check for each in top.effects} == {"unreachable"}
