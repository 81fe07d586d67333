"""The way back, and what else keeps a path from being complete."""

import pytest

from netops.errors import InputError
from netops.guard import check
from netops.inventory import Device
from netops.lab.campus import build_campus
from netops.questions.paths.endpoints import Endpoint
from netops.questions.paths.flow import parse_flow
from netops.questions.paths.probe import ping
from netops.results import CommandResult
from netops.views import Survey
from netops.views.schemas import Arp, Dhcp, Mac, Neighbor, Route
from netops.views.schemas.filters import Filter
from netops.views.schemas.forwarding import Forwarding
from netops.views.schemas.gateways import Gateway
from tests.netops.questions.support import Written, addressed, route
from tests.netops.questions.test_path import ask, ends, way
from tests.netops.views.direct import campus_network

PC, SERVER, OUTSIDE = "10.1.0.10", "10.2.0.20", "198.51.100.7"
TO_SERVER, TO_PC = route("a", "10.2.0.0/24", "10.0.0.2"), route("b", "10.1.0.0/24", "10.0.0.1")
OUT = (route("a", "0.0.0.0/0", "10.0.0.2"), route("b", "0.0.0.0/0", "192.0.2.1"))


def arp(device, interface, ip, mac=None):
    return Arp(device=device, interface=interface, ip=ip, mac=mac or f"02:00:00:00:00:{int(ip.split('.')[3]):02x}")


def sites(*more, without=None, lacking=(Mac, Neighbor)):
    """PC - a - b - SERVER, and a provider behind b."""
    rows = [
        *addressed("a", "lan", "10.1.0.1/24"), *addressed("a", "to-b", "10.0.0.1/30"),
        *addressed("b", "lan", "10.2.0.1/24"), *addressed("b", "to-a", "10.0.0.2/30"),
        *addressed("b", "isp", "192.0.2.2/30"), arp("b", "isp", "192.0.2.1"),
        arp("a", "lan", PC), arp("a", "to-b", "10.0.0.2"), arp("b", "lan", SERVER), arp("b", "to-a", "10.0.0.1"),
    ]  # fmt: skip
    return Written(*(row for row in rows if row != without), *more, lacking=lacking)


def test_a_path_is_complete_only_with_its_way_back():
    report = ask(sites(TO_SERVER, TO_PC), PC, SERVER)
    assert [(row["direction"], row["hop"], row["device"], row["status"]) for row in report.rows] == [
        ("forward", 1, "a", "ok"), ("forward", 2, "b", "reached"),
        ("return", 1, "b", "ok"), ("return", 2, "a", "reached"),
    ]  # fmt: skip
    assert "is complete" in report.summary and report.status == 0
    report = ask(sites(TO_SERVER), PC, SERVER)
    assert (ends(report), ends(report, "return"), report.status) == ({("b", "reached")}, {("b", "broken")}, 1)
    assert "breaks on the way back" in report.summary


def test_a_route_that_is_there_and_not_active_is_named():
    report = ask(sites(TO_SERVER, route("b", "0.0.0.0/0", "10.0.0.5", active=False)), PC, SERVER)
    assert "its static route 0.0.0.0/0 by 10.0.0.5 is not active" in report.summary and report.status == 1


def test_one_broken_branch_of_the_way_back_counts():
    spur = [*addressed("b", "to-c", "10.0.1.1/30"), *addressed("c", "to-b", "10.0.1.2/30")]
    report = ask(sites(TO_SERVER, TO_PC, *spur, route("b", "10.1.0.0/24", "10.0.1.2")), PC, SERVER)
    assert ends(report, "return") == {("a", "reached"), ("c", "broken")}


def test_traffic_from_outside_starts_where_it_comes_in():
    report = ask(sites(*OUT, TO_PC), PC, OUTSIDE)
    assert [(row["device"], row["in_interface"]) for row in way(report, "return")] == [("b", "isp"), ("a", "to-b")]
    assert ends(ask(sites(*OUT), PC, OUTSIDE), "return") == {("b", "broken")}
    report = ask(sites(*OUT, TO_PC), OUTSIDE, PC)
    assert (ends(report), ends(report, "return")) == ({("a", "reached")}, {("b", "left")})


