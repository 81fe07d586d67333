"""Signs that a line which was not understood is the heading of a record, or of a section such as one VRF's."""

from bisect import bisect
from collections import deque
from collections.abc import Iterator
from itertools import product, takewhile

from netops.parsing.outline import RULER, Outline, indent_of, opening_of
from netops.parsing.template import LineKind, words_in

_MOST_DOUBTS = 100  # unread lines of one record that are weighed


def unread_headings(outline: Outline) -> Iterator[tuple[int, LineKind | None]]:
    """Each such line, with the kind of heading that it stands in for, if that is clear."""
    yield from _like_headings(outline)
    yield from _first_heading(outline)
    yield from _first_record(outline)
    yield from _above_first_values(outline)
    yield from _before_repeats(outline)
    yield from _above_details(outline)
    yield from _before_preambles(outline)
    yield from _in_nameless(outline)


def _like_headings(outline: Outline) -> Iterator[tuple[int, LineKind]]:
    """Lines in the words of a heading."""
    heads = outline.heads if len(outline.reading.rows) > 1 else []
    headings = {kind: look for kind, look in outline.looks.items() if kind in heads or kind.is_section}
    like = {
        line: kind
        for line in {outline.lines[index] for index in outline.unread}
        for kind, look in headings.items()
        if look.is_worded_like(opening_of(line), words_in(line))
    }
    for index in outline.unread:
        if (kind := like.get(outline.lines[index])) and not (
            index and outline.kinds[index - 1] is kind and kind.is_section
        ):
            yield index, kind


def _first_heading(outline: Outline) -> Iterator[tuple[int, LineKind]]:
    """Above rows that lack what a section's heading gives, a line with some of that heading's words."""
    if not outline.reading.rows:
        return
    row, top = outline.reading.rows[0], outline.reading.record_lines[0]
    for kind, look in outline.looks.items():
        if kind.is_section and not all(row[column] for column in kind.shared) and kind not in outline.kinds[:top]:
            above = takewhile(top.__gt__, outline.unread)
            yield from ((index, kind) for index in above if look.begins_like(outline.lines[index]))


def _first_record(outline: Outline) -> Iterator[tuple[int, LineKind]]:
    """The line above details that were passed over because the template was still waiting for a record."""
    if not (outline.in_blocks and outline.heads and all(kind.next_state for kind in outline.heads)):
        return
    heading = None
    for index in takewhile(outline.reading.record_lines[0].__gt__, outline.unread):
        if any(
            kind.single and kind.words and kind in outline.examples
            for kind in outline.template.kinds_of(outline.lines[index])
        ):
            yield index if heading is None else heading, outline.heads[0]
            return
        if indent_of(outline.lines[index]) <= outline.head_indent:
            heading = index


def _above_first_values(outline: Outline) -> Iterator[tuple[int, LineKind]]:
    """The line that stands in the place of the first record's opening line."""
    first = next((index for index, kind in enumerate(outline.kinds) if kind.own), 0)
    if first and outline.openers and outline.kinds[first] not in outline.openers and first - 1 in outline.unread:
        for opener in outline.openers:
            if outline.kinds[first] in outline.followers[opener] and indent_of(
                outline.lines[first - 1]
            ) in outline.indents(opener):
                yield first - 1, opener


def _before_repeats(outline: Outline) -> Iterator[tuple[int, LineKind]]:
    """Lines after which a record gets the same details again, or gets them from under another line."""
    if not outline.in_blocks:
        return
    lines, kinds = outline.lines, outline.kinds
    passed = outline.unread + outline.absorbed
    at_margin = {line for line in set(map(lines.__getitem__, passed)) if indent_of(line) <= outline.head_indent}
    outdented = {index for index in passed if lines[index] in at_margin}
    if not outdented:
        return
    rare = {
        index for index in outdented if 2 * outline.openings[opening_of(lines[index])] <= len(outline.reading.rows) + 1
    }
    seen: dict[LineKind, int] = {}
    doubts: deque[int] = deque(maxlen=_MOST_DOUBTS)
    repeats: list[tuple[LineKind, int]] = []
    repeatable: set[LineKind] = set()
    heads = set() if outline.openers else set(outline.heads)
    for index, kind in enumerate(kinds):
        if index in outdented:
            doubts.append(index)
        elif kind in heads or (kind.ends and kind.known):
            seen.clear()
            doubts.clear()
            seen[kind] = index
        elif kind.single and not kind.absorbed:
            if kind not in seen:
                seen[kind] = index
                continue
            since = [doubt for doubt in doubts if doubt > seen[kind]]
            above = [doubt for doubt in since if indent_of(lines[doubt]) < indent_of(lines[index])]
            if likely := [doubt for doubt in above if doubt in rare] or above or sorted(rare.intersection(since)):
                repeats.append(
                    (kind, next((doubt for doubt in likely if _is_above_first_detail(outline, doubt)), likely[0]))
                )
                seen.clear()
                doubts.clear()
            else:
                repeatable.add(kind)
            seen[kind] = index
    yield from ((index, outline.heads[0]) for kind, index in repeats if kind not in repeatable)


