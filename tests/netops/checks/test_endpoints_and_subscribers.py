"""Access points, phones and cameras, subscribers and stacks: what is a finding, what is not, and what `find` says."""

import pytest

from netops.history.surveys import StoreSurvey
from netops.lab.campus.faults import clear, inject
from netops.lab.campus.faults.edit import Edit
from netops.lab.campus.faults.services import unplug
from netops.lab.campus.model import Host
from netops.questions.find import find
from netops.questions.hosts import parse_target
from netops.questions.logouts import logouts
from netops.questions.powered import kind_heard, kind_in
from netops.questions.whereabouts import Whereabouts
from netops.views.schemas import Log, Neighbor
from tests.netops.checks.bench import Bench

IOS, ICX, ROS, CONTROLLER = "library-sw-1", "library-sw-2", "dorm-sw-1", "dorm-dist-1"
DAY = 86_400


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def sockets(bench, device, kind):
    return [port for port in bench.campus.nodes[device].ports if port.hosts and port.hosts[0].kind == kind]


def pull(bench, port, age=600):
    """A device that draws no power leaves no line about PoE."""
    edit = Edit(bench.campus, age)
    if port.watts:
        unplug(edit, port)
    else:
        edit.take_down(port, cut=True)
    bench.campus.refresh()
    return edit


def told(bench, *devices):
    return [(top.check, top.subject, *(each.check for each in top.effects)) for top in bench.findings(devices)]


def ask(bench, text, *devices):
    survey = StoreSurvey(bench.network, bench.history, [each for each in bench.devices if each.name in devices])
    report = find(survey, Whereabouts(bench.history, survey), parse_target(text))
    assert not report.problems
    return report.rows[0], report.summary


@pytest.mark.parametrize(
    ("description", "kind"),
    [
        *((each, "access point") for each in ("AP-Lobby", "wap12", "Hall_AP_3", "Access Point 2F", "UniFi attic")),
        *((each, "camera") for each in ("CAM07 car park", "cctv-gate")),
        *((each, None) for each in ("Laptop", "AP clerk", "Cam's desk", "Cameron", "SAP server", "campus", "apt 4")),
    ],
)
def test_what_a_description_names(description, kind):
    assert kind_in(description) == kind


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Ubuntu 24.04 LTS Linux 6.8.0", None),
        ("MikroTik RouterOS 7.18 CRS326-24G-2S+", None),
        ("U6-Pro", "access point"),
    ],
)
def test_not_all_that_announces_a_radio_is_an_access_point(said, kind):
    assert kind_heard(Neighbor(device="sw", interface="1", description=said, capabilities=("bridge", "ap"))) == kind


@pytest.mark.parametrize("device", [IOS, ICX, ROS])
def test_a_first_run_tells_a_dead_access_point_from_a_laptop_and_from_unused_ports(bench, device):
    dead, retired = sockets(bench, device, "ap")
    next(port for port in bench.campus.nodes[device].ports if port.unused).description = "attic-ap-9"
    pull(bench, dead), pull(bench, retired, 20 * DAY), pull(bench, sockets(bench, device, "pc")[0])
    row, summary = ask(bench, dead.description, device)
    assert (row["place"], row["last_interface"], row["poe"]) == ("gone", dead.name, "searching")
    assert row["last_seen"] and "draws no power" in summary
    (top,) = bench.findings([device])
    assert (top.check, top.subject) == ("endpoint-down", dead.name)
    assert f"access point {dead.description} is gone" in top.message and "10 minutes ago" in top.message


def test_earlier_runs_know_what_no_description_says_and_the_finding_stands_until_the_port_is_shut(bench):
    for port in bench.campus.nodes[ROS].ports:
        port.description = ""
    (ap, _), (camera,) = sockets(bench, ROS, "ap"), sockets(bench, ROS, "camera")
    assert told(bench, ROS) == []
    bench.now += 3600
    pull(bench, ap), pull(bench, camera)
    first, second = bench.findings([ROS])
    assert "access point dorm-ap-1 is gone" in first.message and "drew 13.8 W" in first.message
    assert second.message.startswith("powered device is gone")
    assert ask(bench, "dorm-ap-1", ROS)[0]["last_interface"] == ap.name
    bench.now += 30 * DAY
    camera.shut = True
    assert told(bench, ROS) == [("endpoint-down", ap.name)]


