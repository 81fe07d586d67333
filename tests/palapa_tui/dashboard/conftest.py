import asyncio
import time
from contextlib import asynccontextmanager

import pytest
from textual.events import Paste

from palapa_tui.dashboard.app import Dashboard
from palapa_tui.dashboard.backend import Backend
from palapa_tui.runtime import Runtime


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.app = pilot.app
        self.pilot = pilot

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        await self.app._press_keys(keys)

    async def type(self, text):
        self.app.post_message(Paste(text))
        await asyncio.sleep(0.05)

    async def say(self, text):
        await self.until(lambda: not self.app.chat.busy)
        await self.type(text)
        await self.press("enter")

    async def until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline and self.app.is_running, self.screen
            await asyncio.sleep(0.05)

    async def sees(self, *texts, without=()):
        def shown():
            screen = self.screen
            return all(text in screen for text in texts) and not any(text in screen for text in without)

        await self.until(shown)


@pytest.fixture
def dashboard(home, monkeypatch):
    @asynccontextmanager
    async def start(demo=False, size=(80, 24), config="audit: {enabled: true}\n", resume=None, watching=False):
        """Only with `watching` does it ask whether to watch, or start the demo's watcher and give it a day."""
        if not watching:
            monkeypatch.setattr(Backend, "watch_demo", lambda self: None)
            (home / "watching").write_text("off")
        if config:
            (home / "config.yaml").write_text(config)
        with Runtime(demo=demo) as runtime:
            async with Dashboard(runtime, resume).run_test(size=size, notifications=True) as pilot:
                yield User(pilot)

    return start