def test_a_router_by_name_sends_from_an_address_that_gets_replies():
    survey = sites(TO_SERVER, *addressed("a", "lo", "10.255.0.1/32"))
    assert "from a (10.0.0.1) to 10.2.0.20 is complete" in ask(survey, "a", SERVER).summary
    assert ends(ask(survey, "10.255.0.1", SERVER), "return") == {("b", "broken")}


@pytest.mark.parametrize(
    ("options", "more", "words", "status"),
    [
        ({}, [Forwarding(device="b", enabled=False, line="no ip routing")], "At b, IP forwarding is off", 1),
        ({"without": arp("a", "to-b", "10.0.0.2")}, [], "Not checked on a: whether 10.0.0.2 answers", 0),
        ({"without": arp("b", "lan", SERVER)}, [], "has no ARP entry", 1),
        ({"lacking": (Arp, Mac, Neighbor)}, [], f"whether {SERVER} answers ARP", 0),
        ({"lacking": (Filter, Mac, Neighbor)}, [], "Not checked on a, b: filters", 0),
        ({}, [Dhcp(device="b", kind="lease", ip=SERVER, mac="02:00:00:00:00:99", state="bound")], "two hosts", 1),
        ({}, [route("b", "10.1.0.0/28", "192.0.2.1")], "leads out of the inventory", 1),
    ],
)
def test_what_is_not_complete(options, more, words, status):
    report = ask(sites(TO_SERVER, TO_PC, *more, **options), PC, SERVER)
    assert words in report.summary and "complete" not in report.summary
    assert report.status == status


def test_of_two_gateways_the_master_takes_the_traffic_and_either_delivers_the_reply():
    second = [
        *addressed("c", "lan", "10.1.0.2/24"), *addressed("c", "to-b", "10.0.1.2/30"), arp("c", "to-b", "10.0.1.1"),
        *addressed("b", "to-c", "10.0.1.1/30"), route("b", "10.1.0.0/24", "10.0.1.2"),
    ]  # fmt: skip
    assert ends(ask(sites(TO_SERVER, *second), PC, SERVER), "return") == {("c", "unknown")}
    second.append(arp("c", "lan", "10.1.0.1"))
    assert ends(ask(sites(TO_SERVER, *second), PC, SERVER), "return") == {("c", "reached")}
    master = Gateway(device="c", interface="lan", protocol="hsrp", group=1, state="master")
    assert ends(ask(sites(TO_SERVER, *second, master), PC, SERVER)) == {("c", "broken")}


def test_forwarding_is_not_needed_for_a_routers_own_address():
    survey = sites(TO_SERVER, TO_PC, Forwarding(device="b", enabled=False))
    assert "is complete" in ask(survey, PC, "10.2.0.1").summary


def test_an_aggregate_is_where_traffic_ends_and_a_blackhole_is_why():
    aggregate = Route(device="a", prefix="10.0.0.0/8", protocol="bgp", discard=True)
    assert ends(ask(sites(aggregate, TO_PC), PC, SERVER)) == {("a", "dropped"), ("b", "broken")}
    far = [
        *addressed("b", "to-c", "10.0.1.1/30", state="disabled"),
        *addressed("c", "to-b", "10.0.1.2/30", state="down"),
    ]
    report = ask(sites(aggregate, *far, *addressed("c", "lan", "10.3.0.1/24")), PC, "10.3.0.9")
    assert ends(report) == {("a", "dropped"), ("b", "broken")} and "to-c is shut down" in report.summary
    hole = route("a", "10.2.0.16/29", discard=True)
    assert ends(ask(sites(TO_SERVER, TO_PC, hole), PC, SERVER)) == {("a", "broken")}


@pytest.mark.parametrize(("beside", "is_named"), [(None, True), (24, True), (31, False)])
def test_a_router_whose_every_link_is_down_is_named_with_them(beside, is_named):
    rows = [
        Route(device="a", prefix="10.0.0.0/8", protocol="bgp", discard=True), *addressed("c", "lan", "10.3.0.1/24"),
        *addressed("b", "to-c", "10.0.1.1/30", state="down"), *addressed("c", "to-b", "10.0.1.2/30", state="down"),
    ]  # fmt: skip
    if beside:  # a management network, or a second link
        rows += [*addressed("b", "other", f"10.9.0.2/{beside}"), *addressed("c", "other", f"10.9.0.3/{beside}")]
    summary = ask(sites(*rows), PC, "10.3.0.9").summary
    assert ("every link to another router is down (to-b to b to-c)" in summary) == is_named


