"""What bounds the audit record under a watcher: on the disk, and in memory while the disk is full."""

import sqlite3
from contextlib import closing

import pytest

from memory.audit import chain, log
from memory.audit.blocks import pack, unpack
from memory.audit.log import AuditLog
from memory.db.database import Database
from netops.errors import StoreError


def send(audit, caller, count=1):
    sent = {"action": "device_command", "verdict": "allow", "outcome": "ok", "duration": 0.02}
    for number in range(count):
        audit.record(caller=caller, target=f"sw-{number % 7}", detail="show clock", **sent)
    audit.flush()


@pytest.fixture
def audit(tmp_path, monkeypatch):
    """It has 20 blocks of the watcher's commands, with a person's command after every third."""
    monkeypatch.setattr(chain, "_MOST_PACKED", 200)
    audit = AuditLog(Database(tmp_path / "sessions.db"), pytest.fail)
    with audit.kept_open():
        for block in range(20):
            send(audit, "watch", 150)
            send(audit, "cli", block % 3 == 0)
        yield audit


def sql(audit, statement, *values):
    with closing(sqlite3.connect(audit._database.path)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def test_the_watcher_s_oldest_commands_go_and_all_else_stays_and_verifies(audit):
    before, noted = audit.latest(10**9), audit.verify()[1]
    audit.expire(1)
    assert audit.latest(10**9) == before
    for _ in range(2):
        audit.expire(0.0001)
        for _ in range(3):
            send(audit, "watch", 150)
    after = audit.latest(10**9)
    assert [e for e in after if e["caller"] == "cli"] == [e for e in before if e["caller"] == "cli"]
    assert [e["action"] for e in after].count("expire") == 2
    assert 16 * 150 <= len(after) < 20 * 150
    assert audit.verify(noted)[0] == len(after)
    assert 900 < audit.last_expired() < 1100


def changed_with_its_hash(audit):
    """A person's command that lies between two gaps."""
    query = "SELECT first, last, entries FROM audit_blocks WHERE length(entries) ORDER BY last"
    first, last, body = sql(audit, query)[0]
    ((previous,),) = sql(audit, "SELECT hash FROM audit_blocks WHERE last = ?", first - 1)
    entries = [each._replace(caller="nobody") for each in unpack(body)]
    for entry in entries:
        previous = chain.link(previous, entry)
    sql(audit, "UPDATE audit_blocks SET entries = ?, hash = ? WHERE last = ?", pack(entries), previous, last)


@pytest.mark.parametrize(
    "tamper",
    [
        "UPDATE audit_blocks SET entries = x'' WHERE first BETWEEN 1500 AND 1700",
        "UPDATE audit_blocks SET entries = x'' WHERE last < 500",
        changed_with_its_hash,
    ],
)
def test_nothing_else_passes_for_expired(audit, tamper):
    audit.expire(0.0001)
    sql(audit, tamper) if isinstance(tamper, str) else tamper(audit)
    with pytest.raises(StoreError, match="were removed"):
        audit.verify()


def test_expiry_does_not_hide_a_block_that_was_changed(audit):
    last, body = sql(audit, "SELECT last, entries FROM audit_blocks ORDER BY last")[1]
    entries = [each._replace(caller="watch") for each in unpack(body)]
    sql(audit, "UPDATE audit_blocks SET entries = ? WHERE last = ?", pack(entries), last)
    audit.expire(0.0001)
    with pytest.raises(StoreError, match="was changed"):
        audit.verify()


def test_on_a_full_disk_the_watcher_s_entries_give_way_and_the_loss_is_recorded(tmp_path, monkeypatch):
    def full():
        raise StoreError("The disk is full.")

    monkeypatch.setattr(log, "_MOST_PENDING", 100)
    audit = AuditLog(database := Database(tmp_path / "sessions.db"), lambda _: None)
    with monkeypatch.context() as patch:
        patch.setattr(database, "writing", full)
        send(audit, "cli")
        for _ in range(10):
            send(audit, "watch", 60)
            assert len(audit._pending) <= 100
    audit.flush()
    lost, kept = audit.latest(10)
    assert (lost["detail"].split()[0], kept["caller"], audit.verify()[0]) == ("600", "cli", 2)
