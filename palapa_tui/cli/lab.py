"""`palapa lab`: the simulated campus on its own."""

import os
import shlex
import signal
import tempfile
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

_VARIABLE = "PALAPA_LAB_PASSWORD"


def lab_command(
    devices: Annotated[int, typer.Option(min=1, help="How many devices to serve.")] = 12,
    seed: Annotated[int, typer.Option(help="The same seed gives the same campus.")] = 1,
    hosts: Annotated[
        int | None, typer.Option(min=0, help="How many hosts to attach; 18 a switch if not given.")
    ] = None,
    latency: Annotated[float, typer.Option(min=0, help="Seconds before each reply, such as 0.02.")] = 0.0,
    fault: Annotated[list[str] | None, typer.Option(help="A fault to inject, as NAME or NAME:DEVICE.")] = None,
    discoverable: Annotated[
        bool, typer.Option("--discoverable", help="Give each device its own address, and write no inventory.")
    ] = False,
) -> None:
    """Serve a simulated campus over SSH on loopback, until Ctrl-C."""
    from netops.inventory import add_devices
    from netops.lab.campus import build_campus
    from netops.lab.campus.faults import inject
    from netops.lab.server import Lab

    campus = build_campus(devices, seed, hosts)
    for spec in fault or ():
        name, _, device = spec.partition(":")
        injected = inject(campus, name, device or None)
        print(f"Fault: {injected.name} on {injected.device} {injected.subject}".rstrip())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="palapa-lab-") as home,
        Lab.of_campus(campus, latency, password=os.environ.get(_VARIABLE)) as lab,
    ):
        if discoverable:
            lab.use_own_addresses()
            first = lab.devices[0]
            where, inventory_line = f"{first.host} and up, port {first.port}", ""
            command = f"discover {first.host}:{first.port} --within 127.1.0.0/16"
            command += f" --username {lab.username} --password-env {_VARIABLE}"
        else:
            inventory = Path(home) / "inventory.yaml"
            add_devices(inventory, [replace(device, password_env=_VARIABLE) for device in lab.devices])
            where, inventory_line, command = "127.0.0.1", f"Inventory: {inventory}\n", "devices test"
        print(
            f"Serving {len(lab.devices)} simulated devices on {where}. Ctrl-C stops them.\n"
            f"{inventory_line}"
            "In another terminal:\n"
            f"  export PALAPA_HOME={shlex.quote(home)} {_VARIABLE}={shlex.quote(lab.password)}\n"
            f"  palapa {command}",
            flush=True,
        )
        threading.Event().wait()
