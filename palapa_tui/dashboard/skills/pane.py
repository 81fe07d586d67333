"""The skills on disk, and the drafts and lesson candidates that wait for review."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable
from typing import ClassVar

from rich.cells import cell_len
from textual import events, work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from netops.results import Row
from netops.wording import count
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.skills import items
from palapa_tui.dashboard.skills.items import ITEM_BINDINGS, SkillItem
from palapa_tui.dashboard.widgets.grid import TEXT, Grid
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.messages import Draft
from palapa_tui.dashboard.widgets.pane import FilterBar, Pane
from palapa_tui.dashboard.widgets.preview import Preview
from palapa_tui.dashboard.widgets.text import Note, plain, toast
from palapa_tui.dashboard.widgets.yes_no import confirm
from palapa_tui.runtime import USER_ERRORS

_TONES = {"lesson": "warning", "draft": "warning", "broken": "bad"}
_ROOM_FOR_A_PREVIEW = 74, 16  # as in a zoomed pane
_ROOM_FOR_DESCRIPTIONS = 50
_NEWS_SECONDS = 2


class SkillsPane(Pane):
    BORDER_TITLE = "Skills"
    DEFAULT_CSS = """
    SkillsPane > Horizontal { height: 1fr; }
    SkillsPane Grid { width: 1fr; }
    SkillsPane Preview { display: none; width: 2fr; border-left: solid $foreground 30%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "install", "Install the starters", id="skills.install"),
        Binding("enter", "preview", "Preview", id="skills.preview"),
        *ITEM_BINDINGS,
        Binding("slash", "filter", "Search", id="skills.search"),
        Binding("n", "new", "New", tooltip="Write a new skill", id="skills.new"),
        Binding("R", "reload", "Read the skills again", show=False, id="skills.reload"),
    ]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.grid = Grid()
        self.grid.tone = self._tone
        self.grid.moved = self._moved
        self.grid.chosen = self.action_preview
        self._bar = FilterBar(self.grid, "A symptom, or any word")
        self._note = Note()
        self._preview = Preview()
        self._preview.can_focus = False
        self._items: list[SkillItem] = []
        self._lacks_skills = False
        self._news = ""
        self._acting = asyncio.Lock()
        self._allowed: list[bool] = []
        self._wanted: str | None = None  # the name to put the cursor on, once it is listed

    @property
    def _current(self) -> SkillItem | None:
        return self.grid.current["item"] if self.grid.current else None

    @property
    def _loaded(self) -> set[str]:
        return self.backend.conversation.loaded_skills if self.backend.conversation else set()

    def compose(self) -> ComposeResult:
        yield self._note
        yield Horizontal(self.grid, self._preview)
        yield self._bar

    def enter(self) -> None:
        super().enter()
        self.action_reload()

    def commands(self) -> Iterable[SystemCommand]:
        yield SystemCommand("New skill", "Write a procedure for the model to follow", self.action_new)
        yield SystemCommand("Install the starter skills", "Those that are missing; yours are kept", self.action_install)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("do", "preview"):
            return self._current is not None and all(self._current.allows(str(each)) for each in parameters)
        return self._lacks_skills if action == "install" else True

    def on_resize(self, event: events.Resize) -> None:
        roomy = all(has >= needs for has, needs in zip(event.size, _ROOM_FOR_A_PREVIEW, strict=True))
        self._preview.display = roomy
        self._fill([row["item"] for row in self.grid.rows], self.grid.cursor)

    def on_input_changed(self) -> None:
        self._search(stay=False)

    def action_filter(self) -> None:
        self._bar.begin()

    @work(exclusive=True, group="read")
    async def action_reload(self) -> None:
        self._items = await asyncio.to_thread(items.read_items, self.backend.runtime)
        self._lacks_skills = all(item.kind != "skill" for item in self._items)
        self._sum_up()
        self._search(stay=True)

    @work(group="change")
    async def action_preview(self) -> None:
        from palapa_tui.dashboard.skills.dialogs import ItemPreview

        if (item := self._current) and self.screen.is_active:
            self._do(await self.app.push_screen_wait(ItemPreview(item, self._loaded)), item)

    def action_do(self, action: str) -> None:
        self._do(action, self._current)

    @work(group="change")
    async def action_install(self) -> None:
        def install() -> str:
            written = self.backend.runtime.skills.install_defaults()
            return f"Installed {count(len(written), 'starter')}." if written else "None was missing."

        await self._change(install)

    @work(group="change")
    async def action_new(self) -> None:
        from palapa_tui.dashboard.skills.dialogs import NameForm

        if name := await self.app.push_screen_wait(NameForm(self.backend.runtime)):
            await self._edit(SkillItem("skill", name, ""))

    @work(group="change")
    async def _do(self, action: str | None, item: SkillItem | None) -> None:
        if action and item and not self._acting.locked():  # a key that repeats opens no second editor
            async with self._acting:
                await getattr(self, f"_{action}")(item)

    async def _edit(self, item: SkillItem) -> None:
        from palapa_tui.dashboard.skills.editor import edit

        if saved := await edit(self.app, self.backend.runtime, item.name, item.path):
            self._tell(saved)
        self._wanted = item.name
        self.action_reload()

    async def _use(self, item: SkillItem) -> None:
        if item.skill and item.skill.delegation_only:
            toast(self.app, f"{item.name} is only for delegated agents.", "warning")
        else:
            self.post_message(Draft(f"/{item.name} "))

    async def _accept(self, item: SkillItem) -> None:
        from palapa_tui.dashboard.skills.dialogs import LessonForm

        runtime = self.backend.runtime
        if not item.lesson:
            await self._change(lambda: runtime.skills.accept(item.name), f"Accepted {item.name}.")
        elif done := await self.app.push_screen_wait(LessonForm(runtime, item.lesson)):
            self._tell(done)
            self.action_reload()

    async def _reject(self, item: SkillItem) -> None:
        runtime, lesson = self.backend.runtime, item.lesson
        effect = "It will not be proposed again." if lesson else "The draft is deleted for good."
        if await confirm(self.app, f"Reject {item.name}?", f"{item.about[:300]}\n\n{effect}", "reject"):
            await self._change(
                lambda: runtime.lessons.reject(lesson.id) if lesson else runtime.skills.reject(item.name),
                f"Rejected {item.name}.",
            )

    async def _delete(self, item: SkillItem) -> None:
        library = self.backend.runtime.skills
        if path := item.path:
            target = items.short_path(items.folder_to_delete(library, path))
            text = f"{target}\n\nAll that it holds is deleted for good."
            if await confirm(self.app, f"Delete {item.name}?", text, "delete"):
                await self._change(lambda: items.delete(library, path), f"Deleted {item.name}.")

    async def _change(self, step: Callable[[], object], done: str = "") -> None:
        """Without `done`, the step says what it did."""
        try:
            outcome = await asyncio.to_thread(step)
        except USER_ERRORS as error:
            toast(self.app, str(error), "error")
        else:
            self._tell(done or str(outcome))
        self.action_reload()

    @work(exclusive=True, group="tell")
    async def _tell(self, news: str) -> None:
        """On the border if it fits, since a toast would cover this very pane."""
        if cell_len(news) > self.size.width - 4:
            toast(self.app, news)
        else:
            self._news = news
            self._sum_up()
        await asyncio.sleep(_NEWS_SECONDS)
        self._news = ""
        self._sum_up()

    def _sum_up(self) -> None:
        kinds = Counter(item.kind for item in self._items)
        waiting = kinds["draft"] + kinds["lesson"]
        parts = [plain(count(kinds["skill"], "skill"))] if kinds["skill"] else []
        parts += [plain(f"{waiting} to review", "$text-warning")] if waiting else []
        self.border_subtitle = plain(self._news, "$text-success") if self._news else plain(" · ").join(parts)

    @work(exclusive=True, group="search")
    async def _search(self, stay: bool) -> None:
        found = await asyncio.to_thread(items.matching, self.backend.runtime, self._items, self._bar.value)
        current, wanted, self._wanted = self._current, self._wanted, None
        same = (at for at, item in enumerate(found) if current and item.path and item.path == current.path)
        named = (at for at, item in enumerate(found) if item.name == wanted)
        places = [*same, *named] if current and current.name == wanted else [*named, *same]
        # In a low pane the hint would take the line of what is broken.
        if self._lacks_skills and not self._bar.value and all(item.kind != "broken" for item in found):
            install = key_hint(self.app, "skills.install")
            self._note.say(f"No skills yet. Press {install} here to install the starters.")
        else:
            self._note.say("" if found else "Nothing matches.")
        self._fill(found, [*places, self.grid.cursor][0] if stay else 0)

    def _fill(self, items: list[SkillItem], cursor: int) -> None:
        alone = self._preview.display or self.size.width < _ROOM_FOR_DESCRIPTIONS
        columns = (TEXT,) if alone else ("  name", "description")
        rows = [
            {columns[0]: item.label(self._loaded, alone), "description": item.about, "item": item} for item in items
        ]
        self.grid.show(rows, columns if rows else (), cursor)

    def _tone(self, row: Row, column: str) -> str | None:
        item = row["item"]
        if column == "description":
            return "muted"
        return _TONES.get(item.kind) or ("good" if item.name in self._loaded else None)

    def _moved(self) -> None:
        item = self._current
        allowed = [self._lacks_skills, *(bool(item and item.allows(each)) for each in ("use", "edit", "accept", ""))]
        if allowed != self._allowed:
            self._allowed = allowed
            self.refresh_bindings()
        if self._preview.display:
            self._preview.show(item.passages(self._loaded) if item else ())
