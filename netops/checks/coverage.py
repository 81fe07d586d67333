"""What each check could judge on each device, and what a device gave before and does not give now."""

from dataclasses import dataclass
from functools import cached_property

from netops.checks.definition import Check
from netops.checks.index import NetworkIndex, has_verdict
from netops.platform_registry import platform_title
from netops.views.reader import readers_of
from netops.views.schemas import Config, Health, Interface, Neighbor
from netops.wording import count

# Readings that come from a command of their own, so that no unread line can hide another of their kind.
_SINGLE_READINGS = ("cpu", "memory", "clock", "config")


@dataclass(frozen=True)
class Coverage:
    index: NetworkIndex

    def obstacle(self, check: Check, device: str) -> str | None:
        """Why the check could not judge the device in full, if it could not."""
        index, platform = self.index, self.index.devices[device].platform
        if not check.views:
            return None if index.answered(device) else self.reason(device, "interfaces")
        for schema in check.views:
            if schema not in readers_of(platform):
                return f"Palapa has no {schema.view} view for {platform_title(platform)}."
            if index.failure(device, schema.view) and not self._suffices(check, device, schema.view):
                return self.reason(device, schema.view)
        if reason := next(
            filter(None, (index.detail_failure(each, device, check.kind) for each in check.details)), None
        ):
            return reason
        if check.obstacle and (reason := check.obstacle(index, device)):
            return reason
        if undated := [line for event in check.events for line in index.undated(device, event)]:
            return f"The age of {count(len(undated), 'log line')} is not known, such as: {undated[-1].message}"
        if (readings := self._readings(check, device)) and not any(map(has_verdict, readings)):
            return f"The device's {check.reading} reading cannot be judged ({readings[0].detail or 'no value'})."
        return None

    def applies(self, check: Check, device: str) -> bool:
        """Whether the device has given anything for the check to judge."""
        if check.applies:
            return check.applies(self.index, device)
        if check.details:
            return any(self.index.has_detail(schema, device) for schema in check.details)
        if check.reading:
            return any(map(has_verdict, self._readings(check, device)))
        present = (self.index.has_view(device, schema.view) for schema in check.views or [Interface])
        return all(present) if Neighbor in check.views else any(present)

    def has_given(self, device: str, view: str) -> bool:
        """Whether any run has read rows of this view."""
        return "rows" in self.readable[device].get(view, ())

    def has_lost(self, device: str, check: Check) -> bool:
        """Whether the device now rejects the command that gave all that the check judges."""
        return any((check.reading or "rows") in self.index.lost(device, schema.view) for schema in check.views)

    @cached_property
    def readable(self) -> dict[str, dict[str, list[str]]]:
        """For each device and view, what later runs should expect: all that was read now, and all that is lost."""
        return {
            device: {
                view: sorted(self.index.parts_read(device, view) | self.index.lost(device, view))
                for view in self.index.views
            }
            for device in self.index.devices
        }

    def reason(self, device: str, view: str) -> str:
        failure = self.index.failure(device, view)
        return failure.reason if failure else self.index.rejection(device, view) or "It gave nothing."

    def _suffices(self, check: Check, device: str, view: str) -> bool:
        """Whether the part of the view that was read holds all that the check needs."""
        failure, reading = self.index.failure(device, view), check.reading
        if view == "config" and not self.index.survey.reading(Config, device).gap:
            return check.name not in self.index.lacking_menus(device)
        if not (failure and failure.partial and reading):
            return False
        if failure.confined_to:
            return reading not in failure.confined_to
        return (failure.lasting or reading in _SINGLE_READINGS) and self.applies(check, device)

    def _readings(self, check: Check, device: str) -> list[Health]:
        return [row for row in self.index.rows(Health, device) if row.kind == check.reading] if check.reading else []
