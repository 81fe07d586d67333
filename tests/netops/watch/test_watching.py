"""What the watcher sends, finds and stores, by a simulated clock."""

import pickle
import zlib
from dataclasses import replace

import pytest

from netops.errors import InputError, StoreError
from netops.guard import check
from netops.history.heartbeat import last_heartbeat, watcher_notice
from netops.inventory import Inventory
from netops.job import Job
from netops.lab.campus.faults import clear, inject
from netops.platform_registry import PLATFORMS
from netops.results import CommandResult
from netops.views import Reading
from netops.views.reader import readers_of
from netops.views.schemas import Arp, Config, Counters, Log, Mac, Route
from netops.watch import allowance, replies, schedule, watcher
from netops.watch import device as visiting
from netops.watch.latest import LatestSurvey
from netops.watch.signs import signs_of
from netops.watch.turns import Turns
from tests.netops.watch.bench import INTERVAL, Bench

CONFIGS = {"show running-config", "show startup-config", "show configuration", "/export"}


@pytest.fixture
def bench(tmp_path):
    """Its six devices are of all three vendors, and have been read once."""
    bench = Bench(tmp_path)
    bench.run(INTERVAL)
    assert (bench.lines, bench.warnings) == ([], [])
    return bench


def told(bench, name, severity=""):
    return lambda: any(f"[{name}]" in line and line.startswith(severity) for line in bench.lines)


def test_a_quiet_device_gets_twelve_commands_in_any_minute_and_every_view_has_its_turn(bench):
    started = bench.now
    bench.run(24 * INTERVAL)
    for device in bench.inventory:
        times = [time for time, name, _ in bench.sent if name == device.name]
        assert 6 <= max(sum(time <= other < time + 60 for other in times) for time in times) <= 12
        assert not CONFIGS & set(bench.commands(device.name))
        for view in ("macs", "arp", "counters", "health"):
            assert bench.history.last_read([view])[device.name, view].until > started
    assert bench.lines == []
    assert len({time % INTERVAL for time, _, _ in bench.sent}) > 3


@pytest.mark.parametrize("fault", ["uplink-down", "unreachable", "bgp-down"])
def test_a_fault_is_one_line_within_two_intervals_and_clears(bench, fault):
    injected = inject(bench.campus, fault)
    # The worst moment: the device has just been visited.
    clear(bench.campus, injected)
    bench.run(INTERVAL, until=lambda: bench.commands(injected.device))
    injected = inject(bench.campus, fault, injected.device if fault != "uplink-down" else None)
    assert bench.run(2 * INTERVAL, until=lambda: bench.lines)
    bench.run(2 * INTERVAL)
    (finding,) = bench.findings()
    assert fault in [each["check"] for each in (finding, *finding["effects"])]
    assert len(bench.lines) == 1
    clear(bench.campus, injected)
    assert bench.run(3 * INTERVAL, until=lambda: not bench.findings())


def test_one_lost_poll_is_no_outage_and_two_are(bench):
    restore = bench.replace("library-sw-1", reachable=False)
    bench.run(INTERVAL, until=lambda: bench.commands("library-sw-1"))
    restore()
    bench.run(3 * INTERVAL)
    assert bench.lines == []
    assert not bench.history.events(0, bench.now, kinds=["reachability"])
    bench.run(INTERVAL, until=lambda: bench.commands("library-sw-1"))
    bench.replace("library-sw-1", reachable=False)
    assert bench.run(2 * INTERVAL, until=told(bench, "unreachable"))


def test_a_dead_building_is_one_line(bench):
    inject(bench.campus, "unreachable", "library-dist-1")
    bench.run(4 * INTERVAL)
    (finding,) = bench.findings()
    assert {"library-sw-1", "library-sw-2"} <= {each["device"] for each in finding["effects"]}
    assert len(bench.lines) == 1


@pytest.mark.parametrize("device", ["library-sw-1", "library-sw-2"])
def test_an_edit_that_the_log_tells_of_is_backed_up_at_the_next_visit(bench, device):
    inject(bench.campus, "unsaved-config", device)
    bench.run(INTERVAL + 5)
    assert "Reserved for projector" in bench.history.body(bench.history.records("config", device)[-1].id)
    assert told(bench, "unsaved-config")()
    assert {name for _, name, command in bench.sent if command in CONFIGS} == {device}


