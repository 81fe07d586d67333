"""In each case, «…» marks what must be masked. All else must stay as it is."""

import json
import re

import pytest

from netops.masking import fingerprinted, mask

ROS, IOS = "mikrotik_routeros", "cisco_ios"
LINES = {
    IOS: """enable secret level 7 5 «$1$abcd$efghijklmn»
username ops privilege 15 algorithm-type scrypt secret «swordfish»
username ops password 0 «open sesame now»
 key 7 «0822455D0A16»
 key «swordfish»
 server-private 192.0.2.1 auth-port 1812 acct-port 1813 key «swordfish»
 client 192.0.2.1 server-key 7 «0822455D0A16»
snmp-server host 192.0.2.1 vrf M informs version 2c «public» bgp
snmp-server host 192.0.2.1 version 3 priv ops
snmp-server host 192.0.2.1 version 2c «19tq4»
snmp-server host 192.0.2.1 «trapdoor»
snmp-server user u g v3 auth sha «authpass» priv aes 128 «privpass» access 10
ntp authentication-key 1 md5 «0822455D0A16» 7
 ip ospf authentication-key «swordfish»
 standby 1 authentication «swordfish»
 standby 1 authentication md5 key-string 7 «0822455D0A16» timeout 30
 ip nhrp authentication «swordfish»
 ppp pap sent-username u password 0 «swordfish»
 isis password «swordfish» level-2
vtp password «swordfish»
 pre-shared-key address 192.0.2.1 key «swordfish»
 pre-shared-key local «swordfish»
 security wpa psk set-key ascii 0 «amber lantern»
    key 1 -- text "«swordfish»"
user: «public»	security model: v2c
Dec 1 10:00:00: %PARSER-5-CFGLOG_LOGGEDCMD: User:a logged command:username b secret «swordfish»
 description password reset desk
 tunnel key 100
rmon event 1 log trap «public» description fatal owner ops
ip ssh server algorithm authentication password keyboard
      Community: gshut
 neighbor 192.0.2.1 description secret peering
 description uplink, password «Tr0ub4dor»
snmp-server contact password desk
Gi1/0/9    up    up    to secret lab-2
snmp mib community-map «public» engineid 8000000903
snmp-server host 192.0.2.1 version 2c 7 «0822455D0A16»
 authentication remote pre-share key «swordfish»
 etr map-server 192.0.2.1 key «swordfish»
ntp server 192.0.2.1 key 12 prefer
ip msdp password peer 192.0.2.1 «swordfish»
event manager environment _mail_password «swordfish»
username ops password «core-1»
ena sec «swordfish»
snmp-server comm «public» ro
 authentication port-control auto
Key to Session Events Blocked Status Flags:
     plaintext mtu 1442, path mtu 1500
      Community: 64500:1 64500:2""",
    "cisco_nxos": """snmp-server community «public» group network-operator
snmp-server user u r auth sha «0xabcdef» priv aes-128 «0x123456» localizedkey
  ip pim hello-authentication ah-md5 3 «a667d47acc18ea6b»
{"sh_authentication_data": "«swordfish»"}
192.0.2.1        162  v2c      noauth trap   «public»""",
    "cisco_xr": """ secret 10 «$6$abcdefgh$ijkl»
  key-string password «0822455D0A16»
  message-digest-key 1 md5 encrypted «0822455D0A16»
snmp-server host 192.0.2.1 traps version 2c encrypted «0822455D0A16»""",
    "ruckus_fastiron": """enable read-only-password «swordfish»
  Community(ro): «public»
authkey = «1d1a9b02339d6315»
radius-client coa host 192.0.2.1 key «123456»
  ip vrrp-extended auth-type md5-auth 2 «$UGlkRGktdG5v»
 ipv6 ospf authentication ipsec spi 500 esp sha1 encryptb64 «$UGlkRGktdG5v»
 mac-authentication password-override «swordfish»
  auth-mode passcode static «48213579»
      1       192.0.2.1         v2c        162         «public»
 port-name password kiosk
ip ssh permit-empty-passwd no
enable password-min-length 8""",
    "juniper_junos": """set system radius-server 192.0.2.1 secret "«$9$abcdefgh»"
    authentication-order [ radius password ];
set snmp trap-group «public» targets 192.0.2.1""",
    "huawei_vrp": """ hwtacacs-server shared-key cipher «swordfish»
 vrrp vrid 1 authentication-mode md5 «swordfish»
 ntp-service authentication-keyid 1 authentication-mode md5 cipher «swordfish»
snmp-agent target-host trap address udp-domain 192.0.2.1 params securityname «public» v2c""",
    "aruba_aoscx": """    ip ospf message-digest-key 1 md5 plaintext «swordfish»
192.0.2.1   162   trap   v2c   «public»   default
Shared-Secret : «swordfish»""",
    "frr": """ area-password md5 «swordfish»
 isis password md5 «swordfish»
 ip rip authentication string «swordfish»
{"community":{"string":"64500:1 no-export"}}
bgp community-list standard A permit 64500:1""",
    ROS: r"""/ppp secret print where password="«x y»"
/ppp secret print detail
/snmp community print
/sn com pr where name=«public»
  trap-community: «public»
 0 name=a wpa2-pre-shared-key=«amber lantern» mode=none
add source="/tool fetch password=\"«swordfish»\" mode=ftp"
:local password "«swordfish»"
add auth-method=pre-shared-key peer=branch secret=«swordfish»
10:00:00 system,info ppp secret <bob-2> added by admin
add name=zt1 identity="«abcdef0123:0:aaaa:bbbb»"
 AP port=ether1 key=9 flags="A-GSCD--" partner-key=13
add chain=rip key=«12345» key-id=1
set minimum-password-length=8 group-key-update=5m""",
    None: """the password was rejected
which key does the RADIUS server use?
what is the enable secret on core-1?
Wrong password: try again
password reset failed
copy the password to library-sw-1
change the password to «core-sw-1»
the password is type-7 on library-sw-1
The snmp community on library-sw-1 is read-write.
is the snmp community core-sw-01 uses the default one
did the password library-2 uses expire?
reset password core-1
try password «admin-123» on core-1
the password is «core-sw-01»
tag routes with community NO_EXPORT
the LACP key is 20001
key findings: two ports down
the key is «Tr0ub4dor»
my password is «hunter2»
log in with password «Tr0ub4dor» please
export CORE_PASSWORD=«swordfish»
password_env: CORE_PASSWORD
  api_key: «swordfish»
{"token": "«abc def»", "max_tokens": 5}
{"command": "sshpass -p «swordfish»"}
snmpwalk -v2c -c «public» 192.0.2.1
snmpget -v3 -a SHA -A «authpass» -x AES -X «privpass» 192.0.2.1
curl -s -u ops:«swordfish» https://example.com
curl -H 'Authorization: Bearer «abc.def»' https://ops:«p@ss»@example.com/?token=«abc»&a=1
PrivateKey = «YEvXxfzV5w8hiS4qZ4keoCe2gs=»""",
}
BLOCKS = [
    (ROS, "/interface eoip print value-list", "          name: a           b\n  ipsec-secret: «swordfish   marlin»"),
    ("cisco_nxos", "show run | grep -n -A 1 key", "42:  key «swordfish»\n43-  password «marlin»"),
    ("cisco_nxos", "show run | sort | uniq -c", "      2   password «swordfish»"),
    ("aruba_aoscx", "show run | line-number", "13:     password «swordfish»"),
    ("juniper_junos", "show configuration | match comm", "    community «public»;\n                community PEERS;"),
    ("juniper_junos", "", "groups {\n    A {\n        snmp {\n            community «public»;\n        }"),
    (ROS, "/system script environment print", "#  NAME     VALUE\n0  ftpPass  «sword fish»\n1  site     north"),
    (ROS, "/system script environment print detail", ' 0 name="botToken" value="«swordfish»"'),
    (IOS, "", "tacacs server A\n address ipv4 192.0.2.1\n key «12345»\nkey chain B\n key 1"),
    (ROS, "", "/user add passw=«swordfish»\nset management-protection-key=«swordfish»"),
    (None, "", r'{"text": "hostname a\nenable secret «abc1»\nusername b password «abc2»", "password": "«a\nb»"}'),
    (ROS, "", "add name=a pass\\\r\n    word=«sword\\\r\n    fish» profile=b"),
    (ROS, "", ' 0 name="a" password="«amber \n     lantern»" profile=b'),
    (ROS, "", ' 0 name="a" private-key=\n     "«YEvXxfzV5w8=»" mtu=1420'),
    (ROS, "", "/snmp community\nset [ find default=yes ] name=«public»\n/system identity\nset name=core"),
    (ROS, "", ' 0 * name="«public»" addresses=::/0\n     security=none read-access=yes'),
    (ROS, "/snmp/community/print proplist=name", "Columns: NAME\n#   NAME\n0 * «public»"),
    (ROS, "", " 0 *  «public» ::/0 none yes no"),
    (IOS, "", "Keyring   Hostname/Address   Preshared Key\n\ndefault   192.0.2.1          «swordfish»"),
    ("RouterOS", "", "/routing rip keys\nadd chain=a key=«Heron42»"),
    ("routeros", "", "add name=a password=«abc\\\n    def123»"),
    ("no such platform", "", "snmp-server community «Heron42» RO"),
    ("aruba_aoscx", "", "-----\nSNMP communities\n-----\n«public»\n«other»"),
    ("juniper_junos", "", "snmp {\n    community «public»;\n}\npolicy-options {\n    community PEERS;\n}"),
    (None, "", "-----BEGIN RSA PRIVATE KEY-----\n«MIIEowIBAAKCAQEAabcdefgh\nabc=»\n-----END RSA PRIVATE KEY-----"),
]
CASES = [(platform, "", line) for platform, lines in LINES.items() for line in lines.split("\n")] + BLOCKS


