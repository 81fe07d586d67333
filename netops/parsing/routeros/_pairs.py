"""The `key=value` records of `print detail`, `terse`, `status` and `stats-detail`."""

import re
from dataclasses import dataclass, field

from netops.parsing.result import NotUnderstood
from netops.parsing.routeros._records import Legend, comment_text, key_of, new_row, read_margin, unwrap
from netops.results import Row

_KEY = r"[a-z0-9.][\w.-]{0,127}+="
_PAIR = re.compile(rf' ({_KEY})("(?:[^"\\]++|\\.)*+"(?!\S))?')
_BODY = re.compile(rf"(?<!\S)(?:;;;|{_KEY})")
_SCRIPT = re.compile(r'(?<!\S)source=(?!")')
# A terse log entry ends in its message, which often quotes a command's own pairs.
_LOG_MESSAGE = re.compile(r' message=(?!")')
_WIDEST_MARGIN = 32

# Properties that are printed without a value, and so look like the last word of the one before.
_SWITCHES = frozenset({"blackhole", "ebgp", "ibgp", "limit-exceeded", "no-summaries", "passive", "stopped"})
_FREE_TEXT = frozenset({"comment", "name", "message", "identity", "host_name", "system_description"})


@dataclass
class _Record:
    number: str
    flags: str
    indent: int
    comment: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    script: list[str] = field(default_factory=list)

    def add(self, line: str) -> None:
        text = line.strip()
        if self.script:
            self.script.append(text)
        elif not self.body and (text.startswith(";;;") or (self.comment and not self._opens_body(line))):
            self.comment.append(comment_text(text))
        elif "source=" in text and (source := _SCRIPT.search(text)) and self._is_script(text):
            self.body.append(text[: source.start()])
            self.script.append(text[source.end() :])
        elif self.body and self.body[-1].endswith("=") and not _BODY.match(text):
            self.body[-1] += text
        else:
            self.body.append(text)

    def _opens_body(self, line: str) -> bool:
        return line.startswith(" ") and bool(_BODY.match(line.lstrip()))

    def _is_script(self, text: str) -> bool:
        return any("run-count=" in line for line in [*self.body[-3:], text])

    def row(self, legend: Legend) -> Row:
        row = new_row(self.number, self.flags, legend)
        if self.comment:
            row["comment"] = "\n".join(self.comment)
        row.update(split_pairs(unwrap(self.body)))
        if self.script:
            row["source"] = "\n".join(self.script).strip()
        return row


def read_pairs(lines: list[str], legend: Legend) -> list[Row]:
    rows: list[Row] = []
    record: _Record | None = None
    after_gap = True
    for line in lines:
        if not line:
            after_gap = True
            continue
        indent = len(line) - len(line.lstrip())
        opened = None
        if record is None or after_gap or indent < record.indent or _repeats(record, line[indent:]):
            opened = _open(line, legend, record)
        if opened and record and not (opened.number or opened.flags or after_gap or _repeats(record, line[indent:])):
            opened = None
        if opened:
            if record:
                rows.append(record.row(legend))
            record = opened
            record.add(" " + line[record.indent :])
        elif record and (record.script or not record.body or (indent and not after_gap)):
            record.add(line)
        else:
            raise NotUnderstood
        after_gap = False
    if record:
        rows.append(record.row(legend))
    if not legend and not any(row["number"] or row["flags"] for row in rows):
        return [{key: value for key, value in row.items() if key not in ("number", "flags")} for row in rows]
    return rows


def _repeats(record: _Record, text: str) -> bool:
    """Terse records with neither number nor flag are told apart by their first key."""
    return bool(record.body) and text.partition("=")[0] in (record.body[0].partition("=")[0], "comment")


def _open(line: str, legend: Legend, current: _Record | None) -> _Record | None:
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
    return _Record(number, flags, body.start())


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
    while len(words) > 1 and (words[-1] in _SWITCHES or re.fullmatch(r"[.!][a-z][a-z-]*", words[-1])):
        switches.append(words.pop())
    return " ".join(words).strip(), switches[::-1]


def _switched(words: list[str], group: str) -> Row:
    if not all(re.fullmatch(r"[.!]?[a-z][\w.-]*", word) for word in words):
        raise NotUnderstood
    return {key_of(group + word if word[0] == "." else word): "" if word[0] == "!" else "yes" for word in words}


def _reclaim_comment(row: Row, key: str) -> None:
    """A terse comment is not quoted, so `mtu=9000` inside it shows only when the real `mtu` follows."""
    if list(row)[:2] != ["comment", key]:
        raise NotUnderstood
    row["comment"] += f" {key.replace('_', '-')}={row.pop(key)}"
