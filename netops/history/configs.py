"""A running config in the form in which it is kept: whole, without noise, and with who last edited it."""

import hashlib
import json
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from netops.errors import NetopsError
from netops.files.text import read_text, rewrite
from netops.history.store import StoredVersion, Versions
from netops.masking import without_fingerprints
from netops.platform_registry import platform_data
from netops.views.schemas import Log

_MOST_EDITS = 50  # from each source
_CLOCK = re.compile(r"\d\d:\d\d:\d\d")
# A line of an export that opens a menu, with or without a statement behind it.
_MENU = re.compile(r"/[\w/-]++(?: (?!(?:add|set|remove|enable|disable)\b)[\w-]++)*+")


class CutOffError(ValueError):
    """The text is not a whole config."""


class Edit(NamedTuple):
    """A change that the device itself tells of, with the time as it wrote it."""

    by: str | None
    at: str | None


@dataclass(frozen=True, slots=True)
class KeptConfig:
    text: str
    edits: tuple[Edit, ...]  # the last one first
    key_id: str  # fingerprints made with different keys cannot be compared
    missing: tuple[str, ...] = ()  # the menus that the device failed to print

    @property
    def about(self) -> dict[str, Any]:
        lines = self.text.count("\n") + 1
        return {"edits": self.edits, "key_id": self.key_id, "lines": lines, "missing": self.missing}

    @classmethod
    def stored(cls, text: str, about: Mapping[str, Any]) -> "KeptConfig":
        return cls(text, edits_in(about), about["key_id"], tuple(about.get("missing", ())))

    def lines_beside(self, other: "KeptConfig") -> list[str]:
        """The lines, as far as they can be compared with those of `other`."""
        lines = (self.text if self.key_id == other.key_id else without_fingerprints(self.text)).split("\n")
        if not (self.missing or other.missing):
            return lines
        placed = list(_sections(lines))
        menus = {menu for menu, _ in placed}
        unknown = self._lacks(menus) | other._lacks(menus)
        return [line for menu, line in placed if menu not in unknown and not line.startswith("#error")]

    def menu_beside(self, other: "KeptConfig", menu: str) -> list[str]:
        """As `lines_beside`, for one menu and those below it."""
        return [line for each, line in _sections(self.lines_beside(other)) if f"{each} ".startswith(f"{menu} ")]

    def _lacks(self, menus: Iterable[str]) -> set[str]:
        """Those of `menus` of which this config cannot tell: the missing ones, and any below them that it has not."""
        below, own = tuple(f"{menu} " for menu in self.missing), {menu for menu, _ in _sections(self.text.split("\n"))}
        return {menu for menu in menus if menu in self.missing or (menu.startswith(below) and menu not in own)}

    def keep(self, store: Versions, device: str) -> tuple[StoredVersion, bool]:
        """The device's newest version, and whether this config made it."""
        if self.missing and (versions := store.records("config", device)):
            # A menu that fails now and then makes no version, so that the fuller one stays the newest.
            newest = KeptConfig.stored(store.body(versions[-1].id), versions[-1].about)
            fuller = newest.key_id == self.key_id and set(newest.missing) < set(self.missing)
            if fuller and newest.lines_beside(self) == self.lines_beside(newest):
                return newest.keep(store, device)
        digest = hashlib.sha256(json.dumps([self.key_id, self.text]).encode()).hexdigest()
        return store.add_record("config", device, self.text, self.about, digest)


def fingerprint_key(state_dir: Path) -> bytes:
    """It is kept outside the database, so that a copy of that gives no way to test guesses at a secret."""
    path = state_dir / "fingerprint.key"
    rewrite(path, lambda old: old if old.strip() else secrets.token_hex(32) + "\n")
    return read_text(path).strip().encode()


def key_if_possible(state_dir: Path) -> bytes | None:
    """For reads that must go on where the key cannot be made, as on a full disk."""
    try:
        return fingerprint_key(state_dir)
    except NetopsError:
        return None


