"""What goes on while the demo is being watched: its load follows the clock, and a fault comes and goes."""

import time
from collections.abc import Callable
from contextlib import suppress

from netops.errors import InputError
from netops.lab.campus.faults import Injected
from palapa_tui.demo import load
from palapa_tui.demo.day import Day, Fault
from palapa_tui.demo.serving import Demo

# The building has a second uplink, so every device goes on answering.
PASSING = Fault("uplink-down", "library-dist-1", "TenGigabitEthernet1/0/2")
FIRST_AFTER, LASTS, EVERY = 15, 30, 180  # seconds
_LOAD_SECONDS = 5


class Passing:
    """A campus whose faults were chosen has no others."""

    def __init__(self, demo: Demo, day: Day, clock: Callable[[], float] = time.monotonic) -> None:
        self._demo, self._clock, self._breaks = demo, clock, day.chosen is None
        self._began = self._load_due = clock()
        self._follow_load = load.follower(demo.campus)
        self._fault: Injected | None = None

    def tick(self) -> None:
        demo, now = self._demo, self._clock()
        if now >= self._load_due:
            self._load_due = now + _LOAD_SECONDS
            self._follow_load()
        passed = now - self._began - FIRST_AFTER
        due = self._breaks and passed >= 0 and passed % EVERY < LASTS
        if due and not self._fault:
            with suppress(InputError):  # the user has broken that link
                self._fault = PASSING.inject(demo.campus, age=0)
                demo.faults.append(self._fault)
        elif self._fault and not due:
            if self._fault in demo.faults:  # or the user has mended it
                demo.clear(self._fault)
            self._fault = None
