"""Whether a refusal is put down to the device or to another Palapa, with each step of the others scripted."""

from contextlib import closing, nullcontext
from types import SimpleNamespace

import pytest

from netops.inventory import Device
from netops.job import Cancellation
from netops.ssh import turns
from netops.ssh.failure import SshError
from netops.ssh.route import Route
from netops.ssh.slots import DIALLING, WAITING, Slots

ROUTE = Route(Device("sw", "127.0.0.1", "cisco_ios"), "127.0.0.1", 2222)
SHELL = SimpleNamespace(transport=SimpleNamespace(is_active=lambda: True))


class Race:
    """Each rival wins one try, and is never seen logged in. After them the device answers, if it is `alive`."""

    def __init__(self, home, stack, rivals, leaving, alive=True):
        self.tries = 0
        self._leaving, self._alive, self._winner = leaving, alive, None
        *self._rivals, self._own = (stack.enter_context(closing(Slots(home, lambda: None))) for _ in range(rivals + 1))
        for rival in self._rivals:
            rival.note("turn", WAITING, ROUTE.known_as)
        self._turn = turns.Turn(self._own, ROUTE, self, Cancellation(), 30)

    def run(self):
        return self._turn.take(self._log_in)

    def dialling(self, _seconds):
        """As the visit, it is told of each wait."""
        if self._winner:
            self._winner.close()
        return nullcontext()

    def _log_in(self):
        self.tries += 1
        wire = self._turn.wire()
        if self._rivals:
            self._winner = self._rivals.pop()
            self._winner.note("wire", DIALLING, ROUTE.known_as)
            if self._leaving == "at the refusal":
                self._winner.close()
        elif self._alive:
            return SHELL
        wire.reached = True
        wire.close()
        raise SshError("unreachable", "reset")


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(turns, "_PAUSES", (0, 0, 0))


@pytest.mark.parametrize("rivals", [1, 6])
@pytest.mark.parametrize("leaving", ["at the refusal", "during the wait"])
def test_sessions_too_short_to_be_seen_are_no_outage(home, stack, rivals, leaving):
    race = Race(home, stack, rivals, leaving)
    assert (race.run(), race.tries) == (SHELL, rivals + 1)


@pytest.mark.parametrize("leaving", ["at the refusal", "during the wait"])
def test_three_more_refusals_after_the_last_rival_are_the_devices_own(home, stack, leaving):
    race = Race(home, stack, 2, leaving, alive=False)
    with pytest.raises(SshError, match="reset"):
        race.run()
    assert race.tries == 2 + 3
