"""The box itself: what it is, how it fares and what it has logged."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal

from netops.platforms.cisco_ios.views.clock import Clock, config_if_readable, read_clock, utc_offset, wall_time
from netops.platforms.cisco_ios.views.config import RUNNING, STARTUP, running_config, startup_config
from netops.results import Row
from netops.views import normalize, usual
from netops.views.normalize import number
from netops.views.reader import NotApplicable, Source, Unreadable, reads
from netops.views.schemas import Facts, Health, HealthKind, HealthState, Log

_CPU = "show processes cpu | include CPU utilization"
_MEMORY = "show processes memory | include Total"
_UNITS: dict[str, Literal["C", "rpm", "W", "V"]] = {"celsius": "C", "rpm": "rpm", "watts": "W", "w": "W", "v": "V"}
_UNITS |= {"mv": "V"}
_VERDICTS: dict[HealthState, re.Pattern[str]] = {
    "absent": re.compile(r"not present|not installed|absent|empty|not connected"),
    "failed": re.compile(r"fault|fail|bad|\bred\b|critical|major|shutdown|no input|no response|not ok|\boff\b"),
    "warning": re.compile(r"yellow|warn|minor|marginal"),
    "ok": re.compile(r"\bok\b|good|green|normal|active|\bon\b"),
}
_STAMP = re.compile(r"^! (Last configuration change|NVRAM config last updated) at (\S+) \S+ \w+ (\w+ +\d+ \d+)", re.M)
# The two copies differ in these even straight after a save: the saved one only points to its certificates.
_UNSAVEABLE = re.compile(
    r"\s*(?:!|$|Building conf|Current conf|Using \d|Uncompressed conf|Load for|Time source|No time source"
    r"|ntp clock-period|certificate |quit$|(?:[\dA-F]{2,8} ?)++$)"
)


@reads(Facts, "show version")
def facts(source: Source) -> Iterator[Facts]:
    row = source.rows("show version")[0]
    yield Facts(
        device=source.device,
        hostname=row["hostname"] or None,
        vendor="Cisco",
        model=", ".join(dict.fromkeys(row["hardware"])) or None,
        version=row["version"],
        serial=",".join(dict.fromkeys(row["serial"])) or None,
        mac=normalize.mac(next(iter(row["mac_address"]), None)),
        uptime=normalize.duration(row["uptime"]),
        reboot_reason=row["reload_reason"] or None,
    )


@reads(Health, _CPU, _MEMORY, "show environment all", "show clock", RUNNING)
def health(source: Source) -> Iterator[Health]:
    device = source.device
    cpu = source.rows(source.first(_CPU, "show processes cpu"))[0]
    # The five-second figure is mostly the cost of this very login.
    detail = f"{cpu['cpu_usage_5_sec']}% over 5 s, {cpu['cpu_usage_5_min']}% over 5 min"
    yield Health(device=device, kind="cpu", name="cpu", value=number(cpu["cpu_usage_1_min"]), unit="%", detail=detail)
    for row in source.part(source.first(_MEMORY, "show processes memory sorted"))[:1]:
        percent = round(100 * int(row["memory_used"]) / int(row["memory_total"]), 1)
        yield Health(device=device, kind="memory", name="memory", value=percent, unit="%")
    yield from _sensors(source)
    if clock := read_clock(source):
        offset = utc_offset(source, clock.zone)
        ahead = None if offset is None else (clock.local - offset).timestamp() - source.result("show clock").received
        shown, state = f"{clock.local:%Y-%m-%d %H:%M:%S} {clock.zone}", None if clock.synchronized else "unsynchronized"
        yield usual.clock(source, None if ahead is None else round(ahead), shown, state=state)
    try:
        yield _saved(source)
    except Unreadable as gap:
        source.gaps.append(gap)


def _sensors(source: Source) -> Iterator[Health]:
    seen: Counter[str] = Counter()
    member = ""
    for row in source.optional(source.first("show environment all", "show env all", "show environment")):
        # A stack names the member on a block's first line only; a supply's slot, such as 2A, holds it.
        member = f"Switch {row['switch']}" if row["switch"] else member
        if not row["sensor"][0].isdigit():
            name = " ".join(filter(None, (member, row["location"], row["sensor"])))
        else:
            name = f"{member} FAN {row['sensor']}" if row["switch"] else f"PS {row['sensor']}"
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name} #{seen[name]}"
        yield _sensor(source.device, row, name)
        # A supply or a tray can be `ok` while one of its fans is not.
        for position, status in enumerate(row["fan_states"]):
            if _VERDICTS["failed"].search(status.lower()):
                yield Health(
                    device=source.device, kind="fan", name=f"{name} fan {position}", state="failed", detail=status
                )


def _sensor(device: str, row: Row, name: str) -> Health:
    sensor, printed_unit, status = row["sensor"].lower(), row["unit"].lower().partition(" ")[0], row["status"].lower()
    unit, value = _UNITS.get(printed_unit), number(row["reading"])
    kind: HealthKind = "power"
    if unit == "C" or "temp" in sensor:
        kind = "temperature"
    elif unit == "rpm" or re.match(r".*fan|f[mt]\d", sensor) or (value is not None and not printed_unit):
        kind, unit = "fan", unit if printed_unit or value is None else "rpm"
    elif unit == "V":
        kind, value = "voltage", value and value / (1000 if printed_unit == "mv" else 1)
    state = next((state for state, words in _VERDICTS.items() if words.search(status)), None)
    return Health(
        device=device,
        kind=kind,
        name=name,
        value=value if unit and state != "absent" else None,
        unit=unit,
        state=state,
        limit=number(row["yellow_threshold"]),
        detail=row["status"] or None,
    )


def _saved(source: Source) -> Health:
    """Entering and leaving configuration mode moves the time of change, so a later one only prompts a comparison."""
    running = running_config(source)
    stamps = {what[0]: wall_time(f"{day} {time}", "%b %d %Y %H:%M:%S") for what, time, day in _STAMP.findall(running)}
    changed, saved, detail = stamps.get("L"), stamps.get("N"), None
    if not ("! No configuration change since" in running or (changed and saved and changed <= saved)):
        if "not present" in source.result(STARTUP).text[:200]:
            detail = "there is no startup-config"
        else:
            now, then = _statements(running), _statements(startup_config(source))
            count = max((now - then).total(), (then - now).total())
            detail = f"{count} line{'s differ' if count > 1 else ' differs'} from startup-config" if count else None
    return Health(
        device=source.device, kind="config", name="config", state="unsaved" if detail else "ok", detail=detail
    )


def _statements(config: str) -> Counter[tuple[str, str]]:
    """Each line with its section, so that one that has moved to another interface counts as changed."""
    statements: Counter[tuple[str, str]] = Counter()
    section = ""
    for line in map(str.rstrip, config.splitlines()):
        if not _UNSAVEABLE.match(line):
            section = section if line.startswith(" ") else line
            statements[section, line] += 1
    return statements


@reads(Log, "show logging", "show clock")
def logs(source: Source) -> Iterator[Log]:
    rows = source.rows("show logging")
    if not rows and re.search(r"Buffer logging: +disabled", source.text("show logging")):
        raise NotApplicable("It keeps no log buffer.")
    clock = read_clock(source) if rows else None
    # Only the outputs' own times are compared, so a wrong clock does not make the ages wrong.
    zones = {row["timezone"] for row in rows if row["month"]}
    nows = {zone: _now_in(source, clock, zone) for zone in zones} if clock else {}
    counts_from_boot = any(row["time"] and not row["month"] for row in rows)
    uptime = (
        next((normalize.duration(row["uptime"]) for row in source.optional("show version")), None)
        if counts_from_boot
        else None
    )
    for row in rows:
        yield Log(
            device=source.device,
            time=" ".join(filter(None, map(row.get, ("month", "day", "year", "time", "timezone")))) or None,
            age=_age(row, nows.get(row["timezone"]), uptime),
            severity=normalize.SEVERITIES[int(row["severity"])] if row["severity"] else None,
            topic=f"{row['facility']}-{row['severity']}-{row['mnemonic']}" if row["facility"] else None,
            message=" ".join(row["message"]).strip(),
        )


def _now_in(source: Source, clock: Clock, zone: str) -> datetime | None:
    """The present as a log line would give it. Lines are in UTC unless the configuration says `localtime`."""
    if (zone or "UTC") == clock.zone:
        return clock.local
    if not zone and re.search(r"^service timestamps log .*localtime", config_if_readable(source), re.MULTILINE):
        return clock.local
    own = utc_offset(source, clock.zone)
    wanted = utc_offset(source, zone) if zone not in ("", "UTC") else timedelta()
    return None if own is None or wanted is None else clock.local - own + wanted


def _age(row: Row, now: datetime | None, uptime: int | None) -> int | None:
    if not row["month"]:
        since_boot = normalize.duration(row["time"])
        return None if uptime is None or since_boot is None else max(0, uptime - since_boot)
    if not now:
        return None
    for year in [row["year"]] if row["year"] else [now.year, now.year - 1]:
        moment = wall_time(f"{year} {row['month']} {row['day']} {row['time'].partition('.')[0]}", "%Y %b %d %H:%M:%S")
        if moment and moment < now + timedelta(hours=2):
            return max(0, int((now - moment).total_seconds()))
    return None
