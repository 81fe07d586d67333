"""What a sweep asks of the user, reports, records and keeps open."""

import resource
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from netops import collector, digesting
from netops.credentials import Login
from netops.job import Job
from netops.lab.campus import build_campus
from netops.lab.quirks import Quirks
from netops.lab.server import Lab
from tests.netops.ssh.scripted import OUTPUT, Scripted


def scripted(count):
    return [Scripted(f"d{n}") for n in range(count)]


class Audit:
    def __init__(self):
        self.pending, self.durable = [], []

    def record(self, **entry):
        self.pending.append(entry)

    def flush(self):
        self.durable, self.pending = self.durable + self.pending, []


class Typist:
    def __init__(self, *answers):
        self.answers, self.questions = list(answers), []

    def __call__(self, question):
        self.questions.append(question)
        return self.answers.pop(0)


def test_one_typed_password_serves_every_device_until_exit(stack, connect):
    lab = stack.enter_context(Lab(scripted(8)))
    network = connect(lab.devices, prompt=(typist := Typist(lab.password)))
    for _ in range(2):
        assert [r.status for r in network.test(lab.devices)] == ["ok"] * 8
    assert len(typist.questions) == 1
    assert all(record.passwords == [True, True] for record in lab.records.values())


def test_a_mistyped_password_is_asked_for_again_in_the_next_sweep(stack, connect):
    lab = stack.enter_context(Lab(scripted(8)))
    network = connect(lab.devices, prompt=Typist("mistyped", lab.password))
    assert sorted(r.status for r in network.test(lab.devices)) == ["auth_failed"] * 3 + ["skipped"] * 5
    assert [r.status for r in network.test(lab.devices)] == ["ok"] * 8


@pytest.mark.parametrize("prompt", [None, lambda _: None])
def test_with_no_password_none_is_sent(stack, connect, prompt):
    lab = stack.enter_context(Lab(scripted(4)))
    results = connect(lab.devices, prompt=prompt).test(lab.devices)
    assert [(r.status, "password_env" in r.error) for r in results] == [("auth_failed", True)] * 4
    assert all(r.error.startswith("No password for the credential lab:") for r in results)
    assert not any(record.passwords for record in lab.records.values())


def test_connections_are_reused_then_closed_when_idle(serve, eventually):
    lab, network = serve(scripted(3), idle_timeout=1.5)
    for _ in range(2):
        network.run(lab.devices, ["show clock"])
    assert (network.open_connections, lab.records["d0"].connections) == (3, 1)
    eventually(lambda: (network.open_connections, lab.open_connections) == (0, 0))
    assert [r.text for r in network.run(lab.devices, ["show clock"])] == [OUTPUT] * 3


def test_closing_leaves_no_connection_or_thread(serve, eventually):
    lab, network = serve(scripted(5))
    before = set(threading.enumerate())
    network.run(lab.devices, ["show clock"])
    network.close()
    eventually(lambda: not lab.open_connections)
    eventually(lambda: all("asyncio" in thread.name for thread in set(threading.enumerate()) - before))


def test_every_command_is_audited_masked_before_the_sweep_returns(serve):
    lab, network = serve([Scripted("a"), Scripted("b", reachable=False)], audit=(audit := Audit()))
    network.run(lab.devices, ["show clock", "username x secret 0 Hunter-22"], Job(caller="cron"))
    network.test(lab.devices[:1])
    assert sorted((e["target"], e["action"], e["verdict"], e["outcome"], e["caller"]) for e in audit.durable) == [
        ("a", "device_command", "allow", "ok", "cron"),
        ("a", "device_command", "deny", "refused", "cron"),
        ("a", "device_login", "allow", "ok", "user"),
        ("b", "device_command", "allow", "unreachable", "cron"),
        ("b", "device_command", "deny", "refused", "cron"),
    ]
    assert "show clock" in str(audit.durable)
    assert "Hunter" not in str(audit.durable)


def test_progress_counts_each_device_once(serve):
    lab, network = serve([*scripted(5), Scripted("dead", reachable=False), Scripted("ros", "mikrotik_routeros")])
    seen = []
    network.run(lab.devices, ["show clock", "show version"], Job(progress=seen.append))
    assert [(p.done, p.total) for p in seen] == [(n, 7) for n in range(1, 8)]
    assert {p.device: p.status for p in seen if p.status != "ok"} == {"dead": "unreachable", "ros": "refused"}


@pytest.mark.parametrize("ending", [{}, {"drops": "show clock"}])
def test_the_logins_own_secrets_are_hidden_wherever_they_stand(serve, ending):
    device = Scripted("a", output=f"remark Pass-w0rd, then En4ble-it!\n{OUTPUT}")
    quirks = Quirks(password="Pass-w0rd", unprivileged=True, enable_secret="En4ble-it!", **ending)
    lab, network = serve([device], {"a": quirks}, password="Pass-w0rd", enable="En4ble-it!", audit=(audit := Audit()))
    results = network.run(lab.devices, ["show clock", "show logging | include Pass-w0rd"])
    assert all(result.text.startswith("remark ") for result in results)
    assert [secret for secret in ("Pass-w0rd", "En4ble") if secret in f"{results} {audit.durable}"] == []


