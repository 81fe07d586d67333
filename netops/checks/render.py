"""Findings as a status line, as text, as flat rows and as Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from operator import itemgetter

from netops.checks.check_run import CheckRun
from netops.checks.finding import Finding, Outcome, highest_severity
from netops.checks.lifecycle.changes import Changes
from netops.results import Row
from netops.rows import cell_text
from netops.wording import count, some

_EFFECTS_SHOWN = 8
_LIMITS_SHOWN = 10
_PUNCTUATION = re.compile(r"([\\`*_\[\]<>|&~#!$@])")


def headline(run: CheckRun) -> str:
    findings = run.findings
    devices = count(len(run.index.devices), "device")
    severities = Counter(each.severity for each in findings)
    parts = ", ".join(f"{severities[name]} {name}" for name in ("critical", "warning", "unknown") if severities[name])
    line = f"{count(len(findings), 'problem')} ({parts}) on {devices}" if findings else f"no problems on {devices}"
    counts = {"accepted": len(run.accepted), "not checked": sum(map(len, _limits(run).values()))}
    return ", ".join([line, *(f"{number} {words}" for words, number in counts.items() if number)])


def _limits(run: CheckRun) -> dict[str, list[tuple[str, str]]]:
    """For each reason, the checks and devices that it kept from being judged, unless a finding tells of that."""
    silent = {each.device for each in run.found if each.check == "unreachable"}
    limits = defaultdict(list)
    for (check, device), reason in run.obstacles.items():
        if device not in silent and (run.index.answered(device) or device in run.index.occupied):
            limits[reason.replace(f"{device} answered", "It answered")].append((check, device))
    return limits


def not_checked(run: CheckRun, of: Collection[str] = ()) -> str:
    """A line for each reason, the costliest first. With `of`, only for those devices."""
    lines = []
    limits = {reason: [each for each in pairs if not of or each[1] in of] for reason, pairs in _limits(run).items()}
    for reason, pairs in sorted(filter(itemgetter(1), limits.items()), key=lambda item: -len(item[1])):
        checks, devices = (list(dict.fromkeys(column)) for column in zip(*pairs, strict=True))
        lines.append(cell_text(f"Not checked on {some(devices, 3)}: {some(checks)}. {reason}"))
    if hidden := lines[_LIMITS_SHOWN:]:
        lines[_LIMITS_SHOWN:] = [f"Not checked for {count(len(hidden), 'more reason')}; --all lists each check."]
    return "\n".join(lines)


def status_line(run: CheckRun, changes: Changes | None = None) -> str:
    findings, line = run.findings, headline(run)
    if changes is not None:
        line += f"; {len(changes.new)} new, {len(changes.cleared)} cleared"
    if shown := findings if changes is None else [*changes.new, *changes.cleared]:
        effects = f", with {count(len(shown[0].effects), 'effect')}" if shown[0].effects else ""
        line += f". {'First: ' if len(shown) > 1 else ''}{_sentence(shown[0])}{effects}"
    # To a monitoring system, a bar starts the performance data.
    return cell_text(f"{highest_severity(findings).upper()} - {line}.").replace("|", "/")


def as_text(findings: Sequence[Finding]) -> str:
    return "\n\n".join("\n".join(map(cell_text, _lines(finding))) for finding in findings)


def _sentence(finding: Finding) -> str:
    return f"{finding.place}: {finding.message}" if finding.place else finding.message


def _lines(finding: Finding) -> Iterator[str]:
    yield f"{finding.severity.upper()} [{finding.check}] {_sentence(finding)}"
    yield from (f"  changed: {each.message}" for each in finding.changed)
    if finding.state in ("acknowledged", "silenced"):
        yield f"  {finding.state}" + (f": {finding.note}" if finding.note else "")
    for effect in finding.effects[:_EFFECTS_SHOWN]:
        yield f"  effect: [{effect.check}] {_sentence(effect)}"
    if hidden := finding.effects[_EFFECTS_SHOWN:]:
        yield f"  {count(len(hidden), 'more effect')}, on {some(list(dict.fromkeys(each.device for each in hidden)))}"
    if finding.advice:
        yield f"  next: {finding.next_step}"
        for mend in finding.mend:
            yield f"  to review and type on {mend.device}:"
            yield from (f"    {line}" for line in mend.lines)
    for evidence in finding.evidence:
        yield f"  {evidence.device}> {evidence.command}"
        yield from (f"    {line}" for line in evidence.lines or ["(no line shows it)"])
    if finding.state == "open":
        yield f"  id: {finding.id}"


def flat_rows(findings: Sequence[Finding]) -> list[Row]:
    """One row for each cause and each effect. An effect names its cause."""
    return [
        {name: value for name, value in Finding.as_dict(each).items() if name not in ("effects", "mend")}
        | {
            "evidence": "; ".join(f"{one.device}> {one.command}: {' / '.join(one.lines)}" for one in each.evidence),
            "changed": "; ".join(change.message for change in each.changed),
            "cause": "" if each is top else f"{top.check} {top.place}",
        }
        for top in findings
        for each in top.with_effects()
    ]


def excused(run: CheckRun) -> list[Finding]:
    return [
        replace(
            finding, severity="ok", message=f"accepted{f' ({rule.reason})' if rule.reason else ''}: {finding.message}"
        )
        for finding, rule in run.accepted
    ]


def passed(run: CheckRun) -> list[Outcome]:
    """For each check, on how many devices it found nothing, does not apply, or could not judge."""
    struck = {(each.check, each.device) for each in run.found}
    outcomes = []
    for name, check in run.checks.items():
        quiet = [device for device in run.index.devices if (name, device) not in struck]
        unjudged = tuple(device for device in quiet if (name, device) in run.obstacles)
        clean = sum(run.coverage.applies(check, device) for device in quiet if (name, device) not in run.obstacles)
        other = len(quiet) - len(unjudged) - clean
        why = run.obstacles[name, unjudged[0]].rstrip(".") if unjudged else ""
        gap = f"not checked on {unjudged_text(unjudged, why)}" if unjudged else ""
        if message := "; ".join(filter(None, (judged_text(clean, other), gap))):
            outcomes.append(
                Outcome(
                    name, "ok", "", "", message, passed=clean, not_applicable=other, not_checked=unjudged, reason=why
                )
            )
    return outcomes


def judged_text(passed: int, not_applicable: int) -> str:
    counts = {"nothing found on": passed, "does not apply to": not_applicable}
    return "; ".join(f"{words} {count(number, 'device')}" for words, number in counts.items() if number)


def unjudged_text(devices: Sequence[str], reason: str) -> str:
    return f"{count(len(devices), 'device')} ({some(devices, 3)}: {reason})"


def as_markdown(run: CheckRun) -> str:
    moment = datetime.fromtimestamp(run.index.started).astimezone()
    blocks = ["# Network check", f"{moment:%Y-%m-%d %H:%M %Z}", _escaped(status_line(run))]
    for number, finding in enumerate(run.findings, 1):
        blocks += [
            f"## {number}. {finding.severity.capitalize()}: {finding.check} on {_escaped(finding.place)}",
            _escaped(_sentence(finding)),
            *(f"**Changed just before:** {_escaped(each.message)}" for each in finding.changed),
            f"**Next step:** {_escaped_but_code(finding.next_step)}",
        ]
        for mend in finding.mend:
            blocks += [f"To review and type on {_escaped(mend.device)}:", _indented(mend.lines)]
        if finding.effects:
            blocks += ["**Effects:**", _bullets(finding.effects)]
        quoted = [line for each in finding.evidence for line in (f"{each.device}> {each.command}", *each.lines)]
        blocks += ["**Evidence:**", _indented(quoted)] if quoted else []
    for title, listed in (("Accepted", excused(run)), ("Other checks", passed(run))):
        blocks += [f"## {title}", _bullets(listed)] if listed else []
    return "\n\n".join(blocks) + "\n"


def _indented(lines: Sequence[str]) -> str:
    """Not fenced, so that no line of a device's can end the block."""
    return "\n".join(f"    {cell_text(line)}" for line in lines)


def _escaped_but_code(text: str) -> str:
    """A next step may name a command in backticks, and also what a device calls something."""
    parts = re.split(r"(`[\w ./=-]+`)", cell_text(text))
    return "".join(part if number % 2 else _escaped(part) for number, part in enumerate(parts))


def _bullets(findings: Sequence[Finding]) -> str:
    return "\n".join(f"- {each.check}: {_escaped(_sentence(each))}" for each in findings)


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\1", cell_text(text))
