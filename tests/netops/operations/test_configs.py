"""`grep`, `drift`, and `diff` of two devices."""

import pytest
from pydantic import ValidationError

from netops.checks.settings import CheckSettings
from netops.errors import InputError
from netops.inventory import Device
from netops.lab.campus.faults import inject
from netops.questions.peers import peer_groups
from tests.netops.views.direct import Canned


@pytest.fixture
def lab(bare):
    return bare.with_campus(12)


def switch(name, lines="", version="15.2(7)E4", model="WS-C2960X-24PS-L"):
    shown = (
        f"Cisco IOS Software, C2960X Software (C2960X-UNIVERSALK9-M), Version {version}, RELEASE SOFTWARE (fc2)\n"
        f"{name} uptime is 3 weeks, 2 days\n"
        f"cisco {model} (APM86XXX) processor (revision A0) with 524288K bytes of memory."
    )
    config = f"version 15.2\nhostname {name}\n{lines}\nline vty 0 4\n transport input ssh\nend\n"
    return Canned("cisco_ios", {"show running-config": config, "show version": shown}, name)


def test_grep_backs_up_once_and_gives_each_lines_section(lab):
    rows = lab.ask("grep", pattern=r"NTP.*192\.0\.2\.123").rows
    assert {row["device"] for row in rows} == set(lab.campus.nodes)
    assert {(row["section"], row["line"]) for row in rows} == {
        ("", "ntp server 192.0.2.123"),
        ("ntp", "server 192.0.2.123"),
        ("/system ntp client servers", "add address=192.0.2.123"),
        ("/system ntp client", "set enabled=yes primary-ntp=192.0.2.123"),
    }
    assert {row["section"] for row in lab.ask("grep", pattern="^router ospf").rows} == {""}
    odd = inject(lab.campus, "odd-ntp").device
    lab.network.sent.clear()
    assert not lab.ask("grep", pattern="198.51.100.123", fixed=True).rows and not lab.network.sent
    assert [row["device"] for row in lab.ask("grep", pattern="192.0.2.123", without=True, fresh=True).rows] == [odd]


def test_grep_names_a_device_that_it_could_not_search(lab):
    dead = inject(lab.campus, "unreachable", "dorm-sw-2").device
    report = lab.ask("grep", pattern="no such line", devices="dorm-*")
    assert (report.status, report.problems[0].devices) == (1, (dead,)) and "Incomplete" in report.summary


def test_grep_tells_nothing_of_a_secret(bare):
    bare.with_devices([switch("a", "snmp-server community hunter22 RO")])
    assert [row["line"] for row in bare.ask("grep", pattern="community").rows] == ["snmp-server community *** RO"]
    assert "***~" in bare.history.body(bare.history.records("config")[0].id)
    assert not bare.ask("grep", pattern=r"community h|\*~|community \S{4}").rows


@pytest.mark.parametrize("pattern", ["", "(", "a" * 501, "(a{999}){999}", "(?x)(a{9 99}){9 99}", "(?R)", "(" * 400])
def test_a_bad_pattern_is_refused_before_any_login(lab, pattern):
    with pytest.raises(InputError):
        lab.ask("grep", pattern=pattern)
    assert not lab.network.sent


def test_a_pattern_that_never_ends_is_stopped(bare, monkeypatch):
    monkeypatch.setattr("netops.questions.config_search.MAX_SECONDS", 0.05)
    with pytest.raises(InputError, match="too long"):
        bare.with_devices([switch("a", f"snmp-server location {'a' * 80}!")]).ask("grep", pattern=r"(a|aa)+\1\1$")


@pytest.mark.parametrize(
    ("layout", "odd"),
    [
        ("n/a=1 n/a=1 n/a=2", [2]),
        ("n/a=1 n/a=2", []),
        ("n/a=1 n/a=1 n/a=2 n/a=2", []),
        ("n/a=1 n/a=2 n/a=3 n/a=4", []),
        ("n/a=1 n/a=1 n/a=1 n/a=1 n/a=1 s/a=2 s/a=2 w/a=3", []),  # each site has its own server
        ("n/a=1 n/a=1 n/a=1 n/a=1 n/a=1 s/a=2 s/a=2 s/a=2 s/a=1", [8]),
        ("n/a=1 n/a=1 n/a=1 s/a=2", [3]),  # one device is no group
        ("n/a=1 n/a=1 n/a=1 s/a=1 s/a=1 n/c=2 s/c=2 s/a=3", [7]),  # the cores have theirs
        ("n/c=9 n/a=1 n/a=1 n/a=1 s/c=9 s/a=2 s/a=2 s/a=2 w/c=9 w/a=3 w/a=3 w/a=3 e/c=9 e/a=4 e/a=4 e/a=4", []),
    ],
)
def test_who_is_odd_among_peers(layout, odd):
    """Each device is `site/role=value`."""
    values = {
        Device(f"d{at}", "", "cisco_ios", site=each[0], role=each[2]): each[4] for at, each in enumerate(layout.split())
    }
    groups = [peers for peers in peer_groups(values) if peers.usual]
    assert [int(name[1:]) for peers in groups for name, value in peers.values.items() if value != peers.usual] == odd


