"""Turning remedies into a vendor's lines.

Each function like this one in `netops/platforms/<platform>/mending/` gives the lines for one kind of remedy:

    @writes(EnablePort)
    def enable(remedy: EnablePort, config: Statement) -> list[str]:
        return [f"interface {remedy.interface}", " no shutdown"]

A module may also list such writers in `WRITERS`.

That package's `ENTER` and `LEAVE` are the lines that stand around them.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TypeVar

from netops.masking import MASK
from netops.platform_registry import platform_folder
from netops.views import Survey
from netops.views.running import Statement, running_of

SECRET = "<secret>"  # stands where the person must type one


@dataclass(frozen=True)
class Remedy:
    """One change to one device."""

    device: str


@dataclass(frozen=True)
class RemoveLine(Remedy):
    statement: Statement


@dataclass(frozen=True, slots=True)
class Mend:
    """What a person may review and type on one device."""

    device: str
    lines: tuple[str, ...]


M = TypeVar("M", bound=Remedy)


@dataclass(frozen=True, slots=True)
class Writer:
    kind: type[Remedy]
    write: Callable[[Any, Statement], Iterable[str]]
    shell: bool  # its lines are for the host's shell, and so stand outside `ENTER` and `LEAVE`


def writes(kind: type[M], *, shell: bool = False) -> Callable[[Callable[[M, Statement], Iterable[str]]], Writer]:
    """The function also gets the running config, which is empty if it cannot be read. It gives no lines if unsure."""
    return lambda write: Writer(kind, write, shell)


def mends(survey: Survey, remedies: Iterable[Remedy]) -> tuple[Mend, ...]:
    """The lines for each device. Half a change may do harm, so there are none unless every remedy has its own."""
    lines: dict[tuple[str, bool], list[str]] = {}
    for remedy in dict.fromkeys(remedies):
        name = remedy.device
        writer = _writers(survey.inventory[name].platform).get(type(remedy))
        config = running_of(survey, name) if writer else None
        written = list(writer.write(remedy, config or Statement(name, ""))) if writer else []
        # A name from a device must not be able to start a line of its own.
        if not writer or not written or not all(map(str.isprintable, written)):
            return ()
        lines.setdefault((name, writer.shell), []).extend(line.replace(MASK, SECRET) for line in written)
    frames = {name: import_module(_package(survey.inventory[name].platform)) for name, _ in lines}
    return tuple(
        Mend(name, tuple(each if shell else (*frames[name].ENTER, *each, *frames[name].LEAVE)))
        for (name, shell), each in lines.items()
    )


def in_one_line(found: Iterable[Mend]) -> str:
    return " ".join(
        f"On {each.device}, review and type: {', '.join(f'`{line.strip()}`' for line in each.lines)}." for each in found
    )


def _package(platform: str) -> str:
    return f"netops.platforms.{platform}.mending"


@cache
def _writers(platform: str) -> Mapping[type[Remedy], Writer]:
    if not (folder := platform_folder(platform) / "mending").is_dir():
        return {}
    modules = [import_module(f"{_package(platform)}.{each.name}") for each in iter_modules([str(folder)])]
    found = (each for module in modules for each in (*vars(module).values(), *getattr(module, "WRITERS", ())))
    return {each.kind: each for each in found if isinstance(each, Writer)}
