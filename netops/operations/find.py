"""Locating a host."""

from functools import partial

from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.operations.stored import WHEN, answer
from netops.report import Report


def _find(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.questions.find_with_history import find_with_history
    from netops.questions.hosts import parse_target

    ask = partial(find_with_history, target=parse_target(arguments["target"]), uplinks=arguments["all"])
    return answer(workspace, arguments["devices"], arguments, job, ask)


FIND = Operation(
    name="find",
    summary="Find the port, radio or session of a host or a subscriber, and where it has been.",
    parameters=(
        Parameter("target", "A MAC in any spelling, an IP address, a host name or a subscriber's name."),
        Parameter("devices", DEVICES_HELP, flags=("--devices", "-d"), default="all"),
        Parameter("all", "Read every MAC table, and list the uplinks too.", flags=("--all",), kind="switch"),
        *WHEN,
    ),
    run=_find,
)
