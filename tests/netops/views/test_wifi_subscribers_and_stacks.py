"""The readers of Wi-Fi, subscribers and stacks, on outputs in the shapes that devices print."""

import pytest

from netops.credentials import Credentials
from netops.inventory import Device, Inventory
from netops.lab.campus import build_campus
from netops.network import Network
from netops.platforms.mikrotik_routeros.views.menus import INTERFACES
from netops.recording.player import Player
from netops.recording.recording import Exchange, RecordedDevice, Recording
from netops.settings import NetworkSettings
from netops.transport import Reply
from netops.views import Survey
from netops.views.schemas import SCHEMAS, Config
from tests.netops.views.direct import Canned, DirectNetwork, campus_network, canned_view

ROUTEROS = "mikrotik_routeros"
WIFI = {
    INTERFACES: ' 0  R name="ether1" type="ether"\n\n 1    name="hall-5g" type="wifi"\n',
    "/interface wifi print without-paging": """\
Flags: M - MASTER; D - DYNAMIC; B - BOUND; X - DISABLED, I - INACTIVE, R - RUNNING
Columns: NAME, MASTER-INTERFACE, CONFIGURATION.SSID
#      NAME        MASTER-INTERFACE  CONFIGURATION.SSID
;;; operated by CAP 192.0.2.7, traffic processing on CAP
0 MDB  hall-5g                       Staff net
1  DB  hall-guest  hall-5g           Guests
2 M  I attic-2g                      Staff net
3 M BR wifi1                         Staff net
""",
    "/interface wifi radio print without-paging": """\
Flags: L - LOCAL
Columns: CAP, RADIO-MAC, INTERFACE
#   CAP                RADIO-MAC          INTERFACE
0 L                    02:00:00:00:01:02  wifi1
1   Hall AP@192.0.2.7  02:00:00:00:07:03  hall-5g
""",
    "/interface wifi registration-table print without-paging": """\
Flags: A - AUTHORIZED
Columns: INTERFACE, SSID, MAC-ADDRESS, UPTIME, LAST-ACTIVITY, SIGNAL,
         AUTH-TYPE
#   INTERFACE   SSID       MAC-ADDRESS        UPT  LAS  SIG  AUTH-TYPE
0 A hall-guest  Guests     02:00:00:00:0A:01  51s  0ms  -58  wpa2-psk
1 A wifi1       Staff net  02:00:00:00:0A:02  9s   0ms  -81  wpa3-psk
""",
    "/interface wifi capsman remote-cap print detail without-paging": (
        ' 0 address=02:00:00:00:07:00%bridge identity="Hall AP" board-name="cAP ax" version="7.19"\n'
        '   base-mac=02:00:00:00:07:00 state="Ok" connected-time=2h5m'
    ),
}
WAVE2 = {command.replace("wifi ", "wifiwave2 "): text for command, text in WIFI.items()}
WIRELESS = {
    INTERFACES: ' 0  R name="wlan1" type="wlan"\n',
    "/interface wireless print without-paging": (
        'Flags: X - disabled, R - running\n 0  R name="wlan1" mac-address=02:00:00:00:01:05 mode=ap-bridge ssid="Tower"'
        " frequency=5745\n"
    ),
    "/interface wireless registration-table print stats without-paging": (
        ' 0 interface=wlan1 mac-address=02:00:00:00:0A:03 ap=no rx-rate="26Mbps-20MHz/2S" tx-rate="57.7Mbps-20MHz/1S"'
        "\n   uptime=2d1h last-activity=10ms signal-strength=-71dBm@6Mbps signal-to-noise=40dB"
    ),
}
RADIUS_6 = {
    "/radius print count-only": "2",
    "/radius monitor [find] once": "   pending: 0   0\n  requests: 940 12\n   accepts: 930 0\n  timeouts: 10  12",
}
POOLS = {
    "/ip pool print detail without-paging": (
        ' 0 name="lan" ranges=10.0.0.2-10.0.0.9\n\n 1 name="ppp" ranges=10.9.0.1-10.9.0.4 next-pool=more\n\n'
        ' 2 name="more" ranges=10.9.1.0/31\n'
    ),
    "/ip dhcp-server print detail without-paging": ' 0 name="lan" interface=bridge address-pool=lan\n',
    "/ip pool used print terse without-paging": " 0 pool=ppp address=10.9.0.4\n 1 pool=more address=10.9.1.1",
    "/ip firewall connection tracking print": "      enabled: auto\n  max-entries: 88016\ntotal-entries: 412",
}
MEMBERS = """\
Switch/Stack Mac Address : 0200.0000.0100 - Local Mac Address
                                             H/W   Current
Switch#   Role    Mac Address     Priority Version  State
------------------------------------------------------------
*1       Active   0200.0000.0100     15     V02     Ready
 2       Standby  0200.0000.0200     14     V02     HA sync in progress
 3       Member   0200.0000.0300     1      0       Version Mismatch
 4       Member   0000.0000.0000     0              Provisioned
 5       Member   0000.0000.0000     0              Unprovisioned
"""
STACK_PORTS = """
         Stack Port Status             Neighbors
Switch#  Port 1     Port 2           Port 1   Port 2
--------------------------------------------------------
  1         OK       DOWN               2      None
"""
ICX = {
    "show stack": """\
alone: standalone, D: dynamic cfg, S: static
ID   Type          Role    Mac Address    Pri State   Comment
1  S ICX7250-48P   active  0200.0000.0100 128 local   Ready
2  S ICX7250-48P   standby 0200.0000.0200   0 remote  Ready
3  S ICX7250-24    member  0000.0000.0000   0 reserve

    active       standby
     +---+        +---+
  2/1| 1 |2/3==2/1| 2 |2/3
     +---+        +---+
""",
    "show running-config": "ver 08.0.95jT211\n!\nstack unit 1\n  stack-trunk 1/2/3 to 1/2/4\nstack enable\n!\nend",
    "show interfaces brief": """\
Port       Link    State   Dupl Speed Trunk Tag Pvid Pri MAC             Name
1/2/3      Up      Forward Full 10G   None  No  N/A  0   0200.0000.0133
1/2/4      Down    None    None None  None  No  N/A  0   0200.0000.0134
""",
}
RADIOS = [
    ("hall-5g", "Hall AP", "up", 0),
    ("hall-guest", "Hall AP", "up", 1),
    ("attic-2g", None, "unbound", 0),
    ("wifi1", "dev", "up", 1),
]
CATALYST = [(1, None, "up"), (2, None, "joining"), (3, None, "down"), (4, None, "provisioned")]


