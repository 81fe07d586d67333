"""The inventory as it was: with the devices that have left it since."""

from collections.abc import Iterable, Sequence

from netops.history.store import HistoryStore
from netops.inventory import Device, Inventory
from netops.platform_registry import PLATFORMS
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


def platforms_of(history: HistoryStore, inventory: Iterable[Device]) -> dict[str, str]:
    """Also of the devices that have left, unless the store has no word of it, or one that this release lacks."""
    known = {each.fields["name"]: each.fields["platform"] for each in history.known_devices()}
    known |= {device.name: device.platform for device in inventory}
    return {name: platform for name, platform in known.items() if platform in PLATFORMS}


def _were_read(history: HistoryStore, devices: Sequence[str], since: float, until: float) -> bool:
    return any(history.read_spans(view, devices, since, until) for view in SCHEMAS)
