"""An order to change a device: it is not carried out, and the person gets the lines where they are known."""

import re
from collections.abc import Iterator

from agent.guide.wording import Wording
from agent.question.question import Question
from netops.inventory import Inventory
from netops.platform_registry import platform_facts

# Each change of a platform's `changes`, with the verbs that ask for it.
_VERBS = {
    "bounce": "bounce|cycle|reset|restart",
    "disable": "shut|shutdown|shut down|disable|take down|switch off|turn off|matikan|nonaktifkan",
    "enable": "enable|re-enable|no shut|no shutdown|switch on|turn on|nyalakan|hidupkan|aktifkan",
    "reboot": "reboot|restart|reload|mulai ulang",
    "save": "save|write|simpan",
    "vlan": "move|put|assign|set|change|configure|pindahkan|ubah|ganti|atur",
}
_ALSO_NOUNS = ("update", "change", "limit", "label", "cap", "block", "schedule", "tag", "fix", "lock", "point")
_PLAIN = frozenset((
    "order", "polite", "filler", "subject", "stop", "port", "device", "switch", "router", "up", "down", "config",
    "vlan", "it", "between",
))  # fmt: skip
_WANTED_DONE = re.compile(
    r"(?i)\b(?:I|we) (?:need|want) (?!to )(?:\S+ ){1,3}(?:rebooted|restarted|reloaded|disconnected|moved|blocked"
    r"|removed|upgraded|bounced|kicked|created|added|changed|back in.*)"
    r"(?: (?:to|from|off|now|into|please|asap)\b[^?]*)?\.?$"
)
_HAVE_IT_DO = re.compile(
    r"(?i)(?:(?:have|get|let) \S*\d\S* (?:to )?(?:use|point|sync|send|log|run|join)"
    r"|(?:I|we) need (?:an?|another) (?:new )?(?:vlan|user|account|static route|firewall rule|reservation))\b[^?]*$"
)


def is_order(question: Question) -> bool:
    """An order starts with its verb. "Restart reason?" and "Make and model" do not, though they seem to."""
    if not question.terms or any(term.word in ("once-over", "health check", "sanity check") for term in question.terms):
        return False
    if _WANTED_DONE.search(question.text) or _HAVE_IT_DO.match(question.text):
        return True
    asks = question.text.rstrip().endswith("?") and not question.has("polite")
    for opening in (each for each in question.openings if "order" in each.concepts):
        following = question.terms[question.terms.index(opening) + 1 :][:1]
        as_noun = any(
            each.concepts & {"why", "past", "and", "count", "whether", "when", "log"}
            or each.word in ("me", "us", "sure", "of", "time", "from", "request")
            or (opening.word in ("give", "take") and "subject" not in each.concepts)
            or (each.word in ("on", "for") and opening.word in _ALSO_NOUNS)
            for each in following
        )
        if not as_noun and (not asks or opening is not question.openings[-1]):
            return True
    return False


def refused(question: Question, inventory: Inventory) -> str:
    say = Wording(question)
    lines = [say("I cannot make changes: Palapa only reads devices. Nothing was changed.")]
    for device in filter(None, map(inventory.get, question.devices[:3])):
        if commands := list(_commands(question, device.platform)):
            lines += [
                say("To do it yourself, review and type on {device}:", device=device.name),
                *(f"  {each}" for each in commands),
            ]
    return "\n".join(lines)


def _commands(question: Question, platform: str) -> Iterator[str]:
    """Only for a plain order: with anything else in it, the lines might do something that was not meant."""
    known = platform_facts("changes").get(platform, {})
    verb = next((each.word for each in question.openings if "order" in each.concepts), "")
    if verb in ("turn", "bring"):
        verb = "disable" if question.has("down") else "enable"
    if (
        (len(question.devices) > 1 and question.ports)
        or len(question.vlans) > 1
        or any(not each.concepts & _PLAIN for each in question.terms)
    ):
        return
    values = {"vlan": question.vlans[-1]} if question.vlans else {}
    for name in (name for name, verbs in _VERBS.items() if verb in verbs.split("|") and name in known):
        template = known[name]
        if ("{port}" in template, "{vlan}" in template) == (bool(question.ports), bool(values)) and (
            question.ports or not question.has("port")
        ):
            for port in question.ports or [""]:
                if not port.isdecimal():
                    bare = port.lstrip("ethrn ") if "ethernet {port}" in template else port
                    yield from template.format(port=bare, **values).split("; ")
            return
