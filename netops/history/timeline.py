"""What has happened, in one order, with each event told once."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from netops.history.changes import config_change
from netops.history.freshness import READ, age_of, gap_lines, gaps
from netops.history.snapshots import CONFIG, load_config
from netops.history.store import Event, HistoryStore, ReadSpan
from netops.identifiers import same_interface
from netops.wording import some, span

# Limit: Log lines in a timeline, and as many other events. The newest are kept.
MOST_EVENTS = 5000
SIGNS = ("interfaces", "logs")  # while neither view is read, a device's events go unseen
_SELDOM = 600  # seconds between readings
_CLOCK_SLACK = 90  # seconds by which a log line's time may be off: uptimes are in whole minutes
_LOGGED_BEFORE = 3600  # seconds: a line with no contrary one after it is of the next event, if a clock is that far off
_SAME_FAULT = 120  # seconds between a link's event and what it does to other views
_FEW_ROUTES = 3
_WORD = re.compile(r"[\w./:-]*\w")
_STATE = re.compile(r"(?i)\b(?:(up|full|established)|down|idle|init|expired|err-disable[d]?)\b")
_PROTOCOL = re.compile(r"(?i)ospf|bgp|stp|spantree|neighbor")  # their lines name a port, and are not about its link
_CAUSES = ("interfaces", "bgp", "ospf")  # their events are told first, and explain those of other views


@dataclass(slots=True)
class Entry:
    time: float
    device: str
    kind: str
    subject: str
    message: str
    also: list[str] = field(default_factory=list)  # the log lines and other views that tell of the same
    diff: str = ""  # of a config
    event: Event | None = None  # it tells of the view, and of the readings before and after
    finding: str | None = None  # its id


_Item = TypeVar("_Item", Event, Entry)


def entries(
    history: HistoryStore, since: float, until: float, devices: Collection[str]
) -> tuple[list[Entry], float | None]:
    """Oldest first, and if some had to be left out, the time from which none were."""
    kinds = ("link", "session", "restart", "config", "move", "change", "reachability")
    events, logs = (history.events(since, until, devices, each, MOST_EVENTS + 1) for each in (kinds, ["log"]))
    cut = max((each[1].time for each in (events, logs) if len(each) > MOST_EVENTS), default=None)
    found = [
        Entry(each.time, each.device, "finding", each.subject, each.message, finding=each.finding)
        for each in history.ledger.events(since, until, devices)
    ]
    outages = _by_device(each for each in found if "[unreachable]" in each.message)
    lines = _by_device(logs[-MOST_EVENTS:])
    for device, own in _by_device(events[-MOST_EVENTS:]).items():
        own = [each for each in own if not (each.kind == "reachability" and _is_found(each, outages[device]))]
        found += _told_once(history, own, lines.pop(device, []))
    found += [_entry(line) for own in lines.values() for line in own]
    # A finding comes after the events that it was made of.
    return sorted(found, key=lambda each: (each.time, each.kind == "finding")), cut


def coverage(history: HistoryStore, names: list[str], since: float, until: float) -> tuple[list[str], list[str]]:
    """The devices that were not read in that time, and sentences on the gaps of the others.

    It speaks only of the time that is kept: `dropped_since` tells of the rest.
    """
    starts = dict.fromkeys(names, since) | history.dropped("rows", names, since)
    spans: dict[str, list[ReadSpan]] = {name: [] for name in names if starts[name] <= until}
    for each in (each for view in SIGNS for each in history.read_spans(view, spans, since, until)):
        spans[each.device] += [each] if each.status in READ and each.until >= starts[each.device] else []
    read = {name: own for name, own in spans.items() if own}
    lines = gap_lines({name: gaps(own, starts[name], until) if own else [] for name, own in spans.items()})
    if last := [min(until, max(each.until for each in own)) for own in read.values()]:
        lines.insert(0, f"The devices were last {age_of(last, until, 'before the end')}.")
    if (step := max((min(each.step for each in own) for own in read.values()), default=0)) > _SELDOM:
        lines.append(f"Readings were up to {span(step)} apart. What came and went between two shows only in the log.")
    return [name for name in spans if name not in read], lines


def _by_device(items: Iterable[_Item]) -> defaultdict[str, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.device].append(item)
    return groups


def _entry(event: Event) -> Entry:
    about = f"{event.view}: " if event.kind == "change" or event.view in ("bgp", "ospf", "lags") else ""
    return Entry(event.time, event.device, event.kind, event.subject, f"{about}{event.message}", event=event)


def _is_found(event: Event, findings: Sequence[Entry]) -> bool:
    return any(0 <= each.time - event.time <= _SAME_FAULT for each in findings)


def _told_once(history: HistoryStore, events: Sequence[Event], lines: Sequence[Event]) -> Iterator[Entry]:
    """One device's events and log lines. What only repeats an event goes into that one's `also`."""
    times, taken = [line.time for line in lines], set[int]()
    causes: dict[str, list[tuple[float, Entry]]] = defaultdict(list)
    routes: dict[float, list[Event]] = defaultdict(list)
    for event in sorted(events, key=lambda each: each.view not in _CAUSES):
        entry = _entry(event)
        if event.view == "routes":
            routes[event.time].append(event)
            continue
        if event.kind == "change" and event.view not in _CAUSES:
            near = (each for word in _WORD.findall(f"{event.subject} {event.message}") for each in causes.get(word, ()))
            if cause := next((cause for time, cause in near if abs(time - event.time) <= _SAME_FAULT), None):
                cause.also.append(f"{event.view} {event.subject}: {event.message}")
                continue
        first, last = (
            bisect_left(times, event.earliest - _LOGGED_BEFORE),
            bisect_right(times, event.time + _CLOCK_SLACK),
        )
        same = _same_event(event, ((place, lines[place]) for place in range(first, last) if place not in taken))
        taken.update(same)
        entry.also += [f"logged: {lines[place].message}" for place in same]
        if same and event.earliest < times[same[0]] < event.time:
            entry.time = times[same[0]]
        for word in _identifying(event.subject) if event.kind in ("link", "session") else ():
            causes[word].append((event.time, entry))
        if event.kind == "config":
            entry.message += f", at {event.at} by the device's clock" if event.at else ""
            entry.diff = _diff_of(history, event)
        yield entry
    for time, changed in routes.items():
        if len(changed) == 1:
            yield _entry(changed[0])
        else:
            told = some((f"{each.subject} {each.message.split()[0].rstrip(':')}" for each in changed), _FEW_ROUTES)
            each_one = [f"{each.subject}: {each.message}" for each in changed]
            yield Entry(time, changed[0].device, "change", "routes", f"routes: {told}", each_one, event=changed[0])
    yield from (_entry(line) for place, line in enumerate(lines) if place not in taken)


def _same_event(event: Event, lines: Iterable[tuple[int, Event]]) -> list[int]:
    """The places of the log lines that say what the event says. Earlier flaps stay lines of their own."""
    if event.kind == "config":
        edits = (place for place, line in lines if line.at == event.at and (event.by or "") in line.message)
        return [*edits][-1:] if event.at else []
    state = _STATE.search(event.message.partition(" (was")[0])
    if event.kind not in ("link", "session") or not (state or event.message.startswith("gone")):
        return []
    is_up, run, ended = bool(state and state[1]), list[int](), False
    for place, line in lines:
        if (said_up := _says_up(line.subject, line.message, event.subject, event.kind == "link")) is not None:
            if said_up != is_up:
                ended = True
            elif not (run and ended and line.time > event.time):
                run, ended = [place] if ended else [*run, place], False
    return run


def _identifying(subject: str) -> set[str]:
    """A peer's addresses, or else all the words."""
    words = set(_WORD.findall(subject))
    return {word for word in words if "." in word or ":" in word} or words


@lru_cache(4 * MOST_EVENTS)  # a port that flaps repeats two lines, and each of its events looks at them all
def _says_up(topic: str, message: str, subject: str, is_port: bool) -> bool | None:
    """The state that a log line gives that port or peer, if any."""
    if not (states := _STATE.findall(message)) or (is_port and _PROTOCOL.search(f"{topic} {message}")):
        return None
    words = _WORD.findall(message)
    if is_port:
        named = any(word == subject or (word[-1].isdigit() and same_interface(subject, word)) for word in words)
    else:
        named = not _identifying(subject).isdisjoint(words)
    return bool(states[-1]) if named else None


def _diff_of(history: HistoryStore, event: Event) -> str:
    """Empty once either version has been dropped."""
    versions = history.records(CONFIG, event.device)
    for old, new in pairwise(versions):
        if abs(new.saved_at.timestamp() - event.time) < 0.001:
            change = config_change(event.device, load_config(history, old), load_config(history, new))
            return (change and change.diff) or ""
    return ""
