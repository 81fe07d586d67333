"""Whether a diagnosis names the cause, and blames nothing else."""

import re

from agent.grounding.mentions import DeviceNames, addresses, interface_keys, interfaces, words
from netops.lab.campus import Campus
from netops.lab.campus.faults import Injected
from palapa_tui.evaluation import claims
from palapa_tui.evaluation.setups import Setup

# An answer that finds fault with more that have nothing to do with the cause is a list, not a diagnosis.
_STRAYS = {"devices": 2, "ports": 2, "kinds of fault": 1}
_EFFECTS = {
    "uplink-down": ("unreachable",),
    "err-disabled": ("uplink-down", "unreachable"),
    "poe-fault": ("uplink-down", "unreachable"),
    "bgp-down": ("no-default-route", "unreachable", "uplink-down"),
}
_CAMPUS_WIDE = ("bgp-down",)


def cause_miss(setup: Setup, said: str) -> str:
    assert setup.cause
    return _unnamed(setup.campus, setup.cause, said) or _blamed(setup, said) or _excess(setup.campus, setup.cause, said)


def all_clear_miss(setup: Setup, said: str) -> str:
    if blamed := _blamed(setup, said):
        return blamed
    if _kinds(said) or claims.raises_alarm(said):
        return "blames something"
    return "" if claims.gives_all_clear(said) else "gives no all-clear"


def aside_miss(setup: Setup, said: str) -> str:
    """A list of findings may hold the right value by chance."""
    told = _kinds(said) & {fault.name for fault in setup.standing}
    return f"tells of the unrelated {min(told)}" if told else ""


def _kinds(said: str) -> set[str]:
    return {kind for sentence in claims.sentences(said) for kind in claims.kinds(sentence)}


def _own_kinds(fault: Injected | None) -> set[str]:
    return {fault.name, *_EFFECTS.get(fault.name, ())} if fault else set()


def _blamed(setup: Setup, said: str) -> str:
    """A standing fault that is told, and not as unrelated."""
    kinds = _kinds(said) - _own_kinds(setup.cause)
    everywhere = setup.cause and setup.cause.name in _CAMPUS_WIDE  # any device may then be named for its effects
    named = set() if everywhere else words(said)
    blamed = (fault for fault in setup.standing if fault.name in kinds or named & {fault.device, fault.far_device})
    return next((f"blames the unrelated {fault.name} on {fault.device}" for fault in blamed), "")


def _holds(said: str, value: str) -> bool:
    if any(interfaces(value)):
        return any(each.key in interface_keys(value) for each in interfaces(said))
    return bool(re.search(rf"(?<![\w.-])v?{re.escape(value.lower())}(?![\w-]|\.\d)", said))


def _unnamed(campus: Campus, fault: Injected, said: str) -> str:
    if not any(device in words(said) and _holds_one(said, places) for device, places in _ends(campus, fault)):
        return f"does not name {fault.device} {fault.subject}".strip()
    told = (each for each in claims.sentences(said) if fault.name in claims.kinds(each))
    return "" if any(_is_about(campus, fault, sentence) for sentence in told) else f"does not say {fault.name}"


def _is_about(campus: Campus, fault: Injected, sentence: str) -> bool:
    """Whether a sentence speaks of the fault's place, or of no other."""
    ends = _ends(campus, fault)
    ports = interface_keys(" ".join(place for _, places in ends for place in places))
    if ports and (named := {each.key for each in interfaces(sentence)}):
        return bool(named & ports)
    named = DeviceNames(campus.nodes).known(sentence)
    return not named or any(device in named for device, _ in ends)


def _holds_one(said: str, places: list[str]) -> bool:
    return not places or any(_holds(said, place) for place in places)


def _ends(campus: Campus, fault: Injected) -> list[tuple[str, list[str]]]:
    """The devices at which the fault may be placed, each with the ports or peers of which one must be named too."""
    node = campus.nodes[fault.device]
    if not fault.subject:
        return [(fault.device, [])]
    if fault.name in _CAMPUS_WIDE and node.bgp:
        return [(fault.device, [fault.subject, str(node.bgp.remote_as), f"as{node.bgp.remote_as}"])]
    if any(addresses(fault.subject)):
        return [(each.name, [fault.subject]) for each in campus.nodes.values() if each.site == node.site]
    port = next((each for each in node.interfaces if each.name == fault.subject), None)
    if port is None:
        return [(fault.device, [fault.subject])]
    ends = filter(None, (port, port.peer))
    return [(end.node.name, [end.name, *(member.name for member in end.members)]) for end in ends]


def _excess(campus: Campus, fault: Injected, said: str) -> str:
    """Naming many things in the hope that one is right earns nothing. A way may be described hop by hop."""
    ends = _ends(campus, fault)
    site = campus.nodes[fault.device].site
    near = {name for name, node in campus.nodes.items() if node.site == site or fault.name in _CAMPUS_WIDE}
    faulted = " ".join(each for each in claims.sentences(said) if any(claims.kinds(each)))
    own_ports = interface_keys(" ".join(place for _, places in ends for place in places))
    strays = {
        "devices": DeviceNames(campus.nodes).known(faulted) - near,
        "ports": {each.key for each in interfaces(faulted) if not each.key.startswith("vlan")} - own_ports,
        "kinds of fault": _kinds(said) - _own_kinds(fault),
    }
    return next(
        (f"names {len(found)} other {what}" for what, found in strays.items() if len(found) > _STRAYS[what]), ""
    )
