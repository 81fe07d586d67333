"""Timing a whole process, checking its answers, and printing the comparison."""

import json
import os
import platform
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.lab import COMMANDS, Recorded

PALAPA = str(Path(sys.executable).with_name("palapa"))
PEERS = str(Path(__file__).with_name("peers.py"))
OPEN_FILES = 1024
_MOST_SECONDS = 90


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: Any


def measure(
    command: Sequence[str],
    env: Mapping[str, str],
    statuses: Sequence[int] = (0,),
    read: Callable[[bytes], Any] = json.loads,
) -> Measured:
    """Run a command, with a hard limit of 1,024 open files, and `read` what it prints."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=env, cwd=env["HOME"], preexec_fn=_limit
        )
        watchdog = threading.Timer(_MOST_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        _, status, usage = os.wait4(process.pid, 0)
        watchdog.cancel()
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        output, complaint = stdout.read(), stderr.read().decode()[-2000:]
    require(
        process.returncode in statuses and bool(output),
        f"{command} gave {process.returncode} after {seconds:.0f} s: {complaint}",
    )
    peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Measured(seconds, usage.ru_utime + usage.ru_stime, peak_mb, read(output))


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))


def palapa_run(devices: Sequence[Recorded], env: Mapping[str, str]) -> Measured:
    """One `palapa run` of every vendor's commands. The guard refuses those that are not a device's own."""
    commands = dict.fromkeys(command for device in devices for command in COMMANDS[device.platform])
    return measure([PALAPA, "run", "-d", "all", *commands, "--format", "json"], env, statuses=(0, 1))


def check_answers(who: str, devices: Sequence[Recorded], results: Sequence[Mapping[str, Any]]) -> int:
    """Stop unless each device's answer to each command came back whole. Gives how many of them became rows."""
    found = {(result["device"], result["command"]): result for result in results}
    parsed = 0
    for device in devices:
        for command, answer in device.answers.items():
            result = found.get((device.name, command), {})
            whole = "".join(answer.split()) in "".join(result.get("text", "").split())
            require(whole, f"{who} has a wrong answer to `{command}` on {device.name}: {str(result)[:500]}")
            parsed += bool(result.get("rows"))
    return parsed


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise SystemExit(problem)


def peer_python() -> str:
    """The interpreter of the environment that peers.py declares, which uv builds on first use."""
    env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    sync = ["uv", "sync", "--quiet", "--compile-bytecode", "--python", sys.executable, "--script", PEERS]
    subprocess.run(sync, check=True, env=env)
    return subprocess.check_output(["uv", "python", "find", "--script", PEERS], text=True, env=env).strip()


def peer_command(python: str, peer: str, devices: Sequence[Mapping[str, Any]], folder: Path, repeats: int) -> list[str]:
    job = folder / "job.json"
    job.write_text(json.dumps([{"commands": COMMANDS[device["platform"]], **device} for device in devices]))
    return [python, PEERS, peer, str(job), str(repeats)]


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    print(f"\n{title} ({machine}, load {os.getloadavg()[0]:.1f})\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)
