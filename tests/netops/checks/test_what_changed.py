"""The change before a finding, and the findings that need history."""

import re
from dataclasses import replace

import pytest

from netops.checks.judge import Judge
from netops.checks.lifecycle.listing import finding_rows
from netops.checks.reporting import report_of
from netops.checks.settings import CheckSettings
from netops.history.surveys import StoreSurvey
from netops.lab.campus.faults import clear, inject
from netops.lab.campus.faults.edit import Edit
from netops.lab.campus.faults.ends import hasten_hellos
from netops.lab.campus.routing import speaks_ospf
from netops.questions.hosts import parse_target
from netops.questions.paths.path import path
from netops.views import survey
from netops.views.schemas import Arp, Route
from netops.views.schemas.policy import Advertisement
from tests.netops.checks.bench import Bench, told

EDGE, CORE, DIST = "edge-1", "core-1", "library-dist-1"


@pytest.fixture
def bench(tmp_path):
    """Three routers in a row."""
    bench = Bench(tmp_path)
    bench.devices = [each for each in bench.devices if each.name in (EDGE, CORE, DIST)]
    return bench


@pytest.fixture
def alter(monkeypatch):
    """Pass the rows of one view through a function, which drops one by giving None."""
    read, changes = survey.read_within_limit, {}

    def altered(*arguments):
        return [each for row in read(*arguments) if (each := changes.get(type(row), lambda same: same)(row))]

    monkeypatch.setattr(survey, "read_within_limit", altered)
    return changes.__setitem__


def edit(bench, device, pattern, replacement):
    def change(command, reply):
        return re.sub(pattern, replacement, reply, count=1) if "running" in command else reply

    return bench.rewrite(device, change)


def test_a_finding_carries_the_edit_before_it_with_its_author_and_never_a_later_one(bench):
    assert bench.findings() == []
    bench.now += 900
    fault = inject(bench.campus, "ospf-mismatch", DIST)
    inject(bench.campus, "unsaved-config", DIST)  # an edit of another port, which the log tells of
    edit(bench, DIST, r"\nend", "\nsnmp-server location attic\nend")
    report = report_of(bench.check(), bench.history)
    (change,) = next(row for row in report.rows if row["check"] == "ospf-mismatch")["changed"]
    assert (change["kind"], change["device"], change["by"]) == ("config", DIST, "admin")
    assert change["lines"] and all(f"{fault.subject} > ip ospf" in line for line in change["lines"])
    assert f"  changed: {DIST}, at " in report.sections[0].text
    assert not next(row for row in report.rows if row["check"] == "unsaved-config")["changed"]
    edit(bench, DIST, f"(interface {fault.subject}\n)", r"\1 ip ospf priority 7\n")
    assert next(each for each in bench.findings() if each.check == "ospf-mismatch").changed[0].as_dict() == change


@pytest.mark.parametrize(("hours", "lines"), [(0, 1), (2, 0)])
def test_an_edit_from_long_before_is_not_offered(bench, hours, lines):
    cut = inject(bench.campus, "uplink-down", DIST)
    clear(bench.campus, cut)
    bench.check([DIST])
    edit(bench, DIST, f"(interface {cut.subject}\n)", r"\1 speed 10000\n")
    bench.check([DIST])
    bench.now += 600 + hours * 3600  # the lab's faults are ten minutes old
    inject(bench.campus, "uplink-down", DIST)
    (top,) = bench.findings([DIST])
    assert (top.check, len(top.changed)) == ("uplink-down", lines)


def test_a_session_that_is_down_carries_its_routers_restart(bench):
    inject(bench.campus, "reboot", "edge-1")
    inject(bench.campus, "bgp-down")
    found = {each.check: each for each in bench.findings(["edge-1"])}
    assert [each.kind for each in found["bgp-down"].changed] == ["restart"] and not found["reboot"].changed


