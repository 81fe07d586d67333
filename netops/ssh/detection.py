"""Learning from a login what a device is."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from netops.errors import NetopsError
from netops.guard import Verdict, check
from netops.inventory import Device
from netops.platform_registry import PLATFORMS
from netops.ssh.dialect import dialect_of, identity_of
from netops.ssh.scheduler import Visit

if TYPE_CHECKING:
    from netops.ssh.connector import Connector

Sent = Callable[[Device, Verdict], None]


def platform_and_prompt(connector: "Connector", visit: Visit, device: Device, sent: Sent) -> tuple[str, str]:
    shell = connector.open(device, visit, detecting=True)
    outputs: dict[str, str] = {}
    try:
        for platform in PLATFORMS:
            identity = identity_of(platform)
            verdict = check(platform, identity.command)
            if verdict.decision != "allow" or not dialect_of(platform).prompt.fullmatch(shell.base_prompt):
                continue
            if verdict.command not in outputs:
                sent(device, verdict)  # whether or not an answer comes
                outputs[verdict.command] = shell.execute(verdict.command)
            if re.search(identity.pattern, outputs[verdict.command]):
                return platform, shell.base_prompt
    finally:
        shell.disconnect()
    raise NetopsError(f"Cannot tell the platform of {device.name}. Name one of {', '.join(PLATFORMS)}.")


def enable_is_passwordless(connector: "Connector", visit: Visit, device: Device) -> bool:
    shell = connector.open(replace(device, passwordless_enable=False), visit)
    try:
        return shell.can_enable and bool(shell.enable_without_password())
    except (EOFError, OSError):
        raise NetopsError(f"{device.name} ended the connection at `enable`.") from None
    finally:
        shell.disconnect()


def detected(connector: "Connector", visit: Visit, device: Device, sent: Sent, has_secret: bool) -> Device:
    """`device` with its platform and, unless there is an enable secret for it, its `passwordless_enable`."""
    platform, prompt = platform_and_prompt(connector, visit, device, sent)
    device = replace(device, platform=platform)
    if dialect_of(platform).enable and not (prompt.endswith("#") or has_secret or device.passwordless_enable):
        with suppress(NetopsError):
            return replace(device, passwordless_enable=enable_is_passwordless(connector, visit, device))
    return device
