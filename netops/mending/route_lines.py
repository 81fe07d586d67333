"""The lines for routing remedies, in the syntax that IOS, FastIron and FRR share."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from ipaddress import IPv4Network

from netops.mending import routing
from netops.mending.remedy import SECRET, Writer, writes
from netops.mending.syntax import negated, within
from netops.views.running import Statement
from netops.views.schemas import DEFAULT_VRF
from netops.views.schemas.policy import IPV4_UNICAST, BgpNeighbor, Policy, PolicyEntry, Prefixes, RoutingProcess

_STEP = 5
_FOR_A_FAMILY = ("family", "next_hop_self", "reflector_client", "prefix_limit")
_WORDS = {
    "remote_as": "remote-as {}",
    "source": "update-source {}",
    "multihop": "ebgp-multihop 255",
    "password": f"password {SECRET}",
    "family": "activate",
    "next_hop_self": "next-hop-self",
    "reflector_client": "route-reflector-client",
    "prefix_limit": "maximum-prefix {}",
}
_UNDONE = {"active": "passive", "enabled": "shut", "ttl_security": "ttl_security"}


@dataclass(frozen=True)
class RouteLines:
    """In the patterns, `{0}` is a network."""

    network: str
    static: str
    discard: str
    in_ospf: tuple[str, ...]  # with `{head}`, `{interface}` and `{area}` besides
    in_ospf_by_interface: tuple[str, ...] = ()  # where a config that names areas on interfaces takes no `network`
    default: str = "default-information originate"
    redistributed: str = "redistribute {}"  # into OSPF
    clear: str = "do clear ip bgp"
    port: Callable[[str], str] = str  # an interface's name in the config
    router_id_is_global: bool = False

    def writers(self) -> list[Writer]:
        """For a platform's `WRITERS`."""
        return [
            writes(routing.SetNeighbor)(self.set_neighbor),
            writes(routing.AddNeighbor)(self.add_neighbor),
            writes(routing.Announce)(self.announce),
            writes(routing.AddToOspf)(self.add_to_ospf),
            writes(routing.Redistribute)(self.redistribute),
            writes(routing.OriginateDefault)(self.originate_default),
            writes(routing.AddStatic)(self.add_static),
            writes(routing.Permit)(self.permit),
            writes(routing.AddPolicy)(self.add_policy),
            writes(routing.Refuse)(self.refuse),
        ]

    def set_neighbor(self, remedy: routing.SetNeighbor, config: Statement) -> list[str]:
        neighbor, setting = remedy.neighbor, remedy.setting
        heads = list(neighbor.statement.path[: 1 if neighbor.vrf == DEFAULT_VRF else -1])
        if setting in _UNDONE:
            line = neighbor.line(_UNDONE[setting])
            return within(line.path[:-1], negated(re.sub(r"(?<=shutdown) .*", "", line.text)))
        if setting == "router_id":
            own = f"router-id {remedy.value}"
            return [f"ip {own}"] if self.router_id_is_global else within(heads, f"bgp {own}")
        value = self.port(remedy.value) if setting == "source" else remedy.value
        line_text = f"neighbor {neighbor.ip} {_WORDS[setting].format(value)}"
        if setting in _FOR_A_FAMILY and len(heads) == 1:
            heads += _family(config, heads[0], remedy.value if setting == "family" else IPV4_UNICAST)
        # A session that passed its limit stays down until it is cleared.
        again = {"prefix_limit": "", "next_hop_self": " soft"}.get(setting)
        return within(heads, line_text) + ([] if again is None else self._cleared(neighbor, again))

    def add_neighbor(self, remedy: routing.AddNeighbor, config: Statement) -> list[str]:
        head, name = remedy.process.statement, f"neighbor {remedy.ip}"
        lines = [f"{name} remote-as {remedy.remote_as}"]
        if remedy.source:
            lines.append(f"{name} update-source {self.port(remedy.source[0])}")
            lines += [f"{name} ebgp-multihop 255"] if remedy.remote_as != remedy.process.local_as else []
        inactive = head.first("no bgp default ipv4-unicast")
        family = [head.text, *_family(config, head.text, IPV4_UNICAST)]
        return within([head.text], *lines) + (within(family, f"{name} activate") if inactive else [])

    def announce(self, remedy: routing.Announce, config: Statement) -> list[str]:
        return within(_ipv4_section(remedy.process, config), self.network.format(remedy.prefix))

    def add_to_ospf(self, remedy: routing.AddToOspf, _config: Statement) -> list[str]:
        words = {"head": remedy.process.statement.text, "interface": self.port(remedy.interface), "area": remedy.area}
        by_interface = () if remedy.process.statement.first("network") else self.in_ospf_by_interface
        return [line.format(remedy.prefix, **words) for line in by_interface or self.in_ospf]

    def redistribute(self, remedy: routing.Redistribute, config: Statement) -> list[str]:
        heads = config.find(f"router {remedy.source}")
        numbered = heads and self.redistributed.endswith("subnets")  # IOS names the process that routes come from
        source = " ".join(heads[0].words[1:3]) if numbered else remedy.source
        pattern = self.redistributed if remedy.process.protocol == "ospf" else "redistribute {}"
        return within(_ipv4_section(remedy.process, config), pattern.format(source))

    def originate_default(self, remedy: routing.OriginateDefault, _config: Statement) -> list[str]:
        return within([remedy.process.statement.text], self.default)

    def add_static(self, remedy: routing.AddStatic, _config: Statement) -> list[str]:
        return [f"{self.static.format(remedy.prefix)} {remedy.next_hop or self.discard}"]

    def permit(self, remedy: routing.Permit, _config: Statement) -> list[str]:
        policy, before = remedy.policy, remedy.before
        number = _free_number(policy, before)
        if policy.kind == "prefix-list" and before and _is_only(before, remedy.prefix) and _has_permit(policy, remedy):
            lines = [negated(before.statement.text)]
        elif policy.kind == "prefix-list" and number:
            lines = [f"ip prefix-list {policy.name} seq {number} permit {remedy.prefix}"]
        elif policy.kind == "route-map" and number:
            name = f"{policy.name}-{number}"
            lines = [f"ip prefix-list {name} seq {_STEP} permit {remedy.prefix}"]
            lines += within([f"route-map {policy.name} permit {number}"], f"match ip address prefix-list {name}")
        elif policy.kind == "access-list" and before:
            lines = within(before.statement.path[:-1], negated(before.statement.text))
            # Outside a named list's section, IOS takes that for the removal of the whole list.
            lines = lines if len(before.statement.path) > 1 or "seq" in before.statement.words else []
        else:
            lines = []
        return lines + self._cleared(remedy.neighbor, " soft") if lines and remedy.neighbor else lines

    def add_policy(self, remedy: routing.AddPolicy, config: Statement) -> list[str]:
        entries = [f"permit {prefix}" for prefix in remedy.prefixes]
        if remedy.direction == "in":
            entries = ["permit 0.0.0.0/0 le 32"]
        return self._new_list(remedy.neighbor, remedy.direction, entries, config) if entries else []

    def refuse(self, remedy: routing.Refuse, config: Statement) -> list[str]:
        entry, policy = f"deny {remedy.prefix} le 32", remedy.policy
        if not policy:
            return self._new_list(remedy.neighbor, "in", [entry, "permit 0.0.0.0/0 le 32"], config)
        if not (number := _free_number(policy, policy.entries[0])):
            return []
        return [f"ip prefix-list {policy.name} seq {number} {entry}", *self._cleared(remedy.neighbor, " soft")]

    def _new_list(self, neighbor: BgpNeighbor, direction: str, entries: list[str], config: Statement) -> list[str]:
        name, head = f"{'FROM' if direction == 'in' else 'TO'}-{neighbor.ip}", neighbor.statement.path[0]
        return [
            *(f"ip prefix-list {name} seq {_STEP * place} {entry}" for place, entry in enumerate(entries, 1)),
            *within(
                [head, *_family(config, head, IPV4_UNICAST)], f"neighbor {neighbor.ip} prefix-list {name} {direction}"
            ),
            *self._cleared(neighbor, " soft"),
        ]

    def _cleared(self, neighbor: BgpNeighbor, how: str) -> list[str]:
        return [f"{self.clear} {neighbor.ip}{how}"] if neighbor.vrf == DEFAULT_VRF else []


