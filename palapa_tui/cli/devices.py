"""palapa devices."""

import sys
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netops.errors import CredentialError, InputError, NetopsError
from palapa_tui.cli.context import get_runtime
from palapa_tui.cli.credentials import read_login
from palapa_tui.cli.output import Format, FormatOption, note, print_rows, say

if TYPE_CHECKING:
    from netops.credentials import Login
    from netops.inventory import Device
    from palapa_tui.runtime import Runtime

app = typer.Typer(help="List, add, import, test and remove devices.", no_args_is_help=True)
_SELECTOR = "all, names, globs, site=, role=, tag= or platform=."
_Selected = Annotated[list[str] | None, typer.Argument(metavar="[DEVICES]...", help=_SELECTOR)]
_SelectedOption = Annotated[str | None, typer.Option("--devices", "-d", help=_SELECTOR)]
Credential = Annotated[str | None, typer.Option(help="A keyring entry, which devices can share.")]
Username = Annotated[str | None, typer.Option("--username", "-u", help="The login name.")]
Variable = Annotated[str | None, typer.Option(metavar="VARIABLE", help="The variable that holds it.")]
Port = Annotated[int | None, typer.Option(help="The SSH port.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", "--tags", help="May be repeated.")]
KeyFile = Annotated[Path | None, typer.Option(help="An SSH private key.")]
Jump = Annotated[str | None, typer.Option(help="A jump host, as user@host:port.")]
LegacySsh = Annotated[bool, typer.Option("--legacy-ssh", help="Allow SHA-1 key exchange and ssh-rsa.")]
PasswordlessEnable = Annotated[
    bool, typer.Option("--passwordless-enable", help="`enable` needs no password. Detected if left out.")
]
PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Store stdin's first line as the password, its second as enable.")
]
_COLUMNS = ("name", "host", "port", "platform", "site", "role", "tags", "credential")


def _select(runtime: "Runtime", terms: list[str] | None, option: str | None) -> "list[Device]":
    """Arguments that are all names are united, as a shell user expects; other terms intersect."""
    terms = [*(terms or ()), *([option] if option else ())]
    joiner = "," if all(map(runtime.inventory.get, terms)) else " "
    return runtime.inventory.select(joiner.join(terms) or "all")


@app.command("list")
def list_devices(
    ctx: typer.Context, terms: _Selected = None, devices: _SelectedOption = None, format: FormatOption = Format.table
) -> None:
    """The devices in the inventory."""
    runtime = get_runtime(ctx)
    rows = list(map(asdict, _select(runtime, terms, devices) if terms or devices else runtime.inventory))
    columns = [key for key in _COLUMNS if any(row[key] for row in rows)] if format is Format.table else []
    print_rows(rows, format, columns=columns, empty="No devices yet. Use `palapa discover`, or `palapa devices add`.")


@app.command()
def add(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Argument(help="A unique name.")] = None,
    name_option: Annotated[str | None, typer.Option("--name", hidden=True)] = None,
    host: Annotated[str | None, typer.Option(help="An IP address or a host name.")] = None,
    platform: Annotated[str | None, typer.Option(help="Such as routeros, icx or ios. Detected if left out.")] = None,
    port: Port = None,
    username: Username = None,
    site: Annotated[str | None, typer.Option(help="A label to select by.")] = None,
    role: Annotated[str | None, typer.Option(help="A label to select by.")] = None,
    tags: Tags = None,
    credential: Credential = None,
    username_env: Variable = None,
    password_env: Variable = None,
    enable_env: Variable = None,
    key_file: KeyFile = None,
    jump: Jump = None,
    legacy_ssh: LegacySsh = False,
    passwordless_enable: PasswordlessEnable = False,
    password_stdin: PasswordStdin = False,
    test: Annotated[bool, typer.Option("--test", help="Log in once it is added.")] = False,
) -> None:
    """Add a device. On a terminal, without a name or --host, it asks its questions and tests the login."""
    from netops.credentials import credential_name
    from netops.inventory import add_devices, make_device, with_defaults
    from netops.platform_registry import PLATFORMS

    runtime = get_runtime(ctx)
    keys: dict[str, Any] = {key: value for key, value in ctx.params.items() if key != "password_stdin"}
    keys |= {"name": name or name_option, "tags": ",".join(tags or ())}
    keys["key_file"] = str(key_file.expanduser().absolute()) if key_file else None
    asking = sys.stdin.isatty() and not (keys["name"] and host)
    if asking:
        _ask_for(keys)
    elif not (keys["name"] and host):
        raise InputError("Give a name and --host, as in `palapa devices add core-1 --host 192.0.2.1 --platform ios`.")
    known = keys["platform"] not in (None, "", "auto")
    written = make_device(keys if known else keys | {"platform": PLATFORMS[0]})
    if runtime.inventory.get(written.name):
        raise InputError(f"The inventory already has {written.name}. Choose another name, or remove that one.")
    device = with_defaults(runtime.inventory_path, written)
    login = None
    if password_stdin or (asking and not device.key_file and not runtime.credentials.lookup(device).password):
        login = _take_login(runtime, device, required=password_stdin)
    if not known:
        written = replace(written, platform=runtime.network.detect_platform(device))
        note(f"Detected {written.platform}.")
    device = replace(device, platform=written.platform)
    can_log_in = not known or test or device.key_file or runtime.credentials.lookup(device).password
    if can_log_in and not device.passwordless_enable and _enable_is_passwordless(runtime, device):
        written, device = (replace(each, passwordless_enable=True) for each in (written, device))
        note("Its `enable` needs no password, so it gets `passwordless_enable: true`.")
    add_devices(runtime.inventory_path, [written])
    say(f"Added {written.name} to {runtime.inventory_path}.")
    if login:
        runtime.credentials.set(credential_name(device), login)
    if test or (asking and typer.confirm("Test the login now?", default=True)):
        _test(runtime, [device], Format.table)


