"""Visiting one device: its signs, then the views that they call for, then those whose turn has come."""

import math
import re
from array import array
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from netops.checks.baseline import is_default
from netops.history.configs import logged_edit, logs_edits
from netops.history.unmarked import unmarked
from netops.results import ANSWERED, SILENT, CommandResult
from netops.ssh.dialect import identity_of
from netops.transport import CANCELLED
from netops.views import Reading, Survey, schemas
from netops.views.reader import Source, readers_of
from netops.views.reading import Failure
from netops.views.schemas import BgpPeer, Config, Health, Interface, Log, OspfNeighbor, Route
from netops.views.schemas.stack import Stack
from netops.views.schemas.subscribers import Subscriber
from netops.watch.allowance import RouteAllowance
from netops.watch.replies import OutOfRoomError, Replies, Since
from netops.watch.resuming import COMPARED, LastWatch
from netops.watch.signs import session_states, signs_of
from netops.watch.turns import Schema, Turns, lists_hosts

COMMANDS = 6  # in one interval, to a device on which nothing moves
BUSY_PERCENT = 80  # of its CPU, from which a device's turns come `SLOWER` times as seldom
SLOWER = 4
_DAY = 86_400
_UNSURE_INTERVALS = 120  # between two readings of a config that may have been saved, or edited, with nothing to tell
_RETRY_INTERVALS = 10  # after a config has not come
_DETAIL_INTERVALS = 30  # between two readings of the detail that rules ask for, while nothing moves
_REST = 20  # a view that took over a second rests for this many times as long
_UPTIME_SLACK = 120  # seconds: uptimes are in whole minutes
_SMALL = 256  # Python has one copy of each number up to this
_LONG_OUTPUT = 16_000  # characters
_MANY_ROUTES = 200  # from which a table waits for the allowance
_SESSIONS = (BgpPeer, OspfNeighbor)
_MILD = ("notice", "info", "debug")

# When a sign moves, gauges and hosts take the next turns. The views that are in none of these lists are read at once.
_GAUGES = (schemas.Counters, Health, schemas.Poe, schemas.Optic)
_APART = (schemas.Facts, Log, Config, schemas.Vlan, schemas.RECORDS["filters"])
_CABLING = (Interface, schemas.LagMember, schemas.Neighbor, schemas.Stp)


@lru_cache(maxsize=50_000)
def _shared(text: str) -> str:
    """An equal string that is in memory already, if there is one. `sys.intern` may keep its strings for ever."""
    return text


def _marks(lines: Iterable[Log]) -> "array[int]":
    """RouterOS adds the date to a time once the day is over."""
    return array("q", (hash(((line.time or "")[-8:], line.message)) for line in lines))


def _has_default(routes: Reading[Route]) -> bool:
    return any(is_default(row) and row.active for row in routes.rows)


@dataclass
class Outcome:
    """What came of one visit."""

    lost: CommandResult | None = None  # the poll was lost, for this reason
    moved: bool = False  # something has happened, which the checks should see soon
    rerouted: bool = False  # other routers' tables may have changed with it
    default_changed: bool = False  # its default route has come or gone, and with it perhaps its neighbours'
    ends: set[str] = field(default_factory=set)  # the ports and peers that have changed
    readings: dict[Schema, Reading[Any]] = field(default_factory=dict)  # to be stored
    same_log_at: float | None = None  # when the log was seen to have no new line
    sign_seconds: float = 0


