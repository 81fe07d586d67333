"""One device's last reply to each command, kept small, so that it is neither asked for nor parsed more than needed."""

import math
import pickle
import re
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from netops.inventory import Device
from netops.job import Job
from netops.results import ANSWERED, CommandResult
from netops.views.reader import Source
from netops.views.survey import Sweeper
from netops.watch.signs import signs_of

_SLOWER = 3  # a command may take this many times as long as it did before
_SAMPLE_END = 4096  # bytes from each end of a pickled reply, which has its rows first and its text last


class OutOfRoomError(Exception):
    """The interval's commands are used up. The replies so far are kept, so the reading goes on in the next."""


@lru_cache(maxsize=1024)
def _samples(platform: str, command: str) -> dict[str, bytes]:
    """By status, the ends of the first such reply. Devices answer much alike, so packing against it halves a reply."""
    return {}


class _Packed(NamedTuple):
    """Text and rows take a small part of their room like this. The pickle never leaves this process."""

    blob: bytes
    sample: bytes
    received: float

    @classmethod
    def of(cls, platform: str, result: CommandResult) -> "_Packed":
        data = pickle.dumps(result)
        ends = data[:_SAMPLE_END] + data[_SAMPLE_END:][-_SAMPLE_END:]
        sample = _samples(platform, result.command).setdefault(result.status, ends)
        packer = zlib.compressobj(zdict=sample)
        return cls(packer.compress(data) + packer.flush(), sample, result.received)

    def result(self) -> CommandResult:
        result: CommandResult = pickle.loads(zlib.decompressobj(zdict=self.sample).decompress(self.blob))
        return replace(result, received=self.received)


class _Evidence(Sequence[CommandResult]):
    """Unpacked only when a finding quotes it."""

    __slots__ = ("_packed",)

    def __init__(self, packed: Iterable[_Packed]) -> None:
        self._packed = tuple(packed)

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [each.result() for each in self._packed[index]]
        return self._packed[index].result()


class _Kept(NamedTuple):
    packed: _Packed
    at: float  # by the watcher's steady clock
    digest: int | None  # of the text as it came
    settled: bool  # it holds until the config changes
    has_worked: bool  # so that a rejection may be a passing one


class Replies:
    """Only one thread at a time may `ask`."""

    def __init__(
        self, network: Sweeper, device: Device, job: Job, clock: Callable[[], float], wall: Callable[[], float]
    ) -> None:
        self.device = device
        self.wall = wall
        self.patience: float | None = None  # seconds of silence to bear with, or None for the settings' time-outs
        self.seconds: dict[str, float] = {}  # how long each command took last time
        self.settled_since = -math.inf  # an older reply is not reused, even if it is settled
        self.sent: list[str] = []  # in this visit
        self.most_sent = math.inf
        self._network, self._job, self._clock = network, job, clock
        self._kept: dict[str, _Kept] = {}
        self._details: dict[str, bool] = {}  # the commands that only rules asked for, and whether one still does

    def ask(self, commands: Sequence[str], since: float) -> list[CommandResult]:
        """A command is sent unless it has been since then, or is settled."""
        known = {command: result for command in commands if (result := self._reused(command, since))}
        missing = [command for command in commands if command not in known]
        allowed = missing[: max(0, int(min(len(missing), self.most_sent - len(self.sent))))]
        known |= zip(allowed, self.send(allowed), strict=True)
        if len(allowed) < len(missing) and all(known[command].status in ANSWERED for command in allowed):
            raise OutOfRoomError
        return [known.get(command) or replace(known[allowed[-1]], command=command) for command in commands]

    def send(self, commands: Sequence[str]) -> list[CommandResult]:
        if not commands:
            return []
        digests: dict[str, int] = {}

        def recall(command: str, digest: int) -> CommandResult | None:
            digests[command], kept = digest, self._kept.get(command)
            return kept.packed.result() if kept and kept.digest == digest else None

        self.sent += commands
        job = replace(self._job, recall=recall, patience=self._patience_with(commands))
        results = self._network.sweep({self.device: commands}, job)
        gone = any(result.status == "unreachable" for result in results)
        for command, result in zip(commands, results, strict=True):
            if result.status in ANSWERED or (result.status == "timeout" and not gone):
                self.seconds[command] = result.duration
            self._keep(command, result, digests.get(command))
        return results

    def latest(self, command: str) -> CommandResult | None:
        """For the detail that a rule asks for. Any thread may call this and `keep_detail`."""
        if command in self._details:
            self._details[command] = True
        return self._reused(command, -math.inf)

    def keep_detail(self, command: str, result: CommandResult) -> None:
        self._details[command] = True
        self._keep(command, result, None)

    def renew_details(self, before: float) -> None:
        """Send again those older than that, if a rule has used them since. The others are forgotten."""
        for command, used in list(self._details.items()):
            if command not in self._kept or self._kept[command].at < before:
                if used:
                    self.ask([command], before)
                    self._details[command] = False
                else:
                    self._forget(command)

    def forget_details(self, before: float) -> None:
        for command in list(self._details):
            if command not in self._kept or self._kept[command].at < before:
                self._forget(command)

    def _forget(self, command: str) -> None:
        self._kept.pop(command, None)
        del self._details[command]

    def evidence(self, results: Iterable[CommandResult]) -> Sequence[CommandResult]:
        """`results`, sharing their room with the kept replies."""
        found = ((each, self._kept.get(each.command)) for each in results)
        return _Evidence(kept.packed if kept else _Packed.of(self.device.platform, each) for each, kept in found)

    def is_settled(self, command: str) -> bool:
        return command in self._kept and self._kept[command].settled

    def has_worked(self, command: str) -> bool:
        return command in self._kept and self._kept[command].has_worked

    def _patience_with(self, commands: Sequence[str]) -> float | None:
        if self.patience is None or not self.seconds.keys() >= set(commands):
            return None
        return max(self.patience, *(_SLOWER * self.seconds[command] for command in commands))

    def _reused(self, command: str, since: float) -> CommandResult | None:
        if not (kept := self._kept.get(command)):
            return None
        if kept.settled:
            # It would have told of a change, so the reply holds now.
            return kept.packed._replace(received=self.wall()).result() if kept.at >= self.settled_since else None
        return kept.packed.result() if kept.at >= since else None

    def _keep(self, command: str, result: CommandResult, digest: int | None) -> None:
        old = self._kept.get(command)
        if result.status not in ANSWERED:
            self._kept.pop(command, None)
        elif old and digest is not None and old.digest == digest:
            self._kept[command] = old._replace(packed=old.packed._replace(received=result.received), at=self._clock())
        else:
            platform, worked = self.device.platform, result.status == "ok" or self.has_worked(command)
            if worked:
                settled = result.status == "ok" and bool(re.fullmatch(signs_of(platform).settled, command))
            else:
                settled = Source(self.device, {command: result}).rejected(command)
            self._kept[command] = _Kept(_Packed.of(platform, result), self._clock(), digest, settled, worked)


@dataclass(frozen=True, slots=True)
class Since:
    """What a survey of one device reads through, to use the replies that have come since a moment."""

    replies: Replies
    moment: float

    def sweep(self, plan: Mapping[Device, Sequence[str]], job: Job | None = None) -> list[CommandResult]:
        return [result for commands in plan.values() for result in self.replies.ask(commands, self.moment)]
