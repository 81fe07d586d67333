"""`palapa audit`."""

from typing import Annotated

import typer

from palapa_tui.cli.context import get_runtime
from palapa_tui.cli.output import Format, FormatOption, print_rows, say

app = typer.Typer(help="Read the record of tool calls and device commands.", no_args_is_help=True)


@app.command("list")
def list_entries(
    ctx: typer.Context,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=10**9, help="How many of the latest.")] = 100,
    format: FormatOption = Format.table,
) -> None:
    """Show the latest entries, oldest first."""
    print_rows(get_runtime(ctx).audit.latest(limit), format, empty="Nothing has been recorded.")


@app.command()
def verify(
    ctx: typer.Context,
    noted: Annotated[str, typer.Argument(metavar="[HASH]", help="A last hash that you noted earlier.")] = "",
) -> None:
    """Check that no entry was changed or removed."""
    audit = get_runtime(ctx).audit
    count, last = audit.verify(noted.strip().lower())
    holds = ", and holds that hash" if noted else ""
    say(f"The chain of {count} entries is whole{holds}." + (f" Last hash: {last}" if last else ""))
    if expired := audit.last_expired():
        say(f"The watcher's commands up to entry {expired} have expired. `audit.watch_mb` sets how many are kept.")
