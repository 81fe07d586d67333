import re
from datetime import datetime

import pytest

from netops.errors import InputError, NetopsError
from netops.history.configs import KeptConfig
from netops.history.heartbeat import Heartbeat
from netops.history.times import iso_time
from netops.inventory import Device, Inventory
from netops.job import Job
from netops.lab.campus.faults import clear, inject
from netops.views import Failure, Reading
from netops.views.reader import readers_of
from netops.views.schemas import (
    RECORDS,
    Address,
    Arp,
    Config,
    Dhcp,
    Facts,
    Interface,
    LagMember,
    Log,
    Mac,
    Neighbor,
    Route,
)

TABLES = (Facts, Address, Interface, LagMember, Neighbor, Mac, Arp, Dhcp)
DEAD = Failure("unreachable", "It does not answer.")


def port(name, state="up", **more):
    return {"interface": name, "state": state, "kind": "ethernet", **more}


def states(report):
    return [(row["interface"], row["state"]) for row in report.rows]


def move(campus, host, to):
    host.port.hosts = tuple(each for each in host.port.hosts if each is not host)
    host.port = to
    if to:
        to.hosts += (host,)
    campus.refresh()


def alone(campus):
    return [host for host in campus.hosts if len(host.port.hosts) == 1 and host.kind == "pc" and host.vlan == 10]


def test_show_gives_the_rows_of_a_time_with_their_age(bare):
    bare.write(Interface, port("e1"))
    first = bare.now
    bare.write(Interface, port("e1", "down"), after=3 * 3600)
    bare.now += 600
    then, last = (
        bare.ask("show", view="interfaces", devices="sw", **when) for when in ({"at": "1h"}, {"stored": True})
    )
    assert (states(then), states(last), then.status) == ([("e1", "up")], [("e1", "down")], 0)
    assert datetime.fromisoformat(then.rows[0]["as_of"]).timestamp() == first
    assert "read 2 hours earlier" in then.summary and "read 10 minutes ago" in last.summary


def test_what_the_store_lacks_never_passes_for_an_answer(bare):
    for operation, arguments in (("show", {"view": "arp"}), ("find", {"target": "10.0.0.9"}), ("topology", {})):
        report = bare.ask(operation, stored=True, **arguments)
        assert (report.status, report.summary, "Nothing is stored" in report.problems[0]) == (1, "", True)
    bare.write(Interface, port("e1"))
    some = bare.ask("show", view="interfaces", stored=True)
    assert some.status == 1 and some.problems[0].startswith("other: not_stored")
    early = bare.ask("show", view="interfaces", at="2d")
    assert early.status == 1 and "The first reading after that" in early.problems[0]
    for time, message in ((iso_time(bare.now + 60), "in the future"), ("noonish", "is not a time")):
        with pytest.raises(InputError, match=message):
            bare.ask("show", view="interfaces", at=time)


def test_a_failed_reading_leaves_the_last_good_one_and_says_so(bare):
    bare.write(Interface, port("e1"))
    bare.write(Interface, failure=DEAD)
    Heartbeat(1, 2, 30, bare.now, running=False).save(bare.history)
    last = bare.ask("show", view="interfaces", devices="sw", stored=True)
    assert (states(last), last.status, last.rows[0]["as_of"]) == ([("e1", "up")], 1, iso_time(bare.now - 60))
    assert "unreachable" in last.problems[0] and "The watcher stopped" in last.summary
    then = bare.ask("show", view="interfaces", devices="sw", at="now")
    assert (then.rows, then.status) == ([], 1)


def test_rows_are_counted_by_columns(bare):
    bare.write(Interface, port("e1"), port("e2", "down"), port("e3", "down"), port("e4", "disabled"))

    def counts(**arguments):
        report = bare.ask("show", view="interfaces", devices="sw", stored=True, count_by="state", **arguments)
        assert list(report.rows[0]) == ["state", "count", "as_of"]
        return [(row["state"], row["count"]) for row in report.rows]

    assert counts() == [("down", 2), ("disabled", 1), ("up", 1)]
    assert counts(where="state!=up", sort="count") == [("disabled", 1), ("down", 2)]
    with pytest.raises(InputError, match="state"):
        bare.ask("show", view="interfaces", count_by="stait")


