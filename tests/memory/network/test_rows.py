import pytest

from netops.views import Failure, Reading
from netops.views.record import Record, row_type, volatile
from netops.views.schemas import Arp, BgpPeer, Counters, Dhcp, Facts, Health, Interface, Mac, Neighbor, Route, Vlan
from netops.views.schemas.filters import Filter

LAPTOP = {"mac": "00:00:5e:00:53:01", "vlan": 10, "interface": "1/1/1"}
PRINTER = {"mac": "00:00:5e:00:53:02", "vlan": 10, "interface": "1/1/2"}
DEAD = Failure("unreachable", "It does not answer.")
PART = Failure("not_understood", "One line was not understood.", partial=True)


def ports(store, at=None, **options):
    return [row.interface for row in store.stored(Mac, at, **options).rows]


def test_each_time_has_the_rows_that_held_then(store):
    times = []
    for rows in ([LAPTOP, PRINTER], [PRINTER], [LAPTOP | {"interface": "1/1/7"}, PRINTER], [LAPTOP, PRINTER]):
        store.read(Mac, rows, after=60.0004)
        times.append(store.now)
    expected = [["1/1/1", "1/1/2"], ["1/1/2"], ["1/1/2", "1/1/7"], ["1/1/1", "1/1/2"]]
    for offset in (0, 30):
        assert [ports(store, time + offset) for time in times] == expected
        assert [store.stored(Mac, time + offset).time for time in times] == pytest.approx(times, abs=0.01)
    assert store.stored(Mac, times[0] - 1).failure.status == "not_stored"
    assert store.stored(Mac, device="other").failure.status == "not_stored"
    held = store.held(Mac, mac=LAPTOP["mac"])
    assert [(each.row.interface, each.current) for each in held] == [
        ("1/1/1", False),
        ("1/1/7", False),
        ("1/1/1", True),
    ]
    assert held[1][1:3] == pytest.approx((times[2], times[3]), abs=0.01)
    assert [each.row.interface for each in store.held(Mac, times[2] + 1, times[2] + 1, mac=LAPTOP["mac"])] == ["1/1/7"]


def test_an_unchanged_view_writes_only_its_time(store):
    store.read(Mac, [LAPTOP, PRINTER])
    with store.database.reading() as connection:
        before = connection.total_changes
    for _ in range(50):
        store.read(Mac, [LAPTOP, PRINTER])
    with store.database.reading() as connection:
        assert connection.total_changes - before == 50 * 2  # with the clock of retention
    assert len(store.read_spans("macs")) == 1


def test_a_failed_reading_closes_nothing_and_is_what_that_time_gives(store):
    store.read(Mac, [LAPTOP])
    good = store.now
    store.read(Mac, failure=DEAD)
    assert store.stored(Mac) == Reading(failure=DEAD, time=store.now, stored=True)
    store.read(Mac, [LAPTOP])
    assert store.stored(Mac, good + 70).failure == DEAD
    known = store.stored(Mac, good + 70, last_known=True)
    assert (len(known.rows), known.time, known.failure.partial) == (1, good, True)
    assert [(each.since, each.current) for each in store.held(Mac)] == [(good, True)]
    assert [span.status for span in store.read_spans("macs")] == ["ok", "unreachable", "ok"]


def test_a_partial_reading_closes_only_what_it_could_see(store):
    store.read(Mac, [LAPTOP, PRINTER])
    store.read(Mac, [LAPTOP | {"interface": "1/1/7"}], PART)
    assert (ports(store), store.stored(Mac).failure) == (["1/1/7"], PART)
    assert ports(store, last_known=True) == ["1/1/2", "1/1/7"]
    store.read(Mac, [], PART)
    assert ports(store, last_known=True) == ["1/1/2"]
    store.read(Mac, [PRINTER])
    assert ports(store) == ["1/1/2"] and len(store.held(Mac, mac=PRINTER["mac"])) == 1


def test_a_gap_in_reading_is_not_unchanged(store):
    for _ in range(10):
        store.read(Mac, [LAPTOP], after=30)
    stopped = store.now
    store.read(Mac, [LAPTOP], after=3600)
    assert store.stored(Mac, stopped + 1800).time == stopped
    assert stopped - 75 <= store.stored(Mac, stopped - 45).time <= stopped - 60
    assert [span.until for span in store.read_spans("macs", ["sw"])] == [stopped, store.now]


