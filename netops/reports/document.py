"""A report that is built once, and is both Markdown and sections for a screen."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from netops.report import Report, Section
from netops.results import Row
from netops.rows import cell_text

# Within a line only these act as markup. An underscore inside a word does not.
_MARKUP = re.compile(r"[\\`*\[\]<|&~$]|(?<![^\W_])_|_(?![^\W_])")
_CODE = re.compile(r"((?<!`)`[^`<]+`(?!`))")
_BLOCK_START = re.compile(r"^(\d*)([#>+=-]|(?<=\d)[.)](?= |$))")


def escaped(value: object) -> str:
    """One line in which nothing that a device or a person wrote is markup. A command in backticks stays one."""
    text = cell_text(value).strip()
    parts = _CODE.split(text) if text.count("`") == 2 * len(_CODE.findall(text)) else [text]
    text = "".join(part if at % 2 else _MARKUP.sub(r"\\\g<0>", part) for at, part in enumerate(parts))
    return _BLOCK_START.sub(r"\1\\\2", text)


def markdown_table(rows: Sequence[Row], columns: Sequence[str] = ()) -> str:
    """Padded, so that it also reads well in a terminal. The last column may be long, and is left as it is."""
    columns = columns or list(rows[0])
    lines = [[column.replace("_", " ").capitalize() for column in columns]]
    lines += [[_MARKUP.sub(r"\\\g<0>", cell_text(row[column])) for column in columns] for row in rows]
    widths = [*(max(map(len, cells)) for cells in list(zip(*lines, strict=True))[:-1]), 0]
    lines.insert(1, ["-" * max(3, width) for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def markdown_list(items: Iterable[Sequence[str]]) -> str:
    """Each item is its own line, and then those that stand under it."""
    return "\n".join(f"{'  ' if at else ''}- {escaped(line)}" for item in items for at, line in enumerate(item))


def markdown_verbatim(lines: Iterable[str]) -> str:
    """Indented and not fenced, so that no line can end the block."""
    return "\n".join(f"    {cell_text(line)}" for line in lines)


@dataclass
class Document:
    title: str
    summary: Sequence[str]  # sentences
    problems: Sequence[str]
    blocks: list[str] = field(default_factory=list)  # of Markdown
    sections: list[Section] = field(default_factory=list)

    def write(self, heading: str, *blocks: str, level: int = 2) -> None:
        self.blocks += [f"{'#' * level} {escaped(heading)}", *filter(None, blocks)]

    def table(self, heading: str, rows: Sequence[Row], columns: Sequence[str] = ()) -> None:
        if rows:
            self.write(heading, markdown_table(rows, columns))
            self.sections.append(Section(heading, rows, columns=columns))

    def report(self, rows: Sequence[Row]) -> Report:
        """The problems are in the Markdown too, which is often all that its reader gets."""
        summary = list(filter(None, self.summary))
        unread = ["**Not read:**", markdown_list([each] for each in self.problems)] if self.problems else []
        markdown = "\n\n".join([f"# {escaped(self.title)}", "\n".join(map(escaped, summary)), *unread, *self.blocks])
        return Report(
            "\n".join(summary), self.sections, self.problems, int(bool(self.problems)), rows, markdown=markdown
        )
