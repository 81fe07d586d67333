"""The network as the store has it, for a person's question."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from netops.history.freshness import age_of
from netops.history.store import NOT_STORED, HistoryStore
from netops.history.surveys import StoreSurvey
from netops.history.times import clock_time
from netops.inventory import Device
from netops.job import Job
from netops.report import Problem
from netops.results import CommandResult
from netops.views import Failure, Reading
from netops.views.record import Record
from netops.views.survey import Request
from netops.wording import some

_LAGGING = 3600  # seconds


class _NoDevices:
    def sweep(self, plan: Mapping[Device, Sequence[str]], job: Job | None = None) -> list[CommandResult]:
        raise AssertionError("A stored answer asks no device.")


class Recall(StoreSurvey):
    """As last read, or as at a time. Without a time, a device whose last reading failed gives the one before."""

    def __init__(
        self,
        history: HistoryStore,
        devices: Sequence[Device],
        inventory: Iterable[Device],
        at: float | None,
        job: Job | None = None,
    ) -> None:
        super().__init__(_NoDevices(), history, devices, job, inventory, stored=True, at=at)
        self.outdated: dict[str, Failure] = {}  # the devices that did so
        self._holders: Mapping[type[Record], Collection[str]] = {}

    def narrow(self, holders: Mapping[type[Record], Collection[str]]) -> None:
        """Of these views, load the rows of the named devices alone. The others still say when they were read."""
        self._holders = holders

    def read(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reading[Any]]]:
        skipped = dict(self._without_rows(requests))
        yield from skipped.items()
        for request, reading in super().read([each for each in requests if each not in skipped]):
            yield request, self._last_good(request, reading)

    def _without_rows(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reading[Any]]]:
        for schema, holders in self._holders.items():
            if not (names := {each.device for each in requests if each.schema is schema}.difference(holders)):
                continue
            at = math.inf if self.at is None else self.at
            spans = {each.device: each for each in self._history.last_read([schema.view]).values() if each.since <= at}
            if self.at is not None and (earlier := names.difference(spans)):
                spans |= {each.device: each for each in self._history.read_spans(schema.view, earlier, until=at)}
            for name, each in spans.items():
                if name in names and each.status == "ok":
                    time = each.until if at >= each.until else max(each.since, at - each.step)
                    yield Request(name, schema), Reading(time=time, stored=True)

    def _last_good(self, request: Request, reading: Reading[Any]) -> Reading[Any]:
        failure = reading.failure
        if self.at is not None or not failure or failure.partial or failure.status == NOT_STORED:
            return reading
        earlier = self._history.readings(request.schema, [request.device], last_known=True)[request.device]
        if not (earlier.failure and earlier.failure.partial):
            return reading
        self.outdated.setdefault(request.device, failure)
        return replace(earlier, failure=None)

    @property
    def views(self) -> list[str]:
        """Those that have been asked for."""
        return [schema.view for schema, readings in self._readings.items() if readings]

    @property
    def is_blank(self) -> bool:
        """Whether the store had nothing of all that was asked for, not even a failure."""
        asked = {
            Request(name, schema): each for schema, found in self._readings.items() for name, each in found.items()
        }
        missing = {request for request, each in asked.items() if each.failure and each.failure.status == NOT_STORED}
        return bool(missing or not asked) and all(request in missing or self._lacks(request) for request in asked)

    def times(self) -> dict[str, float]:
        """The oldest reading of each device that gave one."""
        return {name: time for name in self.inventory if (time := self.as_of(name)) is not None}

    def age(self) -> str:
        """Sentences on how old the answer is, which name the devices that lag behind the others."""
        by_device = defaultdict(list)
        for found in self._readings.values():
            for name, each in found.items():
                if each.whole or (each.failure and each.failure.status != NOT_STORED):
                    by_device[name].append(each.time)
        if not (times := [time for own in by_device.values() for time in own]):
            return "From the store."
        if self.at is None:
            said = [f"From the store, {age_of(times, self._history.clock())}."]
        else:
            said = [f"As at {clock_time(self.at)}, {age_of(times, self.at, 'earlier')}."]
        newest = max(times)
        if late := {name: max(own) for name, own in by_device.items() if newest - max(own) > _LAGGING}:
            said.append(f"Not read after {clock_time(max(late.values()))}: {some(late)}.")
        if self.outdated:
            said.append(f"The last reading of {some(self.outdated)} failed, so an older one is used.")
        return " ".join(said)

    def outdated_problems(self) -> list[str]:
        struck = defaultdict(list)
        for device, failure in self.outdated.items():
            struck[f"{failure.status}: {failure.reason}"].append(device)
        return [Problem(f"{some(names)}: at the last reading, {what}", names) for what, names in struck.items()]
