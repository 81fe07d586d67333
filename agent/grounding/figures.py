"""The numbers and versions in a text, in English or Indonesian, each with what it measures or counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from agent.grounding.mentions import without_addresses

_DAY = 86_400
_PREFIXES = {"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
_SPELLINGS: dict[tuple[str, float], str] = {
    ("%", 1): "% percent persen",
    ("s", 0.001): "ms msec millisecond milliseconds milidetik",
    ("s", 1): "s sec secs second seconds detik",
    ("s", 60): "m min mins minute minutes menit",
    ("s", 3600): "h hr hrs hour hours jam",
    ("s", _DAY): "d day days hari",
    ("s", 7 * _DAY): "w week weeks minggu pekan",
    ("s", 30.4 * _DAY): "month months bulan",
    ("s", 365 * _DAY): "y year years tahun",
    ("dB", 1): "dbm db",
    ("W", 1): "W watt watts",
    ("V", 1): "V volt volts",
    ("C", 1): "C °c ° degree degrees derajat",
    ("Hz", 1): "mhz ghz",
    ("", 1e3): "k K thousand ribu",
    ("", 1e6): "M million juta",
    ("", 1e9): "G billion miliar",
    **{("bit/s", size): f"{p}bps {p}bit/s {p}b/s {p}bit {p}bits {p}be" for p, size in _PREFIXES.items() if p},
    ("bit/s", 1): "bps bit/s bits/sec",
    ("B", 1): "byte bytes",
    **{("B", _PREFIXES[p]): f"{p}b" for p in "kmgt"},
    **{("B", 1024**power): f"{p}ib" for power, p in enumerate("kmgt", 1)},
}
_UNITS = {word: unit for unit, spellings in _SPELLINGS.items() for word in spellings.split()}
_FIGURE = re.compile(
    r"(?<![\w./:#])(?<!\w[-,])(?:(?P<version>v\d+(?:\.\d+)+\w*|\d+\.\d+(?:\.\d|\(|[A-Z]\d|rc|beta)[\w.()-]*(?<![.(-]))"
    r"|(?P<number>[-\N{MINUS SIGN}]?\d{1,20}(?:[.,]\d{1,12}){0,6})"
    rf"(?:(?P<gap> ?)(?P<unit>(?i:{'|'.join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))})))?"
    r"(?![\w/]|[.:,]\d|-\w))"
)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_NUMBERING = re.compile(r"^[\s#*>|-]*\d{1,3}(?:[.)]\**\s|\s\|)|(?<!\S)\(\d\)|^ *\d+ (?= |[A-Z]{1,4} )")
_STANDARD = re.compile(
    r"\b802\.\d+\w*|\b(?:layer|lapisan|wi-?fi|rfc|step|langkah|option|opsi|top|first|tcp|udp|cat|snmp)(?: port)? \d+"
    r"|\b(?:last|past|next) \d+|\d+ \w+ terakhir|\d+ (?:\w+ )?teratas|\b(?:pukul|jam) \d[\d.]*|\d+ ?[ap]\.?m\b"
    r"|\b(?:\d{1,2} )?(?:jan|feb|mar|apr|ma[yi]|mei|jun|jul|a[ug]{2}|sep|o[ck]t|nov|de[cs])"
    r"(?:uary?i?|ruary?i?|ch|et|il|[eiy]|u?st(?:us)?|t?ember|ober)?\b(?: \d{1,2}\b)?(?:,? \d{4})?",
    re.IGNORECASE,
)
_GLUED_SPANS = re.compile(r"(?<![\w.-])(?:\d{1,4}(?:ms|[ywdhms])){2,6}\b")
_BEFORE_VERSION = re.compile(
    r"\b(?:version|versi\w*|firmware|release|routeros|ros|ios(?:[ -]x[er])?|nx-os|junos|fastiron|vrp)"
    r"(?: is| adalah)?\W{1,4}$",
    re.IGNORECASE,
)
_BEFORE_NAME = re.compile(r"\b(?:vlans?|port|as|asn|area|id|unit|slot|member|room|rule|line|group|pvid)[ =]$", re.I)
_ABOUT = re.compile(r"(?:~|≈|\b(?:about|around|roughly|approx\w*\.?|nearly|almost|sekitar|hampir|kira-kira) )$", re.I)
_ABOVE = re.compile(r"(?:> ?|\b(?:over|above|more than|at least|exceeds?|lebih dari|di atas) )$", re.I)
_BELOW = re.compile(r"(?:< ?|\b(?:under|below|less than|fewer than|kurang dari|di bawah) )$", re.I)
_OF = re.compile(r" (?:\w+ ){0,2}?(?:out of|of|dari)(?: the| its| total)? \d[\d.,]*")
_AFTER_OF = re.compile(r"\b(?:of|dari)(?: the| its| total)? $", re.I)
_PHRASE = re.compile(r"(?: (?!(?:and|dan|but|with|dengan|while|on|di|because|karena)\b)[a-z][a-z-]*\b){1,5}", re.I)
_HEADING = re.compile(r"((?:[a-z_-]+ ){0,2}[a-z_-]+)(?:: ?|=)$", re.I)
_NOUNS = {
    "error": r"errors?|crc|fcs|drops?|discards?|collisions?|galat|kesalahan",
    "port": r"ports?|interfaces?|links?|antarmuka",
    "address": r"macs?|address(?:es)?|leases?|alamat",
    "device": r"devices?|switch(?:es)?|routers?|perangkat",
    "route": r"routes?|prefix(?:es)?|rute|prefiks",
    "vlan": r"vlans?",
    "site": r"sites?|lokasi",
}
_NOUN = re.compile("|".join(rf"\b(?P<{noun}>{words})\b" for noun, words in _NOUNS.items()), re.I)
_STATE = re.compile(
    r"\b(?P<no>(?:not|tidak|belum) )?(?:(?P<up>up|active|connected|running|used|in use|established|full|bound|online"
    r"|aktif|terpakai|dipakai|digunakan|terhubung|hidup|menyala)|free|unused|spare|available|down|notconnect|disabled"
    r"|inactive|idle|offline|kosong|bebas|tersedia|mati|nonaktif)\b",
    re.IGNORECASE,
)
_REACH = 40  # characters on each side of a number that say what it is


@dataclass(frozen=True, slots=True)
class Figure:
    """A `name` is a number such as a VLAN's. A `number` with words to it is a `count`, and with a unit a `measure`."""

    kind: Literal["version", "name", "number", "count", "measure"]
    text: str
    values: tuple[float, ...] = ()  # in the base unit; 1.500 W has two readings
    unit: str = ""
    step: float = 0  # what its last digit is worth
    spread: float = 0  # the share by which it says that it may be off
    noun: str = ""
    up: bool | None = None  # whether it counts what is in use, or what is not
    at: int = 0

    def fits(self, true: float) -> bool:
        """A span of time is as often cut as rounded."""
        over = self.step * (0.999 if self.unit == "s" else 0.5)
        return any(
            -self.step / 2 - 1e-9 <= true - value <= over + 1e-9 or abs(true - value) <= abs(value) * self.spread
            for value in self.values
        )


