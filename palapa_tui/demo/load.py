"""How busy the demo's campus is at each time of day. The lab's own rates are those of an average hour."""

import math
import time
from collections.abc import Callable

from netops.lab.campus import Campus
from netops.lab.campus.model import IDLE, Port

# For each hour from midnight.
_HOURS = (
    0.7, 0.5, 0.35, 0.3, 0.3, 0.35, 0.5, 0.9, 1.5, 2.1, 2.4, 2.5,
    2.1, 2.3, 2.5, 2.3, 2.0, 1.6, 1.3, 1.3, 1.4, 1.4, 1.2, 0.9,
)  # fmt: skip
_FULL = 0.9  # of a port's speed: such a rate is a fault's, and does not follow the day
_BUSY_CPU = 50


def busyness(at: float) -> float:
    wall = time.localtime(at)
    now, then = _HOURS[wall.tm_hour], _HOURS[(wall.tm_hour + 1) % 24]
    return now + (then - now) * wall.tm_min / 60


def ripple(seed: float, at: float) -> float:
    """About 1. It is the same for the same seed, as for the two ends of a link, which have one rate."""
    return 1 + 0.12 * math.sin(at / 1300 + seed) + 0.08 * math.sin(at / 47 + 3 * seed)


def traffic(port: Port, usual: float, busy: float, at: float) -> float:
    """In bytes a second, as `usual` is."""
    return usual if usual > _FULL * port.speed * 125_000 else usual * busy * ripple(usual, at)


def cpu(usual: float, busy: float, at: float) -> int:
    return round(usual if usual > _BUSY_CPU else usual * (0.6 + 0.5 * busy) * ripple(usual, at))


def follower(campus: Campus) -> Callable[[], None]:
    """Each call gives the campus the load of that moment. What a fault has changed since is left to the fault."""
    nodes = campus.nodes.values()
    rates = {port: (port.rates, port.rates) for node in nodes for port in node.ports if port.rates is not IDLE}
    loads = {node: (node.cpu, node.cpu) for node in nodes}

    def follow() -> None:
        busy = busyness(now := campus.clock())
        for port, (usual, last) in rates.items():
            if port.rates == last:
                port.totals, port.counted = port.counters(now), now
                received, sent = (traffic(port, each, busy, now) for each in usual[:2])
                port.rates = last._replace(rx_bytes=received, tx_bytes=sent)
                rates[port] = usual, port.rates
        for node, (usual_cpu, last_cpu) in loads.items():
            if node.cpu == last_cpu:
                node.cpu = cpu(usual_cpu, busy, now)
                loads[node] = usual_cpu, node.cpu

    return follow
