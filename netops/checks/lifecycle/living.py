"""Carrying the lives of findings on by one run: first seen, worse, cleared, and back again."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from netops.checks.check_run import CheckRun
from netops.checks.finding import RANK, Finding
from netops.checks.lifecycle.clearing import is_shown_gone
from netops.checks.lifecycle.identity import finding_of, key_of
from netops.checks.storing import noting
from netops.errors import StoreError
from netops.history.ledger import Event, Ledger, Life, Lives
from netops.results import Row

RETURN_SECONDS = 1800  # a fault that is back within this time is the same finding
_SPREAD_SECONDS = 300  # for which a fault's effects keep arriving: BGP's hold time is three minutes
_SPREAD_INTERVALS = 5
_CALM_INTERVALS = 10
_CALM_ABSENCES = 3


def with_lives(run: CheckRun, ledger: Ledger) -> CheckRun:
    now, problems, lives = run.clock(), list(run.problems), None
    with noting(problems, "This run's findings could not be stored."):
        lives = ledger.update_lives(now, now - RETURN_SECONDS, partial(_advance, run))
    if lives is None:
        lives, run = Lives(), replace(run, stored=False, problems=problems)
        with suppress(StoreError):
            lives = ledger.lives(now, now - RETURN_SECONDS)
        _advance(run, lives)
    return labelled(run, lives)


def labelled(run: CheckRun, lives: Lives) -> CheckRun:
    """An id that could not be stored would later stand for another finding, so none is shown then."""
    known = lives.by_key() if run.stored else {}

    def label(finding: Finding) -> Finding:
        if not (life := known.get(key_of(finding))):
            return finding
        return replace(finding, id=life.id, state=lives.state(life), note=lives.note(life))

    return replace(run, lives=lives, findings=list(map(label, run.findings)))


def calm_at(life: Life, interval: float | None) -> float:
    """When a cleared finding has stayed away for long enough to say so. Cron sees less, so it forgives one return."""
    if life.returns + life.forerunners < (1 if interval else 2):
        return 0
    calm = max(_CALM_ABSENCES * life.longest_absence, _CALM_INTERVALS * (interval or 0))
    return (life.cleared_at or 0) + min(calm, RETURN_SECONDS)


def is_spreading(cause: Life, now: float, interval: float | None) -> bool:
    """Whether a new effect is only the watcher noticing more of a fault."""
    return bool(interval) and now - cause.opened_at < _spread(interval or 0)


def _spread(interval: float) -> float:
    return max(_SPREAD_SECONDS, _SPREAD_INTERVALS * interval)


def _advance(run: CheckRun, lives: Lives) -> None:
    """Where a run that started later has spoken of a device, this one has nothing to add about it."""
    index, now, known = run.index, run.clock(), lives.by_key()
    current = {name for name in index.devices if not index.started < lives.checked.get(name, 0) <= now}
    sightings: dict[str, list[tuple[Finding, Finding]]] = {}
    for top in run.findings:
        for each in top.with_effects():
            sightings.setdefault(key_of(each), []).append((each, top))
    for key, ((finding, top), *others) in sightings.items():
        life = known.get(key)
        if finding.device in current and not (life and not life.stands and _is_outdated(run, life)):
            parts = sorted({*finding.parts, *(part for other, _ in others for part in other.parts)})
            cause = None if finding is top else known.get(key_of(top))
            cause = lives.by_number[cause.number] if cause and cause is not life else None
            known[key] = _seen(run, lives, life, finding, parts, cause, sightings)
    accepted = {key_of(each) for each, _ in run.accepted}
    for life in [life for key, life in known.items() if key not in sightings]:
        device = life.row["device"]
        if not life.stands:
            if run.interval and life.checked_at:
                lives.put(replace(life, checked_at=0))
        elif life.key in accepted or device not in index.survey.inventory:
            why = "accepted" if life.key in accepted else "no longer in the inventory"
            lives.put(replace(life, cleared_at=now, note=why), "closed", now, why)
        elif device in current and is_shown_gone(run, finding_of(life.row, life.parts)) and not _is_outdated(run, life):
            lives.put(replace(life, cleared_at=now, checked_at=_checked_at(run)), "cleared", now)


def _seen(
    run: CheckRun,
    lives: Lives,
    old: Life | None,
    finding: Finding,
    parts: Sequence[str],
    cause: Life | None,
    present: Collection[str],
) -> Life:
    now, row = run.clock(), replace(finding, effects=()).as_dict()
    event: Event | None = None
    if old is None or (old.cleared_at is not None and now - old.cleared_at > RETURN_SECONDS):
        life, event = Life(lives.last_number + 1, key_of(finding), row, now, now, now), "opened"
    elif old.cleared_at is not None:
        absence = max(old.longest_absence, now - old.cleared_at)
        life = replace(old, cleared_at=None, opened_at=now, returns=old.returns + 1, longest_absence=absence)
        event = "returned"
        if _is_another_fault(old, row, parts, cause):
            life, event = Life(lives.last_number + 1, old.key, row, now, now, now, longest_absence=absence), "opened"
            life = replace(life, forerunners=old.forerunners + old.returns + 1)
        elif now >= calm_at(old, run.interval):  # its end has been told, so nobody has it in hand
            life = replace(life, acknowledged=False, note="")
    else:
        life = old
    rise = RANK.index(finding.severity) - RANK.index(life.worst)
    if rise > 0 or not set(parts) <= set(life.worst_parts):
        worst = finding.severity if rise > 0 else life.worst
        life = replace(life, worst=worst, worst_parts=sorted({*parts, *life.worst_parts}), worst_at=now)
        life, event = replace(life, acknowledged=False), event or "worse"
    elif (not rise and parts == life.worst_parts) or (not life.acknowledged and now - life.worst_at > RETURN_SECONDS):
        life = replace(life, worst=finding.severity, worst_parts=parts, worst_at=now)
    if cause and cause.acknowledged and event and not life.acknowledged:
        if is_spreading(cause, now, run.interval):
            life = replace(life, acknowledged=True, note=cause.note)
        else:
            lives.put(replace(cause, acknowledged=False), "worse", now, "a new effect")
    # One that lingers for a while after its cause, as a session does, is still a part of that fault.
    former = lives.by_number.get(life.cause or 0)
    lingers = (
        run.interval
        and former
        and former.key not in present
        and now - (former.cleared_at or now) < _spread(run.interval or 0)
    )
    scope = [finding.device, finding.far_device, *(cause.scope if cause and _passes_silence_on(run, cause) else ())]
    life = replace(
        life, row=row, parts=parts, last_seen=now, cause=cause.number if cause else life.cause if lingers else None,
        scope=list(dict.fromkeys(filter(None, scope))), checked_at=_checked_at(run),
    )  # fmt: skip
    return lives.put(life, event, now)


def _is_another_fault(old: Life, row: Row, parts: Sequence[str], cause: Life | None) -> bool:
    """Whether a return would overwrite what the earlier fault was about, what it came of, or the edit before it."""

    def edits(of: Mapping[str, Any]) -> set[tuple[str, str]]:
        return {(change["device"], line) for change in of.get("changed", ()) for line in change["lines"]}

    return bool(
        (parts and old.worst_parts and set(parts).isdisjoint(old.worst_parts))
        or (cause and cause.first_seen >= (old.cleared_at or 0))
        or (not old.cause and not edits(old.row) <= edits(row))
    )


def _passes_silence_on(run: CheckRun, cause: Life) -> bool:
    """Where a login fails or nothing answers at all, the first device only stands for the others."""
    return cause.row["check"] != "unreadable" and len(run.index.unreachable) < len(run.index.devices)


def _checked_at(run: CheckRun) -> float:
    return 0 if run.interval else run.index.started


def _is_outdated(run: CheckRun, life: Life) -> bool:
    """Whether the watcher would overrule a whole check with a reading from before it."""
    if not (run.interval and life.checked_at and (check := run.checks.get(life.row["check"]))):
        return False
    views = [schema.view for schema in check.views] or ["interfaces"]
    readings = (run.index.view(view).readings.get(life.row["device"]) for view in views)
    return any(each and not each.not_applicable and each.time < life.checked_at <= run.clock() for each in readings)
