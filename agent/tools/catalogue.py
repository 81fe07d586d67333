"""The operations that a model is offered, and how each is described to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from agent.tools.advice import after_devices, after_run, after_show, after_trend
from netops.operations import OPERATIONS, Arguments, Operation, Workspace
from netops.report import Report


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, str]  # the only ones that the model is offered, each with its help
    advise: Callable[[Report, Workspace, Arguments], Report] | None = None


# By operation, in the order in which the model is told of them.
NETWORK_TOOLS = {
    "check": ToolSpec("check", "Find faults and their causes.", {"devices": ""}),
    "show": ToolSpec(
        "show",
        "Read a table. facts: version, model, serial, uptime. settings: NTP, DNS, users.",
        {
            "view": "",
            "devices": "name, site=X or all",
            "where": "such as state=down vlan=10",
            "count_by": "",
            "sum": "",
            "sort": "-column descends",
            "top": "",
            "at": "a past time",
        },
        advise=after_show,
    ),
    "run": ToolSpec(
        "run_command",
        "Run a read-only CLI command, if show has no view.",
        {"devices": "", "command": "in the device's own syntax"},
        advise=after_run,
    ),
    "find": ToolSpec("find_host", "Find a host, access point or subscriber.", {"target": "MAC, IP or name"}),
    "path": ToolSpec(
        "trace_path",
        "Trace a path, both ways.",
        {"source": "", "destination": ""},
    ),
    "topology": ToolSpec("topology", "Show the cabling.", {"devices": ""}),
    "devices": ToolSpec(
        "list_devices",
        "List the inventory; reads no device.",
        {"devices": "glob, site=X, role=X or all"},
        advise=after_devices,
    ),
    "diff": ToolSpec(
        "what_changed",
        "Compare now with an earlier time.",
        {"since": "2h, an ISO time or a snapshot", "devices": ""},
    ),
    "timeline": ToolSpec("timeline", "List what happened.", {"since": "", "until": "", "devices": ""}),
    "trend": ToolSpec(
        "trend",
        "Peak and mean over time.",
        {"device": "", "subject": "a port, or cpu", "since": "", "until": ""},
        advise=after_trend,
    ),
}


def spec_of(operation: Operation) -> ToolSpec:
    """A slash command is a call too, even where no model is offered its operation."""
    return NETWORK_TOOLS.get(operation.name) or ToolSpec(operation.name, "", {})


BY_TOOL_NAME = {spec_of(operation).name: operation for operation in OPERATIONS.values()}