def test_volatile_columns_are_as_last_read_and_make_no_history(store):
    for load in (5.0, 90.0, 7.5):
        store.read(Health, [{"kind": "cpu", "name": "cpu", "value": load, "detail": "x"}])
        store.read(BgpPeer, [{"ip": "192.0.2.1", "state": "established", "prefixes": 950_001 + int(load)}], after=0)
    assert store.stored(Health).rows[0].value == 7.5
    (then,) = store.stored(Health, store.now - 30).rows
    assert (then.value, then.detail) == (90, None)
    assert store.stored(BgpPeer, store.now - 30).rows[0].prefixes == 950_091
    assert len(store.held(Health)) == len(store.held(BgpPeer)) == 1


def test_an_uptime_is_of_its_reading_and_unknown_before_a_restart(store):
    for uptime in (9000, 20, 80, 140):
        store.read(Facts, [{"uptime": uptime}])
    last = store.now
    store.now += 500
    # Between readings, the time of the reading is the earliest that it can have been.
    assert [store.stored(Facts, at).rows[0].uptime for at in (None, last - 60, last - 180)] == [140, 20, None]
    assert store.stored(Facts, aged=True).rows[0].uptime == 640


@pytest.mark.parametrize(
    ("schema", "rows"),
    [
        (Vlan, [{"vlan": 1, "name": "007", "tagged": ("a", "b")}, {"vlan": 2}]),
        (Route, [{"prefix": "0.0.0.0/0", "active": False}] * 3),
        (Neighbor, [{"interface": "1", "description": "'; --\0é", "capabilities": ("ap",)}]),
    ],
)
def test_rows_come_back_as_they_were(store, schema, rows):
    store.read(schema, rows)
    assert store.stored(schema).rows == [schema(device="sw", **row) for row in rows]


def test_a_rule_that_is_inserted_keeps_its_place(store):
    for actions in (["accept", "drop"], ["drop", "drop"], ["drop", "drop"]):
        rules = [{"table": "acl", "chain": "IN", "position": n, "action": a, "line": a} for n, a in enumerate(actions)]
        store.read(Filter, rules)
    assert store.stored(Filter).rows == [Filter(device="sw", **rule) for rule in rules]
    assert [row.position for row in store.stored(Filter, store.now - 1).rows] == [0, 1]


def test_a_counter_may_use_all_of_its_64_bits(store):
    for value in (2**64 - 2**20, 2**64 - 1):
        store.read(Counters, [{"interface": "1", "rx_bytes": value}])
    assert store.stored(Counters).rows[0].rx_bytes == pytest.approx(2**64)


def test_a_view_or_column_that_is_new_needs_no_migration(store):
    @row_type
    class Radio(Record):
        view, key, compact = "antennas", ("name",), ("name",)
        name: str

    @row_type
    class LaterRadio(Radio):
        mac: str | None = None
        signal: int | None = volatile()

    store.read(Radio, [{"name": "wlan1"}])
    assert store.stored(LaterRadio).rows == [LaterRadio(device="sw", name="wlan1")]
    store.read(LaterRadio, [{"name": "wlan1", "mac": LAPTOP["mac"], "signal": -60}])
    assert store.held(LaterRadio, mac=LAPTOP["mac"])[0].row.signal == -60
    assert store.stored(LaterRadio, store.now - 1).rows == [LaterRadio(device="sw", name="wlan1")]


@pytest.mark.parametrize(
    ("schema", "question"), [(Mac, {"mac": "m7"}), (Arp, {"ip": "i7"}), (Dhcp, {"hostname": "H7"})]
)
def test_a_host_is_looked_up_without_reading_the_others(store, schema, question):
    for shift in (0, 1):
        rows = [{"mac": f"m{n}", "ip": f"i{n}", "hostname": f"h{n}.example", "vlan": shift} for n in range(1000)]
        extra = {"kind": "lease"} if schema is Dhcp else {}
        store.read(schema, [{name: row[name] for name in schema.columns() if name in row} | extra for row in rows])
    steps = []
    with store.database.reading() as connection:
        connection.set_progress_handler(lambda: steps.append(1), 10)
    assert len(store.held(schema, **question)) == 2
    assert 0 < len(steps) < 150


def test_a_slow_reader_does_not_undo_a_later_reading(store):
    store.read(Interface, [{"interface": "1", "state": "down"}])
    late = Reading([Interface(device="sw", interface="1", state="up")], time=store.now - 20)
    assert store.save([("sw", Interface, late)]) == []
    assert store.stored(Interface).rows[0].state == "down"


def test_a_clock_that_goes_back_loses_neither_the_past_nor_new_readings(store):
    for rows in ([LAPTOP], [LAPTOP, PRINTER], [LAPTOP, PRINTER]):
        store.read(Mac, rows)
    before = store.now
    store.read(Mac, [LAPTOP], after=-86_400)
    assert ports(store) == ports(store, store.now) == ["1/1/1"]
    store.read(Mac, [LAPTOP], after=86_460)
    assert ports(store, before - 30) == ["1/1/1", "1/1/2"]
