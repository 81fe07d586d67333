"""The forms that add or edit a device, and set a password."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.widgets import Input

from netops.credentials import Login, credential_name
from netops.errors import CredentialError, NetopsError
from netops.inventory import Device, add_devices, make_device, update_device, with_defaults
from netops.inventory.entry import KEYS, EntryError
from netops.platform_registry import PLATFORMS
from netops.rows import cell_text
from netops.wording import count, some
from palapa_tui.dashboard.widgets.form import Form, Values
from palapa_tui.runtime import Runtime

_FIELDS = {
    "name": ("Name", "sw-9, or all: sw-9 192.0.2.9 ios site=north"),
    "host": ("Address", "an IP address or a host name"),
    "platform": ("Platform", "routeros, icx, ios…; if empty, a login detects it"),
    "username": ("Username", "the inventory's default"),
    "password": ("Password", "optional: asked for when it is needed"),
    "enable": ("Enable secret", "optional"),
    "site": ("Site", "optional"),
    "role": ("Role", "optional"),
    "tags": ("Tags", "optional, with commas between"),
    "port": ("SSH port", "22"),
    "credential": ("Credential", "a name under which devices share a password"),
    "key_file": ("SSH key file", "optional"),
    "jump": ("Jump host", "optional: user@host:port"),
    "legacy_ssh": ("Legacy SSH", "no; yes allows SHA-1 key exchange and ssh-rsa"),
}
_SECRETS = ("password", "enable")
_KEYS = [key for key in _FIELDS if key not in _SECRETS]
_IN_A_LINE = ("name", "host", "platform", "site")
_TRIAL = "palapa-form"  # the credential under which a password is held while it is tried and not yet saved


class _LoginForm(Form):
    """A form with a password, which says where that will be kept."""

    def __init__(self, runtime: Runtime, title: str, keys: str, remark: str = "") -> None:
        super().__init__(title, keys)
        self._runtime, self._preface = runtime, remark

    def on_mount(self) -> None:
        self._tell_where_kept()

    @work(group="keyring")
    async def _tell_where_kept(self) -> None:
        await self.drawn()  # the first use of the keyring imports much
        try:
            await asyncio.to_thread(lambda: self._runtime.credentials.get(_TRIAL))
        except CredentialError:
            cause = "The demo uses no keyring" if self._runtime.demo else "No keyring can be used here"
            self.remark.say(f"{self._preface}{cause}, so a password is held until exit.")
        else:
            self.remark.say(f"{self._preface}A password goes to the OS keyring, never to a file.")

    def _keep(self, device: Device, typed: Login) -> str:
        """Where the password went. What was not typed stays as it was."""
        credentials, name = self._runtime.credentials, credential_name(device)
        login = typed | credentials.lookup(replace(device, password_env=None, enable_env=None))
        self._runtime.forget_rejections()
        try:
            credentials.set(name, login)
        except CredentialError:
            credentials.hold(name, login)
            return "The password is held until exit."
        return "The password is in the keyring."


class DeviceForm(_LoginForm):
    """Edits `device`, or adds one. The answer says what was done, and `saved` is then the device's name."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+t", "test", "Test the login", id="form.test")]

    def __init__(self, runtime: Runtime, device: Device | None = None, given: Values | None = None) -> None:
        title = f"Edit {device.name}" if device else "Not in the inventory. Add it?" if given else "Add a device"
        title += " (demo)" if runtime.demo else ""
        super().__init__(runtime, title, "Enter save · Ctrl+T test · Tab next · Esc cancel")
        self.saved = ""
        self._device = device
        values = {key: cell_text(getattr(device, key) or None) for key in _KEYS} if device else given or {}
        for key, (label, hint) in _FIELDS.items():
            hint = "unchanged" if device and key in _SECRETS else hint
            self.add(key, label, hint, values.get(key, ""), secret=key in _SECRETS)

    def submit(self) -> None:
        if self._spread():
            super().submit()

    def action_test(self) -> None:
        if self._spread():
            self.attempt(self._test, "Logging in…", lambda outcome: self.remark.say(outcome, "$text-success"))

    def save(self, values: Values) -> str:
        path, old = self._runtime.inventory_path, self._device
        device = self._described(values)
        detected = not old and self._enable_is_passwordless(device, values)
        if self._answered:  # Escape came during a login
            return ""
        if old:
            changes = {key: getattr(device, key) for key in _KEYS if getattr(device, key) != getattr(old, key)}
            if credential_name(device) != credential_name(old) and not (device.credential or old.credential):
                stored = self._runtime.credentials.lookup(replace(old, password_env=None)).password
                changes |= {"credential": old.name} if stored else {}  # it is stored under the former name
            update_device(path, old.name, **changes)
        else:
            add_devices(path, [replace(device, passwordless_enable=detected)])
        self.saved = device.name
        loaded = self._runtime.reload_inventory().get(device.name) or device
        kept = self._keep(loaded, _typed(values)) if values["password"] or values["enable"] else ""
        done = f"{'Saved' if old else 'Added'} {device.name}."
        enable = "Its enable needs no password." if detected else ""
        return " ".join(filter(None, (done, enable, kept, "t tests its login.")))

    def _enable_is_passwordless(self, device: Device, values: Values) -> bool:
        """A device that cannot be logged in to is added all the same."""
        with suppress(NetopsError), self._on_trial(device, values) as trial:
            if _detects_platform(values) or trial.key_file or self._runtime.credentials.lookup(trial).password:
                return self._runtime.network.detect_passwordless_enable(trial)
        return False

    def _spread(self) -> bool:
        """Share a one-line entry out among the fields. False if that cannot be done."""
        words = self.fields["name"].value.split()
        if self.fields["host"].value.strip() or len(words) < 2:
            return True
        named = {key.lower(): value for key, equals, value in (word.partition("=") for word in words) if equals}
        bare = [word for word in words if "=" not in word]
        if not bare or len(bare) > len(_IN_A_LINE) or named.keys() - set(_KEYS):
            self.complain("name", "Write a line as: name address platform site, then any of role=, tags=, username=.")
            return False
        with self.prevent(Input.Changed):
            for key, value in (dict(zip(_IN_A_LINE, bare, strict=False)) | named).items():
                self.fields[key].value = value
                self.fields[key].cursor_position = len(value)
        return True

    def _described(self, values: Values) -> Device:
        known = not _detects_platform(values)
        device = make_device({key: values[key] for key in _KEYS} | ({} if known else {"platform": PLATFORMS[0]}))
        if self._device:
            device = replace(device, **{key: getattr(self._device, key) for key in KEYS if key not in _KEYS})
        taken = self._runtime.inventory.get(device.name)
        if taken and not (self._device and taken.name == self._device.name):
            raise EntryError("name", f"The inventory already has {taken.name}. Choose another name.")
        if known:
            return device
        try:
            with self._on_trial(device, values) as trial:
                return replace(device, platform=self._runtime.network.detect_platform(trial))
        except NetopsError as error:
            raise EntryError("platform", f"Name the platform, as it was not detected: {_cause(str(error))}") from None

    def _test(self, values: Values) -> str:
        device = self._described(values)
        with self._on_trial(device, values) as trial:
            (result,) = self._runtime.network.test([trial])
        if result.status != "ok":
            fields = {"auth_failed": "password", "skipped": "password", "ssh_incompatible": "legacy_ssh"}
            raise EntryError(fields.get(result.status, "host"), _cause(result.error or result.status))
        return f"✓ Logged in to {device.name} ({device.platform}) in {result.duration:.1f} s. Enter saves it."

    @contextmanager
    def _on_trial(self, device: Device, values: Values) -> Iterator[Device]:
        """The device as it would load, with the typed password, which replaces no other until it is saved."""
        credentials, device = self._runtime.credentials, with_defaults(self._runtime.inventory_path, device)
        if not (values["password"] or values["enable"]):
            yield device
            return
        credentials.hold(_TRIAL, _typed(values) | credentials.lookup(device))
        try:
            yield replace(device, credential=_TRIAL, password_env=None, enable_env=None)
        finally:
            credentials.hold(_TRIAL, Login())