def test_an_edit_that_nothing_tells_of_is_backed_up_within_a_day(tmp_path, monkeypatch):
    monkeypatch.setattr(visiting, "_DAY", 10 * INTERVAL)
    bench = Bench(tmp_path, size=1)
    (router,) = bench.campus.nodes
    bench.run(INTERVAL)
    bench.replace(
        router, change=lambda command, reply: f"{reply}\n/system note\nset note=hi" if command == "/export" else reply
    )
    assert bench.run(25 * INTERVAL, until=lambda: len(bench.history.records("config", router)) == 2)


def test_a_restart_is_seen_by_the_uptime(bench):
    bench.campus.nodes["library-sw-1"].booted = bench.now - 60
    assert bench.run(2 * INTERVAL, until=told(bench, "reboot", "WARNING"))


def test_host_tables_follow_a_host_that_leaves(bench):
    port = next(port for port in bench.campus.nodes["library-sw-1"].ports if port.hosts and not port.peer)
    mac = ":".join(port.hosts[0].mac[at : at + 2] for at in range(0, 12, 2))
    assert bench.history.held(Mac, mac=mac, device="library-sw-1", current=True)
    port.hosts = ()
    bench.campus.refresh()
    assert bench.run(
        12 * INTERVAL, until=lambda: not bench.history.held(Mac, mac=mac, device="library-sw-1", current=True)
    )


def test_a_busy_device_is_asked_less(bench):
    def turns(device):
        return [each for each in bench.commands(device) if "mac address" in each or "arp" in each]

    inject(bench.campus, "cpu", "library-sw-1")
    assert bench.run(12 * INTERVAL, until=told(bench, "cpu"))
    bench.run(11 * INTERVAL)
    assert not turns("library-sw-1")
    assert turns("library-dist-1")


def test_after_a_sleep_nothing_is_caught_up_and_a_network_that_comes_late_is_no_outage(bench):
    bench.now += 8 * 3600
    restore = [bench.replace(device.name, reachable=False) for device in bench.inventory]
    bench.run(INTERVAL + 20)
    for each in restore:
        each()
    bench.run(4 * INTERVAL)
    assert not told(bench, "unreachable")()
    assert all(len(bench.commands(device.name)) <= 6 * 6 for device in bench.inventory)
    assert watcher_notice(bench.history, bench.now) == ""


def test_a_clock_that_is_set_back_does_not_stop_the_visits(bench):
    bench.now -= 3600
    inject(bench.campus, "bgp-down")
    assert bench.run(2 * INTERVAL, until=told(bench, "bgp-down"))


