"""A watcher on a simulated clock, with no SSH and no threads."""

import time

from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from netops.checks.lifecycle.listing import finding_rows
from netops.checks.settings import CheckSettings
from netops.history.heartbeat import watcher_notice
from netops.lab.campus import build_campus
from netops.lab.render import simulate
from netops.transport import Reply
from netops.watch.watcher import Watcher
from tests.netops.views.direct import DirectNetwork

INTERVAL = 30


class Bench:
    def __init__(self, folder, size=6, simulated=None):
        self.now, self.steady = time.time(), 0.0
        self.campus = build_campus(size, clock=self.clock)
        self.network = DirectNetwork(simulated or simulate(self.campus), self.clock)
        self.inventory, self.state_dir = self.network.inventory, folder
        self.history = History(NetworkDatabase(folder / "network.db"), HistorySettings(), self.clock)
        self.check_settings = CheckSettings(second_reading_seconds=0)
        self.lines, self.warnings, self.sent, self.edits = [], [], [], []
        self.start()

    def start(self):
        """A new watcher, as after a restart."""
        self.watcher = Watcher(
            self, "all", INTERVAL, say=self.lines.append, warn=self.warnings.append, explain=self._explain,
            follow=lambda: self.edits.pop()() if self.edits else None, clock=lambda: self.steady,
            spawn=lambda work: work(),
        )  # fmt: skip

    def clock(self):
        return self.now

    def _explain(self, error):
        if type(error).__name__ != "StoreError":
            raise error
        return str(error)

    def run(self, seconds, until=lambda: False):
        """The seconds that it took for `until` to hold, or None. `sent` lists this run's (time, device, command)."""
        self.sent = []
        with self.history.kept_open():
            for passed in range(1, seconds + 1):
                self.now, self.steady = self.now + 1, self.steady + 1
                self.watcher.tick()
                self.sent += [(self.steady, *each) for each in self.network.sent]
                self.network.sent.clear()
                if until():
                    return passed
        return None

    def commands(self, device):
        return [command for _, name, command in self.sent if name == device]

    def findings(self, since=None):
        return finding_rows(self.history, self.now, since)

    def fail(self, device, status, commands=""):
        """The device's commands that start so get no answer. Returns what undoes it."""
        send = self.network._send

        def failing(asked, command):
            if asked.name == device and command.startswith(commands):
                return Reply(status=status, error="It did not work.", received=self.now)
            return send(asked, command)

        self.network._send = failing
        return lambda: setattr(self.network, "_send", send)

    def notice(self):
        return watcher_notice(self.history, self.now)

    def replace(self, device, reachable=True, change=lambda command, reply: reply):
        """Cut a device off, or pass its replies through `change`. Returns what undoes it."""
        original = self.network.simulated[device]
        stand_in = type("StandIn", (), {"reachable": reachable})()
        stand_in.respond = lambda command: change(command, original.respond(command))
        self.network.simulated[device] = stand_in
        return lambda: self.network.simulated.update({device: original})
