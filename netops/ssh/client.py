"""The transport to real devices: kept connections, a bounded number at once, and the logins that need a person."""

import resource
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from netops.cores import share_one_core
from netops.credentials import Credentials
from netops.errors import NetopsError
from netops.inventory import Device, Inventory
from netops.job import Cancellation
from netops.settings import NetworkSettings
from netops.ssh.detection import Sent, detected, enable_is_passwordless, platform_and_prompt
from netops.ssh.dialect import dialect_of
from netops.ssh.failure import SshError, StaleConnectionError, cancelled
from netops.ssh.known_hosts import KnownHosts
from netops.ssh.libraries import load_paramiko
from netops.ssh.lockout import LockoutGuard
from netops.ssh.pool import Pool, unlabelled
from netops.ssh.scheduler import CROWD, Scheduler, Visit
from netops.transport import Reply, Request, Sweep

if TYPE_CHECKING:
    from netops.ssh.connector import Connector

T = TypeVar("T")
_MOST_IDLE = 300
_FILES_TO_HOLD = 16_384
_SAVING_SECONDS = 10
_MOST_TIMEOUTS = 2  # on one device, after which its other commands are skipped


class SshClient:
    """What the processes of one home share is kept beside `known_hosts`. `warn` is told once of what is not stored."""

    def __init__(
        self,
        settings: NetworkSettings,
        inventory: Callable[[], Inventory],
        credentials: Credentials,
        known_hosts: Path,
        warn: Callable[[str], None],
    ) -> None:
        self._settings = settings
        self._inventory = inventory
        self._credentials = credentials
        self._known_hosts = KnownHosts(known_hosts)
        self._warn = warn
        self._warned: dict[str, object] = {}
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        sockets = (min(files, 4096) if files > 0 else 4096) * 3 // 4
        idle = min(_MOST_IDLE, sockets // 3)
        self._pool = Pool(idle, settings.idle_timeout, known_hosts.parent)
        self._scheduler = Scheduler(settings.max_connections, sockets - idle, settings.connect_timeout)
        self._holding: Cancellation | None = None
        self._lockout = LockoutGuard(known_hosts.parent)

    @property
    def open_connections(self) -> int:
        return len(self._pool)

    def fetch(self, sweep: Sweep) -> None:
        with closing(self._connector(sweep.stop, sweep.job.may_prompt, sweep.by_hand, sweep.job.patience)) as connector:

            def visit(requests: Sequence[Request], turn: Visit) -> None:
                if crowded:
                    share_one_core()
                if not sweep.stop.cancelled:
                    self._visit(sweep, connector, requests, turn)

            visits = [(connector.jump_of(each[0].device), partial(visit, each)) for each in sweep.requests]
            # A ProxyCommand, or a session that is held for good, would be left on that core too.
            crowded = len(visits) > CROWD and not self._holding and not any(jump for jump, _ in visits)
            self._scheduler.run(visits, sweep.stop, sweep.job.routine)

    def hold_sessions(self) -> None:
        """Keep each session open and alive for as long as its device is in the inventory."""
        files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (_FILES_TO_HOLD, most, 10_240):  # the last is all that macOS gives, whatever it says
            if 0 <= files < wanted <= _FILES_TO_HOLD:
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
                    files = wanted
        files = files if files > 0 else _FILES_TO_HOLD
        self._scheduler.most_sockets = min(files // 4, 2048)
        room = files * 7 // 8 - self._scheduler.most_sockets
        if len(self._inventory()) > room:
            self._warn(f"The limit of {files} open files leaves room for {room} kept sessions. Raise `ulimit -n`.")
        self._pool.hold(room)
        self._lockout.saving_seconds = _SAVING_SECONDS
        if not self._holding:
            self._holding = Cancellation()
            threading.Thread(target=self._keep_alive, args=(self._holding,), name="netops-keep", daemon=True).start()

    def _keep_alive(self, stop: Cancellation) -> None:
        def tend(device: Device, listed: bool, visit: Visit) -> None:
            with suppress(SshError), self._pool.lease(device, visit, stop, routine=True) as lease:
                if not listed:
                    lease.discard()
                elif lease.shell:
                    with visit.dialling(0), stop.on_cancel(lease.shell.transport.abort):
                        lease.shell.press_enter()

        stopped, seconds = threading.Event(), self._settings.idle_timeout
        with stop.on_cancel(stopped.set):
            while not stopped.wait(seconds / 8):
                listed = set(map(unlabelled, self._inventory()))
                due = [device for device, idle in self._pool.idle().items() if idle > seconds or device not in listed]
                self._scheduler.run([(None, partial(tend, each, each in listed)) for each in due], stop, routine=True)

    def close(self) -> None:
        if self._holding:
            self._holding.cancel()
            self._lockout.saving_seconds = 0
            self._lockout.save()
        self._pool.close()

    def detect_platform(self, device: Device, stop: Cancellation, sent: Sent) -> str:
        return self._alone(partial(platform_and_prompt, device=device, sent=sent), stop)[0]

    def detect_passwordless_enable(self, device: Device, stop: Cancellation) -> bool:
        asks = dialect_of(device.platform).enable is not None and not self._credentials.lookup(device).enable
        return asks and self._alone(partial(enable_is_passwordless, device=device), stop)

    def detect_each(
        self, devices: Sequence[Device], stop: Cancellation, sent: Sent, by_hand: bool
    ) -> list[Device | Reply]:
        """In one sweep, so that the lockout guard counts their logins together. A Reply tells of a failure."""
        found: dict[Device, Device | Reply] = {}
        with closing(self._connector(stop, may_prompt=False, by_hand=by_hand)) as connector:

            def detect(device: Device, visit: Visit) -> None:
                try:
                    has_secret = bool(self._credentials.lookup(device).enable)
                    found[device] = detected(connector, visit, device, sent, has_secret)
                except Exception as error:  # whatever befalls one device, the others keep their results
                    if isinstance(error, NetopsError) and not isinstance(error, SshError):
                        error = SshError("device_error", str(error))
                    found[device] = _failure(cancelled() if stop.cancelled else error)

            self._scheduler.run([(connector.jump_of(each), partial(detect, each)) for each in devices], stop)
        return [found.get(device) or _failure(cancelled()) for device in devices]

    def accept_host_key(self, device: Device, stop: Cancellation) -> str:
        return self._alone(lambda connector, visit: connector.accept_host_key(device, visit), stop)

    def _alone(self, work: Callable[["Connector", Visit], T], stop: Cancellation) -> T:
        answers: list[T] = []
        with closing(self._connector(stop, by_hand=True)) as connector:
            self._scheduler.run([(None, lambda visit: answers.append(work(connector, visit)))], stop)
        if not answers:
            raise cancelled()
        return answers[0]

    def _visit(self, sweep: Sweep, connector: "Connector", requests: Sequence[Request], visit: Visit) -> None:
        device, stop, timeouts, shell = requests[0].device, sweep.stop, 0, None
        started, routine, patience, failed = time.monotonic(), sweep.job.routine, sweep.job.patience, False

        def deliver(make: Callable[..., Reply], *answered: Request) -> None:
            nonlocal started
            before, started = started, time.monotonic()
            session: dict[str, object] = {"conceal": shell.conceal, "can_enable": shell.can_enable} if shell else {}
            reply = make(duration=started - before, **session)
            for request in answered:
                sweep.deliver(request, reply)

        try:
            while requests:
                with self._pool.lease(device, visit, stop, routine) as lease:
                    while requests and not (routine and self._pool.awaited(device)):
                        if timeouts >= _MOST_TIMEOUTS:
                            raise SshError("skipped", "Not sent: earlier commands timed out. Check the device's load.")
                        if not (command := requests[0].command) and (sweep.by_hand or not self._holding):
                            lease.discard()
                        reused = lease.shell is not None
                        shell = lease.shell = lease.shell or connector.open(device, visit)
                        try:
                            # Sessions that have gone dead must not take all the places.
                            waiting = visit.dialling(patience / 4) if patience else nullcontext()
                            with waiting, stop.on_cancel(shell.transport.abort):
                                if reused and not command:
                                    shell.press_enter()
                                text = shell.execute(command, reused=reused, patience=patience) if command else ""
                                reply = partial(Reply, text)
                        except SshError as error:
                            lease.discard()
                            if reused and isinstance(error, StaleConnectionError) and not stop.cancelled:
                                continue  # a kept connection had died, so the command goes out on a new one
                            if stop.cancelled:
                                raise
                            failed, timeouts = True, timeouts + (error.status == "timeout")
                            reply = partial(replace, _failure(error))
                        deliver(reply, requests[0])
                        requests = requests[1:]
                if not (requests or failed):
                    requests, started = sweep.follow_up(device), time.monotonic()
        except Exception as error:  # whatever befalls one device, the others keep their results
            # Hanging up looks like a failure of the device.
            deliver(partial(replace, _failure(cancelled() if stop.cancelled else error)), *requests)

    def _connector(
        self, stop: Cancellation, may_prompt: bool = True, by_hand: bool = False, patience: float | None = None
    ) -> "Connector":
        load_paramiko()
        from netops.ssh.connector import Connector

        logins = self._credentials, self._known_hosts, self._lockout
        return Connector(
            self._settings, self._inventory(), *logins, self._pool, stop, self._warn_once, may_prompt, by_hand, patience
        )

    def _warn_once(self, message: str) -> None:
        if self._warned.setdefault(message, first := object()) is first:
            self._warn(message)


def _failure(error: Exception) -> Reply:
    if isinstance(error, SshError):
        return Reply(error.text, error.status, str(error), error.login_fault)
    return Reply.of_fault(error)