@pytest.mark.parametrize(
    ("platform", "outputs", "view", "columns", "expected"),
    [
        (ROUTEROS, WIFI, "radios", "interface ap state clients", RADIOS),
        (ROUTEROS, WAVE2, "radios", "interface ap state clients", RADIOS),
        (
            ROUTEROS,
            WIFI,
            "wifi-clients",
            "ap ssid signal uptime",
            [("Hall AP", "Guests", -58, 51), ("dev", "Staff net", -81, 9)],
        ),
        (ROUTEROS, WIFI, "access-points", "ap ip mac uptime", [("Hall AP", None, "02:00:00:00:07:00", 7500)]),
        (ROUTEROS, WIRELESS, "wifi-clients", "ap ssid signal tx_rate rx_rate", [("dev", "Tower", -71, 57.7, 26)]),
        (ROUTEROS, RADIUS_6, "radius", "number ip requests timeouts", [(0, None, 940, 10), (1, None, 12, 12)]),
        (ROUTEROS, POOLS, "capacity", "name used size", [("connections", 412, 88016), ("ppp", 2, 6)]),
        ("cisco_ios", {"show switch": MEMBERS}, "stack", "unit port state", CATALYST),
        (
            "cisco_ios",
            {"show switch detail": MEMBERS + STACK_PORTS},
            "stack",
            "unit port state",
            [CATALYST[0], (1, "1/1", "up"), (1, "1/2", "down"), *CATALYST[1:]],
        ),
        (
            "ruckus_fastiron",
            ICX,
            "stack",
            "port state neighbor",
            [
                *[(None, "up", None), ("1/2/1", "down", None), ("1/2/3", "up", 2), ("1/2/4", "down", None)],
                *[(None, "up", None), ("2/2/1", "up", 1), ("2/2/3", "down", None), (None, "provisioned", None)],
            ],
        ),
    ],
)
def test_rows(platform, outputs, view, columns, expected):
    found = canned_view(SCHEMAS[view], platform, outputs)
    assert not found.failures
    assert [tuple(getattr(row, column) for column in columns.split()) for row in found.rows] == expected


@pytest.mark.parametrize("view", ["access-points", "radios", "wifi-clients", "subscribers", "ppp-accounts", "radius"])
def test_a_missing_package_is_not_applicable_and_a_deaf_device_has_failed(view):
    assert canned_view(SCHEMAS[view], ROUTEROS, {INTERFACES: ' 0  R name="ether1" type="ether"\n'}).not_applicable
    assert canned_view(SCHEMAS[view], ROUTEROS, {}).failures


