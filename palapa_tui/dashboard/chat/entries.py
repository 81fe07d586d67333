"""One thing said in the chat, and the lines that it takes on a screen."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from rich.console import Console
from rich.style import Style
from rich.text import Text

from netops.wording import count

Kind = Literal[
    "user", "answer", "reasoning", "call", "output", "text", "notice", "warning", "error", "evidence", "welcome"
]
_QUESTION_SHOWN = 4000  # characters of a long paste
_SEVERITY = re.compile(r"(CRITICAL|WARNING|UNKNOWN|OK)\b")
_HEADER = re.compile(r"[A-Z][A-Z_\d]*  [A-Z_\d ]+")
# OK is not green, since it stays on the screen for long after it was true.
_TONES = {"CRITICAL": "error", "WARNING": "warning", "UNKNOWN": "warning", "OK": "notice"}
_HANGING = re.compile(r"[ │├└─]*(?:[✗!•] |/\S+ +)?")


@dataclass(slots=True, eq=False)
class ChatEntry:
    """`output` is a table, whose lines are cut at the edge. `text` is the like in prose, whose lines are wrapped."""

    kind: Kind
    text: str
    unverified: tuple[str, ...] = ()


@dataclass(slots=True)
class EntryLines:
    """An entry's lines at one width. A growing answer keeps those of its finished blocks."""

    entry: ChatEntry
    width: int
    console: Console
    styles: Mapping[str, Style]
    folded: str = ""  # the key that unfolds reasoning; empty while it is unfolded
    lines: list[Text] = field(default_factory=list)
    _seen: int = -1
    _settled_source: int = 0
    _settled_lines: int = 0

    def catch_up(self) -> None:
        if self._seen != len(self.entry.text):
            self._seen = len(self.entry.text)
            if self.entry.kind == "answer":
                self._set_answer()
            else:
                self.lines = list(self._plain_lines())

    def _set_answer(self) -> None:
        from palapa_tui.dashboard.widgets.markdown import Typesetter

        source = self.entry.text[self._settled_source :]
        blocks = Typesetter(self.console, self.styles, self.entry.unverified).blocks(source, self.width)
        del self.lines[self._settled_lines :]
        for at, (start, lines) in enumerate(blocks):
            if at == len(blocks) - 2:  # the last block may yet turn out to be a part of this one, as `2` of a list
                self._settled_source += sum(len(line) + 1 for line in source.split("\n")[:start])
                self._settled_lines = len(self.lines)
            self.lines += [Text(), *lines] if self.lines else lines

    def _plain_lines(self) -> Iterator[Text]:
        kind, text, styles = self.entry.kind, self.entry.text, self.styles
        if kind == "user":
            more = f"\n… {count(len(text), 'character')} in all" if len(text) > _QUESTION_SHOWN else ""
            for line in Text(text[:_QUESTION_SHOWN] + more).wrap(self.console, self.width - 2):
                line.truncate(self.width - 2, pad=True)
                yield Text.assemble(("▌ ", styles["heading"]), line, style=styles["user"])
        elif kind == "reasoning" and self.folded:
            yield Text(f"▸ Reasoning, {count(len(text.split()), 'word')} ({self.folded})", styles["reasoning"])
        elif kind == "reasoning":
            yield from Text(f"▾ Reasoning\n{text.strip()}", styles["reasoning"]).wrap(self.console, self.width)
        elif kind == "welcome":
            yield from Text(text, styles["heading"]).wrap(self.console, self.width)
        else:
            for source in text.expandtabs().split("\n"):
                line = Text(source, styles.get(kind, ""))
                if kind == "output" and _HEADER.fullmatch(source[:300]):
                    line.style = styles["heading"]
                if kind in ("output", "call"):
                    line.truncate(self.width, overflow="ellipsis")
                    yield line
                    continue
                if severity := _SEVERITY.match(source):
                    line.stylize(styles[_TONES[severity[0]]] + Style(bold=True), 0, severity.end())
                hang = len(indent[0]) if (indent := _HANGING.match(source)) else 0
                yield from self._hanging(line, min(hang, self.width // 3))

    def _hanging(self, line: Text, hang: int) -> Iterator[Text]:
        if line.cell_len <= self.width:
            yield line
            return
        guides = re.sub("[^│]", " ", line.plain[:hang].replace("├", "│"))  # a tree's lines go on beside the rest
        for at, part in enumerate(line[hang:].wrap(self.console, self.width - hang)):
            yield Text.assemble(guides if at else line[:hang], part)
