"""The `settings` view, on each vendor's old and new syntax."""

from collections import defaultdict

import pytest

from netops.lab.campus import build_campus, model
from netops.lab.campus.faults import inject
from netops.views.schemas.settings import Setting
from tests.netops.views.direct import campus_survey, canned_view

IOS, ICX, ROS = "cisco_ios", "ruckus_fastiron", "mikrotik_routeros"
USERS = "/user print detail without-paging"
HEADS = {
    IOS: "version 17.9\nhostname sw\n",
    ICX: "Current configuration:\n!\nver 08.0.95T211\n!\n",
    ROS: "# 2026-01-05 10:00:00 by RouterOS 7.16\n/system identity\nset name=r\n",
    "cisco_nxos": "version 9.3(8)\nhostname nx\n",
    "cisco_xr": "hostname xr\n",
}


def read(platform, text, others=None):
    command = "/export" if platform == ROS else "show running-config"
    return canned_view(Setting, platform, {command: f"{HEADS[platform]}{text}\n"} | (others or {}))


def values(rows):
    found = defaultdict(list)
    for row in rows:
        found[row.setting].append(row.value)
    return {setting: ", ".join(each) for setting, each in found.items()}


CASES = [
    (IOS, "ntp server vrf MGMT 10.1.1.1 key 4 prefer source Vlan9\nntp server ip Time.example\nntp source Lo0",
     {"ntp": "10.1.1.1, time.example", "dns": "none", "tacacs": "none", "time_zone": "UTC+00:00",
      "ssh": "not read"}),
    (IOS, "ip name-server vrf M 10.0.0.2 2001:DB8::53\nip dhcp pool a\n dns-server 10.9.9.9",
     {"dns": "10.0.0.2, 2001:db8::53"}),
    (IOS, "logging 10.2.0.1\nlogging host ipv6 2001:DB8::5\nlogging host 10.2.0.2 vrf M transport udp port 5514\n"
     "logging trap debugging\nlogging source-interface Gi0/0.5\nlogging buffered 4096",
     {"syslog": "10.2.0.1, 2001:db8::5, 10.2.0.2"}),
    (IOS, "logging host inside 10.2.0.1 udp/514\nlogging vrf mgmt host 10.2.0.2\nlogging logs vrf mgmt\n"
          "logging host archive transport udp port 9\nlogging source-interface Vlan9 vrf mgmt",
     {"syslog": "10.2.0.1, 10.2.0.2, logs, archive"}),
    (IOS, "no logging trap\nlogging host 10.2.0.1", {"syslog": "none"}),
    (IOS, "tacacs-server host 10.3.0.1 key 7 0822455D0A16\ntacacs server B\n address ipv4 10.3.0.2\n key hunter22\n"
     "aaa group server radius G\n server-private 10.3.0.3 auth-port 1812 key hunter22\n server name X",
     {"tacacs": "10.3.0.1, 10.3.0.2", "radius": "10.3.0.3"}),
    (IOS, "snmp-server host 10.4.0.1 vrf M informs version 2c hunter22\nusername ana privilege 15 secret 9 hunter22\n"
     "banner motd ^C\nntp server 10.6.6.6\n^C",
     {"snmp_host": "10.4.0.1", "user": "ana", "ntp": "none"}),
    (IOS, "clock timezone NST -3 30\nclock summer-time NDT recurring", {"time_zone": "UTC-03:30", "summer_time": "on"}),
    (IOS, "ip access-list extended M\n 10 permit tcp 10.5.0.0 0.0.0.255 any eq 22\n 20 permit ip host 10.5.1.1 any\n"
     "line vty 0 4\n access-class M in vrf-also\n transport input ssh\nline vty 5 15\n transport input none",
     {"ssh": "on", "telnet": "off", "ssh_from": "10.5.0.0/24, 10.5.1.1/32"}),
    (IOS, "line vty 0 4\n access-class 5 in\n transport input ssh\nline vty 5 15\n login\nip http server",
     {"ssh": "on", "telnet": "not read", "ssh_from": "any", "http": "on", "https": "off"}),
    (ICX, "ntp\n disable serve\n server 10.1.1.1 burst\nsntp server 10.1.1.2 4\nlogging host 10.2.0.1  udp-port 1514\n"
     "ip dns server-address 10.0.0.2 10.0.0.3(dynamic)\nclock summer-time\nclock timezone us Central",
     {"ntp": "10.1.1.1, 10.1.1.2", "syslog": "10.2.0.1", "dns": "10.0.0.2, 10.0.0.3", "time_zone": "UTC-06:00",
      "telnet": "on", "http": "on", "ssh_from": "any"}),
    (ICX, "ntp\n disable\n server 10.1.1.1\nclock timezone gmt GMT+05:30\nno telnet server\nip ssh  client 10.5.0.9\n"
     "snmp-server host ipv6 2001:db8::9 version v2c 2 $hunter22\nusername super password .....",
     {"ntp": "none", "time_zone": "UTC+05:30", "telnet": "off", "ssh_from": "10.5.0.9/32", "user": "super",
      "snmp_host": "2001:db8::9"}),
    (ROS, "/system ntp client\nset enabled=yes primary-ntp=10.1.1.1 secondary-ntp=0.0.0.0 server-dns-names=\\\n"
     "    a.example,b.exa\\\n    mple\n/radius\nadd address=10.3.0.1 secret=hunter22 service=login\n"
     "add address=10.3.0.2 disabled=yes",
     {"ntp": "10.1.1.1, a.example, b.example", "radius": "10.3.0.1", "telnet": "on", "https": "off",
      "ssh_from": "any"}),
    (ROS, "/system ntp client servers\nadd address=10.1.1.1\n/system logging action\nset 3 remote=10.2.0.1\n"
     "/snmp\nset trap-target=10.4.0.1",
     {"ntp": "none", "syslog": "none", "snmp_host": "none"}),
    (ROS, "/system logging action\nset 3 remote=10.2.0.1\nadd name=siem remote=10.2.0.2 target=remote\n"
     "/system logging\nset 0 action=remote\nadd action=siem disabled=yes\n/system clock\n"
     "set time-zone-name=Australia/Sydney\n/ip service\nset telnet disabled=yes\nset www-ssl disabled=no\n"
     "set ssh address=10.5.0.0/24,10.5.1.1/32 port=2222",
     {"syslog": "10.2.0.1", "time_zone": "UTC+10:00", "summer_time": "on", "telnet": "off", "https": "on",
      "ssh_from": "10.5.0.0/24, 10.5.1.1/32"}),
    (ROS, '#error exporting "/ip/service" (timeout)\n/ip dns\nset servers=10.0.0.2',
     {"telnet": "not read", "dns": "10.0.0.2"}),
    ("cisco_nxos", "feature telnet\nlogging server 10.2.0.1 5 use-vrf management\nvrf context management\n"
     "  ip name-server 10.0.0.2 10.0.0.3\nusername ana password 5 hunter22  role network-admin",
     {"syslog": "10.2.0.1", "dns": "10.0.0.2, 10.0.0.3", "user": "ana", "telnet": "on", "ssh": "on"}),
    ("cisco_xr", "clock timezone CET Europe/Rome\nlogging 10.2.0.1 vrf default severity info\nntp\n"
     " server vrf M 10.1.1.1 prefer\n!\ndomain vrf M name-server 10.0.0.2\nssh server v2",
     {"ntp": "10.1.1.1", "syslog": "10.2.0.1", "dns": "10.0.0.2", "time_zone": "UTC+01:00", "telnet": "off"}),
]  # fmt: skip


