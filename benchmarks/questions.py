"""`palapa find` and `palapa check` on 200 devices with 20,000 hosts, beside only fetching what each of them reads."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from functools import partial

from benchmarks.lab import ServedLab, serve
from benchmarks.measure import PALAPA, Measured, measure, peer_command, peer_python, print_table, require
from netops.lab.campus import Campus, build_campus
from netops.lab.campus.faults import Injected, inject
from netops.lab.render import simulate
from netops.lab.simulated import SimulatedDevice

_SETTINGS = ("terminal ", "skip-page-display")


def faulty_campus(size: int, hosts: int) -> tuple[Campus, Injected]:
    campus = build_campus(size, hosts=hosts)
    return campus, inject(campus, "err-disabled")


def devices_of(size: int, hosts: int) -> Sequence[SimulatedDevice]:
    return simulate(faulty_campus(size, hosts)[0])


def ask(lab: ServedLab, python: str, rounds: int, *arguments: str) -> tuple[Measured, list[object]]:
    """Palapa's answer, and the figures of the round with the median ratio."""
    command = [PALAPA, *arguments, "--format", "json"]
    measure(command, lab.fresh_environment(), statuses=range(4))  # the lab derives its tables at first use
    runs = sorted((_round(lab, python, command) for _ in range(rounds)), key=lambda run: run[1][-1])
    answer, figures = runs[rounds // 2]
    return answer, [*figures, f"{runs[0][1][-1]:.2f} to {runs[-1][1][-1]:.2f}"]


def _round(lab: ServedLab, python: str, command: list[str]) -> tuple[Measured, list[float]]:
    """From a home that has never been used."""
    lab.take_received()
    ours = measure(command, lab.fresh_environment(), statuses=range(4))
    sent = {name: [x for x in lines if not x.startswith(_SETTINGS)] for name, lines in lab.take_received().items()}
    times = Counter((name, line) for name, lines in sent.items() for line in lines)
    require(max(times.values()) == 1, f"`{command[1]}` sent a command more than once: {times.most_common(3)}")
    entries = [device | {"commands": sent[device["name"]]} for device in lab.devices if sent[device["name"]]]
    floor = measure(peer_command(python, "asyncssh", entries, lab.folder, 0), lab.fresh_environment())
    require(len(floor.output["results"]) == len(times), "asyncssh missed commands.")
    figures = [ours.seconds, ours.cpu_seconds, round(ours.peak_mb), len(times)]
    return ours, [*figures, floor.seconds, ours.seconds / floor.seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devices", type=int, default=200)
    parser.add_argument("--hosts", type=int, default=20_000)
    parser.add_argument("--only", choices=["find", "check"])
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    python, rows = peer_python(), []
    campus, fault = faulty_campus(options.devices, options.hosts)
    host = random.Random(1).choice([host for host in campus.hosts if host.port and host.port.node.name != fault.device])
    with serve(partial(devices_of, options.devices, options.hosts)) as lab:
        for kind, query in (("MAC", host.mac), ("IP", host.ip)) if options.only != "check" else ():
            answer, figures = ask(lab, python, options.rounds, "find", query)
            first = answer.output[0] if answer.output else {}
            found = (first.get("device"), first.get("interface"), first.get("ip"))
            require(found == (host.port.node.name, host.port.name, host.ip), f"{host} was found at {first}")
            rows.append([f"`find` by {kind}", *figures])
        if options.only != "find":
            answer, figures = ask(lab, python, options.rounds, "check")
            findings = [row for row in answer.output if row["severity"] != "ok"]
            struck = [(row["device"], row["check"]) for row in findings]
            require(struck == [(fault.device, fault.name)], f"{fault} gave {json.dumps(findings)[:2000]}")
            rows.append(["`check`", *figures])
    print_table(
        f"{options.devices} devices with {options.hosts:,} hosts, cold",
        ["Question", "Seconds", "CPU s", "Peak MB", "Commands, each once", "Bare asyncssh s", "Ratio", "Its range"],
        rows,
    )


if __name__ == "__main__":
    main()
