"""Listing findings, acknowledging one, and silencing devices. None of it asks a device."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from netops.errors import InputError
from netops.job import Job
from netops.operations.operation import DEVICES_HELP, Arguments, Operation, Parameter, Workspace
from netops.report import Report, Section
from netops.results import Row
from netops.wording import count, some, span

if TYPE_CHECKING:
    from netops.history.ledger import Silence

_LONGEST_SILENCE = 366 * 86_400
_NOTE = Parameter("note", "Why, for whoever reads it next.", ("--note",), default="")


def _findings(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.checks.lifecycle.listing import FLAT_COLUMNS, LIFE_COLUMNS, knowledge, rows_of
    from netops.history.dropped import dropped_since
    from netops.history.heartbeat import watcher_notice
    from netops.history.times import clock_time, past_time

    history = workspace.history
    now = history.clock()
    since = past_time(typed, now) if (typed := arguments.get("since")) else None
    lives = history.ledger.lives(now, since)
    rows, dropped = rows_of(lives), [] if since is None else dropped_since(history, None, since, "rows")
    states = ", ".join(f"{number} {state}" for state, number in Counter(row["state"] for row in rows).items())
    when = f"{' stored' if dropped else ''} since {clock_time(since)}" if since else ""
    total = f"{count(len(rows), 'finding') if rows else 'No findings'}{when}"
    sentences = [
        f"{total} ({states})." if rows else f"{total}." if lives.checked else "",
        knowledge(lives.checked, [device.name for device in workspace.inventory], now),
        f"Silenced: {some(lives.silences, 3)}." if lives.silences else "",
        watcher_notice(history, now),
    ]
    text = "\n\n".join("\n".join(_lines(row, now)) for row in rows)
    return Report(
        summary=" ".join(filter(None, sentences)),
        sections=[Section(text=text)] if text else [],
        problems=dropped,
        status=int(bool(dropped)),
        rows=rows,
        flatten=lambda: _flat(rows),
        header=("id", "state", *FLAT_COLUMNS, *LIFE_COLUMNS, "cause"),
    )


def _lines(row: Row, now: float) -> Iterator[str]:
    from netops.history.times import local
    from netops.rows import cell_text

    def sentence(each: Row) -> str:
        return cell_text(
            f"[{each['check']}] {' '.join(filter(None, (each['device'], each['subject'])))}: {each['message']}"
        )

    first, last = (datetime.fromisoformat(row[name]) for name in ("first_seen", "last_seen"))
    end = f"last seen {span(max(0, now - last.timestamp()))} ago"
    if row["cleared_at"]:
        end = f"cleared {local(datetime.fromisoformat(row['cleared_at']))}"
    returns = f", came back {count(row['returns'], 'time')}" if row["returns"] else ""
    yield f"{row['id']} {row['state']} {row['severity'].upper()} {sentence(row)}"
    yield f"  first seen {local(first)}, {end}{returns}"
    yield from [cell_text(f"  note: {row['note']}")] if row["note"] else ()
    yield from (cell_text(f"  changed: {change['message']}") for change in row.get("changed", ()))
    yield from (f"  effect: {each['id']} {each['state']} {sentence(each)}" for each in row["effects"][:8])
    yield from [f"  {count(len(row['effects']) - 8, 'more effect')}"] if row["effects"][8:] else ()
    yield from [cell_text(f"  next: {row['next_step']}")] if row["next_step"] and not row["cleared_at"] else ()


def _flat(rows: Sequence[Row]) -> list[Row]:
    """One row for each cause and each effect, with `check`'s columns."""
    return [
        {name: value for name, value in each.items() if name not in ("effects", "mend")}
        | {
            "evidence": "; ".join(f"{e['device']}> {e['command']}: {' / '.join(e['lines'])}" for e in each["evidence"]),
            "changed": "; ".join(change["message"] for change in each.get("changed", ())),
            "cause": "" if each is top else f"{top['check']} {top['device']} {top['subject']}".strip(),
        }
        for top in rows
        for each in (top, *top["effects"])
    ]


def _ack(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.checks.lifecycle.handling import acknowledge
    from netops.checks.lifecycle.listing import row_of
    from netops.rows import cell_text

    history = workspace.history
    lives, life = acknowledge(history.ledger, arguments["id"], arguments["note"], history.clock())
    rows = [row_of(lives, life)]
    summary = f"Acknowledged {life.id} {life.sentence}. It is told again only if it worsens or clears."
    return Report(summary=cell_text(summary), rows=rows, flatten=lambda: _flat(rows))


def _silence(workspace: Workspace, arguments: Arguments, job: Job) -> Report:
    from netops.checks.lifecycle.handling import end_silence, silence
    from netops.history.times import parse_span

    ledger, now = workspace.history.ledger, workspace.history.clock()
    selector, typed, end = arguments["devices"], arguments["span"], arguments["end"]
    if not (selector or typed or end or arguments["note"]):
        silences = list(ledger.lives(now).silences.values())
        return _listed(silences, f"{count(len(silences), 'device')} silenced." if silences else "Nothing is silenced.")
    if not selector or bool(typed) == bool(end):
        raise InputError("Give the devices and either --for or --end, as in `palapa silence site=library --for 2h`.")
    names = [device.name for device in workspace.inventory.select(selector)]
    if end:
        ended = end_silence(ledger, names, now)
        done = f"Ended the silence of {count(len(ended), 'device')}. What is left will be sent."
        return _listed(ended, done if ended else "None of these devices is silenced.")
    if not (seconds := parse_span(typed)) or seconds > _LONGEST_SILENCE:
        raise InputError(f"{typed[:64]!r} is not a span of up to a year. Try 30m, 2h or 1d.")
    silences = silence(ledger, names, selector, seconds, arguments["note"], now)
    summary = f"Silenced {count(len(names), 'device')} for {span(seconds)}. What is left at the end will be sent."
    return _listed(silences, summary)


def _listed(silences: Sequence[Silence], summary: str) -> Report:
    from netops.history.times import iso

    groups = defaultdict(list)
    for each in silences:
        groups[each.until, each.since, each.note].append(each.device)
    rows: list[Row] = [
        {"devices": names, "since": iso(datetime.fromtimestamp(since, UTC))}
        | {"until": iso(datetime.fromtimestamp(until, UTC)), "note": note}
        for (until, since, note), names in sorted(groups.items())
    ]
    return Report.of_rows(rows, summary) if rows else Report(summary=summary)


FINDINGS = Operation(
    name="findings",
    summary="List the findings that stand, as last checked. It asks no device.",
    parameters=(
        Parameter("since", "Also those that have cleared since: 2h, yesterday, an ISO time.", ("--since",), default=""),
    ),
    run=_findings,
)
ACK = Operation(
    name="ack",
    summary="Acknowledge a finding. It is told again only if it worsens or clears.",
    parameters=(Parameter("id", "The finding's id, as `findings` lists it."), _NOTE),
    run=_ack,
)
SILENCE = Operation(
    name="silence",
    summary="Send no findings about some devices for a time. With no devices, list the silences.",
    parameters=(
        Parameter("devices", DEVICES_HELP, default=""),
        Parameter("span", "How long: 30m, 2h, 1d.", ("--for",), default=""),
        _NOTE,
        Parameter("end", "End their silence now.", ("--end",), kind="switch"),
    ),
    run=_silence,
)
