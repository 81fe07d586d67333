import json
import time
from itertools import groupby

import pytest

from agent.tools.excerpt import excerpt
from netops.errors import InputError
from netops.history.changes import table_changes
from netops.lab.campus import build_campus
from netops.lab.campus.faults import clear, inject
from netops.lab.campus.model import Event
from netops.lab.server import Lab

LIBRARY = "site=library"


def found(report, *keys):
    return {tuple(row[key] for key in keys) for row in report.rows}


def test_counters_and_ages_are_no_change(serve):
    ahead = [0]
    ask = serve(Lab.of_campus(build_campus(hosts=24, clock=lambda: time.time() + ahead[0])))
    assert ask("snapshot").problems == []
    ahead[0] = 7777
    report = ask("diff")
    assert (report.rows, report.status) == ([], 0)
    assert report.summary.startswith("No changes on 12 devices since snapshot")


def test_a_cut_link_shows_at_both_ends_and_clears(ask, campus):
    ask("snapshot", name="Before")
    fault = inject(campus, "uplink-down", "core-1")
    report = ask("diff")
    down = {
        row["device"] for row in report.rows if row["view"] == "interfaces" and "state=down" in (row["after"] or "")
    }
    assert len(down) == 2
    assert fault.device in down
    assert {("ospf", "removed"), ("neighbors", "removed"), ("routes", "changed")} <= found(report, "view", "change")
    assert "state=down" in report.summary
    assert "state=down" in excerpt(report)
    ask("snapshot", name="after")
    assert ask("diff", since="before", until="after").rows == report.rows
    clear(campus, fault)
    assert ask("diff", since="before").rows == []


def test_a_device_that_cannot_be_read_is_neither_emptied_nor_unchanged(ask, campus):
    ask("snapshot", name="up", devices=LIBRARY)
    fault = inject(campus, "unreachable", "library-sw-2")
    gone = ask("diff")
    assert gone.summary.startswith("library-sw-2 answered before, and then could not be read.")
    assert ask("snapshot", name="down", devices=LIBRARY).status == 1
    assert "no snapshot was stored" in ask("snapshot", devices="library-sw-2").summary
    clear(campus, fault)
    for report in gone, ask("diff"), ask("diff", since="down", until="down"):
        assert [row["change"] for row in report.rows if row["device"] == "library-sw-2"] == ["unknown"]
        assert report.status == 1
        assert "library-sw-2" in report.summary
        assert "unreachable" in report.problems[0]
    assert found(ask("diff", since="up", devices="core-1"), "device", "change") == {("core-1", "unknown")}


def test_a_view_that_fails_is_unknown_and_the_rest_is_compared(ask, campus, monkeypatch):
    ask("snapshot", devices="library-sw-1")
    inject(campus, "fan", "library-sw-1")
    device = next(each for each in ask.lab._simulated if each.name == "library-sw-1")
    respond = type(device).respond
    monkeypatch.setattr(type(device), "respond", lambda self, line: "x y z" if "mac" in line else respond(self, line))
    assert found(ask("diff"), "view", "change") == {("health", "changed"), ("macs", "unknown")}


def test_a_restart_shows(ask, campus):
    ask("snapshot", devices="core-2")
    inject(campus, "reboot", "core-2")
    assert "core-2 restarted" in ask("diff").summary


def test_since_a_time_uses_the_log_where_nothing_is_stored(ask, campus):
    inject(campus, "unsaved-config", "library-sw-1")
    report = ask("diff", since="1h", devices="library-sw-1")
    assert report.summary.startswith("It is not known what changed")
    assert found(report, "change", "by") == {("unknown", None), ("logged", "admin")}
    again = ask("diff", since="5m", devices="library-sw-1")  # which has the first one's readings to start from
    assert again.rows == [] and "earlier changes are missing" in again.summary


def test_since_a_time_starts_from_the_last_snapshot_before_it(ask, campus):
    store = ask.runtime.history
    for hours, fault in (5, "fan"), (3, "power-supply"), (1, None):
        store.clock = lambda hours=hours: time.time() - hours * 3600
        ask("snapshot", devices="library-dist-1")
        if fault:
            inject(campus, fault, "library-dist-1")
    store.clock = time.time

    def changed(since):
        report = ask("diff", since=since, devices="library-dist-1", only="health")
        return sorted(row["subject"].split()[0] for row in report.rows), "earlier changes are missing" in report.summary

    assert [changed(since) for since in ("30m", "2h", "4h", "9h")] == [
        ([], False),
        (["power"], False),
        (["fan", "power"], False),
        (["fan", "power"], True),
    ]


def test_a_snapshot_remembers_hosts_and_can_be_shown(ask, campus):
    ask("snapshot", name="2026-01-31", devices=LIBRARY)
    port = next(port for port in campus.nodes["library-sw-1"].ports if port.hosts and not port.peer)
    assert ask.runtime.history.last_sighting(ip=port.hosts[0].ip)["interface"] == port.name
    shown = ask("snapshot", name="2026-01-31", show=True, devices="library-sw-1")
    assert port.name in {row["interface"] for row in shown.rows if row["view"] == "macs"}


