"""How long `--help` and `--once` take as whole processes: Palapa beside palapa-agent 0.1.15."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.measure import PALAPA, Measured, measure, print_table, require
from tests.scripted_model import ScriptedModel, says

_PEER = ("palapa-agent==0.1.15", "openai<3")
_QUESTION = "Why would an OSPF neighbour stay in ExStart?"
_ANSWER = "Compare the MTU at both ends."
_REPLIES_A_RUN = 10  # a program may ask again, for a summary or a review
# The arguments, what the output must hold, and how many times faster Palapa has to be.
_CASES = ((["--help"], "--once", 6), (["--once", _QUESTION], _ANSWER, 1.3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peer", type=Path, metavar="PATH", help="Its environment or script. By default uv builds one."
    )
    parser.add_argument("--repeats", type=int, default=9)
    options = parser.parse_args()
    rows, missed = [], []
    with tempfile.TemporaryDirectory(prefix="palapa-benchmark-") as name, ScriptedModel() as model:
        folder = Path(name)
        programs = (PALAPA, peer_script(options.peer, folder))
        homes = [peer_environment(folder, model.url) for _ in programs]
        for arguments, expected, target in _CASES:
            # They take turns, so that a change in load falls on both. The first round fills the bytecode cache.
            rounds = [
                [
                    _run([program, *arguments], env, model, expected)
                    for program, env in zip(programs, homes, strict=True)
                ]
                for _ in range(1 + options.repeats)
            ]
            ours, theirs = zip(*rounds[1:], strict=True)
            seconds = [median(run.seconds for run in runs) for runs in (ours, theirs)]
            cpu = [median(run.cpu_seconds for run in runs) for runs in (ours, theirs)]
            rows.append([f"`{arguments[0]}`", *seconds, seconds[1] / seconds[0], cpu[1] / cpu[0], f"{target:g}"])
            if seconds[1] / seconds[0] < target:
                missed.append(arguments[0])
    print_table(
        f"Start-up with a model that answers at once, median of {options.repeats}",
        ["Command", "Palapa s", "palapa-agent s", "x Palapa", "x Palapa's CPU", "Target"],
        rows,
    )
    require(not missed, f"Below the target: {', '.join(missed)}")


def peer_script(given: Path | None, folder: Path) -> str:
    """palapa-agent's command. Unless its environment or script is `given`, it is installed in `folder`."""
    peer = (given or _install_peer(folder / "peer")).absolute()
    return str(peer / "bin" / "palapa" if peer.is_dir() else peer)


def _install_peer(environment: Path) -> Path:
    subprocess.run(["uv", "venv", "--quiet", "--no-project", "--python", sys.executable, environment], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", environment, *_PEER], check=True)
    return environment


def peer_environment(folder: Path, url: str) -> dict[str, str]:
    """A new home, with a config that both programs read. Both cache their bytecode, however they were installed."""
    user = Path(tempfile.mkdtemp(dir=folder))
    (user / ".palapa").mkdir()
    (user / ".palapa" / "config.yaml").write_text(json.dumps({"model": {"base_url": url, "name": "scripted"}}))
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(user),
        "LANG": "C.UTF-8",
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }


def _run(command: list[str], env: dict[str, str], model: ScriptedModel, expected: str) -> Measured:
    model.replies = [says(_ANSWER)] * _REPLIES_A_RUN
    run = measure(command, env, read=bytes.decode)
    require(expected in run.output, f"{command} did not print {expected!r}: {run.output[:500]}")
    return run


if __name__ == "__main__":
    main()
