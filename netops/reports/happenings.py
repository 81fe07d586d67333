"""What happened and what was changed in a shift, with one line for each thing however often it came."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from netops.history import HistoryStore
from netops.history.configs import logged_edit
from netops.history.timeline import Entry, entries
from netops.views import Survey
from netops.views.schemas import Facts, Log
from netops.wording import count, some

_GRAVE = ("emergency", "alert", "critical", "error", "warning")
_TRANSITION = re.compile(r"(?i)\b(?:up|down)\b")
_VARYING = re.compile(r"(?i)\d+|\b(?:up|down)\b")  # log lines that differ only in these are told as one
_WEIGHT = ("restart", "reachability", "session", "link", "config", "change", "log", "move")  # what is told first


@dataclass(frozen=True, slots=True)
class Happening:
    time: float  # of the last time
    device: str
    kind: str
    subject: str
    message: str
    evidence: Sequence[str] = ()

    @property
    def is_change(self) -> bool:
        return self.kind in ("config", "change")


def happenings(history: HistoryStore, survey: Survey, since: float, now: float) -> tuple[list[Happening], bool]:
    """The weightiest first, and whether the store had more than could be read.

    The devices' own uptimes and logs tell of the time in which nothing was stored.
    """
    stored, cut = entries(history, since, now, survey.chosen)
    stored = [each for each in stored if each.kind not in ("finding", "log")]
    groups: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for each in (*stored, *_restarts(survey, stored, since), *_logged(survey, stored, since)):
        about = _VARYING.sub("", each.message) if each.kind == "log" else each.subject
        groups[("move",) if each.kind == "move" else (each.kind, each.device, about)].append(each)
    found = [_as_one(group) for group in groups.values()]
    return sorted(found, key=lambda each: (_WEIGHT.index(each.kind), -each.time)), cut is not None


def _restarts(survey: Survey, stored: Sequence[Entry], since: float) -> Iterator[Entry]:
    told = {each.device for each in stored if each.kind == "restart"}
    for facts in survey.view(Facts).rows:
        started = survey.reading(Facts, facts.device).time - (facts.uptime or 0)
        if facts.uptime is not None and started >= since and facts.device not in told:
            reason = f": {facts.reboot_reason}" if facts.reboot_reason else ""
            yield Entry(started, facts.device, "restart", "device", f"restarted{reason}")


def _logged(survey: Survey, stored: Sequence[Entry], since: float) -> Iterator[Entry]:
    """Edits, grave lines and changes of state, unless an event tells of the same."""
    told = {(each.device, also) for each in stored for also in each.also}
    edited = {each.device for each in stored if each.kind == "config"}
    for line in survey.view(Log).rows:
        if line.age is None or (time := survey.reading(Log, line.device).time - line.age) < since:
            continue
        if edit := logged_edit(survey.inventory[line.device].platform, line):
            if line.device not in edited:
                message = f"edited{f' by {edit.by}' if edit.by else ''}, as its log says"
                yield Entry(time, line.device, "config", "running config", message, [line.message])
        elif (line.severity in _GRAVE or _TRANSITION.search(line.message)) and (
            (line.device, f"logged: {line.message}") not in told
        ):
            yield Entry(time, line.device, "log", "", f"logged: {line.message}")


def _as_one(group: Sequence[Entry]) -> Happening:
    last = max(reversed(group), key=lambda each: each.time)
    evidence = [line for each in group for line in (each.message, *each.also, *each.diff.splitlines())]
    if last.kind == "move":
        hosts, devices = {each.subject for each in group}, dict.fromkeys(each.device for each in group)
        return Happening(last.time, "", "move", "", f"{count(len(hosts), 'host')} moved, on {some(devices, 3)}")
    message = last.message
    if len(group) > 1:
        message += f" (the last of {count(len(group), 'line' if last.kind == 'log' else 'time')})"
    subject = "" if last.subject == "device" else last.subject
    return Happening(last.time, last.device, last.kind, subject, message, evidence if len(set(evidence)) > 1 else ())
