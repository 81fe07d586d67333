"""Values as devices write them, in the forms that the views use. What is not such a value gives None."""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import ip_address
from typing import Any

from netops import identifiers
from netops.views.schemas import BgpState, Duplex, InterfaceState, OspfRole, OspfState, Severity

_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_INTEGER = re.compile(r"-?\d+(?:[ ,]\d{3}(?!\d))*")
_RATE = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?) ?([kmgt]?)")
_SPAN = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?) ?(ms|millis|us|ns|[ywdhms])")
_CLOCK = re.compile(r"(?<!\d)(\d+):(\d\d)(?::(\d\d))?")
_SECONDS = {"y": 31_536_000, "w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
_MEGABITS = {"k": 0.001, "": 1, "m": 1, "g": 1000, "t": 1_000_000}
_VLAN_RANGE = re.compile(r"(\d+)(?: ?(?:-|to) ?(\d+))?")
_DIGITS = re.compile(r"(\d{1,30})")
_LAST_VLAN = 4094
_BGP_STATES: tuple[BgpState, ...] = ("established", "opensent", "openconfirm", "connect", "active", "idle")
_OSPF_STATES: tuple[OspfState, ...] = ("full", "init", "attempt", "exstart", "exchange", "loading", "down")
SEVERITIES: tuple[Severity, ...] = ("emergency", "alert", "critical", "error", "warning", "notice", "info", "debug")


def number(text: Any) -> float | None:
    """The first number in a text such as `-7.1dBm`."""
    found = _NUMBER.search(str(text)) if text is not None else None
    return float(found[0]) if found else None


def integer(text: Any) -> int | None:
    """The first whole number in a text, whose thousands may be set off by spaces or commas."""
    if text is None or text == "":
        return None
    try:
        return int(text)
    except ValueError:
        found = _INTEGER.search(text)
        return int(found[0].replace(" ", "").replace(",", "")) if found else None


@lru_cache(maxsize=1024)
def speed(text: str | None) -> int | None:
    """Mbit/s, from `a-1000`, `1Gbps`, `2.5G`, `100M-baseT-full` or `10000 Kbit`."""
    found = _RATE.search(text.lower()) if text else None
    return round(float(found[1]) * _MEGABITS[found[2]]) or None if found else None


def duplex(text: str | None) -> Duplex | None:
    lower = (text or "").lower()
    return "full" if "full" in lower or "fdx" in lower else "half" if "half" in lower or "hdx" in lower else None


@lru_cache(maxsize=1024)
def duration(text: str | None) -> int | None:
    """Seconds, from `1w2d`, `3d04:05:06`, `00:05:10`, `01:30` (hours and minutes) or `2 weeks, 3 days, 1 minute`."""
    if not text:
        return None
    lower = text.lower()
    clock = _CLOCK.search(lower)
    spans = _SPAN.findall(lower[: clock.start()] if clock else lower)
    if not clock and not spans:
        return int(lower) if lower.strip().isdecimal() else None
    seconds = sum(float(amount) * _SECONDS.get(unit, 0) for amount, unit in spans)
    return int(seconds) + (int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3] or 0) if clock else 0)


@lru_cache(maxsize=1024)
def interface_state(link: str | None, protocol: str | None = None) -> InterfaceState:
    """From the words for the link and, where there is one, for the protocol over it."""
    words = f"{link or ''} {protocol or ''}".lower()
    if re.search(r"err.?dis", words):
        return "err-disabled"
    if re.search(r"admin|disable|\*down|shut", words):
        return "disabled"
    return "up" if re.match(r"\s*(?:up|connected)", words) and "down" not in words else "down"


def bgp_state(text: str) -> BgpState:
    """From a state, or from the number of prefixes that summaries print in its place."""
    word = re.sub(r"[\s_-]", "", text.lower())
    if word.isdecimal():
        return "established"
    if re.search(r"adm|shut|disabled", word):
        return "disabled"
    short = word[:5] if word.startswith("open") else word[:4]
    return next((state for state in _BGP_STATES if short and state.startswith(short)), "down")


def ospf_state(text: str) -> OspfState:
    """From `FULL/DR`, `2WAY/DROTHER`, `ExStart` and the like."""
    word = re.sub(r"[\s_-]", "", text.lower().partition("/")[0])
    if word in ("2way", "twoway"):
        return "2-way"
    return next((state for state in _OSPF_STATES if word and state.startswith(word[:3])), "down")


def ospf_role(text: str) -> OspfRole | None:
    word = text.lower().rpartition("/")[2].strip()
    return "dr" if word == "dr" else "bdr" if word in ("bdr", "backup") else "drother" if "oth" in word else None


def vlan_id(text: Any) -> int | None:
    """From `10` or `Vlan10`."""
    found = integer(text)
    return found if found and 1 <= found <= _LAST_VLAN else None


@lru_cache(maxsize=1024)
def vlan_set(text: str | None) -> frozenset[int]:
    """The VLANs of `1,10-20`, `10 to 20`, `all` or `none`."""
    if text and text.strip().lower() == "all":
        return frozenset(range(1, _LAST_VLAN + 1))
    ranges = _VLAN_RANGE.findall(text or "")
    return frozenset(vlan for low, high in ranges for vlan in range(int(low), min(int(high or low), _LAST_VLAN) + 1))


def vlan_ranges(vlans: Iterable[int]) -> str:
    """`1,10-20`: the reverse of `vlan_set`."""
    return ",".join(str(low) if low == high else f"{low}-{high}" for low, high in runs(vlans))


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    held = set(numbers)
    firsts, lasts = (sorted(each for each in held if each + step not in held) for step in (-1, 1))
    return list(zip(firsts, lasts, strict=True))


def natural_key(value: Any) -> tuple[Any, ...]:
    """Sorts numbers, addresses, MACs and names such as `ether2` and `ether10` as people expect, and None last."""
    if value is None or value == "":
        return (4,)
    if isinstance(value, int | float):
        return (0, value)
    return _text_key(value if isinstance(value, str) else " ".join(map(str, value)))


@lru_cache(maxsize=4096)
def _text_key(text: str) -> tuple[Any, ...]:
    address, _, length = text.partition("/")
    if identifiers.IPV4.fullmatch(address):
        return (1, 4, tuple(map(int, address.split("."))), len(length), length)
    if ":" in text:
        if len(text) == 17 and text[2::3] == ":::::":
            return (2, text)
        if found := identifiers.ip(address):
            return (1, 6, int(ip_address(found)), len(length), length)
    parts = _DIGITS.split(text.casefold())
    return (3, *(int(part) if index % 2 else part for index, part in enumerate(parts)))
