"""The dashboard in a real terminal while 2,000 devices are watched: its first paint, its keys, and its memory.

The watcher is the dashboard's own. It is still in its first round, which is when it is busiest.
`--settled` waits some minutes for that to end.
`--release` names an earlier `palapa`, which is measured in the same minutes, in an empty home.
"""

import argparse
import json
import random
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks import routes
from benchmarks.lab import COMMANDS, ServedLab, serve
from benchmarks.measure import PALAPA, print_table, require
from benchmarks.terminal import Terminal
from benchmarks.watched_home import served_devices, store_campus
from memory.db.database import Database
from memory.db.models import StoredMessage, StoredSession
from memory.sessions.store import Store
from netops.watch.relay.client import status
from tests.scripted_model import ScriptedModel, calls, says

_KEY_MS, _GROWTH = 50, 0.1
_INTERVAL = 60  # seconds, of the watcher
_LONGEST_ROUND = 1800
_BETWEEN_KEYS = 0.06, 0.25  # seconds; from a fast typist to a quick reader
_F1, _F2, _F3, _F6, _F7, _F8, _F9, _F12 = "\x1bOP", "\x1bOQ", "\x1bOR", *(f"\x1b[{n}~" for n in (17, 18, 19, 20, 24))
_ESCAPE, _PAGE_UP, _PAGE_DOWN, _BACK = "\x1b[27u", "\x1b[5~", "\x1b[6~", "\x7f"
_CTRL_F, _CTRL_L, _CTRL_N, _CTRL_O, _CTRL_P = "\x06", "\x0c", "\x0e", "\x0f", "\x10"
_ANSWER = """\
## Answer {0}

The uplink of **science-sw-1** has `CRC` errors, and they are rising.

- Port `1/2/1` has 4,120 errors
- Its optic reads -19.5 dBm

| Port | State | Errors |
|---|---|---|
| 1/2/1 | up | 4120 |
| 1/2/2 | down | 0 |

Clean the fibre first. End of {0}."""
_OPEN, _CLOSE = "Open a screen", "Close a screen"
_FIRST_FRAME = r"(?s)^(?=.*Ask about the network)(?=.*Devices)(?=.*Palette)"
_PROBLEM = r"cpu|temperature|fan\b|memory|saturation|err-disabled|poe-fault|optic"
_ROW = r"▌\W*\w"

Env = Mapping[str, str]


class Key(NamedTuple):
    kind: str
    sent: str
    drawn: str  # a pattern that its frame must match
    screen: str = ""  # that it opens
    in_release: bool = True


class Press(NamedTuple):
    key: Key
    ms: float
    cpu_ms: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="paint, keys, sweep or memory. By default not memory.")
    parser.add_argument("--release", metavar="PATH")
    parser.add_argument("--settled", action="store_true")
    parser.add_argument("--store", type=Path, metavar="FILE", help="Keep the store here, and use it again next time.")
    for name, default in {"devices": 2000, "rows": 100_000, "messages": 500, "turns": 1000, "rounds": 4}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--filling", type=int, default=1000, help="Turns that fill the buffers, before the baseline.")
    options = parser.parse_args()
    parts, met = options.parts or ["paint", "keys", "sweep"], {}
    require(set(parts) <= {"paint", "keys", "sweep", "memory"}, "The parts are paint, keys, sweep and memory.")
    with serve(partial(served_devices, options.devices, options.rows)) as lab, ScriptedModel() as model:
        if "memory" in parts:
            met["memory"] = _memory(lab, model, options)
        if set(parts) - {"memory"}:
            env, empty = _stored_home(lab, model, options), _home(lab, model)
            with _session(env, PALAPA, options) as terminal:
                _await_watcher(env, lab)
                if options.settled:
                    _await_first_round(env, terminal)
                if "keys" in parts:
                    met["keys"] = _keys(terminal, empty, options)
                if "paint" in parts:
                    met["paint"] = _paint(env, empty, options.release)
                if "sweep" in parts:
                    met["sweep"] = _sweep(terminal, options)
                require(bool(status(Path(env["PALAPA_HOME"]))), "The watcher has ended.")
    require(all(met.values()), f"Off the target: {', '.join(name for name in met if not met[name])}")


