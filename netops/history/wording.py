"""Changes as a report that leads with the answer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields

from netops.history.changes import Change
from netops.history.snapshots import CONFIG, HOST_VIEWS, Snapshot
from netops.report import Problem, Report, Section
from netops.wording import count, some

_TOLD = 3  # changes that the summary spells out
_LONGEST_TOLD = 160
_MOST_HOSTS = 20  # entries listed, unless they were asked for by name
_COLUMNS = ("device", "view", "subject", "change", "before", "after")


def failures_of(snapshot: Snapshot) -> list[str]:
    """One message for each reason why a part could not be read."""
    lost: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, found in snapshot.items():
        for part, reason in found.failures.items():
            lost[name, reason].append(part)
    return _grouped(
        (name, ", ".join(parts) if snapshot[name].answered else "all", reason) for (name, reason), parts in lost.items()
    )


def full_tables(*snapshots: Snapshot) -> str:
    """A sentence on the routers whose BGP routes are not kept, if there are any."""
    names = dict.fromkeys(name for snapshot in snapshots for name, found in snapshot.items() if found.full_table)
    return f"Full table on {some(names)}: BGP routes other than default routes are left out." if names else ""


def changes_report(changes: Sequence[Change], span: str, total: int, caveat: str = "", hosts: bool = False) -> Report:
    """`span` names what was compared, as in "since snapshot 3". With `hosts`, their entries count like any change."""
    groups: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        passing = change.view in HOST_VIEWS and not hosts
        groups[change.change if change.change in ("unknown", "logged") else "hosts" if passing else "real"].append(
            change
        )
    real, unknown, logged = groups["real"], groups["unknown"], groups["logged"]
    sections = []
    if tabled := [change.as_dict() for change in real if change.view != CONFIG]:
        sections.append(Section("Changes", tabled, columns=_COLUMNS))
    sections[:0] = [
        Section(f"{change.device}: {_config_words(change)}", text=change.diff or "The text is the same at both ends.")
        for change in real
        if change.view == CONFIG
    ]
    if logged:
        rows = [{"device": change.device, "time": change.at, "message": change.after} for change in logged]
        sections.append(Section("Logged in that time, newest first", rows))
    if groups["hosts"]:
        sections.append(_hosts(groups["hosts"]))
    return Report(
        summary=" ".join(filter(None, (*_summary(groups, span, total), caveat))),
        sections=sections,
        problems=_grouped((change.device, _lost(change), change.after or "") for change in unknown),
        status=1 if unknown else 0,
        rows=[change.as_dict() for change in changes],
        header=[each.name for each in fields(Change)],
    )


def _summary(groups: dict[str, list[Change]], span: str, total: int) -> Iterable[str]:
    real = groups["real"]
    unread = list(dict.fromkeys(change.device for change in groups["unknown"] if change.view == "all"))
    partial = list(dict.fromkeys(change.device for change in groups["unknown"] if change.device not in unread))
    if silent := [change.device for change in groups["unknown"] if change.before]:
        yield f"{some(silent)} answered before, and then could not be read."
    if real:
        devices = count(len({change.device for change in real}), "device")
        told = "; ".join(_sentence(change)[:_LONGEST_TOLD] for change in real[:_TOLD])
        more = f"; and {len(real) - _TOLD} more" if len(real) > _TOLD else ""
        yield f"{count(len(real), 'change')} on {devices} {span}: {told}{more}."
    elif len(unread) == total:
        yield f"It is not known what changed {span}."
    elif unread or partial:
        yield f"Nothing that could be compared has changed {span}."
    else:
        yield f"No changes on {count(total, 'device')} {span}."
    if others := [device for device in unread if device not in silent]:
        yield f"{count(len(others), 'device')} could not be compared at all: {some(others)}."
    if partial:
        yield f"{count(len(partial), 'device')} could be compared only in part: {some(partial)}."
    if logging := list(dict.fromkeys(change.device for change in groups["logged"])):
        yield f"Events were logged in that time by {some(logging)}."
    if groups["hosts"]:
        yield f"Hosts that came, went or moved account for {count(len(groups['hosts']), 'more difference')}."


def _sentence(change: Change) -> str:
    if change.view == CONFIG:
        return f"{change.device} {_config_words(change)}"
    if change.change == "restarted":
        return f"{change.device} restarted"
    about = f"{change.device} {change.view} {change.subject}"
    if change.change != "changed":
        return f"{about} {change.change}"
    if change.before and change.after:
        return f"{about} was {change.before}, is now {change.after}"
    return f"{about} gained {change.after}" if change.after else f"{about} lost {change.before}"


def _config_words(change: Change) -> str:
    by, at = f" by {change.by}" if change.by else "", f" at {change.at}" if change.at else ""
    return f"config changed{by}{at} ({change.after})"


def _hosts(changes: Sequence[Change]) -> Section:
    if len(changes) <= _MOST_HOSTS:
        return Section("Hosts", [change.as_dict() for change in changes], columns=_COLUMNS)
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for change in changes:
        counts[change.device, change.view][change.change] += 1
    rows = [
        {"device": device, "view": view} | {kind: kinds[kind] for kind in ("added", "removed", "changed")}
        for (device, view), kinds in sorted(counts.items(), key=lambda item: -item[1].total())
    ]
    return Section(f"Hosts (--only {','.join(HOST_VIEWS)} lists them)", rows)


def _lost(change: Change) -> str:
    return change.subject if change.subject == "secrets" else change.view


def _grouped(gaps: Iterable[tuple[str, str, str]]) -> list[str]:
    struck: dict[tuple[str, str], list[str]] = defaultdict(list)
    for device, parts, reason in gaps:
        struck[parts, reason].append(device)
    return [
        Problem(f"{some(devices)}{'' if parts == 'all' else f' ({parts})'}: {reason}", devices)
        for (parts, reason), devices in struck.items()
    ]
