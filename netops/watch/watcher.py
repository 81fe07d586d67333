"""The watcher: it visits devices, stores what they say and runs the checks, each in threads that wait for no other."""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from netops.checks.judge import Judge
from netops.checks.notifying.outbox import Target
from netops.checks.run import views_for
from netops.checks.settings import RECENT_MINUTES, CheckSettings
from netops.errors import NetopsError, StoreError
from netops.history import HistoryStore
from netops.history.configs import fingerprint_key
from netops.history.heartbeat import BEAT_SECONDS, Heartbeat
from netops.inventory import Device, Inventory
from netops.job import Job
from netops.network import Network
from netops.parsing.template import Template
from netops.views import Reading
from netops.views.reader import readers_of
from netops.views.schemas import RECORDS, Config, Log
from netops.views.survey import Request
from netops.watch.allowance import RouteAllowance
from netops.watch.device import Outcome, WatchedDevice
from netops.watch.latest import Detail, LatestSurvey
from netops.watch.process import Workers, give_back_memory, share_one_heap
from netops.watch.replies import Replies
from netops.watch.resuming import LastWatch
from netops.watch.schedule import Schedule, Slot, far_ends_of
from netops.watch.turns import Schema
from netops.wording import count, some

_TICK = 0.1  # seconds
_CROWDED = 0.03  # seconds by which a tick is late, which show that several threads queue for the CPU
_FLAT_OUT = 0.8  # cores between two ticks
_ASLEEP = 10  # seconds between two ticks, by either clock, which show that this machine slept or its clock was set
_LAST_WORDS = 5  # seconds that threads get to finish in
_MOST_UNSAVED = 400  # readings, past which first visits wait for the store
_SAVED_AT_ONCE = 100  # readings, in a transaction that all other writers wait for
_ROWS_AT_ONCE = 5000
_LINES_REMEMBERED = 256  # enough for those that recur from port to port: in time a watcher fills every cache
_ROUTINE_INTERVALS = 2  # between two runs of the checks, where only gauges have moved
_VISIT = "visit to "
_REST = 4  # the checks rest this many times as long as they ran, and five times that where only gauges have moved

_Unsaved = tuple[Device, Schema, Reading[Any]]


class Home(Protocol):
    """What the watcher works on."""

    @property
    def inventory(self) -> Inventory: ...

    @property
    def network(self) -> Network: ...

    @property
    def history(self) -> HistoryStore: ...

    @property
    def check_settings(self) -> CheckSettings: ...

    @property
    def state_dir(self) -> Path: ...