def test_no_reply_to_any_reader_holds_a_subscribers_password():
    campus = build_campus()
    network, router = campus_network(campus), campus.nodes["dorm-dist-1"]
    survey = Survey(network, [device for device in network.devices if device.name == router.name])
    survey.load(*SCHEMAS.values(), Config)
    respond, password = network.simulated[router.name].respond, router.sessions[-1].password
    assert password in respond("/export") and password in respond("/ppp secret print")
    assert [command for _, command in network.sent if password in respond(command)] == []
    assert len(survey.view(SCHEMAS["ppp-accounts"]).rows) == 17 and "/ppp secret" in survey.view(Config).rows[0].text


@pytest.mark.parametrize("unread", ["/system resource print", "/ppp secret print count-only"])
def test_a_router_that_may_have_subscribers_is_not_asked_for_their_passwords(unread):
    outputs = {"/system resource print": "  uptime: 1d\n version: 6.49.17 (stable)", unread: "action timed out"}
    network = DirectNetwork([Canned(ROUTEROS, outputs)])
    Survey(network, network.devices).load(Config)
    assert [command for _, command in network.sent if "export" in command] == ["/export hide-sensitive"]


NARROW = """\
 # INTERFACE  RADIO-NAME  MAC-ADDRESS       AP  SIGNAL... TX-RATE
 0 wlan1                  02:00:00:00:0A:01 no  -70dBm... 86.6...
 1 wlan1                  02:00:00:00:0A:02 no  -48dBm... 300M...
"""
NO_CHANNEL = """\
Flags: M - master, D - dynamic, B - bound, X - disabled, I - inactive, R - running
 0 MDB  ;;; unsupported band or channel
        name="roof" radio-mac=02:00:00:00:07:03 master-interface=none
"""
COUNTED = """\
Columns: NAME, RANGES, TOTAL, USED, AVAILABLE
#  NAME  RANGES              TOTAL  USED  AVAILABLE
0  vpn   10.9.0.1-10.9.0.20     20    19          1
"""


@pytest.mark.parametrize(
    ("command", "text", "view", "columns", "expected"),
    [
        ("/interface wireless registration-table print", NARROW, "wifi-clients", "signal tx_rate",
         [(-70, None), (-48, 300)]),
        ("/caps-man interface print detail", NO_CHANNEL, "radios", "state description clients", [("down", None, None)]),
        ("/interface wifi print", "Flags: M - MASTER\nColumns: NAME\nNAME\n0 M wifi1", "radios", "interface", []),
        ("/radius monitor 0 once", "  requests: 9\n  timeouts: 4", "radius", "requests timeouts", [(9, 4)]),
        ("/ip pool print", COUNTED, "capacity", "used size", [(19, 20)]),
        ("/ip pool print detail", ' 0 name="vpn" ranges=10.9.0.0/28', "capacity", "used size", [(None, 16)]),
    ],
)  # fmt: skip
def test_one_pasted_table_gives_what_it_holds_and_no_more(command, text, view, columns, expected):
    device = Device("dev", "unknown.invalid", ROUTEROS)
    player = Player(Recording([RecordedDevice(device, [Exchange(command, Reply(text))])], 1, pasted=True))
    network = Network(NetworkSettings(), Inventory([device]), Credentials(False), None, transport=player)
    rows = Survey(network, [device]).view(SCHEMAS[view]).rows
    assert [tuple(getattr(row, column) for column in columns.split()) for row in rows] == expected


@pytest.mark.parametrize("words", ["down    Ready", "remote  Unheard of", "remote  NON-OP: image mismatch"])
def test_an_icx_unit_is_up_only_if_it_says_so(words):
    outputs = {
        "show stack": ICX["show stack"].replace("remote  Ready", words).replace("local   Ready", "local   None:0")
    }
    rows = canned_view(SCHEMAS["stack"], "ruckus_fastiron", outputs).rows
    assert [row.state for row in rows if not row.port] == ["up", "down", "provisioned"]


def test_icx_members_come_from_their_modules_where_the_stack_is_not_understood():
    modules = """\
       Module                                         Status Ports Starting MAC
U1:M1  ICX7250-48P POE 48-port Management Module        OK     48   0200.0000.0100
U1:M2  ICX7250-SFP-Plus 8-port 80G Module               OK     8    0200.0000.0131
U2:M1  ICX7250-24 24-port Management Module             CFG    24
"""
    found = canned_view(SCHEMAS["stack"], "ruckus_fastiron", {"show stack": "Units: two", "show module": modules})
    assert [(row.unit, row.model, row.state) for row in found.rows] == [
        (1, "ICX7250-48P", "up"),
        (2, "ICX7250-24", "provisioned"),
    ]
    assert found.failures  # its links are not known