def test_a_route_that_is_gone_stays_a_finding_until_it_is_back_or_relearnt(bench, alter):
    def without(row):
        return None if row.prefix == "10.1.2.0/24" and row.protocol == "ospf" else row

    assert told(bench.changes()) == []
    alter(Route, without)
    (row,) = bench.changes().rows
    assert (row["check"], row["device"], row["subject"]) == ("route-gone", DIST, "10.1.2.0/24")
    bench.now += 30 * 86_400
    assert [each.check for each in bench.findings()] == ["route-gone"]
    assert told(bench.changes([DIST])) == []
    alter(Route, lambda row: row)
    assert told(bench.changes()) == [("route-gone", "ok")]
    alter(Route, without)
    bench.check()
    bench.check([DIST], relearn=True)
    assert bench.findings() == []


def test_a_summarised_subnet_is_not_gone(bench, alter):
    bench.check()
    summary = {"10.1.2.0/24": "10.1.0.0/16"}
    alter(Route, lambda row: replace(row, prefix=summary.get(row.prefix, row.prefix)) if row.device != DIST else row)
    assert bench.findings() == []


@pytest.mark.parametrize(("distance", "expected"), [(110, []), (250, ["route-moved"])])
def test_another_exit_is_a_finding_only_if_it_is_worse(bench, alter, distance, expected):
    bench.check([DIST])
    other = {"interface": "Tunnel9", "next_hop": "172.31.0.1", "distance": distance}
    alter(Route, lambda row: replace(row, **other) if row.prefix == "0.0.0.0/0" else row)
    for _ in range(2):
        assert [each.check for each in bench.findings([DIST])] == expected


@pytest.mark.parametrize(
    ("leased", "mac", "is_found"),
    [
        (False, "00:80:77:31:32:33", True),
        (False, "52:54:00:31:32:33", True),
        (True, "00:80:77:31:32:33", False),
        (False, "da:a1:19:31:32:33", False),
        (False, "00:00:5e:00:01:07", False),
    ],
)
def test_an_address_that_another_mac_answers_for(bench, alter, leased, mac, is_found):
    rows = [row for row in bench.check([DIST]).index.rows(Arp) if row.interface == "Vlan10" and row.state == "dynamic"]
    host, ip = rows[0], rows[0].ip if leased else "10.1.0.253"
    alter(Arp, lambda row: replace(row, ip=ip) if row == host or row.ip == host.ip else row)
    bench.check([DIST])
    alter(Arp, lambda row: replace(row, ip=ip, mac=mac) if row.ip == host.ip else row)
    assert (("mac-changed", "warning") in told(bench.changes([DIST]))) == is_found
    if is_found:
        alter(Arp, lambda row: None if row.ip == host.ip else row)
        assert told(bench.changes([DIST])) == []
        alter(Arp, lambda row: replace(row, ip=ip) if row.ip == host.ip else row)
        assert told(bench.changes([DIST])) == [("mac-changed", "ok")]


def test_an_advertisement_is_asked_for_only_after_a_change_and_is_missed(bench, alter):
    def asked():
        commands = [command for _, command in bench.network.sent if "advertis" in command]
        bench.network.sent.clear()
        return bool(commands)

    bench.rewrite(EDGE, lambda command, reply: " 0 peer=isp dst=10.1.0.0/16" if "advertis" in command else reply)
    assert StoreSurvey(bench.network, bench.history, bench.devices).rows(Advertisement, EDGE) and asked()
    assert told(bench.changes()) == [] and not asked()
    alter(Advertisement, lambda row: None)
    undo = bench.rewrite(
        EDGE,
        lambda command, reply: (
            reply + ("\n/routing filter rule\nadd chain=x rule=reject" if "export" in command else "")
        ),
    )
    assert told(bench.changes()) == [("advertisement-gone", "warning")]
    undo()
    assert told(bench.changes()) == []
    alter(Advertisement, lambda row: replace(row, prefix="10.0.0.0/8"))
    assert told(bench.changes()) == [("advertisement-gone", "ok")]


def test_a_break_in_a_path_carries_its_edit_now_and_afterwards(bench):
    def changes(**options):
        asked = StoreSurvey(bench.network, bench.history, bench.devices, **options)
        report = path(asked, bench.history, parse_target(CORE), parse_target("10.1.2.77"))
        return [line for row in report.rows for each in row["changed"] for line in each["lines"]], report.summary

    bench.check()
    port = next(each for each in bench.campus.nodes[DIST].interfaces if each.name == "Vlan30")
    shut = Edit(bench.campus)
    shut.set(port, shut=True)
    bench.campus.refresh()
    lines, summary = changes()
    assert set(lines) == {"+ interface Vlan30 > shutdown"} and "Changed just before: library-dist-1" in summary
    bench.check()
    then, bench.now = bench.now, bench.now + 3600
    shut.undo()
    bench.campus.refresh()
    bench.check()
    assert changes(at=then)[0] == lines