def test_a_phone_that_moved_is_not_gone_and_an_access_point_that_hangs_is(bench):
    assert told(bench, ICX) == []
    phone, ap = sockets(bench, ICX, "phone")[0], sockets(bench, ICX, "ap")[0]
    other = next(port for port in bench.campus.nodes[ICX].ports if port.unused)
    other.hosts, other.watts, other.voice_vlan = phone.hosts, phone.watts, phone.voice_vlan
    pull(bench, phone)
    ap.hosts = (Host("", "static", ap.hosts[0].mac, "", ap.vlan, ap),)
    assert told(bench, ICX) == []  # it has only stopped announcing itself
    bench.rewrite(ICX, lambda command, reply: reply.replace(f" {ap.name} ", " 1/1/40 ") if "mac-" in command else reply)
    (top,) = bench.findings([ICX])
    assert top.subject == ap.name and "sends nothing" in top.message


def test_a_device_that_leaves_every_night_is_not_always_on(bench):
    (camera,) = sockets(bench, ROS, "camera")
    nights = []
    for _ in range(4):
        edit = pull(bench, camera)
        nights.append(len(told(bench, ROS)))
        bench.now += DAY
        edit.undo()
        bench.campus.refresh()
        assert told(bench, ROS) == []
    assert nights == [1, 1, 1, 0]


def test_many_at_once_fall_under_their_switch_or_its_budget(bench):
    inject(bench.campus, "many-endpoints-down", ICX)
    for port in sockets(bench, IOS, "ap"):
        Edit(bench.campus).take_down(port, poe_fault="denied")
    assert told(bench, IOS, ICX) == [
        ("many-endpoints-down", "", *["endpoint-down"] * 5),
        ("poe-budget", "GigabitEthernet1/0/1", "endpoint-down", "endpoint-down"),
    ]


def test_what_a_lost_stack_member_had_falls_under_it(bench):
    port = bench.campus.nodes["library-dist-1"].ports[-1]
    port.hosts, port.description = (Host("", "static", "02000000aa01", "", 1, port),), "roof-cam-1"
    inject(bench.campus, "stack-member-missing", "library-dist-1")
    assert told(bench, "library-dist-1") == [("stack-member-missing", "unit 2", "endpoint-down")]


@pytest.mark.parametrize(("label", "severities"), [("", []), ("Room 204", ["warning"])])
def test_a_member_that_is_only_provisioned_counts_if_its_ports_are_in_use(bench, label, severities):
    node = bench.campus.nodes["library-dist-1"]
    node.member_lost, node.ports[-1].description = True, label
    bench.rewrite(node.name, lambda command, reply: reply.replace("Removed", "Provisioned"))
    assert [top.severity for top in bench.findings([node.name])] == severities


def test_a_managed_access_point_falls_under_its_port_and_is_kept_while_its_controller_is_unread(bench):
    fault = inject(bench.campus, "endpoint-down", ROS)
    assert told(bench, ROS, CONTROLLER) == [("endpoint-down", fault.subject, "managed-ap-gone")]
    clear(bench.campus, fault)
    undo = bench.rewrite(CONTROLLER, lambda command, reply: "?? 12" if "remote-cap" in command else reply)
    run = bench.check([CONTROLLER])
    assert ("managed-ap-gone", CONTROLLER) in run.obstacles and f"managed-ap-gone\t{CONTROLLER}\tdorm-ap-1" in standing(
        run
    )
    undo()
    assert not [key for key in standing(bench.check([CONTROLLER])) if key.startswith("managed")]


def standing(run):
    return [key for key, life in run.lives.by_key().items() if not life.cleared_at]


