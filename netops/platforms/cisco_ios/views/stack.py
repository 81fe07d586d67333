"""The members of a Catalyst stack, and their stack ports."""

from collections.abc import Iterator

from netops import identifiers
from netops.views.normalize import integer
from netops.views.reader import Source, reads
from netops.views.schemas.stack import Stack, StackRole, StackState

_DETAIL = "show switch detail"
_ROLES: dict[str, StackRole] = {
    "master": "active",
    "active": "active",
    "standby": "standby",
}
_STATES: dict[str, StackState] = {
    "ready": "up",
    "removed": "missing",
    "provisioned": "provisioned",
    **dict.fromkeys(("initializing", "progressing", "waiting", "syncing", "ha", "sync", "added"), "joining"),
}


@reads(Stack, _DETAIL)
def stack(source: Source) -> Iterator[Stack]:
    """A StackWise Virtual pair has only `show switch`, and so no stack ports here."""
    command = source.first(_DETAIL, "show switch")
    # A unit that was taken out of the config is listed until the next restart.
    rows = [row for row in source.feature(command) if row["state"].lower() != "unprovisioned"]
    if len(rows) < 2:
        raise source.lacking("It is not in a stack.")
    for row in rows:
        unit, state = int(row["switch"]), _STATES.get(row["state"].lower().split()[0], "down")
        there = state not in ("missing", "provisioned")
        yield Stack(
            device=source.device,
            unit=unit,
            state=state,
            role=_ROLES.get(row["role"].lower(), "member") if there else None,
            mac=identifiers.mac(row["mac_address"]) if row["mac_address"].strip("0.:") else None,
            priority=integer(row["priority"]) if there else None,
            reason=None if state == "up" else row["state"],
        )
        for port in "12":
            if (status := row.get(f"status{port}", "").lower()) and there:
                yield Stack(
                    device=source.device,
                    unit=unit,
                    port=f"{unit}/{port}",
                    state="up" if status == "ok" else "down",
                    neighbor=integer(row.get(f"neighbor{port}")),
                )