class CredentialsForm(_LoginForm):
    """Sets one password for `devices`, and so for all that share a credential with them."""

    def __init__(self, runtime: Runtime, devices: Sequence[Device]) -> None:
        self._owners = {credential_name(device): device for device in devices}
        others = sum(credential_name(device) in self._owners for device in runtime.inventory) - len(devices)
        remark = f"{count(others, 'other device')} will use it too, through a shared credential. " if others > 0 else ""
        if variables := {each.password_env for each in devices if runtime.config.env.get(each.password_env or "")}:
            remark += f"While {some(map(str, variables), 2)} is set, that variable is used instead. "
        title = f"Password for {some([device.name for device in devices], 2)}"
        super().__init__(runtime, title, "Enter save and test · Tab next · Esc cancel", remark)
        self.add("password", "Password", secret=True)
        self.add("enable", "Enable secret", "optional; if empty, it stays as it is", secret=True)
        if not all(device.username for device in devices):
            self.add("username", "Username", "for devices that name none")

    def save(self, values: Values) -> str:
        if not (values["password"] or values["enable"]):
            raise EntryError("password", "Type the password, or press Escape to leave it as it is.")
        return [self._keep(device, _typed(values)) for device in self._owners.values()][-1]


def _detects_platform(values: Values) -> bool:
    return values["platform"].lower() in ("", "auto")


def _typed(values: Values) -> Login:
    return Login(values.get("username") or None, values["password"] or None, values["enable"] or None)


def _cause(error: str) -> str:
    """Without the advice to store another password by a command: here it is simply typed again."""
    return error.partition(" Store the right one")[0]
