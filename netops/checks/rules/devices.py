"""Checks of a device as a whole."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

from netops.checks.definition import Check, Pairs
from netops.checks.finding import Excerpt, Finding, Severity
from netops.checks.index import NetworkIndex, has_verdict
from netops.checks.settings import Threshold
from netops.views.schemas import Facts, Health
from netops.wording import count, span

CPU_PERCENT = Threshold("cpu_percent", 85, "CPU load that is a finding.", most=100)
MEMORY_PERCENT = Threshold("memory_percent", 90, "Memory use that is a finding.", most=100)
TEMPERATURE_CELSIUS = Threshold(
    "temperature_celsius", 80, "For sensors with no limit of their own. Once set, it holds for all."
)
REBOOT_MINUTES = Threshold("reboot_minutes", 60, "A shorter uptime is a finding.")
CLOCK_DRIFT_SECONDS = Threshold("clock_drift_seconds", 120, "From this machine's clock.")
_NO_HEADROOM = 95  # percent
_OVERHEATED = 10  # degrees past the limit
_TIME_OF_DAY = r"\d\d:\d\d:\d\d|date:|gmt-offset"


def _has_uptime(index: NetworkIndex, device: str) -> bool:
    return any(row.uptime is not None for row in index.rows(Facts, device))


@Check(
    "reboot",
    [Facts],
    when="The uptime is under `reboot_minutes`.",
    next_step="If it was not planned, check the power feed, the log and any crash files.",
    order=260,
    applies=_has_uptime,
    explains=["clock-drift"],
    reach="device",
)
def reboots(index: NetworkIndex) -> Iterator[Finding]:
    for row in index.rows(Facts):
        if row.uptime is not None and row.uptime < index.limit(REBOOT_MINUTES) * 60:
            why = f" ({row.reboot_reason})" if row.reboot_reason else ""
            evidence = index.quote(Facts, row.device, detail=r"uptime|returned to|reason|started=")
            yield Finding("reboot", "warning", row.device, "", f"restarted {span(row.uptime)} ago{why}", evidence)


@Check(
    "cpu",
    [Health],
    when="The load is past `cpu_percent`. It is critical from 95%.",
    next_step="List the busiest processes, and look for a broadcast storm.",
    order=270,
    reading="cpu",
)
@Check(
    "memory",
    [Health],
    when="Its use is past `memory_percent`. It is critical from 95%.",
    next_step="List the processes by memory; plan a restart if it keeps growing.",
    order=280,
    reading="memory",
)
def load(index: NetworkIndex) -> Iterator[Finding]:
    for kind, title, limit, detail in (
        ("cpu", "CPU", index.limit(CPU_PERCENT), r"cpu.load|cpu utilization|percent busy"),
        ("memory", "memory", index.limit(MEMORY_PERCENT), r"-memory:|Pool Total|^Processor +\w+ +\d|% used"),
    ):
        for device, rows in _readings(index, kind).items():
            row = max(rows, key=lambda row: row.value or 0)
            if row.value is not None and row.value >= limit:
                severity: Severity = "critical" if row.value >= _NO_HEADROOM else "warning"
                message = f"{title} is {row.value:.0f}% used (limit {limit:g}%)"
                yield Finding(kind, severity, device, "", message, index.quote(Health, device, detail=detail))


def _has_sound_sensors(kinds: Sequence[str], index: NetworkIndex, finding: Finding) -> bool:
    """A sensor that gives no verdict any more, or a fan that still stands, has not been mended."""
    rows = [row for row in index.rows(Health, finding.device) if row.kind in kinds]
    own = [row for row in rows if row.name in (finding.subject, *finding.parts)]
    standing = any(row.kind == "fan" and row.value == 0 and not row.state for row in own)
    return bool(rows) and all(map(has_verdict, own)) and not standing


@Check(
    "temperature",
    [Health],
    when="A sensor is past the device's own limit or, lacking one and a verdict, `temperature_celsius`.",
    next_step="Check the room's cooling, the air flow and the fans.",
    order=250,
    reading="temperature",
    is_gone=partial(_has_sound_sensors, ["temperature"]),
)
def temperatures(index: NetworkIndex) -> Iterator[Finding]:
    """The device's own verdict or limit counts where it has one: some chips run at 90 C by design."""
    for device, rows in _readings(index, "temperature").items():
        hot = []
        for row in rows:
            limit = row.limit or (None if row.state else index.limit(TEMPERATURE_CELSIUS))
            if TEMPERATURE_CELSIUS.name in index.settings.thresholds.model_fields_set:
                limit = min(limit or index.limit(TEMPERATURE_CELSIUS), index.limit(TEMPERATURE_CELSIUS))
            excess = row.value - limit if row.value is not None and limit else None
            if row.state in ("warning", "failed") or (excess is not None and excess >= 0):
                hot.append((excess or 0, limit, row))
        if hot:
            excess, limit, row = max(hot, key=lambda each: (each[2].value is not None, each[0]))
            failed = excess >= _OVERHEATED or any(each.state == "failed" for _, _, each in hot)
            reading = "too hot" if row.value is None else f"at {row.value:g} C"
            message = f"{row.name} is {reading}" + (f" (limit {limit:g} C)" if limit else "")
            evidence = index.quote(Health, device, detail=r"temperature(?! thresholds)|warning level")
            yield Finding(
                "temperature",
                "critical" if failed else "warning",
                device,
                "",
                message,
                evidence,
                parts=tuple(each.name for _, _, each in hot),
            )


