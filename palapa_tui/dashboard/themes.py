"""Palapa's two themes, and the memory of the one in use."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from textual.app import App
from textual.theme import Theme

from netops.errors import InputError
from netops.files.text import read_text, replace_file

THEMES = (
    Theme("palapa-dark", "#3fb8af", accent="#e9b44c", background="#12171c", surface="#1a2129", panel="#242e39",
          foreground="#dde3e8", success="#6cc07a", warning="#e9b44c", error="#ef6461"),
    Theme("palapa-light", "#0b7a75", accent="#2a63c4", background="#fbf9f4", surface="#f0ece2", panel="#e2ddcf",
          foreground="#22292f", success="#22803a", warning="#d97706", error="#c0302d", dark=False,
          # Textual would darken these until they could not be told apart.
          variables={"text-warning": "#b35400", "text-error": "#c01c28", "text-success": "#1a7434"}),
)  # fmt: skip


def restore_theme(app: App[Any], path: Path) -> None:
    for theme in THEMES:
        app.register_theme(theme)
    name = ""
    with suppress(InputError):
        name = read_text(path).strip()
    app.theme = name if name in app.available_themes else THEMES[0].name


def remember_theme(name: str, path: Path) -> None:
    with suppress(OSError):  # the theme then lasts until exit
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, f"{name}\n".encode())


def switch_theme(app: App[Any]) -> None:
    app.theme = THEMES[app.current_theme.dark].name
