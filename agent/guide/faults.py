"""A diagnosis in words: what is wrong on the subject's way, or that nothing is."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from agent.guide.wording import Wording
from agent.question.question import Question
from agent.tools.diagnosis import Diagnosis, in_order
from netops.report import Report
from netops.rows import cell_text

if TYPE_CHECKING:
    from netops.checks.concerning import Way
    from netops.checks.finding import Finding

_TOLD = 5
_CAUSE = "The cause "
_OF_A_PORT = ("state", "reason", "speed", "vlan", "description")
_JUST_NOW = 120  # seconds


def diagnosed(diagnosis: Diagnosis, checks: Sequence[str] = ()) -> str:
    """`checks` are words of the only checks that the question is about."""
    question, way = diagnosis.question, diagnosis.way
    say = Wording(question)
    found = findings_meant(diagnosis, checks)
    others = len(diagnosis.related) + len(diagnosis.suspects) + len(diagnosis.unrelated) - len(found)
    subject = _subject(question, say)
    trouble = list(_trouble(way, not found)) if way else []
    if found:
        lead = "{number} may be to blame, {subject}:" if diagnosis.suspects else "Found {number} {subject}:"
        lines = [say(lead, number=say.counted(len(found), "problem"), subject=subject)]
        for place, each in enumerate(found[:_TOLD]):
            lines += _told(each, diagnosis.since.get(each.id), say, place == 0 and (bool(way) or len(found) == 1))
        lines += [say("{number} more: /check lists them.", number=len(found) - _TOLD)] if found[_TOLD:] else []
        lines = (
            [*trouble, *lines] if diagnosis.suspects or _is_filtered(way) or (way and way.lost) else [*lines, *trouble]
        )
        lines += _places(way, say)
    elif checks and diagnosis.related:
        lines = [say("No problem of that kind was found {subject}.", subject=subject)]
    else:
        lines = trouble or list(_all_clear(question, diagnosis, say, subject))
    if others:
        lines.append(say("Unrelated: {number}. /check lists all.", number=say.counted(others, "other finding")))
    if found and not way and (question.has("symptom", "why") or question.unread_words) and not checks:
        lines.append(
            say("The question names no host, device or site, so these may be unrelated. Name one to narrow it.")
        )
    return "\n".join(map(cell_text, [*lines, *([] if found else diagnosis.not_checked.splitlines()[:2])]))


def findings_meant(diagnosis: Diagnosis, checks: Sequence[str]) -> list[Finding]:
    from netops.checks.concerning import UNREAD

    question = diagnosis.question
    found = [*diagnosis.related, *diagnosis.suspects]
    if checks and not question.hosts:
        words = (*checks, *UNREAD)
        found = [top for top in found if any(word in each.check for each in top.with_effects() for word in words)]
    if question.has("count") and any(term.word == "critical" for term in question.terms):
        found = [each for each in found if each.severity == "critical"]
    return found


def _subject(question: Question, say: Wording) -> str:
    ends = in_order(question)
    if len(ends) > 1 and (question.hosts or (question.has("reach", "path", "symptom") and not question.groups)):
        return say("on the way from {source} to {goal}", source=", ".join(ends[:-1]), goal=ends[-1])
    if question.has("internet") and not question.has_subject:
        return say("on the way to the internet")
    if question.hosts:
        return say("on the way of {host}", host=ends[0])
    beyond = question.devices and "site" in question.groups
    return (
        f"{say.scope(question)} {say('or')} {say.scope(replace(question, devices=()))}"
        if beyond
        else say.scope(question)
    )


def _told(finding: Finding, since: datetime | None, say: Wording, with_advice: bool) -> Iterator[str]:
    known = since and time.time() - since.timestamp() > _JUST_NOW
    seen = f" {say('First seen {time}.', time=format(since.astimezone(), '%Y-%m-%d %H:%M'))}" if since and known else ""
    yield f"- {finding.place}: {say.gloss(finding.check)}{finding.message}.{seen}"
    if with_advice:
        yield from (f"  {say('Changed just before')}: {each.message[:300]}." for each in finding.changed[:1])
        yield from [f"  {say('Next')}: {finding.advice}"] if finding.advice else ()


def _is_filtered(way: Way | None) -> bool:
    return bool(way and any(row["rule"] for row in way.failed))


def _trouble(way: Way, with_advice: bool) -> Iterator[str]:
    """What `find` and `path` say of a host that is gone, or a way that breaks."""
    from netops.checks.concerning import FAILED

    yield from (
        line for each in way.hosts if not any(row["device"] for row in each.rows) for line in each.summary.splitlines()
    )
    online = any(row["place"] == "session" for each in way.hosts for row in each.rows)
    yield from () if way.lost or online else way.untraced
    for report in way.paths if way.meant else ():
        notes = [row["note"].rstrip(".") for row in report.rows if row["status"] in FAILED and row["note"]]
        if notes or report.problems:
            rest = [line for line in report.summary.splitlines()[1:] if any(note in line for note in notes)]
            yield from (line for line in rest if line.startswith(_CAUSE))
            yield _verdict_on(report)
            yield from (line for line in rest if not line.startswith(_CAUSE))
            yield from [line for line in report.summary.splitlines() if line.startswith("Next: ")][:with_advice]


def _verdict_on(path: Report) -> str:
    from netops.checks.concerning import OUTSIDE

    first = path.summary.splitlines()[0].replace(f" to {OUTSIDE} ", " to the internet ")
    return first.replace("leaves the inventory:", "is open as far as your own devices go:")


def _all_clear(question: Question, diagnosis: Diagnosis, say: Wording, subject: str) -> Iterator[str]:
    way = diagnosis.way
    ports = [f"{row['device']} {row['interface']}: {say.cells(row, _OF_A_PORT)}." for row in diagnosis.ports]
    if any(row["state"] != "up" for row in diagnosis.ports):
        yield from ports
        yield say("No other problem was found {subject}.", subject=subject)
    elif way and question.hosts and way.paths and not way.failed:
        yield say("No problem was found {subject}: the port and the path are fine.", subject=subject)
    else:
        yield say("No problem was found {subject}.", subject=subject)
        yield from ports
    yield from _places(way, say)
    for report in way.paths if way and way.meant else ():
        yield _verdict_on(report)
    if way and way.failed:  # which may be as designed, since nobody asked for it
        yield say(
            "There is no way to the internet: at {device}, {note}.",
            device=way.failed[0]["device"],
            note=way.failed[0]["note"],
        )
    elif way and question.hosts and question.has("symptom"):
        yield say("Look next at the hosts themselves.")


def _places(way: Way | None, say: Wording) -> Iterator[str]:
    for row in (row for each in way.hosts for row in each.rows if row["device"] and row["interface"]) if way else ():
        place = say(
            "{host} is on {device} port {port}.",
            host=row["hostname"] or row["ip"],
            device=row["device"],
            port=row["interface"],
        )
        yield f"{place[:-1]} ({say.cells(row, ('state', 'speed', 'vlan', 'ap', 'signal'))})." if row["state"] else place
    for report in way.hosts if way else ():
        yield from report.summary.splitlines()[:1] if any(row["place"] == "session" for row in report.rows) else ()