def test_an_access_point_whose_interfaces_went_with_it_is_known_from_an_earlier_run(bench):
    node = bench.campus.nodes[CONTROLLER]
    assert told(bench, CONTROLLER) == []
    node.access_points = node.access_points[1:]
    assert told(bench, CONTROLLER) == [("managed-ap-gone", "dorm-ap-1")]
    assert bench.findings([CONTROLLER], relearn=True) == [] == bench.findings([CONTROLLER])


def test_dropped_sessions_and_a_silent_radius_are_found_without_a_log(bench):
    bench.rewrite(CONTROLLER, lambda command, reply: "" if command.startswith("/log") else reply)
    assert told(bench, CONTROLLER) == []
    faults = [inject(bench.campus, name, CONTROLLER) for name in ("sessions-dropped", "radius-timeout")]
    assert told(bench, CONTROLLER) == [("sessions-dropped", ""), ("radius-timeout", "")] == told(bench, CONTROLLER)
    for fault in faults:
        clear(bench.campus, fault)
    assert told(bench, CONTROLLER) == []


@pytest.mark.parametrize(
    ("topic", "message", "expected"),
    [
        ("pppoe,ppp,info", "<pppoe-ana@isp>: terminating... - hungup", [("ana@isp", "hungup", False)]),
        ("pppoe,ppp,info,account", "flat 4 logged out, 61 200 300 4 5", [("flat 4", None, False)]),
        ("pppoe,ppp,error", "<0a1f>: user ana authentication failed", [("ana", "authentication failed", True)]),
        ("hotspot,info,debug", "v7 (10.5.0.9): logged out: keepalive timeout", [("v7", "keepalive timeout", False)]),
        ("pppoe,ppp,info", "pppoe-out1: terminating... - disconnected", []),
        ("system,info,account", "user admin logged out from 192.0.2.1 via ssh", []),
    ],
)
def test_what_the_log_says_of_a_subscriber(topic, message, expected):
    found = logouts([Log(device="r", topic=topic, message=message)])
    assert [(each.user, each.reason, each.refused) for each in found] == expected


def test_find_takes_a_subscriber_online_or_not_and_follows_a_client_to_its_radio(bench):
    devices = (CONTROLLER, ROS, "edge-1")
    row, _ = ask(bench, "Dorm-Room-101", *devices)
    assert (row["place"], row["device"], row["service"], row["ip"]) == ("session", CONTROLLER, "pppoe", "100.64.1.13")
    row, _ = ask(bench, "dorm-room-117", *devices)
    assert (row["state"], row["reason"]) == ("offline", "peer is not responding") and row["last_seen"]
    bench.rewrite("edge-1", lambda command, reply: "" if command.startswith("/log") else reply)
    assert ask(bench, "dalia", "edge-1")[0]["reason"] == "hung-up"
    # This one leaves no trace on its router, and only an earlier reading has it.
    del bench.campus.nodes[CONTROLLER].sessions[0]
    assert "dorm-guest-1 is offline. They were last seen on" in ask(bench, "dorm-guest-1", CONTROLLER)[1]
    port = sockets(bench, ROS, "ap")[0]
    row, _ = ask(bench, port.hosts[1].name, *devices)
    assert (row["interface"], row["ap"], row["ssid"]) == (port.name, "dorm-ap-1", "campus") and row["signal"] < -40


def test_the_log_names_an_access_point_that_left_and_uptimes_show_sessions_that_came_back(bench):
    lines = [
        "attic-ap@192.0.2.7 joined",
        "disconnected attic-ap@192.0.2.7, connection interrupted",
        "disconnected dorm-ap-1@10.3.2.10, connection interrupted",  # it is back
        "02:00:00:00:0A:01@cafe-2g disconnected, extensive data loss",  # a client
        "disconnected from core@192.0.2.1, failed to connect",  # this device, as an access point
    ]
    log = "\n".join(f" 00:00:00 caps,info {line}" for line in lines)
    bench.rewrite(CONTROLLER, lambda command, reply: log if command.startswith("/log") else reply)
    for session in bench.campus.nodes[CONTROLLER].sessions:
        session.since = bench.now - 100
    assert told(bench, CONTROLLER) == [("sessions-dropped", ""), ("managed-ap-gone", "attic-ap")]
