"""The lab's SSH server: one loopback port, or one loopback address, for each simulated device."""

import asyncio
import errno
import hashlib
import re
import resource
import secrets
import socket
import threading
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import asyncssh
from asyncssh.constants import MSG_IGNORE
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from netops.errors import NetopsError
from netops.inventory.device import Device
from netops.lab.quirks import Quirks
from netops.lab.simulated import SimulatedDevice
from netops.lab.terminal import Terminal

if TYPE_CHECKING:
    from netops.lab.campus import Campus

_HOST = "127.0.0.1"
_NO_QUIRKS = Quirks()
_PORT_TRIES = 5


@dataclass(slots=True)
class AccessLog:
    """What reached one device."""

    connections: int = 0
    passwords: list[bool] = field(default_factory=list)  # whether each attempt was accepted
    lines: list[str] = field(default_factory=list)  # commands, terminal settings and answers to questions


class Lab:
    """Serves from a background thread while it is entered. `quirks`, by device name, apply from the next login."""

    def __init__(
        self,
        simulated: Sequence[SimulatedDevice],
        latency: float = 0.0,
        *,
        quirks: Mapping[str, Quirks] | None = None,
        password: str | None = None,
    ) -> None:
        self.username = "netops"
        self.password = password or f"lab-{secrets.token_hex(6)}"
        self.latency = latency
        self.quirks = dict(quirks or {})
        self.records = {device.name: AccessLog() for device in simulated}
        self._simulated = list(simulated)
        self._described = [
            Device(device.name, _HOST, device.platform, username=self.username, credential="lab")
            for device in simulated
        ]
        self._campus: Campus | None = None
        self._at: dict[tuple[str, int], SimulatedDevice] = {}
        self._places: dict[str, tuple[str, int]] = {}
        self._listeners: list[asyncio.Server] = []
        self._transports: set[asyncssh.SSHServerConnection | asyncio.Transport] = set()

    @classmethod
    def of_campus(cls, campus: "Campus", latency: float = 0.0, **options: Any) -> Self:
        from netops.lab.render import simulate

        lab = cls(simulate(campus), latency, **options)
        lab._campus, nodes = campus, campus.nodes
        lab._described = [replace(d, site=nodes[d.name].site, role=nodes[d.name].role) for d in lab._described]
        return lab

    @property
    def devices(self) -> list[Device]:
        """The inventory entries that reach the devices, once the lab is serving."""
        return [replace(d, host=self._places[d.name][0], port=self._places[d.name][1]) for d in self._described]

    def use_own_addresses(self) -> None:
        """Serve each device on an address of its own too, all on one port. A campus then announces those addresses."""
        if all(host == _HOST for host, _ in self._places.values()):
            try:
                self._call(self._listen_on_own_addresses())
            except OSError as error:
                raise NetopsError(
                    f"Cannot give the lab's devices addresses from {_own_address(0)} on: {error.strerror}. "
                    "Linux has them all. On macOS, add each with `sudo ifconfig lo0 alias ADDRESS`."
                ) from None
        if self._campus:
            for name, (host, _) in self._places.items():
                self._campus.nodes[name].announced = host

    @property
    def open_connections(self) -> int:
        return len(self._transports)

    def received(self, name: str) -> list[str]:
        """Every line that was typed at a device, in order."""
        return list(self.records[name].lines)

    def drop_connections(self) -> None:
        """Cut every open connection, as an idle timer or a reboot does."""
        self._call(self._drop())

    def black_hole(self, name: str) -> None:
        """From now on a device hears nothing, in open sessions or new ones, and none of them is closed."""
        self.quirks[name] = Quirks(silent=True)
        self._call(self._stop_hearing(name))

    def change_host_key(self) -> None:
        """Give the devices a new host key, as replacing the hardware does."""
        self._options = self._server_options(secrets.token_bytes(32))

    def __enter__(self) -> Self:
        _allow_open_files(3 * len(self._simulated) + 1024)
        # The key is the same in every run, because ports are reused and clients remember keys by port.
        self._options = self._server_options(hashlib.sha256(b"palapa lab").digest())
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="lab", daemon=True)
        self._thread.start()
        try:
            self._call(self._listen())
        except OSError as error:
            self.__exit__()
            raise NetopsError(
                f"Cannot serve {len(self._simulated)} lab devices: {error.strerror}. Ask for fewer, or raise ulimit -n."
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._call(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, work: Coroutine[None, None, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _server_options(self, key_seed: bytes) -> asyncssh.SSHServerConnectionOptions:
        key = Ed25519PrivateKey.from_private_bytes(key_seed).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.OpenSSH, serialization.NoEncryption()
        )
        return asyncssh.SSHServerConnectionOptions(
            server_factory=partial(_Login, self),
            process_factory=self._serve,
            server_host_keys=[asyncssh.import_private_key(key)],
            line_editor=False,
            errors="replace",
            gss_host=None,
            agent_forwarding=False,
        )

    async def _listen(self) -> None:
        for device in self._simulated:
            await self._serve_on(socket.create_server((_HOST, 0)), device)

    async def _listen_on_own_addresses(self) -> None:
        for listener, device in zip(_on_one_port(len(self._simulated)), self._simulated, strict=True):
            await self._serve_on(listener, device)

    async def _serve_on(self, listener: socket.socket, device: SimulatedDevice) -> None:
        place = self._places[device.name] = listener.getsockname()
        self._at[place] = device
        self._listeners.append(await self._loop.create_server(partial(self._accept, device), sock=listener))

    def _accept(self, device: SimulatedDevice) -> asyncio.Protocol:
        self.records[device.name].connections += 1
        if not device.reachable:
            return _Unreachable()
        if self.quirks.get(device.name, _NO_QUIRKS).silent:
            return _Silent(self._transports)
        # asyncssh.listen would rebuild the options for each port, which takes seconds for a large campus.
        return _Connection(self._loop, self._options)

    async def _serve(self, process: asyncssh.SSHServerProcess[str]) -> None:
        device = self._at[process.get_extra_info("sockname")]
        quirks = self.quirks.get(device.name, _NO_QUIRKS)
        await Terminal(process, device, quirks, self.latency, self.records[device.name].lines).serve()

    async def _drop(self) -> None:
        for transport in list(self._transports):
            transport.abort()
        await asyncio.sleep(0)

    async def _stop_hearing(self, name: str) -> None:
        for each in self._transports:
            if isinstance(each, _Connection) and self._at[each.get_extra_info("sockname")].name == name:
                each.deaf = True

    async def _stop(self) -> None:
        for listener in self._listeners:
            listener.close()
        await self._drop()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class _Connection(asyncssh.SSHServerConnection):
    deaf = False

    def data_received(self, data: bytes, datatype: int | None = None) -> None:
        if not self.deaf:
            super().data_received(data, datatype)

    def send_packet(self, pkttype: int, *args: bytes, **options: Any) -> None:
        # asyncssh puts an empty packet before each real one, which doubles the work at both ends.
        if pkttype != MSG_IGNORE:
            super().send_packet(pkttype, *args, **options)


class _Login(asyncssh.SSHServer):
    def __init__(self, lab: Lab) -> None:
        self._lab = lab

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._device = self._lab._at[conn.get_extra_info("sockname")]
        self._quirks = self._lab.quirks.get(self._device.name, _NO_QUIRKS)
        self._lab._transports.add(conn)

    def connection_lost(self, exc: Exception | None) -> None:
        self._lab._transports.discard(self._connection)

    def password_auth_supported(self) -> bool:
        return self._quirks.plain_password

    def kbdint_auth_supported(self) -> bool:
        return self._quirks.keyboard_interactive

    def get_kbdint_challenge(
        self, username: str, lang: str, submethods: str
    ) -> tuple[str, str, str, list[tuple[str, bool]]]:
        return "", "", "", [("Password: ", False)]

    def validate_kbdint_response(self, username: str, responses: Sequence[str]) -> bool:
        return self.validate_password(username, "".join(responses))

    def validate_password(self, username: str, password: str) -> bool:
        if self._device.platform == "mikrotik_routeros":
            username = re.sub(r"\+(?:[cte]|\d+[wh])*$", "", username)  # one set of terminal options
        accepted = (username, password) == (self._lab.username, self._quirks.password or self._lab.password)
        self._lab.records[self._device.name].passwords.append(accepted)
        return accepted


class _Unreachable(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


class _Silent(asyncio.Protocol):
    def __init__(self, transports: set[Any]) -> None:
        self._transports = transports

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport
        self._transports.add(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transports.discard(self._transport)


def _own_address(index: int) -> str:
    return f"127.1.{index // 250}.{index % 250 + 1}"


def _on_one_port(number: int, tries: int = _PORT_TRIES) -> list[socket.socket]:
    """A port that is free on the first address may be taken on another."""
    listeners: list[socket.socket] = []
    try:
        with ExitStack() as opened:
            for index in range(number):
                port = listeners[0].getsockname()[1] if listeners else 0
                listeners.append(opened.enter_context(socket.create_server((_own_address(index), port))))
            opened.pop_all()
    except OSError as error:
        if error.errno != errno.EADDRINUSE or tries == 1:
            raise
        return _on_one_port(number, tries - 1)
    return listeners


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
