"""Choosing among a variable, memory, the keyring and a prompt."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from netops.credentials import os_keyring
from netops.credentials.login import Login, credential_name
from netops.errors import LACKS_PASSWORD, CredentialError, InputError
from netops.inventory.device import Device
from netops.text import strip_controls
from netops.wording import count

_UNATTENDED_SECONDS = 5
_ATTENDED_SECONDS = 30  # time to answer the desktop's unlock dialog
_REMEMBER_SECONDS = 60  # a failed keyring or a cancelled prompt is not tried again for each device of a sweep
_SKIPPING_SECONDS = 10  # after a cancelled prompt, or a device skipped for it, the same sweep is taken to be asking
_SWITCHED_OFF = "the keyring is not used in this mode"
_ALTERNATIVES = "name a variable with `password_env` or an SSH key with `key_file` in the inventory"


# Given the text to show and an offer to use the password for more devices: the password, and whether that is taken.
SharedPrompt = Callable[[str, str], tuple[str, bool] | None]


class Credentials:
    """Safe to share between threads. `prompt` gets the text to show, and returns the password or None.

    `shared_prompt` takes its place where other `devices` with that user name lack a password too.
    `revision` rises whenever a password is given or forgotten.
    """

    def __init__(
        self,
        keyring: bool = True,
        env: Mapping[str, str] | None = None,
        prompt: Callable[[str], str | None] | None = None,
    ) -> None:
        self.prompt = prompt
        self.shared_prompt: SharedPrompt | None = None
        self.devices: Callable[[], Iterable[Device]] = tuple
        self.revision = 0
        self._keyring = keyring
        self._env = os.environ if env is None else env
        self._held: dict[str, Login] = {}
        self._typed: dict[str, Login] = {}
        self._stored: dict[str, Login | None] = {}
        self._declined_until: dict[str, float] = {}
        self._skipping_until = 0.0
        self._keyring_fault = None if keyring else _SWITCHED_OFF
        self._keyring_retry = 0.0
        self._keyring_lock = threading.Lock()
        self._prompt_lock = threading.Lock()

    def lookup(self, device: Device) -> Login:
        """Each part from the variable that the device names, else memory, else the keyring. Never prompts."""
        name = credential_name(device)
        username, password, enable = (
            self._env.get(variable) or None if variable else None
            for variable in (device.username_env, device.password_env, device.enable_env)
        )
        login = Login(username or device.username, password, enable)
        login |= self._held.get(name, Login()) | self._typed.get(name, Login())
        if login.password is None or not login.username or (device.credential and not login.enable):
            login |= self._from_keyring(name) or Login()
        return login

    def named_user(self, device: Device) -> str | None:
        """The username in the variable that the device names. The keyring is not opened."""
        return self._env.get(device.username_env) or None if device.username_env else None

    def ask(self, device: Device, may_prompt: bool = True) -> Login:
        """Like `lookup`, but a missing password is prompted for, once a credential, and held until exit."""
        name = credential_name(device)
        if (login := self.lookup(device)).password is not None:
            return login
        with self._prompt_lock:
            self._stored.pop(name, None)  # another process may have stored it since, as the message below advises
            if (login := self.lookup(device)).password is not None:
                return login
            cause = self._why_missing(device)
            if self.prompt and may_prompt and time.monotonic() >= self._declined_until.get(name, 0):
                if time.monotonic() >= self._skipping_until and self._prompt_for(device, login, cause, self.prompt):
                    return login | self._typed[name]
                self._declined_until[name] = time.monotonic() + _REMEMBER_SECONDS
                self._skipping_until = time.monotonic() + _SKIPPING_SECONDS
        # The devices that share a credential also share this message.
        whose = f"the credential {name}" if device.credential else name
        raise CredentialError(f"{LACKS_PASSWORD} {whose}: {cause}. To give one, {self._fix(device)}.")

    def _prompt_for(self, device: Device, login: Login, cause: str, prompt: Callable[[str], str | None]) -> bool:
        name = credential_name(device)
        who = f"{login.username} on {device.name}" if login.username else device.name
        shared = f" (credential {name})" if device.credential else ""
        text = f"{cause[0].upper()}{cause[1:]}. To go without this prompt, {self._fix(device)}.\n"
        text = strip_controls(f"{text}Password for {who}{shared}, kept until exit: ")
        if self.shared_prompt and (others := self._also_lacking(name, login.username)):
            user = f"as {login.username}" if login.username else "with no user name"
            offer = f"Also for {count(len(others), 'other device')} without a password, {user}"
            password, taken = self.shared_prompt(text, strip_controls(offer)) or ("", False)
        else:
            password, taken, others = prompt(text) or "", False, []
        if password:
            names = [name, *map(credential_name, others if taken else ())]
            self._typed |= dict.fromkeys(names, Login(password=password))
            self.revision += 1
        return bool(password)

    def _also_lacking(self, name: str, username: str | None) -> list[Device]:
        return [
            each
            for each in self.devices()
            if credential_name(each) != name
            and not each.key_file
            and (self.named_user(each) or each.username) == username
            and self.lookup(each).password is None
        ]

    def correction(self, device: Device, variable: str | None) -> str:
        """How to replace a rejected secret. While `variable` is set, what the keyring holds makes no difference."""
        if variable and self._env.get(variable):
            return f"Correct the variable {variable}."
        store = f"Store the right one with `palapa credentials set {credential_name(device)}`"
        return f"{store}, or set the variable {variable}." if variable else f"{store}."

    def rejected(self, device: Device) -> None:
        """Forget a typed password, and read the keyring afresh next time in case it has been put right."""
        if self._typed.pop(credential_name(device), None):
            self.revision += 1
        self._stored.pop(credential_name(device), None)

    def hold(self, name: str, login: Login) -> None:
        """Keep `login` in memory until exit."""
        self._held[name] = login
        self.revision += 1

    def in_memory(self) -> dict[str, Login]:
        """What has been held or typed, by credential: all that another process cannot look up for itself."""
        held, typed = dict(self._held), dict(self._typed)
        return {name: held.get(name, Login()) | typed.get(name, Login()) for name in held | typed}

    def hold_only(self, logins: Mapping[str, Login]) -> None:
        """Take over what another process has in memory. It may have changed the keyring too."""
        self._held = dict(logins)
        with self._keyring_lock:
            self._stored.clear()

    def set(self, name: str, login: Login) -> None:
        """Store `login` in the keyring, in place of any under that name."""
        if not name.strip() or not name.isprintable() or len(name) > 255:
            raise InputError("A credential's name is one line of at most 255 characters, such as `campus`.")
        with self._managing(f"store {name}"):
            os_keyring.write(name, login, self._seconds)
            self._forget(name)

    def get(self, name: str) -> Login | None:
        """What the keyring holds under `name`."""
        with self._managing(f"read {name}"):
            return os_keyring.read(name, self._seconds)

    def remove(self, name: str) -> None:
        with self._managing(f"remove {name}"):
            found = os_keyring.delete(name, self._seconds)
            self._forget(name)
        if not found:
            raise InputError(f"The keyring has no credential named {name!r}. See `palapa credentials list`.")

    def list(self) -> list[str]:
        """The names in the keyring."""
        with self._managing("list the credentials"):
            return os_keyring.names(self._seconds)

    @property
    def _seconds(self) -> float:
        return _ATTENDED_SECONDS if self.prompt else _UNATTENDED_SECONDS

    def _forget(self, name: str) -> None:
        for memory in (self._held, self._typed, self._stored, self._declined_until):
            memory.pop(name, None)
        self.revision += 1

    @contextmanager
    def _managing(self, action: str) -> Iterator[None]:
        with self._keyring_lock:
            try:
                if not self._keyring:
                    raise CredentialError(_SWITCHED_OFF)
                yield
            except CredentialError as cause:
                raise CredentialError(
                    f"Cannot {action}: {cause}. Start or unlock the keyring, or {_ALTERNATIVES}. "
                    "On a terminal, Palapa also prompts for a password and keeps it until exit."
                ) from None
            self._keyring_fault, self._keyring_retry = None, 0.0

    def _from_keyring(self, name: str) -> Login | None:
        with self._keyring_lock:
            if name in self._stored or not self._keyring or time.monotonic() < self._keyring_retry:
                return self._stored.get(name)
            try:
                login = self._stored[name] = os_keyring.read(name, self._seconds)
            except CredentialError as cause:
                self._keyring_fault, self._keyring_retry = str(cause), time.monotonic() + _REMEMBER_SECONDS
                return None
            self._keyring_fault = None
            return login

    def _why_missing(self, device: Device) -> str:
        cause = self._keyring_fault or f"the keyring has no password under {credential_name(device)}"
        return f"the variable {device.password_env} is not set, and {cause}" if device.password_env else cause

    def _fix(self, device: Device) -> str:
        if not self._keyring_fault:
            return f"run `palapa credentials set {credential_name(device)}`, or {_ALTERNATIVES}"
        return f"unlock the keyring, or {_ALTERNATIVES}" if "locked" in self._keyring_fault else _ALTERNATIVES
