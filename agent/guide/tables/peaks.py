"""A table's figures as they were in a past time, from the stored series."""

from datetime import datetime, timedelta
from statistics import fmean

from agent.guide.source import Source
from agent.question.quantities import When
from agent.question.question import Question
from netops.history.dropped import dropped_since
from netops.history.store import Series
from netops.results import Row

_AROUND = timedelta(minutes=5)
# Each topic's columns, with the metric behind each.
SERIES = {
    "traffic": {"rx_bps": "rx_bps", "tx_bps": "tx_bps"},
    "cpu": {"cpu": "cpu"},
    "memory": {"memory": "memory"},
    "temperature": {"temperature": "temperature"},
    "optics": {"rx_dbm": "rx_dbm", "tx_dbm": "tx_dbm"},
    "poe-ports": {"watts": "watts"},
    "dhcp-pools": {"used": "pool_used"},
}


def as_they_were(topic: str, rows: list[Row], question: Question, when: When, source: Source) -> list[Row]:
    """Each figure is its peak, or its mean or its low if that is asked for. A row with no series is left out."""
    margin = _AROUND if when.is_moment else timedelta()
    since, until = (when.since - margin).timestamp(), (when.until + margin).timestamp()
    history, found = source.history(), []
    with history.kept_open():
        stored = {
            (device, column): history.series(device, None, metric, since, until)
            for device in dict.fromkeys(row["device"] for row in rows)
            for column, metric in SERIES[topic].items()
        }
        source.problems += dropped_since(history, {row["device"] for row in rows}, since, "rows")
    for row in rows:
        subject = row.get("interface") or row.get("pool")
        figures = {
            column: _figure(own, question)
            for column in SERIES[topic]
            if (
                own := [
                    each for each in stored[row["device"], column] if each.points and subject in (None, each.subject)
                ]
            )
        }
        if figures:
            values = {column: figures[column][0] if column in figures else None for column in SERIES[topic]}
            found.append(_worked_out(row | values | {"time": max(figures.values())[1], "detail": None, "sensor": None}))
    return found


def _figure(series: list[Series], question: Question) -> tuple[float, str]:
    points = [point for each in series for point in each.points]
    if question.has("average"):
        return fmean(point.value for point in points), ""
    value, time = (
        min((p.low, p.time) for p in points) if question.has("least") else max((p.peak, p.time) for p in points)
    )
    return value, f"{datetime.fromtimestamp(time):%a %H:%M}"  # noqa: DTZ006


def _worked_out(row: Row) -> Row:
    if "traffic" in row:
        traffic = max(row["rx_bps"] or 0, row["tx_bps"] or 0)
        return row | {"traffic": traffic, "load": traffic / row["speed"] / 1e4 if row["speed"] else None}
    if row.get("size"):
        return row | {"in_use": round(100 * row["used"] / row["size"]), "free": row["size"] - row["used"]}
    return row | {"state": None}
