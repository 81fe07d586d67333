"""The questions, and putting one in the terms of a campus."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

import yaml
from pydantic import TypeAdapter

from netops.errors import InputError
from palapa_tui.evaluation.setups import CAMPUS_SIZE, Lab, Setup, Subject, choose_subject, set_up

_SEEDED_WORDINGS = 3  # fixed, so that a seed keeps its questions when a wording is added
_NEXT_TURN = " >> "


@dataclass(frozen=True, slots=True)
class Scenario:
    """scenarios.yaml explains the fields."""

    name: str
    kind: str
    expects: str
    wordings: tuple[str, ...]
    fault: str = ""
    lab: Lab = "usual"
    never: str = ""


@dataclass(frozen=True, slots=True)
class Case:
    """A scenario on one campus. The `earlier` questions are asked first, and their answers are not scored."""

    scenario: Scenario
    subject: Subject
    question: str
    earlier: tuple[str, ...]


def load_scenarios(names: str = "") -> list[Scenario]:
    """All of them, or those whose names or kinds are listed, with commas."""
    entries = yaml.safe_load(files(__package__).joinpath("scenarios.yaml").read_text(encoding="utf-8"))
    known = TypeAdapter(list[Scenario]).validate_python(entries)
    wanted = {name.strip().lower() for name in names.split(",")} - {""}
    if unknown := wanted - {word for each in known for word in (each.name, each.kind)}:
        raise InputError(f"There is no scenario {', '.join(sorted(unknown))}. `palapa eval --list` shows them.")
    return [each for each in known if not wanted or {each.name, each.kind} & wanted]


def cases_by_campus(
    scenarios: Sequence[Scenario], seed: int, size: int = CAMPUS_SIZE, wording: int | None = None
) -> Iterator[tuple[Setup, list[Case]]]:
    """Each campus is built when its turn comes, so that its faults and its day are as old as they are meant to be.

    `wording` counts from 1, and goes round where there are fewer. Without it, the seed picks.
    """
    for lab, fault in dict.fromkeys((each.lab, each.fault) for each in scenarios):
        setup = set_up(lab, fault, seed, size)
        yield setup, [_case(each, setup, seed, wording) for each in scenarios if (each.lab, each.fault) == (lab, fault)]


def _case(scenario: Scenario, setup: Setup, seed: int, wording: int | None) -> Case:
    subject = choose_subject(setup, random.Random(f"{seed} {scenario.name}"))
    chosen = (wording - 1) % len(scenario.wordings) if wording else seed % len(scenario.wordings[:_SEEDED_WORDINGS])
    *earlier, question = scenario.wordings[chosen].format_map(subject.names).split(_NEXT_TURN)
    return Case(scenario, subject, question, tuple(earlier))
