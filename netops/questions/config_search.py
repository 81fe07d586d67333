"""Lines of stored configs that match a pattern, each with its section."""

import math
import re
import time
from collections.abc import Iterator

import regex  # Python's own module cannot be stopped

from netops.errors import InputError
from netops.history.changes import placed
from netops.masking import without_fingerprints

# Limit: `grep` pattern (characters).
MAX_PATTERN = 500
# Limit: Counts in a `grep` pattern, multiplied. The matcher writes out each repeat.
MAX_REPEATS = 20_000
# Limit: Matching a `grep` pattern (seconds). Each line that is searched adds a little.
MAX_SECONDS = 1
_SECONDS_A_LINE = 0.0002
_COUNT = re.compile(r"\{([^,}]*)")
_RECURSION = re.compile(r"\(\?(?:R|[+-]?\d|&|P[>&])")
_AS_TEXT = "For plain text, add --fixed."


class ConfigSearch:
    """Checks its pattern when it is made, so that a slip costs no logins."""

    def __init__(self, pattern: str, *, fixed: bool = False) -> None:
        if not pattern.strip():
            raise InputError("Give a pattern to search for, such as ntp or 'vlan (10|20)'.")
        if len(pattern) > MAX_PATTERN:
            raise InputError(f"The pattern passes the limit of {MAX_PATTERN} characters.")
        self._pattern = _compiled(regex.escape(pattern) if fixed else pattern)
        self._known: dict[str, bool] = {}  # most lines are on many devices
        self._seconds_left: float = MAX_SECONDS

    def lines(self, config: str) -> Iterator[tuple[str, str]]:
        """Each matching line, after its section. Fingerprints are not searched, so no match tells of a secret."""
        for section, line in placed(without_fingerprints(config).splitlines()):
            line = line.strip()
            is_menu = line.startswith("/") and not section and "=" not in line
            if is_menu or not line.strip("!#"):
                continue
            if self._matches(line) or self._matches_in(section, line):
                yield section, line

    def _matches_in(self, section: str, line: str) -> bool:
        """What one vendor writes on a line, another writes under a heading: `ntp server` should find both.

        A heading that matches alone is found itself, unless it is a menu, which says nothing without its lines.
        """
        if not section or (not section.startswith("/") and self._matches(section)):
            return False
        return self._matches(f"{section} {line}")

    def _matches(self, line: str) -> bool:
        if line not in self._known:
            started = time.thread_time()
            try:
                if self._seconds_left < 0:
                    raise TimeoutError
                self._known[line] = bool(self._pattern.search(line, timeout=MAX_SECONDS, concurrent=True))
            except (TimeoutError, MemoryError):
                raise InputError(
                    f"The pattern takes too long to match. Leave out repeats of repeats, such as (.*)*. {_AS_TEXT}"
                ) from None
            self._seconds_left += _SECONDS_A_LINE - (time.thread_time() - started)
        return self._known[line]


def _compiled(pattern: str) -> "regex.Pattern[str]":
    counts = (int(re.sub(r"\D", "", least) or 1) or 1 for least in _COUNT.findall(pattern))
    if math.prod(counts) > MAX_REPEATS:
        raise InputError(f"The pattern's counts in braces multiply to over {MAX_REPEATS:,}. {_AS_TEXT}")
    if _RECURSION.search(pattern):
        raise InputError(f"A pattern may not call itself. {_AS_TEXT}")
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        why = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"The pattern is not a regular expression: {why}. {_AS_TEXT}") from None