def _is_above_first_detail(outline: Outline, index: int) -> bool:
    """Whether the next line that was read is of a kind that follows the first line of other records."""
    place = bisect(outline.known, index)
    following = {outline.kinds[each] for each in outline.known[place : place + 1]}
    return any(following & outline.followers[head] for head in outline.openers or outline.heads)


def _above_details(outline: Outline) -> Iterator[tuple[int, LineKind]]:
    """Lines unlike any other, under which are indented what other records have under their first line."""
    lines, kinds = outline.lines, outline.kinds
    details = (kind for kind in outline.examples if kind.single and kind not in outline.heads)
    is_flat = any(min(outline.indents(kind)) <= outline.head_indent for kind in details)
    headings = {head: outline.indents(head) for head in outline.sections + ([] if is_flat else outline.heads)}
    indents = frozenset[int]().union(*headings.values())
    for index in outline.unread if len(outline.reading.rows) > 1 or not outline.recipe.never_empty else ():
        indent = indent_of(lines[index])
        if indent not in indents or index + 1 == len(kinds) or outline.openings[opening_of(lines[index])] > 1:
            continue
        kind = kinds[index + 1]
        if kind.known and min(outline.indents(kind), default=0) > indent:
            is_list = kind.own and not kind.single
            for head, places in headings.items():
                is_row = kind in outline.heads and head in outline.heads and outline.in_blocks
                if indent in places and (is_list or _may_follow(outline, kind, head)) and not is_row:
                    yield index, head


def _may_follow(outline: Outline, kind: LineKind, head: LineKind) -> bool:
    followers = outline.followers[head]
    return kind in followers or bool(head.is_section and kind.own and any(each.own for each in followers))


def _before_preambles(outline: Outline) -> Iterator[tuple[int, LineKind | None]]:
    """Lines that stand where a section's heading does elsewhere: after rows, and above what follows a heading."""
    if not outline.template.filldown:
        return
    lines, kinds, unread = outline.lines, outline.kinds, set(outline.unread)
    unseen = [kind for kind, look in outline.looks.items() if kind.is_section and not look.openings]
    doubts: list[int] = []
    headings: set[LineKind] = set()  # since the last row
    after_rows = False
    for index, kind in enumerate(kinds):
        if index in unread:
            # In the wrong state, a template refuses the lines under a heading as well.
            elsewhere = outline.template.kinds_of(lines[index]) if kind.refused else []
            if not (displaced := [each for each in elsewhere if each in outline.examples and not each.own]):
                doubts.append(index)
                continue
            kind = displaced[0]
        elif not kind.known or kind.absorbed or RULER.fullmatch(lines[index]):
            continue
        if doubts:
            heads = [head for head in outline.sections if head is not kind and kind in outline.followers[head]]
            # Where a heading above has cleared them, no values are left over.
            for head in (head for head in heads if not any(head.shared <= above.shared for above in headings)):
                likely = [doubt for doubt in doubts if _stands_like(outline, doubt, head, kind)]
                # The first table may have no heading by right, as the global routes have.
                yield from ((doubt, head if after_rows else None) for doubt in likely[-1:])
            if after_rows and not heads and kind in outline.followers[None] and not (kind.own or kind.shared):
                yield from ((doubts[-1], head) for head in unseen)
        doubts = []
        if kind.own:
            after_rows, headings = True, set()
        else:
            headings.add(kind)


def _stands_like(outline: Outline, index: int, head: LineKind, follower: LineKind) -> bool:
    line = outline.lines[index]
    if indent_of(line) not in outline.indents(head):
        return False
    if not follower.own:
        return opening_of(line) not in outline.preamble_openings[head]
    # With rows straight under the headings, there is less to go by.
    return outline.openings[opening_of(line)] == 1 and not set(outline.resembled(line)).intersection(outline.heads)


def _in_nameless(outline: Outline) -> Iterator[tuple[int, LineKind]]:
    """In a record that no line named, the line above those that follow the naming line in other records."""
    heads = [kind for kind in outline.heads if kind.names and not kind.completes]
    for head, span in product(heads, outline.reading.nameless):
        doubts: list[int] = []
        for index in span:
            line, kind = outline.lines[index], outline.kinds[index]
            if not kind.known or kind.absorbed:
                doubts += [index] if indent_of(line) in outline.indents(head) and not RULER.fullmatch(line) else []
            elif doubts and kind in outline.followers[head]:
                yield min(doubts, key=lambda doubt: outline.openings[opening_of(outline.lines[doubt])]), head
                break
            else:
                doubts = []
