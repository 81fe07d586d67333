"""The survey and the `show` operation."""

import csv
import io
import json
from collections import Counter
from types import SimpleNamespace

import pytest

from netops.errors import InputError
from netops.inventory import Inventory
from netops.job import Job
from netops.lab.campus import build_campus
from netops.lab.campus.faults import inject
from netops.operations import OPERATIONS
from netops.views import Survey
from netops.views.reader import readers_of
from netops.views.schemas import SCHEMAS, Arp, Config, Interface, Route
from netops.views.where import matcher
from palapa_tui.tables import plain_report
from tests.netops.views.direct import Canned, DirectNetwork, campus_network

SHOW = OPERATIONS["show"]
PORTS = """\
GigabitEthernet1/0/10 is up, line protocol is up (connected)
  Full-duplex, 1000Mb/s, media type is 10/100/1000BaseTX
  5 minute input rate 1600000 bits/sec, 200 packets/sec
GigabitEthernet1/0/2 is down, line protocol is down (notconnect)
GigabitEthernet1/0/1 is up, line protocol is up (connected)
  Half-duplex, 100Mb/s, media type is 10/100/1000BaseTX
"""
TRUNKS = """\
Port        Mode             Encapsulation  Status        Native vlan
Gi1/0/10    on               802.1q         trunking      1
Port        Vlans allowed on trunk
Gi1/0/10    1-4094
Port        Vlans allowed and active in management domain
Gi1/0/10    1,10-30
"""
ARP = """\
Protocol  Address          Age (min)  Hardware Addr   Type   Interface
Internet  10.0.0.10             200   001b.0caa.0bff  ARPA   Vlan10
Internet  10.0.1.9                3   001b.0c11.2233  ARPA   Vlan11
"""
SWITCH = {
    "show interfaces": PORTS,
    "show interfaces trunk": TRUNKS,
    "show ip arp": ARP,
    "show ipv6 neighbors": "IPv6 Address Age Link-layer Addr State Interface\n2001:DB8::A 0 001b.0c11.2233 REACH Vl11",
    "show ip route": "Default gateway is 10.0.0.1",
}
NEIGHBOR = "Neighbor ID Pri State Dead Time Address Interface\n10.0.0.2 1 FULL/DR 00:00:31 10.0.0.2 Vlan10"
OSPF = {
    "full": SWITCH | {"show ip ospf neighbor": NEIGHBOR},
    "idle": SWITCH | {"show ip ospf neighbor": ""},
    "plain": SWITCH,
    "odd": SWITCH | {"show ip ospf neighbor": "Neighbours: several"},
    "half": SWITCH | {"show ip ospf neighbor": NEIGHBOR, "show ipv6 ospf neighbor": "Neighbours: several"},
    "barred": SWITCH | {"show ip ospf neighbor": "Command authorization failed."},
    "deaf": {},
}


def show(view, outputs=None, **arguments):
    network = DirectNetwork([Canned("cisco_ios", each, name) for name, each in (outputs or {"sw": SWITCH}).items()])
    history = SimpleNamespace(save=lambda *_: [], warn=print)
    workspace = SimpleNamespace(
        inventory=Inventory(network.devices), network=network, history=history, global_options=[]
    )
    return SHOW.run(workspace, SHOW.with_defaults({"view": view, **arguments}), Job())


def test_the_operation_offers_every_view():
    assert SHOW.parameters[0].choices == tuple(SCHEMAS)
    for schema in SCHEMAS.values():
        assert {*schema.key, *schema.compact} <= set(schema.columns())
        assert set(schema.key) <= set(schema.stable_columns())


def test_each_command_is_sent_once_and_a_dead_device_is_tried_once():
    campus = build_campus()
    dead = inject(campus, "unreachable", "library-sw-1").device
    network = campus_network(campus)
    survey = Survey(network, [device for device in network.devices if device.platform == "cisco_ios"])
    survey.load(Arp, Route)
    tried = [sent for sent in network.sent if sent[0] == dead]
    views = [schema for schema in SCHEMAS.values() if schema in readers_of("cisco_ios")]
    survey.load(*views, Config)
    assert max(Counter(network.sent).values()) == 1
    assert [sent for sent in network.sent if sent[0] == dead] == tried
    assert {survey.view(schema).failures[dead].status for schema in views} == {"unreachable"}
    assert "show ip route vrf cameras" in [result.command for result in survey.view(Route).evidence("library-dist-1")]
    assert "hostname library-dist-1" in survey.view(Config).by_device["library-dist-1"][0].text
    assert list(survey.view(Interface).by_device) == [device.name for device in survey.devices if device.name != dead]


