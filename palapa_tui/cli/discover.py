"""palapa discover."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netops.errors import InputError
from netops.wording import count
from palapa_tui.cli import devices as options
from palapa_tui.cli.context import get_runtime
from palapa_tui.cli.credentials import read_login
from palapa_tui.cli.output import Format, FormatOption, note, print_rows
from palapa_tui.tables import plain_table

if TYPE_CHECKING:
    from netops.discovery.walk import Walk

_UNATTENDED = "Not tried: there is no terminal to confirm on. Give --yes to go past the seed."
_INTERRUPTED = 130
_FEW = 10  # more endpoints would push the devices off the screen
_Label = Annotated[str | None, typer.Option(help="For the devices that are added.")]


def discover_command(
    ctx: typer.Context,
    seed: Annotated[str, typer.Argument(help="A device of the inventory, or address[:port].")],
    within: Annotated[
        list[str], typer.Option(metavar="NETWORKS", help="The only networks to connect to, as 10.0.0.0/16,10.9.0.0/24.")
    ],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Try each wave of neighbours without asking.")] = False,
    port: options.Port = None,
    username: options.Username = None,
    credential: options.Credential = None,
    username_env: options.Variable = None,
    password_env: options.Variable = None,
    enable_env: options.Variable = None,
    key_file: options.KeyFile = None,
    jump: options.Jump = None,
    legacy_ssh: options.LegacySsh = False,
    passwordless_enable: options.PasswordlessEnable = False,
    password_stdin: options.PasswordStdin = False,
    site: _Label = None,
    tags: options.Tags = None,
    format: FormatOption = Format.table,
) -> None:
    """Build the inventory from one device, through LLDP, CDP and MNDP. Exits 1 if a login fails."""
    from netops.discovery.kinds import is_endpoint_reason
    from netops.discovery.walk import COLUMNS, STOPPED, TABLE_COLUMNS, summary
    from netops.job import Job
    from palapa_tui.discovery import Discovery

    runtime, attended = get_runtime(ctx), sys.stdin.isatty()
    keys = ctx.params | {"key_file": key_file and str(Path(key_file).expanduser().absolute())}
    discovery = Discovery(runtime, seed, ",".join(within), keys)
    if password_stdin or (attended and discovery.lacks_password):
        known = runtime.credentials.lookup(discovery.login).username
        typed = read_login(known or (_ask_username() if attended else None))
        if typed.password:
            discovery.use(typed)
        elif password_stdin:
            raise InputError("No password came on stdin. Pipe it to this command, or leave out --password-stdin.")
    walk, untried, status = discovery.walk(Job(may_prompt=attended)), STOPPED, 0
    try:
        walk.start(by_hand=attended)
        untried = _visit_waves(walk, yes, attended)
        status = int(untried == _UNATTENDED or not walk.complete)
    except (KeyboardInterrupt, typer.Abort):
        note("\nStopped. The waves that were finished are in the inventory. Run it again to go on.")
        status = _INTERRUPTED
    finally:
        rows = walk.rows(untried)
        columns = TABLE_COLUMNS if format is Format.table else (*COLUMNS, "role")
        shown = [row for row in rows if not is_endpoint_reason(row["reason"])]
        folded = len(rows) - len(shown) if format is Format.table and len(rows) - len(shown) > _FEW else 0
        print_rows(shown if folded else rows, format, columns=columns, empty="No device was read.")
        hidden = [f"{folded:,} of those left out are access points, phones and hosts. --format csv lists them."]
        note("\n".join([summary(rows), *(hidden if folded else ()), *discovery.notes]))
    if untried == _UNATTENDED:
        note("Nothing past the seed was tried, as there is no terminal to confirm on. Give --yes to go on.")
    elif any(row["status"] == "added" for row in rows) and not runtime.demo:
        note(f"The roles are proposals: change them in {runtime.inventory_path}. Next, run `palapa check`.")
    raise typer.Exit(status)


def _ask_username() -> str | None:
    return typer.prompt("Username", default="", show_default=False, err=True) or None


def _visit_waves(walk: "Walk", yes: bool, attended: bool) -> str:
    """Returns why the last wave was not visited, if it was not."""
    from netops.discovery.walk import DECLINED, STOPPED, WAVE_COLUMNS

    number = 0
    while wave := walk.next_wave():
        number += 1
        if not (yes or attended):
            return _UNATTENDED
        neighbours = count(len(wave), "neighbour")
        if yes:
            note(f"Wave {number}: logging in to {neighbours}.")
        else:
            note(f"\nWave {number}:\n{plain_table([target.as_row() for target in wave], WAVE_COLUMNS)}")
            if not typer.confirm(f"Log in to {neighbours}?", err=True):
                return DECLINED
        walk.visit(wave)
    return STOPPED
