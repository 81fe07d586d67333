"""The spans that the screens offer, and asking for any other time."""

import time
from typing import Any

from textual.app import App

from netops.errors import InputError
from netops.history.times import HOW_WRITTEN, past_time
from palapa_tui.dashboard.widgets.dialogs import InputDialog

SPANS = {"Hour": 3600, "Day": 86_400, "Week": 7 * 86_400}


async def ask_time(app: App[Any], title: str, typed: str = "") -> float | None:
    """A Unix time that has come, or None after Escape. It must be called from a worker."""
    prompt = HOW_WRITTEN
    while answer := await app.push_screen_wait(InputDialog(title, prompt, typed)):
        try:
            return past_time(answer, time.time())
        except InputError as error:
            prompt, typed = f"✗ {error}", answer
    return None
