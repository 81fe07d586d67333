"""Switches that work as one."""

from typing import Literal

from netops.views.record import Record, row_type

StackRole = Literal["active", "standby", "member"]
StackState = Literal["up", "down", "missing", "provisioned", "joining"]


@row_type
class Stack(Record):
    """A member of a stack; or, with `port`, one of that member's stack ports. A single switch has no rows."""

    view = "stack"
    key = ("unit", "port")
    compact = ("unit", "port", "state", "role", "model", "mac", "neighbor", "reason")

    unit: int
    port: str | None = None
    state: StackState  # missing: it has left. provisioned: it is configured and not there, and may never have been
    role: StackRole | None = None
    model: str | None = None
    mac: str | None = None
    priority: int | None = None
    neighbor: int | None = None  # the unit that the port leads to
    reason: str | None = None  # the device's words for a member that is not up
