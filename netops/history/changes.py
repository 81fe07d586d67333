"""How two snapshots of a device differ."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from difflib import SequenceMatcher
from typing import Any, Literal

from netops.history.configs import KeptConfig, authorship
from netops.history.snapshots import CONFIG, DeviceSnapshot
from netops.results import Row
from netops.rows import cell_text
from netops.views.differences import changed_fields
from netops.views.schemas import DEFAULT_VRF, SCHEMAS
from netops.wording import span

_CONTEXT = 2  # lines around a change in a config
_PREFIX_DRIFT = 0.02  # a full BGP table gains and loses prefixes all the time
_BGP_RETRYING = ("idle", "connect", "active")  # a session that is down goes round these
_UPTIME_SLACK = 600  # seconds: uptimes are rounded, and a long sweep reads them well before it ends
_TREE = ("instance", "vlan", "root", "root_priority", "root_port", "is_root")
# What a row is about, where that is less than its key. A route that takes another way is then one change, not two.
_SUBJECTS = {"routes": ("vrf", "prefix"), "neighbors": ("interface",), "arp": ("vrf", "ip"), "facts": ()}


@dataclass(frozen=True, slots=True)
class Change:
    device: str
    view: str
    subject: str
    change: Literal["added", "removed", "changed", "restarted", "logged", "unknown"]
    before: str | None = None
    after: str | None = None  # for `unknown`, the reason
    by: str | None = None
    at: str | None = None  # as the device wrote it
    diff: str | None = None

    def as_dict(self) -> Row:
        return {each.name: getattr(self, each.name) for each in fields(self)}


def table_changes(device: str, view: str, before: Sequence[Row], after: Sequence[Row]) -> Iterator[Change]:
    if before == after:
        return
    old, new = _by_subject(view, before), _by_subject(view, after)
    for subject in old | new:
        was, now = old.get(subject, []), new.get(subject, [])
        if was == now:
            continue
        if not was or not now:
            kind: Any = "added" if now else "removed"
            yield Change(device, view, subject, kind, _rows_text(view, was), _rows_text(view, now))
        elif len(was) == len(now) == 1 and view != "routes":
            fields_then = changed_fields(was[0], now[0], SCHEMAS[view].columns())
            differing = [name for name, value in fields_then.items() if not _is_churn(name, value, now[0].get(name))]
            if differing:
                texts = _fields_text(differing, was[0], now[0]), _fields_text(differing, now[0], was[0])
                yield Change(device, view, subject, "changed", *texts)
        elif _canonical(was) != _canonical(now):
            compact_only = _rows_text(view, was) != _rows_text(view, now)
            yield Change(
                device,
                view,
                subject,
                "changed",
                _rows_text(view, was, compact_only),
                _rows_text(view, now, compact_only),
            )


def restart(device: str, since: float, uptime_then: int | None, after: DeviceSnapshot) -> Iterator[Change]:
    """An uptime is an age, but one that is too short to have lasted since then is news."""
    if after.uptime is None or (elapsed := after.read_at - since) <= 0:
        return
    slack = 0 if uptime_then is None else _UPTIME_SLACK
    if after.uptime + slack < elapsed or after.uptime < (uptime_then or 0):
        yield Change(device, "facts", "device", "restarted", after=f"up for {span(after.uptime)}")


def config_change(
    device: str, before: KeptConfig, after: KeptConfig, between: Sequence[KeptConfig] = ()
) -> Change | None:
    """`between` are the versions stored in the meantime. They know of editors whom the device has since forgotten."""
    old, new = before.lines_beside(after), after.lines_beside(before)
    passing = [each for each in between if each.lines_beside(before) != before.lines_beside(each)]
    if old == new and not passing:
        return None
    by, at = authorship(before.edits, [edit for each in (after, *reversed(passing)) for edit in each.edits])
    if old == new:
        return Change(device, CONFIG, "running config", "changed", after="changed, and changed back", by=by, at=at)
    lines = list(_unified(old, new))
    added, removed = (sum(line.startswith(sign) for line in lines) for sign in "+-")
    size = f"+{added} -{removed} lines"
    return Change(device, CONFIG, "running config", "changed", after=size, by=by, at=at, diff="\n".join(lines))


def _unified(before: list[str], after: list[str]) -> Iterator[str]:
    """A unified diff in which each hunk names its section, since ` shutdown` alone says nothing.

    Lines match only within their section. That also keeps difflib quick, which is quadratic in repeated lines.
    """
    old, new = list(placed(before)), list(placed(after))
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        kind, old_first, _, new_first, _ = next(code for code in group if code[0] != "equal")
        section, _ = old[old_first] if kind == "delete" else new[new_first]
        yield f"@@ -{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start} @@ {section}".rstrip()
        for kind, old_from, old_to, new_from, new_to in group:
            if kind == "equal":
                yield from (f" {line}" for line in before[old_from:old_to])
            else:
                yield from (f"-{line}" for line in before[old_from:old_to])
                yield from (f"+{line}" for line in after[new_from:new_to])


def placed(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each line, after the lines under which it stands."""
    above: list[tuple[int, str]] = []
    for line in lines:
        if not line.strip(" !#"):
            yield "", line
            continue
        # RouterOS does not indent the statements under a menu.
        depth = len(line) - len(line.lstrip()) + line.startswith(("add ", "set "))
        while above and above[-1][0] >= depth:
            above.pop()
        yield " > ".join(title for _, title in above), line
        above.append((depth, line.strip(" {")))


