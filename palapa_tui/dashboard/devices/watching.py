"""Switching the watcher on and off, and asking the first time."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from textual import events
from textual.widget import Widget
from textual.widgets import TextArea

from netops.errors import CredentialError
from netops.inventory import Device
from netops.job import Job
from netops.wording import count
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.devices.rows import DeviceRows
from palapa_tui.dashboard.widgets.key_names import key_hint, keys_of
from palapa_tui.dashboard.widgets.text import toast
from palapa_tui.dashboard.widgets.yes_no import YesNoDialog
from palapa_tui.runtime import USER_ERRORS

_STILL_SECONDS = 1.5  # since the last key, before a question: a `y` in mid-sentence must not answer it
_SCOUTS = 2  # devices that are logged in to for each user name, since one may be down
_QUESTION = """\
Palapa can watch your {devices} while this dashboard is open, and show each fault as it happens.

That costs a device one SSH session, kept open, and at most 6 read-only commands every {seconds:g} s. It gets more \
at first, and when something changes.

You are asked only once. {keys} switches it at any time."""


class _Question(YesNoDialog):
    """Nobody asked for it, so it makes way for typing. The `n` of a word would else answer it for good."""

    made_way = False

    def on_key(self, event: events.Key) -> None:
        answers = (*keys_of(self.app, "sure.yes"), *keys_of(self.app, "sure.no"))
        field = self.app.screen_stack[0].focused
        if isinstance(field, TextArea) and event.is_printable and event.character and event.key not in answers:
            event.stop()
            field.insert(event.character)
            self.made_way = True
            self.action_answer()


class Watching:
    """`changed` is called when it is switched."""

    def __init__(self, owner: Widget, backend: Backend, board: DeviceRows, changed: Callable[[], None]) -> None:
        self._owner, self._backend, self._board, self._changed = owner, backend, board, changed
        self._runtime, self._supervisor = backend.runtime, backend.supervisor
        self._begun = False

    def attach(self) -> None:
        """Call it once the owner is mounted. The demo's watcher starts before that."""
        self._supervisor.changed = lambda: self._owner.call_later(self._follow)
        self._follow()

    def begin(self) -> None:
        """Call it whenever the inventory has been read. It acts once there is something to watch."""
        supervisor = self._supervisor
        if self._begun or not self._board.rows or not supervisor.can_watch or self._runtime.demo:
            return
        self._begun = True
        if self._runtime.config.network.poll_interval:  # a wall display has nobody to type a password
            supervisor.switch(True)
        elif choice := supervisor.choice:
            self._owner.run_worker(self._switch_on, group="watching", exclusive=True)  # type: ignore[arg-type]
        elif choice is None and not supervisor.other:
            self._owner.run_worker(self._ask, group="watching", exclusive=True)  # type: ignore[arg-type]

    def toggle(self) -> None:
        app, supervisor = self._owner.app, self._supervisor
        if not supervisor.can_watch:
            cause = "A recording never changes" if self._runtime.recording else "network.enabled is false"
            toast(app, f"{cause}, so nothing can be watched.", "warning")
        elif other := supervisor.other:
            toast(app, f"Another Palapa (process {other}) is watching. This dashboard shows what it reads.")
        elif supervisor.on:
            supervisor.remember(False)
            supervisor.switch(False)
            toast(app, "Watching is off. What is shown will grow old.")
        else:
            supervisor.remember(True)
            self._owner.run_worker(self._switch_on, group="watching", exclusive=True)  # type: ignore[arg-type]
            toast(app, f"Watching every {supervisor.interval:g} s, until this dashboard closes.")

    async def _ask(self) -> None:
        app, supervisor = self._owner.app, self._supervisor
        text = _QUESTION.format(
            devices=count(len(self._board.rows), "device"), seconds=supervisor.interval, keys=self._keys
        )
        while True:
            while self._is_user_busy():
                await asyncio.sleep(0.2)
            question = _Question("Keep watching the network?", text, "watch", "do not")
            wanted = bool(await app.push_screen_wait(question))
            if not question.made_way:
                break
        supervisor.remember(wanted)
        if wanted:
            await self._switch_on()

    def _is_user_busy(self) -> bool:
        app = self._owner.app
        writing = isinstance(app.focused, TextArea) and bool(app.focused.text)
        return writing or len(app.screen_stack) > 1 or time.monotonic() < self._backend.last_key + _STILL_SECONDS

    async def _switch_on(self) -> None:
        job = Job(caller="dashboard")
        try:
            if not self._supervisor.other:
                await asyncio.to_thread(self._gather_passwords, job)
        except USER_ERRORS as error:
            self._tell(f"Watching has not started. {error}")
        else:
            self._supervisor.switch(True)
        finally:
            job.cancellation.cancel()

    def _gather_passwords(self, job: Job) -> None:
        """The watcher cannot ask. Only a login shows whether a device needs a password, or takes an agent's key."""
        credentials = self._runtime.credentials
        lacking: dict[str | None, list[Device]] = {}
        for device in self._board.inventory:
            if not device.key_file and (login := credentials.lookup(device)).password is None:
                lacking.setdefault(login.username, []).append(device)
        scouts = [device for devices in lacking.values() for device in devices[:_SCOUTS]]
        if scouts:
            self._runtime.network.test(scouts, job)
        for devices in lacking.values():
            if any(credentials.lookup(device).password is not None for device in devices[:_SCOUTS]):
                for device in devices:
                    with suppress(CredentialError):  # the watcher tells of those that are left without
                        credentials.ask(device)

    @property
    def _keys(self) -> str:
        return " ".join(key_hint(self._owner.app, each) for each in ("app.devices", "devices.poll"))

    def _follow(self) -> None:
        self._backend.feed.poke()
        self._changed()
        if problem := self._supervisor.problem:
            self._supervisor.problem = ""
            self._tell(problem)

    def _tell(self, problem: str) -> None:
        then = "It starts again by itself." if self._supervisor.on else f"{self._keys} starts it again."
        toast(self._owner.app, f"{problem} {then}", "error")
