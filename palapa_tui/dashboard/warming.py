"""Doing between keys what would otherwise hold one up: loading the screens, and collecting garbage."""

import asyncio
import gc
import importlib
import pkgutil
import sys
import time
from collections.abc import Iterator
from typing import Any

from textual.app import App
from textual.widget import Widget

from palapa_tui import dashboard

COLLECT_SECONDS = 0.025  # after a frame, which is when the next key is furthest off
_SWITCH_SECONDS = 0.0005  # that the app waits for a thread which reads the store, each time that it wakes
_MOST_YOUNG = 200_000  # objects, at which Python collects though keys are being pressed
_WORTH_COLLECTING = 2000
_NEVER = 1 << 30
_AWAY = 10  # seconds without a key, for a whole collection, which may take a third of a second
_WHOLE_AFTER = 10  # collections of young objects


async def load_screens(app: App[Any]) -> None:
    """Import every screen, and read its styles: one more sheet makes the app forget all that it has worked out."""
    await asyncio.to_thread(_import_all)
    for kind in dict.fromkeys(_kinds_of(Widget)):
        sheets = len(app.stylesheet.source)
        blank = object.__new__(kind)  # Textual asks an instance, and looks only at its class
        for place, css, tie_breaker, scope in blank._get_default_css():
            app.stylesheet.add_source(css, place, is_default_css=True, tie_breaker=tie_breaker, scope=scope)
        if len(app.stylesheet.source) > sheets:
            app.stylesheet.parse()
            await asyncio.sleep(0.001)
    gc.freeze()  # or each whole collection walks every imported module


def favour_keys() -> None:
    """For a process that is nothing but a dashboard."""
    gc.set_threshold(_MOST_YOUNG, 1, _NEVER)
    sys.setswitchinterval(_SWITCH_SECONDS)


def collect_garbage(last_key: float) -> None:
    """Often, and so for a few milliseconds. Python would do it in the midst of a key, when objects are made."""
    still, (young, _, old) = time.monotonic() - last_key, gc.get_count()
    if still > _AWAY and old >= _WHOLE_AFTER:
        gc.collect()
    elif still > COLLECT_SECONDS and young > _WORTH_COLLECTING:
        gc.collect(1)


def _import_all() -> None:
    for module in pkgutil.walk_packages(dashboard.__path__, f"{dashboard.__name__}."):
        importlib.import_module(module.name)


def _kinds_of(base: type[Widget]) -> Iterator[type[Widget]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds_of(kind)
