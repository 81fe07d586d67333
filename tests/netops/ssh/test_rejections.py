"""Rejected secrets are remembered from one run to the next. Each `run` here is a Network of its own."""

import hashlib
import re
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from netops.credentials import Login
from netops.job import Job
from netops.lab.quirks import Quirks
from netops.lab.server import Lab
from netops.ssh import rejections
from netops.ssh.lockout import account_key
from palapa_tui.runtime import Runtime
from tests.netops.ssh.scripted import Scripted

WRONG = "Autumn-2031"


@pytest.fixture
def lab(stack):
    return stack.enter_context(Lab([Scripted(f"d{n}") for n in range(8)]))


@pytest.fixture
def network(lab, connect):
    return lambda password=WRONG, enable=None: connect(lab.devices, Login(lab.username, password, enable))


@pytest.fixture
def run(lab, network):
    return lambda *login, only=slice(None): network(*login).run(lab.devices[only], ["show clock"])


@pytest.fixture
def move_clock(monkeypatch):
    def move(minutes):
        clock = SimpleNamespace(time=lambda: time.time() + minutes * 60, monotonic=time.monotonic, sleep=time.sleep)
        monkeypatch.setattr(rejections, "time", clock)

    return move


def failed(lab):
    return sum(record.passwords.count(False) for record in lab.records.values())


def statuses(results):
    return sorted(result.status for result in results)


def test_until_thirty_minutes_pass_or_it_changes(lab, run, move_clock):
    for minutes in (0, 5, 29):
        move_clock(minutes)
        results = run()
        assert (failed(lab), statuses(results)) == (3, ["auth_failed"] * 3 + ["skipped"] * 5)
        assert all(re.search(r"tried again from \d\d:\d\d", result.error) for result in results)
    move_clock(31)
    run()
    assert failed(lab) == 6
    assert statuses(run(lab.password)) == ["ok"] * 8


def test_runs_that_overlap_share_the_three_tries(lab, network):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: network().run(lab.devices[n:] + lab.devices[:n], ["show clock"]), (0, 2, 4, 6)))
    assert failed(lab) == 3


def test_a_clock_that_was_ahead_costs_thirty_minutes_at_most(lab, run, move_clock):
    for minutes, expected in ((10**6, 3), (0, 3), (29, 3), (31, 6)):
        move_clock(minutes)
        run()
        assert failed(lab) == expected


def test_devices_with_another_password_keep_nobody_else_out(lab, run):
    lab.quirks = dict.fromkeys(("d0", "d1", "d2"), Quirks(password="their own"))
    assert statuses(run(lab.password, only=slice(3, None))) == ["ok"] * 5
    run(lab.password, only=slice(3))
    for _ in range(2):
        assert statuses(run(lab.password)) == ["auth_failed"] * 3 + ["ok"] * 5
    assert failed(lab) == 3


def test_an_enable_secret(lab, run):
    lab.quirks = {device.name: Quirks(unprivileged=True, enable_secret="right") for device in lab.devices}
    for _ in range(3):
        run(lab.password, WRONG)
    assert sum(lab.received(device.name).count("enable") for device in lab.devices) == 3


def test_a_person_can_try_at_once_and_the_poller_cannot(lab, run, network):
    run(only=slice(3))  # of all eight, any three could be the ones that reject it
    lab.password = WRONG
    assert statuses(network().test(lab.devices[:1], Job(may_prompt=False))) == ["auth_failed"]
    assert statuses(network().test(lab.devices)) == ["ok"] * 8
    assert statuses(run()) == ["ok"] * 8


def test_setting_or_typing_a_password_lets_it_be_tried(lab, run, connect):
    run()
    lab.password = WRONG
    typed = connect(lab.devices, prompt=lambda _: WRONG).run(lab.devices[:1], ["show clock"])
    assert statuses(typed) == ["ok"]
    Runtime().forget_rejections()
    assert statuses(run()) == ["ok"] * 8


def test_the_file_has_no_quick_hash_and_may_be_spoilt(lab, run, home):
    run()
    text = (path := home / "logins.json").read_text()
    quick = hashlib.sha256(WRONG.encode()).hexdigest(), account_key(lab.username, WRONG, "password").digest.hex()
    assert not any(each in text for each in (WRONG, *(digest[:6] for digest in quick)))
    assert path.stat().st_mode & 0o777 == 0o600
    path.write_text(text[:40])
    run()
    run()
    assert failed(lab) == 6


def test_a_process_that_cannot_write_still_remembers(lab, network, home):
    (home / "logins.json").mkdir()
    one = network()
    for _ in range(2):
        one.run(lab.devices, ["show clock"])
    assert failed(lab) == 3
