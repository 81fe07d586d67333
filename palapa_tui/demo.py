"""The simulated campus behind `--demo`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from netops.inventory import add_devices
from netops.lab import Lab
from netops.lab.campus import Campus, build_campus
from netops.lab.campus.faults import inject

_VARIABLE = "PALAPA_DEMO_FAULTS"
# With these, every device still answers and every host can be found.
_USUAL_FAULTS = "errors, lag-member-down, ospf-not-full, power-supply"


@dataclass(frozen=True, slots=True)
class Demo:
    campus: Campus
    lab: Lab
    folder: Path  # ports and host keys are new on each start, so the files that name them last only as long

    @property
    def inventory_path(self) -> Path:
        return self.folder / "inventory.yaml"


@contextmanager
def serve_demo(campus: Campus | None = None) -> Iterator[Demo]:
    """Serve `campus` as it is, or else the usual one with its faults."""
    if campus is None:
        campus = build_campus()
        for fault in os.environ.get(_VARIABLE, _USUAL_FAULTS).lower().replace(",", " ").split():
            if fault != "none":
                name, _, device = fault.partition(":")
                inject(campus, name, device or None)
    with TemporaryDirectory(prefix="palapa-demo-") as folder, Lab.of_campus(campus) as lab:
        demo = Demo(campus, lab, Path(folder))
        add_devices(demo.inventory_path, lab.devices)
        yield demo
