"""What a port's page is made of."""

import pytest

from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from netops.views import Reading
from netops.views.running import parse_config
from netops.views.schemas import Counters, Interface
from palapa_tui.dashboard.devices.port.charts import drawn
from palapa_tui.dashboard.devices.port.facts import config_lines, mentions

START = 1_900_000_000


def test_charts_have_the_links_scale_and_a_gap_is_not_zero(tmp_path):
    history = History(NetworkDatabase(tmp_path / "network.db"), HistorySettings(), lambda: START + 3600)
    rates = {"quiet": 94_000_000, "full": 977_000_000, "idle": 0}
    ports = [Interface(device="sw", interface=name, state="up", speed=1000) for name in rates]
    for at in (START + 60 * minute for minute in (*range(20), *range(40, 61))):
        counters = [Counters(device="sw", interface=name, rx_bps=rate, read_at=at) for name, rate in rates.items()]
        history.save([("sw", Interface, Reading(ports, time=at)), ("sw", Counters, Reading(counters, time=at))])
    plots = {name: drawn(history, "sw", name, START, START + 3600, 73, 22).plots["rx_bps"] for name in rates}

    def column(name, minute):
        return "".join(line.ljust(73)[plots[name].left + minute] for line in plots[name].lines[:-2])

    assert all(each.lines[0].startswith("   1 Gbit/s ┤") for each in plots.values())
    assert [column(name, 10) for name in rates] == ["       ▆", "▇███████", "       ▁"]
    assert {column(name, 30) for name in rates} == {"········"}


@pytest.mark.parametrize(
    ("config", "port", "lines"),
    [
        (
            "interface Gi1/0/1\n shutdown\ninterface Gi1/0/10\n description like Gi1/0/1\n",
            "GigabitEthernet1/0/1",
            ["interface Gi1/0/1", " shutdown"],
        ),
        (
            "vlan 7\n tagged ethe 1/1/2\n untagged ethe 1/1/20\ninterface ethernet 1/1/2\n disable\n",
            "1/1/2",
            ["vlan 7", " tagged ethe 1/1/2", "interface ethernet 1/1/2", " disable"],
        ),
        (
            '/interface bridge vlan\nadd tagged="br,to hall" vlan-ids=7\nadd comment="to hall" tagged=br vlan-ids=8\n',
            "to hall",
            ["/interface bridge vlan", ' add tagged="br,to hall" vlan-ids=7'],
        ),
        (
            "set interfaces ge-0/0/1 mtu 9000\nset interfaces ge-0/0/11 disable\n",
            "ge-0/0/1",
            ["set interfaces ge-0/0/1 mtu 9000"],
        ),
    ],
)
def test_a_ports_config_in_each_style(config, port, lines):
    assert config_lines(parse_config("sw", config), port) == lines


def test_a_log_line_names_a_port_in_any_spelling_and_not_its_neighbours():
    assert mentions("bpduguard error detected on Gi1/0/1, putting", "GigabitEthernet1/0/1")
    assert mentions("to hall link down", "to hall") and not mentions("to hall-2 link down", "to hall")
    assert not mentions("Interface Gi1/0/12, changed state", "GigabitEthernet1/0/1")
    assert not mentions("ether12 link up (speed 1G)", "ether1")
