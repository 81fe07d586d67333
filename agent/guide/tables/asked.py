"""What a question wants of a table: which columns, and whether counted, ranked, summed or listed."""

from collections.abc import Collection
from functools import cached_property
from itertools import pairwise

from agent.guide.tables.topics import Topic
from agent.question.quantities import number_of
from agent.question.question import Question

# The columns that a concept asks for, of which a table has some.
_COLUMNS = {
    "version": "version", "model": "model", "serial": "serial", "vendor": "vendor", "restart": "uptime",
    "uptime": "uptime", "how-long": "uptime last_change", "when": "last_change expires_in",
    "why": "reboot_reason reason", "speed": "speed", "duplex": "duplex", "half": "duplex", "mtu": "mtu",
    "description": "description", "vlan": "vlan vlans", "mac": "mac", "ip": "ip host", "management": "host",
    "prefix": "prefixes", "site": "site", "where": "site", "role": "role", "as-number": "remote_as local_as",
    "drops": "drops", "flap": "flaps", "crc": "crc_errors", "free": "free watts_left",
    "budget": "max_watts watts in_use", "trunk": "mode vlans", "untagged": "mode", "temperature": "temperature",
    "inbound": "rx_dbm rx_bps", "outbound": "tx_dbm tx_bps", "signal": "signal", "timer": "hello dead",
}  # fmt: skip
_MEASURES = (
    *("crc_errors", "free", "watts_left", "drops", "flaps", "last_change", "uptime", "rx_dbm", "tx_dbm", "rx_bps"),
    *("tx_bps", "temperature", "speed", "mtu", "signal"),
)
_FIGURES = ("version", "serial", "speed", "duplex", "mtu", "temperature", "cpu", "memory", "errors", "poe", "signal")
_THINGS = {
    "subscriber",
    "bgp",
    "ospf",
    "lag",
    "stack",
    "stp",
    "optic",
    "route",
    "dhcp",
    "lease",
    "pool",
    "arp",
    "psu",
    "fan",
}
# Those that a topic covers, though they are none of its cues.
_BESIDES = {
    "routes": {"bgp", "ospf"}, "bgp": {"route"}, "ospf": {"route"}, "stp-root": {"stp"}, "logs": _THINGS,
    "config": _THINGS, "errors": {"lag", "optic"}, "traffic": {"lag", "optic"}, "neighbors": {"optic"},
    "subscribers": {"pool"}, "settings": {"subscriber"}, "power-supplies": {"fan"}, "fans": {"psu"},
}  # fmt: skip
_DEVICES = ("device", "switch", "router")
_ALIKE = ("version", "model", "vendor", "site", "role")  # devices are told in groups that agree in one of these
_AMOUNTS = ("errors", "drops", "prefix", "lease", "ip", "host")  # of which a table may have the number in a column
_NOUNS = (
    *(*_DEVICES, *_ALIKE, *_AMOUNTS, "vlan", "port", "mac", "route", "neighbor", "pool", "user", "optic", "arp"),
    *("access-point", "printer", "camera", "phone", "subscriber", "psu", "fan", "lag", "log"),
)
_BY_NAME = ("vrf", "priority", "cost", "area", "metric", "distance", "band", "ssid", "voltage", "protocol", "caller")
_ORDINALS = {"second": 2, "third": 3, "kedua": 2, "ketiga": 3}
_RANKED = 10  # rows, where the question does not say how many
_BESIDE = (
    "state",
    "name",
    "used",
    "size",
    "time",
    "next_hop",
    "neighbor",
    "ip",
    "role",
    "ap",
)  # told whatever is asked


