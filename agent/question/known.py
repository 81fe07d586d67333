"""What the store already knows of a question's subjects, for a model that chooses its own calls."""

from collections.abc import Iterator
from contextlib import suppress

from agent.question.question import Question
from netops.errors import InputError, StoreError
from netops.operations import Workspace
from netops.platform_registry import platform_title
from netops.rows import cell_text
from netops.wording import some, span

_MOST = 3  # subjects of a kind, and findings of a device


def named(question: Question, workspace: Workspace) -> str:
    """From the question and the inventory alone."""
    lines = [f"{typed} must be {meant}." for typed, meant in question.corrected.items()]
    for typed, alike in question.unknown.items():
        lines.append(f"The inventory has no {typed}" + (f", but it has {some(alike)}." if alike else "."))
    for device in filter(None, map(workspace.inventory.get, question.devices[:_MOST])):
        about = platform_title(device.platform), device.site and f"site {device.site}", device.role
        lines.append(f"{device.name}: {', '.join(filter(None, about))}.")
    if question.groups and not question.devices:
        lines.append(
            f"{question.selector}: {some(each.name for each in workspace.inventory if question.chooses(each))}."
        )
    if when := question.when:
        since, until = (f"{each:%Y-%m-%dT%H:%M}" for each in when)
        lines.append(f"The time meant is {since}" + ("." if when.is_moment else f" to {until}."))
    return "\n".join(lines)


def stored(question: Question, workspace: Workspace) -> str:
    """Each line says how old it is. It blocks."""
    with suppress(StoreError, InputError):
        if question.devices or question.hosts:
            return "\n".join(map(cell_text, _stored_lines(question, workspace)))
    return ""


def _stored_lines(question: Question, workspace: Workspace) -> Iterator[str]:
    from netops.checks.lifecycle.listing import finding_rows
    from netops.questions.hosts import parse_target
    from netops.views.schemas import Facts

    history, devices = workspace.history, question.devices[:_MOST]
    now = history.clock()
    findings = finding_rows(history, now) if devices else []
    for name, reading in history.readings(Facts, devices).items():
        for facts in reading.rows:
            yield f"{span(now - reading.time)} ago, {name} was a {facts.model} with version {facts.version}."
        for row in [row for row in findings if name in (row["device"], row["far_device"])][:_MOST]:
            yield f"Last found at {row['last_seen']}: {row['device']} {row['subject']}: {row['message']}."
    for target in map(parse_target, question.hosts[:_MOST]):
        if seen := history.last_sighting(**{target.kind: target.value}):
            who = ", ".join(filter(None, (seen["hostname"], seen["ip"], seen["mac"])))
            yield f"{span(now - seen['seen_at'].timestamp())} ago, {who} was on {seen['device']} {seen['interface']}."
