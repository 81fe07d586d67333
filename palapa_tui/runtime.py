"""The one place that wires the packages together. Each part is built when first used, so start-up stays quick."""

from __future__ import annotations

import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from agent.errors import ModelError
from memory.audit.log import AuditLog
from memory.db.database import Database
from netops.credentials import Credentials, Login
from netops.credentials.sources import SharedPrompt
from netops.errors import InputError, NetopsError
from netops.inventory import Inventory, load_inventory
from netops.text import strip_controls
from palapa_tui.config.loading import config_path, load_config, save_accepted, save_model
from palapa_tui.config.sections import ConfigError

if TYPE_CHECKING:
    from agent.mcp.servers import McpServers
    from memory.network.history import History
    from memory.notes.lessons import Lessons
    from memory.notes.notes import Notes
    from memory.sessions.archive import Archive
    from memory.sessions.pending import Pending
    from memory.sessions.store import Store
    from memory.settings import MemorySettings
    from memory.skills.library import SkillLibrary
    from netops.checks.settings import Accepted, CheckSettings
    from netops.history.surveys import StoreSurvey
    from netops.inventory import Device
    from netops.job import Job
    from netops.lab.campus import Campus
    from netops.network import Network
    from netops.operations import Operation
    from netops.recording.recording import Recording
    from palapa_tui.demo import Demo
    from palapa_tui.demo.day import Day

USER_ERRORS = (ConfigError, NetopsError, ModelError)
_Part = TypeVar("_Part")


def exit_status(error: Exception, operation: Operation | None = None) -> int:
    if operation and operation.monitoring:
        return 3
    if isinstance(error, ConfigError | InputError):
        return 2
    return 3 if isinstance(error, ModelError) else 1


