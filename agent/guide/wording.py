"""What code says of a reading, in English or Indonesian."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from agent.question.quantities import When
from agent.question.question import Question
from netops.files.yaml_reading import load_data
from netops.history.chart import amount
from netops.results import Row
from netops.rows import cell_text
from netops.views.readable import DURATIONS

_UNITS = {
    **dict.fromkeys(("rx_bps", "tx_bps", "traffic"), "bit/s"),
    **dict.fromkeys(("watts", "max_watts", "watts_left"), " W"),
    **dict.fromkeys(("rx_dbm", "tx_dbm", "signal"), " dBm"),
    **dict.fromkeys(("cpu", "memory", "load", "in_use"), "%"),
    "speed": " Mbit/s",
    "temperature": " C",
    "clock": " s",
}
_TITLES = {
    "rx_bps": "in", "tx_bps": "out", "rx_dbm": "receive power", "tx_dbm": "transmit power", "watts": "PoE draw",
    "max_watts": "PoE budget", "watts_left": "PoE left", "cpu": "CPU", "remote_as": "AS", "local_as": "local AS",
    "crc_errors": "CRC errors", "last_change": "unchanged for", "vlan": "VLAN", "vlans": "VLANs", "mac": "MAC",
    "ip": "address", "mtu": "MTU", "host": "management address", "time": "at",
    "ntp": "the NTP server", "dns": "the DNS server", "syslog": "the syslog server", "snmp_host": "the SNMP host",
    "ssh": "SSH", "http": "HTTP", "https": "HTTPS", "ftp": "FTP", "api": "the API", "vrf": "VRF", "ssid": "SSID",
    "clock": "clock offset", "tagged": "trunk for VLANs", "ap": "access point", "expires_in": "expires in",
    "radius": "the RADIUS server", "tacacs": "the TACACS+ server", "user": "the local user",
}  # fmt: skip
_UNTITLED = ("state", "message", "line")
NOT_TOLD = "I could not find out: the devices do not tell that."
_SPANS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


@dataclass(frozen=True)
class Statement:
    """An answer in code's words. A model's wording of it must keep each of `keys`; with none, it is not reworded."""

    text: str
    keys: Sequence[str] = ()
    rows: Sequence[Row] = ()
    columns: Sequence[str] = ()
    remarks: str = ""  # on how old it is and what it lacks, which stay as they are
    unread: Sequence[str] = ()  # words of the question that it does not rest on


class Wording:
    def __init__(self, question: Question) -> None:
        self._indonesian = question.language == "Indonesian"

    def __call__(self, template: str, **values: object) -> str:
        return (_indonesian().get(template, template) if self._indonesian else template).format(**values)

    def things(self, noun: str, number: float = 2, kinds: Sequence[str] = ()) -> str:
        """Such as "free ports"."""
        if self._indonesian:
            return " ".join(map(self, (noun, *kinds)))
        return " ".join([*kinds, noun if number == 1 else _plural(noun)])

    def counted(self, number: int, noun: str, kinds: Sequence[str] = ()) -> str:
        return f"{number:,} {self.things(noun, number, kinds)}"

    def some(self, names: Iterable[str], most: int = 8, between: str = ", ") -> str:
        listed = list(names)
        more = self(" and {number} more", number=len(listed) - most) if len(listed) > most else ""
        return between.join(listed[:most]) + more

    def title(self, column: str) -> str:
        return self(_TITLES.get(column, column.replace("_", " ")))

    def value(self, column: str, value: Any) -> str:
        if not isinstance(value, int | float) or isinstance(value, bool):
            return cell_text(value)
        if column in DURATIONS:
            unit, size = next((each for each in _SPANS if value >= 2 * each[1]), _SPANS[-1])
            return self.counted(int(value // size), unit)
        if _UNITS.get(column) == "bit/s":
            return amount(value, "bit/s")
        return f"{round(value, 1):.12g}{_UNITS.get(column, '')}"

    def cells(self, row: Row, columns: Iterable[str]) -> str:
        given = (column for column in columns if row.get(column) not in (None, "", (), []))
        return ", ".join(
            f"{'' if column in _UNTITLED else self.title(column)} {self.value(column, row[column])}".strip()
            for column in given
        )

    def verdict(self, holds: bool | None) -> str:
        return "" if holds is None else self("Yes. " if holds else "No. ")

    def gloss(self, check: str) -> str:
        """A finding's message is in English, so another language gets a few words on its kind first."""
        return f"{words} - " if self._indonesian and (words := _indonesian().get(f"check {check}")) else ""

    def during(self, when: When) -> str:
        since, until = (f"{each:%Y-%m-%d %H:%M}" for each in when)
        return (
            self("at {time}", time=since)
            if when.is_moment
            else self("from {since} to {until}", since=since, until=until)
        )

    def scope(self, question: Question) -> str:
        """Such as "on core-1", or "in the network"."""
        from netops.platform_registry import platform_title

        if question.devices:
            return self("on {devices}", devices=self.some(question.devices))
        groups = question.groups
        titles = {platform_title(each).split()[0]: None for each in groups.get("platform", ())}
        kinds = [*titles, *groups.get("role", ()), *groups.get("tag", ())]
        site = self("at the {site} site", site=", ".join(groups["site"])) if "site" in groups else ""
        devices = self("on the {kinds} devices", kinds=" ".join(kinds)) if kinds else ""
        return f"{devices} {site}".strip() or self("in the network")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _plural(noun: str) -> str:
    if noun.endswith(("s", "ch")):
        return f"{noun}es"
    return f"{noun[:-1]}ies" if noun.endswith(("ry", "ly")) else f"{noun}s"


@cache
def _indonesian() -> dict[str, str]:
    return dict(load_data(Path(__file__).with_name("indonesian.yaml").read_bytes()))
