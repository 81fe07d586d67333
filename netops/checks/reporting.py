"""From a run of the checks to the report, and to those who are notified."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from netops.checks.check_run import CheckRun
from netops.checks.finding import RANK, STATUS, Finding, Severity, highest_severity
from netops.checks.lifecycle.changes import Changes, compare
from netops.checks.lifecycle.holding import holds_of
from netops.checks.lifecycle.identity import key_of
from netops.checks.lifecycle.listing import FLAT_COLUMNS
from netops.checks.notifying.outbox import Target, deliver, post, send_now
from netops.checks.render import as_text, excused, flat_rows, not_checked, passed, status_line
from netops.checks.storing import noting
from netops.errors import StoreError
from netops.report import Report, Section

if TYPE_CHECKING:
    from netops.history import HistoryStore


def record_name(targets: Sequence[Target]) -> str:
    """Each set of targets has one record of what it was told, be it by cron or by the watcher."""
    return ":".join(["check-told", *sorted(target.digest for target in targets)])


def notification(
    run: CheckRun, sent: Sequence[Finding], changes: Changes | None, problems: Sequence[str]
) -> tuple[Severity, str, str]:
    """Its severity, title and body."""
    title = status_line(run if changes is not None else replace(run, findings=sent), changes)
    return highest_severity(sent), title, "\n\n".join([as_text(sent), *problems])


def report_of(
    run: CheckRun,
    history: HistoryStore,
    *,
    changes_only: bool = False,
    everything: bool = False,
    targets: Sequence[Target] = (),
    problems: Sequence[str] = (),
) -> Report:
    """A run by hand uses up no change. What is silenced or acknowledged is printed, but not sent."""
    name, holds = record_name(targets), holds_of(run)
    problems = [*problems, *run.problems]
    changes: Changes | None = None
    shown = run.findings
    quiet = {*holds.waiting, *holds.known}
    sent: Sequence[Finding] = [top for top in shown if not quiet.issuperset(map(key_of, top.with_effects()))]

    def record(stored: dict[str, Any] | None) -> dict[str, Any]:
        nonlocal changes, shown, sent
        state = stored or {}
        if changes_only:
            changes, state["told"] = compare(run, state.get("told"), holds)
            shown = sent = [*changes.new, *changes.cleared]
        if sent:
            post(state, targets, *notification(run, sent, changes, problems))
        return state

    stored = not (changes_only or targets)
    if not stored:
        with noting(problems, "What this run tells could not be stored, so the next may tell it again."):
            history.update_state(name, record)
            stored = True
    if stored:
        problems += deliver(history, name, targets)
    else:
        earlier = None
        with suppress(StoreError):
            earlier = history.read_state(name)
        record(earlier)
        problems += send_now(targets, *notification(run, sent, changes, problems)) if sent else []
    status = STATUS[max(highest_severity(run.findings), "unknown" if problems else "ok", key=RANK.index)]
    if changes_only and not shown:
        return Report(status=status, problems=problems)
    fine = [*excused(run), *passed(run)] if everything else []
    texts = as_text(shown), "" if changes_only else not_checked(run), as_text(fine).replace("\n\n", "\n")
    return Report(
        summary=status_line(run, changes),
        # To a monitoring system, a bar on any line starts the performance data.
        sections=[Section(text=text.replace("|", "\N{BROKEN BAR}")) for text in texts if text],
        problems=problems,
        status=status,
        rows=[finding.as_dict() for finding in (*shown, *fine)],
        flatten=lambda: flat_rows([*shown, *fine]),
        header=[*FLAT_COLUMNS, "cause"],
    )
