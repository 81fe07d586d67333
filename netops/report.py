"""The answer to one operation, in a shape that every front end and the model can use."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from netops.results import CommandResult, Row


class Problem(str):
    """A failure's message, with the devices that it struck and, where it is of one command, a `result` of that."""

    devices: tuple[str, ...]
    result: CommandResult | None

    def __new__(cls, message: str, devices: Iterable[str] = (), result: CommandResult | None = None) -> Self:
        problem = super().__new__(cls, message)
        problem.devices, problem.result = tuple(devices), result
        return problem


@dataclass(frozen=True, slots=True)
class Section:
    """A table, or a text where `rows` is None. Beside rows, `text` is the output that they came from."""

    title: str = ""
    rows: Sequence[Row] | None = None
    text: str = ""
    columns: Sequence[str] = ()  # those worth showing; empty means all
    device_text: str = ""  # the output behind a view's rows, for the screen alone: not stored, nor told to the model
    devices: Sequence[str] = ()  # those that the title names


@dataclass(frozen=True, slots=True)
class Report:
    summary: str = ""
    sections: Sequence[Section] = ()
    problems: Sequence[str] = ()  # what could not be read or done: never left out, whoever the reader is
    status: int = 0  # the exit status
    rows: Sequence[Row] = ()  # what `--format json` prints
    flatten: Callable[[], Sequence[Row]] | None = None  # gives what `--format csv` prints, where `rows` is nested
    sent: Sequence[Row] = ()  # the device commands behind it, for the trace and the stored session
    as_of: float | None = None  # when its oldest row was read, where any comes from the store
    basis: Any = None  # the typed result that it words, where `rows` does not hold all of that
    markdown: str = ""  # the whole answer as a document, which is printed in place of the summary and sections
    header: Sequence[str] = ()  # the columns of a CSV that has no rows to take them from

    @classmethod
    def of_text(cls, text: str, status: int = 0) -> "Report":
        return cls(sections=[Section(text=text)], status=status)

    @classmethod
    def of_rows(cls, rows: Sequence[Row], summary: str = "", columns: Sequence[str] = ()) -> "Report":
        return cls(summary=summary, sections=[Section(rows=rows, columns=columns)], rows=rows)
