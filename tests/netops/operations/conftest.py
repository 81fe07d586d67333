import json
import time

import pytest

from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from netops.checks.settings import CheckSettings
from netops.history.configs import fingerprint_key
from netops.history.surveys import survey_of
from netops.inventory import Device, Inventory
from netops.job import Job
from netops.lab.campus import build_campus
from netops.operations import OPERATIONS
from netops.views import Reading
from tests.netops.views.direct import DirectNetwork, campus_network


class Home:
    """A workspace with a clock that only moves when it is told to."""

    global_options = ()
    check_settings = CheckSettings(second_reading_seconds=0)

    def __init__(self, folder):
        self.now, self.state_dir = time.time() // 86_400 * 86_400 - 86_400, folder
        self.history = History(NetworkDatabase(folder / "network.db"), HistorySettings(), lambda: self.now)
        self.inventory = Inventory([Device(name, "127.0.0.1", "cisco_ios") for name in ("sw", "other")])

    def with_campus(self, size=6, hosts=24):
        self.campus = build_campus(size, hosts=hosts, clock=lambda: self.now)
        self.network = campus_network(self.campus)
        self.inventory = self.network.inventory
        return self

    def with_devices(self, devices):
        self.network = DirectNetwork(devices, lambda: self.now)
        self.inventory = self.network.inventory
        return self

    def read(self, *schemas, after=60):
        self.now += after
        survey_of(self, list(self.inventory), Job(fingerprint_key=fingerprint_key(self.state_dir))).load(*schemas)

    def write(self, schema, *rows, after=60, device="sw", failure=None):
        """Rows are given as the values of their columns."""
        self.now += after
        self.history.save(
            [(device, schema, Reading([schema(device=device, **row) for row in rows], failure, time=self.now))]
        )

    def ask(self, operation, job=None, /, **arguments):
        chosen = OPERATIONS[operation]
        report = chosen.run(self, chosen.with_defaults(arguments), job or Job(caller="cli"))
        json.dumps(report.rows, allow_nan=False)
        return report


@pytest.fixture
def bare(tmp_path):
    """Two devices that cannot be asked, as there is no network."""
    home = Home(tmp_path)
    with home.history.kept_open():
        yield home


@pytest.fixture
def lab(bare):
    return bare.with_campus()