@pytest.mark.parametrize("checked", [False, True])
def test_a_route_that_is_missing_carries_the_edit_of_the_link_that_brought_it(bench, checked):
    bench.check()
    uplinks = [port for port in bench.campus.nodes[DIST].interfaces if speaks_ospf(port) and port.peer]
    change = Edit(bench.campus)
    for port in uplinks:
        hasten_hellos(change, port)
    bench.campus.refresh()
    for device in bench.devices:  # as over a management network
        bench.rewrite(device.name, lambda command, reply: reply)
    if checked:
        bench.check()
    survey = StoreSurvey(bench.network, bench.history, bench.devices)
    report = path(survey, bench.history, parse_target("10.1.2.77"), parse_target("198.51.100.77"))
    lines = [line for row in report.rows for each in row["changed"] for line in each["lines"]]
    assert lines and all("ip ospf" in line for line in lines), report.summary


def test_the_watchers_older_reading_does_not_miss_a_route_that_is_new(bench, alter):
    alter(Route, lambda row: None if row.prefix == "10.1.2.0/24" else row)
    older = bench.check().index.survey
    alter(Route, lambda row: row)
    bench.check()
    assert Judge(bench.history, CheckSettings(), clock=bench.clock).judge(older, 30).run.findings == []


def test_a_later_fault_leaves_the_story_of_an_earlier_one_that_looked_the_same(bench):
    def shut_for_a_while(pattern):
        undo = edit(bench, DIST, f"(interface {cut.subject}\n)", pattern)
        bench.check([DIST])
        bench.now += 550  # the lab's faults are ten minutes old
        fault = inject(bench.campus, "uplink-down", DIST)
        bench.check([DIST])
        bench.now += 60
        undo()
        clear(bench.campus, fault)
        assert bench.findings([DIST]) == []

    clear(bench.campus, cut := inject(bench.campus, "uplink-down", DIST))
    bench.check([DIST])
    began = bench.now
    shut_for_a_while(r"\1 speed 100\n")
    shut_for_a_while(r"\1")  # the cable this time: neither that edit nor its repair is to blame
    later, earlier = (row for row in finding_rows(bench.history, bench.now, began) if row["check"] == "uplink-down")
    assert [each["lines"] for each in earlier["changed"]] == [[f"+ interface {cut.subject} > speed 100"]]
    assert (later["changed"], later["returns"]) == ([], 0) and later["first_seen"] > earlier["cleared_at"]
    shut_for_a_while(r"\1")
    assert finding_rows(bench.history, bench.now, began)[0]["id"] == later["id"]


def test_another_prefix_that_is_gone_is_another_finding(bench, alter):
    bench.check()
    for prefix in ("10.1.2.0/24", "10.1.1.0/24"):
        alter(Route, lambda row, lost=prefix: None if row.prefix == lost and row.protocol == "ospf" else row)
        bench.check()
        alter(Route, lambda row: row)
        bench.check()
    assert {row["subject"] for row in finding_rows(bench.history, bench.now, 1)} == {"10.1.2.0/24", "10.1.1.0/24"}


def test_a_path_at_a_time_is_not_explained_by_a_later_edit(bench, alter):
    def without(row):
        return None if row.prefix == "10.1.2.0/24" and row.protocol == "ospf" else row

    bench.check()
    alter(Route, without)
    bench.check()
    then, bench.now = bench.now, bench.now + 20
    alter(Route, lambda row: row)
    bench.check()
    bench.now += 20
    edit(bench, DIST, "(interface Vlan30\n)", r"\1 ip ospf 9 area 7\n")
    alter(Route, without)
    assert any(each.changed for each in bench.findings())
    asked = StoreSurvey(bench.network, bench.history, bench.devices, at=then)
    report = path(asked, bench.history, parse_target(CORE), parse_target("10.1.2.77"))
    assert "broken" in [row["status"] for row in report.rows] and not any(row["changed"] for row in report.rows)
