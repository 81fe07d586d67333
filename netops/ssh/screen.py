"""What a terminal would show of a device's stream, in time linear in its length."""

import re

from netops.text import is_plain_ascii, strip_controls

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MOVE = re.compile(r"(\r|\x08+|\x1b\[\d{0,4}[CDK])")
_LONGEST_LINE = 1 << 18
_LONGEST_PROMPT = 1 << 13  # with the keys that erase a pager before it


class Screen:
    """Finished lines, and the line that the cursor is on."""

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._open_line = ""
        self._erased = False
        self._cursor_line = "", ""  # the open line, and how it looks

    def feed(self, data: str) -> None:
        finished, newline, self._open_line = (self._open_line + data).rpartition("\n")
        if newline:
            if self._erased and finished.partition("\n")[0] in ("", "\r"):
                finished = (finished + newline).partition("\n")[2]  # it left the pager's line instead of erasing it
            else:
                finished += newline
            self._erased = False
            self._blocks.append(_render_lines(finished))
        if len(self._open_line) > _LONGEST_LINE:
            self._blocks.append(_render(self._open_line))
            self._open_line = ""

    @property
    def cursor_line(self) -> str:
        if self._cursor_line[0] is not self._open_line:
            self._cursor_line = self._open_line, _render(self._open_line[-_LONGEST_PROMPT:]).strip()
        return self._cursor_line[1]

    def erase_cursor_line(self) -> None:
        self._open_line, self._erased = "", True

    def text(self) -> str:
        """All finished lines."""
        self._blocks = ["".join(self._blocks)]
        return self._blocks[0]

    def take(self) -> str:
        """All finished lines, which then leave the screen."""
        text, self._blocks = self.text(), []
        return text

    def put_back(self, text: str) -> None:
        self._blocks.insert(0, text)

    def recent(self, size: int = 2000) -> str:
        """The end of the finished lines."""
        text = ""
        for block in reversed(self._blocks):
            text = block[-size:] + text
            if len(text) >= size:
                break
        return text


def _render_lines(text: str) -> str:
    text = text.replace("\r\n", "\n")
    if is_plain_ascii(text):
        return text
    return "\n".join([line if line.isprintable() else _render(line) for line in text.split("\n")])


def _render(line: str) -> str:
    """One line, after the carriage returns, backspaces and cursor moves in it have had their effect."""
    line = line.strip("\r")
    if not _CONTROL.search(line):
        return line
    cells: list[str] = []
    column = 0
    for index, part in enumerate(_MOVE.split(line)):
        if index % 2 == 0:
            shown = strip_controls(part)
            if shown:
                cells.extend(" " * (column - len(cells)))
                cells[column : column + len(shown)] = shown
                column += len(shown)
        elif part == "\r":
            column = 0
        elif part[0] == "\b":
            column = max(0, column - len(part))
        elif part[-1] == "K":
            del cells[column if part[2:-1] in ("", "0") else 0 :]
        else:
            steps = int(part[2:-1] or 1)
            column = max(0, column - steps) if part[-1] == "D" else min(column + steps, max(len(cells), 511))
    return "".join(cells).rstrip()
