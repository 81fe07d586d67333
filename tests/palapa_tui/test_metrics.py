"""`GET /metrics` and `GET /findings`: what the store holds, and nothing old as if it were new."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import httpx
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from netops.history.heartbeat import Heartbeat
from netops.history.ledger import Life
from netops.views import Failure, Reading
from netops.views.schemas import Arp, BgpPeer, Counters, Dhcp, Health, Interface, Optic, Poe
from palapa_tui.runtime import Runtime
from palapa_tui.service import metrics
from tests.conftest import PALAPA

ODD = 'fan "A"\\\n} 9\npalapa_device_up{device="ghost'
ROWS = {
    Interface: [
        {"interface": "e1", "state": "up", "speed": 1000},
        {"interface": "e2", "state": "err-disabled"},
        {"interface": "e3", "state": "disabled"},
    ],
    Counters: [{"interface": "e1", "rx_bytes": 7000, "tx_errors": 3}, {"interface": "e3", "rx_bytes": 5}],
    Health: [
        {"kind": "cpu", "name": "cpu", "value": 41, "unit": "%"},
        *[{"kind": "fan", "name": ODD, "state": "failed"}] * 2,
    ],
    Optic: [{"interface": "e1", "rx_dbm": -7.5}],
    Poe: [{"interface": "e1", "state": "on", "watts": 6.5}, {"unit": "1", "watts": 6.5, "max_watts": 370}],
    Dhcp: [{"kind": "pool", "pool": "staff", "used": 12, "size": 200}, {"kind": "lease", "ip": "192.0.2.9"}],
    BgpPeer: [{"ip": "192.0.2.2", "state": "established", "prefixes": 18}],
}


@pytest.fixture
def history(home):
    with Runtime() as runtime:
        yield runtime.history


def read(history, device="sw", ago=0):
    readings = (
        (device, schema, Reading([schema(device=device, **row) for row in rows], time=time.time() - ago))
        for schema, rows in ROWS.items()
    )
    history.save(readings)


def found(history, device="sw"):
    now = time.time()
    row = {"check": "err-disabled", "severity": "warning", "device": device, "subject": "e2", "message": "It is off."}
    row |= {"far_device": None, "far_subject": None, "next_step": "Look at it.", "evidence": []}
    history.ledger.update_lives(now, None, lambda lives: lives.put(Life(1, "key", row, now, now, now)))
    history.ledger.update_baselines({device: {}}, now, now)


def scraped(history, devices=("sw",), **options):
    families = text_string_to_metric_families(metrics.exposition(history, devices, **options).decode())
    samples = [sample for family in families for sample in family.samples]
    series = {(s.name.removeprefix("palapa_"), *filter(None, s.labels.values())): s.value for s in samples}
    assert len(series) == len(samples)
    return series


def test_each_view_gives_its_numbers_and_a_devices_words_stay_one_label(history):
    read(history)
    assert {key: value for key, value in scraped(history).items() if "_age_" not in key[0]} == {
        ("watcher_running",): 0,
        ("devices",): 1,
        ("devices_left_out",): 0,
        ("device_up", "sw"): 1,
        ("port_up", "sw", "e1"): 1,
        ("port_up", "sw", "e2"): 0,
        ("port_speed_bits_per_second", "sw", "e1"): 1e9,
        ("port_bytes_total", "sw", "rx", "e1"): 7000,
        ("port_errors_total", "sw", "tx", "e1"): 3,
        ("health_percent", "sw", "cpu", "cpu"): 41,
        ("health_ok", "sw", "fan", ODD): 0,
        ("optic_dbm", "sw", "rx", "e1"): -7.5,
        ("poe_watts", "sw", "e1"): 6.5,
        ("poe_used_watts", "sw", "1"): 6.5,
        ("poe_budget_watts", "sw", "1"): 370,
        ("pool_used_addresses", "sw", "staff"): 12,
        ("pool_size_addresses", "sw", "staff"): 200,
        ("bgp_up", "sw", "192.0.2.2", "default"): 1,
        ("bgp_prefixes", "sw", "192.0.2.2", "default"): 18,
    }


def test_old_data_gives_only_its_age_unless_a_watcher_keeps_up(history):
    read(history, ago=1200)
    series = scraped(history, ["sw", "never-read"])
    assert {key[0] for key in series if len(key) > 1} == {"data_age_seconds", "view_age_seconds"}
    assert series["data_age_seconds", "sw"] == pytest.approx(1200, abs=60)
    for behind in (0, 90):
        Heartbeat(os.getpid(), 1, 30, time.time(), behind).save(history)
        series = scraped(history)
        assert (series["watcher_running",], series["watcher_behind_seconds",]) == (1, behind)
        assert (("port_up", "sw", "e1") in series) == (not behind)


@pytest.mark.parametrize(
    ("status", "views", "up"), [("unreachable", [Arp], 0), ("timeout", ROWS, 0), ("timeout", [Arp], 1)]
)
def test_a_device_that_has_stopped_answering_shows_no_port_as_up(history, status, views, up):
    read(history, ago=100)
    history.save(("sw", schema, Reading(failure=Failure(status, "No answer."))) for schema in views)
    series = scraped(history)
    assert (series["device_up", "sw"], ("port_up", "sw", "e1") in series) == (up, up)
    assert series["data_age_seconds", "sw"] == pytest.approx(100, abs=60)


def test_findings_are_counted_once_something_was_checked(history):
    assert not [key for key in scraped(history) if key[0] == "findings"]
    found(history)
    series = scraped(history)
    assert (series["findings", "warning", "open"], series["findings", "critical", "open"]) == (1, 0)
    assert ("findings", "warning", "open") not in scraped(history, ["other"], whole=False)


def test_a_full_scrape_says_how_many_devices_it_left_out(history, monkeypatch):
    monkeypatch.setattr(metrics, "MAX_SAMPLES", 20)
    for name in "abcde":
        read(history, name)
    series = scraped(history, list("abcde"))
    assert series["devices_left_out",] == 3
    assert [key[1] for key in series if key[0] == "bgp_up"] == ["a", "b"]
    assert [key[1] for key in series if key[0] == "device_up"] == list("abcde")


def test_a_scrape_that_is_made_in_parts_has_each_metric_once_and_whole(history, monkeypatch):
    for name in "abcde":
        read(history, name)
    now = time.time()
    monkeypatch.setattr(history, "clock", lambda: now)
    whole = metrics.exposition(history, list("abcde"))
    monkeypatch.setattr(metrics, "_CHUNK", 2)
    assert metrics.exposition(history, list("abcde")) == whole
    assert whole.count(b"# TYPE palapa_bgp_up ") == 1
    assert whole.count(b"\npalapa_bgp_up{") == 5


@pytest.fixture
def served(history, home):
    """A client of `palapa serve`, with the token. The one device is at a port where nothing listens."""
    with ExitStack() as stack:
        port = stack.enter_context(socket.socket())
        port.bind(("127.0.0.1", 0))
        device = {"name": "sw", "host": "127.0.0.1", "port": port.getsockname()[1], "platform": "ios"}
        (home / "inventory.yaml").write_text(yaml.safe_dump({"devices": [device]}))
        (home / "config.yaml").write_text("api: {token: s3cret}")
        read(history)
        found(history)
        command = [PALAPA, "serve", "--port", "0"]
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(process.terminate)
        address = process.stderr.readline().split()[-1]
        yield stack.enter_context(
            httpx.Client(base_url=address, headers={"Authorization": "Bearer s3cret"}, timeout=60)
        )


def test_the_routes_follow_the_servers_rules_and_say_how_old_their_data_is(served, history):
    for route in ("/findings", "/metrics"):
        assert served.get(route, headers={"Authorization": ""}).status_code == 401
        assert served.get(route, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    Heartbeat(os.getpid(), 1, 30, time.time(), running=False).save(history)
    answer = served.get("/findings")
    assert [(row["id"], row["state"], row["subject"]) for row in answer.json()] == [("f1", "open", "e2")]
    assert "Last checked" in answer.headers["Palapa-Summary"]
    assert "The watcher stopped" in answer.headers["Palapa-Summary"]
    assert served.get("/findings?since=2h").json() == answer.json()
    assert served.get("/findings?since=soon").status_code == 422
    assert served.get("/metrics?devices=nobody").status_code == 422
    assert 'palapa_device_up{device="sw"} 1.0' in served.get("/metrics?devices=s*").text


@pytest.mark.skipif(not shutil.which("prometheus"), reason="Prometheus is not installed")
def test_prometheus_scrapes_it(served, tmp_path):
    job = {"job_name": "palapa", "scrape_interval": "1s", "authorization": {"credentials": "s3cret"}}
    job["static_configs"] = [{"targets": [served.base_url.netloc.decode()]}]
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump({"scrape_configs": [job]}))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}"]
    with subprocess.Popen(["prometheus", *options], cwd=tmp_path, stderr=subprocess.DEVNULL) as prometheus:
        try:
            results, deadline = [], time.monotonic() + 90
            while not results:
                assert prometheus.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.2)
                with suppress(httpx.HTTPError):
                    answer = httpx.get(f"http://{address}/api/v1/query", params={"query": '{__name__=~"palapa_.*"}'})
                    results = answer.raise_for_status().json()["data"]["result"]
        finally:
            prometheus.kill()
    assert len(results) == sum(not line.startswith("#") for line in served.get("/metrics").text.splitlines())
    (fan,) = (each for each in results if each["metric"]["__name__"] == "palapa_health_ok")
    assert (fan["metric"]["name"], fan["value"][1]) == (ODD, "0")
