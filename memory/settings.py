"""The `memory` and `audit` sections of the config."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field


class MemorySettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    db_path: Path = Path("sessions.db")
    skills_dir: Path = Path("skills")
    soul_md: Path = Path("SOUL.md")
    user_model: Path = Path("USER.md")
    memory_md: Path = Path("MEMORY.md")
    user_model_char_limit: int = Field(1375, ge=1, le=100_000)
    memory_char_limit: int = Field(2200, ge=1, le=100_000)

    def within(self, folder: Path) -> Self:
        """These limits, with every file under its usual name in `folder`."""
        return self.model_copy(update={name: folder / path for name, path in type(self)() if isinstance(path, Path)})


class AuditSettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    enabled: bool = True


class HistorySettings(BaseModel):
    """How much of the network's past is kept."""

    model_config = ConfigDict(frozen=True)

    snapshots: int = Field(100, ge=2, le=1_000_000)  # with a name, and as many without
    config_versions: int = Field(100, ge=2, le=1_000_000)  # of each device
    days: int = Field(730, ge=1, le=36_500)  # for both, from when the network last looked that way
    host_days: int = Field(90, ge=1, le=36_500)
