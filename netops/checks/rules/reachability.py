"""Devices that do not answer, and what could not be read from those that do."""

from collections.abc import Iterator, Sequence

from netops.checks.coverage import Coverage
from netops.checks.definition import Check, Pairs
from netops.checks.finding import Excerpt, Finding
from netops.checks.index import VIEWS, NetworkIndex
from netops.views.schemas import Interface

_AFTER_A_LOSS = (
    "Try the command with `palapa run`, and check the account's rights. If the change was meant, run "
    "`palapa check --relearn` on this device."
)


def _answers(index: NetworkIndex, finding: Finding) -> bool:
    """To refuse a login is to answer."""
    failure = index.failure(finding.device, "interfaces")
    return index.answered(finding.device) or bool(failure and failure.status == "auth_failed")


@Check(
    "unreachable",
    [],
    when="The device gives no answer. A refused login or a changed host key is `unreadable`.",
    next_step="Check its power and uplink, then ping it from its gateway.",
    order=40,
    is_gone=_answers,
)
def unreachable(index: NetworkIndex) -> Iterator[Finding]:
    for name, reason in index.unreachable.items():
        evidence = tuple(Excerpt(name, each.command, (reason,)) for each in index.quote(Interface, name))
        yield Finding("unreachable", "critical", name, "", f"does not answer at {index.devices[name].host}", evidence)


def _was_read_again(index: NetworkIndex, finding: Finding) -> bool:
    views = VIEWS.keys() & ([finding.subject] if finding.subject else finding.parts)
    return index.answered(finding.device) and (not views or not views.isdisjoint(index.views))


def _lost_together(index: NetworkIndex, findings: Sequence[Finding]) -> Pairs:
    first: dict[str, Finding] = {}
    for each in findings:
        if each.check == "unreadable" and each.subject:
            yield each, first.setdefault(each.device, each)


@Check(
    "unreadable",
    [],
    when="The login fails, a view cannot be read, or one that could be read before no longer can.",
    next_step="Try `palapa devices test`, or the command with `palapa run`.",
    order=9000,
    effects=_lost_together,
    is_gone=_was_read_again,
)
def unreadable(index: NetworkIndex) -> Iterator[Finding]:
    """A lasting limit is no finding, unless it has taken away something that could be read before."""
    coverage = Coverage(index)
    for device in index.devices:
        if device in index.unreachable or device in index.occupied:
            continue
        lost = {view: parts for view in index.views if (parts := index.lost(device, view))}
        failed = {view: failure for view in index.views if (failure := index.failure(device, view))}
        if failed and not index.answered(device):
            yield _finding(coverage, device, "", "could not be read", list(failed), list(failed), lost=bool(lost))
            continue
        for view, parts in lost.items():
            extent = " in full" if index.has_view(device, view) else ""
            yield _finding(coverage, device, view, f"can no longer be read{extent}", [view], sorted(parts), lost=True)
        if faulty := [view for view, failure in failed.items() if not failure.lasting and view not in lost]:
            yield _finding(coverage, device, "", f"its {', '.join(faulty)} could not be read", faulty, faulty)


def _finding(
    coverage: Coverage,
    device: str,
    subject: str,
    what: str,
    views: Sequence[str],
    parts: Sequence[str],
    lost: bool = False,
) -> Finding:
    evidence: dict[str, Excerpt] = {}
    for view in views:
        results, reason = coverage.index.view(view).evidence(device), coverage.reason(device, view)
        culprit = next((each for each in results if each.error or each.rows is None), None)
        evidence.setdefault(reason, Excerpt(device, culprit.command if culprit else "", (reason,)))
    failure = coverage.index.failure(device, views[0])
    message = f"{what} ({failure.status if failure else 'device_error'}): {next(iter(evidence)).rstrip('.')}"
    return Finding(
        "unreadable", "unknown", device, subject, message, tuple(evidence.values())[:3],
        next_step=_AFTER_A_LOSS if subject else "", parts=tuple(parts), lost=lost,
    )  # fmt: skip