def history_command(platform: str) -> str | None:
    """The command that lists a device's edits, where there is one."""
    command: str | None = _edit_rules(platform).get("command")
    return command


def logs_edits(platform: str) -> bool:
    return "log" in _edit_rules(platform)


def logged_edit(platform: str, line: Log) -> Edit | None:
    found = logs_edits(platform) and re.search(_edit_rules(platform)["log"], line.message)
    return Edit(found["by"] or None, line.time) if found else None


def kept_config(platform: str, text: str, key: bytes, log: Sequence[Log] = (), history: str = "") -> KeptConfig:
    """Raises CutOffError. `history` is the output of the platform's `history_command`."""
    rules = _edit_rules(platform)
    text = "\n".join(line.rstrip() for line in text.splitlines())
    sources = (
        _edits(rules.get("header"), text),
        _edits(rules.get("output"), history),
        filter(None, (logged_edit(platform, line) for line in reversed(log))),
    )
    edits = dict.fromkeys(edit for source in sources for edit in list(source)[:_MOST_EDITS])
    key_id = hashlib.sha256(key).hexdigest()[:8]
    return KeptConfig(_without_noise(platform, text), tuple(edits), key_id, missing_menus(platform, text))


def missing_menus(platform: str, text: str) -> tuple[str, ...]:
    pattern = platform_data(platform, "backup").get("omitted")
    found = re.finditer(pattern, text, re.MULTILINE) if pattern else ()
    return tuple(dict.fromkeys(_spelled(each["menu"]) for each in found))


def _sections(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each line of an export, after its menu."""
    menu = ""
    for line in lines:
        menu = _spelled(opened[0]) if (opened := _MENU.match(line)) else menu
        yield menu, line


def _spelled(menu: str) -> str:
    return "/" + " ".join(menu.replace("/", " ").split())


def edits_in(about: Mapping[str, Any]) -> tuple[Edit, ...]:
    return tuple(Edit(*edit) for edit in about["edits"])


def authorship(earlier: Iterable[Edit], later: Iterable[Edit]) -> Edit:
    """All who edited between two readings, and when the last did. What both readings tell of explains nothing."""
    known = set(map(_identity, earlier))
    new = [edit for edit in later if _identity(edit) not in known]
    names = dict.fromkeys(edit.by for edit in new if edit.by)
    return Edit(", ".join(names) or None, next((edit.at for edit in new if edit.at), None))


def _identity(edit: Edit) -> Edit:
    # RouterOS adds the date to a time once the day is over.
    clock = _CLOCK.search(edit.at or "")
    return edit._replace(at=clock[0]) if clock else edit


def _edit_rules(platform: str) -> Mapping[str, str]:
    rules: Mapping[str, str] = platform_data(platform, "backup").get("edits", {})
    return rules


def _edits(pattern: str | None, text: str) -> Iterator[Edit]:
    for found in re.finditer(pattern, text, re.MULTILINE) if pattern else ():
        yield Edit(found.groupdict().get("by") or None, " ".join(found["at"].split()))


def _without_noise(platform: str, text: str) -> str:
    rules = platform_data(platform, "backup")
    if not re.search(rules["starts"], text, re.MULTILINE):
        raise CutOffError("The config lacks its first lines. Check that the account may read all of it.")
    if "broken" in rules and (broken := re.search(rules["broken"], text, re.MULTILINE)):
        raise CutOffError(f"The device left out a part of its config: {broken[0][:100]!r}. Try again.")
    for pattern, replacement in rules.get("rewrite", {}).items():
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    noise = re.compile("|".join(rules["noise"]))
    lines: list[str] = []
    for line in text.split("\n"):
        # Separators come and go with the header's lines.
        if not noise.fullmatch(line) and not (line in ("", "!") and (not lines or lines[-1] == line)):
            lines.append(line)
    text = "\n".join(lines).rstrip()
    last = text.rpartition("\n")[2]
    if text.endswith("\\") or not re.fullmatch(rules.get("ends", ".*"), last):
        raise CutOffError(f"The config was cut off at {last[:100]!r}. Try again.")
    return text
