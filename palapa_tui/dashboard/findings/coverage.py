"""What a check that was run from the screen has covered, and what it has not."""

from collections.abc import Sequence

from textual.content import Content

from netops.results import Row
from netops.rows import cell_text
from netops.wording import some
from palapa_tui.dashboard.widgets.severity import with_causes
from palapa_tui.dashboard.widgets.text import plain


def passed(rows: Sequence[Row]) -> dict[str, str]:
    """How each check fared that found nothing on some device."""
    from netops.checks.render import judged_text

    judged = {row["check"]: judged_text(row["passed"], row["not_applicable"]) for row in rows if "passed" in row}
    return {check: words for check, words in judged.items() if words}


def coverage(rows: Sequence[Row], devices: str, hardening: bool) -> Content:
    """`rows` are those of `check --all`."""
    from netops.checks.catalogue import CHECKS, HARDENING
    from netops.checks.render import unjudged_text

    findings = [each for each, _ in with_causes([row for row in rows if "passed" not in row])]
    unchecked = {
        row["check"]: unjudged_text(row["not_checked"], row["reason"]) for row in rows if row.get("not_checked")
    }
    alike: dict[str, list[str]] = {}
    for check, words in passed(rows).items():
        alike.setdefault(words, []).append(check)
    ran = {*passed(rows), *unchecked, *(each["check"] for each in findings)}
    gaps = [] if devices == "all" else [f"Devices outside {devices[:200]}."]
    for check, words in (("unreachable", "did not answer"), ("unreadable", "could not be read in full")):
        if names := list(dict.fromkeys(each["device"] for each in findings if each["check"] == check)):
            gaps.append(f"{some(names)}: {words}.")
    gaps += [f"{check} on {where}" for check, where in unchecked.items()]
    if skipped := [name for name in CHECKS if name not in ran and name not in HARDENING]:
        gaps.append(f"No device gave what these need: {some(skipped, 20)}.")
    if not ran & set(HARDENING) and not hardening:
        gaps.append(f"Hardening ({', '.join(HARDENING)}). Press H to include it.")
    gaps.append("Whatever is not in the inventory, and whether traffic gets through (/path tells).")
    lines = [plain("Not checked", "bold $text-warning"), *(plain(f"· {cell_text(gap)}") for gap in gaps)]
    if accepted := [each for each in findings if each["severity"] == "ok" and each["device"]]:
        lines += [Content(), plain("Accepted", "bold")]
        lines += [plain(cell_text(f"· {each['device']} {each['subject']}: {each['message']}")) for each in accepted]
    for words, checks in sorted(alike.items(), key=lambda item: -len(item[1])):
        lines += [Content(), plain(f"✓ {words.capitalize()}", "bold $text-success"), plain(", ".join(checks))]
    return Content("\n").join(lines)
