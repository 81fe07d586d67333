"""The demo's SSH servers, and its faults."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from netops.inventory import add_devices
from netops.lab.campus import Campus, build_campus
from netops.lab.campus.faults import Injected, clear, inject
from netops.lab.campus.faults.catalogue import CATALOGUE
from palapa_tui.demo.day import Day, Replay, chosen_faults, inject_all

if TYPE_CHECKING:
    from netops.lab.server import Lab

# Offered first: the device goes on answering, and a comparison with a snapshot shows them.
_PLAINEST = ("err-disabled", "fan")


@dataclass(frozen=True, slots=True)
class Demo:
    campus: Campus
    lab: Lab
    folder: Path  # ports and host keys are new on each start, so the files that name them last only as long
    faults: list[Injected] = field(default_factory=list)  # those in force, oldest first

    @property
    def inventory_path(self) -> Path:
        return self.folder / "inventory.yaml"

    def faults_for(self, device: str) -> dict[str, str]:
        """The faults that `device` can have and has not, each with what it is. None, if it is not of the campus."""
        node, has = self.campus.nodes.get(device), {fault.name for fault in self.faults if fault.device == device}
        return {
            name: CATALOGUE[name].description
            for name in (*_PLAINEST, *CATALOGUE)
            if node and name not in has and CATALOGUE[name].targets(node)
        }

    def inject(self, name: str, device: str | None = None) -> Injected:
        self.faults.append(inject(self.campus, name, device))
        return self.faults[-1]

    def clear(self, fault: Injected) -> None:
        self.faults.remove(fault)
        clear(self.campus, fault)


@contextmanager
def serve_demo(campus: Campus | None = None, day: Day | None = None) -> Iterator[Demo]:
    """Serve `campus` as it is, or else the usual one with its faults. After a `day`, its logs tell of that day."""
    from netops.lab.server import Lab

    faults = []
    if day:
        (replay := Replay(day)).to_the_end()
        campus, faults = replay.campus, replay.faults
    elif campus is None:
        campus = build_campus()
        faults = inject_all(campus, chosen_faults())
    with TemporaryDirectory(prefix="palapa-demo-") as folder, Lab.of_campus(campus) as lab:
        demo = Demo(campus, lab, Path(folder), faults)
        add_devices(demo.inventory_path, lab.devices)
        yield demo
