"""Settings in which a device differs from its peers, or from what is expected of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from netops import identifiers
from netops.inventory import Device
from netops.questions.peers import FEWEST, Peers, peer_groups
from netops.report import Problem, Report, Section
from netops.results import Row
from netops.views import Survey
from netops.views.normalize import natural_key
from netops.views.schemas import Facts
from netops.views.schemas.settings import FIRMWARE, NONE, NOT_READ, Setting
from netops.views.settings import zone_value
from netops.wording import count, some

Expected = Mapping[str, Mapping[str, Collection[str]]]  # by device, and then by setting
_FAMILY = re.compile(r"\D*\d+[A-Z]*")  # WS-C2960X-48 and WS-C2960X-24 run one image
_IMAGE = re.compile(r"(?<=\w)T\d{3}$")  # FastIron's mark for the switch or the router image of one release
_NEARLY_ALL = 0.8
_MOST_REMARKS = 8
_MOST_LISTED = 5


def joined(values: Iterable[str]) -> str:
    return ", ".join(sorted(set(values), key=natural_key))


def settings_of(survey: Survey, device: str) -> dict[str, str]:
    """Each setting as one text, with the firmware. It has `not read` for those that the device's answer left open."""
    values = defaultdict[str, list[str]](list)
    for row in survey.rows(Setting, device):
        values[row.setting].append(row.value)
    for facts in survey.rows(Facts, device):
        values[FIRMWARE].append(_IMAGE.sub("", facts.version or NOT_READ))
    return {setting: NOT_READ if NOT_READ in each else joined(each) for setting, each in values.items()}


@dataclass
class _Drift:
    chosen: Collection[str]
    rows: list[Row] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    judged: set[str] = field(default_factory=set)

    def hold(self, device: str, setting: str, value: str, usual: str, basis: str) -> None:
        if device in self.chosen:
            self.judged.add(device)
            if value != usual:
                self.rows.append({"device": device, "setting": setting, "value": value, "usual": usual, "basis": basis})

    def among(self, setting: str, values: Mapping[Device, str], kind: str = "device") -> None:
        groups = [peers for peers in peer_groups(values) if not peers.values.keys().isdisjoint(self.chosen)]
        for peers in groups:
            counts = Counter(peers.values.values())
            if usual := peers.usual:
                basis = f"{counts[usual]} of {count(len(peers.values), kind)}"
                for device, value in peers.values.items():
                    self.hold(device, setting, value, usual, f"{basis} ({peers.label})" if peers.label else basis)
            elif len(counts) > 1:
                self._lacking(setting, peers)
                where = f" among {peers.label}" if peers.label else "" if kind == "device" else f" among {kind}s"
                self.remarks.append(f"{setting} has no usual value{where}: {_listed(list(_shares(peers)))}.")
        if own := [f"{peers.label} has {_commonest(peers)}" for peers in groups if peers.label]:
            self.remarks.append(f"{setting} differs by group, which is taken as meant: {_listed(own)}.")

    def _lacking(self, setting: str, peers: Peers) -> None:
        """Where each has a server of its own, the few that have none are still odd."""
        having = {device: value for device, value in peers.values.items() if value != NONE}
        if len(having) >= _NEARLY_ALL * len(peers.values):
            basis = f"{len(having)} of {count(len(peers.values), 'device')} have one"
            for device in peers.values.keys() - having.keys():
                self.hold(device, setting, NONE, _commonest(Peers(having)), basis)


def drift_report(survey: Survey, chosen: Collection[str], expected: Expected) -> Report:
    """The survey's devices are the peers of the `chosen` ones."""
    survey.load(Setting, Facts)
    drift, unread = _Drift(chosen), defaultdict[str, list[str]](list)
    peers: dict[tuple[str, str, str], dict[Device, str]] = defaultdict(dict)
    for device in survey.devices:
        for setting, value in settings_of(survey, device.name).items():
            if value == NOT_READ:
                unread[setting] += [device.name] if device.name in chosen else []
            elif (wanted := expected.get(device.name, {}).get(setting)) is not None:
                usual = joined(_spelled(setting, each) for each in wanted)
                drift.hold(device.name, setting, value, usual, "checks.expected")
            elif setting != FIRMWARE:
                peers[setting, "", "device"][device] = value
            elif family := _FAMILY.match(survey.rows(Facts, device.name)[0].model or ""):
                peers[setting, device.platform, family[0]][device] = value
    for (setting, _, kind), values in peers.items():
        drift.among(setting, values, kind if kind == "device" else f"{kind} device")
    rows = sorted(drift.rows, key=lambda row: (natural_key(row["device"]), row["setting"]))
    problems = _problems(survey, chosen)
    lines = [_verdict(rows, drift.judged, chosen), *drift.remarks[:_MOST_REMARKS]]
    if more := drift.remarks[_MOST_REMARKS:]:
        lines.append(f"{count(len(more), 'more remark')}: see `palapa show settings --count-by setting,value`.")
    lines += [f"{setting} was not read on {some(names, 3)}." for setting, names in unread.items() if names]
    if lacking := [name for name in survey.view(Setting).not_applicable if name in chosen]:
        lines.append(f"Palapa reads no settings on the platform of {some(lacking, 3)}.")
    return Report("\n".join(lines), [Section(rows=rows)] if rows else [], problems, int(bool(problems)), rows)


def _verdict(rows: Collection[Row], judged: Collection[str], chosen: Collection[str]) -> str:
    if not judged:
        return f"No verdict: it takes {FEWEST} devices that answer, or values under `checks.expected` in the config."
    odd = len({row["device"] for row in rows})
    found = f"{count(len(rows), 'difference')} on {odd} of" if rows else "No drift on"
    others = [name for name in chosen if name not in judged]
    return f"{found} {count(len(judged), 'device')}." + (f" Not compared: {some(others, 5)}." if others else "")


def _problems(survey: Survey, chosen: Collection[str]) -> list[str]:
    """A lasting limit that costs one setting is told in the summary, and is no failure."""
    struck: dict[str, dict[str, None]] = defaultdict(dict)
    for device, failures in survey.unread().items():
        for failure in failures.values() if device in chosen else ():
            if not (failure.partial and failure.lasting):
                struck[f"{failure.status}: {failure.reason}"][device] = None
    return [Problem(f"{some(devices)}: {message}", devices) for message, devices in struck.items()]


def _spelled(setting: str, value: str) -> str:
    """An expected value, as the view would have it."""
    if setting in (FIRMWARE, "user"):
        return _IMAGE.sub("", value) if setting == FIRMWARE else value
    if setting == "time_zone":
        return zone_value(value)
    return (identifiers.prefix(value) if setting == "ssh_from" else identifiers.ip(value)) or value.lower()


def _listed(items: Sequence[str]) -> str:
    """With semicolons, since a value may have commas."""
    return "; ".join(
        [*items[:_MOST_LISTED], *([f"and {len(items) - _MOST_LISTED} more"] if items[_MOST_LISTED:] else [])]
    )


def _commonest(peers: Peers) -> str:
    return Counter(peers.values.values()).most_common(1)[0][0]


def _shares(peers: Peers) -> Iterator[str]:
    devices = defaultdict(list)
    for device, value in peers.values.items():
        devices[value].append(device)
    for value, names in sorted(devices.items(), key=lambda item: -len(item[1])):
        yield f"{value} on {names[0] if len(names) == 1 else count(len(names), 'device')}"
