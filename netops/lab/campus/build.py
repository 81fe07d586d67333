"""Lays out a campus of any size: an edge, pairs of core routers, and buildings."""

import random
import time
from collections.abc import Callable, Iterator
from ipaddress import IPv4Interface, IPv6Interface
from itertools import count, cycle, islice

from netops.errors import InputError
from netops.lab.campus import hardware as hw
from netops.lab.campus.model import BgpPeer, Counters, Event, Node
from netops.lab.campus.population import VLAN_NAMES, Population
from netops.lab.campus.services import add_services
from netops.lab.campus.state import Campus
from netops.lab.campus.wiring import Wiring

MAX_DEVICES = 10_000
MAX_HOSTS = 500_000
_HOSTS_PER_SWITCH = 18
_UNPLUGGED_DAYS = (14, 105)
_CORE_FAN_OUT = 10
_SMALLEST_WITH_CORE_PAIR = 8
_BUILDINGS = (
    "library", "science", "dorm", "admin", "arts", "gym", "medicine", "law", "music", "engineering", "chemistry",
    "physics", "union", "theatre", "museum", "business", "nursing", "stadium", "chapel", "observatory",
)  # fmt: skip
_ACCESS = (hw.C2960X, hw.ICX7150, hw.ICX7150, hw.C2960X, hw.CRS328, hw.C2960X)
_DISTRIBUTION = (hw.C3850, hw.ICX7750, hw.CRS317_V6, hw.C3850, hw.ICX7750, hw.CRS317)
_EDGE = (hw.CCR2004, hw.C3850, hw.ICX7750, hw.CRS317_V6)


