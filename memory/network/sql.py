"""The store as plain tables, for a person's own SELECT. They are temporary views, so the file needs none."""

import json
import sqlite3

from memory.network import series
from memory.network.blocks import Block
from memory.network.tables import quoted, table_of
from netops.views.schemas import SCHEMAS, Log

_POINT = [
    f"json_extract(point.value, '$[{place}]') AS {column}"
    for place, column in enumerate(("time", "subject", "metric", "value", "low", "peak", "seconds"))
]
_SILENCE = """(SELECT silences.note FROM silences WHERE instr(scope, char(9) || silences.device || char(9))
    AND until > CAST(strftime('%s') AS REAL) AND cleared_at IS NULL)"""
_FIXED = {
    "findings": f"""SELECT 'f' || number AS id, CASE WHEN cleared_at IS NOT NULL THEN 'cleared'
        WHEN {_SILENCE} IS NOT NULL THEN 'silenced' WHEN acknowledged THEN 'acknowledged' ELSE 'open' END AS state,
        "check", severity, device, subject, message, far_device, far_subject, 'f' || cause AS cause,
        first_seen, last_seen, cleared_at, coalesce(nullif({_SILENCE}, ''), note) AS note FROM finding_lives""",
    "logs": """SELECT device, time,
        CASE WHEN earliest IS NULL THEN max(0, CAST(strftime('%s') - time AS INTEGER)) END AS age,
        severity, topic, message, stamp FROM log_lines""",
    "events": "SELECT time, device, kind, subject, message, view, earliest, editor FROM changes",
    "readings": """SELECT device, view, since, until, status, reason FROM read_spans
        UNION ALL SELECT device, view, since, until, status, reason FROM latest""",
    "series": f"""SELECT device, {", ".join(_POINT)}
        FROM series_blocks, json_each(points(tier, body)) AS point""",
}


def add_views(connection: sqlite3.Connection) -> None:
    connection.create_function("points", 2, _points, deterministic=True)
    views = dict(_FIXED)
    for name, schema in SCHEMAS.items():
        if schema is Log:
            continue
        table = table_of(schema)
        stable, columns = quoted(table.stable), quoted(schema.columns())
        if present := table.present(connection):
            last = f"SELECT rows_at FROM latest WHERE view = '{name}' AND device = {table.rows}.device"
            rows = f"(SELECT _id, _since, _unseen, ({last}) AS as_of, {table.selection(present)} FROM {table.rows})"
            spans = table.in_seconds
        else:
            rows = f"(SELECT 0 AS _id, 0 AS _since, 0 AS _unseen, 0 AS as_of, {table.selection(present)} WHERE 0)"
            spans = "(SELECT 0 AS _row, 0 AS _began, 0 AS _ended)"
        views[name] = f"SELECT {columns}, as_of FROM {rows} WHERE _since IS NOT NULL AND NOT _unseen"
        views[f"{name}_history"] = f"""SELECT {stable}, _began AS since, _ended AS until FROM {rows} JOIN {spans}
            ON _row = _id UNION ALL SELECT {stable}, _since, NULL FROM {rows} WHERE _since IS NOT NULL"""
    for name, query in views.items():
        connection.execute(f'CREATE TEMP VIEW "{name}" AS {query}')
    connection.execute("SELECT 1 FROM json_each('[]')")  # its first use writes to the schema, in memory
    connection.execute("PRAGMA query_only = ON")


def _points(tier: int, body: bytes) -> str:
    block = Block.unpack(body)
    return json.dumps(
        [
            (point.time, *name, *point[1:5])
            for row, name in enumerate(block.names)
            for point in series.points(tier, block, row)
        ]
    )
