"""Hosts that appear on another edge port than the last time."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from memory.network.bulk import write_many
from memory.network.rows import last_rows
from memory.network.tables import table_of
from netops.history.store import Event, R
from netops.views.schemas import Interface, Mac, Neighbor

_MOST_HOSTS = 4  # more than these on a port are behind a switch or an access point


def current(connection: sqlite3.Connection, schema: type[R], device: str) -> list[R]:
    table = table_of(schema)
    return last_rows(connection, table, table.present(connection), device, with_unseen=True)


def edge_ports(interfaces: Sequence[Interface], neighbors: Sequence[Neighbor]) -> set[str]:
    phones = {row.interface for row in neighbors if "phone" in row.capabilities}
    uplinks = {row.interface for row in neighbors if "station" not in row.capabilities} - phones
    return {
        row.interface
        for row in interfaces
        if row.kind == "ethernet" and not row.lag and (row.mode not in ("trunk", "routed") or row.interface in phones)
    } - uplinks


def moves(
    connection: sqlite3.Connection,
    device: str,
    table: Sequence[Mac],
    new: Sequence[Mac],
    time: float,
    edges_of: Callable[[str], set[str]],
) -> Iterator[Event]:
    hosts = defaultdict(set)
    for row in table:
        hosts[row.interface].add(row.mac)
    if not (new := [row for row in new if row.kind != "local" and len(hosts[row.interface]) <= _MOST_HOSTS]):
        return
    edges = edges_of(device)
    ports = {row.mac: row.interface for row in new if row.interface in edges}
    query = "SELECT mac, device, interface, seen_at FROM host_ports WHERE mac IN (SELECT value FROM json_each(?))"
    before = {row[0]: row[1:] for row in connection.execute(query, [json.dumps(list(ports))])}
    seen = [(mac, device, port, time) for mac, port in ports.items()]
    write_many(connection, "REPLACE INTO host_ports VALUES {}", seen)
    for mac, port in ports.items():
        last = before.get(mac)
        # Some switches give one MAC for their own use to many ports.
        if last and last[:2] != (device, port) and not (last[0] == device and mac in hosts[last[1]]):
            yield Event(time, device, "move", mac, f"moved from {last[0]} {last[1]} to {port}", Mac.view, last[2])
