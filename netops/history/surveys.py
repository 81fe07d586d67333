"""Surveys that store what they read, and can answer from what is stored."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from netops.errors import NetopsError, StoreError
from netops.history.store import NOT_STORED, Event, HistoryStore, is_stored
from netops.inventory import Device, Inventory
from netops.job import Job
from netops.results import CommandResult
from netops.transport import CANCELLED
from netops.views import Failure, Reading, Survey
from netops.views.reader import lacks_view, readers_of
from netops.views.record import Record
from netops.views.schemas import Config, Counters, Interface, Log, Mac, Neighbor
from netops.views.survey import Request, Sweeper

_NOT_IN_BACKUP = Failure(NOT_STORED, "It is not stored, and no backup of the config tells.")
_NO_LOOKUP = Failure(NOT_STORED, "The routes of a full table are not stored.")
# The store judges the first by what it has of the same device's second.
_JUDGED, _CONTEXT = (Counters, Mac, Config), (Interface, Neighbor, Log)


class Home(Protocol):
    """The part of a workspace that its surveys use."""

    @property
    def inventory(self) -> Inventory: ...

    @property
    def network(self) -> Sweeper: ...

    @property
    def history(self) -> HistoryStore: ...

    @property
    def state_dir(self) -> Path: ...


class StoreSurvey(Survey):
    """Whatever it reads lands in the store. If that fails, the survey goes on, and `store_error` says why.

    With `stored` or `at` it asks no device. With `max_age` it asks for what is lacking, or older in seconds.
    What `refresh` names, as (device, schema), is asked for in any case. `last_known` is as in `HistoryStore.readings`.
    A config that it reads, for any view, becomes a backup if the job's fingerprint key is `config_key`.
    """

    def __init__(
        self,
        network: Sweeper,
        history: HistoryStore,
        devices: Sequence[Device],
        job: Job | None = None,
        inventory: Iterable[Device] = (),
        *,
        stored: bool = False,
        at: float | None = None,
        max_age: float | None = None,
        refresh: Collection[tuple[str, type[Record]]] = (),
        last_known: bool = False,
        config_key: bytes | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        super().__init__(network, devices, job, inventory)
        self.stored, self.at = stored or at is not None, at
        self.events: list[Event] = []  # what its readings showed to have changed
        self.store_error: StoreError | None = None
        self._history, self._warn = history, warn
        self._max_age, self._refresh, self._last_known = max_age, refresh, last_known
        self._backups: dict[str, Reading[Config]] = {}
        self._backed_up: set[str] = set()
        self._unsaved: set[Request] = set()  # of the `read` that is under way
        self._saved: set[Request] = set()  # by that one, also what was not asked for
        self._held_back: list[tuple[Request, Reading[Any]]] = []
        self._config_key = config_key if config_key == self._job.fingerprint_key else None

    def read(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reading[Any]]]:
        known = self._from_store([each for each in requests if (each.device, each.schema) not in self._refresh])
        asked = [each for each in requests if each not in known]
        self._unsaved, self._saved, self._held_back = set(asked), set(), []
        fresh = list(super().read(asked))
        configs = [each for each in self._held_back if each[0] not in self._unsaved]  # those that nobody asked for
        self._save([*(each for each in fresh if each[0] not in self._saved), *configs, *self._configs_at_hand(fresh)])
        yield from known.items()
        yield from fresh

    def _read_early(self, readings: Sequence[tuple[Request, Reading[Any]]]) -> None:
        found, self._held_back = [*self._held_back, *readings, *self._configs_behind(readings)], []
        to_come = self._unsaved.difference(request for request, _ in found)
        ready: list[tuple[Request, Reading[Any]]] = []
        for request, reading in found:
            waits = request.schema in _JUDGED and any(Request(request.device, each) in to_come for each in _CONTEXT)
            (self._held_back if waits else ready).append((request, reading))
        self._save(ready)
        self._saved.update(request for request, _ in ready)
        self._unsaved -= self._saved

    def _from_store(self, requests: Sequence[Request]) -> dict[Request, Reading[Any]]:
        if self.stored:
            lookups: dict[Request, Reading[Any]] = {
                each: Reading(failure=_NO_LOOKUP, stored=True) for each in requests if each.destination
            }
            stored = self._stored(requests, aged=bool(self._refresh)) | lookups
            return {request: self._unless_lacking(request, reading) for request, reading in stored.items()}
        if self._max_age is None:
            return {}
        try:
            found = self._stored(requests, aged=True)
        except StoreError:
            return {}
        now = self._history.clock()
        return {
            request: reading
            for request, reading in found.items()
            if 0 <= now - reading.time <= self._max_age
            and not (reading.failure and reading.failure.status == NOT_STORED)
        }

    def _unless_lacking(self, request: Request, reading: Reading[Any]) -> Reading[Any]:
        """The watcher never reads a view that the platform lacks, and so the store has no word of it."""
        if reading.failure and reading.failure.status == NOT_STORED and self._lacks(request):
            return replace(self._interpret(request, {}), time=self.at or self._history.clock(), stored=True)
        return reading

    def _lacks(self, request: Request) -> bool:
        return lacks_view(self.inventory[request.device].platform, request.schema)

    def _stored(self, requests: Sequence[Request], aged: bool) -> dict[Request, Reading[Any]]:
        wanted = defaultdict(list)
        found: dict[Request, Reading[Any]] = {}
        for request in requests:
            if request.schema is Config:
                found[request] = self._backup(request.device)
            elif not is_stored(request.schema):
                found[request] = self._from_backup(request)
            elif not request.destination:
                wanted[request.schema].append(request.device)
        for schema, devices in wanted.items():
            names = self._until_cancelled(devices) if self.stored else devices
            readings = self._history.readings(schema, names, self.at, last_known=self._last_known, aged=aged)
            found |= {Request(device, schema): reading for device, reading in readings.items()}
        return found

    def _until_cancelled(self, devices: Iterable[str]) -> Iterator[str]:
        """Thousands take seconds, in which a screen that was closed would slow the next."""
        for device in devices:
            if self._job.cancellation.cancelled:
                raise NetopsError(CANCELLED)
            yield device

    def _backup(self, device: str) -> Reading[Config]:
        """With the evidence that the device would have given, for what is worked out from it."""
        if device not in self._backups:
            reading, platform = (
                self._history.readings(Config, [device], self.at)[device],
                self.inventory[device].platform,
            )
            if reading.rows and (reader := readers_of(platform).get(Config)):
                from netops.parsing import parse

                command, text = reader.usual or reader.commands[0], reading.rows[0].text
                reply = CommandResult(device, command, "ok", parse(platform, command, text).rows, text)
                reading = replace(reading, evidence=[replace(reply, received=reading.time)])
            self._backups[device] = reading
        return self._backups[device]

    def _from_backup(self, request: Request) -> Reading[Any]:
        evidence = self._backup(request.device).evidence
        if evidence or request.schema not in readers_of(self.inventory[request.device].platform):
            return replace(self.at_hand(request, evidence) or Reading(failure=_NOT_IN_BACKUP), stored=True)
        return Reading(failure=_NOT_IN_BACKUP, stored=True)

    def _configs_at_hand(self, fresh: Sequence[tuple[Request, Reading[Any]]]) -> Iterator[tuple[Request, Reading[Any]]]:
        """Some views take the running config, such as `health` to tell whether it is saved."""
        self._backed_up.update(request.device for request, _ in fresh if request.schema is Config)
        for device in {request.device for request, _ in fresh} - self._backed_up if self._config_key else ():
            if (reading := self.at_hand(request := Request(device, Config))) and reading.rows:
                self._backed_up.add(device)
                yield request, reading

    def _configs_behind(self, early: Sequence[tuple[Request, Reading[Any]]]) -> Iterator[tuple[Request, Reading[Any]]]:
        """The same during a sweep, when only the readings' own evidence is at hand."""
        for asked, reading in early if self._config_key else ():
            request = Request(asked.device, Config)
            if asked.schema is Config:
                self._backed_up.add(asked.device)
            if asked.device in self._backed_up or request in self._unsaved or not reading.evidence:
                continue
            if (config := self.at_hand(request, reading.evidence)) and config.rows:
                self._backed_up.add(asked.device)
                yield request, config

    def _save(self, fresh: Sequence[tuple[Request, Reading[Any]]]) -> None:
        # The answer for one address is not the table, and a read that was called off says nothing of the device.
        cancelled = self._job.cancellation.cancelled
        readings = [
            (request.device, request.schema, reading)
            for request, reading in fresh
            if not request.destination and not (cancelled and reading.failure)
        ]
        if not readings or self.store_error:
            return
        platforms = {device: self.inventory[device].platform for device, _, _ in readings}
        try:
            self.events += self._history.save(
                readings, self._config_key, platforms, map(self.inventory.__getitem__, platforms)
            )
        except StoreError as error:
            self.store_error = error
            self._warn(f"What was read could not be stored. {error}")


class _OnDemand:
    """A stored answer needs no SSH, no password and no `network.enabled`."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def sweep(self, plan: Mapping[Device, Sequence[str]], job: Job | None = None) -> list[CommandResult]:
        return self._home.network.sweep(plan, job)


def survey_of(home: Home, devices: Sequence[Device], job: Job | None = None, **options: Any) -> StoreSurvey:
    """The survey for any front end. `options` are those of `StoreSurvey`."""
    if job and job.fingerprint_key and "config_key" not in options:
        from netops.history.configs import key_if_possible

        options["config_key"] = key_if_possible(home.state_dir)
    options.setdefault("warn", home.history.warn)
    return StoreSurvey(_OnDemand(home), home.history, devices, job, options.pop("inventory", home.inventory), **options)
