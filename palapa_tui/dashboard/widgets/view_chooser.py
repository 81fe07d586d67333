"""Choosing one of the views."""

from netops.operations import OPERATIONS
from palapa_tui.dashboard.widgets.chooser import Chooser

_VIEWS = {
    "interfaces": "Ports: state, speed, VLAN and description",
    "counters": "Traffic, errors and drops",
    "neighbors": "What LLDP, CDP, FDP and MNDP see",
    "logs": "The log buffer",
    "health": "CPU, memory, temperature, fans and power",
    "facts": "Model, version, serial and uptime",
    "macs": "The MAC address table",
    "arp": "ARP entries and IPv6 neighbours",
    "addresses": "The devices' own IP addresses",
    "vlans": "VLANs and their ports",
    "routes": "The routing table",
    "bgp": "BGP peers",
    "ospf": "OSPF neighbours",
    "dhcp": "DHCP pools and leases",
    "poe": "Power over Ethernet",
    "optics": "Transceivers and light levels",
    "stp": "Spanning tree",
    "lags": "Link aggregation groups and their members",
    "stack": "Stack members and stack ports",
    "wifi-clients": "Wireless clients and their signal",
    "radios": "Wi-Fi interfaces and SSIDs",
    "access-points": "Access points that CAPsMAN manages",
    "subscribers": "PPP and hotspot sessions",
    "ppp-accounts": "PPP users, and why they last left",
    "radius": "RADIUS requests and time-outs",
    "capacity": "PPP pools and the connection table",
}


def view_chooser(title: str, first: str = "") -> Chooser:
    """`first` goes to the top, if it is a view."""
    known = OPERATIONS["show"].parameters[0].choices
    return Chooser(title, {name: _VIEWS.get(name, "") for name in (first, *_VIEWS, *known) if name in known})
