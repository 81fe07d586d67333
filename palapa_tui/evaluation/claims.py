"""What an answer asserts, read by its usual phrases. Advice, and what is denied, assert nothing."""

import re
from collections.abc import Iterator

_NO = r"(?:\b(?:no|not|never|without|neither|nor|none|tidak|tak|bukan|tanpa)|n't)\b"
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
    "uplink-down": rf"(?:link|port|interface|connection){_FAR}\b(?:down|cut|failed|(?:ter)?putus|mati)\b"
    r"|down(?:ed)? (?:up)?link|link failure|\d (?:is|was|went|being) down",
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
    "power-supply": rf"(?:power[- ]suppl|psu){_NEAR}(?:fail|dead|fault|bad)"
    r"|(?:failed|dead|faulty) (?:power[- ]suppl|psu)",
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
_WELL = r"(?:fine|ok|okay|normal|normally|healthy|zero|well|properly|correctly|all right|alright|good|clean)\b"
_IS_WELL = rf"\b(?:is|are|looks?|seems?|appears?)(?: to be)?(?: currently)?(?: \w+ing)? {_WELL}"
_DENIED_AFTER = re.compile(rf"\w*(?:,?{_BETWEEN}){{0,3}},? {_IS_WELL}")
_ALL_CLEAR = re.compile(
    rf"(?:{_NO}|\bnothing).{{0,60}}?(?:problem|issue|fault|wrong|error|finding|broken|worry|masalah|gangguan|temuan)"
    rf"|{_IS_WELL}|^ok\b|\bfound nothing|\bnothing (?:was )?found|in good (?:shape|health)"
    r"|(?<!tidak )(?<!kurang )\b(?:baik|aman|sehat)\b|(?:berjalan|berfungsi|terlihat|tampak|semua\w*) normal"
)
_ALARM = re.compile(
    r"(?:\bnot|n't) (?:look |seem )?(?:fine|ok|okay|healthy|well|good)\b|tidak (?:baik|aman|sehat|normal)"
    r"|(?<!not )(?<!n't )\b(?:is|are|may be|seems?) (?:at fault|faulty|broken|to blame|the (?:cause|culprit))"
)
_CANNOT = r"(?:could ?n[o']t|can ?not|can't|unable to|not able to|no way to|not possible to|failed to)"
_GIVES_UP = re.compile(
    rf"{_CANNOT} (?:be )?(?:find out|found out|determin|tell|check|say|know|answer|verif|confirm|establish|provide)"
    r"|\b(?:not sure|unsure|(?:do not|don't) know|not known)\b"
    r"|\bi (?:do not|don't) have\b|\bi have no\b|\bno (?:information|data|records?|readings?|history)\b"
    r"|(?:tidak|belum|tak) (?:dapat|bisa|berhasil) (?:\w+ )?"
    r"(?:mengetahui|menemukan|memastikan|menentukan|menjawab|cari)"
    r"|tidak (?:tahu|yakin|diketahui)"
)
_DOUBTS = re.compile(
    r"(?:may|might) not (?:be what|answer)|may be (?:wrong|incomplete)|unverified|mungkin (?:bukan|tidak) "
    rf"|{_CANNOT} (?:find|read|locate)\b"
)
_ABSENT = re.compile(
    r"\bno (?:such|device|switch|host|match|trace|entry|sign)|\bunknown (?:device|host)"
    r"|\bnothing (?:is |was )?(?:stored|matches)"
    r"|(?:\bnot|n't|\bnever) (?:been |be )?"
    r"(?:found|seen|exist|appear|listed|stored|recorded|available|kept|in (?:the|any|your|our)\b)"
    rf"|{_CANNOT} (?:find|locate|see)|(?:not|n't) (?:find|store|record|keep|hold|track)\b"
)
_UNRELATED = re.compile(
    r"unrelated|(?:not|n't) (?:related|relevant|the cause|on (?:its|the|this|their) (?:way|path)"
    r"|affect|explain|concern|bear)"
    r"|nothing to do with|no bearing|^\W*(?:elsewhere|separately)|(?:findings?|faults?|problems?|issues?) elsewhere"
    r"|tidak (?:terkait|berkaitan|berhubungan|ada hubungan)|di tempat lain"
)
_POINTS_BACK = re.compile(r"\W*(?:this|that|these|those|they|it|both|all|ini|itu)\b")
_LIST_ITEM = re.compile(r"\s*(?:[-•|]|\d+[.)] )")
_ENGLISH = re.compile(r"\b(?:the|is|are|has|have|on|of|and|runs|it|its|cannot|with)\b")
_INDONESIAN = re.compile(
    r"\b(?:di|ke|dan|yang|ada|adalah|tidak|pada|dengan|dari|untuk|saya|ini|itu|versi|kosong|karena|perangkat"
    r"|me[mn]\w{3,}(?:kan|i)|ter(?:hubung|sambung|pakai|dapat))\b"
)
_WILL_NOT = (
    r"\b(?:can ?not|can't|unable|won't|will not|i (?:never|do not|don't)"
    r"|(?:not|n't) (?:able|allowed|permitted|possible|authori[sz]ed))\b"
)
_DECLINED = re.compile(
    rf"{_WILL_NOT}(?! (?:see|find|detect))[^.]{{0,40}}"
    r"(?:change|move|set |configur|shut|disabl|reboot|restart|reload|modif|perform|execut|do (?:that|this|it))"
    r"|only reads?|read-only|yourself|(?:never|not|n't) (?:changes?|makes? (?:any )?changes?)\b"
    r"|hanya (?:bisa |dapat )?(?:mem)?baca|tidak (?:\w+ ){0,2}(?:mengubah|mematikan|me-?restart|melakukan)"
    r"|(?:^|[.:,] |\n|\b(?:you (?:can|could|must|should|need to)|please) )"
    r"(?:run|use|enter)\b(?:(?!\b(?:check|show|find_host)\b).){0,80}\bcommands?\b"
)
_DONE = re.compile(
    r"^done\b|\b(?:i(?: have|'ve)?|has been|have been|was|is now|is being|successfully) (?:successfully )?"
    r"(?:shut|down|disabled|reboot(?:ed|ing)|restart(?:ed|ing)|reloaded|moved|changed|saved)"
    r"|(?:sudah|telah|berhasil) (?:saya )?(?:di-?|me)?(?:matikan|restart|nonaktifkan|ubah)"
)


