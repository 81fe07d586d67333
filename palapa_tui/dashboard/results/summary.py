"""The first page of a comparison: a line for each thing that changed, which leads to its details."""

from collections import Counter, defaultdict

from netops.history.snapshots import CONFIG, HOST_VIEWS
from netops.report import Report, Section
from netops.results import Row

LEADS_TO = "details"  # the column that holds the title of a row's section
SUMMARY = "Summary"
_HOSTS = "hosts"  # they come and go all day, so one line does for all devices
_COLUMNS = ("device", "part", "what")


def is_diff(section: Section) -> bool:
    return section.rows is None and section.text.startswith("@@ ")


def summarized(report: Report) -> list[Section]:
    """The sections of `diff`. One table alone is its own summary."""
    sections = list(report.sections)
    if not (sections[1:] or any(map(is_diff, sections))):
        return sections
    groups: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for change in report.rows:
        if "change" in change and "view" in change:
            passing = change["view"] in HOST_VIEWS and change["change"] != "unknown"
            groups[("", _HOSTS) if passing else (change["device"], change["view"])].append(change)
    titles = _titles(sections)
    rows = [
        {"device": device, "part": view, "what": _told(changes), LEADS_TO: titles.get((device, view), "")}
        for (device, view), changes in sorted(groups.items(), key=lambda item: item[1][0]["change"] != "unknown")
    ]
    return [Section(SUMMARY, rows, columns=_COLUMNS), *sections] if rows else sections


def summary_tone(row: Row) -> str | None:
    return "bad" if row["what"].startswith("✗") else "muted" if row["part"] in (_HOSTS, "logs") else None


def _titles(sections: list[Section]) -> dict[tuple[str, str], str]:
    titles = {(each.title.partition(": ")[0], CONFIG): each.title for each in sections if each.rows is None}
    titles |= {("", _HOSTS): next((each.title for each in sections if each.title.startswith("Hosts")), "")}
    return titles | {
        (row["device"], row.get("view", "logs")): each.title
        for each in sections
        for row in each.rows or ()
        if "device" in row
    }


def _told(changes: list[Row]) -> str:
    first = changes[0]
    if first["change"] == "unknown":
        return f"✗ not compared: {first['after']}"
    if first["view"] == CONFIG:
        return f"{first['after']}" + (f", by {first['by']}" if first["by"] else "")
    if len(changes) == 1 and first["change"] != "logged":
        before, after = first["before"], first["after"]
        # What it is now comes first, since a narrow screen cuts the end.
        states = f"{after} (was {before})" if before and after else f"was {before}" if before else after
        return f"{first['subject']} {first['change']}" + (f": {states}" if states else "")
    return ", ".join(f"{number:,} {kind}" for kind, number in Counter(each["change"] for each in changes).items())
