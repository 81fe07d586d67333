"""The members of an ICX stack, and their stack ports."""

import re
from collections.abc import Iterator

from netops import identifiers
from netops.platforms.ruckus_fastiron.views.config import RUNNING, statements
from netops.platforms.ruckus_fastiron.views.names import BRIEF, listed_ports, port_name
from netops.results import Row
from netops.views import normalize
from netops.views.reader import Source, reads
from netops.views.schemas.stack import Stack, StackRole, StackState

_STACK, _MODULES = "show stack", "show module"
_ROLES: dict[str, StackRole] = {
    "active": "active",
    "alone": "active",
    "standby": "standby",
}
# One unit of the drawing, as in `-2/1| 1 |2/3-`. A dash, or `=` for a trunk, is a cable.
_DRAWN = re.compile(r"(?:([-=]?)(\d+/\d+))?\| *(\d+) *\|(?:(\d+/\d+)([-=]?))?")
_CONFIGURED = re.compile(r"\d+/\d+/\d+(?: to \d+/\d+/\d+)?")


@reads(Stack, _STACK)
def stack(source: Source) -> Iterator[Stack]:
    shown = source.result(_STACK)
    if shown.rows is None and shown.status in ("ok", "not_recorded") and source.result(_MODULES).rows:
        yield from _by_modules(source)
        return
    if len(rows := source.feature(_STACK)) < 2:
        raise source.lacking("It is not in a stack.")
    source.need(BRIEF, RUNNING)
    drawn, neighbors = _drawing(source.text(_STACK))
    links = {port_name(row["interface"]): row["link"] for row in source.result(BRIEF).rows or ()}
    states = drawn | {name: normalize.interface_state(link) == "up" for name, link in links.items()}
    ports = [name for name in dict.fromkeys([*drawn, *_configured(source)]) if name in states]
    for row in rows:
        unit, state = int(row["unit"]), _state(row)
        there = state != "provisioned"
        yield Stack(
            device=source.device,
            unit=unit,
            state=state,
            role=_ROLES.get(row["role"], "member") if there else None,
            model=row["model"],
            mac=identifiers.mac(row["mac_address"]) if row["mac_address"].strip("0.") else None,
            priority=int(row["priority"]) if there else None,
            reason=None if state == "up" else row["comment"] or row["state"],
        )
        for name in (name for name in ports if there and name.startswith(f"{unit}/")):
            link: StackState = "up" if states[name] else "down"
            yield Stack(device=source.device, unit=unit, port=name, state=link, neighbor=neighbors.get(name))


def _by_modules(source: Source) -> Iterator[Stack]:
    """The members, without their roles and their links. A unit's first module is the unit itself."""
    if len(units := [row for row in source.rows(_MODULES) if row["slot"] == "1"]) < 2:
        raise source.lacking("It is not in a stack.")
    source.part(_STACK)
    for row in units:
        is_up = row["status"] == "OK"
        yield Stack(
            device=source.device,
            unit=int(row["unit"]),
            state="up" if is_up else "provisioned",
            model=row["module"].split()[0],
            reason=None if is_up else row["status"],
        )


def _state(row: Row) -> StackState:
    """A unit that has left and one that never came are both `reserve`."""
    comment = row["comment"].lower()
    if row["state"].startswith("reserve"):
        return "provisioned"
    if row["state"] not in ("local", "remote") or re.search(r"non-op|mismatch|fail|not ready", comment):
        return "down"
    if re.search(r"sync|reload|wait", comment):
        return "joining"
    return "up" if row["state"] == "local" or not comment or "ready" in comment else "down"


def _drawing(text: str) -> tuple[dict[str, bool], dict[str, int]]:
    """Whether each port has a cable, and the unit at its other end where the two stand side by side."""
    cabled: dict[str, bool] = {}
    neighbors: dict[str, int] = {}
    for line in text.splitlines():
        before = None
        for left_cable, left, unit, right, right_cable in _DRAWN.findall(line):
            cabled |= {
                f"{unit}/{port}": bool(cable) for port, cable in ((left, left_cable), (right, right_cable)) if port
            }
            if before and left_cable:
                neighbors |= {f"{before[0]}/{before[1]}": int(unit), f"{unit}/{left}": int(before[0])}
            before = (unit, right) if right_cable else None
    return cabled, neighbors


def _configured(source: Source) -> Iterator[str]:
    """The drawing has only the first port of a trunk."""
    for keyword in ("stack-port", "stack-trunk"):
        for _, words in statements(source, keyword):
            ranges = _CONFIGURED.findall(" ".join(word for word in words if not word.startswith("eth")))
            yield from listed_ports(f"e {each}" for each in ranges)
