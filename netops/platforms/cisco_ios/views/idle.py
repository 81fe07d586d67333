"""How long a port has been down, which IOS does not say outright."""

import re
from functools import lru_cache

from netops.results import Row
from netops.views.normalize import duration, integer
from netops.views.reader import Source

VERSION = "show version"
_UPTIMES = re.compile(r"(?im)(?:uptime is|^Switch uptime\s*:|Uptime for this control processor is) (.+)")
_DAY = 86_400


def down_for(source: Source, port: Row) -> int | None:
    """From a row of `show interfaces`, for a port without a link.

    The last input counts only frames that reached the CPU, so a busy port may have `never`. The last output follows
    the link, since a switch keeps sending BPDUs and keepalives. Some models keep neither, so only counters at zero
    show that a port was never used.
    """
    if (sent := duration(port["last_output"])) is not None:
        received = duration(port["last_input"])
        return sent if received is None else min(sent, received)
    if (integer(port["input_packets"]), integer(port["output_packets"])) != (0, 0):
        return None
    if (uptime := _shortest_uptime(source)) is None or port["last_clearing"] == "never":
        return uptime
    # Counters that were just cleared would make an old gap look like a new fault.
    cleared = duration(port["last_clearing"])
    return min(uptime, cleared) if cleared is not None and cleared >= min(uptime, _DAY) else None


def _shortest_uptime(source: Source) -> int | None:
    """A stack member that restarts alone starts its counters anew."""
    result = source.result(VERSION)
    return _shortest_in(result.text) if result.status == "ok" else None


@lru_cache(maxsize=8)  # it is asked for each idle port
def _shortest_in(version: str) -> int | None:
    uptimes = map(duration, _UPTIMES.findall(version))
    return min((each for each in uptimes if each is not None), default=None)
