"""What two readings of a view say has happened in between."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from netops.history.changes import table_changes
from netops.history.snapshots import HOST_VIEWS
from netops.history.store import Event
from netops.results import Row
from netops.views.record import Record
from netops.views.schemas import SCHEMAS, Facts, Route

_KINDS = {"interfaces": "link", "lags": "link", "bgp": "session", "ospf": "session"}
_WITH_THE_LINK = ("state", "speed", "duplex", "reason")
_USER_VIEWS = ("wifi-clients", "subscribers", "ppp-accounts")
_MOST_TOLD = 20  # changes of one reading that are told one by one, unless they are of links or sessions
_UPTIME_SLACK = 600  # seconds: uptimes are rounded
_UPTIME_DRIFT = 120


def is_told(view: str) -> bool:
    """Hosts come and go all day, and their rows say when."""
    return view in SCHEMAS and view not in (*HOST_VIEWS, *_USER_VIEWS, "counters")


def view_events(
    device: str, view: str, before: Sequence[Record], after: Sequence[Record], alike: bool, earliest: float, time: float
) -> list[Event]:
    """`alike` says that both readings could see the same. If not, only a row's change of state is sure."""
    schema = SCHEMAS[view]
    columns = [name for name in schema.stable_columns() if name not in ("device", "prefixes")]
    if not alike:
        if "state" not in columns:
            return []
        columns = [*schema.key, "state"]
    if schema is Route:
        before, after = _of_changed_prefixes(before, after, columns)
    events = []
    for change in table_changes(device, view, _rows(before, columns), _rows(after, columns)):
        # A port joins and leaves its spanning tree with its link, which is told already.
        if change.change != "changed" and (view == "stp" or not alike):
            continue
        message = {
            "added": f"new: {change.after}" if change.after else "new",
            "removed": f"gone (was {change.before})" if change.before else "gone",
        }.get(change.change) or f"{change.after or 'none'} (was {change.before or 'none'})"
        events.append(Event(time, device, _KINDS.get(view, "change"), change.subject, message, view, earliest))
    if view == "interfaces":
        return list(_links(events, before, after))
    if view not in _KINDS and len(events) > _MOST_TOLD:
        events.sort(key=lambda event: not event.subject.endswith("/0"))
        rest = f"{len(events) - _MOST_TOLD:,} more {view} changed"
        events[_MOST_TOLD:] = [Event(time, device, "change", view, rest, view, earliest)]
    return events


def _of_changed_prefixes(before: Sequence[Any], after: Sequence[Any], columns: Sequence[str]) -> list[list[Any]]:
    """One route that moves does so on every router, and all their other routes need no comparing."""
    old, new = (Counter(map(attrgetter("prefix", *columns), rows)) for rows in (before, after))
    prefixes = {values[0] for values, _ in old.items() ^ new.items()}
    return [[row for row in rows if row.prefix in prefixes] for rows in (before, after)]


def _rows(records: Sequence[Record], columns: Sequence[str]) -> list[Row]:
    return [
        {
            name: list(value) if isinstance(value, tuple) else value
            for name in columns
            if (value := getattr(record, name)) is not None
        }
        for record in records
    ]


def _links(events: Sequence[Event], before: Sequence[Any], after: Sequence[Any]) -> Iterator[Event]:
    """A link that goes up or down says just that. A port's other changes are no link's."""
    old, new = ({row.interface: row for row in rows} for rows in (before, after))
    for event in events:
        was, now = old.get(event.subject), new.get(event.subject)
        if was and now and was.state != now.state:
            yield event._replace(message=f"{now.state}{f': {now.reason}' if now.reason else ''} (was {was.state})")
        elif was and now and all(getattr(was, name) == getattr(now, name) for name in _WITH_THE_LINK):
            yield event._replace(kind="change")
        else:
            yield event


def restart_events(before: Sequence[Facts], after: Sequence[Facts], earliest: float, time: float) -> list[Event]:
    """An uptime that is too short to have lasted since the last reading. The event has the time of the start."""
    if not (before and after) or (then := before[0].uptime) is None or (now := after[0].uptime) is None:
        return []
    elapsed = time - earliest
    if now > elapsed + _UPTIME_DRIFT or (now >= then and now + _UPTIME_SLACK >= then + elapsed):
        return []
    reason = f": {after[0].reboot_reason}" if after[0].reboot_reason else ""
    started = max(earliest, time - now)
    return [Event(started, after[0].device, "restart", "device", f"restarted{reason}", Facts.view, earliest)]