def test_without_sites_the_names_stand_in_for_them():
    names = {"north-1": "a", "north-2": "a", "north-3": "a", "north-4": "a", "south-1": "b", "south-2": "b"}
    groups = peer_groups({Device(name, "", "cisco_ios"): value for name, value in names.items()})
    assert [(peers.label, peers.usual) for peers in groups] == [("names south*", None), ("", "a")]


def test_drift_finds_the_odd_ntp_server_and_nothing_else(lab):
    healthy = lab.ask("drift")
    assert (healthy.rows, healthy.status) == ([], 0) and healthy.summary.startswith("No drift on 12 devices.")
    odd = inject(lab.campus, "odd-ntp").device
    row = {"device": odd, "setting": "ntp", "value": "198.51.100.123", "usual": "192.0.2.123"}
    assert lab.ask("drift").rows == lab.ask("drift", devices=odd).rows == [row | {"basis": "11 of 12 devices"}]


def test_drift_holds_firmware_against_one_family_and_ignores_order(bare):
    two = "ntp server 10.0.0.1\nntp server 10.0.0.2"
    devices = [
        switch("a", two),
        switch("b", "ntp server 10.0.0.2 prefer\nntp server 10.0.0.1", model="WS-C2960X-48FPD-L"),
        switch("c", two, version="15.0(2)EX5"),
        switch("d", version="16.12.4", model="WS-C3850-24T"),
    ]
    found = [(row["device"], row["setting"], row["value"]) for row in bare.with_devices(devices).ask("drift").rows]
    assert found == [("c", "firmware", "15.0(2)EX5"), ("d", "ntp", "none")]


def test_no_server_at_all_is_odd_among_devices_that_each_have_their_own(bare):
    devices = [switch(f"sw-{n}", f"ntp server 10.0.{n}.1" if n else "") for n in range(5)]
    assert [(row["device"], row["value"]) for row in bare.with_devices(devices).ask("drift").rows] == [("sw-0", "none")]


def test_two_devices_get_a_verdict_only_from_what_is_expected(bare):
    bare.with_devices([switch("a", "ntp server 10.0.0.1"), switch("b", "ntp server 10.0.0.2")])
    assert bare.ask("drift").summary.startswith("No verdict")
    bare.check_settings = CheckSettings(
        expected=[{"ntp": "10.0.0.9", "telnet": False}, {"devices": "b", "ntp": ["10.0.0.2"]}]
    )
    assert [(row["device"], row["usual"]) for row in bare.ask("drift").rows] == [("a", "10.0.0.9")]


@pytest.mark.parametrize("zone", ["UTC+01:00", "utc+1", "GMT +0100", "Europe/Madrid"])
def test_what_is_expected_may_be_written_as_people_do(bare, zone):
    bare.with_devices([switch("a", "ntp server 10.0.0.1\nntp server 10.0.0.2\nclock timezone CET 1 0")])
    bare.check_settings = CheckSettings(expected=[{"ntp": "10.0.0.2 10.0.0.1", "time_zone": zone}])
    assert bare.ask("drift").summary == "No drift on 1 device."


@pytest.mark.parametrize(
    ("rule", "words"), [({"npt": "a"}, "ntp"), ({"firmware": 7.1}, "quotes"), ({"ssh": "x"}, "on or off")]
)
def test_a_slip_in_what_is_expected_is_named(rule, words):
    with pytest.raises(ValidationError, match=words):
        CheckSettings(expected=[rule])


def test_diff_of_two_devices(lab):
    inject(lab.campus, "odd-ntp", "dorm-sw-2")
    setting, config = lab.ask("diff", since="library-sw-1", until="DORM-sw-2").rows
    assert (setting["subject"], setting["before"], setting["after"]) == ("ntp", "192.0.2.123", "198.51.100.123")
    assert "-ntp server 192.0.2.123\n+ntp server 198.51.100.123" in config["diff"]
    assert "+enable secret" not in config["diff"]
    across = lab.ask("diff", since="core-1", until="dorm-sw-2")
    assert "different platforms" in across.summary and [row["subject"] for row in across.rows] == ["ntp", "firmware"]
