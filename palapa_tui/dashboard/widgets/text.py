"""Outside text, made ready for the screen. A plain `str` would be read as markup."""

from typing import Any

from textual.app import App
from textual.content import Content
from textual.notifications import SeverityLevel
from textual.widgets import Static

from netops.text import strip_controls


def plain(text: str, style: str = "") -> Content:
    content = Content(strip_controls(text).expandtabs())
    return content.stylize(style) if style else content


def dotted(*parts: str | None) -> str:
    """The parts that say something, with a dot between them."""
    return " · ".join(filter(None, parts))


def spelled_out(text: str) -> Content:
    """Every character of `text`, with those that would not show written as highlighted escapes."""
    parts: list[str | tuple[str, str]] = []
    for character in text:
        if character == "\n":
            parts += [("↵", "reverse"), "\n"]
        elif character.isprintable():
            parts.append(character)
        else:
            parts.append((character.encode("unicode_escape").decode(), "reverse"))
    return Content.assemble(*parts)


def toast(app: App[Any], text: str, severity: SeverityLevel = "information", seconds: float | None = None) -> None:
    """It takes the place of the one before, so that toasts never pile up over the data."""
    app.clear_notifications()
    app.notify(strip_controls(text), severity=severity, timeout=seconds, markup=False)


class Note(Static):
    """A remark that takes no room while it is empty."""

    def __init__(self, text: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self._said = "", ""
        self.say(text)

    def say(self, text: str, style: str = "") -> None:
        if (text, style) != self._said:  # an update lays the whole screen out again
            self._said = text, style
            self.update(plain(text, style))
        self.display = bool(text)


def progress_bar(done: int, total: int, width: int = 20) -> str:
    filled = width * min(done, total) // max(1, total)
    return "█" * filled + "░" * (width - filled)
