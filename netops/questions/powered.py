"""Access points, phones and cameras: telling them by what a switch says of a port."""

import re
from functools import lru_cache

from netops.platform_registry import platform_facts
from netops.views.schemas import Neighbor, Poe

AP, PHONE, CAMERA, POWERED = "access point", "phone", "camera", "powered device"

LINK_LOST = re.compile(r"link[ _]down|(?:changed state to|state) down|PD removed|PD disconnect", re.I)
_LABELS = {
    AP: re.compile(r"(?<![a-z])(?:[wuc]?ap|access[ _-]?point|wi-?fi|wlan|unifi|wireless)(?![a-z'])", re.I),
    CAMERA: re.compile(r"(?<![a-z])(?:(?:ip)?cam|c[aá]m[ae]ra|kamera|cctv|ipc)(?![a-z'])", re.I),
    PHONE: re.compile(r"(?<![a-z])(?:(?:ip)?phone|voip)(?![a-z'])", re.I),
}
_MODELS = {
    AP: re.compile(
        r"\bAIR-|\bC(?:isco)? ?AP Software|\bC91\d\dAX|\bCW91\d\d|Wireless AP|\b(?:RB)?(?-i:[cw]AP)|\bUAP", re.I
    ),
    CAMERA: re.compile(r"camera|\bAXIS\b|\bCIVS-IPC|Hikvision|Dahua", re.I),
    PHONE: re.compile(r"IP Phone", re.I),
}
_COMPUTER = r"\b(?:debian|ubuntu|fedora|centos|red hat|rocky linux|almalinux|arch linux|suse)\b"
# `AP clerk's PC` and `camera room laptop` are about something else.
_OTHER_USE = re.compile(
    r"(?<![a-z])(?:laptop|notebook|pc|desktop|workstation|dock|printer|clerk|staging)(?![a-z])", re.I
)


@lru_cache(maxsize=4096)
def kind_in(description: str | None) -> str | None:
    """What a port's description says is on it."""
    text = (description or "")[:240]
    kind = next((kind for kind, words in _LABELS.items() if words.search(text)), None)
    return kind if kind == PHONE or not _OTHER_USE.search(text) else None


@lru_cache(maxsize=1024)
def kind_of_model(model: str | None) -> str | None:
    return next((kind for kind, words in _MODELS.items() if words.search((model or "")[:400])), None)


def kind_heard(heard: Neighbor) -> str | None:
    """A laptop with a softphone announces a phone too, but as a station that does not bridge."""
    if kind := kind_of_model(f"{heard.model} {heard.description}"):
        return kind
    if "station" in heard.capabilities and "bridge" not in heard.capabilities:
        return None
    if "ap" in heard.capabilities:
        # RouterOS says so on any board, and so does a Linux host that has a Wi-Fi card.
        said, no_radio = f"{heard.model} {heard.description}"[:400], platform_facts("wired_models").values()
        return None if any(re.search(each, said, re.I) for each in (_COMPUTER, *no_radio)) else AP
    return PHONE if "phone" in heard.capabilities else None


def is_powering(power: Poe | None) -> bool:
    """A port that is forced on shows as on with nothing plugged in."""
    return power is not None and power.state == "on" and power.watts != 0


def power_words(power: Poe | None) -> str:
    """For a port without a link."""
    if not power or not power.state:
        return ""
    if is_powering(power):
        return "it still draws " + (f"{power.watts:g} W" if power.watts else "power")
    said = {"disabled": "PoE is switched off", "denied": "it is denied power", "fault": "its PoE has failed"}
    return said.get(power.state, "it draws no power")


def names(description: str | None, name: str) -> bool:
    """Whether a description holds the name as a whole: `ap-4` is in `Hall: AP-4`, and not in `ap-41` or `old-ap-4`."""
    plain = re.escape(name.partition(".")[0])
    return bool(description and re.search(rf"(?<![\w-]){plain}(?![\w-])", description, re.I))


def access_point_of(radio: str) -> str:
    """The name of a radio without its band: `hall-ap` from `hall-ap-5g` or `hall-ap 2.4GHz`."""
    return re.sub(r"(?i)[ _-]+(?:2[.,]?4?|5|6) ?g(?:hz)?(?:[ _-].*)?$", "", radio) or radio
