"""What to tell, with no key pressed, when findings come and go."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from textual.notifications import SeverityLevel

from netops.results import Row
from netops.rows import cell_text
from netops.wording import count
from palapa_tui.dashboard.feed.state import GRAVITY, NetworkState, with_effects
from palapa_tui.dashboard.widgets.column_widths import short_ports
from palapa_tui.dashboard.widgets.severity import SYMBOLS, place_of

_ONE_EVENT = 120  # seconds within which a site's findings are parts of one event


class Alert(NamedTuple):
    text: str
    severity: SeverityLevel
    bell: bool = False


class Alerts:
    """Only causes are told, all that come together in one alert, and the bell rings once for a site's outage."""

    def __init__(self) -> None:
        self._last: NetworkState | None = None
        self._began = math.inf
        self._rang: dict[str, float] = {}

    def follow(self, state: NetworkState, sites: Mapping[str, str]) -> Alert | None:
        """What stood at the first reading is no news."""
        if not state.now or state.error:
            return None
        last, self._last, self._began = self._last, state, min(self._began, state.now)
        if last is None or last.revision == state.revision:
            return None
        before = {row["id"]: row for row in with_effects(last.problems)}
        new = [row for row in state.problems if self._is_news(row, before.get(row["id"]), state.opened[row["id"]])]
        cleared = [row for row in last.problems if row["id"] in state.mended and row["state"] != "silenced"]
        lines = [_line(f"{SYMBOLS[new[0]['severity']]} ", new)] if new else []
        lines += [_line("✓ Cleared: ", cleared)] if cleared else []
        struck = {sites.get(row["device"]) or row["device"] for row in new if row["severity"] == "critical"}
        bell = any(not 0 <= state.now - self._rang.get(site, 0) < _ONE_EVENT for site in struck)
        self._rang |= dict.fromkeys(struck, state.now)
        severity: SeverityLevel = "error" if struck else "warning" if new else "information"
        return Alert("\n".join(lines), severity, bell) if lines else None

    def _is_news(self, row: Row, before: Row | None, opened: float) -> bool:
        """It has appeared, grown graver or outlasted its silence."""
        if row["state"] != "open":
            return False
        if before is None:
            return opened >= self._began
        return before["state"] == "silenced" or GRAVITY.index(row["severity"]) < GRAVITY.index(before["severity"])


def _line(lead: str, rows: list[Row]) -> str:
    first, *others = rows
    effects = f", with {count(len(first['effects']), 'effect')}" if first["effects"] else ""
    more = f" (and {len(others):,} more)" if others else ""
    told = short_ports(cell_text(f"{place_of(first) or first['check']}: {first['message'][:200]}"))
    return f"{lead}{told}{effects}{more}"
