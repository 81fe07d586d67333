"""Model-written answers with numbers, versions and commands. What must be marked stands between << and >>."""

import re

import pytest

from agent.events import ToolCall
from agent.grounding.ledger import Ledger
from agent.loop.claims import Claims
from agent.question.names import Names
from agent.question.question import take_apart
from netops.inventory import Device, Inventory
from netops.report import Report
from netops.views.readable import readable

DEVICES = [
    Device("hub-1", "192.0.2.1", "mikrotik_routeros", site="plant"),
    Device("mill-sw-1", "192.0.2.2", "cisco_ios", site="mill"),
    Device("barn-sw-1", "192.0.2.3", "ruckus_fastiron", site="barn"),
]
NAMES = Names(Inventory(DEVICES))
PORTS = [
    {"device": "mill-sw-1", "interface": f"Gi1/0/{n}", "state": "up" if n <= 14 else "down", "vlan": 30 + n % 2}
    | {"description": f"Room {n}", "last_change": n * 86_400, "errors": 17 * (n == 3)}
    for n in range(1, 55)
]
FACTS = [
    {"device": "hub-1", "version": "7.15.3", "uptime": 112 * 86_400 + 15 * 3600, "cpu": 23},
    {"device": "mill-sw-1", "version": "15.2(7)E3", "uptime": 5400, "cpu": 8},
    {"device": "barn-sw-1", "version": "08.0.95kT213", "uptime": 900_000, "cpu": 2},
]
CASES = {
    "How many free ports are there on mill-sw-1?": (PORTS, [
        "There are 40 free ports on mill-sw-1.",
        "There are <<14>> free ports on mill-sw-1.",
        "mill-sw-1 has <<54>> free ports, and <<17>> are in use.",
        "40 of its 54 ports are free (74%), and 14 are up.",
        "<<14>> of 54 ports are free.",
        "<<14>>",
        "There are 40.",
        "Free ports: **<<14>>**",
        "Ada 40 port kosong dari 54 port; 14 port terpakai.",
        "Ada <<23>> port yang tidak terpakai.",
        "VLAN 30 has 27 ports, of which 20 are down. VLAN <<99>> has none.",
        "1. Gi1/0/3 has 17 errors.\n2. Gi1/0/4 has <<170>> errors.",
        "These 2 ports are down: Gi1/0/20 and Gi1/0/21.",
    ]),
    "How many ports of mill-sw-1 are down?": ([{"state": "up", "count": 14}, {"state": "down", "count": 40}], [
        "40 ports are down, out of 54.",
        "<<14>> ports are down.",
    ]),
    "Which versions run?": (FACTS, [
        "hub-1 runs RouterOS 7.15.3, or 7.15 for short: that is RouterOS 7.",
        "hub-1 runs RouterOS <<7.19>>, and mill-sw-1 IOS <<15.2(4)E1>>.",
        "mill-sw-1 runs 15.2(7)E3, and barn-sw-1 8.0.95. All 3 devices answered.",
        "Versi hub-1 adalah <<7.1>>.",
        "hub-1 has been up for 112 days (112d15h, about 16 weeks), and mill-sw-1 for 1.5 hours.",
        "hub-1 sudah menyala 112 hari 15 jam, dengan CPU 23%.",
        "hub-1 has been up for <<23>> days, and its CPU is at <<61%>>.",
        "hub-1 is fine. If it passes 80%, wait 10 minutes. A reboot usually takes 90 seconds.",
    ]),
    "Is any link above 900 Mbit/s?": ([{"device": "hub-1", "rx_bps": 977_123_456, "speed": 1000, "drops": 12_345}], [
        "Yes, above 900 Mbit/s: 977 Mbit/s (977.1M, 0.98 Gbps), which is 98% of 1 Gbit/s, with 12,345 drops.",
        "Ya, 977,1 Mbps, dengan 12.345 drop.",
        "It carries <<797>> Mbit/s, or <<977>> kbps.",
    ]),
    "How full is the barn pool?": ([{"device": "hub-1", "pool": "barn", "used": 16, "size": 245}], [
        "16 of 245 addresses are in use (6.5%), so 229 are free.",
        "It is <<87%>> full, with <<16>> free addresses.",
    ]),
    "Which switch has learnt the most MAC addresses?": ([{"name": "mill-sw-1", "port": 22}], [
        "mill-sw-1, with <<1,000>>.",
    ]),
    "What is OSPF's default hello interval?": ([], ["It is 10 s, and the dead interval is 40 seconds."]),
    "Which NTP server does hub-1 use?": ([{"fix": "on the far end: show ntp status"}], [
        "Run `<<show ntp server>>`.",
        "Run <<show ntp server>> to see it.",
        "Jalankan `/system ntp client print` atau `/system/ntp/client/servers/print`.",
        "Try `<</ip ntp print>>`, or Palapa's `/show settings`, and see `/etc/ntp.conf`.",
        "```\n/system ntp client set enabled=yes\n/interface bridge port set [find comment=x] pvid=30\n```",
        "```\n<<configure terminal>>\n```",
        "The finding says `show ntp status`.",
        "On mill-sw-1, run `sh ntp associations`, not `<</system clock print>>` or `<<display ntp status>>`.",
        "On barn-sw-1:\n```\nbarn-sw-1# conf t\n disable\n <<switchport mode access>>\nwrite memory\n```",
    ]),
}  # fmt: skip


def marked(question, report, answer):
    ledger = Ledger()
    ledger.begin(question)
    ledger.observe(ToolCall("c1", "show", "{}", 0.1, "ok", " ".join(each.name for each in DEVICES), report))
    factual = Claims(take_apart(question, NAMES), NAMES).factual(answer, has_read=True)
    return ledger.weigh(answer, [each.name for each in DEVICES], factual, DEVICES).unverified


@pytest.mark.parametrize(("question", "answer"), [(asked, each) for asked in CASES for each in CASES[asked][1]])
def test_only_what_the_rows_do_not_bear_out_is_marked(question, answer):
    report = Report.of_rows(readable(CASES[question][0]))
    assert marked(question, report, re.sub("<<|>>", "", answer)) == tuple(re.findall("<<(.+?)>>", answer))


def test_a_devices_own_output_bears_out_its_figures_and_the_number_of_its_lines():
    output = Report.of_text("uptime: 2w3d4h\nfree-memory: 812.4MiB\nether1 running\nether2 running\nether14 disabled")
    answer = "Up for 17 days, with 812 MiB free. 2 ports are up, and 14 ports are down."
    assert marked("How is hub-1?", output, answer) == ("14",)
