"""A running config as sections and lines, in one shape for indented configs and for exports by menu."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache

from netops.masking import FINGERPRINTED, MASK, without_fingerprints
from netops.results import CommandResult
from netops.views.reader import Source, Unreadable
from netops.views.schemas import Config
from netops.views.statement import Statement
from netops.views.survey import Survey

__all__ = ["Statement", "running", "running_if_readable", "running_of", "secrets_differ"]

_BANNER = re.compile(r"banner (?:motd|login|exec|incoming) (\^C|[^\w\s])")
_MENU = re.compile(r"(/[\w/-]++(?: (?!(?:add|set|remove|enable|disable)\b)[\w-]++)*+) ?(.*)")
_ENCRYPTED = re.compile(rf" [1-9] {re.escape(MASK)}")
_CLOSERS = ("exit", "end", "quit")


def secrets_differ(one: Statement | None, other: Statement | None) -> bool:
    """Whether two lines are known to have different secrets. An encrypted one may be salted, and so proves nothing."""
    if not (one and other and one.secret and other.secret) or one.secret == other.secret:
        return False
    # A recording's plain numbers compare only the lines of one device.
    return not any(line.secret and (line.secret.isdecimal() or _ENCRYPTED.search(line.text)) for line in (one, other))


def running(source: Source) -> Statement:
    """For a reader. It raises `Unreadable` where the account has no config."""
    (config,) = source.view(Config)
    return _parse(*_origin(list(source.used.values()), config))


def running_if_readable(source: Source) -> Statement | None:
    try:
        return running(source)
    except Unreadable:
        return None


def running_of(survey: Survey, device: str) -> Statement | None:
    """For a rule or a question. It reads the config, if nothing has yet."""
    reading = survey.reading(Config, device)
    return _parse(*_origin(reading.evidence, reading.rows[0])) if reading.rows else None


def parse_config(device: str, text: str) -> Statement:
    """For a backup, which has lost its command."""
    root = Statement(device, "")
    (_read_menus if re.match(r"(?:\s*#.*\n)*\s*/", text) else _read_indented)(root, _lines(text, ()))
    return root


def _origin(results: Sequence[CommandResult], config: Config) -> tuple[str, str, str, tuple[tuple[str, str], ...]]:
    result = next(each for each in results if each.text == config.text)
    return result.device, result.command, result.text, result.secrets


# Every reader of intent asks, and a reader may start several times. Only the collector frees a tree, and in a watcher
# one that was kept for long waits for a whole collection.
@lru_cache(maxsize=64)
def _parse(device: str, command: str, text: str, secrets: tuple[tuple[str, str], ...]) -> Statement:
    root = Statement(device, command)
    (_read_menus if command.startswith("/") else _read_indented)(root, _lines(text, secrets))
    return root


def _lines(text: str, secrets: tuple[tuple[str, str], ...]) -> Iterator[tuple[str, str | None]]:
    marks = defaultdict[str, deque[str]](deque)
    for line, mark in secrets:
        marks[line].append(mark)
    for line in text.splitlines():
        if MASK not in line:
            yield line.rstrip(), None
            continue
        inline, line = "".join(FINGERPRINTED.findall(line)), without_fingerprints(line).rstrip()
        waiting = marks[line.strip()]
        yield line, (waiting.popleft() if waiting else inline) or None


def _read_indented(root: Statement, lines: Iterator[tuple[str, str | None]]) -> None:
    opened: list[tuple[float, Statement]] = [(-1, root)]
    for line, secret in lines:
        text = line.lstrip()
        if (banner := _BANNER.match(line)) and banner[1] not in line[banner.end() :]:
            next((each for each, _ in lines if banner[1] in each), None)
        if not text or text[0] in "!#":
            continue
        indent = len(line) - len(text)
        # Some releases do not indent what stands in an address family, so only its own end closes it.
        edge = bool(indent) and text.startswith(("address-family ", "exit-address-family"))
        while opened[-1][0] >= (indent - 0.5 if edge else indent):
            opened.pop()
        if text not in _CLOSERS and not text.startswith("exit-"):
            opened.append((indent - 0.5 if edge else indent, opened[-1][1].add(text, secret)))


def _read_menus(root: Statement, lines: Iterator[tuple[str, str | None]]) -> None:
    menus: dict[str, Statement] = {}
    menu, parts, marks = None, [], []
    for line, secret in lines:
        parts.append(line.lstrip().removesuffix("\\"))
        marks.append(secret or "")
        if line.endswith("\\"):
            continue
        text, secret, parts, marks = "".join(parts), "".join(marks) or None, [], []
        if found := _MENU.fullmatch(text):
            path, text = f"/{found[1][1:].replace('/', ' ')}", found[2]
            menu = menus[path] = menus.get(path) or root.add(path)
        if menu and text and not text.startswith("#"):
            menu.add(text, secret)
