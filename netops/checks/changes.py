"""What is new or cleared since a reader was last told."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from netops.checks.examine import Examination
from netops.checks.finding import RANK, Finding

_KEPT = ("check", "severity", "device", "subject", "message", "far_device", "far_subject")
_MISMATCHES = ("speed-mismatch", "duplex-mismatch", "mtu-mismatch", "vlan-missing")
_NEED_BOTH_ENDS = (*_MISMATCHES, "duplicate-ip")
_NEED_A_LINK = (*_MISMATCHES, "errors", "saturation", "weak-optic", "uplink-down")


@dataclass(frozen=True, slots=True)
class Changes:
    new: Sequence[Finding]  # causes that are new or worse, or have an effect that is
    cleared: Sequence[Finding]

    def __bool__(self) -> bool:
        return bool(self.new or self.cleared)


def compare(examination: Examination, told: dict[str, Any] | None) -> tuple[Changes, dict[str, Any]]:
    """The changes, and what to keep in place of `told`.

    Where a run that started later has already spoken of a device, this one has nothing to add about it.
    """
    scene = examination.scene
    names = {device.name for device in scene.inventory}
    judged = {name: at for name, at in (told or {}).get("judged", {}).items() if name in names}
    standing = {key: kept for key, kept in (told or {}).get("findings", {}).items() if kept["device"] in names}
    current = {name for name in scene.devices if judged.get(name, 0) <= scene.started}
    new, present = [], {_key(finding) for finding, _ in examination.accepted}
    for top in examination.findings:
        fresh = False
        for finding in top.with_effects():
            present.add(key := _key(finding))
            if finding.device in current:
                before = standing.get(key)
                fresh |= not before or RANK.index(finding.severity) > RANK.index(before["severity"])
                standing[key] = {name: getattr(finding, name) for name in _KEPT} | {"cause": _key(top)}
        new += [top] * fresh
    gone = {
        key: standing.pop(key)
        for key, kept in list(standing.items())
        if key not in present and kept["device"] in current and _has_cleared(examination, kept, names)
    }
    return Changes(new, _cleared(gone)), {
        "judged": judged | dict.fromkeys(current, scene.started),
        "findings": standing,
    }


def _key(finding: Finding) -> str:
    """A dead link is one finding, whichever of its ends it is told from."""
    ends = [(finding.device, finding.subject)]
    if finding.check in ("uplink-down", "lag-member-down") and finding.far_device and finding.far_subject:
        ends.append((finding.far_device, finding.far_subject))
    return "\t".join((finding.check, *min(ends)))


def _has_cleared(examination: Examination, kept: dict[str, Any], names: set[str]) -> bool:
    check, device, subject, far = kept["check"], kept["device"], kept["subject"], kept["far_device"]
    port = examination.scene.ports.get((device, subject))
    # A port that stays down has not been mended, even if it no longer shows what was wrong with it.
    if check in _NEED_A_LINK and port and port.state == "down":
        return False
    both = check in _NEED_BOTH_ENDS and far in names
    return examination.has_judged(check, device) and (not both or examination.has_judged(check, far))


def _cleared(gone: dict[str, dict[str, Any]]) -> list[Finding]:
    findings = {key: Finding(**{name: kept[name] for name in _KEPT}) for key, kept in gone.items()}
    findings = {key: replace(each, severity="ok", message=f"cleared: {each.message}") for key, each in findings.items()}
    causes = {key: kept["cause"] for key, kept in gone.items() if kept["cause"] != key and kept["cause"] in gone}
    causes = {key: cause for key, cause in causes.items() if cause not in causes}
    return [
        replace(finding, effects=tuple(findings[effect] for effect, cause in causes.items() if cause == key))
        for key, finding in findings.items()
        if key not in causes
    ]
