"""A device as a whole: what it is, how it fares, its log and its config."""

from typing import Literal

from netops.views.record import Record, row_type, volatile

HealthKind = Literal["cpu", "memory", "temperature", "fan", "power", "voltage", "clock", "config"]
HealthState = Literal["ok", "warning", "failed", "absent", "unsynchronized", "unsaved"]
Severity = Literal["emergency", "alert", "critical", "error", "warning", "notice", "info", "debug"]


@row_type
class Facts(Record):
    """A device, with its model, version and uptime."""

    view = "facts"
    key = ()
    compact = ("hostname", "vendor", "model", "version", "serial", "uptime")

    hostname: str | None = None
    vendor: str | None = None
    model: str | None = None
    version: str | None = None
    serial: str | None = None  # those of a stack, with commas between
    mac: str | None = None
    uptime: int | None = volatile()
    reboot_reason: str | None = None


@row_type
class Health(Record):
    """One reading. `state` is the device's own verdict, or None where it gives only a number.

    `cpu` and `memory` are percent used. `clock` is the seconds that the device is ahead of this machine, or None if
    its time zone is not known. `config` is `ok` or `unsaved`, and has no row where every change is saved at once.
    """

    view = "health"
    key = ("kind", "name")
    compact = ("kind", "name", "value", "unit", "state", "detail")

    kind: HealthKind
    name: str
    value: float | None = volatile()
    unit: Literal["%", "C", "rpm", "W", "V", "s"] | None = None
    state: HealthState | None = None
    limit: float | None = None  # where the device itself starts to warn
    detail: str | None = volatile()


@row_type
class Log(Record):
    """A line of the log buffer. Rows keep the device's order, oldest first; `show` puts the newest first."""

    view = "logs"
    key = ()
    compact = ("time", "severity", "topic", "message")

    time: str | None = None  # as the device wrote it
    age: int | None = volatile()  # by the device's own clock
    severity: Severity | None = None
    topic: str | None = None  # such as `LINK-3-UPDOWN` or `interface,info`
    message: str


@row_type
class Config(Record):
    """The running configuration, masked. It is read like a view, and is no table."""

    view = "config"
    key = ()
    compact = ()

    text: str
