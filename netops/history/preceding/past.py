"""Looking for what changed before a fault: in the stored configs and events, and in the device's own log."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from netops.errors import StoreError
from netops.history.configs import CutOffError, KeptConfig, authorship, kept_config, logged_edit, logs_edits
from netops.history.preceding.antecedent import Antecedent
from netops.history.preceding.bearing import Bearing, Concern
from netops.history.preceding.edits import ConfigEdit, edits_between
from netops.history.preceding.typed import typed_edits
from netops.history.store import HistoryStore
from netops.views import Survey
from netops.views.running import Statement, parse_config
from netops.views.schemas import Config, Facts, Interface, Log
from netops.wording import count

LAG = 600  # seconds that a change may take to show, as timers run out
UNWATCHED = 86_400  # how far back to look where nothing says when the fault began
_SLACK = 90  # for rounded ages, and for leaving the configuration mode
_MOST_VERSIONS = 10
_LINES_TOLD = 4
_LINES_KEPT = 20
_UNDONE = {"+": "-", "-": "+"}


class Window(NamedTuple):
    """When a fault began: after `since`, and at `onset` if the device says so."""

    since: float
    onset: float | None = None

    def admits(self, earliest: float, latest: float) -> bool:
        if self.onset is None:
            return latest >= self.since
        return latest >= max(self.since, self.onset - LAG) and earliest <= self.onset + _SLACK


class _Version(NamedTuple):
    config: KeptConfig
    saved: float
    confirmed: float


class _Step(NamedTuple):
    """From one version to the next."""

    edits: Sequence[ConfigEdit]
    configs: tuple[Statement, Statement]
    earliest: float
    latest: float
    by: str | None


@dataclass
class Past:
    """It reads a device's config and log, if the survey has not, so ask only about a device that has a fault."""

    survey: Survey
    history: HistoryStore
    now: float
    _steps: dict[str, list[_Step]] = field(default_factory=dict)

    def before(self, concern: Concern, window: Window) -> list[Antecedent]:
        """A store that cannot be read costs only what rests on it."""
        found = []
        with suppress(StoreError):
            found += self._config_change(concern, window)
            found += self._moves(concern, window)
        if not any(each.kind == "config" for each in found):
            found += self._typed(concern, window)
        return found

    def restart(self, device: str, window: Window) -> list[Antecedent]:
        reading = self.survey.reading(Facts, device)
        return [
            Antecedent(
                "restart", device, at, at, "it restarted" + (f" ({row.reboot_reason})" if row.reboot_reason else "")
            )
            for row in reading.rows
            if row.uptime is not None and window.admits(at := reading.time - row.uptime, at)
        ]

    def edit_at(self, device: str, time: float, what: str) -> list[Antecedent]:
        """For a fault that can only be an edit: who was editing as it began."""
        near = [(at, by) for at, by in self._logged_edits(device) if -_SLACK <= at - time <= LAG / 2]
        return [Antecedent("config", device, time, time, what, _either(by for _, by in near))] if near else []

    def _config_change(self, concern: Concern, window: Window) -> list[Antecedent]:
        """The latest that bears on it, and has not been undone."""
        steps = self._steps_of(concern.device, window.since)
        for step in steps:
            bearing = Bearing(concern, self._interfaces(concern.device), step.configs)
            edits = bearing.among(step.edits)[:_LINES_KEPT] if step.latest >= window.since else []
            edits = [each for each in edits if step is steps[0] or each.holds_in(steps[0].configs[1])]
            # A faulty line may lie in wait, as for a session's next start.
            blamed = any(each.text in concern.blamed for each in edits)
            repairs = self._repairs(concern.device, step) if edits and not blamed else ()
            edits = [each for each in edits if each.line not in repairs]
            if edits and (blamed or window.admits(step.earliest, step.latest)):
                return [_config(concern.device, edits, step.earliest, step.latest, step.by)]
        return []

    def _repairs(self, device: str, step: _Step) -> set[str]:
        """The lines that would undo the edit before a finding which cleared with this step."""
        lives = self.history.ledger.lives(self.now, step.earliest - _SLACK).by_number.values()
        mended = (life for life in lives if life.cleared_at and life.cleared_at <= step.latest + LAG)
        changes = (Antecedent.of(each) for life in mended for each in life.row.get("changed", ()))
        earlier = (each for each in changes if each.device == device and each.earliest < step.earliest)
        return {_UNDONE[line[0]] + line[1:] for each in earlier for line in each.lines}

    def _steps_of(self, device: str, since: float) -> list[_Step]:
        """Newest first."""
        if device not in self._steps:
            versions = self._versions(device, min(since, self.now - UNWATCHED))
            self._steps[device] = [self._step(device, *pair) for pair in pairwise(versions)][::-1]
        return self._steps[device]

    def _versions(self, device: str, since: float) -> list[_Version]:
        if not self.history.records(Config.view, device):
            return []
        reading = self.survey.reading(Config, device)  # which may store one more
        until = self.now if reading.stored else float("inf")
        records = [each for each in self.history.records(Config.view, device) if each.saved_at.timestamp() <= until]
        recent = sum(each.saved_at.timestamp() >= since for each in records)
        versions = [
            _Version(
                KeptConfig.stored(self.history.body(each.id), each.about),
                each.saved_at.timestamp(),
                each.confirmed_at.timestamp(),
            )
            for each in records[-min(recent, _MOST_VERSIONS) - 1 :]
        ]
        if versions and reading.rows and not reading.stored and reading.time > versions[-1].confirmed + 1e-3:
            with suppress(CutOffError):
                config = kept_config(self.survey.inventory[device].platform, reading.rows[0].text, b"")
                if config.lines_beside(versions[-1].config) != versions[-1].config.lines_beside(config):
                    versions.append(_Version(config, reading.time, reading.time))
        return versions

    def _step(self, device: str, old: _Version, new: _Version) -> _Step:
        before = parse_config(device, "\n".join(old.config.lines_beside(new.config)))
        after = parse_config(device, "\n".join(new.config.lines_beside(old.config)))
        logged = [(at, by) for at, by in self._logged_edits(device) if old.confirmed - 1 <= at <= new.saved + 1]
        earliest, latest = (logged[0][0], logged[-1][0]) if logged else (old.confirmed, new.saved)
        named = (authorship(old.config.edits, new.config.edits).by or "").split(", ")
        by = _either([by for _, by in logged] or named)
        return _Step(edits_between(before, after), (before, after), earliest, latest, by)

    def _typed(self, concern: Concern, window: Window) -> list[Antecedent]:
        device = concern.device
        bearing = Bearing(concern, self._interfaces(device))
        times = {id(line): at for at, line in self._log(device)}
        typed = typed_edits(self.survey.inventory[device].platform, (line for _, line in self._log(device)))
        # Of a command and its undoing, the later counts.
        latest = {edit.path: (times[id(line)], by, edit) for line, by, edit in typed}
        found = [(at, by, edit) for at, by, edit in latest.values() if window.admits(at, at) and bearing.names_it(edit)]
        if not found:
            return []
        at, by, _ = max(found, key=lambda each: each[0])
        edits = [edit for then, author, edit in found if author == by and at - then <= _SLACK]
        return [_config(device, edits[:_LINES_KEPT], at, at, by)]

    def _moves(self, concern: Concern, window: Window) -> Iterator[Antecedent]:
        for event in self.history.events(window.since, self.now, kinds=["move"]) if concern.macs else ():
            if event.subject in concern.macs and window.admits(event.earliest, event.time):
                yield Antecedent("move", event.device, event.earliest, event.time, f"{event.subject} {event.message}")

    def _logged_edits(self, device: str) -> list[tuple[float, str | None]]:
        platform = self.survey.inventory[device].platform
        return [(at, edit.by) for at, line in self._log(device) if (edit := logged_edit(platform, line))]

    def _log(self, device: str) -> list[tuple[float, Log]]:
        """The lines whose time is known."""
        if not logs_edits(self.survey.inventory[device].platform):
            return []
        reading = self.survey.reading(Log, device)
        read_at = self.now if reading.stored else reading.time
        return [(read_at - line.age, line) for line in reading.rows if line.age is not None]

    def _interfaces(self, device: str) -> set[str]:
        return {row.interface for row in self.survey.rows(Interface, device)}


def _config(device: str, edits: Sequence[ConfigEdit], earliest: float, latest: float, by: str | None) -> Antecedent:
    more = f"; and {count(len(edits) - _LINES_TOLD, 'more line')}" if edits[_LINES_TOLD:] else ""
    lines = tuple(each.line for each in edits)
    return Antecedent("config", device, earliest, latest, "; ".join(map(str, edits[:_LINES_TOLD])) + more, by, lines)


def _either(names: Iterable[str | None]) -> str | None:
    """Where several edited, the configs do not show who typed which line."""
    return " or ".join(dict.fromkeys(filter(None, names))) or None