def test_stored_answers_are_the_live_ones_and_ask_no_device(lab):
    lab.read(*TABLES, Route)
    one, *_, other = lab.campus.hosts
    questions = [("find", {"target": one.ip}), ("topology", {}), ("path", {"source": one.ip, "destination": other.ip})]
    for operation, arguments in questions:
        live = lab.ask(operation, **arguments)
        lab.network.sent.clear()
        stored = lab.ask(operation, stored=True, **arguments)
        assert stored.rows == [row | {"as_of": iso_time(lab.now)} for row in live.rows] != []
        assert (stored.status, lab.network.sent) == (0, [])
    assert lab.ask("topology", stored=True, style="dot").summary == ""


def test_find_says_where_a_host_has_been_and_who_held_an_address(bare):
    lab = bare.with_campus(hosts=80)
    host, neighbour = next(
        (a, b) for a in alone(lab.campus) for b in alone(lab.campus) if a is not b and a.ip[:7] == b.ip[:7]
    )
    first, mac = host.port, ":".join(host.mac[at : at + 2] for at in range(0, 12, 2))
    lab.read(*TABLES)
    move(lab.campus, host, neighbour.port)
    lab.read(*TABLES, after=3600)
    last_seen = lab.now
    now, then = lab.ask("find", target=mac, stored=True), lab.ask("find", target=mac, at="30m")
    assert [row["interface"] for row in now.sections[1].rows] == [neighbour.port.name, first.name]
    assert f"has also been on {first.node.name} {first.name}" in now.summary
    assert then.rows[0]["interface"] == first.name and "also" not in then.summary

    move(lab.campus, host, None)
    neighbour.ip, host.ip = host.ip, "10.1.0.200"
    lab.campus.refresh()
    lab.read(*TABLES, after=3600)
    gone = lab.ask("find", target=mac, stored=True).rows[0]
    assert (gone["place"], gone["last_interface"]) == ("gone", neighbour.port.name)
    assert datetime.fromisoformat(gone["last_seen"]).timestamp() == pytest.approx(last_seen, abs=1)
    assert f"{neighbour.ip} was held by {mac} from" in lab.ask("find", target=neighbour.ip).summary
    assert lab.ask("find", target=neighbour.ip, at="90m").rows[0]["mac"] == mac


def test_a_live_find_asks_where_the_host_was_and_still_sees_a_move(bare, monkeypatch):
    monkeypatch.setattr("netops.questions.find.FEW_DEVICES", 1)
    monkeypatch.setattr("netops.questions.find_with_history.FEW_DEVICES", 1)
    lab = bare.with_campus(hosts=80)
    host, *_, far = alone(lab.campus)

    def found(target, **when):
        lab.now += 60
        lab.network.sent.clear()
        rows = lab.ask("find", target=target, **when).rows
        return [(row["device"], row["interface"]) for row in rows], {device for device, _ in lab.network.sent}

    assert found(host.ip) == ([(host.port.node.name, host.port.name)], set(lab.campus.nodes))
    places, asked = found(host.ip)
    assert places == [(host.port.node.name, host.port.name)]
    assert far.port.node.name not in asked and len(asked) < len(lab.campus.nodes) - 1

    assert not [command for device, command in lab.network.sent if "dist" in device and "lldp" in command]
    assert found(host.mac, stored=True) == (places, set())

    move(lab.campus, host, far.port)
    assert found(host.mac)[0] == [(far.port.node.name, far.port.name)]


def test_a_second_router_on_the_subnet_is_asked_for_a_duplicate(bare, monkeypatch):
    monkeypatch.setattr("netops.questions.find.FEW_DEVICES", 1)
    monkeypatch.setattr("netops.questions.find_with_history.FEW_DEVICES", 1)
    lab = bare.with_campus(hosts=80)
    host, *_, far = alone(lab.campus)
    lab.read(*TABLES)
    router = lab.ask("find", target=far.ip).rows[0]["gateway"]
    lab.write(
        Address, {"interface": "v9", "ip": host.ip.rpartition(".")[0] + ".254", "prefix_length": 24}, device=router
    )
    far.ip = host.ip
    lab.campus.refresh()
    assert "duplicate address" in lab.ask("find", target=host.ip).summary


