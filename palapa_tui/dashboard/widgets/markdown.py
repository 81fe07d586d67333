"""The Markdown that a model may use, as lines for the screen. Tags, links and entities stay the text that they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.style import Style
from rich.table import Table
from rich.text import Text

from netops.rows import is_amount

UNVERIFIED = "(?)"
_INLINE = {"strong": Style(bold=True), "em": Style(italic=True)}
_NARROWEST = 8
_BESIDE_EMPHASIS = " ([“\"'—", " )]”\"'—.,:;!?"
_PHRASE = re.compile(r"[^\W_].*(\w\w[.:!?]?|[)\"”])")


def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.disable(["link", "image", "autolink", "reference", "entity", "escape"])  # a backslash may be a regex's
    markdown.core.ruler.push("simplify", _simplify)
    return markdown


_parser = cache(parser)


@dataclass(frozen=True, slots=True)
class Typesetter:
    """`styles` has `heading`, `code`, `fence`, `muted` and `unverified`. Each value in `unverified` gets a mark."""

    console: Console
    styles: Mapping[str, Style]
    unverified: Sequence[str] = ()

    def blocks(self, source: str, width: int) -> list[tuple[int, list[Text]]]:
        """For each outermost block, the line of `source` that it starts on, and its lines."""
        nodes = SyntaxTreeNode(_parser().parse(source)).children
        return [(node.map[0] if node.map else 0, list(self._block(node, width))) for node in nodes]

    def _block(self, node: SyntaxTreeNode, width: int) -> Iterator[Text]:
        width = max(width, _NARROWEST)
        if node.type in ("paragraph", "heading"):
            text = self._marked(self._inline(node))
            text.style = self.styles["heading"] if node.type == "heading" else ""
            yield from text.wrap(self.console, width)
        elif node.type in ("bullet_list", "ordered_list"):
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                bullet = "• " if node.type == "bullet_list" else f"{number}. "
                lines = [line for child in item.children for line in self._block(child, width - len(bullet))]
                for at, line in enumerate(lines or [Text()]):
                    yield Text.assemble((" " * len(bullet) if at else bullet, self.styles["heading"]), line)
        elif node.type == "blockquote":
            for child in node.children:
                yield from (Text.assemble(("▏ ", self.styles["muted"]), line) for line in self._block(child, width - 2))
        elif node.type == "hr":
            yield Text("─" * width, self.styles["muted"])
        elif "table" in node.meta:
            yield from self._table(node.meta["table"], width)
        else:
            for line in self._marked(Text(node.content.rstrip("\n"))).wrap(self.console, width - 2):
                line.truncate(width - 1, pad=True)
                yield Text.assemble(" ", line, style=self.styles["fence"])

    def _inline(self, node: SyntaxTreeNode) -> Text:
        if node.type == "hardbreak":
            return Text("\n")
        if not node.children:
            return Text(node.content, self.styles["code"] if node.type == "code_inline" else "")
        return Text.assemble(*map(self._inline, node.children), style=_INLINE.get(node.type, ""))

    def _table(self, table: list[list[str]], width: int) -> Iterator[Text]:
        header, *rows = ([self._marked(Text(cell)) for cell in row] for row in table)
        drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        drawn.border_style = self.styles["muted"]
        for at, title in enumerate(header):
            right = all(is_amount(row[at]) for row in table[1:] if row[at])
            drawn.add_column(
                title, header_style=self.styles["heading"], overflow="fold", justify="right" if right else "left"
            )
        for row in rows:
            drawn.add_row(*row)
        for line in self.console.render_lines(drawn, self.console.options.update(width=width, height=None), pad=False):
            yield Text.assemble(*((segment.text, segment.style or "") for segment in line))

    def _marked(self, text: Text) -> Text:
        if not self.unverified:
            return text
        values = "|".join(map(_spelled, sorted(self.unverified, key=len, reverse=True)))
        # 10.0.0.1 is not in 10.0.0.12, nor sw-1 in sw-1-a or 1/1 in 1/1/2.
        whole = re.compile(rf"(?<!\w)(?<!\w[./-])(?:{values})(?!\w|[.-]\w|(?<=/\d)/\d)", re.IGNORECASE)
        marked, end = Text(), 0
        for found in whole.finditer(text.plain):
            marked += text[end : found.start()]
            marked.append(found[0] + UNVERIFIED, self.styles["unverified"])
            end = found.end()
        return marked + text[end:]


def _spelled(value: str) -> str:
    """14 is not in 02:14:07, 14,000 or 14/7."""
    return rf"(?<!\d[:,]){re.escape(value)}(?![:,/]\d)" if re.fullmatch(r"[\d,]+", value) else re.escape(value)


def _simplify(state: StateCore) -> None:
    """Keep line breaks, and make each table one block."""
    kept: list[Token] = []
    table: list[list[str]] | None = None
    for token in state.tokens:
        _keep_patterns(token.children or [])
        if token.type == "table_open":
            table = []
            kept.append(Token("fence", "code", 0, map=token.map, level=token.level, info="text", block=True))
        elif table is None:
            if token.type in ("fence", "code_block"):
                token.info = token.info or "text"
            for child in token.children or ():
                child.type = "hardbreak" if child.type == "softbreak" else child.type
            kept.append(token)
        elif token.type == "tr_open":
            table.append([])
        elif token.type == "inline":
            table[-1].append("".join(child.content for child in token.children or ()))
        elif token.type == "table_close":
            kept[-1].content, kept[-1].meta["table"], table = _aligned(table), table, None
    state.tokens[:] = kept


def _keep_patterns(tokens: list[Token]) -> None:
    """Give back the marks that may belong to a selector or a regex, as in `*-sw-*`, `*dist*` and `_65001_`."""
    opened: list[int] = []
    for end, token in enumerate(tokens):
        if token.nesting > 0:
            opened.append(end)
        elif token.nesting < 0 and not _is_emphasis(tokens, start := opened.pop(), end):
            for mark in (tokens[start], token):
                mark.type, mark.nesting, mark.content = "text", 0, mark.markup


def _is_emphasis(tokens: list[Token], start: int, end: int) -> bool:
    before = tokens[start - 1].content[-1:] if start else ""
    after = tokens[end + 1].content[:1] if end + 1 < len(tokens) else ""
    if tokens[start].markup == "**":
        return not (before.isdigit() or after.isdigit())
    inner = "".join(each.content or (" " if each.type.endswith("break") else "") for each in tokens[start + 1 : end])
    at_edges = before in _BESIDE_EMPHASIS[0] and after in _BESIDE_EMPHASIS[1]
    return at_edges and " " in inner and bool(_PHRASE.fullmatch(inner))


def _aligned(table: list[list[str]]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    lines = [table[0], ["─" * width for width in widths], *table[1:]]
    return "\n".join("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines)
