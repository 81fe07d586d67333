"""Looking devices up in the inventory."""

from dataclasses import replace

from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.report import Report
from netops.wording import call_now

_COLUMNS = ("name", "host", "platform", "site", "role", "tags")


def _look_up(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    inventory = workspace.inventory
    if not len(inventory):
        return Report(summary="The inventory is empty. Add a device with `palapa devices add`.")
    rows = [
        {column: getattr(device, column) for column in _COLUMNS} for device in inventory.select(arguments["devices"])
    ]
    live = call_now("show", view="facts", devices=arguments["devices"])
    advice = f"No device was read. If the user asked for a hardware model, version, serial or uptime, {live}"
    return replace(Report.of_rows(rows, summary=f"{len(rows)} of {len(inventory)} devices"), advice=advice)


DEVICES = Operation(
    name="devices",
    summary="List devices from the inventory.",
    parameters=(Parameter("devices", DEVICES_HELP, default="all", tool_help="name, glob, site=X, role=X or all"),),
    run=_look_up,
    tool_name="list_devices",
    tool_description="Look up a name, address or site in the inventory. It reads no device.",
    tool_role="look-up",
)
