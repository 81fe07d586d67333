"""The `memory` and `audit` sections of the config."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field


class MemorySettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    db_path: Path = Path("sessions.db")  # The database of sessions and the audit record. `network.db` is beside it.
    skills_dir: Path = Path("skills")  # The folder of your skills.
    soul_md: Path = Path("SOUL.md")  # The model's persona.
    user_model: Path = Path("USER.md")  # Facts about you.
    memory_md: Path = Path("MEMORY.md")  # Facts about the network.
    user_model_char_limit: int = Field(1375, ge=1, le=100_000)  # Characters of `USER.md` in the prompt.
    memory_char_limit: int = Field(2200, ge=1, le=100_000)  # Characters of `MEMORY.md` in the prompt.

    def within(self, folder: Path) -> Self:
        """These limits, with every file under its usual name in `folder`."""
        return self.model_copy(update={name: folder / path for name, path in type(self)() if isinstance(path, Path)})


class AuditSettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    enabled: bool = True  # False keeps the audit record off.
    watch_mb: int = Field(500, ge=1, le=10_000_000)  # The watcher's commands are kept in the newest this many MB.


class HistorySettings(BaseModel):
    """How much of the network's past is kept."""

    model_config = ConfigDict(frozen=True)

    snapshots: int = Field(100, ge=2, le=1_000_000)  # Without a name. One with a name is never dropped.
    config_versions: int = Field(100, ge=2, le=1_000_000)  # For each device.
    days: int = Field(730, ge=1, le=36_500)  # For snapshots without a name, and old configs since last seen.
    host_days: int = Field(90, ge=1, le=36_500)  # Days to keep MACs, ARP entries, leases and users' sessions.
    state_days: int = Field(400, ge=1, le=36_500)  # Days to keep the other views, their changes and the series.
    log_days: int = Field(90, ge=1, le=36_500)  # Days to keep log lines.
    max_mb: int = Field(2000, ge=1, le=10_000_000)  # The size of `network.db` past which the oldest history goes.
