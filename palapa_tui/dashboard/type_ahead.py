"""Giving each key to whatever has the focus once the keys before it have had their effect.

Textual picks a key's target as it arrives, while the key before it may still be on its way to a binding. Text typed
straight after a key that opens a field would then be lost, or run as commands.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App
from textual.command import CommandPalette
from textual.message_pump import MessagePump
from textual.widgets import Input, TextArea

_PATIENCE_SECONDS = 2  # for one key, so that a stuck widget cannot take the keyboard
_BURST_SECONDS = 0.03  # between keys
_TURNS = 10  # of the event loop, in which an action's worker opens its dialog


class TypeAhead:
    def __init__(self, app: App[Any], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[events.Event] = deque()
        self._feeding: asyncio.Task[None] | None = None
        self._last_came = 0.0

    async def take(self, event: events.Event) -> None:
        """`event` is a key or a paste from the terminal."""
        in_burst, self._last_came = event.time - self._last_came < _BURST_SECONDS, event.time
        if self._waiting or in_burst or not self._is_at_rest():
            self._waiting.append(event)
            if not self._feeding or self._feeding.done():
                self._feeding = asyncio.create_task(self._feed())
        else:
            await self._deliver(event)

    def close(self) -> None:
        if self._feeding:
            self._feeding.cancel()

    def _is_at_rest(self) -> bool:
        """Settling takes some milliseconds, which a key that comes alone is spared."""
        app = self._app
        if not app.screen_stack or isinstance(app.screen, CommandPalette) or not (focused := app.focused):
            return False
        return app.screen.is_mounted and not any(node.message_queue_size for node in focused.ancestors_with_self)

    async def _feed(self) -> None:
        while self._waiting:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await self._settle()
            if not self._app.screen_stack:
                return
            event = self._waiting.popleft()
            self._app.call_later(self._deliver, event)
            if _is_text(event) and isinstance(self._app.focused, Input | TextArea):  # a field keeps these in order
                while self._waiting and _is_text(self._waiting[0]):
                    self._app.call_later(self._deliver, self._waiting.popleft())

    async def _settle(self) -> None:
        """Follow the key up to the app, and then whatever it has set off, until the focus stays where it is."""
        app, before = self._app, None
        await _caught_up(app)
        while app.screen_stack and (place := app.focused or app.screen) is not before:
            before = place
            for _ in range(2):  # the key, and then the message that its binding sends
                for node in place.ancestors_with_self:
                    await _caught_up(node)
            for _ in range(_TURNS):
                await asyncio.sleep(0)
        if not _is_text(self._waiting[0]) and app.screen_stack:
            # Enter would take the first entry of the search before.
            while isinstance(app.screen, CommandPalette) and any(each.node is app.screen for each in app.workers):
                await asyncio.sleep(0.01)


async def _caught_up(node: MessagePump) -> None:
    """Wait until `node` has handled the messages that it has now, or has closed."""
    done = asyncio.get_running_loop().create_future()
    if node.call_later(done.set_result, None):
        closing = [] if isinstance(node, App) else [node.task]  # an app has a task only under Pilot
        await asyncio.wait([done, *closing], return_when=asyncio.FIRST_COMPLETED)


def _is_text(event: events.Event) -> bool:
    return isinstance(event, events.Key) and event.is_printable
