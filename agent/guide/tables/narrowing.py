"""The rows that a question is about, and the conditions that chose them, in words."""

import operator
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from ipaddress import ip_interface, ip_network
from typing import NamedTuple

from agent.guide.source import Source
from agent.guide.tables.asked import Asked
from agent.guide.wording import Wording
from agent.question.quantities import Limit, number_of
from agent.question.question import Question
from agent.tools.subjects import is_port
from netops import identifiers
from netops.results import Row
from netops.rows import cell_text
from netops.views.normalize import vlan_set

WORKING = (
    *("up", "established", "full", "2-way", "on", "ok", "forwarding", "active", "bound", "master", "backup", "ready"),
    *("dynamic", "static", "local"),
)
_IDLE = ("absent", "searching")  # neither working nor at fault


class Kind(NamedTuple):
    adjective: str
    column: str
    holds: Callable[[object], bool]


# By concept. Of those about a state, only the first that a question has counts.
KINDS = {
    "err-disabled": Kind("err-disabled", "state", lambda state: state == "err-disabled"),
    "disabled": Kind("disabled", "state", lambda state: state == "disabled"),
    "blocking": Kind("blocking", "state", lambda state: state == "blocking"),
    "free": Kind("free", "state", lambda state: state in ("down", "searching")),
    "down": Kind("down", "state", lambda state: state not in (*WORKING, *_IDLE, None)),
    **dict.fromkeys(("up", "used", "attached", "full"), Kind("active", "state", lambda state: state in WORKING)),
    "trunk": Kind("trunk", "mode", lambda mode: mode == "trunk"),
    "untagged": Kind("access", "mode", lambda mode: mode == "access"),
    "root-port": Kind("root", "role", lambda role: role == "root"),
    "half": Kind("half-duplex", "duplex", lambda duplex: duplex == "half"),
    "uplink": Kind("uplink", "uplink", bool),
    "internet": Kind("outside", "outside", bool),
}
_NAMING = {  # concepts whose words may be in a name
    "wifi": ("wifi", "wlan", "wireless"), "phone": ("voice", "voip", "phone"), "management": ("mgmt", "management"),
    "camera": ("camera", "cctv"), "printer": ("printer",), "access-point": ("ap",),
}  # fmt: skip
_TEXTS = (
    *("pool", "name", "description", "model", "version", "hostname", "neighbor", "message", "serial", "protocol"),
    *("kind", "vrf", "remote_as", "lag", "value", "ssid", "interface", "state", "role", "topic", "vendor", "service"),
    *("user", "chain"),
)
_HOSTS = ("ip", "address", "mac", "hostname", "neighbor", "router_id", "value", "name", "description", "goal", "ap")
_ORDER = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "=": operator.eq}


@dataclass
class Narrowed:
    everything: list[Row]
    rows: list[Row]
    among: list[Row] = field(default_factory=list)  # the rows of the subjects, before any other condition
    kinds: list[str] = field(default_factory=list)  # adjectives
    conditions: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # words that no row has
    blank: int = 0  # rows that a limit could not judge
    is_narrowed: bool = False  # by more than the name of a port
    is_negated: bool = False

    def keep(self, test: Callable[[Row], object], condition: str = "", against: bool = False) -> None:
        self.rows = [row for row in self.rows if bool(test(row)) != against]
        self.conditions += [condition] if condition else []
        self.is_narrowed, self.is_negated = True, self.is_negated or against


def narrow(rows: list[Row], asked: Asked, source: Source) -> Narrowed:
    question, found = asked.question, Narrowed(rows, rows)
    _by_ports(found, question)
    _by_far_end(found, question)
    _by_addresses(found, question)
    found.among = found.rows
    _by_kinds(found, asked)
    if question.vlans and not {"vlan", "vlans"}.isdisjoint(asked.available):
        _by_vlans(found, set(question.vlans), question)
    _by_words(found, asked, source)
    if question.limit and rows:
        _by_limit(found, question.limit, asked)
    return found


