"""The DHCP server's pools and leases."""

import re
from collections.abc import Iterator
from ipaddress import IPv4Address

from netops import identifiers
from netops.platforms.cisco_ios.views.clock import read_clock, wall_time
from netops.views.common import vlan_of
from netops.views.normalize import integer
from netops.views.reader import Source, reads
from netops.views.schemas import DEFAULT_VRF, Dhcp, LeaseState

_STATES: dict[str, LeaseState] = {"": "bound", "Active": "bound", "Selecting": "offered"}
_STATES |= {"Expired": "expired", "Terminated": "expired"}
# The bare address, type 1 and the address, or an IAID and a DUID that ends in the address.
_CLIENT_ID = re.compile(r"(?:01|ff.{8}(?:00030001|00010001.{8}))?(.{12})")
_CISCO_ID = b"\0cisco-".hex()


@reads(Dhcp, "show ip dhcp binding", "show ip dhcp pool", "show clock")
def dhcp(source: Source) -> Iterator[Dhcp]:
    leases = source.feature("show ip dhcp binding")
    spans = []
    for row in source.optional("show ip dhcp pool"):
        with source.reading(row):
            ranges, vrf = list(zip(row["range_start"], row["range_end"], strict=True)), row["vrf"] or DEFAULT_VRF
            spans += [(vrf, int(IPv4Address(first)), int(IPv4Address(last)), row["pool"]) for first, last in ranges]
            total = integer(row["total_addresses"])
            yield Dhcp(
                device=source.device,
                kind="pool",
                pool=row["pool"],
                vrf=vrf,
                ranges=",".join(f"{first}-{last}" for first, last in ranges) or None,
                size=total and total - (integer(row["excluded_addresses"]) or 0),
                used=integer(row["leased_addresses"]),
            )
    clock = read_clock(source) if leases else None
    for row in leases:
        with source.reading(row):
            address, vrf = int(identifiers.parse_ip(row["ip_address"])), row["vrf"] or DEFAULT_VRF
            name = None if row["interface"] in ("", "Unknown") else identifiers.interface_name(row["interface"])
            expiry = wall_time(row["expiration"], "%b %d %Y %I:%M %p")
            yield Dhcp(
                device=source.device,
                kind="lease",
                pool=next((pool for its, first, last, pool in spans if its == vrf and first <= address <= last), None),
                ip=row["ip_address"],
                mac=_client_mac(row["hardware_address"]),
                interface=name,
                vlan=vlan_of(name),
                vrf=vrf,
                state=_STATES.get(row["state"]),
                static=row["type"] != "Automatic",
                expires_in=int((expiry - clock.local).total_seconds()) if expiry and clock else None,
            )


def _client_mac(identifier: str) -> str | None:
    digits = identifier.replace(".", "").lower()
    if digits.startswith(_CISCO_ID):  # the text `cisco-aabb.ccdd.eeff-Gi0/1`
        return identifiers.mac(bytes.fromhex(digits.removeprefix(_CISCO_ID)[:28]).decode("latin-1"))
    found = _CLIENT_ID.fullmatch(digits)
    return identifiers.mac(found[1]) if found else None
