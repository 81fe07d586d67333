"""One table across vendors."""

import re
from pathlib import Path

from netops.errors import InputError
from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.operations.stored import WHEN, answer
from netops.report import Report

# The keys of netops.views.schemas.SCHEMAS, which is too slow to import for `--help`.
_SOURCE = "".join(path.read_text("utf-8") for path in sorted(Path(__file__).parents[1].glob("views/schemas/*.py")))
_MAIN = re.findall(r'"([\w-]+)"', _SOURCE.partition("MAIN_VIEWS = (")[2].partition(")")[0])
_TABLE = re.compile(r'view = "([\w-]+)"\n.*\n +compact = \((?!\))')
_VIEWS = tuple(dict.fromkeys([*_MAIN, *_TABLE.findall(_SOURCE)]))
_SYNONYMS = (
    ("facts", "version", "model", "serial", "uptime"),
    ("interfaces", "interface", "ports"),
    ("macs", "mac", "mac-address", "mac-address-table"),
    ("neighbors", "neighbor", "neighbours", "lldp", "cdp"),
    ("vlans", "vlan"),
    ("routes", "route"),
    ("dhcp", "leases"),
    ("optics", "optic", "transceivers"),
    ("health", "cpu", "memory", "environment"),
    ("logs", "log", "logging"),
    ("stp", "spanning-tree"),
    ("lags", "lag", "etherchannel", "port-channel", "bonding"),
    ("access-points", "aps", "caps", "capsman"),
    ("wifi-clients", "wifi", "wireless", "clients", "registration-table"),
    ("subscribers", "ppp", "pppoe", "hotspot"),
    ("stack", "stacks", "switch"),
)


def _show(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.views.schemas import SCHEMAS
    from netops.views.table import Table

    schema, count_by = SCHEMAS[arguments["view"]], arguments["count_by"]
    if (count_by or arguments["sum"]) and (arguments["columns"] or arguments["status"]):
        option = "--count-by" if count_by else "--sum"
        raise InputError(f"{option} chooses the columns, so it goes with neither --columns nor --status.")
    dated = arguments["stored"] or arguments["at"]  # such rows always have as_of, which is no column of the view
    columns = re.sub(r"\bas_of\b", "device", arguments["columns"]) if dated else arguments["columns"]
    table = Table(schema, arguments["where"], arguments["sort"], columns, count_by, arguments["sum"], arguments["top"])
    report = table.status_report if arguments["status"] else table.report
    return answer(workspace, arguments["devices"], arguments, job, lambda survey, _: report(survey.view(schema)))


SHOW = Operation(
    name="show",
    summary="Show one table across vendors.",
    parameters=(
        Parameter("view", "What to show.", choices=_VIEWS, synonyms=_SYNONYMS),
        Parameter("devices", DEVICES_HELP, flags=("--devices", "-d"), default="all"),
        Parameter(
            "where",
            "Terms that must all hold: col=v, col!=v, col>n, col<n, col~text, or a word to find in any column.",
            flags=("--where", "-w"),
            default="",
        ),
        Parameter("sort", "Columns to sort by, with commas; -col descends.", flags=("--sort", "-s"), default=""),
        Parameter("columns", "Columns to show, with commas, or all.", flags=("--columns", "-c"), default=""),
        Parameter("count_by", "Count the rows by these columns, with commas.", flags=("--count-by",), default=""),
        Parameter("sum", "Add up these columns, with commas: in all, or by --count-by.", flags=("--sum",), default=""),
        Parameter("top", "Keep only the first so many rows.", flags=("--top",), default=""),
        Parameter(
            "status",
            "List each device as ok, empty, not_applicable, partial or failed, in place of the rows.",
            flags=("--status",),
            kind="switch",
        ),
        *WHEN,
    ),
    run=_show,
)
