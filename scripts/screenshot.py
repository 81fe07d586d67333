"""Makes docs/dashboard.svg: the first screen of the demo, as its watcher finds it. No model is involved."""

import argparse
import asyncio
import os
import socket
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from palapa_tui.dashboard.app import Dashboard
from palapa_tui.runtime import Runtime

_PATIENCE = 120  # seconds
_AWAY = 14 * 3600  # since the user last looked


def _is_eventful(app: Dashboard) -> bool:
    """The demo's passing fault has come."""
    state = app.backend.feed.state
    fresh = any(row["severity"] == "critical" and state.now - state.opened[row["id"]] < 60 for row in state.problems)
    return bool(fresh and state.links and not state.counts["stale"])


async def _photograph(runtime: Runtime, options: argparse.Namespace) -> str:
    app, deadline = Dashboard(runtime), time.monotonic() + _PATIENCE
    async with app.run_test(size=options.size) as pilot:
        app.theme = "palapa-light" if options.light else "palapa-dark"
        while not _is_eventful(app):
            if time.monotonic() > deadline:
                raise SystemExit("The demo's watcher has found no new fault.")
            await pilot.pause(0.5)
        del app.chat.transcript.entries[1:]  # the notice that no model answers
        app.chat.transcript.refresh()
        app.chat.transcript.changed()
        await pilot.press(*options.keys)
        await pilot.pause(1)
        return app.export_screenshot().replace("<svg ", '<svg xml:space="preserve" ', 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", type=Path, default=Path(__file__).parents[1] / "docs" / "dashboard.svg")
    parser.add_argument("--size", type=lambda text: tuple(map(int, text.split("x"))), default="160x45")
    parser.add_argument("--light", action="store_true")
    parser.add_argument("--keys", nargs="*", default=(), help="To press first, such as: f12 w")
    options = parser.parse_args()
    with TemporaryDirectory() as home, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for name in ("PALAPA_MODEL", "PALAPA_DEMO_FAULTS", "NO_COLOR"):
            os.environ.pop(name, None)
        os.environ.update(PALAPA_HOME=home, PALAPA_BASE_URL=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        with Runtime(demo=True) as runtime:
            runtime.state_dir.mkdir()
            (runtime.state_dir / "last_look").write_text(str(time.time() - _AWAY), encoding="utf-8")
            options.target.write_text(asyncio.run(_photograph(runtime, options)), encoding="utf-8")


if __name__ == "__main__":
    main()
