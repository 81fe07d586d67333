"""What the rows of all views have in common."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, ClassVar, TypeVar, dataclass_transform

from netops.results import Row

_T = TypeVar("_T")
_COLUMNS: dict[type, tuple[str, ...]] = {}  # asked for once a row, and `fields` is slow


def volatile() -> Any:
    """A field that moves by itself, such as a counter, a reading or an age. Comparisons over time leave it out."""
    return field(default=None, metadata={"volatile": True})


@dataclass_transform(frozen_default=True, kw_only_default=True)
def row_type(cls: type[_T]) -> type[_T]:
    """A dataclass that only the type checker keeps frozen. A frozen one takes four times as long to make."""
    return dataclass(slots=True, kw_only=True, unsafe_hash=True)(cls)


@row_type
class Record:
    """One row of a view. None means that the device did not say: never zero, down or absent."""

    view: ClassVar[str]
    key: ClassVar[tuple[str, ...]]  # with `device`, the fields that tell one row from another, in sorting order
    compact: ClassVar[tuple[str, ...]]  # with `device`, the fields that a table shows unless others are asked for

    device: str

    @classmethod
    def columns(cls) -> tuple[str, ...]:
        if cls not in _COLUMNS:
            _COLUMNS[cls] = tuple(each.name for each in fields(cls))
        return _COLUMNS[cls]

    @classmethod
    def stable_columns(cls) -> tuple[str, ...]:
        """The columns that change only when something has happened."""
        return tuple(each.name for each in fields(cls) if not each.metadata.get("volatile"))

    def as_dict(self) -> Row:
        return {name: getattr(self, name) for name in self.columns()}


def records_in(package: str) -> Iterator[type[Record]]:
    """The row types that a package's modules define."""
    for each in iter_modules(import_module(package).__path__):
        module = import_module(f"{package}.{each.name}")
        types = (value for value in vars(module).values() if isinstance(value, type) and issubclass(value, Record))
        yield from (schema for schema in types if schema.__module__ == module.__name__)
