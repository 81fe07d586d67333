"""The one door to the devices: every command passes the guard, every reply is masked, and both are audited."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol, Self, TypeVar

from netops.audit import AuditSink
from netops.collector import Collector, Step, safe
from netops.credentials import Credentials
from netops.digesting import Digesters
from netops.errors import InputError, NetopsError
from netops.guard import Verdict, check
from netops.inventory import Device, Inventory
from netops.job import Cancellation, Job
from netops.results import CommandResult
from netops.settings import NetworkSettings
from netops.ssh.client import SshClient
from netops.ssh.failure import SshError
from netops.transport import Reply, Request, Sweep, Transport

T = TypeVar("T")
_LOGIN = Verdict("allow", "Logging in sends no command.", "")


@dataclass(frozen=True, slots=True)
class Outlet:
    """Where the results go, as they come, of a sweep that is made for another process."""

    declines: Callable[[CommandResult], bool]  # such a command is left for that process to send and to audit
    put: Callable[[Step], None]


class Relay(Protocol):
    def ask(
        self,
        work: Sequence[Sequence[Step]],
        inventory: Inventory,
        job: Job,
        stop: Cancellation,
        adopt: Callable[[Step, CommandResult], None],
    ) -> None:
        """Have another process's door answer as many of the steps as it can."""


