"""Telling a record that a template could not read from a legend, a notice or a detail that it has no use for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from netops.parsing.headings import unread_headings
from netops.parsing.outline import LETTERS, Outline, indent_of, key_of, names_in, opening_of
from netops.parsing.template import Fence, LineKind

# A sentence, or a label with its value.
_PROSE = re.compile(r"[^\w%]{0,6}[A-Za-z][\w'()/-]++(?:[,.]? [\w'(]\S*+ \S| ?:|(?: [\w()-]++)++ *+[:=])")
_COLUMN_GAP = re.compile(r"[^\s:]\s{2,}+(?!:)")
_ALARM = re.compile(r"fail|fault|error|\bbad\b|critical|truncat|incomplete|not shown|unable|cannot|abort", re.I)
_RAGGED = 3  # how far the rows of a table may differ in their indent


def lost_indent(outline: Outline) -> list[int]:
    """Details that stand at the margin, as after a paste into a chat, and are known by their first word."""
    at_margin = {line for index in outline.unread if not (line := outline.lines[index])[0].isspace()}
    details = {
        line
        for line in at_margin
        for kind in outline.template.kinds_of(f"  {line}")
        if not (kind.names or kind.ends) and kind.words.intersection(LETTERS.findall(line.lower())[:1])
    }
    return [index for index in outline.unread if outline.lines[index] in details] if details else []


def find_fences(outline: Outline, unreadable: Iterable[int], is_flattened: bool) -> dict[int, Fence]:
    """The lines that may have been records or their headings.

    In flattened output a line at the margin may be a detail.
    """
    suspects: dict[int, list[LineKind]] = {index: [] for index in unreadable}
    if outline.unread or any(kind.absorbed for kind in set(outline.kinds)):
        for index in (*_like_records(outline), *_refused(outline, is_flattened)):
            suspects[index] = []
        if not outline.recipe.verbatim:
            for index, head in unread_headings(outline):
                suspects.setdefault(index, []).extend([head] if head else [])
    return {index: _fence(outline, index, heads) for index, heads in sorted(suspects.items())}


def _like_records(outline: Outline) -> Iterator[int]:
    lines, recipe = outline.lines, outline.recipe
    lacking = recipe.one_row_per and len(outline.reading.rows) < sum(
        1 for line in lines if re.match(recipe.one_row_per, line)
    )
    for pattern in filter(None, (recipe.record, recipe.one_row_per if lacking else "")):
        declared = (index for index in outline.passed_over if re.match(pattern, lines[index]))
        yield from (index for index in declared if not (outline.kinds[index].ends and outline.in_blocks))
    if not (records := {index for index in outline.reading.record_lines if index >= 0}):
        return
    if keyed := set(filter(key_of, {lines[index] for index in outline.unread})):
        keys = set(map(key_of, {lines[index] for index in records}))
        keyed = {line for line in keyed if key_of(line) in keys}
        yield from (index for index in outline.unread if lines[index] in keyed)
    # A title stands above the records, and a detail comes again and again.
    of_records = Counter(map(opening_of, {lines[index] for index in records if outline.kinds[index].names}))
    top = min(records)
    common = {opening for opening, times in outline.openings.items() if of_records[opening] >= 2 * times}
    for index in outline.unread + outline.absorbed if common else ():
        opening = opening_of(lines[index])
        if opening in common and not (index < top and opening[1][0].isalpha()):
            yield index
    if any(index + 1 in records for index in records):
        for index in outline.unread:
            amid = index - 1 in records and index + 1 in records
            if (
                amid
                and indent_of(lines[index]) <= indent_of(lines[index - 1])
                and not _is_remark(outline, lines[index])
            ):
                yield index
    for index in outline.unread if not outline.in_blocks else ():
        # A row with a flag before it has the columns of the row beside it.
        beside = (
            lines[other] for other in (index - 1, index + 1) if other in records and outline.kinds[other].completes
        )
        if any(names_in(line) and names_in(line) == names_in(lines[index]) for line in beside):
            yield index


def _refused(outline: Outline, is_flattened: bool) -> Iterator[int]:
    """Lines that the template calls an error, but for remarks and for details that it has no column for."""
    refused = [index for index in outline.unread if outline.kinds[index].refused]
    harmless = {
        line for line in {outline.lines[index] for index in refused} if _is_harmless(outline, line, is_flattened)
    }
    for index, following in zip_longest(refused, refused[1:]):
        # A remark may be the heading for lack of which the template refuses what it otherwise reads.
        is_heading = following == index + 1 and any(
            kind.own for kind in outline.template.kinds_of(outline.lines[following])
        )
        if is_heading or outline.lines[index] not in harmless:
            yield index


def _is_harmless(outline: Outline, line: str, is_flattened: bool) -> bool:
    if elsewhere := outline.template.kinds_of(line):
        return not any(kind.own or kind.shared for kind in elsewhere)
    is_detail = indent_of(line) > outline.head_indent or is_flattened
    if outline.in_blocks and is_detail and not names_in(line.split()[0]):
        # Counters all begin alike, so a new one is no sign of a damaged one.
        return line.lstrip()[0].isdecimal() or not outline.resembled(line)
    return _is_remark(outline, line)


def _is_remark(outline: Outline, line: str) -> bool:
    """Whether the line is a sentence or a total, that names no port or address and is unlike those with values."""
    odd = names_in(line) or len(_COLUMN_GAP.findall(line.strip())) > 1 or _ALARM.search(line)
    return bool(_PROSE.match(line.strip())) and not odd and not outline.resembled(line)


def _fence(outline: Outline, index: int, heads: list[LineKind]) -> Fence:
    line = outline.lines[index]
    displaced = outline.template.kinds_of(line) if outline.kinds[index].refused else []
    models = heads + displaced + outline.resembled(line) or _placed_like(outline, line)
    closes = any(kind.names or kind in outline.heads or kind.is_section for kind in models)
    states = {kind.next_state for kind in heads or models}
    state = states.pop() if len(states) == 1 else ""
    stale = frozenset().union(*(kind.shared for kind in models))
    return Fence(closes, stale, state if state not in ("End", "EOF") else "")


def _placed_like(outline: Outline, line: str) -> list[LineKind]:
    """The kinds with the line's indent, less the headings that would be known by the lines under them."""
    indent = indent_of(line)
    return [
        kind
        for kind, look in outline.looks.items()
        if any(abs(indent - other) <= _RAGGED for other, _ in look.openings)
        and (kind.own or any(follower.own for follower in outline.followers[kind]))
    ]
