"""BGP sessions, routing policy, origination and static routes."""

import re

from netops.mending.route_lines import RouteLines

WRITERS = RouteLines(
    network="network {0.network_address} {0.netmask}",
    static="ip route {0}",
    discard="null0",
    in_ospf=("interface {interface}", " ip ospf area {area}", " ip ospf passive", "exit"),
    default="default-information-originate",
    clear="clear ip bgp neighbor",
    port=lambda name: f"ethernet {name}" if name[0].isdigit() else re.sub(r"(?<=[a-z])(?=\d)", " ", name),
    router_id_is_global=True,
).writers()
