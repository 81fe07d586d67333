"""As much of SQLite's syntax as it takes to find the two sides of a comparison."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?s)\s+|--[^\n]*|/\*.*?(?:\*/|$)|('(?:[^']|'')*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|\d[\w.]*|\w+|[<>=!]+|\|\||.)"""
)
_ENDS_A_TERM = (
    "select", "distinct", "all", "from", "where", "group", "by", "having", "order", "limit", "offset", "on", "using",
    "join", "left", "inner", "cross", "union", "except", "intersect", "with", "and", "or", "when", "then", "else",
    "asc", "desc", ",", ";",
)  # fmt: skip
_CLOSING = {"(": ")", "case": "end"}
_DEEPEST = 100  # brackets: SQLite itself takes no more


class Node(NamedTuple):
    """A word or a sign, in lower case; or a pair of brackets, as `(`; or all from CASE to END, as `case`."""

    word: str
    start: int
    end: int
    inner: Sequence["Node"] = ()


def nested(query: str) -> list[Node]:
    """Nothing, if the brackets are wrong: SQLite will say so."""
    levels: list[tuple[str, int, list[Node]]] = [("", 0, [])]
    for token in (each for each in _TOKEN.finditer(query) if each[1]):
        word = token[1].lower()
        if word in _CLOSING:
            levels.append((word, token.start(), []))
        elif word == _CLOSING.get(levels[-1][0]) and len(levels) <= _DEEPEST:
            opening, start, inner = levels.pop()
            levels[-1][2].append(Node(opening, start, token.end(), inner))
        elif word == ")":
            return []
        else:
            levels[-1][2].append(Node(word, *token.span()))
    return levels[0][2] if len(levels) == 1 else []


def terms(nodes: Sequence[Node]) -> Iterator[list[Node]]:
    term: list[Node] = []
    for node in nodes:
        words = [each.word for each in term]
        if node.word in _ENDS_A_TERM and not (node.word == "and" and words.count("between") > words.count("and")):
            yield from [term] if term else []
            term = []
        elif node.word != "not":
            term.append(node)
    yield from [term] if term else []


def terms_after(words: Collection[str], nodes: Sequence[Node]) -> Iterator[list[Node]]:
    """Each term that follows one of these words."""
    starts = {following.start for node, following in pairwise(nodes) if node.word in words}
    return (term for term in terms(nodes) if term[0].start in starts)


def _results(inner: Sequence[Node]) -> Iterator[list[Node]]:
    """The terms in a pair of brackets, from their SELECT on if they have one."""
    return terms(inner[next((place for place, node in enumerate(inner) if node.word == "select"), 0) :])


def first_term(inner: Sequence[Node]) -> list[Node]:
    """What a pair of brackets gives: its first term, or the first column of its SELECT."""
    return next(_results(inner), [])


def is_one_value(operand: Sequence[Node]) -> bool:
    """A column, a call or a CASE, with nothing after it."""
    shape = "".join("n" if name_of(node).isidentifier() else node.word for node in operand)
    return shape in ("n", "n.n", "n(") and operand[0].word != "values"


def name_of(node: Node) -> str:
    return node.word.strip('"`[]')


def is_text(node: Node) -> bool:
    """SQLite also takes double quotes for a text, where they hold no name."""
    return node.word[0] == "'" or bool(re.match(r'"\d', node.word))


def columns_named(term: Sequence[Node]) -> Iterable[tuple[Node, list[Node]]]:
    """Each name with its column, if the term is like `last(name, seen) AS (SELECT device, max(time) ...)` of a WITH."""
    brackets = [node for node in term if node.word == "("]
    if len(brackets) != 2 or term[-1].word != "(" or all(node.word != "as" for node in term):
        return ()
    names, select = brackets
    return zip((name[0] for name in terms(names.inner)), _results(select.inner), strict=False)
