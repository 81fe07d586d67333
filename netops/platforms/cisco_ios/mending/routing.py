"""BGP sessions, routing policy, origination and static routes."""

from netops.mending.route_lines import RouteLines

WRITERS = RouteLines(
    network="network {0.network_address} mask {0.netmask}",
    static="ip route {0.network_address} {0.netmask}",
    discard="Null0",
    in_ospf=(
        "{head}",
        " passive-interface {interface}",
        " network {0.network_address} {0.hostmask} area {area}",
        "exit",
    ),
    redistributed="redistribute {} subnets",
).writers()
