"""An operation that a screen has started, and what has come of it so far."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from agent.events import Emit, Error, Event, Notice, Output, ToolProgress
from netops.report import Report


class Run:
    """It goes on until `task` is cancelled, whoever waits for it. `notices` are for the user, who may be elsewhere."""

    def __init__(self, arguments: dict[str, Any], work: Callable[[Emit], Awaitable[None]]) -> None:
        self.arguments, self.began = arguments, time.monotonic()
        self.report = Report(problems=["It was stopped."], status=1)
        self.progress: ToolProgress | None = None
        self.failed: dict[str, str] = {}  # how each device failed that did
        self.notices: list[str] = []
        self.followers = 0  # screens that show it
        self.task = asyncio.ensure_future(work(self._follow))

    def _follow(self, event: Event) -> None:
        match event:
            case ToolProgress():
                self.progress = event
                if event.status != "ok":
                    self.failed[event.device] = event.status
            case Output():
                self.report = event.report
            case Error():
                self.report = Report(problems=[event.message], status=1)
            case Notice():
                self.notices.append(event.message)
