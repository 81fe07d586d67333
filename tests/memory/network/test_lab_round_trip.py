import secrets
from collections import Counter
from dataclasses import replace

import pytest

from netops.history.store import is_stored
from netops.history.surveys import StoreSurvey
from netops.job import Job
from netops.lab.campus import build_campus
from netops.views.running import running_of
from netops.views.schemas import RECORDS, SCHEMAS, Config, Interface, Log, Mac
from tests.netops.views.direct import campus_network


@pytest.fixture
def lab(store):
    network = campus_network(build_campus(hosts=24))
    store.clock = network.clock
    network.survey = lambda *job, **options: StoreSurvey(network, store, network.devices, *job, **options)
    return network


def test_a_stored_survey_gives_what_the_live_one_read_and_asks_nothing(lab, store):
    live = lab.survey()
    live.load(*SCHEMAS.values())
    lab.sent.clear()
    stored = lab.survey(stored=True)
    with store.sql() as connection:
        for name, schema in SCHEMAS.items():
            then, now = live.view(schema), stored.view(schema)
            plain = (lambda row: replace(row, age=None)) if schema is Log else (lambda row: row)
            assert Counter(map(plain, now.rows)) == Counter(map(plain, then.rows)), name
            assert (now.failures, now.not_applicable) == (then.failures, then.not_applicable)
            assert connection.execute(f'SELECT count(*) FROM "{name}"').fetchone() == (len(then.rows),)
        assert connection.execute("SELECT count(*) FROM series WHERE metric = 'cpu'").fetchone()[0] >= len(lab.devices)
    assert stored.as_of() == live.as_of() and not lab.sent
    assert live.view(Mac).rows and live.view(Log).rows
    again = lab.survey()
    again.load(*SCHEMAS.values())
    assert again.events == []


def test_what_is_worked_out_from_a_config_is_worked_out_from_its_backup(lab):
    details = [schema for schema in RECORDS.values() if not schema.compact and schema is not Config]
    live = lab.survey(Job(fingerprint_key=b"key"), config_key=b"key")
    live.load(*details)
    assert live.store_error is None
    lab.sent.clear()
    stored, answered = lab.survey(stored=True), 0
    for schema in details:
        for device, reading in stored.view(schema).readings.items():
            if reading.failure is None or reading.failure.status != "not_stored":
                # A backup does not keep the form of the command that gave it.
                kept, as_read = (
                    repr(rows).replace("/export hide-sensitive", "/export")
                    for rows in (reading.rows, live.rows(schema, device))
                )
                assert kept == as_read, (schema.view, device)
                assert reading.failure == live.reading(schema, device).failure
                answered += bool(reading.rows) and not is_stored(schema)
    assert answered and not lab.sent
    assert running_of(stored, lab.devices[0].name).children


def test_only_what_is_old_or_named_is_read_again(lab):
    lab.survey().load(Interface)
    lab.sent.clear()
    first = lab.devices[0].name
    mixed = lab.survey(max_age=600, refresh={(first, Interface)})
    assert {name for name, each in mixed.view(Interface).readings.items() if not each.stored} == {first}
    assert {device for device, _ in lab.sent} == {first}
    assert mixed.view(Mac).rows and not any(each.stored for each in mixed.view(Mac).readings.values())


def test_a_config_becomes_a_backup_only_with_the_fingerprints_of_the_home(lab, store):
    key = secrets.token_bytes(32)
    lab.survey(Job(fingerprint_key=b"of one run"), config_key=key).load(Config)
    assert not store.records("config")
    for _ in range(2):
        lab.survey(Job(fingerprint_key=key), config_key=key).load(Config, Log)
    assert sorted(each.name for each in store.records("config")) == sorted(each.name for each in lab.devices)
    assert len(lab.survey(stored=True).view(Config).rows) == len(lab.devices)


def test_a_store_that_fails_does_not_stop_the_reading(lab, store):
    store.database.path.mkdir()
    told = []
    survey = lab.survey(warn=told.append)
    assert survey.view(Interface).rows and survey.view(Mac).rows
    assert len(told) == 1 and "could not be stored" in told[0]
