"""Reading the counters of a few ports again, to see whether they move."""

import re
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from netops.checks.vendor import vendor_of
from netops.inventory import Device
from netops.job import Job
from netops.network import Network
from netops.results import CommandResult
from netops.views import Survey, View
from netops.views.schemas import Counters
from netops.views.survey import Sweeper

_MOST_SINGLY = 6  # past this many ports, one command for all of them is the lighter load
_PLAIN_NAME = re.compile(r"[\w./:-]+", re.ASCII)


def read_again(
    network: Sweeper,
    devices: Mapping[str, Device],
    pause: float,
    job: Job,
    first: View[Counters],
    suspects: Mapping[str, Sequence[str]],
) -> View[Counters]:
    """`pause` counts from the first reading, so a large sweep has mostly served it already."""
    chosen, job = [devices[name] for name in suspects], replace(job, progress=None, again=True)
    if isinstance(network, Network) and network.recorded_at:  # a recording has the whole command a second time
        return Survey(network, chosen, job).view(Counters)
    read_at = (row.read_at or 0 for device in suspects for row in first.by_device[device])
    stop = threading.Event()
    with job.cancellation.on_cancel(stop.set):
        stop.wait(min(pause, max(read_at, default=0) + pause - time.time()))
    return Survey(_Narrowed(network, first, suspects), chosen, job).view(Counters)


class _Narrowed:
    """Lets the platform's own reader work on a few ports. A command that holds no counters is not sent again."""

    def __init__(self, network: Sweeper, first: View[Counters], suspects: Mapping[str, Sequence[str]]) -> None:
        self._network, self._first, self._suspects = network, first, suspects

    def sweep(self, plan: Mapping[Device, Sequence[str]], job: Job | None = None) -> list[CommandResult]:
        parts = {(device, command): self._narrow(device, command) for device in plan for command in plan[device]}
        sent = {device: [part for command in plan[device] for part in parts[device, command]] for device in plan}
        answers = iter(self._network.sweep(sent, job and replace(job, follow_up=None)))  # it would not be narrowed
        results = []
        for (device, command), commands in parts.items():
            earlier = [each for each in self._first.evidence(device.name) if each.command == command]
            results.append(_joined([next(answers) for _ in commands] or earlier))
        return results

    def _narrow(self, device: Device, command: str) -> list[str]:
        ports = self._suspects[device.name]
        few = len(ports) <= _MOST_SINGLY and all(map(_PLAIN_NAME.fullmatch, ports))
        if narrowed := vendor_of(device.platform).port_commands(command, ports):
            return narrowed if few else [command]
        known = any(each.command == command for each in self._first.evidence(device.name))
        return [] if known else [command]


def _joined(results: Sequence[CommandResult]) -> CommandResult:
    if failed := [each for each in results if each.status != "ok" or each.rows is None]:
        return failed[0]
    rows = [row for each in results for row in each.rows or ()]
    command = "; ".join(each.command for each in results)
    missed = tuple(line for each in results for line in each.missed)
    return replace(
        results[-1], command=command, rows=rows, missed=missed, text="\n".join(each.text for each in results)
    )
