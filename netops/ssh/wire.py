"""The byte stream under an SSH connection: a socket, a channel through a jump host, or a ProxyCommand."""

import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

import paramiko

from netops.ssh.failure import SshError
from netops.ssh.proxy import Proxy
from netops.ssh.route import Route

_UNACKNOWLEDGED_MS = 60_000
_FIRST_BYTES = 16  # a cipher's block


class Wire:
    """Stands in for Paramiko's socket. It reads ahead and blocks, where Paramiko would poll ten times a second."""

    def __init__(self, on_end: Callable[[], None] = lambda: None) -> None:
        self.reached = False  # something at the address answered, if only to refuse
        self._on_end = on_end
        self._stream: socket.socket | paramiko.Channel | None = None
        self._proxy: Proxy | None = None
        self._buffer = b""
        self._closed = False  # Paramiko reads this name

    def dial(self, route: Route, jump: paramiko.Transport | None, timeout: float) -> None:
        """Connect, and wait for the server's first bytes."""
        if not route.proxy_command:
            return self._dial(route, jump, timeout, None)
        with tempfile.NamedTemporaryFile(prefix="palapa-proxy-") as complaints:
            try:
                return self._dial(route, jump, timeout, complaints)
            except SshError:
                complaints.seek(0)
                said = " ".join(complaints.read(1 << 16).decode(errors="replace").split())[-300:] or "nothing"
                raise SshError(
                    "unreachable",
                    f"The ProxyCommand in ~/.ssh/config did not reach {route.address}. It said: {said.rstrip('.')}. "
                    "Try that command by hand.",
                ) from None

    def _dial(self, route: Route, jump: paramiko.Transport | None, timeout: float, stderr: IO[bytes] | None) -> None:
        deadline = time.monotonic() + timeout
        where = route.address + (f" from {route.jump.device.name}" if route.jump else "")
        check = "Check the address, the path to it and that SSH is enabled."
        try:
            self._stream = stream = self._open(route, jump, timeout, stderr)
            self.reached = True
            if not self._closed:
                stream.settimeout(max(deadline - time.monotonic(), 0.1))
                self._buffer = stream.recv(1 << 16)
                stream.settimeout(None)
            if self._buffer:
                return
            message = f"{where} closed the connection without a word. {_TURNED_AWAY}"
        except (socket.gaierror, UnicodeError):
            message = f"The name {route.host} does not resolve. Correct the device's host, or use its address."
        except TimeoutError:
            self.reached = False
            message = f"No answer from {where} in {timeout:g} s. {check}"
        except ConnectionRefusedError:
            self.reached = True
            message = f"Connection refused by {where}. Check the port and that SSH is enabled."
        except ConnectionResetError:
            self.reached = True
            message = f"{where} reset the connection. {_TURNED_AWAY}"
        except paramiko.SSHException:  # Paramiko keeps one reason for all channels, so it may be another device's
            self.reached = True
            message = f"Cannot reach {where}. {check} The jump host must allow TCP forwarding."
        except (OSError, EOFError) as error:
            message = f"Cannot reach {where}: {str(getattr(error, 'strerror', None) or error).rstrip('.')}. {check}"
        self.close()
        raise SshError("unreachable", message)

    def _open(
        self, route: Route, jump: paramiko.Transport | None, timeout: float, stderr: IO[bytes] | None
    ) -> socket.socket | paramiko.Channel:
        if jump:
            return jump.open_channel("direct-tcpip", (route.host, route.port), ("127.0.0.1", 0), timeout=timeout)
        if route.proxy_command:
            ours, theirs = socket.socketpair()
            with theirs:
                self._proxy = Proxy(route.proxy_command, theirs, stderr)
            return ours
        stream = socket.create_connection((route.host, route.port), timeout)
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # or a jump host that is lost in a suspend looks open for 15 minutes
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNACKNOWLEDGED_MS)
        return stream

    def recv(self, size: int) -> bytes:
        if not self._buffer and self._stream:
            # An idle session waits here for a packet's first bytes, and holds the buffer meanwhile.
            self._buffer = self._stream.recv(1 << 16 if size > _FIRST_BYTES else 1 << 12)
        data, self._buffer = self._buffer[:size], self._buffer[size:]
        return data

    def send(self, data: bytes) -> int:
        if self._stream is None:
            raise EOFError
        return self._stream.send(data)

    def settimeout(self, _seconds: float) -> None:
        """Reads block: `abort` ends them."""

    def abort(self) -> None:
        """Wake whoever waits on the stream. Any thread may call it; the one that reads then closes the stream."""
        self._closed = True
        with suppress(OSError, EOFError, paramiko.SSHException):
            if isinstance(self._stream, socket.socket):
                self._stream.shutdown(socket.SHUT_RDWR)
            elif self._stream:
                self._stream.close()
                self._stream.in_buffer.close()
        self._on_end()

    def close(self) -> None:
        self.abort()
        if isinstance(self._stream, socket.socket):
            self._stream.close()
        if self._proxy:
            self._proxy.end()


_TURNED_AWAY = "It may be down or out of SSH sessions, or an access list may bar this machine: check those."
