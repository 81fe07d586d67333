"""The walk itself: the seed, and then one wave of neighbours after another. The caller says which are visited."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from netops.discovery.kinds import announced_platform, is_endpoint_reason, objection
from netops.discovery.labels import free_name, proposed_role, safe_name
from netops.discovery.parties import Heard, Identity, Roster, addresses_of
from netops.discovery.scope import Scope
from netops.inventory import Device
from netops.job import Job
from netops.network import Network
from netops.results import SILENT, Row
from netops.transport import CANCELLED
from netops.views import Survey
from netops.views.schemas import Address, Facts, Neighbor
from netops.wording import count, some

COLUMNS = ("name", "host", "platform", "status", "reason")
TABLE_COLUMNS = ("name", "host", "platform", "role", "status", "reason")
WAVE_COLUMNS = ("name", "host", "platform", "heard_on")
STOPPED = "Not tried: discovery was stopped first. Run it again to go on."
DECLINED = "Not tried: its wave was not confirmed."
_LONGEST_NAME = 80
_ADVICE = {
    "password": "If it has a password of its own, run discovery from it, or add it with `palapa devices add`.",
    "enable secret": "Run discovery again with the right enable secret, or with none.",
}


@dataclass(frozen=True, slots=True)
class Target:
    """A login to make. One that is not `listed` goes by its address until it has told its name."""

    device: Device
    listed: bool
    heard: Heard | None = None

    def as_row(self) -> Row:
        heard = self.heard
        name = self.device.name if self.listed or not heard else _shown(heard)
        platform = self.device.platform if self.listed or not heard else announced_platform(heard.announcements)
        return {"name": name, "host": self.device.host, "platform": platform, "heard_on": heard and heard.place}


class Walk:
    """`login` is a device with the keys that every neighbour is tried with. `save` is given each wave's new devices,
    and then all that took their login. Nothing is lost if the walk ends between two waves or in one.
    With `unproven`, the password has just been typed, and a session that is open already says nothing of it.
    """

    def __init__(
        self,
        network: Network,
        seed: Target,
        login: Device,
        scope: Scope,
        save: Callable[[Sequence[Device], Sequence[Device]], None],
        job: Job,
        unproven: bool = False,
    ) -> None:
        self.scope, self._unproven = scope, unproven
        self._network, self._seed, self._login, self._save, self._job = network, seed, login, save, job
        listed = list(network.inventory)
        self._roster = Roster(listed, login.jump)
        self._addresses_of = cache(addresses_of)
        # A device that took a jump host's name would become that jump host.
        hops = (hop.strip() for each in (*listed, login) for hop in (each.jump or "").split(","))
        self._taken = {name.casefold() for name in (*(each.name for each in listed), *hops)}
        self._rows: dict[str, Row] = {}  # of the devices that were read
        self._failures: dict[Device, Row] = {}
        self._tried: set[Device] = set()
        self._tried_names: set[str] = set()
        self._refusing: set[object] = set()
        self._unheard: set[str] = set()  # the devices whose neighbours could not be read

    @property
    def seed_failure(self) -> Row | None:
        return self._failures.get(self._seed.device)

    def start(self, by_hand: bool = False) -> None:
        """`by_hand` is for a person who waits: a password that the seed rejected earlier is then tried again."""
        logins = self._network.test([self._seed.device], self._job) if self._unproven and self._seed.listed else []
        if failed := next((each for each in logins if each.status != "ok"), None):
            self._fail(self._seed, failed.status, failed.error or "")
        else:
            self.visit([self._seed], by_hand)

    def next_wave(self) -> list[Target]:
        """A device is tried at one of its addresses. Once it is read, it tells which others are its own."""
        wave: dict[Device, Target] = {}
        chosen: set[object] = set()
        for heard in self._roster.strangers():
            target = self._target(heard)
            if isinstance(target, Target) and target.device not in self._tried:
                keys = {heard.party, heard.own_name} - {""} - self._tried_names
                if target.listed or not keys & chosen:
                    wave.setdefault(target.device, target)
                    chosen |= keys
        return [] if self._job.cancellation.cancelled else list(wave.values())

    def visit(self, wave: Sequence[Target], by_hand: bool = False) -> None:
        devices = self._detect(wave, by_hand)
        survey = Survey(self._network, list(devices.values()), self._job)
        survey.load(Facts, Address, Neighbor)
        rows: dict[str, Row] = {}
        new, accepted = [], []
        # Those of the inventory first, so that a new device can be told from them.
        for target, device in sorted(devices.items(), key=lambda pair: not pair[0].listed):
            failure = survey.reading(Neighbor, device.name).failure
            if failure and failure.status in SILENT and not survey.rows(Facts, device.name):
                self._fail(target, failure.status, failure.reason)
            elif not (failure and CANCELLED in failure.reason):
                accepted.append(device)
                entry, row = self._enter(target, device, survey)
                rows.setdefault(entry.name, row)
                new += [entry] if row["status"] == "added" else []
        self._save(new, accepted)
        self._rows |= {name: row for name, row in rows.items() if name not in self._rows}

    def rows(self, untried: str = STOPPED) -> list[Row]:
        """One for each device and each neighbour. `untried` is the reason of those that a next wave would try."""
        left_out: dict[object, Row] = {}
        others: dict[object, list[str]] = {}
        for heard in self._roster.strangers():
            target = self._target(heard)
            listed = self._roster.listed_as(heard)
            if isinstance(target, str) or target.device not in self._failures:
                reason = target if isinstance(target, str) else untried
                row = _row(_shown(heard), heard.ip, announced_platform(heard.announcements), "skipped", reason)
                row = _row(listed.name, listed.host, listed.platform, "present", reason, listed.role) if listed else row
            else:
                row = self._failures[target.device]
            key = listed or heard.party
            others.setdefault(key, []).extend([heard.ip] if heard.ip and not listed else [])
            if key not in left_out or (left_out[key]["status"] == "skipped" and isinstance(target, Target)):
                left_out[key] = row | {"reason": f"{row['reason']} Heard on {heard.place}."}
        for key, row in left_out.items():
            if more := [ip for ip in others[key] if ip != row["host"]]:
                row["reason"] += f" Also at {some(more, 3)}."
        seed = [self.seed_failure] if self.seed_failure else []
        return [*seed, *self._rows.values(), *sorted(left_out.values(), key=lambda row: row["status"] == "skipped")]

    @property
    def complete(self) -> bool:
        """Whether every login that was tried worked, at some address, and showed the device's neighbours."""
        targets = [self._seed, *map(self._target, self._roster.strangers())]
        return not (self._unheard or any(isinstance(t, Target) and t.device in self._failures for t in targets))

    def _target(self, heard: Heard) -> Target | str:
        """The login to make for a neighbour, or why there is none."""
        if listed := self._roster.listed_as(heard):
            there = self._addresses_of(listed)
            if listed in self._tried or (there and all(ip in self.scope for ip in there)):
                return Target(listed, True, heard)
            return f"Its neighbours were not read: {listed.host} is not within {self.scope}."
        if reason := objection(heard.announcements):
            return reason
        if (reason := objection(self._roster.of_the_same_party(heard))) and is_endpoint_reason(reason):
            return reason
        if not heard.ip:
            return "It announces no address."
        if heard.ip not in self.scope:
            return f"Its address is not within {self.scope}."
        device = replace(self._login, name=heard.ip, host=heard.ip)
        if heard.party in self._refusing and device not in self._tried:
            return "Not tried: it refused the login at another address."
        return Target(device, False, heard)

    def _detect(self, wave: Sequence[Target], by_hand: bool) -> dict[Target, Device]:
        unknown = [target for target in wave if not target.listed]
        outcomes = self._network.detect_each([each.device for each in unknown], self._job, by_hand) if unknown else []
        devices = {target: target.device for target in wave if target.listed}
        for target, outcome in zip(unknown, outcomes, strict=True):
            if isinstance(outcome, Device):
                devices[target] = outcome
            else:
                self._fail(target, outcome.status, outcome.error or "")
        return devices

    def _note_tried(self, target: Target) -> None:
        self._tried.add(target.device)
        if target.heard:
            self._tried_names.add(target.heard.own_name)

    def _fail(self, target: Target, status: str, reason: str) -> None:
        if CANCELLED in reason:
            return
        self._note_tried(target)
        if target.heard and status in ("auth_failed", "host_key_changed"):
            self._refusing.add(target.heard.party)
        # The usual advice is for a device of the inventory, with a password of its own.
        if not target.listed and status == "host_key_changed":
            reason = f"{reason.partition(' accept the key')[0]} remove its lines from known_hosts in Palapa's home."
        elif not target.listed and reason.startswith("No password"):
            reason = f"{reason.partition(' To give one')[0]} Give --password-stdin, --password-env or --key-file."
        elif not target.listed and (kind := next((each for each in _ADVICE if f" {each} for " in reason), "")):
            advice = _ADVICE[kind] if target.heard else f"Check the username and the {kind}."
            reason = f"{reason.partition('. ')[0]}. {advice}" if "rejected" in reason else reason
        shown = target.as_row()
        platform = shown["platform"] if target.heard or target.listed else None
        self._failures[target.device] = _row(shown["name"], shown["host"], platform, status, reason)

    def _enter(self, target: Target, device: Device, survey: Survey) -> tuple[Device, Row]:
        """The device as the inventory has it or is to have it, and its row."""
        addresses, neighbors = survey.rows(Address, device.name), survey.reading(Neighbor, device.name)
        identity = Identity.of(survey.rows(Facts, device.name), (each.ip for each in addresses))
        entry = device if target.listed else self._roster.known_as(identity)
        status, reason = "present", "Already in the inventory."
        if not entry:
            said = identity.hostname or (target.heard.name if target.heard else "")
            name = free_name(said, device.host, self._taken)
            self._taken.add(name.casefold())
            role = self._login.role or proposed_role(name, addresses, _peers(neighbors.rows))
            entry, status = replace(device, name=name, role=role), "added"
            reason = f"Heard on {target.heard.place}." if target.heard else "The seed."
            if safe_name(said).casefold() != name.casefold():
                reason += f" Its own name, {said[:_LONGEST_NAME]!r}, does not tell it apart." if said else ""
        if gap := neighbors.failure.reason if neighbors.failure else neighbors.not_applicable:
            reason += f" Its neighbours were not {'all ' if neighbors.rows else ''}read: {gap}"
            self._unheard |= {entry.name} if neighbors.failure else set()
        self._note_tried(target)
        self._roster.enter(entry, identity, target.heard, device.host)
        self._roster.hear(replace(each, device=entry.name) for each in neighbors.rows)
        return entry, _row(entry.name, entry.host, entry.platform, status, reason, entry.role)


def summary(rows: Iterable[Row]) -> str:
    counts = Counter(row["status"] for row in rows)
    added, present, skipped = (counts.pop(status, 0) for status in ("added", "present", "skipped"))
    return f"Added {count(added, 'device')}; {present} already there; {skipped} left out; {counts.total()} failed."


def _peers(neighbors: Sequence[Neighbor]) -> int:
    return len({each.neighbor or each.mac for each in neighbors if not objection([each])})


def _shown(heard: Heard) -> str:
    return heard.name[:_LONGEST_NAME] or heard.mac or heard.ip or "?"


def _row(name: str, host: str | None, platform: str | None, status: str, reason: str, role: str | None = None) -> Row:
    return dict(zip(COLUMNS, (name, host, platform, status, reason), strict=True)) | {"role": role}
