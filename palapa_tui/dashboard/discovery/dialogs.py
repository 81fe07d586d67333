"""The form that names the seed, and the dialog in which each wave is confirmed."""

import asyncio
from pathlib import Path
from typing import Any, ClassVar

from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from netops.credentials import Login
from netops.discovery.walk import DECLINED, STOPPED, TABLE_COLUMNS, WAVE_COLUMNS, Target, Walk, summary
from netops.inventory.entry import EntryError
from netops.job import Job
from netops.report import Report, Section
from netops.wording import count
from palapa_tui.dashboard.widgets.dialogs import Box, Dialog
from palapa_tui.dashboard.widgets.form import Form, Values
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.text import Note, plain
from palapa_tui.discovery import Discovery
from palapa_tui.runtime import USER_ERRORS, Runtime
from palapa_tui.tables import plain_table

_FIELDS = {
    "seed": ("Seed", "address[:port], or a device of the inventory"),
    "within": ("Within", "the only networks to connect to: 10.0.0.0/16"),
    "username": ("Username", "the seed's, or the inventory's default"),
    "password": ("Password", "the seed's, if empty"),
    "enable": ("Enable secret", "optional"),
    "credential": ("Credential", "optional: a name under which devices share a password"),
    "key_file": ("SSH key file", "optional"),
    "jump": ("Jump host", "optional: user@host:port"),
    "legacy_ssh": ("Legacy SSH", "no; yes allows SHA-1 key exchange and ssh-rsa"),
}
_DEMO = {"seed": "core-1", "within": "127.0.0.0/8"}
_FIELD_AT_FAULT = {"auth_failed": "password", "skipped": "password", "ssh_incompatible": "legacy_ssh"}


async def discover(app: App[Any], runtime: Runtime, seed: str, within: str) -> Report | None:
    """None if the form was left. It must be called from a worker."""
    job = Job(may_prompt=False)
    form = SeedForm(runtime, seed, within, job)
    try:
        if not await app.push_screen_wait(form):
            return None
        dialog = WaveDialog(form.walk, job)
        untried = await app.push_screen_wait(dialog)
    finally:
        job.cancellation.cancel()
    rows = await asyncio.to_thread(form.walk.rows, untried or STOPPED)
    notes, sections = form.discovery.notes, [Section(rows=rows, columns=TABLE_COLUMNS)]
    sections += [Section("The password", text="\n".join(notes))] if notes else []  # a narrow screen cuts the summary
    return Report(" ".join([summary(rows), *notes]), sections, dialog.problems, rows=rows)


class SeedForm(Form):
    """It stays open until the seed has been read, so that a wrong password is simply typed again."""

    discovery: Discovery
    walk: Walk

    def __init__(self, runtime: Runtime, seed: str, within: str, job: Job) -> None:
        super().__init__("Discover the network", "Enter log in to the seed · Tab next · Esc cancel")
        self._runtime, self._job = runtime, job
        values = (
            (_DEMO if runtime.demo else {}) | ({"seed": seed} if seed else {}) | ({"within": within} if within else {})
        )
        for key, (label, hint) in _FIELDS.items():
            self.add(key, label, hint, values.get(key, ""), secret=key in ("password", "enable"))
        self.first_field = self.fields["username" if within else "within" if seed else "seed"]
        demo = " The demo forgets all devices but the seed, and finds them again." if runtime.demo else ""
        self.remark.say(f"Each wave of neighbours is shown before it gets the password.{demo}")

    def submit(self) -> None:
        self.attempt(self.save, "Logging in…", self.action_answer)

    def save(self, values: Values) -> str:
        key_file = values["key_file"] and str(Path(values["key_file"]).expanduser().absolute())
        self.discovery = Discovery(self._runtime, values["seed"], values["within"], values | {"key_file": key_file})
        if values["password"] or values["enable"]:
            self.discovery.use(Login(values["username"] or None, values["password"] or None, values["enable"] or None))
        self.walk = self.discovery.walk(self._job)
        try:
            self.walk.start(by_hand=True)
        finally:
            if self.walk.seed_failure or self._job.cancellation.cancelled:
                self.discovery.forget_password()
        if failure := self.walk.seed_failure:
            reason = failure["reason"].partition(" Give --")[0]
            raise EntryError(_FIELD_AT_FAULT.get(failure["status"], "seed"), reason)
        return "read"


class WaveDialog(Dialog[str]):
    """Answers with why the last wave was not visited. Enter does not confirm, as it is pressed by habit."""

    DEFAULT_CSS = """
    WaveDialog > Box { width: 110; }
    WaveDialog > Box > VerticalScroll { max-height: 55vh; }
    WaveDialog > Box > VerticalScroll > Static { text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "visit", "Log in to this wave", id="discovery.visit"),
        Binding("n,escape", "stop", "Stop", id="discovery.stop"),
    ]

    def __init__(self, walk: Walk, job: Job) -> None:
        super().__init__()
        self.problems: list[str] = []
        self._walk, self._job = walk, job
        self._wave: list[Target] = []  # the one that waits for an answer
        self._number = 0
        self._box, self._table, self._note = Box("Discovery", ""), Static(), Note()

    def compose(self) -> ComposeResult:
        with self._box:
            yield VerticalScroll(self._table)
            yield self._note

    def on_mount(self) -> None:
        self._advance([])

    def action_visit(self) -> None:
        if wave := self._wave:
            self._wave = []
            self._note.say(f"Logging in to {count(len(wave), 'neighbour')}…")
            self._advance(wave)

    def action_stop(self) -> None:
        if self._wave:
            self.action_answer(DECLINED)
        else:
            self._job.cancellation.cancel()

    @work(group="wave")
    async def _advance(self, wave: list[Target]) -> None:
        def step() -> list[Target]:
            if wave:
                self._walk.visit(wave)
            return self._walk.next_wave()

        stop = f"{key_hint(self.app, 'discovery.stop')} or Esc stop"
        self._box.border_subtitle = plain(stop)
        try:
            self._wave = await asyncio.to_thread(step)
        except USER_ERRORS as error:
            self.problems.append(str(error))
        if not self._wave:
            self.action_answer(STOPPED)
            return
        self._number += 1
        self._box.border_title = f"Discovery: wave {self._number}"
        self._box.border_subtitle = plain(f"{key_hint(self.app, 'discovery.visit')} log in · ↑↓ scroll · {stop}")
        self._table.update(plain(plain_table([target.as_row() for target in self._wave], WAVE_COLUMNS)))
        self._note.say(f"Log in to {count(len(self._wave), 'neighbour')}, within {self._walk.scope}?", "bold")
