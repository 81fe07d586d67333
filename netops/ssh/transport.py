"""The SSH protocol, on Paramiko: which algorithms are offered, and one request for each way of logging in."""

import hmac
import logging
import threading
from collections.abc import Callable
from functools import cache

import paramiko
from paramiko.auth_handler import AuthHandler
from paramiko.packet import Packetizer
from paramiko.ssh_exception import IncompatiblePeer

from netops.ssh.failure import SshError
from netops.ssh.known_hosts import HostKey
from netops.ssh.route import Route
from netops.ssh.wire import Wire

_LEGACY = {
    "kex": ["diffie-hellman-group-exchange-sha1", "diffie-hellman-group14-sha1", "diffie-hellman-group1-sha1"],
    "keys": ["ssh-rsa"],
    "pubkeys": ["ssh-rsa"],
    "ciphers": ["aes128-cbc", "aes192-cbc", "aes256-cbc", "3des-cbc"],
    "macs": ["hmac-md5", "hmac-sha1-96", "hmac-md5-96"],
}


# Paramiko compares each packet's MAC byte by byte in Python, which is a third of the cost of receiving it.
paramiko.util.constant_time_bytes_eq = hmac.compare_digest


@cache
def _silence_libraries() -> None:
    """Paramiko logs a traceback for each failed login, and Netmiko logs unmasked output."""
    for name in ("paramiko", "netmiko"):
        logger = logging.getLogger(name)
        logger.setLevel(logging.CRITICAL + 1)
        logger.propagate = False


class _Packetizer(Packetizer):  # type: ignore[misc]
    def start_handshake(self, timeout: float) -> None:
        """`handshake` keeps the time, which saves a timer thread for each login."""


class _AuthHandler(AuthHandler):  # type: ignore[misc]
    """Asks for the authentication service once. Paramiko asks before each attempt, at which some devices hang up."""

    _requested = False

    def _request_auth(self) -> None:
        if self._requested:
            accepted = paramiko.Message()
            accepted.add_string("ssh-userauth")
            accepted.rewind()
            self._parse_service_accept(accepted)
        else:
            self._requested = True
            super()._request_auth()


