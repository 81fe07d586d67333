"""Models and versions, counted, and each unit's serial number."""

from collections import Counter
from collections.abc import Iterator, Sequence

from netops.history.times import clock_time
from netops.inventory import Device
from netops.report import Report
from netops.reports.document import Document
from netops.results import Row
from netops.views import Survey
from netops.views.normalize import natural_key
from netops.views.schemas import Facts
from netops.views.schemas.units import Unit
from netops.wording import count, some


def inventory_report(survey: Survey) -> Report:
    survey.load(Facts)
    survey.load(Unit, of=[row.device for row in survey.so_far(Facts) if "," in (row.serial or "")])
    devices = sorted(survey.devices, key=lambda device: natural_key(device.name))
    rows = [row for device in devices for row in _units(survey, device)]
    read = [row for row in rows if row["vendor"]]
    models = _counted(read, "vendor", "model")
    total, as_of = count(len({row["device"] for row in read}), "device"), survey.as_of()
    summary = ["No device was read."]
    if read and as_of is not None:
        summary = [f"{total} with {count(len(read), 'unit')} of {count(len(models), 'model')}, at {clock_time(as_of)}."]
    if lacking := list(dict.fromkeys(row["device"] for row in read if not row["serial"])):
        summary.append(f"No serial number was given by {some(lacking, 5)}.")
    document = Document("Inventory", summary, survey.problems())
    document.table("Models", models)
    document.table("Versions", _counted(read, "vendor", "version", "model"))
    document.table("Units", rows, [column for column in rows[0] if any(row[column] for row in rows)] if rows else ())
    return document.report(rows)


def _units(survey: Survey, device: Device) -> Iterator[Row]:
    """A device that was not read keeps its row, so that a list of assets never gets shorter unnoticed."""
    facts = next(iter(survey.rows(Facts, device.name)), Facts(device=device.name))
    members = survey.rows(Unit, device.name) if survey.has_read(Unit, device.name) else []
    units: list[tuple[int | None, str | None, str | None]] = [(each.unit, each.model, each.serial) for each in members]
    for member, model, serial in units or [(None, facts.model, each) for each in (facts.serial or "").split(",")]:
        yield {
            "device": device.name, "member": member, "site": device.site, "vendor": facts.vendor, "model": model,
            "version": facts.version, "serial": serial or None,
        }  # fmt: skip


def _counted(rows: Sequence[Row], *columns: str) -> list[Row]:
    counts = Counter(tuple(row[column] or "not given" for column in columns) for row in rows)
    ordered = sorted(counts, key=lambda values: list(map(natural_key, values)))
    return [dict(zip(columns, values, strict=True), count=counts[values]) for values in ordered]
