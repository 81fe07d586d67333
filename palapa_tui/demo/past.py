"""Filling a store with the demo's day. The lab's output goes through the real parsers, checks and store."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from memory.network import backfill
from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from netops.checks.judge import Judge
from netops.checks.run import views_for
from netops.checks.settings import CheckSettings
from netops.history import metrics
from netops.history.configs import fingerprint_key
from netops.inventory import Device, Inventory
from netops.job import Job
from netops.lab.campus.model import Node
from netops.lab.render import simulate
from netops.network import Network
from netops.settings import NetworkSettings
from netops.transport import Reply, Sweep
from netops.views import Reading, Survey
from netops.views.schemas import RECORDS, Config, Counters, Log
from netops.views.survey import Request
from palapa_tui.demo import load
from palapa_tui.demo.day import Day, Replay
from palapa_tui.demo.stored import STATE

_STEP = 300  # seconds between two points of a series
_FINE_STEP, _FINE_SECONDS = 60, 2 * 3600  # at the day's end, which the chart of an hour shows
_NOTICED = 20  # seconds after which a change is read
_AGAIN = 5  # seconds from a reading of counters to the second one

Values = dict[tuple[str, str], dict[metrics.Name, list[float]]]  # by device and view


def store_day(database: NetworkDatabase, state_dir: Path, day: Day, settings: CheckSettings | None = None) -> None:
    """Replace what the store holds, but for its snapshots, with what a watcher would have stored of `day`."""
    with TemporaryDirectory(prefix="palapa-demo-") as folder:
        scratch = NetworkDatabase(Path(folder, "network.db"))
        with scratch.kept_open():
            _Recorder(scratch, day, fingerprint_key(state_dir), settings or CheckSettings()).run()
            backfill.replace_store(database, scratch)


class _Recorder:
    """Reads only the devices on which something has happened. What lies between is written in bulk."""

    def __init__(self, database: NetworkDatabase, day: Day, key: bytes, settings: CheckSettings) -> None:
        self._database, self._day, self._replay = database, day, Replay(day)
        self._nodes = self._replay.campus.nodes
        self._devices = {
            name: Device(name, node.ip, node.platform, site=node.site, role=node.role)
            for name, node in self._nodes.items()
        }
        self._network = Network.over(_Direct(self._replay), NetworkSettings(), Inventory(self._devices.values()))
        self._history = History(database, HistorySettings(), lambda: self._replay.now)
        settings = settings.model_copy(update={"second_reading_seconds": 0})
        self._judge = Judge(self._history, settings, clock=self._history.clock)
        self._job = Job(caller="watch", fingerprint_key=key)
        judged = views_for(settings).values()
        self._views = [each for each in RECORDS.values() if each.compact or each in judged or each is Config]
        self._latest: dict[Request, Reading[Any]] = {}

    def run(self) -> None:
        stretches = []
        for changed in self._replay.moments():
            began = self._replay.now
            backfill.repeat_readings(self._database, began - _NOTICED, _STEP)
            self._replay.now += _NOTICED
            self._read(changed)
            stretches.append((began, {name: self._usual(node) for name, node in self._nodes.items()}))
        self._store_series(stretches)
        self._history.update_state(STATE, lambda _: self._day.end)

    def _read(self, changed: set[str]) -> None:
        self._latest = {request: each for request, each in self._latest.items() if request.device not in changed}
        survey = _Reusing(self._network, list(self._devices.values()), self._job, self._latest, self._replay.now)
        survey.load(*self._views, of=sorted(changed))
        readings = [(name, view, survey.reading(view, name)) for name in sorted(changed) for view in self._views]
        platforms = {name: device.platform for name, device in self._devices.items()}
        self._history.save(readings, self._job.fingerprint_key, platforms, self._devices.values())
        self._judge.judge(survey, _STEP / 10, self._network, self._job)

    def _usual(self, node: Node) -> dict[str, dict[metrics.Name, Any]]:
        """The numbers of each view, at an average hour. Traffic is kept apart for each member of a LAG."""
        readings = {view: self._latest[Request(node.name, RECORDS[view])] for view in metrics.NAMES}
        listed = {row.interface for row in readings.pop(Counters.view).rows}
        counted: dict[metrics.Name, Any] = {}
        for port in (*node.ports, *node.lags):
            if port.name in listed and not port.unused:
                rates, members = port.current_rates(), port.members or (port,)
                counted[port.name, "rx_bps"] = [(each, each.current_rates().rx_bytes) for each in members]
                counted[port.name, "tx_bps"] = [(each, each.current_rates().tx_bytes) for each in members]
                counted[port.name, "errors"] = 60 * (rates.crc_errors + rates.late_collisions)
                counted[port.name, "drops"] = 60 * rates.drops
        return {view: metrics.gauges(view, each.rows) for view, each in readings.items()} | {Counters.view: counted}

    def _store_series(self, stretches: Sequence[tuple[float, Mapping[str, Any]]]) -> None:
        start, end = self._day.start, self._day.end
        fine = int(end - _FINE_SECONDS) // _STEP * _STEP
        times = [*range(math.ceil(start / _STEP) * _STEP, fine, _STEP), *range(fine, int(stretches[-1][0]), _FINE_STEP)]
        busy = [load.busyness(time) for time in times]
        values: Values = defaultdict(lambda: defaultdict(lambda: [math.nan] * len(times)))
        for (since, usual), (until, _) in pairwise(stretches):
            # A point speaks for the time since the one before.
            part = slice(bisect_right(times, since), bisect_right(times, until))
            moments = list(zip(busy[part], times[part], strict=True))
            for device, views in usual.items():
                for view, numbers in views.items():
                    for name, value in numbers.items():
                        values[device, view][name][part] = self._over(name[1], value, moments)
        for (device, view), series in values.items():
            backfill.replace_series(self._database, device, view, times, series)

    def _over(self, metric: str, usual: Any, moments: Sequence[tuple[float, int]]) -> list[float]:
        if metric in ("rx_bps", "tx_bps"):
            parts = ([load.traffic(port, rate, *moment) for moment in moments] for port, rate in usual)
            return [round(8 * sum(rates)) for rates in zip(*parts, strict=True)]
        if metric == "cpu":
            return [load.cpu(usual, *moment) for moment in moments]
        if metric == "memory":
            last = load.busyness(self._day.end)
            return [round(usual + busy - last, 1) for busy, _ in moments]
        return [usual] * len(moments)


class _Reusing(Survey):
    """Reads only what `latest` lacks, and adds it there."""

    def __init__(
        self, network: Network, devices: Sequence[Device], job: Job, latest: dict[Request, Reading[Any]], now: float
    ) -> None:
        super().__init__(network, devices, job)
        self._latest, self._now = latest, now

    def read(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reading[Any]]]:
        self._latest.update(super().read([each for each in requests if each not in self._latest]))
        for request in requests:
            reading = self._latest[request]
            if request.schema is Log:
                passed = int(self._now - reading.time)
                rows = [row if row.age is None else replace(row, age=row.age + passed) for row in reading.rows]
                reading = replace(reading, rows=rows)
            yield request, reading


class _Direct:
    """A transport to the lab's devices without their servers, on the day's clock."""

    open_connections = 0

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._simulated = {device.name: device for device in simulate(replay.campus)}

    def fetch(self, sweep: Sweep) -> None:
        self._replay.now += _AGAIN if sweep.job.again else 0
        for requests in sweep.requests:
            device, now = self._simulated[requests[0].device.name], self._replay.now
            lost = None if device.reachable else Reply(status="unreachable", error="It does not answer.", received=now)
            for request in requests:
                sweep.deliver(request, lost or Reply(device.respond(request.command), received=now))

    def close(self) -> None:
        """Nothing is open."""
