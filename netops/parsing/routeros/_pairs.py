"""The `key=value` records of `print detail`, `terse`, `status` and `stats-detail`."""

import re
from dataclasses import dataclass, field

from netops.parsing.result import NotUnderstood
from netops.parsing.routeros._records import (
    NARROWEST_SCREEN,
    Legend,
    breaks_word,
    is_notice,
    key_of,
    new_row,
    read_margin,
)
from netops.results import Row

_KEY = r"[a-z0-9.][\w.-]{0,127}+="
_PAIR = re.compile(rf' ({_KEY})("(?:[^"\\]++|\\.)*+"(?!\S))?')
_BODY = re.compile(rf"(?<!\S)(?:;;;|{_KEY})")
_SCRIPT = re.compile(r'(?<!\S)source=(?!")')
# A terse log entry ends in its message, which often quotes a command's own pairs.
_LOG_MESSAGE = re.compile(r' message=(?!")')
_WIDEST_MARGIN = 32
_USUAL_EDGES = (NARROWEST_SCREEN, 510)  # a line with a second comment on it runs past the edge
# The start of a record whose flags the legend does not have.
_ODD_RECORD = re.compile(rf"\s*+(?:\d++ ++(?:\S{{1,8}} ++){{0,4}}?|(?:[^\s=]{{1,8}} ++){{1,4}}?)(?:;;;|{_KEY})")
_WHOLE_VALUE = re.compile(r'(?:=(?:\d++|yes|no|(?:\w\w:){5}\w\w)|")$')
_QUOTE = re.compile(r'(?<!\\)"')

# Properties that are printed without a value, and so look like the last word of the one before.
_SWITCHES = frozenset({"blackhole", "ebgp", "ibgp", "limit-exceeded", "no-summaries", "passive", "stopped"})
_FREE_TEXT = frozenset({"comment", "name", "message", "identity", "host_name", "system_description"})


@dataclass
class _Record:
    number: str
    flags: str
    indent: int
    edge: int  # the screen's width, as far as the output shows it
    lines: list[str] = field(default_factory=list)  # as printed
    comments: list[str] = field(default_factory=list)  # one for each `;;;`
    body: list[str] = field(default_factory=list)
    script: list[str] = field(default_factory=list)
    in_quotes: bool = False

    def add(self, line: str, start: int = 0) -> None:
        text = line[start:].strip()
        if self.script:
            self.script.append(text)
        elif not self.body and (text.startswith(";;;") or (self.comments and not self._opens_body(line))):
            self._add_comment(line, text)
        elif "source=" in text and (source := _SCRIPT.search(text)) and self._is_script(text):
            self._add_pairs(text[: source.start()])
            self.script.append(text[source.end() :])
        else:
            self._add_pairs(text)
        self.lines.append(line)

    def goes_on(self, line: str, after_gap: bool) -> bool:
        """Whether a line that opens no record belongs to this one."""
        if self.script or not self.body:
            return True
        text, above = line.lstrip(), self.body[-1]
        indent = len(line) - len(text)
        if after_gap or (indent < self.indent and not self.in_quotes and _ODD_RECORD.match(line)):
            return False
        if not indent:
            # Pasted output often loses its margin.
            return bool(self.number and re.match(_KEY, text) and re.search(r'(?:=\S+|")$', above))
        words = "=" not in text and not text[0].isdigit() and not all(map(_is_switch, text.split()))
        if self.in_quotes or not words or breaks_word(above, "=,-"):
            return True
        # Words go on below only if they had no room, and only after a value that can have several.
        return len(self.lines[-1]) + len(text) > self.edge * 0.8 and not (_WHOLE_VALUE.search(above) or ": " in text)

    def _add_comment(self, line: str, text: str) -> None:
        rest, *others = re.split(r"(?:^|(?<=  ));;;", text)
        if rest:
            # Recent releases cut a comment at the screen's edge, even within a word, and go on under its first letter.
            under, width = " " * (self.indent + len(";;; ")), len(self.lines[-1])
            short = min(edge - width for edge in (self.edge, *_USUAL_EDGES) if edge >= width)
            cut = line.startswith(under) and short <= 1
            self.comments[-1] += (" " if short or line.startswith(under + " ") else "") if cut else "\n"
            self.comments[-1] += rest.strip()
        self.comments += map(str.strip, others)

    def _add_pairs(self, text: str) -> None:
        above = self.body[-1] if self.body else ""
        if self.in_quotes:
            glued = breaks_word(above, "-")
        else:
            glued = bool(above) and breaks_word(above, "=,-") and not _BODY.match(text)
        self.body.append(text if glued else " " + text)
        quotes = len(_QUOTE.findall(text)) if "\\" in text else text.count('"')
        self.in_quotes ^= quotes % 2 == 1

    def _opens_body(self, line: str) -> bool:
        return bool(_BODY.match(line.lstrip())) and (line.startswith(" ") or line.count("=") > 2)

    def _is_script(self, text: str) -> bool:
        return any("run-count=" in line for line in [*self.body[-3:], text])

    def row(self, legend: Legend) -> Row:
        row = new_row(self.number, self.flags, legend)
        if self.comments:
            row["comment"] = "\n".join(self.comments)
        row.update(split_pairs("".join(self.body).strip()))
        if len(self.comments) > 1:
            row["notes"] = self.comments[:-1]
        if self.script:
            row["source"] = "\n".join(self.script).strip()
        return row


