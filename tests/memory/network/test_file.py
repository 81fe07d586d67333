import gzip
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from memory.db.database import Database
from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.network.migrations import MIGRATIONS
from memory.settings import HistorySettings
from netops.errors import StoreError
from netops.views.schemas import Health, Interface, Log, Mac
from scripts.store_database import TESTS, WHEN

FOLDER = Path(__file__).with_name("databases")
VERSIONS = range(1, len(MIGRATIONS) + 1)
DAY = 86_400
CARRIED = ("history_records", "host_sightings", "named_state")
OPENER = """
import os, pathlib, sys
from memory.db.database import Database
from memory.network.database import NetworkDatabase

class Killed(NetworkDatabase):
    def _fill(self, connection):
        super()._fill(connection)
        os.kill(os.getpid(), 9)

print(flush=True)
sys.stdin.read()
(Killed if sys.argv[2] == "killed" else NetworkDatabase).beside(Database(pathlib.Path(sys.argv[1]), lazily=True)).open()
"""


def query(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def sessions(tmp_path):
    path = tmp_path / "sessions.db"
    path.write_bytes(gzip.decompress((TESTS / "sessions" / "databases" / "v2.db.gz").read_bytes()))
    return path


def test_each_step_has_its_database_and_is_as_it_was_stored():
    for version, step in enumerate(MIGRATIONS, 1):
        assert "".join(f"{statement};\n" for statement in step) == (FOLDER / f"v{version}.sql").read_text(), (
            "A released step never changes: add another, and run scripts/store_database.py."
        )


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_database_opens_with_all_that_it_held_and_goes_on(version, make_store):
    store, start = make_store(), WHEN.timestamp()
    store.database.path.write_bytes(gzip.decompress((FOLDER / f"v{version}.db.gz").read_bytes()))
    store.now = start + 40 * DAY
    assert [each.name for each in store.records("snapshot")] == ["before"] and store.read_state("alerts") == ["edge-7"]
    assert store.database.path.stat().st_mode & 0o777 == 0o600
    held = store.held(Mac, mac="00:11:22:aa:bb:cc")
    assert [(each.row.interface, each.since - start) for each in held] == [("Gi1/0/24", 0), ("Gi1/0/9", 20 * DAY)]
    assert [point.value for point in store.series("edge-7")[0].points] == [day + 0.5 for day in range(41)]
    assert store.stored(Health, start + 7 * DAY, "edge-7").rows[0].value == 7.5
    assert len(store.stored(Log, device="edge-7").rows) == 41
    assert [event.message for event in store.events(kinds=["link"])] == ["down (was up)"]
    assert not store.read(Interface, [{"interface": "Gi1/0/24", "state": "down"}], device="edge-7")
    assert not store.read(Log, [{"age": 65, "message": "day 40"}], after=0, device="edge-7")


def test_history_is_carried_over_once_by_starts_that_overlap_after_one_that_was_killed(sessions):
    def start(*kinds):
        runs = [subprocess.Popen([sys.executable, "-c", OPENER, sessions, kind], stdin=-1, stdout=-1) for kind in kinds]
        for run in runs:
            with run.stdout:
                run.stdout.readline()
        for run in runs:
            run.stdin.close()
        return [run.wait() for run in runs]

    before = [query(sessions, f"SELECT * FROM {table}") for table in CARRIED]
    assert start("killed") == [-signal.SIGKILL]
    assert start("whole", "whole") == [0, 0]
    assert all(before)
    assert [query(sessions.with_name("network.db"), f"SELECT * FROM {table}") for table in CARRIED] == before


def test_history_is_read_where_it_was_while_the_new_file_cannot_be_made(sessions):
    (lock := sessions.with_name("network.db.lock")).symlink_to(sessions.with_name("missing") / "lock")
    history = History(NetworkDatabase.beside(Database(sessions, lazily=True)), HistorySettings())
    assert history.read_state("alerts") == ["edge-7"]
    assert history.body(history.records("config")[0].id) == "hostname edge-7"
    with pytest.raises(StoreError, match=r"network\.db"):
        history.update_state("alerts", list)
    lock.unlink()
    assert history.update_state("alerts", list) == ["edge-7"]


def test_nothing_starts_afresh_beside_a_damaged_sessions_db(sessions):
    whole = sessions.read_bytes()
    sessions.write_bytes(whole[:20_000])
    with pytest.raises(StoreError, match=r"sessions\.db.*damaged"):
        NetworkDatabase.beside(Database(sessions, lazily=True)).open()
    sessions.write_bytes(whole)
    assert History(NetworkDatabase.beside(Database(sessions)), HistorySettings()).read_state("alerts") == ["edge-7"]


def test_a_newer_file_is_refused_and_left_as_it_is(make_store):
    path = make_store().database.open().path
    query(path, "PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer"):
        make_store().read(Mac)
    assert path.read_bytes() == before


@pytest.mark.parametrize("same_process", [True, False])
def test_a_file_that_is_being_written_is_no_matter_of_disk_or_path(tmp_path, monkeypatch, same_process):
    monkeypatch.setattr("memory.db.database._BUSY_SECONDS", 0.01)
    first = NetworkDatabase(tmp_path / "network.db").open()
    second = first if same_process else NetworkDatabase(first.path).open()
    with first.writing(), pytest.raises(StoreError, match=r"locked\. Another program is writing") as raised:
        second.writing().__enter__()
    assert "db_path" not in str(raised.value)
    with second.writing():
        pass
