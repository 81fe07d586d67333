import pytest

from netops.errors import InputError, NetopsError
from netops.history.times import iso_time
from netops.views.schemas import Health, Interface, Log

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


@pytest.fixture
def sql(bare):
    for device in ("sw", "other"):
        bare.write(Interface, {"interface": "e1", "state": "up", "kind": "ethernet"}, device=device)
    bare.write(Health, {"kind": "cpu", "name": "cpu", "value": 7})
    return lambda query: bare.ask("sql", query=[query])


def test_a_view_is_a_table_with_its_age_and_what_it_lacks(sql, bare):
    ports = sql("-- all\nselect count(*) AS n, max(as_of) AS as_of from interfaces;")
    assert (ports.rows, ports.status) == ([{"n": 2, "as_of": iso_time(bare.now - 60)}], 0)
    assert "interfaces: read 60 seconds to 2 minutes ago" in ports.summary
    load = sql("SELECT value FROM series WHERE time > time_of('5m')")
    assert (load.rows, load.status, load.problems[0].devices) == ([{"value": 7}], 1, ("other",))
    for table in ("macs", "findings"):
        assert sql(f"SELECT count(*) FROM {table}").problems[0].startswith(f"Nothing is stored for {table}")
    assert sql("SELECT 1 AS a, x'ff' AS a, 1e999 AS b").rows == [{"a": 1, "a_2": "ff", "b": "inf"}]


def test_it_cannot_write_attach_load_or_run_a_pragma(sql, bare, tmp_path):
    for query in (
        "DELETE FROM latest",
        "WITH a AS (SELECT 1) DELETE FROM latest",
        "SELECT 1; DROP TABLE latest",
        f"ATTACH '{tmp_path}/made.db' AS made",
        f"VACUUM INTO '{tmp_path}/made.db'",
        "PRAGMA query_only = OFF",
        "SELECT * FROM pragma_database_list",
        f"SELECT load_extension('{tmp_path}/none')",
        "",
    ):
        with pytest.raises(InputError, match="Give one SELECT"):
            sql(query)
    assert len(bare.history.last_read()) == 3 and not (tmp_path / "made.db").exists()


def test_a_wrong_name_gets_the_right_ones(sql):
    for query, message in (
        ("SELECT * FROM interface", r"Did you mean interfaces\? The tables are .*findings"),
        ("SELECT i.stat FROM interfaces i", r"Did you mean state\? interfaces has device, interface"),
        ('''SELECT * FROM interfaces WHERE '"a" = 1' <> "" AND "stat" = "up"''', "no column stat"),
        ("SELECT FROM", "syntax error"),
    ):
        with pytest.raises(InputError, match=message):
            sql(query)


def test_rows_memory_and_time_have_limits(sql, monkeypatch):
    monkeypatch.setattr("netops.history.query.select.MOST_ROWS", 5)
    cut = sql(f"{ENDLESS} SELECT i FROM n")
    assert (len(cut.rows), cut.status) == (5, 1)
    with pytest.raises(NetopsError, match="needs more than"):
        sql("SELECT randomblob(900000000)")
    monkeypatch.setattr("netops.history.query.select.MOST_SECONDS", 0)
    with pytest.raises(NetopsError, match="stopped after"):
        sql(f"{ENDLESS} SELECT count(*) FROM n")


def test_the_times_of_a_finding_are_printed_with_their_zone(sql, bare):
    columns = ("first_seen", "last_seen", "cleared_at")
    query = "SELECT " + ", ".join(f"{bare.now} AS {column}" for column in columns)
    assert sql(query).rows == [dict.fromkeys(columns, iso_time(bare.now))]


def test_findings_refuses_a_time_that_has_not_come(bare):
    with pytest.raises(InputError, match="in the future"):
        bare.ask("findings", since="2199-01-01")


@pytest.fixture
def logged(bare):
    """The messages that a condition picks, of one logged three hours ago and one a minute ago."""
    bare.write(
        Log, *({"time": "Dec 31 10:00", "age": age, "message": name} for name, age in (("old", 10_800), ("new", 60)))
    )
    times = {name: iso_time(bare.now - age) for name, age in (("old", 10_800), ("between", 3600), ("later", -3600))}

    def pick(condition, table="logs"):
        rows = bare.ask("sql", query=[f"SELECT message FROM {table} WHERE {condition.format(**times)}"]).rows
        return [row["message"] for row in rows]

    return pick