def _by_subject(view: str, rows: Sequence[Row]) -> dict[str, list[Row]]:
    key = _SUBJECTS.get(view, SCHEMAS[view].key)
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if view == "stp":
            # A new root is one change, however many ports repeat it.
            groups[row["instance"]] = [{name: row[name] for name in _TREE[1:] if name in row}]
            if "interface" not in row:
                continue
            row = {name: value for name, value in row.items() if name == "instance" or name not in _TREE}
        words = (
            f"{name} {row[name]}" if name in ("vlan", "vrf", "lane", "unit") else str(row[name])
            for name in key
            if name in row and (name, row[name]) != ("vrf", DEFAULT_VRF)
        )
        groups[" ".join(dict.fromkeys(words)) or "device"].append(
            {name: value for name, value in row.items() if name not in key}
        )
    return groups


def _is_churn(name: str, before: Any, after: Any) -> bool:
    if name == "prefixes" and None in (before, after):
        return True  # the store may lack a past count, and a session that is down says so by its state
    if name == "prefixes" and before and after:
        return bool(abs(after - before) <= before * _PREFIX_DRIFT)
    return name == "state" and before in _BGP_RETRYING and after in _BGP_RETRYING


def _canonical(rows: Sequence[Row]) -> set[str]:
    return {json.dumps(row, sort_keys=True) for row in rows}


def _fields_text(names: Sequence[str], row: Row, other: Row) -> str | None:
    """Of a list, only the items that the other row lacks."""
    shown = {
        name: [item for item in value if item not in other.get(name, ())] if isinstance(value, list) else value
        for name in names
        if (value := row.get(name)) is not None
    }
    return cell_text({name: value for name, value in shown.items() if value != []}) or None


def _rows_text(view: str, rows: Sequence[Row], compact_only: bool = True) -> str | None:
    def text(row: Row) -> str:
        if view == "routes" and compact_only:
            way = " ".join(row[name] for name in ("next_hop", "interface") if name in row)
            metric = f" [{row['distance']}/{row.get('metric', 0)}]" if "distance" in row else ""
            notes = (" discard" if row["discard"] else "") + ("" if row["active"] else " inactive")
            return f"{row['protocol']}{metric}{f' via {way}' if way else ''}{notes}"
        compact = SCHEMAS[view].compact if compact_only and view != "stp" else row
        return cell_text({name: value for name, value in row.items() if name in compact and value != []})

    return "; ".join(sorted(set(map(text, rows)))) or None
