import pytest

from netops.errors import InputError
from netops.history.chart import GAP
from netops.history.times import clock_time
from netops.views.schemas import BgpPeer, Counters, Health, Interface, Optic, Poe

PORT = "GigabitEthernet1/0/7"


def chart_lines(section):
    return [line[13:] for line in section.text.splitlines()[:8]]


@pytest.mark.parametrize(("speed", "top", "bar"), [(100, "100 Mbit/s", 8), (1000, "1 Gbit/s", 1)])
def test_a_chart_is_scaled_to_the_link_and_a_gap_is_not_zero(bare, monkeypatch, speed, top, bar):
    monkeypatch.setenv("COLUMNS", "73")
    bare.write(Interface, {"interface": PORT, "state": "up", "kind": "ethernet", "speed": speed})
    for after, rate in [(60, 94_000_000)] * 10 + [(1200, 0)] + [(60, 0)] * 10:
        bare.write(Counters, {"interface": PORT, "rx_bps": rate, "tx_bps": 0}, after=after)
    report = bare.ask("trend", device="sw", subject="gi1/0/7", metric="rx_bps")
    assert [row["value"] for row in report.rows] == [94e6] * 10 + [0] * 11
    assert list(report.rows[0]) == ["time", "device", "subject", "metric", "value"]
    (section,) = report.sections
    assert section.text.split("┤")[0].strip() == top and max(map(len, section.text.splitlines())) == 73
    columns = ["".join(line.ljust(60)[at] for line in chart_lines(section)).strip() for at in (3, 30, 58)]
    assert (len(columns[0]), columns[1], columns[2]) == (bar, GAP * 8, "▁")
    assert "No readings from" in report.summary


def test_a_reading_is_named_by_its_metric_and_a_wrong_name_gets_the_right_ones(bare):
    for value in (10, 55):
        bare.write(Health, {"kind": "cpu", "name": "slot 1", "value": value})
    assert [row["value"] for row in bare.ask("trend", device="sw", subject="CPU").rows] == [10, 55]
    with pytest.raises(InputError, match=r"no history of 'fan'.*slot 1"):
        bare.ask("trend", device="sw", subject="fan")
    with pytest.raises(InputError, match="one device"):
        bare.ask("trend", device="all")
    bare.now += 7200
    lacking = bare.ask("trend", device="sw", since="1h")
    assert (lacking.status, lacking.sections) == (1, ())


@pytest.mark.parametrize("family", ["ipv4 unicast", "ipv6 unicast"])
def test_a_session_that_is_down_has_no_prefixes_however_short_the_outage(bare, family):
    up, down = {"state": "established", "prefixes": 3, "family": family}, {"state": "idle"}
    for peer in (up, up, up, down, down, up, up):
        bare.write(BgpPeer, {"ip": "192.0.2.1"} | peer, after=20)
    close, far = (bare.ask("trend", device="sw", subject="bgp", since=since) for since in ("2m", "24h"))
    assert [row["value"] for row in close.rows] == [3, 3, 3, 0, 0, 3, 3] and "No readings" not in close.summary
    for report in (close, far):
        (section,) = report.sections
        assert "▁" in section.text.splitlines()[3] and "low 0 prefixes" in section.text


def test_a_port_without_power_is_zero_and_an_optic_without_a_number_is_a_gap(bare):
    for on in (True, True, True, False, True, True):
        bare.write(Poe, {"interface": "e1"} | ({"state": "on", "watts": 6.5} if on else {"state": "searching"}))
        bare.write(Optic, {"interface": "e1", "tx_dbm": -2.0, "rx_dbm": -5.0 if on else None}, after=0)
    assert [row["value"] for row in bare.ask("trend", device="sw", subject="poe").rows] == [6.5, 6.5, 6.5, 0, 6.5, 6.5]
    light = bare.ask("trend", device="sw", metric="rx_dbm")
    assert f"No readings from {clock_time(bare.now - 180)} to {clock_time(bare.now - 120)}." in light.summary


def test_a_chart_starts_at_the_first_reading_unless_one_came_just_before(bare):
    for _ in range(4):
        bare.write(Health, {"kind": "cpu", "name": "cpu", "value": 5})
    early, within = (bare.ask("trend", device="sw", since=since) for since in ("4m", "150s"))
    assert f"to {clock_time(bare.now - 180)}." in early.summary and f"┤{GAP}" in early.sections[0].text
    assert "No readings" not in within.summary and GAP not in within.sections[0].text
