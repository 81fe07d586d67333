"""Opening a device's command line: the path, the host key, the login and the terminal set-up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import paramiko

from netops.credentials import Credentials, Login
from netops.errors import CredentialError
from netops.inventory import Inventory
from netops.inventory.device import Device
from netops.job import Cancellation
from netops.results import LoginFault
from netops.settings import NetworkSettings
from netops.ssh.dialect import dialect_of, unknown_dialect
from netops.ssh.failure import SshError, cancelled
from netops.ssh.known_hosts import HostKey, KnownHosts
from netops.ssh.lockout import LockoutGuard
from netops.ssh.login import Authenticator, PasswordNeededError, username_for
from netops.ssh.pool import Pool
from netops.ssh.route import Route, Routes
from netops.ssh.scheduler import Visit
from netops.ssh.shell import Shell
from netops.ssh.transport import Transport
from netops.ssh.turns import Turn
from netops.ssh.wire import Wire

_PROXY_LOGIN = 3.0  # seconds in which a silent ProxyCommand is taken to be logging in, not waiting on a dead device
_NewWire = Callable[[], Wire]


@dataclass(frozen=True, slots=True)
class _Session:
    transport: Transport
    login: Login


class Connector:
    """The connections of one sweep. It reads ~/.ssh/config afresh, and tries a jump host once.

    `by_hand` is for a person's test of the logins: rejected secrets are tried, and a host key must be stored.
    """

    def __init__(
        self,
        settings: NetworkSettings,
        inventory: Inventory,
        credentials: Credentials,
        known_hosts: KnownHosts,
        guard: LockoutGuard,
        pool: Pool,
        cancellation: Cancellation,
        warn: Callable[[str], None],
        may_prompt: bool = True,
        by_hand: bool = False,
        patience: float | None = None,
    ) -> None:
        self._patience = patience
        self._warn = warn
        self._by_hand = by_hand
        self._may_prompt = may_prompt
        self._settings = settings
        self._pool = pool
        self._cancellation = cancellation
        self._routes = Routes(inventory)
        self._known_hosts = known_hosts
        self._authenticator = Authenticator(credentials, guard, cancellation, settings.login_timeout, by_hand)
        self._failed_jumps: dict[Route, SshError] = {}

    def jump_of(self, device: Device) -> str | None:
        try:
            route = self._routes.to(device)
        except SshError:
            return None  # `open` reports it
        if route.proxy_command:
            return "ProxyCommand"  # most often `ssh -W` to a jump host, which drops logins past its tenth at once
        return route.jump.known_as if route.jump else None

    def open(self, device: Device, visit: Visit, *, detecting: bool = False) -> Shell:
        route = self._routes.to(device)
        turn = Turn(self._pool.slots, route, visit, self._cancellation, self._settings.login_timeout)
        return turn.take(lambda: self._open(route, visit, turn.wire, detecting))

    def _open(self, route: Route, visit: Visit, wire: _NewWire, detecting: bool) -> Shell:
        device = route.device
        dialect_for = unknown_dialect if detecting else lambda _: dialect_of(device.platform)
        session = self._log_in(route, visit, lambda server: dialect_for(server).username_suffix, wire)
        login = session.login
        shell = Shell(session.transport, dialect_for(session.transport.remote_version), self._settings)
        shell.conceal_later(login.password, login.enable)
        try:
            with self._watched(session.transport, route):
                shell.establish_connection()
                shell.session_preparation()
                if (secret := login.enable) and shell.can_enable:
                    username = username_for(route, login)
                    self._authenticator.send_secret(
                        route, username, secret, lambda: shell.enable_once(username, secret), "enable secret"
                    )
                elif device.passwordless_enable and shell.can_enable and shell.enable_without_password() is None:
                    # It has been given a password since. Any key at that prompt would count as a wrong one.
                    shell.disconnect()
                    return self.open(replace(device, passwordless_enable=False), visit, detecting=detecting)
                shell.finish_setup()
        except SshError as error:
            shell.disconnect()
            raise SshError(error.status, shell.conceal(str(error)), login_fault=error.login_fault) from None
        return shell

    def accept_host_key(self, device: Device, visit: Visit) -> str:
        route = self._routes.to(device)
        transport, key = self._handshake(route, visit)
        transport.abort()
        self._known_hosts.remember(route.known_as, key)
        return key.fingerprint

    def close(self) -> None:
        self._authenticator.close()

    def _log_in(self, route: Route, visit: Visit, suffix_for: Callable[[str], str], wire: _NewWire) -> _Session:
        try:
            try:
                return self._log_in_as(self._authenticator.lookup(route), route, visit, suffix_for, wire)
            except PasswordNeededError:
                # On a new connection: a person types for longer than a device waits, and may give another username.
                return self._log_in_as(self._authenticator.ask(route, self._may_prompt), route, visit, suffix_for, wire)
        except CredentialError as error:
            raise SshError("auth_failed", str(error)) from None

    def _log_in_as(
        self, login: Login, route: Route, visit: Visit, suffix_for: Callable[[str], str], wire: _NewWire
    ) -> _Session:
        transport, key = self._handshake(route, visit, wire)
        with self._watched(transport, route):
            self._verify(route, key)
            self._authenticator.log_in(transport, route, login, suffix_for(transport.remote_version))
        return _Session(transport, login)

    def _handshake(self, route: Route, visit: Visit, new_wire: _NewWire = Wire) -> tuple[Transport, HostKey]:
        known = self._known_hosts.get(route.known_as)
        jump = self._jump(route.jump, visit) if route.jump else None
        wire, seconds = new_wire(), self._settings.connect_timeout
        if self._patience and not route.proxy_command:  # which has a login of its own to make
            seconds = min(seconds, self._patience)
        with self._cancellation.on_cancel(wire.abort), visit.dialling(_PROXY_LOGIN if route.proxy_command else 0):
            wire.dial(route, jump, seconds)
        transport = Transport(wire, route)
        with self._watched(transport, route):
            return transport, transport.handshake(known, self._settings.login_timeout)

    def _verify(self, route: Route, key: HostKey) -> None:
        stored = self._known_hosts.get(route.known_as)
        if key != (stored or self._known_hosts.unsaved(route.known_as) or key):
            raise SshError(
                "host_key_changed",
                f"The host key of {route.device.name} has changed to {key.fingerprint}, so no password was sent. "
                "Someone may be in between. If the device was replaced or reset, "
                f"accept the key with `palapa devices trust {route.device.name}`.",
            )
        try:
            if stored is None:
                self._known_hosts.remember(route.known_as, key)
        except SshError as error:  # a first key is taken on trust anyway, and a full disk must not hide an outage
            if self._by_hand:
                raise
            self._warn(f"{error} New keys are trusted for this run only.")

    def _jump(self, route: Route, visit: Visit) -> Transport:
        with self._pool.turn(route, visit, self._cancellation):
            transport = self._pool.jumps.get(route)
            if transport and transport.is_active():
                return transport
            if route not in self._failed_jumps:
                try:
                    transport = self._pool.jumps[route] = self._log_in(route, visit, lambda _: "", Wire).transport
                except SshError as error:
                    self._failed_jumps[route] = error
                else:
                    return transport
        failure = self._failed_jumps[route]
        fault = LoginFault("jump host", route.device.name)
        raise SshError(failure.status, f"Jump host {route.device.name}: {failure}", login_fault=fault)

    @contextmanager
    def _watched(self, transport: Transport, route: Route) -> Iterator[None]:
        """Hang up on a cancel or any failure, and word the failures that Paramiko raises."""
        try:
            with self._cancellation.on_cancel(transport.abort):
                yield
        except BaseException as error:
            transport.abort()
            if self._cancellation.cancelled:
                raise cancelled() from None
            if isinstance(error, EOFError | OSError | paramiko.SSHException):
                reason = f" ({str(error).rstrip('.')})" if str(error) else ""
                raise SshError(
                    "unreachable",
                    f"{route.address} ended the connection during the login{reason}. "
                    "Check that it has SSH sessions free, and that the account may open a command line.",
                ) from None
            raise
