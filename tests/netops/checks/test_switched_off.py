"""Hardening judges only what is in force, and a second reading on RouterOS is a command that it takes."""

from dataclasses import replace

import pytest

from netops.lab.campus.faults import inject
from netops.views.reader import readers_of
from netops.views.schemas import Config
from tests.netops.checks.bench import Bench
from tests.netops.views.direct import Canned

SAFE = "".join(f"/ip service set {name} disabled=yes\n" for name in ("telnet", "ftp", "www", "api"))
SNMP = f"{SAFE}/snmp set enabled=yes\n/snmp community\nset [ find default=yes ] name=Qq81zz\n"
JUNOS = "system {{\n    {0}services {{\n        telnet;\n    }}\n}}\n{0}snmp {{\n    community public;\n}}"
HARDENING = ("telnet", "default-community", "open-management")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def judged(bench, platform, config):
    reader = readers_of(platform)[Config]
    command = reader.usual or reader.commands[0]
    bench.devices = [replace(bench.devices[0], name="dev", platform=platform)]
    bench.network.simulated["dev"] = Canned(platform, {command: config})
    found = bench.findings(hardening=True)
    return [(each.check, each.severity) for each in found if each.check in HARDENING]


@pytest.mark.parametrize(
    ("platform", "config", "checks"),
    [
        ("mikrotik_routeros", SNMP + "add disabled=yes name=public", []),
        ("mikrotik_routeros", SNMP + "add name=public security=private", []),
        ("mikrotik_routeros", SNMP + 'add comment="was disabled=yes" name=public', ["default-community"]),
        ("mikrotik_routeros", SAFE.replace("/ip service", "/ip/service"), []),
        ("cisco_ios", "hostname a\nline vty 5 15\n no exec\n transport input telnet", []),
        ("cisco_ios", "hostname a\nline vty 5 15\n access-class 1 in\n transport input telnet", ["telnet"]),
        ("ruckus_fastiron", "hostname a\nno snmp-server community public ro", []),
        ("ruckus_fastiron", "no snmp-server\nsnmp-server community public ro", []),
        ("cisco_nxos", "no snmp-server protocol enable\nsnmp-server community public group network-operator", []),
        ("cisco_nxos", "snmp-server community public group network-operator", ["default-community"]),
        ("juniper_junos", JUNOS.format("inactive: "), []),
        ("juniper_junos", JUNOS.format(""), ["telnet", "default-community"]),
        ("juniper_junos", "set system services telnet\ndeactivate system services telnet", []),
    ],
)
def test_what_is_switched_off_is_no_weakness(bench, platform, config, checks):
    assert judged(bench, platform, config) == [(check, "warning") for check in checks]


def test_a_menu_that_was_not_exported_is_not_taken_for_its_defaults(bench):
    found = judged(bench, "mikrotik_routeros", '/ip pool add name=a\n#error exporting "/ip/service" (timeout)')
    assert found == []


def test_a_second_reading_asks_routeros_for_the_suspect_port_alone(bench):
    fault = inject(bench.campus, "errors", "dorm-sw-1")
    [finding] = bench.findings([fault.device])
    assert finding.check == "errors" and finding.severity != "unknown"
    narrowed = [command for _, command in bench.network.sent if "stats" in command and " where " in command]
    assert [command.partition(" where ")[2] for command in narrowed] == [f'name="{fault.subject}"'] * 2
