"""One direction of a path as lines: a mark for each device, and between them the ports and the break."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from netops.results import Row
from netops.rows import cell_text
from netops.views.schemas import DEFAULT_VRF
from palapa_tui.dashboard.widgets.column_widths import short_ports
from palapa_tui.dashboard.widgets.grid import TEXT
from palapa_tui.dashboard.widgets.text import dotted

# By a hop's status, the gravest first.
MARKS = {"broken": "✗", "dropped": "✗", "unknown": "?", "left": "●", "reached": "●", "ok": "●"}
_ASIDES = ("cause", "probe")  # rows that are no step of the way
_TONES = {"broken": "bad", "dropped": "bad", "unknown": "warning"}


def outcome(hops: Sequence[Row], doubted: bool) -> tuple[str, str | None]:
    """A few words for one direction, and their tone. `doubted`: something that bears on it was not seen."""
    statuses = {hop["status"] for hop in hops}
    if failed := next((status for status in _TONES if status in statuses), None):
        steps = {hop["status"] for hop in hops if hop["action"] not in _ASIDES}
        partly = "in part " if failed in steps and steps & {"reached", "left"} else ""
        return f"{MARKS[failed]} {partly}{'unknown' if failed == 'unknown' else 'broken'}", _TONES[failed]
    if "reached" not in statuses:
        return "leaves the inventory", None
    return (
        ("open as far as checked", None) if doubted or any(hop["unchecked"] for hop in hops) else ("✓ complete", "good")
    )


def lines_of(hops: Sequence[Row], start: str, end: str, width: int) -> list[Row]:
    """`hops` are `path`'s rows. A line has its `tone`, the `device` and `port` that it leads to, and `breaks`."""
    steps = [hop for hop in hops if hop["action"] not in _ASIDES]
    lines = [_line(f"○ {start}")]
    if steps and steps[0]["in_interface"]:
        lines.append(_line(f"│ → {steps[0]['in_interface']}", "muted", steps[0], steps[0]["in_interface"]))
    for _, level in groupby(steps, key=lambda hop: hop["hop"]):
        devices = [list(own) for _, own in groupby(level, key=lambda hop: hop["device"])]
        for own in devices:
            lines += _device(own, steps, len(devices) > 1, width)
    statuses = {hop["status"] for hop in steps}
    if "reached" in statuses:
        lines.append(_line(f"○ {end}"))
    else:
        why = "beyond the inventory" if "left" in statuses else "not known" if "unknown" in statuses else "not reached"
        lines += [_line("┆", "muted"), _line(f"○ {end} ({why})", "muted")]
    for hop in (hop for hop in hops if hop["action"] in _ASIDES):
        tone = _TONES.get(hop["status"])
        title = "Probe from" if hop["action"] == "probe" else "Cause on" if tone == "bad" else "Possible cause on"
        lines += [_line(""), _line(f"{MARKS[hop['status']]} {title} {hop['device']}", tone, hop, hop["interface"])]
        lines += _wrapped(hop["note"], "  ", tone, hop, width)
    return lines


def _device(own: Sequence[Row], steps: Sequence[Row], beside_others: bool, width: int) -> Iterator[Row]:
    """`own` has a hop for each way out of one device."""
    first, status = own[0], next(status for status in MARKS if any(hop["status"] == status for hop in own))
    name = f"{'├' if beside_others else ''}{MARKS[status]} {first['device']}"
    yield _line(f"{name}  {_action(first)}".rstrip(), _TONES.get(status), first) | {"breaks": status in _TONES}
    for hop in own:
        tone, port = _TONES.get(hop["status"]), hop["port"] or hop["interface"]
        rail = "┆" if tone else "│"
        if port:
            onward = (each for each in steps if each["device"] == hop["next_device"] and each["hop"] > hop["hop"])
            far = next((each["in_interface"] for each in onward), None)
            # Several ways that meet at one device share its list of ports, which would say nothing here.
            named = len(own) > 1 or beside_others or not far or ", " in far
            to = (hop["next_device"] or hop["next_hop"]) if named else far
            yield _line(f"{rail} {port}" + (f" → {to}" if to else ""), tone or "muted", hop, port)
        if hop["status"] != "reached":
            yield from _wrapped(hop["note"], f"{rail} ", tone or "muted", hop, width)


def _action(hop: Row) -> str:
    vrf = f"VRF {hop['vrf']}" if hop["vrf"] not in (None, DEFAULT_VRF) else ""
    if hop["action"] == "switch":
        return f"VLAN {hop['vlan']}" if hop["vlan"] else ""
    return dotted(" ".join(filter(None, (hop["prefix"], hop["protocol"]))), vrf)


def _wrapped(note: str | None, lead: str, tone: str | None, hop: Row, width: int) -> Iterator[Row]:
    for text in textwrap.wrap(short_ports(cell_text(note)), max(20, width - len(lead)), break_on_hyphens=False):
        yield _line(lead + text, tone, hop, hop["port"] or hop["interface"])


def _line(text: str, tone: str | None = None, hop: Row | None = None, port: str | None = None) -> Row:
    return {TEXT: short_ports(text), "tone": tone, "device": hop and hop["device"], "port": port, "breaks": False}