def _family(config: Statement, head: str, family: str) -> list[str]:
    """The head of a family's section, as this config spells it. Where it has none, IPv4 needs none."""
    sections: Mapping[str, Statement] = {each.text: each for each in config.find("router bgp")}
    known = [each.text for each in sections[head].find("address-family")] if head in sections else []
    spellings = (f"address-family {family}", f"address-family {family.removesuffix(' unicast')}")
    plain = family == IPV4_UNICAST and not known and not config.first("frr version")
    return [] if plain else [next((each for each in spellings if each in known), spellings[0])]


def _ipv4_section(process: RoutingProcess, config: Statement) -> list[str]:
    head = process.statement.text
    return [head, *(_family(config, head, IPV4_UNICAST) if process.protocol == "bgp" else ())]


def _free_number(policy: Policy, before: PolicyEntry | None) -> int | None:
    numbers = [entry.sequence or 0 for entry in policy.entries]
    if not before:
        return max(numbers, default=0) + _STEP
    limit = before.sequence or 0
    below = max((number for number in numbers if number < limit), default=0)
    return (below + limit) // 2 if limit - below > 1 else None


def _is_only(entry: PolicyEntry, prefix: IPv4Network) -> bool:
    return entry.match == Prefixes(prefix, prefix.prefixlen, prefix.prefixlen)


def _has_permit(policy: Policy, remedy: routing.Permit) -> bool:
    """Whether the next entry that matches permits the prefix, so that taking out the one that denies is enough."""
    prefix = remedy.prefix
    for entry in policy.entries:
        match = entry.match
        if entry is not remedy.before and (not isinstance(match, Prefixes) or match.holds(prefix)):
            return entry.action == "permit"
    return False
