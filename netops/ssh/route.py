"""Where a device is and how to get there: the inventory first, then ~/.ssh/config."""

import getpass
import glob
import re
import shlex
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

import paramiko

from netops.files.text import MAX_BYTES
from netops.inventory import Inventory
from netops.inventory.device import Device
from netops.ssh.failure import SshError

_MOST_HOPS = 8


@dataclass(frozen=True, slots=True)
class Route:
    device: Device
    host: str
    port: int
    username: str | None = None
    key_files: tuple[str, ...] = ()
    spare_key: str | None = None  # for a jump host that has no key of its own: that of the device behind it
    only_named_keys: bool = False
    host_key_alias: str | None = None
    proxy_command: str | None = None
    jump: "Route | None" = None

    @property
    def address(self) -> str:
        return f"{self.host} port {self.port}"

    @property
    def known_as(self) -> str:
        """Its name among the remembered host keys. Sites behind different jump hosts may use the same addresses."""
        name = self.host if self.port == 22 else f"[{self.host}]:{self.port}"
        return self.host_key_alias or (f"{self.jump.known_as}>{name}" if self.jump else name)


class _Config(paramiko.SSHConfig):  # type: ignore[misc]
    # Paramiko would fill in ProxyCommand's %p and %r from the file alone, and miss what the inventory says.
    TOKENS_BY_CONFIG_KEY = paramiko.SSHConfig.TOKENS_BY_CONFIG_KEY | {"proxycommand": []}


@lru_cache(maxsize=1)
def _parsed(text: str) -> paramiko.SSHConfig:
    return _Config.from_text(text)


class Routes:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._path = Path.home() / ".ssh" / "config"
        self._config: paramiko.SSHConfig | None = None
        self._problem: Exception | None = None
        try:
            if self._path.is_file():
                self._config = _parsed(self._read(self._path, depth=0))
        except (OSError, ValueError, RuntimeError, paramiko.SSHException) as error:  # RuntimeError: `~nobody`
            self._problem = error

    def to(self, device: Device, behind: tuple[str, ...] = ()) -> Route:
        if device.name in behind or len(behind) > _MOST_HOPS:
            chain = " -> ".join([*behind, device.name])
            raise SshError("unreachable", f"The jump hosts form a loop: {chain}. Remove one `jump` or ProxyJump.")
        options = self._options(device.host)
        jump = None
        for hop in map(str.strip, (device.jump or options.get("proxyjump", "none")).split(",")):
            # `defaults` and `Host *` name a jump host for every host, that one included.
            if hop.casefold() in ("none", device.name.casefold()):
                break
            next_hop = self._jump_host(hop)
            # Only the first hop of a chain is reached its own way.
            if jump:
                jump = replace(self.to(replace(next_hop, jump="none")), jump=jump, proxy_command=None)
            else:
                jump = self.to(next_hop, (*behind, device.name))
            if not jump.key_files:
                jump = replace(jump, spare_key=device.key_file)
        route = Route(
            device,
            host=options.get("hostname", device.host),
            port=device.port or int(options.get("port", 22)),
            username=device.username or options.get("user"),
            key_files=(device.key_file,) if device.key_file else tuple(options.get("identityfile", ())),
            only_named_keys=options.get("identitiesonly", "").lower() == "yes",
            host_key_alias=options.get("hostkeyalias"),
            jump=jump,
        )
        command = None if jump else options.get("proxycommand")
        return replace(route, proxy_command=_filled_in(command, route)) if command else route

    def _options(self, host: str) -> paramiko.SSHConfigDict:
        try:
            if self._problem:
                raise ValueError(self._problem)
            options = self._config.lookup(host) if self._config else paramiko.SSHConfigDict()
            int(options.get("port", 22))
        except (ValueError, KeyError, paramiko.SSHException) as error:
            raise SshError("unreachable", f"Cannot use {self._path}: {error}. Correct that file.") from None
        return options

    def _jump_host(self, hop: str) -> Device:
        if device := self._inventory.get(hop):
            return device
        try:
            parts = urlsplit("//" + hop.removeprefix("ssh://"))
            port = parts.port
            host = parts.netloc.rpartition("@")[2]  # not `hostname`, which lower-cases an alias
            host = (host if port is None else host.rpartition(":")[0]).strip("[]")
            if not host:
                raise ValueError
        except ValueError:
            raise SshError(
                "unreachable", f"The jump host {hop!r} is not a device, an SSH alias or [user@]host[:port]. Correct it."
            ) from None
        return Device(hop, host, platform="", port=port, username=parts.username)

    def _read(self, path: Path, depth: int) -> str:
        """The file with its Include lines filled in, which Paramiko does not do."""
        if depth > _MOST_HOPS:
            raise ValueError("its Include lines form a loop")
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"{path} passes the limit of {MAX_BYTES // 2**20} MB")
        lines, section = [], "Host *"
        for line in path.read_text(encoding="utf-8-sig", errors="replace").splitlines():
            keyword, *rest = line.replace("=", " ", 1).split(None, 1) or [""]
            if keyword.lower() in ("host", "match"):
                section = line
            if keyword.lower() != "include":
                lines.append(line)
                continue
            for pattern in shlex.split("".join(rest), comments=True):
                found = glob.glob(str(self._path.parent / Path(pattern).expanduser()))  # noqa: PTH207 - it is absolute
                for name in sorted(found):
                    lines += [self._read(Path(name), depth + 1), section]
        return "\n".join(lines)


def _filled_in(command: str, route: Route) -> str:
    tokens = {
        "h": route.host,
        "n": route.device.host,
        "p": route.port,
        "r": route.username or getpass.getuser(),
        "%": "%",
    }
    return re.sub("%([hnpr%])", lambda token: shlex.quote(str(tokens[token[1]])), command)
