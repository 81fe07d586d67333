"""BGP sessions, routing policy, origination and static routes."""

from netops.mending.route_lines import RouteLines

WRITERS = RouteLines(
    network="network {0}",
    static="ip route {0}",
    discard="blackhole",
    in_ospf=("interface {interface}", " ip ospf passive", "exit", "{head}", " network {0} area {area}", "exit"),
    in_ospf_by_interface=("interface {interface}", " ip ospf passive", " ip ospf area {area}", "exit"),
).writers()
