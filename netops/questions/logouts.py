"""What a router's log says of its subscribers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from netops import identifiers
from netops.views.schemas import Log

_SERVICES = ("pppoe", "l2tp", "pptp", "sstp", "ovpn", "hotspot")
_PPP_OUT = re.compile(r"(?P<user>.+?) logged out, [\d ]*(?:from (?P<caller>\S+))?")
_PPP_ENDS = re.compile(r"<[a-z\d]+-(?P<user>.+)>: (?:terminating\.*(?: - (?P<reason>.+))?|disconnected)$")
_PPP_REFUSED = re.compile(r"(?:<[^>]*>: )?user (?P<user>.+?) (?P<reason>authentication failed.*|called from .*)")
_HOTSPOT = re.compile(r"(?:\S+: )?(?P<user>.+?) \([\d.]+\): (?:logged out|(?P<failed>login failed)):? ?(?P<reason>.*)")
_SAME_EVENT = 5  # seconds between the lines about one logout


@dataclass(frozen=True, slots=True)
class Logout:
    """The end of a session, or with `refused` a login that failed."""

    user: str
    service: str
    line: Log
    reason: str | None = None
    mac: str | None = None
    refused: bool = False


def about_subscribers(line: Log) -> bool:
    return (line.topic or "").startswith(_SERVICES)


def logouts(lines: Iterable[Log]) -> list[Logout]:
    """Each user's last logout and last refusal, oldest first."""
    last: dict[tuple[str, bool], Logout] = {}
    for found in filter(None, map(_logout, filter(about_subscribers, lines))):
        earlier = last.pop((found.user, found.refused), None)
        if earlier and not found.refused and abs((earlier.line.age or 0) - (found.line.age or 0)) <= _SAME_EVENT:
            line = earlier.line if earlier.reason else found.line
            found = replace(found, line=line, reason=earlier.reason or found.reason, mac=found.mac or earlier.mac)
        last[found.user, found.refused] = found
    return list(last.values())


def _logout(line: Log) -> Logout | None:
    service, message = (line.topic or "").partition(",")[0], line.message[:400]
    if service == "hotspot":
        found = _HOTSPOT.match(message)
        return found and Logout(found["user"], service, line, found["reason"] or None, refused=bool(found["failed"]))
    if found := _PPP_REFUSED.match(message):
        return Logout(found["user"], service, line, found["reason"], refused=True)
    if found := _PPP_OUT.match(message):
        return Logout(found["user"], service, line, mac=identifiers.mac(found["caller"]))
    # An interface that has no user yet has a number in place of the name.
    found = _PPP_ENDS.match(message)
    is_user = found and not (found["user"].isdecimal() and len(found["user"]) < 3)
    return Logout(found["user"], service, line, found["reason"]) if found and is_user else None