def _enable_is_passwordless(runtime: "Runtime", device: "Device") -> bool:
    try:
        return runtime.network.detect_passwordless_enable(device)
    except NetopsError as error:
        note(f"Could not learn whether its `enable` needs a password: {error}")
        return False


def _ask_for(keys: dict[str, Any]) -> None:
    for key, question in (("name", "Name"), ("host", "Address (or address:port)")):
        keys[key] = keys[key] or typer.prompt(question)
    optional = {
        "platform": "Platform (routeros, icx, ios, ...; Enter to detect)",
        "username": "Username (Enter for the default)",
        "site": "Site (optional)",
        "credential": "Shared credential's name (optional)",
    }
    for key, question in optional.items():
        keys[key] = keys[key] or typer.prompt(question, default="", show_default=False)


def _take_login(runtime: "Runtime", device: "Device", required: bool) -> "Login | None":
    """Read a password and hold it. Returns it if the keyring can store it once the device is added."""
    from netops.credentials import credential_name

    name = credential_name(device)
    try:
        runtime.credentials.get(name)
        storable = True
    except CredentialError as error:
        if required:
            raise
        note(f"{error}\nA password typed now serves this command only (Enter to skip).")
        storable = False
    login = read_login(device.username)
    if login.password:
        runtime.credentials.hold(name, login)
    elif required:
        raise InputError("No password came on stdin. Pipe it to this command, or leave out --password-stdin.")
    return login if storable and login.password else None


@app.command()
def remove(ctx: typer.Context, names: Annotated[list[str], typer.Argument(help="Whole names; no globs.")]) -> None:
    """Remove devices from the inventory. Their credentials stay in the keyring."""
    from netops.inventory import remove_devices

    path = get_runtime(ctx).inventory_path
    remove_devices(path, names)
    say(f"Removed {', '.join(names)} from {path}.")


@app.command("test")
def test_devices(
    ctx: typer.Context, terms: _Selected = None, devices: _SelectedOption = None, format: FormatOption = Format.table
) -> None:
    """Log in to devices (all, by default) and say what stands in the way."""
    runtime = get_runtime(ctx)
    _test(runtime, _select(runtime, terms, devices), format)


def _test(runtime: "Runtime", devices: "list[Device]", format: Format) -> None:
    results = runtime.network.test(devices)
    rows = [
        {"device": r.device, "status": r.status, "seconds": round(r.duration, 2), "error": r.error} for r in results
    ]
    print_rows(rows, format)
    if any(result.status != "ok" for result in results):
        raise typer.Exit(1)


@app.command()
def trust(ctx: typer.Context, devices: Annotated[str, typer.Argument(help=_SELECTOR)]) -> None:
    """Accept the SSH host key that a device now offers, as after replacing it."""
    runtime = get_runtime(ctx)
    for device in runtime.inventory.select(devices):
        say(f"{device.name}: now trusting {runtime.network.accept_host_key(device)}")


@app.command("import")
def import_devices(
    ctx: typer.Context,
    source: Annotated[str, typer.Argument(help="A CSV or .xlsx file, an Ansible inventory, or NetBox's address.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Say what would happen; write nothing.")] = False,
    platform: Annotated[str | None, typer.Option(help="For devices that give none.")] = None,
    site: Annotated[str | None, typer.Option(help="For devices that give none.")] = None,
    username: Username = None,
    credential: Credential = None,
    token_env: Annotated[str, typer.Option(help="The variable that holds NetBox's token.")] = "NETBOX_TOKEN",
    format: FormatOption = Format.table,
) -> None:
    """Add the devices of a spreadsheet, an Ansible inventory or NetBox. Exits 1 if any is skipped."""
    from netops.inventory import add_devices
    from netops.inventory.importing.plan import plan_import, read_source

    runtime = get_runtime(ctx)
    defaults = {"platform": platform, "site": site, "username": username, "credential": credential}
    plan = plan_import(read_source(source, runtime.config.env.get(token_env)), runtime.inventory, defaults)
    if not plan.rows:
        raise InputError("The source lists no devices. Check the file, or the filters in the address.")
    if not dry_run:
        add_devices(runtime.inventory_path, plan.devices)
    print_rows(plan.rows, format)
    counts = Counter(row["action"] for row in plan.rows)
    verb = "Dry run: would add" if dry_run else "Added"
    note(f"{verb} {counts['add']}; {counts['present']} already there; {counts['skip']} skipped.")
    if plan.guesses:
        note(f"For {plan.guesses}, the platform is a guess from the vendor alone. A model or OS column would tell.")
    if plan.had_secrets:
        note("Passwords in the source were left out. Store them with `palapa credentials set`.")
    if counts["skip"]:
        raise typer.Exit(1)
