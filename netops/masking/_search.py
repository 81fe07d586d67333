"""Finding every secret in a text. Only lines that hold a cue are looked at, so a long table costs a few scans."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, chain

from netops.masking import _labels, _tables
from netops.masking._blocks import block_secrets
from netops.masking._logged import logged_commands
from netops.masking._names import NOT_LATIN
from netops.masking._rules import RULES, Rule
from netops.masking._sheets import sheet_secrets
from netops.masking._spans import WRAP, Span, is_hidden, regex
from netops.masking._statements import statement_secrets
from netops.masking._variables import names_a_secret, paired_secrets, variable_secrets

_LABEL_CUES = frozenset(_labels.CUES.split())
_NAME_CUES = _LABEL_CUES | {"pw", "p/w", "pasw", "pswd", "credentials", "kredensial"}
_TITLE_CUES = _NAME_CUES | {"snmp", "value", "nilai"}
_VALUE_CUES = ("value", " val=", '"val"', " val:", "nilai")
_TABLE_CUES = frozenset(_tables.CUES.split())
# `grep -n`, `uniq -c` and `line-number` put a number before each line, which then no longer reads as configuration.
_NUMBERING_FILTER = r"""\|(?: *+l|[^|]* ["']?(?:-[a-z]*[nc]|li))"""
_CHUNK = 1 << 13
_SHORT = 400  # characters, below which a scan for each cue is quicker
_MOST_INNOCENT, _LONGEST_INNOCENT = 4096, 200  # lines that are remembered, and their characters
_innocent: set[tuple[object, ...]] = set()
_DIGITS = b"0123456789"


def find_secrets(platform: str | None, text: str, command: str) -> list[Span]:
    """The secrets that are not masked yet, in order and without overlaps."""
    if platform is None and "\n" not in text:
        text = text.replace("\r", "\n")  # as Excel for Mac saves
    wraps = platform in (None, "mikrotik_routeros") and "\\" in text
    spans = _across_wraps(platform, text, command) if wraps else _find(platform, text, command)
    if platform is None and "\\n" in text and text.lstrip().startswith(("{", "[")):
        spans = _in_json(text, spans)
    if regex(_NUMBERING_FILTER).search(command):
        unnumbered = regex(r"(?m)^ *+\d++[: -]").sub(lambda number: " " * len(number[0]), text)
        spans = chain(spans, _find(platform, unnumbered, command))
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if merged and span.start < merged[-1].end:
            if span.end > merged[-1].end:
                merged[-1] = Span(merged[-1].start, span.end)
        else:
            merged.append(span)
    return merged


def _in_json(text: str, as_one_line: Iterable[Span]) -> Iterator[Span]:
    """A JSON string may hold a whole configuration. Search it by line, with every character kept at its place."""
    for span in as_one_line:
        if text[span.start - 1] == '"' == text[span.end : span.end + 1] or "\\n" not in text[span.start : span.end]:
            yield span
    breaks = {"\\n": "\r\n", "\\r": "  "}
    lines = regex(r"\\.").sub(lambda escape: breaks.get(escape[0], escape[0]), text)
    # A string's last line has lost sight of the opening quote, so the closing one ends the line.
    yield from _find(None, regex(r'(\n(?:[^"\\\n]|\\.)*+)"(?=[,}\]])').sub("\\1\n", lines), "")


def _across_wraps(platform: str | None, text: str, command: str) -> Iterator[Span]:
    """RouterOS and shells continue a line after a backslash, even in mid-word. Search the joined text."""
    widths = [len(wrap) for wrap in regex(WRAP).findall(text)]
    pieces = regex(WRAP).split(text)
    joints = list(accumulate(map(len, pieces[:-1])))
    removed = [0, *accumulate(widths)]
    for start, end, cell in _find(platform, "".join(pieces), command):
        yield Span(start + removed[bisect_right(joints, start)], end + removed[bisect_left(joints, end)], cell)


def _find(platform: str | None, text: str, command: str) -> Iterator[Span]:
    return (span for span in _candidates(platform, text, command) if not is_hidden(text[span.start : span.end]))


def _candidates(platform: str | None, text: str, command: str, logged: bool = False) -> Iterator[Span]:
    # Unlike str.lower(), this keeps every character at its place.
    lowered = text.encode("ascii", "replace").lower().decode()
    if platform is None and not text.isascii():
        lowered = _with_cues_for_other_scripts(text, lowered)
    gist = _gist(lowered)
    yield from block_secrets(text, gist, command)
    lines = _cued_lines(lowered, gist, _NAME_CUES if platform else _TITLE_CUES)
    if lines and not logged:
        yield from _in_logged_commands(platform, text, gist)
    named = [line for line, cues in lines.items() if not _NAME_CUES.isdisjoint(cues)]
    if any(cue in gist for cue in _VALUE_CUES) and any(names_a_secret(text, *line) for line in named):
        yield from paired_secrets(text)
    if platform is None:
        titled = sorted(line for line, cues in lines.items() if not _TITLE_CUES.isdisjoint(cues))
        headers: set[int] = set()
        yield from sheet_secrets(text, titled, headers)
        lines = {line: cues for line, cues in lines.items() if line[0] not in headers}  # `Password (old),Site`
    for start, end in named:
        yield from variable_secrets(text, start, end)
    for (start, end), cues in lines.items():
        for span in _by_rules(text[start:end], cues, from_device=platform is not None):
            yield Span(start + span.start, start + span.end)
        if not _LABEL_CUES.isdisjoint(cues):
            yield from _labels.labelled_secrets(text, start, end, platform)
        if not _TABLE_CUES.isdisjoint(cues):
            yield from _tables.column_secrets(text, start, end)


def _by_rules(line: str, cues: list[str], from_device: bool) -> list[Span]:
    """A line such as `spanning-tree bpduguard enable` stands under every port. The rules need see it only once."""
    if (key := (line, from_device, *cues)) in _innocent:
        return []
    rules = dict.fromkeys(rule for cue in cues for rule in _rules_by_cue().get(cue, ()))
    spans = list(statement_secrets(line, rules, from_device))
    if not spans and len(line) <= _LONGEST_INNOCENT and _LABEL_CUES.isdisjoint(cues):
        if len(_innocent) >= _MOST_INNOCENT:
            _innocent.clear()
        _innocent.add(key)
    return spans


def _with_cues_for_other_scripts(text: str, lowered: str) -> str:
    cued = bytearray(lowered, "ascii")
    folded = text.lower()
    for word in regex(NOT_LATIN).finditer(text) if any(word in folded for word in NOT_LATIN.split("|")) else ():
        cued[word.start() : word.start() + 2] = b"pw"
    return cued.decode()


def _in_logged_commands(platform: str | None, text: str, gist: str) -> Iterator[Span]:
    """Search them as the configuration that they make, whoever's log it is."""
    if not (found := list(logged_commands(text, gist))):
        return
    places, commands = zip(*found, strict=True)
    starts = [0, *accumulate(len(command) + 1 for command in commands)]
    for start, end, _ in _candidates(platform or "", "\n".join(commands), "", logged=True):
        number = bisect_right(starts, start) - 1
        shift = places[number] - starts[number]
        yield Span(start + shift, min(end, starts[number + 1] - 1) + shift)


def _cued_lines(lowered: str, gist: str, names: frozenset[str]) -> dict[tuple[int, int], list[str]]:
    lines = defaultdict(list)
    for cue in _cues(names) if len(lowered) < _SHORT else _present(_cues(names), gist):
        at = lowered.find(cue)
        while at >= 0:
            end = lowered.find("\n", at)
            end = len(lowered) if end < 0 else end
            lines[lowered.rfind("\n", 0, at) + 1, end - (lowered[end - 1] == "\r")].append(cue)
            at = lowered.find(cue, end)
    return lines


def _gist(lowered: str) -> str:
    """Each different line once, without digits. It has every cue that the text has, and is far shorter for a table."""
    return b"\n".join(set(lowered.encode().translate(None, _DIGITS).split(b"\n"))).decode()


def _present(cues: dict[str, str], gist: str) -> list[str]:
    """The cues worth a scan. Even where its lines differ, a table has few different words."""
    words: set[str] = set()
    for start in range(0, len(gist), _CHUNK):
        words.update(gist[start : start + _CHUNK + 20].split())
    vocabulary = " ".join(words)
    return [cue for cue, letters in cues.items() if letters in vocabulary]


@cache
def _cues(names: frozenset[str]) -> dict[str, str]:
    """Each with its form without digits."""
    return {cue: cue.encode().translate(None, _DIGITS).decode() for cue in {*_rules_by_cue(), *names, *_TABLE_CUES}}


@cache
def _rules_by_cue() -> dict[str, list[Rule]]:
    rules = defaultdict(list)
    for rule in RULES:
        for cue in rule.cues.split():
            rules[cue].append(rule)
    return dict(rules)