def build_campus(
    size: int = 12, seed: int = 1, hosts: int | None = None, *, clock: Callable[[], float] = time.time
) -> Campus:
    """A healthy campus of exactly `size` devices. Seed 1 is the tidy one of the demo; others vary everything."""
    if not 1 <= size <= MAX_DEVICES:
        raise InputError(f"A lab has from 1 to {MAX_DEVICES:,} devices, not {size:,}.")
    if hosts is not None and not 0 <= hosts <= MAX_HOSTS:
        raise InputError(f"A lab has from 0 to {MAX_HOSTS:,} hosts, not {hosts:,}.")
    # History counts back from midnight, so that two runs on one day agree on uptimes and counters.
    wiring = Wiring(random.Random(seed), clock() // 86_400 * 86_400, shuffle_ports=seed != 1)
    _Layout(wiring, size, seed).build(hosts)
    add_services(list(wiring.nodes.values()), wiring.epoch)
    return Campus(wiring.nodes, clock)


def _unplug(switch: Node, today: float) -> None:
    """Two of the free sockets were in use once. The others have had no link since the switch started."""
    free = [port for port in switch.ports if port.poe and port.unused]
    for port, days in zip(free[2:-2][::-1], _UNPLUGGED_DAYS, strict=False):
        if (moment := today - days * 86_400) > port.changed:
            port.changed, port.totals = moment, Counters(rx_bytes=4e9, tx_bytes=9e9, link_downs=1)


class _Layout:
    def __init__(self, wiring: Wiring, size: int, seed: int) -> None:
        self._wiring, self._rng, self._size, self._seed = wiring, wiring.rng, size, seed
        self._varied = seed != 1
        self._switch_counts = self._plan()
        vlans = tuple(self._rng.sample(range(2, 1000), len(VLAN_NAMES))) if self._varied else (10, 20, 30, 40, 99)
        first_block = self._rng.randint(1, 100) if self._varied else 1
        self._population = Population(wiring, vlans, first_block, roomy=len(self._switch_counts) <= 60)
        self._access = self._access_hardware()

    def build(self, hosts: int | None) -> None:
        sites = self._sites()
        buildings = []
        if self._size <= 3:
            router = self._wiring.router("core-1", hw.CRS328, "datacenter", "core")
            self._connect_provider(router)
            buildings.append((router, self._switches(router, next(sites), self._size - 1, 0) or [router]))
        else:
            models = islice(cycle(_DISTRIBUTION), (self._seed - 1) % len(_DISTRIBUTION), None)
            for index, (switches, cores) in enumerate(zip(self._switch_counts, self._backbone(), strict=False)):
                site = next(sites)
                router = self._wiring.router(f"{site}-dist-1", next(models), site, "distribution")
                for core in cores:
                    self._wiring.transit(core, router)
                style = self._rng.randrange(3) if self._varied else index % 3
                buildings.append((router, self._switches(router, site, switches, style)))
        total = sum(len(switches) for _, switches in buildings)
        each, extra = (_HOSTS_PER_SWITCH, 0) if hosts is None else divmod(hosts, total)
        shares = (each + (index < extra) for index in count())
        for router, members in buildings:
            self._population.fill(router, {switch: next(shares) for switch in members})
        for switch in (switch for _, members in buildings for switch in members):
            _unplug(switch, self._wiring.epoch)

    def _plan(self) -> list[int]:
        """How many switches each building has, so that with the routers they make up the size."""
        counts: list[int] = []
        placed = 0
        while (left := self._size - placed - self._backbone_size(len(counts) + 1)) >= 2:
            small = self._rng.randint(2, 4) if self._varied else 2
            counts.append(min(left - 1, small if self._size <= 30 else self._rng.randint(5, 10)))
            placed += counts[-1] + 1
        if counts:
            counts[-1] += self._size - placed - self._backbone_size(len(counts))
        return counts

    def _backbone_size(self, buildings: int) -> int:
        if self._size < _SMALLEST_WITH_CORE_PAIR:
            return 1
        return 1 + 2 * max(1, -(-(buildings - 1) // (_CORE_FAN_OUT - 1)))

    def _backbone(self) -> Iterator[tuple[Node, ...]]:
        """Builds the edge and a tree of core pairs, then yields the routers that each next building hangs from."""
        wiring = self._wiring
        if self._size < _SMALLEST_WITH_CORE_PAIR:
            core = wiring.router("core-1", hw.CCR2004, "datacenter", "core")
            self._connect_provider(core)
            return cycle([(core,)])
        edge = wiring.router("edge-1", _EDGE[(self._seed - 1) % len(_EDGE)], "datacenter", "edge")
        self._connect_provider(edge)
        places: list[tuple[Node, ...]] = [(edge, edge)]
        pairs = self._backbone_size(len(self._switch_counts)) // 2
        for index in range(pairs):
            model, site = (self._rng.choice(_EDGE[:3]), f"hub{index}") if index else (hw.CCR2004, "datacenter")
            pair = tuple(wiring.router(f"core-{2 * index + side}", model, site, "core") for side in (1, 2))
            for upper, lower in zip(places[index], pair, strict=True):
                wiring.transit(upper, lower)
            _, far = wiring.transit(*pair)
            far.description = f"To {pair[0].name}"
            places += [pair] * _CORE_FAN_OUT
        return iter(places[pairs:])

    def _connect_provider(self, edge: Node) -> None:
        provider = self._wiring.node("pe-1.isp.example", hw.C3850, "", "provider")
        far, near = self._wiring.cable(provider, edge)
        block = 4 * self._rng.randrange(30) if self._varied else 0
        for offset, port in enumerate((far, near), 1):
            port.mode, port.address = "routed", IPv4Interface(f"203.0.113.{block + offset}/30")
            port.address6 = IPv6Interface(f"2001:db8:ffff::{offset}/64")
        self._wiring.logical(provider, "loopback", 0).address = far.address
        near.description = "ISP transit"
        prefixes = ("0.0.0.0/0", "198.51.100.0/24", "203.0.113.128/25")
        local_as = self._rng.randint(64_512, 65_534) if self._varied else 65_010
        edge.bgp = provider.bgp = BgpPeer(near, local_as, 64_500, far.ip, prefixes, near.changed + 30)
        edge.events += (Event(edge.bgp.changed, "bgp-up", ip=far.ip),)

    def _switches(self, router: Node, site: str, number: int, style: int) -> list[Node]:
        """The first switch has a LAG. The second is plain (style 0), chained behind it (1) or in a ring with it (2)."""
        self._population.add_vlans(router)
        router.stp_priority = 4096
        switches: list[Node] = []
        for index in range(number):
            switch = self._wiring.node(f"{site}-sw-{index + 1}", next(self._access), site, "access")
            self._population.add_vlans(switch)
            if index == 0:
                self._wiring.lag(router, switch)
            elif (index, style) != (1, 1):
                self._wiring.trunk(router, switch)
            if index == 1 and style:
                _, far = self._wiring.trunk(switches[0], switch, fibre=False)
                far.description = far.description if style == 1 else f"Backup to {switches[0].name}"
            switches.append(switch)
        return switches

    def _access_hardware(self) -> Iterator[hw.Hardware]:
        if not self._varied:
            yield from cycle(_ACCESS)
        yield from self._rng.sample(_ACCESS[:2], 2)
        while True:
            yield self._rng.choice(_ACCESS)

    def _sites(self) -> Iterator[str]:
        names = self._rng.sample(_BUILDINGS, len(_BUILDINGS)) if self._varied else _BUILDINGS
        return (f"{name}{turn if turn > 1 else ''}" for turn in count(1) for name in names)
