"""Whether a reading shows that a finding is gone. That a check is silent does not show it."""

from netops.checks.catalogue import CHECKS
from netops.checks.check_run import CheckRun
from netops.checks.definition import Check
from netops.checks.finding import Finding
from netops.views.record import Record
from netops.views.schemas import Health


def is_shown_gone(run: CheckRun, finding: Finding) -> bool:
    """For a finding of an earlier run that this run has not found."""
    index, check, device = run.index, run.checks.get(finding.check), finding.device
    if not check or device not in index.devices:
        return False
    if not check.views:
        return _is_healthy(run, check, finding)
    port = index.ports.get((device, finding.subject))
    if not index.answered(device) or (check.needs_link and port and port.state in ("down", "err-disabled")):
        return False
    if run.is_in_doubt(check, device, finding.subject) or not _is_healthy(run, check, finding):
        return False
    if any(index.detail_failure(schema, device, check.kind) for schema in check.details):
        return False
    ends = [(device, finding.subject)]
    if check.compares_ends and finding.far_device in index.survey.inventory:
        ends.append((finding.far_device or "", finding.far_subject or ""))
    return all(name in index.devices and _was_read(run, finding, name, subject) for name, subject in ends)


def _is_healthy(run: CheckRun, check: Check, finding: Finding) -> bool:
    """Some findings vanish with their subject, though nothing has been mended."""
    if check.is_gone:
        return check.is_gone(run.index, finding)
    if check.hardening:
        return (check.name, finding.device) not in run.obstacles
    if check.reading or check.applies:
        return run.coverage.applies(check, finding.device)
    return not any(run.index.undated(finding.device, event) for event in check.events)


def _was_read(run: CheckRun, finding: Finding, device: str, subject: str) -> bool:
    """A view that the device has never given cannot have been what the finding rested on."""
    coverage, check = run.coverage, CHECKS[finding.check]
    if coverage.has_lost(device, check):
        return False
    views = {schema.view for schema in check.views}
    shown = {
        view for view in views if not run.index.failure(device, view) or _shows(run, finding, device, subject, view)
    }
    return bool(shown) and not any(coverage.has_given(device, view) for view in views - shown)


def _shows(run: CheckRun, finding: Finding, device: str, subject: str, view: str) -> bool:
    """Whether the rows of a view that was read in part include those that the finding is about."""
    rows: list[Record] = run.index.view(view).by_device.get(device, [])
    if reading := CHECKS[finding.check].reading:
        names = {row.name for row in rows if isinstance(row, Health) and row.kind in (reading, "voltage")}
        return bool(names) and names.issuperset(finding.parts or filter(None, [subject]))
    if view in ("logs", "neighbors", "vlans") or not subject:
        return bool(rows)
    return any(subject in row.as_dict().values() for row in rows)
