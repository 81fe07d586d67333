"""The `network` section of the config."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from netops.errors import InputError
from netops.guard import read_extensions


class NetworkSettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    enabled: bool = True
    inventory_path: Path = Path("inventory.yaml")
    templates_dir: Path = Path("templates")
    whitelist_extend: dict[str, list[str]] = Field(default_factory=dict)
    max_connections: int = Field(100, ge=1)
    read_timeout: float = Field(60, gt=0)
    connect_timeout: float = Field(10, gt=0)
    login_timeout: float = Field(30, gt=0)
    idle_timeout: float = Field(120, gt=0)
    max_output_mb: float = Field(32, gt=0)
    scripts_enabled: bool = False
    poll_interval: float | None = Field(None, ge=5)  # seconds; with it, the dashboard polls from its start

    @field_validator("whitelist_extend", mode="before")
    @classmethod
    def _by_platform(cls, section: object) -> dict[str, list[str]]:
        try:
            return read_extensions(section)
        except InputError as error:
            raise ValueError(str(error)) from None
