"""The boxes that a device is made of."""

from dataclasses import dataclass

from netops.views.record import Record


@dataclass(frozen=True, slots=True, kw_only=True)
class Unit(Record):
    """A member of a stack, as an asset. A single switch has no rows: `facts` says it all."""

    view = "units"
    key = ("unit",)
    compact = ()

    unit: int
    model: str | None = None
    serial: str | None = None