class Watcher:
    """`say` gets a line for each finding that opens or clears, and `warn` each problem, once while it lasts.

    `follow` gives the inventory if it has been edited, else None. A NetopsError from it leaves the devices as they are.
    `tidy` is called once an interval, to keep the audit record within its size.
    `explain` words an error that nothing foresaw. Tests give `clock` and `spawn`, and call `tick` in place of `run`.
    """

    def __init__(
        self,
        home: Home,
        selection: str,
        interval: float,
        *,
        say: Callable[[str], None],
        warn: Callable[[str], None],
        explain: Callable[[Exception], str],
        follow: Callable[[], Inventory | None] = lambda: None,
        targets: Sequence[Target] = (),
        tidy: Callable[[], None] = lambda: None,
        clock: Callable[[], float] = time.monotonic,
        spawn: Callable[[Callable[[], None]], None] | None = None,
    ) -> None:
        self._home, self._selection, self._interval, self._clock = home, selection, interval, clock
        self._say, self._warn, self._explain, self._follow, self._tidy = say, warn, explain, follow, tidy
        self._spawn = spawn or Workers().start
        self._network, self._history, self._wall = home.network, home.history, home.network.clock
        self._inventory = home.inventory
        self._troubles: dict[str, str] = {}
        self._job = Job(caller="watch", routine=True, may_prompt=False, fingerprint_key=self._key())
        self._judge = Judge(home.history, home.check_settings, targets=targets, clock=self._wall)
        self._judged = frozenset(views_for(home.check_settings).values())
        self._schedule = Schedule(interval)
        self._finished: deque[Callable[[], None]] = deque()  # what other threads leave for this one
        self._unsaved: deque[_Unsaved] = deque()
        self._saving = threading.Lock()
        self._busy: set[str] = set()
        self._due = dict.fromkeys(("store", "heartbeat", "inventory", "notify", "checks", "memory", "audit"), -math.inf)
        self._details: dict[Request, Detail] = {}
        self._checked, self._check_seconds, self._has_news = -math.inf, 0.0, False
        self._seen: set[str] = set()  # the devices of the last run
        self._checking_for = math.inf  # the deadline of the run that is under way
        self._ticked, self._began = (clock(), self._wall()), clock()
        self._last_watch, self._allowance = LastWatch(home.history, self._wall()), RouteAllowance()
        self._watch(self._inventory.select(selection))
        self._beat = self._heartbeat(clock())

    def status(self) -> dict[str, Any]:
        """Any thread may ask."""
        return asdict(self._beat)

    def retry_logins(self) -> None:
        """Visit at once the devices that are down, as when a password has been given. Any thread may call this."""
        self._finished.append(lambda: self._schedule.retry_logins(self._clock()))

    def run(self, until: Callable[[], bool]) -> None:
        share_one_heap()
        Template.lines_remembered = _LINES_REMEMBERED
        with self._history.kept_open():
            try:
                late = cores = 0.0
                while not until():
                    self.tick(crowded=late > _CROWDED, flat_out=cores > _FLAT_OUT)
                    began, cpu = time.monotonic(), time.process_time()
                    time.sleep(_TICK)
                    slept = time.monotonic() - began
                    late, cores = slept - _TICK, (time.process_time() - cpu) / slept
            finally:
                self._end()

    def tick(self, crowded: bool = False, flat_out: bool = False) -> None:
        now, wall, schedule = self._clock(), self._wall(), self._schedule
        if now - self._ticked[0] > _ASLEEP or abs(wall - self._ticked[1]) > _ASLEEP:
            schedule.wake(now)
            self._due["heartbeat"] = now
        self._ticked = now, wall
        # First readings take all the CPU that there is, and would starve the store and the checks.
        newcomers = len(self._unsaved) < _MOST_UNSAVED and "checks" not in self._busy
        for slot, visit in schedule.start(now, newcomers, crowded, flat_out):
            self._spawn(partial(self._visit, slot, visit))
        while self._finished:
            self._finished.popleft()()
        if "checks" not in self._busy and self._checks_are_due(now):
            self._checking_for, schedule.deadline, self._has_news = schedule.deadline, math.inf, False
            watched = {name: slot.watched for name, slot in schedule.slots.items()}
            self._chore("checks", now, self._interval, partial(self._check, watched, schedule.suspects), force=True)
        elif self._due["checks"] <= now:
            self._chore("checks", now, self._interval, partial(self._tell_held, schedule.suspects))
        if self._due["heartbeat"] <= now:
            self._beat = self._heartbeat(now)
        self._chore("heartbeat", now, min(self._interval, BEAT_SECONDS), partial(self._beat.save, self._history))
        self._chore("store", now, 1, self._store)
        self._chore("inventory", now, 1, self._read_inventory)
        self._chore("memory", now, self._interval, give_back_memory)
        self._chore("audit", now, self._interval, self._tidy)
        self._chore("notify", now, self._interval, self._notify)

    def _chore(self, name: str, now: float, every: float, work: Callable[[], None], force: bool = False) -> None:
        """Start `work` if it is due, and has ended since it last began."""

        def run() -> None:
            try:
                with self._minding(name):
                    work()
            finally:
                self._busy.discard(name)

        if name not in self._busy and (force or self._due[name] <= now):
            self._busy.add(name)
            self._due[name] = now + every
            self._spawn(run)

    @contextmanager
    def _minding(self, subject: str) -> Iterator[None]:
        """Whatever fails, the watching goes on."""
        try:
            yield
        except Exception as error:
            if not self._job.cancellation.cancelled:
                self._trouble(subject, self._explain(error))

    def _trouble(self, subject: str, message: str) -> None:
        if message and message not in list(self._troubles.values()):
            self._warn(message)
        self._troubles[subject] = message

    def _key(self) -> bytes | None:
        try:
            return fingerprint_key(self._home.state_dir)
        except (NetopsError, OSError) as error:
            self._trouble("key", f"No config is backed up until the watcher is started again. {error}")
            return None

    def _watch(self, devices: Sequence[Device]) -> None:
        slots, chosen = self._schedule.slots, {device.name: device for device in devices}
        for name, slot in list(slots.items()):
            old = slot.watched.replies.device
            if name in chosen and replace(chosen[name], site=old.site, role=old.role, tags=old.tags) == old:
                slot.watched.replies.device = chosen[name]
            else:
                del slots[name]
        log_seconds = getattr(self._home.check_settings.thresholds, RECENT_MINUTES.name) * 60
        for device in devices:
            if device.name not in slots:
                replies = Replies(self._network, device, self._job, self._clock, self._wall)
                views = _routine_views(device.platform, self._judged)
                watched = WatchedDevice(
                    replies, views, self._judged, self._interval, log_seconds, self._clock, self._last_watch,
                    self._allowance,
                )  # fmt: skip
                self._schedule.add(watched, self._clock())
        self._has_news = True

    def _read_inventory(self) -> None:
        try:
            if (inventory := self._follow()) is None:
                return
            devices = inventory.select(self._selection)
        except NetopsError as error:
            self._trouble("inventory", f"The watcher keeps to the last good inventory. {error}")
            return
        self._trouble("inventory", "")
        self._inventory = self._network.inventory = inventory
        self._finished.append(partial(self._watch, devices))
        self._warn(f"The inventory has changed. Watching {count(len(devices), 'device')}.")

    def _visit(self, slot: Slot, visit: Callable[[], Outcome]) -> None:
        outcome = Outcome()
        with self._minding(subject := f"{_VISIT}{slot.name}"):
            outcome = visit()
            self._troubles.pop(subject, None)
        self._finished.append(partial(self._finish, slot, outcome))

    def _finish(self, slot: Slot, outcome: Outcome) -> None:
        if self._schedule.slots.get(slot.name) is not slot or self._job.cancellation.cancelled:
            return
        readings = outcome.readings
        if self._schedule.finish(slot, outcome, self._clock()) and outcome.lost:
            readings = slot.watched.give_up(outcome.lost)
        self._unsaved.extend([(slot.watched.replies.device, *each) for each in readings.items()])
        self._has_news |= not self._judged.isdisjoint(readings)
        if outcome.same_log_at and Log not in readings:  # or the time between two turns would count as unwatched
            self._unsaved.append((slot.watched.replies.device, Log, Reading(time=outcome.same_log_at)))

    def _store(self) -> None:
        self._network.flush_audit()
        with self._saving:
            if not (batch := [self._unsaved.popleft() for _ in range(len(self._unsaved))]):
                return
            try:
                while batch:
                    part = _one_transaction(batch)
                    readings = [(device.name, schema, reading) for device, schema, reading in part]
                    platforms = {device.name: device.platform for device, _, _ in part}
                    self._history.save(readings, self._job.fingerprint_key, platforms, {each[0] for each in part})
                    del batch[: len(part)]
            except StoreError as error:
                # The other views come round again, and keeping them all would fill the memory as well.
                self._unsaved.extendleft({each[0].name: each for each in batch if each[1] is Config}.values())
                self._trouble("store", f"The watcher cannot store what it reads. {error}")
            else:
                self._trouble("store", "")

    def _checks_are_due(self, now: float) -> bool:
        """They wait for an outage to be seen whole, and for a rest, unless that would make a finding late."""
        rested, took, deadline = now - self._checked, self._check_seconds, self._schedule.deadline
        if deadline < math.inf:
            pressing = now + took >= deadline and rested >= took
            return pressing or (rested >= max(_REST * took, self._interval / 10) and self._schedule.settled)
        pause = max(_ROUTINE_INTERVALS * self._interval, 5 * _REST * took)
        return self._has_news and rested >= pause and self._schedule.settled

    def _check(self, watched: dict[str, WatchedDevice], suspects: list[str]) -> None:
        self._store()  # a rule may ask the store what changed
        self._judge.settings = self._home.check_settings
        pause = self._judge.settings.second_reading_seconds
        started, network, job = self._clock(), None, replace(self._job, patience=max(self._interval / 5, BEAT_SECONDS))
        survey = LatestSurvey(
            self._network, watched, self._inventory, job,
            details=self._details, suspects=suspects, interval=self._interval, now=self._wall(),
        )  # fmt: skip
        try:
            if not survey.devices:
                return
            # A second reading of counters takes seconds, for which only a device's first findings may wait.
            calm = self._checking_for == math.inf or not self._seen.issuperset(survey.chosen)
            network = self._network if calm and not suspects else None
            self._seen = set(survey.chosen)
            verdict = self._judge.judge(survey, self._interval, network, job, suspects)
            self._tell(verdict.lines)
            self._trouble("checks", " ".join(verdict.problems))
            self._details = survey.details
            fresh = [each for each in survey.fresh if each == Request(each.device, each.schema)]
            self._unsaved.extend(
                [(survey.inventory[each.device], each.schema, survey.details[each].reading) for each in fresh]
            )
            if verdict.run:
                self._schedule.far_ends = far_ends_of(verdict.run.index)
        finally:
            self._checked, took = self._clock(), self._clock() - started
            self._check_seconds = took - min(took / 2, pause) if network else took
            self._checking_for = math.inf

    def _tell_held(self, suspects: list[str]) -> None:
        self._tell(self._judge.tick(suspects).lines)

    def _tell(self, lines: Sequence[str]) -> None:
        self._due["notify"] = -math.inf
        for line in lines:
            self._say(line)

    def _notify(self) -> None:
        self._trouble("notify", " ".join(self._judge.deliver()))

    def _heartbeat(self, now: float) -> Heartbeat:
        schedule, late = self._schedule, now - self._checking_for
        behind = max(schedule.behind(now), late if late > self._interval else 0)
        troubles = [self._troubles.get("inventory"), self._troubles.get("store") or self._troubles.get("checks")]
        troubles.append(self._troubles.get("key"))
        if now - self._began > self._interval and (queued := schedule.queued):
            troubles.append(f"The watcher has yet to read and check {count(queued, 'device')} in full.")
        if failed := [name for name in schedule.slots if f"{_VISIT}{name}" in self._troubles]:
            troubles.append(f"A fault of its own keeps the watcher from reading {some(failed, 3)}.")
        if owing := schedule.owing_routes(now):
            troubles.append(f"The watcher has yet to read the routes of {count(owing, 'router')} again.")
        if slow := schedule.slow:
            troubles.append(f"Slow, and so read less often: {some(slow, 3)}.")
        trouble = " ".join(filter(None, troubles))
        return Heartbeat(os.getpid(), len(schedule.slots), self._interval, self._wall(), round(behind), True, trouble)

    def _end(self) -> None:
        while self._finished:
            self._finished.popleft()()
        self._job.cancellation.cancel()
        deadline = time.monotonic() + _LAST_WORDS
        while self._busy and time.monotonic() < deadline:
            time.sleep(_TICK / 2)
        with self._minding("store"):
            self._store()
        with self._minding("heartbeat"):
            replace(self._heartbeat(self._clock()), running=False).save(self._history)


def _one_transaction(batch: list[_Unsaved]) -> list[_Unsaved]:
    """A device's log and the config whose edit it tells of are stored together, or not at all."""
    rows = 0
    for at, (device, _, reading) in enumerate(batch):
        if (at >= _SAVED_AT_ONCE or rows >= _ROWS_AT_ONCE) and device is not batch[at - 1][0]:
            return batch[:at]
        rows += len(reading.rows)
    return batch[:]


def _routine_views(platform: str, judged: frozenset[Schema]) -> list[Schema]:
    """Those that the checks need from every device, and every table that the platform has."""
    turns = {schema for schema in readers_of(platform) if schema.compact}
    return [schema for schema in RECORDS.values() if schema in judged or schema in turns or schema is Config]