def test_diff_compares_two_times_without_a_snapshot(lab):
    lab.read(Interface, Config)
    fault = inject(lab.campus, "vlan-missing")
    lab.read(Interface, Config, after=3600)
    clear(lab.campus, fault)
    lab.read(Interface, Config, after=3600)
    lab.now += 5 * 3600

    def diff(since, until, only="interfaces,config"):
        return lab.ask("diff", since=since, until=until, only=only)

    during = diff("6.5h", "5.5h")
    assert {(fault.device, "interfaces", fault.subject), (fault.device, "config", "running config")} <= {
        (row["device"], row["view"], row["subject"]) for row in during.rows
    }
    assert (during.status, diff("6.5h", "4h", "interfaces").rows) == (0, [])
    for unread in (diff("3h", "2h"), diff("3d", "2d")):
        assert unread.status == 1 and unread.summary.startswith("It is not known what changed")
    with pytest.raises(InputError, match="earlier point first"):
        diff("2h", "3h")


def test_diff_names_a_link_that_went_down_and_came_back(bare):
    for state in ("up", "down", "up"):
        bare.write(Interface, port("e1", state), after=600)
    report = bare.ask("diff", since="15m", until="0s", devices="sw", only="interfaces")
    assert report.rows == [] and "Changed and changed back: sw e1." in report.summary


def test_a_printed_time_finds_the_reading_that_it_is_of(bare):
    bare.write(Interface, port("e1"), after=60.7)
    bare.now += 60
    (row,) = bare.ask("show", view="interfaces", devices="sw", stored=True, columns="state,as_of").rows
    assert bare.ask("show", view="interfaces", devices="sw", at=row["as_of"], columns="state").rows == [row]


def test_a_path_is_traced_as_it_was_during_a_fault(lab):
    views = [schema for schema in RECORDS.values() if schema is not Config]
    fault = inject(lab.campus, "err-disabled")
    cut_off = next(each for each in lab.campus.nodes[fault.device].ports if each.name == fault.subject).hosts[0]
    clear(lab.campus, fault)
    source = next(host for host in lab.campus.hosts if host.port.node.name != fault.device)
    lab.read(*views)
    fault = inject(lab.campus, "err-disabled")
    lab.read(*views, after=600)
    clear(lab.campus, fault)
    lab.read(*views, after=600)
    before, during, after = (
        lab.ask("path", source=source.ip, destination=cut_off.ip, at=at) for at in ("15m", "5m", "now")
    )
    assert (before.status, during.status, after.status) == (0, 1, 0)
    assert "breaks" in during.summary and fault.subject in during.summary


def test_a_past_answer_has_the_devices_that_have_since_left_the_inventory(bare):
    def shown(at, **more):
        report = lab.ask("show", view="facts", at=iso_time(at + 1), **more)
        return {row["device"] for row in report.rows}, report.summary

    lab = bare.with_campus()
    lab.read(*TABLES, Route)
    then, everything, host = lab.now, list(lab.inventory), alone(lab.campus)[0]
    gone = host.port.node.name
    lab.inventory = Inventory(each for each in everything if each.name != gone)
    lab.now += 3600
    lab.ask("show", view="facts")
    lab.now += 60
    names, summary = shown(then)
    assert len(names) == len(everything) and f"No longer in the inventory: {gone}." in summary
    assert shown(then, devices=gone)[0] == {gone}
    assert lab.ask("find", target=host.mac, at=iso_time(then + 1)).rows[0]["device"] == gone
    assert gone not in shown(lab.now - 30)[0]


def test_an_answer_without_rows_names_the_columns_that_rows_have(bare):
    lab = bare.with_campus()
    host = alone(lab.campus)[0]
    inject(lab.campus, "bgp-down")
    for operation, arguments in (
        ("show", {"view": "arp"}), ("show", {"view": "arp", "stored": True, "columns": "ip"}), ("topology", {}),
        ("find", {"target": host.ip}), ("check", {}), ("findings", {}), ("timeline", {}),
    ):  # fmt: skip
        report = lab.ask(operation, **arguments)
        assert list(report.header) == list((report.flatten() if report.flatten else report.rows)[0]), operation


