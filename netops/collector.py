"""Turning the replies of one sweep into results: masked, parsed, audited and counted."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Self

from netops.cores import has_spare_core
from netops.digesting import Digested, Digester, Digesters, Raw, digest
from netops.guard import Verdict
from netops.inventory import Device
from netops.job import Cancellation, Job, Progress
from netops.masking import mask
from netops.results import CommandResult, Rejection
from netops.text import strip_controls
from netops.transport import CANCELLED, Reply, Request

LARGE_SWEEP = 200  # commands, from which a child process saves more than its start costs

_SHORT_REPLY = 20_000  # characters: the watcher's many small sweeps read these sooner than they start a thread


@dataclass(eq=False, slots=True)
class Step:
    """One command for one device. A step that only logs in has no command in its verdict."""

    device: Device
    typed: str
    verdict: Verdict
    result: CommandResult | None = None
    below_enable: bool = False  # the session that answered
    relayed: bool = False  # the watcher sent it, and has audited it


class Collector:
    """Entering it refuses what the guard does not allow. Leaving it gives every step a result.

    One thread masks and parses for the whole sweep. That is cheaper than a hundred taking turns, and a long table
    does not keep the others from their devices. In a large sweep, a child process does it.
    """

    def __init__(
        self,
        work: Sequence[Sequence[Step]],
        job: Job,
        stop: Cancellation,
        audit: Callable[[Step, CommandResult, float], None],
        templates_dir: Path,
        digesters: Digesters,
    ) -> None:
        self._work = work
        self._steps: dict[Request, Step] = {}
        self._siblings = {step: steps for steps in work for step in steps}
        self._job = job
        self._stop = stop
        self._audit = audit
        self._templates_dir = templates_dir if templates_dir.is_dir() else None  # or each reply would look for it
        self._done, self._total = 0, sum(map(bool, work))
        self._lock = threading.RLock()
        self._reader = ThreadPoolExecutor(1, "netops-reader")
        self._digesters = digesters
        self._digester: Digester | None = None
        self._left = {steps[0]: len(steps) for steps in work if steps}
        self.added: list[Step] = []  # after the sweep began. They are no part of its progress.
        self.relayed = False  # the watcher has answered some steps

    def __enter__(self) -> Self:
        for steps in self._work:
            self._refuse(steps)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self._digester:
                with self._stop.on_cancel(self._digester.abort):
                    self._digester.drain()
                self._digesters.give_back(self._digester)
                self._digester = None
            self._reader.shutdown(cancel_futures=self._stop.cancelled)
        finally:
            if self._digester:
                self._digester.abort()
            self._reader.shutdown(wait=False, cancel_futures=True)
            with self._lock:  # a cancelled visit may be adding steps
                steps = [*self._siblings, *self.added]
            for step in steps:
                if not step.result:
                    self._fail(step, Reply(status="skipped", error=CANCELLED), time.time())

    def unanswered(self) -> list[list[Step]]:
        """What may be sent and has no result yet, device by device."""
        return [left for steps in self._work if (left := [step for step in steps if not step.result])]

    def requests(self) -> list[list[Request]]:
        """The same, for a transport."""
        devices = [{Request(step.device, step.verdict.command): step for step in steps} for steps in self.unanswered()]
        self._steps = {request: step for steps in devices for request, step in steps.items()}
        large = len(self._steps) >= LARGE_SWEEP
        if self._steps and (large or not self._job.routine) and not self._stop.cancelled:
            self._digester = self._digesters.take(may_start=large and has_spare_core())
        if self._digester:
            kinds = dict.fromkeys((request.device.platform, request.command) for request in self._steps)
            self._digester.prepare(Raw(*kind, "", None, b"", self._templates_dir) for kind in kinds)
        return [list(steps) for steps in devices]

    def adopt(self, step: Step, result: CommandResult) -> None:
        """Take the watcher's result, which is masked and parsed."""
        step.relayed = self.relayed = True
        self._keep(step, result, time.time())

    def add(self, steps: Sequence[Step]) -> list[Request]:
        """Take further steps while the sweep runs. Gives those that may be sent."""
        with self._lock:
            if self._stop.cancelled:
                return []
            self.added += steps
            self._refuse(steps)
            requests = {Request(step.device, step.verdict.command): step for step in steps if not step.result}
            self._steps.update(requests)
        return list(requests)

    def deliver(self, request: Request, reply: Reply) -> None:
        step, ended = self._steps[request], time.time()
        if reply.status != "ok":
            self._fail(step, reply, ended)
        elif self._job.routine and len(reply.text) < _SHORT_REPLY:
            self._read(step, reply, ended)
        elif digester := self._digester:
            digester.submit(self._raw(step, reply), partial(self._digested, step, reply, ended))
        else:
            self._reader.submit(self._read, step, reply, ended)

    def _refuse(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if not (step.verdict.decision == "allow" or (step.verdict.decision == "ask" and self._job.allow_heavy)):
                self._settle(step, partial(replace, _refused(step)), Reply(), time.time())

    def _fail(self, step: Step, reply: Reply, ended: float) -> None:
        text = reply.conceal(safe(step.device.platform, reply.text, step.verdict.command)) if reply.text else ""
        why = _safe_once(None, reply.error)
        result = CommandResult(step.device.name, "", reply.status, text=text, error=why, login_fault=reply.login_fault)
        self._settle(step, partial(replace, result), reply, ended)

    def _raw(self, step: Step, reply: Reply) -> Raw:
        keys = self._job.fingerprint_key, self._job.comparison_key
        return Raw(step.device.platform, step.verdict.command, reply.text, *keys, self._templates_dir)

    def _digested(self, step: Step, reply: Reply, ended: float, digested: Digested | None) -> None:
        if digested:
            self._read(step, reply, ended, digested)
        elif not self._stop.cancelled:
            self._reader.submit(self._read, step, reply, ended)

    def _read(self, step: Step, reply: Reply, ended: float, digested: Digested | None = None) -> None:
        device, command = step.device, step.verdict.command
        if self._job.recall and (known := self._job.recall(command, hash(reply.text))):
            return self._settle(step, partial(replace, known), reply, ended)
        try:
            # A child process is given no password, so a reply that shows the login's own is done again here.
            if digested is None or reply.conceal(digested.text) != digested.text:
                digested = digest(self._raw(step, reply), reply.conceal)
            text, secrets, parsed = digested
            secrets = tuple((safe(device.platform, line), mark) for line, mark in reply.secrets) or tuple(
                (reply.conceal(line), mark) for line, mark in secrets
            )
        except Exception as error:  # the other devices keep their results
            return self._fail(step, replace(Reply.of_fault(error), conceal=reply.conceal), ended)
        rows = parsed.rows if parsed else None
        result = partial(CommandResult, device.name, status="ok", rows=rows, text=text, secrets=secrets)
        if parsed and parsed.missed:
            result = partial(result, error=parsed.message, missed=parsed.missed)
        elif parsed and parsed.kind == "error":
            next_step = "Check the command and the account's rights."
            if reply.can_enable:
                next_step += (
                    " If it needs enable mode, store an enable secret, or name its variable with `enable_env`;"
                    " if `enable` asks for none, set `passwordless_enable: true`."
                )
            message = f"{device.name} answered: {parsed.message} {next_step}"
            rejection = Rejection(parsed.message, next_step)
            result = partial(result, status="device_error", rows=None, secrets=(), error=message, rejection=rejection)
        return self._settle(step, result, reply, ended)

    def _settle(self, step: Step, make: Callable[..., CommandResult], reply: Reply, ended: float) -> None:
        command = reply.conceal(_safe_once(step.device.platform, step.typed))
        result = make(command=command, duration=reply.duration, received=reply.received, timed=reply.timed)
        step.below_enable = reply.can_enable
        self._keep(step, result, ended)

    def _keep(self, step: Step, result: CommandResult, ended: float) -> None:
        with self._lock:
            if step.result:  # a cancelled visit may report late
                return
            step.result = result
            self._audit(step, result, ended)
            if self._job.answered and not self._stop.cancelled:
                self._job.answered(step.device.name, step.typed, result)
            if not (siblings := self._siblings.get(step)):
                return
            self._left[siblings[0]] -= 1
            if self._job.progress and not self._left[siblings[0]]:
                self._done += 1
                statuses = (each.result.status for each in siblings if each.result)
                status = next((status for status in statuses if status != "ok"), "ok")
                self._job.progress(Progress(step.device.name, status, self._done, self._total))


def safe(platform: str | None, text: str, command: str = "") -> str:
    return mask(platform, strip_controls(text), command)


_safe_once = lru_cache(4096)(safe)  # commands and errors repeat, thousands of times when a sweep is cancelled


def _refused(step: Step) -> CommandResult:
    verdict = step.verdict
    advice = ". It runs as typed only once heavy reads are allowed." if verdict.decision == "ask" else ""
    return CommandResult(step.device.name, "", "refused", error=safe(step.device.platform, verdict.reason + advice))
