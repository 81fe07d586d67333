"""Devices that could not be read because of one login."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from netops.checks.finding import Finding
from netops.checks.scene import Scene
from netops.views.schemas import Facts
from netops.wording import count

_ADVICE = "Correct that login, then try it with `palapa devices test`. Nothing is known of these devices until then."


def shared_logins(
    scene: Scene, findings: Sequence[Finding], reworded: dict[Finding, Finding]
) -> Iterator[tuple[Finding, Finding]]:
    """Yields an effect and its cause, as `outages` does. The cause is a device that has itself refused the login."""
    # A run's first command is for the facts, so that one is `skipped` only where no login was tried.
    statuses = {name: failure.status for name, failure in scene.survey.view(Facts).failures.items()}
    by_source = defaultdict(list)
    for finding in findings:
        if finding.check == "unreadable" and statuses.get(finding.device) in ("auth_failed", "skipped"):
            device = scene.devices[finding.device]
            by_source[device.password_env or device.credential or device.key_file or device.name].append(finding)

    def is_untried(finding: Finding) -> bool:
        return statuses[finding.device] == "skipped"

    groups = [group for group in by_source.values() if len(group) > 1]
    alone = [group[0] for group in by_source.values() if len(group) == 1]
    # A password is withheld because others have rejected it, so it is shared although each device has its own copy.
    if len(alone) > 1 and any(map(is_untried, alone)):
        groups.append(alone)
    for group in groups:
        cause, *effects = sorted(group, key=is_untried)
        if not is_untried(cause):
            message = f"like {count(len(effects), 'other device')} with the same login, it {cause.message}"
            reworded[cause] = replace(cause, message=message, next_step=_ADVICE)
        yield from ((each, cause) for each in effects)
