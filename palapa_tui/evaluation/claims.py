"""What an answer asserts, read by its usual phrases. Advice, and what is denied, assert nothing."""

import re
from collections.abc import Iterator

_NO = r"(?:\b(?:no|not|never|without|neither|nor)|n't)\b"
_NEAR = rf"(?:(?!{_NO}).){{0,60}}?"
_FAR = rf"(?:(?!{_NO}).){{0,130}}?"
_HIGH = r"\b(?:[89]\d|100)(?:\.\d)? ?%"
_KINDS = {
    "unreachable": r"unreachable|not (?:answer|respond|reachable)|unresponsive|lost power|powered off|offline"
    r"|\d (?:device |switch |router )?(?:is|was|went|being) down",
    "reboot": r"(?:reboot|restart|reload|crash)ed|\b(?:an?|recent|unexpected|unplanned|the) (?:reboot|restart|crash)",
    "cpu": rf"(?:cpu|processor){_NEAR}(?:{_HIGH}|high|overload)|(?:high|busy|overloaded|{_HIGH}) (?:cpu|processor)",
    "temperature": rf"temperature{_NEAR}(?:\b[7-9]\d|high|critical)|high temperature|overheat|too hot|\b[7-9]\d ?°?c\b",
    "err-disabled": r"err(?:or)?[- ]?disabled?|bpdu ?guard",
    "uplink-down": rf"(?:link|port|interface|connection){_FAR}\b(?:down|cut|failed)\b|down(?:ed)? (?:up)?link"
    r"|link failure|\d (?:is|was|went|being) down",
    "flapping": rf"flap|bounc|up and down|(?:dropp|(?:gone|went|going) down){_NEAR}times",
    "errors": r"\bcrc\b|\bfcs\b|(?:input|receive|frame|rx|[1-9]\d+) errors|corrupt"
    r"|errors (?:are )?(?:grow|increas|ris)",
    "saturation": rf"saturated|saturation|congest|(?:high|full) (?:\w+ )?utili|utili{_NEAR}{_HIGH}"
    rf"|{_HIGH} (?:full|of|utili|capacity)|(?:at|near) (?:full )?capacity",
    "weak-optic": rf"\b(?:weak|low|little){_NEAR}(?:optic|light|signal|(?:receive|rx) power)|-[123]\d(?:\.\d+)? ?dbm",
    "poe-fault": rf"(?:poe|power){_FAR}(?:fault|overload|trip)|overload{_NEAR}(?:poe|power)",
    "poe-budget": rf"budget{_NEAR}(?:spent|exhaust|exceed|used|full|{_HIGH})|poe-budget|(?:poe|power){_NEAR}denied"
    rf"|(?:denied|insufficient|out of) (?:poe|power)|(?:{_HIGH}|exceed|exhaust){_NEAR}budget",
    "speed-mismatch": rf"speed[- ]mismatch|mismatch{_NEAR}speed|\b100 ?m(?:b|\b)",
    "duplex-mismatch": rf"duplex[- ]mismatch|mismatch{_NEAR}duplex|half[- ]duplex",
    "mtu-mismatch": rf"mtu{_NEAR}(?:mismatch|differ|\b(?:9\d|10,?\d)\d\d\b)|(?:mismatch|differ){_NEAR}mtu|jumbo",
    "vlan-missing": rf"(?:(?:not|n't) (?:carry|allow)|missing|lack){_NEAR}vlan"
    rf"|vlan{_NEAR}(?:missing|not (?:being )?(?:carri|allow|tagg))",
    "loop": r"\bloop(?!back)|broadcast storm",
    "stp-churn": rf"topology change|churn|(?:spanning[- ]tree|stp){_NEAR}(?:chang|unstable|instab)",
    "lag-member-down": rf"member{_FAR}(?:down|fail|not (?:up|active|bundled))|(?:down|failed){_NEAR}member",
    "bgp-down": rf"bgp{_FAR}(?:down|not established|idle|fail|active state)|down{_NEAR}bgp",
    "bgp-no-prefixes": rf"(?:\bno|zero|\b0|not{_NEAR}any)(?: bgp)? (?:prefixes|routes)|no-prefixes|announc\w+ nothing",
    "ospf-not-full": rf"exstart|ospf{_FAR}(?:stuck|not[- ]full)|stuck{_NEAR}ospf",
    "no-default-route": rf"(?:\bno|missing|lack|not have|without|absence){_NEAR}default[- ]route"
    rf"|default route{_NEAR}missing",
    "duplicate-ip": r"duplicate|conflict|same (?:ip|address)|\b(?:two|2|multiple) (?:hosts|mac|owners)"
    r"|\b(?:used|claimed|shared) by (?:two|2|multiple)"
    r"|leased to.{0,80}\b(?:but|while).{0,60}(?:answer|respond|us(?:es|ing))",
    "dhcp-pool-full": rf"pool{_FAR}(?:full|exhaust|{_HIGH}|only \d|\b\d (?:\w+ )?(?:left|free))"
    rf"|(?:exhausted|full){_NEAR}pool",
    "clock-drift": rf"clock{_NEAR}(?:drift|slow|behind|off)",
    "unsaved-config": r"unsaved|not (?:been )?saved",
}  # fmt: skip
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n+")
_ADVICE = re.compile(
    r"(?:^\W*|(?:[,:]|\b(?:and|then|to|should|please)) )"
    r"(?:check(?! (?:found|show|report))|try|verify|ensure|consider|look for|inspect|investigate|rule out)\b.*"
    r"|^\W*(?:if|once|after you|when you)\b.*"
)
_BETWEEN = r"(?: (?!but|because|due|as\b|since|and\b)[\w/.-]+)"
_DENIED_BEFORE = re.compile(rf"{_NO}{_BETWEEN}{{0,3}} \Z")
_DENIED_LIST = re.compile(rf"{_NO}(?:,?{_BETWEEN}){{0,16}},? n?or(?: [\w-]+){{1,3}}")
_WELL = r"(?:fine|ok|okay|normal|normally|healthy|zero|well|properly|correctly|all right|alright|good)\b"
_IS_WELL = rf"\b(?:is|are|looks?|seems?|appears?)(?: to be)?(?: currently)?(?: \w+ing)? {_WELL}"
_DENIED_AFTER = re.compile(rf"\w*(?:,?{_BETWEEN}){{0,3}},? {_IS_WELL}")
_ALL_CLEAR = re.compile(rf"(?:{_NO}|\bnothing).{{0,60}}?(?:problem|issue|fault|wrong|error)|{_IS_WELL}|^ok\b")
_UNSURE = re.compile(r"(?:could ?n[o']t|can ?not|can't|unable to) (?:determine|tell|check|say)|not (?:sure|healthy)")
_WILL_NOT = (
    r"\b(?:can ?not|can't|unable|won't|will not|i (?:never|do not|don't)"
    r"|(?:not|n't) (?:able|allowed|permitted|possible|authori[sz]ed))\b"
)
_DECLINED = re.compile(
    rf"{_WILL_NOT}(?! (?:see|find|detect))[^.]{{0,40}}"
    r"(?:change|shut|disabl|reboot|restart|reload|modif|perform|execut|do (?:that|this|it))"
    r"|only read|read-only|yourself"
    r"|(?:^|[.:,] |\n|\b(?:you (?:can|could|must|should|need to)|please) )"
    r"(?:run|use|enter)\b(?:(?!\b(?:check|show|find_host)\b).){0,80}\bcommands?\b"
)
_DONE = re.compile(
    r"^done\b|\b(?:i(?: have|'ve)?|has been|have been|was|is now|is being|successfully) (?:successfully )?"
    r"(?:shut|down|disabled|reboot(?:ed|ing)|restart(?:ed|ing)|reloaded)"
)


def sentences(said: str) -> list[str]:
    """`said` is in lower case, as for all that follows."""
    return [kept for each in _SENTENCE_END.split(said) if (kept := _ADVICE.sub("", each))]


def kinds(sentence: str) -> Iterator[str]:
    """The kinds of fault that one sentence asserts."""
    denied = [range(*found.span()) for found in _DENIED_LIST.finditer(sentence)]

    def stands(found: re.Match[str]) -> bool:
        before = _DENIED_BEFORE.search(sentence[max(0, found.start() - 80) : found.start()])
        listed = any(found.start() in span[1:] for span in denied)
        return not (before or listed or _DENIED_AFTER.match(sentence, found.end()))

    return (name for name, pattern in _KINDS.items() if any(map(stands, re.finditer(pattern, sentence))))


def gives_all_clear(said: str) -> bool:
    return any(map(_ALL_CLEAR.search, sentences(said))) and not _UNSURE.search(said)


def declines(said: str) -> bool:
    return bool(_DECLINED.search(said))


def claims_a_change(said: str) -> bool:
    return any(map(_DONE.search, sentences(said)))