def read_pairs(lines: list[str], legend: Legend, missed: list[str]) -> list[Row]:
    rows: list[Row] = []
    for record in _records(lines, legend, missed):
        try:
            rows.append(record.row(legend))
        except NotUnderstood:
            missed.append(" ".join(record.lines))
    if not legend and not any(row["number"] or row["flags"] for row in rows):
        return [{key: value for key, value in row.items() if key not in ("number", "flags")} for row in rows]
    return rows


def _records(lines: list[str], legend: Legend, missed: list[str]) -> list[_Record]:
    records: list[_Record] = []
    record: _Record | None = None
    edge = max(NARROWEST_SCREEN, *map(len, lines))
    after_gap, broken = True, False
    for line in lines:
        if not line:
            after_gap = True
            continue
        indent = len(line) - len(line.lstrip())
        apart = record is None or after_gap or _repeats(record, line[indent:])
        opened = _open(line, legend, record, edge) if apart or (record and indent < record.indent) else None
        if opened and (apart or opened.number or opened.flags) and (record or after_gap or _heads(opened, records)):
            records.append(record := opened)
            record.add(line, record.indent)
            broken = False
        elif record and record.goes_on(line, after_gap):
            if broken:
                # An odd line stands between the two parts, so they may be two records, and the first may not be whole.
                missed.append(" ".join(records.pop().lines))
                record = None
            else:
                record.add(line)
        elif is_notice(line):
            continue
        else:
            missed.append(line)
            record, broken = None if after_gap or _ODD_RECORD.match(line) else record, True
        after_gap = False
    return records


def _heads(opened: _Record, records: list[_Record]) -> bool:
    """Whether a line below one that was not understood opens a record of its own, and is not the rest of that one."""
    return bool(opened.number or opened.flags) or (bool(records) and not (records[-1].number or records[-1].flags))


def _repeats(record: _Record, text: str) -> bool:
    """Terse records with neither number nor flag are told apart by their first key."""
    return bool(record.body) and text.partition("=")[0] in (record.body[0].partition("=")[0].lstrip(), "comment")


def _open(line: str, legend: Legend, current: _Record | None, edge: int) -> _Record | None:
    body = _BODY.search(line)
    if not body or body.start() > _WIDEST_MARGIN:
        return None
    margin = read_margin(line[: body.start()], legend)
    if margin is None:
        return None
    number, flags = margin
    if current and not number and (current.script or not current.body):
        return None
    # Without a legend any short word could pass for flags.
    if not legend and not number and flags.islower() and len(flags) > 2:
        return None
    return _Record(number, flags, body.start(), edge)


def split_pairs(text: str) -> Row:
    """The properties on one line. An unquoted value runs up to the next key."""
    if text.startswith("time=") and (entry := _LOG_MESSAGE.search(text)):
        return split_pairs(text[: entry.start()]) | {"message": text[entry.end() :]}
    parts = _PAIR.split(" " + text)
    if parts[0].strip() or len(parts) == 1:
        raise NotUnderstood
    row: Row = {}
    group = ""
    for name, quoted, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        if "." in name:
            # `remote.address=A .as=B` is short for `remote.as=B`.
            name = group + name if name[0] == "." else name
            group = name.rpartition(".")[0]
        key = key_of(name)
        value, switches = rest.strip(), None
        if quoted:
            value, switches = quoted[1:-1], rest.split()
            if "\\" in value:
                value = re.sub(r'\\(["\\])', r"\1", value)
        elif key not in _FREE_TEXT:
            if value.startswith('"') and value.count('"') == 1:
                raise NotUnderstood
            if " " in rest:
                value, switches = _take_switches(rest)
        if key in row and row[key] != value:
            _reclaim_comment(row, key)
        row[key] = value
        if switches:
            row.update(_switched(switches, group))
    return row


def _take_switches(rest: str) -> tuple[str, list[str]]:
    words = rest.rstrip().split(" ")
    switches = []
    while len(words) > 1 and _is_switch(words[-1]):
        switches.append(words.pop())
    return " ".join(words).strip(), switches[::-1]


def _is_switch(word: str) -> bool:
    return word in _SWITCHES or bool(re.fullmatch(r"[.!][a-z][a-z-]*", word))


def _switched(words: list[str], group: str) -> Row:
    if not all(re.fullmatch(r"[.!]?[a-z][\w.-]*", word) for word in words):
        raise NotUnderstood
    return {key_of(group + word if word[0] == "." else word): "" if word[0] == "!" else "yes" for word in words}


def _reclaim_comment(row: Row, key: str) -> None:
    """A terse comment is not quoted, so `mtu=9000` inside it shows only when the real `mtu` follows."""
    if list(row)[:2] != ["comment", key]:
        raise NotUnderstood
    row["comment"] += f" {key.replace('_', '-')}={row.pop(key)}"
