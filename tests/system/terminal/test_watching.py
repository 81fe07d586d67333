"""A dashboard on the wall, with the watcher that it starts."""

import os
import signal
import time
from dataclasses import replace
from pathlib import Path

from netops.inventory import add_devices
from netops.lab.campus import build_campus
from netops.lab.campus.faults import clear, inject
from netops.lab.server import Lab
from netops.watch.relay.lock import holder
from tests.conftest import PALAPA


def test_with_no_key_pressed_a_fault_comes_and_goes(terminal, home, monkeypatch):
    campus = build_campus(size=2)
    with Lab.of_campus(campus) as lab:
        monkeypatch.setenv("LAB_PASSWORD", lab.password)
        add_devices(home / "inventory.yaml", [replace(each, password_env="LAB_PASSWORD") for each in lab.devices])
        (home / "config.yaml").write_text("network: {poll_interval: 5}")
        terminal.start(PALAPA)
        terminal.wait_for("● watching", "Nothing is wrong")
        fault = inject(campus, "err-disabled")
        terminal.wait_for("err-disabled", f"{fault.device} ", without=["Nothing is wrong"])
        clear(campus, fault)
        terminal.wait_for("✓ Cleared", "Nothing is wrong")
        assert [len(record.passwords) for record in lab.records.values()] == [1, 1]

        watcher = holder(home).pid
        dashboard = int(Path(f"/proc/{watcher}/stat").read_text().rpartition(")")[2].split()[1])
        os.kill(dashboard, signal.SIGKILL)
        deadline = time.monotonic() + 30
        while holder(home):
            assert time.monotonic() < deadline, "the watcher has outlived its dashboard"
            time.sleep(0.1)
