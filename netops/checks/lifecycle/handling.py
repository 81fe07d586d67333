"""What a person says of findings: that one is in hand or accepted, or that some devices are under maintenance."""

import glob
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

from netops.checks.settings import Accepted
from netops.errors import InputError
from netops.history.ledger import FindingEvent, Ledger, Life, Lives, Silence
from netops.history.times import local
from netops.masking import mask

_LONGEST_NOTE = 500


def acknowledge(ledger: Ledger, typed: str, note: str, now: float) -> tuple[Lives, Life]:
    """Its effects are acknowledged with it."""
    found = re.fullmatch(r"f?([0-9]{1,15})", typed.strip().lower())
    number, note = int(found[1]) if found else 0, _kept(note)

    def change(lives: Lives) -> None:
        if not (life := lives.by_number.get(number)) or not life.stands:
            what = "has cleared" if 0 < number <= lives.last_number else "is not the id of a finding"
            raise InputError(f"{typed[:40]!r} {what}. `palapa findings` lists those that stand.")
        for effect in [each for each in lives.by_number.values() if each.cause == number and each.stands]:
            lives.put(replace(effect, acknowledged=True, note=note or effect.note))
        lives.put(replace(life, acknowledged=True, note=note or life.note), "acknowledged", now, note)

    lives = ledger.update_lives(now, None, change)
    return lives, lives.by_number[number]


def rule_for(finding: Mapping[str, Any], reason: str, until: date | None = None) -> Accepted:
    """The rule of `checks.accepted` for this finding. Its names must be read neither as globs nor as variables."""
    if finding["check"] == "unreadable" and not finding["subject"]:
        raise InputError("A device that cannot be read at all is not accepted here. Silence it, or mend its login.")
    device, subject = (glob.escape(finding[name]).replace("$", "[$]") or None for name in ("device", "subject"))
    reason = _kept(reason).replace("${", "$ {")
    return Accepted(check=finding["check"], device=device, subject=subject, until=until, reason=reason)


def close_accepted(ledger: Ledger, finding: str, reason: str, now: float) -> None:
    """As the next check would, once the rule is saved."""

    def change(lives: Lives) -> None:
        for life in [each for each in lives.by_number.values() if each.id == finding and each.stands]:
            note = f"accepted: {reason}"
            lives.put(replace(life, cleared_at=now, note=note), "closed", now, note)

    ledger.update_lives(now, None, change)


def silence(
    ledger: Ledger, devices: Sequence[str], selector: str, seconds: float, note: str, now: float
) -> list[Silence]:
    """Each device's new silence takes the place of any that it has."""
    earlier, note = ledger.lives(now).silences, _kept(note)
    silences = [
        Silence(name, selector, earlier[name].since if name in earlier else now, now + seconds, note)
        for name in devices
    ]
    message = f"silenced until {local(datetime.fromtimestamp(now + seconds, UTC))}" + (f" ({note})" if note else "")
    ledger.set_silences(silences, [FindingEvent(now, None, "silenced", name, None, "", message) for name in devices])
    return silences


def end_silence(ledger: Ledger, devices: Sequence[str], now: float) -> list[Silence]:
    standing = ledger.lives(now).silences
    ended = [replace(standing[name], until=now) for name in devices if name in standing]
    message = "unsilenced: the silence was ended early"
    ledger.set_silences(
        ended, [FindingEvent(now, None, "unsilenced", each.device, None, "", message) for each in ended]
    )
    return ended


def _kept(note: str) -> str:
    if len(note) > _LONGEST_NOTE:
        raise InputError(f"A note may have at most {_LONGEST_NOTE} characters.")
    return mask(None, " ".join(note.encode(errors="replace").decode().split()))