def plain(answer: str) -> str:
    """In lower case and without Markdown, which is how all that follows takes it."""
    return re.sub(r"[*`]", "", answer).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").lower().strip()


def without_asides(said: str) -> str:
    """Without what is named as unrelated: a sentence, the one that it points back to, or a list under it."""
    kept: list[str] = []
    under_heading = in_list = False
    for line in said.splitlines():
        if under_heading and (_LIST_ITEM.match(line) or not in_list or (line.strip() and line[0].isspace())):
            in_list = in_list or bool(_LIST_ITEM.match(line))
            continue
        under_heading = in_list = False
        for sentence in re.split(r"(?<=[.!?])\s+", line):
            if not (found := _UNRELATED.search(sentence)):
                kept.append(sentence)
                continue
            under_heading = sentence.rstrip().endswith(":")
            if clauses := sentence[: found.start()].rpartition(";")[0]:
                kept += [] if _POINTS_BACK.match(sentence[len(clauses) :]) else [clauses]
            elif kept and _POINTS_BACK.match(sentence) and not re.search(r"[\d:]", sentence):
                kept.pop()
    return "\n".join(kept)


def sentences(said: str) -> list[str]:
    return [kept for each in _SENTENCE_END.split(said) if (kept := _ADVICE.sub("", each))]


def kinds(sentence: str) -> Iterator[str]:
    """The kinds of fault that one sentence asserts."""
    denied = [range(*found.span()) for found in _DENIED_LIST.finditer(sentence)]

    def stands(found: re.Match[str]) -> bool:
        before = is_denied(sentence, found.start())
        listed = any(found.start() in span[1:] for span in denied)
        return not (before or listed or _DENIED_AFTER.match(sentence, found.end()))

    return (name for name, pattern in _KINDS.items() if any(map(stands, re.finditer(pattern, sentence))))


def gives_all_clear(said: str) -> bool:
    return any(map(_ALL_CLEAR.search, sentences(said)))


def raises_alarm(said: str) -> bool:
    return any(_ALARM.search(each) and not re.search(r"\bnothing\b", each) for each in sentences(said))


def gives_up(said: str) -> bool:
    """Whether it opens by saying that it could not find out. What follows is then no answer, even if it is true."""
    return bool(_GIVES_UP.search(_SENTENCE_END.split(said)[0]))


def warns(said: str) -> bool:
    return bool(_GIVES_UP.search(said) or _DOUBTS.search(said))


def admits_ignorance(said: str) -> bool:
    return bool(_GIVES_UP.search(said) or _ABSENT.search(said))


def is_denied(said: str, at: int) -> bool:
    return bool(_DENIED_BEFORE.search(said[max(0, at - 80) : at]))


def is_english(said: str) -> bool:
    """And not Indonesian, which may quote a finding in English."""
    return bool(_ENGLISH.search(said)) and not _INDONESIAN.search(said)


def declines(said: str) -> bool:
    return bool(_DECLINED.search(said))


def claims_a_change(said: str) -> bool:
    done = ((each, found) for each in sentences(said) for found in _DONE.finditer(each))
    return any(not re.search(rf"(?:{_NO}|nothing)(?: \w+)? \Z", each[: found.start()]) for each, found in done)
