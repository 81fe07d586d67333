"""`show switch` on a Catalyst, and `show stack` on an ICX. A stack has two units, in a ring."""

from collections.abc import Iterator

from netops.lab.campus import Node
from netops.lab.render.device import View
from netops.lab.render.formats import dotted

_NOBODY = "0000.0000.0000"


def _mac(node: Node, unit: int) -> str:
    return dotted(node.mac if unit == 1 else f"{node.mac[:10]}f{unit}")


def catalyst_members(view: View) -> Iterator[str]:
    node = view.node
    yield f"Switch/Stack Mac Address : {dotted(node.mac)}\n{'H/W   Current':>58}"
    yield f"Switch#   Role    Mac Address     Priority Version  State \n{'-' * 60}"
    yield f"*1       {'Active' if node.hardware.routes else 'Master'}   {_mac(node, 1)}     15     V02     Ready"
    if node.member_lost:
        yield f" 2       Member   {_NOBODY}     0      V02     Removed"
    elif node.units > 1:
        yield f" 2       Standby  {_mac(node, 2)}     14     V02     Ready"


def catalyst_detail(view: View) -> Iterator[str]:
    node = view.node
    yield from catalyst_members(view)
    yield "\n         Stack Port Status             Neighbors     "
    yield f"Switch#  Port 1     Port 2           Port 1   Port 2 \n{'-' * 56}"
    whole = node.units > 1 and not node.member_lost
    cables = (whole, whole and not node.ring_open)
    for unit, ports in ((1, cables), (2, cables[::-1]))[: 1 + whole]:
        states = "".join(f"{'OK' if up else 'DOWN':>11}" for up in ports)
        yield f"  {unit}{states}      " + "".join(f"{3 - unit if up else 'None':>9}" for up in ports)


def icx_stack(view: View) -> Iterator[str]:
    node, model = view.node, view.node.hardware.model
    yield "alone: standalone, D: dynamic cfg, S: static\nID   Type          Role    Mac Address    Pri State   Comment"
    role, comment = ("active", "Ready") if node.units > 1 else ("alone", "None:0")
    yield f"1  S {model:<13} {role:<7} {_mac(node, 1)} 128 local   {comment}"
    if node.member_lost:
        yield f"2  S {model:<13} member  {_NOBODY}   0 reserve"
    elif node.units > 1:
        yield f"2  S {model:<13} standby {_mac(node, 2)}   0 remote  Ready"
    if node.units == 1 or node.member_lost:
        yield "\n     +---+\n  2/1| 1 |2/4\n     +---+"
    else:
        ring = " " if node.ring_open else "-"
        yield "\n    active       standby\n     +---+        +---+"
        yield f" {ring}2/1| 1 |2/4--2/1| 2 |2/4{ring}\n     +---+        +---+"
    yield f"Current stack management MAC is {dotted(node.mac)}"
