"""The inventory as it was: with the devices that have left it since."""

from collections.abc import Sequence

from netops.history.store import HistoryStore
from netops.inventory import Device, Inventory
from netops.views.schemas import SCHEMAS

_SLACK = 300  # seconds by which one look at the network may reach its devices apart
_WITNESSES = 20  # devices


def inventory_at(history: HistoryStore, inventory: Inventory, at: float) -> Inventory:
    """A device counts from its first reading until the others were read without it."""
    known = history.known_devices()
    departed = [each for each in known if each.since <= at and not inventory.get(each.fields["name"])]
    witnesses, former = [device.name for device in inventory][:_WITNESSES], []
    for each in sorted(departed, key=lambda each: -each.until):
        if each.until + _SLACK < at and _were_read(history, witnesses, each.until + _SLACK, at):
            break
        former.append(Device(**each.fields))
    return Inventory([*inventory, *former]) if former else inventory


def _were_read(history: HistoryStore, devices: Sequence[str], since: float, until: float) -> bool:
    return any(history.read_spans(view, devices, since, until) for view in SCHEMAS)
