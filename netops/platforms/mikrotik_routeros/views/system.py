"""The box itself: what it is, how it is doing, and its log."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal

from netops import identifiers
from netops.platforms.mikrotik_routeros.views.menus import (
    CLOCK,
    INTERFACES,
    device_time,
    items,
    moment,
    only_row,
    seconds_since,
)
from netops.results import Row
from netops.views import common, normalize
from netops.views.reader import Reader, Source, config_reader, reads
from netops.views.record import Record
from netops.views.schemas import Config, Facts, Health, HealthKind, HealthState, Log

_RESOURCE = "/system resource print"
_IDENTITY = "/system identity print"
_BOARD = "/system routerboard print"
_SENSORS = "/system health print"
_LOG = "/log print without-paging"
_EXPORT, _EXPORT_WITHOUT_SECRETS = "/export", "/export hide-sensitive"
# How many entries each table has from the factory.
_SUBSCRIBERS = {
    "/ppp secret print count-only": 0,
    "/ip hotspot user print count-only": 1,
    "/tool user-manager user print count-only": 0,
}
_BYTES = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
# The rest of the menu is settings, such as `fan-mode` and `cpu-overtemp-threshold`.
_READINGS: dict[str, tuple[HealthKind, Literal["C", "rpm", "W", "V"] | None]] = {
    r"(?!.*target).*temperature\d*": ("temperature", "C"),
    r"fan\d*-speed": ("fan", "rpm"),
    r"fan\d*-state": ("fan", None),
    r"psu\d*-state": ("power", None),
    r".*consumption|psu\d*-power": ("power", "W"),
    r".*voltage\d*": ("voltage", "V"),
}
_SUPPLY = re.compile(r"psu\d+-voltage")
_VERDICTS: dict[str, HealthState] = {"ok": "ok", "not-present": "absent", "absent": "absent"}


@reads(Facts, _RESOURCE, _IDENTITY, _BOARD, INTERFACES)
def facts(source: Source) -> Iterator[Facts]:
    resource = only_row(source, _RESOURCE)
    identity, board = (next(iter(source.optional(command)), {}) for command in (_IDENTITY, _BOARD))
    ports = source.optional(INTERFACES)
    macs = (row.get("mac_address") for kind in ("bridge", "ether") for row in ports if row.get("type") == kind)
    yield Facts(
        device=source.device,
        hostname=identity.get("name"),
        vendor="Mikrotik",
        model=board.get("model") or resource.get("board_name"),
        version=resource["version"].split()[0],
        serial=board.get("serial_number") or None,
        mac=identifiers.mac(next(macs, None)),
        uptime=normalize.duration(resource.get("uptime")),
    )


@reads(Health, _RESOURCE, _SENSORS, CLOCK)
def health(source: Source) -> Iterator[Health]:
    resource, device = only_row(source, _RESOURCE), source.device
    yield Health(device=device, kind="cpu", name="cpu", value=normalize.number(resource["cpu_load"]), unit="%")
    used = 100 - 100 * _size(resource["free_memory"]) / _size(resource["total_memory"])
    detail = f"{resource['free_memory']} free of {resource['total_memory']}"
    yield Health(device=device, kind="memory", name="memory", value=round(used, 1), unit="%", detail=detail)
    sensors = dict(_sensors(source.optional(_SENSORS)))
    for name, text in sensors.items():
        kind, unit = next((what for pattern, what in _READINGS.items() if re.fullmatch(pattern, name)), (None, None))
        if _is_dead_supply(name, sensors):
            yield Health(device=device, kind="voltage", name=name, value=0, unit="V", state="failed", detail="0 V")
        elif kind and unit:
            yield Health(device=device, kind=kind, name=name, value=normalize.number(text), unit=unit)
        elif kind and text:
            yield Health(device=device, kind=kind, name=name, state=_VERDICTS.get(text, "failed"), detail=text)
    for row in source.optional(CLOCK):
        now, zone = device_time(source), row.get("gmt_offset", "")
        offset, ahead = normalize.duration(zone), None
        if now and offset is not None:
            utc = now.timestamp() - (-offset if zone.startswith("-") else offset)
            ahead = round(utc - source.result(CLOCK).received)
        yield common.clock(source, ahead, f"{row.get('date')} {row.get('time')} {zone}")


def _is_dead_supply(name: str, sensors: dict[str, str]) -> bool:
    """Some boards give no verdict on their supplies. One that shows no voltage beside one that does has no power."""
    if not _SUPPLY.fullmatch(name) or name.replace("voltage", "state") in sensors:
        return False
    volts = {each: normalize.number(text) for each, text in sensors.items() if _SUPPLY.fullmatch(each)}
    return volts[name] == 0 and any(volts.values())


def _size(text: str) -> float:
    return (normalize.number(text) or 0) * _BYTES.get(text[-3:], 1)


def _sensors(rows: list[Row]) -> Iterator[tuple[str, str]]:
    """Version 7 prints a row for each sensor, and version 6 one record with them all."""
    for row in rows:
        if "name" in row:
            yield row["name"], row.get("value", "")
        else:
            yield from ((key.replace("_", "-"), value) for key, value in row.items())


@reads(Log, _LOG, CLOCK)
def logs(source: Source) -> Iterator[Log]:
    rows, now = source.rows(_LOG), device_time(source)
    for row in rows:
        topics = items(row.get("topics"))
        yield Log(
            device=source.device,
            time=row.get("time"),
            age=_age(row.get("time", ""), now) if now else None,
            severity=next((severity for severity in normalize.SEVERITIES if severity in topics), None),
            topic=row.get("topics"),
            message=row.get("message", ""),
        )


def _age(stamp: str, now: datetime) -> int | None:
    """The log leaves out the date of today's entries, and the year of this year's."""
    date, _, time = stamp.rpartition(" ")
    if not date:
        date = f"{now:%Y-%m-%d}"
    elif date.count("/") == 1:
        date = f"{date}/{now.year}"
    elif date.count("-") == 1:
        date = f"{now.year}-{date}"
    return seconds_since(moment(f"{date} {time}"), now)


def _config(source: Source) -> Iterable[Record]:
    sent = [command for command in (_EXPORT_WITHOUT_SECRETS, _EXPORT) if source.has(command)]
    command = sent[0] if sent else _EXPORT_WITHOUT_SECRETS if _exports_passwords(source) else _EXPORT
    return config_reader(command).read(source)


def _exports_passwords(source: Source) -> bool:
    """Version 6 exports its subscribers' passwords unasked. Without subscribers, its masked secrets are of use."""
    if not any(row.get("version", "").startswith("6.") for row in source.aside(_RESOURCE) or ()):
        return _left_open(source, _RESOURCE)
    source.need(*_SUBSCRIBERS)
    counts = ((row, built_in) for command, built_in in _SUBSCRIBERS.items() for row in source.aside(command) or ())
    has_some = any((normalize.integer(row.get("count")) or 0) > built_in for row, built_in in counts)
    return has_some or any(_left_open(source, command) for command in _SUBSCRIBERS)


def _left_open(source: Source, command: str) -> bool:
    """Whether the device knows the command, and gave no answer that can be read."""
    if source.aside(command):
        return False
    is_absent = source.rejected(command) or source.result(command).status == "not_recorded"
    del source.used[command]  # it is no part of the config
    return not is_absent


config = Reader(Config, (), _config, usual=_EXPORT)
