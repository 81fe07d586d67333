"""The boxes that a device is made of."""

from netops.views.record import Record, row_type


@row_type
class Unit(Record):
    """A member of a stack, as an asset. A single switch has no rows: `facts` says it all."""

    view = "units"
    key = ("unit",)
    compact = ()

    unit: int
    model: str | None = None
    serial: str | None = None
