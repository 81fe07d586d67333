"""How a platform turns its commands' output into rows.

Each function like this one in `netops/platforms/<platform>/views`, a module or a package, gives it a view:

    @reads(Arp, "show vrf", "show ip arp")
    def arp(source: Source) -> Iterator[Arp]:
        commands = [f"show ip arp vrf {row['name']}" for row in source.optional("show vrf")]
        source.need(*commands)
        ...

The commands in `reads` are sent in the first round. Asking `source` for any other stops the reader, which starts
again once the output has come, so a reader has no side effects.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar, cast

from netops.inventory import Device
from netops.platform_registry import PLATFORMS, platform_folder
from netops.results import CommandResult, Row, name_lines
from netops.views.record import Record
from netops.views.schemas import Config, Interface

R = TypeVar("R", bound=Record)
# What a reader raises on a value of a form that it does not know.
BAD_VALUES = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)
# These two say nothing of what the device has: the account may not ask, or the device or Palapa broke down.
_FORBIDDEN = re.compile(r"authori[sz]|permission|privilege|denied|not (?:allowed|permitted)|access rights", re.I)
_BROKE_DOWN = re.compile(r"insufficient (?:mem|res)|timed? ?out|busy|try again|unreachable|Palapa failed", re.I)
# Every release has these commands, but hides them from an account of a low level.
_PRIVILEGED = re.compile(r"(?:show|display) \S*(?:config|log)|/export|/log ")
_UNKNOWN_COMMAND = re.compile(
    r"invalid (?:input|command)|(?:unrecognized|unknown|incomplete|bad) command|syntax error|invalid autocommand", re.I
)
# What stands around a configuration, even if the account may see none of it.
_CONFIG_FRAME = re.compile(
    r"\s*(?:[!#].*|Building configuration.*|Current configuration.*|boot-(?:start|end)-marker|end|return"
    r"|.*/\* ACCESS-DENIED \*/.*)?\s*"
)


class NotApplicable(Exception):
    """The device lacks the feature. The message says so in a few words."""


class Unreadable(Exception):
    """The view cannot be vouched for on this device."""

    def __init__(self, reason: str, status: str = "not_understood") -> None:
        super().__init__(reason)
        self.status = status
        self.row_kind = ""  # the one kind of row that it costs, where that is known


class Limited(Unreadable):
    """Asking again will not help: the account may not read it, it is too large, or Palapa does not read the feature."""


class FullTable(Limited):
    """The BGP routes of a full Internet table were left out."""


class Pending(Exception):
    """Its arguments are commands that have yet to be sent."""


@dataclass(frozen=True, slots=True)
class Reader:
    schema: type[Record]
    commands: tuple[str, ...]
    read: Callable[["Source"], Iterable[Record]]
    usual: str = ""  # its main command, where it must ask something else before it may send that


def reads(schema: type[R], *commands: str) -> Callable[[Callable[["Source"], Iterable[R]]], Reader]:
    return lambda read: Reader(schema, commands, read)


def config_reader(command: str) -> Reader:
    def read(source: Source) -> Iterator[Config]:
        text = source.text(command)
        if all(map(_CONFIG_FRAME.fullmatch, text.splitlines())):
            raise Limited(f"`{command}` printed nothing. Check the account's rights.")
        yield Config(device=source.device, text=text)

    return Reader(Config, (command,), read)


def lacks_view(platform: str | None, schema: type[Record]) -> bool:
    """Never of a platform that is not known."""
    return platform in PLATFORMS and schema not in readers_of(platform)


@cache
def readers_of(platform: str) -> Mapping[type[Record], Reader]:
    if not any(platform_folder(platform).glob("views*")):
        return {}
    views = import_module(f"netops.platforms.{platform}.views")
    parts = [import_module(f"{views.__name__}.{part.name}") for part in iter_modules(getattr(views, "__path__", []))]
    return {
        each.schema: each for module in (views, *parts) for each in vars(module).values() if isinstance(each, Reader)
    }


class Source:
    """One device's outputs, as one reader sees them."""

    def __init__(self, device: Device, results: Mapping[str, CommandResult]) -> None:
        self.device = device.name
        self.platform = device.platform
        self.used: dict[str, CommandResult] = {}
        self.gaps: list[Unreadable] = []
        self._results = results

    def need(self, *commands: str) -> None:
        """Have several commands sent in one round."""
        if missing := [command for command in commands if command not in self._results]:
            raise Pending(*missing)

    def has(self, command: str) -> bool:
        """Whether the command has been sent already."""
        return command in self._results

    def aside(self, command: str) -> list[Row] | None:
        """Rows that only decide which command to send, and so are no evidence."""
        self.need(command)
        return self._results[command].rows

    def result(self, command: str) -> CommandResult:
        """Whatever came of the command, a failure too."""
        self.need(command)
        return self.used.setdefault(command, self._results[command])

    def rejected(self, command: str) -> bool:
        """Whether the device does not know the command, as opposed to forbidding it or failing at it."""
        result = self.result(command)
        answer = result.text[-300:] if result.status == "device_error" else ""
        return bool(answer) and not (_FORBIDDEN.search(answer) or _BROKE_DOWN.search(answer))

    def forbidden(self, command: str) -> bool:
        """Whether the account may not send the command."""
        result = self.result(command)
        answer = result.text.strip()
        # A refusal in words that the platform's dialect lacks is one line that gave no rows.
        if result.status == "device_error" or (result.status == "ok" and result.rows is None and "\n" not in answer):
            answer = answer[-300:]
            hidden = _PRIVILEGED.match(command) and _UNKNOWN_COMMAND.search(answer)
            return bool(hidden or _FORBIDDEN.search(answer)) and not _BROKE_DOWN.search(answer)
        return False

    def first(self, *commands: str) -> str:
        """Of a command's spellings in different releases, the first that the device knows, or else the first."""
        known = (command for command in commands if not self.rejected(command))
        recorded = (command for command in known if self.result(command).status != "not_recorded")
        unrecorded = (command for command in commands if self.result(command).status == "not_recorded")
        return next(recorded, None) or next(unrecorded, commands[0])

    def text(self, command: str) -> str:
        """The masked output of a command that must succeed."""
        result = self.result(command)
        if self.forbidden(command):
            why = result.error or f"{self.device} answered: {result.text.strip()[:160]} Check the account's rights."
            raise Limited(f"`{command}`: {why}", "device_error")
        if result.status != "ok":
            about = f"`{command}`: " if result.status in ("refused", "device_error", "timeout") else ""
            raise Unreadable(f"{about}{result.error}", result.status)
        return result.text

    def rows(self, command: str) -> list[Row]:
        """The rows of a basic read. Without them the view has failed, and without some it is partial."""
        self.text(command)
        result = self.used[command]
        if result.rows is None:
            raise Unreadable(f"The output of `{command}` was not understood. Read it with `palapa run`.")
        if result.missed:
            self.gaps.append(Unreadable(f"`{command}`: {name_lines(result.missed)}"))
        return result.rows

    def reading(self, row: Row) -> "_RowGuard":
        """In `with source.reading(row):` a value of an unknown form costs only that row, which is named."""
        return _RowGuard(self, row)

    @contextmanager
    def only_for(self, kind: str) -> Iterator[None]:
        """What cannot be read within this block costs the rows of that kind, and no others."""
        before = len(self.gaps)
        try:
            yield
        except Unreadable as gap:
            self.gaps.append(gap)
        for each in self.gaps[before:]:
            each.row_kind = kind

    def changed_secrets(self, command: str, other: str) -> list[str]:
        """The masked lines of the first output whose secrets are not in the other, though the lines look alike."""
        here, there = (Counter(self.result(each).secrets) for each in (command, other))
        alike = {line for line, _ in there}
        return list(dict.fromkeys(line for line, _ in here - there if line in alike))

    def feature(self, command: str) -> list[Row]:
        """The rows of a command that a device may lack, which makes the view not applicable."""
        if self.rejected(command):
            raise self.lacking(f"It has no `{command}`.")
        return self.rows(command)

    def lacking(self, reason: str) -> NotApplicable:
        """What to raise after a rejection. A device that rejects its interfaces too has shown nothing, and fails."""
        if basic := readers_of(self.platform).get(Interface):
            self.text(basic.commands[0])
        return NotApplicable(reason)

    def optional(self, command: str) -> list[Row]:
        """Rows that add to the view: none if the device lacks the command. Any other failure makes the view partial."""
        return [] if self.rejected(command) else self.part(command)

    def part(self, command: str) -> list[Row]:
        """Rows that the device must have, such as one VRF's. Without them the view is partial."""
        try:
            return self.rows(command)
        except Unreadable as gap:
            self.gaps.append(gap)
            return []

    def view(self, schema: type[R]) -> list[R]:
        """The rows of another view of this device, or none if it is not applicable."""
        reader = readers_of(self.platform)[schema]
        self.need(*reader.commands)
        try:
            return cast("list[R]", list(reader.read(self)))
        except NotApplicable:
            return []


@dataclass(slots=True)
class _RowGuard:
    source: Source
    row: Row

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, BAD_VALUES):
            return False
        values = " ".join(value for value in self.row.values() if value and isinstance(value, str))
        self.source.gaps.append(Unreadable(f"This record was not understood: {values[:160]} ({error})."))
        return True
