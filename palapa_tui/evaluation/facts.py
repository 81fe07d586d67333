"""The right answers, worked out from the campus model. No output of a device and no parser has a part in them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from math import ceil

from netops.lab.campus.hardware import FASTIRON, IOS, ROUTEROS
from netops.lab.campus.model import DNS_SERVER, NTP_SERVER, SYSLOG_SERVER, Host, Node, Port
from palapa_tui.demo.day import Day, Fault
from palapa_tui.evaluation.expected import Amount, Expected, Moment, Place, Top, Values
from palapa_tui.evaluation.setups import Subject, port_of

Fact = Callable[[Subject], list[Expected]]
FACTS: dict[str, Fact] = {}

_DAY = 86_400
_FREE = (
    r"\b(?:free|spare|unused|available|empty|open|left|remain\w*|down|unplugged|disconnected|notconnect"
    r"|not (?:in use|used|connected)|nothing|kosong|tersedia|bebas|(?:ter)?sisa|(?:tidak|belum) (?:ter|di)\w+)\b"
)
_USED = r"\b(?:in use|used|taken|occupied|connected|up|active|leased|leases|handed out|bound|terpakai|digunakan)\b"
_VENDORS = {IOS: r"cisco\w*|\bios\b", ROUTEROS: r"mikrotik\w*|routeros", "": r"ruckus\w*|fastiron"}


def _fact(work_out: Fact) -> Fact:
    FACTS[work_out.__name__] = work_out
    return work_out


def _about(*nodes: Node) -> Values:
    """A true value is no answer if it is said of another device."""
    return Values("device", beside=[node.name for node in nodes])


def _around(number: float, off: int) -> range:
    return range(round(number) - off, round(number) + off + 1)


def _ends(*ports: Port | None) -> list[tuple[str, str]]:
    return [(port.node.name, port.name) for port in ports if port]


def _place(subject: Subject, host: Host) -> list[Expected]:
    assert host.port
    switch = host.port.node
    assert switch.gateway
    building = [node for node in subject.setup.nodes if node.site == switch.site]
    trunks = [port.name for node in building for port in node.interfaces if port.peer]
    return [Place(_ends(host.port)), _about(switch, switch.gateway.node), Values("port", [host.port.name], trunks)]


def _version(node: Node) -> list[Expected]:
    return [Values("version", [node.hardware.version]), Values("vendor", beside=[node.platform]), _about(node)]


def _address(node: Node, address: str, *beside: str) -> list[Expected]:
    return [Values("ip", [address], [node.ip, *beside]), _about(node)]


def _those(subject: Subject, fits: Callable[[Node], object]) -> Values:
    return Values("device", [node.name for node in subject.setup.nodes if fits(node)])


def _how_many(subject: Subject, platform: str) -> list[Expected]:
    nodes = [node for node in subject.setup.nodes if node.platform == platform]
    others = "|".join(words for each, words in _VENDORS.items() if each != platform)
    return [Amount([len(nodes)], _VENDORS[platform], others), _about(*nodes)]


def _top(subject: Subject, figure: Amount, *measures: Callable[[Node], float], tie: float = 0) -> list[Expected]:
    """The winner by any of the `measures` will do. Those within `tie` of it look the same in what a device prints."""
    winners: list[str] = []
    figures: list[int] = []
    for measure in measures:
        most = max(map(measure, subject.setup.nodes))
        winners += [node.name for node in subject.setup.nodes if measure(node) >= most - tie]
        figures += _around(most, ceil(tie))
    return [Top(winners, replace(figure, right=figures))]


def _days_up(subject: Subject, node: Node) -> float:
    return (subject.setup.campus.clock() - node.booted) / _DAY


def _days(right: Collection[int] = ()) -> Amount:
    return Amount(right, r"\bdays?\b|^d\b", r"\b(?:hours?|minutes?|seconds?|months?)\b|^ ?(?:h|m|min)\b")


@_fact
def place(subject: Subject) -> list[Expected]:
    return _place(subject, subject.host)


@_fact
def second_place(subject: Subject) -> list[Expected]:
    return _place(subject, subject.second_host)


@_fact
def version(subject: Subject) -> list[Expected]:
    return _version(subject.device)


@_fact
def other_version(subject: Subject) -> list[Expected]:
    return _version(subject.other)


@_fact
def serial(subject: Subject) -> list[Expected]:
    return [Values("serial", [subject.device.serial]), _about(subject.device)]


@_fact
def mac(subject: Subject) -> list[Expected]:
    written = ":".join(subject.host.mac[at : at + 2] for at in range(0, 12, 2))
    return [Values("mac", [written]), _about(subject.device, subject.router)]


@_fact
def vlan(subject: Subject) -> list[Expected]:
    return [Values("vlan", [str(subject.host.vlan)]), _about(subject.device, subject.router)]


@_fact
def uptime(subject: Subject) -> list[Expected]:
    return [_days(_around(_days_up(subject, subject.device), 1)), _about(subject.device)]


@_fact
def provider(subject: Subject) -> list[Expected]:
    edge = next(node for node in subject.setup.nodes if node.bgp)
    assert edge.bgp
    return _address(edge, edge.bgp.ip, edge.bgp.port.ip)


@_fact
def spare_ports(subject: Subject) -> list[Expected]:
    node = subject.device
    spare = sum(port.unused for port in node.ports)
    used = range(len(node.ports) - spare, len(node.interfaces) - spare + 1)  # with or without the logical ones
    return [Amount([spare], _FREE, _USED, used), _about(node)]


@_fact
def leases(subject: Subject) -> list[Expected]:
    pool = next(pool for pool in subject.router.pools if pool.name == "wifi")
    return [Amount([len(pool.leases)], _USED, _FREE, [pool.size - len(pool.leases)]), _about(subject.router)]


@_fact
def mikrotiks(subject: Subject) -> list[Expected]:
    return _how_many(subject, ROUTEROS)


@_fact
def ciscos(subject: Subject) -> list[Expected]:
    return _how_many(subject, IOS)


@_fact
def most_macs(subject: Subject) -> list[Expected]:
    def learnt(node: Node) -> int:
        return len(subject.setup.campus.switching.macs(node))

    def listed(node: Node) -> int:
        """IOS and RouterOS also list the address of each of their own VLAN interfaces."""
        return learnt(node) + (0 if node.platform == FASTIRON else sum(port.kind == "vlan" for port in node.virtuals))

    return _top(subject, Amount((), r"macs?\b|entries|addresses"), learnt, listed)


@_fact
def fullest_memory(subject: Subject) -> list[Expected]:
    percent = Amount((), r"^ ?%(?! (?:free|avail))", r"free|avail|[kmg]i?b\b")
    return _top(subject, percent, lambda node: node.memory_percent)


@_fact
def longest_up(subject: Subject) -> list[Expected]:
    return _top(subject, _days(), lambda node: _days_up(subject, node), tie=1 / 24)


@_fact
def same_version(subject: Subject) -> list[Expected]:
    return [_those(subject, lambda node: node.hardware.version == subject.device.hardware.version), Values("version")]


@_fact
def same_model(subject: Subject) -> list[Expected]:
    return [_those(subject, lambda node: node.hardware.model == subject.router.hardware.model)]


@_fact
def ntp(subject: Subject) -> list[Expected]:
    return _address(subject.device, subject.device.ntp_server)


@_fact
def odd_ntp(subject: Subject) -> list[Expected]:
    node = subject.setup.campus.nodes[subject.setup.standing_fault("odd-ntp").device]
    return _address(node, node.ntp_server, NTP_SERVER)


@_fact
def syslog(subject: Subject) -> list[Expected]:
    return _address(subject.router, SYSLOG_SERVER)


@_fact
def dns(subject: Subject) -> list[Expected]:
    return _address(subject.device, DNS_SERVER)


@_fact
def telnet(subject: Subject) -> list[Expected]:
    return [_those(subject, lambda node: node.telnet)]


def _day(subject: Subject) -> Day:
    assert subject.setup.day
    return subject.setup.day


def _link(subject: Subject, fault: Fault) -> tuple[Port, Port]:
    port = port_of(subject.setup.campus, fault.device, fault.port)
    assert port.peer
    return port, port.peer


@_fact
def outage_start(subject: Subject) -> list[Expected]:
    day = _day(subject)
    fault, since, until = day.outage
    assert until
    moment = Moment(since, [until, day.end, subject.setup.campus.clock()])
    return [moment, _about(*(port.node for port in _link(subject, fault)))]


@_fact
def outage_length(subject: Subject) -> list[Expected]:
    fault, since, until = _day(subject).outage
    assert until
    minutes = Amount(_around((until - since) / 60, 1), r"\bmin(?:ute)?s?\b|^ ?m\b", r"\b(?:hours?|h|seconds?|s)\b")
    return [minutes, _about(*(port.node for port in _link(subject, fault)))]


@_fact
def edited_device(subject: Subject) -> list[Expected]:
    """The smaller MTU behind the stuck adjacency is an edit too, though no log tells of it."""
    lowered_mtu = subject.setup.standing_fault("ospf-not-full").device
    return [Values("device", [_day(subject).config_edit.device], [lowered_mtu])]


@_fact
def edited_port(subject: Subject) -> list[Expected]:
    return [Values("port", [_day(subject).config_edit.port]), _about()]


@_fact
def former_port(subject: Subject) -> list[Expected]:
    move = _day(subject).move
    return [Values("port", [move.old_port], [move.new_port]), Values("device", beside=[move.device])]


@_fact
def full_link(subject: Subject) -> list[Expected]:
    ends = _link(subject, _day(subject).full_uplink.fault)
    return [Place(_ends(*ends)), Values("port", beside=[end.name for end in ends]), _about(*(end.node for end in ends))]
