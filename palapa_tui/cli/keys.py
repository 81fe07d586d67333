"""`palapa keys`."""

import typer

from palapa_tui.cli.context import get_runtime
from palapa_tui.cli.output import Format, FormatOption, note, print_rows


def keys_command(ctx: typer.Context, format: FormatOption = Format.table) -> None:
    """List the dashboard's keys, with the ids that remap them under `keys:` in the config."""
    from palapa_tui.dashboard.keys import key_rows, read_keymap

    keymap, warnings = read_keymap(get_runtime(ctx).config.keys)
    print_rows(key_rows(keymap), format)
    for warning in warnings:
        note(warning)
