"""Interface names, MACs and addresses, however they are spelled. What is not such a value gives None."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from netops.platform_registry import PLATFORMS, platform_facts

_MAC = re.compile(
    r"[\da-f]{12}|[\da-f]{4}([.:\- ])[\da-f]{4}\1[\da-f]{4}|[\da-f]{6}[-:][\da-f]{6}"
    r"|(?P<octets>[\da-f]{1,2}([.:\- ])[\da-f]{1,2}(?:\3[\da-f]{1,2}){4})"
)
_PLAIN_MAC = re.compile(r"{0}{0}\.{0}{0}\.{0}{0}|{0}:{0}:{0}:{0}:{0}:{0}|{0}{0}{0}{0}{0}{0}".format("[0-9A-Fa-f]{2}"))
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
IPV4 = re.compile(rf"{_OCTET}(?:\.{_OCTET}){{3}}")
_PORT = re.compile(r"([A-Za-z][A-Za-z-]*) ?(\d[\d/.:]*)")

# One row for each kind of interface: its name in full, its short name, and its other spellings. In running text, a
# spelling marked `/` is a port only before a slot: `ap1` is a device. `interfaces` in a platform.yaml adds rows.
_USUAL_KINDS = (
    "Ethernet Et eth e/",
    "FastEthernet Fa fas/ fast/ faste fasteth fe/",
    "GigabitEthernet Gi gig ge gige gigeth gigethernet g/",
    "TenGigabitEthernet Te ten tegig tengig tengige tengigeth tengigethernet xge 10ge/",
    "TwoGigabitEthernet Tw two/",
    "TwentyFiveGigE Twe tf/ twentyfivegig twentyfivegigeth twentyfivegigethernet twentyfivegigabitethernet 25ge/",
    "FiveGigabitEthernet Fi/ fiv/",
    "FortyGigabitEthernet Fo for/ fge/ fortygig fortygige fortygigeth fortygigethernet 40ge/",
    "HundredGigE Hu hun/ hundredgig hundredgigeth hundredgigethernet hundredgigabitethernet 100ge/",
    "Port-channel Po bridge-aggregation",
    "Vlan Vl vlan-interface",
    "Loopback Lo",
    "Tunnel Tu tun",
    "Serial/ Se/",
    "AppGigabitEthernet Ap/",
)
_OTHER_KINDS = (
    "FiftyGigE Fif/ fiftygigeth fiftygigethernet fiftygigabitethernet 50ge/",
    "TwoHundredGigE TH/ twohundredgig twohundredgigeth twohundredgigethernet twohundredgigabitethernet 200ge/",
    "FourHundredGigE Fou/ fh/ fourhundredgig fourhundredgigethernet fourhundredgigabitethernet 400ge/",
    *("Bundle-Ether BE", "BVI Bv", "BDI Bd/", "Management Ma/ mgmt", "Null/ Nu/", "nve nv/", "Dialer Di/", "ATM/ At/"),
    *("Multilink Mu/", "Virtual-Access Vi/", "Virtual-Template Vt/", "POS/", "MFR/", "EOBC/ Eo/", "Fddi/ Fd/"),
    *("Sync/ Sy/", "Wlan-GigabitEthernet"),
)


@dataclass(frozen=True, slots=True, eq=False)
class PortKind:
    name: str
    short: str
    usual: bool  # people cut such a name anywhere, as a CLI lets them
    spellings: dict[str, bool]  # each with whether it needs a slot after it in running text

    @property
    def key(self) -> str:
        return letters(self.name)


def mac(text: str | None) -> str | None:
    """`aa:bb:cc:dd:ee:ff`, from any usual spelling."""
    if text and _PLAIN_MAC.fullmatch(text):  # as nearly every row of a table has it
        return bytes.fromhex(text.replace(".", "").replace(":", "")).hex(":")
    if not text or not (found := _MAC.fullmatch(text.strip().lower())):
        return None
    if found["octets"] and len(found[0]) == len("aa:bb:cc:dd:ee:ff"):
        return found[0].replace(found[3], ":")
    if found["octets"]:
        return ":".join(octet.zfill(2) for octet in found[0].split(found[3]))
    digits = found[0].replace(found[1], "") if found[1] else found[0][:6] + found[0][-6:]
    return f"{digits[:2]}:{digits[2:4]}:{digits[4:6]}:{digits[6:8]}:{digits[8:10]}:{digits[10:]}"


def ip(text: str | None) -> str | None:
    """An address of either family, without its prefix length or zone."""
    if not text or IPV4.fullmatch(text):
        return text or None
    return _spelled_ip(text)


def _spelled_ip(text: str) -> str | None:
    if text.isascii() and IPV4.fullmatch(address := text.partition("/")[0]):
        return address
    with suppress(OSError, ValueError):  # the C library is far quicker, but has its own way with an embedded IPv4
        short = socket.inet_ntop(socket.AF_INET6, socket.inet_pton(socket.AF_INET6, text))
        if "." not in short and "%" not in text:
            return short
    try:
        return str(ip_address(text.strip().partition("/")[0].partition("%")[0]))
    except ValueError:
        return None


def parse_ip(text: str) -> IPv4Address | IPv6Address:
    """As `ip_address`, ValueError included, and several times as fast for IPv4."""
    return IPv4Address(socket.inet_aton(text)) if text.isascii() and IPV4.fullmatch(text) else ip_address(text)


@lru_cache(maxsize=16_384)
def prefix(network: str, length: str | int | None = None) -> str | None:
    """`10.0.0.0/8`, from that, or from an address and a length or mask."""
    try:
        return str(ip_network(network if length in (None, "") else f"{network}/{length}", strict=False))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    """By its spelling alone: no name is looked up."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@lru_cache(maxsize=16_384)
