"""How a command reaches the running program."""

import sys
from dataclasses import dataclass
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from netops.text import strip_controls

if TYPE_CHECKING:
    from palapa_tui.runtime import Runtime


@dataclass
class Invocation:
    """The global options, and the runtime once a command has asked for it."""

    demo: bool
    config_file: Path | None
    replay: Path | None = None
    runtime: "Runtime | None" = None


def get_runtime(ctx: typer.Context, attended: bool = True) -> "Runtime":
    """The runtime, which is closed when the command ends. If `attended`, a terminal can be asked for a password."""
    from palapa_tui.runtime import Runtime

    root = ctx.find_root()
    invocation: Invocation = root.obj
    if invocation.runtime is None:
        invocation.runtime = root.with_resource(
            Runtime(invocation.demo, invocation.config_file, replay=invocation.replay)
        )
        if recording := invocation.runtime.recording:
            invocation.runtime.warn(recording.notice)
        for warning in invocation.runtime.config.warnings:
            invocation.runtime.warn(warning)
        if attended and sys.stdin.isatty() and sys.stderr.isatty():
            invocation.runtime.ask_password = _ask_password
            invocation.runtime.ask_shared_password = _ask_shared_password
    return invocation.runtime


def _ask_password(question: str) -> str | None:
    try:
        return getpass(f"{strip_controls(question).rstrip(': ')}: ") or None
    except EOFError:
        return None


def _ask_shared_password(question: str, offer: str) -> tuple[str, bool] | None:
    if not (password := _ask_password(question)):
        return None
    print(f"{offer}? [Y/n] ", end="", file=sys.stderr, flush=True)
    return password, sys.stdin.readline().lower().replace(" ", "") in ("\n", "y\n", "yes\n")