@pytest.mark.parametrize(("platform", "command", "marked"), CASES)
def test_only_the_secret_is_masked(platform, command, marked):
    text, expected = re.sub("[«»]", "", marked), re.sub("«[^»]*»", "***", marked)
    assert mask(platform, text, command) == expected
    assert mask(platform, expected, command) == expected
    backup = fingerprinted(platform, text, b"key", command)
    assert re.sub("~[0-9a-f]{8}", "", backup) == expected
    assert mask(platform, backup, command) == backup


@pytest.mark.parametrize(
    "table",
    [
        "#   NAME     ADDRESSES  SECURITY  READ-ACCESS\n0 * {:8} ::/0       none      yes\n",
        "# NAME  SERVICE  PASSWORD   PROFILE\n;;; a long comment about it\n0 a     any      {:10} default\n",
        "Community     Group / Access\n---------     --------------\n{:13} network-operator\n",
    ],
)
@pytest.mark.parametrize("platform", [ROS, None])
def test_columns_stay_aligned(platform, table):
    assert mask(platform, table.format("Heron-42")) == table.format("***")
    assert mask(platform, table.format("***")) == table.format("***")


def test_a_fingerprint_follows_the_secret_and_the_key_but_not_the_wrapping():
    first = fingerprinted(ROS, "add password=abcd", b"k")
    assert first == fingerprinted(ROS, "add password=ab\\\n    cd", b"k")
    assert first != fingerprinted(ROS, "add password=abce", b"k")
    assert first != fingerprinted(ROS, "add password=abcd", b"other")


def test_a_secret_at_the_end_of_long_output():
    routes = "O 10.0.0.0/24 via 192.0.2.1\n" * 20_000
    assert mask(IOS, routes + "enable secret swordfish") == routes + "enable secret ***"


def test_shared_secrets(shared):
    for case in map(json.loads, (shared / "data/guard/secrets.jsonl").read_text().splitlines()):
        for platform in (case["platform"], None):
            masked, secret = mask(platform, case["text"]), case["secret"]
            assert case["keep"] in masked
            if secret is None:
                assert masked == case["text"]
            else:
                assert not any(secret[at : at + 5] in masked for at in range(len(secret) - 4)), masked
