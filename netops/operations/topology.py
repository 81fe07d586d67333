"""Showing how the devices are cabled."""

from dataclasses import fields
from typing import TYPE_CHECKING

from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.operations.stored import WHEN, answer
from netops.report import Report, Section
from netops.wording import count, some

if TYPE_CHECKING:
    from netops.views import Survey

_LINK_COLUMNS = ("device", "interface", "far_device", "far_interface", "neighbor", "protocols", "kind")
_MOST_COMMANDS = 5
_IMPORT = "palapa topology --missing --format csv > new.csv\npalapa devices import new.csv"


def _topology(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    return answer(workspace, arguments["devices"], arguments, job, lambda survey, _: _report(survey, arguments))


def _report(survey: "Survey", arguments: Arguments) -> Report:
    from netops.questions import topology
    from netops.questions.links import Link, adjacencies
    from netops.views.schemas import Neighbor

    devices = survey.devices
    found = topology.drawn(adjacencies(survey), arguments["endpoints"])
    lacking, problems, style = topology.missing(found), survey.problems(), arguments["style"]
    unread = [name for name, views in survey.unread().items() if "neighbors" in views]
    rows = [topology.link_row(link) for link in found]
    summary = f"{count(len(devices), 'device')}, {count(len(found), 'link')}."
    if lacking:
        summary += f" Not in the inventory: {some(row['name'] for row in lacking)}."
    if unread:
        summary += f" Could not ask {some(unread)}, so links may be missing."
    if deaf := [device.name for device in devices if survey.reading(Neighbor, device.name).not_applicable]:
        summary += f" No neighbour table on {some(deaf)}."
    adding, header = [], [each.name for each in fields(Link)]
    if lacking:
        commands = "\n".join(map(topology.add_command, lacking)) if len(lacking) <= _MOST_COMMANDS else _IMPORT
        adding = [Section("Not in the inventory", lacking), Section("To add them", text=commands)]
    if arguments["missing"]:
        rows, sections, header = lacking, adding, ["name", "host", "platform", "model", "heard_on"]
        summary += "" if lacking else " Every switch and router that was heard is in the inventory."
    elif style in ("mermaid", "dot"):  # alone on stdout, so that it can be piped
        summary, draw = "", topology.mermaid if style == "mermaid" else topology.dot
        sections = [Section(text=draw(devices, found))]
    elif style == "links":
        sections = [Section(rows=rows, columns=_LINK_COLUMNS), *adding]
    else:
        sections = [Section(text=topology.tree(devices, found, unread)), *adding]
    return Report(summary, sections, problems, 1 if problems else 0, rows, header=header)


TOPOLOGY = Operation(
    name="topology",
    summary="Show how devices are cabled, from LLDP, CDP and MNDP.",
    parameters=(
        Parameter("devices", DEVICES_HELP, flags=("--devices", "-d"), default="all"),
        Parameter(
            "style", "How to draw it.", flags=("--as",), default="tree", choices=("tree", "links", "mermaid", "dot")
        ),
        Parameter("missing", "List only the neighbours that the inventory lacks.", flags=("--missing",), kind="switch"),
        Parameter("endpoints", "Include phones, access points and hosts.", flags=("--endpoints",), kind="switch"),
        *WHEN,
    ),
    run=_topology,
)
