"""One fault is a dozen events on several devices. They are folded under its finding, so that a night fits a screen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from netops.history.ledger import Lives
from netops.results import Row

CAUSE_SECONDS = 120  # between an event and its finding, at most
_WORD = re.compile(r"[\w./:-]*\w")
_SYMPTOMS = ("link", "session", "change")  # an edit, a restart or a move is never folded
_TURNS = ("opened", "worse", "returned", "cleared")


def folds(rows: Sequence[Row], lives: Lives) -> dict[int, list[Row]]:
    """By the id of a cause's row, the rows of that moment that are its effects or are about what it names."""
    causes = {life.id: f"f{life.cause or life.number}" for life in lives.by_number.values()}
    named: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for life in lives.by_number.values():
        about = life.row
        words = _WORD.findall(f"{about['subject']} {about.get('far_subject') or ''} {about['message']}")
        ends = filter(None, (about["device"], about.get("far_device")))
        named[causes[life.id]] |= {(end, word) for end in ends for word in words}

    heads: dict[object, list[Row]] = defaultdict(list)  # by a finding's id, and by a device with a word
    for row in rows:
        if (name := row["entry"].finding) and causes.get(name) == name and row["message"].startswith(_TURNS):
            for key in (name, *named[name]):
                heads[key].append(row)

    folded: dict[int, list[Row]] = defaultdict(list)
    outages: dict[int, Row] = {}
    for row in rows:
        entry, keys = row["entry"], list[object]()
        if entry.finding and causes.get(entry.finding, entry.finding) != entry.finding:
            keys = [causes[entry.finding]]
        elif entry.kind in _SYMPTOMS and not _is_of_routes(row):
            keys = [(entry.device, word) for word in _WORD.findall(entry.subject)]
        if head := _nearest(row, (each for key in keys for each in heads.get(key, ()))):
            folded[id(head)].append(row)
            outages |= {id(head): head} if entry.kind in ("link", "session") else {}
    # Routes change all over the network when a link or a session does.
    for row in filter(_is_of_routes, rows):
        if head := _nearest(row, outages.values()):
            folded[id(head)].append(row)
    return dict(folded)


def _is_of_routes(row: Row) -> bool:
    return bool((event := row["entry"].event) and event.view == "routes")


def _nearest(row: Row, heads: Iterable[Row]) -> Row | None:
    time = row["entry"].time
    near = (head for head in heads if abs(head["entry"].time - time) <= CAUSE_SECONDS)
    return min(near, key=lambda head: abs(head["entry"].time - time), default=None)
