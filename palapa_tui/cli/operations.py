"""A subcommand for each network operation."""

import gc
import inspect
import sys
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from netops.errors import InputError
from netops.job import Job, Progress
from netops.operations import Operation, Parameter
from netops.operations.operation import NOTIFY, is_url
from netops.report import Report
from palapa_tui.cli.context import get_runtime
from palapa_tui.cli.output import Format, FormatOption, note, print_rows, say
from palapa_tui.tables import plain_report

if TYPE_CHECKING:
    from palapa_tui.runtime import Runtime

_YOUNG_OBJECTS = 1_000_000  # between collections: nearly all that one operation makes lives until its end
_LONG_SWEEP = 20  # devices
_TYPES = {"text": str, "texts": list[str], "switch": bool}


class OperationCommand(TyperCommand):
    """Typer has no option whose value may be left out, so a `--notify` that no URL follows is given an empty one."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        pairs = pairwise([*args, ""])
        return super().parse_args(
            ctx, [f"{word}=" if word in NOTIFY.flags and not is_url(then) else word for word, then in pairs]
        )


def command_for(operation: Operation) -> Callable[..., None]:
    def command(ctx: typer.Context, format: Format, bare: str | None = None, **arguments: Any) -> None:
        for each in operation.parameters:
            if each.takes_url and arguments[each.name] == "":
                arguments[each.name] = True
            if each.bare and bare:
                if is_url(bare):
                    raise InputError("A URL goes after --notify.")
                if arguments[each.name] != each.default:
                    raise InputError(
                        'Give the devices as one argument, such as core-1,core-2 or "site=dorm role=access".'
                    )
                arguments[each.name] = bare
        report = _perform(operation, get_runtime(ctx), operation.with_defaults(arguments))
        _print(report, format)
        unrecorded = get_runtime(ctx).audit.behind and not operation.monitoring
        raise typer.Exit(report.status or int(unrecorded))

    declared = [_keyword("ctx", typer.Context), *map(_declared, operation.parameters)]
    for each in operation.parameters:
        if each.bare:
            alone = typer.Argument(metavar=each.name.upper(), help=f"As with {each.flags[-1]}.", show_default=False)
            declared.append(_keyword("bare", Annotated[str | None, alone], None))
    declared.append(_keyword("format", FormatOption, Format.table))
    command.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in declared}
    command.__doc__ = operation.summary
    return command


def _keyword(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _declared(parameter: Parameter) -> inspect.Parameter:
    text = parameter.help + (f" One of: {', '.join(parameter.choices)}." if parameter.choices else "")
    shown = bool(parameter.default)
    if parameter.takes_url:
        option = typer.Option(*parameter.flags, metavar="[URL]", help=text, show_default=False)
        return _keyword(parameter.name, Annotated[str | None, option], None)
    if parameter.flags:
        kind = typer.Option(*parameter.flags, help=text, show_default=shown)
    else:
        kind = typer.Argument(help=text, show_default=shown)
    value: Any = _TYPES[parameter.kind]
    annotation = Annotated[value, kind]
    if parameter.required:
        return _keyword(parameter.name, annotation)
    return _keyword(parameter.name, annotation, False if parameter.kind == "switch" else parameter.default or None)


def _perform(operation: Operation, runtime: "Runtime", arguments: dict[str, Any]) -> Report:
    gc.set_threshold(_YOUNG_OBJECTS)
    job = Job(caller="cli", progress=_show_progress if sys.stderr.isatty() else None)
    if not operation.monitoring:  # a check must report whatever becomes of the database
        runtime.database.open()
    if runtime.demo and _asks_of_the_past(operation, arguments):
        runtime.give_demo_a_past()
    try:
        return operation.run(runtime, arguments, job)
    except (KeyboardInterrupt, SystemExit):
        job.cancellation.cancel()
        raise


def _asks_of_the_past(operation: Operation, arguments: dict[str, Any]) -> bool:
    since = operation.name == "findings" and arguments.get("since")
    return bool(operation.name in ("timeline", "trend") or since or arguments.get("at"))


def _show_progress(progress: Progress) -> None:
    if progress.total >= _LONG_SWEEP:
        line = f"{progress.done}/{progress.total} devices" if progress.done < progress.total else ""
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


def _print(report: Report, format: Format) -> None:
    if format is Format.table:
        if text := plain_report(report):
            say(text)
    else:
        rows = report.flatten() if format is Format.csv and report.flatten else report.rows
        print_rows(rows, format, columns=() if rows else report.header)
        if report.summary:
            note(report.summary)
    for problem in report.problems:
        note(problem)