class Asked:
    """`available` are the table's columns."""

    def __init__(self, topic: Topic, question: Question, available: Collection[str]) -> None:
        self.topic, self.question, self.available = topic, question, available
        self.first_noun = question.first(*_NOUNS) or ""
        self.rank = question.first("most", "least", "oldest", "newest")
        if topic.name in ("cpu", "memory") and question.has("free"):  # their measure is what is used
            self.rank = {"most": "least", "least": "most"}.get(self.rank or "")
        elif question.limit and self.rank == "newest":  # "last booted under a week ago"
            self.rank = None
        elif question.has("worst") and topic.measure in ("rx_dbm", "signal"):
            self.rank = "least"

    @cached_property
    def columns(self) -> list[str]:
        named = (_COLUMNS.get(concept, "") for term in self.question.terms for concept in sorted(term.concepts))
        asked = dict.fromkeys(column for columns in named for column in columns.split() if column in self.available)
        words = (word for term in self.question.terms for word in term.word.split())
        asked |= {word: None for word in words if word in _BY_NAME and word in self.available}
        if self.topic.name != "ports":  # other tables of ports have these columns only to choose rows by
            asked.pop("last_change", None)
        return [column for column in asked if column not in self.topic.label]

    @cached_property
    def told(self) -> list[str]:
        usual = [*self.topic.told, *(["time"] if self.question.when and self.topic.name != "logs" else [])]
        beside = [column for column in usual if column in _BESIDE and (self.topic.label or column != "role")]
        return list(dict.fromkeys([*self.columns, *beside])) if self.columns else usual

    @cached_property
    def measure(self) -> str:
        """The column that "highest" and "more than" mean."""
        has, shares = self.question.has, [each for each in ("load", "in_use") if each in self.available]
        if has("budget") and not has("used", "full", "free", "share") and "max_watts" in self.available:
            return "max_watts"
        if has("full", "budget", "share") and shares and not has("free"):
            return shares[0]
        if (
            has("lease", "host", "count")
            and "in_use" in self.available
            and "used" in self.available
            and not has("free")
        ):
            return "used"
        return next((column for column in _MEASURES if column in self.columns), self.topic.measure)

    @cached_property
    def judged(self) -> str | None:
        """The state that "is it up?" asks about. In "which are up?" the same word chooses rows."""
        question = self.question
        state = question.first("err-disabled", "up", "down", "disabled", "fine", "state")
        state = state or ("up" if question.has("full") and self.topic.name == "ospf" else None)
        asks = (question.is_polar and not question.has("any")) or question.ports or state in ("fine", "state")
        return state if asks else None

    @cached_property
    def group(self) -> str:
        """What the question is of, where that is not the table's own noun: "which switch has the most ports"."""
        question, topic, has = self.question, self.topic, self.question.has
        group = "device" if self.first_noun in _DEVICES else self.first_noun
        compares = has("count", "most", "least") and not has("total")
        if has("each") and self.alike == group:
            return ""
        if has("each") and not (len(question.devices) == 1 and not question.after("each").has("vlan")):
            after = question.after("each").first("site", "vlan", "access-point", *_ALIKE, *_DEVICES)
            group = "device" if after in (*_DEVICES, None) else after or ""
        elif len({each.partition("_")[0] for each in question.groups.get("platform", ())}) > 1 and self.rank:
            group = "vendor" if "vendor" in self.available and not has("not") else group
        elif len(question.devices) > 1 and compares and not has("attached"):
            group = "device"
        elif len(question.groups.get("site", ())) > 1 and (self.rank or (compares and has("and"))):
            group = "site"
        elif (question.devices and group == "device") or ("site" in question.groups and group == "site"):
            return ""
        is_own = {
            "device": not topic.label,
            "port": list(topic.label) == ["interface"] and topic.name not in ("attached", "neighbors"),
            "vlan": topic.name == "vlans" or bool(question.vlans),
        }
        if group in ("device", "site"):
            return "" if is_own.get(group) or (group == "site" and question.devices) else group
        group = "ap" if group == "access-point" else group
        known = group in (*_ALIKE, "port", "vlan", "ap") and {"port": "interface"}.get(group, group) in self.available
        return group if known and not is_own.get(group) and has("most", "least", "each", "count") else ""

    @property
    def unanswered(self) -> list[str]:
        """The words that ask for a figure which this table does not have, or name a thing that it is not of."""
        lacking = {each for each in _FIGURES if set(_COLUMNS.get(each, "").split()).isdisjoint(self.available)}
        lacking = (lacking | _THINGS - _BESIDES.get(self.topic.name, set())) - self.topic.concepts
        return [term.word for term in self.question.terms if term.concepts and term.concepts <= lacking]

    @property
    def alike(self) -> str:
        """The one column in which devices are compared."""
        if self.topic.name == "settings":
            return "value"
        alone = len(self.columns) == 1 and not self.topic.label and self.columns[0] in _ALIKE
        return self.columns[0] if alone else ""

    @property
    def wants_count(self) -> bool:
        """Not for "how many errors", which a column holds."""
        question = self.question
        if self.measure not in ("", "signal", "uptime") and self.first_noun in (*_AMOUNTS, "") and self.topic.label:
            return False
        if (question.devices and not self.topic.label) or (question.ports and self.measure):
            return False
        # "Berapa port" asks how many, and "berapa uptime" how much.
        nouns = set(_NOUNS).difference(("ip", *_ALIKE))
        counts = any("how-much" in one.concepts and nouns & other.concepts for one, other in pairwise(question.terms))
        figure = self.measure not in ("", "uptime") or self.columns or question.ports or question.has("how-long")
        counts = counts or (question.has("how-much") and not figure and bool(self.topic.label or not self.measure))
        return (
            (counts and self.topic.name != "settings")
            or question.has("count", "total")
            or (question.has("share") and not self.measure)
        )

    @property
    def wants_sum(self) -> bool:
        has = self.question.has
        adds_up = self.topic.adds_up or self.measure in ("used", "free", "prefixes")
        counts = self.wants_count and self.first_noun not in ("", *_AMOUNTS) and bool(self.topic.label or has("count"))
        amount = has("total") or (has("count", "how-much") and self.topic.name != "traffic" and not has("full"))
        return bool(self.measure) and (has("average") or (adds_up and amount and not counts and not self.group))

    @property
    def wants_version(self) -> bool:
        """The oldest or the newest."""
        return "version" in self.columns and bool(self.rank) and not self.question.has("common", "count")

    @cached_property
    def top(self) -> tuple[str, int]:
        """The word in "the top three", and its number. That after a platform's name is a version."""
        for before, term in pairwise([self.question.terms[0], *self.question.terms]):
            number = 0 if term.concepts or "platform-name" in before.concepts else number_of(term.word) or 0
            number = _ORDINALS.get(term.word, number)
            if self.rank and number in range(2, 51):
                return term.word, int(number)
        return "", _RANKED if any(term.word.startswith(("rank", "sort", "urut")) for term in self.question.terms) else 0
