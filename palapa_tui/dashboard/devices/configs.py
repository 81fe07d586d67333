"""The stored versions of one device's config, and what each changed."""

import asyncio
from collections.abc import Sequence
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from netops.history.changes import config_change
from netops.history.snapshots import CONFIG, load_config
from netops.history.store import StoredVersion
from netops.history.times import local
from netops.rows import cell_text
from netops.wording import count
from palapa_tui.dashboard.widgets.grid import TEXT, Grid
from palapa_tui.dashboard.widgets.severity import DIFF_TONES
from palapa_tui.dashboard.widgets.text import Note, plain
from palapa_tui.runtime import USER_ERRORS, Runtime

_LISTED = 4
_NONE = "No backup of this config is stored. Press b to make one; each later one shows here with its changes."


class ConfigsPart(Vertical):
    DEFAULT_CSS = """
    ConfigsPart > #versions { padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "version(1)", "Older", id="configs.older"),
        Binding("n", "version(-1)", "Newer", id="configs.newer"),
        Binding("t", "whole", "Text or diff", id="configs.text"),
    ]

    def __init__(self, runtime: Runtime, device: str) -> None:
        super().__init__()
        self._runtime, self._device = runtime, device
        self._list = Static(id="versions")
        self._list.display = False
        self._note = Note("Reading the history…")
        self._grid = Grid()
        self._grid.tone = lambda row, column: row["tone"]
        self._position = 0  # counted from the newest
        self._whole = False

    def compose(self) -> ComposeResult:
        yield self._list
        yield self._note
        yield self._grid

    def action_version(self, step: int) -> None:
        self.load(max(0, self._position + step))

    def action_whole(self) -> None:
        self._whole = not self._whole
        self.load(self._position)

    def load(self, position: int = 0) -> None:
        self._position = position
        self._load()

    @work(exclusive=True)
    async def _load(self) -> None:
        try:
            versions = (await asyncio.to_thread(lambda: self._runtime.history.records(CONFIG, self._device)))[::-1]
            if not versions:
                self._note.say(_NONE)
                return
            self._position = min(self._position, len(versions) - 1)
            remark, text, is_diff = await asyncio.to_thread(self._read, *versions[self._position :][:2])
        except USER_ERRORS as error:
            self._note.say(f"✗ {error}", "$text-error")
            return
        tones = DIFF_TONES if is_diff else {}
        self._grid.show([{TEXT: line, "tone": tones.get(line[:1])} for line in text.expandtabs().splitlines()], [TEXT])
        self._note.say(remark)
        self._list.update(self._listing(versions))
        self._list.display = True
        self.border_subtitle = f"{self._position + 1} of {count(len(versions), 'version')}"

    def _read(self, version: StoredVersion, earlier: StoredVersion | None = None) -> tuple[str, str, bool]:
        """A remark, the text to show, and whether that is a diff."""
        store = self._runtime.history
        config = load_config(store, version)
        if self._whole or not earlier:
            return "The whole text, masked." if earlier else "The first version stored, masked.", config.text, False
        change = config_change(self._device, load_config(store, earlier), config)
        if not change:
            return f"The same text as version {earlier.id}, under a new fingerprint key.", config.text, False
        author = "".join(f" {word} {value}" for word, value in (("by", change.by), ("at", change.at)) if value)
        return cell_text(f"{change.after} since version {earlier.id}{author}"), change.diff or "", True

    def _listing(self, versions: Sequence[StoredVersion]) -> Content:
        first = max(0, min(self._position - 1, len(versions) - _LISTED))
        lines = []
        for position, each in list(enumerate(versions))[first : first + _LISTED]:
            here = position == self._position
            text = f"{'▸' if here else ' '} version {each.id}  {local(each.saved_at)}  {each.about['lines']:,} lines"
            lines.append(
                plain(f"{text}  last seen {local(each.confirmed_at)[5:16]}", "bold" if here else "$foreground 60%")
            )
        return Content("\n").join(lines)
