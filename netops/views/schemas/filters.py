"""Packet filters. Access lists and firewalls are both written as chains of rules."""

from typing import Literal

from netops.views.record import Record, row_type

FilterTable = Literal["acl", "filter", "raw", "nat", "policy", "list"]
# continue: it counts, logs or marks. inspect: a feature decides, by means that are in no rule.
FilterAction = Literal[
    "accept", "drop", "jump", "return", "continue", "untrack", "translate", "reroute", "inspect", "member"
]
# The chains of the table `acl` that lead from an interface to its access list. No list's name has a space.
INBOUND, OUTBOUND = "interface in", "interface out"
# The chain of the table `acl` with what may stop a frame as it is switched, and is not judged.
BRIDGED = "bridged frames"


@row_type
class Filter(Record):
    """A rule of an access list or firewall, an access list on an interface, or a member of an address list.

    A match is terms with spaces between, which must all hold. In a term, commas mean or, and a leading `!` means not.
    """

    view = "filters"
    key = ("family", "table", "chain", "position")
    compact = ("table", "chain", "number", "action", "line")

    family: Literal["ipv4", "ipv6"] = "ipv4"
    table: FilterTable  # `policy` is policy routing and mangle, and `list` has the address lists
    chain: str  # the name of the chain or list
    position: int = 0  # its place in the chain, from 1
    number: int | None = None  # as the device numbers it
    action: FilterAction
    target: str | None = None  # the chain that it jumps to, or the feature that it hands the packet to
    protocol: str | None = None
    source: str | None = None  # prefixes, `first-last`, `address~wildcard`, `@list`, or `local` for the device's own
    destination: str | None = None
    source_port: str | None = None
    destination_port: str | None = None
    either_port: str | None = None
    icmp_type: str | None = None
    connection: str | None = None  # its state, and TCP flags
    in_interfaces: tuple[str, ...] | None = None  # with interface lists and negation worked out
    out_interfaces: tuple[str, ...] | None = None
    vlans: str | None = None  # those whose switched frames it sees, if not all
    selector: str | None = None  # an access list that must permit the packet
    unjudged: str | None = None  # the matches that Palapa cannot judge
    standard: bool = False  # of an access list that matches only the source
    implicit: bool = False  # the device has no line for it
    disabled: bool = False
    line: str
