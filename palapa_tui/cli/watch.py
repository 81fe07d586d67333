"""`palapa watch`."""

from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from netops.errors import InputError, StoreError
from netops.operations.operation import DEVICES_HELP, NOTIFY
from palapa_tui.cli.context import get_runtime
from palapa_tui.cli.output import Format, FormatOption, note, print_rows, say
from palapa_tui.watching import DEFAULT_INTERVAL

if TYPE_CHECKING:
    from palapa_tui.runtime import Runtime

_LONGEST_INTERVAL = 86_400


def watch_command(
    ctx: typer.Context,
    devices: Annotated[str, typer.Option("--devices", "-d", help=DEVICES_HELP)] = "all",
    interval: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help=f"Between visits. Else network.poll_interval, else {DEFAULT_INTERVAL}."),
    ] = None,
    notify: Annotated[str | None, typer.Option(*NOTIFY.flags, metavar="[URL]", help=NOTIFY.help)] = None,
    status: Annotated[bool, typer.Option("--status", help="Say whether a watcher runs, and keeps up.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Watch the network until stopped: store what it says, and print each finding that opens or clears."""
    if interval is not None and not 1 <= interval <= _LONGEST_INTERVAL:
        raise InputError(f"--interval takes seconds, from 1 to {_LONGEST_INTERVAL:,}.")
    runtime = get_runtime(ctx, attended=False)
    if status:
        _show_status(runtime, format)
        return
    if format is not Format.table:
        raise InputError("--format goes with --status. For findings as data, use `palapa findings --format json`.")
    _watch(runtime, devices, interval or runtime.config.network.poll_interval or DEFAULT_INTERVAL, notify)


def _watch(runtime: "Runtime", devices: str, interval: float, notify: str | None) -> None:
    from netops.checks.notifying.outbox import targets_of
    from netops.wording import count
    from palapa_tui.watching.running import note_signals, watching

    if runtime.recording:
        raise InputError("A recording never changes, so there is nothing to watch. Use `check` on it.")
    urls = [notify] if notify else [each.get_secret_value() for each in runtime.check_settings.notify]
    targets, received = () if notify is None else targets_of(urls), note_signals()
    runtime.warn = _warn
    with watching(runtime, devices, interval, _stamped, targets) as watcher:
        _warn(f"Watching {count(watcher.status()['devices'], 'device')}, every {interval:g} s. Ctrl+C stops it.")
        watcher.run(until=lambda: bool(received))
    raise typer.Exit(128 + received[0])


def _stamped(line: str) -> None:
    with suppress(OSError):  # the output may go to the disk that is full
        say(f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %Z} {line}")


def _warn(message: str) -> None:
    with suppress(OSError):
        note(message)


def _show_status(runtime: "Runtime", format: Format) -> None:
    from netops.history.heartbeat import last_heartbeat, watcher_notice
    from netops.watch.relay.client import status

    said = status(runtime.state_dir)
    if said and not said["answering"]:
        with suppress(StoreError):
            beat = last_heartbeat(runtime.history)
            said |= {"devices": beat.devices, "interval": beat.interval, "behind": beat.behind} if beat else {}
        said["behind"] = max(1, said.get("behind", 0))
    row = {"running": bool(said)} | {key: (said or {}).get(key) for key in ("pid", "devices", "interval", "behind")}
    print_rows([row], format)
    if not said:
        note(watcher_notice(runtime.history) or "No watcher is running. Start one with `palapa watch`.")
    elif not said["answering"]:
        note("The watcher does not answer. It is starting, or it has been frozen.")
    elif remark := watcher_notice(runtime.history) if said["behind"] else said["trouble"]:
        note(remark)
