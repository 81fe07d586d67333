"""The things that a table can be asked about, and the concepts by which each is recognised."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agent.guide.source import Source
from agent.guide.tables import rows
from agent.question.question import Question
from netops.files.yaml_reading import load_data
from netops.results import Row


@dataclass(frozen=True)
class Topic:
    name: str
    cues: Sequence[str]  # any of these; `a b !c` is both a and b, without c
    noun: str
    view: str = ""
    made_by: str = ""  # in place of a view, the function of `rows.py` that makes its rows
    label: Sequence[str] = ()  # the columns that name a row, besides its device
    told: Sequence[str] = ()  # the columns that answer, unless the question names others
    measure: str = ""  # the column that "highest" and "more than" mean
    adds_up: bool = False  # a device's measure is the sum of its rows'
    once: Sequence[str] = ()  # rows that agree in these columns count as one
    checks: Sequence[str] = ()  # words in the names of the checks that judge it
    otherwise: str = ""  # the topic that answers where this one has no rows
    has_states: bool = False  # its rows are few, and each works or does not
    elsewhere: bool = False  # a device that has none may be the wrong one to ask

    @property
    def concepts(self) -> set[str]:
        return {cue for together in self.cues for cue in together.split() if not cue.startswith("!")}

    def read(self, source: Source, question: Question) -> list[Row]:
        if self.view:
            return source.table(self.view, question.selector)
        return list(getattr(rows, self.made_by)(source, question))


_FIGURES = ("fans", "power-supplies", "settings")  # which have no measure, and are no mere noun either
TOPICS = {
    name: Topic(name, **keys) for name, keys in load_data(Path(__file__).with_name("topics.yaml").read_bytes()).items()
}


def topics_of(question: Question) -> list[Topic]:
    """The one that fits best, then any that the question joins to it, as in "CPU and memory"."""
    found: list[Topic] = []
    rest = question
    joined = any(term.word in ("and", "or", "dan", "atau") for term in question.terms[1:])
    joined = joined or (question.has("fan") and question.has("psu"))
    while (topic := _first_fitting(rest)) and topic not in found:
        found.append(topic)
        if not joined:
            break
        rest = rest.without(*(cue for cue in topic.concepts if not cue.endswith("-name")))
    further = (topic for topic in found[1:] if topic.name != "facts" or question.has("version", "model", "serial"))
    return found[:1] + [topic for topic in further if topic.measure or topic.name in _FIGURES]


def _first_fitting(question: Question) -> Topic | None:
    concepts = {concept for term in question.terms for concept in term.concepts}
    subjects = {"host": question.hosts, "port": question.ports, "vlan": question.vlans, "device": question.devices}
    concepts |= {f"{kind}-name" for kind, named in (subjects | question.groups).items() if named}
    if any(map(str.isdigit, "".join(question.unread_words))) and not question.has("most", "least"):
        concepts.add("figure")  # such as a version, or a model's number
    if question.limit and question.limit.unit == "s":
        concepts.add("limit")
    if question.unread_words:
        concepts.add("unread")

    def fits(together: str) -> bool:
        return all((cue.lstrip("!") in concepts) != cue.startswith("!") for cue in together.split())

    return next((topic for topic in TOPICS.values() if any(map(fits, topic.cues))), None)
