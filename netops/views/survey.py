"""The only way to the rows of views."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from netops.inventory import Device
from netops.job import Job, Progress
from netops.platform_registry import platform_title
from netops.report import Problem
from netops.results import SILENT, CommandResult
from netops.views.full_table import read_within_limit
from netops.views.read_ahead import ReadAhead
from netops.views.reader import BAD_VALUES, NotApplicable, Pending, R, Source, Unreadable, readers_of
from netops.views.reading import Failure, Reading, View
from netops.views.record import Record
from netops.views.schemas import Route

MANY_DEVICES = 20  # in a sweep, from which readings are made while it runs


class Sweeper(Protocol):
    """The part of `Network` that a survey uses."""

    def sweep(self, plan: Mapping[Device, Sequence[str]], job: Job | None = None) -> list[CommandResult]: ...


class Request(NamedTuple):
    device: str
    schema: type[Record]
    destination: str | None = None  # for routes: only what each VRF answers when asked for that address


class _NotYet:
    def sweep(self, plan: Mapping[Device, Sequence[str]], job: Job | None = None) -> list[CommandResult]:
        raise Pending


class Survey:
    """One look at the network. A view is read when first needed, and no command is sent to a device twice.

    A question to all goes to `devices`. The rest of the `inventory` is asked only by name, as when a trail leads there.
    """

    def __init__(
        self, network: Sweeper, devices: Sequence[Device], job: Job | None = None, inventory: Iterable[Device] = ()
    ) -> None:
        self.devices = tuple(devices)
        self.chosen = [device.name for device in devices]
        self.inventory = {device.name: device for device in (*devices, *inventory)}
        # Given a survey of one device, what will surely be asked of it next. A large sweep reads it in the same visit.
        self.next_views: Callable[[Survey], Iterable[Request]] | None = None
        self._network = network
        self._job = job or Job()
        self._replies: dict[str, dict[str, CommandResult]] = defaultdict(dict)
        self._silent: dict[str, CommandResult] = {}
        self._readings: dict[type[Record], dict[str, Reading[Any]]] = defaultdict(dict)
        self._lookups: dict[Request, Reading[Route]] = {}
        self._views: dict[type[Record], View[Any]] = {}

    def load(self, *schemas: type[Record], of: Iterable[str] | None = None) -> None:
        """Read from the named devices, or from the chosen. Views read together take fewer rounds than one by one."""
        self.load_each(Request(name, schema) for name in (self.chosen if of is None else of) for schema in schemas)

    def load_each(self, wanted: Iterable[Request]) -> None:
        """As `load`, where the views differ from device to device."""
        requests = dict.fromkeys(each for each in wanted if each.device not in self._readings[each.schema])
        for request, reading in self.read(list(requests)) if requests else ():
            self._readings[request.schema][request.device] = reading
            if reading.failure and reading.failure.status == "not_understood" and not reading.failure.lasting:
                self._job.not_understood.setdefault(request.device, [])

    def assume(self, readings: Mapping[Request, Reading[Any]]) -> None:
        """Take these as read, until they are forgotten."""
        for request, reading in readings.items():
            self._readings[request.schema][request.device] = reading

    def forget(self, requests: Iterable[Request]) -> None:
        for request in requests:
            del self._readings[request.schema][request.device]

    def view(self, schema: type[R]) -> View[R]:
        """The readings of the chosen devices."""
        if schema not in self._views:
            self.load(schema)
            self._views[schema] = View({name: self._readings[schema][name] for name in self.chosen})
        return self._views[schema]

    def reading(self, schema: type[R], device: str) -> Reading[R]:
        if not self.has_read(schema, device):
            self.load(schema, of=[device])
        return self._readings[schema][device]

    def rows(self, schema: type[R], device: str) -> list[R]:
        """No rows where the view failed: see `reading`."""
        return self.reading(schema, device).rows

    def at_hand(self, request: Request, replies: Sequence[CommandResult] = ()) -> Reading[Any] | None:
        """The reading, if these replies, or else those that other views took, are all that it takes."""
        known = {each.command: each for each in replies} or self._replies[request.device]
        try:
            return _interpret(request, self.inventory[request.device], known)
        except Pending:
            return None

    def has_read(self, schema: type[Record], device: str) -> bool:
        return device in self._readings[schema]

    def so_far(self, schema: type[R]) -> list[R]:
        """The rows that have been read from any device, without asking for more."""
        readings = self._readings[schema]
        return [row for name in self.inventory if name in readings for row in readings[name].rows]

    def everywhere(self, schema: type[R]) -> list[R]:
        self.load(schema)
        return self.so_far(schema)

    def routes_to(self, device: str, ip: str) -> Reading[Route]:
        """What a router with a full table answers, in each VRF, for one address."""
        if (request := Request(device, Route, ip)) not in self._lookups:
            self._lookups.update(self.read([request]))
        return self._lookups[request]

    def could_look_up(self, device: str) -> bool:
        return not any(reading.failure for request, reading in self._lookups.items() if request.device == device)

    def as_of(self, device: str | None = None) -> float | None:
        """The time of the oldest reading so far, of one device or of any, among those that did not fail."""
        times = (
            reading.time
            for readings in self._readings.values()
            for reading in (readings.values() if device is None else filter(None, [readings.get(device)]))
            if reading.whole or (reading.failure and reading.failure.partial)
        )
        return min(times, default=None)

    def unread(self) -> dict[str, dict[str, Failure]]:
        """For each device that was asked and left a gap, the views that failed."""
        found: dict[str, dict[str, Failure]] = {}
        for name in self.inventory:
            for schema, readings in self._readings.items():
                if name in readings and (failure := readings[name].gap):
                    found.setdefault(name, {})[schema.view] = failure
        for request, reading in self._lookups.items():
            if reading.failure:
                found.setdefault(request.device, {}).setdefault(Route.view, reading.failure)
        return found

    def problems(self) -> list[str]:
        struck: dict[str, dict[str, None]] = defaultdict(dict)
        for device, failures in self.unread().items():
            for view, failure in failures.items():
                about = "" if failure.status in SILENT else f"{view}: "
                struck[f"{failure.status}: {about}{failure.reason}"][device] = None
        return [Problem(f"{', '.join(devices)}: {message}", devices) for message, devices in struck.items()]

    def read(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reading[Any]]]:
        """Ask the devices. Every reading comes through here, so a survey with another source overrides only this."""
        job = replace(self._job, progress=self._report) if self._job.progress else self._job
        early: dict[Request, Reading[Any] | Pending | None] = {}
        with closing(ReadAhead(self._interpret, self._read_early, self._foresee)) as ahead:
            while requests:
                plan: dict[str, dict[str, None]] = defaultdict(dict)
                unfinished = []
                for request in requests:
                    try:
                        outcome = early.get(request) or self._interpret(request, self._replies[request.device])
                    except Pending as pending:
                        outcome = Pending(*pending.args)
                    if isinstance(outcome, Pending):
                        plan[request.device].update(dict.fromkeys(outcome.args))
                        unfinished.append((request, outcome.args))
                    else:
                        yield request, outcome
                sent = {self.inventory[name]: list(commands) for name, commands in plan.items()}
                if len(plan) >= MANY_DEVICES and not job.routine:
                    ahead.expect(plan, self._replies)
                    for request, commands in unfinished:
                        ahead.read_after(request, request.device, commands)
                    with job.cancellation.on_cancel(ahead.dismiss_visits):
                        self._send(sent, replace(job, answered=ahead.answered, follow_up=ahead.follow_up), ahead)
                    early = ahead.finish_round(self._replies)
                else:
                    early = {}
                    self._send(sent, job)
                requests = list(dict.fromkeys([*(request for request, _ in unfinished), *early]))
                job = replace(job, progress=None)

    def _foresee(self, device: str, readings: Mapping[Request, Reading[Any]]) -> list[Request] | None:
        if not self.next_views:
            return []
        alone = Survey(_NotYet(), [self.inventory[device]])
        alone.assume({request: reading for request, reading in readings.items() if not request.destination})
        with suppress(Pending):
            return [each for each in self.next_views(alone) if not self.has_read(each.schema, device)]
        return None

    def _interpret(self, request: Request, replies: Mapping[str, CommandResult]) -> Reading[Any]:
        return _interpret(request, self.inventory[request.device], replies)

    def _read_early(self, readings: Sequence[tuple[Request, Reading[Any]]]) -> None:
        """Some of what `read` will give, from another thread, while the sweep runs."""

    def _report(self, progress: Progress) -> None:
        """Readers try commands that a device may lack, so a rejected one is not yet a failure."""
        if self._job.progress:
            self._job.progress(replace(progress, status="ok") if progress.status == "device_error" else progress)

    def _send(self, plan: Mapping[Device, Sequence[str]], job: Job, ahead: ReadAhead[Request] | None = None) -> None:
        live = {device: commands for device, commands in plan.items() if device.name not in self._silent}
        answers = iter(self._network.sweep(live, job) if live else ())
        for device, commands in plan.items():
            replies = self._replies[device.name]
            for command in commands:
                replies[command] = (
                    next(answers) if device in live else replace(self._silent[device.name], command=command)
                )
        further = defaultdict(list)
        for result in answers:
            further[result.device].append(result)
        for device, commands in plan.items():
            replies = self._replies[device.name]
            # A cancel may have come between the two.
            replies.update(zip(ahead.followed(device.name) if ahead else (), further[device.name], strict=False))
            # A device that has printed something is slow, and not silent, when a command times out.
            failed = [reply for reply in replies.values() if reply.status in SILENT and reply.status != "timeout"]
            if failed or all(reply.status in SILENT and not reply.text for reply in replies.values()):
                self._silent.setdefault(device.name, failed[0] if failed else replies[commands[-1]])


def _interpret(request: Request, device: Device, replies: Mapping[str, CommandResult]) -> Reading[Any]:
    """The reading that the replies make. `Pending` names the commands that it still takes."""
    if not (reader := readers_of(device.platform).get(request.schema)):
        return Reading(
            not_applicable=f"Palapa has no {request.schema.view} view for {platform_title(device.platform)}."
        )
    source = Source(device, replies)
    try:
        rows = read_within_limit(reader, device, source, replies, request.destination)
        reading = Reading(rows, Failure.of(source.gaps, partial=True) if source.gaps else None)
    except NotApplicable as lack:
        # What could not be read may be the very thing that seems to be lacking.
        reading = Reading(failure=Failure.of(source.gaps)) if source.gaps else Reading(not_applicable=str(lack))
    except Unreadable as gap:
        reading = Reading(failure=Failure.of([gap]))
    except BAD_VALUES as error:
        # One device's odd value must not cost the others their rows.
        commands = ", ".join(f"`{command}`" for command in source.used)
        reading = Reading(failure=Failure("not_understood", f"A value from {commands} was not understood ({error!r})."))
    evidence = list(source.used.values())
    return replace(reading, evidence=evidence, time=min((each.received for each in evidence), default=time.time()))