class WatchedDevice:
    """One visit runs at a time. `readings` is replaced whole, so any thread may look at it."""

    def __init__(
        self,
        replies: Replies,
        views: Iterable[Schema],
        judged: Collection[Schema],
        interval: float,
        log_seconds: float,
        clock: Callable[[], float],
        last_watch: LastWatch,
        allowance: RouteAllowance,
    ) -> None:
        """`judged` are the views whose rows are kept for the checks, which look `log_seconds` back in a log."""
        self.replies = replies
        self.readings: dict[Schema, Reading[Any]] = {}
        self.turns = Turns(replies.device.name, views, interval)
        self.turns.periods[Config] = _DAY
        self.down = False
        self.ready = False  # `readings` has every view
        self.routes_owed_since = math.inf  # when the allowance first refused them
        self.changes = 0  # visits in which something moved
        self.judged = judged
        self._interval, self._log_seconds, self._clock = interval, log_seconds, clock
        self._last_watch, self._allowance = last_watch, allowance
        self._met = False  # it has answered a visit
        self._platform = replies.device.platform
        self._signs = signs_of(self._platform)
        self._spellings = self._all_spellings()
        self._values: dict[str, int | None] = {}
        self._session_commands: dict[str, Schema] = {}
        self._sessions: dict[Schema, set[tuple[str, Hashable]]] = {}
        self._log_lines: array[int] | None = None
        self._log_has_gap = False  # it has wrapped between two readings, since the config's last turn
        self._wanted: set[Schema] = set()  # to be read at once
        self._failed: set[Schema] = set()  # at the last try
        self._turn: tuple[Schema, float] | None = None  # one that has begun, and when
        self._edited = -math.inf
        self._outcome, self._started = Outcome(), 0.0

    @property
    def has_sessions(self) -> bool:
        return bool(self._session_commands)

    @property
    def has_default(self) -> bool:
        return Route in self.readings and _has_default(self.readings[Route])

    def visit(self, with_turns: bool = True, also: Iterable[Schema] = (), queued: bool = False) -> Outcome:
        """`also` are views to read at once, whatever the signs say.

        A device that is `queued` for its first reading gets its signs alone, unless they show that something happens.
        """
        self._wanted.update(also)
        replies, anew = self.replies, self.down or not self._met
        outcome = self._outcome = Outcome()
        self._started = self._clock()
        # A device that has been answering gets less time, so that its loss is told within two intervals.
        replies.patience = None if anew else max(1, self._interval / 5)
        replies.sent, replies.most_sent = [], math.inf
        moved = self._read_signs(anew)
        self._met |= moved is not None
        if moved is not None and not (queued and moved <= {"log"}):
            if whole := self.down or not self.readings:
                resumed = set() if self.down or moved - {"log"} else self._resume()
                outcome.moved = True
                outcome.rerouted |= self.down
                self._wanted, self.down = self.turns.periods.keys() - resumed, False
            self._follow(moved)
            if with_turns and not whole:
                replies.most_sent = max(COMMANDS, len(replies.sent) + 1) if moved else COMMANDS
                self._take_turns()
            self._publish()
        self._outcome = Outcome()
        return outcome

    def give_up(self, lost: CommandResult) -> dict[Schema, Reading[Any]]:
        """A second poll was lost, so every view that the platform has fails."""
        failed: Reading[Any] = Reading(
            failure=Failure(lost.status, lost.error or lost.status), evidence=[lost], time=lost.received
        )
        known = readers_of(self._platform)
        lacking = Survey(Since(self.replies, math.inf), [self.replies.device])
        self.down = True
        self.readings = {
            schema: failed if schema in known else lacking.reading(schema, lost.device) for schema in self.turns.periods
        }
        self.ready = True
        return self.readings

    def _resume(self) -> set[Schema]:
        """Go on from the store, if nothing has happened since. Gives the views that then need no reading."""
        if self._signs.edits_unannounced or self._spellings.get("config") or not logs_edits(self._platform):
            return set()  # only its log can tell of an edit that was made meanwhile
        now, outcome = self.replies.wall(), self._outcome
        stored = self._last_watch.take(self.replies.device.name, self.turns.periods, self.judged, now)
        ages = {schema: now - reading.time for schema, reading in stored.items() if schema not in COMPARED}
        if not ages or not stored[Log].rows or (self._values.get("uptime") or 0) < max(ages.values()) + _UPTIME_SLACK:
            return set()
        self.readings = {Interface: stored[Interface]}
        self._log_lines = known = _marks(stored[Log].rows)
        self._sessions = {schema: session_states(stored[schema]) for schema in _SESSIONS}
        edited = self._read_log()
        self._take(COMPARED[1:], self._started)
        self.readings = {}
        wrapped = self._log_lines is known or set(known).isdisjoint(self._log_lines)
        read = [each for each in outcome.readings.values() if not each.failure]
        if edited or wrapped or outcome.moved or len(read) < len(COMPARED):
            return set()
        self.readings = {schema: self._for_checks(schema, stored[schema]) for schema in ages}
        for schema, age in ages.items():
            self.turns.resume(schema, self._started - age)
        return set(ages)

    def _read_signs(self, anew: bool) -> set[str] | None:
        """The signs that have moved, or None if nothing was heard."""
        replies, spelled = self.replies, {name: each[0] for name, each in self._spellings.items() if each}
        commands = list(dict.fromkeys(spelled.values())) or [identity_of(self._platform).command]
        sessions = list(self._session_commands)[: COMMANDS - 1 - len(commands)]
        for command in sessions:  # more than fit take turns
            self._session_commands[command] = self._session_commands.pop(command)
        results = dict(zip(commands + sessions, replies.send(commands + sessions), strict=True))
        if anew:  # the first took as long as the login
            replies.seconds[commands[0]] = 0
        if not self._is_heard(list(results.values())):
            return None
        self._outcome.sign_seconds = 0 if anew else sum(each.duration for each in results.values())
        if replies.patience:  # what has slowed its signs slows its other commands too
            replies.patience = max(replies.patience, self._outcome.sign_seconds)
        moved = {name for name, command in spelled.items() if self._has_moved(name, command, results[command])}
        if (log := results.get(spelled.get("log", ""))) and log.status == "ok" and self._log_is_stored:
            self._outcome.same_log_at = None if anew or "log" in moved else log.received
        asked = {self._session_commands[command] for command in sessions}
        if not anew and all(results[command].status in ANSWERED for command in sessions):
            moved |= {"sessions" for schema in asked if self._note_sessions(schema, self._read(schema, -math.inf))}
        return moved

    @property
    def _log_is_stored(self) -> bool:
        """Whether the last reading of the log was whole, and none is owed."""
        log = self.readings.get(Log)
        return log is not None and not log.failure and not log.not_applicable and Log not in self._wanted

    def _is_heard(self, results: list[CommandResult]) -> bool:
        if any(each.status in ANSWERED for each in results) and results[-1].status != "unreachable":
            return True
        faults = [each for each in results if each.status in SILENT and each.status != "skipped"]
        slow = [each for each in faults if each.status == "timeout"]
        withheld = [each for each in results if each.status == "skipped" and each.error != CANCELLED]
        self._outcome.lost = next(reversed(faults or withheld), None)
        if slow and len(slow) == len(faults):  # it is there, so the second try waits as long as the settings allow
            self.replies.seconds.pop(slow[0].command, None)
        return False

    def _all_spellings(self) -> dict[str, list[str]]:
        return {name: list(sign.commands) for name, sign in self._signs.signs.items()}

    def _has_moved(self, name: str, command: str, result: CommandResult) -> bool:
        spellings, sign = self._spellings[name], self._signs.signs[name]
        while Source(self.replies.device, {command: result}).rejected(command) or result.status == "refused":
            if self.replies.has_worked(command):
                return False
            spellings.pop(0)
            if not spellings:
                return False
            command, result = spellings[0], self.replies.send(spellings[:1])[0]
        if result.status != "ok":
            return False
        if sign.when_long and len(result.text) > _LONG_OUTPUT and sign.when_long not in self.replies.seconds:
            spellings.insert(0, sign.when_long)
        before, now = self._values.get(name), self._signs.value(name, result.text)
        self._values[name] = now
        if before is None or now is None:
            return False
        return now < before if name == "uptime" else now != before

    def _note_sessions(self, schema: Schema, reading: Reading[Any]) -> bool:
        states = session_states(reading)
        changed, self._sessions[schema] = states ^ self._sessions.get(schema, states), states
        self._outcome.ends.update(peer for peer, _ in changed)
        return bool(changed)

    def _follow(self, moved: set[str]) -> None:
        """Read what the signs call for. The log and the ports come first, since they say how much that is."""
        outcome, everything = self._outcome, set(self.turns.periods)
        wanted, self._wanted, hosts = self._wanted, set(), set(filter(lists_hosts, everything))
        if ("log" in moved or Log in wanted) and Log not in outcome.readings:
            moved |= self._read_log()
        if "links" in moved and not moved & {"config", "uptime"}:
            self._take([Interface], self._started)
            moved |= {"cabling"} if outcome.rerouted else set()
        outcome.rerouted |= bool(moved - {"log", "links"})
        outcome.moved |= bool(moved - {"log"})
        if moved & {"config", "uptime"} or (outcome.rerouted and self._hides_edits):
            self.replies.settled_since = self._started
            self._edited = self._started if "config" in moved else self._edited
            wanted = everything
        elif outcome.rerouted:
            wanted |= everything - {*_GAUGES, *hosts, *_APART, *(() if "cabling" in moved else _CABLING)}
        wanted = wanted - outcome.readings.keys() - self._wanted
        if Route in wanted and not self._may_read_routes():
            wanted.remove(Route)
        self._take(wanted, self._started)
        if "links" in moved:  # hosts and neighbours are heard some time after their link has come up
            self.turns.hurry({*_GAUGES, *hosts, schemas.Neighbor, schemas.Stp} - {Health})

    @property
    def _hides_edits(self) -> bool:
        log = self.readings.get(Log)
        logged = logs_edits(self._platform) and log is not None and not log.failure and not log.not_applicable
        return self._signs.edits_unannounced or not (logged or self._spellings.get("config"))

    def _read_log(self) -> set[str]:
        """`config`, if a new line tells of an edit."""
        self._take([Log], self._started)
        reading = self._outcome.readings.get(Log)
        if not reading or (reading.failure and not reading.rows):
            return set()
        marks = _marks(reading.rows)
        known, self._log_lines = set(marks if self._log_lines is None else self._log_lines), marks
        new = [row for row, mark in zip(reading.rows, marks, strict=True) if mark not in known]
        self._log_has_gap |= bool(known) and known.isdisjoint(marks)
        if any(row.severity not in _MILD for row in new):
            self._outcome.moved = True
            self.turns.hurry({*_GAUGES, *_SESSIONS, schemas.Stp, schemas.Arp, schemas.Dhcp, Stack, Subscriber})
        return {"config"} if any(logged_edit(self._platform, row) for row in new) else set()

    def _take_turns(self) -> None:
        health = self.readings[Health].rows if Health in self.readings else []
        busy = any(row.kind == "cpu" and (row.value or 0) >= BUSY_PERCENT for row in health)
        if not self._spellings.get("links"):  # the view itself must stand in for the sign
            self.turns.periods[Interface] = self._interval / 2
        self.turns.periods[Config] = min(_DAY, self._config_period(health))
        begun = [self._turn[0]] if self._turn else []
        begun += [Route] if self.routes_owed_since < math.inf else []
        with suppress(OutOfRoomError):
            self.replies.renew_details(self._started - _DETAIL_INTERVALS * self._interval * (SLOWER if busy else 1))
            for schema in dict.fromkeys([*begun, *self.turns.due(self._started, SLOWER if busy else 1)]):
                if not self._turn:
                    if schema is Route and (Route in self._outcome.readings or not self._may_read_routes()):
                        continue
                    self._turn = schema, self._started
                    if schema is Config:
                        self.replies.settled_since, self._log_has_gap = self._started, False
                        self._spellings = {
                            name: self._spellings[name] or each for name, each in self._all_spellings().items()
                        }
                        self.turns.hurry([Health])
                if schema not in self._outcome.readings:
                    self._take([schema], self._turn[1])
                self._turn = None
                if self._wanted:  # it has stopped answering
                    break

    def _config_period(self, health: Sequence[Health]) -> float:
        config, unsure = self.readings.get(Config), _UNSURE_INTERVALS * self._interval
        if config and config.failure and config.failure.status in SILENT:
            return _RETRY_INTERVALS * self._interval
        if any(row.state == "unsaved" for row in health):
            return min(max(self._interval, (self._started - self._edited) / 2), unsure)
        return unsure if self._log_has_gap else _DAY

    def _may_read_routes(self) -> bool:
        routes = len(self.readings[Route].rows) if Route in self.readings else 0
        may = routes < _MANY_ROUTES or self._allowance.take(routes, self._clock(), bool(self._outcome.ends))
        self.routes_owed_since = math.inf if may else min(self.routes_owed_since, self._started)
        return may

    def _read(self, schema: Schema, since: float) -> Reading[Any]:
        return Survey(Since(self.replies, since), [self.replies.device]).reading(schema, self.replies.device.name)

    def _take(self, views: Collection[Schema], since: float) -> None:
        survey, outcome = Survey(Since(self.replies, since), [self.replies.device]), self._outcome
        survey.load(*views)
        for schema in views:
            reading: Reading[Any] = survey.reading(schema, self.replies.device.name)
            silent = bool(reading.failure and reading.failure.status in SILENT)
            if silent and schema not in self._failed:  # one lost reply is no fault
                self._failed.add(schema)
                self._wanted.add(schema)
                continue
            if not silent:
                self._failed.discard(schema)
            live = [each for each in reading.evidence if not self.replies.is_settled(each.command)]
            seconds = sum(each.duration for each in live)
            self.turns.stretch[schema] = seconds * _REST if seconds > 1 else 0
            self.turns.taken(schema, self._started)
            if schema in _SESSIONS and not silent:
                outcome.moved |= self._note_sessions(schema, reading)
                self._watch_sessions(schema, reading, live)
            elif schema is Interface and not silent:
                self._note_ports(reading)
            elif schema is Route and not silent and Route in self.readings:
                outcome.default_changed = _has_default(reading) != self.has_default
                outcome.moved |= outcome.default_changed
            outcome.readings[schema] = reading

    def _watch_sessions(self, schema: Schema, reading: Reading[Any], live: list[CommandResult]) -> None:
        """A command that has once listed a peer stays a sign, since a neighbour that is gone may come back."""
        own = [each for each in live if re.search("bgp|ospf", each.command)] if reading.rows else []
        self._session_commands |= {each.command: schema for each in [one for one in own if one.rows] or own[:1]}

    def _note_ports(self, reading: Reading[Interface]) -> None:
        if not (earlier := self.readings.get(Interface)) or not earlier.rows or not reading.rows:
            return
        states = {row.interface: row.state for row in earlier.rows}
        changed = [row for row in reading.rows if states.get(row.interface) != row.state]
        self._outcome.ends.update(row.interface for row in changed)
        self._outcome.moved |= bool(changed)
        self._outcome.rerouted |= any(row.mode != "access" for row in changed)

    def _publish(self) -> None:
        if self._outcome.rerouted:
            self.replies.forget_details(self._started)
        self.changes += self._outcome.moved
        taken = self._outcome.readings
        self.readings = self.readings | {schema: self._for_checks(schema, reading) for schema, reading in taken.items()}
        # What waits for the store does without its replies, which are large.
        self._outcome.readings = {
            schema: replace(reading if schema is Config else unmarked(reading), evidence=[])
            for schema, reading in taken.items()
        }
        self.ready = len(self.readings) == len(self.turns.periods)

    def _for_checks(self, schema: Schema, reading: Reading[Any]) -> Reading[Any]:
        if schema not in self.judged:
            return replace(reading, rows=[], evidence=[])
        rows = reading.rows
        if schema is Log:
            first = next((at for at, row in enumerate(rows) if (row.age or 0) <= self._log_seconds), len(rows))
            rows = rows[max(0, first - 1) :]
        numbers: dict[int, int] = {}
        for row in rows:  # names, states and prefixes repeat on every device, so one copy serves
            for column in schema.columns():
                if type(value := getattr(row, column)) is str:
                    setattr(row, column, _shared(value))
                elif type(value) is int and value > _SMALL:
                    setattr(row, column, numbers.setdefault(value, value))
        return replace(reading, rows=rows, evidence=self.replies.evidence(reading.evidence))
