"""A home whose store is written as cron or a watcher would, with no device behind it."""

import json
import os
from dataclasses import replace

from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from netops.checks.finding import Finding
from netops.history.heartbeat import Heartbeat
from netops.history.ledger import Life
from netops.views.reading import Failure, Reading
from netops.views.schemas import Counters, Interface, Neighbor


def store_finding(history, at, check, severity, device, message, subject="", cause=None, **more):
    def put(lives):
        row = Finding(check, severity, device, subject, message).as_dict()
        number = lives.last_number + 1
        lives.put(Life(number, f"{check} {number}", row, at, at, at, cause=cause, scope=[device], **more), "opened", at)

    return history.ledger.update_lives(at, None, put).last_number


class Stored:
    def __init__(self, home, sites, port=1):
        """`sites` has each device's site."""
        self.sites = sites
        devices = [{"name": name} | ({"site": site} if site else {}) for name, site in sites.items()]
        defaults = {"platform": "cisco_ios", "host": "127.0.0.1", "port": port}
        (home / "inventory.yaml").write_text(json.dumps({"defaults": defaults, "devices": devices}))
        self.history = History(NetworkDatabase(home / "network.db"), HistorySettings())

    def ports(self, names, at, state="up", speed=1000, ports=("Gi1/0/1",)):
        def rows(name):
            shared = {"device": name, "state": state, "kind": "ethernet", "mode": "trunk", "speed": speed}
            return [Interface(interface=port, **shared) for port in ports]

        self.history.save([(name, Interface, Reading(rows(name), time=at)) for name in names])

    def check(self, at, names=None):
        self.history.ledger.update_baselines({name: {} for name in names or self.sites}, at, at)

    def lose(self, names, at):
        failed = Reading(failure=Failure("unreachable", "No route to host."), time=at)
        self.history.save([(name, Interface, failed) for name in names])

    def traffic(self, name, at, megabits, port="Gi1/0/1"):
        row = Counters(device=name, interface=port, rx_bps=int(megabits * 1e6), tx_bps=1000)
        self.history.save([(name, Counters, Reading([row], time=at))])

    def cable(self, name, far, at, port="Gi1/0/1"):
        row = Neighbor(device=name, interface=port, neighbor=far, neighbor_interface="GigabitEthernet1/0/1")
        self.history.save([(name, Neighbor, Reading([row], time=at))])

    def find(self, *about, **more):
        return store_finding(self.history, *about, **more)

    def change(self, number, **fields):
        def put(lives):
            lives.put(replace(lives.by_number[number], **fields))

        self.history.ledger.update_lives(0, None, put)

    def beat(self, at, **more):
        Heartbeat(os.getpid(), len(self.sites), 30, at, **more).save(self.history)
