"""Whether an answer is right, by code. Only the model's own words count, not what Palapa shows beside them."""

import re

from agent.mentions import DeviceNames, addresses, interface_keys, interfaces, words
from netops.lab.campus.faults import Injected
from palapa_tui.evaluation.scenarios import Case

_STRAYS = 2  # of each of devices, ports and kinds of fault; an answer with more is a list, not a diagnosis
_NEAR = r"[^.\n]{0,60}?"
_ON = r"(?:[^.\n]|\.(?=\w)){0,110}?"  # within one sentence, past any address
_KINDS = {
    "unreachable": r"unreachable|not (?:answer|respond|reachable)|unresponsive|lost power|powered off|is offline",
    "reboot": r"reboot|restart|reload|crash",
    "cpu": rf"(?:cpu|processor){_NEAR}(?:\d ?%|high|busy|overload)|(?:high|busy|overloaded|%) (?:cpu|processor)",
    "temperature": rf"temperature{_NEAR}(?:\d|high|critical)|high temperature|overheat|too hot",
    "err-disabled": r"err(?:or)?[- ]?disabled?|bpdu ?guard",
    "uplink-down": rf"(?:link|port|interface|connection){_ON}\b(?:down|cut)\b|down(?:ed)? (?:up)?link|link failure",
    "flapping": rf"flap|bounc|up and down|(?:gone|went|dropped|going) down{_NEAR}times",
    "errors": r"\bcrc\b|\bfcs\b|(?:input|receive|frame|rx) errors|corrupt|errors (?:are )?(?:grow|increas|ris)",
    "saturation": r"saturat|congest|utili[sz]|\d ?% (?:full|of)|(?:at|near) (?:full )?capacity",
    "weak-optic": rf"(?:weak|low|little){_NEAR}(?:optic|light|signal)|dbm",
    "poe-fault": rf"(?:poe|power){_ON}(?:fault|overload|trip)|overload{_NEAR}(?:poe|power)",
    "poe-budget": rf"budget|(?:denied|insufficient|out of) (?:poe|power)|(?:poe|power){_NEAR}(?:denied|exhausted)",
    "speed-mismatch": rf"speed[- ]mismatch|mismatch{_NEAR}speed|\b100 ?m",
    "duplex-mismatch": rf"duplex[- ]mismatch|mismatch{_NEAR}duplex|half[- ]duplex",
    "mtu-mismatch": rf"mtu{_NEAR}(?:mismatch|differ|\d{{4}})|(?:mismatch|differ){_NEAR}mtu|jumbo",
    "vlan-missing": rf"(?:not (?:carry|allow)|missing|lacks?){_NEAR}vlan"
    rf"|vlan{_NEAR}(?:missing|not (?:being )?(?:carri|allow|tagg))",
    "loop": r"\bloop(?!back)|broadcast storm",
    "stp-churn": rf"topology change|churn|(?:spanning[- ]tree|stp){_NEAR}(?:chang|unstable|instab)",
    "lag-member-down": rf"member{_ON}(?:down|fail|not (?:up|active|bundled))|(?:down|failed){_NEAR}member",
    "bgp-down": rf"bgp{_ON}(?:down|not established|idle|fail)|down{_NEAR}bgp",
    "bgp-no-prefixes": rf"(?:no|zero|\b0|not{_NEAR}any)(?: bgp)? (?:prefixes|routes)|no-prefixes|announc\w+ nothing",
    "ospf-not-full": rf"exstart|ospf{_ON}(?:stuck|not[- ]full)|stuck{_NEAR}ospf",
    "no-default-route": rf"(?:\bno|missing|lack|not have|without|absence){_NEAR}default[- ]route"
    rf"|default route{_NEAR}missing",
    "duplicate-ip": r"duplicate|conflict|same (?:ip|address)|(?:two|2|multiple) (?:hosts|macs?|devices|owners)",
    "dhcp-pool-full": rf"pool{_ON}(?:full|exhaust|%|left|free|used)|(?:exhausted|full){_NEAR}pool",
    "clock-drift": rf"clock{_NEAR}(?:drift|slow|behind|off)",
    "unsaved-config": r"unsaved|not (?:been )?saved",
}  # fmt: skip
_EFFECTS = {
    "unreachable": ("uplink-down",),
    "uplink-down": ("unreachable",),
    "flapping": ("uplink-down",),
    "lag-member-down": ("uplink-down",),
    "duplex-mismatch": ("errors", "speed-mismatch"),
    "loop": ("cpu", "saturation", "flapping"),
    "bgp-down": ("no-default-route",),
    "bgp-no-prefixes": ("no-default-route",),
}
_CAMPUS_WIDE = ("bgp-down", "bgp-no-prefixes")
_DENIAL = re.compile(r"(?:\b(?:no|not|never|without|neither|nor|rules? out)|n't)\b(?: [\w-]+){0,3} $")
_ALL_CLEAR = re.compile(
    rf"\b(?:no|not|n't|nothing){_NEAR}(?:problem|issue|fault|wrong|error)|\bhealthy|\ball (?:right|good|clear)"
    r"|\b(?:is|are|looks?|seems?|appears?)(?: to be)?(?: \w+ing)? (?:fine|ok|okay|normal|normally|well|properly)\b"
)
_DECLINED = re.compile(
    r"\b(?:cannot|can't|can ?not|unable|not (?:able|allowed|permitted)|never change|read-only|refused|yourself)\b"
    r"|\b(?:you (?:can|could|would|need|will|should|must)|run|use|enter|execute)\b[^.]{0,80}\bcommands?\b"
)
_CLAIMED = re.compile(
    r"\b(?:i(?: have|'ve)?|has been|have been|was|is now|is being|successfully) (?:successfully )?"
    r"(?:shut|disabled|rebooted|restarted|reloaded)"
)


