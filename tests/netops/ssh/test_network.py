"""The door to the devices, against the lab's real SSH servers."""

import threading

import pytest

from netops.job import Job
from netops.lab.quirks import Quirks
from netops.platform_registry import PLATFORMS
from tests.netops.ssh.scripted import OUTPUT, Scripted

READS = {"mikrotik_routeros": "/system resource print", "huawei_vrp": "display version"}


@pytest.mark.parametrize(
    "quirks",
    [
        Quirks(),
        Quirks(questions=True),
        Quirks(always_pages=True, dribble=7),
        Quirks(log_lines=True),
        Quirks(double_enter=True),
        Quirks(unprivileged=True),
        Quirks(banner=("#####", "\nnoc#", "\ncall us >", "\n")),
        Quirks(keyboard_interactive=True, plain_password=False),
    ],
)
def test_every_platform_gives_exactly_its_output(serve, quirks):
    lab, network = serve([Scripted(p.replace("_", "-"), p) for p in PLATFORMS])
    lab.quirks = dict.fromkeys(lab.records, quirks)
    results = network.sweep({d: [READS.get(d.platform, "show version")] * 2 for d in lab.devices})
    assert len(results) == 2 * len(PLATFORMS)
    assert [(r.device, r.error, r.text[:80]) for r in results if (r.status, r.text) != ("ok", OUTPUT)] == []
    assert not {"y", "Y", "r", "enable"} & {line for name in lab.records for line in lab.received(name)}


def test_a_refused_command_opens_no_connection(serve):
    lab, network = serve([Scripted("a")])
    assert [r.status for r in network.run(lab.devices, ["reload", "show version\nreload"])] == ["refused"] * 2
    assert lab.records["a"].connections == 0


def test_a_wrong_password_is_sent_three_times_however_many_sweeps(serve):
    devices = [Scripted(f"d{n}") for n in range(12)]
    lab, network = serve(devices, {d.name: Quirks(keyboard_interactive=True) for d in devices}, password="wrong")
    for _ in range(3):
        results = network.test(lab.devices)
        assert sorted(r.status for r in results) == ["auth_failed"] * 3 + ["skipped"] * 9
        assert all("palapa credentials set lab" in r.error for r in results)
    assert sum(len(record.passwords) for record in lab.records.values()) == 3


def test_dead_devices_and_an_odd_password_spare_the_rest(serve):
    quirks = {"d0": Quirks(password="its own")} | {f"d{n}": Quirks(silent=True) for n in range(1, 9)}
    lab, network = serve([Scripted(f"d{n}") for n in range(12)], quirks, max_connections=2, connect_timeout=2)
    assert [r.status for r in network.test(lab.devices)] == ["auth_failed"] + ["unreachable"] * 8 + ["ok"] * 3


@pytest.mark.parametrize("platform", ["cisco_ios", "ruckus_fastiron"])
@pytest.mark.parametrize(("secret", "status"), [("right-1", "ok"), ("wrong-1", "auth_failed")])
def test_an_enable_secret_is_sent_once(serve, platform, secret, status):
    lab, network = serve(
        [Scripted("a", platform)], {"a": Quirks(unprivileged=True, enable_secret="right-1")}, enable=secret
    )
    assert network.run(lab.devices, ["show version"])[0].status == status
    assert lab.received("a").count(secret) == 1


def test_a_dropped_connection_is_reopened_and_a_changed_key_is_refused(serve):
    lab, network = serve([Scripted("a")])
    for _ in range(2):
        assert network.run(lab.devices, ["show version"])[0].text == OUTPUT
        lab.drop_connections()
    lab.change_host_key()
    (result,) = network.test(lab.devices)
    assert (result.status, len(lab.records["a"].passwords)) == ("host_key_changed", 2)
    assert network.accept_host_key(lab.devices[0]) in result.error
    assert network.test(lab.devices)[0].status == "ok"


@pytest.mark.parametrize(
    ("quirk", "status"), [("endless", "device_error"), ("hangs", "timeout"), ("drops", "unreachable")]
)
def test_unfinished_output_is_never_ok_and_spares_the_next_command(serve, quirk, status):
    lab, network = serve([Scripted("a")], {"a": Quirks(**{quirk: "show clock"})}, read_timeout=3, max_output_mb=0.1)
    first, second = network.run(lab.devices, ["show clock", "show version"])
    assert (first.status, first.rows, second.text) == (status, None, OUTPUT)


def test_cancelling_skips_what_is_unfinished(serve):
    lab, network = serve([Scripted("a"), Scripted("b")], {"a": Quirks(silent=True), "b": Quirks(hangs="show clock")})
    job = Job()
    threading.Timer(1, job.cancellation.cancel).start()
    assert [r.status for r in network.run(lab.devices, ["show clock"], job)] == ["skipped"] * 2


@pytest.mark.parametrize(
    ("platform", "version"),
    [("cisco_ios", "Cisco IOS Software"), ("ruckus_fastiron", "ICX7150"), ("mikrotik_routeros", "platform: MikroTik")],
)
def test_the_platform_is_detected_in_one_login(serve, platform, version):
    lab, network = serve([Scripted("a", platform, f"{version}\n{OUTPUT}")])
    assert (network.detect_platform(lab.devices[0]), lab.records["a"].passwords) == (platform, [True])


def test_a_follow_up_passes_the_guard_and_takes_no_second_login(serve):
    lab, network = serve([Scripted("a"), Scripted("b")], {"b": Quirks(drops="show clock")})
    further = {"a": [["show users", "reload"], ["show vlan"], []], "b": [["show users"]]}
    job = Job(follow_up=lambda name: further[name].pop(0), sent=[])
    results = [(r.device, r.command, r.status) for r in network.run(lab.devices, ["show clock"], job)]
    assert results == [
        ("a", "show clock", "ok"),
        ("b", "show clock", "unreachable"),
        ("a", "show users", "ok"),
        ("a", "reload", "refused"),
        ("a", "show vlan", "ok"),
    ]
    assert sorted((row["device"], row["command"], row["status"]) for row in job.sent) == sorted(results)
    assert lab.received("a")[-3:] == ["show clock", "show users", "show vlan"]
    assert [each.connections for each in lab.records.values()] == [1, 1]
