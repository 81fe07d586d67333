"""Servers, users, the time zone and management access, all from the configuration."""

import re
from collections.abc import Iterator
from datetime import timedelta

from netops.platforms.ruckus_fastiron.views.config import RUNNING
from netops.views import settings as shared
from netops.views.reader import Source, reads
from netops.views.running import Statement, running
from netops.views.schemas.settings import Setting, SettingName

# Hours from UTC. Which `est` or `cst` is meant follows from the region before it.
_ZONES: dict[str, dict[str, float]] = {
    "us": {
        "samoa": -11, "hawaii": -10, "aleutian": -10, "alaska": -9, "pacific": -8, "mountain": -7, "arizona": -7,
        "central": -6, "indiana-starke": -6, "eastern": -5, "east-indiana": -5, "michigan": -5,
    },
    "europe": {
        "gmt": 0, "wet": 0, "bst": 1, "ist": 1, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "msd": 4,
    },
    "australia": {"wst": 8, "cst": 9.5, "est": 10},
}  # fmt: skip
_ON_BEFORE_09: dict[SettingName, str] = {"telnet": "telnet server", "http": "web-management http"}
_GMT = re.compile(r"gmt(?:([+-])(\d\d?)(?::(\d\d))?)?")


@reads(Setting, RUNNING)
def settings(source: Source) -> Iterator[Setting]:
    config = running(source)
    found = shared.servers_and_users(config)
    if any(line.text == "disable" for section in config.find("ntp") for line in section.children):
        found.out_of_force("ntp", "NTP is disabled")
    _zone(found, config)
    _services(found, config)
    _ssh_sources(found, config)
    return found.rows()


def _zone(found: shared.Settings, config: Statement) -> None:
    summer_time, words = config.first("clock summer-time"), config.after("clock timezone")
    region, name = (words[0].lower(), words[-1].lower()) if words else ("gmt", "gmt")
    if gmt := _GMT.fullmatch(name):
        offset = timedelta(hours=int(gmt[2] or 0), minutes=int(gmt[3] or 0))
        found.zone(-offset if gmt[1] == "-" else offset, summer_time, words[-1] if words else shared.BY_DEFAULT)
    elif (hours := _ZONES.get(region, {}).get(name)) is not None:
        found.zone(timedelta(hours=hours), summer_time, " ".join(words or ()))
    else:
        found.add("time_zone", " ".join(words or ()))
        found.switch("summer_time", summer_time)


def _services(found: shared.Settings, config: Statement) -> None:
    """The config has a line only for what is not the default, and release 09.0 changed the defaults."""
    lines = {line.text for line in config.children}
    is_old = any(re.match(r"ver 0?[1-8]\.", line) for line in lines)
    found.switch("ssh", True)  # it comes with the host key, which is in no config, and Palapa reads over it
    for setting, line in _ON_BEFORE_09.items():
        if line in lines or f"no {line}" in lines or (setting == "http" and "no web-management" in lines):
            found.switch(setting, line in lines)
        else:
            found.switch(setting, is_old, shared.BY_DEFAULT)
    if is_old or lines & {"web-management https", "no web-management https", "no web-management"}:
        found.switch("https", "web-management https" in lines)
    else:
        found.not_read("https", "The config does not say, and the default differs by release.")


def _ssh_sources(found: shared.Settings, config: Statement) -> None:
    clients = [line.words[-1] for line in config.children if line.words[:3] == ["ip", "ssh", "client"]]
    lists = [line.words[2] for line in config.find("ssh access-group") if len(line.words) == 3]
    if config.first("management access"):
        found.not_read("ssh_from", "Palapa does not read `management access` rules.")
    elif lists or not clients:
        shared.ssh_sources(found, config, lists)
    else:
        for client in clients:
            shared.add_source(found, client, "ip ssh client")