def test_lacking_empty_and_failed_are_kept_apart():
    statuses = {row["device"]: (row["status"], row["rows"]) for row in show("ospf", OSPF, status=True).rows}
    assert statuses == {
        "full": ("ok", 1),
        "idle": ("empty", 0),
        "plain": ("not_applicable", None),
        "half": ("partial", 1),
        **dict.fromkeys(["odd", "barred", "deaf"], ("failed", None)),
    }
    report = show("ospf", OSPF)
    assert (report.status, [row["device"] for row in report.rows]) == (1, ["full", "half"])
    assert "Empty on idle." in report.summary and "Not applicable on plain:" in report.summary
    *problems, hint = report.problems
    assert sorted(problem.split(":")[0] for problem in problems) == ["barred", "deaf", "half", "odd"]
    assert "palapa record" in hint
    assert show("ospf", {name: OSPF[name] for name in ("idle", "plain")}).status == 0


@pytest.mark.parametrize("view", [view for view, schema in SCHEMAS.items() if schema in readers_of("cisco_ios")])
def test_a_device_that_rejects_everything_has_failed(view):
    report = show(view, {"deaf": {}})
    assert (report.status, report.rows, "Not applicable" in report.summary) == (1, [], False)


@pytest.mark.parametrize(
    ("view", "where", "column", "expected"),
    [
        *(
            ("arp", where, "ip", ["10.0.0.10"])
            for where in ("mac=001B.0CAA.0BFF", "00-1b-0c-aa-0b-ff", "mac~0bff", "0bff", "age>3h", "ip=10.0.0.0/24")
        ),
        ("arp", "mac!=001b0caa0bff interface=vl11", "ip", ["10.0.1.9", "2001:db8::a"]),
        ("arp", "ip=2001:0DB8:0::000A", "ip", ["2001:db8::a"]),
        ("interfaces", "interface=gi1/0/1", "speed", [100]),
        ("interfaces", "Gi1/0/1", "speed", [100]),
        ("interfaces", "interface~gi1/0/1", "speed", [100, 1000]),
        ("interfaces", "'interface=Gig 1/0/10'", "speed", [1000]),
        ("interfaces", "speed<1G", "speed", [100]),
        ("counters", "rx_bps>1.5M rx_bps<1601k", "rx_bps", [1_600_000]),
        ("interfaces", "vlans=20", "speed", [1000]),
        ("interfaces", "vlans=31", "speed", []),
        ("interfaces", "state!=UP", "interface", ["GigabitEthernet1/0/2"]),
        ("routes", "prefix=192.0.2.7", "next_hop", ["10.0.0.1"]),
        ("routes", "prefix=192.0.2.0/24", "next_hop", []),
    ],
)
def test_where(view, where, column, expected):
    assert [row[column] for row in show(view, where=where).rows] == expected


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"where": "state=connected"}, "one of up, down"),
        ({"where": "stat=up"}, "Did you mean state"),
        ({"where": "mac=0bff"}, "mac~0bff"),
        ({"sort": "sped"}, "Did you mean speed"),
        ({"columns": "interface,nothing"}, "no column 'nothing'"),
    ],
)
def test_a_slip_is_named_before_any_login(arguments, said):
    with pytest.raises(InputError, match=said):
        SHOW.run(None, SHOW.with_defaults({"view": "interfaces", **arguments}), Job())


def test_sorting_and_columns():
    assert [row["interface"][15:] for row in show("interfaces").rows] == ["1/0/1", "1/0/2", "1/0/10"]
    assert show("interfaces", sort="-speed", columns="Speed").rows == [
        {"device": "sw", "speed": speed} for speed in (1000, 100, None)
    ]
    report = show("interfaces", where="kind=ethernet duplex=half")
    assert report.sections[0].columns == ["device", "interface", "state", "speed", "duplex", "kind"]
    assert tuple(report.rows[0]) == Interface.columns()


def test_people_read_durations_and_scripts_get_seconds():
    report = show("arp", where="age>0", columns="age")
    assert [row["age"] for row in report.rows] == [12_000, 180]
    assert plain_report(report).split()[-4:] == ["sw", "3h20m", "sw", "3m"]
    assert [matcher("age>200", ["age"])(row) for row in report.sections[0].rows] == [True, False]


def test_the_installed_command_over_ssh(palapa):
    done = palapa("--demo", "show", "poe", "-d", "library-dist-1,library-sw-1", "-w", "gi1/0/1", "--format", "json")
    assert [(row["device"], row["interface"]) for row in json.loads(done.stdout)] == [
        ("library-sw-1", "GigabitEthernet1/0/1")
    ]
    assert (done.returncode, "Not applicable on library-dist-1" in done.stderr) == (0, True)
    done = palapa("--demo", "show", "routes", "-d", "library-dist-1", "-c", "vrf,prefix", "--format", "csv")
    assert {row["vrf"] for row in csv.DictReader(io.StringIO(done.stdout))} == {"default", "cameras"}


def test_each_other_word_stands_for_one_view():
    view = SHOW.parameters[0]
    for meant, *words in view.synonyms:
        assert {SHOW.with_defaults({"view": word.upper()})["view"] for word in words} == {meant}
        assert not set(words) & set(view.choices)