@pytest.mark.parametrize(("platform", "text", "expected"), CASES)
def test_values_and_no_secret(platform, text, expected):
    view = read(platform, text)
    rows = view.rows
    assert not any("hunter22" in each.text for each in view.evidence("dev"))
    assert {setting: values(rows)[setting] for setting in expected} == expected
    assert "hunter22" not in repr(rows) and "***" not in repr(rows)


def test_details():
    rows = read(IOS, "ntp server vrf MGMT 10.1.1.1 key 4 prefer\nusername ana privilege 5 secret 5 x").rows
    assert [row.detail for row in rows if row.setting in ("ntp", "user")] == ["vrf MGMT, prefer", "privilege 5"]


def test_routeros_users_that_cannot_be_read_are_not_none_and_cost_only_their_row():
    listed = 'Flags: X - disabled\n 0   name="ana" group=full address=""\n\n 1 X name="old" group=read address=""\n'
    assert values(read(ROS, "", {USERS: listed}).rows)["user"] == "ana"
    refused = read(ROS, "", {USERS: "not enough permissions (9)"})
    assert (values(refused.rows)["user"], values(refused.rows)["ntp"]) == ("not read", "none")
    assert refused.failures["dev"].confined_to == {"user"}


def test_the_lab_has_one_shape_on_every_vendor():
    campus = build_campus(14, 2)
    inject(campus, "odd-ntp")
    view = campus_survey(campus).view(Setting)
    assert not view.failures
    for name, node in campus.nodes.items():
        expected = {
            "ntp": node.ntp_server, "dns": model.DNS_SERVER, "syslog": model.SYSLOG_SERVER, "user": "admin",
            "snmp_host": model.TRAP_HOST, "radius": model.RADIUS_SERVER, "ssh_from": "192.0.2.0/24", "telnet": "off",
        }  # fmt: skip
        assert expected.items() <= values(view.by_device[name]).items()
