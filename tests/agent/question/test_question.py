from datetime import datetime

import pytest

from agent.messages import Message
from agent.question.follow_ups import in_conversation
from agent.question.names import Names
from agent.question.question import LONGEST, take_apart
from agent.tools.near_misses import choice_meant, devices_meant
from netops.inventory import Device, Inventory
from netops.operations import OPERATIONS

DEVICES = [
    Device("gw-1", "192.0.2.1", "mikrotik_routeros", site="HQ", role="edge"),
    Device("annex-sw-1", "192.0.2.2", "ruckus_fastiron", site="North Annex", role="access"),
    Device("annex-sw-2", "192.0.2.3", "cisco_ios", site="North Annex", role="access"),
    Device("Library-N9K", "192.0.2.4", "cisco_nxos", site="library", role="core"),
]
NAMES = Names(DEVICES)
NOW = datetime.fromisoformat("2031-03-12T14:20")  # a Wednesday


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is GW-1's fan ok?", {"devices": ["gw-1"]}),
        ("uptime of annex switch 2 and gw1.example.net", {"devices": ["annex-sw-2", "gw-1"]}),
        ("what is 192.0.2.3", {"devices": ["annex-sw-2"], "hosts": []}),
        ("anex-sw-1 version", {"devices": ["annex-sw-1"], "corrected": {"anex-sw-1": "annex-sw-1"}}),
        ("annex-sw-3 version", {"devices": [], "unknown": {"annex-sw-3": ["annex-sw-1", "annex-sw-2"]}}),
        ("where is annex-ap-1", {"devices": [], "hosts": ["annex-ap-1"]}),
        (
            "Cisco gear in the north annex",
            {"groups": {"site": ["North Annex"], "platform": ["cisco_ios", "cisco_nxos"]}},
        ),
        ("ada masalah di perpustakaan?", {"groups": {"site": ["library"]}, "language": "Indonesian"}),
        ("access ports on the access switches", {"groups": {"role": ["access"]}}),
        ("is the access point up", {"groups": {}}),
        ("Is Gi 1/0/7 or port 12 in VLAN 30, 40?", {"ports": ["gi1/0/7", "12"], "vlans": [30, 40]}),
        ("from 0011.22AA.bb01 to 2001:db8::5", {"ends": ["0011.22aa.bb01", "2001:db8::5"]}),
        ("who routes 10.8.0.0/16", {"networks": ["10.8.0.0/16"], "hosts": []}),
        ("how many C9300-48P", {"hosts": []}),
        ("which boxes are not Cisco", {"groups": {"platform": ["mikrotik_routeros", "ruckus_fastiron"]}}),
        ("INC-2291: find SEP0011AABBCC01", {"hosts": ["sep0011aabbcc01"]}),
        ("faults outside the north annex", {"groups": {"site": ["HQ", "library"]}}),
        ("CPU of all apart from gw-1", {"devices": ["annex-sw-1", "annex-sw-2", "Library-N9K"]}),
        ("no network in room 12", {"hosts": ["room 12"]}),
        ("who runs 15.2(7)E9", {"ports": [], "unread_words": ["15.2(7)e9"]}),
        ("Welche Version hat gw-1?", {"language": ""}),
    ],
)
def test_subjects(text, expected):
    question = take_apart(text, NAMES, NOW)
    assert {name: getattr(question, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "since", "until"),
    [
        ("was it full at nine", "12 09:00", "12 09:00"),
        ("at 3pm", "11 15:00", "11 15:00"),
        ("at 11 last night", "11 23:00", "11 23:00"),
        ("last night at 2:30", "12 02:30", "12 02:30"),
        ("yesterday at 09:15", "11 09:15", "11 09:15"),
        ("kemarin jam 4 sore", "11 16:00", "11 16:00"),
        ("overnight", "11 18:00", "12 08:00"),
        ("in the last two hours", "12 12:20", "12 14:20"),
        ("3 jam terakhir", "12 11:20", "12 14:20"),
        ("20 minutes ago", "12 14:00", "12 14:00"),
        ("since yesterday", "11 00:00", "12 14:20"),
        ("on Monday", "10 00:00", "11 00:00"),
        ("between 2 and 4 am", "12 02:00", "12 04:00"),
        ("on 2031-03-02", "02 00:00", "03 00:00"),
        ("on the 2nd of March", "02 00:00", "03 00:00"),
        ("in the last half hour", "12 13:50", "12 14:20"),
    ],
)
def test_times(text, since, until):
    assert [f"{each:%d %H:%M}" for each in take_apart(text, NAMES, NOW).when] == [since, until]


@pytest.mark.parametrize(
    "text",
    ["ports at 100 Mbit/s", "idle for 90 days", "at 10.0.0.9", "at 25:00", "above 80%", "we will cut it at noon"],
)
def test_what_only_looks_like_a_time(text):
    assert take_apart(text, NAMES, NOW).when is None


def test_a_long_paste_is_not_taken_apart():
    assert not take_apart("gw-1 " * LONGEST, NAMES).terms


@pytest.mark.parametrize(
    ("earlier", "answer", "text", "devices", "concepts"),
    [
        ("How many free ports on gw-1?", "3.", "and on annex-sw-1?", ["annex-sw-1"], {"count", "free", "port"}),
        ("Versi gw-1?", "7.1", "kalau annex-sw-2?", ["annex-sw-2"], {"version"}),
        ("What version is gw-1?", "7.1", "and its serial?", ["gw-1"], {"serial"}),
        ("Where is pc-7?", "On annex-sw-1.", "What software is that switch on?", ["annex-sw-1"], {"version"}),
        ("What version is gw-1?", "7.1", "memory too", ["gw-1"], {"memory"}),
        ("Version of annex-sw-1", "9", "and sw-2?", ["annex-sw-2"], {"version"}),
        ("Version of annex-sw-1", "9", "and the other one?", ["annex-sw-2"], {"version"}),
        ("Errors on gw-1?", "gw-1 ether2: errors 4.", "what is at the far end?", ["gw-1"], {"neighbor"}),
        ("Which switch is hottest?", "annex-sw-2, at 60 C.", "What model is it?", ["annex-sw-2"], {"model"}),
        ("What version is gw-1?", "7.1", "Which ports that are down are trunks?", [], {"port", "down"}),
        ("What version is gw-1?", "7.1", "How many VLANs are there?", [], {"vlan", "count"}),
    ],
)
def test_follow_ups(earlier, answer, text, devices, concepts):
    question = in_conversation(text, [Message("user", earlier), Message("assistant", answer)], NAMES)
    assert list(question.devices) == devices
    assert all(map(question.has, concepts))
    assert question.has("version") == ("version" in concepts)


@pytest.mark.parametrize(
    ("written", "view"),
    [
        ("ospf-adjacency", "ospf"),
        ("BGP neighbors", "bgp"),
        ("interface_counters", "counters"),
        ("ntp-peers", "ntp-peers"),
    ],
)
def test_a_near_view(written, view):
    assert choice_meant(OPERATIONS["show"].parameters[0], written) == view


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Ruckus", ["annex-sw-1"]),
        ("cisco switches", ["annex-sw-2", "Library-N9K"]),
        ("North Annex, GW 1", ["gw-1", "annex-sw-1", "annex-sw-2"]),
        ("edge", ["gw-1"]),
    ],
)
def test_a_near_selector(written, names):
    inventory = Inventory(DEVICES)
    assert [device.name for device in inventory.select(devices_meant(inventory, written))] == names
