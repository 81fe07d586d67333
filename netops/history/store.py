"""What netops needs of the place where history is kept. Times are Unix seconds, unless they are a `datetime`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, Protocol, TypeVar

if TYPE_CHECKING:
    import sqlite3

    from netops.history.ledger import Ledger
    from netops.views.reading import Reading
    from netops.views.record import Record

R = TypeVar("R", bound="Record")
Kept = Literal["rows", "hosts", "logs"]  # each has a retention of its own. Events, findings and series go with `rows`.
NOT_STORED = "not_stored"  # the status of a reading that the store lacks
BRIEF_VIEWS = ("macs", "arp", "dhcp", "subscribers", "wifi-clients")
_PLAIN = re.compile(r"(?:<class '|'>|typing\.|Optional|Literal\[.*?\]|str|int|bool|float|None|[][| ])+")


def kept_as(view: str) -> Kept:
    return "logs" if view == "logs" else "hosts" if view in BRIEF_VIEWS else "rows"


def is_stored(schema: type[Record]) -> bool:
    """Tables are, and records of plain values. One that holds lines of the config is worked out from the backup."""
    return bool(schema.compact) or all(_PLAIN.fullmatch(str(each.type)) for each in fields(schema))


class Listed(Protocol):
    """A `Device` of the inventory."""

    @property
    def name(self) -> str: ...


@dataclass(frozen=True, slots=True)
class KnownDevice:
    fields: Mapping[str, Any]  # of its `Device`, without those of its login
    since: float  # its first reading
    until: float  # and its last


@dataclass(frozen=True, slots=True)
class StoredVersion:
    """A stored snapshot or config version, without its body."""

    id: int
    name: str
    saved_at: datetime
    confirmed_at: datetime  # when the same content was last offered
    about: Mapping[str, Any]


class ReadSpan(NamedTuple):
    """A run of readings of one view, at a steady pace and with one outcome. Between two spans nothing was read."""

    device: str
    view: str
    since: float  # the first reading
    until: float  # the last one
    step: float  # the longest time between two of them
    status: str  # `ok`, `partial`, `not_applicable`, or that of the failure
    reason: str | None


class Held(NamedTuple, Generic[R]):
    """A row, from the reading that first showed it. Only a current row has its volatile columns."""

    row: R
    since: float
    until: float  # the reading that found it gone or, for a current row, the last that could have
    current: bool


class Event(NamedTuple):
    """Something that happened after `earliest`, and by `time`."""

    time: float
    device: str
    kind: str  # link, session, restart, config, move, change, reachability or log
    subject: str
    message: str
    view: str
    earliest: float
    by: str | None = None  # who edited a config
    at: str | None = None  # the time of an edit or a log line, as the device wrote it


class Point(NamedTuple):
    """One reading at `time`, or the mean of those in the `seconds` from `time` on."""

    time: float
    value: float
    low: float
    peak: float
    seconds: int  # 0 for one reading
    unknown_until: float | None = None  # the reading before it had no value, or there was none


class Series(NamedTuple):
    """Where nothing was read there is no point."""

    device: str
    subject: str
    metric: str
    unit: str
    points: list[Point]


class Versions(Protocol):
    """The part of the store that holds snapshots and configs."""

    def add_record(
        self, kind: str, name: str, body: str, about: Mapping[str, Any], digest: str | None = None
    ) -> tuple[StoredVersion, bool]:
        """Store a `snapshot` or a `config`, and say whether it is new.

        If the newest record of that name has the same `digest`, that one is confirmed and returned.
        """

    def records(self, kind: str, name: str | None = None) -> Sequence[StoredVersion]:
        """Oldest first."""

    def body(self, record_id: int) -> str: ...


class HistoryStore(Versions, Protocol):
    """Safe to use from several threads and processes. It drops what is past its retention as it is written to.

    Any method may raise StoreError. Reading still works on a full or read-only disk.
    """

    @property
    def ledger(self) -> Ledger: ...

    def clock(self) -> float: ...

    def warn(self, message: str) -> None:
        """Tell the user that something could not be stored, unless that was the last thing told."""

    def save(
        self,
        readings: Iterable[tuple[str, type[Record], Reading[Any]]],
        config_key: bytes | None = None,
        platforms: Mapping[str, str] | None = None,
        devices: Iterable[Listed] = (),
    ) -> list[Event]:
        """Store each device's reading of a view, in one transaction, and return what has changed, with new log lines.

        A reading that failed, or failed in part, closes no row that it could not see. One that is older than the
        stored one is passed over. A config is kept only with its device's platform, and with `config_key`: the home's
        fingerprint key, with which it must have been masked. `devices` are noted for `known_devices`.
        """

    def known_devices(self) -> list[KnownDevice]:
        """All that were read, also those that have left the inventory."""

    def readings(
        self,
        schema: type[R],
        devices: Iterable[str],
        at: float | None = None,
        *,
        last_known: bool = False,
        aged: bool = False,
    ) -> dict[str, Reading[R]]:
        """Each device's last reading, or its last by `at`. It has no evidence. One that is lacking fails as NOT_STORED.

        With `last_known`, a reading that failed has the rows from before, and counts as partial.
        Ages are as of the reading's time; with `aged`, and in a log, they count to now or `at`.
        Before the last reading, a volatile column has its value from the series, or else None.
        """

    def last_read(self, views: Collection[str] | None = None) -> dict[tuple[str, str], ReadSpan]:
        """The newest span of each device and view."""

    def read_spans(
        self, view: str, devices: Collection[str] | None = None, since: float | None = None, until: float | None = None
    ) -> list[ReadSpan]:
        """Those that touch that time, by device and then oldest first."""

    def dropped(self, kind: Kept, devices: Collection[str] | None, since: float) -> dict[str, float]:
        """The devices whose history after `since` is no longer whole, each with the time from which it is."""

    def held(
        self,
        schema: type[R],
        since: float | None = None,
        until: float | None = None,
        *,
        current: bool = False,
        **equal: Any,
    ) -> list[Held[R]]:
        """Rows with these values that held in that time, or hold now. Oldest first.

        `device`, `mac`, `ip` and `hostname` have an index. A host name fits as in `last_sighting`.
        """

    def events(
        self,
        since: float | None = None,
        until: float | None = None,
        devices: Collection[str] | None = None,
        kinds: Collection[str] | None = None,
        limit: int | None = None,
    ) -> list[Event]:
        """Oldest first. `limit` keeps the newest."""

    def series(
        self,
        device: str,
        subject: str | None = None,
        metric: str | None = None,
        since: float | None = None,
        until: float | None = None,
    ) -> list[Series]:
        """Those that have a point in that time."""

    def sql(self) -> AbstractContextManager[sqlite3.Connection]:
        """A connection that cannot write, on which each view is a table of its current rows, with `as_of`.

        It also has `VIEW_history`, `logs`, `events`, `findings`, `readings` and `series`.
        """

    def kept_open(self) -> AbstractContextManager[None]:
        """Within it connections are used again, which a process that stores all the time needs."""

    def record_sightings(self, sightings: Iterable[Mapping[str, Any]]) -> None:
        """Note where hosts are now. Each has `mac`, `device` and `interface`; `vlan`, `ip` and `hostname` if known."""

    def last_sighting(
        self, *, mac: str | None = None, ip: str | None = None, hostname: str | None = None
    ) -> dict[str, Any] | None:
        """The newest sighting that fits all that is given: its six keys, and `seen_at`, a datetime in UTC.

        A host name fits in any letter case, with or without its domain.
        """

    def read_state(self, name: str) -> Any:
        """The JSON value called `name`, or None."""

    def update_state(self, name: str, change: Callable[[Any], Any]) -> Any:
        """Replace the JSON value called `name` with `change(old)` in one step, and return the old one, None at first.

        Every other writer waits while `change` runs, so it must be quick and must not use the store.
        """