def figures(line: str) -> Iterator[Figure]:
    """Those in addresses, ports, names, dates and times are none."""
    line = _GLUED_SPANS.sub(lambda found: re.sub(r"(?<=[a-z])(?=\d)", " ", found[0]), without_addresses(line))
    line = _STANDARD.sub(" ; ", _NUMBERING.sub(" ", line)).replace("*", "").replace("`", "")
    last, end = None, 0
    for found in _FIGURE.finditer(line):
        figure = _figure(found, line[max(0, found.start() - _REACH) : found.start()], line[found.end() :][: 2 * _REACH])
        joined = line[end : found.start()].strip(", ") in ("", "and", "dan")
        if last and figure and joined and last.unit == figure.unit == "s" and figure.step < last.step:
            figure = replace(last, values=(last.values[0] + figure.values[0],), step=figure.step)
        elif last:
            yield last
            if figure and figure.up is not None and not figure.noun:  # "54 ports, 14 in use"
                figure = replace(figure, noun=last.noun)
        last, end = figure, found.end()
    if last:
        yield last


def noun_in(words: str) -> str:
    return found.lastgroup or "" if (found := _NOUN.search(words)) else ""


def state_in(words: str) -> bool | None:
    return bool(found["up"]) != bool(found["no"]) if (found := _STATE.search(words)) else None


def version_parts(text: str) -> list[str]:
    """08.0.95 is 8.0.95."""
    return [part.lstrip("0") for part in re.findall(r"\d+|[a-z]+", text.lower().removeprefix("v"))]


def _figure(found: re.Match[str], before: str, after: str) -> Figure | None:
    number, written, at = found["number"], found["unit"] or "", found.start()
    if not number and not _GROUPED.fullmatch(found[0]):
        return Figure("version", found[0] if "(" in found[0] else found[0].rstrip(")"), at=at)
    number = number or found[0]
    if not written and _BEFORE_VERSION.search(before):
        return Figure("version", number, at=at)
    unit, size = _UNITS.get(written) or _UNITS.get(written.lower()) or ("", 1)
    readings = _readings(number.replace("\N{MINUS SIGN}", "-"), bool(written))
    if not readings or _BELOW.search(before):
        return None
    spread = 0.1 if _ABOUT.search(before) else 1 if _ABOVE.search(before) else 0
    values, text = tuple(value * size for value, _ in readings), number if found["gap"] else found[0]
    figure = Figure("number", text, values, unit, min(step for _, step in readings) * size, spread, at=at)
    if unit or (written and not _PHRASE.match(after)):
        rounded = 0.025 if unit == "B" or (unit == "bit/s" and number.endswith("0")) else 0
        return replace(figure, kind="measure", spread=max(spread, rounded * (3 if unit == "B" else 1)))
    if _BEFORE_NAME.search(before):
        return replace(figure, kind="name")
    of, heading = _OF.match(after), _HEADING.search(before)
    phrase = _PHRASE.match(after, of.end() if of else 0)
    words = f"{of[0] if of else ''}{phrase[0] if phrase else ''}" or (heading[1].replace("_", " ") if heading else "")
    if not words or not values[0].is_integer():
        return figure
    up = None if _AFTER_OF.search(before) else state_in(words)
    return replace(figure, kind="measure" if written else "count", noun=noun_in(words), up=up)


def _readings(number: str, has_unit: bool) -> list[tuple[float, float]]:
    """Each is a value and what its last digit is worth. Indonesian swaps the point and the comma."""
    spellings = []
    if grouped := _GROUPED.fullmatch(number):
        spellings.append(number.replace(grouped[1], ""))
    if len(re.findall("[.,]", number)) < 2 and (has_unit or not grouped):
        spellings.append(number)
    plain = (each.replace(",", ".") for each in spellings)
    return [(float(each), 10.0 ** -len(each.partition(".")[2])) for each in plain]