ROUTE = {"vrf": "default", "prefix": "192.0.2.0/24", "protocol": "ospf", "active": True, "discard": False}
A, B = ROUTE | {"next_hop": "10.0.0.1"}, ROUTE | {"next_hop": "10.0.0.2"}
PEER = {"vrf": "red", "ip": "10.0.0.1", "state": "established"}
PORTS = [{"instance": "1", "interface": name, "root": "a"} for name in "xyz"]


@pytest.mark.parametrize(
    ("view", "before", "after", "expected"),
    [
        ("routes", [A, B], [B, A], []),
        ("routes", [A, B], [B], [("192.0.2.0/24", "ospf via 10.0.0.1; ospf via 10.0.0.2", "ospf via 10.0.0.2")]),
        ("bgp", [PEER | {"prefixes": 950_000}], [PEER | {"prefixes": 950_400}], []),
        ("bgp", [PEER | {"prefixes": 3}], [PEER | {"prefixes": 0}], [("vrf red 10.0.0.1", "prefixes=3", "prefixes=0")]),
        ("bgp", [PEER | {"state": "active"}], [PEER | {"state": "connect"}], []),
        ("vlans", [{"vlan": 9, "tagged": ["x", "y"]}], [{"vlan": 9, "tagged": ["y", "x"]}], []),
        ("vlans", [{"vlan": 9, "tagged": ["x", "y"]}], [{"vlan": 9, "tagged": ["y"]}], [("vlan 9", "tagged=x", None)]),
        ("stp", PORTS, [port | {"root": "b"} for port in PORTS], [("1", "root=a", "root=b")]),
    ],
)
def test_one_event_is_one_change(view, before, after, expected):
    assert [(each.subject, each.before, each.after) for each in table_changes("dev", view, before, after)] == expected


@pytest.mark.parametrize(
    ("operation", "arguments", "message"),
    [
        ("diff", {}, "Nothing is stored"),
        ("diff", {"since": "typo"}, "no snapshot, config version or time"),
        ("diff", {"since": "2999-01-01"}, "in the future"),
        ("diff", {"since": "now"}, "must be in the past"),
        ("diff", {"since": "2h", "until": "1h"}, "Nothing is stored"),
        ("diff", {"since": "2h", "only": "counters"}, "no part 'counters'"),
        ("snapshot", {"name": "list"}, "--list"),
        ("snapshot", {"name": "a\x1b[2Jb"}, "one line"),
        ("snapshot", {"show": True}, "no snapshot"),
        ("backup", {"show": "7"}, "no version"),
    ],
)
def test_bad_input_is_explained_before_any_device_is_asked(scripted, operation, arguments, message):
    ask = scripted("cisco_ios", {})
    with pytest.raises(InputError, match=message):
        ask(operation, **arguments)
    assert ask.lab.records["dev"].connections == 0


def test_the_demo_compares_across_starts_and_keeps_to_itself(palapa, home):
    assert palapa("--demo", "snapshot", "pre", "-d", "role=core").returncode == 0
    done = palapa("--demo", "diff", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)) == (0, [])
    assert [path.name for path in home.iterdir()] == ["demo"]


def test_crossing_the_limit_for_a_full_table_is_no_change_and_hides_none(ask, campus, monkeypatch):
    routers = "edge-1,library-dist-1,science-dist-1,dorm-dist-1"
    ask("snapshot", name="small", devices=routers)
    monkeypatch.setattr("netops.views.full_table.MAX_PREFIXES", -1)
    full = ask("snapshot", name="full", devices=routers)
    assert (full.status, full.problems) == (0, [])
    for report in ask("diff", since="small"), ask("diff", since="full", until="small"):
        assert (report.rows, report.status) == ([], 0)
        assert "Full table on edge-1" in report.summary
    inject(campus, "no-default-route", "edge-1")
    for since in ("small", "full"):
        assert ("edge-1", "0.0.0.0/0", "removed") in found(ask("diff", since=since), "device", "subject", "change")


def test_the_log_is_newest_first_across_devices(serve):
    behind = [1800]
    campus = build_campus(hosts=24, clock=lambda: time.time() - behind[0])
    for name in ("library-sw-1", "core-1", "library-sw-1"):
        node = campus.nodes[name]
        node.events += (Event(campus.clock(), "link-down", node.ports[0]),)
        behind[0] -= 600
    report = serve(Lab.of_campus(campus))("diff", since="1h", devices="library-sw-1,core-1")
    (log,) = [section for section in report.sections if "newest first" in section.title]
    runs = [name for name, _ in groupby(row["device"] for row in log.rows)]
    assert runs == ["library-sw-1", "core-1", "library-sw-1"]


def test_a_config_that_diff_reads_is_backed_up(ask, campus):
    ask("snapshot", devices=LIBRARY)
    fault = inject(campus, "unsaved-config", "library-sw-1")
    ask("diff", only="config")
    clear(campus, fault)
    assert ("library-sw-1",) in found(ask("diff", backups=True, devices="library-sw-1"), "device")
