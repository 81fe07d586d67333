"""The part of a survey that is kept to compare with later, and how it is stored."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from netops.history.configs import KeptConfig
from netops.history.store import HistoryStore, StoredVersion
from netops.inventory import Device
from netops.results import Row
from netops.views import Survey
from netops.views.reader import lacks_view
from netops.views.schemas import SCHEMAS, Config, Facts, Log, Route

CONFIG = "config"
HOST_VIEWS = ("macs", "arp", "dhcp")
# In the order in which changes are listed: causes before effects.
PARTS = (
    *("facts", CONFIG, "interfaces", "lags", "health", "optics", "poe", "neighbors", "vlans", "addresses"),
    *("stp", "ospf", "bgp", "routes", *HOST_VIEWS),
)
_STORED = ("platform", "read_at", "tables", "failures", "uptime", "full_table")


@dataclass(frozen=True, slots=True)
class DeviceSnapshot:
    """A part is in `tables`, is `config`, or has its reason in `failures`. Any other was not asked for."""

    platform: str  # empty where it is not known
    read_at: float
    tables: dict[str, list[Row]] = field(default_factory=dict)  # without counters and ages
    config: KeptConfig | None = None
    failures: dict[str, str] = field(default_factory=dict)
    uptime: int | None = None
    full_table: bool = False  # its routes leave out BGP's, except default routes
    log: Sequence[Log] = ()  # never stored

    def has(self, part: str) -> bool:
        return self.config is not None if part == CONFIG else part in self.tables

    @property
    def answered(self) -> bool:
        return self.config is not None or any(self.tables.values())


Snapshot = dict[str, DeviceSnapshot]


def schema_of(part: str) -> type[Any]:
    return Config if part == CONFIG else SCHEMAS[part]


def parts_of(platform: str | None, parts: Sequence[str]) -> list[str]:
    """Those that the platform has a view for."""
    return [part for part in parts if not lacks_view(platform, schema_of(part))]


def device_snapshot(survey: Survey, device: Device, parts: Sequence[str], now: float) -> DeviceSnapshot:
    facts = survey.rows(Facts, device.name) if "facts" in parts else ()
    full_table = "routes" in parts and survey.reading(Route, device.name).full_table
    snapshot = DeviceSnapshot(device.platform, now, uptime=facts[0].uptime if facts else None, full_table=full_table)
    for part in parts:
        schema = schema_of(part)
        # A partial reading counts as none: the rows that it lacks would show as removed.
        if failure := survey.reading(schema, device.name).gap:
            snapshot.failures[part] = f"{failure.status}: {failure.reason}"
        elif part != CONFIG:
            columns = [column for column in schema.stable_columns() if column != "device"]
            values = map(attrgetter(*columns), survey.rows(schema, device.name))
            snapshot.tables[part] = [_row(columns, each) for each in values]
    return snapshot


def _row(columns: Sequence[str], values: Sequence[Any]) -> Row:
    """The row as it would come back from JSON, without what the device did not say."""
    return {
        column: list(value) if isinstance(value, tuple) else value
        for column, value in zip(columns, values, strict=True)
        if value is not None
    }


def save_snapshot(store: HistoryStore, name: str, selection: str, snapshot: Snapshot) -> StoredVersion:
    """Each config becomes a backup too. The snapshot holds its own copy, which lasts as long as it does."""
    for device, found in snapshot.items():
        if found.config:
            found.config.keep(store, device)
    body = {
        device: {key: getattr(found, key) for key in _STORED}
        | {CONFIG: found.config and {"text": found.config.text, **found.config.about}}
        for device, found in snapshot.items()
    }
    about = {
        "selection": selection,
        "read": [device for device, found in snapshot.items() if found.answered],
        "incomplete": [device for device, found in snapshot.items() if found.failures],
    }
    return store.add_record("snapshot", name, json.dumps(body, separators=(",", ":")), about)[0]


def load_snapshot(store: HistoryStore, record: StoredVersion) -> Snapshot:
    def stored_device(config: Mapping[str, Any] | None, **fields: Any) -> DeviceSnapshot:
        return DeviceSnapshot(config=KeptConfig.stored(config["text"], config) if config else None, **fields)

    return {device: stored_device(**stored) for device, stored in json.loads(store.body(record.id)).items()}


def load_config(store: HistoryStore, record: StoredVersion) -> KeptConfig:
    return KeptConfig.stored(store.body(record.id), record.about)
