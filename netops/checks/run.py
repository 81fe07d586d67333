"""One run of all the checks."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING

from netops.checks.antecedents import with_antecedents
from netops.checks.baseline import Baseline
from netops.checks.catalogue import CHECKS, RULES
from netops.checks.causes.grouping import group_by_cause
from netops.checks.check_run import CheckRun
from netops.checks.coverage import Coverage
from netops.checks.definition import Check
from netops.checks.finding import Finding
from netops.checks.index import INDEXED, VIEWS, NetworkIndex
from netops.checks.lifecycle.living import with_lives
from netops.checks.ospf_ends import readable_routers
from netops.checks.remembering import remember
from netops.checks.second_reading import read_again
from netops.checks.settings import Accepted, CheckSettings
from netops.checks.storing import noting
from netops.errors import NetopsError, StoreError
from netops.history.preceding.past import Past
from netops.history.surveys import StoreSurvey
from netops.identifiers import same_interface
from netops.inventory import Device
from netops.job import Job
from netops.mending.remedy import mends
from netops.views import Survey, View
from netops.views.record import Record
from netops.views.schemas import Counters, Interface
from netops.views.schemas.ospf import OspfIntent
from netops.views.survey import Request, Sweeper

if TYPE_CHECKING:
    from netops.history import HistoryStore

ReadAgain = Callable[[View[Counters], Mapping[str, Sequence[str]]], View[Counters]]


def views_for(settings: CheckSettings) -> dict[str, type[Record]]:
    """Those that the checks read from every device."""
    named = {*INDEXED, *(schema for each in _checks(settings).values() for schema in (*each.views, *each.also_reads))}
    return {view: schema for view, schema in VIEWS.items() if schema in named}


def _checks(settings: CheckSettings) -> dict[str, Check]:
    return {name: check for name, check in CHECKS.items() if settings.hardening or not check.hardening}


def run_checks(
    network: Sweeper,
    selected: Sequence[Device],
    inventory: Sequence[Device],
    history: HistoryStore,
    settings: CheckSettings,
    job: Job,
    *,
    relearn: bool = False,
    clock: Callable[[], float] = time.time,
    config_key: bytes | None = None,
) -> CheckRun:
    """Read the devices and judge them. With `config_key`, the home's fingerprint key, their configs are backed up."""
    key = config_key or secrets.token_bytes(32)
    keyed = replace(job, fingerprint_key=key) if settings.hardening or config_key else job
    survey = StoreSurvey(network, history, selected, keyed, inventory, config_key=config_key)
    again = partial(read_again, network, survey.inventory, settings.second_reading_seconds, job)
    survey.next_views = partial(_sure_details, settings, key, again)
    with history.kept_open():
        return judge_survey(survey, history, settings, job, again, key, relearn=relearn, clock=clock)


def judge_survey(
    survey: Survey,
    history: HistoryStore,
    settings: CheckSettings,
    job: Job,
    again: ReadAgain,
    key: bytes,
    *,
    relearn: bool = False,
    interval: float | None = None,
    clock: Callable[[], float] = time.time,
) -> CheckRun:
    """`key` is that of the survey's fingerprints. `interval` is the watcher's, whose readings are of mixed age."""
    started, checks, views = clock(), _checks(settings), views_for(settings)
    survey.load(*views.values())
    problems: list[str] = []
    baseline = Baseline()
    with noting(
        problems, "What earlier runs saw could not be read, so a link or neighbour that is gone may be missed."
    ):
        if not relearn:
            baseline = Baseline.load(history, started - settings.remember_days * 86_400, survey if interval else None)
    recalled = not problems
    index = NetworkIndex(survey, settings, baseline, started, list(views), key, again)
    survey.load_each(_details(index, checks.values()))
    rules = (rule for rule in RULES if any(check.name in checks for check in rule.checks))
    for rule in sorted(rules, key=lambda rule: any(check.follows_up for check in rule.checks)):
        index.found.extend([finding.without_fingerprints() for finding in rule.find(index)])
    found = index.found
    coverage = Coverage(index)
    if job.cancellation.cancelled:
        raise NetopsError("The check was cancelled, and nothing of it is kept.")
    with noting(problems, "This run's links, neighbours and counters could not be stored."):
        if recalled:
            remember(history.ledger, coverage, found, clock(), watching=bool(interval))
        if isinstance(survey, StoreSurvey) and survey.store_error:
            raise survey.store_error
    today = datetime.fromtimestamp(started).astimezone().date()
    excuses = {each: rule for each in found for rule in settings.accepted if _accepts(rule, each, today)}
    causes = group_by_cause(index, [each for each in found if each not in excuses])
    causes = [_with_next_step(survey, each) for each in causes]
    with suppress(StoreError):
        lives = history.ledger.lives(started).by_key() if causes else {}
        causes = with_antecedents(index, Past(survey, history, clock()), causes, lives, interval)
    run = CheckRun(coverage, checks, causes, list(excuses.items()), problems, clock, interval)
    return with_lives(run, history.ledger)


def _details(index: NetworkIndex, checks: Iterable[Check]) -> Iterator[Request]:
    for schema, is_wanted in dict.fromkeys(pair for check in checks for pair in check.details.items()):
        wanted = (name for name in index.devices if index.can_read(schema, name) and index.answered(name))
        yield from (Request(name, schema) for name in wanted if is_wanted(index, name))


def _sure_details(settings: CheckSettings, key: bytes, again: ReadAgain, survey: Survey) -> Iterator[Request]:
    """Those that a device's own readings call for, whatever earlier runs saw."""
    index = NetworkIndex(survey, settings, Baseline(), 0, [Interface.view], key, again)
    yield from _details(index, _checks(settings).values())
    yield from (Request(name, OspfIntent) for name in readable_routers(index))


def _with_next_step(survey: Survey, finding: Finding) -> Finding:
    next_step = finding.next_step or CHECKS[finding.check].next_step
    effects = tuple(_with_next_step(survey, each) for each in finding.effects)
    return replace(finding, next_step=next_step, mend=mends(survey, finding.remedies), effects=effects)


def _accepts(rule: Accepted, finding: Finding, today: date) -> bool:
    """A finding about a link is accepted by naming either end."""
    if rule.check not in (None, finding.check) or (rule.until and rule.until < today):
        return False
    # Accepting what a device has never given must not hide the loss of something else.
    if finding.lost and rule.check and not rule.subject:
        return False
    ends = [(finding.device, finding.subject), (finding.far_device, finding.far_subject or "")]
    return any(
        device
        and _fits(device, rule.device)
        and (_fits(subject, rule.subject) or same_interface(subject, rule.subject or ""))
        for device, subject in ends
    )


def _fits(name: str, pattern: str | None) -> bool:
    return not pattern or fnmatchcase(name.lower(), pattern.lower())