def _by_ports(found: Narrowed, question: Question) -> None:
    if not question.ports or (found.rows and "interface" not in found.rows[0]):
        return
    rows, found.rows = found.rows, []
    for port in question.ports:
        own = [row for row in rows if is_port(row["interface"], port)]
        # "Port 1" is ether1, and not sfp-sfpplus1 too.
        first = {row["device"]: row["interface"] for row in reversed(own)}
        members = [row for row in rows if not port.isdecimal() and is_port(row.get("lag"), port)]
        own = [row for row in own if row["interface"] == first[row["device"]]]
        if question.has("member") and any(term.word == "other" for term in question.terms):
            lags = {(row["device"], row.get("lag")) for row in own if row.get("lag")}
            members = [row for row in rows if (row["device"], row.get("lag")) in lags and row not in own]
        found.rows += (members or own) if question.has("member") else (own or members)
    found.conditions.append(Wording(question)("for port {port}", port=", ".join(question.ports)))


def _by_far_end(found: Narrowed, question: Question) -> None:
    """Of two devices, the second may only say which of the first one's links is meant."""
    if len(question.devices) == 2 and found.rows and "to" in found.rows[0] and question.has("attached", "between"):
        near = question.devices[0]
        found.keep(lambda row: row["to"] in question.devices, Wording(question)("between them"))
        found.rows = [row for row in found.rows if row["device"] == near] or found.rows
        found.is_narrowed = False


def _by_addresses(found: Narrowed, question: Question) -> None:
    say = Wording(question)
    if question.hosts:
        wanted = {identifiers.mac(each) or each for each in question.hosts}
        against = "host-name" in _negated(question) and bool(found.rows) and "value" in found.rows[0]
        condition = say("other than {subject}" if against else "for {subject}", subject=", ".join(question.hosts))
        found.keep(partial(_names_one, {each.casefold() for each in wanted}), condition, against)
    if question.networks and not (found.rows and "goal" in found.rows[0]):
        network = ip_network(question.networks[0])
        found.keep(
            lambda row: row.get("ip") and ip_interface(row["ip"]).ip in network, say("in {network}", network=network)
        )


def _names_one(wanted: set[str], row: Row) -> bool:
    logged = re.findall(r"[\w.:-]*\w", row.get("message") or "")
    return any(cell_text(each).casefold() in wanted for each in (*map(row.get, _HOSTS), *logged))


def _by_kinds(found: Narrowed, asked: Asked) -> None:
    question, say = asked.question, Wording(asked.question)
    # A port that is named, or whose figures are asked for, is meant whatever its state.
    settled = bool(question.ports or asked.judged) or (question.has("up") and question.has("down", "free"))
    settled = settled or (asked.topic.name == "stack" and not question.has("down", "count"))  # "active" is a role
    for concept, kind in KINDS.items():
        figure = concept in ("full", "used", "free", "attached") and asked.topic.name not in (
            "ports",
            "ospf",
            "poe-ports",
        )
        named = question.has(concept) or (concept == "down" and question.has("trouble"))
        if not named or (kind.column == "state" and (settled or figure)):
            continue
        if any(row.get(kind.column) is not None for row in found.everything):
            against = concept in _negated(question)
            found.keep(partial(_is_of, kind), against=against)
            found.kinds.append(say("not {kind}", kind=say(kind.adjective)) if against else kind.adjective)
            settled = settled or kind.column == "state"


def _is_of(kind: Kind, row: Row) -> bool:
    return kind.holds(row.get(kind.column))


def _by_vlans(found: Narrowed, vlans: set[int], question: Question) -> None:
    tagged = question.has("trunk", "uplink") or question.ports

    def is_in(row: Row) -> bool:
        if row.get("mode") == "trunk":
            return bool(tagged) and not vlans.isdisjoint(vlan_set(row["vlans"] or ""))
        return "vlan" not in row or row["vlan"] in vlans

    against = not _negated(question).isdisjoint(("vlan", "vlan-name"))
    template = "not in VLAN {vlans}" if against else "in VLAN {vlans}"
    found.keep(is_in, Wording(question)(template, vlans=", ".join(map(str, sorted(vlans)))), against)


