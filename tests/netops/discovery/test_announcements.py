import pytest

from netops.discovery.kinds import objection
from netops.discovery.labels import free_name, proposed_role
from netops.discovery.scope import Scope
from netops.errors import InputError
from netops.views.common import capabilities
from netops.views.schemas import Address, Neighbor


def heard(words="", description=None, model=None, protocol="lldp"):
    return Neighbor(
        device="a", interface="1", capabilities=capabilities(words), description=description, model=model,
        protocol=protocol,
    )  # fmt: skip


@pytest.mark.parametrize(
    "neighbor",
    [
        heard("B", "Cisco IOS Software, C2960X Software (C2960X-UNIVERSALK9-M)"),
        heard("Router Switch IGMP CVTA phone port", "Cisco Nexus Operating System (NX-OS)", "N9K-C93180YC-EX", "cdp"),
        heard("bridge, router"),  # FastIron, as it comes
        heard("B,R", "Aruba JL661A  FL.10.11.1001"),
        heard("", "MikroTik 6.49.8 (stable)", "CRS326-24G-2S+", "mndp"),
        heard("", "MikroTik 6.49.8 (stable)", "RB3011UiAS", "mndp"),
        heard("bridge,wlan-ap,router", "MikroTik RouterOS 6.49.8 (stable) CCR1009-7G-1C", "CCR1009-7G-1C"),
        heard("", "Cisco IOS Software, Version 15.2(7)E", "cisco WS-C2960X-48FPD-L", "cdp"),
    ],
)
def test_a_switch_or_router_is_tried(neighbor):
    assert objection([neighbor]) is None


@pytest.mark.parametrize(
    ("neighbor", "why"),
    [
        (heard("B,T"), "a phone"),
        (heard("B,W,R"), "an access point"),
        (heard("B,R,S"), "a host"),
        (heard("B,R", "Debian GNU/Linux 12 (bookworm) Linux 6.1.0"), "not a switch or router"),
        (heard("Switch", "Releasebuild-1234567", "VMware ESX", "cdp"), "VMware"),
        (heard("B", "Ruckus R650 Multimedia Hotzone Wireless AP/SW Version: 6.1"), "access point"),
        (heard("B", "Cisco IOS Software, C1600 Software (AP1G2-K9W7-M)"), "access point"),
        (heard("Router", "Cisco IOS Software", "AIR-CT2504-K9", "cdp"), "access point"),
        (heard("", "MikroTik 7.14 (stable)", "RBcAPGi-5acD2nD", "mndp"), "access point"),
        (heard("", "MikroTik 7.14 (stable)", "RB951G-2HnD", "mndp"), "may be an access point"),
        (heard("bridge,wlan-ap,router", "MikroTik RouterOS 7.14", "RB4011iGS+5HacQ2HnD"), "access point"),
        (heard("", "MikroTik 2.13", "CSS610-8G-2S+", "mndp"), "SwOS"),
        (heard(), "does not announce what it is"),
    ],
)
def test_what_only_looks_like_one_is_not(neighbor, why):
    assert why in objection([neighbor])


def test_one_protocol_against_it_is_enough():
    assert "access point" in objection([heard("B"), heard("Trans-Bridge", protocol="cdp")])


def test_the_scope_holds_addresses_and_never_this_machine_by_accident():
    wide = Scope("0.0.0.0/0, ::/0")
    never = ["localhost", "127.0.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "169.254.3.4", "224.0.0.5", "010.0.0.1"]
    assert [each for each in [*never, "192.0.2.7"] if each in wide] == ["192.0.2.7"]
    assert [each in Scope("192.0.2.9/25 127.1.0.4") for each in ("192.0.2.1", "192.0.2.128", "127.1.0.4")] == [
        True, False, True,
    ]  # fmt: skip
    for wrong in ("", "campus.example", "10.0.0.0/33"):
        with pytest.raises(InputError, match="as in"):
            Scope(wrong)


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("gym-sw.campus.example", "gym-sw"),
        ("leaf7(FDO12345678)", "leaf7"),
        ("MikroTik", "MikroTik-192.0.2.4"),
        ("Taken", "Taken-192.0.2.4"),
        ("all", "all-192.0.2.4"),
        ("192.0.2.99", "192.0.2.99-192.0.2.4"),
        ("--yes, site=* $(reboot)", "yes-site-reboot"),
        ("../../", "device-192.0.2.4"),
        ("x" * 999, "x" * 63),
    ],
)
def test_a_name_selects_one_device_and_does_nothing_else(said, name):
    assert free_name(said, "192.0.2.4", {"taken"}) == name


@pytest.mark.parametrize(
    ("name", "subnets", "peers", "role"),
    [
        ("hall-core2", "", 0, "core"),
        ("scoreboard", "10.0.0.2/24", 3, "access"),
        ("a", "10.1.0.1/24 10.2.0.1/24 10.9.0.1/30", 3, "distribution"),
        ("b", "10.9.0.2/30 10.9.0.5/30 10.255.0.1/32", 2, "core"),
        ("c", "10.9.0.6/30 198.51.100.2/30", 2, "edge"),
    ],
)
def test_a_role_comes_from_the_name_or_the_subnets(name, subnets, peers, role):
    pairs = (each.split("/") for each in subnets.split())
    addresses = [Address(device=name, interface="x", ip=ip, prefix_length=int(length)) for ip, length in pairs]
    assert proposed_role(name, addresses, peers) == role
