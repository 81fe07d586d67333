"""How each device and each site stands. Only what was lately read and checked counts as well."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from palapa_tui.dashboard.feed.state import HEALTHS, NetworkState, Site


def with_health(state: NetworkState, sites: Mapping[str, str]) -> NetworkState:
    """`sites` has the site of each device, or an empty name."""
    state = replace(state, listed=len(sites))
    members, fresh_since = defaultdict(list), state.fresh_since
    for name, site in sites.items():
        members[site].append(name)
    health = {name: _health(state, name, fresh_since) for name in sites}
    found = [_site(state, site, names, health) for site, names in members.items()]
    found.sort(key=lambda site: (HEALTHS.index(site.health), -site.counts[site.health], not site.name, site.name))
    return replace(state, sites=found, health=health, counts=Counter(health.values()))


def _health(state: NetworkState, name: str, fresh_since: float) -> str:
    answer, finding = state.answers.get(name), state.worst.get(name)
    if answer and answer.status == "unreachable":
        return "down"
    if finding and finding["severity"] != "ok":
        return str(finding["severity"])
    if answer and answer.status != "ok":
        return "unknown"
    return "ok" if answer and min(answer.time, state.checked.get(name, 0)) >= fresh_since else "stale"


def _site(state: NetworkState, site: str, names: list[str], health: Mapping[str, str]) -> Site:
    stale = [state.checked[name] for name in names if health[name] == "stale" and name in state.checked]
    silences = [state.silences.get(name) for name in names]
    return Site(
        site,
        names,
        Counter(health[name] for name in names),
        min(stale, default=None),
        max(
            max(state.checked.get(name, 0), state.answers[name].time if name in state.answers else 0) for name in names
        ),
        min(each.until if each else 0 for each in silences),
    )
