"""What a check is made of. Each file in `rules/` holds some, and nothing else lists them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from netops.checks.finding import Finding
from netops.checks.index import NetworkIndex
from netops.checks.vendor import LogEvent
from netops.views.record import Record

Find = Callable[[NetworkIndex], Iterable[Finding]]
Pairs = Iterator[tuple[Finding, Finding]]  # an effect and its cause


@dataclass(frozen=True, eq=False)
class Check:
    """Put it above the function that yields its findings. Several checks may stand above one function."""

    name: str
    views: Sequence[type[Record]]  # a device on which one of these failed has not passed the check
    when: str  # for the reference: when it is a finding, with thresholds in backticks
    next_step: str
    also_reads: Sequence[type[Record]] = ()  # views that help it, and that it can do without
    # Views that it reads only from the devices for which a test holds, so that the others are sent nothing more.
    # A large sweep tries the test early, on one device and with no baseline, and reads the view if it holds.
    details: Mapping[type[Record], Callable[[NetworkIndex, str], bool]] = field(default_factory=dict)
    order: int = 1000  # among equally severe findings
    hardening: bool = False  # it runs only with --hardening
    follows_up: bool = False  # it runs after the others, to look closer at what is in `index.found`

    # What it can judge.
    reading: str = ""  # the kind of health reading that it judges
    kind: str = ""  # of the rows of its `details`, where it judges only one
    events: Sequence[LogEvent] = ()  # the log lines that it counts, for which it needs their age
    second_reading: bool = False  # it may rest on a second reading of a port's counters
    applies: Callable[[NetworkIndex, str], bool] | None = None  # to a device; by default, if it has one of the views
    obstacle: Callable[[NetworkIndex, str], str | None] | None = None  # a further reason why a device is not judged

    # Causes and effects.
    explains: Sequence[str] = ()  # the checks whose findings within its reach are its effects
    explained_by: Sequence[str] = ()  # the same, said from the effect's side
    reach: Literal["link", "device"] = "link"
    depth: int = 0  # of two causes of one effect, the deeper takes it
    seen_at_both_ends: bool = False  # of a link, so that one of the two findings is an effect
    session: bool = False  # it is about a routing session, which falls with a link or with the far device
    routed: bool = False  # it is about a missing route, to `far_device` or else the way out, and falls likewise
    # It stops routing: over its link, over all links of its device, or for what its device should pass on.
    cuts: Literal["", "link", "device", "transit"] = ""
    effects: Callable[[NetworkIndex, Sequence[Finding]], Pairs] | None = None  # for what `explains` cannot say

    # Of the hosts whose way passes its device, it harms only those of this kind.
    harms: Literal["", "wireless", "subscribers", "powered"] = ""

    # The life of a finding.
    one_for_each: Literal["subject", "link", "device"] = "subject"
    misses: str = ""  # the part of the baseline that is kept for as long as a finding stands on its absence
    needs_link: bool = False  # a port that is down hides the fault, and has not been mended
    compares_ends: bool = False  # so that it clears only if both were read
    is_gone: Callable[[NetworkIndex, Finding], bool] | None = None  # what must hold too, for one not found again

    def __call__(self, below: "Find | Rule") -> "Rule":
        return Rule(below.find, (self, *below.checks)) if isinstance(below, Rule) else Rule(below, (self,))


@dataclass(frozen=True)
class Rule:
    find: Find
    checks: tuple[Check, ...]
