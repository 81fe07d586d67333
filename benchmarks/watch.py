"""The watcher: `python -m benchmarks.watch [faults] [flat] [scale]`.

faults  200 devices and 20,000 hosts at the default interval: logins, commands a minute, and the time to each finding.
flat    16 devices at 1 s, while faults come and go. It counts Python's live allocations, which show a far smaller leak
        than the process's size does. The caches that have a limit are emptied first, as they take hours to fill.
scale   2,000 devices at 60 s: the time to read them all once. Then, for three intervals that begin with two faults:
        whether it keeps up, CPU, memory and the growth of its files. Turns come at their lasting rate from the start.
        Last comes a scrape of /metrics.

`--devices` and `--interval` change a part's size.
"""

import argparse
import ctypes
import math
import multiprocessing
import os
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from subprocess import PIPE
from typing import Any

import httpx

from benchmarks.lab import LATENCY, ServedLab
from benchmarks.measure import print_table, require
from memory.network.database import NetworkDatabase
from memory.network.ledger import StoredLedger
from netops.watch.relay.client import status

PALAPA = str(Path(sys.executable).with_name("palapa"))
_FAULTS = ("uplink-down", "unreachable", "bgp-down", "black hole")
_LONGEST_START = 1800  # seconds
_LONGEST_END = 30
_PARTS = 6  # rows of figures
_MOST_BUSY = 0.8  # cores: the rest is for outages, and for the questions that go through the watcher
_MOST_MB = 1000
_PR_SET_PDEATHSIG = 1
_FLAT_INTERVALS = 21  # in each row
_COUNTING = """
import gc, signal, sys
from palapa_tui.cli.main import main

def count(*_):
    for each in gc.get_objects():
        if type(each).__name__ == "_lru_cache_wrapper" and each.cache_info().maxsize:
            each.cache_clear()
    gc.collect()
    print("allocations", sys.getallocatedblocks(), file=sys.stderr, flush=True)

signal.signal(signal.SIGUSR1, count)
main()
"""


def _serve(size: int, hosts: int, pipe: Connection) -> None:
    from netops.lab.campus import build_campus
    from netops.lab.campus.faults import clear, inject
    from netops.lab.server import Lab

    campus, standing = build_campus(size, hosts=hosts), []
    with Lab.of_campus(campus, LATENCY) as lab, suppress(EOFError):
        keys = ("name", "host", "port", "platform", "username", "site")
        pipe.send(([{key: getattr(device, key) for key in keys} for device in lab.devices], lab.password))
        while True:
            if (fault := pipe.recv()) is None:
                pipe.send({name: (len(each.passwords), len(each.lines)) for name, each in lab.records.items()})
            elif fault == "black hole":
                name = [node.name for node in campus.nodes.values() if campus.routing.reachable(node)][-1]
                lab.black_hole(name)
                pipe.send([name])
            elif fault == "clear":
                while standing:
                    clear(campus, standing.pop())
                pipe.send([])
            else:
                standing.append(injected := inject(campus, fault))
                pipe.send([injected.device, injected.far_device])


