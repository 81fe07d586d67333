"""What one subject asks of another. `navigation` answers, so no subject imports another's screens."""

from dataclasses import dataclass
from typing import Any

from textual.message import Message

from netops.report import Report
from palapa_tui.dashboard.calls.call import TracedCall


@dataclass
class Draft(Message):
    """Put `text` into the chat input, for the user to finish."""

    text: str


@dataclass
class Ask(Message):
    """Go back to the chat and send `text`. The model also gets `context`, which the chat does not show."""

    text: str
    context: str = ""


@dataclass
class OpenDevice(Message):
    name: str
    port: str = ""


@dataclass
class OpenPort(Message):
    """One port's page. `port` may be in any spelling."""

    device: str
    port: str


@dataclass
class OpenFindings(Message):
    """The stored findings on `devices`, with the cursor on the one whose id is `finding`. `check` reads them anew."""

    devices: str = "all"
    finding: str = ""
    check: bool = False


@dataclass
class OpenTimeline(Message):
    """What happened on `devices` since a Unix time, or in the last day, with the cursor on the event nearest `at`."""

    devices: str = "all"
    since: float | None = None
    at: float | None = None


@dataclass
class OpenPath(Message):
    """The hops between two hosts. Without both, the user is asked for them."""

    source: str = ""
    destination: str = ""


@dataclass
class SilenceDevices(Message):
    """Ask for how long, and why, to silence the devices of a selector such as `site=north`."""

    devices: str


@dataclass
class OpenOperation(Message):
    name: str
    arguments: dict[str, Any]


@dataclass
class OpenReport(Message):
    report: Report
    as_table: bool = False  # even if it has a screen of its own


@dataclass
class OpenCall(Message):
    call: TracedCall
    device: str = ""


@dataclass
class OpenDiscovery(Message):
    """Build the inventory from the neighbours of `seed`, a device or an address. The form asks for what is missing."""

    seed: str = ""
    within: str = ""
