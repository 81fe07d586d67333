"""What the checks keep between runs: the lives of findings, silences, and each device's baseline."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

State = Literal["open", "acknowledged", "silenced", "cleared"]
Event = Literal["opened", "worse", "returned", "acknowledged", "cleared", "closed", "silenced", "unsilenced"]


@dataclass(frozen=True, slots=True)
class Life:
    """One finding, from first seen to cleared. One that soon comes back is the same finding. Times are Unix times."""

    number: int
    key: str  # the same for each sighting of one fault
    row: Mapping[str, Any]  # as `check` last gave it, without its effects
    first_seen: float
    last_seen: float
    opened_at: float  # when it last appeared
    cleared_at: float | None = None
    cause: int | None = None  # the number of the finding that it is an effect of
    scope: Sequence[str] = ()  # a silence of any of these devices covers it
    acknowledged: bool = False
    note: str = ""
    parts: Sequence[str] = ()
    worst: str = "ok"  # the severity that it must pass to be worse
    worst_parts: Sequence[str] = ()
    worst_at: float = 0
    returns: int = 0
    forerunners: int = 0  # times that it lately stood under other ids. They count as returns in what is told.
    longest_absence: float = 0
    checked_at: float = 0  # when a whole check last saw or cleared it, until the watcher's readings agree

    @property
    def id(self) -> str:
        return f"f{self.number}"

    @property
    def stands(self) -> bool:
        return self.cleared_at is None

    @property
    def sentence(self) -> str:
        place = f"{self.row['device']} {self.row['subject']}".strip()
        return f"[{self.row['check']}] {place}: {self.row['message']}"


@dataclass(frozen=True, slots=True)
class Silence:
    device: str
    selector: str  # as it was typed
    since: float
    until: float
    note: str = ""


@dataclass(frozen=True, slots=True)
class FindingEvent:
    time: float
    finding: str | None  # its id; a silence has none
    event: Event
    device: str
    far_device: str | None
    subject: str
    message: str

    @classmethod
    def of(cls, life: Life, event: Event, time: float, remark: str = "") -> "FindingEvent":
        row, words = life.row, f"{event} ({remark})" if remark else event
        message = f"{words}: {life.id} {row['severity']} [{row['check']}] {row['message']}"
        return cls(time, life.id, event, row["device"], row.get("far_device"), row["subject"], message)


@dataclass
class Lives:
    """The findings that stand or have lately cleared, and the silences in force."""

    by_number: dict[int, Life] = field(default_factory=dict)  # oldest first
    silences: Mapping[str, Silence] = field(default_factory=dict)  # by device
    checked: Mapping[str, float] = field(default_factory=dict)  # when the latest check of each device started
    last_number: int = 0
    events: list[FindingEvent] = field(default_factory=list)  # those still to be stored

    def by_key(self) -> dict[str, Life]:
        return {life.key: life for life in self.by_number.values()}

    def put(self, life: Life, event: Event | None = None, time: float = 0, remark: str = "") -> Life:
        self.by_number[life.number] = life
        self.last_number = max(self.last_number, life.number)
        self.events += [FindingEvent.of(life, event, time, remark)] if event else []
        return life

    def silence_of(self, life: Life) -> Silence | None:
        return next((self.silences[device] for device in life.scope if device in self.silences), None)

    def note(self, life: Life) -> str:
        silence = self.silence_of(life) if life.stands else None
        return (silence and silence.note) or life.note

    def state(self, life: Life) -> State:
        if not life.stands:
            return "cleared"
        return "silenced" if self.silence_of(life) else "acknowledged" if life.acknowledged else "open"


class Ledger(Protocol):
    """Safe to use from several threads and processes. Any method may raise StoreError."""

    def lives(self, now: float, since: float | None = None) -> Lives:
        """Those that stand, and those that cleared at `since` or later."""

    def update_lives(self, now: float, since: float | None, change: Callable[[Lives], None]) -> Lives:
        """Store what `change` puts in, in one step. It must be quick and must not use the store."""

    def events(
        self, since: float, until: float | None = None, devices: Collection[str] | None = None
    ) -> list[FindingEvent]:
        """Oldest first. An event of a link belongs to both its devices."""

    def set_silences(self, silences: Sequence[Silence], events: Sequence[FindingEvent]) -> None:
        """Each replaces the device's earlier one. To end one, give it an `until` that has come."""

    def checked(self) -> dict[str, float]:
        """When the latest check of each device started."""

    def baselines(self) -> dict[str, dict[str, Any]]:
        """For each device, the JSON value of each kind, and as `at` when its latest check started."""

    def update_baselines(self, changes: Mapping[str, Mapping[str, Any]], started: float, now: float) -> None:
        """Note that these devices were checked, and replace the kinds that are given, unless a later check has."""

    def forget_devices(self, devices: Collection[str]) -> None:
        """Drop their baselines."""