def _by_words(found: Narrowed, asked: Asked, source: Source) -> None:
    """A word that is in no row is left out, and told of. A number that is in none means that there is none."""
    question, say = asked.question, Wording(asked.question)
    for term in question.terms:
        naming = next((each for each in _NAMING if each in term.concepts), None)
        counted = term.word.isalpha() and number_of(term.word)  # "all four"
        if (
            counted
            or term.word in (asked.top[0], *asked.columns)
            or (term.concepts and not naming)
            or (naming and asked.topic.name in ("endpoints", "wifi-clients"))
        ):
            continue
        spellings = {term.word, term.word.removesuffix("s"), *_NAMING.get(naming or "", ())}
        has_word, against = partial(_has_word, spellings), term.word in _negated(question)
        of_a_vlan = "vlan" in asked.available and asked.topic.name != "vlans"
        by_vlan_first = of_a_vlan and question.has("vlan")
        names_a_kind = asked.topic.name in ("facts", "bgp") and any(map(str.isdigit, term.word))
        in_rows = names_a_kind or (any(map(has_word, found.among)) and (not question.ports or naming))
        if of_a_vlan and (by_vlan_first or not in_rows) and (vlans := _vlans_named(source, question, spellings)):
            _by_vlans(found, vlans, question)
        elif in_rows:
            found.keep(has_word, say("not matching {word}" if against else "matching {word}", word=term.word), against)
        elif (
            found.among
            and not any(map(has_word, found.among))
            and not (naming and asked.topic.name in ("inventory", "management", "settings"))
        ):
            found.unread.append(term.word)


def _vlans_named(source: Source, question: Question, spellings: Collection[str]) -> set[int]:
    rows = source.table("vlans", question.selector, essential=False)
    return {row["vlan"] for row in rows if any(_is_in(word, row["name"], "name") for word in spellings)}


def _has_word(spellings: Collection[str], row: Row) -> bool:
    return any(_is_in(word, row[column], column) for column in _TEXTS if row.get(column) for word in spellings)


def _is_in(word: str, value: object, column: str) -> bool:
    text = cell_text(value).casefold()
    if column == "version":
        bare = word.removeprefix("v").removesuffix(".x").lstrip("0")
        return bool(bare and re.match(rf"0*{re.escape(bare)}(?!\d)", text))
    if word.isdecimal() and len(word) < 3:
        return text == word or (column == "description" and word in text.split())
    if column in ("model", "serial") and not word.isalpha():
        return word.replace("-", "") in text.replace("-", "")
    inside = column in ("pool", "name", "message") and len(word) > 3 and word in text
    return inside or word.removeprefix("as") == text or word in (text, *re.split(r"[^\w.]|_", text))


def _by_limit(found: Narrowed, limit: Limit, asked: Asked) -> None:
    say, measure = Wording(asked.question), asked.measure
    fitting = {
        "s": ("last_change", "uptime", "expires_in"),
        "bit/s": ("speed",) if limit.sign == "=" or measure in ("", "speed") else (measure, "traffic"),
        "%": ("load", "in_use", measure),
        "": (measure,),
    }
    if not (column := next((each for each in fitting[limit.unit] if each in asked.available), "")):
        found.unread.append(limit.text)
        return
    value = limit.value / 1e6 if column == "speed" else limit.value
    found.blank = sum(
        row[column] is None and (limit.unit == "s" or row.get("state") in (*WORKING, None)) for row in found.rows
    )
    condition = say("with {what} {limit}", what=say.title(column), limit=limit.text)
    if column == "last_change":
        condition = say("unchanged for {limit}", limit=limit.text.removeprefix("for ").removeprefix("selama "))
    found.keep(lambda row: row[column] is not None and _ORDER[limit.sign](row[column], value), condition)


def _negated(question: Question) -> set[str]:
    """The concepts and the words that follow a "not". "A switch with no voice VLAN" lacks rows, and negates nothing."""
    if question.has("lacking") and question.first("device", "switch", "router", "site", "port") not in (None, "port"):
        return set()
    return {each for term in question.after("not").terms for each in (term.word, *term.concepts)}