@dataclass
class Watching:
    process: subprocess.Popen[str]
    env: dict[str, str]
    lab: Connection
    lines: list[tuple[float, str]] = field(default_factory=list)  # the findings that it printed
    warnings: list[tuple[float, str]] = field(default_factory=list)
    struck: set[str] = field(default_factory=set)  # the devices of its faults, which may be cut off
    empty_mb: float = 0  # its memory before it had read anything
    signs_seconds: float = 0  # until every device had been sent a command
    start_seconds: float = 0  # until every device had been read in full, and judged

    @property
    def home(self) -> Path:
        return Path(self.env["PALAPA_HOME"])

    def ask(self, fault: str | None = None) -> Any:
        """Inject a fault and get its devices, or get each device's count of logins and commands."""
        self.lab.send(fault)
        return self.lab.recv()

    def inject(self, fault: str) -> Callable[[], float | None]:
        """Gives what tells the seconds that it took to be a finding, once it is one."""
        injected, names = time.monotonic(), list(filter(None, self.ask(fault)))
        self.struck.update(names)

        def seconds() -> float | None:
            about = (at for at, line in self.lines if any(f" {name}{end}" in line for name in names for end in " :"))
            return next((at - injected for at in about), None)

        return seconds

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, kind: str = "VmRSS") -> float:
        return _megabytes(self.process.pid, kind)

    def allocations(self) -> int:
        """Of a watcher that was started by `_COUNTING`: the least of three counts, as visits under way add to each."""

        def count() -> int:
            self.warnings.clear()
            self.process.send_signal(signal.SIGUSR1)
            self.wait_for(lambda: any(line.startswith("allocations") for _, line in self.warnings), _LONGEST_END)
            return next(int(line.split()[1]) for _, line in self.warnings if line.startswith("allocations"))

        return min(count() for _ in range(3))

    def _figure(self, name: str, query: str) -> float:
        with closing(sqlite3.connect(f"{(self.home / name).as_uri()}?mode=ro", uri=True)) as connection:
            return float(connection.execute(query).fetchone()[0])

    def store_mb(self) -> float:
        """The pages in use, which the file's size would show late."""
        pages = "pragma_page_count, pragma_freelist_count, pragma_page_size"
        return self._figure("network.db", f"SELECT (page_count - freelist_count) * page_size / 1e6 FROM {pages}")

    def audit_bytes(self) -> float:
        """For each command, once it is packed."""
        return self._figure("sessions.db", "SELECT total(length(entries)) / max(last) FROM audit_blocks")

    def wait_for(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not (met := condition()) and time.monotonic() < deadline:
            require(self.process.poll() is None, f"the watcher has ended: {self.warnings[-3:]}")
            time.sleep(1)
        return met


def _megabytes(pid: int, kind: str) -> float:
    """`VmHWM` is the peak."""
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{kind}:")[2].split()[0]) * 1024 / 1e6


def _end_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _listen(stream: Iterable[str], lines: list[tuple[float, str]]) -> None:
    for line in stream:
        lines.append((time.monotonic(), line))


@contextmanager
def watching(size: int, hosts: int, interval: float, palapa: Sequence[str] = ()) -> Iterator[Watching]:
    """From the moment at which every device has been read and judged once."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    lab = context.Process(target=_serve, args=(size, hosts, theirs), daemon=True)
    lab.start()
    theirs.close()
    with ExitStack() as cleanup:
        cleanup.callback(lab.join)
        cleanup.callback(lab.kill)
        entries, password = ours.recv()
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="palapa-benchmark-"))
        env = ServedLab(entries, password, Path(folder), ours).fresh_environment()
        started, command = time.monotonic(), [*(palapa or [PALAPA]), "watch", "--interval", str(interval)]
        process = subprocess.Popen(command, env=env, stdout=PIPE, stderr=PIPE, text=True, preexec_fn=_end_with_parent)
        cleanup.callback(process.wait)
        cleanup.callback(process.kill)
        watch = Watching(process, env, ours)
        greeting = next(iter(process.stderr or ()), "")
        require(greeting.startswith("Watching"), f"the watcher said: {greeting}")
        watch.empty_mb = watch.megabytes()
        for stream, lines in ((process.stdout, watch.lines), (process.stderr, watch.warnings)):
            threading.Thread(target=_listen, args=(stream, lines), daemon=True).start()
        met = watch.wait_for(lambda: all(commands for _, commands in watch.ask().values()), _LONGEST_START)
        require(met, "not every device was visited")
        watch.signs_seconds = time.monotonic() - started
        print(f"Every device was visited in {watch.signs_seconds:.0f} s.", file=sys.stderr, flush=True)
        path = watch.home / "network.db"
        ledger = StoredLedger(NetworkDatabase(path))
        met = watch.wait_for(lambda: path.exists() and len(ledger.checked()) == size, _LONGEST_START)
        require(met, "not every device was judged")
        watch.start_seconds = time.monotonic() - started
        print(f"Every device was read and judged in {watch.start_seconds:.0f} s.", file=sys.stderr, flush=True)
        yield watch
        process.terminate()
        require(process.wait(_LONGEST_END) == 128 + signal.SIGTERM, "the watcher did not end as it should")


def _to_finding(seconds: float | None, interval: float) -> str:
    return f"{seconds:.1f} s, {seconds / interval:.2f} intervals" if seconds else "none"


def faults(size: int = 200, interval: float = 30) -> None:
    with watching(size, size * 100, interval) as watch:
        before, started = watch.ask(), time.monotonic()
        time.sleep(4 * interval)
        after, minutes = watch.ask(), (time.monotonic() - started) / 60
        require(not watch.lines, f"a healthy campus had findings: {watch.lines[:3]}")
        rates = [(after[name][1] - before[name][1]) / minutes for name in after]
        rows: list[list[object]] = [
            ["Logins of a device, most", max(logins for logins, _ in after.values())],
            ["Commands a minute, mean and most", f"{sum(rates) / len(rates):.1f}, {max(rates):.1f}"],
        ]
        took = {fault: watch.inject(fault) for fault in _FAULTS}
        watch.wait_for(lambda: all(seconds() for seconds in took.values()), 3 * interval)
        rows += [[f"To a finding: {fault}", _to_finding(seconds(), interval)] for fault, seconds in took.items()]
        rows.append(["Lines printed for these faults", len(watch.lines)])
        print_table(f"{size} devices at {interval:g} s, first read in {watch.start_seconds:.0f} s", ["", ""], rows)


def load(size: int, hosts: int, interval: float, intervals: int) -> None:
    """Two faults come at its start, so the checks run as they would on a network where something happens."""
    with watching(size, hosts, interval) as watch:
        first_cpu = cpu = watch.cpu_seconds()
        stored = watch.store_mb()
        counts, began = watch.ask(), time.monotonic()
        took = {fault: watch.inject(fault) for fault in ("uplink-down", "bgp-down")}
        heard, silence, behind, slowest = dict.fromkeys(counts, began), 0.0, 0, 0.0
        rows: list[list[Any]] = []
        for part in range(1, _PARTS + 1):
            started, sent, memory = time.monotonic(), 0, []
            while (left := began + part * intervals * interval / _PARTS - time.monotonic()) > 0:
                time.sleep(min(left, max(1, interval / 30)))
                before, counts, now = counts, watch.ask(), time.monotonic()
                sent += sum(counts[name][1] - before[name][1] for name in counts)
                silence = max(silence, now - min(at for name, at in heard.items() if name not in watch.struck))
                heard |= {name: now for name in counts if counts[name] != before[name]}
                behind = max(behind, (status(watch.home) or {}).get("behind", math.inf))
                slowest = max(slowest, time.monotonic() - now)
                memory.append(watch.megabytes())
            earlier, cpu, seconds = cpu, watch.cpu_seconds(), time.monotonic() - started
            cores, megabytes = f"{(cpu - earlier) / seconds:.2f}", round(statistics.median(memory))
            rows.append([f"{part * intervals / _PARTS:.3g}", cores, megabytes, round(sent / seconds)])
        seconds, peak = time.monotonic() - began, watch.megabytes("VmHWM")
        print_table(f"{size} devices at {interval:g} s", ["Intervals", "Cores", "MB", "Commands a second"], rows)
        busy, each_mb = (cpu - first_cpu) / seconds, (peak - watch.empty_mb) / size
        by_cpu, by_memory = size * _MOST_BUSY / busy * 60 / interval, (_MOST_MB - watch.empty_mb) / each_mb
        figures: list[list[Any]] = [
            ["Every device visited", f"{watch.signs_seconds:.0f} s"],
            ["Every device read and judged", f"{watch.start_seconds:.0f} s, with {first_cpu:.0f} s of CPU"],
            ["Then: seconds behind, most", behind],
            ["Slowest answer to --status", f"{slowest:.1f} s"],
            ["Longest time between two visits", f"{silence:.0f} s, {silence / interval:.2f} intervals"],
            *([f"To a finding: {fault}", _to_finding(took[fault](), interval)] for fault in took),
            ["Logins of a device, most", max(logins for logins, _ in counts.values())],
            ["Lines printed, and warnings", f"{len(watch.lines)}, {len(watch.warnings)}"],
            ["Cores", f"{busy:.2f}, or {1000 * busy * interval / size:.1f} ms a device and interval"],
            ["Memory at its peak", f"{peak:.0f} MB: {watch.empty_mb:.0f} MB, and {1000 * each_mb:.0f} kB a device"],
            ["Memory, first row to last", f"{rows[-1][2] - rows[0][2]:+} MB"],
        ]
        each, daily = watch.audit_bytes(), statistics.fmean(row[3] for row in rows) * 86_400
        figures.append(["Audit record", f"{each:.1f} bytes a command, {each * daily / 1e6:.0f} MB a day"])
        daily = (watch.store_mb() - stored) * 86_400 / seconds
        figures.append(["Store", f"{stored:.0f} MB, and {daily:.0f} MB a day before series are joined and rolled up"])
        figures.append([f"Ceiling at 60 s, by {_MOST_BUSY} cores", f"{by_cpu:,.0f} devices"])
        figures.append([f"Ceiling by {_MOST_MB:,} MB", f"{by_memory:,.0f} devices"])
        print_table(f"{size} devices and {hosts:,} hosts at {interval:g} s", ["", ""], figures)
        sys.stderr.writelines(line for _, line in watch.warnings[:10])
        print(f"/metrics: {_scrape(watch)}")


def flat(size: int = 16, interval: float = 1) -> None:
    """Each part has the same faults for its first third, and is measured at its end."""
    with watching(size, size * 100, interval, [sys.executable, "-c", _COUNTING]) as watch:
        rows: list[list[int]] = []
        for part in range(1, _PARTS + 1):
            for fault in _FAULTS[:3]:
                watch.ask(fault)
            time.sleep(_FLAT_INTERVALS / 3 * interval)
            watch.ask("clear")
            time.sleep(_FLAT_INTERVALS * 2 / 3 * interval)
            sent = sum(commands for _, commands in watch.ask().values())
            rows.append([part * _FLAT_INTERVALS, sent, round(watch.megabytes()), watch.allocations()])
        print_table(f"{size} devices at {interval:g} s", ["Intervals", "Commands", "MB", "Live allocations"], rows)
        _, sent, _, live = zip(*rows[_PARTS // 2 :], strict=True)
        print(f"In the second half: {statistics.linear_regression(sent, live).slope:+.2f} allocations a command.")


def _scrape(watch: Watching) -> str:
    with subprocess.Popen([PALAPA, "serve", "--port", "0"], env=watch.env, stderr=PIPE, text=True) as server:
        try:
            address, started = next(iter(server.stderr or ())).split()[-1], time.monotonic()
            text = httpx.get(f"{address}/metrics", timeout=120, trust_env=False).raise_for_status().text
            seconds, peak = time.monotonic() - started, _megabytes(server.pid, "VmHWM")
        finally:
            server.kill()
    samples, left = text.count("\npalapa_"), float(text.partition("\npalapa_devices_left_out ")[2].split()[0])
    return f"{samples:,} samples in {seconds:.1f} s, {left:.0f} devices left out; `serve` takes {peak:.0f} MB"


def scale(size: int = 2000, interval: float = 60, intervals: int = 3) -> None:
    load(size, size * 10, interval, intervals)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (faults, flat, scale)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--devices", type=int, dest="size")
    parser.add_argument("--interval", type=float)
    parser.add_argument("--intervals", type=int, help="for scale alone")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that the folder is removed
    options = vars(parser.parse_args())
    for chosen in options.pop("parts") or parts:
        parts[chosen](**{name: value for name, value in options.items() if value})
