"""Finding the device that is set up unlike the others."""

from netops.errors import InputError
from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.operations.stored import WHEN, answer
from netops.report import Report


def _drift(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.questions.drift import drift_report
    from netops.questions.peers import FEWEST

    chosen = workspace.inventory.select(arguments["devices"])
    peers = arguments["devices"] if len(chosen) >= FEWEST else "all"
    names, expected = dict.fromkeys(device.name for device in chosen), _expected(workspace)
    return answer(workspace, peers, arguments, job, lambda survey, _: drift_report(survey, names, expected))


def _expected(workspace: Workspace) -> dict[str, dict[str, list[str]]]:
    """By device. A later rule wins."""
    expected: dict[str, dict[str, list[str]]] = {}
    for rule in workspace.check_settings.expected:
        try:
            devices = workspace.inventory.select(rule.devices)
        except InputError as error:
            raise InputError(f"In `checks.expected`: {error}") from None
        for device in devices:
            expected.setdefault(device.name, {}).update(rule.model_extra or {})
    return expected


DRIFT = Operation(
    name="drift",
    summary="Name the devices whose settings or firmware differ from their peers', or from what is expected.",
    parameters=(Parameter("devices", DEVICES_HELP, flags=("--devices", "-d"), default="all"), *WHEN),
    run=_drift,
)
