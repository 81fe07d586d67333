"""Findings as a status line, as text, as flat rows and as Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from netops.checks.changes import Changes
from netops.checks.examine import Examination
from netops.checks.finding import Finding, worst
from netops.results import Row
from netops.rows import cell_text
from netops.wording import count, some

_EFFECTS_SHOWN = 8
_PUNCTUATION = re.compile(r"([\\`*_\[\]<>|&~#!$@])")


def _headline(examination: Examination) -> str:
    findings = examination.findings
    devices = count(len(examination.scene.devices), "device")
    tally = Counter(each.severity for each in findings)
    parts = ", ".join(f"{tally[name]} {name}" for name in ("critical", "warning", "unknown") if tally[name])
    line = f"{count(len(findings), 'problem')} ({parts}) on {devices}" if findings else f"no problems on {devices}"
    return line + f", {len(examination.accepted)} accepted" * bool(examination.accepted)


def status_line(examination: Examination, changes: Changes | None = None) -> str:
    findings, line = examination.findings, _headline(examination)
    if changes is not None:
        line += f"; {len(changes.new)} new, {len(changes.cleared)} cleared"
    if shown := findings if changes is None else [*changes.new, *changes.cleared]:
        effects = f", with {count(len(shown[0].effects), 'effect')}" * bool(shown[0].effects)
        line += f". {'First: ' * (len(shown) > 1)}{_sentence(shown[0])}{effects}"
    # To a monitoring system, a bar starts the performance data.
    return cell_text(f"{worst(findings).upper()} - {line}.").replace("|", "/")


def as_text(findings: Sequence[Finding]) -> str:
    return "\n\n".join("\n".join(map(cell_text, _lines(finding))) for finding in findings)


def as_digest(examination: Examination) -> str:
    """For a model. It drops a port that is not called one, and reading the evidence would cost it many seconds."""
    lines = [f"{worst(examination.findings).upper()} - {_headline(examination)}."]
    for number, finding in enumerate(examination.findings, 1):
        place = f"{finding.device} port {finding.subject}" if finding.subject == finding.port else finding.place
        lines.append(f"{number}. {place} ({finding.check}, {finding.severity}): {finding.message}.")
        struck: dict[str, list[str]] = defaultdict(list)
        for effect in finding.effects:
            struck[effect.check].append(effect.place)
        lines += [f"   Effect: {check} on {some(places)}." for check, places in struck.items()]
        lines.append(f"   For the user to do: {finding.advice}")
    return "\n".join(map(cell_text, lines))


def _sentence(finding: Finding) -> str:
    return f"{finding.place}: {finding.message}" if finding.place else finding.message


def _lines(finding: Finding) -> Iterator[str]:
    yield f"{finding.severity.upper()} [{finding.check}] {_sentence(finding)}"
    for effect in finding.effects[:_EFFECTS_SHOWN]:
        yield f"  effect: [{effect.check}] {_sentence(effect)}"
    if hidden := finding.effects[_EFFECTS_SHOWN:]:
        yield f"  {count(len(hidden), 'more effect')}, on {some(list(dict.fromkeys(each.device for each in hidden)))}"
    if finding.advice:
        yield f"  next: {finding.advice}"
    for evidence in finding.evidence:
        yield f"  {evidence.device}> {evidence.command}"
        yield from (f"    {line}" for line in evidence.lines or ["(no line shows it)"])


def flat_rows(findings: Sequence[Finding]) -> list[Row]:
    """One row for each cause and each effect. An effect names its cause."""
    return [
        {name: value for name, value in each.as_dict().items() if name != "effects"}
        | {
            "evidence": "; ".join(f"{one.device}> {one.command}: {' / '.join(one.lines)}" for one in each.evidence),
            "cause": "" if each is top else f"{top.check} {top.place}",
        }
        for top in findings
        for each in top.with_effects()
    ]


def excused(examination: Examination) -> list[Finding]:
    return [
        replace(finding, severity="ok", message=f"accepted{f' ({rule.reason})' * bool(rule.reason)}: {finding.message}")
        for finding, rule in examination.accepted
    ]


def passed(examination: Examination) -> list[Finding]:
    """For each check, on how many devices it ran and found nothing."""
    scene = examination.scene
    every = [each for top in examination.findings for each in top.with_effects()] + excused(examination)
    struck = {(each.check, each.device) for each in every}
    found = []
    for check in examination.checks:
        judged = [name for name in scene.devices if examination.has_judged(check, name) and (check, name) not in struck]
        clean = sum(examination.applies(check, name) for name in judged)
        counts = {"nothing found on": clean, "does not apply to": len(judged) - clean}
        if message := "; ".join(f"{words} {count(number, 'device')}" for words, number in counts.items() if number):
            found.append(Finding(check, "ok", "", "", message))
    return found


def as_markdown(examination: Examination) -> str:
    moment = datetime.fromtimestamp(examination.scene.started).astimezone()
    blocks = ["# Network check", f"{moment:%Y-%m-%d %H:%M %Z}", _escaped(status_line(examination))]
    for number, finding in enumerate(examination.findings, 1):
        blocks += [
            f"## {number}. {finding.severity.capitalize()}: {finding.check} on {_escaped(finding.place)}",
            _escaped(_sentence(finding)),
            f"**Next step:** {finding.advice}",
        ]
        if finding.effects:
            blocks += ["**Effects:**", _bullets(finding.effects)]
        # Indented, so that no line of a device's can end the block.
        quoted = [line for each in finding.evidence for line in (f"{each.device}> {each.command}", *each.lines)]
        blocks += ["**Evidence:**", "\n".join(f"    {cell_text(line)}" for line in quoted)] * bool(quoted)
    for title, listed in (("Accepted", excused(examination)), ("Other checks", passed(examination))):
        blocks += [f"## {title}", _bullets(listed)] * bool(listed)
    return "\n\n".join(blocks) + "\n"


def _bullets(findings: Sequence[Finding]) -> str:
    return "\n".join(f"- {each.check}: {_escaped(_sentence(each))}" for each in findings)


def _escaped(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\1", cell_text(text))
