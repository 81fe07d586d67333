"""The steps from raw output to a verdict."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from netops.guard import expand
from netops.parsing.commands import words_of
from netops.parsing.dialect import Dialect, Recipe, dialect_of, shipped_template
from netops.parsing.frr import parse_frr_json
from netops.parsing.lines import output_lines, prints_log, typed_command
from netops.parsing.result import NotUnderstood, Parsed
from netops.parsing.routeros import parse_routeros
from netops.parsing.table import add_columns, read_table
from netops.parsing.user_templates import find_user_template, user_template
from netops.platform_registry import canonical_platform

_PAGER = re.compile(r"\s*(-+ ?\(?more\b|-- \[Q quit)", re.IGNORECASE)
_MENU_PLATFORM = "mikrotik_routeros"
_JSON_PLATFORM = "frr"
_MAX_WORDS = 200
_FIRST_LINES = 500  # enough to show that a long output is of another form
_NO_TEMPLATE = "There is no template for this command."
_FILTERED = "Output that went through a pipe may lack part of a table. Leave the pipe out to get rows."


def parse(platform: str, command: str, text: str, templates_dir: Path | None = None) -> Parsed:
    """The rows of `text`, which `command` printed. Only an unknown platform raises (InputError)."""
    platform = canonical_platform(platform)
    dialect = dialect_of(platform)
    words = words_of(command.replace("/", " ") if platform == _MENU_PLATFORM else command)
    if words[-2:] == ["|", "no-more"]:
        words = words[:-2]
    if len(words) > _MAX_WORDS:
        return Parsed("unparsed", message=_NO_TEMPLATE)
    lines = output_lines(dialect, words, text)
    said = [*islice(_said(lines), 1), *islice(_said(reversed(lines)), 1)]  # the first and the last
    # A device refuses a command before any output, or gives up at the end. In between, such words are data.
    for line in said[:1] if prints_log(dialect, words) else said:
        if dialect.errors.match(line) and not dialect.empty.match(line):
            return Parsed("error", message=line.strip())
    if said and all(map(dialect.empty.match, _said(lines))):
        return Parsed("empty", [], said[0].strip())
    try:
        _check_whole(dialect, said)
        return _rows(platform, command, words, lines, templates_dir)
    except NotUnderstood as reason:
        return Parsed("unparsed", message=str(reason))


def prints_table(platform: str, command: str) -> bool:
    """Whether Palapa means to make rows of the command's output."""
    if platform == _MENU_PLATFORM:
        return "print" in expand(platform, command).split()
    return bool(dialect_of(platform).commands.find(words_of(command)))


def _said(lines: Iterable[str]) -> Iterator[str]:
    return (line for line in lines if line.strip() not in ("", "^"))


def _check_whole(dialect: Dialect, said: list[str]) -> None:
    if said and _PAGER.match(said[-1]):
        raise NotUnderstood("The output stops at a pager prompt, so it is not whole.")
    if said and "|" in typed_command(dialect, said[0]):
        raise NotUnderstood(_FILTERED)


def _rows(platform: str, command: str, words: list[str], lines: list[str], templates_dir: Path | None) -> Parsed:
    if templates_dir and (path := find_user_template(templates_dir, platform, words)):
        template = user_template(path)
        try:
            return read_table(template, Recipe(), lines)
        except NotUnderstood as reason:
            raise NotUnderstood(f"{reason} (template {path})") from None
    if platform == _MENU_PLATFORM:
        missed: list[str] = []
        rows = parse_routeros(command, "\n".join(map(str.rstrip, lines)), missed)
        if rows is None:
            raise NotUnderstood("The output has none of the shapes that RouterOS prints.")
        return Parsed.of(rows, missed)
    if platform == _JSON_PLATFORM and words[-1:] == ["json"] and "|" not in words:
        return Parsed.of(parse_frr_json(words[:-1], "\n".join(lines)))
    dialect = dialect_of(platform)
    return _shipped_rows(dialect, _template_name(platform, dialect, words), lines)


def _shipped_rows(dialect: Dialect, name: str, lines: list[str]) -> Parsed:
    recipe = dialect.recipes.get(name) or Recipe()
    if recipe.try_first:
        with suppress(NotUnderstood):
            if len(lines) > _FIRST_LINES:
                _shipped_rows(dialect, recipe.try_first, lines[:_FIRST_LINES])
            if not (parsed := _shipped_rows(dialect, recipe.try_first, lines)).missed:
                return parsed
    if recipe.empty and any(re.match(recipe.empty, line) for line in lines):
        return Parsed.of([])
    if not recipe.verbatim and (remarks := set(filter(dialect.empty.match, set(lines)))):
        lines = [line for line in lines if line not in remarks]
    template = shipped_template(dialect.files[name])
    also = [shipped_template(dialect.files[other]) for other in recipe.also]
    as_printed = None
    if name not in dialect.own:
        # Some of ntc's templates count on the spaces that a device leaves at the end of a line.
        with suppress(NotUnderstood):
            as_printed = read_table(template, recipe, lines, also)
    if as_printed and not as_printed.missed:
        return as_printed
    try:
        parsed = read_table(template, recipe, _without_margins(lines), also)
    except NotUnderstood:
        if as_printed:
            return as_printed
        raise
    if as_printed and len(as_printed.missed) < len(parsed.missed):
        return as_printed
    if recipe.with_ntc and parsed.rows and not parsed.missed:
        # ntc's template knows more columns, but gives up at any line that is new to it.
        with suppress(NotUnderstood):
            add_columns(parsed.rows, template.keys, shipped_template(dialect.replaced[name]), lines)
    return parsed


def _without_margins(lines: list[str]) -> list[str]:
    lines = list(map(str.rstrip, lines))
    if any(line and not line[0].isspace() for line in lines):
        return lines
    margin = min((len(line) - len(line.lstrip()) for line in lines if line), default=0)
    return [line[margin:] for line in lines] if margin else lines


def _template_name(platform: str, dialect: Dialect, words: list[str]) -> str:
    names = dialect.commands.find(words)
    if len(names) > 1:
        names = dialect.commands.find(words_of(expand(platform, " ".join(words))))
    if len(names) == 1:
        return names.pop()
    if names:
        raise NotUnderstood("The abbreviation fits several commands. Spell it out to get rows.")
    if "|" in words:
        raise NotUnderstood(_FILTERED)
    raise NotUnderstood(_NO_TEMPLATE)
