"""The `checks` section of the config."""

import ast
import re
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, SecretStr, create_model, field_validator, model_validator


class Threshold(NamedTuple):
    """A key of `checks.thresholds`. Write it as `NAME = Threshold(...)` in a file of `rules/`, with literal values."""

    name: str
    default: float
    about: str
    least: float | None = None  # without it, any value above zero
    most: float | None = None
    whole: bool = False


RECENT_MINUTES = Threshold("recent_minutes", 15, "How far back the log counts.")

# Every command loads the config, and importing the rules would take half as long again, so their text is read.
_RULES = "\n".join(path.read_text("utf-8") for path in sorted(Path(__file__).with_name("rules").glob("*.py")))
CHECK_NAMES: list[str] = sorted(re.findall(r"""(?m)^@Check\(\s*(?:name=)?["']([\w-]+)""", _RULES))


def _threshold(source: str) -> Threshold:
    call: Any = ast.parse(source, mode="eval").body
    named = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
    return Threshold(*map(ast.literal_eval, call.args), **named)


def _field(each: Threshold) -> Any:
    floor: dict[str, Any] = {"gt": 0} if each.least is None else {"ge": each.least}
    return int if each.whole else float, Field(
        each.default, description=each.about, le=each.most, allow_inf_nan=False, **floor
    )


THRESHOLDS = [RECENT_MINUTES, *map(_threshold, re.findall(r"(?ms)^\w+ = (Threshold\(.*?\))(?:  #[^\n]*)?$", _RULES))]
_Thresholds: Any = create_model(
    "Thresholds", __config__=ConfigDict(frozen=True), **{each.name: _field(each) for each in THRESHOLDS}
)


class Accepted(BaseModel):
    """Findings that are known and not worth telling. `device` and `subject` may be globs."""

    # A misspelt key would otherwise widen what is accepted.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    check: str | None = None
    device: str | None = None
    subject: str | None = None
    until: date | None = None
    reason: str = ""

    @field_validator("check")
    @classmethod
    def _known(cls, written: str | None) -> str | None:
        name = written and written.lower().replace("_", "-").replace(" ", "-")
        if name and name not in CHECK_NAMES:
            near = get_close_matches(name[:100], CHECK_NAMES, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(CHECK_NAMES)}"
            raise ValueError(f"names no check. {hint}")
        return name

    @model_validator(mode="after")
    def _narrow(self) -> Self:
        if not (self.check or self.device or self.subject):
            raise ValueError("needs a `check`, a `device` or a `subject`")
        return self


class Expected(BaseModel):
    """The values that `drift` holds these devices to, in place of their peers'. Each other key is a setting."""

    model_config = ConfigDict(frozen=True, extra="allow")

    devices: str = "all"

    @model_validator(mode="before")
    @classmethod
    def _as_lists(cls, written: object) -> object:
        if not isinstance(written, dict):
            return written
        return {key: value if key == "devices" else _expected_values(key, value) for key, value in written.items()}


def _expected_values(setting: object, written: object) -> list[str]:
    from netops.views.schemas.settings import FIRMWARE, NONE, SWITCHES, SettingName

    if setting not in (names := (*get_args(SettingName), FIRMWARE)):
        raise ValueError(f"has no setting {setting!r}. Choose from devices, {', '.join(names)}")
    if setting in SWITCHES:
        if (word := {"true": "on", "false": "off"}.get(text := str(written).lower(), text)) not in ("on", "off"):
            raise ValueError(f"needs on or off for `{setting}`")
        return [word]
    listed = written if isinstance(written, list) else [] if written is None else [written]
    if len(texts := [each for each in listed if isinstance(each, str)]) < len(listed):  # YAML reads 7.10 as 7.1
        raise ValueError(f"needs text for `{setting}`. Put a number in quotes")
    between = "[,;]" if setting in ("user", "time_zone", FIRMWARE) else r"[,;\s]"
    return [word.strip() for each in texts for word in re.split(between, each) if word.strip()] or [NONE]


class CheckSettings(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    thresholds: _Thresholds = _Thresholds()
    accepted: list[Accepted] = Field(default_factory=list)  # Rules of `check`, `device`, `subject`, `until`, `reason`.
    expected: list[Expected] = Field(default_factory=list)  # For `drift`: rules of `devices` and settings' values.
    notify: list[SecretStr] = Field(default_factory=list)  # Apprise URLs for `--notify` and routines.
    hardening: bool = False  # True always adds the checks of the running config.
    second_reading_seconds: float = Field(3, ge=0, le=120)  # The wait before a port's counters are read again.
    remember_days: float = Field(7, gt=0, allow_inf_nan=False)  # For links, neighbours, default routes and counters.

    @field_validator("notify", "accepted", "expected", mode="before")
    @classmethod
    def _one_or_many(cls, written: object) -> object:
        return [written] if isinstance(written, str | dict) else written
