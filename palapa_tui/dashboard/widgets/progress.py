"""Running an operation for a screen, and saying how far it has come."""

import asyncio
import time
from functools import partial
from typing import Any

from textual.app import App

from netops.report import Report
from netops.wording import count
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.calls.run import Run
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.text import Note, dotted, progress_bar, toast

_REDRAW_SECONDS = 0.2  # each redraw of a note lays the screen out, and a sweep can end a device every millisecond


async def operate(
    backend: Backend, name: str, arguments: dict[str, Any], note: Note, doing: str = "Asking the devices"
) -> tuple[Report, dict[str, str]]:
    """The report, and how each device failed that did. The call shows in the trace, and its progress in `note`.

    A check outlasts its screen, since what it finds is stored. One that is asked for again meanwhile is joined.
    """
    app, lasts = note.app, name == "check"
    run = next((each for each in backend.checks if lasts and each.arguments == arguments), None)
    if not run:
        run = Run(arguments, partial(backend.operate, name, arguments))
        if lasts:
            backend.checks.append(run)
            run.task.add_done_callback(lambda _: _end_check(app, backend, run))
    stop = f"{key_hint(app, 'list.stop')} stops it" if hasattr(note.screen, "action_stop") else ""
    keys = dotted("Esc leaves it running", stop) if lasts else "Esc cancels"
    run.followers += 1
    try:
        while not run.task.done():
            note.say(_so_far(run, doing, keys))
            await asyncio.wait([run.task], timeout=_REDRAW_SECONDS)
            while run.notices:
                toast(app, run.notices.pop(0))
    finally:
        run.followers -= 1
        if not lasts:
            run.task.cancel()
    if not run.task.cancelled():
        run.task.result()
    return run.report, run.failed


def _so_far(run: Run, doing: str, keys: str) -> str:
    said = f"{doing}…"
    if latest := run.progress:
        said += f" {progress_bar(latest.done, latest.total, 10)} {latest.done:,}/{latest.total:,}"
    failed = f"✗ {count(len(run.failed), 'device')}" if run.failed else ""
    return dotted(said, failed, f"{time.monotonic() - run.began:.0f}s", keys)


def _end_check(app: App[Any], backend: Backend, run: Run) -> None:
    backend.checks.remove(run)
    if run.followers or run.task.cancelled() or not app.is_running:
        return
    if summary := run.report.summary.partition("\n")[0]:
        toast(app, f"The check has ended. {summary} {key_hint(app, 'app.findings')} shows the findings.")
    else:
        toast(app, f"The check did not run. {' '.join(run.report.problems[:1])}", "error")
