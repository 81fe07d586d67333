"""A large survey reads and stores while it sweeps, and gives what it would have given afterwards."""

import threading
import time
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import pytest

from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from netops.history.surveys import StoreSurvey
from netops.job import Job
from netops.lab.campus import build_campus
from netops.lab.campus.faults import inject
from netops.lab.render import simulate
from netops.views import read_ahead, survey
from netops.views.schemas import SCHEMAS, Config, Counters, Health, Interface, Log, Mac, Neighbor, Route
from tests.netops.checks.bench import Bench
from tests.netops.views.direct import DirectNetwork

KEY = b"k" * 32
VIEWS = (Mac, Counters, Health, Route, Log, Neighbor, Interface)  # those that the store must get last are read first


class Noting(History):
    def __init__(self, path, clock):
        super().__init__(NetworkDatabase(path), HistorySettings(), clock)
        self.saves, self.has_saved = [], threading.Event()

    def save(self, readings, *arguments):
        self.saves.append([(device, schema) for device, schema, _ in readings])
        self.has_saved.set()
        return super().save(readings, *arguments)


class Slow(DirectNetwork):
    """`meanwhile` is called before a sweep ends."""

    def fetch(self, sweep):
        super().fetch(sweep)
        self.meanwhile()


@pytest.fixture
def bench(tmp_path, monkeypatch):
    campus = build_campus(8)
    devices = [  # Each answers the same twice, or its counters would move between two surveys.
        SimpleNamespace(name=each.name, platform=each.platform, reachable=True, respond=cache(each.respond))
        for each in simulate(campus)
    ]
    monkeypatch.setattr(read_ahead, "_BATCH_ROWS", 30)

    def make(name, many_devices):
        monkeypatch.setattr(survey, "MANY_DEVICES", many_devices)
        network, history = Slow(devices, lambda: now), Noting(tmp_path / name, lambda: now)
        return (
            network,
            history,
            StoreSurvey(network, history, network.devices, Job(fingerprint_key=KEY), config_key=KEY),
        )

    now = campus.clock()
    return make


def test_the_same_is_sent_read_and_stored_as_after_the_sweep(bench):
    def outcome(network, history, reading):
        reading.load(*VIEWS)
        read = {schema: {name: reading.reading(schema, name) for name in reading.chosen} for schema in VIEWS}
        stored = {schema: history.readings(schema, reading.chosen) for schema in (*VIEWS, Config)}
        rows = [
            {(s, name): (r.rows, r.failure) for s in each for name, r in each[s].items()} for each in (read, stored)
        ]
        return network.sent, rows, sorted(map(repr, (each for save in history.saves for each in save)))

    network, history, plain = bench("plain.db", many_devices=100)
    network.meanwhile = lambda: None
    expected = outcome(network, history, plain)
    assert len(history.saves) == 1

    network, history, early = bench("early.db", many_devices=2)
    waits = []
    network.meanwhile = lambda: waits.append(history.has_saved.wait(20))
    assert outcome(network, history, early) == expected
    assert all(waits)
    turn = {each: number for number, save in enumerate(history.saves) for each in save}
    assert any(schema is Config for _, schema in turn)
    for (device, schema), number in turn.items():
        if schema in (Mac, Counters, Config):
            assert number >= max(turn[device, context] for context in (Interface, Neighbor, Log))


def test_an_interrupt_stores_no_failure_and_leaves_no_thread(bench):
    network, history, reading = bench("cut.db", many_devices=2)

    def interrupted(sweep):
        for request in sweep.requests[0]:
            sweep.deliver(request, network._send(request.device, request.command))
        assert history.has_saved.wait(20)
        sweep.stop.cancel()  # as the scheduler does on Ctrl+C
        raise KeyboardInterrupt

    network.fetch = interrupted
    with pytest.raises(KeyboardInterrupt):
        reading.load(*VIEWS)
    assert {device for save in history.saves for device, _ in save} == {network.devices[0].name}
    assert "netops-read-ahead" not in [thread.name for thread in threading.enumerate()]


def follow_up(network):
    """Have it send follow-ups, as SSH does. Gives the commands that each sweep began with."""
    sweeps = []

    def fetch(sweep):
        sweeps.append([request.command for requests in sweep.requests for request in requests])
        for requests in sweep.requests:
            while requests:
                DirectNetwork.fetch(network, replace(sweep, requests=[requests]))
                requests = sweep.follow_up(requests[0].device)

    network.fetch = fetch
    return sweeps


def test_a_check_asks_for_routes_and_details_in_its_first_visit(tmp_path, monkeypatch):
    def outcome(bench):
        findings = [(each.check, each.device, each.subject) for each in bench.findings()]
        names = [device.name for device in bench.devices]
        stored = {
            (schema, name): (len(each.rows), each.failure and each.failure.status, each.not_applicable)
            for schema in SCHEMAS.values()
            for name, each in bench.history.readings(schema, names).items()
        }
        return findings, sorted(bench.network.sent), stored

    plain, early = Bench(tmp_path / "plain", 6), Bench(tmp_path / "early", 6)
    for each in (plain, early):
        inject(each.campus, "err-disabled")
    expected = outcome(plain)
    monkeypatch.setattr(survey, "MANY_DEVICES", 2)
    monkeypatch.setattr(read_ahead, "_BATCH_ROWS", 30)
    sweeps = follow_up(early.network)
    assert outcome(early) == expected
    assert expected[0]
    followed = {command for _, command in expected[1]}.difference(*sweeps)
    assert {"show ip route", "/ip firewall connection tracking print"} <= followed


def test_a_cancel_frees_a_visit_that_waits_for_its_replies(bench):
    network, _, _ = bench("cancel.db", many_devices=2)
    job, further = Job(), []

    def fetch(sweep):
        threading.Timer(0.05, job.cancellation.cancel).start()
        started = time.monotonic()
        further.append(sweep.follow_up(network.devices[0]))
        further.append(time.monotonic() - started < read_ahead._FOLLOW_UP_SECONDS)

    network.fetch = fetch
    assert set(survey.Survey(network, network.devices, job).view(Route).failures) == set(network.simulated)
    assert further == [[], True]
