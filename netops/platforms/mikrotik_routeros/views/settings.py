"""Servers, users, the time zone and management access. An export leaves out users, and all that is as it came."""

import re
from collections.abc import Iterator
from datetime import timedelta

from netops.history.configs import missing_menus
from netops.platforms.mikrotik_routeros.views.menus import enabled, items, listing
from netops.views import normalize
from netops.views import settings as shared
from netops.views.reader import Limited, Source, Unreadable, reads
from netops.views.running import Statement, running
from netops.views.schemas import Config
from netops.views.schemas.settings import ANY, Setting, SettingName

_USERS = listing("/user")
_SERVICES: dict[str, SettingName] = {
    "ssh": "ssh", "telnet": "telnet", "www": "http", "www-ssl": "https", "ftp": "ftp", "api": "api",
    "api-ssl": "api_ssl", "winbox": "winbox",
}  # fmt: skip
_OFF_AS_IT_CAME = ("www-ssl",)
_REMOTE_ACTION = ("3", "remote")  # the number and the name of the one that every device has
_MENUS: dict[str, tuple[SettingName, ...]] = {
    "/system ntp client": ("ntp",),
    "/ip dns": ("dns",),
    "/system logging": ("syslog",),
    "/snmp": ("snmp_host",),
    "/radius": ("radius",),
    "/system clock": ("time_zone", "summer_time"),
    "/ip service": ("ssh_from", *_SERVICES.values()),
}
_PARTS_OF_MENUS = re.compile(r" (?:servers|action|manual)$")


@reads(Setting, _USERS)
def settings(source: Source) -> Iterator[Setting]:
    config, found = running(source), shared.Settings(source.device)
    for read in (_ntp, _dns, _syslog, _snmp, _radius, _zone, _services):
        read(found, config)
    _users(found, source)
    for menu in missing_menus(source.platform, source.view(Config)[0].text):
        for setting in _MENUS.get(_PARTS_OF_MENUS.sub("", menu), ()):
            found.not_read(setting, f"The device failed to export {menu}.")
    return found.rows()


def _values(config: Statement, menu: str) -> dict[str, str]:
    """Of a menu that is one set of values."""
    return {key: value for line in config.menu(menu) for key, value in line.values.items()}


def _item(line: Statement) -> str:
    """What a line adds or sets, in `set ssh`, `set 3`, `set [ find name=ssh ]` and `add name=ssh`."""
    return line.values.get("name", "") if line.words[0] == "add" or "[" in line.words[1:2] else "".join(line.words[1:2])


def _add_hosts(found: shared.Settings, setting: SettingName, text: str | None, *details: str | None) -> None:
    for host in items(text):
        address, _, vrf = host.partition("@")
        found.add_host(setting, address, f"vrf {vrf}" if vrf else None, *details)


def _vrf(values: dict[str, str]) -> str | None:
    return f"vrf {values['vrf']}" if values.get("vrf", "main") != "main" else None


def _ntp(found: shared.Settings, config: Statement) -> None:
    client = _values(config, "/system ntp client")
    listed = [line.values.get("address") for line in config.menu("/system ntp client servers")]
    for text in (*map(client.get, ("primary-ntp", "secondary-ntp", "server-dns-names", "servers")), *listed):
        _add_hosts(found, "ntp", text, _vrf(client))
    if client.get("enabled") != "yes":
        found.out_of_force("ntp", "the NTP client is disabled")
    else:
        _note_dhcp(found, config, "ntp")


def _dns(found: shared.Settings, config: Statement) -> None:
    dns = _values(config, "/ip dns")
    _add_hosts(found, "dns", dns.get("servers"), _vrf(dns))
    # The rest of the URL may be an account's token.
    if host := re.match(r"https://(?:[^/@]*@)?([^/?]+)", dns.get("use-doh-server", "")):
        found.add_host("dns", host[1], "DNS over HTTPS")
    _note_dhcp(found, config, "dns")


def _note_dhcp(found: shared.Settings, config: Statement, setting: SettingName) -> None:
    if any(line.values.get(f"use-peer-{setting}") != "no" for line in config.menu("/ip dhcp-client")):
        found.explain_none(setting, "its DHCP client may be given some")


def _syslog(found: shared.Settings, config: Statement) -> None:
    """An action sends nothing until a rule names it."""
    used = {line.values.get("action") for line in config.menu("/system logging")}
    unused = []
    for line in config.menu("/system logging action"):
        values, is_stock = line.values, _item(line) in _REMOTE_ACTION
        if values.get("target", "remote" if is_stock else "") != "remote" or not values.get("remote", "").strip("0.:"):
            continue
        if values.get("name", "remote") in used:
            port = values.get("remote-port", "514")
            _add_hosts(found, "syslog", values["remote"], _vrf(values), f"port {port}" if port != "514" else None)
        else:
            unused.append(values["remote"])
    if unused:
        found.explain_none("syslog", f"no logging rule sends to {', '.join(unused)}")


def _snmp(found: shared.Settings, config: Statement) -> None:
    snmp = _values(config, "/snmp")
    _add_hosts(found, "snmp_host", snmp.get("trap-target"), _vrf(snmp))
    if snmp.get("enabled") != "yes":
        found.out_of_force("snmp_host", "SNMP is disabled")


def _radius(found: shared.Settings, config: Statement) -> None:
    for line in config.menu("/radius"):
        _add_hosts(found, "radius", line.values.get("address"), *items(line.values.get("service")))


def _zone(found: shared.Settings, config: Statement) -> None:
    if (name := _values(config, "/system clock").get("time-zone-name", "manual")) != "manual":
        found.named_zone(name)
        return
    manual = _values(config, "/system clock manual")
    zone = manual.get("time-zone", "+00:00")
    hours, minutes = zone.lstrip("+-").split(":")[:2]
    offset = timedelta(hours=int(hours), minutes=int(minutes))
    summer_time = normalize.number(manual.get("dst-delta", "0").replace(":", ""))
    found.zone(-offset if zone.startswith("-") else offset, summer_time, "manual" if manual else shared.BY_DEFAULT)


def _services(found: shared.Settings, config: Statement) -> None:
    given: dict[str, dict[str, str]] = {}
    for line in (line for menu in config.children if menu.text == "/ip service" for line in menu.children):
        given.setdefault(_item(line), {}).update(line.values)
    for name, setting in _SERVICES.items():
        values = given.get(name, {})
        is_on = values.get("disabled", "yes" if name in _OFF_AS_IT_CAME else "no") == "no"
        sources = items(values.get("address") or values.get("available-from"))
        details = [f"port {values['port']}"] if "port" in values else []
        details += [f"from {' '.join(sources)}"] if sources else []
        found.switch(setting, is_on, *(details if is_on else ()), None if values else shared.BY_DEFAULT)
        if name == "ssh":
            for each in sources or [ANY]:
                shared.add_source(found, each, None if sources else "unless the firewall limits it")


def _users(found: shared.Settings, source: Source) -> None:
    try:
        if not (users := enabled(source.rows(_USERS))):  # there is always one, and Palapa may be it
            raise Limited(f"`{_USERS}` printed nothing. Check the account's rights.")
    except Unreadable as error:
        is_lasting = source.rejected(_USERS) or error.status == "not_recorded"
        with source.only_for("user"):
            raise Limited(str(error), error.status) if is_lasting else error from None
        found.not_read("user", str(error))
        return
    for user in users:
        found.add("user", user["name"], f"group {user['group']}" if user.get("group") else None)