def _home(lab: ServedLab, model: ScriptedModel, devices: int | None = None, **network: float) -> dict[str, str]:
    env = lab.fresh_environment(lab.devices[:devices], **network)
    return env | {"PALAPA_BASE_URL": model.url, "PALAPA_MODEL": "scripted"}


def _stored_home(lab: ServedLab, model: ScriptedModel, options: argparse.Namespace) -> Env:
    env, store = _home(lab, model, poll_interval=_INTERVAL), options.store or lab.folder / "network.db"
    if not store.exists():
        store_campus(store, options.devices)
    shutil.copy(store, Path(env["PALAPA_HOME"], "network.db"))
    return env


@contextmanager
def _session(env: Env, palapa: str, options: argparse.Namespace) -> Iterator[Terminal]:
    """With a long conversation, and a large result as its last."""
    _store_chat(env, options.messages)
    with Terminal(["--resume", "last"], env, palapa=palapa) as terminal:
        terminal.wait_for(rf"(?s)^(?=.*Resumed)(?=.*{options.devices:,} devices)")
        terminal.press(f"/run router {routes.COMMAND}\r", f"{options.rows:,} rows in all", patience=90)
        terminal.rest(1)
        yield terminal


def _await_watcher(env: Env, lab: ServedLab) -> None:
    deadline = time.monotonic() + 60
    while not ((status(Path(env["PALAPA_HOME"])) or {}).get("answering") and any(lab.take_received().values())):
        require(time.monotonic() < deadline, "The dashboard has started no watcher.")
        time.sleep(0.5)


def _await_first_round(env: Env, terminal: Terminal) -> None:
    """The watcher tells of the devices that are left only once an interval has passed."""
    deadline = time.monotonic() + _LONGEST_ROUND
    terminal.rest(1.5 * _INTERVAL)
    while "yet to read" in (status(Path(env["PALAPA_HOME"])) or {}).get("trouble", "yet to read"):
        require(time.monotonic() < deadline, "The watcher has not read every device.")
        terminal.rest(5)


def _paint(env: Env, empty: Env, release: str | None) -> bool:
    def seconds(env: Env, palapa: str, drawn: str) -> tuple[float, float]:
        with Terminal([], env, palapa=palapa) as terminal:
            terminal.wait_for(drawn, whole_frame=False)
            return terminal.last_read - terminal.started, terminal.cpu_seconds

    Path(empty["PALAPA_HOME"], "watching").write_text("off")
    before = "The release, empty" if release else "In an empty home"
    cases = {"With stored data": (env, PALAPA, rf"{_FIRST_FRAME}(?=.*Problems)(?=.*({_PROBLEM}))")}
    cases[before] = empty, release or PALAPA, _FIRST_FRAME
    rounds = [[seconds(*case) for case in cases.values()] for _ in range(8)][1:]  # in turns; the first fills the caches
    (ours, _), (theirs, _) = medians = [[*map(median, zip(*each, strict=True))] for each in zip(*rounds, strict=True)]
    print_table(
        f"From the command to its first paint, median of {len(rounds)}",
        ["Case", "Seconds", "CPU s", "Share of the second"],
        [[name, wall, cpu, wall / theirs] for name, (wall, cpu) in zip(cases, medians, strict=True)],
    )
    return ours <= theirs or not release


