"""A set of devices, and the DEVICES syntax that picks from it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property

from netops.errors import InputError
from netops.inventory.device import Device
from netops.platform_registry import canonical_platform

# Limit: Device selector (characters).
MAX_SELECTOR = 200_000
_KEYS = ("name", "host", "site", "role", "tag", "platform")
_PARTS = re.compile(r"""(?:"[^"]*"|[^,])+""")
_TERMS = re.compile(r"""(?:"[^"]*"|(?<![^\s=])'[^']*'|\S)+""")


class Inventory:
    """Devices in the order of their file. Names and selectors ignore letter case."""

    def __init__(self, devices: Iterable[Device] = (), warnings: Iterable[str] = ()) -> None:
        self._devices = list(devices)
        self._by_name = {device.name.casefold(): device for device in self._devices}
        self.warnings = list(warnings)

    def __iter__(self) -> Iterator[Device]:
        return iter(self._devices)

    def __len__(self) -> int:
        return len(self._devices)

    def get(self, name: str) -> Device | None:
        return self._by_name.get(name.strip().casefold())

    def select(self, selector: str, hints: bool = True) -> list[Device]:
        """`all`, names, addresses, globs and `site=`, `role=`, `tag=`, `platform=`. Commas unite, spaces intersect.

        Without `hints`, an error does not look for near names, which is slow among thousands.
        """
        if len(selector) > MAX_SELECTOR:
            raise InputError(f"The list of devices passes {MAX_SELECTOR:,} characters. Use a glob, a site or a tag.")
        if not self._devices:
            raise InputError(
                "The inventory is empty. Add devices with `palapa discover`, `palapa devices add` or `import`."
            )
        parts = [selector] if self.get(selector) else [part for part in _PARTS.findall(selector) if part.strip()]
        if not parts:
            raise InputError("No devices were named. Give `all`, names, globs, or site=, role=, tag= or platform=.")
        chosen = set().union(*(self._intersection(part, hints) for part in parts))
        if not chosen:
            raise InputError(f"No device matches all of {selector[:200]!r}. Spaces intersect; use commas to unite.")
        return [self._devices[position] for position in sorted(chosen)]

    def _intersection(self, part: str, hints: bool) -> set[int]:
        part = "=".join(side.strip() for side in part.split("="))
        if whole := self._matches(part):  # a name or a site may itself hold a space
            return whole
        found = []
        for term in _TERMS.findall(part):
            found.append(self._matches(term))
            if not found[-1]:
                raise InputError(f"No device matches {term[:200]!r}." + (f" {self._hint(term)}" if hints else ""))
        return set.intersection(*found)

    def _matches(self, term: str) -> set[int]:
        if term.casefold() == "all":
            return set(range(len(self)))
        key, value = _split(term)
        if key == "platform":
            with suppress(InputError):
                value = canonical_platform(value)
        indexes = [self._index.get(name, {}) for name in ([key] if key else ["name", "host"])]
        for index in indexes:
            if value in index:
                return index[value]
        if not any(sign in value for sign in "*?["):
            return set()
        return {at for index in indexes for own, places in index.items() if fnmatchcase(own, value) for at in places}

    def _hint(self, term: str) -> str:
        key, value = _split(term)
        if key and key not in _KEYS:
            return f"Select by {', '.join(f'{key}=' for key in _KEYS)}."
        if not key and (other := next((key for key in _KEYS if self._matches(f"{key}={value}")), None)):
            return f"Did you mean {other}={value}?"
        known = list(self._index[key or "name"])
        if near := get_close_matches(value[:200], known, n=3):
            return f"Did you mean {' or '.join(f'{key}={own}' if key else own for own in near)}?"
        if not known:
            return f"No device has a {key}."
        more = " and more (see `palapa devices list`)" if len(known) > 8 else ""
        return f"The {key or 'name'}s are {', '.join(known[:8])}{more}."

    @cached_property
    def _index(self) -> dict[str, dict[str, set[int]]]:
        index: dict[str, dict[str, set[int]]] = {key: {} for key in _KEYS}
        for position, device in enumerate(self._devices):
            for key in _KEYS:
                for value in device.tags if key == "tag" else [getattr(device, key)]:
                    if value:
                        index[key].setdefault(value.casefold(), set()).add(position)
        return index


def _split(term: str) -> tuple[str, str]:
    key, equals, value = term.casefold().partition("=")
    if not equals:
        key, value = "", key
    return "tag" if key == "tags" else key, value.strip("\"'")