def interface_name(text: str, platform: str | None = None) -> str:
    """The name in full, as `platform` or else IOS writes it: `Gig 1/0/1` is `GigabitEthernet1/0/1`."""
    found = re.fullmatch(r"([A-Za-z-]+)(.*)", text) if platform else _PORT.fullmatch(text.strip())
    full = found and _full_names(platform).get(letters(found[1]) if found[1][-1] != "-" else "")
    return f"{full}{found[2]}" if found and full else text.strip()


def short_name(text: str) -> str:
    """`Gi1/0/1` for `GigabitEthernet1/0/1`."""
    found = _PORT.fullmatch(text)
    kinds = kinds_of(found[1]) if found else ()
    return kinds[0].short + found[2] if found and kinds else text


def interface_key(text: str) -> str:
    """The same for any two spellings of one port, such as `gi1/0/1` and `GigabitEthernet1/0/1`. Only for comparing.

    FastIron's `1/1/1` is also `ethernet 1/1/1` and, in LLDP, `GigabitEthernet1/1/1`: `same_interface` knows that.
    """
    return _keys(text)[0]


def same_interface(known: str, spelled: str) -> bool:
    """Whether `spelled`, from a person or a neighbour, names the interface that its own device calls `known`."""
    if known[:1].isdigit():
        bare = re.fullmatch(
            r"(?:e|eth?e?|(?:[\d.]{1,4}|[a-z]{1,12}?)?(?:gigabit)?ethernet) ?(\d[\d/:]*)", spelled.lower()
        )
        return known == (bare[1] if bare else spelled)
    return not set(_keys(known)).isdisjoint(_keys(spelled))


@lru_cache(maxsize=4096)
def kinds_of(word: str) -> tuple[PortKind, ...]:
    """What the letters before a port's number stand for. `Fi` is 5 Gbit/s on IOS, and 50 on IOS XR."""
    return tuple(kind for kind in port_kinds() if letters(word) in map(letters, kind.spellings))


@cache
def port_kinds() -> list[PortKind]:
    """A platform's row adds its spellings to the kind of the first one that is known, or else is a new kind."""
    kinds: list[PortKind] = []
    known: dict[str, PortKind] = {}
    for row in (row for platform in (None, *PLATFORMS) for row in _rows(platform)):
        spellings = {word.rstrip("/"): word.endswith("/") for word in row.split()}
        names = list(spellings)
        if not (kind := next((known[letters(name)] for name in names if letters(name) in known), None)):
            kinds.append(kind := PortKind(names[0], names[:2][-1], row in _USUAL_KINDS, {}))
        kind.spellings.update(spellings | kind.spellings)
        known = dict.fromkeys(map(letters, names), kind) | known
    return kinds


def letters(word: str) -> str:
    """One form for `Port-channel`, `port channel` and `PortChannel`."""
    return word.lower().replace("-", "").replace(" ", "")


@lru_cache(maxsize=16_384)
def _keys(text: str) -> list[str]:
    found = _PORT.fullmatch(text.strip())
    keys = [kind.name.lower() + found[2] for kind in kinds_of(found[1])] if found and found[1][-1] != "-" else []
    return keys or [text.strip().lower().replace(" ", "")]


def _rows(platform: str | None) -> tuple[str, ...]:
    return tuple(platform_facts("interfaces").get(platform, ())) if platform else _USUAL_KINDS + _OTHER_KINDS


@cache
def _full_names(platform: str | None) -> dict[str, str]:
    rows = [row.replace("/", "").split() for row in _rows(platform)]
    return {letters(word): row[0] for row in rows for word in row if len(word) > 1}