class Transport(paramiko.Transport):  # type: ignore[misc]
    # The curve's standard name is the only one that some servers know; Paramiko has just its older one.
    _kex_info = paramiko.Transport._kex_info | {
        "curve25519-sha256": paramiko.Transport._kex_info["curve25519-sha256@libssh.org"]
    }
    _preferred_kex = ("curve25519-sha256", *paramiko.Transport._preferred_kex)

    def __init__(self, wire: Wire, route: Route) -> None:
        _silence_libraries()
        disabled = {} if route.device.legacy_ssh else _LEGACY
        super().__init__(wire, disabled_algorithms=disabled, packetizer_class=_Packetizer)
        self.address = route.address
        self.known_as = route.known_as
        self.methods: list[str] = []  # the ways of logging in that the server will take next
        self.wire = wire
        self._device = route.device

    @property
    def preferred_keys(self) -> tuple[str, ...]:
        """Plain keys only: a host certificate changes at each renewal."""
        return tuple(self._filter_algorithm("keys"))

    def handshake(self, known: HostKey | None, timeout: float) -> HostKey:
        if known:  # a device with several keys must show the one that is remembered
            family = "rsa" if "rsa" in known.kind else known.kind
            self._preferred_keys: tuple[str, ...] = tuple(sorted(self._preferred_keys, key=lambda k: family not in k))
        done = threading.Event()
        self.start_client(done)
        if not done.wait(timeout):
            raise SshError(
                "timeout",
                f"{self.address} answered, but did not finish the SSH handshake in {timeout:g} s. "
                "Check that this is its SSH port, or raise network.login_timeout for a slow device.",
            )
        if not self.initial_kex_done:
            raise self._handshake_error(self.get_exception())
        self.auth_handler = _AuthHandler(self)
        return HostKey(self.host_key.get_name(), self.host_key.get_base64())

    def _handshake_error(self, error: Exception | None) -> SshError:
        if not self.remote_version:
            return SshError("unreachable", f"{self.address} does not speak SSH. Check the device's port.")
        if isinstance(error, EOFError | OSError) and not self.remote_kex_init and not self.in_kex:
            return SshError("unreachable", f"{self.address} hung up at once. Check that it has SSH sessions free.")
        if isinstance(error, IncompatiblePeer) and not self._device.legacy_ssh and "version" not in str(error):
            return SshError(
                "ssh_incompatible",
                f"{self.address} offers only old or unknown SSH algorithms ({str(error).partition('(')[2]}. "
                f"To allow the old ones, set `legacy_ssh: true` for {self._device.name} in the inventory.",
            )
        if isinstance(error, EOFError | OSError | None):
            hint = "" if self._device.legacy_ssh else " An old device may need `legacy_ssh: true`."
            return SshError(
                "unreachable", f"{self.address} hung up in the SSH handshake. Check that it has sessions free.{hint}"
            )
        return SshError(
            "ssh_incompatible",
            f"The SSH handshake with {self.address} failed: {error}. "
            "Enable SSH 2 on the device, with a host key of 2,048 bits or more.",
        )

    def try_nothing(self, username: str, timeout: float) -> bool:
        """Learn the `methods`. No server counts this as a failed login."""
        return self._attempt(lambda done: self.auth_handler.auth_none(username, done), timeout)

    def try_key(self, username: str, key: paramiko.PKey, timeout: float) -> bool:
        def offer() -> bool:
            return self._attempt(lambda done: self.auth_handler.auth_publickey(username, key, done), timeout)

        if "rsa" not in key.get_name():
            return offer()
        named = self.server_extensions.get("server-sig-algs", b"")
        if not self._device.legacy_ssh:
            return (not named or b"rsa-sha2" in named) and offer()
        if offer():
            return True
        # OpenSSH may name SHA-2 signatures even when it is set to take only SHA-1.
        if b"rsa-sha2" not in named or b"ssh-rsa" not in named or "publickey" not in self.methods:
            return False
        self.server_extensions["server-sig-algs"] = b"ssh-rsa"
        try:
            return offer()
        finally:
            self.server_extensions["server-sig-algs"] = named

    def try_password(self, username: str, password: str, timeout: float) -> bool:
        """Send the password once, in one way."""
        if "password" in self.methods:
            return self._attempt(lambda done: self.auth_handler.auth_password(username, password, done), timeout)
        unsent = [password]

        def answer(_title: str, _instructions: str, prompts: list[tuple[str, bool]]) -> list[str]:
            # A further hidden question is a retry, a one-time code or a new password: none gets an answer.
            if sum(not shown for _, shown in prompts) > len(unsent):
                raise EOFError
            return [username if shown else unsent.pop() for _, shown in prompts]

        return self._attempt(lambda done: self.auth_handler.auth_interactive(username, answer, done), timeout)

    def _attempt(self, send: Callable[[threading.Event], None], timeout: float) -> bool:
        done = threading.Event()
        send(done)
        if self.is_active() and not done.wait(timeout):
            raise SshError(
                "timeout", f"{self.address} did not answer the login in {timeout:g} s. Check its AAA servers."
            )
        self.methods = getattr(self.get_exception(), "allowed_types", self.methods) if self.is_active() else []
        return bool(self.is_authenticated())

    def open_shell(self, width: int, height: int, timeout: float) -> paramiko.Channel:
        channel = self.open_session(timeout=timeout)
        # Paramiko would wait for each reply without a time limit. A refusal closes the channel, which the reader sees.
        channel._wait_for_event = lambda: None
        channel.get_pty("vt100", width, height)
        channel.invoke_shell()
        return channel

    def abort(self) -> None:
        self.wire.abort()
