"""What the readers of `settings` share: gathering values, and finding them in an indented config."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

from netops import identifiers
from netops.masking import MASK
from netops.views import access_lists
from netops.views.running import Statement
from netops.views.schemas.settings import ANY, NONE, NOT_READ, Setting, SettingName

BY_DEFAULT = "by default"
_LISTS: tuple[SettingName, ...] = ("ntp", "dns", "syslog", "snmp_host", "radius", "user")
# Only these words of a line are passed on, so that a secret which masking missed stays behind.
_DETAIL = re.compile(
    r"(?<!\S)(?:(?:use-)?(vrf \S+)|(prefer|peer)|(?:udp-|auth-)?(port \d+)|(privilege \d+|role \S+))(?!\S)"
)
_SECRET_FOLLOWS = re.compile(r" (?:key|password|secret|version) (?!\d+\b(?: prefer|$)).*?(?= role |$)")
_VRF = r"(?:vrf \S+ )?(?:(?:ip|ipv4|ipv6|fqdn) )*"
_BEFORE_ADDRESS = r"(?:[A-Za-z][\w-]* (?:\d+ )?(?=[\da-fA-F]*[.:][\da-fA-F.:]+(?!\S)))?"  # an interface, or an index
_OFFSET = re.compile(r"(?:UTC|GMT)? ?(?:([+-]) ?(\d\d?)(?::?(\d\d))?)?", re.IGNORECASE)
# A line's place and text, as `section > line`, with its values as the one group. These hold for Cisco and FastIron.
_SERVERS: dict[SettingName, str] = {
    "ntp": rf"(?:s?ntp |ntp > )(?:server|peer) {_VRF}(\S+)",
    "dns": rf"(?:(?:vrf context \S+ > )?ip name-server|domain (?:vrf \S+ )?name-server|ip(?:v6)? dns server-address)"
    rf" {_VRF}(.+?)(?: (?:use-vrf|source-interface) .*)?$",
    "syslog": rf"logging (?:vrf \S+ )?(?:(?:host|server) {_VRF}{_BEFORE_ADDRESS}|(?=\S+[.:]\w|\S+ vrf ))(\S+)",
    "snmp_host": rf"snmp-server host {_VRF}(\S+)",
    **{
        kind: rf"(?:{kind}-server host|{kind} server \S+ > address|aaa group server {kind}\+? \S+ > server-private)"
        rf" {_VRF}(\S+)"
        for kind in ("radius", "tacacs")
    },
    "user": r'user(?:name|-name) ("[^"]+"|\S+)',
}
_PATTERNS = {setting: re.compile(pattern) for setting, pattern in _SERVERS.items()}


class Settings:
    """One device's settings, as a reader finds them."""

    def __init__(self, device: str, *lists: SettingName) -> None:
        self._device = device
        self._values: dict[SettingName, dict[str, list[str]]] = {name: {} for name in (*_LISTS, *lists)}

    def add(self, setting: SettingName, value: str, *details: str | None) -> None:
        if MASK in value:
            value, details = NOT_READ, ("It was masked.",)
        known = self._values.setdefault(setting, {}).setdefault(value, [])
        known += [detail for detail in dict.fromkeys(details) if detail and detail not in known]

    def add_host(self, setting: SettingName, host: str, *details: str | None) -> None:
        """An unspecified address is how some devices write that there is none."""
        if (host := identifiers.ip(host) or host.lower()) not in ("", "0.0.0.0", "::"):
            self.add(setting, host, *details)

    def switch(self, setting: SettingName, on: object, *details: str | None) -> None:
        self.add(setting, "on" if on else "off", *details)

    def out_of_force(self, setting: SettingName, why: str) -> None:
        """The values are written down, and the device does not use them."""
        if unused := self._values[setting]:
            self._values[setting] = {NONE: [f"{why}, so it does not use {', '.join(unused)}"]}

    def explain_none(self, setting: SettingName, detail: str) -> None:
        if not self._values[setting]:
            self.add(setting, NONE, detail)

    def not_read(self, setting: SettingName, why: str) -> None:
        self._values[setting] = {NOT_READ: [why]}

    def zone(self, offset: timedelta, summer_time: object, name: str) -> None:
        hours, minutes = divmod(abs(int(offset.total_seconds())) // 60, 60)
        self.add("time_zone", f"UTC{'-' if offset < timedelta() else '+'}{hours:02}:{minutes:02}", name)
        self.switch("summer_time", summer_time)

    def named_zone(self, name: str) -> None:
        """A zone of the tz database, such as `Europe/Madrid`."""
        try:
            zone, year = ZoneInfo(name), datetime.now(UTC).year
        except (LookupError, ValueError, OSError):
            self.add("time_zone", name)
            self.not_read("summer_time", f"This machine does not know the zone {name}.")
            return
        offsets = {datetime(year, month, 15, tzinfo=zone).utcoffset() or timedelta() for month in (1, 7)}
        self.zone(min(offsets), len(offsets) > 1, name)

    def rows(self) -> Iterator[Setting]:
        for setting in get_args(SettingName):
            if (values := self._values.get(setting)) is not None:
                for value, details in (values or {NONE: []}).items():
                    yield Setting(device=self._device, setting=setting, value=value, detail=", ".join(details) or None)


def zone_value(written: str) -> str:
    """A zone as a person writes it, such as `UTC+1` or `Europe/Madrid`, in the view's form."""
    found = Settings("")
    if given := _OFFSET.fullmatch(written):
        offset = timedelta(hours=int(given[2] or 0), minutes=int(given[3] or 0))
        found.zone(-offset if given[1] == "-" else offset, None, written)
    else:
        found.named_zone(written)
    return next(row.value for row in found.rows() if row.setting == "time_zone")


def servers_and_users(config: Statement) -> Settings:
    """From a config in Cisco's manner."""
    found = Settings(config.device, "tacacs")
    for line in (each for top in config.children for each in (top, *top.children)):
        text = " > ".join(" ".join(part.split()) for part in line.path)
        for setting, pattern in _PATTERNS.items():
            if not (match := pattern.match(text)) or " > " in text[match.end() :]:
                continue
            details = ["".join(groups) for groups in _DETAIL.findall(_SECRET_FOLLOWS.sub("", text))]
            if setting == "user":
                found.add(setting, match[1].strip('"'), *details, *(each.text for each in line.find("group")))
                continue
            if line.parent and line.parent.text.startswith("vrf context "):
                details = [f"vrf {line.parent.words[2]}", *(each for each in details if each != "vrf context")]
            for host in match[1].split():
                address = host.removesuffix("(dynamic)")
                found.add_host(setting, address, *details, "from DHCP" if address != host else None)
    for words in ("no logging on", "no logging trap"):
        if any(line.text == words for line in config.children):
            found.out_of_force("syslog", f"it has `{words}`")
    return found


def cisco_zone(found: Settings, config: Statement) -> None:
    summer_time = config.first("clock summer-time")
    match config.after("clock timezone"):
        case [name, hours, *minutes] if hours.lstrip("+-").isdecimal():
            offset = timedelta(hours=abs(int(hours)), minutes=int(minutes[0] if minutes else 0))
            found.zone(-offset if hours.startswith("-") else offset, summer_time, name)
        case [*_, name]:
            found.named_zone(name)
        case _:
            found.zone(timedelta(), summer_time, BY_DEFAULT)


def ssh_sources(found: Settings, config: Statement, names: Iterable[str | None]) -> None:
    """`names` has the access list of each way in, or None for one that has no list."""
    names = list(dict.fromkeys(names))
    if not names or None in names:
        found.add("ssh_from", ANY)
        return
    lists = {key: each for key, each in access_lists.configured_lists(config).items() if key[0] == "ipv4"}
    for name in names:
        wanted = {key: each for key, each in lists.items() if key[1] == name}
        if not (rules := list(access_lists.list_rules(config.device, wanted, {}))):
            found.not_read("ssh_from", f"Its access list {name} has no rules in the config.")
            return
        permitted = [rule for rule in rules if rule.action == "accept" and rule.protocol in (None, "6", "tcp")]
        if any(rule.unjudged for rule in permitted):
            found.not_read("ssh_from", f"Its access list {name} has matches that Palapa cannot judge.")
            return
        denies = any(rule.action == "drop" and rule.source for rule in rules)
        for source in [rule.source or ANY for rule in permitted] or [NONE]:
            add_source(found, source, f"access list {name}", "which also denies some" if denies else None)


def add_source(found: Settings, source: str, *details: str | None) -> None:
    prefix = identifiers.prefix(source) or source
    found.add("ssh_from", ANY if prefix in ("0.0.0.0/0", "::/0") else prefix, *details)


def switches(found: Settings, config: Statement, lines: Mapping[SettingName, str]) -> None:
    """Services that are on only where the config has their line."""
    for setting, pattern in lines.items():
        found.switch(setting, any(re.fullmatch(pattern, line.text) for line in config.children))