def test_a_job_with_a_key_can_tell_secrets_apart_without_seeing_them(serve):
    lab, network = serve([Scripted(f"d{n}", output=f"enable secret 0 Hunter-{n % 2}") for n in range(3)])
    first, other, same = (r.text for r in network.run(lab.devices, ["show run"], Job(fingerprint_key=b"key")))
    assert first == same != other
    assert "Hunter" not in first + other


def test_a_heavy_read_is_sent_only_once_allowed(serve):
    lab, network = serve(scripted(1))
    statuses = [network.run(lab.devices, ["show tech-support"], Job(allow_heavy=b))[0].status for b in (False, True)]
    assert (statuses, lab.received("d0").count("show tech-support")) == (["refused", "ok"], 1)


def test_a_refusal_offers_the_nearest_read_once(serve):
    lab, network = serve([Scripted("a", "mikrotik_routeros")])
    suggestion = network.verdict(lab.devices[0], "/ping 192.0.2.1").suggestion
    assert network.run(lab.devices, ["/ping 192.0.2.1"])[0].error.count(suggestion) == 1


def test_sweeps_from_many_threads_share_connections_and_never_mix_answers(serve):
    class Echoing(Scripted):
        def respond(self, command):
            return f"{self.name} was asked {command}."

    lab, network = serve([Echoing(f"d{n}") for n in range(10)], max_connections=4)
    with ThreadPoolExecutor(8) as threads:
        sweeps = list(
            threads.map(lambda n: network.run(lab.devices[:: (-1) ** n], [f"show vlan id {n}"]), range(1, 17))
        )
    assert [r.text for sweep in sweeps for r in sweep] == [
        f"{device.name} was asked show vlan id {n}." for n in range(1, 17) for device in lab.devices[:: (-1) ** n]
    ]
    assert [record.connections for record in lab.records.values()] == [1] * 10


def test_silent_devices_wait_out_one_timeout_together(serve):
    devices = scripted(42)
    quirks = {device.name: Quirks(silent=True) for device in devices[:40]}
    lab, network = serve(devices, quirks, max_connections=2, connect_timeout=4)
    dialled = {}

    def note(progress):
        dialled.setdefault(progress.status, sum(record.connections for record in lab.records.values()))

    assert [r.status for r in network.test(lab.devices, Job(progress=note))] == ["unreachable"] * 40 + ["ok"] * 2
    assert list(dialled.items()) == [("ok", pytest.approx(42, abs=1)), ("unreachable", 42)]


def test_refusing_devices_are_named_and_hold_up_nothing(serve, closed_port):
    lab, network = serve(scripted(1), max_connections=2, connect_timeout=600)
    dead = [replace(lab.devices[0], name=f"dead{n}", port=closed_port) for n in range(40)]
    *refused, alive = network.test([*dead, *lab.devices])
    assert {(r.status, "refused" in r.error) for r in refused} == {("unreachable", True)}
    assert alive.status == "ok"


def test_few_open_files_mean_few_open_connections(serve, monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (40, 40))
    monkeypatch.setattr(resource, "setrlimit", lambda *_: None)
    lab, network = serve(scripted(40))
    most = []
    results = network.run(lab.devices, ["show clock"], Job(progress=lambda _: most.append(network.open_connections)))
    assert [r.status for r in results] == ["ok"] * 40
    assert max(most) <= 30


@pytest.mark.parametrize("child", ["works", "dies", "cannot start"])
def test_a_large_sweep_gives_the_same_results_whatever_becomes_of_its_child(stack, connect, monkeypatch, child):
    lab = stack.enter_context(Lab.of_campus(build_campus(), password="Vlan10"))  # a word of the output
    devices = [device for device in lab.devices if device.platform == "cisco_ios"][:2]
    network, commands = connect(devices, Login(password=lab.password)), ["show run", "show vlan", "show vlan odd"]

    def read():
        return [(replace(each, duration=0), each.secrets) for each in network.run(devices, commands)]

    expected, here = read(), []
    assert all(each.text and "Vlan10" not in each.text for each, _ in expected)
    monkeypatch.setattr(collector, "LARGE_SWEEP", 6)
    monkeypatch.setattr(collector, "has_spare_core", lambda: True)
    monkeypatch.setattr(collector, "digest", lambda raw, conceal: here.append(raw) or digesting.digest(raw, conceal))
    if child == "dies":
        monkeypatch.setattr(digesting, "_CHILD", "import sys; sys.stdin.buffer.read(1)")
    elif child == "cannot start":
        monkeypatch.setattr(sys, "executable", "/nonexistent")
    assert read() == expected
    assert {raw.command for raw in here} == ({"show run"} if child == "works" else set(commands))


def test_one_child_serves_the_rounds_of_a_question_and_ends_with_the_network(serve, monkeypatch):
    lab, network = serve(scripted(2))
    children, start = [], digesting.subprocess.Popen
    monkeypatch.setattr(digesting.subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[-1])
    monkeypatch.setattr(digesting, "_IDLE_SECONDS", 60)
    monkeypatch.setattr(collector, "LARGE_SWEEP", 2)
    monkeypatch.setattr(collector, "has_spare_core", lambda: True)
    monkeypatch.setattr(collector, "digest", None)  # so nothing is read in this process
    for devices in (lab.devices, lab.devices[:1], lab.devices):
        assert [each.text for each in network.run(devices, ["show version"])] == [OUTPUT] * len(devices)
    assert [child.poll() for child in children] == [None]
    network.close()
    assert children[0].poll() is not None
