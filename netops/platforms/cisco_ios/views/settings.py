"""Servers, users, the time zone and management access, all from the configuration."""

import re
from collections.abc import Iterator

from netops.platforms.cisco_ios.views.config import RUNNING
from netops.views import settings as shared
from netops.views.reader import Source, reads
from netops.views.running import Statement, running
from netops.views.schemas.settings import Setting

_CLOSED_BY_DEFAULT = (15, 4)  # from this release, some products take no protocol until `transport input` names it


@reads(Setting, RUNNING)
def settings(source: Source) -> Iterator[Setting]:
    config = running(source)
    found = shared.servers_and_users(config)
    shared.cisco_zone(found, config)
    shared.switches(found, config, {"http": "ip http server", "https": "ip http secure-server"})
    _terminals(found, config)
    return found.rows()


def _terminals(found: shared.Settings, config: Statement) -> None:
    if not config.find("line vty"):
        for setting in ("ssh", "ssh_from", "telnet"):
            found.not_read(setting, "The config has no `line vty`.")
        return
    lines = {line: line.after("transport input") for line in config.find("line vty") if not _is_closed(line)}
    release = tuple(map(int, re.findall(r"\d+", " ".join(config.after("version") or ()))))
    unsaid = [line.text for line, taken in lines.items() if taken is None]
    for protocol in ("ssh", "telnet"):
        if any({protocol, "all"} & set(taken or ()) for taken in lines.values()):
            found.switch(protocol, True)
        elif not unsaid:
            found.switch(protocol, False)
        elif release and release < _CLOSED_BY_DEFAULT:
            found.switch(protocol, True, f"{shared.BY_DEFAULT} on {unsaid[0]}")
        else:
            found.not_read(protocol, f"`{unsaid[0]}` has no `transport input`, and the default differs by product.")
    ways_in = (line for line, taken in lines.items() if taken is None or {"ssh", "all"} & set(taken))
    shared.ssh_sources(found, config, map(_access_class, ways_in))


def _is_closed(line: Statement) -> bool:
    return any(each.text in ("no exec", "transport input none") for each in line.children)


def _access_class(line: Statement) -> str | None:
    return next((each.words[1] for each in line.find("access-class") if each.words[2:3] == ["in"]), None)
