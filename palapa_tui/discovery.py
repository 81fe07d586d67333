"""Setting a discovery up, for the command line and the dashboard: its seed, its login, and where its finds are kept."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from netops.credentials import Login, credential_name
from netops.discovery.scope import Scope
from netops.discovery.walk import Target, Walk
from netops.errors import CredentialError, InputError, NetopsError
from netops.inventory import Device, Inventory, add_devices, make_device, with_defaults
from netops.inventory.entry import EntryError
from netops.job import Job
from netops.platform_registry import PLATFORMS
from netops.ssh.route import Routes
from palapa_tui.runtime import Runtime

_INHERITED = (
    "port", "username", "credential", "username_env", "password_env", "enable_env", "key_file", "jump", "legacy_ssh",
)  # fmt: skip
KEYS = (*_INHERITED, "passwordless_enable", "site", "role", "tags")
_SSH_PORT = 22


class Discovery:
    """`seed` is a device's name or `address[:port]`. `keys` are inventory keys for the devices that are found.

    `notes` gains what the user should be told at the end.
    """

    def __init__(self, runtime: Runtime, seed: str, within: str, keys: Mapping[str, Any]) -> None:
        try:
            self._scope = Scope(within)
        except InputError as error:
            raise EntryError("within", str(error)) from None
        self.notes: list[str] = []
        self._runtime, self._path = runtime, runtime.inventory_path
        self._unstored: Login | None = None
        self._before = Login()
        if runtime.demo:
            self._start_demo_from(seed, keys)
        runtime.reload_inventory()
        given = {key: keys[key] for key in KEYS if keys.get(key)}
        listed = runtime.inventory.get(seed) or self._listed_at(self._addressed(seed, given))
        if listed:
            inherited = {key: value for key in _INHERITED if (value := getattr(listed, key))}
            if given.keys() & {"credential", "password_env", "key_file"}:
                inherited = {
                    key: value for key, value in inherited.items() if key not in ("credential", "password_env")
                }
            elif not listed.password_env or runtime.credentials.lookup(replace(listed, password_env=None)).password:
                inherited["credential"] = credential_name(listed)
            given = inherited | given
        login = self._addressed(listed.host if listed else seed, given)
        if not (login.credential or login.password_env):
            # Without one, a password would be looked for under a name that the device has chosen.
            login = replace(login, credential=f"discovered-{login.host}")
        with suppress(NetopsError):  # the login tells of a broken ~/.ssh/config
            port = Routes(runtime.inventory).to(login).port
            login = login if port == _SSH_PORT else replace(login, port=port)
        self.login, self._listed = login, listed

    @property
    def lacks_password(self) -> bool:
        return not (self.login.key_file or self._runtime.credentials.lookup(self.login).password)

    def use(self, typed: Login) -> None:
        """Hold a password. It is stored once a device has accepted it, so a wrong one replaces none."""
        if self.login.password_env and self._runtime.config.env.get(self.login.password_env):
            self.notes.append(f"{self.login.password_env} is set, so that variable is used in place of the password.")
            return
        name = credential_name(self._listed) if self._listed else f"discovered-{self.login.host}"
        username = self.login.username or (None if self.login.username_env else typed.username)
        self.login = replace(self.login, credential=self.login.credential or name, username=username)
        self._before = self._runtime.credentials.lookup(replace(self.login, password_env=None, enable_env=None))
        self._unstored = typed if typed.password else typed | self._before
        self._runtime.credentials.hold(credential_name(self.login), self._unstored)

    def forget_password(self) -> None:
        """Unless a device has accepted it, go back to the one that was in use."""
        if self._unstored:
            self._runtime.credentials.hold(credential_name(self.login), self._before)

    def walk(self, job: Job) -> Walk:
        seed = Target(self._listed or self.login, listed=bool(self._listed))
        return Walk(self._runtime.network, seed, self.login, self._scope, self._save, job, bool(self._unstored))

    def _start_demo_from(self, seed: str, keys: Mapping[str, Any]) -> None:
        """The demo's inventory loses all but the seed, so that there is something to find."""
        lab = self._runtime.served_demo.lab
        if keys.get("jump") or not all(network.is_loopback for network in self._scope.networks):
            raise EntryError("within", "The demo's devices are within 127.0.0.0/8, and it connects to nothing else.")
        if not Inventory(lab.devices).get(seed):
            raise EntryError("seed", f"In the demo, the seed is a device's name, such as {lab.devices[0].name}.")
        lab.use_own_addresses()
        self._path.unlink(missing_ok=True)
        add_devices(self._path, filter(None, [Inventory(lab.devices).get(seed)]))

    def _addressed(self, address: str, keys: Mapping[str, Any]) -> Device:
        try:
            device = make_device({**keys, "name": "seed", "host": address, "platform": PLATFORMS[0]})
        except EntryError as error:
            if error.key != "host":
                raise
            raise EntryError(
                "seed", "The seed is a device of the inventory, or an address such as 192.0.2.1:22."
            ) from None
        return with_defaults(self._path, replace(device, name=device.host))

    def _listed_at(self, seed: Device) -> Device | None:
        def place(device: Device) -> tuple[str, int]:
            return device.host.casefold(), device.port or _SSH_PORT

        there = [each for each in self._runtime.inventory if place(each)[0] == place(seed)[0]]
        there = [each for each in there if not seed.jump or each.jump == seed.jump]
        exact = next((each for each in there if place(each) == place(seed)), None)
        return exact or (there[0] if len(there) == 1 and not seed.port else None)

    def _save(self, new: Sequence[Device], accepted: Sequence[Device]) -> None:
        name = credential_name(self.login)
        if self._unstored and name in map(credential_name, accepted):
            typed, self._unstored = self._unstored, None
            try:
                self._runtime.credentials.set(name, typed)
                self.notes.append(f"The password is in the keyring, as {name}.")
            except CredentialError as error:
                self.notes.append(f"The password is held until exit. {error}")
        if new:
            add_devices(self._path, map(self._without_defaults(), new))
            self._runtime.reload_inventory()

    def _without_defaults(self) -> Callable[[Device], Device]:
        """What the file's defaults give is left to them."""
        bare = Device(self.login.name, self.login.host, self.login.platform)
        usual = asdict(with_defaults(self._path, bare))
        return lambda device: replace(
            device, **{key: getattr(bare, key) for key in KEYS if getattr(device, key) == usual[key]}
        )
