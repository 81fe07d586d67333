"""The `palapa` command."""

import atexit
import gc
import os
import signal
import sys
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from netops.operations import OPERATIONS
from palapa_tui.cli import audit, config, credentials, devices, lessons, routine, sessions, skills, whitelist
from palapa_tui.cli.chat import FailOnOption, JsonOption, OnceOption, ResumeOption, chat_command
from palapa_tui.cli.context import Invocation
from palapa_tui.cli.discover import discover_command
from palapa_tui.cli.doctor import doctor_command
from palapa_tui.cli.eval import eval_command
from palapa_tui.cli.help import GroupedHelp
from palapa_tui.cli.keys import keys_command
from palapa_tui.cli.lab import lab_command
from palapa_tui.cli.operations import OperationCommand, command_for
from palapa_tui.cli.output import note, say
from palapa_tui.cli.parse import parse_command
from palapa_tui.cli.prompt import prompt_command
from palapa_tui.cli.serve import serve_command
from palapa_tui.cli.watch import watch_command

_YOUNG_OBJECTS = 50_000  # between collections; at Python's 700, a sweep's rows are walked over and over

app = typer.Typer(
    cls=GroupedHelp,
    pretty_exceptions_enable=False,  # a traceback must not show local variables: some hold passwords
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


@app.callback(invoke_without_command=True)
def _start(
    ctx: typer.Context,
    demo: Annotated[bool, typer.Option("--demo", help="Use a simulated campus in place of your inventory.")] = False,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use a recording, or a folder of outputs, as the network.")
    ] = None,
    config_file: Annotated[Path | None, typer.Option("--config", metavar="FILE", help="The config to use.")] = None,
    once: OnceOption = None,
    as_json: JsonOption = False,
    fail_on: FailOnOption = None,
    resume: ResumeOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Question Mikrotik, Ruckus and Cisco devices over SSH, read-only. With no command, open the dashboard."""
    ctx.obj = Invocation(demo, config_file, replay)
    if version:
        from importlib.metadata import version as version_of

        say(f"palapa {version_of('palapa-tui')}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        chat_command(ctx, once, as_json, fail_on, resume)
    elif once is not None or as_json or fail_on or resume is not None:
        raise typer.BadParameter(
            "--once, --json, --fail-on and --resume go after `chat`, or with no command. Try --format json."
        )


_GROUPS = {
    "devices": devices.app,
    "credentials": credentials.app,
    "whitelist": whitelist.app,
    "audit": audit.app,
    "config": config.app,
    "routine": routine.app,
    "sessions": sessions.app,
    "skills": skills.app,
    "lessons": lessons.app,
}
app.command("chat")(chat_command)
for _name, _operation in OPERATIONS.items():
    if _name not in _GROUPS:
        app.command(_name, cls=OperationCommand)(command_for(_operation))
app.command("watch", cls=OperationCommand)(watch_command)
app.command("discover")(discover_command)
app.command("parse")(parse_command)
app.command("serve")(serve_command)
app.command("learn")(lessons.learn_command)
app.command("doctor")(doctor_command)
app.command("prompt")(prompt_command)
app.command("keys")(keys_command)
app.command("lab")(lab_command)
app.command("eval")(eval_command)
for _name, _group in _GROUPS.items():
    app.add_typer(_group, name=_name)


def main() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # Python would end by collecting every loaded module, for a sixth of a --once run
    # Ending by an exception, as on Ctrl+C, closes connections and ends child processes.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    if "_PALAPA_COMPLETE" in os.environ:
        from palapa_tui.cli.completion import completing

        completing(app)()
    if _command_in(sys.argv[1:]) == "watch" and "--status" not in sys.argv:
        from netops.watch.process import restart_without_thread_caches

        restart_without_thread_caches()
    try:
        app()
    except SystemExit as exit:
        # To a monitoring system 2 means critical, so bad usage must not end with it.
        if isinstance(exit.__context__, typer.TyperException) and _is_monitoring(sys.argv[1:]):
            sys.exit(3)
        raise
    except Exception as error:
        from palapa_tui.runtime import USER_ERRORS, exit_status

        if isinstance(error, (*USER_ERRORS, OSError)):
            note(str(error))
        else:
            sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(3 if _is_monitoring(sys.argv[1:]) else exit_status(error))


def _command_in(words: list[str]) -> str:
    bare = ((before, word) for before, word in pairwise(["", *words]) if not word.startswith("-"))
    return next((word for before, word in bare if before not in ("--config", "--replay")), "")


def _is_monitoring(arguments: list[str]) -> bool:
    from palapa_tui.conversation.slash import operation_in

    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    after = dict(pairwise(words))
    operation = operation_in(after["--once"]) if "--once" in after else OPERATIONS.get(_command_in(words))
    return "--fail-on" in words or bool(operation and operation.monitoring)