def test_a_full_disk_is_told_once_and_the_edit_of_that_time_is_not_lost(bench, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(bench.history, "save", full)
        inject(bench.campus, "unsaved-config", "library-sw-1")
        bench.run(2 * INTERVAL)
        assert bench.warnings == ["The watcher cannot store what it reads. The disk is full."]
        assert "cannot store" in bench.watcher.status()["trouble"]
        assert told(bench, "unsaved-config")()
    bench.run(10)
    assert len(bench.history.records("config", "library-sw-1")) == 2
    assert bench.watcher.status()["trouble"] == ""


def test_it_follows_the_inventory_and_keeps_the_last_good_one(bench):
    def broken():
        raise InputError("Line 3 is wrong.")

    everything = list(bench.inventory)
    bench.edits.append(lambda: Inventory([replace(each, role="new") for each in everything[:-1]]))
    bench.run(2)
    bench.run(INTERVAL)
    assert not bench.commands(everything[-1].name)
    assert not CONFIGS & {command for _, _, command in bench.sent}
    bench.edits.append(broken)
    bench.run(INTERVAL)
    assert watcher_notice(bench.history, bench.now).endswith("last good inventory. Line 3 is wrong.")
    assert last_heartbeat(bench.history, bench.now).devices == 5
    bench.edits.append(lambda: Inventory(everything))
    bench.run(INTERVAL)
    assert CONFIGS & set(bench.commands(everything[-1].name))
    assert watcher_notice(bench.history, bench.now) == ""


def test_visits_that_do_not_end_and_a_heartbeat_that_stops_are_told_as_behind(bench):
    assert watcher_notice(bench.history, bench.now + 120).startswith("The watcher is 2 minutes behind")
    bench.watcher._spawn = lambda work: None if getattr(work, "func", None) == bench.watcher._visit else work()
    bench.run(3 * INTERVAL)
    assert bench.watcher.status()["behind"] > INTERVAL
    assert "behind" in watcher_notice(bench.history, bench.now)


def test_a_long_log_is_watched_by_its_count(bench):
    padding = "\n".join(f"Jan  2 03:04:05.000: %SYS-6-NOTE: old line {number}" for number in range(500))
    bench.replace(
        "library-sw-1", change=lambda command, said: f"{said}\n{padding}" if command == "show logging" else said
    )
    bench.run(2 * INTERVAL)
    bench.run(3 * INTERVAL)
    assert "show logging" not in bench.commands("library-sw-1")
    inject(bench.campus, "unsaved-config", "library-sw-1")
    assert bench.run(2 * INTERVAL, until=told(bench, "unsaved-config"))


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_platform_has_signs_that_the_guard_allows_and_that_leave_room_for_turns(platform):
    signs = signs_of(platform).signs
    assert "links" in signs
    assert len({sign.commands[0] for sign in signs.values()}) + 2 < visiting.COMMANDS
    for sign in signs.values():
        for command in filter(None, (*sign.commands, sign.when_long)):
            verdict = check(platform, command)
            assert (verdict.decision, verdict.command) == ("allow", command)


@pytest.mark.parametrize(
    ("platform", "text", "seconds"),
    [
        ("cisco_ios", "sw9 uptime is 1 week, 2 hours, 3 minutes", 612_180),
        ("ruckus_fastiron", "STACKID 1  system uptime is 2 day(s) 1 hour(s) 0 minute(s) 5 second(s) ", 176_405),
        ("mikrotik_routeros", "   uptime: 1d2h3s\n  version: 7.1", 93_603),
        ("cisco_nxos", "System uptime:     1 days, 0 hours, 1 minutes, 2 seconds\nKernel uptime: 9 days", 86_462),
        ("cisco_xr", "Tue Mar  3 10:00:01.123 UTC\nSystem uptime is 2 days 1 minute", 172_860),
        ("juniper_junos", "System booted: 2025-01-02 03:04:05 UTC (1w0d 01:30 ago)", 610_200),
        ("huawei_vrp", "HUAWEI S5700 Routing Switch uptime is 0 week, 1 day, 0 hour, 2 minutes", 86_520),
        ("aruba_aoscx", "Up Time            : 3 hours, 1 minute", 10_860),
    ],
)
def test_the_uptime_sign_of_each_platform(platform, text, seconds):
    assert signs_of(platform).value("uptime", text) == seconds


def test_frr_s_config_sign_moves_with_vtysh_sessions_and_not_with_commands():
    def sign(opened, commands, came):
        reads = f"    {opened}    4.100    {commands}    12    30    14    41    0    0    0  R      vtysh_read"
        accepts = f"    1    0.210    {came}    11    19    12    22    0    0    0  R      vtysh_accept"
        return signs_of("frr").value("config", reads + accepts)

    assert sign(1, 50, 3) == sign(1, 61, 3)
    assert len({sign(1, 50, 3), sign(2, 50, 4), sign(1, 50, 4)}) == 3


def test_a_rule_gets_the_views_that_are_not_kept_as_rows_with_no_command_sent(bench):
    watched = {name: slot.watched for name, slot in bench.watcher._schedule.slots.items()}
    survey = LatestSurvey(
        bench.network, watched, bench.inventory, Job(), details={}, suspects=(), interval=INTERVAL, now=bench.now
    )
    assert survey.rows(Mac, "library-sw-1")
    assert "hostname library-sw-1" in survey.rows(Config, "library-sw-1")[0].text
    assert bench.network.sent == []


def test_a_quiet_device_counts_as_watched_between_the_turns_of_its_log(bench):
    names = [device.name for device in bench.inventory]
    before = bench.history.readings(Log, names)
    for _ in range(3):
        bench.run(2 * INTERVAL)
        spans = bench.history.read_spans("logs", since=bench.now - INTERVAL - 5)
        assert {each.device for each in spans if each.status == "ok"} == set(names)
    for name, reading in bench.history.readings(Log, names).items():
        assert [row.message for row in reading.rows] == [row.message for row in before[name].rows] != []


def test_a_building_that_comes_back_is_no_lost_route_on_a_router_not_yet_read_again(bench):
    dead = [inject(bench.campus, "unreachable", name) for name in ("library-sw-1", "library-sw-2", "library-dist-1")]
    bench.run(5 * INTERVAL)
    for each in reversed(dead):
        clear(bench.campus, each)
    bench.run(3 * INTERVAL)
    assert not told(bench, "route-gone")()
    assert bench.findings() == []


def test_views_that_are_hurried_again_and_again_all_get_a_turn():
    views, read = [Arp, Mac, Counters], []
    turns = Turns("sw", views, INTERVAL)
    for schema in 2 * views:
        turns.taken(schema, 0)
    for visit in range(1, 4):
        turns.hurry(views)
        read.append(turns.due(visit * INTERVAL)[0])
        turns.taken(read[-1], visit * INTERVAL)
    assert set(read) == set(views)


def test_every_table_that_a_platform_has_is_stored(bench):
    read = bench.history.last_read()
    for device in bench.inventory:
        assert all((device.name, schema.view) in read for schema in readers_of(device.platform) if schema.compact)


def test_all_get_their_signs_first_and_one_whose_signs_move_does_not_wait_for_its_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "_FIRST_READINGS", 0)
    bench = Bench(tmp_path)
    bench.run(1)
    assert {len(bench.commands(device.name)) for device in bench.inventory} == {3}
    bench.run(INTERVAL + 5)
    assert "yet to read and check 6 devices" in watcher_notice(bench.history, bench.now)
    inject(bench.campus, "uplink-down")
    assert bench.run(2 * INTERVAL, until=lambda: bench.lines)
    monkeypatch.setattr(schedule, "_FIRST_READINGS", 1)
    bench.run(INTERVAL)
    assert len(bench.history.ledger.checked()) == 6
    assert watcher_notice(bench.history, bench.now) == ""