def test_every_time_in_an_answer_s_rows_has_its_zone(bare):
    lab = bare.with_campus()
    host, fault = alone(lab.campus)[0], inject(lab.campus, "uplink-down")
    lab.ask("check")
    lab.ask("find", target=host.mac)
    clear(lab.campus, fault)
    lab.now += 600
    lab.ask("check")
    timed = set()
    for operation, arguments in (
        ("show", {"view": "arp", "stored": True}), ("find", {"target": host.mac, "stored": True}), ("timeline", {}),
        ("findings", {"since": "3d"}), ("trend", {"device": fault.device}), ("topology", {"stored": True}),
        ("sql", {"query": "SELECT * FROM interfaces_history"}), ("sql", {"query": "SELECT * FROM events"}),
    ):  # fmt: skip
        times = [
            (column, value)
            for row in lab.ask(operation, **arguments).rows
            for column, value in row.items()
            if value and re.fullmatch(r"time|as_of|since|until|earliest|\w+_(?:seen|at)", column)
        ]
        assert times, operation
        assert all(datetime.fromisoformat(value).tzinfo for _, value in times), operation
        timed.update(column for column, _ in times)
    assert timed >= {"time", "as_of", "since", "until", "first_seen", "last_seen", "cleared_at"}


def test_a_stored_answer_that_is_cancelled_is_no_answer(bare):
    bare.write(Interface, port("e1"))
    job = Job()
    job.cancellation.cancel()
    with pytest.raises(NetopsError, match=r"(?i)cancelled"):
        bare.ask("show", job, view="interfaces", stored=True)


@pytest.mark.parametrize(("left", "noted", "editor"), [(False, False, "ani"), (True, True, "ani"), (True, False, None)])
def test_diff_of_two_times_reads_the_log_by_the_devices_platform(bare, left, noted, editor):
    edit = {"topic": "SYS-5-CONFIG_I", "message": "Configured from console by ani on vty0 (192.0.2.9)"}
    for lines in ([], [edit, {"message": "Interface e1, changed state to down"}]):
        bare.write(Interface, port("e1"), after=600)
        log = Reading([Log(device="sw", age=5, **line) for line in lines], time=bare.now)
        bare.history.save([("sw", Log, log)], devices=bare.inventory if noted else ())
    if left:
        bare.inventory = Inventory(bare.inventory.select("other"))
    logged = [row["by"] for row in bare.ask("diff", since="5m", until="0s").rows if row["change"] == "logged"]
    assert logged == [None, *filter(None, [editor])]


def test_a_view_that_the_platform_lacks_is_not_missing_from_a_stored_answer(bare):
    bare.inventory = Inventory([Device("sw", "127.0.0.1", "frr")])
    connected = {"prefix": "10.0.0.0/24", "protocol": "connected", "interface": "e1"}
    rows = {
        Interface: [port("e1")],
        Address: [{"interface": "e1", "ip": "10.0.0.1", "prefix_length": 24}],
        Route: [connected],
        Arp: [{"ip": "10.0.0.2", "mac": "02:00:00:00:00:02", "interface": "e1"}],
    }
    for _ in range(3):
        bare.now += 60
        for schema in (each for each in readers_of("frr") if each.compact):  # as the watcher does
            bare.write(schema, *rows.get(schema, ()), after=0)
        KeptConfig("hostname sw", (), "key").keep(bare.history, "sw")
    for operation, arguments in (
        ("diff", {"since": "90s", "until": "0s"}),
        ("diff", {"since": "90s", "until": "0s", "only": "macs"}),
        ("path", {"source": "10.0.0.1", "destination": "10.0.0.2", "at": "30s"}),
        ("find", {"target": "10.0.0.2", "stored": True}),
        ("show", {"view": "macs", "at": "30s"}),
        ("sql", {"query": ["SELECT * FROM macs"]}),
        ("trend", {"device": "sw", "subject": "poe"}),
    ):
        report = bare.ask(operation, **arguments)
        assert (operation, report.status, [each for each in report.problems if "stored" in each]) == (operation, 0, [])
    early = bare.ask("path", source="10.0.0.1", destination="10.0.0.2", at="1h")
    assert early.status == 1 and early.problems[0].startswith("Nothing is stored for")
