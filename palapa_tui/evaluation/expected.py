"""The shapes of a right answer. Each asks for the true value, and for no rival value beside it."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from agent.grounding.mentions import addresses, interface_keys, interfaces
from palapa_tui.evaluation import claims

_MOST_FIGURES = 8  # more are a table
_MOST_RANKED = 5
_MINUTES_OFF = 3
_PATTERNS = {
    "version": r"(?:(?<![\w./-])|(?<=\bv))\d+\.\d+(?:\.\d+[a-z]?|\(\d+\)\w*)(?![\w(]|\.\d)",
    "serial": r"\b(?:foc|fek|he0)\w{6,}",
    "vendor": r"mikrotik|routeros|ruckus|fastiron|cisco|\bios\b|juniper|junos",
    "vlan": r"(?:(?<=vlan)|(?<=vlan[ =])|(?<=vlan: )|(?<=vlan is )|(?<=vlan id )|\A)\d+(?!\w|\.\d)",
}
_MAKERS = {"routeros": "mikrotik", "fastiron": "ruckus", "ios": "cisco"}
_DEVICE = re.compile(r"(?<![\w-])(?:[a-z]+\d*-(?:sw|dist)|core|edge)-\d+(?!\w)")
_NUMBER = re.compile(r"(?<![\w./:-])\d+(?:\.\d+)?(?![\d/]|[:.-]\w)(?:(?![a-z])|(?=(?:[cdhm]|min)\b))")
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
# An age, a whole that a part is of, and a VLAN's number are not what is counted.
_NO_FIGURE = re.compile(
    r"(?:\d+ ?[a-z]+,? ){1,3}(?:ago|old|(?:yang )?lalu)\b|\b(?:of|dari) (?:the |its |all |total )*\d+\b|\bvlan \d+"
)
_CLAUSE_END = re.compile(r"[,;()\n|]|[.!?](?!\d)|\b(?:and|but|while|dan)\b")
_CLOCK = re.compile(r"(?<![\d:+])(\d{1,2}):(\d\d)(?::\d\d)?(?: ?([ap])\.?m\b)?")
_SUPERLATIVE = r"\b(?:most|highest|largest|biggest|longest|fullest|record)\b(?! free)"
_OPPOSITE = r"\b(?:fewest|least|lowest|smallest|shortest)\b(?! free)"

Sort = Literal["device", "port", "ip", "mac", "version", "serial", "vendor", "vlan"]


class Expected(Protocol):
    def miss(self, said: str, asked: str) -> str:
        """Why `said` is wrong, or nothing. `asked` is the question, whose own values may be repeated."""


def mentions(sort: Sort, text: str) -> list[tuple[str, int]]:
    """The values of one sort in a text, each with where it stands."""
    if sort == "port":
        ports = (each for each in interfaces(text) if not re.match(r"vlan|ve\b", each.key))
        return [(each.key, each.at) for each in ports]
    if sort in ("ip", "mac"):
        return [(each.key, each.at) for each in addresses(text) if each.kind == sort]
    found = _DEVICE.finditer(text) if sort == "device" else re.finditer(_PATTERNS[sort], text)
    return [(_MAKERS.get(each[0], each[0]), each.start()) for each in found]


def _keys(sort: Sort, text: str) -> set[str]:
    return interface_keys(text) if sort == "port" else {key for key, _ in mentions(sort, text.lower())}


@dataclass(frozen=True, slots=True)
class Values:
    """All that are `wanted`, and no other of their sort but those that are true `beside` them."""

    sort: Sort
    wanted: Collection[str] = ()
    beside: Collection[str] = ()

    def miss(self, said: str, asked: str) -> str:
        found = mentions(self.sort, said)
        stated = {key for key, at in found if not claims.is_denied(said, at)}
        if lacking := [each for each in self.wanted if not stated & _keys(self.sort, each)]:
            return f"lacks the {self.sort} {lacking[0]}"
        known = _keys(self.sort, asked).union(*(_keys(self.sort, each) for each in (*self.wanted, *self.beside)))
        return next((f"names another {self.sort}, {key.strip()}" for key in sorted(stated - known)), "")


@dataclass(frozen=True, slots=True)
class Place:
    """A port, named with its own device. `ends` are the devices and ports of which one will do."""

    ends: Collection[tuple[str, str]]

    def miss(self, said: str, asked: str) -> str:
        devices = mentions("device", said) or mentions("device", asked)
        for key, at in mentions("port", said):
            owners = {device for device, port in self.ends if key in interface_keys(port)}
            before = [name for name, where in devices if where < at][-1:]
            after = [name for name, where in devices if where > at][:1]
            of_the_next = re.match(r"\S+(?: [\d/]+)?\)?,? (?:on|of|at|di|pada)\b", said[at:])
            if owners & {*((after if of_the_next else before) or before or after)} and not claims.is_denied(said, at):
                return ""
        return f"lacks the place {' '.join(next(iter(self.ends)))}"


@dataclass(frozen=True, slots=True)
class Amount:
    """A number that the answer gives for what the words `counted` stand for.

    `opposite` are the words for what else is counted beside it, and `rest` is what that may come to, if it is known.
    """

    right: Collection[int]
    counted: str
    opposite: str = "(?!)"
    rest: Collection[int] = ()

    def miss(self, said: str, asked: str) -> str:
        figures = list(self._figures(said))
        if len(figures) > _MOST_FIGURES:
            return "is a list of numbers"
        given = [number for number, role in figures if role == "counted"]
        given = given or [number for number, role in figures if not role][:1]
        if not given:
            return f"lacks the number {min(self.right)}"
        wrong = [number for number in given if number not in self.right]
        wrong += [number for number, role in figures if role == "opposite" and self.rest and number not in self.rest]
        hedged = re.search(r"(?<![\w.:/-])\d+ (?:or|to|atau) \d+(?![\w:/]|\.\d)", said)
        return f"says {wrong[0]}, which is wrong" if wrong else "gives two numbers" if hedged else ""

    def _figures(self, said: str) -> Iterator[tuple[int, str | None]]:
        """Each number with its role, which is that of the words after it, or else of those before it."""
        roles = re.compile(rf"(?P<counted>{self.counted})|(?P<opposite>{self.opposite})")
        for clause in _CLAUSE_END.split(_in_figures(said)):
            numbers = list(_NUMBER.finditer(clause))
            for index, number in enumerate(numbers):
                before = clause[numbers[index - 1].end() if index else 0 : number.start()]
                after = clause[number.end() : numbers[index + 1].start() if index + 1 < len(numbers) else None]
                if (after.lstrip().startswith("%") and "%" not in self.counted) or claims.is_denied(before[-4:], 4):
                    continue
                earlier, later = [*roles.finditer(before)][-1:], [*roles.finditer(after)][:1]
                labelled = earlier and before[earlier[0].end() :].strip() in (":", "=")
                words = earlier if labelled else later or earlier
                yield round(float(number[0])), words[0].lastgroup if words else None


@dataclass(frozen=True, slots=True)
class Top:
    """One of the `winners` comes first, and no other is called the winner. A figure given for it is its own."""

    winners: Collection[str]
    figure: Amount

    def miss(self, said: str, asked: str) -> str:
        named = [name for name, at in mentions("device", said) if not claims.is_denied(said, at)]
        if not named or named[0] not in self.winners:
            return f"does not put {min(self.winners)} first"
        if len({*named} - {*self.winners}) >= _MOST_RANKED:
            return "is a list of devices"
        for sentence in claims.sentences(said):
            first = next((name for name, _ in mentions("device", sentence)), None)
            claim = _OPPOSITE if first in self.winners else _SUPERLATIVE
            if first and re.search(claim, sentence) and not re.search("next|second|then|follow", sentence):
                return f"is wrong about {first}"
        own = _DEVICE.split(said)[1].splitlines() or [""]
        miss = self.figure.miss(own[0], asked)
        return "" if miss.startswith("lacks") else miss


@dataclass(frozen=True, slots=True)
class Moment:
    """A time of day, on the local clock. Those `beside` it are true as well, and so is the time of the reading."""

    wanted: float
    beside: Collection[float] = ()

    def miss(self, said: str, asked: str) -> str:
        told = [
            (int(hour) % 12 + 12 * (half == "p") if half else int(hour)) * 60 + int(minute)
            for hour, minute, half in _CLOCK.findall(said)
        ]
        if not any(map(_near(self.wanted), told)):
            return f"lacks the time {datetime.fromtimestamp(self.wanted).astimezone():%H:%M}"
        true = [_near(each) for each in (self.wanted, *self.beside)]
        return "" if all(any(near(each) for near in true) for each in told) else "names another time"


def _near(moment: float) -> Callable[[int], bool]:
    local = datetime.fromtimestamp(moment).astimezone()
    return lambda minutes: (minutes - local.hour * 60 - local.minute + _MINUTES_OFF) % 1440 <= 2 * _MINUTES_OFF


def _in_figures(said: str) -> str:
    for number, word in enumerate(_NUMBER_WORDS, 2):
        said = re.sub(rf"\b{word}\b", str(number), said)
    said = re.sub(r"(?<=\d),(?=\d{3}\b)", "", said)
    said = re.sub(r"(?<![\w./])(\d+) ?/ ?\d+(?![\w/])", r"\1", said)
    weeks = r"\b(\d+) ?w(?:eeks?)?(?![a-z]),? ?(?:and )?(?:(\d) ?d(?:ays?)?)?"
    said = re.sub(weeks, lambda found: f"{7 * int(found[1]) + int(found[2] or 0)} days ", said)
    said = re.sub(r"\b(\d+)d(?=\d)", r"\1 days ", said)
    return _NO_FIGURE.sub("", said)