class Network:
    """Blocking, and safe to call from several threads at once.

    `relay` is asked before the transport: it stands for the home's watcher, if one runs.
    What the processes of one home share is kept beside `known_hosts`. `warn` is told once of what cannot be stored.
    """

    def __init__(
        self,
        settings: NetworkSettings,
        inventory: Inventory,
        credentials: Credentials,
        known_hosts: Path,
        audit: AuditSink | None = None,
        warn: Callable[[str], None] = lambda _: None,
        *,
        transport: Transport | None = None,
    ) -> None:
        self.inventory = inventory
        self.relay: Relay | None = None
        self.recorded_at: float | None = None  # when a recording that stands in for the devices was made
        self._settings = settings
        self._audit = audit
        self._transport = transport or SshClient(settings, lambda: self.inventory, credentials, known_hosts, warn)
        self._under_way: set[Cancellation] = set()
        self._digesters = Digesters()

    @classmethod
    def over(
        cls, transport: Transport, settings: NetworkSettings, inventory: Inventory, audit: AuditSink | None = None
    ) -> Self:
        """The same door, on a transport that needs no logins."""
        return cls(settings, inventory, Credentials(keyring=False, env={}), Path(), audit, transport=transport)

    @property
    def open_connections(self) -> int:
        return self._transport.open_connections

    def clock(self) -> float:
        """The time from which ages count. In a recording it stands still."""
        return self.recorded_at or time.time()

    def verdict(self, device: Device, command: str) -> Verdict:
        return check(device.platform, command, self._settings.whitelist_extend.get(device.platform, ()))

    def run(self, devices: Sequence[Device], commands: Sequence[str], job: Job | None = None) -> list[CommandResult]:
        """One result for each device and command, in that order, whatever happens."""
        return self._sweep([(device, commands) for device in devices], job or Job())

    def sweep(self, plan: Mapping[Device, Sequence[str]], job: Job | None = None) -> list[CommandResult]:
        """Like `run`, with each device's own commands. The results of `job.follow_up` come last."""
        return self._sweep(list(plan.items()), job or Job())

    def test(self, devices: Sequence[Device], job: Job | None = None) -> list[CommandResult]:
        """Log in afresh, and send no command. For a person, it also tries a password that was rejected before."""
        job = job or Job()
        return self._sweep([(device, [None]) for device in devices], job, by_hand=job.may_prompt)

    def detect_platform(self, device: Device) -> str:
        """The platform that the device's prompt and version show, whatever `device.platform` says."""
        return self._by_ssh(lambda ssh, stop: ssh.detect_platform(device, stop, partial(self._sent, Job())))

    def detect_each(self, devices: Sequence[Device], job: Job, by_hand: bool = False) -> list[Device | CommandResult]:
        """Each device with its platform and `passwordless_enable` as a login shows them, or else why it failed."""

        def outcome(device: Device, found: Device | Reply) -> Device | CommandResult:
            result = CommandResult(device.name, "", "ok")
            if isinstance(found, Reply):
                why = safe(None, found.error)
                result = CommandResult(device.name, "", found.status, error=why, login_fault=found.login_fault)
            self._record(job, result, _LOGIN)
            return found if isinstance(found, Device) else result

        def detect(ssh: SshClient, stop: Cancellation) -> list[Device | CommandResult]:
            return list(map(outcome, devices, ssh.detect_each(devices, stop, partial(self._sent, job), by_hand)))

        return self._by_ssh(detect, job)

    def detect_passwordless_enable(self, device: Device) -> bool:
        """Whether the login lands below enable mode, and `enable` asks nothing. No enable password is ever sent."""
        return self._by_ssh(lambda ssh, stop: ssh.detect_passwordless_enable(device, stop))

    def accept_host_key(self, device: Device) -> str:
        """Remember the key that the device shows now, and return its fingerprint."""
        return self._by_ssh(lambda ssh, stop: ssh.accept_host_key(device, stop))

    def hold_sessions(self) -> None:
        """From now on, keep one session to each device of the inventory that is read, and ask no watcher."""
        self.relay = None
        if isinstance(self._transport, SshClient):
            self._transport.hold_sessions()

    def steps(self, device: Device, commands: Sequence[str | None]) -> list[Step]:
        """The commands with their verdicts. None stands for the login alone."""
        return [Step(device, c or "", _LOGIN if c is None else self.verdict(device, c)) for c in commands]

    def settle(
        self,
        work: Sequence[Sequence[Step]],
        job: Job,
        outlet: Outlet | None = None,
        by_hand: bool = False,
    ) -> list[Step]:
        """Give each step its result. Returns the steps that `job.follow_up` added."""

        def record(step: Step, result: CommandResult, ended: float) -> None:
            if not (outlet and outlet.declines(result)):
                self._record(job, result, step.verdict, ended, audited=step.relayed)
                if outlet:
                    outlet.put(step)

        def follow_up(device: Device) -> Sequence[Request]:
            # Where the watcher answers, it is asked first for these too, in a later sweep.
            if not job.follow_up or collector.relayed:
                return ()
            return collector.add(self.steps(device, job.follow_up(device.name)))

        templates = self._settings.templates_dir
        with self._working(job) as stop, Collector(work, job, stop, record, templates, self._digesters) as collector:
            if self.relay and not by_hand and (allowed := collector.unanswered()):
                self.relay.ask(allowed, self.inventory, job, stop, collector.adopt)
            if (requests := collector.requests()) and not stop.cancelled:
                self._transport.fetch(Sweep(requests, collector.deliver, job, stop, by_hand, follow_up))
        return collector.added

    def flush_audit(self) -> None:
        if self._audit:
            self._audit.flush()

    def close(self) -> None:
        for cancellation in list(self._under_way):
            cancellation.cancel()
        self._digesters.close()
        self._transport.close()

    def _sent(self, job: Job, device: Device, verdict: Verdict) -> None:
        self._record(job, CommandResult(device.name, verdict.command, "ok"), verdict)

    def _by_ssh(self, work: Callable[[SshClient, Cancellation], T], job: Job | None = None) -> T:
        if not isinstance(self._transport, SshClient):
            raise InputError("This needs the device itself, and a recording stands in for it. Leave --replay out.")
        with self._working(job or Job()) as stop:
            try:
                return work(self._transport, stop)
            except SshError as error:
                raise NetopsError(safe(None, str(error))) from None

    def _sweep(
        self, plan: Sequence[tuple[Device, Sequence[str | None]]], job: Job, by_hand: bool = False
    ) -> list[CommandResult]:
        work = [self.steps(device, commands) for device, commands in plan]
        added = self.settle(work, job, by_hand=by_hand)
        return [step.result for steps in (*work, added) for step in steps if step.result]

    @contextmanager
    def _working(self, job: Job) -> Iterator[Cancellation]:
        """A stop signal that the job, `close` and Ctrl-C all give."""
        stop = Cancellation()
        self._under_way.add(stop)
        try:
            with job.cancellation.on_cancel(stop.cancel):
                yield stop
        finally:
            self._under_way.discard(stop)
            if not job.routine:  # the watcher makes many small sweeps, and flushes once a second
                self.flush_audit()

    def _record(
        self, job: Job, result: CommandResult, verdict: Verdict, ended: float | None = None, audited: bool = False
    ) -> None:
        if job.sent is not None and verdict is not _LOGIN:
            job.sent.append(
                {"time": time.time(), "device": result.device, "command": result.command, "status": result.status}
                | {"verdict": verdict.decision, "duration_ms": round(result.duration * 1000)}
            )
        if self._audit and not audited:
            self._audit.record(
                caller=job.caller,
                action="device_login" if verdict is _LOGIN else "device_command",
                target=result.device,
                detail=result.command,
                verdict=verdict.decision,
                outcome=result.status,
                duration=result.duration,
                ended=ended,
                session=job.session,
            )
