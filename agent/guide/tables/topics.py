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
    elsewhere: bool = False  # a device that has none may be the wrong one to ask

    def read(self, source: Source, question: Question) -> list[Row]:
        if self.view:
            return source.table(self.view, question.selector)
        return list(getattr(rows, self.made_by)(source, question))


TOPICS = {
    name: Topic(name, **keys) for name, keys in load_data(Path(__file__).with_name("topics.yaml").read_bytes()).items()
}


def topic_of(question: Question) -> Topic | None:
    concepts = {concept for term in question.terms for concept in term.concepts}
    if any(not word.isalpha() for word in question.unread_words) and not question.has("most", "least"):
        concepts.add("figure")  # such as a version, or a model's number

    def fits(together: str) -> bool:
        return all((cue.lstrip("!") in concepts) != cue.startswith("!") for cue in together.split())

    return next((topic for topic in TOPICS.values() if any(map(fits, topic.cues))), None)