def test_a_time_compares_with_one_in_any_form(logged):
    for condition in (
        "time > time_of('1h')",
        "time > '{between}'",
        """"time">"{between}" AND stamp LIKE 'Dec%' """,
        "'{between}' <= logs.time",
        "time BETWEEN '{between}' AND '{later}' AND message <> '2026-01-01'",
        "time NOT IN ('{old}')",
        "NOT (coalesce(time, 0) + 1 < ('1h'))",
        "time + 0 > strftime('%s', '{between}')",
        "datetime(time, 'unixepoch') > datetime('{between}')",
        "time = (SELECT max(time) FROM logs WHERE time < 'now')",
        "CASE WHEN 1 THEN time END > '{between}'",
        "CASE WHEN 0 THEN 0 ELSE CASE 1 WHEN 1 THEN time END END BETWEEN '{between}' AND '{later}'",
        "CASE time WHEN '{old}' THEN 0 ELSE 1 END",
        "CASE WHEN time > '{between}' THEN 'yes' ELSE 'no' END = 'yes'",
        "iif(time, message, '') = 'new'",
        "iif(1, time, 0) > '{between}' AND max(0, time) > '{between}'",
        "time IS TRUE AND time IS NOT NULL AND time > length(message) AND message = 'new'",
        "message IN (WITH t(name, seen) AS (SELECT message, time FROM logs) SELECT name FROM t WHERE seen > '1h')",
        "(WITH t AS (SELECT 1) SELECT logs.time FROM t) > '{between}'",
        "(WITH t AS (SELECT 1) SELECT DISTINCT logs.time FROM t) > '{between}'",
        "(WITH t(seen) AS (WITH u AS (SELECT 1) SELECT logs.time FROM u) SELECT 1 FROM t WHERE seen > '{between}')",
        "time IN (WITH last AS (SELECT max(time) FROM logs) SELECT time FROM logs WHERE time IN last)",
    ):
        assert (condition, logged(condition)) == (condition, ["new"])
    assert logged("seen > '{between}'", "(SELECT message, max(time) seen FROM logs GROUP BY 1)") == ["new"]
    assert logged("end > '{between}'", "(SELECT message, CASE WHEN 1 THEN time END AS end FROM logs)") == ["new"]
    assert logged("last_seen = '{old}'", "(SELECT message, time + 0.7 AS last_seen FROM logs)") == ["old"]


def test_a_time_that_is_taken_for_text_is_an_error_with_its_mend(logged):
    for condition, mend in (
        ("time LIKE '2026-%'", "Give a range"),
        ("time = '2026-01-31'", "Give a range"),
        ("time > datetime('now', '-1 hour')", "Compare one with time_of"),
        ("time > CURRENT_DATE", "Compare one with time_of"),
        ("time > stamp", "'Dec 31 10:00' is text"),
        ("logs.stamp < time", "is text"),
        ("time > coalesce(NULL, '1h')", "is text"),
        ("time > CASE WHEN 1 THEN '1h' END", "is text"),
        ("time > (WITH start(at) AS (SELECT '1h') SELECT at FROM start)", "is text"),
        ("time > (WITH t AS (SELECT 1) SELECT DISTINCT stamp FROM logs)", "is text"),
        ("time IN (SELECT stamp FROM logs)", "is text"),
        ("date(time) = '2026-01-31'", "'unixepoch'"),
        ("time - time > '1h'", "Give a number"),
        ("age < '1h'", "Give a number"),
        ("time > 'teatime'", "A time is written as"),
        ("time > time_of('1/2/2026')", "the month may come first"),
    ):
        with pytest.raises(InputError, match=mend):
            logged(condition)
    with pytest.raises(InputError, match="Give a number"):
        logged("lasted > '1h'", "(SELECT message, time_of('now') - time AS lasted FROM logs)")
    with pytest.raises(InputError, match="another name"):
        logged("time > '1h'", "(SELECT message, stamp AS time FROM logs)")
