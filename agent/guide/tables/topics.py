"""The things that a table can be asked about, and the concepts by which each is recognised."""

from collections.abc import Callable
from dataclasses import dataclass

from agent.guide.source import Source
from agent.guide.tables import rows as made
from agent.question.question import Question
from netops.results import Row


@dataclass(frozen=True)
class Topic:
    name: str
    cues: str  # `a b | c !d`: both a and b, or else c without d
    rows: str | Callable[[Source, Question], list[Row]]  # a view, or what makes them
    noun: str
    label: str  # the columns that name a row, besides its device
    told: str = ""  # the columns that answer, unless the question names others
    measure: str = ""  # the column that "highest" and "more than" mean
    adds_up: bool = False  # a device's measure is the sum of its rows'
    once: str = ""  # rows that agree in these columns count as one
    checks: str = ""  # words in the names of the checks that judge it
    elsewhere: bool = False  # a device that has none may be the wrong one to ask

    def fits(self, question: Question) -> bool:
        concepts = {concept for term in question.terms for concept in term.concepts}
        if any(not word.isalpha() for word in question.unread_words) and not question.has("most", "least"):
            concepts.add("figure")  # such as a version, or a model's number
        return any(
            all((cue.lstrip("!") in concepts) != cue.startswith("!") for cue in together.split())
            for together in self.cues.split("|")
        )


_SETTINGS = (
    "ntp | dns | syslog | snmp | aaa | time-zone | remote-access | user !subscriber !wifi !attached !vlan-name !up"
)
_ON_PORT = "poe port | poe port-name | poe host-name | poe count !budget | poe camera | poe phone | poe access-point"
_ENDPOINTS = "printer !vlan | camera !vlan | phone !vlan | access-point"

# The first that fits is taken, so the narrower come first.
TOPICS = {
    topic.name: topic
    for topic in (
        Topic("settings", _SETTINGS, made.settings, "setting", "setting", "value"),
        Topic("logs", "log", made.logs, "log line", "time", "message"),
        Topic("subscribers", "subscriber", "subscribers", "subscriber", "user", "service ip uptime", checks="ppp subscriber radius session"),
        Topic("wifi-clients", "signal !optic", "wifi-clients", "Wi-Fi client", "mac", "ap ssid signal", "signal", checks="signal"),
        Topic("stack", "stack", made.stack, "stack member", "unit", "state role model", checks="stack", elsewhere=True),
        Topic("redundancy", "redundancy", "gateways", "gateway group", "interface", "state ip priority", checks="gateway"),
        Topic("bgp", "bgp | prefix internet | prefix inbound | neighbor internet", "bgp", "BGP peer", "ip", "state remote_as prefixes description", "prefixes", checks="bgp", elsewhere=True),
        Topic("ospf", "ospf !route", made.ospf, "OSPF neighbour", "router_id", "to state interface", checks="ospf", elsewhere=True),
        Topic("stp-root", "root", made.roots, "root bridge", "", "role vlans", checks="stp loop"),
        Topic("spanning-tree", "stp | blocking port", made.trees, "port", "interface", "state role vlan", once="device interface", checks="stp loop"),
        Topic("optics", "optic", "optics", "optic", "interface", "rx_dbm tx_dbm state", "rx_dbm", checks="optic"),
        Topic("cpu", "cpu", made.health, "device", "", "cpu", "cpu", checks="cpu"),
        Topic("memory", "memory", made.health, "device", "", "memory detail", "memory", checks="memory"),
        Topic("temperature", "temperature", made.health, "device", "", "temperature sensor", "temperature", checks="temperature"),
        Topic("fans", "fan", made.parts, "fan", "name", "state", checks="fan"),
        Topic("power-supplies", "psu", made.parts, "power supply", "name", "state", checks="power"),
        Topic("poe-ports", _ON_PORT, made.powered, "PoE port", "interface", "state watts description", "watts", True, checks="poe"),
        Topic("poe", "poe", made.budgets, "switch", "", "watts max_watts", "watts", True, checks="poe"),
        Topic("leases", "lease !pool !full !free | dhcp host | dhcp host-name", made.leases, "DHCP lease", "ip", "hostname mac expires_in", elsewhere=True),
        Topic("dhcp-pools", "pool | dhcp | lease | ip free", made.pools, "DHCP pool", "pool", "used size in_use", "in_use", checks="dhcp", elsewhere=True),
        Topic("errors", "errors | drops | flap most | flap count", made.counters, "port", "interface", "errors crc_errors to", "errors", True, checks="errors flapping duplex"),
        Topic("traffic", "traffic | full port | full port-name", made.counters, "port", "interface", "rx_bps tx_bps load to", "traffic", True, checks="saturation"),
        Topic("lags", "lag", "lags", "LAG member", "lag interface", "state", checks="lag"),
        Topic("filters", "filter", "filters", "filter rule", "name", "action"),
        Topic("arp", "arp", "arp", "ARP entry", "ip", "mac interface", elsewhere=True),
        Topic("gateway", "gateway vlan-name | gateway site-name | gateway network-name", made.addresses, "gateway", "interface", "ip"),
        Topic("routes", "route | prefix | gateway | default", made.routes, "route", "prefix", "next_hop interface protocol", once="device vrf prefix", checks="route"),
        Topic("endpoints", _ENDPOINTS, made.endpoints, "endpoint", "interface", "name state"),
        Topic("attached", "attached port-name | port-name host | port-name who | port-name device !vlan", made.attached, "host", "interface", "name ip mac"),
        Topic("macs", "mac count | mac most | mac least | mac which | mac vlan-name | mac how-much | mac total | mac port-name attached", made.macs, "MAC address", "mac", "vlan interface", once="mac"),
        Topic("hosts", "host !neighbor | user | device vlan-name !which !any !not | device wifi", made.hosts, "host", "mac", "interface vlan", once="mac"),
        Topic("neighbors", "neighbor | attached !count | attached !port | uplink which !speed !down !up", made.neighbors, "neighbour", "interface", "neighbor neighbor_interface"),
        Topic("addresses", "ip !management | network-name", made.addresses, "address", "interface", "ip"),
        Topic("vlans", "vlan !port !port-name | vlan-name !port !port-name | vlan most !vlan-name !port-name !port", "vlans", "VLAN", "vlan", "name", once="vlan", checks="vlan trunk"),
        Topic("ports", "port | port-name | err-disabled | trunk | half | mtu | duplex", made.ports, "port", "interface", "state speed vlan description", checks="uplink err-disabled duplex speed flapping errors lag mtu"),
        Topic("facts", "version | model | serial | uptime | restart | mac | vendor !count !which | figure", made.facts, "device", "", "model version uptime", "uptime", checks="reboot"),
        Topic("inventory", "site | role | management | vendor | device | switch | router | count platform-name | which platform-name | where", made.inventory, "device", "", "site role"),
    )
}  # fmt: skip
