"""A large campus with faults, and a store that knows it, made without SSH. A watcher's first round takes minutes."""

import os
from collections.abc import Sequence
from pathlib import Path

from benchmarks import routes
from benchmarks.lab import Recorded
from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from netops.checks.run import run_checks
from netops.checks.settings import CheckSettings
from netops.history.surveys import StoreSurvey
from netops.job import Job
from netops.lab.campus import Campus, build_campus
from netops.lab.campus.faults import inject
from netops.lab.campus.faults.catalogue import CATALOGUE
from netops.lab.render import simulate
from netops.lab.simulated import SimulatedDevice
from netops.views.schemas import Counters, Interface
from tests.netops.views.direct import campus_network

_FAULTS = ("fan", "err-disabled", "cpu", "saturation", "temperature", "poe-fault", "weak-optic", "memory")
_FAULTY = 40  # devices
_HOSTS = 10  # for each device
_BATCH = 100  # devices


def faulty_campus(size: int) -> tuple[Campus, list[str]]:
    """With the devices that have a fault, which are spread over it."""
    campus = build_campus(size, hosts=_HOSTS * size)
    switches = [node for node in campus.nodes.values() if not node.is_router]
    chosen = switches[:: max(1, len(switches) // _FAULTY)][:_FAULTY]
    for place, node in enumerate(chosen):
        fitting = [name for name in _FAULTS if CATALOGUE[name].targets(node)]
        inject(campus, fitting[place % len(fitting)], node.name)
    return campus, [node.name for node in chosen]


def served_devices(size: int, rows: int) -> Sequence[SimulatedDevice]:
    """For the lab's process. It stands for other machines, so it gives way to what is measured."""
    os.nice(19)
    router = Recorded("router", routes.PLATFORM, {routes.COMMAND: routes.table(rows)[0]})
    return [*simulate(faulty_campus(size - 1)[0]), router]


def store_campus(path: Path, size: int) -> None:
    """Every device's ports and counters, and a whole check of those that have a fault."""
    campus, faulty = faulty_campus(size - 1)
    network, history = campus_network(campus), History(NetworkDatabase(path), HistorySettings())
    with history.kept_open():
        for first in range(0, len(network.devices), _BATCH):
            StoreSurvey(network, history, network.devices[first : first + _BATCH]).load(Interface, Counters)
        chosen = [device for device in network.devices if device.name in faulty]
        run_checks(network, chosen, network.devices, history, CheckSettings(second_reading_seconds=0), Job())
        with history.database.writing() as connection:
            checked = [(name, history.clock()) for name in campus.nodes]
            connection.executemany("INSERT OR IGNORE INTO checked VALUES (?, ?)", checked)
