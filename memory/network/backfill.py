"""Writing a simulated past in bulk, as regular readings would have left it. Those would take a minute for a day."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import groupby

from memory.network import series
from memory.network.blocks import Block
from memory.network.database import NetworkDatabase
from netops.history.metrics import Name


def repeat_readings(database: NetworkDatabase, until: float, step: float) -> None:
    """Every view has been read again every `step` seconds up to `until`, and was the same."""
    with database.writing(durable=False) as connection:
        connection.execute(
            """UPDATE latest SET until = :until, step = :step, reads = max(2, round((:until - since) / :step)),
            rows_at = iif(rows_at = until, :until, rows_at) WHERE until < :until""",
            {"until": until, "step": step},
        )
        connection.execute("UPDATE history_records SET confirmed_at = max(confirmed_at, ?)", (until,))


def replace_series(
    database: NetworkDatabase, device: str, view: str, times: Sequence[float], values: Mapping[Name, Sequence[float]]
) -> None:
    """Each series has a value for each of the `times`, or NaN."""
    tier, first = 1, 0
    weights: list[float] = [max(1, round(then - time)) for time, then in zip([times[0], *times], times, strict=False)]
    with database.writing(durable=False) as connection:
        connection.execute("DELETE FROM series_blocks WHERE device = ? AND view = ?", (device, view))
        for _, window in groupby(times, lambda time: int(time // series.TIERS[tier].window)):
            part = slice(first, first := first + len(list(window)))
            layer = array("f", [value for each in values.values() for value in each[part]])
            series.insert(connection, device, view, tier, Block([*values], [*times[part]], weights[part], [layer]))


def replace_store(database: NetworkDatabase, source: NetworkDatabase) -> None:
    """In one step, even while other processes read it. Its snapshots are kept, and so are their numbers."""
    with database.reading() as connection:
        snapshots = connection.execute("SELECT * FROM history_records WHERE kind = 'snapshot'").fetchall()
    with source.writing(durable=False) as connection:
        if snapshots:
            (last,) = connection.execute("SELECT max(id) FROM history_records").fetchone()
            connection.execute("UPDATE history_records SET id = id + ?", (max(last, *(row[0] for row in snapshots)),))
            marks = ", ".join("?" * len(snapshots[0]))
            connection.executemany(f"INSERT INTO history_records VALUES ({marks})", snapshots)
    with source.reading() as new, database.reading() as old:
        new.backup(old)