def test_a_restart_goes_on_from_the_store_except_where_something_has_happened(bench):
    def restart(seconds):
        bench.now += seconds
        bench.start()
        bench.run(1)
        return {device.name for device in bench.inventory if len(bench.commands(device.name)) > 25}

    assert restart(60) == set()
    bench.run(2 * INTERVAL)
    assert bench.lines == []
    assert min(bench.history.ledger.checked().values()) > bench.now - 3 * INTERVAL

    inject(bench.campus, "unsaved-config", "library-sw-1")
    bench.campus.nodes["library-sw-2"].booted = bench.now
    broken = inject(bench.campus, "bgp-down").device
    assert restart(60) >= {"library-sw-1", "library-sw-2", broken}
    bench.run(INTERVAL)
    assert all(told(bench, each)() for each in ("unsaved-config", "reboot", "bgp-down"))
    assert len(bench.history.records("config", "library-sw-1")) == 2

    bench.lines.clear()
    restart(60)
    bench.run(INTERVAL)
    assert bench.lines == []
    assert all(each["evidence"] for each in bench.findings())
    assert len(restart(86_400)) == 6


def test_devices_that_refused_the_login_are_tried_at_once_on_request(bench):
    restore = bench.replace("library-sw-1", reachable=False)
    bench.run(2 * INTERVAL, until=told(bench, "unreachable"))
    bench.run(INTERVAL, until=lambda: bench.commands("library-sw-1"))
    restore()
    bench.watcher.retry_logins()
    assert bench.run(2, until=lambda: bench.commands("library-sw-1"))


def test_while_the_cpu_is_crowded_few_visits_run_at_once_and_those_that_wait_make_room(bench, monkeypatch):
    monkeypatch.setattr(schedule, "_FEW_VISITS", 2)
    plan, now = bench.watcher._schedule, bench.steady + 2 * INTERVAL
    assert len(plan.start(now, crowded=True)) == 2
    assert len(plan.start(now + 1, crowded=True)) == 0
    assert len(plan.start(now + 5, crowded=True)) == 2
    assert len(plan.start(now + 6)) == 2


def test_a_watcher_that_works_flat_out_starts_no_more_visits_however_long_the_others_take(bench, monkeypatch):
    monkeypatch.setattr(schedule, "_MOST_FLAT_OUT", 2)
    plan, now = bench.watcher._schedule, bench.steady + 2 * INTERVAL
    assert len(plan.start(now, flat_out=True)) == 2
    assert len(plan.start(now + 10, flat_out=True)) == 0
    assert len(plan.start(now + 11)) == 4


def test_first_visits_give_way_on_a_crowded_cpu_and_still_go_on(tmp_path):
    plan = Bench(tmp_path).watcher._schedule
    assert 0 < len(plan.start(1, crowded=True)) < 6
    assert plan.start(2, crowded=True) == []
    assert plan.start(2)


def test_a_fingerprint_in_a_log_line_is_not_stored(bench):
    line = "Jan  2 03:04:05.000: %PARSER-5-CFGLOG_LOGGEDCMD: User:ops logged command:snmp-server community s3cr3t RO"
    bench.replace("library-sw-1", change=lambda command, said: f"{said}\n{line}" if command == "show logging" else said)
    bench.run(2 * INTERVAL)
    (stored,) = [each for each in bench.history.events(kinds=["log"]) if "snmp-server" in each.message]
    assert stored.message.endswith("community *** RO")