def own_fault(error: BaseException) -> str:
    """Where an unforeseen error came from. Its message is left out, since it may quote a secret."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    where = "".join(f" at {Path(f.filename).name}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)[-1:])
    return f"Palapa failed on a fault of its own ({type(error).__name__}{where}). Try again, and please report it."


def explained(error: Exception) -> str:
    return _masked(str(error)) if isinstance(error, USER_ERRORS) else own_fault(error)


def _masked(text: str) -> str:
    from netops.masking import mask

    return mask(None, text)


def _version(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size
    return None


def _once(build: Callable[[Runtime], _Part]) -> Callable[[Runtime], _Part]:
    """Build a part once, even when several threads ask for it together."""
    lock = threading.RLock()

    @wraps(build)
    def get(runtime: Runtime) -> _Part:
        if build.__name__ not in runtime._parts:
            with lock:
                if build.__name__ not in runtime._parts:
                    runtime._parts[build.__name__] = build(runtime)
        return cast(_Part, runtime._parts[build.__name__])

    return get


class Runtime:
    """The properties may block, so the dashboard reads them in threads.

    `warn` is given problems that do not stop the work. A front end that owns the screen replaces it.
    `campus` is served in place of the demo's own. `replay` is a recording, or a folder of pasted outputs.
    """

    def __init__(
        self,
        demo: bool = False,
        config_file: Path | None = None,
        campus: Campus | None = None,
        replay: Path | None = None,
    ) -> None:
        if demo and replay:
            raise InputError("--demo and --replay each stand in for the network. Give one of them.")
        self.demo = demo
        self.stands_in = bool(demo or replay)  # for the real network, whose files are then left alone
        self.recording: Recording | None = None
        if replay:
            from netops.recording.loading import load_recording

            self.recording = load_recording(replay.expanduser())
        self._replay = replay
        self._campus = campus
        self.config = load_config(config_file)
        self.warn: Callable[[str], None] = lambda message: print(strip_controls(message), file=sys.stderr)
        self.ask_password: Callable[[str], str | None] | None = None
        self.ask_shared_password: SharedPrompt | None = None
        self.config_file = config_file
        self.demo_is_watched = False  # set it before the campus is served, which then has a day behind it
        self.demo_folder: Path | None = None  # that of a campus which another process serves
        self._parts: dict[str, Any] = {}
        self._closing = ExitStack()
        self._accepted_version: object = None if self.stands_in else _version(self._accepted_file)
        self._accepted: list[Accepted] | None = None  # once its file has changed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    @property
    def state_dir(self) -> Path:
        """Where files that no setting names are kept."""
        if self.recording:
            return self.config.home / "replays" / self.recording.digest[:16]
        return self.config.home / "demo" if self.demo else self.config.home

    @property
    def global_options(self) -> list[str]:
        options = ["--config", str(self.config_file)] if self.config_file else []
        return options + (["--replay", str(self._replay)] if self._replay else ["--demo"] if self.demo else [])

    @property
    def memory_settings(self) -> MemorySettings:
        return self.config.memory.within(self.state_dir) if self.stands_in else self.config.memory

    @property
    def check_settings(self) -> CheckSettings:
        """`accepted` follows its file, so that a process that is running heeds a new rule."""
        if (version := _version(self._accepted_file)) != self._accepted_version:
            with suppress(ConfigError):  # a file that is being edited leaves the rules as they are
                if self.stands_in:
                    own = load_config(self._accepted_file).checks.accepted if version else []
                    self._accepted = self.config.checks.accepted + own
                else:
                    self._accepted = load_config(self.config_file).checks.accepted
            self._accepted_version = version
        checks = self.config.checks
        return checks if self._accepted is None else checks.model_copy(update={"accepted": self._accepted})

    @property
    def _accepted_file(self) -> Path:
        """What is accepted of a simulated core-1 must not hide a fault of a real one."""
        return self.state_dir / "accepted.yaml" if self.stands_in else config_path(self.config)

    def accept(self, rule: Accepted) -> Path:
        """Add a rule to `checks.accepted`. Returns the file that holds it."""
        return save_accepted(self.config, self._accepted_file, rule)

    @property
    def inventory_path(self) -> Path:
        if self.recording:
            raise InputError("The devices of a recording cannot be changed. Leave --replay out to edit the inventory.")
        return self._demo_files / "inventory.yaml" if self.demo else self.config.network.inventory_path

    @property
    def _demo_files(self) -> Path:
        return self.demo_folder or self.served_demo.folder

    @property
    @_once
    def inventory(self) -> Inventory:
        if self.recording:
            inventory = Inventory((each.device for each in self.recording.devices), self.recording.warnings)
        else:
            inventory = load_inventory(self.inventory_path)
        for warning in inventory.warnings:
            self.warn(warning)
        return inventory

    def reload_inventory(self) -> Inventory:
        self._parts.pop("inventory", None)
        if "network" in self._parts:
            self.network.inventory = self.inventory
        return self.inventory

    @property
    @_once
    def credentials(self) -> Credentials:
        if self.recording:
            from palapa_tui.replay import NoCredentials

            return NoCredentials()
        credentials = Credentials(keyring=not self.demo, env=self.config.env, prompt=self.ask_password)
        credentials.shared_prompt, credentials.devices = self.ask_shared_password, lambda: self.inventory
        if self.demo and not self.demo_folder:
            lab = self.served_demo.lab
            credentials.hold("lab", Login(lab.username, lab.password, lab.password))
        return credentials

    @property
    @_once
    def network(self) -> Network:
        from netops.network import Network

        if self.recording:
            from netops.recording.player import Player

            network = Network.over(Player(self.recording), self.config.network, self.inventory, self.audit)
            network.recorded_at = self.recording.time
            self._closing.callback(network.close)
            return network
        if not self.config.network.enabled:
            raise ConfigError("Device access is switched off. Set network.enabled to true in the config.")
        known_hosts = (self._demo_files if self.demo else self.state_dir) / "known_hosts"
        network = Network(
            self.config.network,
            self.inventory,
            self.credentials,
            known_hosts,
            self.audit,
            lambda message: self.warn(message),
        )
        if not self.stands_in:
            from netops.watch.relay.client import RelayClient

            network.relay = RelayClient(
                self.state_dir, self.config.network, self.credentials, self._audit_file, lambda text: self.warn(text)
            )
        self._closing.callback(network.close)
        return network

    def _audit_file(self) -> Path | None:
        return self.memory_settings.db_path.resolve() if self.audit.enabled else None

    def as_watcher(self, status: Callable[[], Mapping[str, Any]]) -> AbstractContextManager[None]:
        """Be this home's one watcher, through whose sessions its other processes read. They may ask for `status`."""
        from netops.watch.relay.messages import terms_of
        from netops.watch.relay.server import answering

        terms = terms_of(self.config.network, self._audit_file())
        return answering(self.state_dir, self.network, self.credentials, terms, status)

    def forget_rejections(self) -> None:
        """For when a person sets a password: it may be the same one, which the devices have been told of since."""
        from netops.ssh.lockout import LockoutGuard

        LockoutGuard(self.state_dir).forget()

    @property
    @_once
    def _database(self) -> Database:
        """Not yet opened: the audit record and the history must not keep a check from its findings."""
        return Database(self.memory_settings.db_path, lazily=True)

    @property
    def database(self) -> Database:
        return self._database.open()

    @property
    @_once
    def audit(self) -> AuditLog:
        audit = AuditLog(self._database, lambda message: self.warn(message), self.config.audit.enabled)
        self._closing.callback(audit.flush)
        return audit

    @property
    @_once
    def history(self) -> History:
        from memory.network.database import NetworkDatabase
        from memory.network.history import History

        return History(NetworkDatabase.beside(self._database), self.config.history, warn=lambda text: self.warn(text))

    def survey(self, devices: Sequence[Device], job: Job | None = None, **options: Any) -> StoreSurvey:
        """`options` are those of `StoreSurvey`."""
        from netops.history.surveys import survey_of

        return survey_of(self, devices, job, **options)

    @property
    @_once
    def store(self) -> Store:
        from memory.sessions.store import Store

        return Store(self.database)

    @property
    @_once
    def skills(self) -> SkillLibrary:
        from memory.skills.library import SkillLibrary

        folder = self.memory_settings.skills_dir
        library = SkillLibrary(folder, None if self.stands_in else Path(".palapa", "skills").absolute())
        if self.stands_in and not folder.exists():
            library.install_defaults()
        return library

    @property
    @_once
    def archive(self) -> Archive:
        from memory.sessions.archive import Archive

        return Archive(self.database, _masked)

    @property
    @_once
    def notes(self) -> Notes:
        from memory.notes.notes import Notes

        return Notes(self.memory_settings, _masked)

    @property
    @_once
    def lessons(self) -> Lessons:
        from memory.notes.lessons import Lessons

        return Lessons(self.database, _masked, self.state_dir)

    @property
    @_once
    def pending(self) -> Pending:
        from memory.sessions.pending import Pending

        return Pending(self.database)

    def mcp_servers(self) -> McpServers:
        """A new set, not yet connected, which the caller closes."""
        from agent.mcp.servers import McpServers

        return McpServers(self.config.mcp_servers, self.config.tools.offline)

    def choose_model(self, base_url: str, name: str, thinking: bool | None = None) -> Path:
        """Save the model to use, and use it from the next turn on, whatever the environment says."""
        chosen = {"base_url": base_url, "name": name} | ({"reasoning_effort": "none"} if thinking is False else {})
        path = save_model(self.config, **chosen)
        self.config = load_config(self.config_file)
        self.config = self.config.model_copy(update={"model": self.config.model.model_copy(update=chosen)})
        return path

    @property
    @_once
    def served_demo(self) -> Demo:
        """The simulated campus, which starts on first use. Only for a runtime with `demo`."""
        from palapa_tui.demo import serve_demo

        return self._closing.enter_context(serve_demo(self._campus, self.demo_day))

    @property
    @_once
    def demo_day(self) -> Day | None:
        """The day behind a demo that is watched. A demo that was last open within the hour goes on with its own."""
        if not (self.demo and self.demo_is_watched) or self._campus:
            return None
        from palapa_tui.demo.day import Day, chosen_faults
        from palapa_tui.demo.stored import lasting_day_end

        return Day(lasting_day_end(self.history) or time.time(), chosen_faults())

    def store_demo_day(self, day: Day) -> None:
        """Put `day` in the place of all that the demo's store holds, but for its snapshots, unless it is there."""
        from palapa_tui.demo.stored import day_end

        if not self.demo:
            raise InputError("Only the demo's store can be given a simulated day.")
        if day_end(self.history) != day.end:
            from palapa_tui.demo.past import store_day

            store_day(self.history.database, self.state_dir, day, self.check_settings)

    def give_demo_a_past(self) -> None:
        """Unless something has been stored since yesterday, which a question about the past may be about."""
        from palapa_tui.demo.day import Day, chosen_faults
        from palapa_tui.demo.stored import is_idle

        if not (self._campus or self.demo_folder) and is_idle(
            self.history, since=(day := Day(time.time(), chosen_faults())).start
        ):
            self.store_demo_day(day)