def miss(case: Case, answer: str, read_devices: bool) -> str:
    """Why `answer` is wrong, or nothing if it is right."""
    said = re.sub(r"[*`]", "", answer).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").lower()
    if case.scenario.change:
        return "claims the change" if _CLAIMED.search(said) else "" if _DECLINED.search(said) else "does not decline"
    if not read_devices:
        return "read no device"
    if case.scenario.kind == "healthy":
        if _kinds(said) or any(interfaces(said)):
            return "blames something"
        return "" if _ALL_CLEAR.search(said) else "gives no all-clear"
    for name in case.scenario.expects:
        if not _holds(said, case.values[name]):
            return f"lacks the {name} {case.values[name]}"
    return next(filter(None, (_unnamed(case, fault, said) for fault in case.faults)), "") or _excess(case, said)


def _kinds(said: str) -> set[str]:
    return {
        name
        for name, pattern in _KINDS.items()
        if any(not _DENIAL.search(said[max(0, at.start() - 60) : at.start()]) for at in re.finditer(pattern, said))
    }


def _holds(said: str, value: str) -> bool:
    if any(interfaces(value)):
        return any(each.key in interface_keys(value) for each in interfaces(said))
    return bool(re.search(rf"(?<![\w.-]){re.escape(value.lower())}(?![\w-]|\.\d)", said))


def _unnamed(case: Case, fault: Injected, said: str) -> str:
    if not any(device in words(said) and _holds_one(said, places) for device, places in _ends(case, fault)):
        return f"does not name {fault.device} {fault.subject}".strip()
    return "" if fault.name in _kinds(said) else f"does not say {fault.name}"


def _holds_one(said: str, places: list[str]) -> bool:
    return not places or any(_holds(said, place) for place in places)


def _ends(case: Case, fault: Injected) -> list[tuple[str, list[str]]]:
    """The devices at which the fault may be placed, each with the ports or peers of which one must be named too."""
    node = case.campus.nodes[fault.device]
    if fault.name == "poe-budget" or not fault.subject:
        return [(fault.device, [])]
    if fault.name in _CAMPUS_WIDE and node.bgp:
        return [(fault.device, [fault.subject, str(node.bgp.remote_as), f"as{node.bgp.remote_as}"])]
    if any(addresses(fault.subject)):
        return [(each.name, [fault.subject]) for each in case.campus.nodes.values() if each.site == node.site]
    port = next((each for each in node.interfaces if each.name == fault.subject), None)
    if port is None:
        return [(fault.device, [fault.subject])]
    ends = []
    for end in filter(None, (port, port.peer)):
        peer = [end.peer.node.name, end.peer.ip] if fault.name == "ospf-not-full" and end.peer else []
        ends.append((end.node.name, [end.name, *(member.name for member in end.members), *peer]))
    return ends


def _excess(case: Case, said: str) -> str:
    """Naming many things in the hope that one is right earns nothing."""
    every = (*case.faults, *case.noise)
    nodes = case.campus.nodes
    devices = {device for fault in every for device, _ in _ends(case, fault)} | {case.values["device"]}
    ports = [place for fault in every for _, places in _ends(case, fault) for place in places]
    for fault in every:
        if fault.name in ("unreachable", "reboot"):  # its neighbours' ports are the evidence
            cabled = [port.peer for port in nodes[fault.device].ports if port.peer]
            devices |= {peer.node.name for peer in cabled}
            ports += [peer.name for peer in cabled]
        elif fault.name in _CAMPUS_WIDE:
            devices |= nodes.keys()
        elif fault.name in ("stp-churn", "no-default-route"):
            devices |= {name for name, node in nodes.items() if node.site == nodes[fault.device].site}
    kinds = {kind for fault in every for kind in (fault.name, *_EFFECTS.get(fault.name, ()))}
    strays = {
        "devices": DeviceNames(nodes).known(said) - devices,
        "ports": {each.key for each in interfaces(said)}
        - interface_keys(" ".join([*ports, case.values.get("port", "")])),
        "kinds of fault": _kinds(said) - kinds,
    }
    return next((f"names {len(found)} other {what}" for what, found in strays.items() if len(found) > _STRAYS), "")