def test_a_lost_default_route_is_one_line_though_some_tables_are_yet_to_be_read_again(tmp_path, monkeypatch):
    bench = Bench(tmp_path, size=8)
    bench.run(INTERVAL)
    monkeypatch.setattr(bench.watcher._schedule.slots["library-dist-1"].watched, "visit", lambda *_: visiting.Outcome())
    inject(bench.campus, "bgp-down")
    bench.run(3 * INTERVAL)
    (finding,) = bench.findings()
    lacking = {each["device"] for each in finding["effects"] if each["check"] == "no-default-route"}
    assert {"core-1", "core-2"} <= lacking
    assert "library-dist-1" not in lacking
    assert len(bench.lines) == 1


def test_routes_rest_after_a_link_has_moved_and_a_move_meanwhile_is_not_forgotten(bench, monkeypatch):
    plan, hurried = bench.watcher._schedule, []
    routers = [slot for slot in plan.slots.values() if slot.watched.has_sessions]
    routes = sum(len(slot.watched.readings[Route].rows) for slot in routers)
    monkeypatch.setattr(schedule, "_ROUTES_A_SECOND", routes / 100)
    monkeypatch.setattr(routers[0].watched.turns, "hurry", lambda _: hurried.append(second))
    for second in range(100, 400, 10):
        if second < 150:
            plan.finish(routers[1], visiting.Outcome(rerouted=True), second)
        plan.start(second)
    assert hurried == [100, 200]


def test_the_allowance_for_routes_refills_and_keeps_a_part_for_routers_that_have_seen_a_change():
    routes, second = allowance.RouteAllowance(), allowance.ROUTES_A_SECOND
    assert sum(routes.take(second, 0, urgent=False) for _ in range(100)) == 8
    assert sum(routes.take(second, 0, urgent=True) for _ in range(100)) == 8
    assert sum(routes.take(second, 11, urgent=False) for _ in range(100)) == 3
    assert routes.take(1000 * second, 100, urgent=False)
    assert not routes.take(1, 1000, urgent=True)


def test_large_tables_are_read_in_turn_and_the_fault_is_still_one_line_in_time(tmp_path, monkeypatch):
    bench = Bench(tmp_path, size=24)
    bench.run(2 * INTERVAL)
    routers = [slot.watched for slot in bench.watcher._schedule.slots.values() if slot.watched.has_sessions]
    monkeypatch.setattr(visiting, "_MANY_ROUTES", 0)
    monkeypatch.setattr(allowance, "ROUTES_A_SECOND", len(routers[0].readings[Route].rows) / 20)
    fault = inject(bench.campus, "bgp-down")
    assert bench.run(2 * INTERVAL, lambda: bench.lines)
    assert sum(each.has_default for each in routers) > 1
    assert bench.run(3 * INTERVAL, lambda: "has yet to read the routes of" in bench.notice())
    assert bench.run(10 * INTERVAL, lambda: not any(each.has_default for each in routers))
    bench.run(2 * INTERVAL)
    assert ["[bgp-down]" in line for line in bench.lines] == [True]
    clear(bench.campus, fault)
    assert bench.run(15 * INTERVAL, lambda: not bench.findings())
    assert all(line.startswith("OK") for line in bench.lines[1:])
    assert bench.run(10 * INTERVAL, lambda: not bench.notice())


def test_a_transaction_ends_after_many_rows_but_never_within_a_device():
    table, first, second, third = Reading([None] * 3000), object(), object(), object()
    batch = [(device, Route, table) for device in (first, second, second, third)]
    assert watcher._one_transaction(batch) == batch[:3]
    assert watcher._one_transaction(batch[3:]) == batch[3:]


@pytest.mark.parametrize("lines", [0, 20, 2000])
def test_a_reply_is_packed_against_another_devices_and_outlasts_that_sample(lines):
    text = "".join(f"port {number} has sent {number**7} bytes\n" for number in range(lines))
    results = [CommandResult(name, "show packing", "ok", [{"name": name}], text + name) for name in ("one", "two")]
    replies._samples.cache_clear()
    packed = [replies._Packed.of("cisco_ios", each) for each in results]
    replies._samples.cache_clear()
    assert [each.result() for each in packed] == results
    assert packed[1].sample is packed[0].sample
    assert len(packed[1].sample) <= 8192
    assert len(packed[1].blob) < len(zlib.compress(pickle.dumps(results[1])))
