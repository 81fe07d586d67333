"""What a model meant by an argument that is nearly right. Correcting it would cost a whole request."""

import re
from contextlib import suppress
from difflib import get_close_matches

from agent.question.names import Names
from agent.question.terms import words_of
from netops.errors import InputError
from netops.inventory import Inventory
from netops.operations import Parameter

_GENERAL = ("interfaces", "neighbors")  # in `interface-counters` and `ospf-neighbors`, the other word decides


def choice_meant(parameter: Parameter, written: str) -> str:
    """`ospf` for `ospf-adjacency`. A word that is near none comes back as it is."""
    whole = parameter.choice(re.sub(r"[\s_]+", "-", written.strip()))
    if whole in parameter.choices:
        return whole
    named = [each for word in whole.split("-") if (each := parameter.choice(word)) in parameter.choices]
    near = get_close_matches(whole[:80], parameter.choices, n=1, cutoff=0.85)
    return next(iter(near or sorted(named, key=_GENERAL.__contains__)), whole)


def devices_meant(inventory: Inventory, selector: str) -> str:
    """A bare site, role or make stands for its devices, and `Core 1` for `core-1`."""
    with suppress(InputError):
        inventory.select(selector, hints=False)
        return selector
    names = Names(inventory)
    return ",".join(_meant(inventory, names, part) for part in selector.split(","))


def _meant(inventory: Inventory, names: Names, part: str) -> str:
    words = words_of(part)
    if not words or "=" in part or inventory.get(part):
        return part
    if (device := names.device_at(words)) and device[1] == len(words):
        return device[0]
    group = names.group_at(words, before="devices")
    if group and all(word.startswith(("device", "switch", "router")) for word in words[group[2] :]):
        return ",".join(f'{group[0]}="{value}"' for value in group[1])
    return part
