"""PPP and hotspot users, RADIUS, and what can run out under many users.

`/ppp secret`, `/ip hotspot user` and `/radius` hold secrets. They are never printed whole.
"""

from collections.abc import Iterator
from ipaddress import IPv4Address

from netops import identifiers
from netops.platforms.mikrotik_routeros.views.addressing import POOLS, SERVERS, pool_chain, pool_ranges
from netops.platforms.mikrotik_routeros.views.menus import (
    comment_of,
    device_time,
    enabled,
    flagged,
    items,
    listing,
    moment,
    seconds_since,
)
from netops.platforms.mikrotik_routeros.views.packages import as_pasted, package_rows
from netops.results import Row
from netops.views import normalize
from netops.views.reader import Source, reads
from netops.views.schemas.subscribers import Capacity, PppAccount, Radius, Subscriber

_PPP, _HOTSPOT = "/ppp active", "/ip hotspot active"
_ACCOUNTS = listing(
    "/ppp secret", "detail proplist=name,service,profile,last-logged-out,last-caller-id,last-disconnect-reason"
)
_EXPORTED = "/ppp secret export hide-sensitive"
_RADIUS = listing("/radius", "detail proplist=address,service")
_RADIUS_COUNT = "/radius print count-only"
_RADIUS_COUNTERS = "/radius monitor [find] once"
_ONE_SERVER = "/radius monitor {} once"
_TRACKING = "/ip firewall connection tracking print"
_USED = listing("/ip pool used", "terse")
_COUNTED = ("requests", "accepts", "rejects", "timeouts", "bad_replies")


def count_of(source: Source, command: str) -> int:
    return sum(int(row["count"]) for row in source.feature(command))


@reads(Subscriber, listing(_PPP), listing(_HOTSPOT))
def subscribers(source: Source) -> Iterator[Subscriber]:
    if not (found := package_rows(source, dict.fromkeys((_PPP, _HOTSPOT), "detail"))):
        raise source.lacking("It has neither PPP nor a hotspot.")
    for menu, rows in found.items():
        for row in rows:
            with source.reading(row):
                caller = row.get("caller_id") or row.get("mac_address")
                mac = identifiers.mac(caller)
                yield Subscriber(
                    device=source.device,
                    user=row["name" if menu == _PPP else "user"],
                    service=row["service"] if menu == _PPP else "hotspot",
                    ip=identifiers.ip(row.get("address")),
                    mac=mac,
                    caller=None if mac else caller or None,
                    server=row.get("server") or None,
                    radius=flagged(row, "R"),
                    description=comment_of(row),
                    uptime=normalize.duration(row.get("uptime")),
                )


@reads(PppAccount, _ACCOUNTS)
def ppp_accounts(source: Source) -> Iterator[PppAccount]:
    """Version 6 cannot print chosen columns. Its export can leave the passwords out, but has no logouts."""
    rows = source.feature(_EXPORTED if source.rejected(_ACCOUNTS) else _ACCOUNTS)
    now = device_time(source) if rows else None
    for row in rows:
        with source.reading(row):
            left, caller = moment(row.get("last_logged_out")), row.get("last_caller_id")
            yield PppAccount(
                device=source.device,
                user=row["name"],
                service=row.get("service") or None,
                profile=row.get("profile") or None,
                disabled=flagged(row, "X") or row.get("disabled") == "yes",
                # The start of 1970 stands for never.
                logged_out=seconds_since(left, now) if left and left.year > 1970 else None,
                reason=row.get("last_disconnect_reason") or None,
                caller=identifiers.mac(caller) or caller or None,
            )


@reads(Radius, _RADIUS)
def radius(source: Source) -> Iterator[Radius]:
    """Version 6 cannot leave the secret out of its list, so its servers have no address here."""
    if not (servers := _servers(source)):
        raise source.lacking("It has no RADIUS server.")
    counters = [] if source.result(_RADIUS_COUNTERS).status == "not_recorded" else source.optional(_RADIUS_COUNTERS)
    if len(counters) != len(servers):
        commands = [_ONE_SERVER.format(number) for number in range(len(servers))]
        source.need(*commands)
        counters = [next(iter(source.part(command)), {}) for command in commands]
    for number, (row, counted) in enumerate(zip(servers, counters, strict=True)):
        if not flagged(row, "X"):
            yield Radius(
                device=source.device,
                number=number,
                ip=identifiers.ip(row.get("address", "").partition("@")[0]),
                services=tuple(items(row.get("service"))),
                **{column: normalize.integer(counted.get(column)) for column in _COUNTED},
            )


def _servers(source: Source) -> list[Row]:
    if source.rejected(_RADIUS):
        return [{}] * count_of(source, _RADIUS_COUNT)
    if source.result(command := as_pasted(source, "/radius", _RADIUS)).status != "not_recorded":
        return source.rows(command)
    # Someone has pasted only the counters.
    counters = source.result(_RADIUS_COUNTERS).rows or source.result(_ONE_SERVER.format(0)).rows
    return source.part(_RADIUS) + [{}] * len(counters) if counters else source.rows(_RADIUS)


@reads(Capacity, _TRACKING, POOLS)
def capacity(source: Source) -> Iterator[Capacity]:
    if source.rejected(_TRACKING) and source.rejected(POOLS):
        raise source.lacking("It has no connection table and no pools.")
    with source.only_for("connections"):
        for row in source.optional(_TRACKING):
            if size := normalize.integer(row.get("max_entries")):
                used = normalize.integer(row.get("total_entries"))
                yield Capacity(device=source.device, kind="connections", name="connections", size=size, used=used)
    with source.only_for("pool"):
        yield from _pools(source)


def _pools(source: Source) -> Iterator[Capacity]:
    """A pool that another overflows into counts as part of that one."""
    pools = {row["name"]: row for row in source.optional(as_pasted(source, "/ip pool", POOLS))}
    if not pools:
        return
    leased = (pool_chain(row.get("address_pool", ""), pools) for row in enabled(source.optional(SERVERS)))
    heads = pools.keys() - {row.get("next_pool") for row in pools.values()} - {name for each in leased for name in each}
    if not heads:
        return
    source.need(_USED, listing(_PPP))
    # A session with a fixed address inside a range has not taken it from the pool, and still holds it.
    given = as_pasted(source, "/ip pool used", _USED)
    rows = source.optional(given) + (source.result(listing(_PPP)).rows or [])
    taken = {int(IPv4Address(ip)) for row in rows if identifiers.IPV4.fullmatch(ip := row.get("address", ""))}
    for name in sorted(heads):
        with source.reading(pools[name]):
            ranges = pool_ranges(name, pools)
            used: int | None = sum(address in span for span in ranges for address in taken)
            if source.result(given).rows is None:  # later releases also count for themselves
                counts = [pools[each].get("used") for each in pool_chain(name, pools)]
                used = sum(normalize.integer(each) or 0 for each in counts) if all(counts) else None
            yield Capacity(device=source.device, kind="pool", name=name, size=sum(map(len, ranges)), used=used)
