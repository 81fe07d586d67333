"""Telling from its announcements whether a neighbour is a switch or a router that Palapa reads.

Capabilities alone do not tell. Access points, storage arrays and hypervisors announce just `bridge`. MNDP has no
capabilities, and RouterOS announces `wlan-ap` even on a board that has no radio.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from netops.errors import InputError
from netops.inventory.importing.hardware import Description, choose_platform
from netops.platform_registry import platform_facts
from netops.questions.identity import is_endpoint
from netops.views.schemas import Neighbor

_LONGEST = 400
_QUOTED = 40
_ENDPOINTS = {"phone": "a phone", "ap": "an access point", "station": "a host"}


def announced_platform(heard: Sequence[Neighbor]) -> str | None:
    said = _said(heard)
    return next((each for each, words in platform_facts("announces").items() if re.search(words, said, re.I)), None)


def objection(heard: Sequence[Neighbor]) -> str | None:
    """Why the neighbour must get no password. One announcement that speaks against it is enough."""
    platform, said = announced_platform(heard), _said(heard)
    capabilities = {capability for each in heard for capability in each.capabilities}
    if wired := _names(platform, "wired_models", said):
        capabilities.discard("ap")
    elif _names(platform, "radio_models", said):
        return "It is an access point or a radio, by its model."
    if kind := next((kind for capability, kind in _ENDPOINTS.items() if capability in capabilities), None):
        return f"It announces itself as {kind}."
    if any(is_endpoint(replace(each, capabilities=())) for each in heard):
        return "It is an access point or a phone, by its model."
    forwards = bool(capabilities & {"bridge", "router"})
    if capabilities and not forwards:
        return "It announces neither switching nor routing."
    models = [each.model[:_LONGEST] for each in heard if each.model]
    try:
        choices = [choose_platform(Description(vendor=_vendor(platform), model=model)) for model in models]
    except InputError as error:
        return f"{str(error).partition('. If it is not')[0].removesuffix('.')}."
    if models and not (wired or forwards) and platform in platform_facts("wired_models"):
        return f"It announces no capabilities, and {models[0][:_QUOTED]!r} may be an access point."
    known_model = any(choice.platform and not choice.guessed for choice in choices)
    if wired or known_model or (platform and (forwards or not models)):
        return None
    if words := next((each.model or each.description for each in heard if each.model or each.description), ""):
        return f"{words[:_QUOTED].strip()!r} is not a switch or router that Palapa reads."
    # FastIron sends no description unless it is told to.
    return None if forwards else "It does not announce what it is."


def is_endpoint_reason(reason: str) -> bool:
    """Whether an objection is one that leaves nothing for the user to add by hand."""
    return reason.startswith(("It announces itself as ", "It is an access point or "))


def _said(heard: Sequence[Neighbor]) -> str:
    parts = (part[:_LONGEST] for each in heard for part in (each.model, each.description, each.protocol) if part)
    return " ".join(dict.fromkeys(parts))


def _names(platform: str | None, key: str, said: str) -> bool:
    pattern = platform_facts(key).get(platform or "")
    return bool(pattern and re.search(pattern, said, re.I))


def _vendor(platform: str | None) -> str:
    return str(platform_facts("vendor").get(platform or "", ""))