@Check(
    "power-supply",
    [Health],
    when="The device reports it failed, or warns of it. An empty slot is fine.",
    next_step="Check its feed and cord, then replace it.",
    order=230,
    reading="power",
    explains=["poe-budget"],
    reach="device",
    is_gone=partial(_has_sound_sensors, ["power", "voltage"]),
)
@Check(
    "fan",
    [Health],
    when="The device reports it failed, or gives no verdict and one fan stands still while others turn.",
    next_step="Replace the fan, and watch the temperature until then.",
    order=240,
    reading="fan",
    explains=["temperature"],
    reach="device",
    is_gone=partial(_has_sound_sensors, ["fan"]),
)
def hardware(index: NetworkIndex) -> Iterator[Finding]:
    fans = _readings(index, "fan")
    for row in index.rows(Health):
        if row.kind == "fan" and row.value == 0 and _should_turn(fans[row.device]):
            evidence = index.quote(Health, row.device, detail="fan")
            yield Finding("fan", "warning", row.device, row.name, "fan stands still while others turn", evidence)
        elif row.kind in ("fan", "power", "voltage") and row.state in ("warning", "failed"):
            check = "fan" if row.kind == "fan" else "power-supply"
            verdict = "has failed" if row.state == "failed" else "reports a warning"
            message = f"{check.replace('-', ' ')} {verdict}" + (f" (it says: {row.detail})" if row.detail else "")
            part = "fan" if row.kind == "fan" else r"psu|power|pwr|volt"
            detail = rf"^(?=.*(?:{part})).*(?:fail|fault|bad|no input|not ok|warn|\b0 ?RPM)|{re.escape(row.name)}\b"
            yield Finding(check, "warning", row.device, row.name, message, index.quote(Health, row.device, "", detail))


def _should_turn(fans: Sequence[Health]) -> bool:
    """A cool device stops all its fans, and one that judges its fans itself knows best."""
    return any(fan.value for fan in fans) and not any(fan.state for fan in fans)


def _agreeing_clocks(index: NetworkIndex, findings: Sequence[Finding]) -> Pairs:
    """They have one cause, which their advice names."""
    agreeing = [each for each in findings if each.check == "clock-drift" and each.next_step]
    yield from ((each, agreeing[0]) for each in agreeing[1:])


@Check(
    "clock-drift",
    [Health],
    when="The clock is `clock_drift_seconds` from this machine's.",
    next_step="Check that its NTP server is set and answers.",
    order=290,
    reading="clock",
    effects=_agreeing_clocks,
)
def clocks(index: NetworkIndex) -> Iterator[Finding]:
    offsets = {row.device: row.value for row in index.rows(Health) if row.kind == "clock" and row.value is not None}
    limit = index.limit(CLOCK_DRIFT_SECONDS)
    typical = median(offsets.values()) if len(offsets) >= 3 else 0
    agreeing = sum(abs(offset - typical) < limit for offset in offsets.values())
    for device, offset in offsets.items():
        if abs(offset) >= limit:
            message = f"its clock is {span(abs(offset))} {'ahead of' if offset > 0 else 'behind'} this machine's"
            shared = abs(typical) >= limit and abs(offset - typical) < limit and agreeing > len(offsets) / 2
            advice = f"{count(agreeing, 'device')} agree with each other: check this machine's clock." if shared else ""
            results = [each for each in index.survey.view(Health).evidence(device) if "clock" in each.command]
            lines = ((each, re.findall(rf"(?m)^.*(?:{_TIME_OF_DAY}).*$", each.text)) for each in results)
            evidence = tuple(Excerpt(device, each.command, tuple(map(str.strip, kept))) for each, kept in lines)
            yield Finding("clock-drift", "warning", device, "", message, evidence, next_step=advice)


@Check(
    "unsaved-config",
    [Health],
    when="The running config has not been saved. A changed password or community counts, and stays masked.",
    next_step="Review the change with `palapa diff`, then save or undo it.",
    order=300,
    reading="config",
)
def unsaved(index: NetworkIndex) -> Iterator[Finding]:
    for row in index.rows(Health):
        if row.kind == "config" and row.state == "unsaved":
            results = [each for each in index.survey.view(Health).evidence(row.device) if "config" in each.command]
            evidence = tuple(
                Excerpt(row.device, each.command, (row.detail,) if row.detail else ()) for each in results[:1]
            )
            message = "has changes that are not saved, and would be lost in a restart"
            yield Finding("unsaved-config", "warning", row.device, "", message, evidence)


def _readings(index: NetworkIndex, kind: str) -> dict[str, list[Health]]:
    found = defaultdict(list)
    for row in index.rows(Health):
        if row.kind == kind:
            found[row.device].append(row)
    return found
