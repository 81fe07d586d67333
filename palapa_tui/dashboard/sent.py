"""The commands that a call sent, from the audit record, with the guard's word on each."""

import time
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from netops.results import Row
from netops.wording import count
from palapa_tui.dashboard.calls import Call, arguments_of
from palapa_tui.runtime import Runtime

COLUMNS = ("device", "command", "verdict", "outcome", "ms", "reason")
_READ = (1000, 16_000, 256_000)  # entries, ever more until the call's start is among them
_SLACK_SECONDS = 0.002  # the record keeps milliseconds
_VERDICTS = {
    "allow": "needed no confirmation",
    "approved": "you allowed it",
    "denied": "denied",
    "never": "never allowed",
    "none": "stopped before the permission check",
}


@dataclass(frozen=True, slots=True)
class Sent:
    rows: list[Row]
    verdict: str = ""  # on the call as a whole
    remark: str = ""


def sent_by(runtime: Runtime, call: Call, device: str = "") -> Sent:
    """It blocks. The record is read in place of a copy, so that old calls cost no memory."""
    runtime.audit.flush()
    entries: list[Row] = []
    for limit in _READ:
        entries = runtime.audit.latest(limit)
        if len(entries) < limit or _time(entries[0]) < call.began - 1:
            break
    entries = [each for each in entries if _time(each) <= (call.ended or time.time())]
    own = next((each for each in reversed(entries) if _is_of(call, each)), None) if call.end else None
    since = _time(own) - own["duration_ms"] / 1000 - _SLACK_SECONDS if own else call.began
    typed = arguments_of(call.start.arguments).get("command")
    wanted = [typed] if isinstance(typed, str) else typed
    sent = [
        each
        for each in entries
        if each["action"] == "device_command" and _time(each) >= since
        if (each["caller"] == own["caller"] and each["id"] < own["id"] if own else "/background" not in each["caller"])
        if each["target"] == device or (not device and each["target"] in call.devices)
    ]
    remark = ""
    if call.in_company and (exact := [each for each in sent if isinstance(wanted, list) and each["detail"] in wanted]):
        sent = exact
    elif call.in_company and sent:
        remark = "Other calls ran at the same time. What they sent to these devices may be listed too."
    elif not sent and call.devices:
        remark = f"It asked {count(len(call.devices), 'device')}, but the audit record does not have the commands."
        remark += "" if runtime.audit.enabled else " Set audit.enabled to true in the config to see them."
    sent.sort(key=lambda each: each["outcome"] == "ok")
    return Sent(_explained(runtime, sent), _VERDICTS.get(own["verdict"], "") if own else "", remark)


def _is_of(call: Call, entry: Row) -> bool:
    what = entry["action"], entry["target"], entry["detail"]
    return what == ("tool_call", call.start.name, call.start.arguments) and _time(entry) >= call.began - 1


def _explained(runtime: Runtime, entries: list[Row]) -> list[Row]:
    """The record has a command as it was typed. The guard may have completed it, and only that text was sent."""
    from netops.guard import check

    extended = runtime.config.network.whitelist_extend
    judge = cache(lambda platform, command: check(platform, command, extended.get(platform, ())))
    rows = []
    for entry in entries:
        command, reason = entry["detail"], ""
        device = runtime.inventory.get(entry["target"])
        if device and (verdict := judge(device.platform, command)).decision == entry["verdict"]:
            command, reason = command if entry["outcome"] == "refused" else verdict.command, verdict.reason
        values = entry["target"], command, entry["verdict"], entry["outcome"], entry["duration_ms"], reason
        rows.append(dict(zip(COLUMNS, values, strict=True)) | {"typed": entry["detail"], "time": entry["time"]})
    return rows


def _time(entry: Row) -> float:
    return datetime.fromisoformat(entry["time"]).timestamp()
