"""The latest readings of all watched devices, as one survey for the checks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from netops.inventory import Device
from netops.job import Job
from netops.results import CommandResult
from netops.views import Failure, Reading, Survey
from netops.views.schemas import Facts, Interface, Log, Stp
from netops.views.survey import Request, Sweeper
from netops.watch.device import WatchedDevice

_DETAIL_INTERVALS = 10  # after which detail is made afresh from the kept replies, though nothing has moved
_UNPACKED_AT_ONCE = 25  # details: the replies behind one may take megabytes, unpacked
_AGES = {Log: "age", Facts: "uptime", Stp: "last_change", Interface: "last_change"}
_LONG_AGO = 86_400  # seconds
_NOT_ASKED = Failure("skipped", "It is not being watched, or has not answered.", lasting=True)


class Detail(NamedTuple):
    """A reading that only a symptom calls for."""

    reading: Reading[Any]
    changes: int  # of its device, when it was made
    time: float


class LatestSurvey(Survey):
    """`details` are those of the last run. Afterwards `self.details` has the ones that this run used."""

    def __init__(
        self,
        network: Sweeper,
        watched: Mapping[str, WatchedDevice],
        inventory: Iterable[Device],
        job: Job,
        *,
        details: Mapping[Request, Detail],
        suspects: Iterable[str],
        interval: float,
        now: float,
    ) -> None:
        ready = {name: each for name, each in watched.items() if each.ready}
        super().__init__(_Reusing(network, ready), [each.replies.device for each in ready.values()], job, inventory)
        self.details: dict[Request, Detail] = {}
        self.fresh: list[Request] = []  # the details that were read for this run
        self._watched = ready
        self._latest = {
            name: {schema: reading for schema, reading in each.readings.items() if schema in each.judged}
            for name, each in ready.items()
        }
        self._changes = {name: each.changes for name, each in ready.items()}
        self._answering = {name for name, each in ready.items() if not each.down} - set(suspects)
        self._earlier, self._now, self._oldest = details, now, now - _DETAIL_INTERVALS * interval

    def read(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reading[Any]]]:
        unread = []
        for request in requests:
            latest, detail = self._latest.get(request.device, {}), self._earlier.get(request)
            if request == Request(request.device, request.schema) and request.schema in latest:
                yield request, _aged(request.schema, latest[request.schema], self._now)
            elif detail and self._holds(request, detail):
                self.details[request] = detail
                yield request, detail.reading
            elif request.device in self._answering:
                unread.append(request)
            else:
                yield request, Reading(failure=_NOT_ASKED)
        for start in range(0, len(unread), _UNPACKED_AT_ONCE):
            for request, reading in super().read(unread[start : start + _UNPACKED_AT_ONCE]):
                reading = replace(reading, evidence=self._watched[request.device].replies.evidence(reading.evidence))
                self.details[request] = Detail(reading, self._changes[request.device], self._now)
                self.fresh.append(request)
                yield request, reading
            self._replies.clear()

    def _holds(self, request: Request, detail: Detail) -> bool:
        watched = self._watched.get(request.device)
        if watched and (turn := watched.readings.get(request.schema)) and turn.time > detail.reading.time:
            return False
        return detail.changes == self._changes.get(request.device) and self._oldest < detail.time <= self._now


class _Reusing:
    """Detail mostly rests on replies that the watcher has. What else it needs is kept with those, and takes turns."""

    def __init__(self, network: Sweeper, watched: Mapping[str, WatchedDevice]) -> None:
        self._network, self._watched = network, watched

    def sweep(self, plan: Mapping[Device, Sequence[str]], job: Job | None = None) -> list[CommandResult]:
        known = {
            (device, command): self._watched[device.name].replies.latest(command)
            for device, commands in plan.items()
            for command in commands
        }
        missing = {device: [each for each in plan[device] if not known[device, each]] for device in plan}
        job = job and replace(job, follow_up=None)  # what follows may be known too
        answers = iter(self._network.sweep(missing, job) if any(missing.values()) else ())
        results = {key: result or next(answers) for key, result in known.items()}
        for device, commands in missing.items():
            for command in commands:
                self._watched[device.name].replies.keep_detail(command, results[device, command])
        return list(results.values())


def _aged(schema: Any, reading: Reading[Any], now: float) -> Reading[Any]:
    """Ages count to now. Most ports last changed long ago, and are left as they are."""
    column, passed = _AGES.get(schema), int(now - reading.time)
    if not column or passed <= 0:
        return reading
    rows = [
        replace(row, **{column: age + passed})
        if (age := getattr(row, column)) is not None and (schema in (Log, Facts) or age < _LONG_AGO)
        else row
        for row in reading.rows
    ]
    return replace(reading, rows=rows)
