"""`diff` of two devices: their settings side by side and, on one platform, their configs line by line."""

import re
from dataclasses import replace

from netops.errors import InputError
from netops.history.changes import Change, config_change
from netops.history.configs import CutOffError, KeptConfig, fingerprint_key, kept_config
from netops.history.points import find_snapshot
from netops.history.surveys import survey_of
from netops.inventory import Device
from netops.job import Job
from netops.masking import FINGERPRINTED, MASK
from netops.operations.operation import Arguments, Workspace
from netops.questions.drift import settings_of
from netops.report import Problem, Report, Section
from netops.views.schemas import Config, Facts
from netops.views.schemas.settings import NOT_READ, Setting
from netops.wording import count, some

_ENCRYPTED = re.compile(rf"( [1-9] ){FINGERPRINTED.pattern}")  # it may be salted, so that equal secrets would differ


def two_devices(workspace: Workspace, arguments: Arguments) -> tuple[Device, Device] | None:
    """Those that the two points name. A snapshot of the same name comes first."""
    names = [arguments[point].strip().casefold() for point in ("since", "until")]
    if not all(names) or any(find_snapshot(workspace.history, name) for name in names):
        return None
    first, second = map({device.name.casefold(): device for device in workspace.inventory}.get, names)
    if not (first and second):
        return None
    if first is second:
        raise InputError(f"Give two different devices. For what changed on one, use `diff -d {first.name}`.")
    if arguments["backups"] or arguments["devices"] != "all" or arguments["only"] not in ("", "config"):
        raise InputError("Two devices are compared by their settings and configs. Leave out the other options.")
    return first, second


def diff_devices(workspace: Workspace, first: Device, second: Device, job: Job) -> Report:
    key = fingerprint_key(workspace.state_dir)
    survey = survey_of(workspace, [first, second], replace(job, fingerprint_key=key))
    survey.load(Config, Setting, Facts)
    problems, configs = survey.problems(), []
    for row in survey.view(Config).rows:
        try:
            configs.append(_comparable(kept_config(survey.inventory[row.device].platform, row.text, key)))
        except CutOffError as error:
            problems.append(Problem(f"{row.device}: incomplete: {error}", [row.device]))
    if len(configs) < 2:
        return Report(f"{first.name} and {second.name} could not be compared.", problems=problems, status=1)
    one, other = settings_of(survey, first.name), settings_of(survey, second.name)
    shared = [setting for setting in one if setting in other]
    unread = [setting for setting in shared if NOT_READ in (one[setting], other[setting])]
    changes = [
        Change(second.name, Setting.view, setting, "changed", one[setting], other[setting])
        for setting in shared
        if one[setting] != other[setting] and setting not in unread
    ]
    table = [{"setting": each.subject, first.name: each.before, second.name: each.after} for each in changes]
    sections = [Section("Settings", table)] if table else []
    summary = f"{first.name} and {second.name} differ in {len(changes)} of {count(len(shared), 'setting')}."
    summary += f" Not read: {some(unread)}." if unread else ""
    if first.platform != second.platform:
        summary += " They are of different platforms, so their lines are not compared."
    elif change := config_change(second.name, configs[0], configs[1]):
        changes.append(replace(change, before=first.name))
        sections.append(Section(f"Config: - {first.name}, + {second.name}", text=change.diff or ""))
        summary += f" Their configs differ by {change.after}. Encrypted secrets are not compared."
    else:
        summary += " Their configs have the same lines. Encrypted secrets are not compared."
    return Report(summary, sections, problems, int(bool(problems)), [change.as_dict() for change in changes])


def _comparable(config: KeptConfig) -> KeptConfig:
    return replace(config, text=_ENCRYPTED.sub(rf"\g<1>{MASK}", config.text), edits=())
