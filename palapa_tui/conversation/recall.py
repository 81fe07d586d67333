"""What one agent is told from memory: the notes, and the skills, lessons and past sessions that bear on its work."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from textwrap import shorten
from typing import TYPE_CHECKING

from agent.grounding.mentions import DeviceNames, addresses, interfaces, keys_of
from memory.skills.library import STARTERS
from netops.errors import StoreError
from netops.masking import mask
from netops.results import Row

if TYPE_CHECKING:
    from memory.notes.lessons import Lesson
    from memory.sessions.archive import SessionInfo
    from memory.skill_format.skill import Skill
    from palapa_tui.runtime import Runtime

MAX_CHARACTERS = 2000
_SKILLS = 2
_LESSONS = 3
_LONGEST_DESCRIPTION = 110
_LONGEST_SUMMARY = 320
_READ_OF_A_QUESTION = 4000  # characters; the rest of a paste would only blur the ranking
_LESSONS_HEADING = "Rules that the user has confirmed:"


class Recall:
    """The methods block. A store that fails recalls nothing, and the transcript tells of the failure."""

    def __init__(self, runtime: Runtime, session_id: Callable[[], str], delegated: bool = False) -> None:
        self.offers_skills = True  # only to an agent that can load one
        self.recalls_sessions = not delegated  # and only at the first question
        self.loaded_skills: set[str] = set()
        self.listed_skills: dict[str, Skill] = {}
        self._lessons: dict[int, Lesson] = {}
        self._sessions: list[SessionInfo] = []
        self._chosen: Skill | None = None
        self._has_facts = False
        self._runtime = runtime
        self._session_id = session_id
        self._delegated = delegated

    @cached_property
    def notes(self) -> str:
        """Read once, since the system prompt must not change within a session."""
        notes = self._runtime.notes
        self._has_facts = any(row["characters"] for row in notes.sizes() if row["path"] != str(notes.paths["soul"]))
        if not (recording := self._runtime.recording):
            return notes.prompt()
        return f"{notes.prompt()}\n\n{recording.notice} The tools show that time. Say so in your answer.".strip()

    @property
    def gave_site_text(self) -> bool:
        """All that is remembered may have come from a device, but for the persona and the starter skills."""
        skills = {*self.loaded_skills, *self.listed_skills}
        return bool(self._has_facts or self._lessons or self._sessions or skills - _starters())

    def problems(self) -> list[str]:
        """Why a note or a skill is not given in full."""
        return [*filter(None, (row["problem"] for row in self._runtime.notes.sizes())), *self._runtime.skills.load()[1]]

    def choose(self, skill: Skill) -> None:
        """Have the next question carry this skill's steps."""
        self._chosen = skill

    @property
    def has_chosen(self) -> bool:
        return self._chosen is not None

    def for_question(self, question: str, room: int) -> str:
        question, room = question[:_READ_OF_A_QUESTION], min(room, MAX_CHARACTERS)
        chosen, self._chosen = self._chosen, None
        first, self.recalls_sessions = self.recalls_sessions, False
        lines = [] if chosen or not self.offers_skills else list(self._skill_lines(question))
        with suppress(StoreError):
            lessons = self._runtime.lessons.recall(question, _LESSONS)
            lines += self._lesson_lines(lessons)
            if first:
                lines += self._session_lines(question, room - sum(map(len, lines)))
        if chosen:
            self.loaded_skills.add(chosen.name)
            lines.append(f"Steps of the skill {chosen.name}:\n{chosen.body}")
        return mask(None, "\n".join(lines))

    def for_result(self, result: str) -> str:
        """A rule about a port matters most when a result shows that port, whatever was asked."""
        with suppress(StoreError):
            if accepted := self._runtime.lessons.all("accepted"):
                shown, names = keys_of(result), DeviceNames(device.name for device in self._runtime.inventory)

                def is_shown(lesson: Lesson) -> bool:
                    named = [*addresses(lesson.text), *interfaces(lesson.text), *names.mentions(lesson.text)]
                    return bool(named) and all(each.key in shown for each in named)

                fitting = [lesson for lesson in reversed(accepted) if is_shown(lesson)][:_LESSONS]
                self._runtime.lessons.use(fitting)
                return "\n".join(self._lesson_lines(fitting))
        return ""

    def rows(self) -> list[Row]:
        """What has been given so far, apart from the notes."""
        given = [
            *(("skill, loaded", name, "") for name in sorted(self.loaded_skills)),
            *(
                ("skill, listed", name, skill.description)
                for name, skill in self.listed_skills.items()
                if name not in self.loaded_skills
            ),
            *(("lesson", str(each.id), each.text) for each in self._lessons.values()),
            *(("past session", each.id, _dated(each)) for each in self._sessions),
        ]
        return [{"kind": kind, "name": name, "text": text} for kind, name, text in given]

    def _skill_lines(self, question: str) -> Iterator[str]:
        if skills := self._runtime.skills.relevant(question, _SKILLS, self._delegated):
            yield "Skills for load_skill, only if a first look at the devices does not settle it:"
        for skill in skills:
            self.listed_skills[skill.name] = skill
            yield f"- {skill.name}: {shorten(skill.description, _LONGEST_DESCRIPTION, placeholder='...')}"

    def _lesson_lines(self, lessons: Iterable[Lesson]) -> list[str]:
        found = {lesson.id: lesson for lesson in lessons}
        self._lessons |= found
        return ([_LESSONS_HEADING] if found else []) + [f"- {lesson.text}" for lesson in found.values()]

    def _session_lines(self, question: str, room: int) -> list[str]:
        lines = ["Past sessions, which may be out of date. Read the devices again before you answer:"]
        for session in self._runtime.archive.recall(question, exclude=self._session_id()):
            line = f"- {_dated(session)}"
            if sum(map(len, lines)) + len(line) <= room:
                lines.append(line)
                self._sessions.append(session)
        return lines if self._sessions else []


@cache
def _starters() -> set[str]:
    return {folder.name for folder in STARTERS.iterdir()}


def _dated(session: SessionInfo) -> str:
    summary = shorten(session.summary or session.title, _LONGEST_SUMMARY, placeholder="...")
    return f"{session.started_at.astimezone():%Y-%m-%d %H:%M}: {summary}"
