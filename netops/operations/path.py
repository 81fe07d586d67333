"""Tracing a path."""

from __future__ import annotations

from typing import TYPE_CHECKING

from netops.errors import InputError
from netops.job import Job
from netops.operations.operation import Arguments, Operation, Parameter, Workspace
from netops.operations.stored import WHEN, answer
from netops.report import Report

if TYPE_CHECKING:
    from netops.inventory import Device
    from netops.results import CommandResult

_END = "an IP address, a MAC, a host name or a device."


def _path(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.questions.hosts import parse_target
    from netops.questions.paths.flow import parse_flow
    from netops.questions.paths.path import path

    source, destination = parse_target(arguments["source"]), parse_target(arguments["destination"])
    flow = parse_flow(arguments["flow"])
    if arguments["probe"] and (arguments["stored"] or arguments["at"]):
        raise InputError("--probe pings from a device, so it goes with neither --stored nor --at.")

    def send(device: Device, command: str) -> CommandResult:
        return workspace.network.run([device], [command], job)[0]

    probe = send if arguments["probe"] else None
    asked = (source, destination, arguments["vrf"] or None, flow, probe)
    return answer(workspace, "all", arguments, job, lambda survey, history: path(survey, history, *asked))


PATH = Operation(
    name="path",
    summary="Trace the way from one host or device to another and back, and say where it breaks.",
    parameters=(
        Parameter("source", f"From: {_END}"),
        Parameter("destination", f"To: {_END}"),
        Parameter("vrf", "The VRF to start in; by default that of the source.", flags=("--vrf",), default=""),
        Parameter(
            "flow",
            "The traffic to take through filters: ping, or as tcp/443 or udp/53.",
            flags=("--flow",),
            default="ping",
        ),
        Parameter("probe", "Also ping the destination from the source's gateway.", flags=("--probe",), kind="switch"),
        *WHEN,
    ),
    run=_path,
)
