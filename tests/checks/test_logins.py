"""Refused logins, over SSH and with the real guard against lockouts."""

from contextlib import closing
from dataclasses import replace

import pytest

from netops.checks.examine import examine
from netops.checks.settings import CheckSettings
from netops.credentials import Credentials
from netops.inventory import Inventory
from netops.job import Job
from netops.lab import Lab
from netops.network import Network
from netops.settings import NetworkSettings
from tests.checks.bench import Bench


@pytest.mark.parametrize(
    ("variables", "passwords", "sizes"),
    [
        ("AAAAA", {"A": "wrong"}, [5]),
        ("ABCDE", dict.fromkeys("ABCDE", "wrong"), [5]),
        ("AAABB", {"A": "wrong", "B": "also wrong"}, [3, 2]),
        ("AB", {"A": "wrong", "B": "also wrong"}, [1, 1]),
    ],
)
def test_each_wrong_password_is_one_cause(home, variables, passwords, sizes):
    bench = Bench(home, len(variables))
    with Lab.of_campus(bench.campus) as lab:
        devices = [
            replace(device, username=lab.username, credential=None, password_env=variable)
            for device, variable in zip(lab.devices, variables, strict=True)
        ]
        credentials = Credentials(keyring=False, env=passwords)
        with closing(Network(NetworkSettings(), Inventory(devices), credentials, home / "known_hosts")) as network:
            findings = examine(network, devices, devices, bench.history, CheckSettings(), Job()).findings
    assert [len(list(top.with_effects())) for top in findings] == sizes
    for top in findings:
        assert {(each.check, each.severity) for each in top.with_effects()} == {("unreadable", "unknown")}
        assert f"{top.device} rejected the password" in top.message and "Correct the variable" in top.message
        assert ("with the same login" in top.message) is bool(top.effects)
