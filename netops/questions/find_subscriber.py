"""A subscriber's sessions or, if there is none, when and why the last one ended."""

from collections.abc import Container
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from netops import identifiers
from netops.errors import StoreError
from netops.history import HistoryStore
from netops.history.freshness import last_reading_before
from netops.history.times import clock_time, iso_time
from netops.questions.extras import able, extra_rows, moment_of
from netops.questions.hosts import Target
from netops.questions.logouts import Logout, logouts
from netops.results import Row
from netops.views import Survey
from netops.views.schemas import Log
from netops.views.schemas.subscribers import PppAccount, Subscriber
from netops.wording import span

_SAME_LOGOUT = 120  # seconds between what the account and the log say of it


class _Trace(NamedTuple):
    """What one source knows of a user who is offline."""

    device: str
    user: str
    service: str | None
    time: float | None = None
    reason: str | None = None
    mac: str | None = None
    ip: str | None = None


def _is_target(target: Target, user: str, **addresses: str | None) -> bool:
    """A realm may be left out, and a name may look like a MAC."""
    if target.kind == "hostname":
        return target.value.casefold() in (user.casefold(), user.casefold().partition("@")[0])
    return target.value in (addresses.get(target.kind), identifiers.mac(user), user)


def sessions_of(survey: Survey, target: Target, only: Container[str] | None = None) -> list[Subscriber]:
    rows = extra_rows(survey, Subscriber, (name for name in able(survey, Subscriber) if only is None or name in only))
    return [row for row in rows if _is_target(target, row.user, ip=row.ip, mac=row.mac)]


def online(session: Subscriber) -> tuple[Row, str]:
    row = {"place": "session", "device": session.device, "state": "online", "description": session.description}
    row |= {column: getattr(session, column) for column in ("user", "service", "ip", "mac")}
    said = f"{session.user} is online on {session.device}, by {session.service}"
    said += f", as {session.ip}" if session.ip else ""
    said += f", from {caller}" if (caller := session.mac or session.caller) else ""
    return row, said + (f", for {span(session.uptime)}." if session.uptime is not None else ".")


def offline(survey: Survey, history: HistoryStore, target: Target) -> tuple[Row, str] | None:
    """From the router's account of the user, from its log, and from earlier readings."""
    routers = [name for name in able(survey, Subscriber) if survey.has_read(Subscriber, name)]
    routers = [name for name in routers if survey.reading(Subscriber, name).whole]
    accounts = extra_rows(survey, PppAccount, routers)
    accounts = [row for row in accounts if _is_target(target, row.user, mac=row.caller)]
    logs = groupby(extra_rows(survey, Log, routers), lambda row: row.device)
    logged = [each for _, lines in logs for each in logouts(lines)]
    logged = [each for each in logged if _is_target(target, each.user, mac=each.mac)]
    said = [_of_log(survey, history, each) for each in logged if not each.refused] + [
        _of_account(survey, history, row) for row in accounts
    ]
    traces = [*said, *_stored(survey, history, target)]
    refusal = next((each for each in reversed(logged) if each.refused), None)
    if not traces and refusal:
        traces = [_Trace(refusal.line.device, refusal.user, refusal.service)]
    if not traces:
        return None
    last = max(traces, key=lambda each: each.time or 0)
    # The log's words for a reason are plainer than the account's.
    alike = [each for each in said if abs((each.time or 0) - (last.time or 0)) <= _SAME_LOGOUT or not each.time]
    reason = next((each.reason for each in alike if each.reason), None)
    mac, ip = (next(filter(None, (getattr(each, name) for each in (last, *traces))), None) for name in ("mac", "ip"))
    disabled = bool(accounts) and all(row.disabled for row in accounts)
    row: Row = {
        "place": "gone",
        "state": "disabled" if disabled else "offline",
        "user": last.user,
        "mac": mac,
        "ip": ip,
    }
    row |= {"service": last.service, "reason": reason, "last_device": last.device}
    row["last_seen"] = iso_time(last.time) if last.time else None
    words = [f"{last.user} is offline."]
    if last.time:
        words.append(
            f"They were last seen on {last.device} at {clock_time(last.time)}{f', from {mac}' if mac else ''}."
        )
    else:
        words.append(f"{last.device} knows the name, and does not say when they were last online.")
    words += [f"The session ended with: {reason}."] if reason else []
    words += ["The account is disabled."] if disabled else []
    if refusal and (tried := _of_log(survey, history, refusal).time or 0) >= (last.time or 0) - _SAME_LOGOUT:
        words.append(f"A login was refused{f' at {clock_time(tried)}' if tried else ''}: {refusal.reason}.")
        row["reason"] = reason or refusal.reason
    return row, " ".join(words)


def _of_log(survey: Survey, history: HistoryStore, logout: Logout) -> _Trace:
    line = logout.line
    time = moment_of(survey, history, line, line.age)
    return _Trace(line.device, logout.user, logout.service, time, logout.reason, logout.mac)


def _of_account(survey: Survey, history: HistoryStore, row: PppAccount) -> _Trace:
    time = moment_of(survey, history, row, row.logged_out)
    service = None if row.service == "any" else row.service
    return _Trace(row.device, row.user, service, time, row.reason, identifiers.mac(row.caller))


def _stored(survey: Survey, history: HistoryStore, target: Target) -> list[_Trace]:
    with suppress(StoreError):
        until, column = getattr(survey, "at", None), "user" if target.kind == "hostname" else target.kind
        equal: dict[str, Any] = {column: target.value}
        for held in history.held(Subscriber, None, until, **equal)[-1:]:
            row = held.row
            seen = last_reading_before(
                history.read_spans(Subscriber.view, [row.device]), min(held.until, until or held.until)
            )
            return [_Trace(row.device, row.user, row.service, max(held.since, seen), None, row.mac, row.ip)]
    return []
