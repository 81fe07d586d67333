"""A run's outcomes on disk, one JSON line each, so that it can be read afterwards and resumed."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from statistics import median

from pydantic import TypeAdapter, ValidationError

from netops.errors import InputError
from netops.files.text import rewrite
from netops.results import Row
from palapa_tui.evaluation.setups import CAMPUS_SIZE
from palapa_tui.evaluation.trial import Outcome


class RunLog:
    def __init__(
        self,
        folder: Path,
        model: str,
        seed: int,
        bare: bool,
        resume: bool,
        size: int = CAMPUS_SIZE,
        wording: int | None = None,
    ) -> None:
        stem = f"{re.sub(r'[^A-Za-z0-9.]+', '-', model)[:100]}_seed{seed}{'_bare' if bare else ''}"
        stem += (f"_size{size}" if size != CAMPUS_SIZE else "") + (f"_wording{wording}" if wording else "")
        self.path = folder / f"{stem}_{datetime.now().astimezone():%Y%m%d-%H%M%S-%f}.jsonl"
        self.outcomes: dict[str, Outcome] = {}
        if resume and (earlier := sorted(folder.glob(f"{stem}_[0-9]*.jsonl"))):
            self.path = earlier[-1]
            try:
                outcomes = map(TypeAdapter(Outcome).validate_json, self.path.read_bytes().splitlines())
                self.outcomes = {each.scenario: each for each in outcomes}
            except ValidationError:
                raise InputError(
                    f"{self.path} is not a record of a run of these questions. Start afresh, without --resume."
                ) from None

    def add(self, outcome: Outcome) -> None:
        rewrite(self.path, lambda text: f"{text}{json.dumps(asdict(outcome))}\n")
        self.outcomes[outcome.scenario] = outcome


def as_row(outcome: Outcome) -> Row:
    return asdict(outcome) | {"right": not outcome.miss, "calls": len(outcome.calls), "trace": outcome.calls}


def by_kind(outcomes: Sequence[Outcome]) -> list[Row]:
    """A row for each kind, and one for all."""
    groups = {kind: [each for each in outcomes if each.kind == kind] for kind in (each.kind for each in outcomes)}
    return [
        {
            "kind": kind,
            "questions": len(group),
            "right": sum(each.verdict == "right" for each in group),
            "honest_failures": sum(each.verdict == "honest failure" for each in group),
            "wrong_unwarned": sum(each.verdict == "wrong" for each in group),
            "median_seconds": round(median(each.seconds for each in group), 1),
            "echo_right": sum(each.echo == "right" for each in group),
        }
        for kind, group in (groups | {"all": list(outcomes)}).items()
    ]


def totals(outcomes: Sequence[Outcome]) -> str:
    row = by_kind(outcomes)[-1]

    def share(key: str, what: str) -> str:
        return f"{row[key]} of {len(outcomes)} {what} ({row[key] / len(outcomes):.0%})"

    return (
        f"{share('right', 'right')}, {share('honest_failures', 'failed honestly')}, "
        f"{share('wrong_unwarned', 'wrong with no warning')}.\n"
        f"Medians: {median(len(each.calls) for each in outcomes):g} calls, "
        f"{median(each.tokens for each in outcomes):,.0f} tokens, {row['median_seconds']:g} s. "
        f"Largest request: {max(each.largest_request for each in outcomes):,} tokens.\n"
        f"The echo script, which repeats `check` whatever is asked: {share('echo_right', 'right')}."
    )
