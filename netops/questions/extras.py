"""Views that only some devices have, and that `find` can answer without."""

from collections.abc import Iterable

from netops.history.store import NOT_STORED, HistoryStore
from netops.history.surveys import StoreSurvey
from netops.views import Survey
from netops.views.reader import R, readers_of
from netops.views.record import Record
from netops.views.schemas import Log
from netops.views.survey import Request

_NEVER_ASKED = (NOT_STORED, "not_recorded")


def able(survey: Survey, schema: type[Record]) -> list[str]:
    return [device.name for device in survey.devices if schema in readers_of(device.platform)]


def extra_rows(survey: Survey, schema: type[R], devices: Iterable[str]) -> list[R]:
    """A store or a recording that lacks the view leaves no gap in the answer. A device that fails to give it does."""
    survey.load(schema, of=(names := list(devices)))
    readings = {name: survey.reading(schema, name) for name in names}
    lacking = (name for name, each in readings.items() if each.failure and each.failure.status in _NEVER_ASKED)
    survey.forget([Request(name, schema) for name in lacking])
    return [row for each in readings.values() for row in each.rows]


def moment_of(survey: Survey, history: HistoryStore, row: Record, age: int | None) -> float | None:
    """When something in a row happened. A stored log's ages count to the moment asked about, others to the reading."""
    if age is None:
        return None
    reading = survey.reading(type(row), row.device)
    if isinstance(row, Log) and reading.stored and isinstance(survey, StoreSurvey):
        return (survey.at or history.clock()) - age
    return reading.time - age
