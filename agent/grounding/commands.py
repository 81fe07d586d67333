"""The device commands that an answer suggests, held against the grammar of the devices that they are for."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache

from agent.grounding.mentions import Mention, words
from netops import guard
from netops.platform_registry import platform_facts

_ROUTEROS = "mikrotik_routeros"
_READS = ("show", "sho", "sh", "display", "disp", "dis")
# Changes that only some platforms know. The whitelists do not list what is typed in a configuration mode.
_OWN_CHANGES = {
    r"conf\w* t\w*|no shut\w*|wr\w* mem\w*|copy run\S* start\S*": ("cisco", "ruckus", "aruba", "frr"),
    r"switchport \w+": ("cisco",),
    r"interface [a-z-]* ?\d\S*$": ("cisco", "ruckus", "aruba", "frr", "huawei"),
    r"system-view|undo \w+": ("huawei",),
    r"(?:set|delete) (?:interfaces|protocols|system|vlans) \w+": ("juniper",),
}
_PROMPT = re.compile(r"^(?:\[\S+@[^\]]+\] ?>|[\w@.-]+(?:\([\w/-]+\))?[#>]|[$>])\s*")
_SPAN = re.compile(
    r"`(?P<quoted>[^`]+)`|\b(?i:run|type|enter|execute|try|command|jalankan|ketik|perintah):? [\"'*]*"
    r"(?P<bare>(?:show |display |/[a-z]).{1,200}?)"
    r"(?=[\"'*]|[.,;:]?(?:$| (?:on|to|and|or|for|in|from|di|pada|untuk|dan|lalu)\b)|[.,;:] )"
)
_PATH = re.compile(r"/?[a-z][a-z0-9/-]*(?: [a-z][a-z0-9/-]*(?= |$))*")


def wrong_commands(answer: str, question: str, platforms: Mapping[str, str]) -> Iterator[Mention]:
    """`platforms` gives that of each device. A command is right if any device that it may be for takes it."""
    names = _makers() | {name.casefold(): {platform} for name, platform in platforms.items()}

    def named(text: str) -> set[str]:
        return {platform for word in words(text) & names.keys() for platform in names[word]}

    anywhere = named(f"{question}\n{answer}") or set(platforms.values())
    for command, about, at in _suggested(answer):
        meant = named(about) or anywhere
        if meant and not any(_takes(platform, command) for platform in meant):
            yield Mention("command", " ".join(command.casefold().split()), command, at)


def _suggested(answer: str) -> Iterator[tuple[str, str, int]]:
    """Each command, the words that say where to type it, and its place."""
    fenced, lead, at = False, "", 0
    for line in answer.splitlines(keepends=True):
        text = line.strip()
        if text.startswith(("```", "~~~")) and text.count("```") < 2:
            fenced = not fenced
        elif fenced and text.startswith(("#", "!")):
            lead = text if re.search(r"\d", text) else lead
        elif fenced or (line.startswith(("  /", "    ", "/")) and "`" not in line):
            command = re.split(r"\s[#!]", _PROMPT.sub("", text))[0]
            yield from ((each.strip(), f"{lead} {text}", at) for each in command.split(";"))
        elif text:
            for sentence in re.split(r"(?<=[.!?]) (?=[A-Z])", text):
                lead = sentence
                for found in _SPAN.finditer(sentence):
                    for each in (found["quoted"] or found["bare"]).split(";"):
                        yield _PROMPT.sub("", each.strip()), sentence, at + line.find(sentence) + found.start()
        at += len(line)


def _takes(platform: str, command: str) -> bool:
    """What is not recognisably a device's command, such as a shell's or Palapa's own, passes."""
    typed = command.lower().partition("|")[0].split()
    if len(command) > guard.MAX_LENGTH or not typed:
        return True
    if typed[0] in _READS and typed[1:]:
        return platform != _ROUTEROS and _reads(platform, typed)
    if command.startswith("/"):
        steps = re.split("[/ ]+", command[1:].lower())
        if not steps[1:] or not (f"/{steps[0]}" in guard.next_words(_ROUTEROS, "") or "print" in steps):
            return True
        path = _PATH.match(command.lower())
        return platform == _ROUTEROS and not (path and "not a known menu" in guard.check(platform, path[0]).reason)
    owners = (makers for pattern, makers in _OWN_CHANGES.items() if re.match(pattern, " ".join(typed)))
    return all(platform.startswith(makers) for makers in owners)


def _reads(platform: str, typed: list[str]) -> bool:
    """A vocabulary is not complete, so a word that it lacks is wrong only where the command is another maker's."""
    if guard.check(platform, f"{typed[0]} version").decision != "allow":
        return False
    known = _known_words(platform, typed)
    if known == len(typed) or not guard.next_words(platform, " ".join([*typed[:known], ""])):
        return True
    others = (each for each in platform_facts("title") if each.partition("_")[0] != platform.partition("_")[0])
    return known > 1 or not any(_known_words(each, typed) == len(typed) > 2 for each in others if each != _ROUTEROS)


def _known_words(platform: str, typed: Collection[str]) -> int:
    spelled = guard.expand(platform, " ".join(typed)).split()
    unknown = (at for at in range(len(spelled)) if not guard.next_words(platform, " ".join(spelled[: at + 1])))
    return next(unknown, len(spelled))


@cache
def _makers() -> dict[str, set[str]]:
    """The platforms that a word such as "Cisco" or "RouterOS" may stand for."""
    makers: dict[str, set[str]] = {}
    for platform, title in platform_facts("title").items():
        for word in words(title) | set(platform_facts("aliases")[platform]):
            makers.setdefault(word, set()).add(platform)
    return makers