@pytest.mark.parametrize("typed", ["tcp", "443", "tcp/0", "udp/65536", "tcp/nonsense", "gre/1", "tcp/443;reload"])
def test_a_flow_that_is_none(typed):
    with pytest.raises(InputError, match="such as tcp/443"):
        parse_flow(typed)


def answering(text):
    return lambda device, command: CommandResult(device.name, command, "ok", text=text)


@pytest.mark.parametrize(
    ("routes", "percent", "verdict", "status"),
    [
        ((TO_SERVER, TO_PC), 100, "is complete", "ok"),
        ((TO_SERVER, TO_PC), 0, "fails the probe", "broken"),
        ((TO_SERVER,), 0, "breaks on the way back", "ok"),
        ((TO_SERVER,), 100, "breaks by the tables, which the probe does not confirm", "unknown"),
    ],
)
def test_a_probe_that_contradicts_the_tables_changes_the_verdict(routes, percent, verdict, status):
    report = ask(sites(*routes), PC, SERVER, probe=answering(f"Success rate is {percent} percent"))
    assert f"{SERVER} {verdict}: " in report.summary
    assert (report.rows[-1]["action"], report.rows[-1]["status"]) == ("probe", status)
    assert f"ping {SERVER} source 10.1.0.1 repeat 3" in report.summary


@pytest.mark.parametrize("kind", ["laptop", "camera"])
@pytest.mark.parametrize("site", ["library", "science", "dorm"])
def test_the_gateway_pings_from_its_own_address_and_vrf(site, kind):
    campus = build_campus()
    network = campus_network(campus)
    one, other, *_ = (each for each in campus.hosts if each.kind == kind and each.port.node.site == site)
    report = ask(
        Survey(network, network.devices), one.ip, other.ip, probe=lambda at, text: network.run([at], [text])[0]
    )
    *_, (device, command) = (each for each in network.sent if "ping" in each[1])
    assert (device, "cameras" in command) == (f"{site}-dist-1", kind == "camera")
    assert "was answered" in report.summary and report.status == 0


@pytest.mark.parametrize(
    ("text", "answered"),
    [
        (" 1  10.0.0.2 (10.0.0.2)  0.1 ms  0.1 ms  0.1 ms\n 2  files (10.2.0.20)  0.3 ms  0.2 ms  0.2 ms", True),
        (" 1  10.0.0.2 (10.0.0.2)  0.1 ms  0.1 ms  0.1 ms\n 2  * * *", False),
        ("Can't execute traceroute: No such file or directory", None),
    ],
)
def test_frr_probes_with_traceroute(text, answered):
    sent = ping(
        answering(f"traceroute to {SERVER} ({SERVER}), 30 hops max\n{text}"),
        Device("a", "", "frr"),
        Endpoint("a", PC),
        SERVER,
    )
    assert (sent.answered, check("frr", f"traceroute {SERVER}").decision) == (answered, "allow")


@pytest.mark.parametrize(
    ("entry", "percent", "words", "end", "status"),
    [
        (None, None, "it is idle or off", "unknown", 1),
        (None, 100, "is open as far as it was checked", "reached", 0),
        (None, 0, "fails the probe", "unknown", 1),
        (Arp(device="b", interface="lan", ip=SERVER, state="incomplete"), None, "does not answer ARP", "broken", 1),
    ],
)
def test_an_arp_entry_that_has_aged_out_is_no_break_and_a_probe_settles_it(entry, percent, words, end, status):
    survey = sites(TO_SERVER, TO_PC, *filter(None, [entry]), without=arp("b", "lan", SERVER))
    report = ask(survey, PC, SERVER, probe=None if percent is None else answering(f"Success rate is {percent} percent"))
    assert words in report.summary and ("b", end) in ends(report) and report.status == status