def _keys(terminal: Terminal, empty: Env, options: argparse.Namespace) -> bool:
    script = [*_pane_keys(), *_screen_keys()]
    ours, theirs = _press(terminal, script * options.rounds), []
    if options.release:
        with _session(empty, options.release, options) as released:
            theirs = _press(released, [key for key in script if key.in_release] * max(1, options.rounds // 2))
    sizes = f"{options.devices:,} devices, {options.rows:,} rows and {options.messages} messages"
    _print_keys(f"From a key to its painted frame, in ms, with {sizes}; target {_KEY_MS} at p95", "kind", ours, theirs)
    _print_keys("Each screen, in ms, its first opening included", "screen", ours, theirs)
    return all(_spread([each.ms for each in presses])[1] <= _KEY_MS for presses in _by("kind", ours).values())


def _sweep(terminal: Terminal, options: argparse.Namespace) -> bool:
    """The dashboard's own command to every device, which goes through the watcher."""
    commands = " ".join(f'"{command}"' for commands in {*COMMANDS.values()} for command in commands)
    terminal.press(f"/run all {commands}\r", rf"[1-9]\d*/({options.devices}|{options.devices:,})", patience=60)
    presses = _press(terminal, [key for key in _pane_keys() if key.kind != "Page the chat"])
    cancel = terminal.press(_ESCAPE, "Cancelled")  # a sweep that can still be cancelled has run through all the keys
    _print_keys("During `/run all`, in ms", "kind", presses, [])
    print(f"\nEscape ended the sweep within {cancel:.2f} s.")
    return _spread([each.ms for each in presses])[1] <= _KEY_MS and cancel < 1


def _press(terminal: Terminal, keys: list[Key]) -> list[Press]:
    presses, pause = [], random.Random(1)
    for key in keys:
        cpu = terminal.cpu_seconds
        seconds = terminal.press(key.sent, key.drawn, patience=20)
        presses.append(Press(key, 1000 * seconds, 1000 * (terminal.cpu_seconds - cpu)))
        terminal.rest(pause.uniform(*_BETWEEN_KEYS) if key.kind in (_OPEN, _CLOSE) else _BETWEEN_KEYS[0])
    return presses


def _pane_keys() -> Iterator[Key]:
    """They end where they began, in the chat."""
    word = "slow"
    for end, letter in enumerate(word, 1):
        yield Key("Type in the chat", letter, word[:end] + " ")
    for end in reversed(range(len(word))):
        yield Key("Type in the chat", _BACK, f" {word[:end]}  " if end else "Ask, or type")
    for sent in (_PAGE_UP, _PAGE_UP, _PAGE_UP, _PAGE_DOWN, _PAGE_DOWN):
        yield Key("Page the chat", sent, "more below")
    yield Key("Page the chat", _PAGE_DOWN, "rows in all|/run ")
    yield Key("Switch pane", _F12, "▌", in_release=False)
    for sent in "jjjkkk":
        yield Key("Move in the overview", sent, "▌", in_release=False)
    for _ in range(2):
        yield Key("Zoom", _F6, "Busiest", in_release=False)
        yield Key("Zoom", _F6, "Skills", in_release=False)
    for sent in (_F3, _F2, _F3):
        yield Key("Switch pane", sent, "Filter" if sent == _F3 else "Send")
    for sent in "jjjGkg":
        yield Key("Move in Devices", sent, _ROW)
    yield Key("Filter Devices", "/", "or any word")
    for end, sent in enumerate("edge", 1):
        yield Key("Filter Devices", sent, f" {'edge'[:end]}  ")
    yield Key("Filter Devices", _ESCAPE, r"\d devices")
    yield Key("Switch pane", _F2, "Send")


def _screen_keys() -> Iterator[Key]:
    """A screen has opened when it shows what is stored. One that asks the devices, when it says so."""

    def visit(screen: str, sent: str, drawn: str, moves: str = "", in_release: bool = True) -> Iterator[Key]:
        yield Key(_OPEN, sent, drawn, screen, in_release)
        yield from (Key("Move in a screen", each, "▌", "", in_release) for each in moves)
        yield Key(_CLOSE, _ESCAPE, "Skills", "", in_release)

    yield from visit("A result", _CTRL_O, rf"▌.*{re.escape(routes.table(1)[1][0][0])} ", "jjk")
    yield from visit("Findings", _F7, rf"▌.*({_PROBLEM})", "jjk", in_release=False)
    yield from visit("Timeline", _CTRL_L, r"▌.*\d\d:\d\d", "kkj", in_release=False)
    yield from visit("Sessions", _F9, "Why is it slow")
    yield from visit("Find a host", _CTRL_F, "Find a host")
    yield from visit("Trace a path", _CTRL_N, "Trace a path", in_release=False)
    yield from visit("Palette", _CTRL_P, "Its switch port")
    yield from visit("Keys", _F1, "Everywhere")
    yield Key("Switch pane", _F3, "Filter")
    yield from visit("A device's page", "\r", "Neighbours")
    yield from visit("Choose a view", "v", "The log buffer")
    yield from visit("Run a command", "r", "Run on")
    yield from visit("Add a device", "n", "Legacy SSH")
    yield from visit("Topology", _F8, "Topology")
    yield Key("Switch pane", _F2, "Send")


def _by(field: str, presses: list[Press]) -> dict[str, list[Press]]:
    groups = defaultdict(list)
    for press in presses:
        if name := getattr(press.key, field):
            groups[name].append(press)
    return groups


def _print_keys(title: str, field: str, ours: list[Press], theirs: list[Press]) -> None:
    rows, released = [], _by(field, theirs)
    for name, presses in _by(field, ours).items():
        before = _spread([each.ms for each in released[name]]) if released[name] else ("", "")
        times = *_spread([each.ms for each in presses]), *_spread([each.cpu_ms for each in presses])
        rows.append([name, len(presses), *times, *(before if theirs else ())])
    header = [field.title(), "Presses", "Median", "p95", "CPU median", "CPU p95"]
    print_table(title, header + (["Release median", "Release p95"] if theirs else []), rows)


def _spread(times: list[float]) -> tuple[int, int]:
    return round(median(times)), round(quantiles(times * 2 if len(times) == 1 else times, n=20, method="inclusive")[-1])


def _store_chat(env: Mapping[str, str], messages: int) -> None:
    said = [("assistant", _ANSWER.format(n)) if n % 2 else ("user", f"Why is it slow? {n}") for n in range(messages)]
    stored = [StoredMessage(session_id="long", role=role, content=content) for role, content in said]
    store = Store(Database(Path(env["PALAPA_HOME"]) / "sessions.db"))
    store.append(StoredSession(id="long", source="dashboard", model="scripted"), stored)


def _memory(lab: ServedLab, model: ScriptedModel, options: argparse.Namespace) -> bool:
    """Every fifth turn reads a device and answers at length. The history is compacted as the context fills.

    The chat, the trace and the input history grow by design until they are full, which takes about 1,000 such turns.
    """
    env, sizes, step = _home(lab, model, 20), {}, options.turns // 5
    Path(env["PALAPA_HOME"], "watching").write_text("off")
    (Path(env["PALAPA_HOME"]) / "config.yaml").write_text(json.dumps({"model": {"context_length": 8192}}))
    device = lab.devices[0]
    reading = calls(("run_command", {"devices": device["name"], "command": COMMANDS[device["platform"]][0]}))
    with Terminal([], env, size=(80, 24)) as terminal:
        terminal.wait_for("20 devices")
        for turn in range(1, options.filling + options.turns + 1):
            model.replies = [reading, says(_ANSWER.format(turn))] if turn % 5 == 1 else [says(f"End of {turn}.")]
            model.requests.clear()
            terminal.press(f"\x1b[200~Why is it slow? {turn}\x1b[201~\r", rf"End of {turn}\.", patience=30)
            terminal.wait_for(r"(?s)╰─{46}(?!.*working)")
            if turn == 1 or (turn >= options.filling and (turn - options.filling) % step == 0):
                sizes[turn] = terminal.resident_mb
    growth = sizes[max(sizes)] / sizes[max(1, options.filling)] - 1
    print_table(
        f"Resident memory in MB; growth counts from turn {options.filling:,}, after the turns that fill the buffers",
        [*(f"Turn {turn:,}" for turn in sizes), "Growth", "Target"],
        [[*map(round, sizes.values()), f"{growth:.1%}", f"under {_GROWTH:.0%}"]],
    )
    return growth < _GROWTH


if __name__ == "__main__":
    main()
